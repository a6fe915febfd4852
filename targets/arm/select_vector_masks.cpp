// Comparisons of vectors, and the bitwise operations and blends that take their masks.
#include <algorithm>

#include "targets/arm/selector.h"

namespace passlens::arm {

// The value whose bits this one has flipped, if it is that.
ValueId ArmSelector::flippedVector(ValueId value) {
  value = withoutBitcasts(value);
  return opcode(value) == Opcode::Xor && splatOf(operand(value, 1), value) == -1 ? operand(value, 0) : ValueId();
}

void ArmSelector::selectVectorBitwise(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const Register to = result(instruction);
  const uint8_t shape = demanded(instruction) <= kLowBytes ? kHalfWidth : 0;
  if (const ValueId flipped = flippedVector(instruction)) {
    emitComputation(to, {kVNot, shape, {flipped}});
    return;
  }
  for (const uint32_t side : {1U, 0U}) {
    const ValueId one = operand(instruction, side);
    const ValueId other = operand(instruction, 1 - side);
    if (kind == Opcode::Or && canAbsorb(one, Opcode::And) && canAbsorb(other, Opcode::And)) {
      for (uint32_t choice = 0; choice < 4; ++choice) {
        if (const ValueId mask = operand(one, choice / 2); flippedVector(operand(other, choice % 2)) == mask) {
          emitBlend(to, shape, mask, operand(one, 1 - (choice / 2)), operand(other, 1 - (choice % 2)));
          return;
        }
      }
    }
    if (kind == Opcode::Or && canAbsorb(one, Opcode::LShr) && opcode(other) == Opcode::Shl) {
      const Computation right = describeShift(one);
      const Computation left = describeShift(other);
      if (right.immediate && left.immediate && *right.immediate + *left.immediate >= 8 << laneSizeOf(one)) {
        emitComputation(to, {kVShrAdd, right.shape, {other, right.inputs[0]}, right.immediate});
        return;
      }
    }
    if (const ValueId flipped = flippedVector(one); flipped && kind != Opcode::Xor) {
      emitComputation(to, {kind == Opcode::And ? kVAndNot : kVOrNot, shape, {other, flipped}});
      return;
    }
    if (kind != Opcode::Xor && canAbsorb(one, Opcode::SExt) && isFlippedMask(operand(one, 0))) {
      const Register mask = vector();
      emitMask(mask, operand(one, 0));
      emitVector(kind == Opcode::And ? kVAndNot : kVOrNot, shape, {to, useVector(other), mask});
      return;
    }
  }
  emitComputation(to, {kind == Opcode::And  ? kVAnd
                       : kind == Opcode::Or ? kVOr
                                            : kVXor,
                       shape,
                       {operand(instruction, 0), operand(instruction, 1)}});
}

// Three instructions differ in which operand they overwrite, so it is one that is not needed again.
void ArmSelector::emitBlend(Register to, uint8_t shape, ValueId mask, ValueId whenSet, ValueId whenClear) {
  if (const ValueId flipped = flippedVector(mask)) {
    mask = flipped;
    std::swap(whenSet, whenClear);
  }
  Register bits;
  if (const ValueId made = withoutBitcasts(mask);
      canAbsorb(made, Opcode::SExt) && function().hasOneUse(mask) && isFlippedMask(operand(made, 0))) {
    bits = vector();
    emitMask(bits, operand(made, 0));
    std::swap(whenSet, whenClear);
  }
  const auto rank = [&](ValueId value) {
    const ValueId source = withoutBitcasts(value);
    return !diesHere(source) ? 0 : opcode(source) == Opcode::Phi ? 2 : 1;
  };
  const int maskRank = bits ? 1 : rank(mask);
  const uint16_t variant = maskRank >= std::max(rank(whenSet), rank(whenClear)) ? kVBlend
                           : rank(whenSet) > rank(whenClear)                    ? kVInsertUnless
                                                                                : kVInsertIf;
  bits = bits ? bits : useVector(mask);
  const Register set = useVector(whenSet);
  const Register clear = useVector(whenClear);
  copy(to, variant == kVBlend ? bits : variant == kVInsertIf ? clear : set);
  emitVector(variant, shape, {to, variant == kVInsertUnless ? clear : set, variant == kVBlend ? clear : bits});
}

// `a > b ? a - b : b - a`
bool ArmSelector::selectDifference(ValueId blend) {
  const ValueId mask = argument(blend, 0);
  const ValueId comparison = opcode(mask) == Opcode::SExt ? operand(mask, 0) : ValueId();
  if (opcode(comparison) != Opcode::ICmp || isEquality(function()[comparison].predicate()) || laneSizeOf(blend) == 3) {
    return false;
  }
  const Predicate predicate = function()[comparison].predicate();
  const bool isGreater = toUnsigned(predicate) == Predicate::Ugt || toUnsigned(predicate) == Predicate::Uge;
  const ValueId greater = operand(comparison, isGreater ? 0 : 1);
  const ValueId lesser = operand(comparison, isGreater ? 1 : 0);
  const auto isDifference = [&](ValueId value, ValueId left, ValueId right) {
    return opcode(value) == Opcode::Sub && operand(value, 0) == left && operand(value, 1) == right;
  };
  if (!isDifference(argument(blend, 1), greater, lesser) || !isDifference(argument(blend, 2), lesser, greater)) {
    return false;
  }
  emitComputation(result(blend), {kVDifference,
                                  static_cast<uint8_t>(shapeOf(blend) | (isSigned(predicate) ? 0 : kUnsignedLanes)),
                                  {greater, lesser}});
  return true;
}

// Every predicate is one of a few, with its operands swapped, its result flipped, or both.
ArmSelector::Computation ArmSelector::describeComparison(ValueId comparison, bool flips) {
  using enum Predicate;
  constexpr Predicate kPredicates[] = {Eq, Sgt, Sge, Ugt, Uge, FOeq, FOgt, FOge};
  const Predicate wanted = flips ? inverse(function()[comparison].predicate()) : function()[comparison].predicate();
  const ValueId left = operand(comparison, 0);
  const ValueId right = operand(comparison, 1);
  const uint8_t lane = laneSizeOf(left);
  const uint8_t shape = lane < 3 && demanded(comparison) <= kLowBytes ? lane | kHalfWidth : lane;
  const std::optional<int64_t> constant = splatOf(right, comparison);
  if (wanted == Ne && constant == 0) {
    const bool tests = canAbsorb(left, Opcode::And);
    return {kVTest, shape, {tests ? operand(left, 0) : left, tests ? operand(left, 1) : left}};
  }
  if (wanted == Slt && constant == 0) {
    return {kVNegative, shape, {left}};
  }
  if (wanted == Sgt && constant == -1) {
    return {kVAtLeast, shape, {left}, 0};
  }
  for (uint32_t index = 0; index < std::size(kPredicates); ++index) {
    const auto machineOpcode = static_cast<uint16_t>(kVEqual + index);
    if (kPredicates[index] == wanted && constant == 0 && wanted != Ugt && wanted != Uge) {
      return {machineOpcode, shape, {left}, 0};
    }
    if (kPredicates[index] == wanted || kPredicates[index] == swapped(wanted)) {
      const bool isStraight = kPredicates[index] == wanted;
      return {machineOpcode, shape, {isStraight ? left : right, isStraight ? right : left}};
    }
  }
  return {};
}

// It is the comparison's opposite where `isFlippedMask` says so.
void ArmSelector::emitMask(Register to, ValueId comparison) {
  emitComputation(to, describeComparison(comparison, isFlippedMask(comparison)));
}

}  // namespace passlens::arm
