#include "targets/ptx/simulate/ordering.h"

#include <algorithm>
#include <tuple>

#include "core/support/small_vector.h"
#include "core/support/sort.h"

namespace passlens::ptx::simulator {
namespace {

constexpr Lanes kAllLanes = ~Lanes{0};
constexpr size_t kMostPasts = 96;

// Drops what a later entry for the same warps says too. If too many remain, the earliest warps are taken as one.
Knowledge condense(std::vector<Past> pasts) {
  sortStably(pasts, [](const Past& left, const Past& right) {
    return std::tie(left.firstWarp, left.lastWarp, right.time) < std::tie(right.firstWarp, right.lastWarp, left.time);
  });
  std::vector<Past> kept;
  Lanes covered = 0;
  for (const Past& past : pasts) {
    const bool isSameWarps =
        !kept.empty() && kept.back().firstWarp == past.firstWarp && kept.back().lastWarp == past.lastWarp;
    covered = isSameWarps ? covered : 0;
    if (isSameWarps && kept.back().time == past.time) {
      kept.back().lanes |= past.lanes;
    } else if ((past.lanes & ~covered) != 0) {
      kept.push_back(past);
    }
    covered |= past.lanes;
  }
  if (kept.size() > kMostPasts) {
    const auto rest = kept.end() - (kMostPasts / 2);
    for (const Past& past : std::span(kept.begin(), rest)) {
      kept[0] = {kept[0].firstWarp, std::max(kept[0].lastWarp, past.lastWarp), kAllLanes,
                 std::max(kept[0].time, past.time)};
    }
    kept.erase(kept.begin() + 1, rest);
  }
  return std::make_shared<const std::vector<Past>>(std::move(kept));
}

// The union of what it is given. While that is one thing, it makes no copy.
class Union {
 public:
  void add(const Knowledge& knowledge) {
    if (knowledge && std::find(parts_.begin(), parts_.end(), knowledge) == parts_.end()) {
      parts_.push_back(knowledge);
    }
  }

  Knowledge take(std::span<const Past> news = {}) const {
    if (news.empty() && parts_.size() <= 1) {
      return parts_.empty() ? nullptr : parts_[0];
    }
    std::vector<Past> pasts(news.begin(), news.end());
    for (const Knowledge& part : parts_) {
      pasts.insert(pasts.end(), part->begin(), part->end());
    }
    return condense(std::move(pasts));
  }

 private:
  std::vector<Knowledge> parts_;
};

Knowledge join(std::initializer_list<Knowledge> parts, std::span<const Past> news = {}) {
  Union all;
  for (const Knowledge& part : parts) {
    all.add(part);
  }
  return all.take(news);
}

}  // namespace

void Ordering::startBlock(uint32_t firstWarp, uint32_t threadCount) {
  firstWarp_ = firstWarp;
  if (std::exchange(hasKnowledge_, false)) {
    threads_.clear();
    forBlock_.clear();
  }
  threads_.resize(threadCount);
  blockTime_ = 0;
  warpTimes_.assign((threadCount + kWarpSize - 1) / kWarpSize, 0);
}

Lanes Ordering::findUnordered(uint32_t thread, uint32_t warp, Lanes lanes, uint32_t time) const {
  const uint32_t ownWarp = thread / kWarpSize;
  if (warp == firstWarp_ + ownWarp) {
    lanes &= time < warpTimes_[ownWarp] ? 0 : ~(1U << (thread % kWarpSize));
  }
  if (lanes == 0 || (warp >= firstWarp_ && time < blockTime_)) {
    return 0;
  }
  if (const Knowledge& known = threads_[thread].known) {
    for (const Past& past : *known) {
      lanes &= past.firstWarp <= warp && warp <= past.lastWarp && time < past.time ? ~past.lanes : kAllLanes;
    }
  }
  return lanes;
}

void Ordering::share(std::span<const uint32_t> members, std::span<const uint32_t> learners,
                     std::span<const Past> news) {
  Union known;
  Union toBlock;
  Union toGrid;
  for (const uint32_t member : members) {
    known.add(threads_[member].known);
    toBlock.add(threads_[member].released.toBlock);
    toGrid.add(threads_[member].released.toGrid);
  }
  const ThreadState learnt{known.take(news), {toBlock.take(), toGrid.take()}};
  for (const uint32_t learner : learners) {
    threads_[learner] = learnt;
  }
  hasKnowledge_ = true;
}

void Ordering::meetInWarp(uint32_t ownWarp, Lanes lanes, bool isWhole, uint32_t now) {
  if (isWhole) {
    warpTimes_[ownWarp] = now;
  }
  if (hasKnowledge_ || !isWhole) {
    SmallVector<uint32_t, kWarpSize> members;
    forEachLane(lanes, [&](uint32_t lane) { members.push_back((ownWarp * kWarpSize) + lane); });
    const Past met{firstWarp_ + ownWarp, firstWarp_ + ownWarp, lanes, now};
    share(members, members, std::span(&met, isWhole ? 0 : 1));
  }
}

void Ordering::passBarrier(std::span<const Past> arrivals, std::span<const uint32_t> waiting, bool isWhole,
                           uint32_t now) {
  std::vector<Past> news;
  if (isWhole) {
    blockTime_ = now;
  } else {
    news.assign(arrivals.begin(), arrivals.end());
  }
  if (hasKnowledge_ || !isWhole) {
    std::vector<uint32_t> members;
    for (const Past& arrival : arrivals) {
      const uint32_t first = (arrival.firstWarp - firstWarp_) * kWarpSize;
      forEachLane(arrival.lanes, [&](uint32_t lane) { members.push_back(first + lane); });
    }
    share(members, waiting, news);
  }
}

void Ordering::fence(uint32_t thread, bool isInBlock, uint32_t now) {
  const uint32_t warp = firstWarp_ + (thread / kWarpSize);
  const Past own[] = {{firstWarp_, firstWarp_ + static_cast<uint32_t>(warpTimes_.size()) - 1, kAllLanes, blockTime_},
                      {warp, warp, kAllLanes, warpTimes_[thread / kWarpSize]},
                      {warp, warp, 1U << (thread % kWarpSize), now}};
  ThreadState& state = threads_[thread];
  (isInBlock ? state.released.toBlock : state.released.toGrid) = join({state.known}, own);
  hasKnowledge_ = true;
}

void Ordering::read(uint32_t thread, uint64_t address) {
  if (forBlock_.size() + forGrid_.size() == 0) {
    return;
  }
  Released found{forBlock_.lookup(address), forGrid_.lookup(address)};
  ThreadState& state = threads_[thread];
  if (found.toBlock != state.lastRead.toBlock || found.toGrid != state.lastRead.toGrid) {
    state.known = join({state.known, found.toBlock, found.toGrid});
    state.lastRead = std::move(found);
    hasKnowledge_ = true;
  }
}

void Ordering::write(uint32_t thread, uint64_t address, bool keepsEarlier) {
  const auto publish = [&](IntegerMap<Knowledge>& flags, const Knowledge& released) {
    if (released) {
      flags[address] = keepsEarlier ? join({flags.lookup(address), released}) : released;
    } else if (Knowledge* earlier = keepsEarlier ? nullptr : flags.find(address)) {
      *earlier = nullptr;
    }
  };
  const Released& released = threads_[thread].released;
  // Shared memory goes with its block.
  const bool isShared = address - windowOf(kShared) < kWindowSize;
  publish(forBlock_, isShared ? join({released.toBlock, released.toGrid}) : released.toBlock);
  publish(forGrid_, isShared ? nullptr : released.toGrid);
}

}  // namespace passlens::ptx::simulator
