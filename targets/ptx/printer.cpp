#include "targets/ptx/printer.h"

#include <algorithm>

#include "core/machine/ir/code_edits.h"
#include "targets/ptx/symbols.h"

namespace passlens::ptx {

std::optional<uint32_t> readField(std::string_view spelling, size_t& place) {
  const std::string_view rest = spelling.substr(place + 1);
  const bool isBraced = rest.starts_with('{');
  const size_t start = isBraced ? 1 : 0;
  const size_t end = std::min(rest.find_first_not_of("0123456789", start), rest.size());
  const size_t length = isBraced ? rest.find('}') + 1 : rest.starts_with('$') ? 1 : end;
  place += 1 + length;
  if (rest.starts_with('$') || rest.starts_with("{:uid}")) {
    return isBraced ? kUniqueNumber : kLiteralDollar;
  }
  if (length == 0 || end == start || end - start > 4) {
    return std::nullopt;
  }
  uint32_t number = 0;
  for (const char digit : rest.substr(start, end - start)) {
    number = (number * 10) + static_cast<uint32_t>(digit - '0');
  }
  return number;
}

void Printer::list(const MachineFunction& code, const MachineInstruction& instruction, AssemblyText& out) {
  code_ = &code;
  out_ = &out;
  isListing_ = true;
  writeInstruction(instruction);
}

void Printer::writeFunction(MachineFunction& code, AssemblyText& out) {
  code_ = &code;
  out_ = &out;
  isListing_ = false;
  location_ = {};
  writeHeading(code.function().id(), true);
  defined_.insert(code.function().id());
  out.line('{');
  declareRegisters();
  for (const FrameObjectId object : code.frame.objects.ids()) {
    const FrameObject& facts = code.frame.objects[object];
    out.line("\t.local .align ", facts.alignment, " .b8 local", object.index, '[',
             std::max<int64_t>(static_cast<int64_t>(facts.size), 1), "];");
  }
  const auto following = [&](size_t position) {
    return position + 1 < code.layout.size() ? code.layout[position + 1] : BlockId();
  };
  labelled_.reset(code.blockLimit());
  for (size_t position = 0; position < code.layout.size(); ++position) {
    const std::span<const Operand> edges = code.edges(code.layout[position]);
    const bool isTable = code[code.layout[position]].instructions.back().opcode == kJumpTable;
    for (const Operand& edge : edges) {
      if (edge.asBlock() != following(position) || isTable || (edges.size() == 2 && edges[0].id == edges[1].id)) {
        labelled_.insert(edge.asBlock());
      }
    }
  }
  for (size_t position = 0; position < code.layout.size(); ++position) {
    writeBlock(code, code.layout[position], following(position));
  }
  out.inputLine = 0;
  out.line('}');
}

void Printer::writeHeading(GlobalId function, bool isDefinition) {
  AssemblyText& out = *out_;
  const Global global = module_.globals[function];
  const bool isKernel = kernels_.isKernel(function);
  const Prototype prototype = prototypeOf(module_, global.valueType, global.attributes, isKernel, global.line);
  const std::string name = spellGlobal(module_, function);
  out.inputLine = global.line;
  writeLinkage(function, isDefinition || defined_.contains(function) || global.kind == GlobalKind::Alias);
  out << (isKernel ? ".entry " : ".func ");
  if (prototype.result) {
    out << '(' << prototype.result->declaration("func_retval0") << ") ";
  }
  out << name << '(';
  for (uint32_t index = 0; index < prototype.parameters.size(); ++index) {
    out.line(index == 0 ? "" : ",");
    out << '\t' << prototype.parameters[index].declaration(name + "_param_" + std::to_string(index));
  }
  out.line(isDefinition ? ")" : ");");
  if (isDefinition && isKernel) {
    for (const std::string& directive : kernels_.directivesOf(function)) {
      out.line(directive);
    }
  }
}

// Registers are numbered in the order in which the text first has them.
void Printer::declareRegisters() {
  uint32_t counts[kKindCount] = {};
  numbers_.assign(registerLimit(*code_));
  forEachInstruction(*code_, [&](const MachineInstruction& instruction) {
    for (const Operand& operand : code_->operands(instruction)) {
      if (operand.isRegister() && numbers_[operand.asRegister()] == 0) {
        numbers_[operand.asRegister()] = ++counts[(*code_)[operand.asRegister()].registerClass];
      }
    }
  });
  for (RegisterClassId kind = 0; kind < kKindCount; ++kind) {
    if (counts[kind] != 0) {
      out_->line("\t.reg ", kKinds[kind].declaredType, ' ', kKinds[kind].prefix, '<', counts[kind] + 1, ">;");
    }
  }
}

void Printer::writeBlock(MachineFunction& code, BlockId block, BlockId next) {
  AssemblyText& out = *out_;
  const Function& function = code.function();
  out.inputLine = function[block].line;
  if (labelled_.contains(block)) {
    writeOperand(Operand::block(block));
    out.line(code[block].name ? ":\t\t\t\t// " + code.nameOf(block) : ":");
  }
  for (const MachineInstruction& instruction : code[block].instructions) {
    out.inputLine = instruction.source ? function[instruction.source].line : 0;
    const MetadataId location = instruction.source ? function[instruction.source].debugLocation : MetadataId();
    if (location && std::exchange(location_, location) != location) {
      sourceFiles_.writeLocation(out, location);
    }
    const uint32_t firstLine = out.lineCount();
    if (instruction.opcode == kJump || instruction.opcode == kBranch) {
      writeBranch(instruction, code.edges(block), next);
    } else {
      writeInstruction(instruction);
    }
    if (function.provenance != nullptr) {
      out.noteInstruction(firstLine, instruction.serial, instruction.opcode);
    }
  }
}

void Printer::writeBranch(const MachineInstruction& instruction, std::span<const Operand> edges, BlockId next) {
  AssemblyText& out = *out_;
  const bool isInverted = edges.size() == 2 && edges[0].asBlock() == next;
  if (edges.size() == 2) {
    out << (isInverted ? "\t@!" : "\t@");
    writeOperand(code_->operands(instruction)[1]);
    out << " bra ";
    writeOperand(edges[isInverted ? 1 : 0]);
    endStatement();
  }
  if (!isInverted && edges.back().asBlock() != next) {
    out << "\tbra.uni ";
    writeOperand(edges.back());
    endStatement();
  }
}

void Printer::writeInstruction(const MachineInstruction& instruction) {
  AssemblyText& out = *out_;
  const std::span<const Operand> operands = code_->operands(instruction);
  out << '\t';
  if (instruction.opcode == kCopy || instruction.opcode == kUndefined) {
    const RegisterClassId kind = (*code_)[operands[0].asRegister()].registerClass;
    out << "mov" << kKinds[kind].plainType << ' ';
    writeOperands(SmallVector<Operand>{operands[0], instruction.opcode == kCopy ? operands[1] : immediate(kind, 0)});
  } else if (instruction.opcode == kJump) {
    out << "bra.uni ";
    writeOperands(operands);
  } else if (instruction.opcode == kJumpTable && !isListing_) {
    out << "$targets" << instruction.serial << ": .branchtargets ";
    writeOperands(operands.subspan(2));
    endStatement();
    out << "\tbrx.idx ";
    writeOperand(operands[1]);
    out << ", $targets" << instruction.serial;
  } else if (isLoad(instruction) || instruction.opcode == kStore) {
    writeAccess(instruction);
  } else {
    writeSpelling(instruction);
  }
  instruction.opcode == kAssembly ? out.endLine() : endStatement();
}

void Printer::writeSpelling(const MachineInstruction& instruction) {
  AssemblyText& out = *out_;
  const std::span<const Operand> operands = code_->operands(instruction).subspan(1);
  const std::string_view spelling = module_.strings[StringId(code_->operands(instruction)[0].id)];
  bool listsOperands = instruction.opcode != kAssembly && !operands.empty();
  for (size_t place = 0; place < spelling.size();) {
    if (spelling[place] == '$') {
      const uint32_t field = readField(spelling, place).value_or(kLiteralDollar);
      listsOperands = false;
      if (field < kLiteralDollar) {
        writeOperand(operands[field]);
      } else {
        field == kLiteralDollar ? out << '$' : out << instruction.serial;
      }
    } else if (const char character = spelling[place++]; character == '\n') {
      out.endLine();
    } else if (character == '#' && instruction.opcode != kAssembly) {
      out << kSpaceNames[instruction.condition];
    } else {
      out << character;
    }
  }
  if (listsOperands) {
    out << ' ';
    writeOperands(operands);
  }
}

void Printer::writeAccess(const MachineInstruction& instruction) {
  AssemblyText& out = *out_;
  const std::span<const Operand> operands = code_->operands(instruction);
  const std::span<const Operand> values = operands.subspan(isLoad(instruction) ? 1 : 2, operands.size() - 2);
  const bool isVector = values.size() > 1;
  out << (isLoad(instruction) ? "ld" : "st") << kSpaceNames[instruction.condition];
  out << (instruction.opcode == kInvariantLoad && instruction.condition == kGlobal ? ".nc" : "");
  out << (values.size() == 4 ? ".v4" : isVector ? ".v2" : "") << module_.strings[StringId(operands[0].id)] << ' ';
  if (!isLoad(instruction)) {
    writeOperand(operands[1]);
    out << ", ";
  }
  out << (isVector ? "{" : "");
  writeOperands(values);
  out << (isVector ? "}" : "");
  if (isLoad(instruction)) {
    out << ", ";
    writeOperand(operands.back());
  }
}

void Printer::writeOperands(std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    *out_ << (&operand == operands.data() ? "" : ", ");
    writeOperand(operand);
  }
}

