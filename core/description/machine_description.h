// What a machine can do, and what that costs. A target builds one for each processor, and nothing in `core` asks which
// machine it is.
#pragma once

#include "core/description/cpu.h"
#include "core/description/helpers.h"
#include "core/description/selection_table.h"

namespace passlens {

// In simple instructions.
struct Costs {
  // Stepping a pointer beside an access through it.
  uint32_t pointerStep = 1;
  // A branch that is hard to predict, which that much other work may stand in for.
  uint32_t branch = 6;
  // The most copies of a short vector loop's body that pay.
  uint32_t interleaving = 2;
  // Its loads and stores take apart, or put together, up to so many interleaved vectors.
  uint32_t mostInterleaved = 1;
};

// The defaults serve IR that is optimized for no target.
struct MachineDescription {
  // Types. `i32` is legal everywhere, and `i64` where a word has 64 bits.
  uint32_t wordBits = 64;
  // A legal `fp128` has a register but no operations.
  TypeSet legalFloats = 0;
  // That of the widest register. Vectors of `kNarrowVectorBits` are legal beside them.
  uint32_t vectorBits = kNarrowVectorBits;
  TypeSet legalVectorElements = 0;
  // An `i1` stays one, in a register of its own.
  bool hasPredicateRegisters = false;

  // Operations.
  SelectionTable selections;
  // Selection takes the operations of core/legalize/pair_operations.h.
  bool hasCarryFlag = false;
  // Selection makes one instruction of a division and the remainder that follows it.
  bool dividesWithRemainder = false;
  // One instruction takes the even lanes of two registers, or the bytes of one register in any order.
  bool unzipsLanes = false;
  bool permutesBytes = false;
  HelperLibrary library;

  // Memory. Wider atomics call libatomic, and a narrower `cmpxchg` our runtime.
  uint32_t widestAtomicBits = 64;
  uint32_t narrowestExchangeBits = 8;
  bool hasFloatAtomics = false;
  // An address may have both an index and a displacement.
  bool addsIndexAndOffset = false;
  // An access must be aligned to its size.
  bool needsAlignment = false;
  // The longest `memcpy` or `memset` that becomes loads and stores.
  uint32_t inlineCopyBytes = 128;
  bool copiesWithVectors = false;
  // Neighbouring loads, or stores, are merged after selection, so a copy keeps each kind together.
  bool mergesAccesses = false;
  uint32_t variadicListBytes = 8;

  // As a list, the `"target-features"` that a function has without naming them, and those that `featuresOf` accounts
  // for: it gives a bit for each that a function has, by its processor's name or by implication too.
  std::string_view baselineFeatures;
  uint64_t (*featuresOf)(const CpuRequest& request) = nullptr;

  Costs costs;

  bool isLegalFloatOrVector(const TypeStore& types, TypeId type) const {
    if (!types.isVector(type)) {
      return (legalFloats & typeBit(type)) != 0;
    }
    const uint64_t bits = types.bits(types.element(type)) * types[type].length;
    return (legalVectorElements & typeBit(types.element(type))) != 0 &&
           (bits == vectorBits || bits == kNarrowVectorBits);
  }
};

}  // namespace passlens
