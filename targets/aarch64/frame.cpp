#include "core/machine/frame.h"

#include <algorithm>

#include "targets/aarch64/target.h"

namespace passlens::arm::aarch64 {

namespace {

// Registers are saved two at a time, and an odd one with a neighbour that it does no harm to restore.
void appendPairs(RegisterUnits units, uint32_t first, uint32_t last, SmallVector<Register, 20>& saved) {
  for (const bool pads : {false, true}) {
    for (uint32_t number = first; number <= last; ++number) {
      if ((((units >> number) & 1) != 0) != pads && (!pads || saved.size() % 2 != 0)) {
        saved.push_back(Register(number));
      }
    }
  }
}

// A test of a bit reaches 32 KB, and other conditional branches 1 MB. The size here is an upper bound.
void lengthenBranches(MachineFunction& code) {
  constexpr uint64_t kMostWordsForOneLine = 5;
  uint64_t words = 0;
  for (const BlockId block : code.layout) {
    ++words;
    for (const MachineInstruction& instruction : code[block].instructions) {
      const std::string_view format = code.target().opcode(instruction.opcode).format;
      const std::span<const Operand> operands = code.operands(instruction);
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

}  // namespace

void AArch64Target::buildFrame(MachineFunction& code) const {
  constexpr uint32_t kPageSize = 4096;
  Frame& frame = code.frame;
  const RegisterUnits units = usedUnits(code);
  SmallVector<Register, 20> saved;
  if (frame.hasCalls || (units & unitsOf(kFrame)) != 0) {
    saved = {kFrame, kLink};
  }
  appendPairs(units, 19, 28, saved);
  appendPairs(units, kFirstDouble + 8, kFirstDouble + 15, saved);
  const int64_t savedBytes = int64_t{saved.size()} * 8;
  const auto locals = static_cast<int64_t>(alignUp(layOutLocals(code), stackAlignment));

  std::vector<MachineInstruction> prologue;
  std::vector<MachineInstruction> epilogue;
  for (uint32_t index = 0; index < saved.size(); index += 2) {
    const Operand place = Operand(kStack).at(int64_t{index} * 8);
    prologue.push_back(
        code.make(index == 0 ? kPush : kStorePair, 8,
                  {saved[index], saved[index + 1], index == 0 ? Operand::immediate(-savedBytes) : place}));
    epilogue.insert(epilogue.begin(),
                    code.make(index == 0 ? kPop : kLoadPair, 8,
                              {saved[index], saved[index + 1], index == 0 ? Operand::immediate(savedBytes) : place}));
  }
  if (frame.needsFramePointer) {
    prologue.push_back(code.make(kCopy, 8, {kFrame, kStack}));
    epilogue.insert(epilogue.begin(), code.make(kCopy, 8, {kStack, kFrame}));
  } else if (locals != 0) {
    epilogue.insert(epilogue.begin(), code.make(kOffset, 8, {kStack, Operand(kStack).at(locals)}));
  }
  if (locals > kPageSize && probesStack(code)) {
    prologue.push_back(code.make(kOffset, 8, {tailCallTarget, Operand(kStack).at(-locals)}));
    prologue.push_back(code.make(kProbeDown, 8, {tailCallTarget}));
  } else if (locals != 0) {
    prologue.push_back(code.make(kOffset, 8, {kStack, Operand(kStack).at(-locals)}));
  }
  if (!prologue.empty()) {
    prologue.push_back(code.makeDirective(frame.needsFramePointer
                                              ? ".cfi_def_cfa 29, " + std::to_string(savedBytes)
                                              : ".cfi_def_cfa_offset " + std::to_string(savedBytes + locals)));
  }
  for (uint32_t index = 0; index < saved.size(); ++index) {
    // DWARF numbers the SIMD registers from 64.
    const uint32_t number = saved[index].index + (saved[index].index >= kFirstDouble ? 32 : 0);
    prologue.push_back(code.makeDirective(".cfi_offset " + std::to_string(number) + ", " +
                                          std::to_string((int64_t{index} * 8) - savedBytes)));
  }
  frame.framePointerOffset = locals;
  placeIncomingArguments(code, static_cast<uint32_t>(savedBytes + locals));
  wrapInFrame(code, prologue, epilogue);
  lengthenBranches(code);
}

}  // namespace passlens::arm::aarch64
