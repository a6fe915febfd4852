#include "targets/arm/printer.h"

namespace passlens::arm {

void ArmPrinter::startLine(std::string_view mnemonic, std::initializer_list<Operand> registers, uint32_t size) {
  out() << '\t' << mnemonic << '\t';
  for (const Operand& name : registers) {
    out() << (&name == registers.begin() ? "" : ", ");
    writeAnyRegister(name, 0, size);
  }
}

void ArmPrinter::writeAnyRegister(const Operand& operand, char letter, uint32_t size) {
  if (operand.isVirtual() || !operand.isRegister()) {
    writeName(operand);
    if (letter == 'e' || letter == 'g') {
      out() << '[' << uint32_t{operand.modifier} << ']';
    }
  } else {
    writeRegister(operand, letter, size);
  }
}

void ArmPrinter::writeAccess(uint16_t opcode, const Operand& value, const Operand& address) {
  address_ = resolve(address);
  if (!namesSlots() && address_.modifier == kNoWriteback && !target_.fitsOffset(opcode, size_, address_.offset)) {
    writeOffset(target_.scratch, address_, address_.offset);
    address_ = Operand(target_.scratch).at();
  }
  value_ = &value;
  memory_ = &address;
  writeLines(target_.opcode(opcode).format);
  memory_ = nullptr;
}

// Only the finished frame shows whether a pair is within reach.
void ArmPrinter::writePair(std::string_view format) {
  const Operand& address = operand(2);
  if (address.kind != OperandKind::Frame || namesSlots() || target_.fitsPairOffset(size_, resolve(address).offset)) {
    writeLines(format);
    return;
  }
  const bool isGeneral = code().classOf(operand(0).asRegister()) == kGeneralClass;
  const uint16_t single =
      instruction().opcode == kLoadPair ? (isGeneral ? kLoad : kFLoad) : (isGeneral ? kStore : kFStore);
  writeAccess(single, operand(0), address);
  writeAccess(single, operand(1), address.at(size_));
}

// A copy to or from a slot has the slot's size.
void ArmPrinter::writeCopy() {
  const bool stores = operand(0).kind == OperandKind::Slot;
  const Operand& value = operand(stores ? 1 : 0);
  const Operand& other = operand(stores ? 0 : 1);
  const RegisterClassId registerClass = code().classOf(value.asRegister());
  if (other.kind != OperandKind::Slot) {
    size_ = std::max(size_, 4U);
    writeLines(copyFormat(registerClass));
    return;
  }
  size_ = static_cast<uint32_t>(code().frame.objects[FrameObjectId(other.id)].size);
  const uint16_t load = registerClass == kGeneralClass ? kLoad : registerClass == kVectorClass ? kVLoad : kFLoad;
  const uint16_t store = registerClass == kGeneralClass ? kStore : registerClass == kVectorClass ? kVStore : kFStore;
  writeAccess(stores ? store : load, value, other);
}

void ArmPrinter::writeInstruction(std::string_view format) {
  size_ = instruction().size;
  switch (instruction().opcode) {
    case kCopy:
      writeCopy();
      break;
    case kJump:
      writeLines("b {0}");
      break;
    case kConstant:
      writeConstant();
      break;
    case kOffset:
    case kFrameAddress:
      writeOffset(operand(0), resolve(operand(1)), resolve(operand(1)).offset);
      break;
    case kLoad:
    case kLoadSigned:
    case kStore:
    case kFLoad:
    case kFStore:
    case kVLoad:
    case kVStore:
      if (!target_.is64Bit() && operand(1).modifier == kPostIndex &&
          (instruction().opcode == kFLoad || instruction().opcode == kFStore)) {
        writeLines(instruction().opcode == kFLoad ? "vldmia {1a}!, {{{0}}" : "vstmia {1a}!, {{{0}}");
      } else {
        writeAccess(instruction().opcode, operand(0), operand(1));
      }
      break;
    case kLoadPair:
    case kStorePair:
      writePair(format);
      break;
    case kLoadGroup:
    case kStoreGroup:
      writeGroupAccess(format);
      break;
    case kBranchTable:
      writeLines(format);
      for (const Operand& edge : code().operands(instruction()).subspan(1)) {
        out() << "\tb\t";
        writeName(edge);
        out().endLine();
      }
      break;
    default:
      for (currentLane_ = 0; currentLane_ < (size_ != 16 || !has(kEachLane) ? 1U
                                             : has(kHalfWidth)              ? 2U
                                                                            : 4U);
           ++currentLane_) {
        writeLines(format);
      }
  }
}

void ArmPrinter::writeMemory(const Operand& operand) {
  const Operand base = memory_ != nullptr ? address_ : resolve(operand);
  const uint16_t opcode = instruction().opcode;
  out() << '[';
  writeAnyRegister(base, 0, target_.wordBytes);
  if (const Operand* index = operand.isRegister() ? indexOf(operand) : nullptr) {
    out() << (index->kind == OperandKind::Symbol ? ", :lo12:" : ", ");
    writeOperand(*index, index->offset != kNoWidening ? "w" : "x");
  } else if (base.modifier == kPostIndex && !target_.is64Bit() && (isElementAccess(opcode) || size_ == 16)) {
    out() << "]!";
    return;
  } else if (base.modifier == kPostIndex) {
    out() << "], #" << base.offset;
    return;
  } else if (base.offset != 0) {
    out() << ", #" << base.offset;
  }
  out() << (base.modifier == kPreIndex ? "]!" : "]");
}

void ArmPrinter::writeOperand(const Operand& given, std::string_view letters) {
  // A spill has its address first, where a store's format has its value.
  const Operand& operand = memory_ == nullptr || (given.flags & kAddressIndex) != 0 ? given
                           : &given == &this->operand(0)                            ? *value_
                                                                                    : *memory_;
  const char letter = letters.empty() ? '\0' : letters[0];
  if (operand.isMemory() && letter == 'a') {
    writeAnyRegister(operand, 0, target_.wordBytes);
  } else if (operand.isMemory()) {
    writeMemory(operand);
  } else if (operand.isImmediate() && letter == 'f') {
    const int64_t magnitude = std::abs(operand.value());
    out() << (operand.value() < 0 ? "#-" : "#") << magnitude / 128 << '.';
    int64_t fraction = magnitude % 128;
    do {
      out() << fraction * 10 / 128;
      fraction = fraction * 10 % 128;
    } while (fraction != 0);
  } else if (operand.isImmediate() && letter == 'm') {
    writeLaneImmediate(static_cast<uint64_t>(operand.value()));
  } else if (operand.isImmediate()) {
    out() << (letter == 'n' ? "" : "#") << operand.value();
  } else if (operand.isRegister() && operand.offset == kOneLane) {
    writeAnyRegister(operand, 'e', size_);
  } else if (letter == 'i') {
    writeIndirection(operand);
  } else if (!operand.isRegister()) {
    writeName(operand);
    out().writeAddend(operand.kind == OperandKind::Symbol ? operand.offset : 0);
  } else {
    constexpr std::string_view kShifts[] = {", lsl #", ", lsr #", ", asr #", ", ror #"};
    writeAnyRegister(operand, operand.offset != kNoWidening ? 'w' : letter, size_);
    if (operand.offset != kNoWidening) {
      out() << (operand.offset == kUxtw ? ", uxtw" : ", sxtw");
      out().writeAddend(operand.modifier, " #");
    } else if (operand.modifier != 0 && size_ != 16) {
      out() << kShifts[operand.modifier / kLsr] << operand.modifier % kLsr;
    }
  }
}

void ArmPrinter::writeField(std::string_view letters) {
  // By AtomicOperation.
  constexpr std::string_view kUpdates[] = {"", "add", "sub", "and", "", "orr", "eor"};
  constexpr std::string_view kAtomics[] = {"swp",   "ldadd",  "ldadd",  "ldclr",  "",      "ldset",
                                           "ldeor", "ldsmax", "ldsmin", "ldumax", "ldumin"};
  const uint8_t condition = instruction().condition;
  if (letters == "c" || letters == "n") {
    out() << kConditionNames[condition ^ (letters == "n" ? 1 : 0)];
  } else if (letters == "m" || letters == "signed") {
    out() << (size_ == 1 ? "b" : size_ == 2 ? "h" : letters == "m" ? "" : "w");
  } else if (letters == "z" || letters == "nz") {
    out() << ((condition == kEq) == (letters == "z") ? "z" : "nz");
  } else if (letters == "t" || letters == "lane") {
    out() << (letters == "lane" && laneBytes() < 4 ? "u" : "") << laneBytes() * 8;
  } else if (letters == "key") {
    out() << (code().rules().signsWithSecondKey ? 'b' : 'a');
  } else if (letters == "update" || letters == "atomic") {
    out() << (letters == "update" ? kUpdates : kAtomics)[condition & ~(kAcquires | kReleases)];
  } else if (letters == "acquire" || letters == "release") {
    out() << (letters == "acquire" ? (has(kAcquires) ? "a" : "") : (has(kReleases) ? "l" : ""));
  } else if (letters == "T" || letters == "from") {
    out() << (letters == "T" ? laneBytes() * 16 : condition * 8U);
  } else if (letters == "u") {
    out() << (has(kUnsignedLanes) ? 'u' : 's');
  } else if (letters == "high") {
    out() << (has(kUpperHalf) ? "2" : "");
  } else if (letters == "across") {
    out() << (laneBytes() * 2 == (has(kHalfWidth) ? 8U : 16U) ? 'p' : 'v');
  } else if (letters == "check") {
    out() << "bhwx"[floorLog2(size_)];
  } else if (letters == "group" || letters == "bytes") {
    writeGroup(letters == "bytes");
  } else {
    writeTableLabel(instruction());
  }
}

}  // namespace passlens::arm
