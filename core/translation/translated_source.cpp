#include "core/translation/translated_source.h"

#include "core/support/text.h"
#include "schema_results.h"

namespace passlens {
namespace {

// Null unless the text seems to be in another language than was said.
const char* describeOtherLanguage(std::string_view text, bool isCuda) {
  if (!isCuda && text.find("__global__") != std::string_view::npos) {
    return "this looks like CUDA C, not C; give the language 'cuda'";
  }
  while (!text.empty()) {
    const std::string_view line = takeUntil(text, '\n');
    if ((line.starts_with("define ") || line.starts_with("declare ")) && line.find('@') != std::string_view::npos) {
      return "this looks like LLVM IR, not C; give the language 'ir'";
    }
  }
  return nullptr;
}

std::string_view lineAround(const c::SourceFile& file, uint32_t position) {
  std::string_view text = file.text;
  text.remove_prefix(text.substr(0, position - file.start).rfind('\n') + 1);
  return text.substr(0, text.find_first_of("\r\n"));
}

}  // namespace

c::Request requestFor(std::string text, const CompileOptions& options, c::FileReader* files) {
  const bool isCuda = options.language == "cuda";
  c::Request request{.path = !options.path.empty() ? options.path
                             : isCuda              ? "input.cu"
                                                   : "input.c",
                     .text = std::move(text),
                     .language = isCuda ? c::Language::Cuda : c::Language::C,
                     .includeFolders = options.includeDirectory,
                     .definitions = options.define,
                     .files = files};
  // The compiler refuses a wrong name later.
  if (std::string_view gpu = options.gpu.empty() ? options.cpu : options.gpu; dropPrefix(gpu, "sm_")) {
    request.gpu = leadingNumber(gpu).value_or(request.gpu);
  }
  return request;
}

TranslatedSource::TranslatedSource(std::string text, const CompileOptions& options, const c::Abi& abi,
                                   c::FileReader* files)
    : isCuda_(options.language == "cuda"),
      translation_(c::translate(requestFor(std::move(text), options, files), abi)) {}

std::vector<TranslatedSource::Problem> TranslatedSource::problems() const {
  const c::Sources& sources = translation_.sources;
  std::vector<Problem> problems;
  if (status() != Status::Ok && !sources.files().empty()) {
    if (const char* message = describeOtherLanguage(sources.files()[0].text, isCuda_)) {
      problems.push_back({Severity::Error, message, {}});
    }
  }
  // It is only a guess, so the first of the front end's own stays beside it.
  const size_t most =
      problems.empty() ? translation_.problems.size() : std::min<size_t>(translation_.problems.size(), 1);
  for (const auto& [severity, message, span] : std::span(translation_.problems).first(most)) {
    MappedPlace place = placeOf(span);
    if (!place.span.file.empty()) {
      place.span.excerpt = lineAround(sources.files()[sources.fileOf(span.begin)], span.begin);
    }
    problems.push_back({severity, message, std::move(place)});
  }
  return problems;
}

std::string TranslatedSource::problemsAsJson() const {
  JsonWriter json;
  json.array();
  for (const auto& [severity, message, place] : problems()) {
    json.object().string("severity", api::nameOf(severity)).string("message", message).number("line", place.line);
    if (place.span.line != 0) {
      json.span("span", place.span);
    }
    json.number("column", place.column()).end();
  }
  return json.end().take();
}

MappedPlace TranslatedSource::locate(uint32_t irLine) {
  return irLine - 1 < translation_.spans.size() ? placeOf(translation_.spans[irLine - 1]) : MappedPlace();
}

MappedPlace TranslatedSource::placeOf(c::Span span) const {
  if (!span) {
    return {};
  }
  const c::Sources& sources = translation_.sources;
  const auto [file, line, column, endLine, endColumn] = sources.locate(span);
  if (file == 0) {
    return {line, {line, column, endLine, endColumn}};
  }
  while (span && sources.fileOf(span.begin) != 0) {
    span = sources.files()[sources.fileOf(span.begin)].includedAt;
  }
  return {span ? sources.locate(span).line : 0, {line, column, endLine, endColumn, sources.files()[file].path}};
}

}  // namespace passlens
