#include "core/ir/function.h"

#include <algorithm>

#include "core/support/sort.h"

namespace passlens {

Function::Function(Module& module, GlobalId global) : module_(&module), global_(global) {
  const Global& declaration = module.globals[global];
  for (const TypeId parameter : module.types.members(declaration.valueType)) {
    values_.add({.opcode = Opcode::Argument,
                 .type = parameter,
                 .detail = argumentCount_++,
                 .line = declaration.line,
                 .serial = nextSerial_++});
  }
}

Function::Function(const Function& other, Module& module) : Function(other) {
  module_ = &module;
  provenance = nullptr;
}

void Function::shiftLines(int32_t distance) {
  const auto shiftEach = [&](auto& store) {
    for (auto& item : store) {
      item.line += item.line != 0 ? static_cast<uint32_t>(distance) : 0;
    }
  };
  shiftEach(values_);
  shiftEach(blocks_);
  shiftEach(debugRecords_);
}

SmallVector<ValueId, 8> Function::copyOperands(ValueId instruction) const {
  SmallVector<ValueId, 8> copy;
  for (const ValueId value : operands(instruction)) {
    copy.push_back(value);
  }
  return copy;
}

[[gnu::noinline]] UseId Function::rareSuccessorUse(ValueId terminator, uint32_t index) const {
  if (values_[terminator].opcode == Opcode::Switch) {
    return operandUse(terminator, (index * 2) + 1);
  }
  // With no successors, this is where the operands end.
  return UseId(values_[terminator].firstOperand + operandCount(terminator) - successorCount(terminator) + index);
}

bool Function::isWidePhi(ValueId value) const {
  constexpr uint32_t kMostSearched = 64;
  return values_[value].operandCapacity > kMostSearched && values_[value].opcode == Opcode::Phi;
}

// Apart, so that the edits of all other operands stay short.
[[gnu::noinline]] UseId& Function::firstEntryOf(const Use& use) {
  return wideEntries_[pairKey(use.user.index, asBlock(use.value).index)];
}

// The list that an operand which names a block belongs in, or null.
[[gnu::noinline]] UseId* Function::usesOfBlock(const Use& use, uint32_t addedEdges) {
  if (!isTerminator(values_[use.user].opcode)) {
    return isWidePhi(use.user) ? &firstEntryOf(use) : nullptr;
  }
  Block& block = blocks_[asBlock(use.value)];
  block.predecessorCount += addedEdges;
  ++flowVersion_;
  return &block.firstUse;
}

[[gnu::always_inline]] inline void Function::linkUse(UseId id) {
  Use& use = uses_[id];
  UseId* head = isLocal(use.value)        ? &values_[use.value].firstUse
                : isBlockValue(use.value) ? usesOfBlock(use, 1)
                                          : nullptr;
  if (head == nullptr) {
    return;
  }
  use.previous = {};
  use.next = *head;
  if (use.next) {
    uses_[use.next].previous = id;
  }
  *head = id;
}

[[gnu::always_inline]] inline void Function::unlinkUse(UseId id) {
  const Use& use = uses_[id];
  UseId* head = isLocal(use.value)        ? &values_[use.value].firstUse
                : isBlockValue(use.value) ? usesOfBlock(use, ~0U)
                                          : nullptr;
  if (head == nullptr) {
    return;
  }
  *(use.previous ? &uses_[use.previous].next : head) = use.next;
  if (use.next) {
    uses_[use.next].previous = use.previous;
  }
  if (isLocal(use.value) && (!*head || !uses_[*head].next)) {
    values_[use.value].isSettled = 0;
  }
}

void Function::setUse(UseId use, ValueId value) {
  if (uses_[use].value != value) {
    values_[uses_[use].user].isSettled = 0;
    unlinkUse(use);
    uses_[use].value = value;
    linkUse(use);
  }
}

void Function::reserveOperands(ValueId instruction, uint32_t capacity) {
  Instruction& header = values_[instruction];
  if (capacity <= header.operandCapacity) {
    return;
  }
  capacity = std::max({capacity, uint32_t{header.operandCapacity} * 2, 4U});
  const uint32_t first = uses_.size();
  for (uint32_t index = 0; index < capacity; ++index) {
    ValueId value;
    if (index < header.operandCount) {
      value = operand(instruction, index);
      setOperand(instruction, index, {});
    }
    uses_.add({.value = value, .user = instruction});
  }
  header.firstOperand = first;
  header.operandCapacity = capacity;
  for (uint32_t index = 0; index < header.operandCount; ++index) {
    linkUse(UseId(first + index));
  }
}

void Function::appendOperand(ValueId instruction, ValueId value) {
  reserveOperands(instruction, operandCount(instruction) + 1);
  setOperand(instruction, values_[instruction].operandCount++, value);
}

void Function::setOperands(ValueId instruction, std::span<const ValueId> operands) {
  truncateOperands(instruction, 0);
  reserveOperands(instruction, static_cast<uint32_t>(operands.size()));
  for (const ValueId value : operands) {
    appendOperand(instruction, value);
  }
}

void Function::truncateOperands(ValueId instruction, uint32_t count) {
  Instruction& header = values_[instruction];
  while (header.operandCount > count) {
    const UseId use(header.firstOperand + --header.operandCount);
    header.isSettled = 0;
    unlinkUse(use);
    uses_[use].value = {};
  }
}

void Function::replaceAllUses(ValueId local, ValueId replacement) {
  if (local == replacement) {
    return;
  }
  for (const UseId use : uses(local)) {
    uses_[use].value = replacement;
    values_[uses_[use].user].isSettled = 0;
    linkUse(use);
  }
  values_[local].firstUse = {};
  if (hasDebugRecords()) {
    replacements_.grownTo(local) = replacement;
  }
  if (isLocal(replacement)) {
    noteDerivation(DerivationKind::Merged, values_[local].serial, values_[replacement].serial);
  }
}

uint32_t Function::findIncoming(ValueId phi, BlockId block) const {
  const uint32_t count = incomingCount(phi);
  if (isWidePhi(phi)) {
    const UseId entry = wideEntries_.lookup(pairKey(phi.index, block.index));
    return entry ? operandIndex(entry) / 2 : count;
  }
  uint32_t index = 0;
  while (index < count && incomingBlock(phi, index) != block) {
    ++index;
  }
  return index;
}

SmallVector<uint32_t> Function::findAllIncoming(ValueId phi, std::span<const BlockId> sortedBlocks) const {
  SmallVector<uint32_t> found;
  if (!isWidePhi(phi)) {
    for (uint32_t index = incomingCount(phi); index-- > 0;) {
      if (std::binary_search(sortedBlocks.begin(), sortedBlocks.end(), incomingBlock(phi, index))) {
        found.push_back(index);
      }
    }
    return found;
  }
  for (const BlockId block : sortedBlocks) {
    for (UseId entry = wideEntries_.lookup(pairKey(phi.index, block.index)); entry; entry = uses_[entry].next) {
      found.push_back(operandIndex(entry) / 2);
    }
  }
  sortStably(found);
  std::reverse(found.begin(), found.end());
  return found;
}

void Function::addIncoming(ValueId phi, ValueId value, BlockId block) {
  reserveOperands(phi, operandCount(phi) + 2);
  Instruction& header = values_[phi];
  header.isSettled = 0;
  for (const ValueId part : {value, asValue(block)}) {
    const UseId use(header.firstOperand + header.operandCount++);
    uses_[use].value = part;
    linkUse(use);
  }
}

void Function::removeIncoming(ValueId phi, uint32_t index) {
  const uint32_t last = incomingCount(phi) - 1;
  setIncomingValue(phi, index, incomingValue(phi, last));
  setIncomingBlock(phi, index, incomingBlock(phi, last));
  truncateOperands(phi, last * 2);
}

GlobalId Function::calledFunction(ValueId call) const {
  const GlobalId called = module_->asGlobal(callee(call));
  const bool matches = called && module_->globals[called].kind == GlobalKind::Function &&
                       module_->globals[called].valueType == callInfo(call).functionType;
  return matches ? called : GlobalId();
}

namespace {

template <typename SetOf>
const AttributeEntry* findOnCallOrCallee(const Function& function, ValueId call, Attribute attribute, SetOf setOf) {
  const AttributeStore& store = function.module().attributes;
  if (const AttributeEntry* entry = store.find(setOf(function.callInfo(call).attributes), attribute)) {
    return entry;
  }
  const GlobalId called = function.calledFunction(call);
  return called ? store.find(setOf(function.module().globals[called].attributes), attribute) : nullptr;
}

}  // namespace

std::optional<std::string_view> Function::callAttributeText(ValueId call, std::string_view name) const {
  const std::optional<std::string_view> own =
      module_->attributeText(module_->attributes.ofFunction(callInfo(call).attributes), name);
  const GlobalId named = module_->asGlobal(callee(call));
  return own || !named ? own : module_->attributeText(named, name);
}

const AttributeEntry* Function::callAttribute(ValueId call, Attribute attribute) const {
  return findOnCallOrCallee(*this, call, attribute,
                            [&](AttributeListId list) { return module_->attributes.ofFunction(list); });
}

const AttributeEntry* Function::callResultAttribute(ValueId call, Attribute attribute) const {
  return findOnCallOrCallee(*this, call, attribute,
                            [&](AttributeListId list) { return module_->attributes.ofResult(list); });
}

const AttributeEntry* Function::callArgumentAttribute(ValueId call, uint32_t index, Attribute attribute) const {
  return findOnCallOrCallee(*this, call, attribute,
                            [&](AttributeListId list) { return module_->attributes.ofParameter(list, index); });
}

ValueId Function::firstNonPhi(BlockId block) const {
  ValueId instruction = blocks_[block].first;
  while (opcode(instruction) == Opcode::Phi) {
    instruction = values_[instruction].next;
  }
  return instruction;
}

SmallVector<UseId> Function::edgesBetween(BlockId from, BlockId to) const {
  const ValueId branch = terminator(from);
  SmallVector<UseId> edges;
  if (const uint32_t count = successorCount(branch); count <= 2 || count <= blocks_[to].predecessorCount) {
    for (uint32_t index = 0; index < count; ++index) {
      if (successor(branch, index) == to) {
        edges.push_back(successorUse(branch, index));
      }
    }
    return edges;
  }
  for (const UseId edge : uses(asValue(to))) {
    if (uses_[edge].user == branch) {
      edges.push_back(edge);
    }
  }
  sortStably(edges);
  return edges;
}

Position Function::firstInsertionPoint(BlockId block) const {
  const ValueId first = firstNonPhi(block);
  return isExceptionPad(opcode(first)) ? after(first) : Position{block, first};
}

void Function::linkBlock(BlockId block, BlockId after) {
  const BlockId next = after ? blocks_[after].next : firstBlock_;
  blocks_[block].previous = after;
  blocks_[block].next = next;
  (after ? blocks_[after].next : firstBlock_) = block;
  (next ? blocks_[next].previous : lastBlock_) = block;
  ++flowVersion_;
}

void Function::unlinkBlock(BlockId block) {
  const Block& header = blocks_[block];
  (header.previous ? blocks_[header.previous].next : firstBlock_) = header.next;
  (header.next ? blocks_[header.next].previous : lastBlock_) = header.previous;
  ++flowVersion_;
}

BlockId Function::createBlock(StringId name, BlockId after) {
  const BlockId block = blocks_.add({.name = name, .line = after ? blocks_[after].line : 0, .serial = nextSerial_++});
  linkBlock(block, after ? after : lastBlock_);
  ++blockCount_;
  return block;
}

// With no id for `after`, the block becomes the entry.
void Function::moveBlockAfter(BlockId block, BlockId after) {
  if (block != after) {
    unlinkBlock(block);
    linkBlock(block, after);
  }
}

void Function::eraseBlock(BlockId block) {
  while (const ValueId last = blocks_[block].last) {
    if (hasUses(last)) {
      const TypeId lost = type(last);
      replaceAllUses(last, lost == kToken ? constants().zero(lost) : constants().poison(lost));
    }
    erase(last);
  }
  unlinkBlock(block);
  blocks_[block].erased = true;
  --blockCount_;
}

void Function::link(ValueId instruction, Position position) {
  Block& block = blocks_[position.block];
  Instruction& header = values_[instruction];
  header.block = position.block;
  header.next = position.before;
  header.previous = position.before ? values_[position.before].previous : block.last;
  (header.previous ? values_[header.previous].next : block.first) = instruction;
  (header.next ? values_[header.next].previous : block.last) = instruction;
  if (isTerminator(header.opcode)) {
    ++flowVersion_;
  }
  if (!header.next && header.opcode != Opcode::Phi && trailingRecords_.contains(position.block)) {
    prependDebugRecords(instruction, std::exchange(trailingRecords_[position.block], {}));
  }
}

void Function::unlink(ValueId instruction) {
  const Instruction& header = values_[instruction];
  Block& block = blocks_[header.block];
  (header.previous ? values_[header.previous].next : block.first) = header.next;
  (header.next ? values_[header.next].previous : block.last) = header.previous;
}

ValueId Function::insert(Position position, const Instruction& header, std::span<const ValueId> operands) {
  const ValueId id = values_.add(header);
  Instruction& instruction = values_[id];
  instruction.serial = nextSerial_++;
  instruction.firstOperand = uses_.size();
  instruction.operandCount = static_cast<uint32_t>(operands.size());
  instruction.operandCapacity = instruction.operandCount;
  instruction.isSettled = 0;
  instruction.firstUse = {};
  for (const ValueId value : operands) {
    linkUse(uses_.add({.value = value, .user = id}));
  }
  link(id, position);
  ++instructionCount_;
  return id;
}

ValueId Function::clone(ValueId instruction, Position position) {
  const Instruction header = values_[instruction];
  const ValueId copy = insert(position, header, copyOperands(instruction));
  noteDerivation(DerivationKind::Cloned, header.serial, values_[copy].serial);
  return copy;
}

void Function::move(ValueId instruction, Position position) {
  if (position.before == instruction) {
    return;
  }
  handOverDebugRecords(instruction);
  unlink(instruction);
  link(instruction, position);
}

void Function::moveTail(ValueId first, BlockId destination) {
  for (ValueId instruction = first; instruction;) {
    const ValueId next = values_[instruction].next;
    unlink(instruction);
    link(instruction, atEnd(destination));
    instruction = next;
  }
}

void Function::erase(ValueId instruction) {
  truncateOperands(instruction, 0);
  PASSLENS_CHECK(isInstruction(instruction) && !hasUses(instruction));
  handOverDebugRecords(instruction);
  unlink(instruction);
  values_[instruction].opcode = Opcode::Erased;
  values_[instruction].block = {};
  --instructionCount_;
}

void Function::replaceAndErase(ValueId instruction, ValueId replacement) {
  replaceAllUses(instruction, replacement);
  erase(instruction);
}

void Function::reserve(uint32_t instructionCount) {
  values_.reserve(values_.size() + instructionCount);
  uses_.reserve(uses_.size() + (instructionCount * 2));
}

ValueId Function::createArgument(TypeId type, StringId name) {
  return values_.add(
      {.opcode = Opcode::Argument, .type = type, .line = global().line, .name = name, .serial = nextSerial_++});
}

void Function::setArguments(std::span<const ValueId> arguments) {
  for (uint32_t index = 0; index < argumentCount_; ++index) {
    values_[argument(index)].opcode = Opcode::Erased;
  }
  argumentCount_ = 0;
  for (const ValueId kept : arguments) {
    values_[kept].opcode = Opcode::Argument;
    values_[kept].detail = argumentCount_++;
  }
  compactWith(arguments);
}

void Function::compact() {
  SmallVector<ValueId, 8> arguments;
  for (uint32_t index = 0; index < argumentCount_; ++index) {
    arguments.push_back(argument(index));
  }
  compactWith(arguments);
}

void Function::compactWith(std::span<const ValueId> arguments) {
  IdVector<ValueId, ValueId> newValues(valueLimit());
  IdVector<BlockId, BlockId> newBlocks(blockLimit());
  IdVector<ValueId, Instruction> values;
  IdVector<BlockId, Block> keptBlocks;
  // A little room, so that the next few edits do not copy the stores again.
  values.reserve(argumentCount_ + instructionCount_ + (instructionCount_ / 4));
  keptBlocks.reserve(blockCount_);
  uint32_t useCount = 0;
  for (uint32_t index = 0; index < argumentCount_; ++index) {
    newValues[arguments[index]] = values.add(values_[arguments[index]]);
    values[argument(index)].firstUse = {};
  }
  for (const BlockId old : blocks()) {
    const BlockId id = keptBlocks.add(blocks_[old]);
    newBlocks[old] = id;
    Block& block = keptBlocks[id];
    block.previous = BlockId(id.index - 1);
    block.next = block.next ? BlockId(id.index + 1) : BlockId();
    block.firstUse = {};
    block.predecessorCount = 0;
    block.first = ValueId(values.size());
    for (const ValueId instruction : instructions(old)) {
      block.last = values.add(values_[instruction]);
      newValues[instruction] = block.last;
      Instruction& header = values[block.last];
      header.block = id;
      header.firstUse = {};
      header.previous = header.previous ? ValueId(block.last.index - 1) : ValueId();
      header.next = header.next ? ValueId(block.last.index + 1) : ValueId();
      useCount += header.operandCount;
    }
  }
  compactDebugRecords(newValues, values.size());

  const IdVector<UseId, Use> oldUses = std::exchange(uses_, {});
  uses_.reserve(useCount + (useCount / 4));
  wideEntries_.clear();
  values_ = std::move(values);
  blocks_ = std::move(keptBlocks);
  firstBlock_ = BlockId(0);
  lastBlock_ = BlockId(blockCount_ - 1);
  ++flowVersion_;
  for (const ValueId id : values_.ids()) {
    const uint32_t oldFirst = std::exchange(values_[id].firstOperand, uses_.size());
    values_[id].operandCapacity = values_[id].operandCount;
    for (uint32_t index = 0; index < values_[id].operandCount; ++index) {
      ValueId value = oldUses[UseId(oldFirst + index)].value;
      if (isLocal(value)) {
        value = newValues[value];
      } else if (isBlockValue(value)) {
        value = asValue(newBlocks[asBlock(value)]);
      }
      PASSLENS_CHECK(value);
      linkUse(uses_.add({.value = value, .user = id}));
    }
  }
}

}  // namespace passlens
