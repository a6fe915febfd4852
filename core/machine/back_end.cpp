#include "core/machine/back_end.h"

#include <algorithm>

#include "core/legalize/legalizer.h"
#include "core/machine/allocate/allocation.h"
#include "core/machine/allocate/checker.h"
#include "core/machine/allocate/coalesce.h"
#include "core/machine/block_placement.h"
#include "core/machine/emit/data_emitter.h"
#include "core/machine/emit/function_emitter.h"
#include "core/machine/lower/lowering.h"
#include "core/machine/select/selector.h"

namespace passlens {

struct BackEndState {
  BackEndState(Module& theModule, const Target& theTarget, const BackEndOptions& theOptions, PassContext& theContext)
      : module(theModule),
        target(theTarget),
        options(theOptions),
        context(theContext),
        selector(target.createSelector()),
        printer(target.createPrinter(options)),
        symbols(module, target, *printer) {}

  Module& module;
  const Target& target;
  BackEndOptions options;
  PassContext& context;
  std::unique_ptr<Selector> selector;
  std::unique_ptr<InstructionPrinter> printer;
  Symbols symbols;

  Function* function = nullptr;
  MachineFunction code;
  LiveIntervals intervals;
  Allocation allocation;
  bool isAssigned = false;
  // A step that reports no change must leave the view as it was.
  bool showsIntervals = false;

  AssemblyText text;
  IdVector<GlobalId, Assembly> printed;
  AllocationStatistics statistics;
};

namespace {

bool lower(BackEndState& state) {
  return lowerForSelection(*state.function, state.target, state.context);
}

bool legalize(BackEndState& state) {
  return legalizeFunction(*state.function, state.target.legality(), state.context);
}

bool select(BackEndState& state) {
  splitEdgesForCopies(*state.function, state.context);
  state.code.reset(*state.function, state.target);
  state.selector->run(state.code, state.context);
  state.intervals.build(state.code, state.context.graph());
  state.isAssigned = false;
  state.showsIntervals = false;
  return true;
}

bool coalesce(BackEndState& state) {
  const uint32_t count = coalesceCopies(state.code, state.intervals);
  if (count != 0) {
    state.context.remarks().applied(state.function->global().line, [&] {
      return "removed " + std::to_string(count) + " copies by joining their registers";
    });
  }
  return count != 0;
}

void assign(BackEndState& state, bool splitsLoops) {
  if (!std::exchange(state.isAssigned, true)) {
    const AllocationOptions options{state.options.registers, splitsLoops, state.options.optLevel > 0};
    assignRegisters(state.code, state.intervals, state.context, options, state.allocation);
  }
}

// Which intervals to split shows only as registers run out, so this pass does the assignment too.
bool splitLoops(BackEndState& state) {
  assign(state, true);
  state.showsIntervals = state.allocation.loopSplitCount != 0;
  return state.showsIntervals;
}

void removeIdleCopies(MachineFunction& code) {
  for (const BlockId block : code.layout) {
    std::erase_if(code[block].instructions, [&](const MachineInstruction& instruction) {
      const std::span<const Operand> operands = code.operands(instruction);
      return instruction.elided || instruction.opcode == kUndefined ||
             (instruction.opcode == kCopy && operands[0].sameAs(operands[1]));
    });
  }
}

void countTraffic(const MachineFunction& code, AllocationStatistics& statistics) {
  for (const BlockId block : code.layout) {
    const auto count = [&](uint32_t& plain, double& weighted) {
      ++plain;
      weighted += code[block].frequency;
    };
    for (const MachineInstruction& instruction : code[block].instructions) {
      bool touchesStack = false;
      for (const Operand& operand : code.operands(instruction)) {
        if (operand.kind == OperandKind::Slot) {
          touchesStack = true;
          operand.writes() ? count(statistics.spills, statistics.weightedSpills)
                           : count(statistics.reloads, statistics.weightedReloads);
        }
      }
      if (instruction.opcode == kCopy && !touchesStack) {
        count(statistics.copies, statistics.weightedCopies);
      }
    }
  }
}

bool allocate(BackEndState& state) {
  assign(state, false);
  state.showsIntervals = true;
  rewriteWithLocations(state.code, state.intervals, state.context.graph(), state.allocation);
  if (state.options.verifyEach) {
    checkAllocation(state.code);
  }
  removeIdleCopies(state.code);
  threadJumps(state.code);
  countTraffic(state.code, state.statistics);
  return true;
}

bool peephole(BackEndState& state) {
  return state.target.improve(state.code);
}

bool place(BackEndState& state) {
  return placeBlocks(state.code);
}

bool buildFrame(BackEndState& state) {
  state.target.buildFrame(state.code);
  return true;
}

constexpr MachinePass kMachinePasses[] = {
    {"lower", "Rewrites switches, addresses, constant expressions and allocas as plainer IR.", CodeForm::Ir, false, 0,
     lower},
    {"legalize", "Rewrites every type and operation that the target has no register or instruction for.",
     CodeForm::LegalIr, false, 0, legalize},
    {"select", "Chooses machine instructions, on as many virtual registers as it likes.", CodeForm::Machine, false, 0,
     select},
    {"coalesce", "Removes copies by giving both sides one register.", CodeForm::Machine, true, 1, coalesce},
    {"split-loops", "Splits live ranges around loops, so that a loop's registers go to the values that it uses.",
     CodeForm::Machine, true, 1, splitLoops},
    {"allocate", "Gives each value a register or a stack slot, and adds the spills and reloads.", CodeForm::Machine,
     false, 0, allocate},
    {"peephole", "Shortens short sequences of allocated instructions.", CodeForm::Machine, true, 1, peephole},
    {"place-blocks", "Orders blocks so that the hottest edges fall through.", CodeForm::Machine, true, 1, place},
    {"frame", "Lays out the stack frame, and adds the prologue and the epilogues.", CodeForm::Machine, false, 0,
     buildFrame},
};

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

void append(Assembly& assembly, std::string_view text, std::span<const uint32_t> inputLines) {
  assembly.text += text;
  assembly.inputLines.insert(assembly.inputLines.end(), inputLines.begin(), inputLines.end());
}

}  // namespace

std::span<const MachinePass> machinePasses() {
  return kMachinePasses;
}

BackEnd::BackEnd(Module& module, const TargetInfo& target, const BackEndOptions& options, PassContext& context)
    : state_(std::make_unique<BackEndState>(module, target.target(), options, context)) {}

BackEnd::~BackEnd() = default;

void BackEnd::startFunction(Function& function) {
  state_->function = &function;
  state_->context.setFunction(function);
}

bool BackEnd::run(const MachinePass& pass) {
  return pass.run(*state_);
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
  // Symbols of its own, so that looking at a step leaves no trace in the assembly.
  Symbols symbols(state_->module, state_->target, *state_->printer);
  AssemblyText text;
  state_->printer->startFunction(code, symbols, text, true);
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
        state_->printer->print(instruction);
        view.instructions.push_back({instruction.serial,
                                     instruction.source ? code.function()[instruction.source].line : 0,
                                     joinLines(text.text())});
      }
    }
    for (const Operand& edge : code.edges(block)) {
      view.successors.push_back(positions[edge.asBlock()]);
    }
    if (state_->target.hasFlag(code[block].instructions.back(), kIsBranch)) {
      view.instructions.back().text += " else " + code.nameOf(code.edges(block)[1].asBlock());
    }
    blocks.push_back(std::move(view));
  }
  return blocks;
}

