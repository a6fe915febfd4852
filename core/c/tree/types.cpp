#include "core/c/tree/types.h"

#include <algorithm>
#include <bit>

#include "core/support/small_vector.h"

namespace passlens::c {
namespace {

bool survivesPromotion(const Type* type) {
  if (type->isFloat()) {
    return type->basic != Basic::Float;
  }
  return !type->isInteger() || type->isBitInteger() || type->bits >= 32;
}

bool areFunctionsCompatible(const Type* first, const Type* second) {
  if (!areAlike(first->base, second->base)) {
    return false;
  }
  if (first->hasPrototype && second->hasPrototype) {
    return first->isVariadic == second->isVariadic &&
           std::ranges::equal(first->parameters, second->parameters, areAlike);
  }
  const Type* listed = first->hasPrototype ? first : second;
  return !listed->isVariadic && std::ranges::all_of(listed->parameters, survivesPromotion);
}

}  // namespace

bool areAlike(const Type* first, const Type* second) {
  if (first->unqualified == second->unqualified || first->isError() || second->isError()) {
    return true;
  }
  if (first->kind != second->kind) {
    return false;
  }
  switch (first->kind) {
    case TypeKind::Integer:
      return first->basic == second->basic && first->bits == second->bits &&
             (first->tag == second->tag || first->tag == nullptr || second->tag == nullptr);
    case TypeKind::Complex:
    case TypeKind::Vector:
      return first->count == second->count && areAlike(first->base, second->base);
    case TypeKind::Pointer:
      return first->isReference == second->isReference && areCompatible(first->base, second->base);
    case TypeKind::Array:
      return (first->count == second->count || std::max(first->count, second->count) == Type::kUnknownCount) &&
             areAlike(first->base, second->base);
    case TypeKind::Function:
      return areFunctionsCompatible(first, second);
    default:
      return first->basic == second->basic && first->tag == second->tag;
  }
}

bool areCompatible(const Type* first, const Type* second) {
  return ((first->qualifiers ^ second->qualifiers) & ~kMayAlias) == 0 && areAlike(first, second);
}

bool Type::isComplete() const {
  return tag != nullptr ? tag->isComplete : !isVoid() && !isOpenArray();
}

bool Type::hasVariableSize() const {
  return isArray() && (length != nullptr || base->hasVariableSize());
}

bool Type::isVariablyModified() const {
  return length != nullptr || (base != nullptr && base->isVariablyModified());
}

uint32_t Type::alignment() const {
  if (askedAlignment != 0) {
    return askedAlignment;
  }
  const uint32_t plain = isRecord() ? tag->alignment : plainAlignment;
  if (has(kAtomic) && !isArray() && size() <= 16 && std::has_single_bit(size())) {
    return std::max(plain, static_cast<uint32_t>(size()));
  }
  return plain;
}

Types::Types(Arena& arena, const DataModel& model) : arena_(arena), model_(model), error_(add({.plainSize = 1})) {
  basics_[0] = add({.kind = TypeKind::Void, .plainSize = 1});
  addBasic(Basic::Bool, 1, false);
  addBasic(Basic::Char, 8, model.isCharSigned);
  auto basic = static_cast<uint8_t>(Basic::SignedChar);
  for (const uint32_t bits : {8U, 16U, 32U, model.pointerBytes * 8, 64U, 128U}) {
    addBasic(static_cast<Basic>(basic++), bits, true);
    addBasic(static_cast<Basic>(basic++), bits, false);
  }
  addFloat(Basic::BFloat, FloatFormat::BFloat);
  addFloat(Basic::Half, FloatFormat::Half);
  addFloat(Basic::Float, FloatFormat::Single);
  addFloat(Basic::Double, FloatFormat::Double);
  addFloat(Basic::LongDouble, model.longDouble);
  addFloat(Basic::Float128, FloatFormat::Quad);
}

Type* Types::add(const Type& type) {
  Type* added = arena_.make(type);
  added->unqualified = added;
  added->pointer = nullptr;
  added->nextVariant = nullptr;
  if (type.base != nullptr) {
    added->depth = static_cast<uint16_t>(std::max<uint32_t>(type.depth, type.base->depth + 1U));
  }
  return added;
}

void Types::addBasic(Basic basic, uint32_t bits, bool isSigned) {
  const uint32_t bytes = (bits + 7) / 8;
  basics_[static_cast<size_t>(basic)] = add({.kind = TypeKind::Integer,
                                             .basic = basic,
                                             .isSigned = isSigned,
                                             .bits = static_cast<uint16_t>(bits),
                                             .plainAlignment = bytes,
                                             .plainSize = bytes});
}

void Types::addFloat(Basic basic, FloatFormat format) {
  const uint32_t bytes = std::bit_ceil(floatWidth(format) / 8);
  basics_[static_cast<size_t>(basic)] = add({.kind = TypeKind::Float,
                                             .basic = basic,
                                             .isSigned = true,
                                             .format = format,
                                             .bits = static_cast<uint16_t>(floatWidth(format)),
                                             .plainAlignment = bytes,
                                             .plainSize = bytes});
}

const Type* Types::integerOfSize(uint64_t bytes, bool isSigned) const {
  for (const Type* type : std::span(basics_).subspan(static_cast<size_t>(Basic::SignedChar))) {
    if (type->isInteger() && type->size() == bytes && type->isSigned == isSigned) {
      return type;
    }
  }
  return nullptr;
}

const Type* Types::bitInteger(uint32_t bits, bool isSigned) {
  const uint32_t bytes = std::bit_ceil((bits + 7) / 8);
  return add({.kind = TypeKind::Integer,
              .basic = isSigned ? Basic::BitInt : Basic::UnsignedBitInt,
              .isSigned = isSigned,
              .bits = static_cast<uint16_t>(bits),
              .plainAlignment = std::min(bytes, model_.mostBitIntegerAlignment),
              .plainSize = bytes});
}

const Type* Types::unsignedOf(const Type* type) {
  if (type->isBitInteger()) {
    return bitInteger(type->bits, false);
  }
  if (type->basic == Basic::Char) {
    return of(Basic::UnsignedChar);
  }
  return of(static_cast<Basic>(static_cast<uint8_t>(type->basic) + (type->isSigned ? 1 : 0)));
}

const Type* Types::pointerTo(const Type* pointee) {
  if (pointee->pointer == nullptr) {
    pointee->pointer = add({.kind = TypeKind::Pointer,
                            .bits = static_cast<uint16_t>(model_.pointerBytes * 8),
                            .plainAlignment = model_.pointerBytes,
                            .plainSize = model_.pointerBytes,
                            .base = pointee});
  }
  return pointee->pointer;
}

const Type* Types::referenceTo(const Type* referent) {
  Type* reference = add(*pointerTo(referent));
  reference->isReference = true;
  return reference;
}

const Type* Types::arrayOf(const Type* element, uint64_t count, Symbol* length) {
  const Type* plain = add({.kind = TypeKind::Array,
                           .depth = static_cast<uint16_t>(element->nesting() + 1),
                           .plainAlignment = element->alignment(),
                           .plainSize = count == Type::kUnknownCount ? 0 : count * element->size(),
                           .base = element->unqualified,
                           .count = count,
                           .length = length});
  return qualified(plain, element->qualifiers);
}

const Type* Types::complexOf(const Type* element) {
  return add({.kind = TypeKind::Complex,
              .plainAlignment = element->alignment(),
              .plainSize = 2 * element->size(),
              .base = element,
              .count = 2});
}

const Type* Types::vectorOf(const Type* element, uint64_t count) {
  const uint64_t bytes = std::bit_ceil(count * element->size());
  return add({.kind = TypeKind::Vector,
              .plainAlignment = static_cast<uint32_t>(std::min<uint64_t>(bytes, model_.mostVectorAlignment)),
              .plainSize = bytes,
              .base = element->unqualified,
              .count = count});
}

const Type* Types::function(const Type* result, std::span<const Type* const> parameters, bool isVariadic,
                            bool hasPrototype) {
  // Comparing two types may walk every parameter of each, so all of them count.
  uint32_t depth = result->depth + 1;
  for (const Type* parameter : parameters) {
    depth += parameter->isPointer() && parameter->base->isFunction() ? parameter->depth : 0;
  }
  for (const Type* parameter : parameters) {
    depth = std::max<uint32_t>(depth, parameter->depth + 1);
  }
  return add({.kind = TypeKind::Function,
              .hasPrototype = hasPrototype,
              .isVariadic = isVariadic,
              .depth = static_cast<uint16_t>(std::min<uint32_t>(depth, UINT16_MAX / 2)),
              .plainSize = 1,
              .base = result->unqualified,
              .parameters = arena_.copy(parameters.data(), parameters.size())});
}

Tag* Types::newTag(TagKind kind, std::string_view name, uint32_t token) {
  Tag* tag = arena_.make<Tag>({.kind = kind, .name = name, .hasOwnName = !name.empty(), .token = token});
  tag->number = tagCount_++;
  tag->type = add(kind == TagKind::Enumeration ? *of(Basic::UnsignedInt) : Type{.kind = TypeKind::Record});
  tag->type->tag = tag;
  return tag;
}

void Types::setUnderlying(Tag& tag, const Type* underlying) {
  for (Type* variant = tag.type; variant != nullptr; variant = variant->nextVariant) {
    variant->basic = underlying->basic;
    variant->isSigned = underlying->isSigned;
    variant->bits = underlying->bits;
    variant->plainAlignment = underlying->plainAlignment;
    variant->plainSize = underlying->plainSize;
  }
}

const Type* Types::qualified(const Type* type, uint8_t qualifiers) {
  qualifiers |= type->qualifiers;
  if (qualifiers == type->qualifiers || type->isFunction() || type->isError()) {
    return type;
  }
  const Type* plain = type->unqualified;
  for (const Type* variant = plain; variant != nullptr; variant = variant->nextVariant) {
    if (variant->qualifiers == qualifiers) {
      return variant;
    }
  }
  Type* variant = add(*plain);
  variant->qualifiers = qualifiers;
  variant->unqualified = plain;
  variant->nextVariant = plain->nextVariant;
  plain->nextVariant = variant;
  if (type->isArray()) {
    variant->base = qualified(plain->base, qualifiers);
  }
  return variant;
}

const Type* Types::aliased(const Type* type, std::string_view name, uint32_t alignment) {
  // An enumeration that is not complete must stay in its list of variants, to learn its size.
  if (type->isInteger() && !type->isComplete()) {
    return type;
  }
  Type* alias = add(*type->unqualified);
  alias->alias = name;
  alias->askedAlignment = alignment != 0 ? alignment : type->askedAlignment;
  return qualified(alias, type->qualifiers);
}

const Type* Types::composite(const Type* first, const Type* second) {
  if (first->unqualified == second->unqualified || first->kind != second->kind || first->base == nullptr) {
    return first;
  }
  const Type* base = composite(first->base, second->base);
  if (first->isFunction()) {
    const Type* listed = first->hasPrototype ? first : second;
    SmallVector<const Type*, 8> parameters(listed->parameters);
    for (uint32_t index = 0; first->hasPrototype && index < second->parameters.size(); ++index) {
      parameters[index] = composite(parameters[index], second->parameters[index]);
    }
    return function(base, parameters, listed->isVariadic, listed->hasPrototype);
  }
  if (first->isArray()) {
    const bool secondKnowsMore = first->isOpenArray() || second->count < first->count;
    const Type* sized = secondKnowsMore ? second : first;
    return sized->base == base ? sized : arrayOf(base, sized->count, sized->length);
  }
  return base == first->base || !first->isPointer() ? first : qualified(pointerTo(base), first->qualifiers);
}

const Type* Types::promoted(const Type* type, bool isArgument) const {
  if (type->isInteger() && !survivesPromotion(type)) {
    return integer();
  }
  if (type->isInteger() && type->tag != nullptr) {
    return of(type->basic);
  }
  return isArgument && type->basic == Basic::Float ? of(Basic::Double) : type->unqualified;
}

}  // namespace passlens::c
