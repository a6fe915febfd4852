// A trip can be no shorter than any of three bounds: the slowest chain of values that runs from trip to trip, the
// instructions that can start in a cycle, and the work for the busiest kind of unit. Values are followed through
// registers, the flags and the frame's slots, but not through other memory.
#include "core/machine/describe/loop_cycles.h"

#include <algorithm>

#include "core/analysis/loops.h"
#include "core/machine/ir/code_edits.h"

namespace passlens {
namespace {

constexpr std::string_view kUnitNames[kUnitKinds] = {"integer", "multiply", "shift", "vector", "shuffle",
                                                     "divide",  "load",     "store", "branch"};
constexpr uint32_t kNoStep = UINT32_MAX;

// What holds a value: a register's unit, the flags, or a place in the frame.
using Holder = uint64_t;
constexpr Holder kFlags = 64;

struct Input {
  Holder holder;
  uint32_t latency;
  // The step that last wrote it, and whether that was in the trip before.
  uint32_t source = kNoStep;
  bool isCarried = false;
};

// An instruction; or its stepping of an address's base, which does not wait for the rest.
struct Step {
  uint32_t instruction;
  uint32_t latency;
  std::vector<Input> inputs;
  std::vector<Holder> outputs;
};

std::vector<Holder> holdersOf(const Target& target, const Operand& operand) {
  if (operand.kind == OperandKind::Slot || (operand.kind == OperandKind::Frame && operand.isMemory())) {
    return {pairKey(operand.id + 1, static_cast<uint32_t>(operand.offset))};
  }
  std::vector<Holder> holders;
  for (RegisterUnits units = operand.isRegister() ? target.unitsOf(operand.asRegister()) : 0; units != 0;
       units &= units - 1) {
    holders.push_back(std::countr_zero(units));
  }
  return holders;
}

class LoopEstimator {
 public:
  explicit LoopEstimator(const MachineFunction& code)
      : code_(code), target_(asCpu(code.target())), pipeline_(target_.pipeline()) {}

  api::LoopEstimate run(std::span<const MachineInstruction> path, const InstructionViewer& view) {
    for (const MachineInstruction& instruction : path) {
      api::SnapshotInstruction shown = view(instruction);
      // Some are written as several.
      slots_ += static_cast<uint32_t>(std::ranges::count(shown.text, ';'));
      add(instruction);
      estimate_.instructions.push_back({shown.serial, shown.line, std::move(shown.text)});
    }
    linkSteps();
    findLongestChain();
    findCarriedChain();
    estimate_.processor = pipeline_.processor;
    estimate_.issueCycles = Fraction::of(slots_, pipeline_.width);
    for (size_t unit = 0; unit < kUnitKinds; ++unit) {
      if (const Fraction cycles = Fraction::of(work_[unit], pipeline_.units[unit]);
          cycles.hundredths > estimate_.unitCycles.hundredths) {
        estimate_.unitCycles = cycles;
        estimate_.busiestUnit = kUnitNames[unit];
      }
    }
    estimate_.cycles.hundredths = std::max(
        {estimate_.carriedCycles.hundredths, estimate_.issueCycles.hundredths, estimate_.unitCycles.hundredths});
    return std::move(estimate_);
  }

 private:
  // A generic opcode's comes from its operands alone.
  InstructionTiming timingOf(const MachineInstruction& instruction) const {
    const std::span<const Operand> operands = code_.operands(instruction);
    if (instruction.opcode == kCopy && (operands[0].isMemory() || operands[1].isMemory())) {
      return {.unit = Unit::None, .latency = 0, .memory = operands[0].isMemory() ? MemoryUse::Write : MemoryUse::Read};
    }
    if (instruction.opcode == kJump || target_.hasFlag(instruction, kIsBranch | kIsCall | kHasTable)) {
      return {.unit = Unit::Branch};
    }
    return target_.timingOf(code_, instruction);
  }

  void charge(Unit unit, uint32_t cycles) {
    if (unit != Unit::None) {
      work_[static_cast<size_t>(unit)] += cycles;
    }
    // These are some of the general units, so their work counts for those too.
    if (unit == Unit::Multiplier || unit == Unit::Shifter) {
      work_[static_cast<size_t>(Unit::Integer)] += cycles;
    } else if (unit == Unit::Shuffler) {
      work_[static_cast<size_t>(Unit::Vector)] += cycles;
    }
  }

