#include "core/machine/back_end.h"

#include <algorithm>

#include "core/legalize/legalizer.h"
#include "core/machine/allocate/allocation.h"
#include "core/machine/allocate/coalesce.h"
#include "core/machine/back_end_state.h"
#include "core/machine/ir/code_edits.h"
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

}  // namespace

api::SnapshotInstruction BackEndState::viewInstruction(const MachineInstruction& instruction) {
  text.clear();
  listInstruction(instruction);
  api::SnapshotInstruction view{instruction.serial, instruction.source ? (*function)[instruction.source].line : 0,
                                joinLines(text.text())};
  const AllocatorWork work = allocatorWorkOf(code, instruction);
  if (work.spills != 0) {
    view.spills = work.spills;
  }
  if (work.reloads != 0) {
    view.reloads = work.reloads;
  }
  if (instruction.inserted) {
    view.added = work.isCopy ? api::Addition::Copy : api::Addition::Recomputation;
  }
  return view;
}

bool runLowering(BackEndState& state) {
  return lowerForSelection(*state.function, *state.target, *state.rules, state.context);
}

bool runLegalizer(BackEndState& state) {
  return legalizeFunction(*state.function, state.target->description, state.context);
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

BackEnd::BackEnd(Module& module, const TargetInfo& target, const CompileOptions& options, PassContext& context)
    : state_(target.backEnd->start(module, target.target(), options, context)) {
  state_->requests.checkModuleFlags();
}

BackEnd::~BackEnd() = default;

void BackEnd::startFunction(Function& function) {
  state_->function = &function;
  state_->context.setFunction(function);
  state_->context.slotGuests.clear();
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

api::Snapshot BackEnd::snapshot() const {
  MachineFunction& code = state_->code;
  state_->startListing();
  IdVector<BlockId, uint32_t> positions(code.blockLimit());
  for (uint32_t position = 0; position < code.layout.size(); ++position) {
    positions[code.layout[position]] = position;
  }
  api::Snapshot snapshot{.kind = api::CodeKind::Machine};
  for (const BlockId block : code.layout) {
    api::SnapshotBlock view{code[block].serial, code.nameOf(block)};
    for (const MachineInstruction& instruction : code[block].instructions) {
      if (!instruction.elided) {
        view.instructions.push_back(state_->viewInstruction(instruction));
      }
    }
    for (const Operand& edge : code.edges(block)) {
      view.edges.push_back({positions[edge.asBlock()]});
    }
    if (state_->target->hasFlag(code[block].instructions.back(), kIsBranch)) {
      view.instructions.back().text += " else " + code.nameOf(code.edges(block)[1].asBlock());
      view.edges[0].label = "taken";
      view.edges[1].label = "else";
    }
    snapshot.blocks.push_back(std::move(view));
  }
  if (std::vector<api::Interval> intervals = state_->viewIntervals(); !intervals.empty()) {
    snapshot.intervals = std::move(intervals);
  }
  return snapshot;
}

void BackEnd::describe(std::string_view name, api::Report& report) {
  state_->describe(name, report);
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
