// An operation on vectors is first described as one instruction, without any code being made, so that its user can take
// it in: a sum its product, or a narrowing its shift.
#include <algorithm>

#include "targets/arm/selector.h"

namespace passlens::arm {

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

}  // namespace passlens::arm
