#include "core/machine/allocate/split.h"

#include <algorithm>

#include "core/support/sort.h"

namespace passlens {

namespace {

// A nest is split from the outside in for this many rounds, and then straight around its innermost loops. Further
// rounds would give the middle loops pieces that seldom earn their reloads.
constexpr uint32_t kOutsideInRounds = 1;
// A loop's piece is reloaded, and perhaps stored, each time that the loop is entered, and many loops run few trips.
constexpr float kLeastUsesForEntry = 3;

Cut around(const Occurrence& first, const Occurrence& last) {
  return {readPosition(first.instruction), readPosition(last.instruction + 1)};
}

std::string countUses(size_t count) {
  return std::to_string(count) + (count == 1 ? " use" : " uses");
}

}  // namespace

std::span<const Occurrence> occurrencesWithin(const LiveInterval& interval, Cut cut) {
  const auto from = [&](uint32_t position) {
    return std::partition_point(
        interval.occurrences.begin(), interval.occurrences.end(),
        [&](const Occurrence& occurrence) { return readPosition(occurrence.instruction) < position; });
  };
  return {from(cut.start), from(cut.end)};
}

Segments segmentsWithin(const LiveInterval& interval, Cut cut) {
  Segments within;
  const Segment* segment = segmentFrom(interval.segments, cut.start);
  for (; cut.start < cut.end && segment != interval.segments.end() && segment->start < cut.end; ++segment) {
    within.push_back({std::max(segment->start, cut.start), std::min(segment->end, cut.end)});
  }
  return within;
}

SplitPlanner::SplitPlanner(const MachineFunction& code, const LiveIntervals& intervals, PassContext& context,
                           const RegisterSupply& supply)
    : code_(code),
      intervals_(intervals),
      graph_(context.graph()),
      loops_(context.loops()),
      remarks_(context.remarks()),
      supply_(supply),
      loopFacts_(loops_.size()) {
  for (const BlockId block : loops_.order()) {
    if (loops_.isHeader(block)) {
      const LoopId loop = loops_.loopOf(block);
      loopFacts_[loop] = {{intervals.startOf(block), intervals.endOf(loops_.blocks(loop).back())},
                          code[block].frequency / BlockFrequency::kAssumedTrips};
      loopsInOrder_.push_back(loop);
    }
  }
}

float SplitPlanner::costOf(std::span<const Occurrence> occurrences) const {
  float cost = 0;
  for (const Occurrence& occurrence : occurrences) {
    cost += intervals_.frequency(occurrence.instruction);
  }
  return cost;
}

// The loops that the piece is live into or occurs in, but reaches out of, in order; none is inside another.
std::vector<LoopId> SplitPlanner::candidateLoops(const Piece& piece) {
  ++searchCount_;
  const bool innermostOnly = piece.loopSplits >= kOutsideInRounds;
  std::vector<LoopId> found;
  const auto holdsPiece = [&](LoopId loop) {
    return loopFacts_[loop].stretch.start <= piece.start() && piece.end() <= loopFacts_[loop].stretch.end;
  };
  const auto consider = [&](LoopId loop) {
    for (; loop && !holdsPiece(loop) && std::exchange(loopFacts_[loop].seenBy, searchCount_) != searchCount_;
         loop = loops_[loop].parent) {
      const LoopId parent = loops_[loop].parent;
      if (innermostOnly ? loops_[loop].innermost : !parent || holdsPiece(parent)) {
        found.push_back(loop);
      }
    }
  };
  for (const Occurrence& occurrence : piece.occurrences) {
    consider(loops_.loopOf(intervals_.blockOf(occurrence.instruction)));
  }
  for (const Segment& segment : piece.segments) {
    auto loop = std::partition_point(loopsInOrder_.begin(), loopsInOrder_.end(),
                                     [&](LoopId other) { return loopFacts_[other].stretch.start < segment.start; });
    for (; loop != loopsInOrder_.end() && loopFacts_[*loop].stretch.start < segment.end; ++loop) {
      consider(*loop);
    }
  }
  sortStably(found, [&](LoopId left, LoopId right) { return loops_[left].firstBlock < loops_[right].firstBlock; });
  return found;
}

// One of the loop's predecessors or exits.
bool SplitPlanner::isNeighbour(BlockId block, LoopId loop) const {
  const auto anyInside = [&](std::span<const BlockId> blocks) {
    return std::any_of(blocks.begin(), blocks.end(), [&](BlockId other) { return loops_.contains(loop, other); });
  };
  return anyInside(graph_.successors(block)) || anyInside(graph_.predecessors(block));
}

// Being live further away, or right through a neighbour, counts as a use there, since a piece's own ends are copies.
bool SplitPlanner::hugsLoop(const Piece& piece, LoopId loop) const {
  const Cut stretch = loopFacts_[loop].stretch;
  for (const Segment& segment : piece.segments) {
    for (uint32_t position = segment.start; position < segment.end;) {
      if (position >= stretch.start && position < stretch.end) {
        position = stretch.end;
        continue;
      }
      const BlockId block = intervals_.blockAt(position);
      const Cut whole{intervals_.startOf(block), intervals_.endOf(block)};
      const bool passesThrough = segment.start <= whole.start && segment.end >= whole.end;
      if (passesThrough || !isNeighbour(block, loop) || occurrencesWithin(piece, whole).size() > 1) {
        return false;
      }
      position = whole.end;
    }
  }
  return true;
}

// A loop that uses the value gets a piece to keep in a register; a crowded one that does not, a piece to spill.
// Loops side by side do not affect each other, so all that are worth it are split in one round.
SplitPlan SplitPlanner::aroundLoops(const Piece& piece) {
  SplitPlan plan{.cutStage = piece.loopSplits >= kOutsideInRounds ? Stage::SplitCalls : Stage::SplitLoops,
                 .remainderStage = Stage::SplitCalls};
  float costOnStack = piece.cost;
  float costInRegister = 0;
  const std::vector<LoopId> candidates = candidateLoops(piece);
  if (candidates.empty() && loops_.size() != 0) {
    remarks_.declined(code_.lineOf(piece.name), [&] {
      return code_.nameOf(piece.name) +
             " has no register, but is not split: it is not live both inside and outside any loop";
    });
  }
  for (const LoopId loop : candidates) {
    const LoopFacts& facts = loopFacts_[loop];
    const std::span<const Occurrence> inside = occurrencesWithin(piece, facts.stretch);
    const float insideCost = costOf(inside);
    const bool worthRegister = insideCost > facts.entryFrequency * kLeastUsesForEntry;
    const bool hugs = hugsLoop(piece, loop);
    const bool hasRoom =
        (hugs || !worthRegister) && supply_.hasFreeRegister(piece, segmentsWithin(piece, facts.stretch));
    if (worthRegister ? hugs && !hasRoom : hugs || hasRoom) {
      remarks_.declined(code_.function()[loops_[loop].header].line, [&] {
        return code_.nameOf(piece.name) + " not split around " + code_.nameOf(loops_[loop].header) +
               (!hasRoom ? ": it lives little outside that loop, which has no register free for it"
                         : ": that loop has a register to spare, and uses the value too seldom to want it there");
      });
      continue;
    }
    plan.cuts.push_back(facts.stretch);
    costOnStack -= insideCost;
    (worthRegister ? costOnStack : costInRegister) += facts.entryFrequency;
    remarks_.applied(code_.function()[loops_[loop].header].line, [&] {
      return "split " + code_.nameOf(piece.name) + " around " + code_.nameOf(loops_[loop].header) + ": " +
             countUses(inside.size()) + " inside, " + std::to_string(piece.occurrences.size() - inside.size()) +
             " outside";
    });
  }
  plan.spillsRemainder = costOnStack <= costInRegister;
  return plan;
}

// Cuts out each call that the piece lives through, with the idle stretch around it in its block, if saving the value
// there is cheaper than leaving it on the stack for good.
SplitPlan SplitPlanner::aroundCalls(const Piece& piece, bool isRepeatable) const {
  SplitPlan plan{.remainderStage = Stage::SplitBlocks};
  const std::span<const uint32_t> calls = intervals_.calls();
  const auto writes = [](const Occurrence& occurrence) { return occurrence.writes; };
  const bool storesOnce =
      isRepeatable || std::count_if(piece.occurrences.begin(), piece.occurrences.end(), writes) <= 1;
  float cost = 0;
  for (const Segment& segment : piece.segments) {
    auto call = std::partition_point(calls.begin(), calls.end(),
                                     [&](uint32_t index) { return writePosition(index) < segment.start; });
    for (; call != calls.end() && writePosition(*call) < segment.end; ++call) {
      if (!plan.cuts.empty() && readPosition(*call) < plan.cuts.back().end) {
        continue;
      }
      const BlockId block = intervals_.blockOf(*call);
      const std::span<const Occurrence> before =
          occurrencesWithin(piece, {intervals_.startOf(block), readPosition(*call)});
      const std::span<const Occurrence> after =
          occurrencesWithin(piece, {readPosition(*call + 1), intervals_.endOf(block)});
      plan.cuts.push_back({before.empty() ? intervals_.startOf(block) : readPosition(before.back().instruction + 1),
                           after.empty() ? intervals_.endOf(block) : readPosition(after.front().instruction)});
      cost += intervals_.frequency(*call) * (storesOnce ? 1.0F : 2.0F);
      if (cost * 1.5F >= piece.cost) {
        return {};
      }
    }
  }
  if (!plan.cuts.empty()) {
    remarks_.applied(code_.lineOf(piece.name), [&] {
      return "split " + code_.nameOf(piece.name) + " around " + std::to_string(plan.cuts.size()) +
             (plan.cuts.size() == 1 ? " call: it runs" : " calls: they run") + " less often than its uses";
    });
  }
  return plan;
}

// Leaves the value on the stack, except from its first to its last occurrence in each block that has several.
SplitPlan SplitPlanner::byBlocks(const Piece& piece) const {
  SplitPlan plan{.cutStage = Stage::SplitLocally, .spillsRemainder = true};
  for (const Occurrence* next = piece.occurrences.begin(); next != piece.occurrences.end();) {
    const BlockId block = intervals_.blockOf(next->instruction);
    const std::span<const Occurrence> here =
        occurrencesWithin(piece, {intervals_.startOf(block), intervals_.endOf(block)});
    if (here.size() > 1) {
      plan.cuts.push_back(around(here.front(), here.back()));
    }
    next += here.size();
  }
  return plan;
}

// Parts the occurrences at the widest gap between them, a gap with a call being wider than any without. Gaps near the
// middle are preferred, so that a long block takes few rounds.
SplitPlan SplitPlanner::insideBlock(const Piece& piece) const {
  SplitPlan plan{.cutStage = Stage::SplitLocally, .spillsRemainder = true};
  const std::span<const Occurrence> all = piece.occurrences;
  if (all.size() < 3) {
    return plan;
  }
  const std::span<const uint32_t> calls = intervals_.calls();
  const size_t margin = all.size() / 8;
  size_t widest = 0;
  uint64_t widestWidth = 0;
  for (size_t index = 1 + margin; index < all.size() - margin; ++index) {
    const auto call = std::lower_bound(calls.begin(), calls.end(), all[index - 1].instruction);
    const bool hasCall = call != calls.end() && *call < all[index].instruction;
    const uint64_t width = pairKey(hasCall ? 1 : 0, all[index].instruction - all[index - 1].instruction);
    if (width > widestWidth || (width == widestWidth && index <= all.size() / 2)) {
      widest = index;
      widestWidth = width;
    }
  }
  for (const std::span<const Occurrence> part : {all.first(widest), all.subspan(widest)}) {
    if (part.size() > 1) {
      plan.cuts.push_back(around(part.front(), part.back()));
    }
  }
  return plan;
}

}  // namespace passlens
