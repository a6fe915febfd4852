#include "core/text/lexer.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/support/diagnostics.h"
#include "core/text/scanning.h"

namespace passlens {
namespace {

using namespace scanning;

// No-break and typographic spaces, zero-width marks and the byte-order mark: what text picks up on web pages.
constexpr std::string_view kUnusualSpaces[] = {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200b",
                                               "\u200e", "\u202f", "\u2060", "\u3000", "\ufeff"};

std::string_view between(const char* first, const char* last) {
  return {first, static_cast<size_t>(last - first)};
}

const char* find(const char* first, const char* last, char character) {
  const void* found = std::memchr(first, character, static_cast<size_t>(last - first));
  return found != nullptr ? static_cast<const char*>(found) : last;
}

// As `wordHash`, but it may read on as far as `end`.
uint64_t hashWord(std::string_view word, const char* end) {
  constexpr size_t kChunk = sizeof(uint64_t);
  static_assert(std::endian::native == std::endian::little);
  if (static_cast<size_t>(end - word.data()) < word.size() + kChunk) [[unlikely]] {
    return wordHash(word);
  }
  uint64_t hash = kEmptyWordHash;
  for (size_t start = 0; start < word.size(); start += kChunk) {
    const size_t surplus = kChunk - std::min(word.size() - start, kChunk);
    hash = mixHash(hash, wordAt<uint64_t>(word.data() + start) & (~uint64_t{0} >> (8 * surplus)));
  }
  return hash;
}

// False when the number needs more than 64 bits.
bool readDecimal(std::string_view digits, uint64_t& value) {
  constexpr uint64_t kLargest = ~uint64_t{0};
  value = 0;
  for (const char character : digits) {
    const auto digit = static_cast<uint64_t>(character - '0');
    if (value >= kLargest / 10 && (value > kLargest / 10 || digit > kLargest % 10)) {
      value = kLargest;
      return false;
    }
    value = (value * 10) + digit;
  }
  return true;
}

int hexadecimalValue(char digit) {
  return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

}  // namespace

bool isNameCharacter(char character) {
  return is(character, kName);
}

std::string decodeEscapes(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  for (size_t index = 0; index < text.size(); ++index) {
    const size_t following = text[index] == '\\' ? text.size() - index - 1 : 0;
    if (following >= 2 && is(text[index + 1], kHexadecimal) && is(text[index + 2], kHexadecimal)) {
      decoded += static_cast<char>((hexadecimalValue(text[index + 1]) * 16) + hexadecimalValue(text[index + 2]));
      index += 2;
    } else {
      decoded += text[index];
      index += following >= 1 && text[index + 1] == '\\' ? 1 : 0;
    }
  }
  return decoded;
}

std::string_view Lexer::spellingAt(const char* position) const {
  Lexer other = *this;
  other.moveTo(position);
  other.advance();
  return other.spelling();
}

uint32_t Lexer::columnOf(const char* position) const {
  uint32_t column = 1;
  while (position != begin_ && *--position != '\n') {
    const bool continuesCharacter = (static_cast<uint8_t>(*position) & 0xc0) == 0x80;
    column += continuesCharacter ? 0 : 1;
  }
  return column;
}

void Lexer::fail(const std::string& message) const {
  failInvalid(message, token_.line, columnOf(token_.start));
}

void Lexer::advance() {
  token_.hasEscapes = false;
  while (true) {
    const char* position = next_;
    while (*position == ' ') {
      ++position;
    }
    token_.start = position;
    token_.line = line_;
    next_ = position + 1;
    switch (*position) {
      case '\n':
        ++line_;
        continue;
      case '\t':
      case '\r':
        continue;
      case ';':
        next_ = find(position, end_, '\n');
        continue;
      case '/':
        skipBlockComment();
        continue;
      case '(':
      case ')':
      case '*':
      case ',':
      case ':':
      case '<':
      case '=':
      case '>':
      case '[':
      case ']':
      case '{':
      case '|':
      case '}':
        token_.kind = static_cast<TokenKind>(*position);
        return;
      case '%':
        scanName(TokenKind::LocalName, TokenKind::LocalNumber);
        return;
      case '@':
        scanName(TokenKind::GlobalName, TokenKind::GlobalNumber);
        return;
      case '#':
        scanName(TokenKind::DebugRecord, TokenKind::AttributeGroup);
        return;
      case '^':
        scanNumbered(TokenKind::SummaryNumber, next_);
        return;
      case '!':
        scanMetadata();
        return;
      case '"':
        scanQuoted(position);
        token_.kind = *next_ == ':' ? TokenKind::Label : TokenKind::String;
        next_ += *next_ == ':' ? 1 : 0;
        return;
      default:
        break;
    }
    if (is(*position, kDigit) || ((*position == '-' || *position == '+') && is(*next_, kDigit))) {
      scanNumber();
      return;
    }
    if (is(*position, kName)) {
      scanWord();
      return;
    }
    if (position == end_) {
      next_ = end_;
      token_.kind = TokenKind::End;
      return;
    }
    skipUnusualSpace();
  }
}

void Lexer::skipBlockComment() {
  if (*next_ != '*') {
    fail("unexpected '/'; a comment starts with ';'");
  }
  const size_t length = between(next_ + 1, end_).find("*/");
  if (length == std::string_view::npos) {
    fail("this comment has no closing '*/'");
  }
  next_ += length + 3;
  line_ += static_cast<uint32_t>(std::count(token_.start, next_, '\n'));
}

void Lexer::skipUnusualSpace() {
  const std::string_view rest = between(token_.start, end_);
  for (const std::string_view space : kUnusualSpaces) {
    if (rest.starts_with(space)) {
      next_ = token_.start + space.size();
      return;
    }
  }
  const auto code = static_cast<uint8_t>(rest[0]);
  if (rest.starts_with("\u201c") || rest.starts_with("\u201d")) {
    fail("unexpected curly quotation mark; strings take the straight one, '\"'");
  }
  if (code >= 0x80) {
    fail("unexpected non-ASCII character; a name that has one needs quotes, as in %\"name\"");
  }
  if (code < ' ' || code == 0x7f) {
    fail(rest.starts_with("\x1b[") ? "unexpected terminal colour code; write the IR to a file, or turn colour off"
                                   : "unexpected control character (code " + std::to_string(code) + ")");
  }
  fail(std::string("unexpected character '") + rest[0] + "'");
}

void Lexer::scanNameCharacters(const char* first) {
  next_ = skipName(first, end_);
  token_.text = between(first, next_);
  token_.value = hashWord(token_.text, end_);
}

void Lexer::scanWord() {
  const char* first = token_.start;
  scanNameCharacters(first);
  if (*next_ == ':') {
    token_.kind = TokenKind::Label;
    ++next_;
  } else if (*first == 'i' && is(first[1], kDigit) && skip(first + 1, kDigit) == next_) {
    token_.kind = TokenKind::IntegerType;
    readDecimal(token_.text.substr(1), token_.value);
  } else if (*first == '$') {
    scanName(TokenKind::ComdatName, TokenKind::ComdatName);
  } else if (first[1] == '0' && (*first == 'u' || *first == 's') && first[2] == 'x' && is(first[3], kHexadecimal) &&
             skip(first + 3, kHexadecimal) == next_) {
    token_.kind = TokenKind::Integer;
    token_.isSmall = false;
  } else {
    token_.kind = token_.value == "..."_word ? TokenKind::Ellipsis : TokenKind::Word;
  }
}

void Lexer::scanNumber() {
  const char* first = token_.start;
  const char* digits = is(*first, kDigit) ? first : first + 1;
  const char* last = skip(digits, kDigit);
  if (*skip(last, kName) == ':' && *first != '+') {
    if (*last == ':' && digits == first) {
      scanNumbered(TokenKind::NumberedLabel, first);
      ++next_;
    } else {
      scanWord();
    }
    return;
  }
  token_.kind = TokenKind::Float;
  if (*last == 'x' && between(first, last) == "0") {
    const bool hasFormatLetter = std::string_view("HKLMR").find(last[1]) != std::string_view::npos;
    last = skip(last + (hasFormatLetter ? 2 : 1), kHexadecimal);
  } else if (*last == '.') {
    last = skip(last + 1, kDigit);
    if (*last == 'e' || *last == 'E') {
      const char* power = last + (last[1] == '-' || last[1] == '+' ? 2 : 1);
      last = is(*power, kDigit) ? skip(power, kDigit) : last;
    }
  } else if (*first == '+') {
    fail("an integer takes no '+'");
  } else {
    token_.kind = TokenKind::Integer;
    token_.isSmall = readDecimal(between(digits, last), token_.value);
  }
  token_.text = between(first, last);
  next_ = last;
}

void Lexer::scanNumbered(TokenKind kind, const char* digits) {
  constexpr uint64_t kLargestNumber = 0xfffffffeU;
  next_ = skip(digits, kDigit);
  token_.kind = kind;
  token_.text = between(digits, next_);
  readDecimal(token_.text, token_.value);
  if (token_.text.empty() || token_.value > kLargestNumber) {
    fail(token_.text.empty() ? "expected a number after this sign" : "this number is too large for a name");
  }
}

void Lexer::scanName(TokenKind named, TokenKind numbered) {
  const char* first = token_.start + 1;
  if (is(*first, kDigit) && named != numbered) {
    scanNumbered(numbered, first);
    return;
  }
  token_.kind = named;
  if (*first != '"') {
    if (named == TokenKind::DebugRecord) {
      scanNameCharacters(first);
    } else {
      next_ = skipName(first, end_);
      token_.text = between(first, next_);
    }
    if (token_.text.empty()) {
      const bool isAscii = static_cast<uint8_t>(*first) < 0x80;
      fail(isAscii ? "expected a name after this sign" : "a name with non-ASCII characters needs quotes");
    }
    return;
  }
  scanQuoted(first);
  if (token_.hasEscapes ? decodeEscapes(token_.text).find('\0') != std::string::npos
                        : token_.text.find('\0') != std::string_view::npos) {
    fail("a name cannot contain a zero byte");
  }
  if (token_.kind == TokenKind::GlobalName && token_.text.find("\ufffd") != std::string_view::npos) {
    fail("this name had bytes that are not UTF-8; save the file as UTF-8, or write them as \\E9 and the like");
  }
}

void Lexer::scanMetadata() {
  const char* first = next_;
  if (is(*first, kDigit)) {
    scanNumbered(TokenKind::MetadataNumber, first);
    return;
  }
  scanNameCharacters(first);
  while (*next_ == '\\') {
    token_.hasEscapes = true;
    next_ = skip(next_ + 1, kName);
    token_.text = between(first, next_);
  }
  token_.kind = token_.text.empty() ? TokenKind::Exclamation : TokenKind::MetadataName;
}

void Lexer::scanQuoted(const char* quote) {
  const char* last = find(quote + 1, end_, '"');
  if (last == end_) {
    fail("this string has no closing quote");
  }
  token_.text = between(quote + 1, last);
  token_.hasEscapes = find(quote, last, '\\') != last;
  token_.value = kEmptyWordHash;
  line_ += static_cast<uint32_t>(std::count(quote, last, '\n'));
  next_ = last + 1;
}

bool Lexer::skipBraces() {
  for (uint32_t depth = 1; depth != 0;) {
    const char* position = findStructural(next_, end_, line_);
    token_.start = position;
    token_.line = line_;
    next_ = position + 1;
    if (*position == '\n') {
      ++line_;
      if (*next_ == 'd' && between(next_, end_).starts_with("define ")) {
        return false;
      }
    } else if (*position == '{' || *position == '}') {
      depth = *position == '{' ? depth + 1 : depth - 1;
    } else if (*position == ';') {
      next_ = find(position, end_, '\n');
    } else if (*position == '"') {
      scanQuoted(position);
    } else if (*position == '/') {
      skipBlockComment();
    } else if (position == end_) {
      next_ = end_;
      return false;
    }
  }
  advance();
  return true;
}

}  // namespace passlens
