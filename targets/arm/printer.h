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
  virtual void writeConstant() = 0;
  virtual void writeOffset(const Operand& to, const Operand& base, int64_t offset) = 0;

  // A line of a mnemonic, general registers of the given size, and the caller's own ending.
  void startLine(std::string_view mnemonic, std::initializer_list<Operand> registers, uint32_t size);
  // The bytes of one lane, or of a scalar float.
  uint32_t laneBytes() const { return size_ == 16 ? 1U << instruction().condition : size_; }
  const ArmTarget& target() const { return target_; }

 private:
  void writeInstruction(std::string_view format) override;
  void writeOperand(const Operand& operand, std::string_view letters) override;
  void writeField(std::string_view letters) override;
  void writeAnyRegister(const Operand& operand, char letter, uint32_t size);
  void writeMemory(const Operand& operand);
  void writeCopy();
  void writeAccess(uint16_t opcode, const Operand& value, const Operand& address);

  const ArmTarget& target_;
  uint32_t size_ = 0;
  // For a load or store: its operands, with the address as it is printed.
  const Operand* value_ = nullptr;
  const Operand* memory_ = nullptr;
  Operand address_;
};

}  // namespace passlens::arm
