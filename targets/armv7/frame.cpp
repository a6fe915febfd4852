#include "core/machine/frame.h"

#include "targets/armv7/target.h"

namespace passlens::arm::armv7 {

namespace {

Operand addText(MachineFunction& code, std::string text) {
  code.texts.push_back(std::move(text));
  return {OperandKind::Text, static_cast<uint32_t>(code.texts.size() - 1)};
}

// Popping the return address into the program counter is a return.
void returnByPopping(MachineFunction& code, const std::string& list) {
  for (const BlockId block : code.layout) {
    std::vector<MachineInstruction>& instructions = code[block].instructions;
    if (instructions.back().opcode == kReturn) {
      instructions.pop_back();
      code.operands(instructions.back())[0] = addText(code, list + "pc}");
    }
  }
}

}  // namespace

// Any frame saves the link register, which is then free as the scratch register for far offsets.
void Armv7Target::buildFrame(MachineFunction& code) const {
  constexpr uint32_t kPageSize = 4096;
  Frame& frame = code.frame;
  const RegisterUnits units = usedUnits(code) & calleeSaved;
  if (units == 0 && !frame.hasCalls && frame.objects.empty()) {
    return;
  }
  std::vector<MachineInstruction> prologue;
  std::vector<MachineInstruction> epilogue;
  const auto adjust = [&](int64_t bytes) { return code.make(kOffset, 4, {kStack, Operand(kStack).at(bytes)}); };
  const auto describe = [&](const std::string& text) { prologue.push_back(code.makeDirective(text)); };
  const auto save = [&](uint16_t push, uint16_t pop, const std::string& directive, const std::string& list) {
    describe(directive + list);
    prologue.push_back(code.make(push, 4, {addText(code, list)}));
    epilogue.insert(epilogue.begin(), code.make(pop, 4, {addText(code, list)}));
  };
  int64_t depth = frame.pushedArgumentBytes;
  if (depth != 0) {
    describe(".pad\t#" + std::to_string(depth));
    prologue.push_back(adjust(-depth));
    epilogue.push_back(adjust(depth));
  }
  std::string list = "{";
  for (uint32_t number = 4; number <= kFrame.index; ++number) {
    list += ((units >> number) & 1) != 0 ? "r" + std::to_string(number) + ", " : "";
  }
  save(kPush, kPop, ".save\t", list + "lr}");
  const int64_t pushed = (int64_t{std::popcount(static_cast<uint16_t>(units))} + 1) * 4;
  const int64_t recordDepth = depth + 8;
  depth += pushed;
  if (frame.needsFramePointer) {
    describe(".setfp\tr11, sp, #" + std::to_string(pushed - 8));
    prologue.push_back(code.make(kOffset, 4, {kFrame, Operand(kStack).at(pushed - 8)}));
  }
  if (const RegisterUnits singles = units >> 32; singles != 0) {
    const uint32_t count = (floorLog2(singles) / 2) + 1;
    save(kFPush, kFPop, ".vsave\t", count == 1 ? "{d8}" : "{d8-d" + std::to_string(7 + count) + "}");
    depth += int64_t{count} * 8;
  }
  // Only a callee, or an object in the frame, needs the stack aligned.
  const uint64_t end = static_cast<uint64_t>(depth) + layOutLocals(code);
  const bool isBare = !frame.hasCalls && frame.objects.empty();
  const int64_t locals = static_cast<int64_t>(isBare ? end : alignUp(end, stackAlignment)) - depth;
  if (locals != 0) {
    describe(".pad\t#" + std::to_string(locals));
    const bool probes = locals > kPageSize && probesStack(code);
    prologue.push_back(code.make(kOffset, 4, {probes ? kLink : kStack, Operand(kStack).at(-locals)}));
    if (probes) {
      prologue.push_back(code.make(kProbeDown, 4, {kLink}));
    }
  }
  if (frame.needsFramePointer) {
    epilogue.insert(epilogue.begin(), code.make(kOffset, 4, {kStack, Operand(kFrame).at(recordDepth - depth)}));
  } else if (locals != 0) {
    epilogue.insert(epilogue.begin(), adjust(locals));
  }
  frame.framePointerOffset = depth + locals - recordDepth;
  placeIncomingArguments(code, static_cast<uint32_t>(depth + locals));
  wrapInFrame(code, prologue, epilogue);
  if (frame.pushedArgumentBytes == 0) {
    returnByPopping(code, list);
  }
}

}  // namespace passlens::arm::armv7
