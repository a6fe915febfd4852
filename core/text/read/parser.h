// Reads LLVM IR text. A fault is thrown as a CompileError with its line and column. The result is well formed enough
// to print, but only `verifyModule` says that it is valid.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/ir/module.h"
#include "core/support/diagnostics.h"

namespace passlens {

struct ParseOptions {
  // Assume nothing about what a fragment leaves out, and refuse the forms from before LLVM 12 that omit a type.
  bool strict = false;
};

std::unique_ptr<Module> parseModule(std::string_view source, const ParseOptions& options,
                                    std::vector<Diagnostic>& warnings);

// Adds to a module. A name that the module has means that global, which gains a body only if it has none.
// What is added has line 0.
void parseIntoModule(Module& module, std::string_view source);

// For a diagnostic that has only a line: the column of the first name that its message quotes, or else of the line's
// first word.
uint32_t findColumn(std::string_view source, const Diagnostic& diagnostic);

}  // namespace passlens
