#include "core/ir/types.h"

#include <algorithm>
#include <bit>

namespace passlens {

TypeStore::TypeStore() {
  constexpr uint32_t kBitsByKind[] = {0, 0, 0, 0, 0, 16, 16, 32, 64, 80, 128, 128};
  for (uint32_t index = 0; index < std::size(kBitsByKind); ++index) {
    types_.add({.kind = static_cast<TypeKind>(index), .bits = kBitsByKind[index]});
  }
  for (const uint32_t bits : {1, 8, 16, 32, 64, 128}) {
    types_.add({.kind = TypeKind::Integer, .bits = bits});
  }
  types_.add({.kind = TypeKind::Pointer});
}

TypeId TypeStore::intern(const Type& shape, std::span<const TypeId> members) {
  uint64_t hash =
      mixHash(static_cast<uint64_t>(shape.kind), pairKey(shape.bits + shape.addressSpace, shape.element.index));
  hash = mixHash(hash, shape.length + shape.name.index);
  for (const TypeId member : members) {
    hash = mixHash(hash, member.index);
  }
  const auto matches = [&](uint32_t entry) {
    const Type& known = types_[TypeId(entry)];
    return known.kind == shape.kind && known.packed == shape.packed && known.variadic == shape.variadic &&
           known.bits == shape.bits && known.addressSpace == shape.addressSpace && known.length == shape.length &&
           known.element == shape.element && known.name == shape.name && known.numbers == shape.numbers &&
           std::equal(members.begin(), members.end(), known.members.begin(), known.members.end());
  };
  return TypeId(index_.intern(hash, matches, [&] {
    Type type = shape;
    type.members.assign(members.begin(), members.end());
    return types_.add(std::move(type)).index;
  }));
}

TypeId TypeStore::integer(uint32_t bits) {
  if (bits == 1) {
    return kI1;
  }
  if (bits >= 8 && bits <= 128 && std::has_single_bit(bits)) {
    return TypeId(kI8.index + static_cast<uint32_t>(std::countr_zero(bits)) - 3);
  }
  return intern({.kind = TypeKind::Integer, .bits = bits});
}

TypeId TypeStore::pointer(uint32_t addressSpace) {
  return addressSpace == 0 ? kPointer : intern({.kind = TypeKind::Pointer, .addressSpace = addressSpace});
}

TypeId TypeStore::vector(TypeId element, uint32_t lanes, bool scalable) {
  return intern({.kind = scalable ? TypeKind::ScalableVector : TypeKind::Vector, .length = lanes, .element = element});
}

TypeId TypeStore::array(TypeId element, uint64_t length) {
  return intern({.kind = TypeKind::Array, .length = length, .element = element});
}

TypeId TypeStore::structure(std::span<const TypeId> fields, bool packed) {
  return intern({.kind = TypeKind::Struct, .packed = packed}, fields);
}

TypeId TypeStore::function(TypeId result, std::span<const TypeId> parameters, bool variadic) {
  return intern({.kind = TypeKind::Function, .variadic = variadic, .element = result}, parameters);
}

TypeId TypeStore::targetExtension(StringId name, std::span<const TypeId> types, std::span<const uint32_t> numbers) {
  return intern({.kind = TypeKind::TargetExtension, .name = name, .numbers = {numbers.begin(), numbers.end()}}, types);
}

TypeId TypeStore::identifiedStruct(StringId name) {
  return types_.add({.kind = TypeKind::Struct, .identified = true, .opaque = true, .name = name});
}

void TypeStore::setBody(TypeId type, std::span<const TypeId> fields, bool packed) {
  Type& structure = types_[type];
  structure.members.assign(fields.begin(), fields.end());
  structure.packed = packed;
  structure.opaque = false;
}

TypeId TypeStore::withElement(TypeId shape, TypeId element) {
  return isAnyVector(shape) ? vector(element, lanes(shape), kind(shape) == TypeKind::ScalableVector) : element;
}

}  // namespace passlens
