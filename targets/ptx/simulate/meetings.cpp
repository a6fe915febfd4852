// Where threads wait for one another: barriers for a block, and shuffles, votes and the like for a warp. A thread that
// has exited is not waited for.
#include <algorithm>

#include "core/support/bits.h"
#include "targets/ptx/simulate/gpu.h"
#include "targets/ptx/simulate/tokens.h"

namespace passlens::ptx::simulator {

uint32_t Gpu::meetingMask() const {
  const Operation operation = statement_->operation;
  return static_cast<uint32_t>(read(operation == Operation::WarpBarrier ? 0 : operation == Operation::Shfl ? 4 : 2));
}

// Threads meet if they have the same mask and mnemonic, even at different statements.
void Gpu::settleMeetings(Warp& warp) {
  for (Lanes unsettled = warp.atMeeting; unsettled != 0;) {
    const auto first = static_cast<uint32_t>(std::countr_zero(unsettled));
    turnTo(warp.threads[first]);
    const Statement& statement = *statement_;
    const Lanes mask = meetingMask();
    if (((mask >> first) & 1) == 0) {
      throw Fault{FaultKind::Deadlock,
                  "a thread runs " + mention(statement.name) + " with a mask that leaves the thread itself out"};
    }
    Lanes present = 0;
    forEachLane(mask & unsettled, [&](uint32_t lane) {
      turnTo(warp.threads[lane]);
      present |=
          (statement_ == &statement || statement_->name == statement.name) && meetingMask() == mask ? 1U << lane : 0;
    });
    unsettled &= ~present;
    if (present == (mask & warp.alive)) {
      meet(warp, present);
    }
  }
}

void Gpu::meet(Warp& warp, Lanes lanes) {
  std::array<uint64_t, kWarpSize> values = {};
  Lanes holding = 0;
  std::optional<uint64_t> reduced;
  forEachLane(lanes, [&](uint32_t lane) {
    turnTo(warp.threads[lane]);
    values[lane] = read(1) & lowMask(statement_->type.bits);
    holding |= static_cast<Lanes>(values[lane] & 1) << lane;
    if (statement_->operation == Operation::Redux) {
      reduced = reduced ? combine(*statement_, *reduced, values[lane]) : values[lane];
    }
  });
  forEachLane(lanes, [&](uint32_t lane) {
    turnTo(warp.threads[lane]);
    const Statement& statement = *statement_;
    uint64_t result = reduced.value_or(0);
    bool flag = false;
    if (statement.operation == Operation::Shfl) {
      result = shuffle(lanes, values, flag);
    } else if (statement.operation == Operation::Vote) {
      const bool agrees = statement.has(Qualifier::Any)
                              ? holding != 0
                              : holding == lanes || (holding == 0 && !statement.has(Qualifier::All));
      result = statement.has(Qualifier::Ballot) ? holding : static_cast<Lanes>(agrees);
    } else if (statement.operation == Operation::Match) {
      forEachLane(lanes, [&](uint32_t other) { result |= values[other] == values[lane] ? 1U << other : 0; });
      flag = result == lanes;
      result = flag || statement.has(Qualifier::Any) ? result : 0;
    }
    if (statement.operation != Operation::WarpBarrier) {
      write(argument(0), result & lowMask(32));
      write(argument(0, 1), flag ? 1 : 0);
    }
    ++thread_->next;
  });
  warp.atMeeting &= ~lanes;
  if (races_) {
    races_->ordering().meetInWarp(thread_->number / kWarpSize, lanes, lanes == warp.alive, budget_.steps());
  }
}

// The third operand holds the last lane, and above it the bits that all lanes of a segment share.
uint64_t Gpu::shuffle(Lanes lanes, std::span<const uint64_t> values, bool& isInRange) {
  const Statement& statement = *statement_;
  const auto own = static_cast<int32_t>(thread_->number % kWarpSize);
  const auto given = static_cast<int32_t>(read(2) & 31);
  const auto segment = static_cast<int32_t>((read(3) >> 8) & 31);
  const int32_t bound = (own & segment) | (static_cast<int32_t>(read(3) & 31) & ~segment);
  const int32_t wanted = statement.has(Qualifier::Up)     ? own - given
                         : statement.has(Qualifier::Down) ? own + given
                         : statement.has(Qualifier::Bfly) ? own ^ given
                                                          : (own & segment) | (given & ~segment);
  isInRange = statement.has(Qualifier::Up) ? wanted >= bound : wanted <= bound;
  const auto source = static_cast<uint32_t>(isInRange ? wanted : own);
  if (((lanes >> source) & 1) == 0) {
    warn("a shuffle reads from a thread that takes no part in it. The value is undefined, and is 0 here");
  }
  return values[source];
}

void Gpu::arrive(Warp& warp) {
  const Statement& statement = *statement_;
  const uint32_t first = statement.has(Qualifier::Red) ? 1 : 0;
  const auto barrier = static_cast<uint32_t>(read(first));
  if (barrier >= expected_.size()) {
    throw Fault{FaultKind::OutOfBounds, "a block has only the barriers 0 to 15"};
  }
  if (statement.has(Qualifier::Aligned) && warp.atBarrier != 0) {
    const Statement& other =
        program_.statements[warp.threads[static_cast<uint32_t>(std::countr_zero(warp.atBarrier))].next];
    if (&other != &statement) {
      throw Fault{
          FaultKind::Deadlock,
          "deadlock: a warp's threads must all reach this barrier together, but some wait at the one on PTX line " +
              std::to_string(other.line)};
    }
  }
  const Lanes own = 1U << (thread_->number % kWarpSize);
  expected_[barrier] = statement.operands[(first * 2) + 1].count != 0 ? static_cast<uint32_t>(read(first + 1)) : 0;
  warp.arrived[barrier] |= own;
  warp.arrivalTimes[barrier] = budget_.steps();
  if (statement.has(Qualifier::Arrive)) {
    ++thread_->next;
  } else {
    warp.atBarrier |= own;
  }
}

// A barrier counts whole warps.
void Gpu::settleBarrier(uint32_t barrier) {
  uint32_t complete = 0;
  bool isAnyAbsent = false;
  for (const Warp& warp : warps_) {
    const bool isComplete = (warp.alive & ~warp.arrived[barrier]) == 0;
    complete += isComplete && warp.arrived[barrier] != 0 ? kWarpSize : 0;
    isAnyAbsent = isAnyAbsent || !isComplete;
  }
  if (complete == 0 || (expected_[barrier] != 0 ? complete < expected_[barrier] : isAnyAbsent)) {
    return;
  }
  std::vector<uint32_t> waiting;
  std::vector<Past> arrivals;
  size_t holding = 0;
  size_t alive = 0;
  for (Warp& warp : warps_) {
    alive += static_cast<size_t>(std::popcount(warp.alive));
    const Lanes released = (warp.alive & ~warp.arrived[barrier]) == 0 ? std::exchange(warp.arrived[barrier], 0) : 0;
    const uint32_t number = firstWarp_ + (warp.threads[0].number / kWarpSize);
    arrivals.push_back({number, number, released, warp.arrivalTimes[barrier]});
    forEachLane(released & warp.atBarrier, [&](uint32_t lane) {
      turnTo(warp.threads[lane]);
      const bool reduces = statement_->has(Qualifier::Red);
      if (static_cast<uint32_t>(read(reduces ? 1 : 0)) == barrier) {
        holding += reduces ? static_cast<size_t>(read(statement_->operands[3].count != 0 ? 3 : 2) & 1) : 0;
        waiting.push_back(thread_->number);
        warp.atBarrier &= ~(1U << lane);
      }
    });
  }
  if (races_) {
    races_->ordering().passBarrier(arrivals, waiting, waiting.size() == alive, budget_.steps());
  }
  for (const uint32_t thread : waiting) {
    turnTo(threads_[thread]);
    if (thread == waiting[0] && expected_[barrier] == 0 && alive < threads_.size()) {
      warn(std::to_string(threads_.size() - alive) +
           " threads of the block exit without reaching this barrier. It opens without them, but it could deadlock "
           "before sm_70");
    }
    if (statement_->has(Qualifier::Red)) {
      const bool holds = statement_->has(Qualifier::And) ? holding == waiting.size() : holding != 0;
      write(argument(0), statement_->has(Qualifier::Popc) ? holding : static_cast<size_t>(holds));
    }
    ++thread_->next;
  }
  ++outcome_.counts[kBarriers];
}

void Gpu::reportDeadlock() {
  constexpr size_t kMostListed = 4;
  // For each of the first few lines, how many threads wait there.
  std::vector<std::pair<uint32_t, uint32_t>> places;
  for (const Warp& warp : warps_) {
    forEachLane(warp.alive, [&](uint32_t lane) {
      const uint32_t line = program_.statements[warp.threads[lane].next].line;
      const auto known =
          std::find_if(places.begin(), places.end(), [&](const auto& place) { return place.first == line; });
      if (places.empty()) {
        turnTo(warp.threads[lane]);
      }
      if (known != places.end()) {
        ++known->second;
      } else if (places.size() < kMostListed) {
        places.emplace_back(line, 1);
      }
    });
  }
  std::string message = "deadlock: no thread of the block can pass its barrier";
  for (const auto& [line, count] : places) {
    message += "; " + std::to_string(count) + " wait on PTX line " + std::to_string(line);
  }
  throw Fault{FaultKind::Deadlock, message};
}

}  // namespace passlens::ptx::simulator
