// Holds the arguments of `printf`, `scanf` and their kin to the format.
#include "core/c/check/checker.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

struct Conversion {
  std::string_view text;
  std::string_view size;
  char letter = 0;
  uint32_t stars = 0;
};

// The format starts at a '%'.
Conversion takeConversion(std::string_view& format) {
  Conversion conversion;
  const size_t sizeStart = std::min(format.find_first_not_of("-+ #0123456789.*'I", 1), format.size());
  const size_t letter = std::min(format.find_first_not_of("hlLqjzt", sizeStart), format.size());
  conversion.stars = static_cast<uint32_t>(std::ranges::count(format.substr(0, sizeStart), '*'));
  conversion.size = format.substr(sizeStart, letter - sizeStart);
  conversion.letter = letter < format.size() ? format[letter] : '\0';
  const size_t end = conversion.letter == '[' ? format.find(']', letter + 2) : letter;
  conversion.text = format.substr(0, std::min(end, format.size()) + 1);
  format.remove_prefix(conversion.text.size());
  return conversion;
}

// What `printf` prints, or what `scanf` stores. Null for a letter that is no conversion.
const Type* typeFor(const Conversion& conversion, bool isScan, Types& types) {
  const std::string_view size = conversion.size;
  const auto isAmong = [&](std::string_view letters) {
    return letters.find(conversion.letter) != std::string_view::npos;
  };
  if (isAmong("diouxXbBn")) {
    constexpr std::pair<std::string_view, Basic> kSizes[] = {
        {"", Basic::Int}, {"hh", Basic::SignedChar}, {"h", Basic::Short}, {"l", Basic::Long}};
    const Type* type = size == "z" || size == "t" ? types.difference() : types.of(Basic::LongLong);
    for (const auto& [spelling, basic] : kSizes) {
      type = spelling == size ? types.of(basic) : type;
    }
    return isAmong("din") ? type : types.unsignedOf(type);
  }
  if (isAmong("aAeEfFgG")) {
    return types.of(size == "L" ? Basic::LongDouble : size == "l" || !isScan ? Basic::Double : Basic::Float);
  }
  if (isAmong(isScan ? "cs[" : "cs")) {
    return size == "l" ? types.wideCharacter() : types.of(Basic::Char);
  }
  return conversion.letter == 'p' ? types.voidPointer() : nullptr;
}

// Signs may differ, and so may the names of two integers of one size.
bool isCloseEnough(const Type* given, const Type* wanted) {
  if (wanted->isPointer()) {
    return given->isPointer() &&
           (wanted->base->isVoid() || given->base->isVoid() || isCloseEnough(given->base, wanted->base));
  }
  return given->kind == wanted->kind &&
         (given->isFloat() ? given->basic == wanted->basic : given->bits == wanted->bits);
}

std::string adviseConversion(const Type* type, bool isScan) {
  if (type->isPointer() && (type->base->bits == 8 || !isScan)) {
    return type->base->isInteger() && type->base->bits == 8 ? "; use '%s'" : "; use '%p'";
  }
  if (isScan && !type->isPointer()) {
    return "; take its address with '&'";
  }
  type = isScan ? type->base : type;
  if (type->isFloat()) {
    return filled("; use '%{}f'", {type->basic == Basic::LongDouble         ? "L"
                                   : isScan && type->basic == Basic::Double ? "l"
                                                                            : ""});
  }
  const char* size = type->alias == "size_t"          ? "z"
                     : type->basic >= Basic::LongLong ? "ll"
                     : type->basic >= Basic::Long     ? "l"
                     : type->bits == 16               ? "h"
                                                      : "";
  return type->isInteger() && type->bits <= 64 ? filled("; use '%{}{}'", {size, type->isSigned ? "d" : "u"}) : "";
}

}  // namespace

void Checker::checkFormat(const Symbol& callee, std::span<Expression* const> arguments) {
  const size_t fixedCount = callee.type->parameters.size();
  const std::optional<Builtin> known = callee.attributes.format == 0 ? findBuiltin(callee.name) : std::nullopt;
  const bool isKnown =
      known && (known->detail == "printf" || known->detail == "scanf") && callee.linkage == Linkage::External;
  const size_t position = isKnown ? fixedCount : callee.attributes.format;
  const bool isScan = isKnown ? known->detail == "scanf" : callee.attributes.isScanFormat;
  const Expression* pointer = position != 0 && position <= fixedCount ? asWritten(arguments[position - 1]) : nullptr;
  if (pointer == nullptr || !pointer->is(ExpressionKind::Decay) || !pointer->left->is(ExpressionKind::String)) {
    return;
  }
  std::string_view format = pointer->left->bytes;
  if (format.find('$') != std::string_view::npos) {
    return;
  }
  arguments = arguments.subspan(fixedCount);
  for (size_t start = format.find('%'); start != std::string_view::npos; start = format.find('%')) {
    format.remove_prefix(start);
    const Conversion conversion = takeConversion(format);
    if (conversion.letter == '%' || (isScan ? conversion.stars != 0 : conversion.letter == 'm')) {
      continue;
    }
    const Type* wanted = conversion.letter != '\0' ? typeFor(conversion, isScan, types_) : nullptr;
    if (wanted == nullptr || arguments.size() <= conversion.stars) {
      if (conversion.letter != 'm') {
        program_.warn(pointer->range,
                      wanted == nullptr ? "'{}' is no conversion; '%%' is a percent sign" : "'{}' has no argument",
                      {conversion.text});
      }
      return;
    }
    wanted = isScan || conversion.letter == 's' || conversion.letter == 'n' ? types_.pointerTo(wanted)
                                                                            : types_.promoted(wanted);
    const Expression* argument = arguments[conversion.stars];
    arguments = arguments.subspan(conversion.stars + 1);
    if (!isCloseEnough(argument->type, wanted)) {
      program_.warn(
          argument->range, "'{}' takes {}, but this is {}{}",
          {conversion.text, quote(wanted), quote(asWritten(argument)), adviseConversion(argument->type, isScan)});
    }
  }
  if (!arguments.empty()) {
    program_.warn(arguments[0]->range, "the format has no conversion for this argument");
  }
}

}  // namespace passlens::c
