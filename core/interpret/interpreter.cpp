// Arguments from text, the run itself, and its result as text.
#include "core/interpret/interpreter.h"

#include <cmath>
#include <cstdio>

#include "core/interpret/machine.h"
#include "core/text/printer.h"

namespace passlens::interpreter {
namespace {

uint64_t storeString(Machine& machine, const std::string& text) {
  const uint64_t address = machine.memory.allocate(text.size() + 1, 1, Storage::Variable);
  machine.writeBytes(address, text);
  return address;
}

// An integer must fit, as a signed or as an unsigned number.
std::optional<WideInteger> readNumber(Machine& machine, TypeId type, const std::string& text) {
  const uint32_t bits = machine.bitsOf(type);
  if (machine.types.isPointer(type)) {
    return WideInteger(bits, text == "null" ? 0 : storeString(machine, text));
  }
  if (TypeStore::isFloat(type) && !text.starts_with("0x")) {
    if (text == "inf" || text == "-inf" || text == "nan") {
      return text == "nan" ? floatQuietNan(formatOf(type)) : floatInfinity(formatOf(type), text[0] == '-');
    }
    return floatFromDecimal(formatOf(type), text);
  }
  if (type == kI1 && (text == "true" || text == "false")) {
    return WideInteger(1, text == "true" ? 1 : 0);
  }
  const auto width = static_cast<uint32_t>(bits + (text.size() * 4));
  const std::optional<WideInteger> value = text.starts_with("0x") ? WideInteger::fromHexadecimal(width, text.substr(2))
                                                                  : WideInteger::fromDecimal(width, text);
  return value && (value->fitsUnsigned(bits) || value->fitsSigned(bits)) ? std::optional(value->truncate(bits))
                                                                         : std::nullopt;
}

Scalars readArgument(Machine& machine, TypeId type, const std::string& text) {
  std::vector<TypeId> leaves;
  machine.appendLeafTypes(type, leaves);
  Scalars scalars;
  size_t start = 0;
  for (const TypeId leaf : leaves) {
    const size_t end = scalars.size() + 1 == leaves.size() ? text.size() : text.find(',', start);
    const std::optional<WideInteger> bits =
        end == std::string::npos ? std::nullopt : readNumber(machine, leaf, text.substr(start, end - start));
    if (!bits) {
      throw Stop{Ending::BadArguments,
                 "the argument '" + text + "' is not a value of type " + printType(machine.module, type)};
    }
    scalars.push_back({*bits});
    start = end + 1;
  }
  return scalars;
}

std::vector<Scalars> readArguments(Machine& machine, const Function& function, const std::vector<std::string>& texts) {
  std::vector<Scalars> values;
  const uint32_t count = function.argumentCount();
  if (function.name() == "main" && count == 2 && function.type(Function::argument(0)) == kI32 &&
      function.type(Function::argument(1)) == kPointer) {
    const uint64_t step = machine.layout.pointerBits() / 8;
    const uint64_t list = machine.memory.allocate((texts.size() + 2) * step, step, Storage::Variable);
    for (size_t index = 0; index <= texts.size(); ++index) {
      machine.writeNumber(list + (index * step), kPointer,
                          storeString(machine, index == 0 ? "main" : texts[index - 1]));
    }
    return {{machine.number(kI32, texts.size() + 1)}, {machine.number(kPointer, list)}};
  }
  if (texts.size() != count) {
    throw Stop{Ending::BadArguments, printGlobalName(machine.module, function.id()) + " takes " +
                                         std::to_string(count) + (count == 1 ? " argument" : " arguments") +
                                         ", but it is given " + std::to_string(texts.size())};
  }
  for (uint32_t index = 0; index < count; ++index) {
    values.push_back(readArgument(machine, function.type(Function::argument(index)), texts[index]));
  }
  return values;
}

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

// An address means nothing outside its run.
std::string spell(Machine& machine, TypeId type, const Scalar& scalar) {
  if (scalar.isPoison) {
    return "poison";
  }
  if (machine.types.isPointer(type)) {
    return scalar.bits.isZero() ? "null" : "pointer";
  }
  if (type == kI1) {
    return scalar.bits.isZero() ? "false" : "true";
  }
  return TypeStore::isFloat(type) ? spellFloat(formatOf(type), scalar.bits) : scalar.bits.toDecimal(true);
}

void runFunction(Machine& machine, const Function& function, const std::vector<std::string>& texts) {
  machine.start();
  const std::vector<Scalars> values = readArguments(machine, function, texts);
  std::vector<Datum> arguments;
  for (uint32_t index = 0; index < values.size(); ++index) {
    arguments.push_back(
        {function.type(Function::argument(index)), values[index].data(), static_cast<uint32_t>(values[index].size())});
  }
  const Scalars result = machine.run(function.id(), arguments);
  std::vector<TypeId> leaves;
  machine.appendLeafTypes(function.resultType(), leaves);
  for (size_t index = 0; index < leaves.size(); ++index) {
    machine.execution.value.push_back(spell(machine, leaves[index], result[index]));
  }
}

}  // namespace
}  // namespace passlens::interpreter

namespace passlens {

Execution interpret(Module& module, GlobalId function, const std::vector<std::string>& arguments,
                    const RunLimits& limits) {
  Execution execution;
  execution.line = module.globals[function].line;
  interpreter::Machine machine(module, limits, execution);
  try {
    interpreter::runFunction(machine, *module.body(function), arguments);
  } catch (const interpreter::Stop& stop) {
    execution.ending = stop.ending;
    (stop.ending == Ending::Exited ? execution.value.emplace_back() : execution.message) = stop.message;
  }
  machine.collectCounts();
  return execution;
}

}  // namespace passlens
