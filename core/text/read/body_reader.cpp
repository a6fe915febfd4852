#include "core/text/read/body_reader.h"

#include "core/text/read/upgrades.h"

namespace passlens {

void BodyReader::readBody(Function& function, std::span<const LocalName> arguments) {
  const uint32_t retiredBefore = retiredUses_;
  hasOldLifetimeMarkers_ = false;
  beginLocals(function);
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    function[Function::argument(index)].name = arguments[index].text;
    defineLocal(arguments[index], Function::argument(index));
  }
  expect('{');
  do {
    readBlock();
    while (at("uselistorder")) {
      skipUseListOrder();
    }
  } while (!at('}'));
  resolveForwardUses();
  if (retiredUses_ != retiredBefore) {
    expandRetiredExpressions(function, retired());
  }
  if (hasOldLifetimeMarkers_) {
    pointLifetimeMarkersAtSlots(function);
  }
}

// The order of a use list means nothing to the program.
void BodyReader::skipUseListOrder() {
  bool atIndices = false;
  while (!atIndices) {
    if (at(TokenKind::End)) {
      failExpected("the indices of a 'uselistorder'");
    }
    if (!accept(',')) {
      advance();
    } else if (at('{') && peek().kind == TokenKind::Integer) {
      atIndices = accept('{');
    }
  }
  for (bool first = true; continuesList(first, '}');) {
    readUnsigned32("an index");
  }
}

void BodyReader::readBlock() {
  Function& function = *function_;
  const uint32_t line = recordedLine(here());
  const LocalName label = at(TokenKind::Label) || at(TokenKind::NumberedLabel) ? takeLocalName() : LocalName();
  const BlockId block = function.createBlock(label.text);
  function[block].line = line;
  labelledBlocks_.push_back({blockKey(function.id(), defineLocal(label, asValue(block))), block});
  do {
    while (at(TokenKind::DebugRecord)) {
      readDebugRecord();
    }
    header_ = {.line = recordedLine(here())};
    operands_.clear();
    operandTypes_.clear();
    LocalName name;
    if (atLocal()) {
      name = takeLocalName();
      expect('=');
    }
    const bool madeInstruction = readOperation();
    readAttachments();
    if (name.place && header_.type == kVoid) {
      failAbout(name.place, "names an instruction that has no result");
    }
    if (!madeInstruction) {
      continue;
    }
    header_.name = name.text;
    const ValueId instruction = function.insert(Function::atEnd(block), header_, operands_);
    if (header_.type != kVoid) {
      defineLocal(name, instruction);
    }
    if (header_.opcode != Opcode::Phi && !pendingRecords_.empty()) {
      for (DebugRecord& record : pendingRecords_) {
        function.addDebugRecord(instruction, std::move(record));
      }
      pendingRecords_.clear();
    }
  } while (!isTerminator(header_.opcode));
}

void BodyReader::readAttachments() {
  if (!std::exchange(tookTrailingComma_, false) && !accept(',')) {
    return;
  }
  SmallVector<Attachment> attachments;
  do {
    const bool isLocation = token().value == "dbg"_word;
    const Attachment attachment = readAttachment();
    if (isKept(attachment.node) && isLocation) {
      header_.debugLocation = attachment.node;
    } else if (isKept(attachment.node)) {
      attachments.push_back(attachment);
    }
  } while (accept(','));
  header_.attachments = module_.metadata.internAttachments(attachments);
}

bool BodyReader::acceptOperandComma() {
  if (tookTrailingComma_ || !accept(',')) {
    return false;
  }
  tookTrailingComma_ = at(TokenKind::MetadataName);
  return !tookTrailingComma_;
}

TypeId BodyReader::addTypedOperand() {
  const TypeId type = readType();
  addOperand(type);
  operandTypes_.push_back(type);
  return type;
}

void BodyReader::addLabel() {
  expect("label");
  addOperand(kLabel);
}

void BodyReader::addLabelList() {
  expect('[');
  for (bool first = true; continuesList(first, ']');) {
    addLabel();
  }
}

