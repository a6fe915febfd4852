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
  return invocation;
}

std::string readFile(const std::string& path) {
  FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (file == nullptr) {
    throw OptionError{"cannot read " + quoted(path)};
  }
  std::string text;
  char buffer[1 << 16];
  while (const size_t count = std::fread(buffer, 1, sizeof buffer, file)) {
    text.append(buffer, count);
  }
  std::fclose(file);
  return text;
}

void writeFile(const std::string& path, const std::string& text) {
  FILE* file = path == "-" ? stdout : std::fopen(path.c_str(), "wb");
  if (file == nullptr || std::fwrite(text.data(), 1, text.size(), file) != text.size() || std::fclose(file) != 0) {
    throw OptionError{"cannot write " + quoted(path)};
  }
}

void printMessages(const char* file, const CompileResult& result) {
  for (const api::Dump& dump : result.dumps) {
    std::fprintf(stderr, "; *** After %s on @%s ***\n%s", dump.pass.c_str(), dump.function.c_str(), dump.text.c_str());
  }
  for (const api::Analysis& analysis : result.analyses) {
    std::fprintf(stderr, "; *** %s after %s on @%s ***\n", analysis.name.c_str(), analysis.pass.c_str(),
                 analysis.function.c_str());
    for (const api::AnalysisFact& fact : analysis.facts) {
      std::fprintf(stderr, "%s:%u: %s: %s\n", file, fact.line, fact.subject.c_str(), fact.text.c_str());
    }
  }
  for (const Remark& remark : result.remarks) {
    std::fprintf(stderr, "%s:%u: remark: %s [%s]\n", file, remark.line, remark.message.c_str(), remark.pass.c_str());
  }
  for (const api::Statistic& statistic : result.stats) {
    std::fprintf(stderr, "%12s  %s\n", std::to_string(statistic.value).c_str(), statistic.name.c_str());
  }
  for (const api::Timing& timing : result.timings) {
    std::fprintf(stderr, "%9.2f ms  %s\n", static_cast<double>(timing.milliseconds.nanoseconds) / 1e6,
                 timing.name.c_str());
  }
  for (const Diagnostic& diagnostic : result.diagnostics) {
    std::fprintf(stderr, "%s:%u:%u: %s: %s\n", file, diagnostic.line, diagnostic.column,
                 std::string(api::nameOf(diagnostic.severity)).c_str(), diagnostic.message.c_str());
  }
}

int launch(Session& session, const Invocation& invocation, const std::string& source) {
  const std::string request = readFile(invocation.launchFile);
  ptx::simulator::Launch shape;
  if (request.size() < sizeof shape) {
    throw OptionError{quoted(invocation.launchFile) + " is no launch"};
  }
  std::memcpy(&shape, request.data(), sizeof shape);
  const LaunchResult result =
      launchKernel(session, source, invocation.options, shape, std::string_view(request).substr(sizeof shape));
  std::fputs(launchAsJson(result).c_str(), stderr);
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
  const std::string source = readFile(invocation.input);
  Session session(allTargets());
  if (!invocation.launchFile.empty()) {
    return launch(session, invocation, source);
  }
  std::string packed;
  if (!invocation.argumentFile.empty()) {
    packed = readFile(invocation.argumentFile);
    invocation.arguments = unpackRunArguments(packed);
  }
  CompileResult result = invocation.interprets ? session.run(source, invocation.options,
                                                             makeRunRequest(invocation.arguments, invocation.settings))
                                               : session.compile(source, invocation.options);
  const bool isProgram = result.run.function == "main" || result.run.ending == api::RunEnding::Exited;
  if (!isProgram && !result.run.value.empty() && !invocation.wantsReport) {
    result.output += result.run.value + "\n";
  }
  if (invocation.wantsReport) {
    std::fputs(reportAsJson(result).c_str(), stderr);
  } else {
    printMessages(invocation.input.c_str(), result);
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
