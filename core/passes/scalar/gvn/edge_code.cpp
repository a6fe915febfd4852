#include "core/passes/scalar/gvn/edge_code.h"

namespace passlens {

bool EdgeCode::canHold(Edge edge, const DominatorTree& dominators) const {
  return !isSplit(edge.from) ||
         (isPlainJump(opcode(terminator(edge.from))) && !function_.hasAttribute(Attribute::OptimizeSize) &&
          dominators.preorderIndex(edge.from) < dominators.preorderIndex(edge.to));
}

bool EdgeCode::startsItsBlock(ValueId instruction) const {
  uint32_t budget = 96;
  for (ValueId earlier = function_[instruction].previous; earlier; earlier = function_[earlier].previous) {
    if (--budget == 0 || mayNotReachNext(function_, earlier)) {
      return false;
    }
  }
  return true;
}

ValueId EdgeCode::copyOnto(Edge edge, ValueId instruction) {
  const ValueId copy = function_.clone(instruction, function_.before(terminator(edge.from)));
  if (isSplit(edge.from)) {
    waiting_.push_back({edge, copy});
  }
  return copy;
}

void EdgeCode::adoptBefore(Edge edge, ValueId after, ValueId copy) {
  if (!isSplit(edge.from)) {
    return;
  }
  waiting_.pop_back();
  for (ValueId made = after ? function_[after].next : function_[edge.from].first; made != function_[copy].next;
       made = function_[made].next) {
    waiting_.push_back({edge, made});
  }
}

void EdgeCode::finish() {
  IntegerMap<BlockId> middles;
  for (const auto& [edge, instruction] : waiting_) {
    BlockId& middle = middles[pairKey(edge.from.index, edge.to.index)];
    middle = middle ? middle : splitEdge(edge.from, edge.to, ".pre");
    function_.move(instruction, function_.before(terminator(middle)));
  }
}

}  // namespace passlens
