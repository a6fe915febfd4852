// A function often starts with a chain of tests, each of which may leave at once. If neither they nor the ways out need
// the frame, the prologue can wait until they have all failed. The copies that put arguments in callee-saved registers
// wait with it, so until then those are read where they came. A way out is copied, since framed code may share it.
#include "core/machine/shrink_wrap.h"

#include <algorithm>

#include "core/machine/ir/frame.h"

namespace passlens {

namespace {

constexpr size_t kLongestChain = 8;
constexpr size_t kLongestWayOut = 32;
// Of a way out's instructions, so many may stay where they were as well.
constexpr size_t kMostDuplicated = 4;

// A test, and where its edges lead: out of the function through these blocks, or else on.
struct Link {
  BlockId block;
  SmallVector<BlockId> waysOut[2];
};

class ShrinkWrapper {
 public:
  explicit ShrinkWrapper(MachineFunction& code)
      : code_(code),
        target_(asCpu(code.target())),
        framed_(target_.calleeSaved | target_.unitsOf(target_.stackPointer)) {}

  bool plan() {
    size_t length = 0;
    BlockId slow;
    RegisterUnits lost = 0;
    for (BlockId block = code_.layout[0]; chain_.size() < kLongestChain;) {
      if (!target_.hasFlag(code_[block].instructions.back(), kIsBranch) || !isFrameless(block, lost) ||
          (lost & sources_) != 0) {
        break;
      }
      Link link{block};
      SmallVector<BlockId> onward;
      for (uint32_t side = 0; side < 2; ++side) {
        const BlockId successor = code_.edges(block)[side].asBlock();
        link.waysOut[side] = successor == slow ? SmallVector<BlockId>() : findWayOut(successor, lost);
        if (link.waysOut[side].empty() && successor != slow) {
          onward.push_back(successor);
        }
      }
      // Of two ways on, one that other blocks also take must be the way into the framed code.
      if (onward.size() == 2 && !slow) {
        const uint32_t side = predecessorCount(onward[0]) > 1 ? 0 : 1;
        slow = onward[side];
        onward.erase(side);
      }
      if (onward.size() == 2 || (onward.empty() && !slow)) {
        break;
      }
      chain_.push_back(link);
      if ((!link.waysOut[0].empty() || !link.waysOut[1].empty()) && (onward.empty() || !slow)) {
        length = chain_.size();
        framedStart_ = slow ? slow : onward[0];
      }
      if (onward.empty() || predecessorCount(onward[0]) > 1) {
        break;
      }
      block = onward[0];
    }
    chain_.resize(length);
    return length != 0;
  }

  void apply() {
    const BlockId prologue = code_.createBlock(0);
    code_[prologue].instructions = waiting_;
    const ValueId source = code_[chain_.back().block].instructions.back().source;
    std::erase_if(code_[code_.layout[0]].instructions, [&](const MachineInstruction& instruction) {
      return std::ranges::find(waiting_, instruction.serial, &MachineInstruction::serial) != waiting_.end();
    });
    std::vector<BlockId> opening;
    std::vector<BlockId> closing;
    IntegerMap<BlockId> copies;
    for (const Link& link : chain_) {
      markFrameless(link.block);
      opening.push_back(link.block);
      for (uint32_t side = 0; side < 2; ++side) {
        const Operand edge = code_.edges(link.block)[side];
        if (!link.waysOut[side].empty()) {
          BlockId& copy = copies[edge.id];
          if (!copy) {
            copy = closing.emplace_back(copyWayOut(link.waysOut[side]));
          }
          leaveFor(copy, link.waysOut[side], edge.frequency());
          code_.edges(link.block)[side].id = copy.index;
        } else if (edge.asBlock() == framedStart_) {
          code_.edges(link.block)[side].id = prologue.index;
          code_[prologue].frequency += edge.frequency();
        }
      }
    }
    code_[prologue].instructions.push_back(
        code_.make(kJump, 0, {Operand::block(framedStart_, code_[prologue].frequency)}, source));
    std::erase_if(code_.layout, [&](BlockId block) { return code_[block].isFrameless || predecessors_[block] == 0; });
    opening.push_back(prologue);
    code_.layout.insert(code_.layout.begin(), opening.begin(), opening.end());
    code_.layout.insert(code_.layout.end(), closing.begin(), closing.end());
    code_.frame.prologueBlock = prologue;
  }

  uint32_t line() const {
    const ValueId source = code_[chain_.back().block].instructions.back().source;
    return source ? code_.function()[source].line : code_.function().global().line;
  }

 private:
  // A block whose address is taken counts as having others.
  uint32_t predecessorCount(BlockId block) {
    if (predecessors_.size() == 0) {
      predecessors_.assign(code_.blockLimit());
      for (const BlockId other : code_.layout) {
        predecessors_[other] += code_[other].addressTaken ? 2 : 0;
        for (const Operand& edge : code_.edges(other)) {
          ++predecessors_[edge.asBlock()];
        }
      }
    }
    return predecessors_[block];
  }

  // The register that a waiting copy would have filled this one from; no id if there is none.
  Register sourceOf(const Operand& operand) const {
    for (const MachineInstruction& copy : waiting_) {
      if (operand.isRegister() && code_.operands(copy)[0].id == operand.id) {
        return code_.operands(copy)[1].asRegister();
      }
    }
    return {};
  }

  // Only the entry's copies wait.
  bool putOff(const MachineInstruction& instruction, RegisterUnits& lost) {
    const std::span<const Operand> operands = code_.operands(instruction);
    if (instruction.opcode != kCopy || !operands[0].isRegister() || !operands[1].isRegister()) {
      return false;
    }
    const RegisterUnits to = target_.unitsOf(operands[0].asRegister());
    const RegisterUnits from = target_.unitsOf(operands[1].asRegister());
    if ((to & target_.calleeSaved & ~touched_) != to || (from & framed_) != 0 || (from & lost & sources_) != 0) {
      return false;
    }
    waiting_.push_back(instruction);
    touched_ |= to;
    sources_ |= from;
    lost &= ~from;
    return true;
  }

