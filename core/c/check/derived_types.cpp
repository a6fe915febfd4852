// The rules for making arrays, functions, vectors, structs, unions and enumerations.
#include <algorithm>

#include "core/c/check/checker.h"

namespace passlens::c {
namespace {

// Its size in bits must still fit in 64.
uint64_t largestObject(const DataModel& model) {
  return model.pointerBytes == 8 ? uint64_t{1} << 60 : UINT32_MAX;
}

const Type* typeForMode(std::string_view mode, const Type* type, const Types& types) {
  constexpr std::pair<std::string_view, uint32_t> kSizes[] = {{"QI", 1}, {"byte", 1}, {"HI", 2},
                                                              {"SI", 4}, {"DI", 8},   {"TI", 16}};
  if (type->isFloat()) {
    return mode == "SF" || mode == "DF" ? types.of(mode == "SF" ? Basic::Float : Basic::Double) : nullptr;
  }
  uint32_t bytes = mode == "word" || mode == "pointer" ? types.model().pointerBytes : 0;
  for (const auto& [name, size] : kSizes) {
    bytes = name == mode ? size : bytes;
  }
  return type->isInteger() ? types.integerOfSize(bytes, type->isSigned) : nullptr;
}

}  // namespace

const Type* Checker::limitNesting(const Type* type, uint32_t token) {
  if (type->nesting() > kMostNesting) {
    program_.stopAtLimit(at(token), "this type nests more than {} deep", {kMostNesting});
  }
  return type;
}

Expression* Checker::afterLengths(uint32_t count, Expression* expression) {
  if (lengths.size() > count && expression != nullptr && expression->isLvalue) {
    return dereference(afterLengths(count, addressOf(expression, expression->range)), expression->range);
  }
  for (; lengths.size() > count; lengths.pop_back()) {
    expression = expression != nullptr ? comma(lengths.back(), expression) : lengths.back();
  }
  return expression;
}

const Type* Checker::arrayOf(const Type* element, Expression* length, uint32_t token) {
  if (element->isFunction() || element->isReference) {
    program_.error(at(token), "there are no arrays of {}; use pointers", {quote(element)});
    return types_.error();
  }
  if (!requireComplete(element, at(token), "this array's element")) {
    return types_.error();
  }
  if (element->size() % element->alignment() != 0) {
    program_.error(at(token), "the size of {} is no multiple of its alignment, so it makes no array", {quote(element)});
  }
  if (length == nullptr) {
    return limitNesting(types_.arrayOf(element, Type::kUnknownCount), token);
  }
  length = fold(value(length));
  if (!length->type->isInteger()) {
    return length->type->isError()
               ? length->type
               : fail(length->range, "an array's length must be an integer, not {}", {quote(length)})->type;
  }
  if (!length->isNumber()) {
    Symbol* hidden = newSymbol(SymbolKind::Variable, "vla.length", types_.size(), token);
    lengths.push_back(assign(refer(hidden, length->range), convert(length, types_.size())));
    return limitNesting(types_.arrayOf(element, Type::kUnknownCount, hidden), token);
  }
  if (length->type->isSigned && length->number().isNegative()) {
    return fail(length->range, "an array's length cannot be negative")->type;
  }
  const uint64_t count = length->number().limitedTo(UINT64_MAX);
  if (count > largestObject(types_.model()) / std::max<uint64_t>(element->size(), 1)) {
    return fail(length->range, "this array is too large")->type;
  }
  return limitNesting(types_.arrayOf(element, count), token);
}

const Type* Checker::functionReturning(const Type* result, std::span<const Type* const> parameters, bool isVariadic,
                                       bool hasPrototype, uint32_t token) {
  if (result->isArray() || result->isFunction()) {
    program_.error(at(token), "a function cannot return {}; return a pointer", {quote(result)});
    result = types_.error();
  }
  return limitNesting(types_.function(result, parameters, isVariadic, hasPrototype), token);
}

const Type* Checker::applyAttributes(const Type* type, Attributes& attributes, uint32_t token) {
  if (attributes.flags == 0 || type->isError()) {
    return type;
  }
  const uint8_t qualifiers = type->qualifiers | (attributes.has(Attribute::MayAlias) ? kMayAlias : 0);
  if (attributes.has(Attribute::Mode) && !attributes.referent.empty()) {
    const std::string_view mode = std::exchange(attributes.referent, {});
    const Type* sized = typeForMode(mode, type, types_);
    if (sized == nullptr) {
      program_.refuse(at(token), "the mode '{}' is not supported for {}", {mode, quote(type)});
    }
    type = sized != nullptr ? sized : type;
  }
  if (const uint32_t bytes = std::exchange(attributes.vectorBytes, 0); bytes != 0) {
    if (!type->isReal() || type->isBool() || type->isBitInteger() || bytes % type->size() != 0) {
      return fail(at(token), "{} makes no vector of {} bytes", {quote(type), bytes})->type;
    }
    type = types_.vectorOf(type, bytes / type->size());
  }
  return types_.qualified(type, qualifiers);
}

Tag* Checker::findTag(TagKind kind, uint32_t token, bool isNamed, bool isDeclaration, bool isDefinition) {
  if (!isNamed) {
    return types_.newTag(kind, {}, token);
  }
  const StringId name = program_.token(token).text;
  Tag* tag = isDeclaration || isDefinition ? scopes.innermostTag(name) : scopes[name].tag;
  if (tag != nullptr && (tag->kind != kind || (isDefinition && (tag->isBeingDefined || tag->hasDefinition)))) {
    program_.error(at(token), tag->kind != kind ? "this tag is already that of {}" : "{} is defined twice",
                   {quote(tag->type)});
    program_.note(tag->token, "the earlier one is here");
    return types_.newTag(kind, tag->name, token);
  }
  if (tag == nullptr) {
    tag = types_.newTag(kind, program_.textOf(token), token);
    scopes.bind(name, tag);
    if (program_.isCuda() && scopes.innermostSymbol(name) == nullptr) {
      scopes.bind(name, newSymbol(SymbolKind::Typedef, tag->name, tag->type, token));
    }
  }
  tag->token = isDefinition ? token : tag->token;
  tag->hasDefinition |= isDefinition;
  return tag;
}

bool Checker::checkMember(Member& member, Expression* width) {
  const Type* type = member.type;
  const TokenRange range = at(member.token);
  if (type->isFunction()) {
    program_.error(range, "a member cannot be a function; make it a pointer");
  } else if (type->isVariablyModified()) {
    program_.refuse(range, "a member with an array of varying length is not supported");
  } else if (type->isOpenArray() || requireComplete(type, range, "this member")) {
    if (width == nullptr) {
      return true;
    }
    width = requireConstant(width, "a bit-field's width");
    member.isBitField = true;
    member.width = static_cast<uint32_t>(width->bits[0]);
    if (!type->isInteger()) {
      program_.error(range, "a bit-field must have an integer type, not {}", {quote(type)});
    } else if (!width->type->isError() && (width->bits[0] > type->bits || (member.width == 0 && member.name))) {
      program_.error(width->range, "a bit-field of {} must have from 1 to {} bits", {quote(type), type->bits});
    } else if (!width->type->isError()) {
      return true;
    }
  }
  member = {.name = member.name, .token = member.token, .type = types_.error()};
  return member.name.operator bool();
}

void Checker::defineRecord(Tag& tag, std::span<const Member> members, const Attributes& attributes, uint32_t packing) {
  // Walks of a type are not remembered, so one that doubles at each level must be stopped.
  constexpr uint64_t kMostWeight = 1 << 20;
  tag.members = program_.arena.copy(members.data(), members.size());
  uint64_t bytes = 0;
  for (Member& member : tag.members) {
    member.isPacked |= attributes.has(Attribute::Packed);
    bytes = std::min(bytes + member.type->size(), UINT64_MAX / 2);
    if (member.type->isOpenArray() && &member != &tag.members.back() && tag.kind == TagKind::Struct) {
      program_.error(at(member.token), "only the last member can be an array with no length");
    }
    const Member* earlier =
        member.name ? std::exchange(members_[pairKey(tag.number, member.name.index)], &member) : nullptr;
    if (earlier != nullptr) {
      program_.error(at(member.token), "there are two members named '{}'", {program_.textOf(member.token)});
      program_.note(earlier->token, "the earlier one is here");
    }
  }
  if (tag.kind == TagKind::Struct && bytes > largestObject(types_.model())) {
    program_.stopAtLimit(at(tag.token), "this struct is too large");
  }
  tag.isTransparent = attributes.has(Attribute::TransparentUnion);
  layOut(tag, types_.model(), packing, attributes.alignment);
  tag.size = tag.size == 0 && program_.isCuda() ? tag.alignment : tag.size;
  limitNesting(tag.type, tag.token);
  if (tag.weight > kMostWeight) {
    program_.stopAtLimit(at(tag.token), "this type has more than {} members at all its levels", {kMostWeight});
  }
}

void Checker::defineEnumeration(Tag& tag, std::span<const uint32_t> enumerators, bool isFixed, bool isPacked) {
  const auto symbolAt = [&](uint32_t token) { return scopes[program_.token(token).text].symbol; };
  bool isSigned = false;
  uint32_t bits = 1;
  for (const uint32_t token : enumerators) {
    const Expression* value = symbolAt(token)->value;
    const bool isNegative = value->type->isSigned && value->number().isNegative();
    isSigned |= isNegative;
    bits = std::max(bits, (isNegative ? ~value->number() : value->number()).activeBits());
  }
  if (!isFixed) {
    const uint32_t bytes = std::bit_ceil((bits + (isSigned ? 1 : 0) + 7) / 8);
    Types::setUnderlying(tag, types_.integerOfSize(std::clamp(bytes, isPacked ? 1U : 4U, 8U), isSigned));
  }
  tag.isComplete = true;
  for (const uint32_t token : enumerators) {
    Symbol* enumerator = symbolAt(token);
    if (isFixed || enumerator->type != types_.integer()) {
      enumerator->value = convert(enumerator->value, tag.type);
      enumerator->type = enumerator->value->type;
    }
  }
}

}  // namespace passlens::c
