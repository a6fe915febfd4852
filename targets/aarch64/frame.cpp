#include "core/machine/ir/frame.h"

#include <algorithm>

#include "targets/aarch64/target.h"

namespace passlens::arm::aarch64 {

namespace {

// Registers are saved two at a time. An odd one has no id beside it.
void appendPairs(RegisterUnits units, uint32_t first, uint32_t last, SmallVector<Register, 24>& saved) {
  for (uint32_t number = first; number <= last; ++number) {
    if (((units >> number) & 1) != 0) {
      saved.push_back(Register(number));
    }
  }
  if (saved.size() % 2 != 0) {
    saved.push_back(Register());
  }
}

// DWARF numbers the SIMD registers from 64.
int64_t dwarfNumberOf(Register saved) {
  return saved.index + (saved.index >= kFirstDouble ? 32 : 0);
}

// A test of a bit reaches 32 KB, and other conditional branches 1 MB. The size here is an upper bound.
void lengthenBranches(MachineFunction& code) {
  constexpr uint64_t kMostWordsForOneLine = 5;
  uint64_t words = 0;
  for (const BlockId block : code.layout) {
    ++words;
    for (const MachineInstruction& instruction : code[block].instructions) {
      const std::span<const Operand> operands = code.operands(instruction);
      std::string_view format = code.target().opcode(instruction.opcode).format;
      if (instruction.opcode == kInlineAssembly) {
        format = code.texts[operands[0].id];
        words += static_cast<uint64_t>(std::count(format.begin(), format.end(), '\n'));
      }
      const bool mayGrow =
          instruction.opcode == kConstant ||
          std::any_of(operands.begin(), operands.end(), [](const Operand& operand) { return operand.isMemory(); });
      words += static_cast<uint64_t>(std::count(format.begin(), format.end(), ';')) +
               (mayGrow ? kMostWordsForOneLine + 1 : 2);
    }
  }
  for (const BlockId block : code.layout) {
    uint16_t& opcode = code[block].instructions.back().opcode;
    if (opcode >= kBranch && opcode <= kBitBranch && words * 4 >= (opcode == kBitBranch ? 1U << 15 : 1U << 20)) {
      opcode = static_cast<uint16_t>(opcode + kFarBranch - kBranch);
    }
  }
}

class FrameBuilder {
 public:
  explicit FrameBuilder(MachineFunction& code)
      : code_(code), frame_(code.frame), rules_(code.rules()), room_(frame_.argumentRoom), prologue_(code, {}, true) {}

  void run() {
    const RegisterUnits units = usedUnits(code_);
    if (frame_.hasCalls || (units & code_.target().unitsOf(kFrame)) != 0) {
      saved_ = {kFrame, kLink};
    }
    signs_ = rules_.signing == Reach::All || (rules_.signing == Reach::NonLeaf && !saved_.empty());
    appendPairs(units, 19, 28, saved_);
    appendPairs(units, kFirstDouble + 8, kFirstDouble + 15, saved_);
    savedBytes_ = int64_t{saved_.size()} * 8;
    locals_ = static_cast<int64_t>(alignUp(layOutLocals(code_), code_.target().stackAlignment));
    // An unwinder checks the signature against its own idea of the caller's stack pointer, so that leaves the room out.
    // No harm comes of it, since the caller of such a function has a frame pointer.
    top_ = signs_ ? 0 : room_;

    enter();
    saveRegisters();
    lowerStack();
    frame_.framePointerOffset = locals_;
    placeIncomingArguments(code_, static_cast<uint32_t>(room_ + savedBytes_ + locals_));
    wrapInFrame(code_, prologue_, [&](FrameCode& epilogue, MachineInstruction& exit) {
      restoreRegisters(epilogue);
      if (signs_) {
        epilogue.add(kAuthenticate, {});
        epilogue.describe(".cfi_negate_ra_state");
      }
      if (const int64_t distance = room_ + bytesPoppedBy(code_, exit); distance != 0) {
        epilogue.add(kOffset, {kStack, Operand(kStack).at(distance)});
        epilogue.describe(".cfi_def_cfa_offset", {0});
      }
    });
  }

 private:
  // Signing also marks a call's target.
  void enter() {
    if (rules_.enforcesBranchTargets) {
      markJumpTargets(code_, kJumpTarget, true);
      if (!signs_ || room_ != 0) {
        prologue_.add(kCallTarget, {});
      }
    }
    moveStack(prologue_, -room_, 0, !signs_);
    if (signs_) {
      if (rules_.signsWithSecondKey) {
        prologue_.describe(".cfi_b_key_frame");
      }
      prologue_.add(kSign, {});
      prologue_.describe(".cfi_negate_ra_state");
    }
  }

