#include "core/machine/ir/frame.h"

#include "core/support/bit_set.h"
#include "targets/armv7/target.h"

namespace passlens::arm::armv7 {

namespace {

// Any frame saves the link register, which is then free as the scratch register for far offsets.
class FrameBuilder {
 public:
  explicit FrameBuilder(MachineFunction& code)
      : code_(code),
        frame_(code.frame),
        units_(usedUnits(code) & code.target().calleeSaved),
        room_(frame_.argumentRoom),
        prologue_(code, {}, true) {}

  void run() {
    const bool hasFrame = units_ != 0 || frame_.hasCalls || !frame_.objects.empty();
    if (hasFrame) {
      saveRegisters();
      lowerStack();
    }
    frame_.framePointerOffset = depth_ + locals_ - recordDepth_;
    placeIncomingArguments(code_, static_cast<uint32_t>(depth_ + locals_));
    wrapInFrame(code_, prologue_, [&](FrameCode& epilogue, MachineInstruction& exit) {
      const int64_t distance = (hasFrame ? room_ : 0) + bytesPoppedBy(code_, exit);
      if (hasFrame) {
        restoreRegisters(epilogue, exit, distance == 0);
      }
      if (distance != 0) {
        moveStack(epilogue, distance);
      }
    });
  }

 private:
  Operand text(std::string words) {
    code_.texts.push_back(std::move(words));
    return {OperandKind::Text, static_cast<uint32_t>(code_.texts.size() - 1)};
  }

  static void moveStack(FrameCode& sequence, int64_t bytes) {
    sequence.add(kOffset, {kStack, Operand(kStack).at(bytes)});
  }

  void saveRegisters() {
    if (room_ != 0) {
      prologue_.describe(".pad\t#" + std::to_string(room_));
      moveStack(prologue_, -room_);
    }
    // One more register keeps the stack aligned, where nothing else would have to move it.
    const RegisterUnits spare = 0x7f0 & ~units_ & ~code_.target().cpu.reserved;
    if (std::popcount(static_cast<uint16_t>(units_)) % 2 == 0 && frame_.hasCalls && frame_.objects.empty() &&
        room_ % 8 == 0) {
      units_ |= spare & (0 - spare);
    }
    for (uint32_t number = 4; number <= kFrame.index; ++number) {
      general_ += ((units_ >> number) & 1) != 0 ? "r" + std::to_string(number) + ", " : "";
    }
    prologue_.describe(".save\t" + general_ + "lr}");
    prologue_.add(kPush, {text(general_ + "lr}")});
    const int64_t pushed = (int64_t{std::popcount(static_cast<uint16_t>(units_))} + 1) * 4;
    frame_.saved.push_back({kLink, room_ + 4});
    for (uint32_t number = kFrame.index; number >= 4; --number) {
      if (((units_ >> number) & 1) != 0) {
        frame_.saved.push_back({Register(number), frame_.saved.back().depth + 4});
      }
    }
    recordDepth_ = room_ + 8;
    depth_ = room_ + pushed;
    if (frame_.needsFramePointer) {
      prologue_.describe(".setfp\tr11, sp, #" + std::to_string(pushed - 8));
      prologue_.add(kOffset, {kFrame, Operand(kStack).at(pushed - 8)});
    }
    if (const auto singles = static_cast<uint16_t>(units_ >> 32); singles != 0) {
      const uint32_t count = (floorLog2(singles) / 2) + 1;
      floating_ = count == 1 ? "{d8}" : "{d8-d" + std::to_string(7 + count) + "}";
      prologue_.describe(".vsave\t" + floating_);
      prologue_.add(kFPush, {text(floating_)});
      for (uint32_t number = 8 + count; number-- > 8;) {
        depth_ += 8;
        frame_.saved.push_back({Register(kFirstDouble + number), depth_});
      }
    }
  }