bool BodyReader::readOperation() {
  const SourcePlace place = here();
  if (!accept(words_.opcodes, header_.opcode)) {
    if (!at("tail") && !at("musttail") && !at("notail")) {
      const bool endsBlock = at('}') || at(TokenKind::Label) || at(TokenKind::NumberedLabel);
      failExpected(endsBlock ? "an instruction (a block must end with one such as 'br' or 'ret')" : "an instruction");
    }
    header_.flags = at("tail") ? kTail : 0;
    header_.flags |= at("musttail") ? kMustTail : 0;
    header_.flags |= at("notail") ? kNoTail : 0;
    advance();
    expect("call");
    header_.opcode = Opcode::Call;
  }
  const Opcode opcode = header_.opcode;
  if (isPure(opcode)) {
    readPure(place);
  } else if (isMemoryOperation(opcode)) {
    readMemoryAccess();
  } else if (isCall(opcode)) {
    if (!readCall()) {
      return false;
    }
  } else if (isTerminator(opcode)) {
    readTerminator();
  } else if (opcode == Opcode::Phi) {
    readPhi();
  } else if (opcode == Opcode::Alloca) {
    readAlloca();
  } else if (opcode == Opcode::VaArg) {
    addTypedOperand();
    expect(',');
    header_.type = readType();
  } else {
    readExceptionPad();
  }
  if (header_.has(kFastMathFlags) && flagsAllowedOn(types_, opcode, header_.type) == 0) {
    failAbout(place, "has fast-math flags, but its result is not floating point");
  }
  return true;
}

TypeId BodyReader::readAccessedTypeAndPointer() {
  const TypeId type = readType();
  const TypeId pointee = pointee_;
  if (pointee && !at(',')) {
    noteOmittedType("','");
    addOperand(type);
    operandTypes_.push_back(type);
    return pointee;
  }
  expect(',');
  addTypedOperand();
  return type;
}

void BodyReader::readPure(SourcePlace place) {
  const Opcode opcode = header_.opcode;
  const bool compares = opcode == Opcode::ICmp || opcode == Opcode::FCmp;
  header_.flags = readFlags(opcode);
  if (compares) {
    header_.setPredicate(readPredicate(opcode));
  }
  TypeId stated;
  SmallVector<uint32_t> indices;
  if (opcode == Opcode::GetElementPtr) {
    stated = readAccessedTypeAndPointer();
    header_.detail = stated.index;
  } else {
    addTypedOperand();
  }
  if (isBinary(opcode) || compares) {
    expect(',');
    addOperand(operandTypes_[0]);
    operandTypes_.push_back(operandTypes_[0]);
  } else if (isCast(opcode)) {
    expect("to");
    stated = readType();
  } else if (opcode == Opcode::ExtractValue || opcode == Opcode::InsertValue) {
    if (opcode == Opcode::InsertValue) {
      expect(',');
      addTypedOperand();
    }
    while (acceptOperandComma()) {
      indices.push_back(readUnsigned32("an index"));
    }
    header_.detail = module_.internIndices(indices);
  } else {
    while (acceptOperandComma()) {
      addTypedOperand();
    }
  }
  header_.type = typeOrFail(place, {opcode, operands_, operandTypes_, stated, indices});
}

void BodyReader::readPhi() {
  header_.flags = readFlags(Opcode::Phi);
  header_.type = readType();
  if (!at('[')) {
    return;
  }
  do {
    expect('[');
    addOperand(header_.type);
    expect(',');
    addOperand(kLabel);
    expect(']');
  } while (acceptOperandComma());
}

void BodyReader::readAlloca() {
  header_.flags |= accept("inalloca") ? kInAlloca : 0;
  header_.flags |= accept("swifterror") ? kSwiftError : 0;
  const TypeId held = readType();
  header_.detail = held.index;
  header_.type = kPointer;
  header_.flags |= kImplicitAlignment;
  header_.setAlignment(defaultAlignment(module_.layout, Opcode::Alloca, held));
  for (bool first = true; acceptOperandComma(); first = false) {
    if (accept("align")) {
      header_.setAlignment(readAlignment());
      header_.flags &= ~kImplicitAlignment;
    } else if (at("addrspace")) {
      header_.type = types_.pointer(readAddressSpace(0));
    } else if (first) {
      addTypedOperand();
    } else {
      failExpected("'align' or 'addrspace'");
    }
  }
  if (operands_.empty()) {
    operands_.push_back(constants_.integer(kI32, 1));
  }
}

