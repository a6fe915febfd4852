#include "core/c/lower/abi.h"

#include "core/support/bits.h"

namespace passlens::c {

Passing Passing::direct(const Type* type, bool extendsIntegers) {
  const bool isExtended = extendsIntegers && type->isInteger() && type->bits < 32;
  return {.attribute = !isExtended ? "" : type->isSigned ? " signext" : " zeroext"};
}

Passing Passing::coerced(std::string_view type, uint64_t bytes) {
  return {.kind = Kind::Coerced, .pieceCount = 1, .storage = {{type, 0, static_cast<uint32_t>(bytes)}}};
}

const Type* makeOpaqueStruct(Types& types, Arena& arena, std::string_view name,
                             std::initializer_list<const Type*> fields) {
  Tag* tag = types.newTag(TagKind::Struct, name, 0);
  SmallVector<Member, 5> members;
  for (const Type* field : fields) {
    members.push_back({.type = field});
  }
  tag->members = arena.copy(members.data(), members.size());
  layOut(*tag, types.model(), 0, 0);
  return tag->type;
}

Value fetchFromStack(Writer& writer, IrTypes& ir, const Value& cursor, uint64_t bytes, uint32_t alignment,
                     uint32_t slot) {
  Value address = writer.load("argp.cur", "ptr", cursor);
  if (alignment > slot) {
    const Value bits = writer.compute({}, ir.word(), "ptrtoint {} to {}", {address, ir.word()});
    const Value negated = writer.compute({}, ir.word(), "sub {} 0, {}", {ir.word(), bits.text});
    const Value gap = writer.compute("argp.gap", ir.word(), "and {}, {}", {negated, alignment - 1});
    address = writer.compute("argp.aligned", "ptr", "getelementptr i8, {}, {}", {address, gap});
  }
  address.alignment = std::max(alignment, slot);
  writer.store(writer.offset("argp.next", address, alignUp(bytes, slot)), cursor);
  return address;
}

Value gatherPieces(Writer& writer, IrTypes& ir, const Type* type, std::span<const Passing::Piece> pieces,
                   std::span<const Value> sources) {
  const Value whole = writer.allocate("vaarg.tmp", ir.bytes(alignUp(type->size(), 8)), std::max(type->alignment(), 8U));
  for (size_t index = 0; index < pieces.size(); ++index) {
    const Value piece = writer.load({}, pieces[index].type, sources[index]);
    writer.store(piece, writer.offset({}, whole, pieces[index].offset));
  }
  return whole;
}

}  // namespace passlens::c
