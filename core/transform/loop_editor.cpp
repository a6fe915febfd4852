#include "core/transform/loop_editor.h"

#include <algorithm>

#include "core/description/growth_costs.h"

namespace passlens {

bool LoopEditor::run() {
  // Each batch costs time in proportion to the nests that it touches, so only so many levels are visited.
  constexpr uint32_t kMostLevels = 12;
  if (context_.loops().size() == 0) {
    return false;
  }
  const bool reshaped = canonicalizeLoops(function_, context_);
  const LoopForest& forest = context_.loops();
  nest_.emplace(function_, forest);
  cloner_.emplace(function_, context_, &*nest_);
  IdVector<LoopId, uint32_t> heights(forest.size());
  SmallVector<BlockId, 8> batches[kMostLevels];
  for (const LoopId loop : forest.innermostFirst()) {
    if (const LoopId parent = forest[loop].parent) {
      heights[parent] = std::max(heights[parent], heights[loop] + 1);
    }
    if (heights[loop] < kMostLevels) {
      batches[heights[loop]].push_back(forest[loop].header);
    }
  }
  bool changed = false;
  for (const std::span<const BlockId> batch : batches) {
    if (batch.empty()) {
      break;
    }
    nest_->repair();
    for (const BlockId header : batch) {
      changed |= visit(header);
    }
    if (context_.verifyEach) {
      nest_->repair();
      nest_->verify(context_.loops());
    }
  }
  if (changed) {
    tidyFlow();
  }
  return changed || reshaped;
}

bool LoopEditor::visit(BlockId header) {
  header_ = header;
  loop_ = nest_->loopOf(header);
  if (!loop_ || (*nest_)[loop_].header != header || (*nest_)[loop_].irreducible) {
    return refuse("the loop can be entered at more than one block");
  }
  blocks_ = nest_->blocks(loop_);
  const LoopEntrance entrance = findEntrance(function_, header, [&](BlockId block) { return contains(block); });
  preheader_ = entrance.preheader;
  latch_ = entrance.latch;
  if (!entrance) {
    return refuse("the loop has no single entrance and latch");
  }
  recurrences_.emplace(function_,
                       LoopShape{header_, preheader_, latch_, [this](BlockId block) { return contains(block); }});
  return visitLoop();
}

bool LoopEditor::refuse(std::string_view reason, ValueId subject, uint64_t count) const {
  context_.remarks().declined(lineOf(header_),
                              [&] { return std::string(refusal()) + ": " + fillIn(reason, subject, count); });
  return false;
}

bool LoopEditor::mayCopy(std::span<const BlockId> blocks, std::span<const BlockId> uniformBlocks) const {
  if (cloner_->isOverworked()) {
    return refuse(Cloner::kOverworked);
  }
  const CloningObstacle obstacle = findCloningObstacle(function_, blocks, uniformBlocks);
  return !obstacle || refuse(obstacle.reason, obstacle.subject);
}

bool LoopEditor::mayGrow(uint64_t instructions, bool isForced) {
  // Counts multiply in a nest. What they make must still fit in memory once it is legalized.
  constexpr uint64_t kMostForced = 100000;
  const uint64_t allowance = growthCostsOf(*context_.machine).loopGrowth;
  if (isForced ? function_.instructionCount() + instructions > kMostForced
               : growth_ + instructions > allowance + (function_.instructionCount() / 3)) {
    return refuse("the function would grow too large");
  }
  growth_ += instructions;
  return true;
}

// With its name. Empty if the loop has no such hint.
std::span<const MetadataId> LoopEditor::findHint(std::string_view name) const {
  const MetadataStore& metadata = module_.metadata;
  const AttachmentsId attachments = function_[terminator(latch_)].attachments;
  const MetadataId list = attachments ? metadata.attached(attachments, knownName("llvm.loop")) : MetadataId();
  for (const MetadataId entry :
       list ? std::span<const MetadataId>(metadata[list].operands) : std::span<const MetadataId>()) {
    const std::span<const MetadataId> parts = entry ? metadata[entry].operands : std::span<const MetadataId>();
    if (!parts.empty() && parts[0] && metadata[parts[0]].kind == MetadataKind::String &&
        module_.strings[metadata[parts[0]].text] == name) {
      return parts;
    }
  }
  return {};
}

std::optional<uint64_t> LoopEditor::hint(std::string_view name) const {
  const std::span<const MetadataId> parts = findHint(name);
  if (parts.empty()) {
    return std::nullopt;
  }
  const ValueId argument = parts.size() > 1 && parts[1] ? module_.metadata[parts[1]].constant : ValueId();
  return isNumber(argument) ? number(argument) : 1;
}

std::span<const MetadataId> LoopEditor::hintOperands(std::string_view name) const {
  const std::span<const MetadataId> parts = findHint(name);
  return parts.empty() ? parts : parts.subspan(1);
}

std::vector<Edge> LoopEditor::findExits() const {
  std::vector<Edge> exits;
  for (const BlockId block : blocks_) {
    for (const BlockId successor : function_.successors(block)) {
      if (!contains(successor)) {
        exits.push_back({block, successor});
      }
    }
  }
  return exits;
}

ValueId LoopEditor::findEffect() const {
  for (const BlockId block : blocks_) {
    for (const ValueId instruction : function_.instructions(block)) {
      const bool hasEffect = hasSideEffects(function_, instruction) || is(instruction, Opcode::Alloca) ||
                             (is(instruction, Opcode::Call) && isConvergent(function_, instruction));
      if (hasEffect && !isPlainJump(opcode(instruction)) && function_.intrinsic(instruction) != Intrinsic::Assume) {
        return instruction;
      }
    }
  }
  return {};
}

bool LoopEditor::innerLoopsEnd() const {
  const std::span<const LoopId> children = (*nest_)[loop_].children;
  return std::all_of(children.begin(), children.end(),
                     [&](LoopId child) { return finite_.contains((*nest_)[child].header); });
}

void LoopEditor::bypass(Edge exit) {
  const ValueId jump = terminator(preheader_);
  Builder(function_, jump).branch(constants_.boolean(true), exit.to, header_);
  function_.erase(jump);
  for (const ValueId phi : function_.phis(exit.to)) {
    function_.addIncoming(phi, function_.incomingValueFor(phi, exit.from), preheader_);
  }
  finite_.insert(header_);
}

BlockId LoopEditor::addDetour(BlockId source, ValueId condition, std::string_view suffix) {
  const BlockId detour = function_.createBlock(derivedName(function_[header_].name, suffix), source);
  const ValueId jump = terminator(source);
  Builder builder(function_, jump);
  builder.branch(condition, detour, header_);
  function_.erase(jump);
  builder.setPosition(Function::atEnd(detour));
  builder.jump(header_);
  for (const ValueId phi : function_.phis(header_)) {
    function_.addIncoming(phi, function_.incomingValueFor(phi, source), detour);
  }
  return detour;
}

}  // namespace passlens
