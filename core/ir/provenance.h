// The log of what came from what. It names instructions and blocks by their serial numbers, which are never reused
// within a function, and which its machine code goes on counting.
#pragma once

#include <cstdint>
#include <vector>

namespace passlens {

enum class Derivation : uint8_t {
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

// Why an instruction that reached selection, or one that selection made, is not in the assembly.
enum class Omission : uint8_t {
  Unused,
  AlreadyInRegister,
  Constant,
  EmptyAssembly,
  SameRegister,
  Undefined,
  Unreachable,
  Bypassed,
  TargetCopied,
  FallsThrough,
};

struct ProvenanceEvent {
  Derivation derivation;
  uint32_t from;
  uint32_t to;
};

using Derivations = std::vector<ProvenanceEvent>;

struct OmittedInstruction {
  uint32_t serial;
  Omission reason;
};

struct ProvenanceLog {
  // Those of the step that is running.
  Derivations derivations;
  // Those of the whole compile.
  std::vector<OmittedInstruction> omissions;
};

}  // namespace passlens
