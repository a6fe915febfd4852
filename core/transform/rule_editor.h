// The base of passes that apply rules and named rewrites. Each firing is a remark, with the code before and after.
#pragma once

#include <functional>

#include "core/rules/rule_book.h"
#include "core/transform/editor.h"

namespace passlens {

using rules::Rewrite;

// Each method gives what replaces the instruction, or no id. The caller does the replacing.
class RuleEditor : public Editor {
 public:
  RuleEditor(Function& function, PassContext& context)
      : Editor(function, context), book_(context.rules != nullptr ? *context.rules : rules::RuleBook::builtIn()) {}

  ValueId applyRules(ValueId value, rules::Selection selection, ValueFacts* facts);
  // simplify.cpp. These two make no instruction.
  ValueId simplifyByHand(ValueId value);
  ValueId foldByFacts(ValueId value, ValueFacts& facts);
  // For an `extractvalue` from an intrinsic that checks for overflow.
  ValueId dropOverflowCheck(ValueId value, ValueFacts& facts);

 protected:
  // `make` may change the instruction and give that; then `keepText` must have been called for it.
  template <typename Make>
  ValueId attempt(Rewrite rewrite, ValueId value, Make make) {
    const uint32_t firstNew = function_.valueLimit();
    const ValueId result = book_.allows(rewrite) ? make() : ValueId();
    if (result && context_.remarks().enabled) [[unlikely]] {
      announce(rewrite, value, result, firstNew);
    }
    return result;
  }
  void keepText(ValueId value);
  // What a rewrite gives for an instruction without a result that is no longer needed.
  ValueId nothing() const { return constants_.poison(kVoid); }

  const rules::RuleBook& book_;
  // The rule that `applyRules` last applied.
  const rules::Rule* lastRule_ = nullptr;
  // A pass may add to the next remark why its facts hold.
  std::function<std::string(ValueId value)> explain_;

 private:
  void announce(Rewrite rewrite, ValueId value, ValueId result, uint32_t firstNew);
  void announce(std::string_view name, ValueId value, const std::string& before, const std::string& after);

  ValueId simplifyPhi(ValueId phi) const;
  ValueId spreadPoison(ValueId value) const;
  ValueId undoCast(ValueId value) const;
  ValueId findInsertedPart(ValueId value) const;

  std::string keptText_;
};

}  // namespace passlens
