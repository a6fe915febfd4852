#include "core/passes/vector/costs.h"

#include <algorithm>

namespace passlens::vectorize {
namespace {

constexpr uint32_t kLibraryCall = 20;
// Two operands taken out, and a result put back.
constexpr uint32_t kLaneTraffic = 4;

// Beyond 1, for what keeps a unit busy in scalar and in vector code alike.
uint32_t weightOf(const Instruction& header) {
  const auto intrinsic = header.opcode == Opcode::Call ? static_cast<Intrinsic>(header.variant) : Intrinsic::None;
  if (header.opcode == Opcode::FDiv || intrinsic == Intrinsic::Sqrt) {
    return 4;
  }
  return intrinsic == Intrinsic::FMulAdd ? 2 : 1;
}

uint32_t costOfOneLane(const Instruction& header, Spread last) {
  if (isDivision(header.opcode)) {
    return last == Spread::Constant ? 3 : 8;
  }
  if (header.opcode != Opcode::Call) {
    return header.opcode == Opcode::FRem ? kLibraryCall : weightOf(header);
  }
  switch (familyOf(static_cast<Intrinsic>(header.variant))) {
    case IntrinsicFamily::Transcendental:
      return kLibraryCall;
    case IntrinsicFamily::Saturating:
    case IntrinsicFamily::FloatExtreme:
    case IntrinsicFamily::ToWhole:
      return 4;
    case IntrinsicFamily::Extreme:
    case IntrinsicFamily::Bits:
    case IntrinsicFamily::BitCount:
      return 2;
    default:
      return weightOf(header);
  }
}

}  // namespace

bool isLanewise(const Function& function, ValueId instruction) {
  const Opcode opcode = function.opcode(instruction);
  if (opcode != Opcode::Call) {
    return isBinary(opcode) || isIntegerResize(opcode) || isFloatCast(opcode) || isComparison(opcode) ||
           opcode == Opcode::Bitcast || opcode == Opcode::FNeg || opcode == Opcode::Select || opcode == Opcode::Freeze;
  }
  using enum IntrinsicFamily;
  const Intrinsic intrinsic = function.intrinsic(instruction);
  if (!isOfFamily(intrinsic, Bits, BitCount, Extreme, Saturating, FloatParts, Rounded, FloatExtreme, ToWhole,
                  Transcendental) ||
      !function.callInfo(instruction).bundles.empty()) {
    return false;
  }
  return std::ranges::all_of(laneOperands(function, instruction),
                             [&](ValueId operand) { return function.type(operand) == function.type(instruction); });
}

SmallVector<ValueId, 3> laneOperands(const Function& function, ValueId instruction) {
  const Intrinsic intrinsic = function.intrinsic(instruction);
  const bool endsWithFlag = intrinsic == Intrinsic::Abs || familyOf(intrinsic) == IntrinsicFamily::BitCount;
  const uint32_t first = isCall(function.opcode(instruction)) ? 1 : 0;
  SmallVector<ValueId, 3> operands;
  for (uint32_t index = first; index < (endsWithFlag ? 2 : function.operandCount(instruction)); ++index) {
    operands.push_back(function.operand(instruction, index));
  }
  return operands;
}

OperationKind kindOf(const Instruction& header) {
  return header.opcode == Opcode::Call ? OperationKind(static_cast<Intrinsic>(header.variant)) : header.opcode;
}

const ReductionKind* reductionOf(Opcode opcode, Intrinsic intrinsic) {
  for (const ReductionKind& kind : kReductionKinds) {
    if (kind.opcode == opcode && kind.intrinsic == intrinsic) {
      return &kind;
    }
  }
  return nullptr;
}

bool isLaneType(const TypeStore& types, TypeId type) {
  const uint32_t bits = types.bits(type);
  return bits == 1 || (bits >= 8 && bits <= 64 && std::has_single_bit(bits));
}

uint32_t scalarCost(const Function& function, ValueId instruction) {
  const Instruction& header = function[instruction];
  switch (header.opcode) {
    case Opcode::Phi:
    case Opcode::GetElementPtr:
    case Opcode::Trunc:
    case Opcode::Freeze:
    case Opcode::Jump:
      return 0;
    case Opcode::ZExt:
    case Opcode::SExt:
      return function.opcode(function.operand(instruction, 0)) == Opcode::Load ? 0 : 1;
    case Opcode::Switch:
      return 2 * function.caseCount(instruction);
    default:
      if (familyOf(function.intrinsic(instruction)) == IntrinsicFamily::Advice) {
        return 0;
      }
      const bool isByConstant = isBinary(header.opcode) && isConstant(function.operand(instruction, 1));
      return costOfOneLane(header, isByConstant ? Spread::Constant : Spread::Varying);
  }
}

uint32_t VectorCosts::registers(TypeId vector) const {
  const TypeId element = types_.element(vector);
  return registersOf(lanes(vector) * (element == kI1 ? maskBits : types_.bits(element)));
}

// 0 where there is no way in vector registers.
uint32_t VectorCosts::ofRegister(const Instruction& header, TypeId element, Spread last) const {
  const Opcode opcode = header.opcode;
  const bool meetsConditions = isShift(opcode) ? last != Spread::Varying
                                               : !TypeStore::isFloat(element) || has(Opcode::FAdd, element) ||
                                                     (header.flags & kFastMathFlags) == kFastMathFlags;
  if (const Selection* row = machine_.selections.findOnLanes(kindOf(header), element, !meetsConditions)) {
    return weightOf(header) * row->cost;
  }
  const auto like = [&](Opcode other) {
    return ofRegister({.opcode = other, .flags = header.flags}, element, Spread::Constant);
  };
  const uint32_t bits = types_.bits(element);
  if (isShift(opcode)) {
    return last != Spread::Varying ? 3 : bits == 32 && opcode == Opcode::Shl ? 8 : 0;
  }
  if (isDivision(opcode)) {
    return last == Spread::Constant && bits <= 32 ? (bits == 16 ? 3 : 8) : 0;
  }
  if (opcode == Opcode::Mul || opcode == Opcode::ICmp) {
    return 7;
  }
  const auto intrinsic = opcode == Opcode::Call ? static_cast<Intrinsic>(header.variant) : Intrinsic::None;
  switch (intrinsic) {
    case Intrinsic::FMulAdd:
      return like(Opcode::FMul) + like(Opcode::FAdd);
    case Intrinsic::Abs:
    case Intrinsic::CopySign:
      return 3;
    case Intrinsic::FunnelLeft:
    case Intrinsic::FunnelRight:
      return last == Spread::Constant ? like(Opcode::Shl) + like(Opcode::LShr) + 1 : 0;
    case Intrinsic::ByteSwap:
      return machine_.permutesBytes ? 1 : 5;
    case Intrinsic::CountOnes:
      return 14;
    case Intrinsic::MinNum:
    case Intrinsic::MaxNum:
      return like(Opcode::FCmp) * (header.has(kNoNans) ? 1 : 5);
    default:
      return isOfFamily(intrinsic, IntrinsicFamily::Extreme, IntrinsicFamily::Saturating) ? like(Opcode::ICmp) + 3 : 0;
  }
}

uint32_t VectorCosts::ofOperation(const Instruction& header, TypeId vector, Spread last) const {
  const TypeId element = types_.element(vector);
  if (header.opcode == Opcode::Freeze) {
    return 0;
  }
  if (element == kI1) {
    return registers(vector);
  }
  const uint32_t each = holds(element) ? ofRegister(header, element, last) : 0;
  return each != 0 ? each * registers(vector) : lanes(vector) * (costOfOneLane(header, last) + kLaneTraffic);
}

// One doubling or halving at a time.
uint32_t VectorCosts::ofResize(uint32_t lanes, uint32_t fromBits, uint32_t toBits) const {
  uint32_t cost = 0;
  for (uint32_t bits = std::max(fromBits, toBits); bits > std::min(fromBits, toBits); bits /= 2) {
    cost += registersOf(lanes * bits);
  }
  return cost;
}

uint32_t VectorCosts::ofCast(Opcode opcode, TypeId from, TypeId to) const {
  const TypeId source = types_.element(from);
  const TypeId result = types_.element(to);
  const uint32_t laneByLane = lanes(from) * kLaneTraffic;
  if ((source != kI1 && !holds(source)) || (result != kI1 && !holds(result))) {
    return laneByLane;
  }
  if (opcode == Opcode::Bitcast) {
    return 0;
  }
  if (source == kI1 || result == kI1) {
    return std::max(registers(from), registers(to)) * (opcode == Opcode::ZExt || opcode == Opcode::SExt ? 1 : 2);
  }
  const uint32_t resizing = ofResize(lanes(from), types_.bits(source), types_.bits(result));
  if (isIntegerResize(opcode)) {
    return resizing;
  }
  if (isFloatResize(opcode)) {
    return has(Opcode::FAdd, source) && has(Opcode::FAdd, result) ? resizing + registers(to) : laneByLane;
  }
  const bool makesFloats = TypeStore::isFloat(result);
  const TypeId real = makesFloats ? result : source;
  const uint32_t wholeBits = types_.bits(makesFloats ? source : result);
  const uint32_t converting = registers(makesFloats ? to : from);
  if (!has(Opcode::FAdd, real)) {
    return laneByLane;
  }
  // A narrow number of either kind fits a signed `i32`.
  if (wholeBits < 32 || has(opcode, wholeBits == 64 ? (makesFloats ? kDouble : kI64) : (makesFloats ? kFloat : kI32))) {
    return resizing + converting;
  }
  return wholeBits == 32 ? resizing + (6 * converting) : laneByLane;
}

// Each register of the result is made from the registers that it takes lanes from.
uint32_t VectorCosts::ofShuffle(TypeId source, std::span<const int32_t> picks) const {
  const TypeId element = types_.element(source);
  const uint32_t bits = element == kI1 ? maskBits : types_.bits(element);
  if (element != kI1 && !holds(element)) {
    return picks.size() * 2;
  }
  const uint32_t perRegister = std::min(machine_.vectorBits / bits, lanes(source));
  const uint32_t perResult = machine_.vectorBits / bits;
  uint32_t cost = 0;
  for (uint32_t first = 0; first < picks.size(); first += perResult) {
    SmallVector<uint32_t, 8> sources;
    bool isInPlace = true;
    bool isZip = true;
    const uint32_t count = std::min<uint32_t>(perResult, picks.size() - first);
    for (uint32_t lane = 0; lane < count; ++lane) {
      const int32_t pick = picks[first + lane];
      if (pick >= 0 && !sources.contains(pick / perRegister)) {
        sources.push_back(pick / perRegister);
      }
      isInPlace = isInPlace && (pick < 0 || pick % perRegister == lane % perRegister);
      isZip = isZip && (lane < 2 || pick == picks[first + lane - 2] + 1);
    }
    // Lanes cross the halves of a wide register in a second step.
    const uint32_t crossing = machine_.vectorBits / kNarrowVectorBits;
    const uint32_t each = isInPlace ? 1 : isZip || bits >= 32 ? crossing : machine_.permutesBytes ? 3 : 6;
    cost += isInPlace && sources.size() <= 1 ? 0 : each * std::max(sources.size(), 2U) - each;
  }
  return cost;
}

uint32_t VectorCosts::ofLaneMove(TypeId vector, uint32_t lane, bool isInsertion) const {
  if (TypeStore::isFloat(types_.element(vector))) {
    return lane == 0 ? 0 : 1;
  }
  return isInsertion && lane != 0 ? 2 : 1;
}

uint32_t VectorCosts::ofMaskedAccess(Intrinsic kind, TypeId vector) const {
  // Otherwise each lane has a test and a branch, and half of them a move and an access.
  const bool isTaken =
      has(kind, types_.bits(types_.element(vector)) == 64 ? kI64 : kI32) && types_.bits(types_.element(vector)) >= 32;
  return isTaken ? (kind == Intrinsic::LoadWhere ? 1 : 4) * registers(vector) : 3 * lanes(vector);
}

uint32_t VectorCosts::ofReduction(const Instruction& step, TypeId vector) const {
  const uint32_t count = registers(vector);
  const uint32_t each = ofOperation(step, vector, Spread::Varying) / count;
  return ((count - 1) * each) + (floorLog2(lanes(vector) / count) * (each + 1)) + 1;
}

}  // namespace passlens::vectorize
