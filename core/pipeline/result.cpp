#include "core/pipeline/result.h"

#include <algorithm>

namespace passlens {
namespace {

constexpr const char* kStatusNames[] = {"ok", "invalid", "unsupported", "internal"};
constexpr const char* kSeverityNames[] = {"error", "warning", "note"};
constexpr const char* kPhaseNames[] = {"parse", "verify", "optimize", "back end", "print"};

}  // namespace

void CompileResult::addError(const CompileError& error) {
  status = std::max(status, error.status);
  diagnostics.push_back(error.diagnostic);
}

void CompileResult::addWarning(std::string message, uint32_t line) {
  diagnostics.push_back({Severity::Warning, std::move(message), line});
}

const char* severityName(Severity severity) {
  return kSeverityNames[static_cast<int>(severity)];
}

void writeRemarks(JsonWriter& json, const std::vector<Remark>& remarks) {
  json.array("remarks");
  for (const Remark& remark : remarks) {
    json.object().string("pass", remark.pass).string("function", remark.function);
    json.string("kind", remark.kind == RemarkKind::Applied ? "applied" : "declined");
    json.string("message", remark.message).number("line", remark.line).end();
  }
  json.end();
}

std::string reportAsJson(const CompileResult& result) {
  JsonWriter json;
  json.object().string("status", kStatusNames[static_cast<int>(result.status)]);
  json.boolean("badOptions", result.badOptions).string("target", result.target).array("diagnostics");
  for (const Diagnostic& diagnostic : result.diagnostics) {
    json.object().string("severity", severityName(diagnostic.severity)).string("message", diagnostic.message);
    json.number("line", diagnostic.line).number("column", diagnostic.column).end();
  }
  json.end().array("functions");
  for (const FunctionSummary& function : result.functions) {
    json.object().string("name", function.name).number("line", function.line).end();
  }
  json.end().array("stats");
  for (const Statistic& statistic : result.statistics) {
    json.object().string("name", statistic.name).number("value", statistic.value).end();
  }
  json.end().array("timings");
  for (const Timing& timing : result.timings) {
    json.object().string("name", timing.name).string("phase", kPhaseNames[static_cast<int>(timing.phase)]);
    json.milliseconds("milliseconds", timing.nanoseconds).end();
  }
  json.end().array("dumps");
  for (const Dump& dump : result.dumps) {
    json.object().string("pass", dump.pass).string("function", dump.function).string("text", dump.text).end();
  }
  json.end().array("outputLines");
  for (const uint32_t line : result.outputLines) {
    json.number({}, line);
  }
  writeRemarks(json.end(), result.remarks);
  if (result.lineage) {
    result.lineage->write(json);
  }
  if (!result.tracedFunction.empty()) {
    json.string("function", result.tracedFunction);
  }
  if (const RunReport& run = result.run; run.ending != nullptr) {
    json.string("ending", run.ending).string("function", run.function).string("value", run.value);
    json.number("bufferCount", run.bufferCount).boolean("hasOpenOutcome", run.hasOpenOutcome);
    json.number("steps", run.steps).array("blocks");
    for (const BlockReport& block : run.blocks) {
      json.object().string("function", block.function).string("name", block.name);
      json.number("line", block.line).number("count", block.count).end();
    }
    json.end();
  }
  if (!result.checks.empty()) {
    json.array("checks");
    for (const CheckReport& check : result.checks) {
      json.object().number("step", check.step).string("function", check.function).array("blocks");
      for (const auto& [serial, count] : check.counts) {
        json.object().number("serial", serial).number("count", count).end();
      }
      json.end().end();
    }
    json.end();
  }
  return json.end().take();
}

}  // namespace passlens
