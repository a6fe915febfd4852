// Removes a loop that has no effect, hands on nothing and is sure to end, because it is counted or must make progress.
#include <algorithm>

#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class LoopDeleter : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  std::string_view refusal() const override { return "not deleted"; }

  // Whether it makes no difference by which of them the loop is left.
  bool areAlike(std::span<const Edge> exits) const {
    return std::all_of(exits.begin(), exits.end(), [&](Edge exit) {
      if (exit.to != exits[0].to) {
        return false;
      }
      for (const ValueId phi : function_.phis(exit.to)) {
        if (function_.incomingValueFor(phi, exit.from) != function_.incomingValueFor(phi, exits[0].from)) {
          return false;
        }
      }
      return true;
    });
  }

  bool visitLoop() override {
    if (const ValueId effect = findEffect()) {
      return refuseWith([&] { return accessInWords(function_, effect) + " has an effect"; });
    }
    const std::vector<Edge> exits = findExits();
    if (exits.empty()) {
      return refuse("it has no exit");
    }
    const bool functionEnds =
        function_.hasAttribute(Attribute::MustProgress) || function_.hasAttribute(Attribute::WillReturn);
    const bool mustProgress = functionEnds || hint("llvm.loop.mustprogress");
    if (!functionEnds && !innerLoopsEnd()) {
      return refuse("a loop within it may never end");
    }
    if (const std::optional<ExitTest> test = mustProgress ? std::nullopt : recurrences_->findExitTest();
        !mustProgress && !(test && (test->isCertain() || exits.size() == 1))) {
      return refuse("it may never end, since it has neither a trip count nor `mustprogress`");
    }
    finite_.insert(header_);
    if (const std::vector<ValueId> results = findResults(); !results.empty()) {
      return refuse("{} is used after it", results[0]);
    }
    if (!areAlike(exits)) {
      return refuse("it chooses between its exits");
    }
    bypass(exits[0]);
    return report(mustProgress ? "deleted the loop at {}, which has no effect and must end"
                               : "deleted the loop at {}, which has no effect and is counted",
                  asValue(header_));
  }
};

}  // namespace

bool deleteLoops(Function& function, PassContext& context) {
  return LoopDeleter(function, context).run();
}

}  // namespace passlens
