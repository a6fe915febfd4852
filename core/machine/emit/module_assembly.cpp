#include "core/machine/emit/module_assembly.h"

#include <algorithm>

#include "core/support/diagnostics.h"
#include "core/text/lexer.h"

namespace passlens {

namespace {

constexpr std::string_view kDirectives[] = {
    ".globl",       ".global",     ".weak",     ".hidden", ".protected", ".symver", ".ident",  ".section",
    ".pushsection", ".popsection", ".previous", ".text",   ".data",      ".ascii",  ".asciz",  ".string",
    ".byte",        ".short",      ".long",     ".quad",   ".zero",      ".balign", ".p2align"};

// Whether the text holds no second statement, and leaves no string or comment open.
bool isOperandList(std::string_view text) {
  bool isInString = false;
  bool isEscaped = false;
  for (const char character : text) {
    const bool isPlain =
        isNameCharacter(character) || std::string_view(" \t,@%+\"").find(character) != std::string_view::npos;
    if (!isPlain && (!isInString || static_cast<uint8_t>(character) < ' ')) {
      return false;
    }
    isInString = isInString != (character == '"' && !isEscaped);
    isEscaped = character == '\\' && !isEscaped;
  }
  return !isInString;
}

}  // namespace

void emitModuleAssembly(const Module& module, AssemblyText& out) {
  bool isStarted = false;
  for (const auto& [text, line] : module.moduleAssembly) {
    const std::string_view statement =
        std::string_view(text).substr(std::min(text.find_first_not_of(" \t"), text.size()));
    if (statement.empty()) {
      continue;
    }
    const std::string_view name = statement.substr(0, statement.find_first_of(" \t"));
    if (std::find(std::begin(kDirectives), std::end(kDirectives), name) == std::end(kDirectives) ||
        !isOperandList(statement)) {
      failUnsupported(
          "module-level assembly is compiled only where each line is one directive for a symbol, a section or data",
          line);
    }
    out.inputLine = line;
    if (!std::exchange(isStarted, true)) {
      out.line("\t.text");
    }
    out.line('\t', statement);
  }
}

}  // namespace passlens
