// The Itanium C++ ABI's names, which CUDA has too.
#include <utility>
#include <vector>

#include "core/pipeline/names/demangle.h"

namespace passlens {
namespace {

constexpr std::string_view kBuiltinTypes =
    "|v:void|w:wchar_t|b:bool|c:char|a:signed char|h:unsigned char|s:short|t:unsigned short|i:int|j:unsigned int"
    "|l:long|m:unsigned long|x:long long|y:unsigned long long|n:__int128|o:unsigned __int128|f:float|d:double"
    "|e:long double|g:__float128|z:...|Dh:half|Di:char32_t|Ds:char16_t|Du:char8_t|Da:auto|Dc:decltype(auto)"
    "|Dn:decltype(nullptr)|DF16_:_Float16|DF16b:std::bfloat16_t|";
constexpr std::string_view kOperators =
    ";nw: new;na: new[];dl: delete;da: delete[];ps:+;ng:-;ad:&;de:*;co:~;pl:+;mi:-;ml:*;dv:/;rm:%;an:&;or:|;eo:^;aS:="
    ";pL:+=;mI:-=;mL:*=;dV:/=;rM:%=;aN:&=;oR:|=;eO:^=;ls:<<;rs:>>;lS:<<=;rS:>>=;eq:==;ne:!=;lt:<;gt:>;le:<=;ge:>="
    ";ss:<=>;nt:!;aa:&&;oo:||;pp:++;mm:--;cm:,;pm:->*;pt:->;cl:();ix:[];aw: co_await;";
constexpr std::string_view kStandardNames =
    "|Sa:allocator|Sb:basic_string|Ss:string|Si:istream|So:ostream|Sd:iostream|";
constexpr std::string_view kLiteralSuffixes = "|i:|j:u|l:l|m:ul|x:ll|y:ull|";

// A declarator goes between the two, as the star does in `int (*)[4]`.
struct Spelling {
  std::string left;
  std::string right;
  // Without template arguments, if it is a name.
  std::string bare;
};

// One type, or all those of a pack.
using Types = std::vector<Spelling>;

class CppReader : SymbolReader {
 public:
  explicit CppReader(std::string_view symbol) : SymbolReader(symbol) {}

  std::optional<SourceName> run() {
    SourceName name;
    try {
      require(skip("_Z"));
      readFunction(name);
      name.qualifiers += rest_.empty() ? "" : " [clone " + std::string(rest_) + "]";
    } catch (const Unreadable&) {
      name.isCutShort = true;
      name.full = name.full.empty() ? name.bare : name.full;
    }
    return name.bare.empty() ? std::nullopt : std::optional(name);
  }

 private:
  struct Name {
    std::string full;
    std::string qualifiers;
    // A template's symbol has its result, unless it is a constructor or a conversion.
    bool hasArguments = false;
    bool hasNoResult = false;
  };

  // A table starts with its separator, and each entry is a code, a colon and a text.
  std::optional<std::string> takeListed(std::string_view table) {
    for (size_t start = 1; start < table.size(); start = table.find(table[0], start) + 1) {
      const size_t colon = table.find(':', start);
      if (skip(table.substr(start, colon - start))) {
        return std::string(table.substr(colon + 1, table.find(table[0], start) - colon - 1));
      }
    }
    return std::nullopt;
  }

  static std::string join(const Types& types) {
    std::string list;
    for (const Spelling& type : types) {
      appendItem(list, type.left + type.right);
    }
    return list;
  }

  const Types& takeReference(const std::vector<Types>& table, size_t base) {
    const std::string digits = takeUntil('_');
    size_t index = 0;
    for (const char digit : digits) {
      index = std::min(table.size(), (index * base) + static_cast<uint8_t>(digit - (digit >= 'A' ? 'A' - 10 : '0')));
    }
    index += digits.empty() ? 0 : 1;
    require(index < table.size());
    return table[index];
  }

  std::string readQualifiers() {
    std::string text = skip("r") ? " restrict" : "";
    text.insert(0, skip("V") ? " volatile" : "");
    return text.insert(0, skip("K") ? " const" : "");
  }

  std::string readParameters() {
    Types types;
    while (!rest_.empty() && !sees("E.Q") && !rest_.starts_with("RE") && !rest_.starts_with("OE")) {
      const Types more = readType();
      types.insert(types.end(), more.begin(), more.end());
    }
    const std::string list = join(types);
    return "(" + (list == "void" ? "" : list) + ")";
  }

