#include "core/machine/allocate/coalesce.h"

#include <algorithm>

#include "core/support/sort.h"

namespace passlens {

namespace {

bool holdDifferentValues(const Segments& few, const Segments& many) {
  for (const Segment& segment : few) {
    for (const Segment* other = segmentFrom(many, segment.start); other != many.end() && other->start < segment.end;
         ++other) {
      if (other->value != segment.value) {
        return true;
      }
    }
  }
  return false;
}

// Merges only the stretch that the few span, and moves what follows it in one piece.
void mergeSegments(const Segments& few, Segments& many, Segments& merged) {
  const Segment* first = segmentFrom(many, few.front().start);
  first -= first != many.begin() ? 1 : 0;
  const Segment* next = first;
  merged.clear();
  for (const Segment& segment : few) {
    for (; next != many.end() && next->start <= segment.start; ++next) {
      appendSegment(merged, *next);
    }
    appendSegment(merged, segment);
  }
  for (; next != many.end() && next->start <= merged.back().end && next->value == merged.back().value; ++next) {
    appendSegment(merged, *next);
  }
  many.replace(first, next, merged);
}

class Coalescer {
 public:
  Coalescer(MachineFunction& code, LiveIntervals& intervals)
      : code_(code),
        intervals_(intervals),
        leaders_(kFirstVirtualRegister + code.virtualRegisterCount()),
        joinedOccurrences_(leaders_.size()) {}

  uint32_t run() {
    for (const uint32_t call : intervals_.calls()) {
      if (code_.returnsTwice(intervals_.instruction(call))) {
        secondReturns_.push_back({writePosition(call), writePosition(call) + 1});
      }
    }
    for (const uint64_t key : copiesByFrequency()) {
      const auto [to, from] = copies_[static_cast<uint32_t>(key)];
      join(leaderOf(to), leaderOf(from));
    }
    return rename();
  }

 private:
  // Each key is the negated frequency, then the place in `copies_`.
  std::vector<uint64_t> copiesByFrequency() {
    std::vector<uint64_t> keys;
    for (uint32_t index = 0; index < intervals_.instructionCount(); ++index) {
      const MachineInstruction& instruction = intervals_.instruction(index);
      const std::span<Operand> operands = code_.operands(instruction);
      if (instruction.opcode == kCopy && operands[0].isVirtual() && operands[1].isVirtual()) {
        keys.push_back(
            pairKey(~std::bit_cast<uint32_t>(intervals_.frequency(index)), static_cast<uint32_t>(keys.size())));
        copies_.emplace_back(operands[0].asRegister(), operands[1].asRegister());
      }
    }
    sortStably(keys);
    return keys;
  }

  Register leaderOf(Register name) {
    while (leaders_[name]) {
      name = leaders_[name];
    }
    return name;
  }

  uint32_t occurrenceCount(Register name) const {
    return intervals_[name].occurrences.size() + joinedOccurrences_[name];
  }

  void join(Register kept, Register joined) {
    if (kept == joined || code_.classOf(kept) != code_.classOf(joined) || code_[kept].facts != code_[joined].facts ||
        intervals_.isRough(kept) || intervals_.isRough(joined)) {
      return;
    }
    // `longjmp` comes back to a value that looked dead, so nothing else may have been put in its stack slot.
    if (!secondReturns_.empty() &&
        (overlap(secondReturns_, intervals_[kept].segments) || overlap(secondReturns_, intervals_[joined].segments))) {
      return;
    }
    if (occurrenceCount(kept) < occurrenceCount(joined)) {
      std::swap(kept, joined);
    }
    Segments* many = &intervals_[kept].segments;
    Segments* few = &intervals_[joined].segments;
    const bool exchanged = many->size() < few->size();
    if (exchanged) {
      std::swap(many, few);
    }
    // A phi of thousands of inputs would be rewritten for each. Its copies are left to the allocator's hints.
    constexpr ptrdiff_t kMostSegmentsMoved = 1024;
    const ptrdiff_t moved = many->end() - segmentFrom(*many, few->front().start);
    if (moved > kMostSegmentsMoved + static_cast<ptrdiff_t>(few->size()) || holdDifferentValues(*few, *many)) {
      return;
    }
    mergeSegments(*few, *many, merged_);
    if (exchanged) {
      *few = std::move(*many);
    }
    joinedOccurrences_[kept] += occurrenceCount(joined);
    intervals_[joined] = {};
    leaders_[joined] = kept;
    code_[kept].bytes = std::max(code_[kept].bytes, code_[joined].bytes);
    // The earliest name is the one that a reader knows the value by.
    const auto rank = [&](Register name) {
      const ValueId value = code_[name].value;
      return isLocal(value) && code_.function()[value].name ? value : ValueId();
    };
    if (rank(joined) < rank(kept) || !code_[kept].value) {
      code_[kept].value = code_[joined].value;
    }
  }

  // Lists each interval's occurrences afresh, in order and without the copies that are gone.
  uint32_t rename() {
    for (uint32_t index = 0; index < code_.virtualRegisterCount(); ++index) {
      intervals_[Register(kFirstVirtualRegister + index)].occurrences.clear();
    }
    uint32_t elided = 0;
    for (uint32_t index = 0; index < intervals_.instructionCount(); ++index) {
      MachineInstruction& instruction = intervals_.instruction(index);
      const std::span<Operand> operands = code_.operands(instruction);
      for (Operand& operand : operands) {
        if (operand.isVirtual()) {
          operand.id = leaderOf(operand.asRegister()).index;
        }
      }
      if (instruction.opcode == kCopy && operands[0].sameAs(operands[1])) {
        instruction.elided = true;
        code_.noteOmission(instruction, Omission::SameRegister);
        ++elided;
        continue;
      }
      for (const Operand& operand : operands) {
        if (operand.isVirtual()) {
          intervals_[operand.asRegister()].noteOccurrence(index, operand);
        }
      }
    }
    return elided;
  }

  MachineFunction& code_;
  LiveIntervals& intervals_;
  std::vector<std::pair<Register, Register>> copies_;
  IdVector<Register, Register> leaders_;
  IdVector<Register, uint32_t> joinedOccurrences_;
  Segments merged_;
  Segments secondReturns_;
};

}  // namespace

uint32_t coalesceCopies(MachineFunction& code, LiveIntervals& intervals) {
  return Coalescer(code, intervals).run();
}

}  // namespace passlens
