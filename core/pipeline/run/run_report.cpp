#include "core/pipeline/run/run_report.h"

#include <algorithm>

#include "core/text/print/printer.h"

namespace passlens {

void reportRun(const Module& module, GlobalId function, const Execution& execution, const Monitor& monitor,
               CompileResult& result) {
  if (execution.ending == Ending::BadArguments) {
    throw OptionError{execution.message};
  }
  api::RunReport& run = result.run;
  // The two enumerations are in one order.
  run.ending = static_cast<api::RunEnding>(execution.ending);
  run.function = monitor.nameOf(module, function);
  run.readsInput = execution.readsInput;
  result.streamChanges = execution.streamChanges;
  run.steps = execution.steps;
  for (const ResultNumber& number : execution.value) {
    run.value += (run.value.empty() ? "" : ",") + spell(module, number);
  }
  std::optional<FunctionPrinter> printer;
  for (const auto& [owner, block, count] : execution.blocks) {
    const Function& body = *module.body(owner);
    if (block == body.entry()) {
      printer.emplace(body);
    }
    run.blocks.push_back(
        {std::string(monitor.nameOf(module, owner)), printer->blockName(block), body[block].line, count});
  }
  result.bufferCount = static_cast<uint32_t>(execution.buffers.size());
  for (const ResultBuffer& buffer : execution.buffers) {
    result.output += buffer.bytes;
  }
  result.output += execution.output;
  for (const Diagnostic& warning : execution.warnings) {
    if (warning.line == 0 || std::none_of(result.diagnostics.begin(), result.diagnostics.end(),
                                          [&](const Diagnostic& known) { return known.message == warning.message; })) {
      result.diagnostics.push_back(warning);
    }
  }
  if (!execution.isFinished()) {
    result.addError({execution.ending >= Ending::Limit ? Status::Unsupported : Status::Invalid,
                     {Severity::Error, execution.message, execution.line}});
  }
}

}  // namespace passlens
