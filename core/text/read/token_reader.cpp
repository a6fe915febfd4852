#include "core/text/read/token_reader.h"

#include <algorithm>
#include <bit>

namespace passlens {
namespace {

std::string quoted(std::string_view spelling) {
  constexpr size_t kLongest = 80;
  const std::string_view line = spelling.substr(0, spelling.find_first_of("\r\n"));
  size_t length = std::min(line.size(), kLongest);
  while (length < line.size() && (static_cast<uint8_t>(line[length]) & 0xc0) == 0x80) {
    ++length;
  }
  return "'" + std::string(line.substr(0, length)) + (length < spelling.size() ? "...'" : "'");
}

}  // namespace

TokenReader::Nesting::Nesting(TokenReader& reader) : depth_(reader.depth_) {
  if (++depth_ > kNestingLimit) {
    reader.failLimit(reader.here(), "types, constants and metadata may nest at most 200 deep");
  }
}

Token TokenReader::peek() const {
  Lexer ahead = lexer_;
  ahead.advance();
  return ahead.token();
}

bool TokenReader::continuesList(bool& first, char closing) {
  if (accept(closing)) {
    return false;
  }
  if (!std::exchange(first, false) && !accept(',')) {
    failExpected(std::string("',' or '") + closing + "'");
  }
  return true;
}

uint32_t TokenReader::readWord(const WordTable& table, const char* what) {
  uint32_t number = 0;
  if (!accept(table, number)) {
    failExpected(what);
  }
  return number;
}

uint64_t TokenReader::readUnsigned(uint64_t limit, const char* what) {
  if (!at(TokenKind::Integer) || token().text[0] == '-') {
    failExpected(what);
  }
  uint64_t value = token().value;
  bool fits = token().isSmall;
  if (token().text[0] == 'u' && token().text.size() <= 3 + 16) {
    value = WideInteger::fromHexadecimal(64, token().text.substr(3)).value_or(WideInteger()).low64();
    fits = true;
  }
  if (!fits || value > limit) {
    fail(here(), quoteAt(here()) + " is too large for " + what);
  }
  advance();
  return value;
}

uint64_t TokenReader::readAlignment() {
  const SourcePlace place = here();
  const uint64_t bytes = readUnsigned(uint64_t{1} << 32, "an alignment");
  if (!std::has_single_bit(bytes)) {
    fail(place, "an alignment must be a power of two");
  }
  return bytes;
}

StringId TokenReader::readString() {
  if (!at(TokenKind::String)) {
    failExpected("a string");
  }
  const StringId text = internText();
  advance();
  return text;
}

void TokenReader::copyToken(std::string& text) {
  if (!text.empty() && text.back() != '(' && !at(',') && !at(')')) {
    text += ' ';
  }
  text += lexer_.spelling();
  advance();
}

std::string TokenReader::quoteAt(SourcePlace place) const {
  return quoted(lexer_.spellingAt(place.start));
}

void TokenReader::fail(SourcePlace place, const std::string& message) const {
  failInvalid(message, place.line, lexer_.columnOf(place.start));
}

void TokenReader::fail(SourcePlace place, const char* message) const {
  fail(place, std::string(message));
}

void TokenReader::failAbout(SourcePlace place, const char* message) const {
  fail(place, quoteAt(place) + " " + message);
}

void TokenReader::failLimit(SourcePlace place, const char* message) const {
  failUnsupported(message, place.line, lexer_.columnOf(place.start));
}

void TokenReader::failExpected(std::string_view what) const {
  const std::string found = at(TokenKind::End) ? "the end of the input" : quoteAt(here());
  fail(here(), "expected " + std::string(what) + ", found " + found);
}

void TokenReader::failExpectedWord(std::string_view text) const {
  failExpected(quoted(text));
}

void TokenReader::warn(SourcePlace place, std::string message) const {
  input_.warnings.push_back({Severity::Warning, std::move(message), place.line, lexer_.columnOf(place.start)});
}

void TokenReader::noteOmittedType(const char* expected) {
  if (input_.strict) {
    failExpected(expected);
  }
  if (!std::exchange(warnedOfOmittedType_, true)) {
    warn(here(), "this is the syntax of an old LLVM, which left out a type; it is taken from the pointer's type");
  }
}

}  // namespace passlens
