// Removes the hints that only the optimizer reads, and with them what was computed for their sake.
#include "core/passes/passes.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class AssumptionDropper : Editor {
 public:
  using Editor::Editor;

  bool run() {
    std::vector<ValueId> hints;
    std::vector<ValueId> annotated;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId value : function_.instructions(block)) {
        const Intrinsic intrinsic = is(value, Opcode::Call) ? function_.intrinsic(value) : Intrinsic::None;
        if (intrinsic == Intrinsic::Assume || intrinsic == Intrinsic::NoAliasScope) {
          hints.push_back(value);
        } else if (function_[value].attachments) {
          annotated.push_back(value);
        }
      }
    }
    bool dropsScopes = false;
    for (const ValueId hint : hints) {
      const ValueId subject = operand(hint, 1);
      if (function_.intrinsic(hint) == Intrinsic::Assume) {
        applied(lineOf(hint), "removed the assumption that {} holds", subject);
      } else {
        dropsScopes = applied(lineOf(hint), "removed the declaration of an alias scope");
      }
      function_.erase(hint);
      eraseIfDead(subject);
    }
    // Without its declaration, a scope would speak of the whole call of the function.
    for (const ValueId value : annotated) {
      if (dropsScopes && function_.isInstruction(value)) {
        dropAliasScopes(value);
      }
    }
    return !hints.empty();
  }
};

}  // namespace

bool dropAssumptions(Function& function, PassContext& context) {
  return AssumptionDropper(function, context).run();
}

}  // namespace passlens
