// A call's arguments, as `printf` and `scanf` take them.
#include <algorithm>

#include "core/interpret/library/call.h"
#include "core/support/print_format.h"

namespace passlens::interpreter {
namespace {

class CallArguments final : public FormatSource {
 public:
  CallArguments(const Call& call, size_t first, bool isList)
      : machine_(call.machine), arguments_(call, first, isList) {}

  // An argument that is narrower than its conversion says, as `long` is on a 32-bit target, has no more bits.
  uint64_t takeInteger(uint32_t& bits) override {
    const Scalar& argument = arguments_.take(bits > 32 ? kI64 : kI32)[0];
    bits = std::min(bits, argument.bits.width());
    return machine_.require(argument, Need::Output, bits);
  }

  double takeFloat() override {
    const Float argument = takeFloatAs(kDouble);
    return floatToDouble(argument.format, argument.bits);
  }

  Float takeLongFloat() override { return takeFloatAs(arguments_.isList() ? longDoubleType(machine_) : kDouble); }

  uint32_t bitsOfSize(char size) override {
    return arguments_.isList() ? machine_.bitsOf(typeOfSize(machine_, {&size, 1})) : 64;
  }

  void seek(uint32_t index) override {
    if (arguments_.isList()) {
      FormatSource::seek(index);
    }
    arguments_.seek(index);
  }

  std::string readString(uint64_t address, uint64_t most) override {
    return machine_.readString(address, Need::Output, most);
  }

  uint32_t readWideCharacter(uint64_t string, uint64_t index) override {
    const TypeId type = machine_.types.integer(machine_.module.platform.wideCharacterBits);
    return static_cast<uint32_t>(
        machine_.readNumber(string + (index * machine_.layout.storeSize(type)), type, Need::Output));
  }

  void writeCount(uint64_t address, std::string_view size, uint64_t count) override {
    machine_.writeNumber(address, typeOfSize(machine_, size), count);
  }

  void spend(uint64_t size) override { machine_.spend(size); }

  void fail(FormatFailure failure, const std::string& message) override {
    if (failure == FormatFailure::Malformed) {
      failUndefined(message);
    }
    throw Stop{failure == FormatFailure::TooWide ? Ending::Limit : Ending::Unsupported, message};
  }

 private:
  Float takeFloatAs(TypeId type) {
    const Datum argument = arguments_.take(type);
    WideInteger bits = argument[0].bits;
    if (!argument[0].isDefined()) {
      bits = WideInteger(bits.width(), machine_.require(argument[0], Need::Output, bits.width()));
    }
    // Finding the digits takes time by the square of the exponent.
    const uint64_t exponentWords = floatMaximumExponent(formatOf(argument.type)) / 1024;
    machine_.spend(exponentWords * exponentWords);
    return {formatOf(argument.type), bits};
  }

  Machine& machine_;
  FormatArguments arguments_;
};

}  // namespace

TypeId typeOfSize(Machine& machine, std::string_view size) {
  if (size.starts_with('h')) {
    return size == "h" ? kI16 : kI8;
  }
  if (size.empty() || (size == "l" && machine.module.platform.hasNarrowLong)) {
    return kI32;
  }
  return size == "ll" || size == "j" || size == "q" || size == "L" ? kI64 : machine.module.pointerSizedInteger();
}

TypeId longDoubleType(const Machine& machine) {
  const LongDouble kind = machine.module.platform.longDouble;
  if (kind == LongDouble::Unknown) {
    throw Stop{Ending::Unsupported, "the long double of '" + machine.module.triple + "' is not known"};
  }
  return kind == LongDouble::X87 ? kX86Fp80 : kind == LongDouble::Quad ? kFp128 : kDouble;
}

FormatArguments::FormatArguments(const Call& call, size_t first, bool isList)
    : machine_(call.machine), stackDepth_(machine_.memory.stackDepth()), own_(call.arguments.subspan(first)) {
  if (isList) {
    list_ = machine_.receiveVariadic(call[first]);
  }
}

Datum FormatArguments::take(TypeId type) {
  if (isList()) {
    taken_.clear();
    machine_.read(machine_.nextVariadic(list_, type), type, taken_);
    return {type, taken_.data(), 1};
  }
  if (next_ >= own_.size() || own_[next_].count != 1 ||
      TypeStore::isFloat(own_[next_].type) != TypeStore::isFloat(type)) {
    failUndefined("a format does not match its arguments");
  }
  return own_[next_++];
}

Formatted formatText(const Call& call, size_t position, bool takesList) {
  const std::string format = call.shownText(position);
  CallArguments source(call, position + 1, takesList);
  Formatted formatted{passlens::formatText(format, source), UINT64_MAX};
  if (!source.hasEncodingError) {
    formatted.result = formatted.text.size();
  }
  return formatted;
}

}  // namespace passlens::interpreter
