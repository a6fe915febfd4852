#include "core/pipeline/results/result.h"

#include <algorithm>

namespace passlens {

void CompileResult::addError(const CompileError& error) {
  status = std::max(status, error.status);
  diagnostics.push_back(error.diagnostic);
}

void CompileResult::addWarning(std::string message, uint32_t line) {
  diagnostics.push_back({Severity::Warning, std::move(message), line});
}

std::string reportAsJson(const CompileResult& result) {
  JsonWriter json(result.sourceMap);
  api::writeFields(json.object(), static_cast<const api::Report&>(result));
  if (!result.tracedFunction.empty()) {
    json.string("function", result.tracedFunction);
  }
  if (result.run.ending || result.run.checks) {
    api::writeFields(json, result.run);
    json.number("bufferCount", result.bufferCount);
    json.array("streamChanges");
    for (const uint32_t place : result.streamChanges) {
      json.number({}, place);
    }
    json.end();
  }
  return json.end().take();
}

}  // namespace passlens
