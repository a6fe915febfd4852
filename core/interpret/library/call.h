// A call of one of the library's functions, and the tables that have them.
#pragma once

#include <functional>

#include "core/interpret/machine/machine.h"

namespace passlens::interpreter {

constexpr uint64_t kEndOfFile = UINT64_MAX;

struct Call {
  Machine& machine;
  Data arguments;
  TypeId result;
  // For a result that is neither an integer nor a pointer.
  Scalars& out;
  // The bits of the result that depend on what is undefined.
  mutable uint64_t undefinedResult = 0;

  const Scalar& scalar(size_t index) const;
  uint64_t operator[](size_t index) const {
    const Scalar& given = scalar(index);
    return machine.require(given, arguments[index].type == kPointer ? Need::Address : Need::Library);
  }
  int32_t integer(size_t index) const { return static_cast<int32_t>((*this)[index]); }
  char letter(size_t index, Need need = Need::Library) const {
    return static_cast<char>(machine.require(scalar(index), need, 8));
  }
  double real(size_t index) const;
  std::string text(size_t index, uint64_t limit = UINT64_MAX) const {
    return machine.readString((*this)[index], Need::Library, limit);
  }
  std::string shownText(size_t index) const { return machine.readString((*this)[index], Need::Output); }
  std::string bytes(uint64_t address, uint64_t count, Need need) const;

  // For a function that gives a pair.
  size_t firstAfterResult() const { return result == kVoid && !arguments.empty() ? 1 : 0; }
  uint32_t resultBits() const { return result == kVoid ? 64 : std::clamp(machine.bitsOf(result), 8U, 64U); }
  FloatFormat resultFormat() const;
  // Each of these gives 0, for the function to return.
  uint64_t giveFloat(const WideInteger& bits) const;
  // A struct of two numbers, however the ABI cuts it up. If the call has no result, the first argument points at it.
  uint64_t givePair(TypeId type, const WideInteger& first, const WideInteger& second) const;
  uint64_t giveReal(double value) const { return giveFloat(floatFromDouble(resultFormat(), value)); }

  uint64_t allocate(uint64_t bytes, uint64_t alignment = 16) const;
  // These give the address.
  uint64_t fill(uint64_t address, uint64_t bytes, Cell cell) const;
  uint64_t putString(uint64_t address, const std::string& text) const;
  uint64_t reallocate(uint64_t address, uint64_t bytes) const;
  void release(uint64_t address) const;
  // The call changes what the library keeps, which an attribute such as `memory(none)` rules out.
  void noteEffect() const;
};

// The integer type that a conversion's size, such as "hh", names.
TypeId typeOfSize(Machine& machine, std::string_view size);
TypeId longDoubleType(const Machine& machine);

// The arguments that a format describes: the call's own from some position on, or those of a `va_list` there.
class FormatArguments {
 public:
  FormatArguments(const Call& call, size_t first, bool isList);
  FormatArguments(const FormatArguments&) = delete;
  ~FormatArguments() { machine_.memory.popStack(stackDepth_); }

  bool isList() const { return list_ != 0; }
  // One of the call's own has its own type, which is a float only if this is.
  Datum take(TypeId type);
  void seek(uint32_t index) { next_ = index; }

 private:
  Machine& machine_;
  size_t stackDepth_;
  Data own_;
  uint32_t next_ = 0;
  uint64_t list_ = 0;
  Scalars taken_;
};

// format.cpp: what `printf` prints, and what it returns. The format is the argument at this position.
struct Formatted {
  std::string text;
  uint64_t result;
};
Formatted formatText(const Call& call, size_t position, bool takesList);

// scan.cpp: what `scanf` returns.
class LetterSource {
 public:
  // Negative at the end.
  virtual int peek() = 0;
  virtual void advance() = 0;

 protected:
  ~LetterSource() = default;
};
uint64_t scanText(const Call& call, LetterSource& source, size_t position, bool takesList);

// number_text.cpp. They look at no more of the text than `strtol` and `strtod` do.
using LetterAt = std::function<char(uint64_t offset)>;
struct IntegerSyntax {
  uint32_t base;
  uint32_t bits;
  bool isSigned;
  bool hasBinaryPrefix;
};
struct ParsedNumber {
  WideInteger value;
  // 0 if there is no number.
  uint64_t length = 0;
  // For `errno`.
  uint32_t error = 0;
};
ParsedNumber parseInteger(const LetterAt& text, const IntegerSyntax& syntax);
ParsedNumber parseFloat(Machine& machine, const LetterAt& text, FloatFormat format);
// 36 for what is no digit in any base.
uint32_t digitOf(int letter);
constexpr bool isSpaceLetter(int letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

// streams.cpp
std::string describeErrorNumber(uint32_t number);

struct Entry {
  // Separated by commas. One that the table of core/ir has stands for all its other names there too.
  std::string_view names;
  uint64_t (*run)(const Call& call);
  // It may give a float or a struct.
  bool givesOther = false;
};

std::span<const Entry> memoryFunctions();
std::span<const Entry> stringFunctions();
std::span<const Entry> characterFunctions();
std::span<const Entry> numberFunctions();
std::span<const Entry> complexFunctions();
std::span<const Entry> streamFunctions();
std::span<const Entry> wideFunctions();
std::span<const Entry> processFunctions();
std::span<const Entry> clockFunctions();
std::span<const Entry> calendarFunctions();
std::span<const Entry> cppFunctions();

}  // namespace passlens::interpreter
