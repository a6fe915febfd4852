// Where the members of structs and unions lie, by the System V rules that all our targets share.
#include <algorithm>
#include <bit>

#include "core/c/tree/types.h"
#include "core/support/bits.h"

namespace passlens::c {
namespace {

uint64_t startInBits(const Member& member) {
  return (member.offset * 8) + member.firstBit;
}

uint64_t endInBytes(const Member& member) {
  return (startInBits(member) + member.width + 7) / 8;
}

uint64_t weightOf(const Type* type) {
  while (type->isArray()) {
    type = type->base;
  }
  return type->isRecord() ? type->tag->weight + 1 : 1;
}

// Neighbouring bit-fields are read and written as one integer. It may reach into padding, but never into another
// member, since a store would then race with one to that member.
void groupBitFields(Tag& tag, uint32_t wordBytes) {
  const std::span<Member> members = tag.members;
  const bool isUnion = tag.kind == TagKind::Union;
  for (size_t first = 0, next = 1; first < members.size(); first = next++) {
    if (members[first].width == 0) {
      continue;
    }
    const uint64_t start = members[first].offset;
    uint64_t end = endInBytes(members[first]);
    for (; !isUnion && next < members.size() && members[next].width != 0; ++next) {
      const Member& member = members[next];
      const bool sharesByte = member.offset < end;
      const bool joins = member.offset == end && endInBytes(member) - start <= wordBytes &&
                         !member.type->has(kVolatile) && !members[first].type->has(kVolatile);
      if (!sharesByte && !joins) {
        break;
      }
      end = endInBytes(member);
    }
    const uint64_t limit = !isUnion && next < members.size() ? members[next].offset : tag.size;
    const uint64_t rounded = std::bit_ceil(end - start);
    for (Member& member : members.subspan(first, next - first)) {
      member.firstBit = static_cast<uint32_t>(startInBits(member) - (start * 8));
      member.offset = start;
      member.unitBytes = static_cast<uint32_t>(start + rounded <= limit ? rounded : end - start);
    }
  }
}

void findContainers(Tag& tag) {
  const std::span<Member> members = tag.members;
  const bool isUnion = tag.kind == TagKind::Union;
  uint64_t free = 0;
  for (size_t index = 0, next = 0; index < members.size(); ++index) {
    Member& member = members[index];
    const uint64_t size = member.type->size();
    while (next < members.size() && (next <= index || members[next].width != 0)) {
      ++next;
    }
    if (member.width == 0) {
      free = isUnion ? 0 : member.offset + (member.isBitField ? 0 : size);
      continue;
    }
    const uint64_t start = member.offset / size * size;
    const uint64_t limit = isUnion || next == members.size() ? tag.size : members[next].offset;
    member.hasContainer = start >= free && endInBytes(member) <= start + size && start + size <= limit;
  }
}

uint32_t alignmentOf(const Member& member, uint32_t packing) {
  if (member.isBitField && member.width == 0) {
    return member.type->alignment();
  }
  // For a bit-field, gcc and clang let the pragma overrule the attribute.
  const bool isPacked = member.isPacked && !(member.isBitField && packing != 0);
  const uint32_t alignment = std::max(isPacked ? 1 : member.type->alignment(), member.askedAlignment);
  return packing != 0 ? std::min(alignment, packing) : alignment;
}

// The first bit of a member that may start at `free`.
uint64_t place(const Member& member, uint64_t free, uint32_t packing) {
  const uint64_t boundary = uint64_t{alignmentOf(member, packing)} * 8;
  if (member.width == 0) {
    return alignUp(free, boundary);
  }
  if (member.askedAlignment != 0) {
    free = alignUp(free, std::min<uint64_t>(uint64_t{member.askedAlignment} * 8, boundary));
  }
  const bool straddles = (free % boundary) + member.width > member.type->size() * 8;
  return straddles && !member.isPacked && packing == 0 ? alignUp(free, boundary) : free;
}

}  // namespace

void layOut(Tag& tag, const DataModel& model, uint32_t packing, uint32_t askedAlignment) {
  uint64_t bits = 0;
  for (Member& member : tag.members) {
    const uint64_t start = tag.kind == TagKind::Union ? 0 : place(member, bits, packing);
    member.offset = start / 8;
    member.firstBit = start % 8;
    bits = std::max(bits, start + (member.isBitField ? member.width : member.type->size() * 8));
    if (!member.isPadding() || model.hasArmBitFields) {
      tag.naturalAlignment = std::max(tag.naturalAlignment, alignmentOf(member, packing));
    }
    const Type* element = member.type;
    while (element->isArray()) {
      element = element->base;
    }
    tag.hasConstMember |= element->has(kConst) || (element->isRecord() && element->tag->hasConstMember);
    tag.hasVolatileMember |= element->has(kVolatile) || (element->isRecord() && element->tag->hasVolatileMember);
    tag.depth = std::max(tag.depth, member.type->isAggregate() ? member.type->nesting() + 1 : 1);
    tag.weight += weightOf(member.type);
  }
  tag.alignment = std::max(tag.naturalAlignment, askedAlignment);
  tag.size = alignUp((bits + 7) / 8, tag.alignment);
  tag.isComplete = true;
  if (model.hasArmBitFields) {
    findContainers(tag);
  }
  groupBitFields(tag, model.pointerBytes);
}

}  // namespace passlens::c
