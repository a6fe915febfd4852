// What an `atomicrmw` computes, as an ordinary operation.
#pragma once

#include <optional>

#include "core/ir/instruction.h"

namespace passlens {

class Builder;

// Builds what is to be stored, from the old value and the operand.
ValueId buildUpdatedValue(Builder& builder, AtomicOperation operation, ValueId old, ValueId operand);

// The operation on the old value and the operand, which `nand` then inverts. Nothing for an exchange, or for an update
// that takes a comparison too.
inline std::optional<Instruction> atomicStep(AtomicOperation operation) {
  const auto call = [](Intrinsic step) {
    return Instruction{.opcode = Opcode::Call, .variant = static_cast<uint8_t>(step)};
  };
  switch (operation) {
    case AtomicOperation::Add:
      return Instruction{.opcode = Opcode::Add};
    case AtomicOperation::Sub:
      return Instruction{.opcode = Opcode::Sub};
    case AtomicOperation::And:
    case AtomicOperation::Nand:
      return Instruction{.opcode = Opcode::And};
    case AtomicOperation::Or:
      return Instruction{.opcode = Opcode::Or};
    case AtomicOperation::Xor:
      return Instruction{.opcode = Opcode::Xor};
    case AtomicOperation::FAdd:
      return Instruction{.opcode = Opcode::FAdd};
    case AtomicOperation::FSub:
      return Instruction{.opcode = Opcode::FSub};
    case AtomicOperation::Max:
      return call(Intrinsic::SMax);
    case AtomicOperation::Min:
      return call(Intrinsic::SMin);
    case AtomicOperation::UMax:
      return call(Intrinsic::UMax);
    case AtomicOperation::UMin:
      return call(Intrinsic::UMin);
    case AtomicOperation::FMax:
      return call(Intrinsic::MaxNum);
    case AtomicOperation::FMin:
      return call(Intrinsic::MinNum);
    case AtomicOperation::FMaximum:
      return call(Intrinsic::Maximum);
    case AtomicOperation::FMinimum:
      return call(Intrinsic::Minimum);
    case AtomicOperation::USubSaturate:
      return call(Intrinsic::USubSaturate);
    default:
      return std::nullopt;
  }
}

}  // namespace passlens
