// A function body: flat stores of instructions, operand slots and blocks, linked by ids.
//
// Ids are never reused, and an erased instruction or block stays in its store until `compact`. So side tables stay
// valid through any edit, but a reference into a store lasts only until the next instruction or block is made.
// A terminator's successors are operands, and a block's use list is its incoming edges, one for each. The blocks that
// a phi names are operands too, but no uses; phis have one entry for each edge, and no edit here updates them.
#pragma once

#include <initializer_list>
#include <span>

#include "core/ir/instruction.h"
#include "core/ir/module.h"
#include "core/ir/provenance.h"
#include "core/support/diagnostics.h"
#include "core/support/hash_index.h"
#include "core/support/small_vector.h"

namespace passlens {

// A place between instructions: before `before`, or at the end of `block` if that is no id.
struct Position {
  BlockId block;
  ValueId before;
};

// A range for `for` loops, over a cursor that has `done`, `current` and `advance`.
template <typename Cursor>
struct CursorRange : Cursor {
  struct End {};
  CursorRange begin() const { return *this; }
  static End end() { return {}; }
  auto operator*() const { return this->current(); }
  void operator++() { this->advance(); }
  bool operator!=(End /*end*/) const { return !this->done(); }
};

class Function {
  struct BlockCursor;
  struct InstructionCursor;
  struct PhiCursor;
  struct OperandCursor;
  struct UseCursor;
  struct UserCursor;
  struct PredecessorCursor;
  struct SuccessorCursor;

 public:
  Function(Module& module, GlobalId global);
  // A copy that belongs to `module`, which is the original's or a copy of that.
  Function(const Function& other, Module& module);

  Module& module() const { return *module_; }
  TypeStore& types() const { return module_->types; }
  ConstantStore& constants() const { return module_->constants; }
  const DataLayout& layout() const { return module_->layout; }
  GlobalId id() const { return global_; }
  Global& global() const { return module_->globals[global_]; }
  std::string_view name() const { return module_->name(global_); }
  TypeId resultType() const { return types().result(global().valueType); }
  bool hasAttribute(Attribute attribute) const {
    return module_->attributes.has(module_->attributes.ofFunction(global().attributes), attribute);
  }

  std::optional<std::string_view> attributeText(std::string_view name) const {
    return module_->attributeText(global_, name);
  }
  // A keyword or a string attribute that is there, and is not "false".
  bool hasAttribute(std::string_view name) const { return attributeText(name).value_or("false") != "false"; }

  // Values. The arguments are the first local values.

  uint32_t argumentCount() const { return argumentCount_; }
  static ValueId argument(uint32_t index) { return ValueId(index); }
  // Every local value's index is below this, so it is the size of a side table.
  uint32_t valueLimit() const { return values_.size(); }
  uint32_t instructionCount() const { return instructionCount_; }
  Instruction& operator[](ValueId local) { return values_[local]; }
  const Instruction& operator[](ValueId local) const { return values_[local]; }
  Opcode opcode(ValueId value) const { return isLocal(value) ? values_[value].opcode : Opcode::Constant; }
  bool isInstruction(ValueId value) const { return isInstructionOpcode(opcode(value)); }
  TypeId type(ValueId value) const {
    return isLocal(value) ? values_[value].type : isConstant(value) ? constants().type(value) : kLabel;
  }
  // No id for an argument or a constant.
  BlockId blockOf(ValueId value) const { return isLocal(value) ? values_[value].block : BlockId(); }

  // Operands and uses.

  uint32_t operandCount(ValueId instruction) const { return values_[instruction].operandCount; }
  UseId operandUse(ValueId instruction, uint32_t index) const {
    return UseId(values_[instruction].firstOperand + checkedIndex(index, operandCount(instruction)));
  }
  ValueId operand(ValueId instruction, uint32_t index) const { return uses_[operandUse(instruction, index)].value; }
  CursorRange<OperandCursor> operands(ValueId instruction) const;
  SmallVector<ValueId, 8> copyOperands(ValueId instruction) const;
  const Use& operator[](UseId use) const { return uses_[use]; }
  // Those of all instructions, in the order in which they were made. An unused slot holds no id.
  const IdVector<UseId, Use>& operandSlots() const { return uses_; }
  uint32_t operandIndex(UseId use) const { return use.index - values_[uses_[use].user].firstOperand; }
  // Of a local value or a block. The loop's body may change the current use.
  CursorRange<UseCursor> uses(ValueId value) const;
  // A user comes once for each of its uses.
  CursorRange<UserCursor> users(ValueId local) const;
  bool hasUses(ValueId local) const { return static_cast<bool>(values_[local].firstUse); }
  bool hasOneUse(ValueId local) const { return hasUses(local) && !uses_[values_[local].firstUse].next; }
  ValueId firstUser(ValueId local) const { return uses_[values_[local].firstUse].user; }
  // Where a use happens: for a phi, at the end of the incoming block.
  BlockId blockOfUse(UseId use) const;

