// The compiler as a native program, for debuggers, profilers and sanitizers. It takes the command line's compile flags
// and gives its exit statuses. With --report, stderr gets the API's report as JSON in place of messages.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

#include "core/pipeline/plan/catalog.h"
#include "core/pipeline/plan/own_rules.h"
#include "core/pipeline/run/packed_arguments.h"
#include "targets/ptx/launch/kernel_launch.h"
#include "targets/target_list.h"
#include "tests/native/disk_files.h"
#include "tests/native/reading.h"
#include "tests/native/rule_nodes.h"

namespace passlens {
namespace {

constexpr int kUsageStatus = 2;

struct Invocation {
  CompileOptions options;
  std::string input;
  std::string output = "-";
  bool wantsReport = false;
  bool interprets = false;
  RunSettings settings;
  std::vector<RunArgument> arguments;
  // With --arguments FILE, a run takes them packed. Only so can it take buffers.
  std::string argumentFile;
  // With --launch FILE, the source is a kernel to simulate. The file is a `Launch`, and then the packed arguments.
  std::string launchFile;
};

Invocation readArguments(std::span<char*> arguments) {
  Invocation invocation;
  CompileOptions& options = invocation.options;
  invocation.interprets = !arguments.empty() && std::string_view(arguments[0]) == "run";
  bool hasLevel = false;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string_view word = arguments[index];
    if (word == "--") {
      for (const std::string_view text : arguments.subspan(index + 1)) {
        const bool hasBrackets = text.find('[') != std::string_view::npos && !text.starts_with("string:");
        invocation.arguments.push_back({.text = text, .problem = hasBrackets ? "those need --arguments" : ""});
      }
      break;
    }
    if (word.size() < 2 || word[0] != '-') {
      invocation.input = word;
      continue;
    }
    if (word.size() > 2 && (word[1] == 'I' || word[1] == 'D')) {
      setOption(options, invocation.settings, word.substr(1, 1), [&] { return word.substr(2); });
      continue;
    }
    const size_t start = word[1] == '-' ? 2 : 1;
    const size_t equals = word.find('=');
    const std::string_view name = word.substr(start, equals - start);
    const auto takeValue = [&]() -> std::string_view {
      if (equals == std::string::npos && index + 1 == arguments.size()) {
        throw OptionError{quoted(word) + " needs a value"};
      }
      return equals == std::string::npos ? arguments[++index] : word.substr(equals + 1);
    };
    hasLevel = hasLevel || name.starts_with('O');
    if (name == "S") {
      options.emit = "ir";
    } else if (name == "report") {
      invocation.wantsReport = true;
    } else if (name == "o") {
      invocation.output = takeValue();
    } else if (name == "launch") {
      invocation.launchFile = takeValue();
    } else if (name == "arguments") {
      invocation.argumentFile = takeValue();
    } else if (!setOption(options, invocation.settings, name, takeValue)) {
      throw OptionError{"unknown option " + quoted(word)};
    }
  }
  if (invocation.interprets && !hasLevel && !invocation.settings.checkEach) {
    options.optLevel = 0;
  }
  if (options.language.empty()) {
    options.language = invocation.input.ends_with(".c") ? "c" : invocation.input.ends_with(".cu") ? "cuda" : "ir";
  }
  if (options.path.empty() && invocation.input != "-") {
    options.path = invocation.input;
  }
  return invocation;
}

void writeFile(const std::string& path, const std::string& text) {
  FILE* file = path == "-" ? stdout : std::fopen(path.c_str(), "wb");
  if (file == nullptr || std::fwrite(text.data(), 1, text.size(), file) != text.size() || std::fclose(file) != 0) {
    throw OptionError{"cannot write " + quoted(path)};
  }
}

void printMessages(Reading& reading, const CompileResult& result) {
  reading.printProblems();
  for (const api::Dump& dump : result.dumps) {
    std::fprintf(stderr, "; *** After %s on @%s ***\n%s", dump.pass.c_str(), dump.function.c_str(), dump.text.c_str());
  }
  for (const api::Analysis& analysis : result.analyses) {
    std::fprintf(stderr, "; *** %s after %s on @%s ***\n", analysis.name.c_str(), analysis.pass.c_str(),
                 analysis.function.c_str());
    for (const api::AnalysisFact& fact : analysis.facts) {
      reading.print(fact.line, 0, fact.subject + ": " + fact.text);
    }
  }
  for (const Remark& remark : result.remarks) {
    reading.print(remark.line, 0, "remark: " + remark.message + " [" + remark.pass + "]");
  }
  for (const api::Statistic& statistic : result.stats) {
    std::fprintf(stderr, "%12s  %s\n", std::to_string(statistic.value).c_str(), statistic.name.c_str());
  }
  for (const api::Timing& timing : result.timings) {
    std::fprintf(stderr, "%9.2f ms  %s\n", static_cast<double>(timing.milliseconds.nanoseconds) / 1e6,
                 timing.name.c_str());
  }
  for (const Diagnostic& diagnostic : result.diagnostics) {
    reading.print(diagnostic.line, diagnostic.column,
                  std::string(api::nameOf(diagnostic.severity)) + ": " + diagnostic.message);
  }
}

int launch(Session& session, const Invocation& invocation, Reading& reading) {
  const std::string request = readFile(invocation.launchFile);
  ptx::simulator::Launch shape;
  if (request.size() < sizeof shape) {
    throw OptionError{quoted(invocation.launchFile) + " is no launch"};
  }
  std::memcpy(&shape, request.data(), sizeof shape);
  const std::optional<CompileResult> failure = reading.failure();
  const LaunchResult result =
      failure ? LaunchResult{*failure, "{}"}
              : launchKernel(session, reading.input(), invocation.options, shape, request.substr(sizeof shape));
  std::fputs(reading.withProblems(launchAsJson(result)).c_str(), stderr);
  writeFile(invocation.output, result.report.output);
  return 0;
}

int run(Invocation invocation) {
  if (invocation.input == "catalog") {
    std::puts(asJson(makeCatalog(allTargets())).c_str());
    return 0;
  }
  std::string& ownRules = invocation.options.rules;
  ownRules = ownRules.empty() ? "" : readFile(ownRules);
  if (invocation.input == "rules") {
    std::puts(asJson(ownRules.empty() ? listBuiltInRules() : checkRules(ownRules)).c_str());
    return 0;
  }
  if (invocation.input == "rule-nodes") {
    std::puts(ruleNodesAsJson(ownRules).c_str());
    return 0;
  }
  if (!invocation.launchFile.empty() && invocation.options.target.empty()) {
    invocation.options.target = "ptx";
  }
  Reading reading(invocation.input, invocation.options);
  Session session(allTargets());
  if (!invocation.launchFile.empty()) {
    return launch(session, invocation, reading);
  }
  std::string packed;
  if (!invocation.argumentFile.empty()) {
    packed = readFile(invocation.argumentFile);
    invocation.arguments = unpackRunArguments(packed);
  }
  const std::optional<CompileResult> failure = reading.failure();
  CompileResult result =
      failure ? *failure
      : invocation.interprets
          ? session.run(reading.input(), invocation.options,
                        makeRunRequest(invocation.arguments, invocation.settings, unpackSurroundings(packed)))
          : session.compile(reading.input(), invocation.options);
  const bool isProgram = result.run.function == "main" || result.run.ending == api::RunEnding::Exited;
  if (!isProgram && !result.run.value.empty() && !invocation.wantsReport) {
    result.output += result.run.value + "\n";
  }
  if (invocation.wantsReport) {
    std::fputs(reading.withProblems(reportAsJson(result)).c_str(), stderr);
  } else {
    printMessages(reading, result);
  }
  if (result.status == Status::Ok || invocation.output == "-") {
    writeFile(invocation.output, result.output);
  }
  if (isProgram && result.status == Status::Ok) {
    return std::atoi(result.run.value.c_str()) & 255;
  }
  constexpr int kExitStatuses[] = {0, 1, 3, 4};
  return result.badOptions ? kUsageStatus : kExitStatuses[static_cast<int>(result.status)];
}

}  // namespace
}  // namespace passlens

int main(int argc, char** argv) {
  try {
    return passlens::run(passlens::readArguments(std::span(argv + 1, argv + argc)));
  } catch (const passlens::OptionError& error) {
    std::fprintf(stderr, "passlens-native: error: %s\n", error.message.c_str());
    return passlens::kUsageStatus;
  }
}
