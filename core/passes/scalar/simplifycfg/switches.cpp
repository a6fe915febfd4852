// Drops a switch's needless cases, and replaces one that only picks constants with loads from tables.
#include <algorithm>

#include "core/passes/scalar/simplifycfg/flow_simplifier.h"

namespace passlens {

bool FlowSimplifier::simplifySwitch(ValueId branch) {
  const BlockId block = blockOf(branch);
  const BlockId fallback = function_.successor(branch, 0);
  const uint32_t count = function_.caseCount(branch);
  SmallVector<ValueId, 8> kept{leftOf(branch), asValue(fallback)};
  bool oneTarget = true;
  for (uint32_t index = 0; index < count; ++index) {
    const BlockId target = function_.successor(branch, index + 1);
    if (target == fallback || isDeadEnd(target)) {
      removePhiEntries(block, target);
    } else {
      kept.push_back(function_.caseValue(branch, index));
      kept.push_back(asValue(target));
      oneTarget = oneTarget && kept.back() == kept[3];
    }
  }
  if (kept.size() != function_.operandCount(branch)) {
    function_.setOperands(branch, kept);
    function_[branch].attachments = {};
    return true;
  }
  if (!oneTarget || !isNumber(kept[2])) {
    return false;
  }
  uint64_t least = number(kept[2]);
  uint64_t greatest = least;
  for (uint32_t index = 0; index < count; ++index) {
    least = std::min(least, number(function_.caseValue(branch, index)));
    greatest = std::max(greatest, number(function_.caseValue(branch, index)));
  }
  if (greatest - least != count - 1) {
    return false;
  }
  Builder builder(function_, branch);
  const ValueId test =
      count == 1 ? builder.compare(Predicate::Eq, kept[0], kept[2])
                 : builder.compare(Predicate::Ule, builder.binary(Opcode::Sub, kept[0], numberLike(kept[0], least)),
                                   numberLike(kept[0], count - 1));
  builder.branch(test, asBlock(kept[3]), fallback);
  for (uint32_t index = 1; index < count; ++index) {
    removePhiEntries(block, asBlock(kept[3]));
  }
  function_.erase(branch);
  return true;
}

// A switch on a three-way comparison is two branches on its operands.
bool FlowSimplifier::branchOnOrder(ValueId branch) {
  const ValueId order = leftOf(branch);
  const Intrinsic intrinsic = function_.intrinsic(order);
  if (intrinsic != Intrinsic::SCmp && intrinsic != Intrinsic::UCmp) {
    return false;
  }
  const BlockId block = blockOf(branch);
  const BlockId unequal = function_.createBlock(derivedName(function_[block].name, ".unequal"), block);
  const auto take = [&](int64_t result, BlockId source) {
    const BlockId target = targetFor(branch, constants_.signedInteger(typeOf(order), result));
    for (const ValueId phi : function_.phis(target)) {
      function_.addIncoming(phi, function_.incomingValueFor(phi, block), source);
    }
    return target;
  };
  const BlockId targets[] = {take(0, block), take(-1, unequal), take(1, unequal)};
  for (const BlockId successor : function_.successors(block)) {
    removePhiEntries(block, successor);
  }
  Builder builder(function_, branch);
  builder.branch(builder.compare(Predicate::Eq, operand(order, 1), operand(order, 2)), targets[0], unequal);
  builder.setPosition(Function::atEnd(unequal));
  const Predicate less = intrinsic == Intrinsic::SCmp ? Predicate::Slt : Predicate::Ult;
  builder.branch(builder.compare(less, operand(order, 1), operand(order, 2)), targets[1], targets[2]);
  function_.erase(branch);
  eraseIfDead(order);
  return true;
}

// A switch on a choice of two constants is a branch on that choice's condition.
bool FlowSimplifier::branchOnSelect(ValueId branch) {
  const ValueId choice = leftOf(branch);
  if (!is(choice, Opcode::Select) || !isNumber(operand(choice, 1)) || !isNumber(operand(choice, 2))) {
    return false;
  }
  const BlockId block = blockOf(branch);
  const BlockId targets[] = {targetFor(branch, operand(choice, 1)), targetFor(branch, operand(choice, 2))};
  if (targets[0] == targets[1]) {
    replaceWithJump(branch, targets[0]);
    return true;
  }
  bool isKept[] = {false, false};
  for (const BlockId successor : function_.successors(block)) {
    const uint32_t side = successor == targets[0] ? 0 : 1;
    if (successor != targets[side] || std::exchange(isKept[side], true)) {
      removePhiEntries(block, successor);
    }
  }
  applied(lineOf(branch), "the switch has only two ways to go, so it is a branch on {}", leftOf(choice));
  Builder(function_, branch).branch(leftOf(choice), targets[0], targets[1]);
  function_.erase(branch);
  eraseIfDead(choice);
  return true;
}

// Entries that rise in equal steps need no table. Gives no id for others.
ValueId FlowSimplifier::computeEntry(Builder& builder, std::span<const ValueId> entries, ValueId position) const {
  if (!std::ranges::all_of(entries, [&](ValueId entry) { return isNumber(entry); })) {
    return {};
  }
  const uint64_t step = number(entries[1]) - number(entries[0]);
  for (size_t index = 2; index < entries.size(); ++index) {
    if (((number(entries[0]) + (step * index)) & lowMask(widthOf(entries[0]))) != number(entries[index])) {
      return {};
    }
  }
  const ValueId steps = builder.resize(position, typeOf(entries[0]), false);
  return builder.binary(Opcode::Add, builder.binary(Opcode::Mul, steps, numberLike(steps, step)), entries[0]);
}

bool FlowSimplifier::makeTable(ValueId branch) {
  constexpr uint32_t kFewestCases = 4;
  constexpr uint32_t kMostCases = 512;
  const BlockId block = blockOf(branch);
  const ValueId subject = leftOf(branch);
  const uint32_t count = function_.caseCount(branch);
  if (count < kFewestCases || count > kMostCases || !isSmallInteger(typeOf(subject)) ||
      layout_.globalAddressSpace() != 0 || function_.hasAttribute("no-jump-tables")) {
    return false;
  }
  // Each edge leads to the join, either at once or through a block that only jumps.
  const auto isEmpty = [&](BlockId next) { return is(function_[next].first, Opcode::Jump); };
  const auto endOf = [&](BlockId next) { return isEmpty(next) ? function_.successor(terminator(next), 0) : next; };
  const BlockId join = endOf(function_.successor(branch, 1));
  const auto resultOf = [&](ValueId phi, uint32_t edge) {
    const BlockId next = function_.successor(branch, edge);
    const ValueId result =
        endOf(next) == join ? function_.incomingValueFor(phi, isEmpty(next) ? next : block) : ValueId();
    return isConstant(result) && isNumberKind(constants_.kind(result)) ? result : ValueId();
  };
  int64_t least = signedNumber(function_.caseValue(branch, 0));
  int64_t greatest = least;
  for (uint32_t index = 0; index < count; ++index) {
    least = std::min(least, signedNumber(function_.caseValue(branch, index)));
    greatest = std::max(greatest, signedNumber(function_.caseValue(branch, index)));
  }
  const uint64_t span = static_cast<uint64_t>(greatest) - static_cast<uint64_t>(least);
  if (span >= uint64_t{count} * 3 || !is(function_[join].first, Opcode::Phi)) {
    return false;
  }
  for (const ValueId phi : function_.phis(join)) {
    for (uint32_t edge = span + 1 == count ? 1 : 0; edge <= count; ++edge) {
      if (!resultOf(phi, edge)) {
        return false;
      }
    }
  }

  const BlockId lookup = function_.createBlock(derivedName(function_[block].name, ".lookup"), block);
  Builder builder(function_, branch);
  const ValueId position = builder.binary(Opcode::Sub, subject, least);
  builder.branch(builder.compare(Predicate::Ule, position, numberLike(subject, span)), lookup,
                 function_.successor(branch, 0));
  builder.setPosition(Function::atEnd(lookup));
  const ValueId index = builder.resize(position, types_.integer(layout_.indexBits()), false);
  for (const ValueId phi : function_.phis(join)) {
    const TypeId type = typeOf(phi);
    std::vector<ValueId> entries(static_cast<size_t>(span) + 1, resultOf(phi, 0));
    for (uint32_t edge = 1; edge <= count; ++edge) {
      entries[static_cast<size_t>(signedNumber(function_.caseValue(branch, edge - 1)) - least)] = resultOf(phi, edge);
    }
    if (const ValueId computed = computeEntry(builder, entries, position)) {
      function_.addIncoming(phi, computed, lookup);
      continue;
    }
    // The name does not depend on how many tables other functions have.
    const std::string_view owner = module_.strings[function_.global().name];
    std::string name = "switch.table." + (owner.empty() ? std::to_string(function_.id().index) : std::string(owner));
    name += module_.findGlobal(name) ? "." + std::to_string(phi.index) : "";
    while (module_.findGlobal(name)) {
      name += "_";
    }
    const TypeId tableType = types_.array(type, entries.size());
    const GlobalId table = module_.addGlobal({.linkage = Linkage::Private,
                                              .unnamedAddress = UnnamedAddress::Global,
                                              .dsoLocal = true,
                                              .isConstant = true,
                                              .name = module_.strings.intern(name),
                                              .valueType = tableType,
                                              .initializer = constants_.aggregate(tableType, entries),
                                              .alignment = layout_.alignment(type)});
    function_.addIncoming(
        phi,
        builder.load(type,
                     builder.elementPointer(type, module_.globals[table].address, index, kInBounds | kNoSignedWrap),
                     layout_.alignment(type)),
        lookup);
  }
  builder.jump(join);
  for (uint32_t edge = 1; edge <= count; ++edge) {
    removePhiEntries(block, function_.successor(branch, edge));
  }
  applied(lineOf(branch), "replaced the switch on {}, of # cases, with a lookup", subject, count);
  function_.erase(branch);
  return true;
}

}  // namespace passlens
