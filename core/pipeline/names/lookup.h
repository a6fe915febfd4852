// Finds the function that a user names.
#pragma once

#include <span>
#include <string_view>

namespace passlens {

// The index of the symbol that is the word, with or without its `@`. Failing that, of the one whose name in C++ or Rust
// it is: with or without scopes, template arguments and parameters. Throws OptionError unless exactly one fits best.
size_t findSymbol(std::string_view kind, std::string_view word, std::span<const std::string_view> symbols);

}  // namespace passlens
