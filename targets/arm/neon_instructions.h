// The opcodes for vectors, as further rows of the table in instructions.h.
//
// After an operand's number: v shows a vector's lanes, b its bytes, and B all 16 of them; N is the half that a widening
// or narrowing instruction works on, W the whole vector of wide lanes, and L the sums of neighbours; e and g are the
// lane whose number is the operand's modifier; S is a scalar of a lane's size, and D one of twice that; m is the
// immediate of `movi`. Alone in braces: u is the lanes' sign, high marks the upper half, T is a wide lane's bits,
// across is v or, for two lanes, p; group and bytes list the registers that follow the operands.
#pragma once

#include <cstdint>

namespace passlens::arm {

// A vector instruction's size is 16. Its `condition` is the logarithm of its narrower lanes' bytes, plus these.
constexpr uint8_t kLaneSizeMask = 3;
// On ARMv7 it is a scalar instruction, made once for each lane, since those round as IEEE says.
constexpr uint8_t kEachLane = 0x10;
constexpr uint8_t kUnsignedLanes = 0x20;
// It works on 64 bits only.
constexpr uint8_t kHalfWidth = 0x40;
// Its narrow lanes are in the upper half.
constexpr uint8_t kUpperHalf = 0x80;

// clang-format off
#define PASSLENS_NEON_OPCODES(X) \
  X(VAdd, "add {0v}, {1v}, {2v}", "vadd.i{t} {0}, {1}, {2}", "duu", 0, "Adds integer lanes.") \
  X(VSub, "sub {0v}, {1v}, {2v}", "vsub.i{t} {0}, {1}, {2}", "duu", 0, "Subtracts integer lanes.") \
  X(VMul, "mul {0v}, {1v}, {2v}", "vmul.i{t} {0}, {1}, {2}", "duu", 0, "Multiplies integer lanes.") \
  X(VMulAdd, "mla {0v}, {1v}, {2v}", "vmla.i{t} {0}, {1}, {2}", "xuu", 0, "Adds the products of integer lanes.") \
  X(VMulSub, "mls {0v}, {1v}, {2v}", "vmls.i{t} {0}, {1}, {2}", "xuu", 0, "Subtracts the products of integer lanes.") \
  X(VAnd, "and {0b}, {1b}, {2b}", "vand {0}, {1}, {2}", "duu", 0, "Bitwise and of vectors.") \
  X(VOr, "orr {0b}, {1b}, {2b}", "vorr {0}, {1}, {2}", "duu", 0, "Bitwise or of vectors.") \
  X(VXor, "eor {0b}, {1b}, {2b}", "veor {0}, {1}, {2}", "duu", 0, "Bitwise exclusive or of vectors.") \
  X(VAndNot, "bic {0b}, {1b}, {2b}", "vbic {0}, {1}, {2}", "duu", 0, "Clears the bits that the last vector has set.") \
  X(VOrNot, "orn {0b}, {1b}, {2b}", "vorn {0}, {1}, {2}", "duu", 0, "Sets the bits that the last vector has clear.") \
  X(VNot, "mvn {0b}, {1b}", "vmvn {0}, {1}", "du", 0, "Flips every bit of a vector.") \
  X(VBlend, "bsl {0b}, {1b}, {2b}", "vbsl {0}, {1}, {2}", "xuu", 0, "Replaces a mask's ones by the bits of one vector, and its zeros by those of another.") \
  X(VInsertIf, "bit {0b}, {1b}, {2b}", "vbit {0}, {1}, {2}", "xuu", 0, "Copies the bits where a mask has ones.") \
  X(VInsertUnless, "bif {0b}, {1b}, {2b}", "vbif {0}, {1}, {2}", "xuu", 0, "Copies the bits where a mask has zeros.") \
  X(VNeg, "neg {0v}, {1v}", "vneg.s{t} {0}, {1}", "du", 0, "Negates integer lanes.") \
  X(VAbs, "abs {0v}, {1v}", "vabs.s{t} {0}, {1}", "du", 0, "Takes each lane's magnitude.") \
  X(VNegSaturate, "sqneg {0v}, {1v}", "vqneg.s{t} {0}, {1}", "du", 0, "Negates lanes, saturating.") \
  X(VAbsSaturate, "sqabs {0v}, {1v}", "vqabs.s{t} {0}, {1}", "du", 0, "Takes each lane's magnitude, saturating.") \
  X(VCountOnes, "cnt {0b}, {1b}", "vcnt.8 {0}, {1}", "du", 0, "Counts the ones in each byte.") \
  X(VLeadingZeros, "clz {0v}, {1v}", "vclz.i{t} {0}, {1}", "du", 0, "Counts each lane's leading zeros.") \
  X(VLeadingSigns, "cls {0v}, {1v}", "vcls.s{t} {0}, {1}", "du", 0, "Counts the bits after each lane's sign that repeat it.") \
  X(VReverseBits, "rbit {0b}, {1b}", "", "du", 0, "Reverses the bits of each byte.") \
  X(VMin, "{u}min {0v}, {1v}, {2v}", "vmin.{u}{t} {0}, {1}, {2}", "duu", 0, "Keeps the lesser of signed (s) or unsigned (u) lanes.") \
  X(VMax, "{u}max {0v}, {1v}, {2v}", "vmax.{u}{t} {0}, {1}, {2}", "duu", 0, "Keeps the greater of signed (s) or unsigned (u) lanes.") \
  X(VAddSaturate, "{u}qadd {0v}, {1v}, {2v}", "vqadd.{u}{t} {0}, {1}, {2}", "duu", 0, "Adds signed (s) or unsigned (u) lanes, saturating.") \
  X(VSubSaturate, "{u}qsub {0v}, {1v}, {2v}", "vqsub.{u}{t} {0}, {1}, {2}", "duu", 0, "Subtracts signed (s) or unsigned (u) lanes, saturating.") \
  X(VAverage, "{u}rhadd {0v}, {1v}, {2v}", "vrhadd.{u}{t} {0}, {1}, {2}", "duu", 0, "Averages signed (s) or unsigned (u) lanes, rounding up.") \
  X(VHalvingAdd, "{u}hadd {0v}, {1v}, {2v}", "vhadd.{u}{t} {0}, {1}, {2}", "duu", 0, "Averages signed (s) or unsigned (u) lanes, rounding down.") \
  X(VHalvingSub, "{u}hsub {0v}, {1v}, {2v}", "vhsub.{u}{t} {0}, {1}, {2}", "duu", 0, "Takes half the difference of signed (s) or unsigned (u) lanes.") \
  X(VDifference, "{u}abd {0v}, {1v}, {2v}", "vabd.{u}{t} {0}, {1}, {2}", "duu", 0, "Takes the distance between signed (s) or unsigned (u) lanes.") \
  X(VDifferenceAdd, "{u}aba {0v}, {1v}, {2v}", "vaba.{u}{t} {0}, {1}, {2}", "xuu", 0, "Adds the distance between signed (s) or unsigned (u) lanes.") \
  X(VFractionMul, "sqdmulh {0v}, {1v}, {2v}", "vqdmulh.s{t} {0}, {1}, {2}", "duu", 0, "Keeps the high half of twice the lanes' product, saturating.") \
  X(VRoundFractionMul, "sqrdmulh {0v}, {1v}, {2v}", "vqrdmulh.s{t} {0}, {1}, {2}", "duu", 0, "Keeps the rounded high half of twice the lanes' product, saturating.") \
  X(VPolynomialMul, "pmul {0b}, {1b}, {2b}", "vmul.p8 {0}, {1}, {2}", "duu", 0, "Multiplies bytes without carries.") \
  X(VDot, "{u}dot {0v}, {1b}, {2b}", "", "xuu", 0, "Adds to each lane the four products of its signed (s) or unsigned (u) bytes.") \
  X(VShl, "shl {0v}, {1v}, {2}", "vshl.i{t} {0}, {1}, {2}", "duu", 0, "Shifts lanes left.") \
  X(VShr, "{u}shr {0v}, {1v}, {2}", "vshr.{u}{t} {0}, {1}, {2}", "duu", 0, "Shifts signed (s) or unsigned (u) lanes right.") \
  X(VShrAdd, "{u}sra {0v}, {1v}, {2}", "vsra.{u}{t} {0}, {1}, {2}", "xuu", 0, "Adds signed (s) or unsigned (u) lanes that are shifted right.") \
  X(VRoundShr, "{u}rshr {0v}, {1v}, {2}", "vrshr.{u}{t} {0}, {1}, {2}", "duu", 0, "Shifts signed (s) or unsigned (u) lanes right, rounding.") \
  X(VRoundShrAdd, "{u}rsra {0v}, {1v}, {2}", "vrsra.{u}{t} {0}, {1}, {2}", "xuu", 0, "Adds signed (s) or unsigned (u) lanes that are shifted right and rounded.") \
  X(VShlInsert, "sli {0v}, {1v}, {2}", "vsli.{t} {0}, {1}, {2}", "xuu", 0, "Shifts lanes left, keeping the result's own bits below them.") \
  X(VShrInsert, "sri {0v}, {1v}, {2}", "vsri.{t} {0}, {1}, {2}", "xuu", 0, "Shifts lanes right, keeping the result's own bits above them.") \
  X(VShlToUnsigned, "sqshlu {0v}, {1v}, {2}", "vqshlu.s{t} {0}, {1}, {2}", "duu", 0, "Shifts signed lanes left, saturating to unsigned ones.") \
  X(VShift, "{u}shl {0v}, {1v}, {2v}", "vshl.{u}{t} {0}, {1}, {2}", "duu", 0, "Shifts signed (s) or unsigned (u) lanes left, or right for a negative count.") \
  X(VRoundShift, "{u}rshl {0v}, {1v}, {2v}", "vrshl.{u}{t} {0}, {1}, {2}", "duu", 0, "Shifts signed (s) or unsigned (u) lanes left, or right with rounding for a negative count.") \
  X(VShiftSaturate, "{u}qshl {0v}, {1v}, {2v}", "vqshl.{u}{t} {0}, {1}, {2}", "duu", 0, "Shifts signed (s) or unsigned (u) lanes left, saturating, or right for a negative count.") \
  X(VRoundShiftSaturate, "{u}qrshl {0v}, {1v}, {2v}", "vqrshl.{u}{t} {0}, {1}, {2}", "duu", 0, "Shifts signed (s) or unsigned (u) lanes left, saturating, or right with rounding for a negative count.") \
  X(VEqual, "cmeq {0v}, {1v}, {2v}", "vceq.i{t} {0}, {1}, {2}", "duu", 0, "Gives all ones in the lanes that are equal.") \
  X(VGreater, "cmgt {0v}, {1v}, {2v}", "vcgt.s{t} {0}, {1}, {2}", "duu", 0, "Gives all ones in the lanes that are greater, signed.") \
  X(VAtLeast, "cmge {0v}, {1v}, {2v}", "vcge.s{t} {0}, {1}, {2}", "duu", 0, "Gives all ones in the lanes that are not less, signed.") \
  X(VHigher, "cmhi {0v}, {1v}, {2v}", "vcgt.u{t} {0}, {1}, {2}", "duu", 0, "Gives all ones in the lanes that are greater, unsigned.") \
  X(VHigherOrSame, "cmhs {0v}, {1v}, {2v}", "vcge.u{t} {0}, {1}, {2}", "duu", 0, "Gives all ones in the lanes that are not less, unsigned.") \
  X(VFEqual, "fcmeq {0v}, {1v}, {2v}", "", "duu", 0, "Gives all ones in the float lanes that are equal.") \
  X(VFGreater, "fcmgt {0v}, {1v}, {2v}", "", "duu", 0, "Gives all ones in the float lanes that are greater.") \
  X(VFAtLeast, "fcmge {0v}, {1v}, {2v}", "", "duu", 0, "Gives all ones in the float lanes that are greater or equal.") \
  X(VNegative, "cmlt {0v}, {1v}, #0", "vclt.s{t} {0}, {1}, #0", "du", 0, "Gives all ones in the lanes that are negative.") \
  X(VTest, "cmtst {0v}, {1v}, {2v}", "vtst.{t} {0}, {1}, {2}", "duu", 0, "Gives all ones in the lanes that have a set bit in common.") \
  X(VFAbsGreater, "facgt {0v}, {1v}, {2v}", "vacgt.f{t} {0}, {1}, {2}", "duu", 0, "Gives all ones in the float lanes whose magnitude is greater.") \
  X(VFAbsAtLeast, "facge {0v}, {1v}, {2v}", "vacge.f{t} {0}, {1}, {2}", "duu", 0, "Gives all ones in the float lanes whose magnitude is greater or equal.") \
  X(VFDifference, "fabd {0v}, {1v}, {2v}", "vabd.f{t} {0}, {1}, {2}", "duu", 0, "Takes the distance between floats.") \
  X(VReciprocal, "frecpe {0v}, {1v}", "vrecpe.f{t} {0}, {1}", "du", 0, "Estimates a reciprocal, to 8 bits.") \
  X(VReciprocalStep, "frecps {0v}, {1v}, {2v}", "vrecps.f{t} {0}, {1}, {2}", "duu", 0, "Gives 2 minus the product, which refines a reciprocal.") \
  X(VReciprocalRoot, "frsqrte {0v}, {1v}", "vrsqrte.f{t} {0}, {1}", "du", 0, "Estimates the reciprocal of a square root, to 8 bits.") \
  X(VReciprocalRootStep, "frsqrts {0v}, {1v}, {2v}", "vrsqrts.f{t} {0}, {1}, {2}", "duu", 0, "Gives half of 3 minus the product, which refines the reciprocal of a square root.") \
  X(VToNearest, "fcvtn{u} {0r}, {1v}", "", "du", 0, "Converts floats to the nearest signed (s) or unsigned (u) integers, and ties to even.") \
  X(VToNearestAway, "fcvta{u} {0r}, {1v}", "", "du", 0, "Converts floats to the nearest signed (s) or unsigned (u) integers, and ties away from zero.") \
  X(VToFloor, "fcvtm{u} {0r}, {1v}", "", "du", 0, "Converts floats to signed (s) or unsigned (u) integers, rounding down.") \
  X(VToCeiling, "fcvtp{u} {0r}, {1v}", "", "du", 0, "Converts floats to signed (s) or unsigned (u) integers, rounding up.") \
  X(VToFixed, "fcvtz{u} {0v}, {1v}, {2}", "vcvt.{u}32.f32 {0}, {1}, {2}", "duu", 0, "Converts floats to signed (s) or unsigned (u) fixed-point numbers.") \
  X(VFromFixed, "{u}cvtf {0v}, {1v}, {2}", "vcvt.f32.{u}32 {0}, {1}, {2}", "duu", 0, "Converts signed (s) or unsigned (u) fixed-point numbers to floats.") \
  X(VExtend, "{u}xtl{high} {0W}, {1N}", "vmovl.{u}{t} {0W}, {1N}", "du", 0, "Extends half of the signed (s) or unsigned (u) lanes to twice their width.") \
  X(VShlLong, "{u}shll{high} {0W}, {1N}, {2}", "vshll.{u}{t} {0W}, {1N}, {2}", "duu", 0, "Extends half of the signed (s) or unsigned (u) lanes, and shifts them left.") \
  X(VAddLong, "{u}addl{high} {0W}, {1N}, {2N}", "vaddl.{u}{t} {0W}, {1N}, {2N}", "duu", 0, "Adds half of the signed (s) or unsigned (u) lanes, into lanes of twice the width.") \
  X(VSubLong, "{u}subl{high} {0W}, {1N}, {2N}", "vsubl.{u}{t} {0W}, {1N}, {2N}", "duu", 0, "Subtracts half of the signed (s) or unsigned (u) lanes, into lanes of twice the width.") \
  X(VAddWide, "{u}addw{high} {0W}, {1W}, {2N}", "vaddw.{u}{t} {0W}, {1W}, {2N}", "duu", 0, "Adds half of the signed (s) or unsigned (u) lanes to lanes of twice the width.") \
  X(VSubWide, "{u}subw{high} {0W}, {1W}, {2N}", "vsubw.{u}{t} {0W}, {1W}, {2N}", "duu", 0, "Subtracts half of the signed (s) or unsigned (u) lanes from lanes of twice the width.") \
  X(VMulLong, "{u}mull{high} {0W}, {1N}, {2N}", "vmull.{u}{t} {0W}, {1N}, {2N}", "duu", 0, "Multiplies half of the signed (s) or unsigned (u) lanes, into lanes of twice the width.") \
  X(VMulAddLong, "{u}mlal{high} {0W}, {1N}, {2N}", "vmlal.{u}{t} {0W}, {1N}, {2N}", "xuu", 0, "Adds the full products of half of the signed (s) or unsigned (u) lanes.") \
  X(VMulSubLong, "{u}mlsl{high} {0W}, {1N}, {2N}", "vmlsl.{u}{t} {0W}, {1N}, {2N}", "xuu", 0, "Subtracts the full products of half of the signed (s) or unsigned (u) lanes.") \
  X(VDifferenceLong, "{u}abdl{high} {0W}, {1N}, {2N}", "vabdl.{u}{t} {0W}, {1N}, {2N}", "duu", 0, "Takes the distance between half of the signed (s) or unsigned (u) lanes, into lanes of twice the width.") \
  X(VDifferenceAddLong, "{u}abal{high} {0W}, {1N}, {2N}", "vabal.{u}{t} {0W}, {1N}, {2N}", "xuu", 0, "Adds the distance between half of the signed (s) or unsigned (u) lanes to lanes of twice the width.") \
  X(VFractionMulLong, "sqdmull{high} {0W}, {1N}, {2N}", "vqdmull.s{t} {0W}, {1N}, {2N}", "duu", 0, "Gives twice the full products of half of the lanes, saturating.") \
  X(VPolynomialMulLong, "pmull{high} {0W}, {1N}, {2N}", "vmull.p8 {0W}, {1N}, {2N}", "duu", 0, "Multiplies half of the bytes without carries, into 16 bits.") \
  X(VWidenFloat, "fcvtl{high} {0W}, {1N}", "vcvt.f32.f16 {0W}, {1N}", "du", 0, "Converts half of the floats to twice their width.") \
  X(VAddNeighbours, "{u}addlp {0L}, {1v}", "vpaddl.{u}{t} {0}, {1}", "du", 0, "Adds neighbouring signed (s) or unsigned (u) lanes, into lanes of twice the width.") \
  X(VAddNeighboursTo, "{u}adalp {0L}, {1v}", "vpadal.{u}{t} {0}, {1}", "xu", 0, "Adds neighbouring signed (s) or unsigned (u) lanes to lanes of twice the width.") \
  X(VNarrow, "xtn{high} {0N}, {1W}", "vmovn.i{T} {0N}, {1W}", "du", 0, "Keeps the low half of each lane, in half of a vector.") \
  X(VNarrowSaturate, "{u}qxtn{high} {0N}, {1W}", "vqmovn.{u}{T} {0N}, {1W}", "du", 0, "Halves the width of signed (s) or unsigned (u) lanes, saturating.") \
  X(VNarrowToUnsigned, "sqxtun{high} {0N}, {1W}", "vqmovun.s{T} {0N}, {1W}", "du", 0, "Halves the width of signed lanes, saturating to unsigned ones.") \
  X(VShrNarrow, "shrn{high} {0N}, {1W}, {2}", "vshrn.i{T} {0N}, {1W}, {2}", "duu", 0, "Shifts lanes right, and keeps their low halves.") \
  X(VShrNarrowSaturate, "{u}qshrn{high} {0N}, {1W}, {2}", "vqshrn.{u}{T} {0N}, {1W}, {2}", "duu", 0, "Shifts signed (s) or unsigned (u) lanes right, and halves their width, saturating.") \
  X(VShrNarrowToUnsigned, "sqshrun{high} {0N}, {1W}, {2}", "vqshrun.s{T} {0N}, {1W}, {2}", "duu", 0, "Shifts signed lanes right, and halves their width, saturating to unsigned ones.") \
  X(VRoundNarrow, "rshrn{high} {0N}, {1W}, {2}", "vrshrn.i{T} {0N}, {1W}, {2}", "duu", 0, "Shifts lanes right, rounding, and keeps their low halves.") \
  X(VRoundNarrowSaturate, "{u}qrshrn{high} {0N}, {1W}, {2}", "vqrshrn.{u}{T} {0N}, {1W}, {2}", "duu", 0, "Shifts signed (s) or unsigned (u) lanes right, rounding, and halves their width, saturating.") \
  X(VRoundNarrowToUnsigned, "sqrshrun{high} {0N}, {1W}, {2}", "vqrshrun.s{T} {0N}, {1W}, {2}", "duu", 0, "Shifts signed lanes right, rounding, and halves their width, saturating to unsigned ones.") \
  X(VAddHigh, "addhn{high} {0N}, {1W}, {2W}", "vaddhn.i{T} {0N}, {1W}, {2W}", "duu", 0, "Adds lanes, and keeps their high halves.") \
  X(VRoundAddHigh, "raddhn{high} {0N}, {1W}, {2W}", "vraddhn.i{T} {0N}, {1W}, {2W}", "duu", 0, "Adds lanes, and keeps their rounded high halves.") \
  X(VRoundSubHigh, "rsubhn{high} {0N}, {1W}, {2W}", "vrsubhn.i{T} {0N}, {1W}, {2W}", "duu", 0, "Subtracts lanes, and keeps their rounded high halves.") \
  X(VNarrowFloat, "fcvtn{high} {0N}, {1W}", "vcvt.f16.f32 {0N}, {1W}", "du", 0, "Rounds floats to half their width.") \
  X(VPairAdd, "addp {0v}, {1v}, {2v}", "vpadd.i{t} {0}, {1}, {2}", "duu", 0, "Adds neighbouring lanes, of one vector and then of another.") \
  X(VPairMin, "{u}minp {0v}, {1v}, {2v}", "vpmin.{u}{t} {0}, {1}, {2}", "duu", 0, "Keeps the lesser of neighbouring signed (s) or unsigned (u) lanes, of one vector and then of another.") \
  X(VPairMax, "{u}maxp {0v}, {1v}, {2v}", "vpmax.{u}{t} {0}, {1}, {2}", "duu", 0, "Keeps the greater of neighbouring signed (s) or unsigned (u) lanes, of one vector and then of another.") \
  X(VFPairAdd, "faddp {0v}, {1v}, {2v}", "vpadd.f{t} {0}, {1}, {2}", "duu", 0, "Adds neighbouring floats, of one vector and then of another.") \
  X(VFPairMin, "fminp {0v}, {1v}, {2v}", "vpmin.f{t} {0}, {1}, {2}", "duu", 0, "Keeps the lesser of neighbouring floats, or a NaN.") \
  X(VFPairMax, "fmaxp {0v}, {1v}, {2v}", "vpmax.f{t} {0}, {1}, {2}", "duu", 0, "Keeps the greater of neighbouring floats, or a NaN.") \
  X(VFPairMinNumber, "fminnmp {0v}, {1v}, {2v}", "", "duu", 0, "Keeps the lesser of neighbouring floats, passing over a quiet NaN.") \
  X(VFPairMaxNumber, "fmaxnmp {0v}, {1v}, {2v}", "", "duu", 0, "Keeps the greater of neighbouring floats, passing over a quiet NaN.") \
  X(VSum, "add{across} {0S}, {1v}", "", "du", 0, "Adds all the lanes.") \
  X(VLeast, "{u}minv {0S}, {1v}", "", "du", 0, "Finds the least of all the signed (s) or unsigned (u) lanes.") \
  X(VGreatest, "{u}maxv {0S}, {1v}", "", "du", 0, "Finds the greatest of all the signed (s) or unsigned (u) lanes.") \
  X(VSumLong, "{u}addlv {0D}, {1v}", "", "du", 0, "Adds all the signed (s) or unsigned (u) lanes, into a number of twice their width.") \
  X(VFSum, "faddp {0S}, {1v}", "", "du", 0, "Adds the two floats.") \
  X(VFLeast, "fmin{across} {0S}, {1v}", "", "du", 0, "Finds the least of all the floats, or a NaN.") \
  X(VFGreatest, "fmax{across} {0S}, {1v}", "", "du", 0, "Finds the greatest of all the floats, or a NaN.") \
  X(VFLeastNumber, "fminnm{across} {0S}, {1v}", "", "du", 0, "Finds the least of all the floats, passing over quiet NaNs.") \
  X(VFGreatestNumber, "fmaxnm{across} {0S}, {1v}", "", "du", 0, "Finds the greatest of all the floats, passing over quiet NaNs.") \
  X(VImmediate, "movi {0v}, {1m}", "vmov.i{t} {0}, {1m}", "du", kIsRepeatable, "Sets every lane to a short constant.") \
  X(VNotImmediate, "mvni {0v}, {1m}", "vmvn.i{t} {0}, {1m}", "du", kIsRepeatable, "Sets every lane to a short constant with its bits flipped.") \
  X(ReadLane, "umov {0r}, {1e}", "vmov.{lane} {0}, {1e}", "du", 0, "Moves a lane to a general register.") \
  X(ReadSignedLane, "smov {0w}, {1e}", "vmov.s{t} {0}, {1e}", "du", 0, "Moves a lane to a general register, extending with its sign.") \
  X(WriteLane, "mov {0e}, {1r}", "vmov.{t} {0e}, {1}", "xu", 0, "Moves a general register to a lane.") \
  X(ReadFloatLane, "mov {0S}, {1e}", "vmov.f64 {0}, {1e}", "du", 0, "Moves a lane to a floating-point register.") \
  X(MoveLane, "mov {0e}, {1e}", "vmov.f64 {0e}, {1e}", "xu", 0, "Copies a float, or a lane, to one lane of a vector.") \
  X(MoveLow, "fmov {0d}, {1d}", "vmov.f64 {0l}, {1l}", "du", 0, "Copies the low 64 bits of a register.") \
  X(Duplicate, "dup {0v}, {1e}", "vdup.{t} {0}, {1e}", "du", 0, "Copies one lane to all.") \
  X(DuplicateGeneral, "dup {0v}, {1r}", "vdup.{t} {0}, {1}", "du", 0, "Copies a general register to all lanes.") \
  X(VReverse, "rev{2n} {0v}, {1v}", "vrev{2n}.{t} {0}, {1}", "duu", 0, "Reverses the lanes within each group of so many bits.") \
  X(VExtract, "ext {0b}, {1b}, {2b}, {3}", "vext.8 {0}, {1}, {2}, {3}", "duuu", 0, "Takes a vector's worth of bytes from a pair, starting at the given one.") \
  X(VZip, "zip{3n} {0v}, {1v}, {2v}", "", "duuu", 0, "Interleaves the low (1) or the high (2) halves of two vectors.") \
  X(VUnzip, "uzp{3n} {0v}, {1v}, {2v}", "", "duuu", 0, "Takes the even (1) or the odd (2) lanes of two vectors.") \
  X(VTranspose, "trn{3n} {0v}, {1v}, {2v}", "", "duuu", 0, "Interleaves the even (1) or the odd (2) lanes of two vectors.") \
  X(VZipBoth, "", "vzip.{t} {0}, {1}", "xx", 0, "Interleaves two vectors, leaving the low halves in one and the high halves in the other.") \
  X(VUnzipBoth, "", "vuzp.{t} {0}, {1}", "xx", 0, "Sorts the even lanes of two vectors into one, and the odd lanes into the other.") \
  X(VTransposeBoth, "", "vtrn.{t} {0}, {1}", "xx", 0, "Swaps the odd lanes of one vector with the even lanes of another.") \
  X(Lookup, "tbl {0b}, {bytes}, {1b}", "vtbl.8 {0N}, {bytes}, {1N}", "duu", 0, "Picks bytes by their numbers; one out of range gives zero.") \
  X(LookupInto, "tbx {0b}, {bytes}, {1b}", "vtbx.8 {0N}, {bytes}, {1N}", "xuu", 0, "Picks bytes by their numbers; one out of range leaves the byte as it is.") \
  X(LoadLane, "ld1 {0g}, {1}", "vld1.{t} {{{0e}}, {1}", "xu", 0, "Loads one lane.") \
  X(StoreLane, "st1 {0g}, {1}", "vst1.{t} {{{0e}}, {1}", "uu", 0, "Stores one lane.") \
  X(LoadAll, "ld1r {{{0v}}, {1}", "vld1.{t} {{{0l}[], {0h}[]}, {1}", "du", 0, "Loads one element into all lanes.") \
  X(LoadGroup, "ld{0n} {group}, {1}", "vld{0n}.{t} {group}, {1}", "uu", 0, "Loads vectors. With 2, 3 or 4 in its name, it deals the elements to that many in turn.") \
  X(StoreGroup, "st{0n} {group}, {1}", "vst{0n}.{t} {group}, {1}", "uu", 0, "Stores vectors. With 2, 3 or 4 in its name, it interleaves the lanes of that many.")
// clang-format on

}  // namespace passlens::arm
