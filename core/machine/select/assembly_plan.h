// Decides where each operand of inline assembly goes, before any code is made for it.
#pragma once

#include "core/ir/assembly_constraints.h"
#include "core/machine/ir/assembly_syntax.h"

namespace passlens {

struct PlannedOperand {
  // A tied input is wherever its output is.
  enum class Place : uint8_t { Register, Memory, Immediate, Symbol, Flag, Tied };

  AssemblyConstraint constraint;
  Place place = Place::Register;
  // Of the value, or for memory of the pointer.
  uint32_t bytes = 0;
  RegisterChoice choice;
  // No id where the allocator chooses.
  Register physical;
  // An immediate, a flag's condition, or a tied input's output.
  int64_t number = 0;
  bool isEarly = false;
  bool isPair = false;

  bool isOutput() const { return constraint.kind == AssemblyConstraint::Kind::Output; }
};

struct AssemblyPlan {
  // By their numbers in the template.
  std::vector<PlannedOperand> operands;
  RegisterUnits clobbered = 0;
};

// What the target cannot do is refused by name.
AssemblyPlan planAssembly(const MachineFunction& code, ValueId call);

}  // namespace passlens
