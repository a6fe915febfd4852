// The ids that name the parts of a module.
#pragma once

#include "core/support/id.h"
#include "core/support/string_pool.h"

namespace passlens {

using TypeId = Id<struct TypeTag>;
using GlobalId = Id<struct GlobalTag>;
using BlockId = Id<struct BlockTag>;
using UseId = Id<struct UseTag>;
using MetadataId = Id<struct MetadataTag>;
using AttachmentsId = Id<struct AttachmentsTag>;
using AttributeSetId = Id<struct AttributeSetTag>;
using AttributeListId = Id<struct AttributeListTag>;
using ComdatId = Id<struct ComdatTag>;
using DebugRecordId = Id<struct DebugRecordTag>;

// What an operand can be. The top two bits say which store the rest indexes: the function's instructions and
// arguments (these are "local", and index side tables directly), its blocks, or the module's constants.
using ValueId = Id<struct ValueTag>;

constexpr uint32_t kValueKindShift = 30;
constexpr uint32_t kBlockValueTag = 1U << kValueKindShift;
constexpr uint32_t kConstantValueTag = 2U << kValueKindShift;

constexpr bool isLocal(ValueId value) {
  return value.index < kBlockValueTag;
}

constexpr bool isBlockValue(ValueId value) {
  return value.index >> kValueKindShift == 1;
}

constexpr bool isConstant(ValueId value) {
  return value.index >> kValueKindShift == 2;
}

constexpr ValueId asValue(BlockId block) {
  return ValueId(block.index | kBlockValueTag);
}

constexpr BlockId asBlock(ValueId value) {
  return BlockId(value.index & ~kBlockValueTag);
}

// The position of a constant in the module's store, for side tables.
constexpr uint32_t constantIndex(ValueId constant) {
  return constant.index & ~kConstantValueTag;
}

}  // namespace passlens
