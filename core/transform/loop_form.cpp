#include "core/transform/loop_form.h"

#include <algorithm>

#include "core/support/sort.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class LoopShaper : Editor {
 public:
  using Editor::Editor;

  bool run() {
    const bool pruned = removeUnreachableBlocks();
    const LoopForest& loops = context_.loops();
    const uint32_t blocksBefore = function_.blockCount();
    for (const BlockId block : loops.size() == 0 ? std::span<const BlockId>() : loops.order()) {
      bool isAtBorder = loops.isHeader(block);
      for (const BlockId source : function_.predecessors(block)) {
        isAtBorder = isAtBorder || loops.loopOf(source) != loops.loopOf(block);
      }
      if (isAtBorder && function_[block].predecessorCount > 1 && !isPlainlyShaped(block, loops)) {
        shapeEdgesInto(block, loops);
      }
    }
    return pruned || function_.blockCount() != blocksBefore;
  }

 private:
  // A header with a preheader in the loop around it and a latch of its own, or an exit from one loop alone.
  bool isPlainlyShaped(BlockId block, const LoopForest& loops) const {
    const LoopId own = loops.loopOf(block);
    if (loops.isHeader(block)) {
      const LoopEntrance entrance = findEntrance(function_, loops, own);
      return entrance && loops.loopOf(entrance.latch) == own && loops.loopOf(entrance.preheader) == loops[own].parent;
    }
    const LoopId first = loops.loopOf(*function_.predecessors(block));
    for (const BlockId source : function_.predecessors(block)) {
      if (loops.loopOf(source) != first) {
        return false;
      }
    }
    return true;
  }

  // The block through which the sources then pass, or no id if that cannot be.
  BlockId gather(BlockId block, std::span<const BlockId> sources, std::string_view suffix) {
    for (const BlockId source : sources) {
      if (!canSplitEdge(source, block)) {
        return {};
      }
    }
    const BlockId gathered = splitPredecessors(block, sources, suffix);
    context_.remarks().applied(lineOf(block), [&] {
      return "made " + describe(asValue(gathered)) + ", as a loop's own " + std::string(suffix.substr(1));
    });
    return gathered;
  }

  void shapeEdgesInto(BlockId block, const LoopForest& loops) {
    std::vector<BlockId> sources = distinctPredecessors(block);
    sortStably(sources, [&](BlockId left, BlockId right) {
      return pairKey(loops.loopOf(left).index, left.index) < pairKey(loops.loopOf(right).index, right.index);
    });
    std::vector<BlockId> inside;
    std::vector<BlockId> outside;
    for (auto first = sources.begin(); first != sources.end();) {
      const LoopId loop = loops.loopOf(*first);
      const auto last =
          std::find_if(first, sources.end(), [&](BlockId source) { return loops.loopOf(source) != loop; });
      const std::span<const BlockId> group(first, last);
      std::vector<BlockId>& side =
          loops.isHeader(block) && loops.contains(loops.loopOf(block), *first) ? inside : outside;
      const bool isSharedExit = loop && !loops.contains(loop, block) && group.size() != sources.size();
      if (const BlockId exit = isSharedExit ? gather(block, group, ".exit") : BlockId()) {
        side.push_back(exit);
      } else {
        side.insert(side.end(), first, last);
      }
      first = last;
    }
    if (!loops.isHeader(block) || loops[loops.loopOf(block)].irreducible) {
      return;
    }
    if (outside.size() > 1 || !is(terminator(outside[0]), Opcode::Jump)) {
      if (const BlockId preheader = gather(block, outside, ".preheader")) {
        function_.moveBlockAfter(preheader, function_[block].previous);
      }
    }
    if (const BlockId latch = function_[block].predecessorCount > 2 ? gather(block, inside, ".latch") : BlockId()) {
      const StringId kind = knownName("llvm.loop");
      for (const BlockId source : inside) {
        AttachmentsId& attachments = function_[terminator(source)].attachments;
        if (const MetadataId hints = module_.metadata.attached(attachments, kind)) {
          function_[terminator(latch)].attachments = module_.metadata.withAttachment({}, kind, hints);
          attachments = module_.metadata.withAttachment(attachments, kind, {});
        }
      }
    }
  }
};

}  // namespace

bool canonicalizeLoops(Function& function, PassContext& context) {
  return LoopShaper(function, context).run();
}

}  // namespace passlens
