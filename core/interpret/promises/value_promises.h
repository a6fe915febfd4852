// Promises about a value: flags, and attributes such as `nonnull` and `range`. Most make a value that breaks them
// poison, which is no fault until it decides something, so each poison value carries its cause.
#pragma once

#include "core/interpret/machine/machine.h"
#include "core/interpret/promises/promise.h"

namespace passlens::interpreter {

class ValuePromises {
 public:
  ValuePromises(Machine& machine, Strictness strictness) : machine_(machine), strictness_(strictness) {}

  // Such as ", since line 3 breaks 'nsw'"; empty if the origin is no cause.
  std::string explain(Origin origin) const;
  Origin causeHere(const std::string& deed);
  // Gives a lane of a result, which is poison, the cause that an operand had or that the instruction is.
  Origin findCause(const Instruction& header, Data operands, uint32_t lane);

  void checkElementPointer(const Instruction& header, Data operands, uint32_t lane, Scalar& result);
  // For the instructions that only hand a float on.
  void checkFloatFlags(const Instruction& header, std::span<Scalar> result);
  void checkAttributes(const Promises& promises, TypeId type, std::span<Scalar> value);
  void checkMetadata(const Instruction& header, std::span<Scalar> result);
  // The operands are those of the bundles.
  void checkAssumption(std::span<const OperandBundle> bundles, Data operands);

 private:
  void spoil(Scalar& scalar, const std::string& deed);
  bool holds(const Promise& promise, TypeId type, const Scalar& scalar);

  Machine& machine_;
  Strictness strictness_;
  std::vector<std::string> causes_;
  HashIndex causeIndex_;
};

}  // namespace passlens::interpreter