  void setUse(UseId use, ValueId value);
  void setOperand(ValueId instruction, uint32_t index, ValueId value) { setUse(operandUse(instruction, index), value); }
  // These two may move the instruction's operands to other slots.
  void appendOperand(ValueId instruction, ValueId value);
  void setOperands(ValueId instruction, std::span<const ValueId> operands);
  void truncateOperands(ValueId instruction, uint32_t count);
  void replaceAllUses(ValueId local, ValueId replacement);

  // Phis.

  uint32_t incomingCount(ValueId phi) const { return operandCount(phi) / 2; }
  ValueId incomingValue(ValueId phi, uint32_t index) const { return operand(phi, index * 2); }
  BlockId incomingBlock(ValueId phi, uint32_t index) const { return asBlock(operand(phi, (index * 2) + 1)); }
  // An entry for a block, or `incomingCount`. Neither of these two takes longer in a wide phi.
  uint32_t findIncoming(ValueId phi, BlockId block) const;
  // All the entries for some distinct blocks, the last first, which is the order in which to remove them.
  SmallVector<uint32_t> findAllIncoming(ValueId phi, std::span<const BlockId> sortedBlocks) const;
  ValueId incomingValueFor(ValueId phi, BlockId block) const { return incomingValue(phi, findIncoming(phi, block)); }
  void setIncomingValue(ValueId phi, uint32_t index, ValueId value) { setOperand(phi, index * 2, value); }
  void setIncomingBlock(ValueId phi, uint32_t index, BlockId block) {
    setOperand(phi, (index * 2) + 1, asValue(block));
  }
  void addIncoming(ValueId phi, ValueId value, BlockId block);
  // The last entry takes its place.
  void removeIncoming(ValueId phi, uint32_t index);

  // Calls.

  // `None` for any value that is not a direct call of an intrinsic.
  Intrinsic intrinsic(ValueId value) const {
    return isCall(opcode(value)) ? static_cast<Intrinsic>(values_[value].variant) : Intrinsic::None;
  }
  const CallInfo& callInfo(ValueId call) const { return module_->callInfo(values_[call].detail); }
  ValueId callee(ValueId call) const { return operand(call, 0); }
  // The function that a call names, if it does so with the function's own type; otherwise no id.
  GlobalId calledFunction(ValueId call) const;
  uint32_t callArgumentCount(ValueId call) const { return callInfo(call).argumentCount; }
  ValueId callArgument(ValueId call, uint32_t index) const { return operand(call, index + 1); }
  // These four look at the call, and then at the function that it names.
  std::optional<std::string_view> callAttributeText(ValueId call, std::string_view name) const;
  const AttributeEntry* callAttribute(ValueId call, Attribute attribute) const;
  const AttributeEntry* callResultAttribute(ValueId call, Attribute attribute) const;
  const AttributeEntry* callArgumentAttribute(ValueId call, uint32_t index, Attribute attribute) const;

  // Blocks and edges.

  // Every block's index is below this.
  uint32_t blockLimit() const { return blocks_.size(); }
  uint32_t blockCount() const { return blockCount_; }
  Block& operator[](BlockId block) { return blocks_[block]; }
  const Block& operator[](BlockId block) const { return blocks_[block]; }
  BlockId entry() const { return firstBlock_; }
  BlockId lastBlock() const { return lastBlock_; }
  // In the order of the text. The loop's body may erase any block or instruction, and may move the current one; it
  // does not meet what it inserts right after the current one.
  CursorRange<BlockCursor> blocks() const;
  CursorRange<InstructionCursor> instructions(BlockId block) const;
  CursorRange<PhiCursor> phis(BlockId block) const;
  ValueId terminator(BlockId block) const { return blocks_[block].last; }
  ValueId firstNonPhi(BlockId block) const;
  uint32_t successorCount(ValueId terminator) const;
  UseId successorUse(ValueId terminator, uint32_t index) const;
  BlockId successor(ValueId terminator, uint32_t index) const {
    return asBlock(uses_[successorUse(terminator, index)].value);
  }
  void setSuccessor(ValueId terminator, uint32_t index, BlockId block) {
    setUse(successorUse(terminator, index), asValue(block));
  }
  // A block comes once for each edge.
  CursorRange<SuccessorCursor> successors(BlockId block) const;
  CursorRange<PredecessorCursor> predecessors(BlockId block) const;
  // In the order of the terminator's operands. It takes time in proportion to the fewer of the two blocks' edges.
  SmallVector<UseId> edgesBetween(BlockId from, BlockId to) const;
  // The source of a block's only incoming edge, or no id.
  BlockId singlePredecessor(BlockId block) const;
  // A switch's case `index` leads to its successor `index + 1`.
  uint32_t caseCount(ValueId instruction) const { return (operandCount(instruction) / 2) - 1; }
  ValueId caseValue(ValueId instruction, uint32_t index) const { return operand(instruction, (index * 2) + 2); }

  // Places.

  Position before(ValueId instruction) const { return {values_[instruction].block, instruction}; }
  Position after(ValueId instruction) const { return {values_[instruction].block, values_[instruction].next}; }
  Position atStart(BlockId block) const { return {block, blocks_[block].first}; }
  static Position atEnd(BlockId block) { return {block, {}}; }
  // After the phis and any landing pad.
  Position firstInsertionPoint(BlockId block) const;

