// The one place where errors become values.
#include "core/pipeline/session.h"

#include <new>

#include "core/pipeline/compilation.h"
#include "core/pipeline/results/outline.h"
#include "core/text/read/parser.h"

namespace passlens {

template <typename Work>
CompileResult Session::attempt(Input input, Work work) {
  CompileResult result;
  result.sourceMap = input.map;
  try {
    work(result);
  } catch (const CompileError& error) {
    result.addError(error);
  } catch (const OptionError& error) {
    result.badOptions = true;
    result.diagnostics.clear();
    result.addError({Status::Invalid, {Severity::Error, error.message}});
  } catch (const std::bad_alloc&) {
    kept_.forget();
    result = {};
    result.addError({Status::Unsupported, {Severity::Error, "the module needs more memory than the limit of 768 MB"}});
  } catch (const ReplayFinished&) {
    return result;
  }
  // Finding a column scans the source, so a flood of diagnostics goes without.
  constexpr size_t kMostPlaced = 100;
  for (Diagnostic& diagnostic : std::span(result.diagnostics).first(std::min(result.diagnostics.size(), kMostPlaced))) {
    if (diagnostic.line != 0 && diagnostic.column == 0 && input.map == nullptr) {
      diagnostic.column = findColumn(input.text, diagnostic);
    }
  }
  return result;
}

api::Outline Session::outline(std::string_view source, const CompileOptions& options) {
  api::Outline outline;
  CompileResult result = attempt(source, [&](CompileResult& reading) {
    const Module& module = kept_.read(source, {options.strict}, reading.diagnostics);
    outline = outlineOf(module, targets_);
    if (options.mapLines) {
      outline.embeddedSources = findEmbeddedSources(module);
    }
    kept_.forgetIfLarge();
  });
  outline.status = result.status;
  outline.diagnostics = std::move(result.diagnostics);
  return outline;
}

CompileResult Session::compile(Input input, const CompileOptions& options) {
  return attempt(input, [&](CompileResult& result) {
    Compilation compilation(options, targets_, lookup_, result);
    compilation.read(input.text, options.function.empty() ? nullptr : &kept_);
    compilation.compile({}, nullptr);
  });
}

CompileResult Session::trace(Input input, const CompileOptions& options, const TraceRequest& request,
                             TraceListener& listener) {
  return attempt(input, [&](CompileResult& result) {
    Compilation compilation(options, targets_, lookup_, result);
    compilation.read(input.text, &kept_);
    compilation.compile(request, &listener);
  });
}

CompileResult Session::run(Input input, const CompileOptions& options, const RunRequest& request) {
  CompileOptions withoutBackEnd = options;
  withoutBackEnd.emit = "ir";
  return attempt(input, [&](CompileResult& result) {
    Compilation compilation(withoutBackEnd, targets_, lookup_, result);
    compilation.read(input.text, nullptr);
    compilation.run(request);
  });
}

}  // namespace passlens
