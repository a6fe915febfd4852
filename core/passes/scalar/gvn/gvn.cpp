// Removes computations and loads whose results are at hand. It walks the dominator tree with a table of expressions and
// of the conditions that hold; then it takes what is at hand on all paths but one.
#include "core/analysis/conditions.h"
#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/passes/scalar/gvn/loads.h"
#include "core/passes/scalar/gvn/partial_redundancy.h"
#include "core/transform/editor.h"
#include "core/transform/simplify.h"

namespace passlens {
namespace {

class ValueNumberer : Editor {
 public:
  using Editor::Editor;

  bool run() {
    const bool pruned = removeUnreachableBlocks();
    dominators_ = &context_.dominators();
    EdgeCode edgeCode(function_, context_);
    LoadEliminator loads(function_, context_, edgeCode);
    for (const BlockId block : dominators_->preorder()) {
      learnFromEdge(block);
      loads.enter(block);
      for (const ValueId instruction : function_.instructions(block)) {
        visit(instruction, loads);
      }
    }
    changed_ |= removePartialRedundancy(function_, context_, table_, edgeCode);
    edgeCode.finish();
    return changed_ || pruned;
  }

 private:
  static constexpr uint32_t kMostUses = 96;
  static constexpr uint32_t kMostSelects = 8;

  // A condition with this truth wherever the block dominates. The facts about one value form a list; 0 ends it.
  struct Fact {
    BlockId block;
    ValueId condition;
    bool truth = false;
    uint32_t earlier = 0;
  };

  void noteFact(BlockId block, ValueId condition, bool truth) {
    for (uint32_t side = 0; side < 2 && is(condition, Opcode::ICmp); ++side) {
      if (const ValueId subject = operand(condition, side); isLocal(subject) && !function_.hasOneUse(subject)) {
        uint32_t& latest = latestFact_.grownTo(subject);
        facts_.push_back({block, condition, truth, latest});
        latest = static_cast<uint32_t>(facts_.size()) - 1;
      }
    }
  }

  std::optional<bool> knownTruth(ValueId comparison) {
    constexpr uint32_t kMostFacts = 6;
    uint32_t link = latestFact_.lookup(leftOf(comparison));
    for (uint32_t count = 0; link != 0 && count < kMostFacts; ++count, link = facts_[link].earlier) {
      const Fact& fact = facts_[link];
      if (dominators_->dominates(fact.block, blockOf(comparison))) {
        if (const std::optional<bool> truth = impliedTruth(function_, fact.condition, fact.truth, comparison)) {
          return truth;
        }
      }
    }
    return truthOnEveryWayIn(comparison);
  }

  // A test of a phi has the answer that both its edges give, as when a loop's guard and latch check its counter.
  std::optional<bool> truthOnEveryWayIn(ValueId comparison) {
    const ValueId phi = leftOf(comparison);
    const ValueId bound = rightOf(comparison);
    if (!is(phi, Opcode::Phi) || function_.incomingCount(phi) != 2 || typeOf(comparison) != kI1 ||
        (blockOf(bound) && dominators_->dominates(blockOf(phi), blockOf(bound)))) {
      return std::nullopt;
    }
    const auto onEdge = [&](uint32_t index) {
      return truthOnEdge(function_, function_.incomingBlock(phi, index), blockOf(phi),
                         {predicateOf(comparison), function_.incomingValue(phi, index), bound});
    };
    const std::optional<bool> first = onEdge(0);
    return first && first == onEdge(1) ? first : std::nullopt;
  }

  void learnFromEdge(BlockId block) {
    constexpr uint32_t kDeepestPart = 2;
    const BlockId source = function_.singlePredecessor(block);
    const ValueId branch = source ? terminator(source) : ValueId();
    if (is(branch, Opcode::Branch)) {
      learn(block, leftOf(branch), function_.successor(branch, 0) == block, kDeepestPart);
    }
  }

