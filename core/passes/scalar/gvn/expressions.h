// The computations that have been met, by operation and operands.
#pragma once

#include <algorithm>

#include "core/analysis/function_view.h"

namespace passlens {

class ExpressionTable : FunctionView {
 public:
  explicit ExpressionTable(Function& function) : FunctionView(function) {
    index_.reserve(function.instructionCount() / 2);
    latest_.reserve(function.instructionCount() / 2);
  }

  // The latest instruction that is like the model but has these operands, or no id.
  ValueId find(ValueId model, std::span<const ValueId> operands) const {
    const auto operandAt = [&](uint32_t index) { return operands[index]; };
    const uint32_t entry = position(hashOf(model, operandAt), model, operandAt);
    return entry == HashIndex::kAbsent ? ValueId() : latest_[entry];
  }
  // The place of the latest that is like this one; it holds no id if there is none yet.
  ValueId& slotOf(ValueId value) {
    const auto operandAt = [&](uint32_t index) { return operand(value, index); };
    const uint64_t hash = hashOf(value, operandAt);
    if (const uint32_t entry = position(hash, value, operandAt); entry != HashIndex::kAbsent) {
      return latest_[entry];
    }
    index_.insert(hash, static_cast<uint32_t>(latest_.size()));
    return latest_.emplace_back();
  }
  void put(ValueId& slot, ValueId value) {
    if (slot) {
      earlier_.grownTo(value) = slot;
    }
    slot = value;
  }
  ValueId earlierTwin(ValueId value) const { return earlier_.lookup(value); }

 private:
  uint32_t detailOf(ValueId value) const {
    return is(value, Opcode::Phi) ? blockOf(value).index : function_[value].detail;
  }

  template <typename OperandAt>
  uint64_t hashOf(ValueId model, OperandAt operandAt) const {
    const Instruction& header = function_[model];
    uint64_t hash = mixHash(0, pairKey(header.type.index, detailOf(model)));
    hash = mixHash(hash, pairKey(header.variant, static_cast<uint8_t>(header.opcode)));
    if (isCommutative(header.opcode)) {
      return mixHash(hash,
                     pairKey(std::min(operandAt(0), operandAt(1)).index, std::max(operandAt(0), operandAt(1)).index));
    }
    for (uint32_t index = 0; index < header.operandCount; ++index) {
      hash = mixHash(hash, operandAt(index).index);
    }
    return hash;
  }

  template <typename OperandAt>
  uint32_t position(uint64_t hash, ValueId model, OperandAt operandAt) const {
    return index_.find(hash, [&](uint32_t entry) {
      const ValueId known = latest_[entry];
      if (opcode(known) != opcode(model) || typeOf(known) != typeOf(model) || detailOf(known) != detailOf(model) ||
          function_[known].variant != function_[model].variant ||
          function_.operandCount(known) != function_.operandCount(model)) {
        return false;
      }
      if (isCommutative(opcode(known)) && leftOf(known) == operandAt(1) && rightOf(known) == operandAt(0)) {
        return true;
      }
      for (uint32_t index = 0; index < function_.operandCount(model); ++index) {
        if (operand(known, index) != operandAt(index)) {
          return false;
        }
      }
      return true;
    });
  }

  HashIndex index_;
  std::vector<ValueId> latest_;
  IdVector<ValueId, ValueId> earlier_;
};

}  // namespace passlens
