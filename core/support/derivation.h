// One link of provenance. It names instructions and blocks by their serial numbers, which are never reused within a
// function, and which its machine code goes on counting.
#pragma once

#include <cstdint>

namespace passlens {

enum class DerivationKind : uint8_t {
  // `to` is a copy of `from`.
  Cloned,
  // `to` was built to do all or part of the work of `from`.
  Rewritten,
  // `to` took over the uses, or the instructions, of `from`.
  Merged,
  // `to` is machine code for `from`.
  Lowered,
  // `to` is a spill, reload or copy that the allocator made for `from`.
  Spilled,
  // `to` stands for a user of `from`, and does the work of both.
  Folded,
};

struct Derivation {
  DerivationKind kind;
  uint32_t from;
  uint32_t to;
};

}  // namespace passlens
