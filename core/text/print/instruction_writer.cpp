#include "core/text/print/instruction_writer.h"

#include "core/ir/typing.h"

namespace passlens {

void InstructionWriter::writeValue(ValueId value) {
  if (isConstant(value)) {
    writeConstant(value);
  } else if (!value) {
    write("<missing>");
  } else {
    writeLocalName(*function_, value);
  }
}

void InstructionWriter::writeTypedValue(ValueId value) {
  writeType(function_->type(value));
  write(" ");
  writeValue(value);
}

void InstructionWriter::writeOperands(ValueId instruction, uint32_t first, uint32_t last) {
  for (uint32_t index = first; index < last; ++index) {
    write(index == first ? "" : ", ");
    writeTypedValue(function_->operand(instruction, index));
  }
}

void InstructionWriter::writeInstruction(ValueId instruction, bool oneLine) {
  const Instruction& header = (*function_)[instruction];
  const Opcode opcode = header.opcode;
  if (header.type != kVoid) {
    writeValue(instruction);
    write(" = ");
  }
  if (opcode == Opcode::Call && header.has(kMustTail | kNoTail)) {
    write(header.has(kMustTail) ? "musttail " : "notail ");
  } else if (opcode == Opcode::Call && header.has(kTail)) {
    write("tail ");
  }
  write(opcodeName(opcode));
  if ((opcode == Opcode::Load || opcode == Opcode::Store) && header.ordering != Ordering::NotAtomic) {
    write(" atomic");
  }
  writeFlags(opcode, header.flags, header.type);
  if (isCall(opcode)) {
    writeCall(instruction);
  } else if (opcode == Opcode::Switch) {
    writeSwitch(instruction, oneLine);
  } else if (opcode == Opcode::Phi) {
    writePhi(instruction);
  } else if (opcode == Opcode::Alloca) {
    writeAlloca(instruction);
  } else if (isExceptionPad(opcode) || opcode == Opcode::CatchReturn || opcode == Opcode::CleanupReturn) {
    writeExceptionHandling(instruction);
  } else {
    writeOrdinary(instruction);
  }
  if (header.debugLocation) {
    write(", !dbg ");
    writeMetadata(header.debugLocation);
  }
  writeAttachments(header.attachments, ", ");
}

void InstructionWriter::writeOrdinary(ValueId instruction) {
  const Instruction& header = (*function_)[instruction];
  const Opcode opcode = header.opcode;
  const bool compares = opcode == Opcode::ICmp || opcode == Opcode::FCmp;
  if (compares || opcode == Opcode::AtomicUpdate) {
    writeBefore(compares ? predicateName(header.predicate()) : words_.atomicOperations[header.variant]);
  }
  write(header.operandCount != 0 ? " " : "");
  if (opcode == Opcode::Load || opcode == Opcode::GetElementPtr) {
    writeType(opcode == Opcode::Load ? header.type : header.sourceType());
    write(", ");
  }
  const bool listsOperands = !isBinary(opcode) && !compares && opcode != Opcode::IndirectBranch;
  writeOperands(instruction, 0, listsOperands ? header.operandCount : 1);
  if (isBinary(opcode) || compares) {
    write(", ");
    writeValue(function_->operand(instruction, 1));
  } else if (opcode == Opcode::IndirectBranch) {
    write(", [");
    writeOperands(instruction, 1, header.operandCount);
    write("]");
  } else if (isCast(opcode) || opcode == Opcode::VaArg) {
    write(isCast(opcode) ? " to " : ", ");
    writeType(header.type);
  } else if (opcode == Opcode::ExtractValue || opcode == Opcode::InsertValue) {
    for (const uint32_t index : module_.indices(header.detail)) {
      write(", ");
      writeNumber(index);
    }
  } else if (opcode == Opcode::Return && header.operandCount == 0) {
    write(" void");
  } else if (isMemoryOperation(opcode)) {
    writeAccessTail(instruction);
  }
}

void InstructionWriter::writeAccessTail(ValueId instruction) {
  const Instruction& header = (*function_)[instruction];
  const bool isAtomic = header.ordering != Ordering::NotAtomic;
  if (isAtomic && StringId(header.detail)) {
    write(" syncscope(");
    writeString(StringId(header.detail));
    write(")");
  }
  writeBefore(words_.orderings[header.ordering]);
  writeBefore(words_.orderings[header.failureOrdering]);
  if (header.opcode == Opcode::Fence) {
    return;
  }
  if (!header.has(kImplicitAlignment) || isAtomic ||
      header.alignment() != defaultAlignment(module_.layout, header.opcode, accessedType(*function_, instruction))) {
    write(", align ");
    writeNumber(header.alignment());
  }
}

void InstructionWriter::writeAlloca(ValueId instruction) {
  const Instruction& header = (*function_)[instruction];
  write(header.has(kInAlloca) ? " inalloca " : " ");
  write(header.has(kSwiftError) ? "swifterror " : "");
  writeType(header.sourceType());
  const ValueId count = function_->operand(instruction, 0);
  if (!module_.constants.isOne(count) || function_->type(count) != kI32) {
    write(", ");
    writeTypedValue(count);
  }
  writeAccessTail(instruction);
  if (types_[header.type].addressSpace != 0) {
    writeAddressSpace(", ", types_[header.type].addressSpace);
  }
}

void InstructionWriter::writeSwitch(ValueId instruction, bool oneLine) {
  write(" ");
  writeOperands(instruction, 0, 2);
  write(" [");
  for (uint32_t index = 2; index < function_->operandCount(instruction); index += 2) {
    write(oneLine ? " " : "\n    ");
    writeOperands(instruction, index, index + 2);
  }
  write(oneLine ? " ]" : "\n  ]");
}

void InstructionWriter::writePhi(ValueId phi) {
  write(" ");
  writeType(function_->type(phi));
  for (uint32_t index = 0; index < function_->incomingCount(phi); ++index) {
    write(index == 0 ? " [ " : ", [ ");
    writeValue(function_->incomingValue(phi, index));
    write(", ");
    writeValue(asValue(function_->incomingBlock(phi, index)));
    write(" ]");
  }
}

void InstructionWriter::writeExceptionHandling(ValueId instruction) {
  const Instruction& header = (*function_)[instruction];
  if (header.opcode == Opcode::LandingPad) {
    write(" ");
    writeType(header.type);
    write(header.has(kCleanup) ? " cleanup" : "");
    for (const ValueId clause : function_->operands(instruction)) {
      write(types_.kind(function_->type(clause)) == TypeKind::Array ? " filter " : " catch ");
      writeTypedValue(clause);
    }
    return;
  }
  const uint32_t listEnd = header.operandCount - (header.has(kHasUnwindBlock) ? 1 : 0);
  write(isExceptionPad(header.opcode) ? " within " : " from ");
  writeValue(function_->operand(instruction, 0));
  if (header.opcode != Opcode::CleanupReturn) {
    write(isExceptionPad(header.opcode) ? " [" : " to ");
    writeOperands(instruction, 1, listEnd);
    write(isExceptionPad(header.opcode) ? "]" : "");
  }
  if (header.opcode == Opcode::CatchSwitch || header.opcode == Opcode::CleanupReturn) {
    write(header.has(kHasUnwindBlock) ? " unwind " : " unwind to caller");
    writeOperands(instruction, listEnd, header.operandCount);
  }
}

void InstructionWriter::writeCall(ValueId call) {
  const Function& function = *function_;
  const Instruction& header = function[call];
  const CallInfo& info = function.callInfo(call);
  writeConvention(info.callingConvention);
  writeAttributes(module_.attributes.ofResult(info.attributes));
  const uint32_t space = types_[function.type(function.callee(call))].addressSpace;
  if (space != module_.layout.programAddressSpace()) {
    writeAddressSpace(" ", space);
  }
  write(" ");
  writeType(types_[info.functionType].variadic ? info.functionType : header.type);
  write(" ");
  writeValue(function.callee(call));
  write("(");
  bool first = true;
  for (uint32_t index = 0; index < info.argumentCount; ++index) {
    separate(first);
    const TypeId type = function.type(function.callArgument(call, index));
    const std::span<const TypeId> parameters = types_.members(info.functionType);
    write(index < parameters.size() && parameters[index] == kMetadata && type != kMetadata ? "metadata " : "");
    writeType(type);
    writeAttributes(module_.attributes.ofParameter(info.attributes, index));
    write(" ");
    writeValue(function.callArgument(call, index));
  }
  if (header.has(kMustTail) && types_[function.global().valueType].variadic) {
    separate(first);
    write("...");
  }
  write(")");
  writeAttributeGroup(module_.attributes.ofFunction(info.attributes));
  uint32_t next = info.argumentCount + 1;
  for (const OperandBundle& bundle : info.bundles) {
    write(&bundle == info.bundles.data() ? " [ " : ", ");
    writeString(bundle.tag);
    write("(");
    writeOperands(call, next, next + bundle.operandCount);
    write(&bundle == &info.bundles.back() ? ") ]" : ")");
    next += bundle.operandCount;
  }
  if (header.opcode != Opcode::Call) {
    write(" to ");
    writeOperands(call, next, next + 1);
    write(header.opcode == Opcode::Invoke ? " unwind " : " [");
    writeOperands(call, next + 1, header.operandCount);
    write(header.opcode == Opcode::Invoke ? "" : "]");
  }
}

void InstructionWriter::writeDebugValue(ValueId value) {
  value = function_->resolveDebugValue(value);
  if (module_.constants.is(value, ConstantKind::Metadata)) {
    writeConstant(value);
  } else {
    writeTypedValue(value);
  }
}

void InstructionWriter::writeDebugRecord(const DebugRecord& record) {
  write("    #");
  write(words_.debugRecords[record.kind]);
  write(record.isList ? "(!DIArgList(" : "(");
  bool first = true;
  for (const ValueId value : record.values) {
    separate(first);
    writeDebugValue(value);
  }
  write(record.isList ? ")" : "");
  first = record.kind == DebugRecordKind::Label;
  for (const MetadataId node : {record.variable, record.expression, record.assignment}) {
    if (node) {
      separate(first);
      writeMetadata(node);
    }
  }
  if (record.kind == DebugRecordKind::Assign) {
    write(", ");
    writeDebugValue(record.address);
    write(", ");
    writeMetadata(record.addressExpression);
  }
  write(", ");
  writeMetadata(record.location);
  write(")\n");
}

void InstructionWriter::writeLinkageAndVisibility(const Global& global) {
  writeBefore(global.linkage != Linkage::External ? words_.linkages[global.linkage] : "");
  write(global.dsoLocal ? " dso_local" : "");
  writeBefore(global.visibility != Visibility::Default ? words_.visibilities[global.visibility] : "");
  writeBefore(words_.dllStorages[global.dllStorage]);
}

void InstructionWriter::writePlacement(const Global& global, std::string_view separator) {
  const auto start = [&](bool present, std::string_view word) {
    write(present ? separator : "");
    write(present ? word : "");
    return present;
  };
  if (start(static_cast<bool>(global.section), "section ")) {
    writeString(global.section);
  }
  if (start(static_cast<bool>(global.partition), "partition ")) {
    writeString(global.partition);
  }
  if (start(static_cast<bool>(global.comdat), "comdat") && module_.comdats[global.comdat].name != global.name) {
    writeName("($", module_.strings[module_.comdats[global.comdat].name]);
    write(")");
  }
  if (start(global.alignment != 0, "align ")) {
    writeNumber(global.alignment);
  }
}

void InstructionWriter::writeParameters(const Global& global, const Function* body) {
  const std::span<const TypeId> parameters = types_.members(global.valueType);
  bool first = true;
  write("(");
  for (uint32_t index = 0; index < parameters.size(); ++index) {
    separate(first);
    writeType(parameters[index]);
    writeAttributes(module_.attributes.ofParameter(global.attributes, index));
    if (body != nullptr) {
      writeLocalName(*body, Function::argument(index), " %");
    }
  }
  if (types_[global.valueType].variadic) {
    separate(first);
    write("...");
  }
  write(")");
}

void InstructionWriter::writeFunction(GlobalId id, const Function* body) {
  const Global& global = module_.globals[id];
  write(body != nullptr ? "define" : "declare");
  writeAttachments(body != nullptr ? AttachmentsId() : global.attachments, " ");
  writeLinkageAndVisibility(global);
  writeConvention(global.callingConvention);
  writeAttributes(module_.attributes.ofResult(global.attributes));
  write(" ");
  writeType(types_.result(global.valueType));
  write(" ");
  writeGlobalName(id);
  writeParameters(global, body);
  writeBefore(words_.unnamedAddresses[global.unnamedAddress]);
  const uint32_t space = types_[module_.constants.type(global.address)].addressSpace;
  if (space != module_.layout.programAddressSpace()) {
    writeAddressSpace(" ", space);
  }
  writeAttributeGroup(module_.attributes.ofFunction(global.attributes));
  writePlacement(global, " ");
  if (global.collector) {
    write(" gc ");
    writeString(global.collector);
  }
  const std::pair<std::string_view, ValueId> data[] = {
      {" prefix ", global.prefixData}, {" prologue ", global.prologueData}, {" personality ", global.personality}};
  for (const auto& [word, constant] : data) {
    if (constant) {
      write(word);
      writeTypedConstant(constant);
    }
  }
  if (body != nullptr) {
    writeAttachments(global.attachments, " ");
    enter(*body);
    writeBlocks();
  }
  write("\n");
}

void InstructionWriter::writeBlocks() {
  const Function& function = *function_;
  write(" {\n");
  for (const BlockId block : function.blocks()) {
    if (block != function.entry() || function[block].name) {
      writeLocalName(function, asValue(block), block == function.entry() ? "" : "\n");
      write(":\n");
    }
    for (const ValueId instruction : function.instructions(block)) {
      // LLVM allows no record among the phis.
      const DebugRecordId records =
          function.opcode(instruction) != Opcode::Phi ? function.firstDebugRecord(instruction) : DebugRecordId();
      for (DebugRecordId record = records; record; record = function[record].next) {
        writeDebugRecord(function[record]);
      }
      write("  ");
      writeInstruction(instruction, false);
      write("\n");
    }
  }
  write("}");
}

}  // namespace passlens
