// Opcodes, predicates and flags. The comment on each opcode gives its operands in order.
#pragma once

#include <cstdint>
#include <string_view>

namespace passlens {

// clang-format off
#define PASSLENS_OPCODES(X) \
  X(Return, "ret")                    /* [value] */ \
  X(Jump, "br")                       /* block */ \
  X(Branch, "br")                     /* condition, true block, false block */ \
  X(Switch, "switch")                 /* value, default block, (case constant, block)... */ \
  X(IndirectBranch, "indirectbr")     /* address, block... */ \
  X(Resume, "resume")                 /* value */ \
  X(Unreachable, "unreachable") \
  X(CatchSwitch, "catchswitch")       /* parent pad, handler block..., [unwind block, if kHasUnwindBlock] */ \
  X(CatchReturn, "catchret")          /* pad, block */ \
  X(CleanupReturn, "cleanupret")      /* pad, [unwind block] */ \
  X(Invoke, "invoke")                 /* as call, then normal block, unwind block */ \
  X(CallBranch, "callbr")             /* as call, then default block, indirect block... */ \
  X(Call, "call")                     /* callee, argument..., bundle operand... */ \
  X(Add, "add") X(Sub, "sub") X(Mul, "mul") X(UDiv, "udiv") X(SDiv, "sdiv") X(URem, "urem") X(SRem, "srem") \
  X(Shl, "shl") X(LShr, "lshr") X(AShr, "ashr") X(And, "and") X(Or, "or") X(Xor, "xor") \
  X(FAdd, "fadd") X(FSub, "fsub") X(FMul, "fmul") X(FDiv, "fdiv") X(FRem, "frem") \
  X(FNeg, "fneg") \
  X(Trunc, "trunc") X(ZExt, "zext") X(SExt, "sext") X(FpTrunc, "fptrunc") X(FpExt, "fpext") \
  X(FpToUi, "fptoui") X(FpToSi, "fptosi") X(UiToFp, "uitofp") X(SiToFp, "sitofp") \
  X(PtrToInt, "ptrtoint") X(PtrToAddr, "ptrtoaddr") X(IntToPtr, "inttoptr") X(Bitcast, "bitcast") \
  X(AddressSpaceCast, "addrspacecast") \
  X(ICmp, "icmp") X(FCmp, "fcmp") \
  X(Select, "select")                 /* condition, true value, false value */ \
  X(Freeze, "freeze") \
  X(GetElementPtr, "getelementptr")   /* pointer, index... */ \
  X(ExtractElement, "extractelement") /* vector, index */ \
  X(InsertElement, "insertelement")   /* vector, element, index */ \
  X(ShuffleVector, "shufflevector")   /* vector, vector, constant mask */ \
  X(ExtractValue, "extractvalue")     /* aggregate */ \
  X(InsertValue, "insertvalue")       /* aggregate, part */ \
  X(Phi, "phi")                       /* (value, block)... */ \
  X(Alloca, "alloca")                 /* count */ \
  X(Load, "load")                     /* pointer */ \
  X(Store, "store")                   /* value, pointer */ \
  X(Fence, "fence") \
  X(CompareExchange, "cmpxchg")       /* pointer, expected, replacement */ \
  X(AtomicUpdate, "atomicrmw")        /* pointer, value */ \
  X(VaArg, "va_arg")                  /* list */ \
  X(LandingPad, "landingpad")         /* clause...: a filter if it is an array, else a catch */ \
  X(CatchPad, "catchpad")             /* catchswitch, argument... */ \
  X(CleanupPad, "cleanuppad")         /* parent pad, argument... */ \
  X(Argument, "argument")             /* not an instruction: a parameter of the function */ \
  X(Constant, "constant")             /* not an instruction: what Function::opcode gives for a constant */ \
  X(Erased, "erased")                 /* not an instruction any more */
// clang-format on

enum class Opcode : uint8_t {
#define PASSLENS_ENUMERATOR(name, text) name,
  PASSLENS_OPCODES(PASSLENS_ENUMERATOR)
#undef PASSLENS_ENUMERATOR
};

std::string_view opcodeName(Opcode opcode);

constexpr bool isTerminator(Opcode opcode) {
  return opcode <= Opcode::CallBranch;
}
constexpr bool isCall(Opcode opcode) {
  return opcode >= Opcode::Invoke && opcode <= Opcode::Call;
}
constexpr bool isBinary(Opcode opcode) {
  return opcode >= Opcode::Add && opcode <= Opcode::FRem;
}
constexpr bool isIntegerBinary(Opcode opcode) {
  return opcode >= Opcode::Add && opcode <= Opcode::Xor;
}
constexpr bool isDivision(Opcode opcode) {
  return opcode >= Opcode::UDiv && opcode <= Opcode::SRem;
}
constexpr bool isShift(Opcode opcode) {
  return opcode >= Opcode::Shl && opcode <= Opcode::AShr;
}
constexpr bool isBitwise(Opcode opcode) {
  return opcode >= Opcode::And && opcode <= Opcode::Xor;
}
constexpr bool isCast(Opcode opcode) {
  return opcode >= Opcode::Trunc && opcode <= Opcode::AddressSpaceCast;
}
// The result depends on the operands alone, and nothing else happens, though a division may trap.
constexpr bool isPure(Opcode opcode) {
  return opcode >= Opcode::Add && opcode <= Opcode::InsertValue;
}
constexpr bool isCommutative(Opcode opcode) {
  return opcode == Opcode::Add || opcode == Opcode::Mul || isBitwise(opcode) || opcode == Opcode::FAdd ||
         opcode == Opcode::FMul;
}
// It must be its block's first instruction after the phis.
constexpr bool isExceptionPad(Opcode opcode) {
  return (opcode >= Opcode::LandingPad && opcode <= Opcode::CleanupPad) || opcode == Opcode::CatchSwitch;
}

// A float predicate's value is the set of outcomes that satisfy it: 1 equal, 2 greater, 4 less, 8 unordered.
// clang-format off
enum class Predicate : uint8_t {
  FFalse, FOeq, FOgt, FOge, FOlt, FOle, FOne, FOrd, FUno, FUeq, FUgt, FUge, FUlt, FUle, FUne, FTrue,
  Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle,
};
// clang-format on

std::string_view predicateName(Predicate predicate);
// The predicate that holds exactly when this one does not.
Predicate inverse(Predicate predicate);
// The predicate that gives the same answer with the operands exchanged.
Predicate swapped(Predicate predicate);

constexpr bool isEquality(Predicate predicate) {
  return predicate == Predicate::Eq || predicate == Predicate::Ne;
}
constexpr bool isSigned(Predicate predicate) {
  return predicate >= Predicate::Sgt;
}
constexpr bool isUnsigned(Predicate predicate) {
  return predicate >= Predicate::Ugt && predicate <= Predicate::Ule;
}
constexpr Predicate toUnsigned(Predicate predicate) {
  return isSigned(predicate) ? static_cast<Predicate>(static_cast<uint8_t>(predicate) - 4) : predicate;
}
constexpr Predicate toSigned(Predicate predicate) {
  return isUnsigned(predicate) ? static_cast<Predicate>(static_cast<uint8_t>(predicate) + 4) : predicate;
}

enum class Ordering : uint8_t { NotAtomic, Unordered, Monotonic, Acquire, Release, AcquireRelease, Sequential };

// clang-format off
enum class AtomicOperation : uint8_t {
  Exchange, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin,
  FAdd, FSub, FMax, FMin, FMaximum, FMinimum, UIncrementWrap, UDecrementWrap, USubConditional, USubSaturate,
};
// clang-format on

// The bits of Instruction::flags.
constexpr uint32_t kNoUnsignedWrap = 1U << 0;
// On getelementptr this is `nusw`, which `inbounds` implies: the two bits are set together.
constexpr uint32_t kNoSignedWrap = 1U << 1;
constexpr uint32_t kExact = 1U << 2;
constexpr uint32_t kDisjoint = 1U << 3;
constexpr uint32_t kNonNegative = 1U << 4;
constexpr uint32_t kSameSign = 1U << 5;
constexpr uint32_t kInBounds = 1U << 6;
constexpr uint32_t kNoNans = 1U << 7;
constexpr uint32_t kNoInfinities = 1U << 8;
constexpr uint32_t kNoSignedZeros = 1U << 9;
constexpr uint32_t kAllowReciprocal = 1U << 10;
constexpr uint32_t kAllowContract = 1U << 11;
constexpr uint32_t kApproximate = 1U << 12;
constexpr uint32_t kAllowReassociate = 1U << 13;
constexpr uint32_t kVolatile = 1U << 14;
constexpr uint32_t kWeak = 1U << 15;
constexpr uint32_t kTail = 1U << 16;
constexpr uint32_t kMustTail = 1U << 17;
constexpr uint32_t kNoTail = 1U << 18;
constexpr uint32_t kCleanup = 1U << 19;
constexpr uint32_t kInAlloca = 1U << 20;
constexpr uint32_t kSwiftError = 1U << 21;
constexpr uint32_t kHasUnwindBlock = 1U << 22;
// The text stated no alignment, so it is the data layout's.
constexpr uint32_t kImplicitAlignment = 1U << 23;

constexpr uint32_t kFastMathFlags = (kAllowReassociate << 1) - kNoNans;
// The flags that can make a result poison.
constexpr uint32_t kPoisonFlags = kNoSignedZeros - 1;

}  // namespace passlens
