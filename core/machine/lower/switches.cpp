// Turns a switch into a search tree whose leaves are tests of a range, tests of a bit, and jump tables.
#include <algorithm>

#include "core/ir/builder.h"
#include "core/machine/lower/lowering.h"
#include "core/support/sort.h"

namespace passlens {

namespace {

// Consecutive values with one destination.
struct Range {
  WideInteger low;
  WideInteger high;
  BlockId destination;
};

enum class Test : uint8_t { Range, Bits, Table };

struct Cluster {
  Test test;
  std::span<const Range> ranges;
};

struct Subtree {
  BlockId block;
  std::span<const Cluster> clusters;
};

class SwitchLowering {
 public:
  SwitchLowering(Function& function, ValueId instruction, TypeId word)
      : function_(function),
        builder_(function, instruction),
        word_(word),
        home_(function.blockOf(instruction)),
        last_(home_),
        value_(function.operand(instruction, 0)),
        fallback_(function.successor(instruction, 0)) {
    collectRanges(instruction);
    fallbackIsDead_ = function.opcode(function[fallback_].first) == Opcode::Unreachable;
    function.erase(instruction);
  }

  void run() {
    const std::vector<Cluster> clusters = findClusters();
    constexpr size_t kLongestChain = 3;
    for (std::vector<Subtree> pending{{home_, clusters}}; !pending.empty();) {
      const Subtree tree = pending.back();
      pending.pop_back();
      builder_.setPosition(Function::atEnd(tree.block));
      if (tree.clusters.size() <= kLongestChain) {
        emitChain(tree.clusters);
        continue;
      }
      const size_t half = tree.clusters.size() / 2;
      const BlockId below = createBlock();
      const BlockId above = createBlock();
      branch(builder_.compare(Predicate::Slt, value_, constant(tree.clusters[half].ranges[0].low)), below, above);
      pending.push_back({above, tree.clusters.subspan(half)});
      pending.push_back({below, tree.clusters.first(half)});
    }
    repairPhis();
  }

 private:
  void collectRanges(ValueId instruction) {
    std::vector<Range> cases;
    destinations_.push_back(fallback_);
    for (uint32_t index = 0; index < function_.caseCount(instruction); ++index) {
      const WideInteger value = function_.constants().bits(function_.caseValue(instruction, index));
      destinations_.push_back(function_.successor(instruction, index + 1));
      if (destinations_.back() != fallback_) {
        cases.push_back({value, value, destinations_.back()});
      }
    }
    sortStably(cases, [](const Range& left, const Range& right) { return left.low.slt(right.low); });
    for (const Range& next : cases) {
      if (!ranges_.empty() && ranges_.back().destination == next.destination &&
          (next.low - ranges_.back().high).isOne()) {
        ranges_.back().high = next.high;
      } else {
        ranges_.push_back(next);
      }
    }
  }

  // The values from the first range to the last, or a great many.
  static uint64_t spanOf(std::span<const Range> ranges) {
    const WideInteger distance = ranges.back().high - ranges.front().low;
    return distance.fitsUnsigned(32) ? distance.low64() + 1 : uint64_t{1} << 32;
  }

  std::vector<Cluster> findClusters() const {
    constexpr size_t kLeastForBits = 3;
    constexpr size_t kLeastForTable = 4;
    constexpr uint64_t kEntriesPerRange = 10;
    constexpr uint64_t kFreeEntries = 40;
    const bool allowsTables = !function_.hasAttribute("no-jump-tables");
    std::vector<Cluster> clusters;
    for (std::span<const Range> rest = ranges_; !rest.empty(); rest = rest.subspan(clusters.back().ranges.size())) {
      size_t sameCount = 1;
      while (sameCount < rest.size() && rest[sameCount].destination == rest[0].destination &&
             spanOf(rest.first(sameCount + 1)) <= function_.types().bits(word_)) {
        ++sameCount;
      }
      size_t denseCount = 1;
      while (allowsTables && denseCount < rest.size() &&
             spanOf(rest.first(denseCount + 1)) <= kFreeEntries + (denseCount * kEntriesPerRange)) {
        ++denseCount;
      }
      if (denseCount >= kLeastForTable && denseCount > sameCount) {
        clusters.push_back({Test::Table, rest.first(denseCount)});
      } else {
        clusters.push_back(sameCount >= kLeastForBits ? Cluster{Test::Bits, rest.first(sameCount)}
                                                      : Cluster{Test::Range, rest.first(1)});
      }
    }
    return clusters;
  }

