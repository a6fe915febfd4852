// A launch's outcome in the input's terms: as diagnostics, and as the details that wasm/api/launch-types.ts describes.
#pragma once

#include "core/pipeline/results/result.h"
#include "targets/ptx/simulate/launch.h"

namespace passlens {

class LaunchReporter {
 public:
  // The report's `outputLines` tie the PTX to the IR, if it came from IR. The details are an object that is open.
  LaunchReporter(CompileResult& report, JsonWriter& details, bool isFromIr)
      : report_(report), json_(details), isFromIr_(isFromIr) {}

  uint32_t inputLineOf(uint32_t ptxLine) const;
  // A diagnostic has the line of the input, whichever that is.
  Diagnostic place(Severity severity, const std::string& message, uint32_t ptxLine) const;
  void describe(const ptx::simulator::Outcome& outcome);

 private:
  std::string messageOf(const ptx::simulator::Finding& finding) const;
  Diagnostic explain(Severity severity, const ptx::simulator::Finding& finding) const;
  void writePlace(uint32_t ptxLine);
  void writeWhereabouts(const ptx::simulator::Whereabouts& whereabouts);
  void writeError(const ptx::simulator::Finding& error);
  void writeAccess(const ptx::simulator::AccessCounts& access);

  CompileResult& report_;
  JsonWriter& json_;
  bool isFromIr_;
};

}  // namespace passlens
