// Arithmetic on vectors. An operation is first described as one instruction, without any code being made, so that its
// user can take it in: a sum its product, or a narrowing its shift.
#include <algorithm>

#include "targets/arm/selector.h"

namespace passlens::arm {

namespace {

// The instructions that add the first one's result to a further operand, or subtract it.
struct Accumulation {
  uint16_t plain;
  uint16_t adding;
  uint16_t subtracting = 0;
};

constexpr Accumulation kAccumulations[] = {
    {kVMul, kVMulAdd, kVMulSub},          {kVMulLong, kVMulAddLong, kVMulSubLong},
    {kVDifference, kVDifferenceAdd},      {kVDifferenceLong, kVDifferenceAddLong},
    {kVAddNeighbours, kVAddNeighboursTo}, {kVShr, kVShrAdd},
    {kVRoundShr, kVRoundShrAdd},          {kVDot, kVDot},
    {kVExtend, kVAddWide, kVSubWide}};

}  // namespace

ByteSet ArmSelector::demanded(ValueId value) {
  if (demands_.isEmpty()) {
    demands_.find(function(), code().layout);
  }
  return demands_.of(value);
}

// There is no 64-bit form for one lane.
uint8_t ArmSelector::shapeOf(ValueId value) {
  if (!types().isVector(typeOf(value))) {
    return 0;
  }
  const uint8_t lane = laneSizeOf(value);
  return lane < 3 && demanded(value) <= kLowBytes ? lane | kHalfWidth : lane;
}

std::optional<int64_t> ArmSelector::splatOf(ValueId value, ValueId user) {
  const std::optional<ConstantBytes> constant = constantBytesOf(function(), value);
  const uint32_t laneBytes = 1U << laneSizeOf(value);
  const std::optional<uint64_t> bits = constant ? constant->splat(laneBytes, demanded(user)) : std::nullopt;
  return bits ? std::optional(signExtend(*bits, laneBytes * 8)) : std::nullopt;
}

Register ArmSelector::emitVector(uint16_t machineOpcode, uint8_t shape, std::initializer_list<Operand> operands) {
  emit(machineOpcode, 16, operands).condition = shape;
  return operands.begin()->asRegister();
}

// A constant is then more often one that `movi` makes. Any other value stays as it is.
ValueId ArmSelector::withLowHalfTwice(ValueId value) {
  const TypeId type = typeOf(value);
  if (!isConstant(value) || bytesOf(type) != 16 || !constantBytesOf(function(), value)) {
    return value;
  }
  SmallVector<ValueId, 16> lanes;
  while (lanes.size() < types().lanes(type)) {
    lanes.push_back(constants().part(value, lanes.size() % (types().lanes(type) / 2)));
  }
  return constants().aggregate(type, lanes);
}

// AArch64 multiplies by one lane of a register, which saves copying that to all. Lanes of 16 bits can only come from
// the first 16 registers, so they are left out.
Operand ArmSelector::takeOneLane(Computation& computation) {
  constexpr uint16_t kProducts[] = {kFMul, kFusedInto, kFusedSubInto, kVMul, kVMulAdd, kVMulSub};
  const uint8_t size = computation.shape & kLaneSizeMask;
  if (!is64Bit_ || size < 2 || std::ranges::find(kProducts, computation.opcode) == std::end(kProducts) ||
      computation.shape == (3 | kHalfWidth)) {
    return {};
  }
  ValueId* factors = computation.inputs.end() - 2;
  for (const uint32_t side : {1U, 0U}) {
    const ValueId splat = factors[side];
    if (!canAbsorb(splat, Opcode::ShuffleVector) || laneSizeOf(splat) != size) {
      continue;
    }
    const ShuffleMask mask = shuffleMask(function(), splat);
    const auto chosen = static_cast<uint32_t>(std::max(*std::ranges::max_element(mask), 0));
    const ValueId source = operand(splat, chosen / mask.size());
    if (matchesMask(mask, [&](uint32_t /*lane*/) { return chosen; }) && opcode(source) != Opcode::InsertElement) {
      Operand lane = Operand(useVector(source)).with(static_cast<uint8_t>(chosen % mask.size()));
      lane.offset = kOneLane;
      factors[0] = factors[1 - side];
      computation.inputs.pop_back();
      return lane;
    }
  }
  return {};
}

// An instruction that writes an upper half keeps the lower.
void ArmSelector::emitComputation(Register to, Computation computation) {
  const Operand lane = takeOneLane(computation);
  const bool isTied = target_.opcode(computation.opcode).roles[0] == 'x';
  Operands operands{to};
  const bool readsLowHalves = (computation.shape & kHalfWidth) != 0 ||
                              (isWidening(computation.opcode) && (computation.shape & kUpperHalf) == 0);
  for (uint32_t index = isTied ? 1 : 0; index < computation.inputs.size(); ++index) {
    const bool isWide = index == 0 && (computation.opcode == kVAddWide || computation.opcode == kVSubWide);
    operands.push_back(
        useVector(readsLowHalves && !isWide ? withLowHalfTwice(computation.inputs[index]) : computation.inputs[index]));
  }
  operands.push_back(lane);
  if (computation.immediate) {
    operands.push_back(Operand::immediate(*computation.immediate));
  }
  if (isTied) {
    copy(to, useVector(computation.inputs[0]));
  }
  MachineInstruction& made = emit(computation.opcode, 16, operands);
  made.condition = computation.shape;
  if (isNarrowing(computation.opcode) && (computation.shape & kUpperHalf) != 0) {
    code().operands(made)[0].role = Role::Update;
  }
}

// Where all the narrow inputs are upper halves that were moved down, the instruction reads them where they were.
ArmSelector::Computation ArmSelector::withHalves(Computation computation) {
  if ((computation.shape & kUpperHalf) != 0) {
    return computation;
  }
  Computation upper = computation;
  upper.shape |= kUpperHalf;
  bool isAnyMoved = false;
  for (ValueId& source : upper.inputs) {
    const Half half = lowHalfOf(source);
    const std::optional<ConstantBytes> constant = constantBytesOf(function(), source);
    if (!half.isUpper && !(constant && constant->known == kAllBytes && constant->splat(8))) {
      return computation;
    }
    isAnyMoved |= half.isUpper;
    source = half.isUpper ? half.source : source;
  }
  return isAnyMoved ? upper : computation;
}

ArmSelector::Computation ArmSelector::describeShift(ValueId shift) {
  const Opcode kind = opcode(shift);
  const ValueId source = operand(shift, 0);
  const int64_t amount = splatOf(operand(shift, 1), shift).value_or(0);
  const int64_t bits = int64_t{8} << laneSizeOf(shift);
  if (amount <= 0 || amount >= bits) {
    return {};
  }
  if (kind != Opcode::Shl) {
    return {
        kVShr, static_cast<uint8_t>(shapeOf(shift) | (kind == Opcode::LShr ? kUnsignedLanes : 0)), {source}, amount};
  }
  if (const Computation narrow = describeCall(source); narrow.opcode == kVExtend && amount < bits / 2) {
    return {kVShlLong, narrow.shape, narrow.inputs, amount};
  }
  return {kVShl, shapeOf(shift), {source}, amount};
}

ArmSelector::Computation ArmSelector::describeCall(ValueId call) {
  if (function().intrinsic(call) == Intrinsic::Unknown) {
    return describeIntrinsic(call);
  }
  const Selection* row = familyOf(function().intrinsic(call)) == IntrinsicFamily::Lanes
                             ? target_.description.selections.find({function(), call})
                             : nullptr;
  if (row == nullptr || row->instruction == Selection::kByHand) {
    return {};
  }
  Computation computation{row->instruction, static_cast<uint8_t>(laneSizeOf(argument(call, 0)) | row->form)};
  for (uint32_t index = 0; index < function().callArgumentCount(call); ++index) {
    computation.inputs.push_back(argument(call, index));
  }
  if (row->instruction == kVDot) {
    return {kVDot,
            static_cast<uint8_t>(shapeOf(call) | row->form),
            {constants().zero(typeOf(call)), argument(call, 0), argument(call, 1)}};
  }
  if (isNarrowing(row->instruction)) {
    computation.shape = laneSizeOf(call) | row->form;
    return computation;
  }
  if (!isWidening(row->instruction)) {
    computation.shape |= shapeOf(call) & kHalfWidth;
    return computation;
  }
  return withHalves(computation);
}

// No opcode for what takes more than one instruction.
ArmSelector::Computation ArmSelector::describe(ValueId value) {
  if (opcode(value) == Opcode::Mul) {
    return {kVMul, shapeOf(value), {operand(value, 0), operand(value, 1)}};
  }
  if (isShift(opcode(value))) {
    return describeShift(value);
  }
  Computation computation = describeCall(value);
  if (computation.opcode == kVExtend && (computation.shape & kUnsignedLanes) != 0) {
    // Each half of a difference may be taken by itself, as long as nothing needs the whole.
    const ValueId narrow = lowHalfOf(computation.inputs[0]).source;
    const Computation inner = describeCall(narrow);
    if (inner.opcode == kVDifference && (inner.shape & kLaneSizeMask) == (computation.shape & kLaneSizeMask) &&
        !lowHalfOf(computation.inputs[0]).isUpper && isOnlyExtended(narrow)) {
      const auto shape = static_cast<uint8_t>((inner.shape & ~kHalfWidth) | (computation.shape & kUpperHalf));
      return withHalves({kVDifferenceLong, shape, inner.inputs});
    }
  }
  return computation;
}

bool ArmSelector::isOnlyExtended(ValueId value) const {
  uint32_t count = 0;
  for (const ValueId user : function().users(value)) {
    const Intrinsic intrinsic = function().intrinsic(user);
    if (++count > 2 || (intrinsic != Intrinsic::ZExtLow && intrinsic != Intrinsic::ZExtHigh)) {
      return canAbsorb(value, Opcode::Call);
    }
  }
  return true;
}

void ArmSelector::selectVectorSum(ValueId instruction) {
  const bool subtracts = opcode(instruction) == Opcode::Sub;
  const Register to = result(instruction);
  const ValueId sides[] = {operand(instruction, 0), operand(instruction, 1)};
  // An extension costs nothing to repeat.
  const auto absorbed = [&](ValueId value) {
    Computation computation = describe(value);
    return computation.opcode == kVExtend || isAbsorbable(value) ? computation : Computation();
  };
  const Computation parts[] = {absorbed(sides[0]), absorbed(sides[1])};
  if (subtracts && splatOf(sides[0], instruction) == 0 && (is64Bit_ || laneSizeOf(instruction) < 3)) {
    emitComputation(to, {kVNeg, shapeOf(instruction), {sides[1]}});
    return;
  }
  if (parts[0].opcode == kVExtend && parts[1].opcode == kVExtend && parts[0].shape == parts[1].shape) {
    emitComputation(to, {subtracts ? kVSubLong : kVAddLong, parts[0].shape, {parts[0].inputs[0], parts[1].inputs[0]}});
    return;
  }
  for (const Accumulation& accumulation : kAccumulations) {
    for (const uint32_t side : {1U, 0U}) {
      Computation joined = parts[side];
      const uint16_t variant = subtracts ? accumulation.subtracting : accumulation.adding;
      const bool isDot = joined.opcode == kVDot;
      if (joined.opcode != accumulation.plain || variant == 0 || (subtracts && side == 0) ||
          (isDot && !constants().isZero(joined.inputs[0]))) {
        continue;
      }
      joined.opcode = variant;
      joined.inputs = {sides[1 - side]};
      joined.inputs.append(std::span(parts[side].inputs).subspan(isDot ? 1 : 0));
      emitComputation(to, joined);
      return;
    }
  }
  emitComputation(to, {subtracts ? kVSub : kVAdd, shapeOf(instruction), {sides[0], sides[1]}});
}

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

// The narrowing takes in a shift of its input, and any sum before that.
ArmSelector::Computation ArmSelector::describeNarrowing(uint16_t machineOpcode, uint8_t shape, ValueId wide) {
  const ValueId shift = withoutBitcasts(wide);
  const int64_t bits = int64_t{8} << (shape & kLaneSizeMask);
  const bool isPlain = machineOpcode == kVNarrow;
  if (!isShift(opcode(shift)) || !isSoleSource(wide) || laneSizeOf(shift) != (shape & kLaneSizeMask) + 1) {
    return {machineOpcode, shape, {wide}};
  }
  const Computation inner = describeShift(shift);
  const bool isUnsigned = (inner.shape & kUnsignedLanes) != 0;
  const int64_t amount = inner.immediate.value_or(0);
  if (inner.opcode != kVShr || amount > bits ||
      (machineOpcode == kVNarrowSaturate && isUnsigned != ((shape & kUnsignedLanes) != 0))) {
    return {machineOpcode, shape, {wide}};
  }
  const ValueId sum = inner.inputs[0];
  if (isPlain && canAbsorb(sum, Opcode::Add) && splatOf(operand(sum, 1), sum) == int64_t{1} << (amount - 1)) {
    return {kVRoundNarrow, shape, {operand(sum, 0)}, amount};
  }
  const auto isAbsorbed = [&](ValueId term) { return describe(term).opcode != 0; };
  if (isPlain && canAbsorb(sum, Opcode::Add) && amount == bits && !isAbsorbed(operand(sum, 0)) &&
      !isAbsorbed(operand(sum, 1))) {
    return {kVAddHigh, shape, {operand(sum, 0), operand(sum, 1)}};
  }
  // What is shifted in as zeros is not negative.
  const uint16_t shifting = isPlain                                           ? kVShrNarrow
                            : machineOpcode == kVNarrowSaturate || isUnsigned ? kVShrNarrowSaturate
                                                                              : kVShrNarrowToUnsigned;
  return {shifting, static_cast<uint8_t>(shape | (inner.shape & kUnsignedLanes)), {sum}, amount};
}

// A sum or a difference that is made wide, only to be clamped to the range of its operands, saturates.
ArmSelector::Computation ArmSelector::describeSaturation(ValueId pack) {
  const Intrinsic intrinsic = function().intrinsic(pack);
  const Opcode kind = opcode(argument(pack, 0));
  const bool isSigned = intrinsic == Intrinsic::PackSigned;
  if ((kind != Opcode::Add && kind != Opcode::Sub) || (kind == Opcode::Sub && intrinsic == Intrinsic::PackUnsigned)) {
    return {};
  }
  Computation whole{kind == Opcode::Add ? kVAddSaturate : kVSubSaturate,
                    static_cast<uint8_t>(shapeOf(pack) | (isSigned ? 0 : kUnsignedLanes))};
  const Intrinsic halves[] = {isSigned ? Intrinsic::SExtLow : Intrinsic::ZExtLow,
                              isSigned ? Intrinsic::SExtHigh : Intrinsic::ZExtHigh};
  for (uint32_t side = 0; side < (demanded(pack) > kLowBytes ? 2 : 1); ++side) {
    const ValueId wide = argument(pack, side);
    for (uint32_t index = 0; index < 2; ++index) {
      if (opcode(wide) != kind || function().intrinsic(operand(wide, index)) != halves[side] ||
          (side == 1 && argument(operand(wide, index), 0) != whole.inputs[index])) {
        return {};
      }
      if (side == 0) {
        whole.inputs.push_back(argument(operand(wide, index), 0));
      }
    }
  }
  return whole;
}

void ArmSelector::selectVectorCall(ValueId call) {
  const Register to = result(call);
  Computation computation = describe(call);
  if (!isNarrowing(computation.opcode) || computation.opcode == kVNarrowFloat) {
    emitComputation(to, computation);
    return;
  }
  if (const Computation saturation = describeSaturation(call); saturation.opcode != 0) {
    emitComputation(to, saturation);
    return;
  }
  emitComputation(to, describeNarrowing(computation.opcode, computation.shape, argument(call, 0)));
  if (demanded(call) > kLowBytes) {
    emitComputation(to, describeNarrowing(computation.opcode, computation.shape | kUpperHalf, argument(call, 1)));
  }
}

// The count of each byte is summed with its neighbour's until the lanes are wide enough.
void ArmSelector::selectCountOnes(ValueId call) {
  const bool isScalar = !types().isVector(typeOf(call));
  if (isScalar && is64Bit_) {
    const Register bits = vector();
    const bool isWide = typeOf(call) == kI64;
    const Register source = use(argument(call, 0));
    emit(kTransfer, isWide ? 8 : 4, {bits, source});
    const Register counts = emitVector(kVCountOnes, kHalfWidth, {vector(), bits});
    emit(kTransfer, 4, {result(call), emitVector(kVSum, kHalfWidth, {vector(), counts})});
    return;
  }
  const uint8_t lane = laneSizeOf(call);
  const uint8_t half = isScalar ? kHalfWidth : shapeOf(call) & kHalfWidth;
  const Register total = isScalar ? vector() : result(call);
  const Register source = isScalar ? emitVector(kDuplicateGeneral, lane | half, {vector(), use(argument(call, 0))})
                                   : useVector(argument(call, 0));
  Register counts = emitVector(kVCountOnes, half, {lane == 0 ? total : vector(), source});
  for (uint8_t size = 0; size < lane; ++size) {
    counts = emitVector(kVAddNeighbours, size | half | kUnsignedLanes, {size + 1 == lane ? total : vector(), counts});
  }
  if (isScalar) {
    emitVector(kReadLane, lane, {result(call), total});
  }
}

void ArmSelector::selectVectorIntrinsic(ValueId call) {
  const ValueId first = argument(call, 0);
  switch (function().intrinsic(call)) {
    case Intrinsic::Blend:
      if (!selectDifference(call)) {
        emitBlend(result(call), demanded(call) <= kLowBytes ? kHalfWidth : 0, first, argument(call, 1),
                  argument(call, 2));
      }
      break;
    case Intrinsic::ByteSwap:
      emitComputation(result(call),
                      {kVReverse, static_cast<uint8_t>(shapeOf(call) & kHalfWidth), {first}, 8 << laneSizeOf(call)});
      break;
    default:
      refuse(call);
  }
}

void ArmSelector::selectVector(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  if (kind == Opcode::ExtractElement) {
    selectExtractElement(instruction);
  } else if (kind == Opcode::InsertElement) {
    selectInsertElement(instruction);
  } else if (kind == Opcode::ShuffleVector) {
    selectShuffle(instruction);
  } else if (kind == Opcode::Add || kind == Opcode::Sub) {
    selectVectorSum(instruction);
  } else if (isBitwise(kind)) {
    selectVectorBitwise(instruction);
  } else if (kind == Opcode::SExt) {
    const bool flips = isFlippedMask(operand(instruction, 0));
    const Register mask = flips ? vector() : result(instruction);
    emitMask(mask, operand(instruction, 0));
    if (flips) {
      emitVector(kVNot, shapeOf(instruction), {result(instruction), mask});
    }
  } else if (kind == Opcode::Bitcast) {
    emit(kMoveLow, 8, {result(instruction), use(operand(instruction, 0))});
  } else if (!isShift(kind)) {
    refuse(instruction);
  } else if (const Computation shift = describeShift(instruction); shift.opcode != 0) {
    emitComputation(result(instruction), shift);
  } else {
    selectVariableShift(instruction);
  }
}

// The machine shifts right by a negative count, of which it reads the low byte.
void ArmSelector::selectVariableShift(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const uint8_t shape = shapeOf(instruction);
  const ValueId amount = operand(instruction, 1);
  Register count;
  if (const std::optional<ConstantBytes> constant = constantBytesOf(function(), amount);
      constant && kind != Opcode::Shl) {
    SmallVector<ValueId, 16> negated;
    for (uint32_t byte = 0; byte < 16; byte += 1U << laneSizeOf(instruction)) {
      negated.push_back(
          constants().signedInteger(types().element(typeOf(instruction)), -int64_t{constant->bytes[byte]}));
    }
    count = use(constants().aggregate(typeOf(instruction), negated));
  } else {
    count = useVector(amount);
    count = kind == Opcode::Shl ? count : emitVector(kVNeg, is64Bit_ || shape != 3 ? shape : 2, {vector(), count});
  }
  emitVector(kVShift, shape | (kind == Opcode::AShr ? 0 : kUnsignedLanes),
             {result(instruction), useVector(operand(instruction, 0)), count});
}

// A result that is narrower than its register is extended as the lanes are read.
void ArmSelector::emitReduction(ValueId call, uint16_t machineOpcode, uint8_t shape) {
  const Register to = result(call);
  const bool isFloat = !isGeneral(call);
  const uint8_t lane = shape & kLaneSizeMask;
  const bool hasTwoWords = lane == 2 && (shape & kHalfWidth) != 0;
  Register source = useVector(argument(call, 0));
  if (machineOpcode == kVFSum && lane == 2 && !hasTwoWords) {
    source = emitVector(kVFPairAdd, shape, {vector(), source, source});
    shape |= kHalfWidth;
  }
  const Register total = isFloat ? to : vector();
  if (!isFloat && hasTwoWords && machineOpcode == kVSumLong) {
    emitVector(kVAddNeighbours, shape, {total, source});
  } else if (!isFloat && hasTwoWords) {
    emitVector(machineOpcode == kVSum     ? kVPairAdd
               : machineOpcode == kVLeast ? kVPairMin
                                          : kVPairMax,
               shape, {total, source, source});
  } else {
    emitVector(machineOpcode, shape, {total, source});
  }
  const auto size = static_cast<uint8_t>(lane + (machineOpcode == kVSumLong ? 1 : 0));
  if (!isFloat && size < 2 && (shape & kUnsignedLanes) == 0 && typeOf(call) == kI32) {
    emitVector(kReadSignedLane, size, {to, total});
  } else if (!isFloat) {
    emit(kTransfer, size == 3 ? 8 : 4, {to, total});
  }
}

}  // namespace passlens::arm
