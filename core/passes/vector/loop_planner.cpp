// The loop's shape, and the order in which its values become vectors. The vector loop runs only trips that take no
// exit, so exit tests need no lanes; every other branch becomes a mask.
#include "core/passes/vector/loop_planner.h"

#include <algorithm>

#include "core/analysis/addresses.h"

namespace passlens::vectorize {

bool LoopPlanner::run(std::span<const BlockId> blocks, std::span<const MetadataId> parallelGroups) {
  plan_.header = loop_.header;
  if (!checkInstructions(blocks)) {
    return false;
  }
  orderBlocks();
  if (!readExits() || !readPhis() || !readAccesses()) {
    return false;
  }
  findResults();
  const uint32_t sparedTrips = plan_.sparedTrips;
  constexpr uint32_t kMostRounds = 5;
  bool joinsMembers = true;
  for (uint32_t round = 0; round < kMostRounds; ++round) {
    const size_t earlyCount = earlyLoads_.size();
    plan_.sparedTrips = sparedTrips;
    formGroups(joinsMembers);
    if (schedule() && checkDependences(parallelGroups)) {
      return true;
    }
    if (earlyLoads_.size() == earlyCount && !(blamesMoves_ && std::exchange(joinsMembers, false))) {
      break;
    }
  }
  return false;
}

bool LoopPlanner::checkInstructions(std::span<const BlockId> blocks) {
  uint32_t size = 0;
  for (const BlockId block : blocks) {
    for (const ValueId instruction : function_.instructions(block)) {
      size += 1 + (is(instruction, Opcode::Switch) ? function_.caseCount(instruction) : 0);
      if (size > kLargestLoop) {
        return refuse("it has over # instructions", {}, {}, kLargestLoop);
      }
      if (!checkInstruction(instruction)) {
        return false;
      }
    }
  }
  return true;
}

bool LoopPlanner::checkInstruction(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const Intrinsic intrinsic = function_.intrinsic(instruction);
  if (types_.isAnyVector(typeOf(kind == Opcode::Store ? leftOf(instruction) : instruction))) {
    return refuse("it is vector code already");
  }
  if (isMemoryOperation(kind) && !isSimpleAccess(instruction)) {
    return refuse("[1] is volatile or atomic, and must keep its place in each trip", instruction);
  }
  if (!isCall(kind)) {
    return isPure(kind) || isPlainJump(kind) || isAccess(instruction) || kind == Opcode::Phi ||
           refuse("[1] has no vector form", instruction);
  }
  if (kind == Opcode::Call &&
      (isLanewise(function_, instruction) || intrinsic == Intrinsic::Assume || intrinsic == Intrinsic::NoAliasScope)) {
    return true;
  }
  const GlobalId callee = function_.calledFunction(instruction);
  if (callee && intrinsic == Intrinsic::None && module_.isDeclaration(callee) &&
      (module_.name(callee) == "sqrt" || module_.name(callee) == "sqrtf")) {
    return refuse("[1] may set errno; compile with -fno-math-errno", instruction);
  }
  return refuse(
      callee && module_.body(callee) != nullptr ? "[1] has no vector form; have it inlined" : "[1] has no vector form",
      instruction);
}

// A block runs in every trip if no edge passes it by.
void LoopPlanner::orderBlocks() {
  IntegerMap<uint32_t> edgesSeen;
  uint32_t openEdges = 0;
  SmallVector<BlockId, 8> ready{loop_.header};
  while (!ready.empty()) {
    const BlockId block = ready.back();
    ready.pop_back();
    openEdges -= edgesSeen.lookup(block.index);
    plan_.isConditional[block.index] = openEdges != 0;
    plan_.blocks.push_back(block);
    for (const BlockId successor : function_.successors(block)) {
      if (loop_.contains(successor) && successor != loop_.header) {
        ++openEdges;
        if (++edgesSeen[successor.index] == function_[successor].predecessorCount) {
          ready.push_back(successor);
        }
      }
    }
  }
}

bool LoopPlanner::readExits() {
  bool isExact = true;
  for (const BlockId block : plan_.blocks) {
    bool leaves = false;
    for (const BlockId successor : function_.successors(block)) {
      leaves |= !loop_.contains(successor);
    }
    if (leaves) {
      std::optional<ExitTest> test = recurrences_.readExitTest(block);
      isExact = isExact && test;
      test = test ? test : recurrences_.readLooseExitTest(block, plan_.wrapAssumptions);
      if (!test) {
        return refuseExit(terminator(block));
      }
      if (const std::optional<WideInteger> stays = recurrences_.constantStayCount(*test)) {
        plan_.constantStays = std::min(plan_.constantStays.value_or(kMostStays), stays->limitedTo(kMostStays));
      }
      plan_.exits.push_back(*std::move(test));
    }
  }
  if (plan_.exits.empty()) {
    return refuse("it never ends");
  }
  const BlockId last = blockOf(plan_.exits[0].branch);
  const bool endsAtBottom = last == loop_.latch || (function_.singlePredecessor(loop_.latch) == last &&
                                                    is(function_[loop_.latch].first, Opcode::Jump));
  plan_.sparedTrips = plan_.exits.size() == 1 && endsAtBottom && isExact ? 0 : 1;
  return true;
}

bool LoopPlanner::refuseExit(ValueId branch) {
  ValueId store;
  if (const ValueId load = findClobberedLoad(leftOf(branch), store)) {
    return refuse(
        "its trip count is not known: [1] is repeated in every trip, since [2] may change what it reads; read that "
        "into a local variable before the loop, or make the pointer `restrict`",
        load, store);
  }
  const ValueId condition = leftOf(branch);
  if (is(condition, Opcode::ICmp) && recurrences_.linear(leftOf(condition)) &&
      recurrences_.linear(rightOf(condition))) {
    return refuse(
        "its trip count is not known: {1} does not compare a counter that steps by a constant with a fixed bound",
        condition);
  }
  return refuse("its trip count is not known: the exit on line # depends on {1}, which does not count trips", condition,
                {}, lineOf(branch));
}

// What the vector loop cannot give is computed by leaving the last trip to the scalar loop.
void LoopPlanner::findResults() {
  for (const BlockId block : plan_.blocks) {
    for (const ValueId value : function_.instructions(block)) {
      bool isUsedOutside = false;
      for (const ValueId user : function_.users(value)) {
        isUsedOutside |= isInvariant(user);
      }
      if (!isUsedOutside || plan_.sparedTrips != 0) {
        continue;
      }
      plan_.results.push_back({value, recurrences_.linear(value)});
      const bool isFinal = std::ranges::find(plan_.carried, value, &Carried::next) != plan_.carried.end();
      const bool isPartial = !isFinal && std::ranges::find(links_, value) != links_.end();
      if (!plan_.results.back().linear && (isPartial || !isLaneType(types_, typeOf(value)))) {
        plan_.sparedTrips = 1;
      }
    }
  }
}

void LoopPlanner::addEdgeSources(Node& node, BlockId from) const {
  const ValueId branch = terminator(from);
  if (isConditional(from)) {
    node.sources.push_back(asValue(from));
  }
  if (!is(branch, Opcode::Jump) && std::ranges::find(plan_.exits, branch, &ExitTest::branch) == plan_.exits.end()) {
    node.sources.push_back(leftOf(branch));
  }
}

// An address is computed for each lane, from the lanes of its indices.
void LoopPlanner::addAddressSources(Node& node, ValueId address) const {
  SmallVector<ValueId, 8> parts{address};
  for (uint32_t next = 0; next < parts.size(); ++next) {
    const ValueId part = parts[next];
    if (isInvariant(part)) {
      continue;
    }
    if (!isAddressStep(opcode(part))) {
      node.sources.push_back(part);
      continue;
    }
    for (const ValueId source : function_.operands(part)) {
      if (!parts.contains(source)) {
        parts.push_back(source);
      }
    }
  }
}

Node LoopPlanner::makeNode(ValueId value) const {
  // A lane's part of a sum may overflow where the whole does not.
  Node node{.value = value, .keepsFlags = std::ranges::find(links_, value) == links_.end()};
  if (isBlockValue(value)) {
    for (const BlockId from : function_.predecessors(asBlock(value))) {
      addEdgeSources(node, from);
    }
  } else if (is(value, Opcode::Phi) && blockOf(value) == loop_.header) {
    if (const Carried* carried = plan_.carriedOf(value);
        carried != nullptr && carried->kind == Carried::Kind::Previous) {
      node.sources.push_back(carried->next);
    }
  } else if (is(value, Opcode::Phi)) {
    for (uint32_t index = 0; index < function_.incomingCount(value); ++index) {
      node.sources.push_back(function_.incomingValue(value, index));
    }
    for (uint32_t index = 1; index < function_.incomingCount(value); ++index) {
      addEdgeSources(node, function_.incomingBlock(value, index));
    }
  } else if (isAccess(value)) {
    const Access& access = plan_.accessOf(value);
    if (access.form == Access::Form::Grouped && is(value, Opcode::Store)) {
      for (const ValueId member : plan_.groups[access.group].members) {
        node.sources.push_back(leftOf(member));
      }
    } else if (is(value, Opcode::Store)) {
      node.sources.push_back(leftOf(value));
    }
    for (const auto& [store, load] : earlyLoads_) {
      if (store == value) {
        node.sources.push_back(load);
      }
    }
    if (access.stream == Access::kNoStream) {
      addAddressSources(node, pointerOf(value));
    }
    if (access.isMasked) {
      node.sources.push_back(asValue(blockOf(value)));
    }
  } else {
    node.sources.append(laneOperands(function_, value));
    if (isConditional(blockOf(value)) && !isSafeToSpeculate(function_, value) && isDivision(opcode(value))) {
      node.sources.push_back(asValue(blockOf(value)));
    }
  }
  return node;
}

bool LoopPlanner::place(ValueId value) {
  if ((!isBlockValue(value) && isInvariant(value)) || plan_.nodePlaces.lookup(value.index) != 0) {
    return true;
  }
  if (const auto start = std::ranges::find(open_, value); start != open_.end()) {
    const auto isOnCycle = [&](const auto& failed) {
      return std::find(start, open_.end(), failed.first) != open_.end();
    };
    obstacle_ = std::ranges::find_if(failedChains_, isOnCycle)->second;
    return false;
  }
  Node node = makeNode(value);
  if (!isBlockValue(value)) {
    if (!is(value, Opcode::Phi) && !isAccess(value) && !isLanewise(function_, value)) {
      return refuse(
          typeOf(value) == kPointer ? "{1} is a pointer, and lanes hold only numbers" : "[1] has no vector form",
          value);
    }
    node.sources.push_back(accessedValue(value));
    for (const ValueId number : node.sources) {
      if (!isBlockValue(number) && !isLaneType(types_, typeOf(number))) {
        return refuse(types_.isPointer(typeOf(number)) ? "{1} is a pointer, and lanes hold only numbers"
                                                       : "no lane has the type of {1}",
                      number);
      }
    }
    node.sources.pop_back();
  }
  open_.push_back(value);
  if (!std::ranges::all_of(node.sources, [&](ValueId source) { return place(source); })) {
    return false;
  }
  open_.pop_back();
  plan_.nodes.push_back(std::move(node));
  plan_.nodePlaces[value.index] = plan_.nodes.size();
  return true;
}

// The first round finds what is needed. The second keeps the loop's own order, except that a value which the next trip
// uses comes before its first such use.
bool LoopPlanner::schedule() {
  IntegerMap<uint32_t> needed;
  const auto isRoot = [&](ValueId value) {
    if (is(value, Opcode::Store)) {
      const Access& access = plan_.accessOf(value);
      return access.form != Access::Form::Grouped || plan_.groups[access.group].leader == value;
    }
    const auto isLastLane = [&](const Result& result) { return result.value == value && !result.linear; };
    return std::ranges::find(plan_.carried, value, &Carried::next) != plan_.carried.end() ||
           (plan_.sparedTrips == 0 && std::ranges::any_of(plan_.results, isLastLane)) ||
           (needed.lookup(value.index) != 0 && (!is(value, Opcode::Phi) || blockOf(value) != loop_.header));
  };
  for (uint32_t round = 0; round < 2; ++round) {
    needed = round == 0 ? IntegerMap<uint32_t>() : std::move(plan_.nodePlaces);
    plan_.nodePlaces = {};
    plan_.nodes.clear();
    open_.clear();
    for (const BlockId block : plan_.blocks) {
      for (const ValueId value : function_.instructions(block)) {
        if (isRoot(value) && !place(value)) {
          return false;
        }
      }
    }
  }
  for (Access& access : plan_.accesses) {
    access.position = plan_.nodePlaces.lookup(access.instruction.index);
  }
  // A group is read when its first member is needed, and written with its last.
  for (const Group& group : plan_.groups) {
    uint32_t position = ~0U;
    for (const ValueId member : group.members) {
      const uint32_t own = member ? plan_.accessOf(member).position : 0;
      position = own != 0 ? std::min(position, own) : position;
    }
    for (Access& access : plan_.accesses) {
      if (group.members.contains(access.instruction) && (access.position != 0 || is(group.leader, Opcode::Store))) {
        access.position = position;
      }
    }
  }
  return true;
}

}  // namespace passlens::vectorize
