// The steps of every CPU target, and the shape of an ELF assembly file.
#include <algorithm>

#include "core/machine/allocate/allocation.h"
#include "core/machine/allocate/checker.h"
#include "core/machine/back_end_state.h"
#include "core/machine/block_placement.h"
#include "core/machine/describe/frame_layout.h"
#include "core/machine/describe/loop_cycles.h"
#include "core/machine/emit/data_emitter.h"
#include "core/machine/emit/function_emitter.h"
#include "core/machine/emit/module_assembly.h"
#include "core/machine/lower/lowering.h"
#include "core/machine/lower/stack_guard.h"
#include "core/machine/prepare.h"
#include "core/machine/select/hoisting.h"
#include "core/machine/select/selector.h"
#include "core/machine/select/shared_constants.h"
#include "core/machine/shrink_wrap.h"

namespace passlens {

namespace {

struct CpuState final : BackEndState {
  CpuState(Module& theModule, const Target& theTarget, const CompileOptions& theOptions, PassContext& theContext)
      : BackEndState(theModule, theTarget, theOptions, theContext),
        printer(asCpu(baseline).createPrinter(options)),
        symbols(module, baseline, *printer),
        sections(module, baseline, symbols, options) {}

  // The listing has symbols of its own, so that looking at a step leaves no trace in the assembly.
  void startListing() override {
    printer->startFunction(code, listingSymbols.emplace(module, baseline, *printer), text, true);
  }
  void listInstruction(const MachineInstruction& instruction) override { printer->print(instruction); }
  std::vector<api::Interval> viewIntervals() override {
    return showsIntervals ? viewAllocation(code, allocation) : std::vector<api::Interval>();
  }
  void describe(std::string_view name, api::Report& report) override {
    if (options.frames) {
      std::vector<api::FrameLayout>& frames = report.frames ? *report.frames : report.frames.emplace();
      frames.emplace_back(describeFrame(code, *selector, context.slotGuests)).function = name;
    }
    if (options.cycles) {
      std::vector<api::LoopEstimate>& loops = report.loops ? *report.loops : report.loops.emplace();
      startListing();
      printer->resolveAddresses();
      for (api::LoopEstimate& loop : estimateLoops(code, [&](const auto& each) { return viewInstruction(each); })) {
        loops.emplace_back(std::move(loop)).function = name;
      }
    }
  }
  void writeFunction() override { emitFunction(code, *printer, symbols, sections, text); }

  void writeSurroundings(AssemblyText& opening, AssemblyText& closing, bool withData) override {
    closing.endLine();
    if (withData) {
      emitModuleAssembly(module, closing);
      emitGlobals(module, baseline, symbols, sections, closing);
    }
    emitPools(module, baseline, symbols, sections, closing);
    printer->writeFooter(closing, module);
    closing.line("\t.section\t.note.GNU-stack,\"\",", baseline.dialect.typePrefix, "progbits");
    symbols.writePreamble(opening);
    printer->writeHeader(opening, module, targets.widestCpu());
  }

