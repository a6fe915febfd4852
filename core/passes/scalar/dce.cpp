// Keeps what has an effect and what that depends on, and erases the rest: so cycles of phis die too.
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class DeadCodeEliminator : Editor {
 public:
  using Editor::Editor;

  bool run() {
    BitSet live(function_.valueLimit());
    std::vector<ValueId> pending;
    std::vector<ValueId> doubtful;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        (!isMarker(instruction) && hasSideEffects(function_, instruction) ? pending : doubtful).push_back(instruction);
      }
    }
    while (!pending.empty()) {
      const ValueId instruction = pending.back();
      pending.pop_back();
      for (const ValueId source : function_.operands(instruction)) {
        if (isLocal(source) && live.insert(source)) {
          pending.push_back(source);
        }
      }
    }
    // A lifetime marker lives as long as its slot does.
    std::erase_if(doubtful, [&](ValueId value) { return live.contains(isMarker(value) ? operand(value, 1) : value); });
    for (const ValueId instruction : doubtful) {
      applied(lineOf(instruction), "removed {}, which nothing needs", instruction);
      function_.truncateOperands(instruction, 0);
    }
    for (const ValueId instruction : doubtful) {
      function_.erase(instruction);
    }
    return !doubtful.empty();
  }
};

}  // namespace

bool eliminateDeadCode(Function& function, PassContext& context) {
  return DeadCodeEliminator(function, context).run();
}

}  // namespace passlens