void BodyReader::readOrderings() {
  constexpr const char* kWhat = "an ordering, such as 'acquire' or 'seq_cst'";
  if (accept("syncscope")) {
    expect('(');
    header_.detail = readString().index;
    expect(')');
  } else if (accept("singlethread")) {
    header_.detail = module_.strings.intern("singlethread").index;
  }
  header_.ordering = static_cast<Ordering>(readWord(words_.orderings, kWhat));
  if (header_.opcode == Opcode::CompareExchange) {
    header_.failureOrdering = static_cast<Ordering>(readWord(words_.orderings, kWhat));
  }
}

void BodyReader::readAccessAlignment(TypeId type) {
  if (acceptOperandComma()) {
    if (!accept("align")) {
      failExpected("'align' or a metadata attachment");
    }
    header_.setAlignment(readAlignment());
    return;
  }
  if (isLoadOrStore(header_.opcode) && header_.ordering != Ordering::NotAtomic) {
    failExpected("', align', which an atomic load or store must state");
  }
  header_.flags |= kImplicitAlignment;
  header_.setAlignment(defaultAlignment(module_.layout, header_.opcode, type));
}

void BodyReader::readMemoryAccess() {
  const Opcode opcode = header_.opcode;
  if (opcode == Opcode::Fence) {
    readOrderings();
    return;
  }
  const bool isAtomic = isAlwaysAtomic(opcode) || accept("atomic");
  header_.flags = readFlags(opcode);
  if (opcode == Opcode::AtomicUpdate) {
    header_.variant = static_cast<uint8_t>(readWord(words_.atomicOperations, "an operation, such as 'add' or 'xchg'"));
  }
  TypeId accessed;
  if (opcode == Opcode::Load) {
    accessed = readAccessedTypeAndPointer();
  } else {
    addTypedOperand();
    expect(',');
    addTypedOperand();
    accessed = operandTypes_[opcode == Opcode::Store ? 0 : 1];
  }
  header_.type = opcode == Opcode::Store ? kVoid : accessed;
  if (opcode == Opcode::CompareExchange) {
    expect(',');
    addTypedOperand();
    const TypeId fields[] = {accessed, kI1};
    header_.type = types_.structure(fields);
  }
  if (isAtomic) {
    readOrderings();
  }
  readAccessAlignment(accessed);
}

void BodyReader::readUnwindDestination() {
  expect("unwind");
  if (accept("to")) {
    expect("caller");
  } else {
    addLabel();
    header_.flags |= kHasUnwindBlock;
  }
}

void BodyReader::readTerminator() {
  switch (header_.opcode) {
    case Opcode::Return:
      if (const TypeId type = readTypeOrVoid(); type != kVoid) {
        addOperand(type);
      }
      break;
    case Opcode::Jump:
      if (addTypedOperand() != kLabel) {
        header_.opcode = Opcode::Branch;
        expect(',');
        addLabel();
        expect(',');
        addLabel();
      }
      break;
    case Opcode::Switch:
      addTypedOperand();
      expect(',');
      addLabel();
      expect('[');
      while (!accept(']')) {
        addTypedOperand();
        expect(',');
        addLabel();
      }
      break;
    case Opcode::IndirectBranch:
      addTypedOperand();
      expect(',');
      addLabelList();
      break;
    case Opcode::Resume:
      addTypedOperand();
      break;
    case Opcode::CatchSwitch:
      header_.type = kToken;
      expect("within");
      addOperand(kToken);
      addLabelList();
      readUnwindDestination();
      break;
    case Opcode::CatchReturn:
      expect("from");
      addOperand(kToken);
      expect("to");
      addLabel();
      break;
    case Opcode::CleanupReturn:
      expect("from");
      addOperand(kToken);
      readUnwindDestination();
      break;
    default:
      break;
  }
}

void BodyReader::readExceptionPad() {
  if (header_.opcode == Opcode::LandingPad) {
    header_.type = readType();
    header_.flags |= accept("cleanup") ? kCleanup : 0;
    while (at("catch") || at("filter")) {
      const SourcePlace place = here();
      const bool isFilter = at("filter");
      advance();
      operands_.push_back(readTypedStaticConstant());
      if (isFilter != (types_.kind(typeOf(operands_.back())) == TypeKind::Array)) {
        fail(place, "a 'filter' takes an array, and a 'catch' does not");
      }
    }
    return;
  }
  header_.type = kToken;
  expect("within");
  addOperand(kToken);
  expect('[');
  for (bool first = true; continuesList(first, ']');) {
    addTypedOperand();
  }
}

}  // namespace passlens
