// C's types and numbers as IR spells them.
#pragma once

#include "core/c/lower/writer.h"
#include "core/c/tree/types.h"

namespace passlens::c {

class IrTypes {
 public:
  // One field of a struct's type in IR. Padding has no member.
  struct Field {
    std::string_view type;
    const Member* member;
  };

  struct Struct {
    std::string_view name;
    std::span<Field> fields;
    uint32_t alignment = 1;
    bool isPacked = false;
  };

  IrTypes(Arena& arena, Types& types) : arena(arena), types(types) {}

  // As a value. A `bool` has one bit, and a complex number gives the type of its parts.
  std::string_view ofValue(const Type* type);
  std::string_view inMemory(const Type* type);
  // As the name of an overloaded intrinsic ends.
  std::string_view suffix(const Type* type);
  std::string_view word() { return ofValue(types.size()); }
  std::string_view bytes(uint64_t count) { return arena.fill("[{} x i8]", {count}); }
  Struct structOf(const Tag& tag);
  Value number(const Type* type, const WideInteger& bits);

  Arena& arena;
  Types& types;
  Lines definitions;

 private:
  uint32_t alignmentInIr(const Type* type);
  Struct describeUnion(const Tag& tag);
  Struct describeStruct(const Tag& tag);

  List<Struct> structs_;
  StringPool names_;
};

}  // namespace passlens::c
