// Prints what the preprocessor makes of each file: a line with its path, each token on a line, and each problem.
#include <cstdio>

#include "core/c/lower/abi.h"
#include "core/c/preprocess/preprocessor.h"
#include "targets/c_abis.h"
#include "tests/native/disk_files.h"

namespace {

using namespace passlens;
using namespace passlens::c;

std::string describe(const Problem& problem, const Sources& sources) {
  constexpr const char* kSeverities[] = {"error", "warning", "note"};
  const Location place = sources.locate(problem.span);
  return "@" + std::string(kSeverities[static_cast<size_t>(problem.severity)]) + " " +
         sources.files()[place.file].path + ":" + std::to_string(place.line) + ":" + std::to_string(place.column) +
         "-" + std::to_string(place.endLine) + ":" + std::to_string(place.endColumn) + " " + problem.message + "\n";
}

void printTokens(const Request& request, const DataModel& model) {
  // Enough for the tests of the operators that ask.
  const KnownNames known = {[](std::string_view name) { return name == "__builtin_expect"; },
                            [](std::string_view name) { return name == "packed"; }};
  Sources sources;
  TokenList list;
  Problems problems(sources, list);
  std::string text = "@file " + request.path + "\n";
  try {
    preprocess(request, model, known, sources, problems, list);
    for (const Token& token : list.tokens) {
      const bool isMark = token.kind == TokenKind::Pragma || token.kind == TokenKind::PragmaEnd;
      text.append(isMark ? "@pragma" : list.spelling(token)).append("\n");
    }
  } catch (const Abandoned&) {
    text += "@abandoned\n";
  }
  for (const Problem& problem : problems.take()) {
    text += describe(problem, sources);
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
}

}  // namespace

int main(int count, char** arguments) {
  const Abi* abi = count > 2 ? findCAbi(arguments[1]) : nullptr;
  if (abi == nullptr) {
    std::fputs("usage: passlens-c-tokens TARGET [-IFOLDER] [-DNAME=VALUE] FILE...\n", stderr);
    return 2;
  }
  DiskFiles disk;
  Request request = {.files = &disk};
  for (const std::string argument : std::span(arguments + 2, count - 2)) {
    if (argument.starts_with('-')) {
      (argument[1] == 'I' ? request.includeFolders : request.definitions).push_back(argument.substr(2));
      continue;
    }
    request.path = argument;
    request.text = readFile(argument);
    request.language = argument.ends_with(".cu") ? Language::Cuda : Language::C;
    printTokens(request, abi->model());
  }
}
