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

  void addError(const CompileError& error);
  void addWarning(std::string message, uint32_t line = 0);
};

// Everything but the output.
std::string reportAsJson(const CompileResult& result);

template <typename Record>
std::string asJson(const Record& record) {
  JsonWriter json;
  api::write(json, {}, record);
  return json.take();
}

}  // namespace passlens
