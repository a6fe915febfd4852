// A call's arguments, as `printf` takes them.
#include <algorithm>

#include "core/interpret/machine/machine.h"
#include "core/support/print_format.h"

namespace passlens::interpreter {
namespace {

class CallArguments final : public FormatSource {
 public:
  CallArguments(Machine& machine, Data arguments) : machine_(machine), arguments_(arguments) {}

  // An argument that is narrower than its conversion says, as `long` is on a 32-bit target, has no more bits.
  uint64_t takeInteger(uint32_t& bits) override {
    const Scalar& argument = takeArgument(false)[0];
    bits = std::min(bits, argument.bits.width());
    return machine_.require(argument, Need::Output, bits);
  }

  double takeFloat() override {
    const Float argument = takeLongFloat();
    return floatToDouble(argument.format, argument.bits);
  }

  Float takeLongFloat() override {
    const Datum& argument = takeArgument(true);
    WideInteger bits = argument[0].bits;
    if (!argument[0].isDefined()) {
      bits = WideInteger(bits.width(), machine_.require(argument[0], Need::Output, bits.width()));
    }
    // Finding the digits takes time by the square of the exponent.
    const uint64_t exponentWords = floatMaximumExponent(formatOf(argument.type)) / 1024;
    machine_.spend(exponentWords * exponentWords);
    return {formatOf(argument.type), bits};
  }

  void seek(uint32_t index) override { next_ = index; }

  std::string readString(uint64_t address, uint64_t most) override {
    return machine_.readString(address, Need::Output, most);
  }

  uint32_t readWideCharacter(uint64_t string, uint64_t index) override {
    const TypeId type = machine_.types.integer(machine_.module.platform.wideCharacterBits);
    return static_cast<uint32_t>(
        machine_.readNumber(string + (index * machine_.layout.storeSize(type)), type, Need::Output));
  }

  void writeCount(uint64_t address, std::string_view size, uint64_t count) override {
    TypeId type = machine_.module.pointerSizedInteger();
    if (size.starts_with('h')) {
      type = size == "h" ? kI16 : kI8;
    } else if (size.empty() || (size == "l" && machine_.module.platform.hasNarrowLong)) {
      type = kI32;
    } else if (size == "ll" || size == "j" || size == "q" || size == "L") {
      type = kI64;
    }
    machine_.writeNumber(address, type, count);
  }

  void spend(uint64_t size) override { machine_.spend(size); }

  void fail(FormatFailure failure, const std::string& message) override {
    if (failure == FormatFailure::Malformed) {
      failUndefined(message);
    }
    throw Stop{failure == FormatFailure::TooWide ? Ending::Limit : Ending::Unsupported, message};
  }

 private:
  const Datum& takeArgument(bool isFloat) {
    if (next_ >= arguments_.size() || arguments_[next_].count != 1 ||
        TypeStore::isFloat(arguments_[next_].type) != isFloat) {
      failUndefined("a format does not match its arguments");
    }
    return arguments_[next_++];
  }

  Machine& machine_;
  Data arguments_;
  uint32_t next_ = 0;
};

}  // namespace

Formatted formatText(Machine& machine, std::string_view format, Data arguments) {
  CallArguments source(machine, arguments);
  Formatted formatted{passlens::formatText(format, source), UINT64_MAX};
  if (!source.hasEncodingError) {
    formatted.result = formatted.text.size();
  }
  return formatted;
}

}  // namespace passlens::interpreter
