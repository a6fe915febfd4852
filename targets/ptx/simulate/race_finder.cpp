// A piece of memory keeps at most two visits of each kind. That is enough under whole barriers: a later access can be
// by the thread or the warp of only one of them, and a barrier that orders one orders both.
#include "targets/ptx/simulate/race_finder.h"

#include <cstring>

namespace passlens::ptx::simulator {
namespace {

constexpr size_t kMostVisits = 2 * (static_cast<size_t>(Touch::Swap) + 1);

bool isStrong(Touch touch) {
  return touch >= Touch::StrongRead;
}

// A loop of compare-and-swap starts with a plain read, whose value is only a guess.
bool conflict(Touch first, Touch second) {
  const bool isGuess =
      (first == Touch::Read && second == Touch::Swap) || (first == Touch::Swap && second == Touch::Read);
  return (writes(first) || writes(second)) && !isGuess;
}

// Of two older visits, the one that is less likely to come into order with a new one says more.
uint32_t distance(const Visit& old, uint32_t firstWarp, uint32_t warp) {
  return old.warp < firstWarp ? 2 : old.warp != warp ? 1 : 0;
}

}  // namespace

void RaceFinder::startBlock(uint32_t firstWarp, uint32_t threadCount) {
  ordering_.startBlock(firstWarp, threadCount);
  shared_.clear();
  writers_.clear();
}

RaceFinder::Verdict RaceFinder::check(const Access& access) {
  Shadow& shadow = access.isShared ? shared_ : global_;
  const std::span<Shadow::Node> pieces = shadow.find(access.address, access.size);
  Verdict verdict{.isUnchecked = pieces.empty()};
  for (size_t index = 0; index < pieces.size(); ++index) {
    const size_t grain = access.size / pieces.size();
    const bool changesNothing = writes(access.touch) && std::memcmp(access.before + (index * grain),
                                                                    access.after + (index * grain), grain) == 0;
    checkPiece(access, shadow, pieces[index], changesNothing, verdict);
  }
  if (access.touch == Touch::Write) {
    writers_[pairKey(access.statement, access.thread / kWarpSize)] |= 1U << (access.thread % kWarpSize);
  }
  return verdict;
}

// Not all who wrote one value are kept, so it asks whether the reader, or one that it has met, ran the same statement.
bool RaceFinder::hasWrittenToo(const Access& access, const Visit& write) const {
  const uint32_t ownWarp = access.thread / kWarpSize;
  const Lanes lanes = writers_.lookup(pairKey(write.statement, ownWarp));
  return ordering_.findUnordered(access.thread, ordering_.firstWarp() + ownWarp, lanes, 0) != lanes;
}

void RaceFinder::checkPiece(const Access& access, Shadow& shadow, Shadow::Node& first, bool changesNothing,
                            Verdict& verdict) {
  const Touch touch = access.touch;
  Visit own{ordering_.firstWarp() + (access.thread / kWarpSize), 1U << (access.thread % kWarpSize), access.time,
            access.statement, touch};
  if (first.visit.lanes == 0) {
    first.visit = own;
    return;
  }
  // The first is to be the access's own.
  Visit kept[kMostVisits + 2];
  size_t count = 1;
  size_t sameKind = 0;
  Visit race;
  bool knowsValue = false;
  for (const Shadow::Node* node = &first; node != nullptr; node = shadow.after(*node)) {
    Visit old = node->visit;
    Visit unordered = old;
    unordered.lanes = ordering_.findUnordered(access.thread, old.warp, old.lanes, old.time);
    verdict.wasWritten |= writes(old.touch);
    if (old.touch == Touch::Write && touch == Touch::Write && changesNothing) {
      own.isOneOfMany |= unordered.lanes != 0 || old.isOneOfMany;
    } else if (old.isOneOfMany && !writes(touch)) {
      knowsValue = knowsValue || unordered.lanes != old.lanes || hasWrittenToo(access, old);
      race = race.lanes == 0 ? unordered : race;
    } else if (unordered.lanes != 0 && conflict(old.touch, touch)) {
      (isStrong(old.touch) && isStrong(touch) ? verdict.unordered : race) = unordered;
    }
    // Whatever would race with an ordered visit races with this one too.
    if (touch == Touch::Write || touch == old.touch) {
      old.lanes = unordered.lanes;
    }
    if (old.touch == touch && old.warp == own.warp && old.time == own.time) {
      own.lanes |= old.lanes;
    } else if (old.lanes != 0 && old.touch == touch && sameKind != 0) {
      const auto distanceOf = [&](const Visit& visit) { return distance(visit, ordering_.firstWarp(), own.warp); };
      kept[sameKind] = distanceOf(old) > distanceOf(kept[sameKind]) ? old : kept[sameKind];
    } else if (old.lanes != 0) {
      sameKind = old.touch == touch ? count : sameKind;
      kept[count++] = old;
    }
  }
  // Among writes of one value, it does not matter which a read sees.
  const bool isExcused = own.isOneOfMany ? !writes(race.touch) : knowsValue && race.touch == Touch::Write;
  if (race.lanes != 0 && !isExcused) {
    verdict.race = race;
  }
  kept[0] = own;
  shadow.assign(first, std::span(kept, count));
}

}  // namespace passlens::ptx::simulator
