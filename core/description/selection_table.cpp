#include "core/description/selection_table.h"

#include <numeric>

namespace passlens {

Operation::Operation(const Function& owner, ValueId subject) : function(owner), instruction(subject) {
  const Opcode opcode = header().opcode;
  const bool skipsFirst = opcode == Opcode::Call || opcode == Opcode::Select || opcode == Opcode::AtomicUpdate;
  operandType = function.type(operand(skipsFirst && header().operandCount > 1 ? 1 : 0));
  const Intrinsic intrinsic = function.intrinsic(instruction);
  if (intrinsic == Intrinsic::StoreWhere) {
    operandType = function.type(operand(2));
  }
  const bool isNamedByOperand = isComparison(opcode) || intrinsic == Intrinsic::SignBits ||
                                intrinsic == Intrinsic::StoreWhere ||
                                isOfFamily(intrinsic, IntrinsicFamily::Overflow, IntrinsicFamily::Reduction);
  type = isNamedByOperand ? operandType : header().type;
}

SelectionTable::SelectionTable(std::span<const Selection> rows, uint64_t features, TypeSet wideLanes)
    : wideLanes_(wideLanes) {
  const auto isAvailable = [&](const Selection& row) { return (row.features & ~features) == 0; };
  for (const Selection& row : rows) {
    starts_[row.kind.index] += isAvailable(row) ? 1 : 0;
  }
  // Each count becomes its kind's end, and then, as the rows go in from the last, its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  rows_.resize(starts_.back());
  for (size_t index = rows.size(); index-- > 0;) {
    if (isAvailable(rows[index])) {
      rows_[--starts_[rows[index].kind.index]] = &rows[index];
    }
  }
}

const Selection* SelectionTable::find(const Operation& operation) const {
  const TypeStore& types = operation.function.types();
  const Opcode opcode = operation.header().opcode;
  const bool isVector = types.isVector(operation.type);
  const bool isQuad = operation.type == kFp128 || operation.operandType == kFp128;
  if ((isQuad && opcode != Opcode::Select) || (!isVector && types.isVector(operation.operandType))) {
    return nullptr;
  }
  if (isVector) {
    const TypeId element = types.element(operation.type);
    const bool isWide = types.bits(element) * types.lanes(operation.type) > kNarrowVectorBits;
    if ((isWide && (wideLanes_ & typeBit(element)) == 0) ||
        (isCast(opcode) && types.bits(types.scalar(operation.operandType)) != types.bits(element))) {
      return nullptr;
    }
  }
  const OperationKind kind =
      opcode == Opcode::Call ? OperationKind(operation.function.intrinsic(operation.instruction)) : opcode;
  for (uint32_t index = starts_[kind.index]; index < starts_[kind.index + 1]; ++index) {
    const Selection& row = *rows_[index];
    const TypeSet taken = isVector ? row.lanes : row.scalars;
    if ((taken == kAnyType || (taken & typeBit(types.scalar(operation.type))) != 0) &&
        (row.accepts == nullptr || row.accepts(operation))) {
      return &row;
    }
  }
  return nullptr;
}

const Selection* SelectionTable::findOnLanes(OperationKind kind, TypeId element, bool isUnconditional) const {
  for (uint32_t index = starts_[kind.index]; index < starts_[kind.index + 1]; ++index) {
    const Selection& row = *rows_[index];
    if ((row.lanes & typeBit(element)) != 0 && (!isUnconditional || row.accepts == nullptr)) {
      return &row;
    }
  }
  return nullptr;
}

}  // namespace passlens
