#include "targets/arm/c_abi.h"

#include <algorithm>

namespace passlens::arm {
namespace {

constexpr uint64_t kTooMany = 5;

// `element` is what the members so far have been.
uint64_t countMembers(const c::Type* type, const c::Type*& element) {
  if (type->isArray() || type->isComplex()) {
    return type->size() == 0 ? kTooMany
                             : std::min(std::min(type->count, kTooMany) * countMembers(type->base, element), kTooMany);
  }
  if (!type->isRecord()) {
    element = element != nullptr ? element : type;
    return (type->isFloat() || isShortVector(type)) && type->kind == element->kind && type->size() == element->size()
               ? 1
               : kTooMany;
  }
  uint64_t count = 0;
  for (const c::Member& member : type->tag->members) {
    const uint64_t own = member.isBitField && member.width == 0 ? 0 : countMembers(member.type, element);
    count = type->isUnion() ? std::max(count, own) : count + own;
  }
  return count < kTooMany && type->size() == (count == 0 ? 0 : count * element->size()) ? count : kTooMany;
}

}  // namespace

bool isShortVector(const c::Type* type) {
  return type->isVector() && (type->size() == 8 || type->size() == 16);
}

uint32_t naturalAlignment(const c::Type* type) {
  return type->isRecord() ? type->tag->naturalAlignment : type->plainAlignment;
}

Homogeneous findHomogeneous(const c::Type* type) {
  Homogeneous found;
  found.count = type->isRecord() || type->isComplex() ? countMembers(type, found.element) : 0;
  return found.count < kTooMany ? found : Homogeneous();
}

c::Passing passHomogeneous(c::IrTypes& ir, const Homogeneous& members, bool isResult) {
  const uint64_t size = members.element->size();
  const std::string_view element =
      members.element->isVector() ? ir.arena.fill("<{} x i32>", {size / 4}) : ir.inMemory(members.element);
  const bool isAlone = isResult && members.count == 1;
  return c::Passing::coerced(isAlone ? element : ir.arena.fill("[{} x {}]", {members.count, element}),
                             members.count * size);
}

}  // namespace passlens::arm