void Printer::writeOperand(const Operand& operand) {
  AssemblyText& out = *out_;
  if (operand.isMemory()) {
    out << '[';
  }
  switch (operand.kind) {
    case OperandKind::Register:
      isListing_ ? out << code_->nameOf(operand.asRegister())
                 : out << kKinds[(*code_)[operand.asRegister()].registerClass].prefix << numbers_[operand.asRegister()];
      break;
    case OperandKind::Immediate:
      writeImmediate(operand);
      break;
    case OperandKind::Block:
      isListing_ ? out << code_->nameOf(operand.asBlock()) : out << "$L" << operand.id;
      break;
    case OperandKind::Frame:
      out << "local" << operand.id;
      break;
    case OperandKind::Symbol:
      writeSymbol(module_.asGlobal(ValueId(operand.id)));
      break;
    default:
      out << module_.strings[StringId(operand.id)];
  }
  if (operand.isMemory()) {
    out.writeAddend(operand.offset, "+", "+-");
    out << ']';
  }
}

void Printer::writeImmediate(const Operand& operand) {
  const auto bits = static_cast<uint64_t>(operand.value());
  const uint32_t width = kKinds[operand.modifier].bits;
  if (operand.modifier <= kPredicate) {
    *out_ << (width == 1 ? operand.value() : signExtend(bits, width));
    return;
  }
  *out_ << (width == 16 ? "0x" : width == 32 ? "0f" : "0d");
  for (uint32_t shift = width; shift != 0; shift -= 4) {
    *out_ << "0123456789ABCDEF"[(bits >> (shift - 4)) & 15];
  }
}

void Printer::writeSymbol(GlobalId global) {
  if (!isListing_) {
    referenced_.insert(global);
  }
  *out_ << spellGlobal(module_, global);
}

void Printer::endStatement() {
  out_->line(isListing_ ? "" : ";");
}

}  // namespace passlens::ptx
