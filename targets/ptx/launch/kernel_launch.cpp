#include "targets/ptx/launch/kernel_launch.h"

#include <algorithm>
#include <new>

#include "core/pipeline/run/packed_arguments.h"
#include "core/support/exact_float.h"

namespace passlens {
namespace {

using ptx::simulator::Dimensions;
using ptx::simulator::FaultKind;
using ptx::simulator::Finding;
using ptx::simulator::KernelArgument;
using ptx::simulator::Launch;
using ptx::simulator::Outcome;
using ptx::simulator::Program;
using ptx::simulator::Routine;
using ptx::simulator::Variable;

// Nothing, if the parameter cannot hold it.
std::optional<WideInteger> readNumber(std::string_view text, const Variable& parameter) {
  const auto bits = static_cast<uint32_t>(parameter.size * 8);
  if (parameter.isArray || text.size() > 400) {
    return std::nullopt;
  }
  if (parameter.type.isFloat()) {
    const FloatFormat format = bits == 16 ? FloatFormat::Half : bits == 32 ? FloatFormat::Single : FloatFormat::Double;
    return text == "NaN"                ? floatQuietNan(format)
           : text.ends_with("Infinity") ? floatInfinity(format, text[0] == '-')
                                        : floatFromDecimal(format, text);
  }
  const bool isNegative = text.starts_with('-');
  const std::optional<WideInteger> size = WideInteger::fromDecimal(2048, text.substr(isNegative ? 1 : 0));
  const bool fits =
      size && size->ule(isNegative ? WideInteger::oneBit(2048, bits - 1) : WideInteger::lowBits(2048, bits));
  return fits ? std::optional(WideInteger(64, isNegative ? 0 - size->low64() : size->low64())) : std::nullopt;
}

KernelArgument readArgument(char kind, std::string_view given, const Variable& parameter, size_t position) {
  if (kind == 'b' ? parameter.size == 8 && !parameter.type.isFloat() : kind == 's' && given.size() == parameter.size) {
    return {std::string(given), kind == 'b'};
  }
  if (const std::optional<WideInteger> number =
          kind == 'n' && parameter.size <= 8 ? readNumber(given, parameter) : std::nullopt) {
    const uint64_t bits = number->low64();
    return {std::string(reinterpret_cast<const char*>(&bits), static_cast<size_t>(parameter.size))};
  }
  const auto structOf = [](uint64_t size) { return "a struct of " + std::to_string(size) + " bytes"; };
  throw OptionError{"argument " + std::to_string(position + 1) + " is " +
                    (kind == 'b'   ? "a buffer"
                     : kind == 's' ? structOf(given.size())
                                   : quoted(given)) +
                    ", but its parameter is " +
                    (parameter.isArray     ? structOf(parameter.size)
                     : parameter.isPointer ? "a pointer"
                                           : "of type " + std::string(parameter.typeName))};
}

std::vector<KernelArgument> readArguments(std::string_view packed, const Routine& kernel) {
  const std::vector<PackedPiece> pieces = unpackPieces(packed);
  std::vector<KernelArgument> arguments;
  for (size_t index = 0; index < std::min(pieces.size(), kernel.parameters.size()); ++index) {
    arguments.push_back(readArgument(pieces[index].kind, pieces[index].bytes, kernel.parameters[index], index));
  }
  if (pieces.size() != kernel.parameters.size()) {
    throw OptionError{"the kernel " + quoted(kernel.name) + " takes " + std::to_string(kernel.parameters.size()) +
                      " arguments, but it is given " + std::to_string(pieces.size())};
  }
  return arguments;
}

void checkShape(const Launch& launch, const Routine& kernel) {
  constexpr uint32_t kMostThreads = 1024;
  uint64_t threads = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    threads *= std::min(launch.block[axis], kMostThreads + 1);
    if (launch.grid[axis] == 0) {
      throw OptionError{"the grid must have at least one block"};
    }
  }
  const uint64_t most = kernel.mostThreads != 0 ? std::min<uint64_t>(kernel.mostThreads, kMostThreads) : kMostThreads;
  if (kernel.requiredThreads != 0 && threads != kernel.requiredThreads) {
    throw OptionError{"a block of this kernel must have " + std::to_string(kernel.requiredThreads) + " threads"};
  }
  if (threads == 0 || threads > most) {
    throw OptionError{"a block of this kernel must have from 1 to " + std::to_string(most) + " threads"};
  }
}

class Launcher {
 public:
  Launcher(Session& session, CompileResult& report) : session_(session), report_(report) { json_.object(); }

