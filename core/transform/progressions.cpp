// Finds the values that are linear in a loop's counters. All the arithmetic may wrap, so it depends on no flag.
#include "core/transform/loop_editor.h"

namespace passlens {

bool LoopEditor::isProgression(ValueId value, SmallVector<ValueId, 16>& parts, uint32_t depth) const {
  constexpr uint32_t kDeepest = 6;
  if (typeOf(value) != kPointer && !isSmallInteger(typeOf(value))) {
    return false;
  }
  if (isInvariant(value)) {
    return true;
  }
  parts.push_back(value);
  const Opcode kind = opcode(value);
  if (kind == Opcode::Phi) {
    return findCounter(value).has_value();
  }
  const bool isLinear = kind == Opcode::Add || kind == Opcode::Sub || (kind == Opcode::Or && has(value, kDisjoint)) ||
                        (isWithNumber(value, Opcode::Shl) && number(rightOf(value)) < widthOf(value)) ||
                        (kind == Opcode::Mul && (isInvariant(leftOf(value)) || isInvariant(rightOf(value)))) ||
                        (kind == Opcode::GetElementPtr && function_.operandCount(value) == 2 &&
                         layout_.hasFixedSize(function_[value].sourceType()) &&
                         (isNumber(rightOf(value)) || widthOf(rightOf(value)) == layout_.indexBits()));
  return isLinear && depth < kDeepest && isProgression(leftOf(value), parts, depth + 1) &&
         isProgression(rightOf(value), parts, depth + 1);
}

ValueId LoopEditor::emitFirst(ValueId progression) {
  if (isInvariant(progression)) {
    return progression;
  }
  if (is(progression, Opcode::Phi)) {
    return function_.incomingValueFor(progression, preheader_);
  }
  const ValueId left = emitFirst(leftOf(progression));
  const ValueId right = emitFirst(rightOf(progression));
  Builder builder = inPreheader();
  builder.setOrigin(progression);
  if (is(progression, Opcode::GetElementPtr)) {
    return folded(builder.elementPointer(function_[progression].sourceType(), left, right));
  }
  return folded(builder.binary(is(progression, Opcode::Or) ? Opcode::Add : opcode(progression), left, right));
}

ValueId LoopEditor::emitStep(ValueId progression) {
  const TypeId type = typeOf(progression) == kPointer ? types_.integer(layout_.indexBits()) : typeOf(progression);
  if (isInvariant(progression) || is(progression, Opcode::Phi)) {
    const std::optional<Counter> counter = findCounter(progression);
    return constants_.signedInteger(type, counter ? counter->step : 0);
  }
  const auto apply = [&](Opcode kind, ValueId left, ValueId right) {
    return folded(inPreheader().binary(kind, left, right));
  };
  const ValueId left = leftOf(progression);
  const ValueId right = rightOf(progression);
  const Opcode kind = opcode(progression);
  if (kind == Opcode::Shl || kind == Opcode::Mul) {
    return isInvariant(right) ? apply(kind, emitStep(left), right) : apply(kind, emitStep(right), left);
  }
  const ValueId first = emitStep(left);
  if (isInvariant(right)) {
    return first;
  }
  ValueId second = emitStep(right);
  if (kind == Opcode::GetElementPtr) {
    const uint64_t scale = layout_.allocationSize(function_[progression].sourceType());
    second = std::has_single_bit(scale) ? apply(Opcode::Shl, second, constants_.integer(type, floorLog2(scale)))
                                        : apply(Opcode::Mul, second, constants_.integer(type, scale));
  }
  return apply(kind == Opcode::Sub ? kind : Opcode::Add, first, second);
}

}  // namespace passlens
