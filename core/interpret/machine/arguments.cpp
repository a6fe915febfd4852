// A function's arguments, from their texts and buffers.
#include <algorithm>
#include <cstdlib>

#include "core/interpret/machine/machine.h"
#include "core/text/print/printer.h"

namespace passlens::interpreter {
namespace {

constexpr uint64_t kBufferAlignment = 256;

[[noreturn]] void failArgument(const std::string& message) {
  throw Stop{Ending::BadArguments, message};
}

uint64_t storeString(Machine& machine, std::string_view text) {
  const uint64_t address = machine.memory.allocate(text.size() + 1, kBufferAlignment, Storage::Variable, kNoSite);
  machine.writeBytes(address, text);
  return address;
}

// An integer must fit, as a signed or as an unsigned number.
std::optional<WideInteger> readNumber(Machine& machine, TypeId type, std::string_view text) {
  const uint32_t bits = machine.bitsOf(type);
  if (machine.types.isPointer(type)) {
    constexpr std::string_view kStringMark = "string:";
    return WideInteger(
        bits,
        text == "null" ? 0 : storeString(machine, text.substr(text.starts_with(kStringMark) ? kStringMark.size() : 0)));
  }
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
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

Scalars readText(Machine& machine, TypeId type, std::string_view text) {
  std::vector<TypeId> leaves;
  machine.appendLeafTypes(type, leaves);
  Scalars scalars;
  size_t start = 0;
  for (const TypeId leaf : leaves) {
    const size_t end = scalars.size() + 1 == leaves.size() ? text.size() : text.find(',', start);
    const std::optional<WideInteger> bits =
        end == std::string::npos ? std::nullopt : readNumber(machine, leaf, text.substr(start, end - start));
    if (!bits) {
      failArgument("the argument '" + std::string(text) + "' is not a value of type " +
                   printType(machine.module, type));
    }
    scalars.push_back({*bits});
    start = end + 1;
  }
  return scalars;
}

// An unsigned type is an integer like any other here.
TypeId elementTypeNamed(TypeStore& types, const std::string& name) {
  const auto bits = static_cast<uint32_t>(std::strtoll(name.c_str() + 1, nullptr, 10));
  return name[0] != 'f' ? types.integer(bits) : bits == 32 ? kFloat : kDouble;
}

// A pass may read all that the parameter's attributes promise, even where the function itself does not.
void checkPromisedSize(Machine& machine, const Function& function, uint32_t position, uint64_t address) {
  const AttributeStore& store = machine.module.attributes;
  const AttributeSetId attributes = store.ofParameter(function.global().attributes, position);
  const AttributeEntry* promised = store.find(attributes, Attribute::Dereferenceable);
  const AttributeEntry* copied = store.find(attributes, Attribute::ByVal);
  const uint64_t needed = std::max<uint64_t>(promised != nullptr ? promised->number : 0,
                                             copied != nullptr ? machine.layout.storeSize(copied->type) : 0);
  const uint64_t size = address == 0 ? 0 : machine.memory.find(address)->cells.size();
  if (size < needed) {
    failArgument("argument " + std::to_string(position + 1) + " must point to " + std::to_string(needed) +
                 " bytes or more, as the buffer 'u8[" + std::to_string(needed) + "]' does, but it has " +
                 std::to_string(size));
  }
}

bool isListOfNumbers(std::string_view text) {
  return text.find_first_not_of("0123456789.+- ,[]{}") == std::string_view::npos &&
         text.find_first_of("0123456789") != std::string_view::npos &&
         text.find_first_of(",[{") != std::string_view::npos;
}

bool takesCommandLine(const Function& function) {
  const uint32_t count = function.argumentCount();
  return function.name() == "main" && (count == 2 || count == 3) && function.type(Function::argument(0)) == kI32 &&
         function.type(Function::argument(1)) == kPointer && function.type(Function::argument(count - 1)) == kPointer;
}

// The environment is empty, so its list is the end of `argv`.
std::vector<Scalars> storeCommandLine(Machine& machine, std::span<const RunArgument> words) {
  const uint64_t step = machine.layout.allocationSize(kPointer);
  const uint64_t count = words.size() + 1;
  const uint64_t list = machine.memory.allocate((count + 1) * step, step, Storage::Variable, kNoSite);
  machine.writeNumber(list, kPointer, storeString(machine, "main"));
  for (size_t index = 0; index < words.size(); ++index) {
    const RunArgument& word = words[index];
    const std::string name = "argument " + std::to_string(index + 1);
    if (word.text.empty() && !word.elementType.empty()) {
      failArgument(name + " is a buffer, but @main takes a command line");
    }
    if (!word.elementType.empty() || !word.problem.empty()) {
      machine.execution.warnings.push_back(
          {Severity::Warning, name + " looks like a buffer, but is a string, since @main takes a command line"});
    }
    machine.writeNumber(list + ((index + 1) * step), kPointer, storeString(machine, word.text));
  }
  return {{machine.number(kI32, count)},
          {machine.number(kPointer, list)},
          {machine.number(kPointer, list + (count * step))}};
}

}  // namespace

Arguments readArguments(Machine& machine, const Function& function, std::span<const RunArgument> given) {
  const uint32_t count = function.argumentCount();
  Arguments arguments{.commandLine = storeCommandLine(machine, takesCommandLine(function) ? given : given.first(0))};
  if (takesCommandLine(function)) {
    arguments.values.assign(arguments.commandLine.begin(), arguments.commandLine.begin() + count);
    return arguments;
  }
  if (given.size() != count) {
    failArgument(printGlobalName(machine.module, function.id()) + " takes " + std::to_string(count) +
                 (count == 1 ? " argument" : " arguments") + ", but it is given " + std::to_string(given.size()));
  }
  for (uint32_t position = 0; position < count; ++position) {
    const RunArgument& argument = given[position];
    const TypeId type = function.type(Function::argument(position));
    const std::string name = "argument " + std::to_string(position + 1);
    if (!argument.problem.empty()) {
      failArgument(name + " looks like a buffer, but is none: " + std::string(argument.problem) +
                   ". For a string, write 'string:' before it");
    }
    if (argument.elementType.empty()) {
      arguments.values.push_back(readText(machine, type, argument.text));
      if (machine.types.isPointer(type) && isListOfNumbers(argument.text)) {
        machine.execution.warnings.push_back(
            {Severity::Warning, name + " is passed as a string; a buffer of numbers is written as 'i32[]=1,2,3'"});
      }
    } else if (machine.types.isPointer(type)) {
      const uint64_t address =
          machine.memory.allocate(argument.bytes.size(), kBufferAlignment, Storage::Variable, kNoSite);
      machine.writeBytes(address, argument.bytes);
      machine.execution.buffers.push_back(
          {position, elementTypeNamed(machine.types, std::string(argument.elementType))});
      arguments.bufferAddresses.push_back(address);
      arguments.values.push_back({machine.number(type, address)});
    } else {
      failArgument(name + " is a buffer, but its parameter is of type " + printType(machine.module, type));
    }
    if (machine.types.isPointer(type)) {
      checkPromisedSize(machine, function, position, arguments.values.back()[0].bits.low64());
    }
  }
  return arguments;
}

}  // namespace passlens::interpreter
