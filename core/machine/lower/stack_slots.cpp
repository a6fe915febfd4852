// Lets allocas whose lifetimes never meet share memory. If two are ever live together, one of them starts while the
// other may be live, so only the starts need be compared. Paths that merge without an end then cause no conflict.
#include <algorithm>
#include <bit>

#include "core/analysis/addresses.h"
#include "core/machine/lower/lowering.h"
#include "core/support/sort.h"
#include "core/transform/editor.h"

namespace passlens {

namespace {

struct Marker {
  uint32_t position;
  ValueId call;
};

// From the first position to the last.
using Stretch = std::pair<uint32_t, uint32_t>;

struct Slot {
  ValueId alloca;
  uint64_t size = 0;
  // In order.
  SmallVector<Marker, 2> markers;
};

// A bit for each group of slots, which share the memory of their leader: the first, and the largest.
using Groups = uint64_t;
constexpr uint32_t kMostGroups = 64;

// Which have a slot that starts at a position, and which have one that may be live there.
struct GroupsAt {
  Groups starting = 0;
  Groups live = 0;
};

class SlotSharer : Editor {
 public:
  using Editor::Editor;

  void run() {
    if (!findMarkers() || slots_.size() < 2) {
      return;
    }
    sortStably(slots_, [](const Slot& left, const Slot& right) { return left.size > right.size; });
    for (const Slot& slot : slots_) {
      if (!findStretches(slot)) {
        continue;
      }
      const Groups open = findOpenGroups(slot);
      if (open != 0) {
        share(*leaders_[std::countr_zero(open)], slot);
        join(std::countr_zero(open));
      } else if (leaders_.size() < kMostGroups) {
        join(leaders_.size());
        leaders_.push_back(&slot);
      }
    }
  }

 private:
  // These two are about the slot whose stretches were last found.
  Groups findOpenGroups(const Slot& slot) const {
    Groups open = 0;
    for (uint32_t group = 0; group < leaders_.size(); ++group) {
      open |= Groups{typeOf(leaders_[group]->alloca) == typeOf(slot.alloca)} << group;
    }
    for (const uint32_t start : starts_) {
      open &= ~positions_[start].live;
    }
    for (const auto& [first, last] : stretches_) {
      for (uint32_t position = first; position <= last && open != 0; ++position) {
        open &= ~positions_[position].starting;
      }
    }
    return open;
  }

  void join(uint32_t group) {
    for (const uint32_t start : starts_) {
      positions_[start].starting |= Groups{1} << group;
    }
    for (const auto& [first, last] : stretches_) {
      for (uint32_t position = first; position <= last; ++position) {
        positions_[position].live |= Groups{1} << group;
      }
    }
  }

  // False where `longjmp` may bring a slot back to life.
  bool findMarkers() {
    IntegerMap<uint32_t> numbers;
    blocks_.assign(function_.blockLimit());
    uint32_t position = 0;
    for (const BlockId block : function_.blocks()) {
      blocks_[block].first = position++;
      for (const ValueId call : function_.instructions(block)) {
        if (isCall(opcode(call)) && !isMarker(call) && mayReturnTwice(function_, call)) {
          return false;
        }
        const std::optional<uint64_t> size = isMarker(call) && isStaticAlloca(function_, operand(call, 1))
                                                 ? objectSize(function_, operand(call, 1))
                                                 : std::nullopt;
        if (!size) {
          continue;
        }
        uint32_t& number = numbers[operand(call, 1).index];
        if (number == 0) {
          slots_.push_back({operand(call, 1), *size});
          number = static_cast<uint32_t>(slots_.size());
        }
        slots_[number - 1].markers.push_back({position++, call});
      }
      blocks_[block].second = position++;
    }
    visitors_.assign(function_.blockLimit());
    positions_.resize(position);
    return true;
  }

  // Follows the slot from each start to its next marker. False if it has no start, or the work allowed is used up.
  bool findStretches(const Slot& slot) {
    constexpr uint32_t kPositionsPerStep = 64;
    starts_.clear();
    stretches_.clear();
    std::vector<std::pair<BlockId, uint32_t>> pending;
    for (const Marker& marker : slot.markers) {
      if (function_.intrinsic(marker.call) == Intrinsic::LifetimeStart) {
        starts_.push_back(marker.position);
        pending.emplace_back(blockOf(marker.call), marker.position);
      }
    }
    int64_t freeSteps = 32 + (4 * static_cast<int64_t>(slot.markers.size()));
    while (!pending.empty()) {
      const auto [block, from] = pending.back();
      pending.pop_back();
      const auto next = std::partition_point(slot.markers.begin(), slot.markers.end(),
                                             [&](const Marker& marker) { return marker.position <= from; });
      const bool endsHere = next != slot.markers.end() && next->position < blocks_[block].second;
      stretches_.emplace_back(from, endsHere ? next->position : blocks_[block].second);
      const uint32_t steps = (stretches_.back().second - from) / kPositionsPerStep;
      allowance_ -= steps;
      if (steps != 0 && allowance_ < 0) {
        return false;
      }
      if (endsHere) {
        continue;
      }
      for (const BlockId successor : function_.successors(block)) {
        if (--freeSteps < 0 && --allowance_ < 0) {
          return false;
        }
        if (std::exchange(visitors_[successor], slot.alloca) != slot.alloca) {
          pending.emplace_back(successor, blocks_[successor].first);
        }
      }
    }
    return !starts_.empty();
  }

  // The leader moves to the top, where it comes before the other's uses too.
  void share(const Slot& leader, const Slot& slot) {
    applied(lineOf(slot.alloca), "{} shares the memory of another slot, since their lifetimes never meet", slot.alloca);
    Instruction& header = function_[leader.alloca];
    context_.slotGuests.push_back({header.serial, function_[slot.alloca].name, lineOf(slot.alloca)});
    header.detail = types_.array(kI8, leader.size).index;
    header.alignmentLog2 = std::max(header.alignmentLog2, function_[slot.alloca].alignmentLog2);
    function_.setOperand(leader.alloca, 0, constants_.integer(kI32, 1));
    if (function_[function_.entry()].first != leader.alloca) {
      function_.move(leader.alloca, function_.atStart(function_.entry()));
    }
    function_.replaceAndErase(slot.alloca, leader.alloca);
  }

  std::vector<Slot> slots_;
  SmallVector<const Slot*, kMostGroups> leaders_;
  std::vector<GroupsAt> positions_;
  std::vector<uint32_t> starts_;
  std::vector<Stretch> stretches_;
  IdVector<BlockId, Stretch> blocks_;
  // The slot whose walk last entered each block.
  IdVector<BlockId, ValueId> visitors_;
  int64_t allowance_ = 200000 + (int64_t{8} * function_.instructionCount());
};

}  // namespace

void shareStackSlots(Function& function, PassContext& context) {
  uint32_t slotCount = 0;
  for (const ValueId instruction : function.instructions(function.entry())) {
    slotCount += function.opcode(instruction) == Opcode::Alloca ? 1 : 0;
  }
  if (slotCount > 1) {
    SlotSharer(function, context).run();
  }
}

}  // namespace passlens
