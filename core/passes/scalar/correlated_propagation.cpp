// Uses what the branches above an instruction say of its operands: it decides comparisons, such as bounds checks, drops
// cases that cannot be taken, and applies the rules that ask for ranges. What cannot wrap here is marked so.
#include "core/analysis/point_facts.h"
#include "core/passes/passes.h"
#include "core/transform/expressions.h"
#include "core/transform/rule_editor.h"

namespace passlens {
namespace {

class CorrelationPropagator : RuleEditor {
 public:
  CorrelationPropagator(Function& function, PassContext& context)
      : RuleEditor(function, context), dominators_(context.dominators()), facts_(function, dominators_) {
    explain_ = [this](ValueId value) { return explain(value); };
  }

  bool run() {
    for (const BlockId block : dominators_.preorder()) {
      facts_.enter(block);
      for (const ValueId instruction : function_.instructions(block)) {
        visit(instruction);
      }
      facts_.leave(block);
    }
    for (const auto& [branch, value] : deadCases_) {
      dropCase(branch, value);
    }
    if (decidesBranches_) {
      tidyFlow();
    }
    return changed_;
  }

 private:
  std::string explain(ValueId value) {
    const ValueId subject = is(value, Opcode::ExtractValue) ? leftOf(value) : value;
    for (const ValueId source : function_.operands(subject)) {
      if (const PointFacts::Relation* known = facts_.relationOf(source)) {
        const auto& [predicate, left, right] = known->comparison;
        return ", where line " + std::to_string(known->line) + " shows that `" +
               spellComparison(function_, predicate, left, right) + "`";
      }
    }
    for (const ValueId source : function_.operands(subject)) {
      if (const std::string range = isLocal(source) ? facts_.of(source).describeRange() : ""; !range.empty()) {
        return ", where " + spellName(function_, source) + " is " + range;
      }
    }
    return "";
  }

  ValueId chooseArm(ValueId select) {
    return attempt(Rewrite::KnownValue, select, [&] {
      const ValueId test = leftOf(select);
      const Facts truth = facts_.of(test);
      return truth.isExact() ? operand(select, truth.least != 0 ? 1 : 2) : ValueId();
    });
  }

  ValueId findSoleValue(ValueId phi) {
    return attempt(Rewrite::KnownValue, phi, [&] {
      const Facts known = isSmallInteger(typeOf(phi)) ? facts_.of(phi) : Facts();
      return known.isExact() ? numberLike(phi, known.least) : ValueId();
    });
  }

  void visit(ValueId value) {
    const Opcode kind = opcode(value);
    ValueId result;
    if (kind == Opcode::ICmp) {
      result = foldByFacts(value, facts_);
    } else if (kind == Opcode::Select) {
      result = chooseArm(value);
    } else if (kind == Opcode::Phi) {
      result = findSoleValue(value);
    } else if (kind == Opcode::ExtractValue) {
      result = dropOverflowCheck(value, facts_);
    } else if (kind == Opcode::Switch) {
      findDeadCases(value);
    } else if (kind == Opcode::Branch) {
      decideEntries(value);
    } else if (isWrappingArithmetic(kind)) {
      markAsNotWrapping(value);
    } else if (kind == Opcode::SExt || kind == Opcode::Call || isIntegerBinary(kind)) {
      result = applyRules(value, rules::Selection::NeedingFacts, &facts_);
    }
    if (!result) {
      facts_.pass(value);
      return;
    }
    if (function_.isInstruction(result) && !function_.hasUses(result)) {
      function_[result].name = function_[value].name;
    }
    decidesBranches_ |= isConstant(result) && typeOf(result) == kI1;
    function_.replaceAndErase(value, result);
    changed_ = true;
  }

  // A branch's condition is known on each of its edges.
  void decideEntries(ValueId branch) {
    const ValueId condition = leftOf(branch);
    const BlockId ifTrue = function_.successor(branch, 0);
    if (blockOf(condition) != blockOf(branch) || ifTrue == function_.successor(branch, 1) ||
        !book_.allows(Rewrite::KnownValue)) {
      return;
    }
    for (const UseId use : function_.uses(condition)) {
      const ValueId phi = function_[use].user;
      if (is(phi, Opcode::Phi) && function_.blockOfUse(use) == blockOf(branch)) {
        const bool truth = blockOf(phi) == ifTrue;
        function_.setUse(use, constants_.boolean(truth));
        changed_ = applied(lineOf(branch),
                           truth ? "{} is true on the edge that it takes to a phi (known-value)"
                                 : "{} is false on the edge that it takes to a phi (known-value)",
                           condition);
      }
    }
  }

  void markAsNotWrapping(ValueId value) {
    constexpr uint32_t kBoth = kNoSignedWrap | kNoUnsignedWrap;
    const ValueId left = leftOf(value);
    const ValueId right = rightOf(value);
    if (has(value, kBoth) || !facts_.relationOf(left) || !book_.allows(Rewrite::CannotOverflow)) {
      return;
    }
    const Facts ofLeft = facts_.of(left);
    const Facts ofRight = facts_.of(right);
    const bool isUnsignedSafe = cannotWrap(opcode(value), false, ofLeft, ofRight) ||
                                (is(value, Opcode::Sub) && facts_.compare(Predicate::Uge, left, right) == true);
    const uint32_t flags =
        (isUnsignedSafe ? kNoUnsignedWrap : 0) | (cannotWrap(opcode(value), true, ofLeft, ofRight) ? kNoSignedWrap : 0);
    if (flags != 0) {
      context_.remarks().applied(lineOf(value), [&] {
        return "`" + spellExpression(function_, value) + "` is marked " +
               (flags == kBoth   ? "nuw and nsw"
                : isUnsignedSafe ? "nuw"
                                 : "nsw") +
               explain(value) + " (cannot-overflow)";
      });
      function_[value].flags |= flags;
      function_[value].isSettled = 0;
      changed_ = true;
    }
  }

  void findDeadCases(ValueId branch) {
    const Facts subject = facts_.of(leftOf(branch));
    for (uint32_t index = function_.caseCount(branch); subject.width != 0 && index-- > 0;) {
      const ValueId tested = function_.caseValue(branch, index);
      if (isNumber(tested) && !subject.allows(number(tested))) {
        context_.remarks().applied(lineOf(branch), [&] {
          return "the case " + spellName(function_, tested) + " cannot be taken" + explain(branch);
        });
        deadCases_.emplace_back(branch, index);
      }
    }
  }

  // The last case takes its place, so they go from the last.
  void dropCase(ValueId branch, uint32_t index) {
    const uint32_t last = function_.operandCount(branch) - 2;
    removePhiEntries(blockOf(branch), function_.successor(branch, index + 1));
    function_.setOperand(branch, (index * 2) + 2, operand(branch, last));
    function_.setOperand(branch, (index * 2) + 3, operand(branch, last + 1));
    function_.truncateOperands(branch, last);
    function_[branch].attachments = {};
    changed_ = decidesBranches_ = true;
  }

  const DominatorTree& dominators_;
  PointFacts facts_;
  std::vector<std::pair<ValueId, uint32_t>> deadCases_;
  bool decidesBranches_ = false;
  bool changed_ = false;
};

}  // namespace

bool propagateCorrelations(Function& function, PassContext& context) {
  return CorrelationPropagator(function, context).run();
}

}  // namespace passlens
