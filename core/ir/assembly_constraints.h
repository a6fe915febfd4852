// The constraints of a call of inline assembly, matched with its results and arguments.
#pragma once

#include "core/ir/function.h"

namespace passlens {

struct AssemblyConstraint {
  enum class Kind : uint8_t { Output, Input, Clobber };

  Kind kind = Kind::Input;
  // As it is written, and what its first alternative has between braces.
  std::string_view text;
  std::string_view namedRegister;
  // The argument that is an input, or that points to an output in memory.
  ValueId argument;
  // For any other output, which of the call's results it is.
  uint32_t result = 0;
  // For an output, the input that starts out in the same place.
  ValueId tiedInput;

  // Its name in the table of treatments.
  std::string_view kindName() const;
};

SmallVector<AssemblyConstraint> readConstraints(const Function& function, ValueId call);
// It has no instruction, and only hides values from the optimizer.
bool hasEmptyTemplate(const Function& function, ValueId call);

}  // namespace passlens
