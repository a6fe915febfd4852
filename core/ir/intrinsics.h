// The intrinsics that the compiler models. Any other `llvm.*` function is `Unknown`: an opaque call.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/ir/opcodes.h"

namespace passlens {

enum class IntrinsicEffect : uint8_t {
  // A function of its operands that is safe to speculate.
  None,
  ReadsArguments,
  // Reads and writes only through its pointer arguments.
  WritesArguments,
  // Says something to the optimizer, touches no memory of the program, and compiles to nothing.
  Hint,
  Any,
};

// Intrinsics of one family are folded, run and expanded in the same way.
enum class IntrinsicFamily : uint8_t {
  // A plain function, or an intrinsic that is not modelled.
  Opaque,
  // On integers.
  Bits,
  BitCount,
  Extreme,
  Overflow,
  Saturating,
  FixedPoint,
  // On floats. All but the last have a twin in the C library.
  FloatParts,
  Rounded,
  FloatExtreme,
  ToWhole,
  ToInteger,
  Transcendental,
  FloatOther,
  Reduction,
  // On memory.
  Masked,
  Copy,
  Fill,
  // It leaves no code, and passes on its first operand if it has a result.
  Advice,
  // The legalizer spells it out in plain IR.
  Expanded,
  // Each target has code of its own for it.
  System,
  // One CPU's hint, which any target may stand in for.
  CpuHint,
  // The legalizer's own. See core/legalize/pair_operations.h.
  PairSum,
  PairComparison,
  // Likewise. See core/legalize/lane_operations.h.
  Lanes,
};

// Each row: the enumerator, the name after "llvm.", the types that the full name spells ('r' is the result, 's' its
// first field, a digit a parameter), the effect and the family.
// clang-format off
#define PASSLENS_INTRINSICS(X) \
  X(Abs, "abs", "r", None, Bits) \
  X(SMax, "smax", "r", None, Extreme) \
  X(SMin, "smin", "r", None, Extreme) \
  X(UMax, "umax", "r", None, Extreme) \
  X(UMin, "umin", "r", None, Extreme) \
  X(SCmp, "scmp", "r0", None, Bits) \
  X(UCmp, "ucmp", "r0", None, Bits) \
  X(CountOnes, "ctpop", "r", None, BitCount) \
  X(CountLeadingZeros, "ctlz", "r", None, BitCount) \
  X(CountTrailingZeros, "cttz", "r", None, BitCount) \
  X(ByteSwap, "bswap", "r", None, Bits) \
  X(BitReverse, "bitreverse", "r", None, Bits) \
  X(FunnelLeft, "fshl", "r", None, Bits) \
  X(FunnelRight, "fshr", "r", None, Bits) \
  X(SAddOverflow, "sadd.with.overflow", "0", None, Overflow) \
  X(UAddOverflow, "uadd.with.overflow", "0", None, Overflow) \
  X(SSubOverflow, "ssub.with.overflow", "0", None, Overflow) \
  X(USubOverflow, "usub.with.overflow", "0", None, Overflow) \
  X(SMulOverflow, "smul.with.overflow", "0", None, Overflow) \
  X(UMulOverflow, "umul.with.overflow", "0", None, Overflow) \
  X(SAddSaturate, "sadd.sat", "r", None, Saturating) \
  X(UAddSaturate, "uadd.sat", "r", None, Saturating) \
  X(SSubSaturate, "ssub.sat", "r", None, Saturating) \
  X(USubSaturate, "usub.sat", "r", None, Saturating) \
  X(SShlSaturate, "sshl.sat", "r", None, Saturating) \
  X(UShlSaturate, "ushl.sat", "r", None, Saturating) \
  X(SMulFixed, "smul.fix", "r", None, FixedPoint) \
  X(UMulFixed, "umul.fix", "r", None, FixedPoint) \
  X(SMulFixedSaturate, "smul.fix.sat", "r", None, FixedPoint) \
  X(UMulFixedSaturate, "umul.fix.sat", "r", None, FixedPoint) \
  X(FAbs, "fabs", "r", None, FloatParts) \
  X(CopySign, "copysign", "r", None, FloatParts) \
  X(Sqrt, "sqrt", "r", None, Rounded) \
  X(Fma, "fma", "r", None, Rounded) \
  X(FMulAdd, "fmuladd", "r", None, Rounded) \
  X(Canonicalize, "canonicalize", "r", None, FloatParts) \
  X(MinNum, "minnum", "r", None, FloatExtreme) \
  X(MaxNum, "maxnum", "r", None, FloatExtreme) \
  X(Minimum, "minimum", "r", None, FloatExtreme) \
  X(Maximum, "maximum", "r", None, FloatExtreme) \
  X(MinimumNum, "minimumnum", "r", None, FloatExtreme) \
  X(MaximumNum, "maximumnum", "r", None, FloatExtreme) \
  X(Floor, "floor", "r", None, ToWhole) \
  X(Ceil, "ceil", "r", None, ToWhole) \
  X(Trunc, "trunc", "r", None, ToWhole) \
  X(Rint, "rint", "r", None, ToWhole) \
  X(NearbyInt, "nearbyint", "r", None, ToWhole) \
  X(Round, "round", "r", None, ToWhole) \
  X(RoundEven, "roundeven", "r", None, ToWhole) \
  X(LRound, "lround", "r0", None, ToInteger) \
  X(LLRound, "llround", "r0", None, ToInteger) \
  X(LRint, "lrint", "r0", None, ToInteger) \
  X(LLRint, "llrint", "r0", None, ToInteger) \
  X(Sin, "sin", "r", None, Transcendental) \
  X(Cos, "cos", "r", None, Transcendental) \
  X(Tan, "tan", "r", None, Transcendental) \
  X(Asin, "asin", "r", None, Transcendental) \
  X(Acos, "acos", "r", None, Transcendental) \
  X(Atan, "atan", "r", None, Transcendental) \
  X(Atan2, "atan2", "r", None, Transcendental) \
  X(Sinh, "sinh", "r", None, Transcendental) \
  X(Cosh, "cosh", "r", None, Transcendental) \
  X(Tanh, "tanh", "r", None, Transcendental) \
  X(Pow, "pow", "r", None, Transcendental) \
  X(Exp, "exp", "r", None, Transcendental) \
  X(Exp2, "exp2", "r", None, Transcendental) \
  X(Exp10, "exp10", "r", None, Transcendental) \
  X(Log, "log", "r", None, Transcendental) \
  X(Log2, "log2", "r", None, Transcendental) \
  X(Log10, "log10", "r", None, Transcendental) \
  X(PowI, "powi", "r1", None, Transcendental) \
  X(Ldexp, "ldexp", "r1", None, FloatParts) \
  X(Frexp, "frexp", "st", None, FloatParts) \
  X(SinCos, "sincos", "s", None, Transcendental) \
  X(Modf, "modf", "s", None, FloatParts) \
  X(FpToSiSaturate, "fptosi.sat", "r0", None, FloatOther) \
  X(FpToUiSaturate, "fptoui.sat", "r0", None, FloatOther) \
  X(IsFpClass, "is.fpclass", "0", None, FloatOther) \
  X(ArithmeticFence, "arithmetic.fence", "r", None, FloatOther) \
  X(ReduceAdd, "vector.reduce.add", "0", None, Reduction) \
  X(ReduceMul, "vector.reduce.mul", "0", None, Reduction) \
  X(ReduceAnd, "vector.reduce.and", "0", None, Reduction) \
  X(ReduceOr, "vector.reduce.or", "0", None, Reduction) \
  X(ReduceXor, "vector.reduce.xor", "0", None, Reduction) \
  X(ReduceSMax, "vector.reduce.smax", "0", None, Reduction) \
  X(ReduceSMin, "vector.reduce.smin", "0", None, Reduction) \
  X(ReduceUMax, "vector.reduce.umax", "0", None, Reduction) \
  X(ReduceUMin, "vector.reduce.umin", "0", None, Reduction) \
  X(ReduceFAdd, "vector.reduce.fadd", "1", None, Reduction) \
  X(ReduceFMul, "vector.reduce.fmul", "1", None, Reduction) \
  X(ReduceFMax, "vector.reduce.fmax", "0", None, Reduction) \
  X(ReduceFMin, "vector.reduce.fmin", "0", None, Reduction) \
  X(ReduceFMaximum, "vector.reduce.fmaximum", "0", None, Reduction) \
  X(ReduceFMinimum, "vector.reduce.fminimum", "0", None, Reduction) \
  X(MaskedLoad, "masked.load", "r0", ReadsArguments, Masked) \
  X(MaskedStore, "masked.store", "01", WritesArguments, Masked) \
  X(MaskedGather, "masked.gather", "r0", Any, Masked) \
  X(MaskedScatter, "masked.scatter", "01", Any, Masked) \
  X(MaskedExpandLoad, "masked.expandload", "r", ReadsArguments, Masked) \
  X(MaskedCompressStore, "masked.compressstore", "0", WritesArguments, Masked) \
  X(Memcpy, "memcpy", "012", WritesArguments, Copy) \
  X(MemcpyInline, "memcpy.inline", "012", WritesArguments, Copy) \
  X(Memmove, "memmove", "012", WritesArguments, Copy) \
  X(Memset, "memset", "02", WritesArguments, Fill) \
  X(MemsetInline, "memset.inline", "02", WritesArguments, Fill) \
  X(LoadRelative, "load.relative", "1", ReadsArguments, Expanded) \
  X(PointerMask, "ptrmask", "r1", None, Expanded) \
  X(ThreadLocalAddress, "threadlocal.address", "r", None, System) \
  X(ThreadPointer, "thread.pointer", "r", None, System) \
  X(LifetimeStart, "lifetime.start", "0", WritesArguments, Advice) \
  X(LifetimeEnd, "lifetime.end", "0", WritesArguments, Advice) \
  X(InvariantStart, "invariant.start", "1", Hint, Advice) \
  X(InvariantEnd, "invariant.end", "2", Hint, Advice) \
  X(LaunderInvariantGroup, "launder.invariant.group", "r", Any, Advice) \
  X(StripInvariantGroup, "strip.invariant.group", "r", None, Advice) \
  X(Assume, "assume", "", Hint, Advice) \
  X(NoAliasScope, "experimental.noalias.scope.decl", "", Hint, Advice) \
  X(SideEffect, "sideeffect", "", Hint, Advice) \
  X(DoNothing, "donothing", "", None, Advice) \
  X(FakeUse, "fake.use", "", Hint, Advice) \
  X(PseudoProbe, "pseudoprobe", "", Hint, Advice) \
  X(VariableAnnotation, "var.annotation", "01", Hint, Advice) \
  X(PointerAnnotation, "ptr.annotation", "r1", Any, Advice) \
  X(Annotation, "annotation", "r1", Any, Advice) \
  X(Expect, "expect", "r", None, Advice) \
  X(ExpectWithProbability, "expect.with.probability", "r", None, Advice) \
  X(IsConstant, "is.constant", "0", None, Advice) \
  X(ObjectSize, "objectsize", "r0", None, Advice) \
  X(Prefetch, "prefetch", "0", Hint, Advice) \
  X(ClearCache, "clear_cache", "", Any, Expanded) \
  X(Trap, "trap", "", Any, System) \
  X(DebugTrap, "debugtrap", "", Any, System) \
  X(UbsanTrap, "ubsantrap", "", Any, System) \
  X(VaStart, "va_start", "0", Any, System) \
  X(VaEnd, "va_end", "0", Any, Expanded) \
  X(VaCopy, "va_copy", "0", Any, Expanded) \
  X(StackSave, "stacksave", "r", Any, System) \
  X(StackRestore, "stackrestore", "0", Any, System) \
  X(FrameAddress, "frameaddress", "r", Any, System) \
  X(ReturnAddress, "returnaddress", "", Any, System) \
  X(ReadCycleCounter, "readcyclecounter", "", Any, System) \
  X(GetRounding, "get.rounding", "", Any, System) \
  X(TypeIdFor, "eh.typeid.for", "0", None, System) \
  X(X86Pause, "x86.sse2.pause", "", Any, CpuHint) \
  X(AArch64Hint, "aarch64.hint", "", Any, CpuHint) \
  X(AArch64Isb, "aarch64.isb", "", Any, CpuHint) \
  X(ArmHint, "arm.hint", "", Any, CpuHint) \
  X(AddPairs, "add_pairs", "0", None, PairSum) \
  X(SubtractPairs, "subtract_pairs", "0", None, PairSum) \
  X(PairULess, "pair_ult", "0", None, PairComparison) \
  X(PairUAtLeast, "pair_uge", "0", None, PairComparison) \
  X(PairSLess, "pair_slt", "0", None, PairComparison) \
  X(PairSAtLeast, "pair_sge", "0", None, PairComparison) \
  X(UAverage, "uaverage", "r", None, Lanes) \
  X(SAverage, "saverage", "r", None, Lanes) \
  X(UHalvingAdd, "uhalving_add", "r", None, Lanes) \
  X(SHalvingAdd, "shalving_add", "r", None, Lanes) \
  X(UDifference, "udifference", "r", None, Lanes) \
  X(SDifference, "sdifference", "r", None, Lanes) \
  X(UMulHigh, "umul_high", "r", None, Lanes) \
  X(SMulHigh, "smul_high", "r", None, Lanes) \
  X(UMulHalves, "umul_halves", "r", None, Lanes) \
  X(SMulHalves, "smul_halves", "r", None, Lanes) \
  X(Blend, "blend", "r", None, Lanes) \
  X(FloatLesser, "lesser", "r", None, Lanes) \
  X(FloatGreater, "greater", "r", None, Lanes) \
  X(ShlAll, "shl_all", "r", None, Lanes) \
  X(LShrAll, "lshr_all", "r", None, Lanes) \
  X(AShrAll, "ashr_all", "r", None, Lanes) \
  X(UAddNeighbours, "uadd_neighbours", "r0", None, Lanes) \
  X(SAddNeighbours, "sadd_neighbours", "r0", None, Lanes) \
  X(MulAddNeighbours, "mul_add_neighbours", "r0", None, Lanes) \
  X(UDot, "udot", "r0", None, Lanes) \
  X(SDot, "sdot", "r0", None, Lanes) \
  X(SumDifferences, "sum_differences", "r0", None, Lanes) \
  X(ZExtLow, "zext_low", "r0", None, Lanes) \
  X(SExtLow, "sext_low", "r0", None, Lanes) \
  X(ZExtHigh, "zext_high", "r0", None, Lanes) \
  X(SExtHigh, "sext_high", "r0", None, Lanes) \
  X(UMulWideLow, "umul_low_lanes", "r0", None, Lanes) \
  X(SMulWideLow, "smul_low_lanes", "r0", None, Lanes) \
  X(UMulWideHigh, "umul_high_lanes", "r0", None, Lanes) \
  X(SMulWideHigh, "smul_high_lanes", "r0", None, Lanes) \
  X(ConvertLow, "convert_low", "r0", None, Lanes) \
  X(ConvertHigh, "convert_high", "r0", None, Lanes) \
  X(ConvertNarrow, "convert_narrow", "r0", None, Lanes) \
  X(FromHalves, "from_halves", "r0", None, Lanes) \
  X(ToHalves, "to_halves", "r0", None, Lanes) \
  X(PackSigned, "pack_signed", "r0", None, Lanes) \
  X(PackUnsigned, "pack_unsigned", "r0", None, Lanes) \
  X(PackSignedToUnsigned, "pack_signed_to_unsigned", "r0", None, Lanes) \
  X(SignBits, "sign_bits", "0", None, Lanes) \
  X(LoadWhere, "load_where", "r", ReadsArguments, Lanes) \
  X(StoreWhere, "store_where", "1", WritesArguments, Lanes)
// clang-format on

enum class Intrinsic : uint8_t {
  None,
  Unknown,
#define PASSLENS_ENUMERATOR(name, text, overloads, effect, family) name,
  PASSLENS_INTRINSICS(PASSLENS_ENUMERATOR)
#undef PASSLENS_ENUMERATOR
};

struct IntrinsicInfo {
  std::string_view name;
  // As in the table above; 't' is the result's second field.
  std::string_view overloads;
  IntrinsicEffect effect;
};

const IntrinsicInfo& intrinsicInfo(Intrinsic intrinsic);
// Of the families Overflow, Saturating and FixedPoint: the operation that is checked.
struct CheckedArithmetic {
  Opcode opcode;
  bool isSigned;
  bool saturates;
};

CheckedArithmetic checkedArithmeticOf(Intrinsic intrinsic);
// Of a minimum or a maximum of integers: the strict order in which the first operand is the result.
Predicate predicateOfExtreme(Intrinsic intrinsic);
// `None` for a name that does not start with "llvm.".
Intrinsic findIntrinsic(std::string_view functionName);

#define PASSLENS_FAMILY(name, text, overloads, effect, family) IntrinsicFamily::family,
inline constexpr IntrinsicFamily kIntrinsicFamilies[] = {IntrinsicFamily::Opaque, IntrinsicFamily::Opaque,
                                                         PASSLENS_INTRINSICS(PASSLENS_FAMILY)};
#undef PASSLENS_FAMILY

constexpr IntrinsicFamily familyOf(Intrinsic intrinsic) {
  return kIntrinsicFamilies[static_cast<uint8_t>(intrinsic)];
}

template <typename... Families>
constexpr bool isOfFamily(Intrinsic intrinsic, Families... families) {
  return ((familyOf(intrinsic) == families) || ...);
}

constexpr bool isModelled(Intrinsic intrinsic) {
  return familyOf(intrinsic) != IntrinsicFamily::Opaque;
}

// A few quick instructions do it.
constexpr bool isCheapIntegerIntrinsic(Intrinsic intrinsic) {
  using enum IntrinsicFamily;
  return isOfFamily(intrinsic, Bits, BitCount, Extreme);
}

constexpr bool hasLibraryTwin(Intrinsic intrinsic) {
  using enum IntrinsicFamily;
  return isOfFamily(intrinsic, FloatParts, Rounded, FloatExtreme, ToWhole, ToInteger, Transcendental);
}

// It computes a number from numbers.
constexpr bool isArithmeticIntrinsic(Intrinsic intrinsic) {
  using enum IntrinsicFamily;
  return isCheapIntegerIntrinsic(intrinsic) || hasLibraryTwin(intrinsic) ||
         isOfFamily(intrinsic, Overflow, Saturating, FixedPoint, FloatOther, Reduction);
}

constexpr bool isOverflowIntrinsic(Intrinsic intrinsic) {
  return familyOf(intrinsic) == IntrinsicFamily::Overflow;
}

constexpr bool isBulkIntrinsic(Intrinsic intrinsic) {
  return isOfFamily(intrinsic, IntrinsicFamily::Copy, IntrinsicFamily::Fill);
}

constexpr bool isPairOperation(Intrinsic intrinsic) {
  return isOfFamily(intrinsic, IntrinsicFamily::PairSum, IntrinsicFamily::PairComparison);
}

// LLVM has no such intrinsic, and only the legalizer makes it.
constexpr bool isOwnIntrinsic(Intrinsic intrinsic) {
  return isPairOperation(intrinsic) || familyOf(intrinsic) == IntrinsicFamily::Lanes;
}

constexpr bool isPairComparison(Intrinsic intrinsic) {
  return familyOf(intrinsic) == IntrinsicFamily::PairComparison;
}

// Its lanes lie side by side in memory, without those that are off.
constexpr bool packsLanes(Intrinsic masked) {
  return masked == Intrinsic::MaskedExpandLoad || masked == Intrinsic::MaskedCompressStore;
}

constexpr bool roundsTiesAway(Intrinsic intrinsic) {
  return intrinsic == Intrinsic::Round || intrinsic == Intrinsic::LRound || intrinsic == Intrinsic::LLRound;
}

constexpr bool isLifetimeMarker(Intrinsic intrinsic) {
  return intrinsic == Intrinsic::LifetimeStart || intrinsic == Intrinsic::LifetimeEnd;
}

}  // namespace passlens
