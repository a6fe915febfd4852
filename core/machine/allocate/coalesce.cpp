#include "core/machine/allocate/coalesce.h"

#include <algorithm>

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

// Rewrites only the segments from the first new one on, so that growing a large interval in order stays cheap.
void mergeSegments(const Segments& few, Segments& many, Segments& tail) {
  const Segment* first = segmentFrom(many, few.front().start);
  tail.clear();
  tail.append({first, many.end()});
  many.resize(static_cast<uint32_t>(first - many.begin()));
  const Segment* next = tail.begin();
  for (const Segment& segment : few) {
    for (; next != tail.end() && next->start <= segment.start; ++next) {
      appendSegment(many, *next);
    }
    appendSegment(many, segment);
  }
  for (; next != tail.end(); ++next) {
    appendSegment(many, *next);
  }
}

class Coalescer {
 public:
  Coalescer(MachineFunction& code, LiveIntervals& intervals)
      : code_(code), intervals_(intervals), leaders_(kFirstVirtualRegister + code.virtualRegisterCount()) {}

  uint32_t run() {
    for (const uint64_t key : copiesByFrequency()) {
      const std::span<Operand> operands = code_.operands(intervals_.instruction(static_cast<uint32_t>(key)));
      join(leaderOf(operands[0].asRegister()), leaderOf(operands[1].asRegister()));
    }
    return rename();
  }

 private:
  // Each key is the negated frequency, then the instruction.
  std::vector<uint64_t> copiesByFrequency() const {
    std::vector<uint64_t> copies;
    for (uint32_t index = 0; index < intervals_.instructionCount(); ++index) {
      const MachineInstruction& instruction = intervals_.instruction(index);
      const std::span<Operand> operands = code_.operands(instruction);
      if (instruction.opcode == kCopy && operands[0].isVirtual() && operands[1].isVirtual()) {
        copies.push_back(pairKey(~std::bit_cast<uint32_t>(intervals_.frequency(index)), index));
      }
    }
    std::sort(copies.begin(), copies.end());
    return copies;
  }

  Register leaderOf(Register name) {
    while (leaders_[name]) {
      name = leaders_[name];
    }
    return name;
  }

  void join(Register kept, Register joined) {
    if (kept == joined || code_.classOf(kept) != code_.classOf(joined) || code_[kept].facts != code_[joined].facts) {
      return;
    }
    if (intervals_[kept].occurrences.size() < intervals_[joined].occurrences.size()) {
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
    mergeSegments(*few, *many, tail_);
    if (exchanged) {
      *few = std::move(*many);
    }
    intervals_[kept].occurrences.append(intervals_[joined].occurrences);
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
  IdVector<Register, Register> leaders_;
  Segments tail_;
};

}  // namespace

uint32_t coalesceCopies(MachineFunction& code, LiveIntervals& intervals) {
  return Coalescer(code, intervals).run();
}

}  // namespace passlens
