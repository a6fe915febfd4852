#include "tests/native/reading.h"

#include <cstdio>

#include "core/pipeline/plan/plan.h"
#include "targets/c_abis.h"
#include "targets/target_list.h"
#include "tests/native/disk_files.h"

namespace passlens {

Reading::Reading(const std::string& path, const CompileOptions& options) : path_(path), text_(readFile(path)) {
  if (options.language == "c" || options.language == "cuda") {
    DiskFiles files;
    const std::string_view target = chooseTargetForSource(options, allTargets()).name;
    source_.emplace(std::move(text_), options, *findCAbi(target, {options.cpu, options.features}), &files);
  } else if (options.language != "ir") {
    throw OptionError{"unknown language " + quoted(options.language)};
  }
}

std::optional<CompileResult> Reading::failure() const {
  if (!source_ || source_->status() == Status::Ok) {
    return std::nullopt;
  }
  CompileResult result;
  result.status = source_->status();
  return result;
}

std::string Reading::withProblems(std::string json) const {
  constexpr std::string_view kOpening = "\"diagnostics\":[";
  if (const std::string list = source_ ? source_->problemsAsJson() : "[]"; list != "[]") {
    const size_t start = json.find(kOpening) + kOpening.size();
    json.insert(start, list.substr(1, list.size() - 2) + (json[start] == ']' ? "" : ","));
  }
  return json;
}

void Reading::printProblems() const {
  if (source_) {
    for (const auto& [severity, message, place] : source_->problems()) {
      print(place.span, std::string(api::nameOf(severity)) + ": " + message);
    }
  }
}

void Reading::print(uint32_t line, uint32_t column, const std::string& message) {
  if (source_) {
    print(source_->locate(line).span, source_->reword(message));
  } else {
    print({line, column}, message);
  }
}

void Reading::print(const SourceSpan& span, const std::string& message) const {
  const std::string column = span.column != 0 ? ":" + std::to_string(span.column) : "";
  std::fprintf(stderr, "%s:%u%s: %s\n", (span.file.empty() ? path_ : span.file).c_str(), span.line, column.c_str(),
               message.c_str());
}

}  // namespace passlens
