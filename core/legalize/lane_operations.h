// The operations on vectors that machines do in one instruction, and that plain IR cannot say in one. Legal IR has one
// only where the target's selection table has a row for it. A leading U or S says how lanes are read.
//
//   Average, HalvingAdd (a, b)     (a + b + 1) / 2 and (a + b) / 2, rounded down, without overflow
//   Difference (a, b)              |a - b|
//   MulHigh (a, b)                 the high half of the product
//   MulHalves (a, b)               the product of the lanes' low halves
//   Blend (mask, a, b)             a where the mask's lane is all ones, b where it is zero
//   FloatLesser, FloatGreater      a < b ? a : b, and a > b ? a : b
//   ShlAll, LShrAll, AShrAll       every lane by the first lane of a <2 x i64>, which may exceed the width
//   AddNeighbours (a)              a wider lane is the sum of the lanes that lay there
//   MulAddNeighbours, Dot (a, b)   likewise of their products; the first is of signed pairs
//   SumDifferences (a, b)          likewise of their unsigned differences
//   ZExtLow, SExtLow, ...High (a)  as many of the first or last lanes as the result has, extended
//   MulWideLow, ...High (a, b)     the products of those
//   ConvertLow, ConvertHigh (a)    likewise by `fpext` or `sitofp`
//   FromHalves (a)                 likewise from the bits of `half`
//   ConvertNarrow, ToHalves (a)    by `fptrunc` or `fptosi`, or to the bits of `half`; any further lanes are zero
//   Pack... (a, b)                 the lanes of both, clamped to half their width
//   SignBits (a)                   an `i32` with a bit for each lane
//   LoadWhere (address, mask)      the lanes where the mask's are negative, and zeros
//   StoreWhere (address, mask, a)
//
// Before it is split, a vector of any length may stand for the registers, and a pack may have one operand.
#pragma once

#include "core/ir/builder.h"

namespace passlens {

bool readsLanesAsSigned(Intrinsic intrinsic);
// The operation on the arguments of the builder's function, in plain IR. No id if it has no result.
ValueId spellOutLaneOperation(Builder& builder, Intrinsic intrinsic);

}  // namespace passlens
