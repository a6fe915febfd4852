// Moves what is the same in every iteration to the loop's preheader, and keeps a place in memory that the loop reads
// and writes in a register meanwhile. Inner loops go first, so what leaves them can go on to leave the outer ones.
#include <algorithm>

#include "core/analysis/alias.h"
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/transform/editor.h"
#include "core/transform/loop_form.h"
#include "core/transform/promotion.h"

namespace passlens {
namespace {

class InvariantHoister : Editor {
 public:
  InvariantHoister(Function& function, PassContext& context)
      : Editor(function, context), alias_(function), loops_(context.loops()) {}

  bool run() {
    if (loops_.size() == 0) {
      return false;
    }
    changed_ = canonicalizeLoops(function_, context_);
    // No edge changes from here on.
    dominators_ = &context_.dominators();
    summaries_.assign(context_.loops().size());
    for (const BlockId block : loops_.order()) {
      if (loops_.loopOf(block)) {
        summaries_[loops_.loopOf(block)].blocks.push_back(block);
      }
    }
    for (const LoopId loop : loops_.innermostFirst()) {
      loop_ = loop;
      summarizeLoop();
      entrance_ = findEntrance(function_, loops_, loop);
      if (!entrance_) {
        declined(lineOf(loops_[loop].header), "nothing is hoisted: the loop has no single entrance");
        continue;
      }
      hoistAll();
      promoteAll();
    }
    if (hasSlots_) {
      promoteSlots(function_, context_, false);
    }
    return changed_;
  }

 private:
  // A loop with more than this is taken to touch everything, so that no query is long.
  static constexpr size_t kMostAccesses = 200;

  // All but `blocks` take in the inner loops.
  struct Summary {
    std::vector<BlockId> blocks;
    std::vector<LoopId> children;
    std::vector<ValueId> accesses;
    std::vector<std::pair<BlockId, BlockId>> exits;
    bool isOpaque = false;
    bool mayStop = false;
  };

