// Latencies and units, in round figures: of a core like the Cortex-A76 for AArch64, and the Cortex-A57 for ARMv7.
#include <algorithm>

#include "targets/arm/target.h"

namespace passlens::arm {
namespace {

// `pick` gives the first figure for the newer core, and the second for the older.
InstructionTiming ofOpcode(const MachineInstruction& instruction, bool isNewer, bool isVector) {
  using enum Unit;
  const auto pick = [&](uint32_t newer, uint32_t older) { return isNewer ? newer : older; };
  const bool isLong = instruction.size == 8;
  const uint32_t halves = instruction.size == 16 ? 2 : 1;
  const InstructionTiming product = {Multiplier, isLong ? 4 : pick(2, 3), isLong ? 3U : 1U};
  const auto accumulating = [](InstructionTiming timing, uint32_t addend, uint32_t addendLatency) {
    timing.addend = addend;
    timing.addendLatency = addendLatency;
    return timing;
  };
  const InstructionTiming vectorProduct = {Vector, 3 + halves, 2 * halves};
  const InstructionTiming fused = {Vector, pick(4, 9), pick(1, halves)};
  const TimingRow rows[] = {
      {{kOffset, kFrameAddress}, {.memory = MemoryUse::AddressOnly}},
      {{kLoad, kLoadSigned, kFLoad, kVLoad, kLoadAcquire, kLoadAcquireOnly}, {None, 0}},
      {{kLoadPair}, {.unit = None, .latency = 0, .transfers = halves}},
      {{kLoadLane, kLoadAll}, {Vector, 2}},
      {{kStore, kFStore, kStoreRelease, kStoreLane}, {.unit = None, .latency = 0, .memory = MemoryUse::Write}},
      {{kVStore, kStorePair}, {.unit = None, .latency = 0, .memory = MemoryUse::Write, .transfers = pick(1, 2)}},
      {{kLoadGroup}, {.unit = Vector, .latency = 3, .occupancy = 3, .transfers = 3}},
      {{kStoreGroup}, {.unit = Vector, .latency = 3, .occupancy = 3, .memory = MemoryUse::Write, .transfers = 3}},
      {{kMul}, product},
      {{kMulAdd, kMulSub}, accumulating(product, 3, isLong ? 3 : 1)},
      {{kUMulWords, kSMulWords, kChecksum, kChecksumC}, {Multiplier, 2}},
      {{kUMulAddLong, kSMulAddLong}, accumulating({Multiplier, 2}, 3, 1)},
      {{kUMulHigh, kSMulHigh}, {Multiplier, 5, 4}},
      {{kUMulLong, kSMulLong, kUMulAddPair, kSMulAddPair}, {Multiplier, 4, 2}},
      {{kUDiv, kSDiv}, {Multiplier, isLong ? 20U : 12U, isLong ? 20U : 12U}},
      {{kAbs}, {Integer, 2, 2}},
      {{kFAdd, kFSub, kFMinimum, kFMaximum, kFMinNumber, kFMaxNumber, kVFPairAdd, kVFSum, kVFDifference, kVFGreater,
        kVFAtLeast, kVFEqual},
       {Vector, pick(2, 5), pick(1, halves)}},
      {{kFMul}, {Vector, pick(3, 5), pick(1, halves)}},
      {{kFused, kFusedSub, kFusedLess, kFusedNegated}, accumulating(fused, 3, pick(2, 4))},
      {{kFusedInto, kFusedSubInto, kFusedLessInto, kFusedNegatedInto, kFMulAdd, kFMulSub, kFMulLess, kFMulNegated},
       accumulating(fused, 0, pick(2, 4))},
      {{kFDiv, kFSqrt}, {Divider, isLong ? pick(15, 32) : pick(10, 17), isLong ? pick(7, 30) : pick(4 * halves, 15)}},
      {{kConvertFloat, kFromSigned, kFromUnsigned, kToSigned, kToUnsigned, kVWidenFloat, kVNarrowFloat, kFFloor, kFCeil,
        kFTrunc, kFRound, kFRoundEven, kFRint, kFNearby},
       {Vector, pick(3 + halves, 5), 2 * halves}},
      {{kTransfer, kReadLane, kReadSignedLane, kDuplicateGeneral, kJoinDouble, kSplitDouble}, {Vector, pick(3, 5)}},
      {{kWriteLane}, accumulating({Vector, pick(5, 8)}, 0, pick(2, 3))},
      {{kVMul, kVFractionMul, kVRoundFractionMul}, vectorProduct},
      {{kVMulAdd, kVMulSub}, accumulating(vectorProduct, 0, halves)},
      {{kVMulLong, kVFractionMulLong}, {Shuffler, 4}},
      {{kVMulAddLong, kVMulSubLong, kVDifferenceAdd, kVDifferenceAddLong, kVAddNeighboursTo, kVShrAdd, kVRoundShrAdd},
       accumulating({Shuffler, 4}, 0, 1)},
      {{kVDot}, accumulating({Vector, 2}, 0, 1)},
      {{kVShl, kVShr, kVShift, kVExtend, kVShlLong, kVShrNarrow}, {Shuffler, pick(2, 3)}},
      {{kVSum, kVSumLong, kVLeast, kVGreatest}, {Shuffler, 5}},
  };
  return findTiming(rows, instruction.opcode, isVector ? InstructionTiming{Vector, pick(2, 3)} : InstructionTiming{});
}

}  // namespace

// Only one of the two vector units shifts and accumulates, and it stands here as the one that shuffles.
const Pipeline& ArmTarget::pipeline() const {
  static constexpr Pipeline kNewer{
      .processor = "Cortex-A76", .width = 4, .units = {3, 1, 3, 2, 1, 1, 2, 1, 1}, .fusesBranches = true};
  static constexpr Pipeline kOlder{.processor = "Cortex-A57", .width = 3, .units = {3, 1, 3, 2, 1, 1, 1, 1, 1}};
  return is64Bit() ? kNewer : kOlder;
}

InstructionTiming ArmTarget::timingOf(const MachineFunction& code, const MachineInstruction& instruction) const {
  const std::span<const Operand> operands = code.operands(instruction);
  const auto isVector = [&](const Operand& operand) {
    return operand.isPlainRegister() && code.classOf(operand.asRegister()) != kGeneralClass;
  };
  InstructionTiming timing = ofOpcode(instruction, is64Bit(), std::ranges::any_of(operands, isVector));
  for (const Operand& operand : operands) {
    timing.stepsBase |= operand.isRegister() && operand.isMemory() && operand.modifier != kNoWriteback;
    // The newer core adds an operand that is shifted left a little, or does logic on any, at no more cost.
    const bool isShifted = operand.isPlainRegister() && !isVector(operand) && operand.modifier != 0;
    const bool isSum = instruction.opcode >= kAdd && instruction.opcode <= kSubFlags;
    if (isShifted && timing.unit == Unit::Integer && (!is64Bit() || (isSum && operand.modifier > 4))) {
      timing = {Unit::Multiplier, 2};
    }
  }
  return timing;
}

}  // namespace passlens::arm
