// The intrinsics that belong to one kind of processor. A row says which instruction does one, what the processor needs
// for that, and what it computes, as a formula for the interpreter. To the IR they are all `Intrinsic::Unknown`.
//
// A formula is a C expression on unbounded integers, and gives one lane of the result, which keeps the low bits.
//   a to h      That argument's lane `i`, or the argument if it is a scalar. A capital letter reads it as signed. A
//               float is its bits. `a[2*i]` is another lane; past the last one it goes on into the next argument.
//   i, k        The lane, and the member of a result that is a struct.
//   n, w        The result's lanes, and their bits; with no result, those of the first vector argument.
//   l, v        The same of the first vector argument.
//   m[x]        Element x at the pointer argument, of the type of a lane. `store(x, value)` writes it.
//   p[x]        Likewise, x bytes from the pointer.
//   sum(count, term)      Adds the term for each `j` below the count. `least` finds the least of them.
//   ssat, usat            Clamp to the range of a lane.
//   min, max, abs, signed(x, bits), bitlength, popcount, clmul, crc(sum, data, bits, reflected polynomial)
//   shift(x, by), roundshift(x, by)      Left, or right for a negative count.
// These take floats, of the type of the first float among the arguments and the result:
//   fadd, fsub, fmul, fdiv, scale(x, power), flush (of subnormals), tofloat, toint (toward zero; 0 for a NaN),
//   order(x, y) (0 less, 1 equal, 2 greater, 3 unordered), convert(x, bits, bits), and LLVM's own, such as fabs or fma.
#pragma once

#include "core/description/selection_table.h"
#include "core/support/exact_float.h"

namespace passlens {

struct ProcessorIntrinsic {
  // After the table's prefix, and without any types.
  const char* name;
  // The elements of the result, or where there is none, of the first vector argument.
  TypeSet lanes;
  uint16_t instruction;
  // The target's own: which types the instruction takes, and how.
  uint8_t form;
  // Null if it cannot be interpreted.
  const char* formula;
  // The processor must have them all.
  uint64_t features = 0;
};

// For what no formula says well.
struct FormulaFunction {
  std::string_view name;
  WideInteger (*compute)(FloatFormat format, std::span<const WideInteger> arguments);
};

struct IntrinsicTable {
  // Null if the call is of none of these.
  const ProcessorIntrinsic* find(const Function& function, ValueId call) const;

  std::string_view prefix;
  std::span<const ProcessorIntrinsic> rows;
  // As "target-features" names the first of them.
  std::string_view (*nameOfFeature)(uint64_t features);
  std::span<const FormulaFunction> functions;
  // What a row needs that names no features.
  uint64_t usualFeatures = 0;
};

// The type whose lanes a formula counts: the result or its first member, or else the first vector argument.
TypeId leadingType(const Function& function, ValueId call);

}  // namespace passlens
