#include "core/machine/ir/machine_function.h"

#include <algorithm>

#include "core/ir/effects.h"
#include "core/machine/ir/target.h"

namespace passlens {

void MachineFunction::reset(Function& function, const Target& target, const CodeRules& rules) {
  function_ = &function;
  rules_ = &rules;
  target_ = &target;
  blockLimit_ = 0;
  blocks_.reserve(function.blockLimit() * 2);
  for (const BlockId id : IdRange<BlockId>(function.blockLimit())) {
    MachineBlock& block = blocks_[createBlock(0)];
    block.name = function[id].name;
    block.serial = function[id].serial;
    block.addressTaken = function[id].addressTaken;
  }
  nextSerial_ = function.serialLimit();
  registers_.clear();
  operands_.clear();
  registers_.reserve(function.instructionCount());
  operands_.reserve(size_t{4} * function.instructionCount());
  layout.clear();
  texts.clear();
  caughtTypes.clear();
  selectorValues_.clear();
  frame = Frame();
}

BlockId MachineFunction::createBlock(float frequency) {
  const BlockId id(blockLimit_++);
  MachineBlock& block = blocks_.grownTo(id);
  block.instructions.clear();
  block = {.instructions = std::move(block.instructions), .serial = nextSerial_++, .frequency = frequency};
  return id;
}

Register MachineFunction::createRegister(const VirtualRegister& facts) {
  registers_.push_back(facts);
  return Register(kFirstVirtualRegister + virtualRegisterCount() - 1);
}

RegisterClassId MachineFunction::classOf(Register name) const {
  return isPhysical(name) ? target_->registers[name.index].registerClass : (*this)[name].registerClass;
}

namespace {

// A name in the input can hold any byte; machine code shows only the harmless ones.
std::string plainName(std::string_view name) {
  std::string plain(name);
  for (char& character : plain) {
    const bool isLetter = (character | 32) >= 'a' && (character | 32) <= 'z';
    character = isLetter || (character >= '0' && character <= '9') || character == '.' ? character : '_';
  }
  return plain;
}

}  // namespace

std::string MachineFunction::nameOf(Register name) const {
  const ValueId value = (*this)[name].value;
  const std::string number = std::to_string(name.index - kFirstVirtualRegister);
  if (!isLocal(value) || !function()[value].name) {
    return "%" + number;
  }
  return "%" + plainName(function_->module().strings[function()[value].name]) + ":" + number;
}

std::string MachineFunction::nameOf(BlockId block) const {
  const StringId name = blocks_[block].name;
  return name ? plainName(function_->module().strings[name]) : "block." + std::to_string(block.index);
}

MachineInstruction MachineFunction::make(uint16_t opcode, uint32_t size, std::span<const Operand> operands,
                                         ValueId source) {
  MachineInstruction instruction{.opcode = opcode,
                                 .size = static_cast<uint8_t>(size),
                                 .firstOperand = static_cast<uint32_t>(operands_.size()),
                                 .serial = nextSerial_++,
                                 .source = source};
  const char* role = target_->opcode(opcode).roles;
  for (const Operand& given : operands) {
    if (given.kind == OperandKind::None) {
      continue;
    }
    operands_.push_back(given);
    Operand& operand = operands_.back();
    if ((operand.flags & kAddressIndex) == 0 && *role != '\0') {
      const char letter = *role++;
      const char lower = static_cast<char>(letter | 32);
      operand.flags &= static_cast<uint8_t>(~kMayBeSlot);
      if ((operand.flags & kAddressBase) == 0) {
        operand.role = lower == 'u'   ? Role::Use
                       : lower == 'd' ? Role::Define
                       : lower == 'x' ? Role::Update
                                      : Role::Early;
        operand.flags |= letter != lower ? kMayBeSlot : 0;
      }
    }
    ++instruction.operandCount;
  }
  if (function_->provenance != nullptr && source) [[unlikely]] {
    function_->noteDerivation(DerivationKind::Lowered, function()[source].serial, instruction.serial);
  }
  return instruction;
}

MachineInstruction MachineFunction::clone(const MachineInstruction& instruction) {
  MachineInstruction copy = instruction;
  copy.firstOperand = static_cast<uint32_t>(operands_.size());
  copy.serial = nextSerial_++;
  for (uint32_t index = 0; index < instruction.operandCount; ++index) {
    operands_.push_back(operands_[instruction.firstOperand + index]);
  }
  function_->noteDerivation(DerivationKind::Cloned, instruction.serial, copy.serial);
  return copy;
}

MachineInstruction MachineFunction::makeDirective(std::string text) {
  texts.push_back(std::move(text));
  return make(kDirective, 0, {Operand(OperandKind::Text, static_cast<uint32_t>(texts.size() - 1))});
}

bool MachineFunction::returnsTwice(const MachineInstruction& instruction) const {
  return frame.returnsTwice && target_->hasFlag(instruction, kIsCall) &&
         isCall(function_->opcode(instruction.source)) && mayReturnTwice(*function_, instruction.source);
}

uint32_t MachineFunction::selectorValueOf(ValueId caughtType) {
  uint32_t& value = selectorValues_[caughtType.index];
  if (value == 0) {
    caughtTypes.push_back(caughtType);
    value = static_cast<uint32_t>(caughtTypes.size());
  }
  return value;
}

std::span<Operand> MachineFunction::edges(BlockId block) {
  const std::span<Operand> all = operands(blocks_[block].instructions.back());
  size_t first = all.size();
  while (first > 0 && all[first - 1].kind == OperandKind::Block) {
    --first;
  }
  return all.subspan(first);
}

}  // namespace passlens