std::vector<IntervalView> BackEnd::intervals() const {
  return state_->showsIntervals ? viewAllocation(state_->code, state_->allocation) : std::vector<IntervalView>();
}

void BackEnd::printFunction() {
  BackEndState& state = *state_;
  state.text.clear();
  state.text.inputLine = 0;
  state.text.endLine();
  emitFunction(state.code, *state.printer, state.symbols, state.text);
  append(state.printed.grownTo(state.function->id()), state.text.text(), state.text.inputLines());
}

Assembly BackEnd::finish(bool withData) {
  BackEndState& state = *state_;
  AssemblyText& data = state.text;
  data.clear();
  data.inputLine = 0;
  data.endLine();
  if (withData) {
    emitGlobals(state.module, state.target, state.symbols, data);
  }
  emitPools(state.module, state.target, state.symbols, data);
  data.line("\t.section\t.note.GNU-stack,\"\",", state.target.dialect.typePrefix, "progbits");
  AssemblyText opening;
  state.symbols.writePreamble(opening);
  state.printer->writeHeader(opening);

  Assembly assembly{.statistics = state.statistics};
  append(assembly, opening.text(), opening.inputLines());
  for (const Assembly& function : state.printed) {
    append(assembly, function.text, function.inputLines);
  }
  append(assembly, data.text(), data.inputLines());
  return assembly;
}

}  // namespace passlens
