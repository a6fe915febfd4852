#include "core/machine/select/hoisting.h"

#include <algorithm>

#include "core/ir/effects.h"
#include "core/machine/ir/code_edits.h"
#include "core/machine/ir/target.h"

namespace passlens {

namespace {

// Each takes a register throughout its loop. A twin's copy takes none, but is searched among.
constexpr uint32_t kMostHoisted = 4;

class Hoister {
 public:
  Hoister(MachineFunction& code, PassContext& context) : code_(code), context_(context), loops_(context.loops()) {}

  void visit(LoopId loop) {
    const BlockId before = context_.dominators().parent(loops_[loop].header);
    const MachineInstruction& last = code_[before].instructions.back();
    if ((last.opcode != kJump && !code_.target().hasFlag(last, kIsBranch)) || !countWrites(loop)) {
      return;
    }
    hoisted_.clear();
    resultCount_ = 0;
    for (const BlockId block : loops_.blocks(loop)) {
      if (code_[block].frequency > 2 * code_[before].frequency) {
        hoistFrom(code_[block].instructions);
      }
    }
    std::vector<MachineInstruction>& home = code_[before].instructions;
    home.insert(home.end() - 1, hoisted_.begin(), hoisted_.end());
  }

 private:
  struct Writes {
    LoopId loop;
    uint32_t count = 0;
  };

  // False if the loop has a call, across which few values have registers.
  bool countWrites(LoopId loop) {
    loop_ = loop;
    if (writes_.size() == 0) {
      writes_.assign(registerLimit(code_));
    }
    for (const BlockId block : loops_.blocks(loop)) {
      for (const MachineInstruction& instruction : code_[block].instructions) {
        if (code_.target().hasFlag(instruction, kIsCall)) {
          return false;
        }
        for (const Operand& operand : code_.operands(instruction)) {
          if (operand.writes() && operand.isVirtual()) {
            writes_[operand.asRegister()] = {loop, writesOf(operand) + 1};
          }
        }
      }
    }
    return true;
  }

  uint32_t writesOf(const Operand& operand) const {
    return writes_[operand.asRegister()].loop == loop_ ? writes_[operand.asRegister()].count : 0;
  }

  // It computes its first operand from that and from what the loop leaves alone, and does nothing else.
  bool isInvariant(const MachineInstruction& instruction, uint32_t result) const {
    const std::span<const Operand> operands = code_.operands(instruction);
    if (operands.empty() || !operands[0].isVirtual() || operands[0].id != result || !operands[0].writes()) {
      return false;
    }
    const auto isSteady = [&](const Operand& operand) {
      return operand.isImmediate() ||
             (operand.isVirtual() && !operand.isMemory() && !operand.writes() && writesOf(operand) == 0);
    };
    return std::all_of(operands.begin() + 1, operands.end(), isSteady) &&
           (code_.target().opcode(instruction.opcode).flags & ~kIsRepeatable) == 0 && instruction.source &&
           !hasSideEffects(code_.function(), instruction.source);
  }

  // An earlier instruction that does the same; null if there is none.
  const MachineInstruction* findTwin(const MachineInstruction& instruction) const {
    const std::span<const Operand> own = code_.operands(instruction);
    for (const MachineInstruction& other : hoisted_) {
      const std::span<const Operand> theirs = code_.operands(other);
      const auto writesIt = [&](const MachineInstruction& any) { return code_.operands(any)[0].id == theirs[0].id; };
      if (other.opcode == instruction.opcode && other.size == instruction.size &&
          other.condition == instruction.condition &&
          code_[theirs[0].asRegister()].bytes == code_[own[0].asRegister()].bytes &&
          code_.classOf(theirs[0].asRegister()) == code_.classOf(own[0].asRegister()) &&
          std::equal(own.begin() + 1, own.end(), theirs.begin() + 1, theirs.end(),
                     [](const Operand& left, const Operand& right) { return left.sameAs(right); }) &&
          std::ranges::count_if(hoisted_, writesIt) == 1) {
        return &other;
      }
    }
    return nullptr;
  }

  // A register moves with all the instructions that write it, which must follow each other.
  void hoistFrom(std::vector<MachineInstruction>& instructions) {
    const size_t before = hoisted_.size();
    for (size_t index = 0;
         index + 1 < instructions.size() && resultCount_ < kMostHoisted && hoisted_.size() < kMostHoisted * 16;
         ++index) {
      const MachineInstruction& first = instructions[index];
      if (first.operandCount == 0 || !isInvariant(first, code_.operands(first)[0].id)) {
        continue;
      }
      const Operand result = code_.operands(first)[0];
      const size_t count = writesOf(result);
      // A lone copy or constant costs no more where it is.
      if (code_[result.asRegister()].isMerge || index + count >= instructions.size() ||
          (count == 1 && (first.opcode == kCopy || code_.target().hasFlag(first, kIsRepeatable)))) {
        continue;
      }
      const std::span<MachineInstruction> group = std::span(instructions).subspan(index, count);
      if (!std::ranges::all_of(group,
                               [&](const MachineInstruction& member) { return isInvariant(member, result.id); })) {
        continue;
      }
      if (const MachineInstruction* twin = count == 1 ? findTwin(first) : nullptr) {
        code_.noteMerged(first, *twin);
        hoisted_.push_back(
            code_.make(kCopy, code_[result.asRegister()].bytes, {result, code_.operands(*twin)[0]}, first.source));
      } else {
        hoisted_.insert(hoisted_.end(), group.begin(), group.end());
        ++resultCount_;
      }
      for (MachineInstruction& member : group) {
        member.elided = true;
      }
      writes_[result.asRegister()].count = 0;
      index += count - 1;
    }
    if (hoisted_.size() != before) {
      std::erase_if(instructions, [](const MachineInstruction& instruction) { return instruction.elided; });
    }
  }

  MachineFunction& code_;
  PassContext& context_;
  const LoopForest& loops_;
  LoopId loop_;
  IdVector<Register, Writes> writes_;
  std::vector<MachineInstruction> hoisted_;
  uint32_t resultCount_ = 0;
};

}  // namespace

void hoistInvariantCode(MachineFunction& code, PassContext& context) {
  Hoister hoister(code, context);
  for (const LoopId loop : context.loops().innermostFirst()) {
    if (context.loops()[loop].innermost) {
      hoister.visit(loop);
    }
  }
}

}  // namespace passlens
