// The whole compiler, as a host calls it. Errors are values: no method throws.
//
// Work on one function keeps the module that it read, so that the next call reads only what an edit has changed. What a
// call gives never depends on the calls before it.
#pragma once

#include "core/machine/ir/target_info.h"
#include "core/pipeline/kept_module.h"
#include "core/pipeline/results/result.h"
#include "core/pipeline/run/run_request.h"
#include "core/pipeline/trace/trace_request.h"

namespace passlens {

class Compilation;

// The IR, and the map to its source if it has one. The map must outlast the result.
struct Input {
  template <typename Text>
  Input(const Text& text, SourceMap* map = nullptr) : text(text), map(map) {}

  std::string_view text;
  SourceMap* map;
};

class Session {
 public:
  // Without a lookup, the option `function` must be a symbol. The demangler is the host's.
  explicit Session(const TargetSet& targets, NameLookup lookup = nullptr) : targets_(targets), lookup_(lookup) {}

  NameLookup lookup() const { return lookup_; }

  api::Outline outline(std::string_view source, const CompileOptions& options);
  CompileResult compile(Input input, const CompileOptions& options);
  // Follows the function that the options name, or else the first, and tells of each step as it ends.
  // The output is that function's machine code, if the options ask for any.
  CompileResult trace(Input input, const CompileOptions& options, const TraceRequest& request, TraceListener& listener);
  // Optimizes, and then interprets the function that the options name, or else `main`, or else the first. The output is
  // the buffers among the arguments, and then what the program printed.
  CompileResult run(Input input, const CompileOptions& options, const RunRequest& request);

 private:
  template <typename Work>
  CompileResult attempt(Input input, Work work);

  const TargetSet& targets_;
  NameLookup lookup_;
  KeptModule kept_;
};

}  // namespace passlens
