// Rust's two schemes: the older, which escapes a path's text in a C++ name, and v0, which starts with `_R`.
#include <cstdlib>
#include <utility>

#include "core/pipeline/names/demangle.h"

namespace passlens {
namespace {

// `<a::Point<T> as b::Show>::show::<u8>` is `a::Point::show`.
std::string withoutGenerics(std::string_view path) {
  std::string bare;
  bool isInSelf = path.starts_with('<');
  int depth = 0;
  for (size_t index = 0; index < path.size(); ++index) {
    const bool closes = path[index] == '>' && (index == 0 || path[index - 1] != '-');
    isInSelf = isInSelf && !(depth == 1 && (closes || path.substr(index).starts_with(" as ")));
    if (path[index] == '<' || closes) {
      bare.resize(bare.size() - (!closes && bare.ends_with("::") ? 2 : 0));
      depth += closes ? -1 : 1;
    } else if (depth == (isInSelf ? 1 : 0)) {
      bare += path[index];
    }
  }
  return bare;
}

class RustReader : SymbolReader {
 public:
  explicit RustReader(std::string_view symbol) : SymbolReader(symbol) {}

  std::optional<SourceName> run() {
    SourceName name;
    try {
      if (skip("_R")) {
        start_ = rest_;
        name.full = readPath(true);
      } else {
        readOlderScheme(name);
      }
    } catch (const Unreadable&) {
      return std::nullopt;
    }
    name.bare = withoutGenerics(name.full);
    return name;
  }

 private:
  static std::string unescape(std::string_view text) {
    constexpr std::string_view kCodes = "SP@BP*RF&LT<GT>LP(RP)";
    std::string plain;
    for (size_t index = text.starts_with("_$") ? 1 : 0; index < text.size(); ++index) {
      if (text[index] == '$') {
        const size_t end = text.find('$', index + 1);
        require(end != std::string_view::npos);
        const std::string code(text.substr(index + 1, end - index - 1));
        const size_t listed = kCodes.find(code);
        plain += code.size() == 2 && listed != std::string_view::npos && listed % 3 == 0 ? kCodes[listed + 2]
                 : code.starts_with('u') ? static_cast<char>(std::strtoll(code.c_str() + 1, nullptr, 16))
                                         : ',';
        index = end;
      } else if (text.substr(index).starts_with("..")) {
        plain += "::";
        ++index;
      } else {
        plain += text[index];
      }
    }
    return plain;
  }

  // Only the hash at its end tells it from C++.
  void readOlderScheme(SourceName& name) {
    require(skip("_ZN"));
    while (!(rest_.starts_with("17h") && rest_.size() > 19 && rest_[19] == 'E')) {
      require(seesDigit());
      name.full += (name.full.empty() ? "" : "::") + unescape(take(takeNumber()));
    }
    name.qualifiers = "::" + take(takeNumber());
    require(rest_ == "E" || rest_.starts_with("E."));
  }

  uint64_t takeBase62() {
    constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const std::string digits = takeUntil('_');
    uint64_t number = 0;
    for (const char digit : digits) {
      number = (number * 62) + kDigits.find(digit);
    }
    return digits.empty() ? 0 : number + 1;
  }

  uint64_t takeOptional(std::string_view tag) { return skip(tag) ? takeBase62() + 1 : 0; }

  std::string readIdentifier() {
    skip("u");
    const size_t length = skip("0") ? 0 : takeNumber();
    skip("_");
    return take(length);
  }

  // Reads what stands at the place that a back reference names.
  template <typename Read>
  std::string readEarlier(Read read) {
    const uint64_t position = takeBase62();
    require(position < start_.size());
    const std::string_view after = std::exchange(rest_, start_.substr(static_cast<size_t>(position)));
    std::string text = read();
    rest_ = after;
    return text;
  }

  std::string readList() {
    std::string list;
    while (!skip("E")) {
      appendItem(list, readType());
    }
    return list;
  }