  ValueId constant(const WideInteger& bits) { return function_.constants().fromBits(function_.type(value_), bits); }
  BlockId createBlock() { return last_ = function_.createBlock({}, last_); }
  void noteEdge(BlockId to) { edges_.push_back(pairKey(to.index, builder_.position().block.index)); }

  void branch(ValueId condition, BlockId whenTrue, BlockId whenFalse) {
    builder_.branch(condition, whenTrue, whenFalse);
    noteEdge(whenTrue);
    noteEdge(whenFalse);
  }

  void emitChain(std::span<const Cluster> clusters) {
    if (clusters.empty()) {
      builder_.jump(fallback_);
      noteEdge(fallback_);
    }
    for (const Cluster& cluster : clusters) {
      const bool isLast = &cluster == &clusters.back();
      const BlockId otherwise = isLast ? fallback_ : createBlock();
      emitCluster(cluster, otherwise, isLast && fallbackIsDead_);
      builder_.setPosition(Function::atEnd(otherwise));
    }
  }

  void emitCluster(const Cluster& cluster, BlockId otherwise, bool isCertain) {
    const WideInteger& low = cluster.ranges.front().low;
    const WideInteger distance = cluster.ranges.back().high - low;
    const BlockId destination = cluster.ranges[0].destination;
    if (isCertain && cluster.test != Test::Table) {
      builder_.jump(destination);
      noteEdge(destination);
      return;
    }
    if (distance.isZero()) {
      branch(builder_.compare(Predicate::Eq, value_, constant(low)), destination, otherwise);
      return;
    }
    const ValueId offset = low.isZero() ? value_ : builder_.binary(Opcode::Add, value_, constant(-low));
    if (!isCertain) {
      const BlockId inside = cluster.test == Test::Range ? destination : createBlock();
      branch(builder_.compare(Predicate::Ule, offset, constant(distance)), inside, otherwise);
      builder_.setPosition(Function::atEnd(inside));
    }
    if (cluster.test == Test::Range) {
      return;
    }
    const ValueId index = builder_.resize(offset, word_, false);
    if (cluster.test == Test::Table) {
      emitTable(cluster.ranges, index);
      return;
    }
    uint64_t mask = 0;
    for (const Range& range : cluster.ranges) {
      mask |= lowMask(static_cast<uint32_t>(spanOf({&range, 1}))) << (range.low - low).low64();
    }
    const ValueId shifted = builder_.binary(Opcode::LShr, function_.constants().integer(word_, mask), index);
    branch(builder_.compare(Predicate::Ne, builder_.binary(Opcode::And, shifted, 1), 0), destination, fallback_);
  }

  void emitTable(std::span<const Range> ranges, ValueId index) {
    std::vector<ValueId> operands{index, asValue(ranges[0].destination)};
    noteEdge(ranges[0].destination);
    uint64_t next = 0;
    for (const Range& range : ranges) {
      for (; next <= (range.high - ranges[0].low).low64(); ++next) {
        const BlockId destination = next < (range.low - ranges[0].low).low64() ? fallback_ : range.destination;
        operands.push_back(function_.constants().integer(word_, next));
        operands.push_back(asValue(destination));
        noteEdge(destination);
      }
    }
    builder_.emit({.opcode = Opcode::Switch}, operands);
  }

  void repairPhis() {
    sortStably(destinations_);
    destinations_.erase(std::unique(destinations_.begin(), destinations_.end()), destinations_.end());
    sortStably(edges_);
    for (const BlockId destination : destinations_) {
      for (const ValueId phi : function_.phis(destination)) {
        const ValueId value = function_.incomingValueFor(phi, home_);
        for (const uint32_t index : function_.findAllIncoming(phi, {&home_, 1})) {
          function_.removeIncoming(phi, index);
        }
        auto edge = std::lower_bound(edges_.begin(), edges_.end(), pairKey(destination.index, 0));
        for (; edge != edges_.end() && *edge >> 32 == destination.index; ++edge) {
          function_.addIncoming(phi, value, BlockId(static_cast<uint32_t>(*edge)));
        }
      }
    }
  }

  Function& function_;
  Builder builder_;
  TypeId word_;
  BlockId home_;
  BlockId last_;
  ValueId value_;
  BlockId fallback_;
  bool fallbackIsDead_ = false;
  std::vector<Range> ranges_;
  std::vector<BlockId> destinations_;
  // Each is a destination and then a source.
  std::vector<uint64_t> edges_;
};

}  // namespace

void lowerSwitch(Function& function, ValueId instruction, TypeId word) {
  SwitchLowering(function, instruction, word).run();
}

}  // namespace passlens