  // Only a callee, or an object in the frame, needs the stack aligned.
  void lowerStack() {
    constexpr int64_t kPageSize = 4096;
    const uint64_t end = static_cast<uint64_t>(depth_) + layOutLocals(code_);
    const bool isBare = !frame_.hasCalls && frame_.objects.empty();
    locals_ = static_cast<int64_t>(isBare ? end : alignUp(end, code_.target().stackAlignment)) - depth_;
    const bool probes = locals_ + frame_.realignment > kPageSize && code_.rules().probesStack;
    const Register lowest = probes ? kLink : kStack;
    if (locals_ != 0) {
      prologue_.describe(".pad\t#" + std::to_string(locals_));
      prologue_.add(kOffset, {lowest, Operand(kStack).at(-locals_)});
    }
    if (frame_.realignment != 0) {
      prologue_.add(kAndNot, {lowest, lowest, Operand::immediate(frame_.realignment - 1)});
    }
    if (probes) {
      prologue_.add(kProbeDown, {kLink});
    }
    if (frame_.needsBasePointer()) {
      prologue_.add(kCopy, {code_.target().basePointer, kStack});
    }
  }

  // Popping the return address into the program counter is a return.
  void restoreRegisters(FrameCode& epilogue, MachineInstruction& exit, bool isLastStep) {
    if (frame_.needsFramePointer) {
      epilogue.add(kOffset, {kStack, Operand(kFrame).at(recordDepth_ - depth_)});
    } else if (locals_ != 0) {
      moveStack(epilogue, locals_);
    }
    if (!floating_.empty()) {
      epilogue.add(kFPop, {text(floating_)});
    }
    if (exit.opcode == kReturn && isLastStep) {
      exit = code_.make(kPop, 4, {text(general_ + "pc}")}, exit.source);
    } else {
      epilogue.add(kPop, {text(general_ + "lr}")});
    }
  }

  MachineFunction& code_;
  Frame& frame_;
  RegisterUnits units_;
  int64_t room_;
  FrameCode prologue_;
  // The lists of saved registers; the first lacks its last.
  std::string general_ = "{";
  std::string floating_;
  // From the caller's stack pointer: to the saved frame pointer, and to the last saved register.
  int64_t recordDepth_ = 0;
  int64_t depth_ = 0;
  int64_t locals_ = 0;
};

// A branch to a block that only returns is a return on that condition. The block goes if nothing else leads there.
void returnOnConditions(MachineFunction& code) {
  const auto onlyReturns = [&](BlockId block) {
    const std::vector<MachineInstruction>& instructions = code[block].instructions;
    return instructions.size() == 1 && (instructions[0].opcode == kReturn || instructions[0].opcode == kPop);
  };
  BitSet reached;
  for (size_t position = 0; position < code.layout.size(); ++position) {
    const BlockId block = code.layout[position];
    std::vector<MachineInstruction>& instructions = code[block].instructions;
    for (uint8_t side = 0; side < 2 && instructions.back().opcode == kBranch; ++side) {
      const MachineInstruction branch = instructions.back();
      const BlockId exit = code.edges(block)[side].asBlock();
      const Operand onward = code.edges(block)[1 - side];
      if (onlyReturns(exit) && position + 1 < code.layout.size() && onward.asBlock() == code.layout[position + 1]) {
        instructions.back() = code.clone(code[exit].instructions[0]);
        instructions.back().opcode = instructions.back().opcode == kPop ? kPopIf : kReturnIf;
        instructions.back().condition = branch.condition ^ side;
        code.noteMerged(branch, instructions.back());
        instructions.push_back(code.make(kJump, 0, {onward}));
      }
    }
    for (const Operand& edge : code.edges(block)) {
      reached.insert(edge.asBlock());
    }
  }
  const BlockId entry = code.layout[0];
  std::erase_if(code.layout, [&](BlockId block) {
    return block != entry && !reached.contains(block) && !code[block].addressTaken && onlyReturns(block);
  });
}

}  // namespace

void Armv7Target::buildFrame(MachineFunction& code) const {
  FrameBuilder(code).run();
  returnOnConditions(code);
}

}  // namespace passlens::arm::armv7
