// PTX's steps. None allocates registers, so the code stays on virtual ones, and after `coalesce` it is no longer SSA.
#include "core/machine/back_end_state.h"
#include "core/machine/block_placement.h"
#include "core/machine/ir/code_edits.h"
#include "core/machine/lower/lowering.h"
#include "core/machine/tail_duplication.h"
#include "core/machine/unique_definitions.h"
#include "core/support/text.h"
#include "targets/ptx/mathematics.h"
#include "targets/ptx/passes.h"
#include "targets/ptx/printer.h"
#include "targets/ptx/selector.h"
#include "targets/ptx/target.h"

namespace passlens::ptx {

namespace {

// The newest that a function is made for.
uint32_t gpuOfModule(const Module& module, PassContext& context) {
  constexpr uint32_t kDefault = 80;
  constexpr uint32_t kOldest = 70;
  uint32_t named = 0;
  uint32_t line = 0;
  for (const GlobalId id : module.globals.ids()) {
    std::string_view name = module.attributeText(id, "target-cpu").value_or("");
    if (const uint32_t number = dropPrefix(name, "sm_") ? leadingNumber(name).value_or(0) : 0; number > named) {
      named = number;
      line = module.globals[id].line;
    }
  }
  if (named == 0 || !versionFor(named).empty()) {
    return named != 0 ? named : kDefault;
  }
  const std::string asked = "this IR was made for sm_" + std::to_string(named);
  if (named > kOldest) {
    failUnsupported(asked + ", which is not one of the GPUs that PTX is written for; choose one with --gpu", line);
  }
  context.warnings.push_back(
      {Severity::Warning, asked + ", but the PTX is for sm_70, the oldest that we write for", line});
  return kOldest;
}

struct PtxState final : BackEndState {
  PtxState(Module& theModule, const Target& theTarget, const CompileOptions& theOptions, PassContext& theContext)
      : BackEndState(theModule, theTarget, theOptions, theContext),
        kernels(module),
        printer(module, kernels),
        mayPointLocally(letsLocalAddressesOut(module)),
        gpu(options.gpu.empty() ? gpuOfModule(module, context) : readGpu(options.gpu)) {}

  void listInstruction(const MachineInstruction& instruction) override { printer.list(code, instruction, text); }
  void writeFunction() override { printer.writeFunction(code, text); }
  void writeSurroundings(AssemblyText& opening, AssemblyText& closing, bool withData) override {
    printer.writeSurroundings(gpu, withData, opening, closing);
  }

  Kernels kernels;
  Printer printer;
  bool mayPointLocally;
  uint32_t gpu;
};

bool lower(PtxState& state) {
  state.kernels.requireGpu(state.function->id(), state.gpu);
  bool changed = lowerForGpu(*state.function, state.gpu);
  changed |= inlineMathematics(*state.function, state.context);
  changed |= lowerLocalAtomics(*state.function, state.context, state.mayPointLocally);
  return runLowering(state) || changed;
}

bool select(PtxState& state) {
  splitEdgesForCopies(*state.function, state.context);
  state.code.reset(*state.function, *state.target, *state.rules);
  Selector(state.code, state.context, state.kernels, state.gpu).run();
  markSingleDefinitions(state.code);
  return true;
}

// Addresses that point into different spaces stay in different registers.
bool coalesce(BackEndState& state) {
  inferSpaces(state.code);
  state.intervals.build(state.code, state.context.graph());
  const bool joined = state.coalesce();
  removeElided(state.code);
  markSingleDefinitions(state.code);
  return threadJumps(state.code) || joined;
}

// A pass may leave a block with nothing but its jump. The blocks stay the IR's until `coalesce`, which uses its graph.
template <bool (*kPass)(MachineFunction&, Remarks&)>
bool runChecked(BackEndState& state) {
  const bool changed = kPass(state.code, state.context.remarks());
  if (changed && kPass != mergeAccesses) {
    threadJumps(state.code);
  }
  if (state.options.verifyEach) {
    checkDefinitions(state.code);
  }
  return changed;
}

bool share(BackEndState& state) {
  return shareAddresses(*state.function, state.context);
}

constexpr MachinePass kPasses[] = {
    {"share-addresses", "Makes an address an earlier one plus a constant, which an access adds for nothing.",
     CodeForm::Ir, true, 1, share},
    {kLowerPass.name, kLowerPass.help, CodeForm::Ir, false, 0, runStep<PtxState, lower>},
    kLegalizePass,
    {"select", "Chooses PTX instructions, on typed virtual registers.", CodeForm::Machine, false, 0,
     runStep<PtxState, select>},
    {"merge-accesses", "Merges neighbouring loads, or stores, into vector ones.", CodeForm::Machine, true, 1,
     runChecked<mergeAccesses>},
    {"coalesce", "Removes copies by giving both sides one register.", CodeForm::Machine, true, 1, coalesce},
    {"duplicate-tails", "Copies a small block into those that jump to it, which removes their jumps.",
     CodeForm::Machine, true, 1, runChecked<duplicateTails>},
    {"unique-def",
     "Gives each use a single definition where it can, by renaming independent ones and merging equal constants.",
     CodeForm::Machine, true, 1, runChecked<makeDefinitionsUnique>},
    {"resolve-spaces", "Turns generic accesses into global, shared, constant and local ones.", CodeForm::Machine, true,
     1, runChecked<resolveSpaces>},
    {"propagate", "Replaces a register that has one definition by the constant or the register that it copies.",
     CodeForm::Machine, true, 1, runChecked<propagateValues>},
};

}  // namespace

uint32_t readGpu(std::string_view name) {
  std::string_view digits = name;
  const std::optional<uint32_t> generation = dropPrefix(digits, "sm_") ? wholeNumber(digits) : std::nullopt;
  if (!generation) {
    throw OptionError{"expected a GPU such as 'sm_80', but found " + quoted(name)};
  }
  if (versionFor(*generation).empty()) {
    throw OptionError{quoted(name) + " is not one of the GPUs from sm_70 to sm_121 that PTX is written for"};
  }
  return *generation;
}

const BackEndKind kBackEnd = {[] { return std::span<const MachinePass>(kPasses); }, startBackEnd<PtxState>, true};

}  // namespace passlens::ptx
