// What PTX has instructions for. Vectors go lane by lane, and their accesses are merged again after selection.
#include "targets/ptx/selector.h"
#include "targets/ptx/target.h"

namespace passlens::ptx {

namespace {

constexpr TypeSet kInts = typeBit(kI32);
constexpr TypeSet kWords = kInts | typeBit(kI64);
constexpr TypeSet kWideFloats = typeBit(kFloat) | typeBit(kDouble);
constexpr TypeSet kFloats = kWideFloats | typeBit(kHalf);

bool hasAtomic(const Operation& update) {
  return !atomicSpelling(update.header().atomicOperation(), update.type).empty();
}

// In a spelling, `?` is the result's width in bits, and `^` the operand's.
constexpr Selection spelled(OperationKind kind, TypeSet types, std::string_view spelling) {
  return {.kind = kind, .scalars = types, .spelling = spelling};
}

constexpr Selection kSelections[] = {
    {Opcode::Select, kAnyType},
    {.kind = Opcode::AtomicUpdate, .scalars = kAnyType, .accepts = hasAtomic},
    {Opcode::FAdd, kFloats},
    {Opcode::FSub, kFloats},
    {Opcode::FMul, kFloats},
    {Opcode::FDiv, kWideFloats},
    {Opcode::FNeg, kFloats},
    {Opcode::FCmp, kFloats},

    spelled(Opcode::Add, kWords, "add.s?"),
    spelled(Opcode::Sub, kWords, "sub.s?"),
    spelled(Opcode::Mul, kWords, "mul.lo.s?"),
    spelled(Opcode::UDiv, kWords, "div.u?"),
    spelled(Opcode::SDiv, kWords, "div.s?"),
    spelled(Opcode::URem, kWords, "rem.u?"),
    spelled(Opcode::SRem, kWords, "rem.s?"),
    spelled(Opcode::Shl, kWords, "shl.b?"),
    spelled(Opcode::LShr, kWords, "shr.u?"),
    spelled(Opcode::AShr, kWords, "shr.s?"),
    spelled(Opcode::And, kWords, "and.b?"),
    spelled(Opcode::Or, kWords, "or.b?"),
    spelled(Opcode::Xor, kWords, "xor.b?"),
    spelled(Opcode::And, typeBit(kI1), "and.pred"),
    spelled(Opcode::Or, typeBit(kI1), "or.pred"),
    spelled(Opcode::Xor, typeBit(kI1), "xor.pred"),

    spelled(Opcode::FpTrunc, kFloats, "cvt.rn.f?.f^"),
    spelled(Opcode::FpExt, kFloats, "cvt.f?.f^"),
    spelled(Opcode::FpToUi, kWords, "cvt.rzi.u?.f^"),
    spelled(Opcode::FpToSi, kWords, "cvt.rzi.s?.f^"),
    spelled(Opcode::UiToFp, kFloats, "cvt.rn.f?.u^"),
    spelled(Opcode::SiToFp, kFloats, "cvt.rn.f?.s^"),

    spelled(Intrinsic::Abs, kWords, "abs.s? $0, $1"),
    spelled(Intrinsic::SMax, kWords, "max.s?"),
    spelled(Intrinsic::SMin, kWords, "min.s?"),
    spelled(Intrinsic::UMax, kWords, "max.u?"),
    spelled(Intrinsic::UMin, kWords, "min.u?"),
    spelled(Intrinsic::CountOnes, kWords, "popc.b?"),
    spelled(Intrinsic::CountLeadingZeros, kWords, "clz.b? $0, $1"),
    spelled(Intrinsic::ByteSwap, kInts, "prmt.b32 $0, $1, 0, 0x0123"),
    spelled(Intrinsic::BitReverse, kWords, "brev.b?"),
    spelled(Intrinsic::FunnelLeft, kInts, "shf.l.wrap.b32 $0, $2, $1, $3"),
    spelled(Intrinsic::FunnelRight, kInts, "shf.r.wrap.b32 $0, $2, $1, $3"),
    spelled(Intrinsic::FAbs, kWideFloats, "abs.f?"),
    spelled(Intrinsic::CopySign, kWideFloats, "copysign.f? $0, $2, $1"),
    spelled(Intrinsic::Sqrt, kWideFloats, "sqrt.rn.f?"),
    spelled(Intrinsic::Fma, kFloats, "fma.rn.f?"),
    spelled(Intrinsic::FMulAdd, kFloats, "fma.rn.f?"),
    spelled(Intrinsic::MinNum, kWideFloats, "min.f?"),
    spelled(Intrinsic::MaxNum, kWideFloats, "max.f?"),
    spelled(Intrinsic::MinimumNum, kWideFloats, "min.f?"),
    spelled(Intrinsic::MaximumNum, kWideFloats, "max.f?"),
    spelled(Intrinsic::Floor, kFloats, "cvt.rmi.f?.f?"),
    spelled(Intrinsic::Ceil, kFloats, "cvt.rpi.f?.f?"),
    spelled(Intrinsic::Trunc, kFloats, "cvt.rzi.f?.f?"),
    spelled(Intrinsic::Rint, kFloats, "cvt.rni.f?.f?"),
    spelled(Intrinsic::NearbyInt, kFloats, "cvt.rni.f?.f?"),
    spelled(Intrinsic::RoundEven, kFloats, "cvt.rni.f?.f?"),
};

}  // namespace

MachineDescription describe() {
  return {.legalFloats = kFloats,
          .hasPredicateRegisters = true,
          .selections = {kSelections, 0},
          .library = {.hasCLibrary = false},
          .narrowestExchangeBits = 16,
          .hasFloatAtomics = true,
          .needsAlignment = true,
          .mergesAccesses = true,
          // No address has an index, so a pointer that steps is the cheapest.
          .costs = {.pointerStep = 0}};
}

}  // namespace passlens::ptx
