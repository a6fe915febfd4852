// The intrinsics that <arm_neon.h> and <arm_acle.h> leave in IR for AArch64.
#include "targets/arm/intrinsics.h"

#include "targets/aarch64/target.h"

namespace passlens::arm::aarch64 {

namespace {

constexpr TypeSet kBytes = typeBit(kI8);
constexpr TypeSet kMiddleLanes = typeBit(kI16) | typeBit(kI32);
constexpr TypeSet kWideLanes = kMiddleLanes | typeBit(kI64);
constexpr TypeSet kAnyLanes = kIntegers | kFloats | typeBit(kHalf);

#define PASSLENS_PAIR(name, ...) PASSLENS_SIGNED_AND_UNSIGNED("neon.s" name, "neon.u" name, __VA_ARGS__)
#define PASSLENS_CONVERSION(mode, instruction, whole)                                                       \
  PASSLENS_SIGNED_AND_UNSIGNED("neon.fcvt" mode "s", "neon.fcvt" mode "u", kWords, instruction, kToInteger, \
                               "ssat(toint(" whole "))", "usat(toint(" whole "))")
// Neighbours are combined first.
#define PASSLENS_ACROSS(step) "l == 2 ? " step "(a[0], a[1]) : " step "(" step "(a[0], a[1]), " step "(a[2], a[3]))"
#define PASSLENS_CHECKSUM(name, instruction, bits, polynomial) \
  {name, typeBit(kI32), instruction, kOnWords, "crc(a, b, " bits ", " polynomial ")", kCrc}

// clang-format off
constexpr ProcessorIntrinsic kRows[] = {
    PASSLENS_PAIR("min", kNarrowLanes, kVMin, kAlike, "min(A, B)", "min(a, b)"),
    PASSLENS_PAIR("max", kNarrowLanes, kVMax, kAlike, "max(A, B)", "max(a, b)"),
    PASSLENS_PAIR("abd", kNarrowLanes, kVDifference, kAlike, "abs(A - B)", "abs(a - b)"),
    PASSLENS_PAIR("hadd", kNarrowLanes, kVHalvingAdd, kAlike, "A + B >> 1", "a + b >> 1"),
    PASSLENS_PAIR("rhadd", kNarrowLanes, kVAverage, kAlike, "A + B + 1 >> 1", "a + b + 1 >> 1"),
    PASSLENS_PAIR("hsub", kNarrowLanes, kVHalvingSub, kAlike, "A - B >> 1", "a - b >> 1"),
    PASSLENS_PAIR("qadd", kIntegers, kVAddSaturate, kAlike, "ssat(A + B)", "usat(a + b)"),
    PASSLENS_PAIR("qsub", kIntegers, kVSubSaturate, kAlike, "ssat(A - B)", "usat(a - b)"),
    {"neon.abs", kIntegers, kVAbs, kAlike, "abs(A)"},
    {"neon.sqabs", kIntegers, kVAbsSaturate, kAlike, "ssat(abs(A))"},
    {"neon.sqneg", kIntegers, kVNegSaturate, kAlike, "ssat(-A)"},
    {"neon.cls", kNarrowLanes, kVLeadingSigns, kAlike, "w - 1 - bitlength(max(A, ~A))"},
    {"neon.sqdmulh", kMiddleLanes, kVFractionMul, kAlike, "ssat(2 * A * B >> w)"},
    {"neon.sqrdmulh", kMiddleLanes, kVRoundFractionMul, kAlike, "ssat(roundshift(2 * A * B, -w))"},
    {"neon.pmul", kBytes, kVPolynomialMul, kAlike, "clmul(a, b)"},

    PASSLENS_PAIR("shl", kIntegers, kVShift, kShifting, "shift(A, signed(b, 8))", "shift(a, signed(b, 8))"),
    PASSLENS_PAIR("rshl", kIntegers, kVRoundShift, kShifting, "roundshift(A, signed(b, 8))", "roundshift(a, signed(b, 8))"),
    PASSLENS_PAIR("qshl", kIntegers, kVShiftSaturate, kShifting, "ssat(shift(A, signed(b, 8)))", "usat(shift(a, signed(b, 8)))"),
    PASSLENS_PAIR("qrshl", kIntegers, kVRoundShiftSaturate, kShifting, "ssat(roundshift(A, signed(b, 8)))", "usat(roundshift(a, signed(b, 8)))"),
    {"neon.sqshlu", kIntegers, kVShlToUnsigned, kShifting, "usat(A << b)"},
    {"neon.vsli", kIntegers, kVShlInsert, kWithNumber, "b << c | a & (1 << c) - 1"},
    {"neon.vsri", kIntegers, kVShrInsert, kWithNumber, "b >> c | a & -1 << w - c"},

    PASSLENS_PAIR("mull", kWideLanes, kVMulLong, kWidening, "A * B", "a * b"),
    {"neon.sqdmull", kWords, kVFractionMulLong, kWidening, "ssat(2 * A * B)"},
    {"neon.pmull", typeBit(kI16), kVPolynomialMulLong, kWidening, "clmul(a, b)"},
    PASSLENS_PAIR("addlp", kWideLanes, kVAddNeighbours, kNeighbours, "A[2*i] + A[2*i+1]", "a[2*i] + a[2*i+1]"),
    {"neon.sdot", typeBit(kI32), kVDot, kDot, "a + sum(4, B[4*i+j] * C[4*i+j])", kDotProduct},
    {"neon.udot", typeBit(kI32), kVDot, kDot | kUnsignedLanes, "a + sum(4, b[4*i+j] * c[4*i+j])", kDotProduct},

    PASSLENS_PAIR("qxtn", kNarrowLanes, kVNarrowSaturate, kNarrowing, "ssat(A)", "usat(a)"),
    {"neon.sqxtun", kNarrowLanes, kVNarrowToUnsigned, kNarrowing, "usat(A)"},
    {"neon.raddhn", kNarrowLanes, kVRoundAddHigh, kNarrowing, "roundshift(a + b, -w)"},
    {"neon.rsubhn", kNarrowLanes, kVRoundSubHigh, kNarrowing, "roundshift(a - b, -w)"},
    {"neon.rshrn", kNarrowLanes, kVRoundNarrow, kNarrowingShift, "roundshift(a, -b)"},
    PASSLENS_PAIR("qshrn", kNarrowLanes, kVShrNarrowSaturate, kNarrowingShift, "ssat(A >> b)", "usat(a >> b)"),
    PASSLENS_PAIR("qrshrn", kNarrowLanes, kVRoundNarrowSaturate, kNarrowingShift, "ssat(roundshift(A, -b))", "usat(roundshift(a, -b))"),
    {"neon.sqshrun", kNarrowLanes, kVShrNarrowToUnsigned, kNarrowingShift, "usat(A >> b)"},
    {"neon.sqrshrun", kNarrowLanes, kVRoundNarrowToUnsigned, kNarrowingShift, "usat(roundshift(A, -b))"},

    {"neon.addp", kIntegers, kVPairAdd, kPairwise, "a[2*i] + a[2*i+1]"},
    PASSLENS_PAIR("minp", kNarrowLanes, kVPairMin, kPairwise, "min(A[2*i], A[2*i+1])", "min(a[2*i], a[2*i+1])"),
    PASSLENS_PAIR("maxp", kNarrowLanes, kVPairMax, kPairwise, "max(A[2*i], A[2*i+1])", "max(a[2*i], a[2*i+1])"),
    PASSLENS_PAIR("addlv", kWords, kVSumLong, kAcross, "sum(l, A[j])", "sum(l, a[j])"),
    PASSLENS_PAIR("addv", kWords, kVSum, kAcross, "signed(sum(l, a[j]), v)", "sum(l, a[j]) & (1 << v) - 1"),
    PASSLENS_PAIR("minv", typeBit(kI32), kVLeast, kAcross, "least(l, A[j])", "least(l, a[j])"),
    PASSLENS_PAIR("maxv", typeBit(kI32), kVGreatest, kAcross, "-least(l, -A[j])", "-least(l, -a[j])"),

    {"neon.fmin", kFloats, kFMinimum, kAlike, "minimum(a, b)"},
    {"neon.fmax", kFloats, kFMaximum, kAlike, "maximum(a, b)"},
    {"neon.fminnm", kFloats, kFMinNumber, kAlike, "minnum(a, b)"},
    {"neon.fmaxnm", kFloats, kFMaxNumber, kAlike, "maxnum(a, b)"},
    {"neon.fabd", kFloats, kVFDifference, kAlike, "fabs(fsub(a, b))"},
    {"sisd.fabd", kFloats, kVFDifference, kAlike, "fabs(fsub(a, b))"},
    {"neon.facgt", kWords, kVFAbsGreater, kAlike, "-(order(fabs(a), fabs(b)) == 2)"},
    {"neon.facge", kWords, kVFAbsAtLeast, kAlike, "-(order(fabs(b), fabs(a)) < 2)"},
    {"neon.frecpe", kFloats, kVReciprocal, kAlike, "reciprocal(a)"},
    {"neon.frsqrte", kFloats, kVReciprocalRoot, kAlike, "reciprocalroot(a)"},
    {"neon.frecps", kFloats, kVReciprocalStep, kAlike, PASSLENS_IF_ZERO_TIMES_INFINITY("a", "b") "tofloat(2) : fma(a ^ 1 << w - 1, b, tofloat(2))"},
    {"neon.frsqrts", kFloats, kVReciprocalRootStep, kAlike, PASSLENS_IF_ZERO_TIMES_INFINITY("a", "b") "scale(tofloat(3), -1) : "
     "order(fabs(a), fabs(b)) == 2 ? fma(scale(a ^ 1 << w - 1, -1), b, scale(tofloat(3), -1)) : fma(a ^ 1 << w - 1, scale(b, -1), scale(tofloat(3), -1))"},
    {"neon.faddp", kFloats, kVFPairAdd, kPairwise, "fadd(a[2*i], a[2*i+1])"},
    {"neon.fminp", kFloats, kVFPairMin, kPairwise, "minimum(a[2*i], a[2*i+1])"},
    {"neon.fmaxp", kFloats, kVFPairMax, kPairwise, "maximum(a[2*i], a[2*i+1])"},
    {"neon.fminnmp", kFloats, kVFPairMinNumber, kPairwise, "minnum(a[2*i], a[2*i+1])"},
    {"neon.fmaxnmp", kFloats, kVFPairMaxNumber, kPairwise, "maxnum(a[2*i], a[2*i+1])"},
    {"neon.faddv", kFloats, kVFSum, kAcross, PASSLENS_ACROSS("fadd")},
    {"neon.fminv", kFloats, kVFLeast, kAcross, PASSLENS_ACROSS("minimum")},
    {"neon.fmaxv", kFloats, kVFGreatest, kAcross, PASSLENS_ACROSS("maximum")},
    {"neon.fminnmv", kFloats, kVFLeastNumber, kAcross, PASSLENS_ACROSS("minnum")},
    {"neon.fmaxnmv", kFloats, kVFGreatestNumber, kAcross, PASSLENS_ACROSS("maxnum")},

    {"neon.fcvtzs", kWords, kToSigned, kToInteger, "ssat(toint(a))"},
    {"neon.fcvtzu", kWords, kToUnsigned, kToInteger, "usat(toint(a))"},
    PASSLENS_CONVERSION("n", kVToNearest, "roundeven(a)"),
    PASSLENS_CONVERSION("a", kVToNearestAway, "round(a)"),
    PASSLENS_CONVERSION("m", kVToFloor, "floor(a)"),
    PASSLENS_CONVERSION("p", kVToCeiling, "ceil(a)"),
    PASSLENS_SIGNED_AND_UNSIGNED("neon.vcvtfp2fxs", "neon.vcvtfp2fxu", kWords, kVToFixed, kWithNumber, "ssat(toint(scale(a, b)))", "usat(toint(scale(a, b)))"),
    PASSLENS_SIGNED_AND_UNSIGNED("neon.vcvtfxs2fp", "neon.vcvtfxu2fp", kFloats, kVFromFixed, kWithNumber, "scale(tofloat(A), -b)", "scale(tofloat(a), -b)"),
    {"neon.vcvtfp2hf", typeBit(kI16), kVNarrowFloat, kNarrowing, "convert(a, 32, 16)"},
    {"neon.vcvthf2fp", typeBit(kFloat), kVWidenFloat, kWidening, "convert(a, 16, 32)"},

    {"neon.tbl1", kBytes, kLookup, kTable, "b < 16 ? a[b] : 0"},
    {"neon.tbl2", kBytes, kLookup, kTable, "c < 32 ? a[c] : 0"},
    {"neon.tbl3", kBytes, kLookup, kTable, "d < 48 ? a[d] : 0"},
    {"neon.tbl4", kBytes, kLookup, kTable, "e < 64 ? a[e] : 0"},
    {"neon.tbx1", kBytes, kLookupInto, kTable, "c < 16 ? b[c] : a"},
    {"neon.tbx2", kBytes, kLookupInto, kTable, "d < 32 ? b[d] : a"},
    {"neon.tbx3", kBytes, kLookupInto, kTable, "e < 48 ? b[e] : a"},
    {"neon.tbx4", kBytes, kLookupInto, kTable, "f < 64 ? b[f] : a"},
    PASSLENS_GROUP_ACCESSES("neon.", "a", "2"),
    PASSLENS_GROUP_ACCESSES("neon.", "a", "3"),
    PASSLENS_GROUP_ACCESSES("neon.", "a", "4"),

    PASSLENS_CHECKSUM("crc32b", kChecksum, "8", "0xedb88320"),
    PASSLENS_CHECKSUM("crc32h", kChecksum, "16", "0xedb88320"),
    PASSLENS_CHECKSUM("crc32w", kChecksum, "32", "0xedb88320"),
    PASSLENS_CHECKSUM("crc32x", kChecksum, "64", "0xedb88320"),
    PASSLENS_CHECKSUM("crc32cb", kChecksumC, "8", "0x82f63b78"),
    PASSLENS_CHECKSUM("crc32ch", kChecksumC, "16", "0x82f63b78"),
    PASSLENS_CHECKSUM("crc32cw", kChecksumC, "32", "0x82f63b78"),
    PASSLENS_CHECKSUM("crc32cx", kChecksumC, "64", "0x82f63b78"),
};
// clang-format on

}  // namespace

const IntrinsicTable kIntrinsics{"llvm.aarch64.", kRows, nameOfFeature, kEstimates, kNeon};

}  // namespace passlens::arm::aarch64
