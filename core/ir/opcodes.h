// Opcodes, predicates and flags. The comment on each opcode gives its operands in order.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

namespace passlens {

// What an opcode is. Ask through the functions below: the order of the enumeration means nothing.
namespace opcode_traits {
constexpr uint32_t kTerminator = 1U << 0;
constexpr uint32_t kPlainJump = 1U << 1;
constexpr uint32_t kCall = 1U << 2;
constexpr uint32_t kWrapping = 1U << 3;
constexpr uint32_t kDivision = 1U << 4;
constexpr uint32_t kShift = 1U << 5;
constexpr uint32_t kBitwise = 1U << 6;
constexpr uint32_t kRounding = 1U << 7;
constexpr uint32_t kFloatRemainder = 1U << 8;
constexpr uint32_t kNegation = 1U << 9;
constexpr uint32_t kCommutative = 1U << 10;
constexpr uint32_t kResize = 1U << 11;
constexpr uint32_t kFloatResize = 1U << 12;
constexpr uint32_t kConversion = 1U << 13;
constexpr uint32_t kReinterpretation = 1U << 14;
constexpr uint32_t kComparison = 1U << 15;
constexpr uint32_t kOnLanes = 1U << 16;
constexpr uint32_t kOnMembers = 1U << 17;
constexpr uint32_t kOtherPure = 1U << 18;
constexpr uint32_t kPlainAccess = 1U << 19;
constexpr uint32_t kAlwaysAtomic = 1U << 20;
constexpr uint32_t kPad = 1U << 21;
constexpr uint32_t kNoInstruction = 1U << 22;

constexpr uint32_t kIntegerBinary = kWrapping | kDivision | kShift | kBitwise;
constexpr uint32_t kBinary = kIntegerBinary | kRounding | kFloatRemainder;
constexpr uint32_t kCast = kResize | kFloatResize | kConversion | kReinterpretation;
constexpr uint32_t kPure = kBinary | kNegation | kCast | kComparison | kOnLanes | kOnMembers | kOtherPure;
}  // namespace opcode_traits

// clang-format off
#define PASSLENS_OPCODES(X) \
  X(Return, "ret", kTerminator)                            /* [value] */ \
  X(Jump, "br", kTerminator | kPlainJump)                  /* block */ \
  X(Branch, "br", kTerminator | kPlainJump)                /* condition, true block, false block */ \
  X(Switch, "switch", kTerminator | kPlainJump)            /* value, default block, (case constant, block)... */ \
  X(IndirectBranch, "indirectbr", kTerminator)             /* address, block... */ \
  X(Resume, "resume", kTerminator)                         /* value */ \
  X(Unreachable, "unreachable", kTerminator) \
  X(CatchSwitch, "catchswitch", kTerminator | kPad)        /* parent pad, handler block..., [unwind block, if kHasUnwindBlock] */ \
  X(CatchReturn, "catchret", kTerminator)                  /* pad, block */ \
  X(CleanupReturn, "cleanupret", kTerminator)              /* pad, [unwind block] */ \
  X(Invoke, "invoke", kTerminator | kCall)                 /* as call, then normal block, unwind block */ \
  X(CallBranch, "callbr", kTerminator | kCall)             /* as call, then default block, indirect block... */ \
  X(Call, "call", kCall)                                   /* callee, argument..., bundle operand... */ \
  X(Add, "add", kWrapping | kCommutative) \
  X(Sub, "sub", kWrapping) \
  X(Mul, "mul", kWrapping | kCommutative) \
  X(UDiv, "udiv", kDivision) \
  X(SDiv, "sdiv", kDivision) \
  X(URem, "urem", kDivision) \
  X(SRem, "srem", kDivision) \
  X(Shl, "shl", kShift) \
  X(LShr, "lshr", kShift) \
  X(AShr, "ashr", kShift) \
  X(And, "and", kBitwise | kCommutative) \
  X(Or, "or", kBitwise | kCommutative) \
  X(Xor, "xor", kBitwise | kCommutative) \
  X(FAdd, "fadd", kRounding | kCommutative) \
  X(FSub, "fsub", kRounding) \
  X(FMul, "fmul", kRounding | kCommutative) \
  X(FDiv, "fdiv", kRounding) \
  X(FRem, "frem", kFloatRemainder) \
  X(FNeg, "fneg", kNegation) \
  X(Trunc, "trunc", kResize) \
  X(ZExt, "zext", kResize) \
  X(SExt, "sext", kResize) \
  X(FpTrunc, "fptrunc", kFloatResize) \
  X(FpExt, "fpext", kFloatResize) \
  X(FpToUi, "fptoui", kConversion) \
  X(FpToSi, "fptosi", kConversion) \
  X(UiToFp, "uitofp", kConversion) \
  X(SiToFp, "sitofp", kConversion) \
  X(PtrToInt, "ptrtoint", kReinterpretation) \
  X(PtrToAddr, "ptrtoaddr", kReinterpretation) \
  X(IntToPtr, "inttoptr", kReinterpretation) \
  X(Bitcast, "bitcast", kReinterpretation) \
  X(AddressSpaceCast, "addrspacecast", kReinterpretation) \
  X(ICmp, "icmp", kComparison) \
  X(FCmp, "fcmp", kComparison) \
  X(Select, "select", kOtherPure)                          /* condition, true value, false value */ \
  X(Freeze, "freeze", kOtherPure) \
  X(GetElementPtr, "getelementptr", kOtherPure)            /* pointer, index... */ \
  X(ExtractElement, "extractelement", kOnLanes)            /* vector, index */ \
  X(InsertElement, "insertelement", kOnLanes)              /* vector, element, index */ \
  X(ShuffleVector, "shufflevector", kOnLanes)              /* vector, vector, constant mask */ \
  X(ExtractValue, "extractvalue", kOnMembers)              /* aggregate */ \
  X(InsertValue, "insertvalue", kOnMembers)                /* aggregate, part */ \
  X(Phi, "phi", 0)                                         /* (value, block)... */ \
  X(Alloca, "alloca", 0)                                   /* count */ \
  X(Load, "load", kPlainAccess)                            /* pointer */ \
  X(Store, "store", kPlainAccess)                          /* value, pointer */ \
  X(Fence, "fence", kAlwaysAtomic) \
  X(CompareExchange, "cmpxchg", kAlwaysAtomic)             /* pointer, expected, replacement */ \
  X(AtomicUpdate, "atomicrmw", kAlwaysAtomic)              /* pointer, value */ \
  X(VaArg, "va_arg", 0)                                    /* list */ \
  X(LandingPad, "landingpad", kPad)                        /* clause...: a filter if it is an array, else a catch */ \
  X(CatchPad, "catchpad", kPad)                            /* catchswitch, argument... */ \
  X(CleanupPad, "cleanuppad", kPad)                        /* parent pad, argument... */ \
  X(Argument, "argument", kNoInstruction)                  /* not an instruction: a parameter of the function */ \
  X(Constant, "constant", kNoInstruction)                  /* not an instruction: what Function::opcode gives for a constant */ \
  X(Erased, "erased", kNoInstruction)                      /* not an instruction any more */
// clang-format on

enum class Opcode : uint8_t {
#define PASSLENS_ENUMERATOR(name, text, traits) name,
  PASSLENS_OPCODES(PASSLENS_ENUMERATOR)
#undef PASSLENS_ENUMERATOR
};

std::string_view opcodeName(Opcode opcode);

namespace opcode_traits {
#define PASSLENS_TRAITS(name, text, traits) traits,
inline constexpr uint32_t kTable[] = {PASSLENS_OPCODES(PASSLENS_TRAITS)};
#undef PASSLENS_TRAITS

constexpr bool hasAny(Opcode opcode, uint32_t traits) {
  return (kTable[static_cast<uint8_t>(opcode)] & traits) != 0;
}
}  // namespace opcode_traits

constexpr uint32_t kOpcodeCount = std::size(opcode_traits::kTable);

constexpr bool isInstructionOpcode(Opcode opcode) {
  return !opcode_traits::hasAny(opcode, opcode_traits::kNoInstruction);
}
constexpr bool isTerminator(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kTerminator);
}
// A `br` or a `switch`.
constexpr bool isPlainJump(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kPlainJump);
}
constexpr bool isCall(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kCall);
}
constexpr bool isBinary(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kBinary);
}
constexpr bool isIntegerBinary(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kIntegerBinary);
}
// An `add`, `sub` or `mul`, whose low bits depend only on low bits.
constexpr bool isWrappingArithmetic(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kWrapping);
}
// Of integers; a remainder too.
constexpr bool isDivision(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kDivision);
}
constexpr bool isShift(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kShift);
}
constexpr bool isBitwise(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kBitwise);
}
// An `fadd`, `fsub`, `fmul` or `fdiv`.
constexpr bool isRoundingArithmetic(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kRounding);
}
constexpr bool isFloatArithmetic(Opcode opcode) {
  return opcode_traits::hasAny(opcode,
                               opcode_traits::kRounding | opcode_traits::kFloatRemainder | opcode_traits::kNegation);
}
constexpr bool isCommutative(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kCommutative);
}
constexpr bool isCast(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kCast);
}
constexpr bool isIntegerResize(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kResize);
}
constexpr bool isFloatResize(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kFloatResize);
}
// To or from a float, by its value.
constexpr bool isFloatCast(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kFloatResize | opcode_traits::kConversion);
}
// A cast that keeps the bits, as far as they fit.
constexpr bool isReinterpretation(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kReinterpretation);
}
constexpr bool isComparison(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kComparison);
}
constexpr bool isLaneOperation(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kOnLanes);
}
// An `extractvalue` or `insertvalue`.
constexpr bool isMemberOperation(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kOnMembers);
}
// The result depends on the operands alone, and nothing else happens, though a division may trap.
constexpr bool isPure(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kPure);
}
constexpr bool isLoadOrStore(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kPlainAccess);
}
// A `fence`, `cmpxchg` or `atomicrmw`.
constexpr bool isAlwaysAtomic(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kAlwaysAtomic);
}
constexpr bool isMemoryOperation(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kPlainAccess | opcode_traits::kAlwaysAtomic);
}
// It must be its block's first instruction after the phis.
constexpr bool isExceptionPad(Opcode opcode) {
  return opcode_traits::hasAny(opcode, opcode_traits::kPad);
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

constexpr bool isFloatPredicate(Predicate predicate) {
  return predicate <= Predicate::FTrue;
}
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