  // `lost` gains the registers that the block writes.
  bool isFrameless(BlockId block, RegisterUnits& lost) {
    for (const MachineInstruction& instruction : code_[block].instructions) {
      if (block == code_.layout[0] && putOff(instruction, lost)) {
        continue;
      }
      if (target_.hasFlag(instruction, kIsCall | kIsUnique | kHasTable) || target_.needsFrame(code_, instruction)) {
        return false;
      }
      RegisterUnits written = 0;
      RegisterUnits renamed = 0;
      for (const Operand& operand : code_.operands(instruction)) {
        const Register source = sourceOf(operand);
        const RegisterUnits units = operand.isRegister() ? target_.unitsOf(source ? source : operand.asRegister()) : 0;
        if (operand.kind == OperandKind::Slot || operand.kind == OperandKind::Frame || (units & framed_) != 0 ||
            (source && (operand.writes() || (units & lost) != 0))) {
          return false;
        }
        written |= operand.writes() ? units : 0;
        renamed |= source ? units : 0;
      }
      // A sequence, or an access that steps its pointer, may write before it has read.
      if ((written & renamed) != 0 && instruction.opcode != kCopy && !writesLast(instruction)) {
        return false;
      }
      lost |= written;
    }
    return true;
  }

  bool writesLast(const MachineInstruction& instruction) const {
    return target_.opcode(instruction.opcode).format.find(';') == std::string_view::npos &&
           std::ranges::none_of(code_.operands(instruction),
                                [](const Operand& operand) { return operand.role > Role::Define; });
  }

  // Empty unless the block leads straight out of the function.
  SmallVector<BlockId> findWayOut(BlockId block, RegisterUnits lost) {
    SmallVector<BlockId> blocks;
    size_t length = 0;
    size_t duplicated = 0;
    while ((length += code_[block].instructions.size()) <= kLongestWayOut) {
      const MachineInstruction& last = code_[block].instructions.back();
      if ((last.opcode != kJump && !target_.hasFlag(last, kIsExit)) || !isFrameless(block, lost)) {
        break;
      }
      duplicated += duplicated != 0 || predecessorCount(block) > 1 ? code_[block].instructions.size() : 0;
      blocks.push_back(block);
      if (last.opcode != kJump) {
        return duplicated <= kMostDuplicated && bytesPoppedBy(code_, last) == 0 ? blocks : SmallVector<BlockId>();
      }
      block = code_.edges(block)[0].asBlock();
    }
    return {};
  }

  void markFrameless(BlockId block) {
    code_[block].isFrameless = true;
    std::erase_if(code_[block].instructions, [&](const MachineInstruction& instruction) {
      const std::span<Operand> operands = code_.operands(instruction);
      for (Operand& operand : operands) {
        operand.id = sourceOf(operand) ? sourceOf(operand).index : operand.id;
      }
      const bool isIdle = instruction.opcode == kCopy && operands[0].id == operands[1].id;
      if (isIdle) {
        code_.noteOmission(instruction, Omission::SameRegister);
      }
      return isIdle;
    });
  }

  BlockId copyWayOut(std::span<const BlockId> blocks) {
    const BlockId copy = code_.createBlock(0);
    code_[copy].name = code_[blocks[0]].name;
    for (const BlockId block : blocks) {
      for (const MachineInstruction& instruction : code_[block].instructions) {
        if (instruction.opcode != kJump) {
          code_[copy].instructions.push_back(code_.clone(instruction));
        }
      }
    }
    markFrameless(copy);
    return copy;
  }

  // An edge now goes to the copy. The blocks that nothing else leads to are left without predecessors.
  void leaveFor(BlockId copy, std::span<const BlockId> blocks, float frequency) {
    code_[copy].frequency += frequency;
    bool isAbandoned = true;
    for (const BlockId block : blocks) {
      isAbandoned = isAbandoned && --predecessors_[block] == 0;
      code_[block].frequency = std::max(code_[block].frequency - frequency, 0.0F);
      if (isAbandoned && code_[block].instructions.back().opcode == kJump) {
        code_.noteOmission(code_[block].instructions.back(), Omission::TargetCopied);
      }
    }
  }

  MachineFunction& code_;
  const CpuTarget& target_;
  RegisterUnits framed_;
  IdVector<BlockId, uint32_t> predecessors_;
  std::vector<Link> chain_;
  BlockId framedStart_;
  // The entry's copies to callee-saved registers, with the units that they write and read.
  std::vector<MachineInstruction> waiting_;
  RegisterUnits touched_ = 0;
  RegisterUnits sources_ = 0;
};

}  // namespace

bool shrinkWrap(MachineFunction& code, Remarks& remarks) {
  const Frame& frame = code.frame;
  const CodeRules& rules = code.rules();
  // These put something at the very entry.
  if (frame.argumentRoom != 0 || frame.preservesMore || rules.isNaked || rules.tracksIndirectBranches ||
      rules.enforcesBranchTargets || rules.signing != Reach::None) {
    return false;
  }
  ShrinkWrapper wrapper(code);
  if (!wrapper.plan() ||
      (!frame.hasCalls && frame.objects.empty() && (usedUnits(code) & code.target().calleeSaved) == 0)) {
    return false;
  }
  remarks.applied(wrapper.line(),
                  [] { return std::string("the prologue now comes after this test, whose way out needs no frame"); });
  wrapper.apply();
  return true;
}

}  // namespace passlens