  std::string readPath(bool isValue) {
    const Nesting nesting(*this);
    const char tag = take(1)[0];
    if (tag == 'B') {
      return readEarlier([&] { return readPath(isValue); });
    }
    if (tag == 'C') {
      takeOptional("s");
      return readIdentifier();
    }
    if (tag == 'N') {
      const char space = take(1)[0];
      const std::string parent = readPath(isValue);
      const uint64_t number = takeOptional("s");
      const std::string identifier = readIdentifier();
      if (space >= 'a') {
        return identifier.empty() ? parent : parent + "::" + identifier;
      }
      return parent + (space == 'C' ? "::{closure" : "::{shim") + (identifier.empty() ? "" : ":" + identifier) + "#" +
             std::to_string(number) + "}";
    }
    if (tag == 'I') {
      const std::string generic = readPath(isValue);
      return generic + (isValue ? "::<" : "<") + readList() + ">";
    }
    if (tag == 'M' || tag == 'X') {
      takeOptional("s");
      readPath(false);
    }
    require(tag == 'M' || tag == 'X' || tag == 'Y');
    const std::string self = readType();
    return "<" + self + (tag == 'M' ? "" : " as " + readPath(false)) + ">";
  }

  std::string readConstant() {
    const Nesting nesting(*this);
    if (skip("B")) {
      return readEarlier([&] { return readConstant(); });
    }
    if (skip("p")) {
      return "_";
    }
    const bool isTruth = take(1) == "b";
    const std::string sign = skip("n") ? "-" : "";
    const uint64_t number = std::strtoull(takeUntil('_').c_str(), nullptr, 16);
    return !isTruth ? sign + std::to_string(number) : number != 0 ? "true" : "false";
  }

  std::string readTraits() {
    takeOptional("G");
    std::string traits;
    while (!skip("E")) {
      traits += (traits.empty() ? "dyn " : " + ") + readPath(false);
      while (skip("p")) {
        traits.replace(traits.size() - (traits.ends_with('>') ? 1 : 0), 1, traits.ends_with('>') ? ", " : "<");
        traits += readIdentifier();
        traits += " = " + readType() + ">";
      }
    }
    takeOptional("L");
    return traits;
  }

  // Or a lifetime or a constant, as generic arguments may be.
  std::string readType() {
    constexpr const char* kBasicTypes[] = {"i8",    "bool", "char", "f64", "str",  "f32",  "",    "u8", "isize",
                                           "usize", "",     "i32",  "u32", "i128", "u128", "_",   "",   "",
                                           "i16",   "u16",  "()",   "...", "",     "i64",  "u64", "!"};
    const Nesting nesting(*this);
    if (sees("CMXYNI")) {
      return readPath(false);
    }
    const char tag = take(1)[0];
    switch (tag) {
      case 'B':
        return readEarlier([&] { return readType(); });
      case 'K':
        return readConstant();
      case 'L':
        takeBase62();
        return "'_";
      case 'R':
      case 'Q':
        takeOptional("L");
        return (tag == 'R' ? "&" : "&mut ") + readType();
      case 'P':
      case 'O':
        return (tag == 'P' ? "*const " : "*mut ") + readType();
      case 'A':
      case 'S': {
        const std::string element = readType();
        return "[" + element + (tag == 'A' ? "; " + readConstant() : "") + "]";
      }
      case 'T':
        return "(" + readList() + ")";
      case 'D':
        return readTraits();
      case 'F': {
        takeOptional("G");
        skip("U");
        if (skip("K") && !skip("C")) {
          readIdentifier();
        }
        const std::string parameters = readList();
        return "fn(" + parameters + ")" + (skip("u") ? "" : " -> " + readType());
      }
      default:
        require(tag >= 'a' && tag <= 'z');
        return kBasicTypes[tag - 'a'];
    }
  }

  std::string_view start_;
};

}  // namespace

std::optional<SourceName> demangleRust(std::string_view symbol) {
  const bool mayBeRust =
      symbol.starts_with("_R") || (symbol.starts_with("_ZN") && symbol.find("17h") != std::string_view::npos);
  return mayBeRust ? RustReader(symbol).run() : std::nullopt;
}

}  // namespace passlens
