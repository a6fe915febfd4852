// What a host asks for, in the user's own words. The plan checks them and gives them meaning.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace passlens {

// The index of the symbol that a word names, though it is none of them. It throws OptionError unless there is just one.
using NameLookup = size_t (*)(std::string_view kind, std::string_view word, std::span<const std::string_view> symbols);

struct CompileOptions {
  // A name or a triple; empty for the module's own.
  std::string target;
  uint32_t optLevel = 2;
  // An empty list is a pipeline too, so `hasPasses` says whether one was given.
  bool hasPasses = false;
  std::string passes;
  // These two and `printAfter` are pass lists.
  std::string enable;
  std::string disable;
  bool hasRegisters = false;
  uint32_t registers = 0;
  std::string emit = "asm";
  std::string function;
  // Without it, `function` must be a symbol. The demangler is the host's.
  NameLookup lookUpName = nullptr;
  std::string syntax;
  std::string gpu;
  bool functionSections = false;
  bool dataSections = false;
  bool respectOptnone = false;
  bool strict = false;
  bool verifyEach = false;
  std::string printAfter;
  bool remarks = false;
  bool stats = false;
  bool timePasses = false;
  bool mapLines = false;
};

// A mistake in the options, as opposed to one in the IR.
struct OptionError {
  std::string message;
};

// Says that there is no such `kind` of thing as `word`, and offers the nearest of `known`, or all if they are few.
[[noreturn]] void failUnknown(std::string_view kind, std::string_view word, std::span<const std::string_view> known);

// The index of the symbol that is the word, with or without its `@`, or else the one that the lookup finds.
size_t findSymbol(std::string_view kind, std::string_view word, std::span<const std::string_view> symbols,
                  NameLookup lookUpName);

std::string quoted(std::string_view text);

}  // namespace passlens
