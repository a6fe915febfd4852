// All that a compile hands to its host. The records are made from core/schema/results.json.
#pragma once

#include "schema_results.h"

namespace passlens {

struct CompileResult : api::Report {
  std::string output;
  // The symbol of the function that a trace follows.
  std::string tracedFunction;
  // It has no ending if nothing ran.
  api::RunReport run;
  // How many of a run's buffers the output starts with.
  uint32_t bufferCount = 0;
  // The places in what was printed at which it turns to standard error, and back.
  std::vector<uint32_t> streamChanges;
  // The host's, if the IR has a source. The lines here are the IR's all the same.
  SourceMap* sourceMap = nullptr;

  void addError(const CompileError& error);
  void addWarning(std::string message, uint32_t line = 0);
};

// Everything but the output.
std::string reportAsJson(const CompileResult& result);

template <typename Record>
std::string asJson(const Record& record, SourceMap* map = nullptr) {
  JsonWriter json(map);
  api::write(json, {}, record);
  return json.take();
}

}  // namespace passlens
