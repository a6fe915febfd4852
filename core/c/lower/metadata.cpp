#include "core/c/lower/metadata.h"

namespace passlens::c {

uint32_t Metadata::node(std::string_view pattern, Fillers fillers) {
  const StringId id = texts_.intern(filled(pattern, fillers));
  if (id.index == numbers_.size()) {
    numbers_.push_back(lines.spans.size());
    lines.add({}, "!{} = !{{}}", {lines.spans.size(), texts_[id]});
  }
  return numbers_[id.index];
}

uint32_t Metadata::describeStruct(const Tag& tag) {
  std::string fields;
  for (const Member& member : tag.members) {
    if (!member.isBitField && member.type->size() != 0) {
      appendFilled(fields, ", !{}, i64 {}", {describe(member.type), member.offset});
    }
  }
  return node("!\"{}\"{}", {escapeBytes(tag.name), fields});
}

uint32_t Metadata::describe(const Type* type) {
  const bool isStruct = type->isRecord() && !type->isUnion() && !type->has(kMayAlias);
  const bool isDistinct = ((type->isReal() && type->size() > 1) || type->isBool() || type->isPointer()) &&
                          !type->has(kMayAlias) && !type->isBitInteger();
  // Signed and unsigned are one type here, and all that is neither distinct nor a struct is `char`.
  const bool isUnsigned = type->isInteger() && !type->isSigned && !type->isBool();
  const auto basic =
      isDistinct ? static_cast<Basic>(static_cast<uint8_t>(type->basic) - (isUnsigned ? 1 : 0)) : Basic::Char;
  const uint64_t key = isStruct ? pairKey(1, type->tag->number) : static_cast<uint8_t>(basic);
  if (const uint32_t known = types_.lookup(key); known != 0) {
    return known - 1;
  }
  uint32_t number = 0;
  if (isStruct) {
    number = describeStruct(*type->tag);
  } else {
    number = node("!\"omnipotent char\", !{}, i64 0", {node("!\"Simple C/C++ TBAA\"")});
    number =
        isDistinct ? node("!\"{}\", !{}, i64 0", {type->isPointer() ? "any pointer" : nameOf(basic), number}) : number;
  }
  types_[key] = number + 1;
  return number;
}

std::string_view Metadata::access(const Type* type, const Tag* base, uint64_t offset) {
  const uint32_t own = describe(type);
  const bool hasPath = base != nullptr && offset <= UINT32_MAX;
  const uint32_t outer = hasPath ? describe(base->type) : own;
  offset = hasPath ? offset : 0;
  std::string_view& attachment = accesses_[pairKey(outer, static_cast<uint32_t>(offset))];
  if (attachment.empty()) {
    attachment = arena_.fill(", !tbaa !{}", {node("!{}, !{}, i64 {}", {outer, own, offset})});
  }
  return attachment;
}

std::string_view Metadata::loop(const LoopHints* hints, bool mustProgress) {
  const LoopHints asked = hints != nullptr ? *hints : LoopHints();
  std::string properties;
  const auto add = [&](bool isAsked, std::string_view pattern, uint32_t count) {
    if (isAsked) {
      const std::string name = count == 0 ? std::string(pattern) : filled(pattern, {count});
      appendFilled(properties, ", !{}", {node("!\"llvm.loop.{}", {name})});
    }
  };
  add(mustProgress, "mustprogress\"", 0);
  add(asked.unrolls, "unroll.enable\"", 0);
  add(asked.unrollsFully, "unroll.full\"", 0);
  add(asked.unrollCount == 1, "unroll.disable\"", 0);
  add(asked.unrollCount > 1, "unroll.count\", i32 {}", asked.unrollCount);
  add(asked.vectorizes && asked.vectorWidth != 1, "vectorize.enable\", i1 true", 0);
  add(asked.vectorWidth != 0, "vectorize.width\", i32 {}", asked.vectorWidth);
  add(asked.interleaveCount != 0, "interleave.count\", i32 {}", asked.interleaveCount);
  if (properties.empty()) {
    return {};
  }
  const uint32_t number = lines.spans.size();
  lines.add({}, "!{} = distinct !{!{}{}}", {number, number, properties});
  return arena_.fill(", !llvm.loop !{}", {number});
}

}  // namespace passlens::c
