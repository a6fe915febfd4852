// The names that C++ gives functions, so that a kernel has the symbol that nvcc and clang give it.
#include <algorithm>
#include <charconv>

#include "core/c/tree/tree.h"

namespace passlens::c {
namespace {

// By `Basic`.
constexpr const char* kCodes[] = {"v", "b", "DB", "DU", "c", "a",     "h",     "s", "t", "i", "j", "l",
                                  "m", "x", "y",  "n",  "o", "DF16b", "DF16_", "f", "d", "e", "g"};

class Mangler {
 public:
  std::string parameters(const Type* function) {
    std::string text;
    for (const Type* parameter : function->parameters) {
      text += mangleType(parameter->unqualified);
    }
    return text + (function->isVariadic ? "z" : text.empty() ? "v" : "");
  }

 private:
  std::string spell(const Type* type) {
    if (type->has(kConst | kVolatile | kRestrict) && !type->isArray()) {
      return filled("{}{}{}{}", {type->has(kRestrict) ? "r" : "", type->has(kVolatile) ? "V" : "",
                                 type->has(kConst) ? "K" : "", mangleType(type->unqualified)});
    }
    if (type->tag != nullptr) {
      return filled("{}{}", {type->tag->name.size(), type->tag->name});
    }
    if (type->isFunction()) {
      const std::string result = mangleType(type->base);
      return filled("F{}{}E", {result, parameters(type)});
    }
    if (type->isArray() || type->isVector()) {
      const std::string count = type->count != Type::kUnknownCount ? filled("{}", {type->count}) : "";
      return filled("{}{}_{}", {type->isArray() ? "A" : "Dv", count, mangleType(type->base)});
    }
    return (type->isComplex() ? "C" : type->isReference ? "R" : "P") + mangleType(type->base);
  }

  // A type that has been spelled before is named by its number.
  std::string mangleType(const Type* type) {
    if (type->base == nullptr && type->tag == nullptr && !type->has(kConst | kVolatile | kRestrict)) {
      const char* code = kCodes[static_cast<size_t>(type->basic)];
      return type->isBitInteger() ? filled("{}{}_", {code, type->bits}) : code;
    }
    const auto isSame = [&](const Type* other) { return other->tag == type->tag && areCompatible(other, type); };
    const auto number = static_cast<size_t>(std::ranges::find_if(seen_, isSame) - seen_.begin());
    if (number == seen_.size()) {
      std::string text = spell(type);
      seen_.push_back(type);
      return text;
    }
    char digits[16];
    char* end = number == 0 ? digits : std::to_chars(digits, std::end(digits), number - 1, 36).ptr;
    std::transform(digits, end, digits,
                   [](char digit) { return static_cast<char>(digit >= 'a' ? digit - 'a' + 'A' : digit); });
    return filled("S{}_", {std::string_view(digits, end)});
  }

  List<const Type*> seen_;
};

}  // namespace

std::string mangle(const Symbol& symbol) {
  if (symbol.owner != nullptr) {
    const Symbol& owner = *symbol.owner;
    const std::string outer =
        owner.isMangled ? mangle(owner).substr(2) : filled("{}{}", {owner.name.size(), owner.name});
    return filled("_ZZ{}E{}{}", {outer, symbol.name.size(), symbol.name});
  }
  return filled("_Z{}{}{}{}", {symbol.linkage == Linkage::Internal ? "L" : "", symbol.name.size(), symbol.name,
                               Mangler().parameters(symbol.type)});
}

}  // namespace passlens::c
