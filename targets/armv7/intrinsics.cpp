// The intrinsics that <arm_neon.h> leaves in IR for ARMv7. Its NEON takes a subnormal float as zero, and gives none.
#include "targets/arm/intrinsics.h"

#include "targets/armv7/target.h"

namespace passlens::arm::armv7 {

namespace {

constexpr TypeSet kBytes = typeBit(kI8);
constexpr TypeSet kMiddleLanes = typeBit(kI16) | typeBit(kI32);
constexpr TypeSet kWideLanes = kMiddleLanes | typeBit(kI64);
constexpr TypeSet kSingles = typeBit(kFloat);
constexpr TypeSet kAnyLanes = kIntegers | kSingles;

#define PASSLENS_PAIR(name, ...) PASSLENS_SIGNED_AND_UNSIGNED(name "s", name "u", __VA_ARGS__)

// clang-format off
constexpr ProcessorIntrinsic kRows[] = {
    PASSLENS_PAIR("vmin", kNarrowLanes, kVMin, kAlike, "min(A, B)", "min(a, b)"),
    PASSLENS_PAIR("vmax", kNarrowLanes, kVMax, kAlike, "max(A, B)", "max(a, b)"),
    PASSLENS_PAIR("vabd", kNarrowLanes, kVDifference, kAlike, "abs(A - B)", "abs(a - b)"),
    PASSLENS_PAIR("vhadd", kNarrowLanes, kVHalvingAdd, kAlike, "A + B >> 1", "a + b >> 1"),
    PASSLENS_PAIR("vrhadd", kNarrowLanes, kVAverage, kAlike, "A + B + 1 >> 1", "a + b + 1 >> 1"),
    PASSLENS_PAIR("vhsub", kNarrowLanes, kVHalvingSub, kAlike, "A - B >> 1", "a - b >> 1"),
    {"vabs", kNarrowLanes, kVAbs, kAlike, "abs(A)"},
    {"vqabs", kNarrowLanes, kVAbsSaturate, kAlike, "ssat(abs(A))"},
    {"vqneg", kNarrowLanes, kVNegSaturate, kAlike, "ssat(-A)"},
    {"vcls", kNarrowLanes, kVLeadingSigns, kAlike, "w - 1 - bitlength(max(A, ~A))"},
    {"vqdmulh", kMiddleLanes, kVFractionMul, kAlike, "ssat(2 * A * B >> w)"},
    {"vqrdmulh", kMiddleLanes, kVRoundFractionMul, kAlike, "ssat(roundshift(2 * A * B, -w))"},
    {"vmulp", kBytes, kVPolynomialMul, kAlike, "clmul(a, b)"},
    {"vbsl", kAnyLanes, kVBlend, kAlike, "a & b | ~a & c"},

    PASSLENS_PAIR("vshift", kIntegers, kVShift, kShifting, "shift(A, signed(b, 8))", "shift(a, signed(b, 8))"),
    PASSLENS_PAIR("vrshift", kIntegers, kVRoundShift, kShifting, "roundshift(A, signed(b, 8))", "roundshift(a, signed(b, 8))"),
    PASSLENS_PAIR("vqshift", kIntegers, kVShiftSaturate, kShifting, "ssat(shift(A, signed(b, 8)))", "usat(shift(a, signed(b, 8)))"),
    PASSLENS_PAIR("vqrshift", kIntegers, kVRoundShiftSaturate, kShifting, "ssat(roundshift(A, signed(b, 8)))", "usat(roundshift(a, signed(b, 8)))"),
    {"vqshiftsu", kIntegers, kVShlToUnsigned, kShifting, "usat(A << b)"},
    {"vshiftins", kIntegers, kVShlInsert, kShifting, "shift(b, C) | a & ~shift((1 << w) - 1, C)"},

    PASSLENS_PAIR("vmull", kWideLanes, kVMulLong, kWidening, "A * B", "a * b"),
    {"vqdmull", kWords, kVFractionMulLong, kWidening, "ssat(2 * A * B)"},
    {"vmullp", typeBit(kI16), kVPolynomialMulLong, kWidening, "clmul(a, b)"},
    PASSLENS_PAIR("vpaddl", kWideLanes, kVAddNeighbours, kNeighbours, "A[2*i] + A[2*i+1]", "a[2*i] + a[2*i+1]"),
    PASSLENS_PAIR("vpadal", kWideLanes, kVAddNeighboursTo, kNeighbours, "a + B[2*i] + B[2*i+1]", "a + b[2*i] + b[2*i+1]"),

    PASSLENS_PAIR("vqmovn", kNarrowLanes, kVNarrowSaturate, kNarrowing, "ssat(A)", "usat(a)"),
    {"vqmovnsu", kNarrowLanes, kVNarrowToUnsigned, kNarrowing, "usat(A)"},
    {"vraddhn", kNarrowLanes, kVRoundAddHigh, kNarrowing, "roundshift(a + b, -w)"},
    {"vrsubhn", kNarrowLanes, kVRoundSubHigh, kNarrowing, "roundshift(a - b, -w)"},
    {"vrshiftn", kNarrowLanes, kVRoundNarrow, kNarrowingShift, "roundshift(a, B)"},
    PASSLENS_PAIR("vqshiftn", kNarrowLanes, kVShrNarrowSaturate, kNarrowingShift, "ssat(shift(A, B))", "usat(shift(a, B))"),
    PASSLENS_PAIR("vqrshiftn", kNarrowLanes, kVRoundNarrowSaturate, kNarrowingShift, "ssat(roundshift(A, B))", "usat(roundshift(a, B))"),
    {"vqshiftnsu", kNarrowLanes, kVShrNarrowToUnsigned, kNarrowingShift, "usat(shift(A, B))"},
    {"vqrshiftnsu", kNarrowLanes, kVRoundNarrowToUnsigned, kNarrowingShift, "usat(roundshift(A, B))"},

    {"vpadd", kNarrowLanes, kVPairAdd, kPairwise, "a[2*i] + a[2*i+1]"},
    PASSLENS_PAIR("vpmin", kNarrowLanes, kVPairMin, kPairwise, "min(A[2*i], A[2*i+1])", "min(a[2*i], a[2*i+1])"),
    PASSLENS_PAIR("vpmax", kNarrowLanes, kVPairMax, kPairwise, "max(A[2*i], A[2*i+1])", "max(a[2*i], a[2*i+1])"),

    {"vabs", kSingles, kFAbs, kAlike, "fabs(a)"},
    {"vmins", kSingles, kFMinimum, kAlike, "minimum(flush(a), flush(b))"},
    {"vmaxs", kSingles, kFMaximum, kAlike, "maximum(flush(a), flush(b))"},
    {"vabds", kSingles, kVFDifference, kAlike, "fabs(flush(fsub(flush(a), flush(b))))"},
    {"vacgt", typeBit(kI32), kVFAbsGreater, kAlike, "-(order(fabs(flush(a)), fabs(flush(b))) == 2)"},
    {"vacge", typeBit(kI32), kVFAbsAtLeast, kAlike, "-(order(fabs(flush(b)), fabs(flush(a))) < 2)"},
    {"vrecpe", kSingles, kVReciprocal, kAlike, "flush(reciprocal(flush(a)))"},
    {"vrsqrte", kSingles, kVReciprocalRoot, kAlike, "reciprocalroot(flush(a))"},
    {"vrecps", kSingles, kVReciprocalStep, kAlike, PASSLENS_IF_ZERO_TIMES_INFINITY("flush(a)", "flush(b)") "tofloat(2) : fsub(tofloat(2), fmul(flush(a), flush(b)))"},
    {"vrsqrts", kSingles, kVReciprocalRootStep, kAlike, "scale(" PASSLENS_IF_ZERO_TIMES_INFINITY("flush(a)", "flush(b)") "tofloat(3) : fsub(tofloat(3), fmul(flush(a), flush(b))), -1)"},
    {"vpadd", kSingles, kVFPairAdd, kPairwise, "flush(fadd(flush(a[2*i]), flush(a[2*i+1])))"},
    {"vpmins", kSingles, kVFPairMin, kPairwise, "minimum(flush(a[2*i]), flush(a[2*i+1]))"},
    {"vpmaxs", kSingles, kVFPairMax, kPairwise, "maximum(flush(a[2*i]), flush(a[2*i+1]))"},
    PASSLENS_PAIR("vcvtfp2fx", typeBit(kI32), kVToFixed, kWithNumber, "ssat(toint(scale(a, b)))", "usat(toint(scale(a, b)))"),
    PASSLENS_SIGNED_AND_UNSIGNED("vcvtfxs2fp", "vcvtfxu2fp", kSingles, kVFromFixed, kWithNumber, "scale(tofloat(A), -b)", "scale(tofloat(a), -b)"),
    {"vcvtfp2hf", typeBit(kI16), kVNarrowFloat, kNarrowing, "convert(a, 32, 16)", kHalfConversion},
    {"vcvthf2fp", kSingles, kVWidenFloat, kWidening, "convert(a, 16, 32)", kHalfConversion},

    {"vtbl1", kBytes, kLookup, kTable, "b < 8 ? a[b] : 0"},
    {"vtbl2", kBytes, kLookup, kTable, "c < 16 ? a[c] : 0"},
    {"vtbl3", kBytes, kLookup, kTable, "d < 24 ? a[d] : 0"},
    {"vtbl4", kBytes, kLookup, kTable, "e < 32 ? a[e] : 0"},
    {"vtbx1", kBytes, kLookupInto, kTable, "c < 8 ? b[c] : a"},
    {"vtbx2", kBytes, kLookupInto, kTable, "d < 16 ? b[d] : a"},
    {"vtbx3", kBytes, kLookupInto, kTable, "e < 24 ? b[e] : a"},
    {"vtbx4", kBytes, kLookupInto, kTable, "f < 32 ? b[f] : a"},
    {"vld1", kAnyLanes, kLoadGroup, kConsecutive, "m[i]"},
    {"vst1", kAnyLanes, kStoreGroup, kConsecutive, "store(i, b)"},
    PASSLENS_GROUP_ACCESSES("v", "b", "2"),
    PASSLENS_GROUP_ACCESSES("v", "b", "3"),
    PASSLENS_GROUP_ACCESSES("v", "b", "4"),
};
// clang-format on

}  // namespace

const IntrinsicTable kIntrinsics{"llvm.arm.neon.", kRows, nameOfFeature, kEstimates, kNeon};

}  // namespace passlens::arm::armv7
