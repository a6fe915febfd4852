// Moves what every successor of a branch does to the block before it, where it is written once.
#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/passes/scalar/common_code/twins.h"
#include "core/transform/simplify.h"

namespace passlens {
namespace {

class CommonCodeHoister : TwinEditor {
 public:
  using TwinEditor::TwinEditor;

  // From the bottom up, so that what is hoisted can be hoisted again.
  bool run() {
    const std::span<const BlockId> order = context_.graph().reversePostorder();
    for (auto block = order.rbegin(); block != order.rend(); ++block) {
      if (collectArms(*block)) {
        hoistInto(*block);
      }
    }
    return changed_;
  }

 private:
  static constexpr uint32_t kMostArms = 8;
  // How many instructions may stay behind in an arm, above one that is hoisted.
  static constexpr uint32_t kMostSkipped = 12;

  // What the instructions that stay behind may do.
  struct Skipped {
    bool reads = false;
    bool writes = false;
    bool stops = false;
  };

  bool collectArms(BlockId block) {
    const ValueId branch = terminator(block);
    if (!isPlainJump(opcode(branch)) || function_.successorCount(branch) < 2 ||
        function_.successorCount(branch) > kMostArms) {
      return false;
    }
    arms_.clear();
    for (const BlockId arm : function_.successors(block)) {
      if (function_[arm].predecessorCount != 1 || is(function_[arm].first, Opcode::Phi)) {
        return false;
      }
      arms_.push_back(arm);
    }
    return true;
  }

  void skip(Skipped& skipped, ValueId instruction) const {
    if (!isPure(opcode(instruction))) {
      skipped.reads |= mayReadMemory(function_, instruction);
      skipped.writes |= mayWriteMemory(function_, instruction) || is(instruction, Opcode::Alloca);
      skipped.stops |= mayNotReachNext(function_, instruction);
    }
  }

  bool mayPass(ValueId value, const Skipped& skipped) const {
    if (hasSideEffects(function_, value)) {
      return !skipped.reads && !skipped.writes && !skipped.stops;
    }
    return (!skipped.writes || !mayReadMemory(function_, value)) &&
           (!skipped.stops || (isPure(opcode(value)) && isSafeToSpeculate(function_, value)));
  }

  ValueId findTwin(ValueId value, BlockId arm) const {
    Skipped skipped;
    ValueId other = function_[arm].first;
    for (uint32_t count = 0; other && count <= kMostSkipped; ++count, other = function_[other].next) {
      if (isSameKind(value, other) && isSameOperation(function_, value, other)) {
        return mayPass(other, skipped) ? other : ValueId();
      }
      skip(skipped, other);
    }
    return {};
  }

  bool tryToHoist(ValueId value, BlockId block) {
    for (const ValueId source : function_.operands(value)) {
      if (blockOf(source) == arms_[0]) {
        return false;
      }
    }
    SmallVector<ValueId> twins;
    for (uint32_t index = 1; index < arms_.size(); ++index) {
      twins.push_back(findTwin(value, arms_[index]));
      if (!twins.back()) {
        return false;
      }
    }
    context_.remarks().applied(lineOf(value), [&] {
      return "hoisted " + (typeOf(value) == kVoid ? accessInWords(function_, value) : nameInWords(function_, value)) +
             " into " + nameInWords(function_, asValue(block)) + ", since every way on from there has the same";
    });
    function_.move(value, function_.before(terminator(block)));
    for (const ValueId twin : twins) {
      absorb(value, twin);
      function_.replaceAndErase(twin, value);
    }
    return true;
  }

  void hoistInto(BlockId block) {
    Skipped skipped;
    uint32_t count = 0;
    for (const ValueId value : function_.instructions(arms_[0])) {
      if (mayMerge(value) && mayPass(value, skipped) && tryToHoist(value, block)) {
        changed_ = true;
      } else if (++count > kMostSkipped) {
        break;
      } else {
        skip(skipped, value);
      }
    }
  }

  SmallVector<BlockId> arms_;
  bool changed_ = false;
};

}  // namespace

bool hoistCommonCode(Function& function, PassContext& context) {
  return CommonCodeHoister(function, context).run();
}

}  // namespace passlens
