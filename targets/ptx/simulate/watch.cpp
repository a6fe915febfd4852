// What is noted of each access to global or shared memory: its cost, and whether it races.
#include <algorithm>

#include "targets/ptx/simulate/gpu.h"

namespace passlens::ptx::simulator {

namespace {

bool isStrong(const Statement& statement) {
  return statement.operation >= Operation::Atom || statement.has(Qualifier::Volatile) ||
         statement.has(Qualifier::Relaxed) || statement.has(Qualifier::Acquire) || statement.has(Qualifier::Release);
}

Touch touchOf(const Statement& statement) {
  if (statement.operation == Operation::Load) {
    return isStrong(statement) ? Touch::StrongRead : Touch::Read;
  }
  return statement.has(Qualifier::Cas) ? Touch::Swap : isStrong(statement) ? Touch::StrongWrite : Touch::Write;
}

std::string verbFor(const Statement& statement) {
  return statement.operation == Operation::Load    ? "read"
         : statement.operation == Operation::Store ? "written"
                                                   : "changed by an atomic";
}

}  // namespace

uint32_t Gpu::currentWarp() const {
  return firstWarp_ + (thread_->number / kWarpSize);
}

void Gpu::watchAccess(Space space, uint64_t address, uint32_t size, const uint8_t* before, const uint8_t* after) {
  const bool isShared = space == kShared;
  Request& request = requests_[isShared ? 1 : 0];
  request.lanes |= 1U << (thread_->number % kWarpSize);
  request.addresses[thread_->number % kWarpSize] = address;
  requestBytes_ = size;
  if (!races_) {
    return;
  }
  const Statement& statement = *statement_;
  const Touch touch = touchOf(statement);
  Ordering& ordering = races_->ordering();
  if (statement.has(Qualifier::Release) || statement.has(Qualifier::AcquireRelease)) {
    ordering.fence(thread_->number, statement.has(Qualifier::InBlock), budget_.steps());
  }
  if (touch >= Touch::StrongRead && statement.operation != Operation::Store) {
    ordering.read(thread_->number, address + windowOf(space));
  }
  const RaceFinder::Verdict verdict =
      races_->check({thread_->number, thread_->next, budget_.steps(), touch, isShared, address, size, before, after});
  // A swap that fails writes nothing.
  if (touch == Touch::StrongWrite || (touch == Touch::Swap && !std::equal(before, before + size, after))) {
    ordering.write(thread_->number, address + windowOf(space), statement.operation != Operation::Store);
  }
  reportVerdict(verdict, isShared ? shared_ : global_, address);
}

void Gpu::reportVerdict(const RaceFinder::Verdict& verdict, const Memory& memory, uint64_t address) {
  const Statement& statement = *statement_;
  const auto withOther = [&](Finding found, const Visit& visit) {
    const Statement& earlier = program_.statements[visit.statement];
    const auto warpCount = static_cast<uint32_t>(warps_.size());
    const uint32_t thread = (visit.warp % warpCount * kWarpSize) + static_cast<uint32_t>(std::countr_zero(visit.lanes));
    found.message += memory.describe(address) + " is " + verbFor(statement) +
                     " here, and with nothing to order the two, " + verbFor(earlier) + " by ";
    found.other = {earlier.line, coordinatesOf(visit.warp / warpCount, launch_.grid),
                   coordinatesOf(thread, launch_.block)};
    return found;
  };
  const auto isVolatile = [&](const Visit& visit) {
    return statement.has(Qualifier::Volatile) && program_.statements[visit.statement].has(Qualifier::Volatile);
  };
  if (verdict.race.lanes != 0) {
    outcome_.errors.push_back(withOther(finding(FaultKind::Race, "a data race: "), verdict.race));
    races_.reset();
  } else if (verdict.isUnchecked) {
    warn("the launch touches too much memory for races to be looked for from here on");
    races_.reset();
  } else if (&memory != &shared_) {
    return;
  } else if (!verdict.wasWritten && statement.operation != Operation::Store) {
    // Most of what such a message costs is its text.
    if (!warned_.contains(thread_->next)) {
      warn(memory.describe(address) + " is read, but was never written");
    }
  } else if (verdict.unordered.lanes != 0 && !hasFenced_ && isVolatile(verdict.unordered) &&
             warned_.insert(thread_->next)) {
    outcome_.warnings.push_back(withOther(finding({}, "volatile does not keep threads in step: "), verdict.unordered));
  }
}

void Gpu::countRequests(uint32_t position) {
  const Statement& statement = program_.statements[position];
  const AccessKind kind = statement.operation == Operation::Load    ? AccessKind::Load
                          : statement.operation == Operation::Store ? AccessKind::Store
                                                                    : AccessKind::Atomic;
  for (const Space space : {kGlobal, kShared}) {
    Request& request = requests_[space == kShared ? 1 : 0];
    if (request.lanes == 0) {
      continue;
    }
    uint32_t& number = accessNumbers_[pairKey(position, space)];
    if (number == 0) {
      outcome_.accesses.push_back({statement.line, space, kind, requestBytes_});
      number = static_cast<uint32_t>(outcome_.accesses.size());
    }
    AccessCounts& counts = outcome_.accesses[number - 1];
    const Cost cost = space == kGlobal ? countSectors(request, requestBytes_)
                                       : countRounds(request, requestBytes_, kind == AccessKind::Atomic);
    ++counts.requests;
    counts.transactions += cost.transactions;
    counts.leastTransactions += cost.least;
    const uint32_t waste = cost.transactions - cost.least;
    if (isSampled() && (counts.sample.lanes == 0 || waste > counts.sampleWaste)) {
      counts.sample = {currentWarp(), request.lanes};
      counts.sampleWaste = waste;
      counts.addresses = request.addresses;
    }
    request.lanes = 0;
  }
}

}  // namespace passlens::ptx::simulator
