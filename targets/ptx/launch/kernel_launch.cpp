#include "targets/ptx/launch/kernel_launch.h"

#include <algorithm>
#include <new>

#include "core/pipeline/run/packed_arguments.h"
#include "core/support/exact_float.h"
#include "targets/ptx/launch/launch_report.h"

namespace passlens {
namespace {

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
  Launcher(Session& session, Input input, CompileResult& report)
      : session_(session), input_(input), report_(report), json_(input.map) {
    json_.object();
  }

  void run(const CompileOptions& options, const Launch& launch, std::string packed) {
    if (isFromIr_ && !compileSource(options)) {
      return;
    }
    report_.target = "ptx";
    text_ = isFromIr_ ? std::exchange(report_.output, {}) : std::string(input_.text);
    json_.string("ptx", text_);
    const Program program = readText();
    listKernels(program);
    const Routine& kernel = findKernel(program, options);
    checkShape(launch, kernel);
    // The buffers may take a third of all memory, so no more than two copies are kept at once.
    std::vector<KernelArgument> arguments = readArguments(std::string(std::move(packed)), kernel);
    const Outcome outcome = runKernel(program, kernel, launch, arguments);
    size_t outputSize = outcome.printed.size();
    for (const KernelArgument& argument : arguments) {
      outputSize += argument.bytes.size();
    }
    report_.output.reserve(outputSize);
    for (const KernelArgument& argument : arguments) {
      report_.output += argument.isBuffer ? std::string_view(argument.bytes) : "";
    }
    report_.output += outcome.printed;
    json_.string("function", kernel.name);
    reporter_.describe(outcome);
  }

  std::string details() { return json_.end().take(); }

 private:
  bool compileSource(CompileOptions options) {
    if (!options.target.empty() && options.target != "ptx" && !options.target.starts_with("nvptx")) {
      throw OptionError{"a kernel runs only on the target ptx"};
    }
    options.target = "ptx";
    options.emit = "asm";
    options.function.clear();
    options.mapLines = true;
    report_ = session_.compile(input_, options);
    if (report_.status != Status::Ok) {
      report_.output.clear();
    }
    return report_.status == Status::Ok;
  }

  Program readText() const {
    try {
      return ptx::simulator::readProgram(text_);
    } catch (CompileError& error) {
      error.diagnostic = reporter_.place(Severity::Error, error.diagnostic.message, error.diagnostic.line);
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
      const std::string_view* inIr = symbolsByLine.find(reporter_.inputLineOf(kernels[index]->line));
      symbols[index] = inIr != nullptr ? *inIr : symbols[index];
    }
    return *kernels[findSymbol("kernel", name, symbols, session_.lookup())];
  }

  Session& session_;
  Input input_;
  CompileResult& report_;
  JsonWriter json_;
  std::string text_;
  const bool isFromIr_ = !ptx::simulator::isPtx(input_.text);
  LaunchReporter reporter_{report_, json_, isFromIr_};
};

}  // namespace

LaunchResult launchKernel(Session& session, Input input, const CompileOptions& options, const Launch& launch,
                          std::string arguments) {
  LaunchResult result{.details = "{}"};
  Launcher launcher(session, input, result.report);
  try {
    launcher.run(options, launch, std::move(arguments));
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
