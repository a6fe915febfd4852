// The kinds of metadata that passes ask each instruction about. Every module has them as its first strings.
#pragma once

#include "core/support/string_pool.h"

namespace passlens {

constexpr std::string_view kKnownNames[] = {"tbaa",    "alias.scope", "noalias", "invariant.load", "llvm.loop", "range",
                                            "noundef", "nonnull",     "prof"};

consteval StringId knownName(std::string_view text) {
  uint32_t index = 0;
  while (kKnownNames[index] != text) {
    ++index;
  }
  return StringId(index);
}

}  // namespace passlens
