#include "targets/x86_64/intrinsics.h"

#include "targets/x86_64/instructions.h"

namespace passlens::x86 {

namespace {

constexpr TypeSet kBytes = typeBit(kI8);
constexpr TypeSet kShorts = typeBit(kI16);
constexpr TypeSet kInts = typeBit(kI32);
constexpr TypeSet kLongs = typeBit(kI64);
constexpr TypeSet kSingles = typeBit(kFloat);
constexpr TypeSet kDoubles = typeBit(kDouble);
constexpr TypeSet kNothing = typeBit(kVoid);

// clang-format off
#define PASSLENS_NARROW(name, lanes, instruction, form, formula, features) \
  {name, lanes, instruction, static_cast<uint8_t>(IntrinsicForm::form), formula, features}
#define PASSLENS_WIDE(name, lanes, instruction, form, formula, features) \
  {name, lanes, instruction, static_cast<uint8_t>(IntrinsicForm::form) | kWideIntrinsic, formula, features}
// An instruction of SSE, and its twin of 256 bits.
#define PASSLENS_FLOATS(narrow, wide, lanes, instruction, form, formula, features) \
  PASSLENS_NARROW(narrow, lanes, instruction, form, formula, features), PASSLENS_WIDE("avx." wide ".256", lanes, instruction, form, formula, kAvx)
#define PASSLENS_INTEGERS(set, name, suffix, lanes, instruction, form, formula, features) \
  PASSLENS_NARROW(set "." name suffix, lanes, instruction, form, formula, features), PASSLENS_WIDE("avx2." name, lanes, instruction, form, formula, kAvx2)
#define PASSLENS_BOTH_WIDTHS(name, lanes, instruction, form, formula, features) \
  PASSLENS_NARROW(name, lanes, instruction, form, formula, features), PASSLENS_WIDE(name ".256", lanes, instruction, form, formula, features)
#define PASSLENS_PACKED(singles, doubles, name, instruction, form, formula, features) \
  PASSLENS_FLOATS(singles "." name ".ps", name ".ps", kSingles, instruction, form, formula, features), \
  PASSLENS_FLOATS(doubles "." name ".pd", name ".pd", kDoubles, instruction, form, formula, features)
#define PASSLENS_LOW(singles, doubles, name, instruction, form, formula, features) \
  PASSLENS_NARROW(singles "." name ".ss", kSingles, instruction, form, "i ? a : (" formula ")", features), \
  PASSLENS_NARROW(doubles "." name ".sd", kDoubles, instruction, form, "i ? a : (" formula ")", features)
#define PASSLENS_SHIFTS(name, lane, lanes, instruction, shifted) \
  PASSLENS_INTEGERS("sse2", name "." lane, "", lanes, instruction, ShiftByVector, shifted " sum(64/w, b[j] << j*w)", kSse2), \
  PASSLENS_INTEGERS("sse2", name "i." lane, "", lanes, instruction, ShiftByWord, shifted " b", kSse2)
// A bit for each outcome of `order`.
#define PASSLENS_ORDER(name, outcomes) \
  PASSLENS_NARROW("sse.comi" name ".ss", kInts, kFCompareSignalling, FloatFlags, outcomes " >> order(a, b) & 1", kSse2), \
  PASSLENS_NARROW("sse2.comi" name ".sd", kInts, kFCompareSignalling, FloatFlags, outcomes " >> order(a, b) & 1", kSse2), \
  PASSLENS_NARROW("sse.ucomi" name ".ss", kInts, kFCompare, FloatFlags, outcomes " >> order(a, b) & 1", kSse2), \
  PASSLENS_NARROW("sse2.ucomi" name ".sd", kInts, kFCompare, FloatFlags, outcomes " >> order(a, b) & 1", kSse2)
#define PASSLENS_TESTS(name, onBits, onSigns) \
  PASSLENS_FLOATS("sse41.ptest" name, "ptest" name, kInts, kTestBits, TestFlags, onBits, kSse41), \
  PASSLENS_BOTH_WIDTHS("avx.vtest" name ".ps", kInts, kTestSigns, TestFlags, onSigns, kAvx), \
  PASSLENS_BOTH_WIDTHS("avx.vtest" name ".pd", kInts, kTestSigns, TestFlags, onSigns, kAvx)
#define PASSLENS_TO_WORD(name, instruction, whole) \
  PASSLENS_NARROW("sse." name "ss2si", kInts, instruction, LowToWord, PASSLENS_INTEGER(whole), kSse2), \
  PASSLENS_NARROW("sse." name "ss2si64", kLongs, instruction, LowToWord, PASSLENS_INTEGER(whole), kSse2), \
  PASSLENS_NARROW("sse2." name "sd2si", kInts, instruction, LowToWord, PASSLENS_INTEGER(whole), kSse2), \
  PASSLENS_NARROW("sse2." name "sd2si64", kLongs, instruction, LowToWord, PASSLENS_INTEGER(whole), kSse2)
#define PASSLENS_MASKED(set, suffix, lanes, maskLanes, features) \
  PASSLENS_BOTH_WIDTHS(set ".maskload." suffix, lanes, kLoadWhere, MaskedLoad, "B < 0 ? m[i] : 0", features), \
  PASSLENS_BOTH_WIDTHS(set ".maskstore." suffix, maskLanes, kStoreWhere, MaskedStore, "B < 0 ? store(i, c) : 0", features)
#define PASSLENS_GATHER(name, lanes, narrowCount) \
  PASSLENS_NARROW("avx2.gather." name, lanes, kGather, Gather, "i >= " narrowCount " ? 0 : D < 0 ? p[C * e] : a", kAvx2), \
  PASSLENS_WIDE("avx2.gather." name ".256", lanes, kGather, Gather, "D < 0 ? p[C * e] : a", kAvx2)
#define PASSLENS_WORDS(name, instruction, form, formula, features) \
  PASSLENS_NARROW(name ".32", kInts, instruction, form, formula, features), PASSLENS_NARROW(name ".64", kLongs, instruction, form, formula, features)
#define PASSLENS_CARRIES(bits) \
  PASSLENS_NARROW("addcarry." bits, kBytes, kAddCarry, Carry, "b + c + (a != 0) >> (k ? 0 : " bits ")", 0), \
  PASSLENS_NARROW("subborrow." bits, kBytes, kSubBorrow, Carry, "k ? b - c - (a != 0) : b < c + (a != 0)", 0)
#define PASSLENS_CHECKSUM(name, lanes, bits) \
  PASSLENS_NARROW("sse42.crc32." name, lanes, kChecksum, Checksum, "crc(a & 0xffffffff, b, " bits ", 0x82f63b78)", kCrc32)

// Parts of formulas. In each 128 bits, the first half of the lanes comes from `a` and the second from `b`.
#define PASSLENS_SOURCE "i % (128/w) / (64/w) * l + i / (128/w) * (128/v)"
#define PASSLENS_NEIGHBOURS(letter, between) letter "[" PASSLENS_SOURCE " + i % (64/w) * 2]" between letter "[" PASSLENS_SOURCE " + i % (64/w) * 2 + 1]"
#define PASSLENS_PACKING "(A[" PASSLENS_SOURCE " + i % (64/w)])"
// What does not fit gives the least integer.
#define PASSLENS_INTEGER(whole) "order(a, a) == 3 || toint(" whole ") != ssat(toint(" whole ")) ? 1 << w - 1 : toint(" whole ")"
#define PASSLENS_COMPARED "-(0xf4650b9a7ced8312 >> c % 16 * 4 + order(a, b) & 1)"
#define PASSLENS_ROUNDED(value, mode) mode " & 4 || " mode " % 4 == 0 ? roundeven(" value ") : " mode " % 4 == 1 ? floor(" value ") : " mode " % 4 == 2 ? ceil(" value ") : trunc(" value ")"
#define PASSLENS_PRODUCT(lane) "(c >> 4 + " lane " & 1 ? fmul(a[i/4*4 + " lane "], b[i/4*4 + " lane "]) : 0)"
#define PASSLENS_ANY(bits) "sum(l, " bits ")"
// The nearest `half`, and then its neighbour if the mode wants the other side.
#define PASSLENS_TO_HALF \
  "i >= l ? 0 : convert(a, 32, 16) + (b & 4 || b % 4 == 0 ? 0 : b % 4 == 2 - (A < 0)" \
  " ? order(fabs(convert(convert(a, 32, 16), 16, 32)), fabs(a)) == 0 : -(order(fabs(convert(convert(a, 32, 16), 16, 32)), fabs(a)) == 2))"

constexpr ProcessorIntrinsic kRows[] = {
    PASSLENS_PACKED("sse", "sse2", "min", kFMin, Pair, "order(a, b) == 0 ? a : b", kSse2),
    PASSLENS_PACKED("sse", "sse2", "max", kFMax, Pair, "order(a, b) == 2 ? a : b", kSse2),
    PASSLENS_PACKED("sse", "sse2", "cmp", kFMask, Comparison, PASSLENS_COMPARED, kSse2),
    PASSLENS_PACKED("sse3", "sse3", "addsub", kAddAndSubtract, Pair, "i % 2 ? fadd(a, b) : fsub(a, b)", kSse3),
    PASSLENS_PACKED("sse3", "sse3", "hadd", kAddFloatPairs, Pair, "fadd(" PASSLENS_NEIGHBOURS("a", ", ") ")", kSse3),
    PASSLENS_PACKED("sse3", "sse3", "hsub", kSubFloatPairs, Pair, "fsub(" PASSLENS_NEIGHBOURS("a", ", ") ")", kSse3),
    PASSLENS_PACKED("sse41", "sse41", "round", kRoundLanes, SingleAndNumber, PASSLENS_ROUNDED("a", "b"), kSse41),
    PASSLENS_LOW("sse", "sse2", "min", kFMin, LowPair, "order(a, b) == 0 ? a : b", kSse2),
    PASSLENS_LOW("sse", "sse2", "max", kFMax, LowPair, "order(a, b) == 2 ? a : b", kSse2),
    PASSLENS_LOW("sse", "sse2", "cmp", kFMask, LowComparison, PASSLENS_COMPARED, kSse2),
    PASSLENS_LOW("sse41", "sse41", "round", kRoundInto, LowPairAndNumber, PASSLENS_ROUNDED("b", "c"), kSse41),
    // Processors differ in their estimates, and the exact value is among those that the manuals allow.
    PASSLENS_FLOATS("sse.rcp.ps", "rcp.ps", kSingles, kReciprocals, Single, "fdiv(tofloat(1), flush(a))", kSse2),
    PASSLENS_FLOATS("sse.rsqrt.ps", "rsqrt.ps", kSingles, kReciprocalRoots, Single, "fdiv(tofloat(1), sqrt(flush(a)))", kSse2),
    PASSLENS_NARROW("sse.rcp.ss", kSingles, kReciprocal, LowSingle, "i ? a : fdiv(tofloat(1), flush(a))", kSse2),
    PASSLENS_NARROW("sse.rsqrt.ss", kSingles, kReciprocalRoot, LowSingle, "i ? a : fdiv(tofloat(1), sqrt(flush(a)))", kSse2),
    PASSLENS_FLOATS("sse41.dpps", "dp.ps", kSingles, kDotFloats, PairAndNumber,
                    "c >> i % 4 & 1 ? fadd(fadd(" PASSLENS_PRODUCT("0") ", " PASSLENS_PRODUCT("1") "), fadd(" PASSLENS_PRODUCT("2") ", " PASSLENS_PRODUCT("3") ")) : 0", kSse41),
    PASSLENS_NARROW("sse41.dppd", kDoubles, kDotFloats, PairAndNumber, "c >> i & 1 ? fadd(" PASSLENS_PRODUCT("0") ", " PASSLENS_PRODUCT("1") ") : 0", kSse41),
    PASSLENS_BOTH_WIDTHS("fma.vfmaddsub.ps", kSingles, kFusedAddAndSubtract, Fused, "fma(a, b, i % 2 ? c : c ^ 1 << w - 1)", kFma),
    PASSLENS_BOTH_WIDTHS("fma.vfmaddsub.pd", kDoubles, kFusedAddAndSubtract, Fused, "fma(a, b, i % 2 ? c : c ^ 1 << w - 1)", kFma),
    PASSLENS_ORDER("eq", "2"),
    PASSLENS_ORDER("lt", "1"),
    PASSLENS_ORDER("le", "3"),
    PASSLENS_ORDER("gt", "4"),
    PASSLENS_ORDER("ge", "6"),
    PASSLENS_ORDER("neq", "13"),

    PASSLENS_TO_WORD("cvt", kRoundToInt, "roundeven(a)"),
    PASSLENS_TO_WORD("cvtt", kFloatToInt, "a"),
    PASSLENS_FLOATS("sse2.cvtps2dq", "cvt.ps2dq", kInts, kRoundFloatsToInts, Single, PASSLENS_INTEGER("roundeven(a)"), kSse2),
    PASSLENS_FLOATS("sse2.cvttps2dq", "cvtt.ps2dq", kInts, kFloatsToInts, Single, PASSLENS_INTEGER("a"), kSse2),
    PASSLENS_FLOATS("sse2.cvtpd2dq", "cvt.pd2dq", kInts, kRoundDoublesToInts, Narrowing, "i >= l ? 0 : " PASSLENS_INTEGER("roundeven(a)"), kSse2),
    PASSLENS_FLOATS("sse2.cvttpd2dq", "cvtt.pd2dq", kInts, kDoublesToInts, Narrowing, "i >= l ? 0 : " PASSLENS_INTEGER("a"), kSse2),
    PASSLENS_FLOATS("sse2.cvtpd2ps", "cvt.pd2.ps", kSingles, kDoublesToFloats, Narrowing, "i >= l ? 0 : convert(a, 64, 32)", kSse2),
    PASSLENS_NARROW("sse2.cvtsd2ss", kSingles, kNarrowInto, LowPair, "i ? a : convert(b, 64, 32)", kSse2),
    PASSLENS_NARROW("vcvtps2ph.128", kShorts, kFloatsToHalves, NarrowingAndNumber, PASSLENS_TO_HALF, kF16c),
    PASSLENS_WIDE("vcvtps2ph.256", kShorts, kFloatsToHalves, NarrowingAndNumber, PASSLENS_TO_HALF, kF16c),

    PASSLENS_INTEGERS("sse2", "pavg.b", "", kBytes, kVAverage, CommutingPair, "a + b + 1 >> 1", kSse2),
    PASSLENS_INTEGERS("sse2", "pavg.w", "", kShorts, kVAverage, CommutingPair, "a + b + 1 >> 1", kSse2),
    PASSLENS_INTEGERS("sse2", "pmulh.w", "", kShorts, kVMulHighSigned, CommutingPair, "A * B >> 16", kSse2),
    PASSLENS_INTEGERS("sse2", "pmulhu.w", "", kShorts, kVMulHighUnsigned, CommutingPair, "a * b >> 16", kSse2),
    PASSLENS_INTEGERS("sse2", "pmadd.wd", "", kInts, kVMulAdd, CommutingPair, "sum(2, A[2*i+j] * B[2*i+j])", kSse2),
    PASSLENS_INTEGERS("sse2", "psad.bw", "", kLongs, kVSumDifferences, CommutingPair, "sum(8, abs(a[8*i+j] - b[8*i+j]))", kSse2),
    PASSLENS_INTEGERS("ssse3", "pmul.hr.sw", ".128", kShorts, kVMulFractions, CommutingPair, "roundshift(A * B, -15)", kSsse3),
    PASSLENS_INTEGERS("ssse3", "pmadd.ub.sw", ".128", kShorts, kVMulAddBytes, Pair, "ssat(sum(2, a[2*i+j] * B[2*i+j]))", kSsse3),
    PASSLENS_INTEGERS("ssse3", "phadd.w", ".128", kShorts, kAddPairs, Pair, PASSLENS_NEIGHBOURS("a", " + "), kSsse3),
    PASSLENS_INTEGERS("ssse3", "phadd.d", ".128", kInts, kAddPairs, Pair, PASSLENS_NEIGHBOURS("a", " + "), kSsse3),
    PASSLENS_INTEGERS("ssse3", "phadd.sw", ".128", kShorts, kAddPairsSigned, Pair, "ssat(" PASSLENS_NEIGHBOURS("A", " + ") ")", kSsse3),
    PASSLENS_INTEGERS("ssse3", "phsub.w", ".128", kShorts, kSubPairs, Pair, PASSLENS_NEIGHBOURS("a", " - "), kSsse3),
    PASSLENS_INTEGERS("ssse3", "phsub.d", ".128", kInts, kSubPairs, Pair, PASSLENS_NEIGHBOURS("a", " - "), kSsse3),
    PASSLENS_INTEGERS("ssse3", "phsub.sw", ".128", kShorts, kSubPairsSigned, Pair, "ssat(" PASSLENS_NEIGHBOURS("A", " - ") ")", kSsse3),
    PASSLENS_INTEGERS("ssse3", "psign.b", ".128", kBytes, kTakeSign, Pair, "B < 0 ? -a : b ? a : 0", kSsse3),
    PASSLENS_INTEGERS("ssse3", "psign.w", ".128", kShorts, kTakeSign, Pair, "B < 0 ? -a : b ? a : 0", kSsse3),
    PASSLENS_INTEGERS("ssse3", "psign.d", ".128", kInts, kTakeSign, Pair, "B < 0 ? -a : b ? a : 0", kSsse3),
    PASSLENS_INTEGERS("sse41", "mpsadbw", "", kShorts, kSlideDifferences, PairAndNumber,
                      "sum(4, abs(a[i/8*16 + (c >> i/8*3 & 4) + i%8 + j] - b[i/8*16 + (c >> i/8*3 & 3) * 4 + j]))", kSse41),
    PASSLENS_NARROW("sse41.phminposuw", kShorts, kFindLeast, Single, "i == 0 ? least(8, a[j]) : i == 1 ? least(8, a[j] * 8 + j) % 8 : 0", kSse41),
    PASSLENS_NARROW("pclmulqdq", kLongs, kMulCarryless, PairAndNumber, "clmul(a[c & 1], b[c >> 4 & 1]) >> 64 * i", kPclmul),
    PASSLENS_SHIFTS("psll", "w", kShorts, kVShl, "a <<"),
    PASSLENS_SHIFTS("psll", "d", kInts, kVShl, "a <<"),
    PASSLENS_SHIFTS("psll", "q", kLongs, kVShl, "a <<"),
    PASSLENS_SHIFTS("psrl", "w", kShorts, kVShr, "a >>"),
    PASSLENS_SHIFTS("psrl", "d", kInts, kVShr, "a >>"),
    PASSLENS_SHIFTS("psrl", "q", kLongs, kVShr, "a >>"),
    PASSLENS_SHIFTS("psra", "w", kShorts, kVSar, "A >>"),
    PASSLENS_SHIFTS("psra", "d", kInts, kVSar, "A >>"),
    PASSLENS_BOTH_WIDTHS("avx2.psllv.d", kInts, kVShlEach, Pair, "a << b", kAvx2),
    PASSLENS_BOTH_WIDTHS("avx2.psllv.q", kLongs, kVShlEach, Pair, "a << b", kAvx2),
    PASSLENS_BOTH_WIDTHS("avx2.psrlv.d", kInts, kVShrEach, Pair, "a >> b", kAvx2),
    PASSLENS_BOTH_WIDTHS("avx2.psrlv.q", kLongs, kVShrEach, Pair, "a >> b", kAvx2),
    PASSLENS_BOTH_WIDTHS("avx2.psrav.d", kInts, kVSarEach, Pair, "A >> b", kAvx2),

    PASSLENS_INTEGERS("sse2", "packsswb", ".128", kBytes, kPackSigned, Pair, "ssat" PASSLENS_PACKING, kSse2),
    PASSLENS_INTEGERS("sse2", "packssdw", ".128", kShorts, kPackSigned, Pair, "ssat" PASSLENS_PACKING, kSse2),
    PASSLENS_INTEGERS("sse2", "packuswb", ".128", kBytes, kPackUnsigned, Pair, "usat" PASSLENS_PACKING, kSse2),
    PASSLENS_INTEGERS("sse41", "packusdw", "", kShorts, kPackUnsigned, Pair, "usat" PASSLENS_PACKING, kSse41),
    PASSLENS_INTEGERS("ssse3", "pshuf.b", ".128", kBytes, kPermuteBytes, Pair, "B < 0 ? 0 : a[i/16*16 + b%16]", kSsse3),
    PASSLENS_INTEGERS("sse41", "pblendvb", "", kBytes, kBlendBytesBy, Blend, "C < 0 ? b : a", kSse41),
    PASSLENS_FLOATS("sse41.blendvps", "blendv.ps", kSingles, kBlendLanesBy, Blend, "C < 0 ? b : a", kSse41),
    PASSLENS_FLOATS("sse41.blendvpd", "blendv.pd", kDoubles, kBlendLanesBy, Blend, "C < 0 ? b : a", kSse41),
    PASSLENS_NARROW("sse41.insertps", kSingles, kInsertFloat, PairAndNumber, "c >> i & 1 ? 0 : i == (c >> 4 & 3) ? b[c >> 6] : a", kSse41),
    PASSLENS_BOTH_WIDTHS("avx.vpermilvar.ps", kSingles, kPermuteFloatsBy, Pair, "a[i/4*4 + b%4]", kAvx),
    PASSLENS_BOTH_WIDTHS("avx.vpermilvar.pd", kDoubles, kPermuteFloatsBy, Pair, "a[i/2*2 + b/2%2]", kAvx),
    PASSLENS_WIDE("avx2.permd", kInts, kPermuteAllInts, CrossedPair, "a[b%8]", kAvx2),
    PASSLENS_WIDE("avx2.permps", kSingles, kPermuteAllFloats, CrossedPair, "a[b%8]", kAvx2),
    PASSLENS_INTEGERS("sse2", "pmovmskb", ".128", kInts, kByteSigns, SignsToWord, "sum(l, (A[j] < 0) << j)", kSse2),
    PASSLENS_FLOATS("sse.movmsk.ps", "movmsk.ps", kInts, kLaneSigns, SignsToWord, "sum(l, (A[j] < 0) << j)", kSse2),
    PASSLENS_FLOATS("sse2.movmsk.pd", "movmsk.pd", kInts, kLaneSigns, SignsToWord, "sum(l, (A[j] < 0) << j)", kSse2),
    PASSLENS_TESTS("z", PASSLENS_ANY("a[j] & b[j]") " == 0", PASSLENS_ANY("(A[j] & B[j]) < 0") " == 0"),
    PASSLENS_TESTS("c", PASSLENS_ANY("~a[j] & b[j]") " == 0", PASSLENS_ANY("(~A[j] & B[j]) < 0") " == 0"),
    PASSLENS_TESTS("nzc", PASSLENS_ANY("a[j] & b[j]") " && " PASSLENS_ANY("~a[j] & b[j]"),
                   PASSLENS_ANY("(A[j] & B[j]) < 0") " && " PASSLENS_ANY("(~A[j] & B[j]) < 0")),

    PASSLENS_FLOATS("sse3.ldu.dq", "ldu.dq", kBytes, kLoadUnaligned, Load, "m[i]", kSse3),
    PASSLENS_MASKED("avx", "ps", kSingles, kInts, kAvx),
    PASSLENS_MASKED("avx", "pd", kDoubles, kLongs, kAvx),
    PASSLENS_MASKED("avx2", "d", kInts, kInts, kAvx2),
    PASSLENS_MASKED("avx2", "q", kLongs, kLongs, kAvx2),
    PASSLENS_GATHER("d.d", kInts, "4"),
    PASSLENS_GATHER("d.ps", kSingles, "4"),
    PASSLENS_GATHER("d.q", kLongs, "2"),
    PASSLENS_GATHER("d.pd", kDoubles, "2"),
    PASSLENS_GATHER("q.d", kInts, "2"),
    PASSLENS_GATHER("q.ps", kSingles, "2"),
    PASSLENS_GATHER("q.q", kLongs, "2"),
    PASSLENS_GATHER("q.pd", kDoubles, "2"),

    PASSLENS_WORDS("bmi.bextr", kExtractField, Words, "a >> b % 256 & (1 << b / 256 % 256) - 1", kBmi),
    PASSLENS_WORDS("bmi.bzhi", kKeepLowBits, Words, "a & (1 << b % 256) - 1", kBmi2),
    PASSLENS_WORDS("bmi.pdep", kDeposit, WordsMaskLast, "sum(w, (b >> j & a >> popcount(b & (1 << j) - 1) & 1) << j)", kBmi2),
    PASSLENS_WORDS("bmi.pext", kCompress, WordsMaskLast, "sum(w, ((a & b) >> j & 1) << popcount(b & (1 << j) - 1))", kBmi2),
    PASSLENS_CHECKSUM("32.8", kInts, "8"),
    PASSLENS_CHECKSUM("32.16", kInts, "16"),
    PASSLENS_CHECKSUM("32.32", kInts, "32"),
    PASSLENS_CHECKSUM("64.64", kLongs, "64"),
    PASSLENS_CARRIES("32"),
    PASSLENS_CARRIES("64"),

    PASSLENS_NARROW("sse.sfence", kNothing, kStoreFence, Bare, "0", 0),
    PASSLENS_NARROW("sse2.lfence", kNothing, kLoadFence, Bare, "0", 0),
    PASSLENS_NARROW("sse2.mfence", kNothing, kFence, Bare, "0", 0),
    PASSLENS_NARROW("sse2.clflush", kNothing, kFlushLine, OnAddress, "0", 0),
    PASSLENS_NARROW("avx.vzeroupper", kNothing, kClearUpperHalves, ClearsVectors, "0", kAvx),
    PASSLENS_NARROW("avx.vzeroall", kNothing, kClearAll, ClearsVectors, "0", kAvx),
    PASSLENS_NARROW("rdtsc", kLongs, kReadCycles, Counter, "0", 0),
    // The interpreter has only the usual rounding, so these have no formula.
    PASSLENS_NARROW("sse.ldmxcsr", kNothing, kLoadControl, OnAddress, nullptr, kSse2),
    PASSLENS_NARROW("sse.stmxcsr", kNothing, kStoreControl, OnAddress, nullptr, kSse2),
};
// clang-format on

}  // namespace

const IntrinsicTable kIntrinsics = {"llvm.x86.", kRows, featureName};

}  // namespace passlens::x86
