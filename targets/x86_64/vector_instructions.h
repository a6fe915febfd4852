// The opcodes of SSE and AVX. Each has two forms under one number: the old one overwrites its first operand, and the
// VEX one, which a processor with AVX always gets, has a result of its own.
//
// A row's letter says which operands follow the result: B two, U one, and I and J the same and then an immediate. A row
// of V spells out both formats, of which the first is empty if there is no old form. Besides those of instructions.h,
// the fields are k, the lane size that is widened from; pair and pack, two lane sizes; half, f or i; order, a
// comparison; and xy, AT&T's suffix for the size. After an operand's number, h is half the size, n the part that is
// widened, l one integer lane and e one float.
#pragma once

// clang-format off
#define PASSLENS_X86_VECTOR_OPCODES(B, U, I, J, V) \
  V(FLoad, "{move} {0}, {1}", "du", "v{move} {0}, {1}", "du", 0, "Loads an SSE register.") \
  V(FLoadFixed, "{move} {0}, {1}", "du", "v{move} {0}, {1}", "du", kIsRepeatable, "Loads a constant into an SSE register.") \
  V(SpreadFixed, "", "du", "vbroadcast{p} {0}, {1e}", "du", kIsRepeatable, "Loads a constant into every lane.") \
  V(FStore, "{move} {0}, {1}", "uu", "v{move} {0}, {1}", "uu", 0, "Stores an SSE register.") \
  V(FClear, "xorps {0}, {0}", "d", "vxorps {0o}, {0o}, {0o}", "d", kIsRepeatable, "Sets an SSE register to zero.") \
  V(AllOnes, "pcmpeqd {0}, {0}", "d", "vpcmpeqd {0}, {0}, {0}", "d", kIsRepeatable, "Sets every bit of an SSE register.") \
  V(Transfer, "{transfer} {0}, {1}", "du", "v{transfer} {0}, {1}", "du", 0, "Moves bits between an SSE register and a general one or memory.") \
  B(FAdd, "add{p}", "Adds floats.") \
  B(FSub, "sub{p}", "Subtracts floats.") \
  B(FMul, "mul{p}", "Multiplies floats.") \
  B(FDiv, "div{p}", "Divides floats.") \
  B(FMin, "min{p}", "Keeps the first float if it is less, else the second.") \
  B(FMax, "max{p}", "Keeps the first float if it is greater, else the second.") \
  V(FAnd, "andps {0}, {1}", "xu", "vandps {0}, {1}, {2}", "duu", 0, "Bitwise and of floats.") \
  V(FAndNot, "andnps {0}, {1}", "xu", "vandnps {0}, {1}, {2}", "duu", 0, "Bitwise and of floats, with the first flipped.") \
  V(FOr, "orps {0}, {1}", "xu", "vorps {0}, {1}, {2}", "duu", 0, "Bitwise or of floats.") \
  V(FXor, "xorps {0}, {1}", "xu", "vxorps {0}, {1}, {2}", "duu", 0, "Bitwise exclusive or of floats.") \
  V(Fused, "", "xuU", "vf{fused}{p} {0}, {1}, {2}", "xuU", 0, "Multiplies and adds with one rounding. The digits say which operands are the factors, and then the addend.") \
  V(Sqrt, "sqrt{p} {0}, {0}", "x", "vsqrt{p} {0}, {1}, {1}", "du", 0, "Takes a square root.") \
  U(SqrtLanes, "sqrt{p}", "Takes each lane's square root.") \
  V(Round, "round{p} {0}, {0}, {1}", "xu", "vround{p} {0}, {1}, {1}, {2}", "duu", 0, "Rounds to a whole number, in the direction that the constant says.") \
  J(RoundLanes, "round{p}", "Rounds each lane to a whole number, in the direction that the constant says.") \
  V(FCompare, "ucomi{p} {0}, {1}", "uU", "vucomi{p} {0}, {1}", "uU", kWritesFlags, "Compares floats; a NaN sets the parity flag.") \
  B(FMask, "cmp{order}{p}", "Compares float lanes, giving all ones or zeros in each.") \
  V(FSelect, "j{n} 2f;movaps {0}, {1};2:", "xu", "j{n} 2f;vmovaps {0}, {1};2:", "xu", kReadsFlags, "Copies an SSE register if the condition holds.") \
  V(IntToFloat, "pxor {0}, {0};cvtsi2{p}{s} {0}, {1}", "dU", "vpxor {0}, {0}, {0};vcvtsi2{p}{s} {0}, {0}, {1}", "dU", 0, "Converts a signed integer to a float.") \
  V(FloatToInt, "cvtt{p}2si {0}, {1}", "du", "vcvtt{p}2si {0}, {1}", "du", 0, "Converts a float to a signed integer, toward zero.") \
  V(RoundToInt, "cvt{p}2si {0}, {1}", "du", "vcvt{p}2si {0}, {1}", "du", 0, "Converts a float to a signed integer, in the current rounding mode.") \
  V(Widen, "cvtss2sd {0}, {0}", "x", "vcvtss2sd {0}, {1}, {1}", "du", 0, "Converts a float to a double.") \
  V(Narrow, "cvtsd2ss {0}, {0}", "x", "vcvtsd2ss {0}, {1}, {1}", "du", 0, "Rounds a double to a float.") \
  U(IntsToFloats, "cvtdq2ps", "Converts integers to floats.") \
  U(FloatsToInts, "cvttps2dq", "Converts floats to integers, toward zero.") \
  V(IntsToDoubles, "cvtdq2pd {0}, {1h}", "dU", "vcvtdq2pd {0}, {1h}", "dU", 0, "Converts the low integers to doubles.") \
  V(FloatsToDoubles, "cvtps2pd {0}, {1h}", "dU", "vcvtps2pd {0}, {1h}", "dU", 0, "Converts the low floats to doubles.") \
  V(DoublesToInts, "cvttpd2dq {0o}, {1}", "dU", "vcvttpd2dq{xy} {0o}, {1}", "dU", 0, "Converts doubles to integers in the low lanes, toward zero.") \
  V(DoublesToFloats, "cvtpd2ps {0o}, {1}", "dU", "vcvtpd2ps{xy} {0o}, {1}", "dU", 0, "Rounds doubles to floats in the low lanes.") \
  V(HalvesToFloats, "", "dU", "vcvtph2ps {0}, {1h}", "dU", 0, "Converts the low 16-bit floats to floats.") \
  V(FloatsToHalves, "", "duu", "vcvtps2ph {0o}, {1}, {2}", "duu", 0, "Rounds floats to 16-bit floats in the low lanes.") \
  B(VAnd, "pand", "Bitwise and of whole registers.") \
  B(VAndNot, "pandn", "Bitwise and of whole registers, with the first flipped.") \
  B(VOr, "por", "Bitwise or of whole registers.") \
  B(VXor, "pxor", "Bitwise exclusive or of whole registers.") \
  B(VAdd, "padd{l}", "Adds integer lanes.") \
  B(VSub, "psub{l}", "Subtracts integer lanes.") \
  B(VAddSigned, "padds{l}", "Adds signed lanes, saturating.") \
  B(VAddUnsigned, "paddus{l}", "Adds unsigned lanes, saturating.") \
  B(VSubSigned, "psubs{l}", "Subtracts signed lanes, saturating.") \
  B(VSubUnsigned, "psubus{l}", "Subtracts unsigned lanes, saturating.") \
  B(VMinSigned, "pmins{l}", "Keeps the lesser of signed lanes.") \
  B(VMaxSigned, "pmaxs{l}", "Keeps the greater of signed lanes.") \
  B(VMinUnsigned, "pminu{l}", "Keeps the lesser of unsigned lanes.") \
  B(VMaxUnsigned, "pmaxu{l}", "Keeps the greater of unsigned lanes.") \
  U(VAbs, "pabs{l}", "Takes each lane's magnitude.") \
  B(VAverage, "pavg{l}", "Averages unsigned lanes, rounding up.") \
  B(VMul, "pmull{l}", "Multiplies lanes, keeping the low halves.") \
  B(VMulHighSigned, "pmulhw", "Multiplies signed 16-bit lanes, keeping the high halves.") \
  B(VMulHighUnsigned, "pmulhuw", "Multiplies unsigned 16-bit lanes, keeping the high halves.") \
  B(VMulEvenSigned, "pmuldq", "Multiplies the even 32-bit lanes, signed, into 64-bit products.") \
  B(VMulEven, "pmuludq", "Multiplies the even 32-bit lanes, unsigned, into 64-bit products.") \
  B(VMulAdd, "pmaddwd", "Multiplies signed 16-bit lanes, and adds neighbouring products into 32-bit lanes.") \
  B(VSumDifferences, "psadbw", "Adds up the absolute differences of each eight bytes.") \
  V(VShl, "psll{l} {0}, {1o}", "xu", "vpsll{l} {0}, {1}, {2o}", "duu", 0, "Shifts all lanes left.") \
  V(VShr, "psrl{l} {0}, {1o}", "xu", "vpsrl{l} {0}, {1}, {2o}", "duu", 0, "Shifts all lanes right, filling with zeros.") \
  V(VSar, "psra{l} {0}, {1o}", "xu", "vpsra{l} {0}, {1}, {2o}", "duu", 0, "Shifts all lanes right, filling with the sign.") \
  B(VShlEach, "psllv{l}", "Shifts each lane left by its own amount.") \
  B(VShrEach, "psrlv{l}", "Shifts each lane right by its own amount, filling with zeros.") \
  B(VSarEach, "psrav{l}", "Shifts each lane right by its own amount, filling with the sign.") \
  B(VEqual, "pcmpeq{l}", "Gives all ones in the lanes that are equal.") \
  B(VGreater, "pcmpgt{l}", "Gives all ones in the lanes that are greater, signed.") \
  V(VZeroExtend, "pmovzx{k}{l} {0}, {1n}", "dU", "vpmovzx{k}{l} {0}, {1n}", "dU", 0, "Extends the low lanes with zeros.") \
  V(VSignExtend, "pmovsx{k}{l} {0}, {1n}", "dU", "vpmovsx{k}{l} {0}, {1n}", "dU", 0, "Extends the low lanes with their signs.") \
  B(PackSigned, "packss{pack}", "Narrows the signed lanes of both operands, saturating.") \
  B(PackUnsigned, "packus{pack}", "Narrows the signed lanes of both operands to unsigned ones, saturating.") \
  V(ByteSigns, "pmovmskb {0d}, {1}", "du", "vpmovmskb {0d}, {1}", "du", 0, "Gathers the top bit of each byte.") \
  V(LaneSigns, "movmsk{p} {0d}, {1}", "du", "vmovmsk{p} {0d}, {1}", "du", 0, "Gathers the sign of each lane.") \
  V(BlendBytesBy, "pblendvb {0}, {1}, {2}", "xUu", "vpblendvb {0}, {1}, {2}, {3}", "duUu", 0, "Takes the second source's bytes where the mask's have their top bit set.") \
  V(BlendLanesBy, "blendv{p} {0}, {1}, {2}", "xUu", "vblendv{p} {0}, {1}, {2}, {3}", "duUu", 0, "Takes the second source's lanes where the mask's are negative.") \
  V(LoadWhere, "", "duu", "vmaskmov{p} {0}, {1}, {2}", "duu", 0, "Loads the lanes where the mask's are negative, and clears the others.") \
  V(StoreWhere, "", "uuu", "vmaskmov{p} {0}, {1}, {2}", "uuu", 0, "Stores the lanes where the mask's are negative.") \
  I(BlendWords, "pblendw", "Takes the second source's 16-bit lanes where the constant has a bit.") \
  I(BlendInts, "pblendd", "Takes the second source's 32-bit lanes where the constant has a bit.") \
  I(BlendFloats, "blendps", "Takes the second source's floats where the constant has a bit.") \
  J(Permute, "pshufd", "Picks four 32-bit lanes in each 128 bits.") \
  J(PermuteFloats, "permilps", "Picks four floats in each 128 bits.") \
  J(PermuteLowWords, "pshuflw", "Rearranges the low four 16-bit lanes in each 128 bits.") \
  J(PermuteHighWords, "pshufhw", "Rearranges the high four 16-bit lanes in each 128 bits.") \
  B(PermuteBytes, "pshufb", "Picks bytes in each 128 bits by the second source's; a negative one gives zero.") \
  J(PermuteQuarters, "permq", "Picks four 64-bit lanes from a whole register.") \
  J(PermuteDoubles, "permpd", "Picks four doubles from a whole register.") \
  B(PermuteAllInts, "permd", "Picks 32-bit lanes from all of the second source, by the first's.") \
  B(PermuteAllFloats, "permps", "Picks floats from all of the second source, by the first's lanes.") \
  I(PermuteHalves, "perm2{half}128", "Picks two of the sources' four halves.") \
  V(InsertHalf, "", "duuu", "vinsert{half}128 {0}, {1}, {2o}, {3}", "duuu", 0, "Replaces half of a 256-bit register.") \
  V(ExtractHalf, "", "duu", "vextract{half}128 {0o}, {1}, {2}", "duu", 0, "Reads half of a 256-bit register.") \
  V(KeepLowHalf, "", "du", "vmovaps {0o}, {1o}", "du", 0, "Copies 128 bits, and clears the rest.") \
  V(KeepLowQuarter, "movq {0}, {1}", "du", "vmovq {0}, {1}", "du", 0, "Copies 64 bits, and clears the rest.") \
  V(Spread, "", "du", "vpbroadcast{l} {0}, {1l}", "du", 0, "Copies the lowest lane to all.") \
  V(SpreadFloat, "", "du", "vbroadcast{p} {0}, {1e}", "du", 0, "Copies the lowest float to all lanes.") \
  I(Shuffle, "shufps", "Picks two 32-bit lanes from each source, in each 128 bits.") \
  I(AlignBytes, "palignr", "Shifts the second source right by whole bytes, filling from the first.") \
  V(ShiftBytesUp, "pslldq {0}, {1}", "xu", "vpslldq {0}, {1}, {2}", "duu", 0, "Shifts each 128 bits left by whole bytes.") \
  V(ShiftBytesDown, "psrldq {0}, {1}", "xu", "vpsrldq {0}, {1}, {2}", "duu", 0, "Shifts each 128 bits right by whole bytes.") \
  B(InterleaveLow, "punpckl{pair}", "Interleaves the low lanes of each 128 bits.") \
  B(InterleaveHigh, "punpckh{pair}", "Interleaves the high lanes of each 128 bits.") \
  B(InterleaveLowFloats, "unpckl{p}", "Interleaves the low floats of each 128 bits.") \
  B(InterleaveHighFloats, "unpckh{p}", "Interleaves the high floats of each 128 bits.") \
  V(MergeLow, "mov{p} {0}, {1}", "xu", "vmov{p} {0}, {1}, {2}", "duu", 0, "Replaces the lowest lane.") \
  V(LoadHigh, "movhps {0}, {1q}", "xu", "vmovhps {0}, {1}, {2q}", "duu", 0, "Loads the upper 64 bits.") \
  V(ExtractLane, "pextr{l} {0}, {1}, {2}", "duu", "vpextr{l} {0}, {1}, {2}", "duu", 0, "Reads a lane.") \
  V(InsertLane, "pinsr{l} {0}, {1}, {2}", "xuu", "vpinsr{l} {0}, {1}, {2}, {3}", "duuu", 0, "Writes a lane.") \
  V(InsertFloat, "insertps {0}, {1}, {2}", "xuu", "vinsertps {0}, {1}, {2}, {3}", "duuu", 0, "Writes a float's lane, and may clear others.") \
  B(AddAndSubtract, "addsub{p}", "Subtracts in the even lanes and adds in the odd ones.") \
  B(AddFloatPairs, "hadd{p}", "Adds neighbouring floats of both sources.") \
  B(SubFloatPairs, "hsub{p}", "Subtracts neighbouring floats of both sources.") \
  V(FusedAddAndSubtract, "", "xuU", "vf{alternating}{p} {0}, {1}, {2}", "xuU", 0, "Multiplies, and subtracts and adds in alternate lanes, with one rounding.") \
  I(DotFloats, "dp{p}", "Adds up the products of the lanes that the constant names.") \
  U(Reciprocals, "rcpps", "Estimates each lane's reciprocal, to 12 bits.") \
  U(ReciprocalRoots, "rsqrtps", "Estimates the reciprocal of each lane's square root, to 12 bits.") \
  V(Reciprocal, "rcpss {0}, {0}", "x", "vrcpss {0}, {1}, {1}", "du", 0, "Estimates the lowest lane's reciprocal, to 12 bits.") \
  V(ReciprocalRoot, "rsqrtss {0}, {0}", "x", "vrsqrtss {0}, {1}, {1}", "du", 0, "Estimates the reciprocal of the lowest lane's square root, to 12 bits.") \
  I(RoundInto, "round{p}", "Replaces the lowest lane by the second source's, rounded to a whole number.") \
  B(NarrowInto, "cvtsd2ss", "Replaces the lowest lane by the second source's double, rounded to a float.") \
  U(RoundFloatsToInts, "cvtps2dq", "Converts floats to integers, in the current rounding mode.") \
  V(RoundDoublesToInts, "cvtpd2dq {0o}, {1}", "dU", "vcvtpd2dq{xy} {0o}, {1}", "dU", 0, "Converts doubles to integers in the low lanes, in the current rounding mode.") \
  V(FCompareSignalling, "comi{p} {0}, {1}", "uU", "vcomi{p} {0}, {1}", "uU", kWritesFlags, "Compares floats; any NaN sets the parity flag and raises \"invalid\".") \
  V(TestBits, "ptest {0}, {1}", "uU", "vptest {0}, {1}", "uU", kWritesFlags, "Sets the zero flag if no bit is in both operands, and the carry flag if none is in the second alone.") \
  V(TestSigns, "", "uU", "vtest{p} {0}, {1}", "uU", kWritesFlags, "Sets the zero flag if no lane is negative in both operands, and the carry flag if none is in the second alone.") \
  B(VMulFractions, "pmulhrsw", "Multiplies 16-bit fractions, rounding.") \
  B(VMulAddBytes, "pmaddubsw", "Multiplies unsigned bytes by signed ones, and adds neighbouring products, saturating.") \
  B(AddPairs, "phadd{l}", "Adds neighbouring lanes of both sources.") \
  B(SubPairs, "phsub{l}", "Subtracts neighbouring lanes of both sources.") \
  B(AddPairsSigned, "phaddsw", "Adds neighbouring 16-bit lanes of both sources, saturating.") \
  B(SubPairsSigned, "phsubsw", "Subtracts neighbouring 16-bit lanes of both sources, saturating.") \
  B(TakeSign, "psign{l}", "Negates, clears or keeps each lane as the second source's is negative, zero or positive.") \
  I(SlideDifferences, "mpsadbw", "Adds up the absolute differences of four bytes, at eight places in a row.") \
  U(FindLeast, "phminposuw", "Finds the least unsigned 16-bit lane, and its place.") \
  I(MulCarryless, "pclmulqdq", "Multiplies 64-bit lanes as polynomials over bits.") \
  B(PermuteFloatsBy, "permil{p}", "Picks floats in each 128 bits by the second source's lanes.") \
  V(LoadUnaligned, "lddqu {0}, {1}", "du", "vlddqu {0}, {1}", "du", 0, "Loads a register from any address.") \
  V(Gather, "", "xux", "v{gather} {0}, {1l}, {2}", "xux", 0, "Loads each lane from its own index, where the mask's is negative, and clears the mask.") \
  V(LoadControl, "ldmxcsr {0d}", "u", "vldmxcsr {0d}", "u", 0, "Loads the SSE control word, which has the rounding mode.") \
  V(StoreControl, "stmxcsr {0d}", "u", "vstmxcsr {0d}", "u", 0, "Stores the SSE control word, which has the rounding mode.") \
  V(ClearAll, "", "", "vzeroall", "", 0, "Clears every vector register.") \
  V(ClearUpperHalves, "", "", "vzeroupper", "", 0, "Clears the upper halves of the 256-bit registers, which would slow code that does not use AVX.")
// clang-format on
