// Legal IR, which selection takes, has only legal types and legal operations, apart from these glue forms:
// - An `i1` is made by a comparison of scalars or pairs, a `trunc` or an `extractvalue` of an overflow intrinsic, and
// used by `br`,
//   `select`, `zext` or `sext`. A vector comparison is used only by a `sext` to the integer vector of its own shape.
// - An integer narrower than a register is made by a `trunc`, load, atomic, `extractelement`, argument or call, and
//   used by a `zext` or `sext` to a legal type, a store, atomic, `insertelement`, call or `ret`. In memory it is 8 or
//   16 bits.
// - Arguments, calls, `ret`, `landingpad`, `cmpxchg`, the overflow and pair operations and atomics of two words keep
// their
//   types. Aggregates there are taken apart by `extractvalue` and built by `insertvalue`. Any other illegal type is
//   `bitcast` to or from the integer of its size (a vector of pointers by way of `ptrtoint` and `inttoptr`). Word K of
//   an integer wider than a word is `trunc (lshr x, K * word)`, and it is built from the lowest word up, by
//   `or (so far, shl (zext word), K * word)`, starting from the `zext` of word 0. Constants of those integer types,
//   `undef`, `poison` and `zeroinitializer` may stand there as they are.
// - A `bitcast` between a legal type and the integer of its size is split and built in the same way.
// - A word's full product is a `mul` of two `zext`s or two `sext`s (or constants) to twice the width, split as above.
// - A `getelementptr` adds one word-sized index to a pointer, in bytes. A `ptrtoint` or `inttoptr` is word-sized, and
//   so is a dynamic `alloca`'s count. A `switch` is a jump table: a word from 0 up, whose default is never taken.
// - `extractelement` and `insertelement` have constant lanes. Phis and selects have legal types; a `select`'s
//   condition is scalar.
// - Where predicates are registers, `and`, `or`, `xor`, `freeze`, `select` and phis also take `i1`.
#pragma once

#include <cstdint>

namespace passlens {

// The longest `memcpy.inline` or `memset.inline` that becomes loads and stores. Lowering makes loops of the others.
constexpr uint64_t kLongestUnrolledCopy = 4096;

}  // namespace passlens
