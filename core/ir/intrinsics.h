// The intrinsics that the compiler models. Any other `llvm.*` function is `Unknown`: an opaque call.
#pragma once

#include <cstdint>
#include <string_view>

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

// Each row: the enumerator, the name after "llvm.", the types that the full name spells ('r' is the result, 's' its
// first field, a digit a parameter), and the effect.
// clang-format off
#define PASSLENS_INTRINSICS(X) \
  X(Abs, "abs", "r", None) X(SMax, "smax", "r", None) X(SMin, "smin", "r", None) \
  X(UMax, "umax", "r", None) X(UMin, "umin", "r", None) X(SCmp, "scmp", "r0", None) X(UCmp, "ucmp", "r0", None) \
  X(CountOnes, "ctpop", "r", None) X(CountLeadingZeros, "ctlz", "r", None) X(CountTrailingZeros, "cttz", "r", None) \
  X(ByteSwap, "bswap", "r", None) X(BitReverse, "bitreverse", "r", None) \
  X(FunnelLeft, "fshl", "r", None) X(FunnelRight, "fshr", "r", None) \
  X(SAddOverflow, "sadd.with.overflow", "0", None) X(UAddOverflow, "uadd.with.overflow", "0", None) \
  X(SSubOverflow, "ssub.with.overflow", "0", None) X(USubOverflow, "usub.with.overflow", "0", None) \
  X(SMulOverflow, "smul.with.overflow", "0", None) X(UMulOverflow, "umul.with.overflow", "0", None) \
  X(SAddSaturate, "sadd.sat", "r", None) X(UAddSaturate, "uadd.sat", "r", None) \
  X(SSubSaturate, "ssub.sat", "r", None) X(USubSaturate, "usub.sat", "r", None) \
  X(SShlSaturate, "sshl.sat", "r", None) X(UShlSaturate, "ushl.sat", "r", None) \
  X(SMulFixed, "smul.fix", "r", None) X(UMulFixed, "umul.fix", "r", None) \
  X(SMulFixedSaturate, "smul.fix.sat", "r", None) X(UMulFixedSaturate, "umul.fix.sat", "r", None) \
  X(FAbs, "fabs", "r", None) X(CopySign, "copysign", "r", None) X(Sqrt, "sqrt", "r", None) \
  X(Fma, "fma", "r", None) X(FMulAdd, "fmuladd", "r", None) X(Canonicalize, "canonicalize", "r", None) \
  X(MinNum, "minnum", "r", None) X(MaxNum, "maxnum", "r", None) \
  X(Minimum, "minimum", "r", None) X(Maximum, "maximum", "r", None) \
  X(MinimumNum, "minimumnum", "r", None) X(MaximumNum, "maximumnum", "r", None) \
  X(Floor, "floor", "r", None) X(Ceil, "ceil", "r", None) X(Trunc, "trunc", "r", None) X(Rint, "rint", "r", None) \
  X(NearbyInt, "nearbyint", "r", None) X(Round, "round", "r", None) X(RoundEven, "roundeven", "r", None) \
  X(LRound, "lround", "r0", None) X(LLRound, "llround", "r0", None) \
  X(LRint, "lrint", "r0", None) X(LLRint, "llrint", "r0", None) \
  X(Sin, "sin", "r", None) X(Cos, "cos", "r", None) X(Tan, "tan", "r", None) X(Asin, "asin", "r", None) \
  X(Acos, "acos", "r", None) X(Atan, "atan", "r", None) X(Atan2, "atan2", "r", None) X(Sinh, "sinh", "r", None) \
  X(Cosh, "cosh", "r", None) X(Tanh, "tanh", "r", None) X(Pow, "pow", "r", None) X(Exp, "exp", "r", None) \
  X(Exp2, "exp2", "r", None) X(Exp10, "exp10", "r", None) X(Log, "log", "r", None) X(Log2, "log2", "r", None) \
  X(Log10, "log10", "r", None) X(PowI, "powi", "r1", None) X(Ldexp, "ldexp", "r1", None) \
  X(Frexp, "frexp", "st", None) X(SinCos, "sincos", "s", None) X(Modf, "modf", "s", None) \
  X(FpToSiSaturate, "fptosi.sat", "r0", None) X(FpToUiSaturate, "fptoui.sat", "r0", None) \
  X(IsFpClass, "is.fpclass", "0", None) X(ArithmeticFence, "arithmetic.fence", "r", None) \
  X(ReduceAdd, "vector.reduce.add", "0", None) X(ReduceMul, "vector.reduce.mul", "0", None) \
  X(ReduceAnd, "vector.reduce.and", "0", None) X(ReduceOr, "vector.reduce.or", "0", None) \
  X(ReduceXor, "vector.reduce.xor", "0", None) \
  X(ReduceSMax, "vector.reduce.smax", "0", None) X(ReduceSMin, "vector.reduce.smin", "0", None) \
  X(ReduceUMax, "vector.reduce.umax", "0", None) X(ReduceUMin, "vector.reduce.umin", "0", None) \
  X(ReduceFAdd, "vector.reduce.fadd", "1", None) X(ReduceFMul, "vector.reduce.fmul", "1", None) \
  X(ReduceFMax, "vector.reduce.fmax", "0", None) X(ReduceFMin, "vector.reduce.fmin", "0", None) \
  X(ReduceFMaximum, "vector.reduce.fmaximum", "0", None) X(ReduceFMinimum, "vector.reduce.fminimum", "0", None) \
  X(MaskedLoad, "masked.load", "r0", ReadsArguments) X(MaskedStore, "masked.store", "01", WritesArguments) \
  X(MaskedGather, "masked.gather", "r0", Any) X(MaskedScatter, "masked.scatter", "01", Any) \
  X(MaskedExpandLoad, "masked.expandload", "r", ReadsArguments) \
  X(MaskedCompressStore, "masked.compressstore", "0", WritesArguments) \
  X(Memcpy, "memcpy", "012", WritesArguments) X(MemcpyInline, "memcpy.inline", "012", WritesArguments) \
  X(Memmove, "memmove", "012", WritesArguments) \
  X(Memset, "memset", "02", WritesArguments) X(MemsetInline, "memset.inline", "02", WritesArguments) \
  X(LoadRelative, "load.relative", "1", ReadsArguments) X(PointerMask, "ptrmask", "r1", None) \
  X(ThreadLocalAddress, "threadlocal.address", "r", None) X(ThreadPointer, "thread.pointer", "r", None) \
  X(LifetimeStart, "lifetime.start", "0", WritesArguments) X(LifetimeEnd, "lifetime.end", "0", WritesArguments) \
  X(InvariantStart, "invariant.start", "1", Hint) X(InvariantEnd, "invariant.end", "2", Hint) \
  X(LaunderInvariantGroup, "launder.invariant.group", "r", Any) \
  X(StripInvariantGroup, "strip.invariant.group", "r", None) \
  X(Assume, "assume", "", Hint) X(NoAliasScope, "experimental.noalias.scope.decl", "", Hint) \
  X(SideEffect, "sideeffect", "", Hint) X(DoNothing, "donothing", "", None) X(FakeUse, "fake.use", "", Hint) \
  X(PseudoProbe, "pseudoprobe", "", Hint) X(VariableAnnotation, "var.annotation", "01", Hint) \
  X(PointerAnnotation, "ptr.annotation", "r1", Any) X(Annotation, "annotation", "r1", Any) \
  X(Expect, "expect", "r", None) X(ExpectWithProbability, "expect.with.probability", "r", None) \
  X(IsConstant, "is.constant", "0", None) X(ObjectSize, "objectsize", "r0", None) \
  X(Prefetch, "prefetch", "0", Hint) X(ClearCache, "clear_cache", "", Any) \
  X(Trap, "trap", "", Any) X(DebugTrap, "debugtrap", "", Any) X(UbsanTrap, "ubsantrap", "", Any) \
  X(VaStart, "va_start", "0", Any) X(VaEnd, "va_end", "0", Any) X(VaCopy, "va_copy", "0", Any) \
  X(StackSave, "stacksave", "r", Any) X(StackRestore, "stackrestore", "0", Any) \
  X(FrameAddress, "frameaddress", "r", Any) X(ReturnAddress, "returnaddress", "", Any) \
  X(ReadCycleCounter, "readcyclecounter", "", Any) X(GetRounding, "get.rounding", "", Any) \
  X(TypeIdFor, "eh.typeid.for", "0", None) \
  X(X86Pause, "x86.sse2.pause", "", Any) X(AArch64Hint, "aarch64.hint", "", Any) \
  X(AArch64Isb, "aarch64.isb", "", Any) X(ArmHint, "arm.hint", "", Any) \
  X(AddPairs, "add_pairs", "0", None) X(SubtractPairs, "subtract_pairs", "0", None) \
  X(PairULess, "pair_ult", "0", None) X(PairUAtLeast, "pair_uge", "0", None) \
  X(PairSLess, "pair_slt", "0", None) X(PairSAtLeast, "pair_sge", "0", None)
// clang-format on

enum class Intrinsic : uint8_t {
  None,
  Unknown,
#define PASSLENS_ENUMERATOR(name, text, overloads, effect) name,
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
// `None` for a name that does not start with "llvm.".
Intrinsic findIntrinsic(std::string_view functionName);

constexpr bool isOverflowIntrinsic(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::SAddOverflow && intrinsic <= Intrinsic::UMulOverflow;
}

// The legalizer's own, on two numbers of two words each, low word first. See core/legalize/pair_operations.h.
constexpr bool isPairOperation(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::AddPairs;
}

constexpr bool isPairComparison(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::PairULess;
}

constexpr bool isLifetimeMarker(Intrinsic intrinsic) {
  return intrinsic == Intrinsic::LifetimeStart || intrinsic == Intrinsic::LifetimeEnd;
}

}  // namespace passlens