  void summarizeLoop() {
    Summary& summary = summaries_[loop_];
    const auto noteExit = [&](BlockId from, BlockId to) {
      if (!loops_.contains(loop_, to)) {
        summary.exits.emplace_back(from, to);
      }
    };
    for (const LoopId child : summary.children) {
      const Summary inner = std::move(summaries_[child]);
      for (const ValueId access : inner.accesses) {
        if (loops_.contains(child, blockOf(access))) {
          summary.accesses.push_back(access);
        }
      }
      for (const auto& [from, to] : inner.exits) {
        noteExit(from, to);
      }
      summary.isOpaque |= inner.isOpaque;
      summary.mayStop |= inner.mayStop || !function_.hasAttribute(Attribute::MustProgress);
    }
    for (const BlockId block : summary.blocks) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isPure(opcode(instruction))) {
          continue;
        }
        if (mayReadMemory(function_, instruction) || mayWriteMemory(function_, instruction)) {
          summary.accesses.push_back(instruction);
        }
        summary.mayStop |= mayNotReachNext(function_, instruction);
      }
      for (const BlockId successor : function_.successors(block)) {
        noteExit(block, successor);
      }
    }
    if (summary.isOpaque || summary.accesses.size() > kMostAccesses || summary.exits.size() > kMostAccesses) {
      summary = {.blocks = std::move(summary.blocks), .isOpaque = true, .mayStop = true};
    }
    if (loops_[loop_].parent) {
      summaries_[loops_[loop_].parent].children.push_back(loop_);
    }
  }

  bool isInside(ValueId value) const { return loops_.contains(loop_, blockOf(value)); }

  // These cost nothing where they are used, so they move only along with a user.
  bool isFree(ValueId value) const {
    return is(value, Opcode::GetElementPtr) && function_.operandCount(value) == 2 && isNumber(rightOf(value));
  }
  bool isInvariant(ValueId value) const { return !isInside(value) || (isFree(value) && !isInside(leftOf(value))); }

  // Whether the block runs in every iteration, even one that leaves the loop.
  bool alwaysRuns(BlockId block) const {
    const Summary& summary = summaries_[loop_];
    return !summary.mayStop && dominators_->dominates(block, entrance_.latch) &&
           std::all_of(summary.exits.begin(), summary.exits.end(),
                       [&](auto exit) { return dominators_->dominates(block, exit.first); });
  }

  bool isUnchanged(ValueId load) {
    const Location location = alias_.locationOf(load);
    const Summary& summary = summaries_[loop_];
    return !summary.isOpaque && !slots_.contains(leftOf(load)) &&
           std::none_of(summary.accesses.begin(), summary.accesses.end(),
                        [&](ValueId other) { return alias_.mayWrite(other, location); });
  }

  void moveOut(ValueId value, bool isCertain) {
    const Position position = function_.before(terminator(entrance_.preheader));
    for (const ValueId source : function_.operands(value)) {
      if (isInside(source)) {
        function_.move(source, position);
      }
    }
    if (isCertain) {
      function_.move(value, position);
    } else {
      speculate(value, position);
    }
  }

  void hoistAll() {
    uint32_t count = 0;
    for (const BlockId block : summaries_[loop_].blocks) {
      bool isCertain = block == loops_[loop_].header || alwaysRuns(block);
      for (const ValueId value : function_.instructions(block)) {
        isCertain = isCertain && !mayNotReachNext(function_, value);
        const bool isLoad = is(value, Opcode::Load) && isSimpleAccess(value);
        if ((!isPure(opcode(value)) && !isLoad && !(is(value, Opcode::Call) && isSafeToSpeculate(function_, value))) ||
            isFree(value)) {
          continue;
        }
        bool invariant = true;
        for (const ValueId source : function_.operands(value)) {
          invariant = invariant && isInvariant(source);
        }
        if (!invariant) {
          continue;
        }
        if (!isCertain && !isSafeToSpeculate(function_, value)) {
          declined(lineOf(value), "{} is not hoisted: it may trap, and the loop may not run it", value);
        } else if (isLoad && !isUnchanged(value)) {
          declined(lineOf(value), "{} is not hoisted: the loop may write what it reads", value);
        } else {
          moveOut(value, isCertain);
          ++count;
        }
      }
    }
    changed_ |=
        count != 0 && applied(lineOf(loops_[loop_].header), "instructions hoisted out of the loop: #", {}, count);
  }

  void promoteAll() {
    const Summary& summary = summaries_[loop_];
    std::vector<BlockId> exits;
    for (const auto& [from, to] : summary.exits) {
      exits.push_back(to);
    }
    std::sort(exits.begin(), exits.end());
    exits.erase(std::unique(exits.begin(), exits.end()), exits.end());
    for (const BlockId exit : exits) {
      if (!function_.firstInsertionPoint(exit).before) {
        return;
      }
      for (const BlockId source : function_.predecessors(exit)) {
        if (!loops_.contains(loop_, source)) {
          return;
        }
      }
    }
    for (const ValueId store : summary.accesses) {
      if (is(store, Opcode::Store) && isSimpleAccess(store) && !slots_.contains(rightOf(store)) &&
          isInvariant(rightOf(store))) {
        promote(store, exits);
      }
    }
  }

  // The loop's accesses move to a new slot, which is filled before the loop and written back after it.
  void promote(ValueId store, std::span<const BlockId> exits) {
    const Summary& summary = summaries_[loop_];
    const Location location = alias_.locationOf(store);
    const TypeId type = typeOf(leftOf(store));
    SmallVector<ValueId, 8> accesses;
    // A store on a path that had none could race with another thread, or hit memory that is not there.
    const bool isPrivate = is(location.object, Opcode::Alloca) && alias_.isPrivate(location.object);
    bool isSafe = isPrivate && isAlwaysAccessible(function_, store);
    for (const ValueId access : summary.accesses) {
      if (!isInside(access)) {
        continue;
      }
      if (isSimpleAccess(access) && typeOf(accessedValue(access)) == type &&
          alias_.locationOf(access).distanceFrom(location) == 0) {
        if (alias_.locationOf(access).typeTag != location.typeTag) {
          return;
        }
        accesses.push_back(access);
        isSafe =
            isSafe || (is(access, Opcode::Store) && function_[access].alignment() >= function_[store].alignment() &&
                       alwaysRuns(blockOf(access)));
      } else if (alias_.mayRead(access, location) || alias_.mayWrite(access, location)) {
        return;
      }
    }
    if (!isSafe || exits.empty() || !layout_.hasFixedSize(type)) {
      return;
    }
    const ValueId pointer = rightOf(store);
    const Instruction model = function_[store];
    const Position position = function_.before(terminator(entrance_.preheader));
    if (isInside(pointer)) {
      function_.move(pointer, position);
    }
    Builder builder(function_, store);
    builder.setPosition(function_.atStart(function_.entry()));
    const ValueId slot = builder.stackSlot(type, model.alignment());
    function_[slot].name = isLocal(pointer) ? derivedName(function_[pointer].name, ".value") : StringId();
    const auto withTag = [&](ValueId access) {
      function_[access].attachments =
          module_.metadata.withAttachment({}, module_.strings.intern("tbaa"), location.typeTag);
      return access;
    };
    builder.setPosition(position);
    builder.store(withTag(builder.load(type, pointer, model.alignment())), slot, model.alignment());
    for (const BlockId exit : exits) {
      builder.setPosition(function_.firstInsertionPoint(exit));
      withTag(builder.store(builder.load(type, slot, model.alignment()), pointer, model.alignment()));
    }
    for (const ValueId access : accesses) {
      function_.setOperand(access, is(access, Opcode::Store) ? 1 : 0, slot);
    }
    slots_.insert(slot);
    changed_ = hasSlots_ = applied(model.line, "the loop keeps the value at {} in a register", pointer);
  }

  AliasAnalysis alias_;
  const LoopForest& loops_;
  const DominatorTree* dominators_ = nullptr;
  IdVector<LoopId, Summary> summaries_;
  LoopId loop_;
  LoopEntrance entrance_;
  bool changed_ = false;
  // The slots that promotion has made.
  BitSet slots_;
  bool hasSlots_ = false;
};

}  // namespace

bool hoistInvariants(Function& function, PassContext& context) {
  return InvariantHoister(function, context).run();
}

}  // namespace passlens