  void run(std::string_view source, const CompileOptions& options, const Launch& launch, std::string_view packed) {
    isFromIr_ = !ptx::simulator::isPtx(source);
    if (isFromIr_ && !compileSource(source, options)) {
      return;
    }
    report_.target = "ptx";
    text_ = isFromIr_ ? std::exchange(report_.output, {}) : std::string(source);
    json_.string("ptx", text_);
    const Program program = readText();
    listKernels(program);
    const Routine& kernel = findKernel(program, options);
    checkShape(launch, kernel);
    std::vector<KernelArgument> arguments = readArguments(packed, kernel);
    const Outcome outcome = runKernel(program, kernel, launch, arguments);
    for (const KernelArgument& argument : arguments) {
      report_.output += argument.isBuffer ? std::string_view(argument.bytes) : "";
    }
    report_.output += outcome.printed;
    json_.string("function", kernel.name);
    describe(outcome);
  }

  std::string details() { return json_.end().take(); }

 private:
  bool compileSource(std::string_view source, CompileOptions options) {
    if (!options.target.empty() && options.target != "ptx" && !options.target.starts_with("nvptx")) {
      throw OptionError{"a kernel runs only on the target ptx"};
    }
    options.target = "ptx";
    options.emit = "asm";
    options.function.clear();
    options.mapLines = true;
    report_ = session_.compile(source, options);
    if (report_.status != Status::Ok) {
      report_.output.clear();
    }
    return report_.status == Status::Ok;
  }

  uint32_t inputLineOf(uint32_t ptxLine) const {
    return ptxLine - 1 < report_.outputLines.size() ? report_.outputLines[ptxLine - 1] : 0;
  }

  // A diagnostic has the line of the source, whichever that is.
  Diagnostic place(Severity severity, const std::string& message, uint32_t ptxLine) const {
    return {severity, "PTX line " + std::to_string(ptxLine) + ": " + message,
            isFromIr_ ? inputLineOf(ptxLine) : ptxLine};
  }

  Program readText() const {
    try {
      return ptx::simulator::readProgram(text_);
    } catch (CompileError& error) {
      error.diagnostic = place(Severity::Error, error.diagnostic.message, error.diagnostic.line);
      throw;
    }
  }

  void listKernels(const Program& program) {
    json_.array("kernels");
    for (const Routine& routine : program.routines) {
      if (routine.isKernel && routine.isDefined) {
        json_.object().string("name", routine.name).array("parameters");
        for (const Variable& parameter : routine.parameters) {
          json_.object().string("name", parameter.name).string("type", parameter.typeName);
          json_.number("bytes", parameter.size).boolean("isPointer", parameter.isPointer).end();
        }
        json_.end().end();
      }
    }
    json_.end();
  }

