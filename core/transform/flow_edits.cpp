// The editor's changes to edges and blocks.
#include <algorithm>

#include "core/support/sort.h"
#include "core/transform/editor.h"
#include "core/transform/simplify.h"

namespace passlens {

void Editor::removePhiEntries(BlockId from, BlockId to) {
  for (const ValueId phi : function_.phis(to)) {
    function_.removeIncoming(phi, function_.findIncoming(phi, from));
  }
}

void Editor::renamePredecessor(BlockId block, BlockId from, BlockId to) {
  for (const ValueId phi : function_.phis(block)) {
    for (const uint32_t index : function_.findAllIncoming(phi, {&from, 1})) {
      function_.setIncomingBlock(phi, index, to);
    }
  }
}

BlockId Editor::targetFor(ValueId branch, ValueId condition) const {
  if (is(branch, Opcode::IndirectBranch) && constants_.is(condition, ConstantKind::BlockAddress) &&
      constants_.globalOf(condition) == function_.id()) {
    for (const BlockId successor : function_.successors(blockOf(branch))) {
      if (function_[successor].serial == constants_.blockSerialOf(condition)) {
        return successor;
      }
    }
  }
  if ((!is(branch, Opcode::Branch) && !is(branch, Opcode::Switch)) ||
      (!constants_.is(condition, ConstantKind::Integer) && !constants_.isUndefOrPoison(condition))) {
    return {};
  }
  if (is(branch, Opcode::Branch)) {
    return function_.successor(branch, constants_.isOne(condition) ? 0 : 1);
  }
  for (uint32_t index = 0; index < function_.caseCount(branch); ++index) {
    if (function_.caseValue(branch, index) == condition) {
      return function_.successor(branch, index + 1);
    }
  }
  return function_.successor(branch, 0);
}

void Editor::replaceWithJump(ValueId branch, BlockId target) {
  const BlockId block = blockOf(branch);
  bool kept = false;
  for (const BlockId successor : function_.successors(block)) {
    if (successor != target || std::exchange(kept, true)) {
      removePhiEntries(block, successor);
    }
  }
  const ValueId condition = leftOf(branch);
  Builder(function_, branch).jump(target);
  function_.erase(branch);
  eraseIfDead(condition);
}

void Editor::setWeights(ValueId branch, MetadataId ofTrue, MetadataId ofFalse) {
  MetadataStore& metadata = module_.metadata;
  const MetadataId label =
      metadata.add({.kind = MetadataKind::String, .text = module_.strings.intern("branch_weights")});
  const MetadataId weights = metadata.add({.operands = {label, ofTrue, ofFalse}});
  function_[branch].attachments = metadata.withAttachment(function_[branch].attachments, knownName("prof"), weights);
}

void Editor::invertBranch(ValueId branch) {
  const ValueId condition = leftOf(branch);
  const BlockId targets[] = {function_.successor(branch, 0), function_.successor(branch, 1)};
  function_.setOperand(branch, 0, leftOf(condition));
  function_.setSuccessor(branch, 0, targets[1]);
  function_.setSuccessor(branch, 1, targets[0]);
  eraseIfDead(condition);
  if (const MetadataId weights = module_.metadata.attached(function_[branch].attachments, knownName("prof"))) {
    const std::vector<MetadataId> parts = module_.metadata[weights].operands;
    if (parts.size() >= 3) {
      setWeights(branch, parts.back(), parts[parts.size() - 2]);
    }
  }
}

bool Editor::foldTerminator(BlockId block) {
  const ValueId branch = terminator(block);
  if (!is(branch, Opcode::Branch) && !is(branch, Opcode::Switch) &&
      !(is(branch, Opcode::IndirectBranch) && targetFor(branch, leftOf(branch)))) {
    return false;
  }
  BlockId target = targetFor(branch, leftOf(branch));
  if (!target) {
    target = function_.successor(branch, 0);
    for (const BlockId successor : function_.successors(block)) {
      if (successor != target) {
        return false;
      }
    }
  }
  replaceWithJump(branch, target);
  return true;
}

void Editor::cutOffAt(ValueId instruction) {
  const BlockId block = blockOf(instruction);
  for (const BlockId successor : function_.successors(block)) {
    removePhiEntries(block, successor);
  }
  const ValueId end = Builder(function_, instruction).unreachable();
  while (terminator(block) != end) {
    const ValueId last = terminator(block);
    if (function_.hasUses(last)) {
      function_.replaceAllUses(last, typeOf(last) == kToken ? constants_.zero(kToken) : poisonLike(last));
    }
    function_.dropDebugRecords(last);
    function_.erase(last);
  }
}

bool Editor::removeUnreachableBlocks() {
  const FlowGraph& graph = context_.graph();
  if (graph.reversePostorder().size() == function_.blockCount()) {
    return false;
  }
  for (const BlockId block : graph.reversePostorder()) {
    for (const ValueId phi : function_.phis(block)) {
      for (uint32_t index = function_.incomingCount(phi); index-- > 0;) {
        if (!graph.isReachable(function_.incomingBlock(phi, index))) {
          function_.removeIncoming(phi, index);
        }
      }
    }
  }
  bool changed = false;
  for (const BlockId block : function_.blocks()) {
    if (graph.isReachable(block)) {
      continue;
    }
    if (!function_[block].addressTaken) {
      function_.eraseBlock(block);
      changed = true;
    } else if (!is(function_[block].first, Opcode::Unreachable)) {
      // A `blockaddress` still names the block, so it stays, with nothing in it.
      function_.moveTail(function_[block].first, function_.createBlock());
      function_.eraseBlock(function_.lastBlock());
      function_.insert(Function::atEnd(block), {.opcode = Opcode::Unreachable}, {});
      changed = true;
    }
  }
  return changed;
}

bool Editor::canMergeIntoPredecessor(BlockId block) const {
  const BlockId predecessor = function_.singlePredecessor(block);
  return predecessor && predecessor != block && is(terminator(predecessor), Opcode::Jump) &&
         !function_[block].addressTaken;
}

bool Editor::mergeIntoPredecessor(BlockId block) {
  if (!canMergeIntoPredecessor(block)) {
    return false;
  }
  const BlockId predecessor = function_.singlePredecessor(block);
  for (const ValueId phi : function_.phis(block)) {
    function_.replaceAndErase(phi, leftOf(phi) == phi ? poisonLike(phi) : leftOf(phi));
  }
  for (const BlockId successor : function_.successors(block)) {
    renamePredecessor(successor, block, predecessor);
  }
  function_.erase(terminator(predecessor));
  function_.moveTail(function_[block].first, predecessor);
  function_.noteDerivation(DerivationKind::Merged, function_[block].serial, function_[predecessor].serial);
  function_.eraseBlock(block);
  return true;
}

BlockId Editor::splitBlockBefore(ValueId instruction, std::string_view suffix) {
  const BlockId block = blockOf(instruction);
  const BlockId rest = function_.createBlock(derivedName(function_[block].name, suffix), block);
  function_.moveTail(instruction, rest);
  for (const BlockId successor : function_.successors(rest)) {
    renamePredecessor(successor, block, rest);
  }
  Builder builder(function_, instruction);
  builder.setPosition(Function::atEnd(block));
  builder.jump(rest);
  return rest;
}

bool Editor::canSplitEdge(BlockId from, BlockId to) const {
  const Opcode kind = opcode(terminator(from));
  return (isPlainJump(kind) || kind == Opcode::Invoke) && !isExceptionPad(opcode(function_.firstNonPhi(to)));
}

BlockId Editor::splitPredecessors(BlockId block, std::span<const BlockId> sources, std::string_view suffix) {
  const BlockId middle = function_.createBlock(derivedName(function_[block].name, suffix), sources.back());
  Builder builder(function_);
  builder.setOrigin(terminator(sources.back()));
  builder.setPosition(Function::atEnd(middle));
  builder.jump(block);
  SmallVector<BlockId> sorted(sources);
  sortStably(sorted);
  sorted.resize(static_cast<uint32_t>(std::unique(sorted.begin(), sorted.end()) - sorted.begin()));
  for (const BlockId source : sources) {
    for (const UseId edge : function_.edgesBetween(source, block)) {
      function_.setUse(edge, asValue(middle));
    }
  }
  for (const ValueId phi : function_.phis(block)) {
    SmallVector<ValueId, 8> moved;
    bool differ = false;
    for (const uint32_t index : function_.findAllIncoming(phi, sorted)) {
      moved.push_back(function_.incomingValue(phi, index));
      differ = differ || moved.back() != moved[0];
      moved.push_back(asValue(function_.incomingBlock(phi, index)));
      function_.removeIncoming(phi, index);
    }
    ValueId value = moved[0];
    if (differ) {
      value = builder.phi(middle, typeOf(phi));
      function_[value].name = derivedName(function_[phi].name, suffix);
      function_.setOperands(value, moved);
    }
    function_.addIncoming(phi, value, middle);
  }
  return middle;
}

std::vector<BlockId> Editor::distinctPredecessors(BlockId block) const {
  std::vector<BlockId> sources;
  sources.reserve(function_[block].predecessorCount);
  for (const BlockId source : function_.predecessors(block)) {
    sources.push_back(source);
  }
  sortStably(sources);
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  return sources;
}

bool Editor::tidyFlow() {
  bool changed = false;
  for (const BlockId block : function_.blocks()) {
    changed |= foldTerminator(block);
  }
  changed |= removeUnreachableBlocks();
  // Each straight line from its top, so that no instruction moves twice.
  for (const BlockId block : function_.blocks()) {
    while (is(terminator(block), Opcode::Jump) && !canMergeIntoPredecessor(block) &&
           mergeIntoPredecessor(function_.successor(terminator(block), 0))) {
      changed = true;
    }
  }
  return changed;
}

}  // namespace passlens
