// Makes room on edges for the code that selection puts there.
#include "core/ir/builder.h"
#include "core/machine/lower/lowering.h"
#include "core/support/bit_set.h"

namespace passlens {

namespace {

// A block that jumps to `to`. The caller points the edge and the phis at it.
BlockId createEdgeBlock(Function& function, ValueId terminator, BlockId to) {
  const BlockId middle = function.createBlock({}, function.blockOf(terminator));
  Builder builder(function, terminator);
  builder.setPosition(Function::atEnd(middle));
  builder.jump(to);
  return middle;
}

BlockId splitEdge(Function& function, ValueId terminator, uint32_t successor) {
  const BlockId to = function.successor(terminator, successor);
  const BlockId middle = createEdgeBlock(function, terminator, to);
  function.setSuccessor(terminator, successor, middle);
  for (const ValueId phi : function.phis(to)) {
    function.setIncomingBlock(phi, function.findIncoming(phi, function.blockOf(terminator)), middle);
  }
  return middle;
}

bool isPrivate(const Function& function, BlockId block) {
  return function[block].predecessorCount == 1 && function.phis(block).done() && !function[block].addressTaken;
}

// Setting a constant or two ahead of a branch costs its other way less than a block and a jump would cost this one.
bool takesConstantsEarly(const Function& function, const LoopForest& loops, BlockId from, BlockId to) {
  constexpr uint32_t kMostConstants = 2;
  constexpr uint32_t kWidestJoin = 8;
  const ValueId branch = function.terminator(from);
  if (function.successor(branch, 0) == function.successor(branch, 1) || loops.loopOf(from) || loops.loopOf(to) ||
      function[to].predecessorCount > kWidestJoin) {
    return false;
  }
  uint32_t count = 0;
  for (const ValueId phi : function.phis(to)) {
    if (++count > kMostConstants || !function.constants().isSmallInteger(function.incomingValueFor(phi, from))) {
      return false;
    }
  }
  return true;
}

}  // namespace

void isolateInvokeEdges(Function& function, ValueId invoke) {
  if (!isPrivate(function, function.successor(invoke, 0))) {
    splitEdge(function, invoke, 0);
  }
  const BlockId shared = function.successor(invoke, 1);
  if (isPrivate(function, shared)) {
    return;
  }
  // All the pad's invokes are dealt with at once, and the pad itself becomes a phi of their copies.
  const ValueId pad = function.firstNonPhi(shared);
  SmallVector<ValueId, 8> invokes;
  for (const UseId edge : function.uses(asValue(shared))) {
    invokes.push_back(function[edge].user);
  }
  const ValueId merged = Builder(function, pad).phi(shared, function.type(pad));
  for (const ValueId other : invokes) {
    const BlockId middle = createEdgeBlock(function, other, shared);
    function.setSuccessor(other, 1, middle);
    function.addIncoming(merged, function.clone(pad, function.atStart(middle)), middle);
  }
  for (const ValueId phi : function.phis(shared)) {
    for (uint32_t index = 0; phi != merged && index < function.incomingCount(phi); ++index) {
      function.setIncomingBlock(phi, index,
                                function.successor(function.terminator(function.incomingBlock(phi, index)), 1));
    }
  }
  function.replaceAndErase(pad, merged);
}

void splitEdgesForCopies(Function& function, PassContext& context) {
  const LoopForest& loops = context.loops();
  IdVector<BlockId, BlockId> middleFrom(function.blockLimit());
  for (const BlockId block : loops.order()) {
    if (function.phis(block).done() || function[block].predecessorCount < 2) {
      continue;
    }
    SmallVector<BlockId, 8> sources;
    for (const UseId edge : function.uses(asValue(block))) {
      const ValueId terminator = function[edge].user;
      const BlockId from = function.blockOf(terminator);
      const Opcode kind = function.opcode(terminator);
      if ((kind != Opcode::Branch && kind != Opcode::Switch) ||
          (kind == Opcode::Branch && loops.isHeader(block) && loops.contains(loops.loopOf(block), from))) {
        continue;
      }
      // Where both of a branch's edges lead here, the second follows the first.
      if (kind == Opcode::Branch && context.optLevel > 0 && !middleFrom[from] &&
          takesConstantsEarly(function, loops, from, block)) {
        continue;
      }
      if (!middleFrom[from]) {
        middleFrom[from] = createEdgeBlock(function, terminator, block);
        sources.push_back(from);
      }
      function.setUse(edge, asValue(middleFrom[from]));
    }
    for (const ValueId phi : function.phis(block)) {
      // A source's edges have become one, so its first entry moves and the others go.
      BitSet seen;
      for (uint32_t index = function.incomingCount(phi); !sources.empty() && index-- > 0;) {
        const BlockId middle = middleFrom.lookup(function.incomingBlock(phi, index));
        if (middle && seen.insert(middle.index - middleFrom[sources[0]].index)) {
          function.setIncomingBlock(phi, index, middle);
        } else if (middle) {
          function.removeIncoming(phi, index);
        }
      }
    }
    for (const BlockId from : sources) {
      middleFrom[from] = {};
    }
  }
}

}  // namespace passlens
