#include "core/c/source/characters.h"

#include <algorithm>
#include <span>

#include "core/support/utf8.h"

namespace passlens::c {
namespace {

struct CodeRange {
  uint16_t first;
  uint16_t last;
};

bool isAmong(std::span<const CodeRange> ranges, uint32_t code) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](CodeRange range) { return code >= range.first && code <= range.last; });
}

struct LookAlike {
  CodeRange codes;
  std::string_view name;
  std::string_view meant;
};

constexpr LookAlike kLookAlikes[] = {
    {{0x201c, 0x201f}, "curly quotation mark", "\""},
    {{0x2018, 0x201b}, "curly apostrophe", "'"},
    {{0x00b4, 0x00b4}, "acute accent", "'"},
    {{0x2010, 0x2015}, "dash", "-"},
    {{0x2212, 0x2212}, "minus sign", "-"},
    {{0x00d7, 0x00d7}, "multiplication sign", "*"},
    {{0x2217, 0x2217}, "asterisk operator", "*"},
    {{0x00f7, 0x00f7}, "division sign", "/"},
    {{0x02c6, 0x02c6}, "circumflex accent", "^"},
    {{0x02dc, 0x02dc}, "small tilde", "~"},
    {{0x223c, 0x223c}, "tilde operator", "~"},
    {{0x037e, 0x037e}, "Greek question mark", ";"},
    {{0x2026, 0x2026}, "ellipsis", "..."},
    {{0x2192, 0x2192}, "arrow", "->"},
    {{0x2260, 0x2260}, "not-equal sign", "!="},
    {{0x2264, 0x2264}, "less-or-equal sign", "<="},
    {{0x2265, 0x2265}, "greater-or-equal sign", ">="},
};

const LookAlike* findLookAlike(uint32_t code) {
  for (const LookAlike& entry : kLookAlikes) {
    if (isAmong({&entry.codes, 1}, code)) {
      return &entry;
    }
  }
  return nullptr;
}

// Each of these is a printable ASCII character, moved up by one distance.
constexpr CodeRange kFullWidth[] = {{0xff01, 0xff5e}};
constexpr uint32_t kFullWidthDistance = 0xfee0;
constexpr uint32_t kReplacementCharacter = 0xfffd;

std::string codeName(uint32_t code) {
  std::string digits;
  for (; code != 0 || digits.size() < 4; code >>= 4) {
    digits.insert(digits.begin(), "0123456789ABCDEF"[code & 15]);
  }
  return "U+" + digits;
}

}  // namespace

bool isUnicodeSpace(uint32_t code) {
  // Those with no width are here too, since nobody can see that a name has one.
  static constexpr CodeRange kSpaces[] = {{0x0085, 0x0085}, {0x00a0, 0x00a0}, {0x1680, 0x1680}, {0x180e, 0x180e},
                                          {0x2000, 0x200b}, {0x200e, 0x200f}, {0x2028, 0x2029}, {0x202f, 0x202f},
                                          {0x205f, 0x2060}, {0x3000, 0x3000}, {0xfeff, 0xfeff}};
  return isAmong(kSpaces, code);
}

// Annex D of C17, less what looks like a space or like punctuation.
bool isUnicodeNamePart(uint32_t code) {
  static constexpr CodeRange kAllowed[] = {
      {0x00a8, 0x00a8}, {0x00aa, 0x00aa}, {0x00ad, 0x00ad}, {0x00af, 0x00af}, {0x00b2, 0x00b5}, {0x00b7, 0x00ba},
      {0x00bc, 0x00be}, {0x00c0, 0x1fff}, {0x200c, 0x200d}, {0x203f, 0x2040}, {0x2054, 0x2054}, {0x2061, 0x218f},
      {0x2460, 0x24ff}, {0x2776, 0x2793}, {0x2c00, 0x2dff}, {0x2e80, 0x2fff}, {0x3004, 0x3007}, {0x3021, 0x302f},
      {0x3031, 0xd7ff}, {0xf900, 0xfd3d}, {0xfd40, 0xfdcf}, {0xfdf0, 0xfe44}, {0xfe47, 0xff00}, {0xff5f, 0xfffc}};
  if (code > 0xffff) {
    return code < 0xf0000 && (code & 0xffff) < 0xfffe;
  }
  return isAmong(kAllowed, code) && !isUnicodeSpace(code) && findLookAlike(code) == nullptr;
}

std::string describeStray(std::string_view text) {
  if (const size_t quote = text.find_first_of("\"'"); quote != std::string_view::npos) {
    return text[quote] == '"' ? "this string has no closing quote" : "this character constant has no closing quote";
  }
  const auto [code, bytes] = firstCharacter(text);
  if (bytes == 0 || code == kReplacementCharacter) {
    return "these bytes are not UTF-8; save the file as UTF-8";
  }
  if (const LookAlike* alike = findLookAlike(code)) {
    return "unexpected " + std::string(alike->name) + " (" + codeName(code) + "); C writes it as " +
           std::string(alike->meant);
  }
  if (isAmong(kFullWidth, code)) {
    return "unexpected full-width character (" + codeName(code) + "); C writes it as " +
           static_cast<char>(code - kFullWidthDistance);
  }
  if (code > ' ' && code < 0x7f) {
    return "unexpected '" + std::string(text) + "'";
  }
  return "unexpected character " + codeName(code);
}

}  // namespace passlens::c
