#include "core/c/preprocess/lexer.h"

#include <array>
#include <charconv>

#include "core/c/source/characters.h"
#include "core/support/utf8.h"

namespace passlens::c {
namespace {

enum ByteClass : uint8_t { kNameByte = 1, kDigitByte = 2, kBlankByte = 4, kLineEndByte = 8, kOpeningByte = 16 };

constexpr std::array<uint8_t, 256> kByteClasses = [] {
  std::array<uint8_t, 256> classes = {};
  const auto mark = [&](std::string_view bytes, uint8_t bits) {
    for (const char byte : bytes) {
      classes[byte] = bits;
    }
  };
  mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$", kNameByte);
  mark("0123456789", kNameByte | kDigitByte);
  // The last is what old systems end a file with.
  mark(" \t\f\v\x1a", kBlankByte);
  mark("\n\r", kLineEndByte);
  mark({"/\"'\0", 4}, kOpeningByte);
  return classes;
}();

bool is(char byte, uint8_t classes) {
  return (kByteClasses[static_cast<uint8_t>(byte)] & classes) != 0;
}

bool isOutsideAscii(char byte) {
  return (byte & 0x80) != 0;
}

bool isLiteralPrefix(std::string_view name) {
  return name.empty() || name == "L" || name == "u" || name == "U" || name == "u8";
}

std::string_view between(const char* begin, const char* end) {
  return {begin, static_cast<size_t>(end - begin)};
}

}  // namespace

SplicedText::SplicedText(const std::string& original) : original_(original) {
  size_t copied = 0;
  for (size_t backslash = original.find('\\'); backslash != std::string::npos;
       backslash = original.find('\\', backslash + 1)) {
    size_t end = backslash + 1;
    while (is(original[end], kBlankByte)) {
      ++end;
    }
    if (is(original[end], kLineEndByte)) {
      joined_.reserve(original.size());
      joined_.append(original, copied, backslash - copied);
      copied = end + (original[end] == '\r' && original[end + 1] == '\n' ? 2 : 1);
      splices_.push_back({static_cast<uint32_t>(joined_.size()), static_cast<uint32_t>(copied - joined_.size())});
    }
  }
  if (!splices_.empty()) {
    joined_.append(original, copied);
  }
}

Lexer::Lexer(PreprocessorContext& context, const std::string& text)
    : context_(&context), begin_(text.data()), cursor_(begin_), end_(begin_ + text.size()) {}

Lexer::Lexer(PreprocessorContext& context, const SplicedText& text, uint32_t start)
    : Lexer(context, text.splices_.empty() ? text.original_ : text.joined_) {
  start_ = start;
  splices_ = text.splices_;
}

uint32_t Lexer::positionOf(const char* place, bool isEnd) {
  const auto offset = static_cast<uint32_t>(place - begin_);
  while (!splices_.empty() && splices_.front().offset + (isEnd ? 1 : 0) <= offset) {
    removedBytes_ = splices_.front().removedBytes;
    splices_ = splices_.subspan(1);
  }
  return start_ + offset + removedBytes_;
}

const char* Lexer::skipComment(const char* place) {
  if (place[1] == '/') {
    while (place != end_ && !is(*place, kLineEndByte)) {
      ++place;
    }
    return place;
  }
  const std::string_view rest = between(place, end_);
  for (size_t slash = rest.find('/', 3); slash != std::string_view::npos; slash = rest.find('/', slash + 1)) {
    if (rest[slash - 1] == '*') {
      return place + slash + 1;
    }
  }
  if (start_ != 0) {
    context_->error({.span = {positionOf(place, false), positionOf(place + 2, true)}},
                    "this comment has no closing '*/'");
    throw Abandoned();
  }
  return end_;
}

void Lexer::skipSpace(bool staysInLine) {
  const char* place = cursor_;
  while (true) {
    while (is(*place, kBlankByte)) {
      ++place;
    }
    const char byte = *place;
    if (is(byte, kLineEndByte) && !staysInLine) {
      flags_ |= kStartsLine;
      ++place;
    } else if (byte == '/' && (place[1] == '/' || place[1] == '*')) {
      place = skipComment(place);
    } else if (byte == 0 && place != end_) {
      ++place;
    } else if (isOutsideAscii(byte) && isUnicodeSpace(firstCharacter(between(place, end_)).code)) {
      place += firstCharacter(between(place, end_)).bytes;
    } else {
      break;
    }
  }
  flags_ |= place == cursor_ ? 0 : kFollowsSpace;
  cursor_ = place;
}

char Lexer::peek() {
  skipSpace(false);
  return *cursor_;
}

void Lexer::skipToDirective() {
  while (true) {
    skipSpace(false);
    const char* place = cursor_;
    if (place == end_ || ((flags_ & kStartsLine) != 0 && (*place == '#' || (*place == '%' && place[1] == ':')))) {
      return;
    }
    flags_ = 0;
    std::string_view content;
    bool isClosed = false;
    if (*place == '"' && place != begin_ && place[-1] == 'R' && skipRawString(place, content) != nullptr) {
      place = skipRawString(place, content);
    } else if (*place == '"' || *place == '\'') {
      place = skipLiteral(place, isClosed);
    } else {
      do {
        ++place;
      } while (!is(*place, kLineEndByte | kOpeningByte));
    }
    cursor_ = place;
  }
}

Token Lexer::read(bool staysInLine) {
  skipSpace(staysInLine);
  Token token = {.flags = flags_};
  flags_ = 0;
  token.span.begin = positionOf(cursor_, false);
  const char byte = *cursor_;
  if (is(byte, kDigitByte) || (byte == '.' && is(cursor_[1], kDigitByte))) {
    readNumber(token);
  } else if (is(byte, kNameByte) || byte == '\\' || isOutsideAscii(byte)) {
    readName(token);
  } else if (byte == '"' || byte == '\'') {
    readLiteral(token, cursor_);
  } else if (byte != 0 && !is(byte, kLineEndByte)) {
    token.kind = readPunctuator(token);
  }
  token.span.end = positionOf(cursor_, true);
  return token;
}

Token Lexer::nextHeaderName() {
  skipSpace(true);
  const char* begin = cursor_;
  if (*begin == '<' || *begin == '"') {
    const char closing = *begin == '<' ? '>' : '"';
    for (const char* place = begin + 1; place != end_ && !is(*place, kLineEndByte); ++place) {
      if (*place == closing) {
        Token token = {.span = {positionOf(begin, false), positionOf(place + 1, true)}};
        cursor_ = place + 1;
        finish(token, TokenKind::String, begin);
        return token;
      }
    }
  }
  return nextInLine();
}

void Lexer::finish(Token& token, TokenKind kind, const char* begin) {
  token.kind = kind;
  token.text = context_->output.texts.intern(between(begin, cursor_));
}

bool Lexer::readUnusualNamePart(std::string& name) {
  Utf8Character character = firstCharacter(between(cursor_, end_));
  if (*cursor_ == '\\' && (cursor_[1] == 'u' || cursor_[1] == 'U')) {
    character.bytes = cursor_[1] == 'u' ? 6 : 10;
    if (character.bytes > static_cast<size_t>(end_ - cursor_) ||
        std::from_chars(cursor_ + 2, cursor_ + character.bytes, character.code, 16).ptr != cursor_ + character.bytes) {
      return false;
    }
  }
  if (character.code < 0x80
          ? !is(static_cast<char>(character.code), kNameByte) || (*cursor_ == '\\' && character.code != '$')
          : !isUnicodeNamePart(character.code)) {
    return false;
  }
  appendUtf8(name, character.code);
  cursor_ += character.bytes;
  return true;
}

void Lexer::readName(Token& token) {
  const char* begin = cursor_;
  const char* place = begin;
  while (is(*place, kNameByte)) {
    ++place;
  }
  cursor_ = place;
  const std::string_view plain = between(begin, place);
  if (*place == '\\' || isOutsideAscii(*place)) [[unlikely]] {
    std::string name(plain);
    while (readUnusualNamePart(name)) {
    }
    if (name.empty()) {
      cursor_ += std::max(firstCharacter(between(begin, end_)).bytes, 1U);
      finish(token, TokenKind::Stray, begin);
    } else {
      token.kind = TokenKind::Name;
      token.text = context_->output.texts.intern(name);
    }
    return;
  }
  if (*place == '"' || *place == '\'') [[unlikely]] {
    if (isLiteralPrefix(plain)) {
      readLiteral(token, begin);
      return;
    }
    const std::string_view prefix = plain.substr(0, plain.size() - 1);
    std::string_view content;
    const bool mayBeRaw = *place == '"' && plain.back() == 'R' && isLiteralPrefix(prefix);
    if (const char* end = mayBeRaw ? skipRawString(place, content) : nullptr) {
      cursor_ = end;
      token.kind = TokenKind::String;
      token.text = context_->output.texts.intern(std::string(prefix) + '"' + escaped(content) + '"');
      return;
    }
  }
  finish(token, TokenKind::Name, begin);
}

void Lexer::readNumber(Token& token) {
  const char* begin = cursor_;
  const char* place = begin + 1;
  while (true) {
    const char previous = static_cast<char>(place[-1] | 0x20);
    const bool isExponentSign = (*place == '+' || *place == '-') && (previous == 'e' || previous == 'p');
    if (!is(*place, kNameByte) && *place != '.' && !isExponentSign && !(*place == '\'' && is(place[1], kNameByte))) {
      break;
    }
    ++place;
  }
  cursor_ = place;
  // No number has such a character, so it stays as it was written, for the message.
  for (std::string unused; (*cursor_ == '\\' || isOutsideAscii(*cursor_)) && readUnusualNamePart(unused);) {
    while (is(*cursor_, kNameByte) || *cursor_ == '.') {
      ++cursor_;
    }
  }
  finish(token, TokenKind::Number, begin);
}

const char* Lexer::skipLiteral(const char* quote, bool& isClosed) const {
  const char* place = quote + 1;
  for (; place != end_ && !is(*place, kLineEndByte); ++place) {
    if (*place == *quote) {
      isClosed = true;
      return place + 1;
    }
    if (*place == '\\' && place + 1 != end_ && !is(place[1], kLineEndByte)) {
      ++place;
    }
  }
  return place;
}

const char* Lexer::skipRawString(const char* quote, std::string_view& content) {
  constexpr size_t kLongestDelimiter = 16;
  const std::string_view rest = between(quote + 1, end_);
  const size_t opening = rest.substr(0, kLongestDelimiter + 1).find_first_of("() \\\"\t\r\n");
  if (opening == std::string_view::npos || rest[opening] != '(') {
    return nullptr;
  }
  const std::string closing = ')' + std::string(rest.substr(0, opening)) + '"';
  const size_t end = rest.find(closing, opening);
  if (end == std::string_view::npos) {
    if (start_ == 0) {
      return nullptr;
    }
    const uint32_t position = positionOf(quote, false);
    context_->error({.span = {position, position + 1}}, "this raw string has no closing " + inQuotes(closing));
    throw Abandoned();
  }
  content = rest.substr(opening + 1, end - opening - 1);
  return rest.data() + end + closing.size();
}

void Lexer::readLiteral(Token& token, const char* begin) {
  const TokenKind kind = *cursor_ == '"' ? TokenKind::String : TokenKind::Character;
  bool isClosed = false;
  cursor_ = skipLiteral(cursor_, isClosed);
  finish(token, isClosed ? kind : TokenKind::Stray, begin);
}

TokenKind Lexer::readPunctuator(Token& token) {
  using enum TokenKind;
  const char* begin = cursor_++;
  const auto takes = [&](char byte) {
    const bool isNext = *cursor_ == byte;
    cursor_ += isNext ? 1 : 0;
    return isNext;
  };
  const auto spelled = [&](TokenKind kind) {
    finish(token, kind, begin);
    return kind;
  };
  switch (*begin) {
    case '(':
      return LeftParenthesis;
    case ')':
      return RightParenthesis;
    case '[':
      return LeftBracket;
    case ']':
      return RightBracket;
    case '{':
      return LeftBrace;
    case '}':
      return RightBrace;
    case ',':
      return Comma;
    case ';':
      return Semicolon;
    case '?':
      return Question;
    case '~':
      return Tilde;
    case '.':
      return begin[1] == '.' && begin[2] == '.' && takes('.') && takes('.') ? Ellipsis : Dot;
    case ':':
      return takes(':') ? ColonColon : takes('>') ? spelled(RightBracket) : Colon;
    case '#':
      return takes('#') ? HashHash : Hash;
    case '=':
      return takes('=') ? EqualEqual : Equal;
    case '!':
      return takes('=') ? NotEqual : Exclamation;
    case '*':
      return takes('=') ? StarEqual : Star;
    case '/':
      return takes('=') ? SlashEqual : Slash;
    case '^':
      return takes('=') ? CaretEqual : Caret;
    case '+':
      return takes('+') ? PlusPlus : takes('=') ? PlusEqual : Plus;
    case '-':
      return takes('>') ? Arrow : takes('-') ? MinusMinus : takes('=') ? MinusEqual : Minus;
    case '&':
      return takes('&') ? AndAnd : takes('=') ? AmpersandEqual : Ampersand;
    case '|':
      return takes('|') ? OrOr : takes('=') ? BarEqual : Bar;
    case '>':
      if (takes('>')) {
        return takes('=') ? ShiftRightEqual : ShiftRight;
      }
      return takes('=') ? GreaterEqual : Greater;
    case '<':
      if (takes('<')) {
        return takes('=') ? ShiftLeftEqual : ShiftLeft;
      }
      // As in C++, whose `vector<::name>` has no bracket.
      if (begin[1] == ':' && begin[2] == ':' && begin[3] != '>' && begin[3] != ':') {
        return Less;
      }
      return takes('=') ? LessEqual : takes(':') ? spelled(LeftBracket) : takes('%') ? spelled(LeftBrace) : Less;
    case '%':
      if (takes(':')) {
        return spelled(begin[2] == '%' && begin[3] == ':' && takes('%') && takes(':') ? HashHash : Hash);
      }
      return takes('=') ? PercentEqual : takes('>') ? spelled(RightBrace) : Percent;
    default:
      return spelled(Stray);
  }
}

}  // namespace passlens::c
