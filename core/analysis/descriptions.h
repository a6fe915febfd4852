// What the analyses of loops and memory say about a function's instructions, in words, in the order of the text.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/analysis/dominators.h"
#include "core/analysis/loops.h"
#include "core/ir/function.h"

namespace passlens {

using Descriptions = std::vector<std::pair<ValueId, std::string>>;

// Each value that is a polynomial in its loops' trip numbers, and the trip count on each counted loop's exit branch.
Descriptions describeRecurrences(Function& function, const FlowGraph& graph, const DominatorTree& dominators,
                                 const LoopForest& loops);
// The write on which each access last depends. `sources` gets an id for each description: that write, or the block (as
// a value) in which several meet, or no id.
Descriptions describeMemory(Function& function, const FlowGraph& graph, const DominatorTree& dominators,
                            const LoopForest& loops, std::vector<ValueId>* sources = nullptr);
// For each load and store of an innermost loop, the accesses that it meets in other trips.
Descriptions describeDependences(Function& function, const FlowGraph& graph, const DominatorTree& dominators,
                                 const LoopForest& loops);

}  // namespace passlens
