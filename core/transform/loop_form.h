// The forms in which loops are easy to change.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

// Gives each reducible loop a preheader, which only jumps to it, and one latch; and makes each loop's exit blocks
// reachable from that loop alone. Edges that cannot be split are left as they are. Unreachable blocks go.
bool canonicalizeLoops(Function& function, PassContext& context);

struct LoopEntrance {
  BlockId preheader;
  BlockId latch;

  explicit operator bool() const { return preheader && latch; }
};

// No ids unless the header has just these two edges. `contains` says whether a block is in the loop.
template <typename Contains>
LoopEntrance findEntrance(const Function& function, BlockId header, Contains contains) {
  LoopEntrance entrance;
  if (function[header].predecessorCount == 2) {
    for (const BlockId source : function.predecessors(header)) {
      (contains(source) ? entrance.latch : entrance.preheader) = source;
    }
  }
  return entrance && function.opcode(function.terminator(entrance.preheader)) == Opcode::Jump ? entrance
                                                                                              : LoopEntrance();
}

inline LoopEntrance findEntrance(const Function& function, const LoopForest& loops, LoopId loop) {
  return loops[loop].irreducible
             ? LoopEntrance()
             : findEntrance(function, loops[loop].header, [&](BlockId block) { return loops.contains(loop, block); });
}

}  // namespace passlens
