#include "core/machine/frame.h"

#include "targets/x86_64/target.h"

namespace passlens::x86 {

void X86Target::buildFrame(MachineFunction& code) const {
  constexpr uint32_t kPageSize = 4096;
  Frame& frame = code.frame;
  std::vector<MachineInstruction> prologue;
  std::vector<MachineInstruction> epilogue;
  // From the caller's stack pointer; the call has pushed the return address.
  uint32_t depth = 8;
  const auto describe = [&](const std::string& text) { prologue.push_back(code.makeDirective(text)); };
  const auto describeDepth = [&] {
    if (!frame.needsFramePointer) {
      describe(".cfi_def_cfa_offset " + std::to_string(depth));
    }
  };
  const auto save = [&](Register saved) {
    depth += 8;
    prologue.push_back(code.make(kPush, 8, {saved}));
    epilogue.insert(epilogue.begin(), code.make(kPop, 8, {saved}));
    describeDepth();
    // DWARF's numbers differ from the machine's among the first eight.
    describe(".cfi_offset " + std::to_string(saved == kRbp ? 6 : saved.index) + ", -" + std::to_string(depth));
  };

  RegisterUnits toSave = usedUnits(code) & calleeSaved;
  if (frame.needsFramePointer) {
    save(kRbp);
    prologue.push_back(code.make(kCopy, 8, {kRbp, kRsp}));
    describe(".cfi_def_cfa 6, 16");
    toSave &= ~unitsOf(kRbp);
  }
  for (; toSave != 0; toSave &= toSave - 1) {
    save(Register(static_cast<uint32_t>(std::countr_zero(toSave))));
  }
  const uint32_t pushed = depth;
  const uint32_t locals = layOutLocals(code);
  if (locals != 0 || frame.hasCalls || frame.needsFramePointer) {
    depth = static_cast<uint32_t>(alignUp(depth + locals, stackAlignment));
  }
  const int64_t lowered = depth - pushed;
  if (lowered > kPageSize && probesStack(code)) {
    prologue.push_back(code.make(kLea, 8, {kR11, Operand(kRsp).at(-lowered)}));
    prologue.push_back(code.make(kProbeDown, 8, {kR11}));
  } else if (lowered != 0) {
    prologue.push_back(code.make(kSub, 8, {kRsp, Operand::immediate(lowered)}));
  }
  if (lowered != 0) {
    describeDepth();
  }
  if (frame.needsFramePointer) {
    epilogue.insert(epilogue.begin(), code.make(kLea, 8, {kRsp, Operand(kRbp).at(16 - int64_t{pushed})}));
  } else if (lowered != 0) {
    epilogue.insert(epilogue.begin(), code.make(kAdd, 8, {kRsp, Operand::immediate(lowered)}));
  }
  frame.framePointerOffset = int64_t{depth} - 16;
  placeIncomingArguments(code, depth);
  wrapInFrame(code, prologue, epilogue);
}

}  // namespace passlens::x86