  // The bare name grows as it is read, so it is there even if what follows cannot be.
  void readFunction(SourceName& function) {
    const Name name = readName(function.bare, true);
    function.full = name.full;
    if (rest_.empty() || sees("E.")) {
      return;
    }
    function.result = name.hasArguments && !name.hasNoResult ? join(readType()) : "";
    function.parameters = readParameters();
    function.qualifiers = name.qualifiers;
  }

  Types readArgument() {
    const Nesting nesting(*this);
    if (skip("J")) {
      Types pack;
      while (!skip("E")) {
        const Types more = readArgument();
        pack.insert(pack.end(), more.begin(), more.end());
      }
      return pack;
    }
    if (skip("L_Z") || skip("XadL_Z")) {
      SourceName entity;
      readFunction(entity);
      const bool isAddress = rest_.starts_with("EE") && !entity.parameters.empty();
      require(skip(isAddress ? "EE" : "E"));
      return {{(isAddress ? "&" : "") + entity.full}};
    }
    if (skip("XT")) {
      Types value = takeReference(arguments_, 10);
      require(skip("E"));
      return value;
    }
    if (!skip("L")) {
      return readType();
    }
    if (skip("b")) {
      return {{takeUntil('E') == "0" ? "false" : "true"}};
    }
    const std::optional<std::string> suffix = takeListed(kLiteralSuffixes);
    std::string literal = suffix ? "" : "(" + join(readType()) + ")";
    literal += skip("n") ? "-" : "";
    return {{literal + takeUntil('E') + suffix.value_or("")}};
  }

  // Those of a function's own name are what its parameters refer to.
  std::string readArguments(bool areReferred) {
    std::vector<Types> arguments;
    std::string list;
    while (!skip("E")) {
      arguments.push_back(readArgument());
      appendItem(list, join(arguments.back()));
    }
    if (areReferred) {
      arguments_ = std::move(arguments);
    }
    return "<" + list + ">";
  }

  std::string readComponent(const std::string& scope, Name& name) {
    skip("L");
    if (seesDigit()) {
      const std::string identifier = take(takeNumber());
      return identifier.starts_with("_GLOBAL__N") ? "(anonymous namespace)" : identifier;
    }
    if (skip("U")) {
      std::string text = "{unnamed type";
      if (!skip("t")) {
        require(skip("l"));
        text = "{lambda" + readParameters();
        require(skip("E"));
      }
      text += "#" + std::to_string(seesDigit() ? takeNumber() + 2 : 1) + "}";
      require(skip("_"));
      return text;
    }
    name.hasNoResult = sees("CD") || rest_.starts_with("cv");
    if (sees("CD")) {
      const bool isDestructor = take(1) == "D";
      const bool isInherited = skip("I");
      require(seesDigit());
      take(1);
      const Types base = isInherited ? readType() : Types();
      const std::string& owner = base.empty() ? scope : base[0].bare;
      return (isDestructor ? "~" : "") + owner.substr(owner.rfind(':') + 1);
    }
    if (skip("cv")) {
      return "operator " + join(readType());
    }
    if (skip("li")) {
      return "operator\"\" " + take(takeNumber());
    }
    const std::optional<std::string> sign = takeListed(kOperators);
    require(sign.has_value());
    return "operator" + *sign;
  }

  Name readLocalName(std::string& bare, bool isFunction) {
    SourceName outer;
    readFunction(outer);
    require(skip("E"));
    return readName(bare = outer.bare, isFunction, outer.full + outer.parameters + outer.qualifiers);
  }