  // Below an edge, its condition is known, and so are the selects on it and a value that was found equal to a number.
  void learn(BlockId block, ValueId condition, bool truth, uint32_t depth) {
    if (const ValueId second = depth != 0 ? secondCondition(function_, condition, truth) : ValueId()) {
      learn(block, leftOf(condition), truth, depth - 1);
      learn(block, second, truth, depth - 1);
    }
    if (isNot(condition) && depth != 0) {
      learn(block, leftOf(condition), !truth, depth - 1);
    }
    if (!isLocal(condition)) {
      return;
    }
    noteFact(block, condition, truth);
    SmallVector<ValueId, 8> users;
    for (const ValueId user : function_.users(condition)) {
      if (users.size() == kMostSelects) {
        break;
      }
      users.push_back(user);
    }
    for (const ValueId user : users) {
      if (is(user, Opcode::Select) && leftOf(user) == condition) {
        replaceBelow(block, user, operand(user, truth ? 1 : 2));
      }
    }
    if (!function_.hasOneUse(condition)) {
      replaceBelow(block, condition, constants_.boolean(truth));
    }
    if (isWithNumber(condition, Opcode::ICmp) && predicateOf(condition) == (truth ? Predicate::Eq : Predicate::Ne)) {
      replaceBelow(block, leftOf(condition), rightOf(condition));
    }
  }

  void replaceBelow(BlockId block, ValueId value, ValueId replacement) {
    if (!isLocal(value)) {
      return;
    }
    uint32_t budget = kMostUses;
    bool isReplaced = false;
    for (const UseId use : function_.uses(value)) {
      if (--budget == 0) {
        break;
      }
      // In a phi, the value may be in its register already, which a constant is not.
      if (dominators_->dominates(block, function_.blockOfUse(use)) &&
          (typeOf(value) == kI1 || is(value, Opcode::Select) || !is(function_[use].user, Opcode::Phi))) {
        function_.setUse(use, replacement);
        isReplaced = true;
      }
    }
    if (isReplaced) {
      changed_ = true;
      context_.remarks().applied(lineOf(block), [&] {
        return "from " + nameInWords(function_, asValue(block)) + " on, " + nameInWords(function_, value) + " is " +
               nameInWords(function_, replacement);
      });
    }
  }

  bool isExpression(ValueId value) const {
    if (!is(value, Opcode::Call)) {
      return isPure(opcode(value)) || is(value, Opcode::Phi);
    }
    return typeOf(value) != kVoid && typeOf(value) != kToken && !isGuaranteedTailCall(function_, value) &&
           !mayWriteMemory(function_, value) && !isConvergent(function_, value);
  }

  void visit(ValueId value, LoadEliminator& loads) {
    if (const ValueId simpler = simplifyInstruction(function_, context_, value)) {
      function_.replaceAndErase(value, simpler);
      changed_ = true;
      return;
    }
    if (isSimpleAccess(value) || isBulkAccess(value)) {
      changed_ |= loads.visit(value);
      return;
    }
    if (const std::optional<bool> truth = is(value, Opcode::ICmp) ? knownTruth(value) : std::nullopt) {
      changed_ =
          applied(lineOf(value), *truth ? "{} is true, by an earlier test" : "{} is false, by an earlier test", value);
      function_.replaceAndErase(value, constants_.boolean(*truth));
      return;
    }
    if (function_.intrinsic(value) == Intrinsic::Assume) {
      noteFact(blockOf(value), operand(value, 1), true);
    }
    if (!isExpression(value)) {
      return;
    }
    // A leader that does not dominate this block dominates none that is still to come.
    ValueId& leader = table_.slotOf(value);
    if (leader && dominators_->dominates(blockOf(leader), blockOf(value)) &&
        (!is(value, Opcode::Call) || !mayReadMemory(function_, value) || loads.readsTheSame(leader, value))) {
      context_.remarks().applied(lineOf(value), [&] {
        const bool isCopy = lineOf(value) == lineOf(leader) && function_[value].name == function_[leader].name;
        return nameInWords(function_, value) + " repeats " +
               (isCopy ? "its copy in " + nameInWords(function_, asValue(blockOf(leader)))
                       : placedInWords(function_, leader));
      });
      mergeDuplicate(value, leader);
      changed_ = true;
    } else {
      table_.put(leader, value);
    }
  }

  const DominatorTree* dominators_ = nullptr;
  ExpressionTable table_{function_};
  std::vector<Fact> facts_{1};
  IdVector<ValueId, uint32_t> latestFact_;
  bool changed_ = false;
};

}  // namespace

bool numberValues(Function& function, PassContext& context) {
  return ValueNumberer(function, context).run();
}

}  // namespace passlens
