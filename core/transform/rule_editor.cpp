#include "core/transform/rule_editor.h"

#include "core/transform/expressions.h"

namespace passlens {

ValueId RuleEditor::applyRules(ValueId value, rules::Selection selection, ValueFacts* facts) {
  const Opcode kind = opcode(value);
  if (!book_.hasRulesFor(kind) || (kind == Opcode::Call && !isArithmeticIntrinsic(function_.intrinsic(value)))) {
    return {};
  }
  rules::Matcher matcher(function_, facts);
  const rules::Rule* rule = book_.findMatch(matcher, function_, value, selection);
  if (rule == nullptr) {
    return {};
  }
  lastRule_ = rule;
  const uint32_t firstNew = function_.valueLimit();
  const ValueId result = matcher.build();
  if (context_.remarks().enabled) [[unlikely]] {
    const auto shape = [&](ValueId part) -> std::optional<uint32_t> {
      for (uint32_t place = 0; place < rule->patternSize; ++place) {
        if (rule->nodes[place].kind == rules::NodeKind::Instruction && matcher.matched(place) == part) {
          return rule->nodes[place].flags;
        }
      }
      return part.index >= firstNew ? std::optional(0U) : std::nullopt;
    };
    announce(rule->name, value, spellExpression(function_, value, shape), spellExpression(function_, result, shape));
  }
  return result;
}

void RuleEditor::keepText(ValueId value) {
  if (context_.remarks().enabled) [[unlikely]] {
    keptText_ = spellExpression(function_, value);
  }
}

void RuleEditor::announce(Rewrite rewrite, ValueId value, ValueId result, uint32_t firstNew) {
  const auto isNew = [&](ValueId part) { return part.index >= firstNew ? std::optional(0U) : std::nullopt; };
  const std::string after = result == nothing() ? ""
                            : result == value   ? spellExpression(function_, value)
                                                : spellExpression(function_, result, isNew);
  announce(rules::nameOf(rewrite), value, result == value ? keptText_ : spellExpression(function_, value), after);
}

void RuleEditor::announce(std::string_view name, ValueId value, const std::string& before, const std::string& after) {
  // What a pass has only just made, and nothing uses yet, was never seen.
  if (function_.hasUses(value) || typeOf(value) == kVoid) {
    context_.remarks().applied(lineOf(value), [&] {
      return "`" + before + (after.empty() ? "` is gone" : "` became `" + after + "`") +
             (explain_ ? explain_(value) : "") + " (" + std::string(name) + ")";
    });
  }
}

ValueId RuleEditor::foldByFacts(ValueId value, ValueFacts& facts) {
  if (is(value, Opcode::ICmp)) {
    return attempt(Rewrite::KnownComparison, value, [&] {
      const std::optional<bool> answer = facts.compare(predicateOf(value), leftOf(value), rightOf(value));
      return answer ? numberLike(value, *answer ? 1 : 0) : ValueId();
    });
  }
  const bool isComputed = isIntegerBinary(opcode(value)) || isIntegerResize(opcode(value)) ||
                          isCheapIntegerIntrinsic(function_.intrinsic(value));
  return attempt(Rewrite::KnownValue, value, [&] {
    const Facts known = isComputed ? facts.of(value) : Facts();
    return known.isExact() ? numberLike(value, known.least) : ValueId();
  });
}

ValueId RuleEditor::dropOverflowCheck(ValueId value, ValueFacts& facts) {
  const ValueId call = leftOf(value);
  if (!isOverflowIntrinsic(function_.intrinsic(call))) {
    return {};
  }
  return attempt(Rewrite::CannotOverflow, value, [&] {
    const auto [kind, isSigned, saturates] = checkedArithmeticOf(function_.intrinsic(call));
    const ValueId left = operand(call, 1);
    const ValueId right = operand(call, 2);
    const Facts ofLeft = facts.of(left);
    const bool fits = cannotWrap(kind, isSigned, ofLeft, facts.of(right)) ||
                      (kind == Opcode::Sub && !isSigned && facts.compare(Predicate::Uge, left, right) == true);
    if (module_.indices(function_[value].detail)[0] == 1) {
      return fits ? constants_.zero(typeOf(value)) : ValueId();
    }
    const uint32_t flag = isSigned ? kNoSignedWrap : kNoUnsignedWrap;
    return function_.hasOneUse(call) ? Builder(function_, value).binary(kind, left, right, fits ? flag : 0) : ValueId();
  });
}

}  // namespace passlens
