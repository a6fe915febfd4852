// The run from start to end, and what it leaves.
#include "core/interpret/interpreter.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/interpret/machine/machine.h"
#include "core/interpret/promises/promise_watcher.h"

namespace passlens::interpreter {
namespace {

// The fewest digits that read back the same; or the bits, if a double cannot hold the value.
std::string spellFloat(FloatFormat format, const WideInteger& bits) {
  const double value = floatToDouble(format, bits);
  if (std::isnan(value)) {
    return "nan";
  }
  char text[32];
  for (int digits = 1; digits <= 17; ++digits) {
    std::snprintf(text, sizeof text, "%.*g", digits, value);
    const bool isPlain =
        std::abs(value) < 1 || std::abs(value) >= 1e15 || std::string_view(text).find('e') == std::string_view::npos;
    if (floatInfinity(format, value < 0) == bits || (isPlain && floatFromDecimal(format, text) == bits)) {
      return text;
    }
  }
  return "0x" + bits.toHexadecimal();
}

std::vector<Datum> dataOf(const std::vector<Scalars>& values, std::span<const TypeId> types) {
  std::vector<Datum> data;
  for (size_t index = 0; index < values.size(); ++index) {
    data.push_back({types[index], values[index].data(), static_cast<uint32_t>(values[index].size())});
  }
  return data;
}

// The warning is for the first poison whose cause is known.
void notePoison(Machine& machine, const std::string& place, Origin origin) {
  Execution& execution = machine.execution;
  if (machine.watcher == nullptr) {
    execution.showsPoison = true;
  } else if (const std::string cause = machine.watcher->explainPoison(origin);
             !cause.empty() && !execution.showsPoison) {
    execution.showsPoison = true;
    execution.warnings.push_back({Severity::Warning, place + " poison" + cause, execution.line});
  }
}

// Padding is no fault, so a result or a buffer may well be undefined in part.
void keepResult(Machine& machine, const Function& function, const Scalars& result) {
  Execution& execution = machine.execution;
  std::vector<TypeId> leaves;
  machine.appendLeafTypes(function.resultType(), leaves);
  bool isUndefined = false;
  for (size_t index = 0; index < leaves.size(); ++index) {
    const Scalar& scalar = result[index];
    if (function.name() == "main") {
      machine.require(scalar, Need::ExitStatus);
    }
    execution.value.push_back({leaves[index], machine.unpack(scalar), scalar.isPoison});
    if (scalar.isPoison) {
      notePoison(machine, leaves.size() == 1 ? "the result is" : "the result has", scalar.origin);
    }
    isUndefined = isUndefined || (scalar.undefined && !scalar.isPoison);
  }
  if (isUndefined) {
    const bool isWhole = std::all_of(execution.value.begin(), execution.value.end(),
                                     [](const ResultNumber& number) { return number.value.undefined.isAllOnes(); });
    execution.warnings.push_back({Severity::Warning,
                                  isWhole ? "the result is uninitialized" : "some bits of the result are uninitialized",
                                  execution.line});
  }
}

void keepBuffers(Machine& machine, std::span<const uint64_t> addresses) {
  for (size_t index = 0; index < addresses.size(); ++index) {
    ResultBuffer& buffer = machine.execution.buffers[index];
    const std::vector<Cell> cells = std::move(machine.memory.find(addresses[index])->cells);
    if (const auto poison = std::find(cells.begin(), cells.end(), kPoisonByte);
        poison != cells.end() && machine.execution.isFinished()) {
      const uint64_t address = addresses[index] + (poison - cells.begin());
      notePoison(machine, "argument " + std::to_string(buffer.position + 1) + " has",
                 machine.watcher != nullptr ? machine.watcher->storedOrigin(address, 1) : 0);
    }
    buffer.bytes.resize(cells.size());
    for (size_t at = 0; at < cells.size(); ++at) {
      const auto undefined = static_cast<char>(cells[at] >> 8);
      buffer.bytes[at] = static_cast<char>(cells[at] & ~undefined);
      if (undefined != 0) {
        buffer.undefinedBits.resize(cells.size());
        buffer.undefinedBits[at] = undefined;
      }
    }
    if (!buffer.undefinedBits.empty()) {
      const size_t element = buffer.undefinedBits.find_first_not_of('\0') / (machine.bitsOf(buffer.elementType) / 8);
      machine.execution.warnings.push_back(
          {Severity::Warning, "argument " + std::to_string(buffer.position + 1) +
                                  " has bits that are uninitialized or poison, first in element " +
                                  std::to_string(element) + "; they are shown as zeros"});
    }
  }
}

// Gives whether the work ran to its end.
template <typename Work>
bool attempt(Execution& execution, Work work) {
  try {
    work();
    return true;
  } catch (const Stop& stop) {
    execution.ending = stop.ending;
    execution.message = stop.message;
    return false;
  }
}

void runFunction(Machine& machine, const Function& function, std::span<const RunArgument> given) {
  Execution& execution = machine.execution;
  Arguments arguments;
  attempt(execution, [&] {
    if (machine.layout.isBigEndian() || machine.layout.pointerBits() < 32 || machine.layout.pointerBits() > 64) {
      throw Stop{Ending::Unsupported, "only little-endian modules with pointers of 32 to 64 bits can be run"};
    }
    arguments = readArguments(machine, function, given);
    constexpr TypeId kCommandLine[] = {kI32, kPointer, kPointer};
    machine.runConstructors(dataOf(arguments.commandLine, kCommandLine));
    const std::vector<Datum> data = dataOf(arguments.values, machine.types.members(function.global().valueType));
    keepResult(machine, function, machine.run(machine.addressOf(function.id()), data));
  });
  for (bool isDone = false; execution.isFinished() && !isDone;) {
    isDone = attempt(execution, [&] { machine.runExitHandlers(); });
  }
  if (!execution.isFinished()) {
    execution.value.clear();
  }
  execution.buffers.resize(arguments.bufferAddresses.size());
  keepBuffers(machine, arguments.bufferAddresses);
}

struct RunSettings {
  const RunLimits& limits;
  Variation variation;
  Strictness strictness;
  bool sharesSlots;
  IntrinsicTables intrinsics;
  const Surroundings& surroundings;
};

Execution runOnce(Module& module, GlobalId function, std::span<const RunArgument> arguments,
                  const RunSettings& settings) {
  Execution execution;
  execution.line = module.globals[function].line;
  Machine machine(module, settings.limits, settings.variation, execution);
  std::optional<PromiseWatcher> watcher;
  if (settings.strictness != Strictness::Plain) {
    machine.watcher = machine.memory.watcher = &watcher.emplace(machine, settings.strictness);
  }
  machine.memory.sharesSlots = settings.sharesSlots;
  machine.intrinsicTables = settings.intrinsics;
  machine.surroundings = settings.surroundings;
  runFunction(machine, *module.body(function), arguments);
  machine.collectCounts();
  execution.choices = machine.choices.met();
  return execution;
}

}  // namespace
}  // namespace passlens::interpreter

