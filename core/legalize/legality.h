// What a target tells the legalizer: the types that it has registers for, and what to do with each operation on them.
//
// Legal IR, which selection takes, has only legal types and legal operations, apart from these glue forms:
// - An `i1` is made by a comparison of scalars or pairs, a `trunc` or an `extractvalue` of an overflow intrinsic, and
// used by `br`,
//   `select`, `zext` or `sext`. A vector comparison is used only by a `sext` to the integer vector of its own shape.
// - An integer narrower than a register is made by a `trunc`, load, atomic, `extractelement`, argument or call, and
// used
//   by a `zext` or `sext` to a legal type, a store, atomic, `insertelement`, call or `ret`. In memory it is 8 or 16
//   bits.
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
// - On a GPU, whose predicates are registers, `and`, `or`, `xor`, `freeze`, `select` and phis also take `i1`. Each load
//   and store is aligned to its size, and an atomic update may be on a float.
#pragma once

#include "core/ir/builder.h"

namespace passlens {

enum class OperationAction : uint8_t {
  Legal,
  // In terms of other operations; a vector's, at worst, lane by lane.
  Expand,
  // A helper of the platform, or of our runtime.
  Call,
  // LegalityTable::expandCustom does it.
  Custom,
};

// Which helpers libgcc and libc have, and what they are called. A GPU has none but those of our runtime.
enum class Platform : uint8_t { X86, AArch64, ArmHardFloat, ArmSoftFloat, Gpu };

// An operation whose types are all legal. A comparison's `type` is that of its operands; a cast has both.
struct Operation {
  Opcode opcode;
  Intrinsic intrinsic;
  TypeId type;
  TypeId operandType;
  // The instruction itself, for its predicate, mask or constant operands.
  const Function& function;
  ValueId instruction;
};

struct LegalityTable {
  Platform platform;
  // `i32` is legal everywhere, and `i64` where this is 64.
  uint32_t wordBits;
  // Bit N is set if the float type with id N is legal. A legal `fp128` has a register but no operations.
  uint32_t legalFloats;
  // Likewise for the elements of the legal vectors, which are all 128 bits wide.
  uint32_t legalVectorElements;
  // Wider atomics call libatomic.
  uint32_t widestAtomicBits;
  uint32_t variadicListBytes;
  // The longest `memcpy` or `memset` that becomes loads and stores.
  uint32_t inlineCopyBytes;
  // Those may go through vector registers.
  bool copiesWithVectors;
  // Selection takes the operations of pair_operations.h.
  bool hasCarryFlag;
  // An access must be aligned to its size.
  bool needsAlignment;
  // Asked of arithmetic, comparisons, casts, selects, shuffles, atomic updates and intrinsics that compute a value.
  // A scalar division by a constant, and arithmetic on `fp128`, are expanded without asking.
  OperationAction (*actionFor)(const Operation& operation);
  // Builds the replacement, which is legalized in its turn.
  ValueId (*expandCustom)(Builder& builder, ValueId instruction);
};

// The longest `memcpy.inline` or `memset.inline` that becomes loads and stores. Lowering makes loops of the others.
constexpr uint64_t kLongestUnrolledCopy = 4096;

constexpr uint32_t typeBit(TypeId type) {
  return type.index < 32 ? 1U << type.index : 0;
}

}  // namespace passlens
