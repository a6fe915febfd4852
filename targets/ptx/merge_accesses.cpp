// Merges two or four accesses to neighbouring addresses into one vector access, where the first is aligned for it.
// A window is a stretch of a block within which the accesses may change places: loads with no write among them, or
// stores at different distances from one address with no other access among them. Loads move up, and stores down.
#include <algorithm>
#include <tuple>

#include "core/machine/ir/code_edits.h"
#include "core/support/sort.h"
#include "targets/ptx/passes.h"

namespace passlens::ptx {

namespace {

class AccessMerger {
 public:
  AccessMerger(MachineFunction& code, Remarks& remarks) : code_(code), remarks_(remarks) {}

  bool run() {
    for (const BlockId block : code_.layout) {
      for (MachineInstruction& instruction : code_[block].instructions) {
        const bool isAccess = isLoad(instruction) || instruction.opcode == kStore;
        if (isAccess ? !fitsWindow(instruction) : !isRemovable(instruction)) {
          mergeWindow();
        }
        if (isAccess) {
          window_.push_back(&instruction);
        }
      }
    }
    return removeElided(code_);
  }

 private:
  Operand addressOf(const MachineInstruction& access) const { return code_.operands(access)[isLoad(access) ? 2 : 1]; }
  Operand valueOf(const MachineInstruction& access) const { return code_.operands(access)[isLoad(access) ? 1 : 2]; }

  // Accesses can merge only if this is the same.
  std::pair<uint64_t, uint64_t> shapeOf(const MachineInstruction& access) const {
    const Operand value = valueOf(access);
    const uint32_t kind = value.isImmediate() ? value.modifier : code_[value.asRegister()].registerClass;
    const uint32_t form = (access.opcode << 16) | (access.condition << 8) | kind;
    return {pairKey(static_cast<uint32_t>(addressOf(access).kind), addressOf(access).id),
            pairKey(form, code_.operands(access)[0].id)};
  }

  bool fitsWindow(const MachineInstruction& access) const {
    constexpr size_t kMostStores = 64;
    if (window_.empty() || isLoad(access) || isLoad(*window_[0])) {
      return window_.empty() || isLoad(access) == isLoad(*window_[0]);
    }
    const int32_t start = addressOf(access).offset;
    return window_.size() < kMostStores &&
           std::all_of(
               window_.begin(), window_.end(),
               [&](const MachineInstruction* other) {
                 const int32_t otherStart = addressOf(*other).offset;
                 return shapeOf(*other).first == shapeOf(access).first && other->condition == access.condition &&
                        (otherStart + other->size <= start || start + access.size <= otherStart);
               });
  }

  bool canMerge(size_t first, size_t count) const {
    const MachineInstruction& head = *window_[first];
    const size_t bytes = count * head.size;
    bool fits = first + count <= window_.size() && bytes <= 16 && floorLog2(bytes) <= addressOf(head).modifier;
    for (size_t index = 1; fits && index < count; ++index) {
      const MachineInstruction& next = *window_[first + index];
      fits = shapeOf(next) == shapeOf(head) &&
             addressOf(next).offset == addressOf(head).offset + static_cast<int32_t>(index * head.size);
    }
    return fits;
  }

  void mergeWindow() {
    // Instructions of one block lie in their order.
    sortStably(window_, [&](const MachineInstruction* left, const MachineInstruction* right) {
      return std::tuple(shapeOf(*left), addressOf(*left).offset, left) <
             std::tuple(shapeOf(*right), addressOf(*right).offset, right);
    });
    for (size_t first = 0; first < window_.size();) {
      const size_t count = canMerge(first, 4) ? 4 : canMerge(first, 2) ? 2 : 1;
      if (count > 1) {
        merge(std::span(window_).subspan(first, count));
      }
      first += count;
    }
    window_.clear();
  }

  void merge(std::span<MachineInstruction*> accesses) {
    const MachineInstruction head = *accesses[0];
    SmallVector<Operand, 6> operands{code_.operands(head)[0], isLoad(head) ? Operand() : addressOf(head)};
    for (const MachineInstruction* access : accesses) {
      operands.push_back(valueOf(*access));
    }
    operands.push_back(isLoad(head) ? addressOf(head) : Operand());
    MachineInstruction merged = code_.make(head.opcode, head.size, operands, head.source);
    merged.condition = head.condition;
    for (MachineInstruction* access : accesses) {
      code_.noteMerged(*access, merged);
      access->elided = true;
    }
    const auto [earliest, latest] = std::minmax_element(accesses.begin(), accesses.end());
    **(isLoad(head) ? earliest : latest) = merged;
    remarks_.applied(lineOf(code_, head), [&] {
      return "merged " + std::to_string(accesses.size()) + (isLoad(head) ? " loads" : " stores") +
             " into one vector access";
    });
  }

  MachineFunction& code_;
  Remarks& remarks_;
  std::vector<MachineInstruction*> window_;
};

}  // namespace

bool mergeAccesses(MachineFunction& code, Remarks& remarks) {
  return AccessMerger(code, remarks).run();
}

}  // namespace passlens::ptx
