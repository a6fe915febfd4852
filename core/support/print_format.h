// `printf`'s formats, as glibc has them in the C locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/support/exact_float.h"

namespace passlens {

enum class FormatFailure : uint8_t { Malformed, TooWide, Unknown };

// The program that prints. Any of these may throw.
class FormatSource {
 public:
  struct Float {
    FloatFormat format;
    WideInteger bits;
  };

  // The next argument, of which the conversion uses so many bits. It lowers that number if the argument has fewer.
  virtual uint64_t takeInteger(uint32_t& bits) = 0;
  virtual double takeFloat() = 0;
  virtual std::string readString(uint64_t address, uint64_t most) = 0;
  // Before a conversion adds so many characters.
  virtual void spend(uint64_t size) = 0;
  // It must throw.
  virtual void fail(FormatFailure failure, const std::string& message) = 0;

  // A GPU's `printf` has none of the rest. Its `long double` is a double, and the others are refused.
  virtual Float takeLongFloat();
  // Those of an integer of this size, "l", "z" or "t". It is for a source that cannot see how wide its argument is.
  virtual uint32_t bitsOfSize(char size);
  // Makes this argument the next, for a conversion such as `%2$d`.
  virtual void seek(uint32_t index);
  virtual uint32_t readWideCharacter(uint64_t string, uint64_t index);
  // For `%n`, whose `size`, such as "hh", names the type.
  virtual void writeCount(uint64_t address, std::string_view size, uint64_t count);

  // Set when the text stops short at a wide character that the C locale lacks, for which `printf` returns -1.
  bool hasEncodingError = false;

 protected:
  ~FormatSource() = default;
};

std::string formatText(std::string_view format, FormatSource& source);

}  // namespace passlens
