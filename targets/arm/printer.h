// The syntax that AArch64 and ARMv7 share. An address that its instruction cannot encode, which only a finished frame
// shows, is first computed into the scratch register.
#pragma once

#include "core/machine/emit/instruction_printer.h"
#include "targets/arm/target.h"

namespace passlens::arm {

class ArmPrinter : public InstructionPrinter {
 protected:
  explicit ArmPrinter(const ArmTarget& target) : target_(target) {}

  // A physical register, or a 0 that stands for one.
  virtual void writeRegister(const Operand& operand, char letter, uint32_t size) = 0;
  virtual std::string_view copyFormat(RegisterClassId registerClass) const = 0;
  // The registers that follow an instruction's own operands, in braces: their lanes, or else as a table of bytes.
  virtual void writeGroup(bool asTable) = 0;
  // In several instructions, if need be.
  virtual void writeGroupAccess(std::string_view format) { writeLines(format); }
  virtual void writeLaneImmediate(uint64_t value) = 0;
  virtual void writeConstant() = 0;
  virtual void writeOffset(const Operand& to, const Operand& base, int64_t offset) = 0;

  // A line of a mnemonic, general registers of the given size, and the caller's own ending.
  void startLine(std::string_view mnemonic, std::initializer_list<Operand> registers, uint32_t size);
  // The bytes of one lane, or of a scalar float.
  uint32_t laneBytes() const { return size_ == 16 ? 1U << (instruction().condition & kLaneSizeMask) : size_; }
  bool has(uint8_t conditionBit) const { return (instruction().condition & conditionBit) != 0; }
  std::span<const Operand> group() const {
    return code().operands(instruction()).subspan(std::string_view(target_.opcode(instruction().opcode).roles).size());
  }
  // Of an instruction that is made for each lane, the one that is being written.
  uint32_t currentLane() const { return currentLane_; }
  void writeAnyRegister(const Operand& operand, char letter, uint32_t size);
  const ArmTarget& target() const { return target_; }

 private:
  void writeInstruction(std::string_view format) override;
  void writeOperand(const Operand& operand, std::string_view letters) override;
  void writeField(std::string_view letters) override;
  void writeMemory(const Operand& operand);
  void writePair(std::string_view format);
  void writeCopy();
  void writeAccess(uint16_t opcode, const Operand& value, const Operand& address);

  const ArmTarget& target_;
  uint32_t size_ = 0;
  uint32_t currentLane_ = 0;
  // For a load or store: its operands, with the address as it is printed.
  const Operand* value_ = nullptr;
  const Operand* memory_ = nullptr;
  Operand address_;
};

}  // namespace passlens::arm
