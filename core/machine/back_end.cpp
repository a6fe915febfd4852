#include "core/machine/back_end.h"

#include <algorithm>

#include "core/legalize/legalizer.h"
#include "core/machine/allocate/allocation.h"
#include "core/machine/allocate/coalesce.h"
#include "core/machine/back_end_state.h"
#include "core/machine/code_edits.h"
#include "core/machine/lower/lowering.h"
#include "core/support/bit_set.h"

namespace passlens {

namespace {

// An instruction's lines as one, without tabs.
std::string joinLines(std::string_view lines) {
  std::string text;
  for (const char character : lines.substr(0, lines.size() - 1)) {
    if (character == '\n') {
      text += "; ";
    } else if (character != '\t' || (!text.empty() && text.back() != ' ')) {
      text += character == '\t' ? ' ' : character;
    }
  }
  return text;
}

void append(Assembly& assembly, std::string_view text, std::span<const uint32_t> inputLines,
            std::span<const PrintedInstruction> instructions = {}) {
  for (PrintedInstruction instruction : instructions) {
    instruction.firstLine += static_cast<uint32_t>(assembly.inputLines.size());
    assembly.instructions.push_back(instruction);
  }
  assembly.text += text;
  assembly.inputLines.insert(assembly.inputLines.end(), inputLines.begin(), inputLines.end());
}

void noteUnprinted(const MachineFunction& code, std::span<const PrintedInstruction> printed) {
  BitSet serials;
  for (const PrintedInstruction& instruction : printed) {
    if (instruction.lineCount != 0) {
      serials.insert(instruction.serial);
    }
  }
  forEachInstruction(code, [&](const MachineInstruction& instruction) {
    if (serials.contains(instruction.serial)) {
      return;
    }
    if (instruction.opcode == kJump) {
      code.noteOmission(instruction, Omission::FallsThrough);
    } else if (instruction.opcode == kUnreachable) {
      code.noteOmission(instruction, Omission::Unreachable);
    } else if (instruction.opcode == kUndefined) {
      code.noteOmission(instruction, Omission::Undefined);
    }
  });
}

bool mentionsAny(std::string_view triple, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return triple.find(word) != std::string_view::npos; });
}

}  // namespace

bool isAppleTriple(std::string_view triple) {
  return mentionsAny(triple, {"-apple", "-darwin", "-macos", "-ios"});
}

bool isWindowsTriple(std::string_view triple) {
  return mentionsAny(triple, {"-windows", "-win32", "-mingw", "-cygwin", "-uefi"});
}

bool runLowering(BackEndState& state) {
  return lowerForSelection(*state.function, *state.target, *state.rules, state.context);
}

bool runLegalizer(BackEndState& state) {
  return legalizeFunction(*state.function, state.target->legality(), state.context);
}

bool BackEndState::coalesce() {
  const uint32_t count = coalesceCopies(code, intervals);
  if (count != 0) {
    context.remarks().applied(function->global().line, [&] {
      return "removed " + std::to_string(count) + " copies by joining their registers";
    });
  }
  return count != 0;
}

BackEnd::BackEnd(Module& module, const TargetInfo& target, const BackEndOptions& options, PassContext& context)
    : state_(target.backEnd->start(module, target.target(), options, context)) {
  state_->requests.checkModuleFlags();
}

BackEnd::~BackEnd() = default;

void BackEnd::startFunction(Function& function) {
  state_->function = &function;
  state_->context.setFunction(function);
  const FunctionTargets::Choice& choice = state_->targets.choose(function);
  state_->target = choice.target;
  state_->rules = &choice.rules;
  state_->requests.checkFunction(function, *choice.target);
}

bool BackEnd::run(const MachinePass& pass) {
  return pass.run(*state_);
}

uint32_t BackEnd::blockCount() const {
  return static_cast<uint32_t>(state_->code.layout.size());
}

uint32_t BackEnd::instructionCount() const {
  uint32_t count = 0;
  for (const BlockId block : state_->code.layout) {
    for (const MachineInstruction& instruction : state_->code[block].instructions) {
      count += instruction.elided ? 0 : 1;
    }
  }
  return count;
}

std::vector<MachineBlockView> BackEnd::view() const {
  MachineFunction& code = state_->code;
  AssemblyText& text = state_->text;
  state_->startListing();
  IdVector<BlockId, uint32_t> positions(code.blockLimit());
  for (uint32_t position = 0; position < code.layout.size(); ++position) {
    positions[code.layout[position]] = position;
  }
  std::vector<MachineBlockView> blocks;
  for (const BlockId block : code.layout) {
    MachineBlockView view{code[block].serial, code.nameOf(block)};
    for (const MachineInstruction& instruction : code[block].instructions) {
      if (!instruction.elided) {
        text.clear();
        state_->listInstruction(instruction);
        view.instructions.push_back({instruction.serial,
                                     instruction.source ? code.function()[instruction.source].line : 0,
                                     joinLines(text.text()), allocatorWorkOf(code, instruction)});
      }
    }
    for (const Operand& edge : code.edges(block)) {
      view.successors.push_back(positions[edge.asBlock()]);
    }
    if (state_->target->hasFlag(code[block].instructions.back(), kIsBranch)) {
      view.instructions.back().text += " else " + code.nameOf(code.edges(block)[1].asBlock());
    }
    blocks.push_back(std::move(view));
  }
  return blocks;
}

std::vector<IntervalView> BackEnd::intervals() const {
  return state_->viewIntervals();
}

void BackEnd::printFunction() {
  BackEndState& state = *state_;
  state.text.clear();
  state.text.inputLine = 0;
  state.text.endLine();
  state.writeFunction();
  if (state.function->provenance != nullptr) {
    noteUnprinted(state.code, state.text.instructions());
  }
  append(state.printed.grownTo(state.function->id()), state.text.text(), state.text.inputLines(),
         state.text.instructions());
}

Assembly BackEnd::finish(bool withData) {
  BackEndState& state = *state_;
  if (withData) {
    state.requests.checkData();
  }
  AssemblyText opening;
  AssemblyText closing;
  state.writeSurroundings(opening, closing, withData);

  Assembly assembly{.statistics = state.statistics};
  append(assembly, opening.text(), opening.inputLines());
  for (const Assembly& function : state.printed) {
    append(assembly, function.text, function.inputLines, function.instructions);
  }
  append(assembly, closing.text(), closing.inputLines());
  return assembly;
}

}  // namespace passlens
