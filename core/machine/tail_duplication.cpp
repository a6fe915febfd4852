// Threads that parted meet again at a join, and run each copy of it apart. So only a join that returns or jumps onward
// is copied, never one that branches or closes a loop, and only where that removes the join itself.
#include "core/machine/tail_duplication.h"

#include <algorithm>

#include "core/machine/ir/code_edits.h"

namespace passlens {

namespace {

constexpr size_t kLongestTail = 10;
constexpr size_t kMostAdded = 32;

// Null if there is none.
const char* findObstacle(MachineFunction& code, const FlowGraph& graph, BlockId block,
                         std::span<const BlockId> sources) {
  const std::vector<MachineInstruction>& tail = code[block].instructions;
  const auto isBackEdge = [&](BlockId from, BlockId to) {
    return graph.reversePostorderIndex(to) <= graph.reversePostorderIndex(from);
  };
  for (const BlockId source : sources) {
    if (isBackEdge(source, block)) {
      return "it starts a loop";
    }
    if (code[source].instructions.back().opcode != kJump) {
      return "a conditional branch leads to it";
    }
  }
  if (tail.size() > kLongestTail || tail.size() * (sources.size() - 1) > kMostAdded) {
    return "its copies would be too long";
  }
  if (std::any_of(tail.begin(), tail.end(),
                  [&](const MachineInstruction& step) { return code.target().hasFlag(step, kIsUnique); })) {
    return "threads may have to meet in it";
  }
  const std::span<const Operand> edges = code.edges(block);
  if (edges.size() > 1) {
    return "it ends in a branch";
  }
  return !edges.empty() && isBackEdge(block, edges[0].asBlock()) ? "it closes a loop" : nullptr;
}

}  // namespace

// In postorder, so that a join has taken in what follows it before it is measured, and its predecessors are as they
// were.
bool duplicateTails(MachineFunction& code, Remarks& remarks) {
  const FlowGraph graph = graphOf(code);
  for (size_t position = graph.reversePostorder().size(); position-- > 0;) {
    const BlockId block = graph.reversePostorder()[position];
    const std::span<const BlockId> sources = graph.predecessors(block);
    if (sources.size() < 2) {
      continue;
    }
    const uint32_t line = lineOf(code, code[block].instructions.front());
    if (const char* obstacle = findObstacle(code, graph, block, sources)) {
      remarks.declined(line, [&] { return "did not copy " + code.nameOf(block) + ": " + obstacle; });
      continue;
    }
    for (const BlockId source : sources) {
      code.noteOmission(code[source].instructions.back(), Omission::TargetCopied);
      code[source].instructions.pop_back();
      for (const MachineInstruction& instruction : code[block].instructions) {
        code[source].instructions.push_back(code.clone(instruction));
        for (const Operand& operand : code.operands(instruction)) {
          if (operand.writes()) {
            code[operand.asRegister()].hasOneDefinition = false;
          }
        }
      }
    }
    code[block].instructions.clear();
    remarks.applied(line, [&] {
      return "copied " + code.nameOf(block) + " into the " + std::to_string(sources.size()) + " blocks that jump to it";
    });
  }
  return std::erase_if(code.layout, [&](BlockId block) { return code[block].instructions.empty(); }) != 0;
}

}  // namespace passlens
