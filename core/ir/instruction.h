// The records that a function is made of.
#pragma once

#include <vector>

#include "core/ir/ids.h"
#include "core/ir/intrinsics.h"
#include "core/ir/opcodes.h"
#include "core/support/bits.h"

namespace passlens {

// An instruction or an argument.
struct Instruction {
  Opcode opcode = Opcode::Erased;
  // A comparison's Predicate, an atomicrmw's AtomicOperation, or a call's Intrinsic.
  uint8_t variant = 0;
  uint8_t alignmentLog2 = 0;
  Ordering ordering : 4 = Ordering::NotAtomic;
  Ordering failureOrdering : 4 = Ordering::NotAtomic;
  uint32_t flags = 0;
  TypeId type = TypeId(0);
  // By opcode: the type that a getelementptr indexes or an alloca holds; the module's number for a call's CallInfo or
  // for the indices of an extractvalue or insertvalue; the StringId of an atomic's scope; an argument's position.
  uint32_t detail = 0xffffffffU;
  // The input line that it came from.
  uint32_t line = 0;
  StringId name;
  // All metadata but !dbg, which is `debugLocation`.
  AttachmentsId attachments;
  MetadataId debugLocation;

  // The rest belongs to Function.
  uint32_t serial = 0;
  uint32_t firstOperand = 0;
  uint32_t operandCount = 0;
  uint32_t operandCapacity : 31 = 0;
  // `instcombine` found nothing to do with it. Since then it has kept its operands, and has not come down to one use.
  uint32_t isSettled : 1 = 0;
  UseId firstUse;
  BlockId block;
  ValueId previous;
  ValueId next;

  bool has(uint32_t flag) const { return (flags & flag) != 0; }
  Predicate predicate() const { return static_cast<Predicate>(variant); }
  void setPredicate(Predicate predicate) { variant = static_cast<uint8_t>(predicate); }
  AtomicOperation atomicOperation() const { return static_cast<AtomicOperation>(variant); }
  uint64_t alignment() const { return uint64_t{1} << alignmentLog2; }
  void setAlignment(uint64_t bytes) { alignmentLog2 = static_cast<uint8_t>(floorLog2(bytes)); }
  TypeId sourceType() const { return TypeId(detail); }
  // A load or store that is neither volatile nor atomic.
  bool isSimpleAccess() const { return !has(kVolatile) && ordering == Ordering::NotAtomic; }
};

// An operand slot. Slots that hold the same local value, or that are edges to the same block, form a linked list.
struct Use {
  ValueId value;
  ValueId user;
  UseId previous;
  UseId next;
};

struct Block {
  StringId name;
  uint32_t line = 0;
  // A `blockaddress` names it, so it is never erased or merged away.
  bool addressTaken = false;

  // The rest belongs to Function.
  bool erased = false;
  uint32_t serial = 0;
  uint32_t predecessorCount = 0;
  UseId firstUse;
  ValueId first;
  ValueId last;
  BlockId previous;
  BlockId next;
};

enum class DebugRecordKind : uint8_t { Value, Declare, DeclareValue, Assign, Label };

// A record stands before an instruction. Its values are not uses, so it can never change the code; read them through
// Function::resolveDebugValue.
struct DebugRecord {
  DebugRecordKind kind = DebugRecordKind::Value;
  // The values were written as a !DIArgList.
  bool isList = false;
  std::vector<ValueId> values;
  // The variable, or the label.
  MetadataId variable;
  MetadataId expression;
  MetadataId location;
  // Only for Assign.
  MetadataId assignment;
  ValueId address;
  MetadataId addressExpression;
  uint32_t line = 0;
  DebugRecordId next;
};

}  // namespace passlens
