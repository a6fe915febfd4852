#include "core/transform/pass_context.h"

#include "core/description/machine_description.h"

namespace passlens {

const MachineDescription PassContext::kNoMachine;

void PassContext::setFunction(Function& function) {
  function_ = &function;
  ++generation_;
  remarks_.function = function.name();
}

bool PassContext::refresh(uint64_t& stamp) const {
  const uint64_t current = pairKey(generation_, function_->flowVersion());
  return std::exchange(stamp, current) != current;
}

const FlowGraph& PassContext::graph() {
  if (refresh(graphStamp_)) {
    graph_.build(*function_);
  }
  return graph_;
}

const DominatorTree& PassContext::dominators() {
  if (refresh(dominatorsStamp_)) {
    dominators_.build(graph());
  }
  return dominators_;
}

const LoopForest& PassContext::loops() {
  if (refresh(loopsStamp_)) {
    loops_.build(graph());
  }
  return loops_;
}

const BlockFrequency& PassContext::frequency() {
  if (refresh(frequencyStamp_)) {
    frequency_.build(graph(), loops(), estimateEdgeWeights(*function_, graph()));
  }
  return frequency_;
}

std::optional<uint32_t> PassContext::parameter(std::string_view name) const {
  for (const PassParameter& given : parameters) {
    if (given.name == name) {
      return given.value;
    }
  }
  return std::nullopt;
}

}  // namespace passlens