  // Edits.

  // Makes room for about this many more instructions, so that the stores are not copied again and again.
  void reserve(uint32_t instructionCount);
  // At the end, or after the given block.
  BlockId createBlock(StringId name = {}, BlockId after = {});
  void moveBlockAfter(BlockId block, BlockId after);
  // Erases its instructions too; whatever still uses one of them gets poison. Edges to it must go before the pass ends.
  void eraseBlock(BlockId block);
  // Takes from `header` the fields that do not belong to Function. An operand may be no id, to be set later.
  ValueId insert(Position position, const Instruction& header, std::span<const ValueId> operands);
  // A copy with the same operands, without the debug records.
  ValueId clone(ValueId instruction, Position position);
  // The debug records stay where they were.
  void move(ValueId instruction, Position position);
  // Moves `first` and all that follows it, with their debug records, to the end of another block.
  void moveTail(ValueId first, BlockId destination);
  // It must have no uses but its own. Its debug records pass to the next instruction.
  void erase(ValueId instruction);
  void replaceAndErase(ValueId instruction, ValueId replacement);
  // Drops what was erased and renumbers the rest in the order of the text. Every id and side table is then stale.
  void compact();
  // A change of signature: makes any new arguments, and then compacts with these as the arguments. Those that are left
  // out must have no uses. The global's type is the caller's to change.
  ValueId createArgument(TypeId type, StringId name);
  void setArguments(std::span<const ValueId> arguments);

  // Debug records.

  bool hasDebugRecords() const { return !debugRecords_.empty(); }
  DebugRecordId firstDebugRecord(ValueId instruction) const { return recordLists_.lookup(instruction).first; }
  DebugRecord& operator[](DebugRecordId record) { return debugRecords_[record]; }
  const DebugRecord& operator[](DebugRecordId record) const { return debugRecords_[record]; }
  // Puts it after the records that already stand before the instruction.
  DebugRecordId addDebugRecord(ValueId instruction, DebugRecord record);
  void dropDebugRecords(ValueId instruction);
  // What a value that a record names has since been replaced by, or poison if it was erased.
  ValueId resolveDebugValue(ValueId value) const;

  // Provenance. The log is null unless the function is being traced.

  ProvenanceLog* provenance = nullptr;
  uint32_t serialLimit() const { return nextSerial_; }
  void noteDerivation(DerivationKind derivation, uint32_t fromSerial, uint32_t toSerial) const {
    if (provenance != nullptr) [[unlikely]] {
      provenance->derivations.push_back({derivation, fromSerial, toSerial});
    }
  }
  void noteOmission(uint32_t serial, Omission reason) const {
    if (provenance != nullptr) [[unlikely]] {
      provenance->omissions.push_back({serial, reason});
    }
  }

  void shiftLines(int32_t distance);

  // Changes whenever a block or an edge does, so that cached analyses can tell that they are stale.
  uint32_t flowVersion() const { return flowVersion_; }

 private:
  struct RecordList {
    DebugRecordId first;
    DebugRecordId last;
  };

  UseId rareSuccessorUse(ValueId terminator, uint32_t index) const;
  bool isWidePhi(ValueId value) const;
  UseId& firstEntryOf(const Use& use);
  UseId* usesOfBlock(const Use& use, uint32_t addedEdges);
  void linkUse(UseId use);
  void unlinkUse(UseId use);
  void reserveOperands(ValueId instruction, uint32_t capacity);
  void link(ValueId instruction, Position position);
  void unlink(ValueId instruction);
  void linkBlock(BlockId block, BlockId after);
  void unlinkBlock(BlockId block);
  void handOverDebugRecords(ValueId instruction);
  void prependDebugRecords(ValueId instruction, RecordList records);
  void compactWith(std::span<const ValueId> arguments);
  void compactDebugRecords(const IdVector<ValueId, ValueId>& newValues, uint32_t newCount);

  Module* module_;
  GlobalId global_;
  IdVector<ValueId, Instruction> values_;
  IdVector<UseId, Use> uses_;
  IdVector<BlockId, Block> blocks_;
  // By a wide phi and a block, the list of the phi's operands that name the block.
  IntegerMap<UseId> wideEntries_;
  BlockId firstBlock_;
  BlockId lastBlock_;
  uint32_t argumentCount_ = 0;
  uint32_t instructionCount_ = 0;
  uint32_t blockCount_ = 0;
  uint32_t nextSerial_ = 1;
  uint32_t flowVersion_ = 0;
  IdVector<DebugRecordId, DebugRecord> debugRecords_;
  IdVector<ValueId, RecordList> recordLists_;
  // The records of a block's erased terminator, which wait for the next one.
  IdVector<BlockId, RecordList> trailingRecords_;
  // What replaced each value; kept only while there are debug records.
  IdVector<ValueId, ValueId> replacements_;
};

}  // namespace passlens

#include "core/ir/function_cursors.h"
