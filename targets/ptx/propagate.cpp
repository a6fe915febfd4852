// Late constant and copy propagation. It needs no analysis: a register with one definition has that definition's value
// at every use. So has a copy's source, if that too has one definition, since no path can pass through the source's
// definition and reach the use without passing through the copy.
#include "core/machine/ir/code_edits.h"
#include "targets/ptx/passes.h"

namespace passlens::ptx {

namespace {

using Definitions = IdVector<Register, Operand>;

// Follows a chain of copies between registers, and shortens it.
Register originOf(Definitions& copied, Register name) {
  Register origin = name;
  while (copied[origin].isRegister()) {
    origin = copied[origin].asRegister();
  }
  while (name != origin) {
    name = std::exchange(copied[name], Operand(origin)).asRegister();
  }
  return origin;
}

}  // namespace

bool propagateValues(MachineFunction& code, Remarks& remarks) {
  Definitions copied(registerLimit(code));
  IdVector<Register, const MachineInstruction*> copies(registerLimit(code));
  const auto isFixed = [&](const Operand& operand) {
    return !operand.isRegister() || code[operand.asRegister()].hasOneDefinition;
  };
  forEachInstruction(code, [&](const MachineInstruction& instruction) {
    const std::span<const Operand> operands = code.operands(instruction);
    if (instruction.opcode == kCopy && isFixed(operands[0]) && isFixed(operands[1])) {
      copied[operands[0].asRegister()] = operands[1];
      copies[operands[0].asRegister()] = &instruction;
    }
  });
  bool changed = false;
  forEachInstruction(code, [&](const MachineInstruction& instruction) {
    for (Operand& operand : code.operands(instruction)) {
      if (!operand.isRegister() || operand.writes()) {
        continue;
      }
      const Operand before = operand;
      operand.id = originOf(copied, operand.asRegister()).index;
      const Register origin = operand.asRegister();
      const Operand value = copied[origin];
      const bool isVariable = value.kind == OperandKind::Frame || value.kind == OperandKind::Symbol;
      if (operand.isMemory() && isVariable && instruction.condition != kGeneric) {
        operand = value.at(operand.offset).with(operand.modifier);
      } else if (!operand.isMemory() && value.isImmediate() && operand.modifier != kRegisterOnly) {
        operand = value;
      }
      if (!operand.isRegister()) {
        code.function().noteDerivation(DerivationKind::Folded, copies[origin]->serial, instruction.serial);
      }
      if (!operand.sameAs(before)) {
        changed = true;
        remarks.applied(lineOf(code, instruction), [&] {
          return "replaced " + code.nameOf(before.asRegister()) + ", which has one definition, by " +
                 (operand.isRegister()    ? code.nameOf(operand.asRegister())
                  : operand.isImmediate() ? "its constant"
                                          : "its variable's name");
        });
      }
    }
  });
  return removeDeadCode(code) || changed;
}

// Going backward, most of what dies is seen to in one sweep. Only a dead value that is carried round a loop stays.
bool removeDeadCode(MachineFunction& code) {
  IdVector<Register, uint32_t> uses(registerLimit(code));
  const auto count = [&](const MachineInstruction& instruction, uint32_t step) {
    for (const Operand& operand : code.operands(instruction)) {
      if (operand.isRegister() && !operand.writes()) {
        uses[operand.asRegister()] += step;
      }
    }
  };
  forEachInstruction(code, [&](const MachineInstruction& instruction) { count(instruction, 1); });
  for (size_t position = code.layout.size(); position-- > 0;) {
    std::vector<MachineInstruction>& instructions = code[code.layout[position]].instructions;
    for (size_t index = instructions.size(); index-- > 0;) {
      bool isDead = isRemovable(instructions[index]);
      for (const Operand& operand : code.operands(instructions[index])) {
        isDead = isDead && (!operand.writes() || uses[operand.asRegister()] == 0);
      }
      if (isDead) {
        instructions[index].elided = true;
        code.noteOmission(instructions[index], Omission::Unused);
        count(instructions[index], ~0U);
      }
    }
  }
  return removeElided(code);
}

}  // namespace passlens::ptx
