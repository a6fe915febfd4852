// What a host asks for, in the user's own words. The structs are made from options.json; the plan gives them meaning.
#pragma once

#include <functional>
#include <span>

#include "schema_options.h"

namespace passlens {

// A mistake in the options, as opposed to one in the IR.
struct OptionError {
  std::string message;
};

// Sets the option that a flag names, without its dashes, and asks for its value if it takes one. False if there is
// none.
bool setOption(CompileOptions& options, RunSettings& settings, std::string_view name,
               const std::function<std::string_view()>& takeValue);

// As the API hands them over, once it has checked them: each flag's name and then any value, with a zero after each.
struct EncodedOptions {
  explicit EncodedOptions(std::string_view words);

  CompileOptions compile;
  RunSettings run;
};

// Says that there is no such `kind` of thing as `word`, and offers the nearest of `known`, or all if they are few.
[[noreturn]] void failUnknown(std::string_view kind, std::string_view word, std::span<const std::string_view> known);

// The index of the symbol that a word names, though it is none of them. It throws OptionError unless there is just one.
using NameLookup = size_t (*)(std::string_view kind, std::string_view word, std::span<const std::string_view> symbols);

// The index of the symbol that is the word, with or without its `@`, or else the one that the lookup finds.
size_t findSymbol(std::string_view kind, std::string_view word, std::span<const std::string_view> symbols,
                  NameLookup lookUpName);

std::string quoted(std::string_view text);

}  // namespace passlens