  // Each prefix of a name can be referred to later. The whole can if it is a type, which the caller knows.
  Name readName(std::string& bare, bool isFunction, const std::string& scope = "") {
    const Nesting nesting(*this);
    if (skip("Z")) {
      Name name = readLocalName(bare, isFunction);
      if (rest_.size() > 1 && rest_[0] == '_') {
        take(2);
      }
      return name;
    }
    Name name{scope};
    const bool isNested = skip("N");
    if (isNested) {
      name.qualifiers = readQualifiers();
      name.qualifiers += skip("R") ? " &" : skip("O") ? " &&" : "";
    }
    const auto extend = [&](const std::string& component, const std::string& bareComponent) {
      name.full += (name.full.empty() ? "" : "::") + component;
      bare += (bare.empty() ? "" : "::") + bareComponent;
      require(name.full.size() < kLongestText);
    };
    for (;;) {
      const Nesting part(*this);
      bool isNew = true;
      if (skip("St")) {
        extend("std", "std");
        continue;
      }
      name.hasArguments = skip("I");
      if (name.hasArguments) {
        name.full += readArguments(isFunction);
      } else if (const std::optional<std::string> standard = takeListed(kStandardNames)) {
        extend("std::" + *standard, "std::" + *standard);
        isNew = false;
      } else if (sees("ST")) {
        isNew = take(1) == "T";
        const Types& known = isNew ? takeReference(arguments_, 10) : takeReference(substitutions_, 36);
        require(known.size() == 1);
        name.full = join(known);
        bare = known[0].bare;
      } else if (!skip("M")) {
        const std::string component = readComponent(bare, name);
        extend(component, component);
        while (skip("B")) {
          name.full += "[abi:" + take(takeNumber()) + "]";
        }
      } else {
        continue;
      }
      if (isNested ? skip("E") : name.hasArguments || !sees("I")) {
        return name;
      }
      if (isNew) {
        substitutions_.push_back({{name.full, "", bare}});
      }
    }
  }

  static Types declare(Types types, const std::string& sign) {
    for (Spelling& type : types) {
      std::string& left = type.left;
      if (sign[0] == '&' && left.ends_with('&')) {
        left.resize(left.size() - (sign == "&" && left.ends_with("&&") ? 1 : 0));
      } else if (!type.right.empty() && type.right[0] != ')') {
        left += "(" + sign;
        type.right.insert(0, ")");
      } else {
        left += sign;
      }
    }
    return types;
  }

  Types readCompoundType() {
    if (sees("rVK")) {
      const std::string qualifiers = readQualifiers();
      Types types = sees("F") ? readCompoundType() : readType();
      for (Spelling& type : types) {
        const bool isQualified = type.left.ends_with(qualifiers) || type.left.ends_with('&');
        (type.right.starts_with('(') ? type.right : type.left) += isQualified ? "" : qualifiers;
      }
      return types;
    }
    if (sees("PRO")) {
      const std::string code = take(1);
      return declare(readType(), code == "P" ? "*" : code == "R" ? "&" : "&&");
    }
    if (skip("M")) {
      const std::string owner = join(readType());
      return declare(readType(), " " + owner + "::*");
    }
    if (skip("Dp")) {
      return readType();
    }
    if (skip("F")) {
      const std::string result = join(readType());
      const std::string parameters = readParameters();
      takeUntil('E');
      return {{result + " ", parameters}};
    }
    if (skip("A")) {
      const std::string length = skip("T")     ? join(takeReference(arguments_, 10))
                                 : seesDigit() ? std::to_string(takeNumber())
                                               : "";
      require(skip("_"));
      Types elements = readType();
      for (Spelling& element : elements) {
        element.right.insert(0, "[" + length + "]");
      }
      return elements;
    }
    if (skip("Dv")) {
      const std::string lanes = takeUntil('_');
      return {{join(readType()) + " __vector(" + lanes + ")"}};
    }
    if (skip("C")) {
      return {{join(readType()) + " _Complex"}};
    }
    skip("u");
    Spelling named;
    named.left = readName(named.bare, false).full;
    return {named};
  }

  Types readType() {
    const Nesting nesting(*this);
    if (const std::optional<std::string> builtin = takeListed(kBuiltinTypes)) {
      return {{*builtin}};
    }
    // A reference that no template arguments follow may be any type, and only a parameter's is a new one.
    const std::string_view start = rest_;
    Types types;
    if (const std::optional<std::string> standard = takeListed(kStandardNames)) {
      types = {{"std::" + *standard}};
    } else if (sees("ST") && !rest_.starts_with("St")) {
      types = take(1) == "T" ? takeReference(arguments_, 10) : takeReference(substitutions_, 36);
    }
    if (rest_.size() == start.size() || sees("I")) {
      rest_ = start;
      types = readCompoundType();
    } else if (start[0] == 'S') {
      return types;
    }
    require(join(types).size() < kLongestText);
    return substitutions_.emplace_back(std::move(types));
  }

  std::vector<Types> substitutions_;
  std::vector<Types> arguments_;
};

}  // namespace

std::optional<SourceName> demangleCpp(std::string_view symbol) {
  return symbol.starts_with("_Z") ? CppReader(symbol).run() : std::nullopt;
}

}  // namespace passlens
