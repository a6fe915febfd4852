#include "core/c/preprocess/preprocessor.h"

#include "core/c/preprocess/file_walker.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

constexpr uint32_t kDeepestInclusion = 200;

std::string defineLines(const std::vector<std::string>& definitions) {
  std::string lines;
  for (std::string_view definition : definitions) {
    definition = definition.substr(0, definition.find_first_of("\r\n"));
    const bool hasValue = definition.find('=') != std::string_view::npos;
    lines.append("#define ").append(takeUntil(definition, '=')).append(" ").append(hasValue ? definition : "1");
    // A backslash at the end then joins only an empty line.
    lines += "\n\n";
  }
  return lines;
}

}  // namespace

void FileWalker::enter(FoundFile found, const Token& at) {
  if (files_.size() > kDeepestInclusion) {
    context_.exceed({"files that include each other; does one lack its include guard?", kDeepestInclusion}, at);
  }
  const SourceFile& source = found.file->source;
  context_.spend(context_.readBytes, source.text.size(), at);
  files_.push_back({found, Lexer(context_, found.file->text, source.start), conditionals_.size()});
}

void FileWalker::leave() {
  while (conditionals_.size() > files_.back().firstConditional) {
    const Token& directive = conditionals_.back().directive;
    context_.error(directive, "this '#" + std::string(context_.spelling(directive)) + "' has no '#endif'");
    conditionals_.pop_back();
  }
  files_.pop_back();
}

Token FileWalker::read() {
  while (true) {
    const Token token = lexer().next();
    if (token.kind != TokenKind::Hash || (token.flags & kStartsLine) == 0) [[likely]] {
      files_.back().hasHadToken = true;
      return token;
    }
    runDirective();
  }
}

void FileWalker::run() {
  const Request& request = context_.request;
  IncludedFile& main = includes_.add(request.path, request.text, Span(), false);
  const Token start = {.span = {main.source.start, main.source.start}};
  enter({&main}, start);
  // Each of these is read before the one above it.
  if (request.language == Language::Cuda) {
    enter({&includes_.add("<CUDA>", "#include <passlens.cuh>\n", Span(), true)}, start);
  }
  if (!request.definitions.empty()) {
    enter({&includes_.add("<command line>", defineLines(request.definitions), Span(), false)}, start);
  }
  enter({&includes_.add("<target>", std::string(context_.model.macros), Span(), true)}, start);

  while (!files_.empty()) {
    const Token token = expander_.next();
    if (token.kind != TokenKind::End) [[likely]] {
      context_.emit(token);
      continue;
    }
    leave();
    if (files_.empty()) {
      context_.output.tokens.push_back(token);
    }
  }
}

void preprocess(const Request& request, const DataModel& model, const KnownNames& known, Sources& sources,
                Problems& problems, TokenList& output) {
  PreprocessorContext context = {request, model, known, sources, problems, output};
  FileWalker(context).run();
}

}  // namespace passlens::c
