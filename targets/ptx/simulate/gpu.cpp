// Sets up a launch, and decides which threads run next.
#include "targets/ptx/simulate/gpu.h"

#include <algorithm>
#include <cstring>

#include "core/support/bits.h"

namespace passlens::ptx::simulator {

Dimensions coordinatesOf(uint32_t number, const Dimensions& sizes) {
  return {number % sizes[0], number / sizes[0] % sizes[1], number / sizes[0] / sizes[1]};
}

Outcome Gpu::run(std::vector<KernelArgument>& arguments) {
  threads_.resize(size_t{launch_.block[0]} * launch_.block[1] * launch_.block[2]);
  branches_.resize(program_.statements.size());
  if (launch_.allowsRaces == 0) {
    races_.emplace();
  }
  try {
    placeArguments(arguments);
    placeVariables();
    for (block_[2] = 0; block_[2] < launch_.grid[2]; ++block_[2]) {
      for (block_[1] = 0; block_[1] < launch_.grid[1]; ++block_[1]) {
        for (block_[0] = 0; block_[0] < launch_.grid[0]; ++block_[0]) {
          startBlock(arguments);
          runBlock();
          firstWarp_ += static_cast<uint32_t>(warps_.size());
        }
      }
    }
  } catch (Fault& fault) {
    outcome_.errors.push_back(finding(fault.kind, std::move(fault.message)));
  }
  for (size_t index = 0; index < bufferAddresses_.size(); ++index) {
    if (std::string& bytes = arguments[index].bytes; arguments[index].isBuffer) {
      std::copy_n(global_.find(bufferAddresses_[index], bytes.size(), ""), bytes.size(), bytes.begin());
    }
  }
  std::erase_if(branches_, [](const BranchCounts& branch) { return branch.divergences == 0; });
  outcome_.divergentBranches = std::move(branches_);
  return std::move(outcome_);
}

void Gpu::placeArguments(std::vector<KernelArgument>& arguments) {
  constexpr uint64_t kBufferAlignment = 256;
  bufferNames_.reserve(arguments.size());
  for (const KernelArgument& given : arguments) {
    bufferNames_.push_back("argument " + std::to_string(bufferNames_.size() + 1));
    bufferAddresses_.push_back(
        given.isBuffer ? global_.allocate(given.bytes.size(), kBufferAlignment, bufferNames_.back(), budget_) : 0);
    if (given.isBuffer) {
      std::copy(given.bytes.begin(), given.bytes.end(), global_.find(bufferAddresses_.back(), given.bytes.size(), ""));
    }
  }
}

// A variable that is only declared has no bytes, so any access to it is out of bounds.
void Gpu::placeVariables() {
  const auto homeOf = [&](const Variable& variable) -> Memory& {
    return variable.space == kConstant ? constant_ : global_;
  };
  for (const Variable& variable : program_.variables) {
    const uint64_t size = variable.isExternal ? 0 : variable.size;
    variableAddresses_.push_back(
        variable.space == kShared ? 0 : homeOf(variable).allocate(size, variable.alignment, variable.name, budget_));
  }
  for (size_t index = 0; index < program_.variables.size(); ++index) {
    const Variable& variable = program_.variables[index];
    if (variable.bytes.empty()) {
      continue;
    }
    uint8_t* const bytes = homeOf(variable).find(variableAddresses_[index], variable.bytes.size(), "an initializer");
    std::copy(variable.bytes.begin(), variable.bytes.end(), bytes);
    for (const Variable::Address& address : variable.addresses) {
      const uint64_t value = valueOf(address.target) >> (address.firstByte * 8);
      std::memcpy(bytes + address.offset, &value, address.byteCount);
    }
  }
}

void Gpu::startBlock(std::span<const KernelArgument> arguments) {
  constexpr uint64_t kDynamicAlignment = 1024;
  thread_ = nullptr;
  statement_ = nullptr;
  // Starting a warp takes about as long as this many of its instructions.
  constexpr uint64_t kStepsToStart = 8;
  budget_.spendSteps(1 + (program_.variables.size() / kWarpSize) +
                     (threads_.size() * (kStepsToStart + arguments.size()) / kWarpSize));
  shared_.releaseAbove(0);
  const uint64_t dynamic = shared_.allocate(launch_.sharedBytes, kDynamicAlignment, "dynamic shared memory", budget_);
  for (size_t index = 0; index < program_.variables.size(); ++index) {
    if (const Variable& variable = program_.variables[index]; variable.space == kShared) {
      variableAddresses_[index] =
          variable.isExternal ? dynamic : shared_.allocate(variable.size, variable.alignment, variable.name, budget_);
    }
  }
  if (races_) {
    races_->startBlock(firstWarp_, static_cast<uint32_t>(threads_.size()));
  }
  warps_.clear();
  for (uint32_t number = 0; number < threads_.size(); ++number) {
    if (number % kWarpSize == 0) {
      const uint32_t count = std::min(kWarpSize, static_cast<uint32_t>(threads_.size()) - number);
      warps_.push_back({std::span(threads_).subspan(number, count), static_cast<Lanes>(lowMask(count))});
    }
    thread_ = &threads_[number];
    thread_->number = number;
    thread_->slots.clear();
    thread_->callers.clear();
    thread_->local.releaseAbove(0);
    enter(kernel_);
    for (size_t index = 0; index < arguments.size(); ++index) {
      const Variable& parameter = kernel_.parameters[index];
      const uint64_t address = thread_->local.allocate(parameter.size, parameter.alignment, parameter.name, budget_);
      const char* const bytes = arguments[index].isBuffer ? reinterpret_cast<const char*>(&bufferAddresses_[index])
                                                          : arguments[index].bytes.data();
      std::copy_n(bytes, parameter.size, thread_->local.find(address, parameter.size, ""));
      thread_->slots[kernel_.results.size() + index] = address;
    }
  }
}

void Gpu::runBlock() {
  const auto work = [&] { return outcome_.counts[kThreadInstructions] + outcome_.printed.size(); };
  const uint64_t start = work();
  for (bool hasRun = true; std::exchange(hasRun, false);) {
    for (Warp& warp : warps_) {
      if (warp.runnable() != 0) {
        runTurn(warp);
        hasRun = true;
      }
    }
    if (launch_.blockLimit != 0 && work() - start > launch_.blockLimit) {
      throw Fault{FaultKind::Limit, "the block did not finish within " + std::to_string(launch_.blockLimit) +
                                        " instructions of its threads; a step limit of your own lifts that"};
    }
  }
  if (std::any_of(warps_.begin(), warps_.end(), [](const Warp& warp) { return warp.alive != 0; })) {
    reportDeadlock();
  }
}

// Threads that spend a whole turn polling may be waiting for others of their own warp, which must then get to run.
void Gpu::runTurn(Warp& warp) {
  constexpr uint32_t kTurn = 256;
  Lanes ran = 0;
  hasPolled_ = false;
  for (uint32_t count = 0; count < kTurn && warp.runnable() != 0; ++count) {
    const Lanes lanes = chooseLanes(warp);
    ran |= lanes;
    step(warp, lanes);
  }
  warp.yielding = hasPolled_ && (warp.runnable() & ~(warp.yielding | ran)) != 0 ? warp.yielding | ran : 0;
}

// Those that are deepest in calls, and of them those at the lowest rank.
Lanes Gpu::chooseLanes(const Warp& warp) const {
  const Lanes eager = warp.runnable() & ~warp.yielding;
  uint64_t least = UINT64_MAX;
  Lanes chosen = 0;
  forEachLane(eager != 0 ? eager : warp.runnable(), [&](uint32_t lane) {
    const Thread& thread = warp.threads[lane];
    const uint64_t key = (~uint64_t{thread.callers.size()} << 32) | program_.statements[thread.next].rank;
    if (key <= least) {
      chosen = (key == least ? chosen : 0) | (1U << lane);
      least = key;
    }
  });
  return chosen;
}

void Gpu::turnTo(Thread& thread) {
  thread_ = &thread;
  statement_ = &program_.statements[thread.next];
}

void Gpu::step(Warp& warp, Lanes lanes) {
  turnTo(warp.threads[static_cast<uint32_t>(std::countr_zero(lanes))]);
  const uint32_t position = thread_->next;
  const Statement& statement = *statement_;
  budget_.spendSteps(1);
  Lanes active = lanes;
  if (statement.guard.source != Source::Nothing) {
    forEachLane(lanes, [&](uint32_t lane) {
      thread_ = &warp.threads[lane];
      if ((valueOf(statement.guard) & 1) == 0) {
        active &= ~(1U << lane);
        ++thread_->next;
      }
    });
  }
  if (!statement.isImplicit) {
    ++outcome_.counts[kWarpInstructions];
    outcome_.counts[kThreadInstructions] += static_cast<uint64_t>(std::popcount(active));
  }
  const Lanes wasAlive = warp.alive;
  forEachLane(active, [&](uint32_t lane) {
    thread_ = &warp.threads[lane];
    execute(warp, active);
  });
  if (statement.operation >= Operation::Load && statement.operation <= Operation::Red) {
    countRequests(position);
  }
  if (statement.operation >= Operation::Bra && statement.operation <= Operation::Call) {
    countBranch(warp, lanes, position);
  }
  if (warp.atMeeting != 0 && (statement.operation >= Operation::Shfl || warp.alive != wasAlive)) {
    settleMeetings(warp);
  }
  for (uint32_t barrier = 0;
       (statement.operation == Operation::Bar || warp.alive != wasAlive) && barrier < expected_.size(); ++barrier) {
    settleBarrier(barrier);
  }
}

void Gpu::countBranch(const Warp& warp, Lanes lanes, uint32_t position) {
  const uint32_t first = warp.threads[static_cast<uint32_t>(std::countr_zero(lanes))].next;
  bool diverges = false;
  forEachLane(lanes, [&](uint32_t lane) { diverges = diverges || warp.threads[lane].next != first; });
  BranchCounts& counts = branches_[position];
  counts.line = program_.statements[position].line;
  ++counts.executions;
  counts.divergences += diverges ? 1 : 0;
  if (diverges && counts.sample.lanes == 0 && isSampled()) {
    counts.sample = {currentWarp(), lanes};
    // Where all leave, as through a table, the first lane's way counts as the one that goes on.
    Lanes goingOn = 0;
    Lanes withFirst = 0;
    forEachLane(lanes, [&](uint32_t lane) {
      goingOn |= warp.threads[lane].next == position + 1 ? 1U << lane : 0;
      withFirst |= warp.threads[lane].next == first ? 1U << lane : 0;
    });
    counts.leaving = lanes & ~(goingOn != 0 ? goingOn : withFirst);
  }
}

Finding Gpu::finding(FaultKind kind, std::string message) const {
  return {{statement_ != nullptr ? statement_->line : kernel_.line, block_,
           coordinatesOf(thread_ != nullptr ? thread_->number : 0, launch_.block)},
          kind,
          std::move(message)};
}

void Gpu::warn(std::string message) {
  if (warned_.insert(thread_->next)) {
    outcome_.warnings.push_back(finding({}, std::move(message)));
  }
}

Outcome runKernel(const Program& program, const Routine& kernel, const Launch& launch,
                  std::vector<KernelArgument>& arguments) {
  return Gpu(program, kernel, launch).run(arguments);
}

}  // namespace passlens::ptx::simulator
