// Splits PTX into tokens. A word takes in its dots, so a mnemonic or `%tid.x` is one token.
#pragma once

#include <string>
#include <string_view>

#include "targets/ptx/simulate/program.h"

namespace passlens::ptx::simulator {

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { advance(); }

  // Empty at the end.
  std::string_view peek() const { return token_; }
  uint32_t line() const { return line_; }
  bool atName() const;
  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view takeName();
  // A constant, with any minus sign.
  Argument takeNumber();
  uint64_t takeCount(uint64_t most);
  void skipLine();
  // Up to and including the token.
  void skipPast(std::string_view token);

  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void failExpected(std::string_view what) const;

 private:
  void advance();
  void skipBlanks();

  std::string_view rest_;
  std::string_view token_;
  uint32_t line_ = 1;
};

// In quotes, and cut short if it is long.
std::string mention(std::string_view name);

}  // namespace passlens::ptx::simulator
