#include "core/machine/ir/frame.h"

#include "targets/x86_64/target.h"

namespace passlens::x86 {

namespace {

// DWARF's numbers differ from the machine's among the first eight.
constexpr int64_t kDwarfRbp = 6;
constexpr int64_t kDwarfRsp = 7;
constexpr int64_t kDwarfReturnAddress = 16;

int64_t dwarfNumberOf(Register saved) {
  return saved == kRbp ? kDwarfRbp : saved.index;
}

class FrameBuilder {
 public:
  explicit FrameBuilder(MachineFunction& code)
      : code_(code), frame_(code.frame), room_(frame_.argumentRoom), prologue_(code, {}, true) {}

  void run() {
    if (code_.rules().tracksIndirectBranches) {
      markJumpTargets(code_, kBranchTarget, false);
      if (!code_.function().hasAttribute("nocf_check")) {
        prologue_.add(kBranchTarget, {});
      }
    }
    makeArgumentRoom();
    frame_.saved.push_back({{}, depth_});
    saveRegisters();
    const int64_t pushed = depth_;
    const uint32_t locals = layOutLocals(code_);
    if (locals != 0 || frame_.hasCalls || frame_.needsFramePointer) {
      depth_ = static_cast<int64_t>(alignUp(static_cast<uint64_t>(depth_) + locals, code_.target().stackAlignment));
    }
    lowerStack(depth_ - pushed);
    frame_.framePointerOffset = depth_ - room_ - 16;
    placeIncomingArguments(code_, static_cast<uint32_t>(depth_));
    wrapInFrame(code_, prologue_, [&](FrameCode& epilogue, MachineInstruction& exit) {
      restoreRegisters(epilogue, pushed);
      popArguments(epilogue, exit);
    });
  }

 private:
  void describeDepth(FrameCode& sequence, int64_t depth) const {
    if (!frame_.needsFramePointer) {
      sequence.describe(".cfi_def_cfa_offset", {depth});
    }
  }

  // The return address moves below the room, where no tail call's arguments overwrite it.
  void makeArgumentRoom() {
    if (room_ == 0) {
      return;
    }
    prologue_.add(kSub, {kRsp, Operand::immediate(room_ - 8)});
    prologue_.describe(".cfi_def_cfa_offset", {room_});
    prologue_.add(kPush, {Operand(kRsp).at(room_ - 8)});
    depth_ += room_;
    prologue_.describe(".cfi_def_cfa_offset", {depth_});
    prologue_.describe(".cfi_offset", {kDwarfReturnAddress, -depth_});
  }

  void save(Register saved) {
    saved_.push_back(saved);
    prologue_.add(kPush, {saved});
    depth_ += 8;
    frame_.saved.push_back({saved, depth_});
    if (!frame_.needsFramePointer || saved == kRbp) {
      prologue_.describe(".cfi_def_cfa_offset", {depth_});
    }
    prologue_.describe(".cfi_offset", {dwarfNumberOf(saved), -depth_});
  }

  void saveRegisters() {
    RegisterUnits toSave = usedUnits(code_) & code_.target().calleeSaved;
    if (frame_.needsFramePointer) {
      save(kRbp);
      prologue_.add(kCopy, {kRbp, kRsp});
      prologue_.describe(".cfi_def_cfa_register", {kDwarfRbp});
      toSave &= ~code_.target().unitsOf(kRbp);
    }
    for (; toSave != 0; toSave &= toSave - 1) {
      save(Register(static_cast<uint32_t>(std::countr_zero(toSave))));
    }
  }

  void lowerStack(int64_t bytes) {
    constexpr int64_t kPageSize = 4096;
    const Operand mask = Operand::immediate(-int64_t{frame_.realignment});
    if (bytes + frame_.realignment > kPageSize && code_.rules().probesStack) {
      if (frame_.preservesMore) {
        failUnsupported("a function that keeps every register has none to probe its stack with",
                        code_.function().global().line);
      }
      prologue_.add(kLea, {kR11, Operand(kRsp).at(-bytes)});
      if (frame_.realignment != 0) {
        prologue_.add(kAnd, {kR11, mask});
      }
      if (!frame_.needsFramePointer) {
        prologue_.describe(".cfi_def_cfa", {kR11.index, depth_});
      }
      prologue_.add(kProbeDown, {kR11});
      if (!frame_.needsFramePointer) {
        prologue_.describe(".cfi_def_cfa_register", {kDwarfRsp});
      }
    } else {
      if (bytes != 0) {
        prologue_.add(kSub, {kRsp, Operand::immediate(bytes)});
        describeDepth(prologue_, depth_);
      }
      if (frame_.realignment != 0) {
        prologue_.add(kAnd, {kRsp, mask});
      }
    }
    if (frame_.needsBasePointer()) {
      prologue_.add(kCopy, {code_.target().basePointer, kRsp});
    }
  }

  // What is popped stays readable just below the stack pointer, so the rules for it may stay too.
  void restoreRegisters(FrameCode& epilogue, int64_t pushed) const {
    if (frame_.needsFramePointer) {
      if (depth_ != pushed || frame_.movesStackPointer || frame_.realignment != 0) {
        epilogue.add(kLea, {kRsp, Operand(kRbp).at(room_ + 16 - pushed)});
      }
    } else if (depth_ != pushed) {
      epilogue.add(kAdd, {kRsp, Operand::immediate(depth_ - pushed)});
      describeDepth(epilogue, pushed);
    }
    for (uint32_t index = saved_.size(); index-- > 0;) {
      epilogue.add(kPop, {saved_[index]});
      pushed -= 8;
      describeDepth(epilogue, pushed);
    }
    if (frame_.needsFramePointer) {
      epilogue.describe(".cfi_def_cfa", {kDwarfRsp, pushed});
    }
  }

  // `ret` can pop them itself. Otherwise the return address is moved up over them.
  void popArguments(FrameCode& epilogue, MachineInstruction& exit) const {
    const int64_t popped = bytesPoppedBy(code_, exit);
    const int64_t distance = room_ + popped;
    if (distance == 0) {
      return;
    }
    if (exit.opcode == kReturn && distance <= UINT16_MAX) {
      exit = code_.make(kReturnPopping, 8, {Operand::immediate(distance)}, exit.source);
      return;
    }
    for (const Register saved : saved_) {
      epilogue.describe(".cfi_restore", {dwarfNumberOf(saved)});
    }
    // The address is computed after the stack pointer has gone up.
    epilogue.add(kPop, {Operand(kRsp).at(distance - 8)});
    epilogue.describe(".cfi_def_cfa_offset", {distance});
    epilogue.describe(".cfi_offset", {kDwarfReturnAddress, -8});
    epilogue.add(kAdd, {kRsp, Operand::immediate(distance - 8)});
    epilogue.describe(".cfi_def_cfa_offset", {8});
  }

  MachineFunction& code_;
  Frame& frame_;
  int64_t room_;
  FrameCode prologue_;
  SmallVector<Register, 8> saved_;
  // From the caller's stack pointer; the call has pushed the return address.
  int64_t depth_ = 8;
};

}  // namespace

void X86Target::buildFrame(MachineFunction& code) const {
  if (cpu.has(kAvx)) {
    clearUpperHalves(code);
  }
  FrameBuilder(code).run();
}

}  // namespace passlens::x86
