// The pipeline as Embind functions. An instance has one session, so JavaScript never has an object to delete.
// Text crosses as bytes, which JavaScript's own encoder and decoder convert fastest. See wasm/api/passlens.d.mts.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "core/pipeline/plan/catalog.h"
#include "core/pipeline/plan/own_rules.h"
#include "core/pipeline/plan/plan.h"
#include "core/pipeline/results/debug_lines.h"
#include "core/pipeline/run/packed_arguments.h"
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

// The front end is another module, so the host asks it.
class HostMap final : public SourceMap {
 public:
  explicit HostMap(val locate) : locate_(std::move(locate)) {}

  MappedPlace locate(uint32_t irLine) override {
    uint32_t numbers[5] = {};
    const val file = locate_(irLine, emscripten::typed_memory_view(std::size(numbers), numbers));
    return {numbers[0],
            {numbers[1], numbers[2], numbers[3], numbers[4], file.isUndefined() ? "" : file.as<std::string>()}};
  }

 private:
  val locate_;
};

// What every call on a module starts with.
struct HostCall {
  std::string ir;
  std::string options;
  // Undefined unless the IR is the front end's.
  val locate;
};

class Call : public EncodedOptions {
 public:
  explicit Call(const HostCall& call) : EncodedOptions(call.options), input(call.ir) {
    if (!call.locate.isUndefined()) {
      input.map = &hostMap_.emplace(call.locate);
    } else if (compile.debugLines) {
      input.map = &debugLines_.emplace(call.ir, compile.path);
    }
  }

  Input input;

 private:
  std::optional<HostMap> hostMap_;
  std::optional<DebugLines> debugLines_;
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

std::string outlineForHost(const HostCall& given) {
  const Call call(given);
  return asJson(session().outline(given.ir, call.compile), call.input.map);
}

std::string compileForHost(const HostCall& given, val onOutput) {
  const Call call(given);
  return answer(session().compile(call.input, call.compile), onOutput);
}

// Hands the host what has been printed since it was last told, a stream at a time.
class HostListener final : public RunListener {
 public:
  explicit HostListener(val onPrint) : onPrint_(std::move(onPrint)) {}

  void noteProgress(const Execution& execution) override {
    const std::vector<uint32_t>& changes = execution.streamChanges;
    while (told_ < execution.output.size()) {
      const auto next = std::upper_bound(changes.begin(), changes.end(), told_);
      const size_t end = next == changes.end() ? execution.output.size() : *next;
      onPrint_(viewOf(std::string_view(execution.output).substr(told_, end - told_)),
               (next - changes.begin()) % 2 == 1);
      told_ = end;
    }
  }

 private:
  val onPrint_;
  size_t told_ = 0;
};

std::string runForHost(const HostCall& given, const std::string& arguments, val onOutput, val onPrint) {
  const Call call(given);
  HostListener listener(onPrint);
  Surroundings surroundings = unpackSurroundings(arguments);
  surroundings.listener = onPrint.isUndefined() ? nullptr : &listener;
  const RunRequest request = makeRunRequest(unpackRunArguments(arguments), call.run, surroundings);
  return answer(session().run(call.input, call.compile, request), onOutput);
}

std::string launchForHost(const HostCall& given, const ptx::simulator::Launch& launch, val arguments, val onOutput) {
  const Call call(given);
  // Embind would keep a copy of its own for the whole call.
  std::string packed(arguments["length"].as<size_t>(), '\0');
  viewOf(packed).call<void>("set", arguments);
  const LaunchResult result = launchKernel(session(), call.input, call.compile, launch, std::move(packed));
  onOutput(viewOf(result.report.output));
  return launchAsJson(result);
}

std::string traceForHost(const HostCall& given, const TraceRequest& request, val onStep, val onOutput) {
  const Call call(given);
  ForwardingListener listener(std::move(onStep));
  return answer(session().trace(call.input, call.compile, request, listener), onOutput);
}

std::string targetForHost(const std::string& options) {
  JsonWriter json;
  json.object();
  try {
    json.string("target", chooseTargetForSource(EncodedOptions(options).compile, allTargets()).name);
  } catch (const OptionError& error) {
    json.string("problem", error.message);
  }
  return json.end().take();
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
  emscripten::value_object<HostCall>("HostCall")
      .field("ir", &HostCall::ir)
      .field("options", &HostCall::options)
      .field("locate", &HostCall::locate);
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
      .field("memoryLimit", &ptx::simulator::Launch::memoryLimit)
      .field("sampledWarp", &ptx::simulator::Launch::sampledWarp)
      .field("allowsRaces", &ptx::simulator::Launch::allowsRaces)
      .field("blockLimit", &ptx::simulator::Launch::blockLimit);
  emscripten::function("launch", &launchForHost);
  emscripten::function("run", &runForHost);
  emscripten::function("compile", &compileForHost);
  emscripten::function("trace", &traceForHost);
  emscripten::function("catalog", &catalogForHost);
  emscripten::function("rules", &rulesForHost);
  emscripten::function("checkRules", &checkRulesForHost);
  emscripten::function("outline", &outlineForHost);
  emscripten::function("targetForSource", &targetForHost);
}

}  // namespace passlens
