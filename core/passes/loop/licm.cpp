// Moves what is the same in every iteration to the loop's preheader, and what only the code after the loop needs to its
// exit, and keeps a place in memory that the loop reads and writes in a register meanwhile. Inner loops go first, so
// what leaves them can go on to leave the outer ones.
#include <algorithm>

#include "core/analysis/memory_dependences.h"
#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/support/sort.h"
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
      sinkAll();
    }
    // This makes and moves writes, so it comes after all questions about them.
    for (const LoopId loop : loops_.innermostFirst()) {
      loop_ = loop;
      collectAccesses();
      entrance_ = findEntrance(function_, loops_, loop);
      if (entrance_) {
        promoteAll();
      }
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
      const Summary& inner = summaries_[child];
      for (const auto& [from, to] : inner.exits) {
        noteExit(from, to);
      }
      summary.isOpaque |= inner.isOpaque;
      summary.mayStop |= inner.mayStop || !function_.hasAttribute(Attribute::MustProgress);
    }
    for (const BlockId block : summary.blocks) {
      for (const ValueId instruction : function_.instructions(block)) {
        summary.mayStop |= !isPure(opcode(instruction)) && mayNotReachNext(function_, instruction);
      }
      for (const BlockId successor : function_.successors(block)) {
        noteExit(block, successor);
      }
    }
    if (summary.isOpaque || summary.exits.size() > kMostAccesses) {
      summary.exits = {};
      summary.isOpaque = summary.mayStop = true;
    }
    if (loops_[loop_].parent) {
      summaries_[loops_[loop_].parent].children.push_back(loop_);
    }
  }

  void collectAccesses() {
    Summary& summary = summaries_[loop_];
    for (const LoopId child : summary.children) {
      const std::vector<ValueId> inner = std::move(summaries_[child].accesses);
      summary.accesses.insert(summary.accesses.end(), inner.begin(), inner.end());
      summary.isOpaque |= summaries_[child].isOpaque;
    }
    for (const BlockId block : summary.blocks) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (!isPure(opcode(instruction)) &&
            (mayReadMemory(function_, instruction) || mayWriteMemory(function_, instruction))) {
          summary.accesses.push_back(instruction);
        }
      }
    }
    if (summary.isOpaque || summary.accesses.size() > kMostAccesses) {
      summary.accesses = {};
      summary.isOpaque = true;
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

  bool isUnchanged(ValueId reader) {
    if (!memory_) {
      memory_.emplace(function_, context_.graph(), *dominators_);
    }
    if (!memory_->changesInLoop(loops_[loop_].header, reader)) {
      return true;
    }
    context_.remarks().declined(lineOf(reader), [&] {
      const ValueId write = memory_->obstacle();
      return nameInWords(function_, reader) + (is(reader, Opcode::Load) ? " is loaded" : " is computed") +
             " on every trip, since " +
             (write ? accessInWords(function_, write) + " may change what it reads"
                    : "the loop has too many writes to check");
    });
    return false;
  }

  // It returns, and changes nothing.
  bool isMovableCall(ValueId value) const {
    return is(value, Opcode::Call) && typeOf(value) != kVoid && typeOf(value) != kToken &&
           !hasSideEffects(function_, value) && !isConvergent(function_, value) &&
           function_.callInfo(value).bundles.empty();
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
      keepScopesOutside(value);
    } else {
      speculate(value, position);
    }
  }

  void keepScopesOutside(ValueId hoisted) {
    if (!function_[hoisted].attachments) {
      return;
    }
    const Location location = is(hoisted, Opcode::Load) ? alias_.locationOf(hoisted) : Location();
    const Location lasting = alias_.acrossTrips(location, [&](BlockId block) { return loops_.contains(loop_, block); });
    if (!is(hoisted, Opcode::Load) || lasting.scopes != location.scopes ||
        lasting.excludedScopes != location.excludedScopes) {
      dropAliasScopes(hoisted);
    }
  }

  void hoistAll() {
    for (const BlockId block : summaries_[loop_].blocks) {
      bool isCertain = block == loops_[loop_].header || alwaysRuns(block);
      for (const ValueId value : function_.instructions(block)) {
        isCertain = isCertain && !mayNotReachNext(function_, value);
        const bool isLoad = is(value, Opcode::Load) && isSimpleAccess(value);
        if ((!isPure(opcode(value)) && !isLoad && !isMovableCall(value)) || isFree(value)) {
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
        } else if (!mayReadMemory(function_, value) || isUnchanged(value)) {
          changed_ = applied(lineOf(value), "hoisted {}, which is the same in every trip", value);
          moveOut(value, isCertain);
        }
      }
    }
  }

  // The exit below which all of a value's uses lie, or no id. The value's last run before that had the same operands.
  BlockId exitOfUses(ValueId value) const {
    BlockId exit;
    for (const UseId use : function_.uses(value)) {
      const BlockId user = function_.blockOfUse(use);
      if (loops_.contains(loop_, user)) {
        return {};
      }
      for (const auto& [from, to] : summaries_[loop_].exits) {
        exit = !exit && dominators_->dominates(to, user) ? to : exit;
      }
      if (!exit || !dominators_->dominates(exit, user)) {
        return {};
      }
    }
    const bool isOutward = exit && loops_.depth(exit) < loops_[loop_].depth && !loops_.isHeader(exit);
    return isOutward && dominators_->dominates(blockOf(value), exit) && function_.firstInsertionPoint(exit).before
               ? exit
               : BlockId();
  }

  // Users go first, so that what only they need can follow.
  void sinkAll() {
    const std::vector<BlockId>& blocks = summaries_[loop_].blocks;
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      for (ValueId next = terminator(*block); next;) {
        const ValueId value = std::exchange(next, function_[next].previous);
        if (const BlockId exit = isPure(opcode(value)) ? exitOfUses(value) : BlockId();
            exit && !isExceptionPad(opcode(function_.firstNonPhi(exit)))) {
          changed_ = applied(lineOf(value), "sank {} out of the loop, since only its last value is used", value);
          function_.move(value, function_.firstInsertionPoint(exit));
        }
      }
    }
  }

  void promoteAll() {
    const Summary& summary = summaries_[loop_];
    if (summary.isOpaque) {
      return;
    }
    std::vector<BlockId> exits;
    for (const auto& [from, to] : summary.exits) {
      exits.push_back(to);
    }
    sortStably(exits);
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
    const Location location =
        alias_.acrossTrips(alias_.locationOf(store), [&](BlockId block) { return loops_.contains(loop_, block); });
    const TypeId type = typeOf(leftOf(store));
    SmallVector<ValueId, 8> accesses;
    bool sharesScopes = true;
    // A store on a path that had none could race with another thread, or hit memory that is not there.
    const bool isPrivate = is(location.object, Opcode::Alloca) && alias_.isPrivate(location.object);
    bool isSafe = isPrivate && isAlwaysAccessible(function_, store);
    for (const ValueId access : summary.accesses) {
      if (!isInside(access)) {
        continue;
      }
      if (isSimpleAccess(access) && typeOf(accessedValue(access)) == type &&
          alias_.keptLocationOf(access).distanceFrom(location) == 0) {
        if (alias_.locationOf(access).typeTag != location.typeTag) {
          return;
        }
        sharesScopes = sharesScopes && alias_.locationOf(access).scopes == location.scopes &&
                       alias_.locationOf(access).excludedScopes == location.excludedScopes;
        accesses.push_back(access);
        isSafe =
            isSafe || (is(access, Opcode::Store) && function_[access].alignment() >= function_[store].alignment() &&
                       alwaysRuns(blockOf(access)));
      } else if (alias_.mayRead(access, location) || alias_.mayWrite(access, location)) {
        context_.remarks().declined(lineOf(store), [&] {
          return accessInWords(function_, store) + " stays in the loop, since " + accessInWords(function_, access) +
                 " may touch the same bytes";
        });
        return;
      }
    }
    // One access's scopes say nothing of another's.
    if (!sharesScopes && (location.scopes || location.excludedScopes)) {
      dropAliasScopes(store);
      promote(store, exits);
      return;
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
      function_[access].attachments = module_.metadata.withAttachment({}, knownName("tbaa"), location.typeTag);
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
  std::optional<MemoryDependences> memory_;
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
