#include "core/analysis/block_frequency.h"

#include <algorithm>

#include "core/ir/function.h"
#include "core/support/bit_set.h"

namespace passlens {

namespace {

constexpr float kRareWeight = 1.0F / 2048;
constexpr float kLeastFrequency = 1e-6F;
constexpr float kGreatestFrequency = 1e12F;
constexpr uint32_t kMostLoopsLeft = 16;

bool isRareBlock(const Function& function, const FlowGraph& graph, BlockId block, const BitSet& rare) {
  const Opcode last = function.opcode(function.terminator(block));
  if (last == Opcode::Unreachable || function.opcode(function.firstNonPhi(block)) == Opcode::LandingPad) {
    return true;
  }
  const std::span<const BlockId> successors = graph.successors(block);
  if (!successors.empty() &&
      std::all_of(successors.begin(), successors.end(), [&](BlockId next) { return rare.contains(next); })) {
    return true;
  }
  for (const ValueId instruction : function.instructions(block)) {
    if (isCall(function.opcode(instruction)) && function.callAttribute(instruction, Attribute::Cold) != nullptr) {
      return true;
    }
  }
  return false;
}

// Reads `!prof !{!"branch_weights", ...}`, whose numbers come last.
bool readProfile(const Function& function, ValueId terminator, std::span<float> weights) {
  const Module& module = function.module();
  if (!function[terminator].attachments) {
    return false;
  }
  const MetadataId profile = module.metadata.attached(function[terminator].attachments, knownName("prof"));
  if (!profile || module.metadata[profile].operands.size() <= weights.size()) {
    return false;
  }
  const std::span<const MetadataId> numbers = std::span(module.metadata[profile].operands).last(weights.size());
  for (size_t index = 0; index < weights.size(); ++index) {
    if (!numbers[index] || !module.constants.isSmallInteger(module.metadata[numbers[index]].constant)) {
      return false;
    }
    weights[index] =
        static_cast<float>(module.constants.unsignedValue(module.metadata[numbers[index]].constant)) + kRareWeight;
  }
  return true;
}

// A test for equality with a constant, such as null or an error code, usually fails.
void weighCondition(const Function& function, ValueId branch, std::span<float> weights) {
  constexpr float kEqualWeight = 0.6F;
  const ValueId condition = function.operand(branch, 0);
  if (function.opcode(condition) == Opcode::ICmp && isEquality(function[condition].predicate()) &&
      isConstant(function.operand(condition, 1))) {
    weights[function[condition].predicate() == Predicate::Eq ? 0 : 1] *= kEqualWeight;
  }
}

struct Exit {
  uint32_t edge;
  BlockId target;
  uint32_t loopsLeft = 0;
};

struct OpenLoop {
  LoopId loop;
  float entering;
  size_t firstExit;
};

}  // namespace

std::vector<float> estimateEdgeWeights(const Function& function, const FlowGraph& graph) {
  std::vector<float> all(graph.edgeCount(), 1);
  BitSet rare(graph.blockLimit());
  const std::span<const BlockId> order = graph.reversePostorder();
  for (size_t position = order.size(); position-- > 0;) {
    const BlockId block = order[position];
    if (isRareBlock(function, graph, block, rare)) {
      rare.insert(block);
    }
    const std::span<const BlockId> successors = graph.successors(block);
    const std::span<float> weights = std::span(all).subspan(graph.firstEdge(block), successors.size());
    const ValueId terminator = function.terminator(block);
    if (successors.size() < 2 || readProfile(function, terminator, weights)) {
      continue;
    }
    for (size_t index = 0; index < successors.size(); ++index) {
      weights[index] = rare.contains(successors[index]) ? kRareWeight : 1;
    }
    if (function.opcode(terminator) == Opcode::Branch) {
      weighCondition(function, terminator, weights);
    }
  }
  return all;
}

void BlockFrequency::build(const FlowGraph& graph, const LoopForest& loops, std::span<const float> edgeWeights) {
  blocks_.assign(graph.blockLimit(), 0);
  edges_.assign(graph.edgeCount(), 0);
  blocks_[graph.entry()] = 1;
  std::vector<OpenLoop> open;
  std::vector<Exit> exits;

  // An exit's share reaches its target once the last loop that it leaves is closed. A state machine's loops nest as
  // deep as it has states, so only the first few count.
  const auto closeLoop = [&] {
    const OpenLoop closed = open.back();
    open.pop_back();
    float leaving = 0;
    for (size_t index = closed.firstExit; index < exits.size(); ++index) {
      leaving += edges_[exits[index].edge];
    }
    size_t kept = closed.firstExit;
    for (size_t index = closed.firstExit; index < exits.size(); ++index) {
      Exit exit = exits[index];
      edges_[exit.edge] *= closed.entering / std::max(leaving, closed.entering / kAssumedTrips);
      if (!open.empty() && !loops.contains(open.back().loop, exit.target) && ++exit.loopsLeft < kMostLoopsLeft) {
        exits[kept++] = exit;
      } else if (loops.orderIndex(exit.target) > loops[closed.loop].firstBlock) {
        blocks_[exit.target] += edges_[exit.edge];
      }
    }
    exits.resize(kept);
  };

  for (const BlockId block : loops.order()) {
    while (!open.empty() && !loops.contains(open.back().loop, block)) {
      closeLoop();
    }
    float frequency = std::max(blocks_[block], kLeastFrequency);
    if (loops.isHeader(block)) {
      open.push_back({loops.loopOf(block), frequency, exits.size()});
      frequency = std::min(frequency * kAssumedTrips, kGreatestFrequency);
    }
    blocks_[block] = frequency;

    const std::span<const BlockId> successors = graph.successors(block);
    const uint32_t firstEdge = graph.firstEdge(block);
    const auto leaves = [&](uint32_t index) {
      return !open.empty() && !loops.contains(open.back().loop, successors[index]);
    };
    float total = 0;
    for (uint32_t index = 0; index < successors.size(); ++index) {
      edges_[firstEdge + index] = edgeWeights[firstEdge + index] / (leaves(index) ? 2 * kAssumedTrips : 1);
      total += edges_[firstEdge + index];
    }
    for (uint32_t index = 0; index < successors.size(); ++index) {
      edges_[firstEdge + index] *= frequency / total;
      if (leaves(index)) {
        exits.push_back({firstEdge + index, successors[index]});
      } else if (loops.orderIndex(successors[index]) > loops.orderIndex(block)) {
        blocks_[successors[index]] += edges_[firstEdge + index];
      }
    }
  }
  while (!open.empty()) {
    closeLoop();
  }
}

}  // namespace passlens