  // An instruction moves it by 12 bits' worth, shifted or not, and each gets its directive.
  static void moveStack(FrameCode& sequence, int64_t bytes, int64_t depth, bool isDescribed) {
    constexpr int64_t kLowPart = 0x1000;
    const int64_t low = std::abs(bytes) < kLowPart * kLowPart ? bytes % kLowPart : 0;
    for (const int64_t part : {bytes - low, low}) {
      if (part != 0) {
        sequence.add(kOffset, {kStack, Operand(kStack).at(part)});
        depth -= part;
        if (isDescribed) {
          sequence.describe(".cfi_def_cfa_offset", {depth});
        }
      }
    }
  }

  Operand partnerOf(uint32_t index) const { return saved_[index + 1] ? Operand(saved_[index + 1]) : Operand(); }

  void saveRegisters() {
    for (uint32_t index = 0; index < saved_.size(); index += 2) {
      if (index == 0) {
        prologue_.add(saved_[1] ? kPush : kPushOne, {saved_[0], partnerOf(0), Operand::immediate(-savedBytes_)});
        prologue_.describe(".cfi_def_cfa_offset", {top_ + savedBytes_});
      } else {
        prologue_.add(saved_[index + 1] ? kStorePair : kStore,
                      {saved_[index], partnerOf(index), Operand(kStack).at(int64_t{index} * 8)});
      }
    }
    for (uint32_t index = 0; index < saved_.size(); ++index) {
      if (saved_[index]) {
        frame_.saved.push_back({saved_[index], room_ + savedBytes_ - (int64_t{index} * 8)});
        prologue_.describe(".cfi_offset", {dwarfNumberOf(saved_[index]), (int64_t{index} * 8) - savedBytes_ - top_});
      }
    }
    if (frame_.needsFramePointer) {
      prologue_.add(kCopy, {kFrame, kStack});
      prologue_.describe(".cfi_def_cfa_register", {kFrame.index});
    }
  }

  void lowerStack() {
    constexpr int64_t kPageSize = 4096;
    constexpr Register kLowest{17};
    const bool probes = locals_ + frame_.realignment > kPageSize && rules_.probesStack;
    if (!probes && frame_.realignment == 0) {
      moveStack(prologue_, -locals_, top_ + savedBytes_, !frame_.needsFramePointer);
      return;
    }
    prologue_.add(kOffset, {kLowest, Operand(kStack).at(-locals_)});
    if (frame_.realignment != 0) {
      prologue_.add(kAnd, {probes ? kLowest : kStack, kLowest, Operand::immediate(-int64_t{frame_.realignment})});
    }
    if (!frame_.needsFramePointer) {
      prologue_.describe(".cfi_def_cfa", {kLowest.index, top_ + savedBytes_ + locals_});
    }
    if (probes) {
      prologue_.add(kProbeDown, {kLowest});
    }
    if (!frame_.needsFramePointer) {
      prologue_.describe(".cfi_def_cfa_register", {kStack.index});
    }
    if (frame_.needsBasePointer()) {
      prologue_.add(kCopy, {code_.target().basePointer, kStack});
    }
  }

  void restoreRegisters(FrameCode& epilogue) const {
    if (!frame_.needsFramePointer) {
      moveStack(epilogue, locals_, top_ + savedBytes_ + locals_, true);
    } else {
      if (locals_ != 0 || frame_.movesStackPointer || frame_.realignment != 0) {
        epilogue.add(kCopy, {kStack, kFrame});
      }
      epilogue.describe(".cfi_def_cfa_register", {kStack.index});
    }
    for (uint32_t index = saved_.size(); index > 2;) {
      index -= 2;
      epilogue.add(saved_[index + 1] ? kLoadPair : kLoad,
                   {saved_[index], partnerOf(index), Operand(kStack).at(int64_t{index} * 8)});
    }
    if (!saved_.empty()) {
      epilogue.add(saved_[1] ? kPop : kPopOne, {saved_[0], partnerOf(0), Operand::immediate(savedBytes_)});
      epilogue.describe(".cfi_def_cfa_offset", {top_});
    }
    for (const Register saved : saved_) {
      if (saved) {
        epilogue.describe(".cfi_restore", {dwarfNumberOf(saved)});
      }
    }
  }

  MachineFunction& code_;
  Frame& frame_;
  const CodeRules& rules_;
  int64_t room_;
  FrameCode prologue_;
  SmallVector<Register, 24> saved_;
  bool signs_ = false;
  // The bytes above the saved registers, as the unwinder is told.
  int64_t top_ = 0;
  int64_t savedBytes_ = 0;
  int64_t locals_ = 0;
};

}  // namespace

void AArch64Target::buildFrame(MachineFunction& code) const {
  FrameBuilder(code).run();
  lengthenBranches(code);
}

}  // namespace passlens::arm::aarch64
