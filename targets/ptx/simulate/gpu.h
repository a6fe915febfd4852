// The state of one launch. Each thread has its own place in the program, as from sm_70 on.
#pragma once

#include <span>

#include "core/support/bit_set.h"
#include "targets/ptx/simulate/arithmetic.h"
#include "targets/ptx/simulate/memory.h"
#include "targets/ptx/simulate/race_finder.h"
#include "targets/ptx/simulate/transactions.h"

namespace passlens::ptx::simulator {

struct Thread {
  struct Caller {
    uint32_t call;
    uint32_t firstSlot;
    uint32_t firstObject;
  };

  // Within its block.
  uint32_t number = 0;
  uint32_t next = 0;
  // Where the running function's slots and local objects start.
  uint32_t firstSlot = 0;
  uint32_t firstObject = 0;
  bool carry = false;
  std::vector<uint64_t> slots;
  std::vector<Caller> callers;
  // Its parameters lie here too.
  Memory local{kLocal};
  uint64_t charged = 0;
};

struct Warp {
  std::span<Thread> threads;
  Lanes alive = 0;
  // Those that wait for others of the warp, and those that wait at a barrier.
  Lanes atMeeting = 0;
  Lanes atBarrier = 0;
  // They seem to be polling memory, so the others go first.
  Lanes yielding = 0;
  // For each of the block's barriers.
  std::array<Lanes, 16> arrived = {};
  std::array<uint32_t, 16> arrivalTimes = {};

  Lanes runnable() const { return alive & ~(atMeeting | atBarrier); }
};

class Gpu {
 public:
  Gpu(const Program& program, const Routine& kernel, const Launch& launch)
      : program_(program), kernel_(kernel), launch_(launch), budget_(launch.stepLimit, launch.memoryLimit) {}

  Outcome run(std::vector<KernelArgument>& arguments);

  // For the thread that is running. The address is generic unless a space is given.
  uint8_t* access(uint64_t address, uint32_t size, std::string_view action, Space space = kGeneric);
  uint64_t load(uint64_t address, uint32_t size);
  std::string readString(uint64_t address, uint64_t most);
  void spendOnOutput(uint64_t size);

 private:
  // gpu.cpp
  void placeVariables();
  void placeArguments(std::vector<KernelArgument>& arguments);
  void startBlock(std::span<const KernelArgument> arguments);
  void runBlock();
  void runTurn(Warp& warp);
  Lanes chooseLanes(const Warp& warp) const;
  void step(Warp& warp, Lanes lanes);
  void countBranch(const Warp& warp, Lanes lanes, uint32_t position);
  Finding finding(FaultKind kind, std::string message) const;
  void warn(std::string message);
  // Makes it the running thread, at its next statement.
  void turnTo(Thread& thread);

  // execute.cpp
  const Argument& argument(uint32_t operand, uint32_t index = 0) const;
  uint64_t valueOf(const Argument& argument) const;
  uint64_t read(uint32_t operand) const { return valueOf(argument(operand)); }
  void write(const Argument& argument, uint64_t value);
  uint64_t readSpecial(uint32_t index) const;
  void execute(Warp& warp, Lanes lanes);
  void move();
  void setPredicates();
  void accessMemory();
  void enter(const Routine& routine);
  void call();
  void leave();

  // meetings.cpp
  void settleMeetings(Warp& warp);
  uint32_t meetingMask() const;
  void meet(Warp& warp, Lanes lanes);
  uint64_t shuffle(Lanes lanes, std::span<const uint64_t> values, bool& isInRange);
  void arrive(Warp& warp);
  void settleBarrier(uint32_t barrier);
  [[noreturn]] void reportDeadlock();

  // watch.cpp
  // Counted through the whole grid.
  uint32_t currentWarp() const;
  bool isSampled() const { return launch_.sampledWarp == 0 || launch_.sampledWarp == currentWarp() + 1; }
  // The address is within its space. The bytes are those before and after a write.
  void watchAccess(Space space, uint64_t address, uint32_t size, const uint8_t* before, const uint8_t* after);
  void reportVerdict(const RaceFinder::Verdict& verdict, const Memory& memory, uint64_t address);
  void countRequests(uint32_t position);

  // library.cpp
  uint64_t callLibrary(std::string_view name, const Inputs& arguments);

  const Program& program_;
  const Routine& kernel_;
  const Launch& launch_;
  Budget budget_;
  Outcome outcome_;
  uint64_t chargedOutput_ = 0;
  Memory global_{kGlobal};
  Memory constant_{kConstant};
  Memory shared_{kShared};
  std::vector<uint64_t> variableAddresses_;
  std::vector<uint64_t> bufferAddresses_;
  std::vector<std::string> bufferNames_;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  Dimensions block_ = {};
  // How many threads each barrier waits for; 0 for all.
  std::array<uint32_t, 16> expected_ = {};
  std::vector<BranchCounts> branches_;
  uint32_t firstWarp_ = 0;
  // The running statement's accesses to global and to shared memory.
  std::array<Request, 2> requests_;
  uint32_t requestBytes_ = 0;
  // By a statement and a space: its place among the outcome's accesses, from 1.
  IntegerMap<uint32_t> accessNumbers_;
  // Absent once races are no longer looked for.
  std::optional<RaceFinder> races_;
  // A kernel that runs a fence is taken to know what volatile does.
  bool hasFenced_ = false;
  BitSet warned_;
  bool hasPolled_ = false;
  Thread* thread_ = nullptr;
  const Statement* statement_ = nullptr;
};

Dimensions coordinatesOf(uint32_t number, const Dimensions& sizes);

}  // namespace passlens::ptx::simulator
