#include "core/c/lower/ir_types.h"

#include <algorithm>

#include "core/support/bits.h"

namespace passlens::c {

std::string_view IrTypes::ofValue(const Type* type) {
  if (type->isBool() || type->isBitInteger()) {
    return type->isBool() ? "i1" : arena.fill("i{}", {type->bits});
  }
  return type->isComplex() ? ofValue(type->base) : type->isVoid() ? "void" : inMemory(type);
}

std::string_view IrTypes::inMemory(const Type* type) {
  // By `FloatFormat`.
  constexpr const char* kFloats[] = {"half", "bfloat", "float", "double", "x86_fp80", "fp128"};
  std::string_view& spelling = type->unqualified->inIr;
  if (!spelling.empty()) {
    return spelling;
  }
  switch (type->kind) {
    case TypeKind::Float:
      return spelling = kFloats[static_cast<size_t>(type->format)];
    case TypeKind::Pointer:
      return spelling = "ptr";
    case TypeKind::Complex:
      return spelling = arena.fill("{ {}, {} }", {inMemory(type->base), inMemory(type->base)});
    case TypeKind::Vector:
      return spelling = arena.fill("<{} x {}>", {type->count, inMemory(type->base)});
    case TypeKind::Array:
      return spelling =
                 arena.fill("[{} x {}]", {type->count == Type::kUnknownCount ? 0 : type->count, inMemory(type->base)});
    case TypeKind::Record:
      return spelling = structOf(*type->tag).name;
    default:
      return spelling = arena.fill("i{}", {type->size() * 8});
  }
}

std::string_view IrTypes::suffix(const Type* type) {
  if (type->isFloat()) {
    return arena.fill("{}f{}", {type->format == FloatFormat::BFloat ? "b" : "", type->bits});
  }
  return type->isPointer() ? "p0" : ofValue(type);
}

uint32_t IrTypes::alignmentInIr(const Type* type) {
  const DataModel& model = types.model();
  if (type->isArray() || type->isComplex()) {
    return alignmentInIr(type->base);
  }
  if (type->isRecord()) {
    return structOf(*type->tag).alignment;
  }
  const auto size = static_cast<uint32_t>(type->size());
  if (size == 16 && (type->isInteger() || type->isVector())) {
    return type->isInteger() ? (model.hasInt128 ? 16 : 8) : std::min(size, model.mostVectorAlignment);
  }
  return size;
}

// Integers cover all its bytes, so that a value of this type loses none, whichever member they belong to.
IrTypes::Struct IrTypes::describeUnion(const Tag& tag) {
  const uint32_t unit = std::min(tag.alignment, 8U);
  const auto isWhole = [&](const Member& member) {
    return !member.isBitField && member.type->isScalar() && member.type->bits == unit * 8 && tag.size == unit;
  };
  const auto whole = std::ranges::find_if(tag.members, isWhole);
  const Field field{
      whole != tag.members.end() ? inMemory(whole->type) : arena.fill("[{} x i{}]", {tag.size / unit, unit * 8}),
      whole != tag.members.end() ? &*whole : nullptr};
  return {.fields = arena.copy(&field, 1), .alignment = unit};
}

IrTypes::Struct IrTypes::describeStruct(const Tag& tag) {
  struct Placed {
    const Member* member;
    std::string_view type;
    uint64_t size;
    uint32_t alignment;
  };
  List<Placed> placed;
  Struct described;
  for (const Member& member : tag.members) {
    if (!member.isBitField) {
      placed.push_back({&member, inMemory(member.type), member.type->size(), alignmentInIr(member.type)});
    } else if (member.width != 0 &&
               (placed.empty() || placed.back().size == 0 || placed.back().member->offset != member.offset)) {
      const bool isWord =
          member.unitBytes <= 8 && std::has_single_bit(member.unitBytes) && member.offset % member.unitBytes == 0;
      placed.push_back({&member, isWord ? arena.fill("i{}", {member.unitBytes * 8}) : bytes(member.unitBytes),
                        member.unitBytes, isWord ? member.unitBytes : 1});
    }
    member.field = placed.size() - 1;
  }
  for (const Placed& field : placed) {
    described.isPacked |= field.member->offset % field.alignment != 0 || tag.size % field.alignment != 0;
    described.alignment = std::max(described.alignment, field.alignment);
  }
  described.alignment = described.isPacked ? 1 : described.alignment;
  List<Field> fields;
  List<uint32_t> positions;
  uint64_t end = 0;
  const auto padTo = [&](uint64_t offset, uint32_t alignment) {
    if (alignUp(end, described.isPacked ? 1 : alignment) != offset) {
      fields.push_back({bytes(offset - end), nullptr});
    }
  };
  for (const Placed& field : placed) {
    padTo(field.member->offset, field.alignment);
    positions.push_back(fields.size());
    fields.push_back({field.type, field.member});
    end = field.member->offset + field.size;
  }
  padTo(tag.size, described.alignment);
  for (const Member& member : tag.members) {
    member.field = member.field < positions.size() ? positions[member.field] : 0;
  }
  described.fields = arena.copy(fields.data(), fields.size());
  return described;
}

IrTypes::Struct IrTypes::structOf(const Tag& tag) {
  structs_.resize(std::max(structs_.size(), tag.number + 1));
  if (!structs_[tag.number].name.empty()) {
    return structs_[tag.number];
  }
  const bool isUnion = tag.kind == TagKind::Union;
  Struct described = isUnion ? describeUnion(tag) : describeStruct(tag);
  std::string name = filled("{}.{}", {isUnion ? "union" : "struct", tag.name.empty() ? "anon" : tag.name});
  if (names_.find(name)) {
    appendFilled(name, ".{}", {names_.size()});
  }
  names_.intern(name);
  described.name = spellName(arena, '%', name);
  std::string list;
  for (const Field& field : described.fields) {
    appendFilled(list, "{} {}", {list.empty() ? "" : ",", field.type});
  }
  definitions.add({}, described.isPacked ? "{} = type <{{} }>" : "{} = type {{} }", {described.name, list});
  return structs_[tag.number] = described;
}

Value IrTypes::number(const Type* type, const WideInteger& bits) {
  const std::string_view name = ofValue(type);
  if (type->isPointer()) {
    return pointerValue(bits.isZero() ? "null" : arena.fill("inttoptr ({} {} to ptr)", {word(), bits.signedLow64()}));
  }
  if (type->bits == 1) {
    return {{name, bits.isZero() ? "false" : "true"}};
  }
  if (type->isInteger()) {
    return {{name, type->bits <= 64 ? arena.fill("{}", {bits.signedLow64()}) : arena.keep(bits.toDecimal(true))}};
  }
  if (type->format == FloatFormat::Quad) {
    return {{name, arena.fill("0xL{}{}", {bits.extract(0, 64).toHexadecimal(), bits.extract(64, 64).toHexadecimal()})}};
  }
  constexpr const char* kLetters[] = {"H", "R", "", "", "K"};
  const bool isSingle = type->format == FloatFormat::Single;
  const WideInteger spelled = isSingle ? *floatConvertExactly(type->format, FloatFormat::Double, bits) : bits;
  return {{name, arena.fill("0x{}{}", {kLetters[static_cast<size_t>(type->format)], spelled.toHexadecimal()})}};
}

}  // namespace passlens::c