  void count(const MachineInstruction& instruction, const InstructionTiming& timing, bool loads, bool stores) {
    const bool isFused = pipeline_.fusesBranches && followsComparison_ && target_.hasFlag(instruction, kIsBranch);
    followsComparison_ = target_.hasFlag(instruction, kWritesFlags) && timing.unit == Unit::Integer && !stores;
    slots_ += isFused ? 0 : 1 + (loads && stores ? 1 : 0);
    charge(timing.unit, timing.occupancy);
    charge(Unit::Load, loads ? timing.transfers : 0);
    charge(Unit::Store, stores ? timing.transfers : 0);
    charge(Unit::Integer, timing.stepsBase ? 1 : 0);
    estimate_.hasUntimedWork |= instruction.opcode == kInlineAssembly || target_.hasFlag(instruction, kIsCall);
  }

  void add(const MachineInstruction& instruction) {
    const std::span<const Operand> operands = code_.operands(instruction);
    const InstructionTiming timing = timingOf(instruction);
    const bool accesses = timing.memory != MemoryUse::AddressOnly && std::ranges::any_of(operands, &Operand::isMemory);
    const bool loads = accesses && timing.memory != MemoryUse::Write;
    const bool stores = accesses && timing.memory != MemoryUse::Read;
    const bool isVector = std::ranges::any_of(operands, [&](const Operand& operand) {
      return operand.isPlainRegister() && code_.classOf(operand.asRegister()) != kGeneralClass;
    });
    const uint32_t loading = isVector ? pipeline_.vectorLoadLatency : pipeline_.loadLatency;
    count(instruction, timing, loads, stores);

    const auto position = static_cast<uint32_t>(estimate_.instructions.size());
    Step step{position, timing.latency + (loads ? loading : 0)};
    Step stepping{position, 1};
    for (uint32_t index = 0; index < operands.size(); ++index) {
      const Operand& operand = operands[index];
      const bool isInFrame = !operand.isRegister();
      for (const Holder holder : holdersOf(target_, operand)) {
        if (isInFrame ? loads : operand.reads()) {
          const uint32_t plain = index == timing.addend ? timing.addendLatency : timing.latency;
          step.inputs.push_back({holder, operand.isPlainRegister() ? plain : step.latency});
        }
        if (timing.stepsBase && operand.isMemory()) {
          stepping.inputs.push_back({holder, 1});
          stepping.outputs.push_back(holder);
        } else if (isInFrame ? stores : operand.writes()) {
          step.outputs.push_back(holder);
        }
      }
    }
    if (target_.hasFlag(instruction, kReadsFlags)) {
      step.inputs.push_back({kFlags, timing.latency});
    }
    if (target_.hasFlag(instruction, kWritesFlags)) {
      step.outputs.push_back(kFlags);
    }
    steps_.push_back(std::move(step));
    if (timing.stepsBase) {
      steps_.push_back(std::move(stepping));
    }
  }

  // The first round only learns what the trip before leaves behind.
  void linkSteps() {
    IntegerMap<uint32_t> writers;
    for (uint32_t round = 0; round < 2; ++round) {
      for (uint32_t index = 0; index < steps_.size(); ++index) {
        for (Input& input : steps_[index].inputs) {
          input.source = writers.lookup(input.holder) - 1;
          input.isCarried = input.source != kNoStep && input.source >= index;
        }
        for (const Holder holder : steps_[index].outputs) {
          writers[holder] = index + 1;
        }
      }
    }
  }

  // Runs one trip with units to spare. `ends` has those of the trip before, and gets this one's.
  void runTrip(std::vector<uint64_t>& ends, std::vector<const Input*>& slowest) const {
    for (uint32_t index = 0; index < steps_.size(); ++index) {
      uint64_t end = 0;
      slowest[index] = nullptr;
      for (const Input& input : steps_[index].inputs) {
        if (input.source != kNoStep && ends[input.source] + input.latency > end) {
          end = ends[input.source] + input.latency;
          slowest[index] = &input;
        }
      }
      ends[index] = std::max<uint64_t>(end, steps_[index].latency);
    }
  }

