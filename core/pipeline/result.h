// All that a compile hands to its host. wasm/api/types.ts describes the same for JavaScript.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/pipeline/json_writer.h"
#include "core/pipeline/lineage.h"
#include "core/support/diagnostics.h"
#include "core/transform/remarks.h"

namespace passlens {

struct FunctionSummary {
  std::string name;
  uint32_t line = 0;
};

struct Statistic {
  std::string name;
  uint64_t value = 0;
};

enum class Phase : uint8_t { Parse, Verify, Optimize, BackEnd, Print };

struct Timing {
  std::string name;
  Phase phase = Phase::Parse;
  uint64_t nanoseconds = 0;
};

// The code after a pass. It names no function if it is the whole module.
struct Dump {
  std::string pass;
  std::string function;
  std::string text;
};

struct BlockReport {
  std::string function;
  std::string name;
  uint32_t line = 0;
  uint32_t count = 0;
};

// How an interpreted function ended. `ending` is null if none ran.
struct RunReport {
  const char* ending = nullptr;
  std::string function;
  std::string value;
  uint32_t steps = 0;
  std::vector<BlockReport> blocks;
  // How many of the arguments' buffers the output starts with.
  uint32_t bufferCount = 0;
  // A checked pass changed the outcome, in a way that the program leaves open.
  bool hasOpenOutcome = false;
};

// A function's part in a run after `step` passes, which gave the same as the run before any.
struct CheckReport {
  uint32_t step = 0;
  std::string function;
  // Each block's serial, and how often it ran.
  std::vector<std::pair<uint32_t, uint32_t>> counts;
};

struct CompileResult {
  // The gravest of the errors.
  Status status = Status::Ok;
  bool badOptions = false;
  std::vector<Diagnostic> diagnostics;
  std::string target;
  std::vector<FunctionSummary> functions;
  // The symbol of the function that a trace follows.
  std::string tracedFunction;
  std::vector<Remark> remarks;
  std::vector<Statistic> statistics;
  std::vector<Timing> timings;
  std::vector<Dump> dumps;
  std::string output;
  std::vector<uint32_t> outputLines;
  std::optional<Lineage> lineage;
  RunReport run;
  std::vector<CheckReport> checks;

  void addError(const CompileError& error);
  void addWarning(std::string message, uint32_t line = 0);
};

const char* severityName(Severity severity);
void writeRemarks(JsonWriter& json, const std::vector<Remark>& remarks);
// Everything but the output.
std::string reportAsJson(const CompileResult& result);

}  // namespace passlens
