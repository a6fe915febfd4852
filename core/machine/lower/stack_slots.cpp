// Lets allocas whose lifetimes never meet share memory. If two are ever live together, one of them starts while the
// other may be live, so only the starts need be compared. Paths that merge without an end then cause no conflict.
#include <algorithm>
#include <map>
#include <set>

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
  std::vector<Marker> markers;
  std::vector<uint32_t> starts;
  std::vector<Stretch> stretches;
};

// Slots that share the memory of the first, which is the largest.
struct Group {
  const Slot* leader;
  std::set<uint32_t> starts;
  // No two overlap.
  std::map<uint32_t, uint32_t> stretches;

  bool meets(const Slot& slot) const {
    const auto isLiveAt = [&](uint32_t position) {
      const auto after = stretches.upper_bound(position);
      return after != stretches.begin() && std::prev(after)->second >= position;
    };
    const auto startsWithin = [&](const Stretch& stretch) {
      const auto start = starts.lower_bound(stretch.first);
      return start != starts.end() && *start <= stretch.second;
    };
    return std::any_of(slot.starts.begin(), slot.starts.end(), isLiveAt) ||
           std::any_of(slot.stretches.begin(), slot.stretches.end(), startsWithin);
  }

  void add(const Slot& slot) {
    starts.insert(slot.starts.begin(), slot.starts.end());
    for (auto [first, last] : slot.stretches) {
      auto after = stretches.upper_bound(last);
      while (after != stretches.begin() && std::prev(after)->second >= first) {
        first = std::min(first, std::prev(after)->first);
        last = std::max(last, std::prev(after)->second);
        stretches.erase(std::prev(after));
      }
      stretches.emplace(first, last);
    }
  }
};

class SlotSharer : Editor {
 public:
  using Editor::Editor;

  void run() {
    if (!findMarkers() || slots_.size() < 2) {
      return;
    }
    sortStably(slots_, [](const Slot& left, const Slot& right) { return left.size > right.size; });
    std::vector<Group> groups;
    for (Slot& slot : slots_) {
      if (!findStretches(slot)) {
        continue;
      }
      constexpr size_t kGroupsTried = 64;
      const auto tried = groups.begin() + static_cast<ptrdiff_t>(std::min(groups.size(), kGroupsTried));
      auto group = std::find_if(groups.begin(), tried, [&](const Group& other) {
        return typeOf(other.leader->alloca) == typeOf(slot.alloca) && !other.meets(slot);
      });
      if (group == tried) {
        group = groups.insert(groups.end(), {&slot});
      } else {
        share(*group->leader, slot);
      }
      group->add(slot);
    }
  }

 private:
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
    return true;
  }

  // Follows the slot from each start to its next marker. False if it has no start, or the work allowed is used up.
  bool findStretches(Slot& slot) {
    std::vector<std::pair<BlockId, uint32_t>> pending;
    for (const Marker& marker : slot.markers) {
      if (function_.intrinsic(marker.call) == Intrinsic::LifetimeStart) {
        slot.starts.push_back(marker.position);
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
      slot.stretches.emplace_back(from, endsHere ? next->position : blocks_[block].second);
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
    return !slot.starts.empty();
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
