// The pipeline as Embind functions. Nothing here outlives a call, so JavaScript never has an object to delete.
// Text crosses as bytes, which JavaScript's own encoder and decoder convert fastest. See wasm/api/passlens.d.mts.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "core/pipeline/catalog.h"
#include "core/pipeline/launch.h"
#include "core/pipeline/packed_arguments.h"
#include "core/pipeline/pipeline.h"

namespace passlens {
namespace {

using emscripten::val;

val viewOf(std::string_view text) {
  return val(emscripten::typed_memory_view(text.size(), reinterpret_cast<const uint8_t*>(text.data())));
}

size_t lookUpInHost(std::string_view kind, std::string_view word, std::span<const std::string_view> symbols) {
  JsonWriter json;
  json.array();
  for (const std::string_view symbol : symbols) {
    json.string({}, symbol);
  }
  const val answer = val::module_property("lookUpName")(std::string(kind), std::string(word), json.end().take());
  if (answer.isNumber()) {
    return answer.as<uint32_t>();
  }
  if (answer.isString()) {
    throw OptionError{answer.as<std::string>()};
  }
  const std::vector<std::string> names = emscripten::vecFromJSArray<std::string>(answer);
  failUnknown(kind, word, std::vector<std::string_view>(names.begin(), names.end()));
}

CompileOptions withHostLookup(CompileOptions options) {
  options.lookUpName = lookUpInHost;
  return options;
}

class ForwardingListener final : public TraceListener {
 public:
  explicit ForwardingListener(val callback) : callback_(std::move(callback)) {}

  void onStep(const std::string& step, const std::string& snapshot) override { callback_(step, viewOf(snapshot)); }

 private:
  val callback_;
};

std::string compileForHost(const std::string& source, const CompileOptions& options, val onOutput) {
  const CompileResult result = compile(source, withHostLookup(options));
  onOutput(viewOf(result.output));
  return reportAsJson(result);
}

std::string runForHost(const std::string& source, const CompileOptions& options, const std::string& arguments,
                       const RunLimits& limits, bool checkEach, val onOutput) {
  const CompileResult result =
      runProgram(source, withHostLookup(options), {unpackRunArguments(arguments), limits, checkEach});
  onOutput(viewOf(result.output));
  return reportAsJson(result);
}

std::string launchForHost(const std::string& source, const CompileOptions& options,
                          const ptx::simulator::Launch& launch, const std::string& arguments, val onOutput) {
  const LaunchResult result = launchKernel(source, withHostLookup(options), launch, arguments);
  onOutput(viewOf(result.report.output));
  return launchAsJson(result);
}

std::string traceForHost(const std::string& source, const CompileOptions& options, const TraceRequest& request,
                         val onStep, val onOutput) {
  ForwardingListener listener(std::move(onStep));
  const CompileResult result = trace(source, withHostLookup(options), request, listener);
  onOutput(viewOf(result.output));
  return reportAsJson(result);
}

}  // namespace

EMSCRIPTEN_BINDINGS(passlens) {
  emscripten::value_object<CompileOptions>("CompileOptions")
      .field("target", &CompileOptions::target)
      .field("optLevel", &CompileOptions::optLevel)
      .field("hasPasses", &CompileOptions::hasPasses)
      .field("passes", &CompileOptions::passes)
      .field("enable", &CompileOptions::enable)
      .field("disable", &CompileOptions::disable)
      .field("hasRegisters", &CompileOptions::hasRegisters)
      .field("registers", &CompileOptions::registers)
      .field("emit", &CompileOptions::emit)
      .field("function", &CompileOptions::function)
      .field("syntax", &CompileOptions::syntax)
      .field("gpu", &CompileOptions::gpu)
      .field("functionSections", &CompileOptions::functionSections)
      .field("dataSections", &CompileOptions::dataSections)
      .field("respectOptnone", &CompileOptions::respectOptnone)
      .field("strict", &CompileOptions::strict)
      .field("verifyEach", &CompileOptions::verifyEach)
      .field("printAfter", &CompileOptions::printAfter)
      .field("remarks", &CompileOptions::remarks)
      .field("stats", &CompileOptions::stats)
      .field("timePasses", &CompileOptions::timePasses)
      .field("mapLines", &CompileOptions::mapLines);
  emscripten::value_object<TraceRequest>("TraceRequest")
      .field("firstRendered", &TraceRequest::firstRendered)
      .field("byteBudget", &TraceRequest::byteBudget)
      .field("isReplay", &TraceRequest::isReplay);
  emscripten::value_object<RunLimits>("RunLimits")
      .field("steps", &RunLimits::steps)
      .field("memoryBytes", &RunLimits::memoryBytes);
  emscripten::value_array<ptx::simulator::Dimensions>("Dimensions")
      .element(emscripten::index<0>())
      .element(emscripten::index<1>())
      .element(emscripten::index<2>());
  emscripten::value_object<ptx::simulator::Launch>("Launch")
      .field("grid", &ptx::simulator::Launch::grid)
      .field("block", &ptx::simulator::Launch::block)
      .field("sharedBytes", &ptx::simulator::Launch::sharedBytes)
      .field("stepLimit", &ptx::simulator::Launch::stepLimit)
      .field("memoryLimit", &ptx::simulator::Launch::memoryLimit);
  emscripten::function("launch", &launchForHost);
  emscripten::function("run", &runForHost);
  emscripten::function("compile", &compileForHost);
  emscripten::function("trace", &traceForHost);
  emscripten::function("catalog", &catalogAsJson);
}

}  // namespace passlens