namespace passlens {

Execution interpret(Module& module, GlobalId function, std::span<const RunArgument> arguments, const RunLimits& limits,
                    interpreter::Variation variation, Strictness strictness, IntrinsicTables intrinsics,
                    const Surroundings& surroundings) {
  const bool isPlain = variation.number == 0 && strictness == Strictness::Plain;
  for (interpreter::RunSettings settings{limits, variation, strictness, isPlain, intrinsics, surroundings};;) {
    try {
      Execution execution = interpreter::runOnce(module, function, arguments, settings);
      if (!isPlain || !execution.showsPoison || settings.strictness == Strictness::Causes) {
        return execution;
      }
      settings.strictness = Strictness::Causes;
    } catch (const interpreter::SlotsCollide&) {
      settings.sharesSlots = false;
    }
  }
}

// An address means nothing outside its run.
std::string spell(const Module& module, const ResultNumber& number) {
  const WideInteger& bits = number.value.bits;
  if (number.value.undefined.isAllOnes()) {
    return number.isPoison ? "poison" : "undef";
  }
  if (module.types.isPointer(number.type)) {
    return bits.isZero() ? "null" : "pointer";
  }
  if (number.type == kI1) {
    return bits.isZero() ? "false" : "true";
  }
  return TypeStore::isFloat(number.type) ? interpreter::spellFloat(formatOf(number.type), bits) : bits.toDecimal(true);
}

}  // namespace passlens