  // It keeps what it has learnt of types for as long as the target stays the same.
  std::unique_ptr<Selector> selector;
  const Target* selectorTarget = nullptr;
  std::unique_ptr<InstructionPrinter> printer;
  Symbols symbols;
  Sections sections;
  std::optional<Symbols> listingSymbols;
  Allocation allocation;
  bool isAssigned = false;
  // A step that reports no change must leave the view as it was.
  bool showsIntervals = false;
};

bool prepare(BackEndState& state) {
  const bool usesIntrinsics = asCpu(*state.target).useOwnIntrinsics(*state.function, state.context);
  return prepareForSelection(*state.function, *state.target, state.context) || usesIntrinsics;
}

bool select(CpuState& state) {
  if (std::exchange(state.selectorTarget, state.target) != state.target) {
    state.selector = asCpu(*state.target).createSelector();
  }
  const ValueId guardSlot = insertStackGuard(*state.function, *state.target, *state.rules, state.context);
  splitEdgesForCopies(*state.function, state.context);
  state.code.reset(*state.function, *state.target, *state.rules);
  state.selector->run(state.code, state.context, guardSlot);
  if (state.options.optLevel > 0) {
    hoistInvariantCode(state.code, state.context);
    shareConstants(state.code, state.context);
  }
  state.intervals.build(state.code, state.context.graph());
  state.isAssigned = false;
  state.showsIntervals = false;
  return true;
}

bool coalesce(CpuState& state) {
  return state.coalesce();
}

void assign(CpuState& state, bool splitsLoops) {
  if (!std::exchange(state.isAssigned, true)) {
    const AllocationOptions options{state.options.registers.value_or(0), splitsLoops, state.options.optLevel > 0};
    assignRegisters(state.code, state.intervals, state.context, options, state.allocation);
  }
}

// Which intervals to split shows only as registers run out, so this pass does the assignment too.
bool splitLoops(CpuState& state) {
  assign(state, true);
  state.showsIntervals = state.allocation.loopSplitCount != 0;
  const auto moves = [](const RegisterFacts& facts) { return facts.moves; };
  if (state.context.remarks().enabled && state.context.loops().size() != 0 &&
      std::ranges::none_of(state.allocation.registers, moves)) {
    state.context.remarks().declined(state.function->global().line, [] {
      return std::string("nothing is split, since every value has a register throughout");
    });
  }
  return state.showsIntervals;
}

void removeIdleCopies(MachineFunction& code) {
  for (const BlockId block : code.layout) {
    std::erase_if(code[block].instructions, [&](const MachineInstruction& instruction) {
      const std::span<const Operand> operands = code.operands(instruction);
      const bool isUndefined = instruction.opcode == kUndefined;
      const bool isIdle = instruction.opcode == kCopy && operands[0].sameAs(operands[1]);
      if (!instruction.elided && (isUndefined || isIdle)) {
        code.noteOmission(instruction, isUndefined ? Omission::Undefined : Omission::SameRegister);
      }
      return instruction.elided || isUndefined || isIdle;
    });
  }
}

// The last of the instructions that writes the register, if it is near.
const MachineInstruction* findLastWrite(const MachineFunction& code, std::span<const MachineInstruction> before,
                                        Register name) {
  constexpr size_t kFarthest = 4;
  for (size_t index = before.size(); index-- > 0 && before.size() - index <= kFarthest;) {
    const auto writesIt = [&](const Operand& operand) {
      return operand.isRegister() && operand.writes() &&
             (code.target().unitsOf(operand.asRegister()) & code.target().unitsOf(name)) != 0;
    };
    // The edges come last, and a table may have thousands, each of which leads to a block that asks.
    const std::span<const Operand> operands = code.operands(before[index]);
    const auto firstEdge = std::ranges::find(operands, OperandKind::Block, &Operand::kind);
    if (code.target().hasFlag(before[index], kIsCall) || std::any_of(operands.begin(), firstEdge, writesIt)) {
      return &before[index];
    }
  }
  return nullptr;
}

// A constant that was set ahead of a branch for one way's phi is often what the other way starts with.
void removeRepeatedConstants(MachineFunction& code, const FlowGraph& graph) {
  constexpr size_t kFirstFew = 3;
  for (const BlockId block : graph.reversePostorder()) {
    if (graph.predecessors(block).size() != 1 || code[block].addressTaken) {
      continue;
    }
    const std::vector<MachineInstruction>& above = code[graph.predecessors(block)[0]].instructions;
    std::vector<MachineInstruction>& own = code[block].instructions;
    for (size_t index = std::min(own.size(), kFirstFew); index-- > 0;) {
      const std::span<const Operand> operands = code.operands(own[index]);
      if (!code.target().hasFlag(own[index], kIsRepeatable) || operands.size() != 2 || !operands[1].isImmediate() ||
          findLastWrite(code, std::span(own).first(index), operands[0].asRegister()) != nullptr) {
        continue;
      }
      const MachineInstruction* earlier = findLastWrite(code, above, operands[0].asRegister());
      if (earlier != nullptr && earlier->opcode == own[index].opcode && earlier->size == own[index].size &&
          earlier->condition == own[index].condition &&
          std::ranges::equal(code.operands(*earlier), operands, &Operand::sameAs)) {
        code.noteMerged(own[index], *earlier);
        own.erase(own.begin() + static_cast<ptrdiff_t>(index));
      }
    }
  }
}

void countTraffic(const MachineFunction& code, AllocationStatistics& statistics) {
  for (const BlockId block : code.layout) {
    const auto count = [&](uint32_t amount, uint32_t& plain, double& weighted) {
      plain += amount;
      weighted += static_cast<double>(code[block].frequency) * amount;
    };
    for (const MachineInstruction& instruction : code[block].instructions) {
      const AllocatorWork work = allocatorWorkOf(code, instruction);
      if (work.spills + work.reloads != 0) {
        count(work.spills, statistics.spills, statistics.weightedSpills);
        count(work.reloads, statistics.reloads, statistics.weightedReloads);
      } else if (work.isCopy) {
        count(1, statistics.copies, statistics.weightedCopies);
      }
    }
  }
}

bool allocate(CpuState& state) {
  assign(state, false);
  state.showsIntervals = true;
  rewriteWithLocations(state.code, state.intervals, state.context.graph(), state.allocation);
  if (state.options.verifyEach) {
    checkAllocation(state.code);
  }
  removeIdleCopies(state.code);
  if (state.options.optLevel > 0) {
    removeRepeatedConstants(state.code, state.context.graph());
  }
  threadJumps(state.code);
  countTraffic(state.code, state.statistics);
  return true;
}

bool peephole(CpuState& state) {
  return asCpu(*state.target).improve(state.code);
}

bool wrap(CpuState& state) {
  return shrinkWrap(state.code, state.context.remarks());
}

bool place(CpuState& state) {
  return placeBlocks(state.code);
}

bool buildFrame(CpuState& state) {
  if (state.rules->isNaked) {
    if (!state.code.frame.objects.empty() || state.code.frame.hasCalls) {
      failUnsupported("a naked function has no frame for calls or stack slots", state.function->global().line);
    }
    return false;
  }
  asCpu(*state.target).buildFrame(state.code);
  if (const std::optional<uint32_t> limit = state.rules->largestQuietFrame; limit && state.code.frame.size > *limit) {
    state.context.warnings.push_back({Severity::Warning,
                                      "this function's frame of " + std::to_string(state.code.frame.size) +
                                          " bytes is past its \"warn-stack-size\" of " + std::to_string(*limit),
                                      state.function->global().line});
  }
  return true;
}

constexpr MachinePass kMachinePasses[] = {
    {"prepare", "Splits branches on two conditions, and moves work down to where it is needed.", CodeForm::Ir, true, 1,
     prepare},
    kLowerPass,
    kLegalizePass,
    {"select", "Chooses machine instructions, on as many virtual registers as it likes.", CodeForm::Machine, false, 0,
     runStep<CpuState, select>},
    {"coalesce", "Removes copies by giving both sides one register.", CodeForm::Machine, true, 1,
     runStep<CpuState, coalesce>},
    {"split-loops", "Splits live ranges around loops, so that a loop's registers go to the values that it uses.",
     CodeForm::Machine, true, 1, runStep<CpuState, splitLoops>},
    {"allocate", "Gives each value a register or a stack slot, and adds the spills and reloads.", CodeForm::Machine,
     false, 0, runStep<CpuState, allocate>},
    {"peephole", "Shortens short sequences of allocated instructions.", CodeForm::Machine, true, 1,
     runStep<CpuState, peephole>},
    {"shrink-wrap", "Moves the prologue past the early exits that need no frame.", CodeForm::Machine, true, 1,
     runStep<CpuState, wrap>},
    {"place-blocks", "Orders blocks so that the hottest edges fall through.", CodeForm::Machine, true, 1,
     runStep<CpuState, place>},
    {"frame", "Lays out the stack frame, and adds the prologue and the epilogues.", CodeForm::Machine, false, 0,
     runStep<CpuState, buildFrame>},
};

}  // namespace

const BackEndKind kCpuBackEnd = {[] { return std::span<const MachinePass>(kMachinePasses); }, startBackEnd<CpuState>};

}  // namespace passlens
