#include "core/text/read/pasted_text.h"

#include <algorithm>
#include <initializer_list>

namespace passlens {
namespace {

using namespace std::string_view_literals;

constexpr size_t kLargestInput = size_t{64} << 20;
constexpr std::string_view kBlanks = " \t\r\n";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [text](auto prefix) { return text.starts_with(prefix); });
}

bool anyLineStartsWith(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  while (!text.empty()) {
    if (startsWithAny(trimmed(takeLine(text)), prefixes)) {
      return true;
    }
  }
  return false;
}

void refuseBinary(std::string_view source) {
  // A host that decoded the file as text has replaced the bytes above 0x7f.
  if (startsWithAny(source, {"BC\xc0\xde", "\xde\xc0\x17\x0b", "BC\ufffd", "\ufffd\ufffd\x17\x0b"})) {
    failInvalid("this is LLVM bitcode, not IR text; turn it into text with llvm-dis, or give clang -S as well", 1, 1);
  }
  if (startsWithAny(source, {"\177ELF", "!<arch>"})) {
    failInvalid("this is a compiled binary, not IR text; make IR with clang -S -emit-llvm", 1, 1);
  }
  // A host decodes what has a byte-order mark.
  if (source.size() > 3 && ((source[1] == 0 && source[3] == 0) || (source[0] == 0 && source[2] == 0))) {
    failInvalid("this looks like UTF-16 without a byte-order mark; save it as UTF-8", 1, 1);
  }
}

// Keeps the fenced blocks that are marked as IR or, if none is, those that have no mark.
std::string keepFencedBlocks(std::string_view source, std::vector<Diagnostic>& warnings) {
  const std::initializer_list<std::string_view> irFences = {"```ll", "``` ll", "```LL", "```ir", "~~~ll"};
  const bool someAreMarked = anyLineStartsWith(source, irFences);
  const bool someAreForeign = anyLineStartsWith(source, {"```c", "```rust", "```sh", "```bash", "```asm"});
  std::string kept;
  bool inside = false;
  bool wanted = false;
  uint32_t firstDropped = 0;
  for (uint32_t number = 1; !source.empty(); ++number) {
    const std::string_view line = takeLine(source);
    const std::string_view content = trimmed(line);
    if (startsWithAny(content, {"```", "~~~"})) {
      inside = !inside;
      wanted = inside && (someAreMarked ? startsWithAny(content, irFences) : !someAreForeign || content.size() == 3);
    } else if (wanted) {
      kept += line;
    } else if (!content.empty() && firstDropped == 0) {
      firstDropped = number;
    }
    kept += '\n';
  }
  if (firstDropped != 0) {
    warnings.push_back(
        {Severity::Warning, "only the IR between Markdown fences is read, not this text", firstDropped, 1});
  }
  return kept;
}

}  // namespace

std::string extractIrText(std::string_view source, std::vector<Diagnostic>& warnings) {
  if (source.size() > kLargestInput) {
    failUnsupported("the input is larger than the limit of 64 MB", 0);
  }
  refuseBinary(source);
  if (source.starts_with("\ufeff")) {
    source.remove_prefix("\ufeff"sv.size());
  }
  const bool mayHaveFences =
      source.find("```") != std::string_view::npos || source.find("~~~") != std::string_view::npos;
  std::string text = mayHaveFences && anyLineStartsWith(source, {"```", "~~~"}) ? keepFencedBlocks(source, warnings)
                                                                                : std::string(source);
  if (trimmed(text).empty()) {
    warnings.push_back({Severity::Warning, "the input is empty", 1, 1});
  }
  return text;
}

std::string_view describeForeignText(std::string_view text) {
  // Each of these two may hold lines that look like IR.
  if (anyLineStartsWith(text, {"--- |", "tracksRegLiveness:", "# Machine code for function", "bb.0 (%",
                               "successors: %bb.", "liveins: $"})) {
    return "this is LLVM's machine IR (MIR), which is past instruction selection; give the IR that llc was given";
  }
  if (anyLineStartsWith(text, {"module {", "module @", "module attributes", "func.func ", "llvm.func ", "tt.func ",
                               "gpu.module ", "\"builtin.module\"", "\"func.func\""})) {
    return "this is MLIR, not LLVM IR; lower it to the llvm dialect, and run mlir-translate --mlir-to-llvmir";
  }
  if (anyLineStartsWith(text, {"define ", "declare ", "target ", "source_filename", "ready> "})) {
    return {};
  }
  if (anyLineStartsWith(text, {"fn ", "pub fn ", "use std::", "#[", "#![", "impl ", "pub extern "})) {
    return "this looks like Rust source, not LLVM IR; make IR from it with rustc --emit llvm-ir";
  }
  if (text.find("__global__") != std::string_view::npos || text.find("__device__") != std::string_view::npos) {
    return "this looks like CUDA C, not LLVM IR; give the language 'cuda'";
  }
  if (anyLineStartsWith(text, {"class ", "template", "namespace ", "using ", "#include <iostream>"}) ||
      text.find("std::") != std::string_view::npos) {
    return "this looks like C++ source, not LLVM IR; make IR from it with clang++ -S -emit-llvm";
  }
  if (anyLineStartsWith(text,
                        {"#include", "#define", "#pragma", "#if",     "int ",     "void ",   "static ", "unsigned ",
                         "long ",    "char ",   "float ",  "double ", "bool ",    "short ",  "signed ", "struct ",
                         "union ",   "enum ",   "const ",  "extern ", "typedef ", "inline ", "return ", "size_t ",
                         "uint",     "int8_t",  "int16_t", "int32_t", "int64_t",  "int*",    "char*",   "void*"})) {
    return "this looks like C, not LLVM IR; give the language 'c'";
  }
  if (anyLineStartsWith(text, {".text", ".globl", ".section", ".intel_syntax", ".version", ".file"})) {
    return "this looks like assembly, not LLVM IR; make IR with clang -S -emit-llvm";
  }
  return {};
}

}  // namespace passlens
