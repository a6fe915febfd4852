// Ranks statements so that a join comes after all that leads to it, and a loop's exits after its whole body. Running
// the lowest rank first then brings parted threads together where a GPU would, whatever the order of the text.
#include "core/analysis/loops.h"
#include "targets/ptx/simulate/program.h"

namespace passlens::ptx::simulator {

void rankStatements(Program& program, uint32_t first) {
  const std::span<Statement> statements = std::span(program.statements).subspan(first);
  FlowGraph graph;
  graph.start();
  for (uint32_t index = 0; index < statements.size(); ++index) {
    const Statement& statement = statements[index];
    const bool branches = statement.operation == Operation::Bra || statement.operation == Operation::Brx;
    const bool leaves = statement.operation >= Operation::Ret && statement.operation <= Operation::Trap;
    if (statement.guard.source != Source::Nothing || (!branches && !leaves)) {
      graph.addEdge(BlockId(index + 1));
    }
    const Group labels = branches ? statement.operands[statement.operation == Operation::Brx ? 1 : 0] : Group();
    for (const Argument& label : std::span(program.arguments).subspan(labels.first, labels.count)) {
      graph.addEdge(BlockId(label.index - first));
    }
    graph.endBlock();
  }
  graph.finish(BlockId(0));
  LoopForest loops;
  loops.build(graph);
  uint32_t rank = first;
  for (const BlockId node : loops.order()) {
    statements[node.index].rank = rank++;
  }
}

}  // namespace passlens::ptx::simulator
