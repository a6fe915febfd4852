// The pipeline as Embind functions. An instance has one session, so JavaScript never has an object to delete.
// Text crosses as bytes, which JavaScript's own encoder and decoder convert fastest. See wasm/api/passlens.d.mts.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "core/pipeline/plan/catalog.h"
#include "core/pipeline/plan/own_rules.h"
#include "core/pipeline/plan/pass_table.h"
#include "core/pipeline/run/packed_arguments.h"
#include "core/support/text.h"
#include "targets/ptx/launch/kernel_launch.h"
#include "targets/target_list.h"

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

Session& session() {
  static Session only(allTargets(), lookUpInHost);
  return only;
}

// The host has checked them against the schema. Each is its flag's name and then any value, with a zero after each.
struct Options {
  explicit Options(std::string_view words) {
    while (!words.empty()) {
      PASSLENS_CHECK(setOption(compile, run, takeUntil(words, '\0'), [&] { return takeUntil(words, '\0'); }));
    }
  }

  CompileOptions compile;
  RunSettings run;
};

std::string answer(const CompileResult& result, const val& onOutput) {
  onOutput(viewOf(result.output));
  return reportAsJson(result);
}

class ForwardingListener final : public TraceListener {
 public:
  explicit ForwardingListener(val callback) : callback_(std::move(callback)) {}

  void onStep(const std::string& step, const std::string& snapshot) override { callback_(step, viewOf(snapshot)); }

 private:
  val callback_;
};

std::string outlineForHost(const std::string& source, const std::string& options) {
  return asJson(session().outline(source, Options(options).compile));
}

std::string compileForHost(const std::string& source, const std::string& options, val onOutput) {
  return answer(session().compile(source, Options(options).compile), onOutput);
}

std::string runForHost(const std::string& source, const std::string& words, const std::string& arguments,
                       val onOutput) {
  const Options options(words);
  return answer(session().run(source, options.compile, makeRunRequest(unpackRunArguments(arguments), options.run)),
                onOutput);
}

std::string launchForHost(const std::string& source, const std::string& options, const ptx::simulator::Launch& launch,
                          const std::string& arguments, val onOutput) {
  const LaunchResult result = launchKernel(session(), source, Options(options).compile, launch, arguments);
  onOutput(viewOf(result.report.output));
  return launchAsJson(result);
}

std::string traceForHost(const std::string& source, const std::string& options, const TraceRequest& request, val onStep,
                         val onOutput) {
  ForwardingListener listener(std::move(onStep));
  return answer(session().trace(source, Options(options).compile, request, listener), onOutput);
}

std::string rulesForHost() {
  return asJson(listBuiltInRules());
}

std::string checkRulesForHost(const std::string& text) {
  return asJson(checkRules(text));
}

std::string catalogForHost() {
  api::Catalog catalog = makeCatalog(allTargets());
  // -Os has no number, so its list follows those of the levels that have.
  catalog.presets.push_back(presetPipeline('s'));
  return asJson(catalog);
}

}  // namespace

EMSCRIPTEN_BINDINGS(passlens) {
  emscripten::value_object<TraceRequest>("TraceRequest")
      .field("firstRendered", &TraceRequest::firstRendered)
      .field("byteBudget", &TraceRequest::byteBudget)
      .field("isReplay", &TraceRequest::isReplay);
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
  emscripten::function("catalog", &catalogForHost);
  emscripten::function("rules", &rulesForHost);
  emscripten::function("checkRules", &checkRulesForHost);
  emscripten::function("outline", &outlineForHost);
}

}  // namespace passlens
