// Latencies and units, in round figures, of a processor like Intel's Skylake.
#include <algorithm>

#include "targets/x86_64/target.h"

namespace passlens::x86 {
namespace {

bool isAmong(uint16_t opcode, std::initializer_list<uint16_t> opcodes) {
  return std::ranges::find(opcodes, opcode) != opcodes.end();
}

InstructionTiming ofOpcode(const MachineInstruction& instruction, bool isVector) {
  using enum Unit;
  const bool isLong = instruction.size == 8;
  const bool isWide = instruction.size == 32;
  // The low bit of a float's shape says that it is a double, and an integer lane's is its size's logarithm.
  const bool isDouble = (instruction.condition & 1) != 0;
  const uint32_t division = (isDouble ? 4 : 3) * (isWide ? 2 : 1);
  const TimingRow rows[] = {
      {{kLea, kLeaFixed, kLeaScaled}, {.memory = MemoryUse::AddressOnly}},
      {{kClear, kFClear}, {None, 0}},
      {{kMul, kMulConstant, kBsf, kBsr, kCountOnes, kCountLeading, kCountTrailing, kDeposit, kCompress, kChecksum,
        kShld, kShrd},
       {Multiplier, 3}},
      {{kUMulWide, kSMulWide}, {Multiplier, 4}},
      {{kUDiv, kSDiv}, {Divider, isLong ? 42U : 26U, isLong ? 24U : 6U}},
      {{kShl, kShr, kSar, kRol, kRor, kShlx, kShrx, kSarx, kRorx, kCmov, kSetByte, kAddCarry, kSubBorrow, kTestBit,
        kSpreadSign32, kSpreadSign64},
       {Shifter}},
      {{kSet, kExtractField}, {Shifter, 2}},
      {{kAbs}, {Integer, 3, 3}},
      {{kExchange, kExchangeAdd, kCompareExchange, kFence}, {Store, 18, 18}},
      {{kFAdd, kFSub, kFMul, kFMin, kFMax, kFused, kFMask, kIntsToFloats, kFloatsToInts, kRoundFloatsToInts,
        kAddAndSubtract, kReciprocals, kReciprocalRoots},
       {Vector, 4}},
      {{kFDiv}, {Divider, isDouble ? 14U : 11U, division}},
      {{kSqrt, kSqrtLanes}, {Divider, isDouble ? 18U : 12U, isDouble ? division * 3 / 2 : division}},
      {{kVMul}, {Vector, instruction.condition == 2 ? 10U : 5U, instruction.condition == 2 ? 2U : 1U}},
      {{kVMulHighSigned, kVMulHighUnsigned, kVMulEven, kVMulEvenSigned, kVMulAdd, kVMulFractions, kVMulAddBytes},
       {Vector, 5}},
      {{kRound, kRoundLanes}, {Vector, 8, 2}},
      {{kIntToFloat, kFloatToInt, kRoundToInt, kWiden, kNarrow, kIntsToDoubles, kFloatsToDoubles, kDoublesToInts,
        kDoublesToFloats, kHalvesToFloats, kFloatsToHalves, kAddFloatPairs, kSubFloatPairs},
       {Shuffler, 5}},
      {{kFCompare, kTransfer, kByteSigns, kLaneSigns, kTestBits, kBlendBytesBy, kBlendLanesBy}, {Vector, 2}},
      {{kPermute, kPermuteFloats, kPermuteLowWords, kPermuteHighWords, kPermuteBytes, kShuffle, kAlignBytes,
        kShiftBytesUp, kShiftBytesDown, kInterleaveLow, kInterleaveHigh, kInterleaveLowFloats, kInterleaveHighFloats,
        kPackSigned, kPackUnsigned, kMergeLow, kLoadHigh, kBlendWords, kInsertFloat},
       {Shuffler}},
      {{kVZeroExtend, kVSignExtend, kSpread, kSpreadFloat}, {Shuffler, isWide ? 3U : 1U}},
      {{kPermuteQuarters, kPermuteDoubles, kPermuteAllInts, kPermuteAllFloats, kPermuteHalves, kInsertHalf,
        kExtractHalf, kExtractLane, kVSumDifferences},
       {Shuffler, 3}},
      {{kInsertLane, kAddPairs, kSubPairs}, {Shuffler, 3, 2}},
      {{kGather}, {.unit = Vector, .latency = 15, .transfers = isWide ? 8U : 4U}},
      {{kX87Add, kX87Sub, kX87Mul}, {Vector, 4}},
      {{kX87Div, kX87Sqrt}, {Divider, 20, 5}},
  };
  return findTiming(rows, instruction.opcode, {isVector ? Vector : Integer});
}

}  // namespace

const Pipeline& X86Target::pipeline() const {
  static constexpr Pipeline kPipeline{.processor = "Skylake",
                                      .width = 4,
                                      .units = {4, 1, 2, 3, 1, 1, 2, 1, 2},
                                      .loadLatency = 5,
                                      .vectorLoadLatency = 6,
                                      .fusesBranches = true};
  return kPipeline;
}

InstructionTiming X86Target::timingOf(const MachineFunction& code, const MachineInstruction& instruction) const {
  const std::span<const Operand> operands = code.operands(instruction);
  const bool hasMemory = std::ranges::any_of(operands, &Operand::isMemory);
  if (isAmong(instruction.opcode, {kStore, kFStore, kStoreSwapped, kStoreWhere})) {
    return {.unit = Unit::None, .latency = 0, .memory = MemoryUse::Write};
  }
  if (hasMemory && isAmong(instruction.opcode, {kLoad, kLoadFixed, kFLoad, kFLoadFixed, kSpreadFixed, kLoadUnaligned,
                                                kZeroExtend8, kZeroExtend16, kZeroExtend32, kSignExtend8, kSignExtend16,
                                                kSignExtend32, kSpreadFloat, kTransfer})) {
    return {.unit = Unit::None, .latency = 0, .memory = operands[0].isMemory() ? MemoryUse::Write : MemoryUse::Read};
  }
  const bool isVector =
      !operands.empty() && operands[0].isPlainRegister() && code.classOf(operands[0].asRegister()) == kXmmClass;
  InstructionTiming timing = ofOpcode(instruction, isVector);
  if (!operands.empty() && operands[0].isMemory()) {
    const char role = static_cast<char>(opcode(instruction.opcode).roles[0] | 32);
    timing.memory = role == 'x' ? MemoryUse::Update : timing.memory;
    timing.memory = role == 'd' ? MemoryUse::Write : timing.memory;
  }
  return timing;
}

}  // namespace passlens::x86
