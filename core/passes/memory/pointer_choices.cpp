#include "core/passes/memory/pointer_choices.h"

#include <algorithm>

#include "core/analysis/addresses.h"

namespace passlens {

bool ChoiceUnfolder::collectAccesses(ValueId choice) {
  constexpr uint32_t kMostUsers = 8;
  accesses_.clear();
  steps_.clear();
  SmallVector<Access> pointers{{choice, 0}};
  while (!pointers.empty()) {
    const auto [pointer, offset] = pointers.back();
    pointers.pop_back();
    for (const ValueId user : function_.users(pointer)) {
      if (const std::optional<Address> step = splitElementPointer(function_, user); step && step->indices.empty()) {
        steps_.push_back(user);
        pointers.push_back({user, wrappingAdd(offset, step->offset)});
      } else if (isSimpleAccess(user) && typeOf(accessedValue(user)) != kX86Amx && accessedValue(user) != pointer &&
                 pointerOf(user) == pointer) {
        accesses_.push_back({user, offset});
      } else {
        return false;
      }
      if (accesses_.size() + steps_.size() > kMostUsers) {
        return false;
      }
    }
  }
  return true;
}

// As the tail of a list that is being built does. Every trip would then pay for a test of whether it is the first.
bool ChoiceUnfolder::walksThroughMemory(ValueId phi) const {
  for (uint32_t index = 0; index < function_.incomingCount(phi); ++index) {
    const ValueId base = stripOffsets(function_, function_.incomingValue(phi, index)).base;
    if (blockOf(base) && context_.dominators().dominates(blockOf(phi), blockOf(base))) {
      return true;
    }
  }
  return false;
}

bool ChoiceUnfolder::canUnfold(ValueId choice) {
  constexpr uint32_t kWidestPhi = 8;
  if (is(choice, Opcode::Phi) && (function_.incomingCount(choice) > kWidestPhi ||
                                  is(function_.firstNonPhi(blockOf(choice)), Opcode::CatchSwitch))) {
    return false;
  }
  return branchesLeft_ != 0 && collectAccesses(choice) && !(is(choice, Opcode::Phi) && walksThroughMemory(choice));
}

// What a phi's entries all are, apart from poison, if that is at hand everywhere; otherwise the phi.
ValueId ChoiceUnfolder::solePointer(ValueId phi) const {
  ValueId sole;
  for (uint32_t index = 0; index < function_.incomingCount(phi); ++index) {
    const ValueId value = function_.incomingValue(phi, index);
    if (constants_.is(value, ConstantKind::Poison)) {
      continue;
    }
    if ((sole && sole != value) || (function_.isInstruction(value) && !isStaticAlloca(function_, value))) {
      return phi;
    }
    sole = value;
  }
  return sole ? sole : phi;
}

// A phi says which way was taken, and a select then picks one place in the slot or whatever else the phi had.
ValueId ChoiceUnfolder::asSelect(ValueId phi, ValueId slot) {
  const BlockId block = blockOf(phi);
  std::optional<int64_t> place;
  Builder builder(function_, phi);
  const ValueId isSlot = builder.phi(block, kI1);
  const ValueId rest = builder.phi(block, typeOf(phi));
  for (uint32_t index = 0; index < function_.incomingCount(phi); ++index) {
    const ValueId value = function_.incomingValue(phi, index);
    const Address address = stripOffsets(function_, value);
    const bool matches = address.base == slot && address.offset == place.value_or(address.offset);
    place = matches ? address.offset : place;
    function_.addIncoming(isSlot, constants_.boolean(matches), function_.incomingBlock(phi, index));
    function_.addIncoming(rest, matches ? poisonLike(phi) : value, function_.incomingBlock(phi, index));
  }
  builder.setPosition(function_.firstInsertionPoint(block));
  const ValueId own = builder.offsetPointer(slot, place.value_or(0));
  const ValueId select = builder.select(isSlot, own, solePointer(rest));
  function_.replaceAndErase(phi, select);
  eraseIfDead(rest);
  return select;
}

void ChoiceUnfolder::branchAround(ValueId access, ValueId condition, ValueId whenTrue, ValueId whenFalse) {
  const BlockId block = blockOf(access);
  // Slots must stay in the entry block.
  for (ValueId next = block == function_.entry() ? function_[access].next : ValueId(); next;) {
    if (const ValueId slot = std::exchange(next, function_[next].next); isStaticAlloca(function_, slot)) {
      function_.move(slot, function_.atStart(block));
    }
  }
  Builder builder(function_, access);
  const auto isSettled = [&](ValueId entry) { return isBlockValue(entry) || isNumber(entry); };
  const bool namesEdge =
      is(condition, Opcode::Phi) && std::ranges::all_of(function_.copyOperands(condition), isSettled);
  const ValueId chooser = namesEdge ? condition : frozen(builder, condition);
  const BlockId rest = splitBlockBefore(access, ".chosen");
  const ValueId result = is(access, Opcode::Load) ? builder.phi(rest, typeOf(access)) : ValueId();
  SmallVector<BlockId> arms;
  for (const ValueId copy : {whenTrue, whenFalse}) {
    arms.push_back(function_.createBlock(derivedName(function_[block].name, arms.empty() ? ".then" : ".else"),
                                         arms.empty() ? block : arms.back()));
    function_.move(copy, Function::atEnd(arms.back()));
    builder.setPosition(Function::atEnd(arms.back()));
    builder.jump(rest);
    if (result) {
      function_.addIncoming(result, copy, arms.back());
    }
  }
  function_.erase(terminator(block));
  builder.setPosition(Function::atEnd(block));
  builder.branch(chooser, arms[0], arms[1]);
  function_.replaceAndErase(access, result ? result : poisonLike(access));
  branchesLeft_ -= branchesLeft_ != 0 ? 1 : 0;
}

void ChoiceUnfolder::unfoldAccess(const Access& access, ValueId select) {
  const ValueId original = access.instruction;
  const bool isLoad = is(original, Opcode::Load);
  Builder builder(function_, original);
  SmallVector<ValueId> copies;
  for (const ValueId base : {operand(select, 1), operand(select, 2)}) {
    const ValueId pointer = builder.offsetPointer(base, access.offset);
    copies.push_back(isLoad ? builder.load(typeOf(original), pointer, function_[original].alignment())
                            : builder.store(leftOf(original), pointer, function_[original].alignment()));
  }
  if (isLoad && isAlwaysAccessible(function_, copies[0]) && isAlwaysAccessible(function_, copies[1])) {
    const ValueId chosen = builder.select(leftOf(select), copies[0], copies[1]);
    function_[chosen].name = function_[original].name;
    function_.replaceAndErase(original, chosen);
    return;
  }
  for (const ValueId copy : copies) {
    function_[copy].attachments = function_[original].attachments;
  }
  branchAround(original, leftOf(select), copies[0], copies[1]);
}

void ChoiceUnfolder::unfold(ValueId choice, ValueId slot) {
  applied(lineOf(choice), "what went through {} now goes to each pointer that it may be", choice);
  const ValueId select = is(choice, Opcode::Phi) ? asSelect(choice, slot) : choice;
  collectAccesses(select);
  for (const Access& access : accesses_) {
    unfoldAccess(access, select);
  }
  for (uint32_t index = steps_.size(); index-- > 0;) {
    function_.erase(steps_[index]);
  }
  function_.erase(select);
}

}  // namespace passlens
