// `printf`'s formats. Each conversion is checked and rebuilt before the host's C library sees it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace passlens {

enum class FormatFailure : uint8_t { Malformed, TooWide, Unknown };

// The program that prints. Any of these may throw.
class FormatSource {
 public:
  // The next argument, of which the conversion uses so many bits. It lowers that number if the argument has fewer.
  virtual uint64_t takeInteger(uint32_t& bits) = 0;
  virtual double takeFloat() = 0;
  virtual std::string readString(uint64_t address, uint64_t most) = 0;
  // Before a conversion adds so many characters.
  virtual void spend(uint64_t size) = 0;
  // It must throw.
  virtual void fail(FormatFailure failure, const std::string& message) = 0;

 protected:
  ~FormatSource() = default;
};

std::string formatText(std::string_view format, FormatSource& source);

}  // namespace passlens
