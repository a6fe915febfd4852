// Idioms get their shorter forms, a branch on two conditions becomes two branches, a square root leaves the library
// call to negative numbers, work moves down to the rarer block that wants it, and a loop's next values are computed
// once the old ones are done with.
#include "core/machine/prepare.h"

#include "core/analysis/conditions.h"
#include "core/description/machine_description.h"
#include "core/ir/library.h"
#include "core/legalize/vector_idioms.h"
#include "core/machine/scalar_idioms.h"
#include "core/machine/store_merging.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class Preparer : Editor {
 public:
  Preparer(Function& function, PassContext& context, const MachineDescription& machine)
      : Editor(function, context),
        machine_(machine),
        idioms_(function, context, machine),
        merger_(function, context, machine) {}

  bool run() {
    changed_ = removeUnreachableBlocks();
    for (const BlockId block : function_.blocks()) {
      shortenIdioms(block);
      splitConditions(block);
    }
    // From the end, so that splitting a block moves each instruction once.
    for (size_t index = floatCalls_.size(); index-- > 0;) {
      inlineSquareRoot(floatCalls_[index]);
    }
    for (const ValueId call : lastCopies_) {
      jumpToLibrary(call);
    }
    if (!lastCopies_.empty()) {
      removeUnreachableBlocks();
    }
    if (function_.blockCount() > 1) {
      moveWork();
    }
    for (const ValueId remainder : remainders_) {
      changed_ |= function_.isInstruction(remainder) && idioms_.shareDivision(remainder);
    }
    return changed_ || merger_.changed;
  }

 private:
  static constexpr uint32_t kMostUsers = 8;

  // It also lists what the later steps work on.
  void shortenIdioms(BlockId block) {
    for (const ValueId value : function_.instructions(block)) {
      switch (opcode(value)) {
        case Opcode::Store:
          merger_.takeStore(value);
          break;
        case Opcode::URem:
        case Opcode::SRem:
          changed_ |= idioms_.testDivisibility(value);
          remainders_.push_back(value);
          break;
        case Opcode::And:
        case Opcode::Or:
        case Opcode::Select:
          changed_ |= typeOf(value) == kI1 && idioms_.testMembership(value);
          break;
        case Opcode::Call:
          if (typeOf(value) == kFloat || typeOf(value) == kDouble) {
            floatCalls_.push_back(value);
          } else if (function_[value].next == terminator(block) && isBulkAccess(value)) {
            lastCopies_.push_back(value);
          }
          [[fallthrough]];
        default:
          if (!isPure(opcode(value))) {
            merger_.endRun();
          }
      }
    }
  }

  // Nothing in the frame can be what a callee is given.
  bool hasNoFrame() {
    if (!hasNoFrame_) {
      hasNoFrame_ = true;
      for (ValueId value(0); value.index < function_.valueLimit(); ++value.index) {
        const bool isCopied = is(value, Opcode::Argument) && parameterAttribute(value, Attribute::ByVal) != nullptr;
        hasNoFrame_ = *hasNoFrame_ && !is(value, Opcode::Alloca) && !isCopied;
      }
    }
    return *hasNoFrame_;
  }

  // A copy or a fill becomes a call only in the legalizer, which is too late for `tailcallelim`.
  void jumpToLibrary(ValueId call) {
    const ValueId last = function_[call].next;
    const ValueId exit = is(last, Opcode::Jump) ? function_[function_.successor(last, 0)].first : last;
    const ValueId length = function_.callArgument(call, 2);
    if (!is(exit, Opcode::Return) || function_.resultType() != kVoid ||
        (isNumber(length) && number(length) <= machine_.inlineCopyBytes) ||
        function_.global().callingConvention == kTailConvention || !hasNoFrame()) {
      return;
    }
    function_[call].flags |= kTail;
    if (exit != last) {
      Builder(function_, last).emit({.opcode = Opcode::Return}, {});
      function_.erase(last);
    }
    changed_ = applied(lineOf(call), "the last copy or fill becomes a jump to the library");
  }

  void moveWork() {
    const std::span<const BlockId> order = context_.graph().reversePostorder();
    for (size_t index = order.size(); index-- > 0;) {
      sinkToUsers(order[index]);
    }
    lastUse_.assign(function_.valueLimit());
    for (const BlockId block : order) {
      delayNextValues(block);
    }
  }

  void splitConditions(BlockId first) {
    // Each split searches the phis of both targets.
    constexpr uint32_t kWidestJoin = 256;
    for (SmallVector<BlockId> pending{first}; !pending.empty();) {
      const BlockId block = pending.back();
      pending.pop_back();
      const ValueId branch = terminator(block);
      if (is(branch, Opcode::Branch) && isNot(leftOf(branch))) {
        invertBranch(branch);
        changed_ = true;
      }
      if (!is(branch, Opcode::Branch) || blockOf(leftOf(branch)) != block || !function_.hasOneUse(leftOf(branch))) {
        continue;
      }
      const ValueId both = leftOf(branch);
      const bool isAnd = static_cast<bool>(secondCondition(function_, both, true));
      const ValueId second = secondCondition(function_, both, isAnd);
      const BlockId onward = function_.successor(branch, isAnd ? 0 : 1);
      BlockId shared = function_.successor(branch, isAnd ? 1 : 0);
      if (!isLocal(second) || onward == shared ||
          function_[onward].predecessorCount + function_[shared].predecessorCount > kWidestJoin) {
        continue;
      }
      // A long chain of tests needs its phis' copies only once.
      if (is(function_[shared].first, Opcode::Phi) && secondCondition(function_, leftOf(both), isAnd) &&
          canSplitEdge(block, shared)) {
        shared = splitEdge(block, shared, ".either");
      }
      const BlockId rest = function_.createBlock(derivedName(function_[block].name, isAnd ? ".and" : ".or"), block);
      const ValueId later = function_.clone(branch, Function::atEnd(rest));
      function_.setOperand(later, 0, second);
      function_.setOperand(branch, 0, leftOf(both));
      function_.setSuccessor(branch, isAnd ? 0 : 1, rest);
      function_.erase(both);
      if (blockOf(second) == block && isPure(opcode(second)) && function_.hasOneUse(second)) {
        function_.move(second, function_.before(later));
      }
      renamePredecessor(onward, block, rest);
      for (const ValueId phi : function_.phis(shared)) {
        function_.addIncoming(phi, function_.incomingValueFor(phi, block), rest);
      }
      changed_ = applied(lineOf(branch), "split a branch on two conditions into two branches");
      pending.push_back(block);
      pending.push_back(rest);
    }
  }

  // The library is needed only to set `errno`.
  void inlineSquareRoot(ValueId call) {
    const TypeId type = typeOf(call);
    if (!is(call, Opcode::Call) || (machine_.legalFloats & typeBit(type)) == 0) {
      return;
    }
    if (libraryCallee(function_, call) != (type == kFloat ? "sqrtf" : "sqrt") ||
        function_.callArgumentCount(call) != 1 || typeOf(operand(call, 1)) != type ||
        function_.hasAttribute(Attribute::StrictFp)) {
      return;
    }
    const BlockId block = blockOf(call);
    const BlockId rest = splitBlockBefore(function_[call].next, ".rooted");
    const BlockId negative = splitBlockBefore(call, ".negative");
    Builder builder(function_, call);
    const ValueId merged = builder.phi(rest, type);
    function_.replaceAllUses(call, merged);
    function_.erase(terminator(block));
    builder.setPosition(Function::atEnd(block));
    function_.addIncoming(merged, builder.intrinsic(Intrinsic::Sqrt, type, {operand(call, 1)}), block);
    function_.addIncoming(merged, call, negative);
    builder.branch(builder.compare(Predicate::FOlt, operand(call, 1), constants_.zero(type)), negative, rest);
    CallInfo info = function_.callInfo(call);
    AttributeList attributes = module_.attributes.list(info.attributes);
    attributes.function = module_.attributes.with(attributes.function, {.kind = Attribute::Cold});
    info.attributes = module_.attributes.internList(attributes);
    function_[call].detail = module_.internCallInfo(info);
    changed_ = applied(lineOf(call), "{} is now called only for a negative number", leftOf(call));
  }

  // The one block that uses a value, or no id.
  BlockId soleUsingBlock(ValueId value) const {
    BlockId home;
    uint32_t count = 0;
    for (const UseId use : function_.uses(value)) {
      if (++count > kMostUsers || (home && home != function_.blockOfUse(use))) {
        return {};
      }
      home = function_.blockOfUse(use);
    }
    return home;
  }

  // Only a short way, or with one operand, since the operands then live longer in its place.
  void sinkToUsers(BlockId block) {
    const LoopForest& loops = context_.loops();
    for (ValueId earlier = function_[terminator(block)].previous; earlier;) {
      const ValueId value = std::exchange(earlier, function_[earlier].previous);
      const BlockId home = isPure(opcode(value)) ? soleUsingBlock(value) : BlockId();
      if (!home || home == block || loops.loopOf(home) != loops.loopOf(block)) {
        continue;
      }
      const bool isNear = function_.singlePredecessor(home) == block;
      const bool hasOneOperand =
          function_.operandCount(value) == 1 || (function_.operandCount(value) == 2 && isConstant(rightOf(value)));
      const Position position = function_.firstInsertionPoint(home);
      if ((isNear || (hasOneOperand && context_.frequency().ofBlock(home) < context_.frequency().ofBlock(block))) &&
          position.before) {
        function_.move(value, position);
        changed_ = true;
      }
    }
  }

  bool isNextValue(ValueId value) const {
    if ((!is(value, Opcode::Add) && !is(value, Opcode::Sub) && !is(value, Opcode::GetElementPtr)) ||
        !isLocal(leftOf(value))) {
      return false;
    }
    uint32_t count = 0;
    for (const ValueId user : function_.users(value)) {
      if (is(user, Opcode::Phi) || ++count > kMostUsers) {
        return count <= kMostUsers;
      }
    }
    return false;
  }

  // Selection makes a comparison at its branch, and an addressing mode reads the parts of its address.
  void findLastUses(BlockId block) {
    const ValueId last = terminator(block);
    if (is(last, Opcode::Branch) && isSoleUse(leftOf(last), Opcode::ICmp) && blockOf(leftOf(last)) == block) {
      moveBefore(leftOf(last), last);
    }
    for (ValueId user = function_.firstNonPhi(block); user; user = function_[user].next) {
      for (const ValueId source : function_.operands(user)) {
        if (isLocal(source)) {
          lastUse_[source] = user;
        }
        for (uint32_t side = 0; side < 2 && is(source, Opcode::GetElementPtr) && isAccess(user); ++side) {
          if (side < function_.operandCount(source) && isLocal(operand(source, side))) {
            lastUse_[operand(source, side)] = user;
          }
        }
      }
    }
  }

  // A value that a phi takes can share its operand's register if it comes after that operand's last use. A counter's
  // step goes as late as it can, where it may set the flags for the branch or be part of an access.
  void delayNextValues(BlockId block) {
    findLastUses(block);
    SmallVector<ValueId, kMostUsers> held;
    const auto release = [&](ValueId before, auto isDue) {
      for (uint32_t index = 0; index < held.size();) {
        if (isDue(held[index])) {
          moveBefore(held[index], before);
          held.erase(index);
        } else {
          ++index;
        }
      }
    };
    const auto isCounterStep = [&](ValueId step) { return is(leftOf(step), Opcode::Phi) && isConstant(rightOf(step)); };
    for (const ValueId value : function_.instructions(block)) {
      const bool isLast =
          value == terminator(block) || (is(value, Opcode::ICmp) && function_[value].next == terminator(block));
      const auto isUsed = [&](ValueId step) { return function_.copyOperands(value).contains(step); };
      release(value, [&](ValueId step) { return isLast && !isUsed(step); });
      release(value, isUsed);
      if (held.size() < kMostUsers && isNextValue(value) &&
          (isCounterStep(value) || lastUse_[leftOf(value)] != value)) {
        held.push_back(value);
      } else if (!isLast) {
        release(function_[value].next,
                [&](ValueId step) { return !isCounterStep(step) && lastUse_[leftOf(step)] == value; });
      }
    }
  }

  void moveBefore(ValueId value, ValueId place) {
    if (function_[value].next != place) {
      function_.move(value, function_.before(place));
      changed_ = true;
    }
  }

  const MachineDescription& machine_;
  ScalarIdioms idioms_;
  StoreMerger merger_;
  std::vector<ValueId> floatCalls_;
  std::vector<ValueId> lastCopies_;
  std::vector<ValueId> remainders_;
  std::optional<bool> hasNoFrame_;
  bool changed_ = false;
  IdVector<ValueId, ValueId> lastUse_;
};

}  // namespace

bool prepareForSelection(Function& function, const Target& target, PassContext& context) {
  const MachineDescription& machine = target.description;
  const bool changed = Preparer(function, context, machine).run();
  const bool hasVectors = machine.legalVectorElements != 0 && legalize::hasVectors(function);
  return (hasVectors && legalize::recognizeVectorIdioms(function, machine, context)) || changed;
}

}  // namespace passlens