  // A name of the IR that PTX spells otherwise is found by its line.
  const Routine& findKernel(const Program& program, const CompileOptions& options) const {
    const std::string_view name = options.function;
    std::vector<const Routine*> kernels;
    std::vector<std::string_view> symbols;
    for (const Routine& routine : program.routines) {
      if (!routine.isKernel || !routine.isDefined) {
        continue;
      }
      if (name.empty() || routine.name == name.substr(name.starts_with('@') ? 1 : 0)) {
        return routine;
      }
      kernels.push_back(&routine);
      symbols.push_back(routine.name);
    }
    if (kernels.empty()) {
      failInvalid("there is no kernel to run: a kernel is a ptx_kernel function in IR, and an .entry in PTX", 0);
    }
    IntegerMap<std::string_view> symbolsByLine;
    for (const api::FunctionSummary& function : report_.functions) {
      symbolsByLine[function.line] = function.name;
    }
    for (size_t index = 0; index < kernels.size(); ++index) {
      const std::string_view* inIr = symbolsByLine.find(inputLineOf(kernels[index]->line));
      symbols[index] = inIr != nullptr ? *inIr : symbols[index];
    }
    return *kernels[findSymbol("kernel", name, symbols, session_.lookup())];
  }

  Diagnostic explain(Severity severity, const Finding& finding) const {
    const auto spell = [](const Dimensions& point) {
      return "(" + std::to_string(point[0]) + ", " + std::to_string(point[1]) + ", " + std::to_string(point[2]) + ")";
    };
    return place(severity,
                 "in thread " + spell(finding.thread) + " of block " + spell(finding.block) + ", " + finding.message,
                 finding.line);
  }

  void writePlace(uint32_t ptxLine) { json_.number("ptxLine", ptxLine).number("line", inputLineOf(ptxLine)); }

  void describe(const Outcome& outcome) {
    constexpr const char* kFaultNames[] = {"out-of-bounds", "misaligned", "deadlock", "trap", "limit", "unsupported"};
    constexpr const char* kCounterNames[] = {"warpInstructions", "threadInstructions", "globalAccesses",
                                             "sharedAccesses",   "localAccesses",      "genericAccesses",
                                             "barriers"};
    for (const Finding& warning : outcome.warnings) {
      report_.diagnostics.push_back(explain(Severity::Warning, warning));
    }
    if (const std::optional<Finding>& error = outcome.error) {
      report_.addError(
          {error->kind >= FaultKind::Limit ? Status::Unsupported : Status::Invalid, explain(Severity::Error, *error)});
      json_.object("error")
          .string("kind", kFaultNames[static_cast<size_t>(error->kind)])
          .string("message", error->message);
      writePlace(error->line);
      for (const auto& [key, point] : {std::pair("block", error->block), std::pair("thread", error->thread)}) {
        json_.array(key).number({}, point[0]).number({}, point[1]).number({}, point[2]).end();
      }
      json_.end();
    }
    json_.array("divergentBranches");
    for (const auto& [line, executions, divergences] : outcome.divergentBranches) {
      json_.object().number("executions", executions).number("divergences", divergences);
      writePlace(line);
      json_.end();
    }
    json_.end().object("counts");
    for (size_t counter = 0; counter < outcome.counts.size(); ++counter) {
      json_.number(kCounterNames[counter], outcome.counts[counter]);
    }
    json_.end();
  }

  Session& session_;
  CompileResult& report_;
  JsonWriter json_;
  std::string text_;
  bool isFromIr_ = false;
};

}  // namespace

LaunchResult launchKernel(Session& session, std::string_view source, const CompileOptions& options,
                          const Launch& launch, std::string_view arguments) {
  LaunchResult result{.details = "{}"};
  Launcher launcher(session, result.report);
  try {
    launcher.run(source, options, launch, arguments);
  } catch (const CompileError& error) {
    result.report.addError(error);
  } catch (const OptionError& error) {
    result.report.badOptions = true;
    result.report.addError({Status::Invalid, {Severity::Error, error.message}});
  } catch (const std::bad_alloc&) {
    result.report = {};
    result.report.addError(
        {Status::Unsupported, {Severity::Error, "the launch needs more memory than the limit of 768 MB"}});
    return result;
  }
  result.details = launcher.details();
  return result;
}

std::string launchAsJson(const LaunchResult& result) {
  return "[" + reportAsJson(result.report) + "," + result.details + "]";
}

}  // namespace passlens
