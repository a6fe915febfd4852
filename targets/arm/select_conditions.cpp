// Comparisons, and the choices that their flags make.
#include "targets/arm/selector.h"

namespace passlens::arm {

namespace {

Condition conditionFor(Predicate predicate) {
  constexpr Condition kConditions[] = {kEq, kNe, kHi, kHs, kLo, kLs, kGt, kGe, kLt, kLe};
  return kConditions[static_cast<uint8_t>(predicate) - static_cast<uint8_t>(Predicate::Eq)];
}

// Flags under which each condition holds, as the bits N, Z, C and V.
constexpr uint8_t kFlagsThatMeet[] = {4, 0, 2, 0, 8, 0, 1, 0, 2, 0, 0, 8, 0, 4};

}  // namespace

Condition ArmSelector::comparePairs(ValueId call) {
  const Register first = useOrZero(argument(call, 1));
  const Operand second = highOperand(argument(call, 3));
  emitAddition(true, true, {}, argument(call, 0), argument(call, 2));
  emit(kSubBorrowFlags, target_.wordBytes, {word(), first, second});
  return conditionFor(predicateOfPair(function().intrinsic(call)));
}

Condition ArmSelector::compareIntegers(ValueId comparison) {
  Predicate predicate = function()[comparison].predicate();
  ValueId left = operand(comparison, 0);
  ValueId right = operand(comparison, 1);
  if (isConstant(left) || (isShifted(left, true) && !isConstant(right))) {
    std::swap(left, right);
    predicate = swapped(predicate);
  }
  const uint32_t size = sizeOf(left);
  if (integerValue(right) == 0 && isEquality(predicate) && canAbsorb(left, Opcode::And)) {
    const std::optional<int64_t> mask = integerValue(operand(left, 1));
    const uint64_t bits = static_cast<uint64_t>(mask.value_or(0)) & lowMask(size * 8);
    const bool fits = mask && target_.isLogicalImmediate(bits, size);
    emit(kTest, size,
         {use(operand(left, 0)),
          fits ? Operand::immediate(static_cast<int64_t>(bits)) : shifted(operand(left, 1), false)});
  } else if (integerValue(right) == -1 && (predicate == Predicate::Sgt || predicate == Predicate::Sle)) {
    // Arithmetic may have set the flags for a comparison with zero already.
    emit(kCmp, size, {use(left), Operand::immediate(0)});
    return predicate == Predicate::Sgt ? kGe : kLt;
  } else {
    emitAddition(true, true, {}, left, right);
  }
  return conditionFor(predicate);
}

// The comparison or the junction that a word is 1 or 0 by; no id if it is neither.
ValueId ArmSelector::truthOf(ValueId value, uint32_t depth) {
  if (canAbsorb(value, Opcode::ZExt) && isComparison(function(), operand(value, 0))) {
    return operand(value, 0);
  }
  const bool isInner = isAbsorbable(value);
  return isInner && junctionOf(value, depth + 1).second ? value : ValueId();
}

// ARMv7 keeps the first comparison's flags where it skips the second, so both must be for one condition.
ArmSelector::Junction ArmSelector::junctionOf(ValueId value, uint32_t depth) {
  constexpr uint32_t kDeepest = 4;
  const Opcode kind = opcode(value);
  Junction junction{.needsBoth = kind == Opcode::And};
  if (depth > kDeepest || !types().isInteger(typeOf(value))) {
    return {};
  }
  if (kind == Opcode::And || kind == Opcode::Or) {
    junction.first = truthOf(operand(value, 0), depth);
    junction.second = junction.first ? truthOf(operand(value, 1), depth) : ValueId();
  } else if (kind == Opcode::Select && (integerValue(operand(value, 2)) == 0 || integerValue(operand(value, 1)) == 1)) {
    junction.needsBoth = integerValue(operand(value, 2)) == 0;
    junction.first = operand(value, 0);
    junction.second = truthOf(operand(value, junction.needsBoth ? 1 : 2), depth);
  }
  if (junction.second && opcode(junction.second) != Opcode::ICmp) {
    std::swap(junction.first, junction.second);
  }
  if (!junction.second || opcode(junction.second) != Opcode::ICmp || isConstant(operand(junction.second, 0))) {
    return {};
  }
  const Predicate predicate = function()[junction.second].predicate();
  const bool isAlike = opcode(junction.first) == Opcode::ICmp && function()[junction.first].predicate() == predicate;
  const auto isKept = [&](ValueId comparison) {
    return isEquality(predicate) || (!isConstant(operand(comparison, 0)) && !isShifted(operand(comparison, 0), true) &&
                                     integerValue(operand(comparison, 1)) != -1);
  };
  return is64Bit_ || (isAlike && isKept(junction.first)) ? junction : Junction();
}

// The second comparison is made only where the first leaves the answer open.
Condition ArmSelector::testJunction(const Junction& junction) {
  const ValueId right = operand(junction.second, 1);
  const std::optional<int64_t> constant = integerValue(right);
  const int64_t magnitude = constant > INT32_MIN && constant <= INT32_MAX ? std::abs(constant.value_or(0)) : -1;
  const bool fits =
      magnitude >= 0 && (is64Bit_ ? magnitude < 32 : target_.isArithmeticImmediate(static_cast<uint64_t>(magnitude)));
  const Register left = use(operand(junction.second, 0));
  const Operand last = fits ? Operand::immediate(magnitude) : Operand(use(right));
  const bool isInner = typeOf(junction.first) != kI1;
  const Condition first = isInner ? testJunction(junctionOf(junction.first)) : testCondition(junction.first);
  const Condition second = conditionFor(function()[junction.second].predicate());
  const Operand otherwise = Operand::immediate(kFlagsThatMeet[second ^ (junction.needsBoth ? 1 : 0)]);
  emit(fits && constant < 0 ? kCmnIf : kCmpIf, sizeOf(right), {left, last, otherwise}).condition =
      first ^ (junction.needsBoth ? 0 : 1);
  return second;
}

// Sets the flags. A comparison is made afresh for each user, which costs no more than testing a saved result.
Condition ArmSelector::testCondition(ValueId condition) {
  if (opcode(condition) == Opcode::ICmp) {
    return compareIntegers(condition);
  }
  if (opcode(condition) == Opcode::FCmp) {
    return compareFloats(condition);
  }
  if (isPairComparison(function().intrinsic(condition))) {
    return comparePairs(condition);
  }
  if (const ValueId call = takeOverflow(condition)) {
    return selectOverflow(call);
  }
  if (const ValueId whole = canAbsorb(condition, Opcode::Trunc) ? truthOf(operand(condition, 0), 0) : ValueId()) {
    return typeOf(whole) == kI1 ? testCondition(whole) : testJunction(junctionOf(whole));
  }
  emit(kTest, 4, {use(condition), Operand::immediate(1)});
  return kNe;
}

bool ArmSelector::selectJunction(ValueId instruction) {
  const Junction junction = junctionOf(instruction);
  if (junction.second) {
    const Condition condition = testJunction(junction);
    emit(kSet, 4, {result(instruction)}).condition = condition;
  }
  return static_cast<bool>(junction.second);
}

// AArch64 branches on a register's being zero, or on one of its bits, without the flags.
bool ArmSelector::selectBranchOnRegister(ValueId condition) {
  const auto branchOnBit = [&](ValueId value, uint32_t bit, bool whenSet) {
    emit(kBitBranch, bit < 32 ? 4 : 8, {use(value), Operand::immediate(bit), edge(0), edge(1)}).condition =
        whenSet ? kNe : kEq;
    return true;
  };
  if (opcode(condition) == Opcode::Trunc) {
    return !(canAbsorb(condition, Opcode::Trunc) && truthOf(operand(condition, 0), 0)) &&
           branchOnBit(condition, 0, true);
  }
  if (opcode(condition) != Opcode::ICmp) {
    return false;
  }
  const Predicate predicate = function()[condition].predicate();
  const ValueId value = operand(condition, 0);
  const std::optional<int64_t> constant = integerValue(operand(condition, 1));
  const uint32_t size = sizeOf(value);
  if ((predicate == Predicate::Slt && constant == 0) || (predicate == Predicate::Sgt && constant == -1)) {
    return branchOnBit(value, (size * 8) - 1, predicate == Predicate::Slt);
  }
  if (constant != 0 || !isEquality(predicate)) {
    return false;
  }
  if (canAbsorb(value, Opcode::And)) {
    const uint64_t mask = static_cast<uint64_t>(integerValue(operand(value, 1)).value_or(0)) & lowMask(size * 8);
    return std::has_single_bit(mask) && branchOnBit(operand(value, 0), floorLog2(mask), predicate == Predicate::Ne);
  }
  emit(kZeroBranch, size, {use(value), edge(0), edge(1)}).condition = conditionFor(predicate);
  return true;
}

// `count + (a < b)` adds 1 if the condition holds.
bool ArmSelector::selectConditionalStep(ValueId instruction) {
  const bool subtracts = opcode(instruction) == Opcode::Sub;
  for (const uint32_t side : {1U, 0U}) {
    const ValueId truth = subtracts && (side == 0 || is64Bit_) ? ValueId() : truthOf(operand(instruction, side), 0);
    if (!truth) {
      continue;
    }
    const Register to = result(instruction);
    const Register count = use(operand(instruction, 1 - side));
    const Condition condition = typeOf(truth) == kI1 ? testCondition(truth) : testJunction(junctionOf(truth));
    if (is64Bit_) {
      emit(kChooseNext, sizeOf(instruction), {to, count, count}).condition = condition ^ 1;
    } else {
      copy(to, count);
      emit(subtracts ? kSubIf : kAddIf, 4, {to, count, Operand::immediate(1)}).condition = condition;
    }
    return true;
  }
  return false;
}

// AArch64 can add 1 to the second value, flip it or negate it as it chooses.
void ArmSelector::selectChoice(ValueId instruction) {
  const auto variantFor = [&](ValueId value, ValueId other) -> std::pair<uint16_t, ValueId> {
    const std::optional<int64_t> constant = integerValue(value);
    if (constant == 1 || constant == -1) {
      return {constant == 1 ? kChooseNext : kChooseNot, constants().zero(typeOf(value))};
    }
    if (constant && integerValue(other) && *constant != 0 && *constant != INT64_MIN &&
        integerValue(other) == *constant - 1) {
      return {kChooseNext, other};
    }
    if (canAbsorb(value, Opcode::Sub) && integerValue(operand(value, 0)) == 0) {
      return {kChooseNegated, operand(value, 1)};
    }
    const bool isNext = canAbsorb(value, Opcode::Add) && integerValue(operand(value, 1)) == 1;
    const bool isFlipped = canAbsorb(value, Opcode::Xor) && integerValue(operand(value, 1)) == -1;
    return {isNext ? kChooseNext : isFlipped ? kChooseNot : kChoose, isNext || isFlipped ? operand(value, 0) : value};
  };
  const bool reverses = variantFor(operand(instruction, 2), operand(instruction, 1)).first == kChoose &&
                        variantFor(operand(instruction, 1), operand(instruction, 2)).first != kChoose;
  const ValueId plain = operand(instruction, reverses ? 2 : 1);
  const auto [variant, source] = variantFor(operand(instruction, reverses ? 1 : 2), plain);
  const Register first = useOrZero(plain);
  const Register second = source == plain ? first : useOrZero(source);
  const uint8_t condition = testCondition(operand(instruction, 0)) ^ (reverses ? 1 : 0);
  emit(isGeneral(instruction) ? variant : uint16_t{kFChoose}, std::max(sizeOf(instruction), 4U),
       {result(instruction), first, second})
      .condition = condition;
}

// One value is put in the result, and the other over it if the condition holds. On ARMv7 that one can be computed then.
void ArmSelector::selectConditionalMove(ValueId instruction) {
  const Register to = result(instruction);
  const RegisterClassId registerClass = code().classOf(to);
  const auto variantFor = [&](ValueId value) -> uint16_t {
    constexpr std::pair<Opcode, uint16_t> kVariants[] = {{Opcode::Add, kAddIf}, {Opcode::GetElementPtr, kAddIf},
                                                         {Opcode::Sub, kSubIf}, {Opcode::And, kAndIf},
                                                         {Opcode::Or, kOrIf},   {Opcode::Xor, kXorIf}};
    for (const auto& [kind, variant] : kVariants) {
      if (registerClass == kGeneralClass && canAbsorb(value, kind) && !canAbsorb(operand(value, 1), Opcode::Mul)) {
        return kind == Opcode::Sub && isConstant(operand(value, 0)) ? uint16_t{kReverseSubIf} : variant;
      }
    }
    return registerClass == kGeneralClass ? kMoveIf : registerClass == kVectorClass ? kVMoveIf : kFMoveIf;
  };
  ValueId moved = operand(instruction, 1);
  ValueId kept = operand(instruction, 2);
  const auto rank = [&](ValueId value) {
    return variantFor(value) >= kAddIf && variantFor(value) <= kXorIf ? 2 : diesHere(value) ? 0 : 1;
  };
  const bool reverses = rank(kept) > rank(moved);
  if (reverses) {
    std::swap(kept, moved);
  }
  uint16_t variant = variantFor(moved);
  const bool computes = rank(moved) == 2;
  const ValueId last = !computes ? moved : operand(moved, variant == kReverseSubIf ? 0 : 1);
  const Operand first = computes ? Operand(use(operand(moved, variant == kReverseSubIf ? 1 : 0))) : Operand();
  const auto bits = static_cast<uint32_t>(integerValue(last).value_or(0));
  Operand source;
  if (integerValue(last) && target_.isArithmeticImmediate(bits)) {
    source = Operand::immediate(bits);
  } else if (integerValue(last) && (variant == kMoveIf || variant == kAddIf) &&
             target_.isArithmeticImmediate(variant == kAddIf ? 0 - bits : ~bits)) {
    source = Operand::immediate(variant == kAddIf ? 0 - bits : ~bits);
    variant = variant == kAddIf ? kSubIf : kNotIf;
  } else {
    source = registerClass == kGeneralClass ? shifted(last, false) : Operand(use(last));
  }
  const uint8_t condition = testCondition(operand(instruction, 0)) ^ (reverses ? 1 : 0);
  copyValue(to, kept);
  emit(variant, sizeOf(instruction), {to, first, source}).condition = condition;
}

void ArmSelector::selectSelect(ValueId instruction) {
  if (selectJunction(instruction)) {
    return;
  }
  if (is64Bit_ && code().classOf(result(instruction)) != kVectorClass) {
    selectChoice(instruction);
  } else {
    selectConditionalMove(instruction);
  }
}

}  // namespace passlens::arm
