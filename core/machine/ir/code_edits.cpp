#include "core/machine/ir/code_edits.h"

#include "core/support/bit_set.h"

namespace passlens {

uint32_t lineOf(const MachineFunction& code, const MachineInstruction& instruction) {
  return instruction.source ? code.function()[instruction.source].line : code.function().global().line;
}

FlowGraph graphOf(MachineFunction& code) {
  BitSet placed(code.blockLimit());
  for (const BlockId block : code.layout) {
    placed.insert(block);
  }
  FlowGraph graph;
  graph.start();
  for (const BlockId block : IdRange<BlockId>(code.blockLimit())) {
    for (const Operand& edge : placed.contains(block) ? code.edges(block) : std::span<Operand>()) {
      graph.addEdge(edge.asBlock());
    }
    graph.endBlock();
  }
  graph.finish(code.layout[0]);
  return graph;
}

bool removeElided(MachineFunction& code) {
  size_t count = 0;
  for (const BlockId block : code.layout) {
    count += std::erase_if(code[block].instructions,
                           [](const MachineInstruction& instruction) { return instruction.elided; });
  }
  return count != 0;
}

}  // namespace passlens
