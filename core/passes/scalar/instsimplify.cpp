// Applies only the rules whose result is a constant or a value that is at hand, so it never makes an instruction.
#include "core/passes/passes.h"
#include "core/transform/rule_editor.h"

namespace passlens {

bool simplifyInstructions(Function& function, PassContext& context) {
  RuleEditor editor(function, context);
  ValueFacts facts(function);
  bool changed = false;
  for (const BlockId block : context.graph().reversePostorder()) {
    for (const ValueId value : function.instructions(block)) {
      ValueId result = editor.simplifyByHand(value);
      result = result ? result : editor.applyRules(value, rules::Selection::MakingNothing, &facts);
      result = result ? result : editor.foldByFacts(value, facts);
      if (result && result != value) {
        function.replaceAllUses(value, result);
        editor.eraseIfDead(value);
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace passlens
