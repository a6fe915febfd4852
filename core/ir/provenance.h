// The log of what came from what, and of what needs no code.
#pragma once

#include <vector>

#include "core/support/derivation.h"

namespace passlens {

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

using Derivations = std::vector<Derivation>;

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
