// Types as messages spell them.
#include "core/c/tree/types.h"

namespace passlens::c {
namespace {

// Typedefs can name a type whose spelling is far longer than the program.
constexpr size_t kLongestSpelling = 300;

std::string spellQualifiers(const Type* type) {
  return filled("{}{}{}{}", {type->has(kConst) ? "const " : "", type->has(kVolatile) ? "volatile " : "",
                             type->has(kRestrict) ? "restrict " : "", type->has(kAtomic) ? "_Atomic " : ""});
}

std::string spellSpecifier(const Type* type) {
  if (type->tag != nullptr) {
    constexpr const char* kWords[] = {"struct ", "union ", "enum "};
    const Tag& tag = *type->tag;
    const bool isKnownByTypedef = !tag.hasOwnName && !tag.name.empty();
    return filled("{}{}", {isKnownByTypedef ? "" : kWords[static_cast<size_t>(tag.kind)],
                           tag.name.empty() ? "(unnamed)" : tag.name});
  }
  if (type->isComplex()) {
    return "_Complex " + spellSpecifier(type->base);
  }
  if (type->isVector()) {
    return filled("vector of {} {}", {type->count, spellSpecifier(type->base)});
  }
  return type->isBitInteger() ? filled("{}({})", {nameOf(type->basic), type->bits}) : std::string(nameOf(type->basic));
}

std::string spellType(const Type* type, bool keepsAliases) {
  std::string declarator;
  const auto isNamed = [&] { return keepsAliases && !type->alias.empty(); };
  for (; !isNamed() && (type->isPointer() || type->isArray() || type->isFunction()); type = type->base) {
    if (type->isPointer()) {
      declarator = filled("{}{}{}", {type->isReference ? "&" : "*", spellQualifiers(type), declarator});
      declarator.resize(declarator.find_last_not_of(' ') + 1);
      continue;
    }
    if (declarator.starts_with('*') || declarator.starts_with('&')) {
      declarator = filled("({})", {declarator});
    }
    if (type->isArray()) {
      const char* open = type->length != nullptr ? "[*]" : "[]";
      declarator += type->count == Type::kUnknownCount ? open : filled("[{}]", {type->count});
      continue;
    }
    std::string list;
    for (const Type* parameter : type->parameters) {
      if (list.size() < kLongestSpelling) {
        appendFilled(list, "{}{}", {list.empty() ? "" : ", ", spellType(parameter, keepsAliases)});
      }
    }
    appendFilled(
        declarator, "({}{})",
        {list.empty() && type->hasPrototype ? "void" : std::string_view(list), type->isVariadic ? ", ..." : ""});
  }
  return filled("{}{}{}{}", {spellQualifiers(type), isNamed() ? std::string(type->alias) : spellSpecifier(type),
                             declarator.empty() || declarator[0] == '[' ? "" : " ", declarator});
}

}  // namespace

std::string_view nameOf(Basic basic) {
  // clang-format off
  static constexpr const char* kNames[] = {
      "void", "bool", "_BitInt", "unsigned _BitInt", "char", "signed char", "unsigned char", "short", "unsigned short",
      "int", "unsigned int", "long", "unsigned long", "long long", "unsigned long long", "__int128",
      "unsigned __int128", "__bf16", "_Float16", "float", "double", "long double", "__float128"};
  // clang-format on
  return kNames[static_cast<size_t>(basic)];
}

std::string_view Types::quote(const Type* type) {
  const std::string written = spellType(type, true);
  const std::string meant = spellType(type, false);
  return written == meant ? arena_.fill("'{}'", {written}) : arena_.fill("'{}' (that is, '{}')", {written, meant});
}

}  // namespace passlens::c