  void findLongestChain() {
    std::vector<uint64_t> ends(steps_.size());
    std::vector<const Input*> slowest(steps_.size());
    runTrip(ends, slowest);
    for (size_t index = steps_.size(); index-- > 0;) {
      api::TimedInstruction& shown = estimate_.instructions[steps_[index].instruction];
      shown.latency = steps_[index].latency;
      shown.start = static_cast<uint32_t>(ends[index]) - shown.latency;
    }
    auto index = static_cast<uint32_t>(std::ranges::max_element(ends) - ends.begin());
    estimate_.longestChain = static_cast<uint32_t>(ends[index]);
    for (;; index = slowest[index]->source) {
      estimate_.instructions[steps_[index].instruction].isOnLongestChain = true;
      const Input* input = slowest[index];
      if (input == nullptr || input->isCarried || ends[input->source] + input->latency < ends[index]) {
        break;
      }
    }
  }

  // After enough trips, the step that ends last waits on the slowest cycle, which going back from it then meets.
  void findCarriedChain() {
    constexpr uint32_t kTrips = 200;
    std::vector<uint64_t> ends(steps_.size());
    std::vector<const Input*> slowest(steps_.size());
    for (uint32_t trip = 0; trip < kTrips; ++trip) {
      runTrip(ends, slowest);
    }
    auto first = static_cast<uint32_t>(std::ranges::max_element(ends) - ends.begin());
    for (size_t count = 0; count < steps_.size(); ++count) {
      if (slowest[first] == nullptr) {
        return;
      }
      first = slowest[first]->source;
    }
    uint32_t cycles = 0;
    uint32_t trips = 0;
    uint32_t index = first;
    do {
      estimate_.instructions[steps_[index].instruction].isCarried = true;
      cycles += slowest[index]->latency;
      trips += slowest[index]->isCarried ? 1 : 0;
      index = slowest[index]->source;
    } while (index != first);
    estimate_.carriedCycles = Fraction::of(cycles, std::max(trips, 1U));
  }

  const MachineFunction& code_;
  const CpuTarget& target_;
  const Pipeline& pipeline_;
  std::vector<Step> steps_;
  std::array<uint32_t, kUnitKinds> work_ = {};
  uint32_t slots_ = 0;
  bool followsComparison_ = false;
  api::LoopEstimate estimate_;
};

// From the header, along the likeliest edge that stays in the loop.
std::vector<BlockId> likeliestWay(MachineFunction& code, const LoopForest& loops, LoopId loop) {
  std::vector<BlockId> way;
  for (BlockId block = loops[loop].header; way.empty() || loops.orderIndex(block) > loops.orderIndex(way.back());) {
    way.push_back(block);
    const auto weightOf = [&](const Operand& edge) {
      return loops.contains(loop, edge.asBlock()) ? edge.frequency() : -1;
    };
    block = std::ranges::max(code.edges(block), {}, weightOf).asBlock();
  }
  return way;
}

}  // namespace

std::vector<api::LoopEstimate> estimateLoops(MachineFunction& code, const InstructionViewer& view) {
  const FlowGraph graph = graphOf(code);
  LoopForest loops;
  loops.build(graph);
  IdVector<BlockId, BlockId> following(code.blockLimit());
  for (size_t position = 1; position < code.layout.size(); ++position) {
    following[code.layout[position - 1]] = code.layout[position];
  }
  std::vector<api::LoopEstimate> estimates;
  for (const BlockId header : code.layout) {
    if (!loops.isHeader(header) || !loops[loops.loopOf(header)].innermost) {
      continue;
    }
    const std::vector<BlockId> way = likeliestWay(code, loops, loops.loopOf(header));
    std::vector<MachineInstruction> path;
    for (const BlockId block : way) {
      for (const MachineInstruction& instruction : code[block].instructions) {
        const bool fallsThrough = instruction.opcode == kJump && code.edges(block)[0].asBlock() == following[block];
        if (!instruction.elided && instruction.opcode != kDirective && instruction.opcode != kUndefined &&
            !fallsThrough) {
          path.push_back(instruction);
        }
      }
    }
    api::LoopEstimate& estimate = estimates.emplace_back(LoopEstimator(code).run(path, view));
    estimate.block = code.nameOf(header);
    estimate.line = lineOf(code, path.back());
    estimate.hasOtherWays = way.size() < loops.blocks(loops.loopOf(header)).size();
  }
  return estimates;
}

}  // namespace passlens
