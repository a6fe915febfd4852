// Promises about what a call does: `memory(...)`, `noreturn`, and those of a pointer parameter, such as `readonly`.
//
// The last hold for all pointers that are based on the parameter. So a call takes a loan of its argument for each, and
// the parameter has that loan for its origin. A pointer's loans form a chain, from the latest back to its object.
#pragma once

#include "core/interpret/machine/machine.h"
#include "core/interpret/promises/promise.h"

namespace passlens::interpreter {

struct Loan {
  Origin parent;
  // The call that it lasts for: its place on the stack, and its start.
  uint32_t depth;
  uint32_t callTime;
  uint32_t time;
  // None, if it only marks the pointer as an argument.
  Promise promise;
};

struct Chain {
  // The latest first.
  SmallVector<Origin, 16> loans;
  // 0 if the chain cannot be followed to its end.
  Origin object = 0;
};

struct Access {
  Object& object;
  uint64_t address;
  uint64_t bytes;
  bool isWrite;
  Origin origin;

  std::string subject() const { return isWrite ? "a write " : "a read "; }
};

class CallPromiseChecker {
 public:
  struct Call {
    GlobalId callee;
    CallPromises promises;
    // The serial of the first object that is its own.
    uint32_t firstObject = 0;
    bool isIntrinsic = false;
    bool isTail = false;
    TypeId resultType;

    // The rest belongs to the checker.
    uint32_t time = 0;
    Promise memory;
    // The depth, from 1, of the innermost call so far that has `memory` or is a tail call.
    uint32_t restrictedDepth = 0;
    // This call or an outer one has a `noalias` loan.
    bool hasNoAlias = false;
    Promise returned;
    Scalars returnedValue;
  };

  explicit CallPromiseChecker(Machine& machine) : machine_(machine), module_(machine.module) {}

  uint32_t tick() { return ++time_; }
  size_t count() const { return calls_.size(); }
  const Call& innermost() const { return calls_.back(); }
  const Loan& operator[](Origin loan) const { return loans_[numberOf(loan) - forgottenLoans_]; }
  bool isKept(Origin origin) const { return kindOf(origin) == OriginKind::Loan && numberOf(origin) >= forgottenLoans_; }
  bool isRunning(Origin origin) const;
  Chain chainOf(Origin origin) const;

  void start(Call call);
  void lend(uint32_t position, const Promises& promises, TypeId type, std::span<Scalar> argument);
  void finish(std::span<Scalar> result);
  void abandon(size_t keptCount);
  void checkAccess(const Access& access);
  void checkRelease(const Access& access);
  void checkOutput();
  // It ends all calls.
  void checkExit();

 private:
  // The bytes that an `initializes` has yet to see written, or those that a `dead_on_return` has.
  struct Stretch {
    Origin loan;
    Promise promise;
    size_t depth;
    uint64_t start;
    std::vector<bool> isWritten;
  };

  Origin addLoan(Origin parent, Promise promise);
  void addStretches(Origin loan, const Promise& promise, uint64_t address);
  void finishStretches();
  void finishPointer(Scalar& pointer);
  void checkLoans(const Access& access, const Chain& chain);
  void checkEffects(const Access& access, const Chain& chain);
  void checkStretches(const Access& access, const Chain& chain);
  [[noreturn]] void fail(const std::string& subject, const Promise& promise) const;

  Machine& machine_;
  const Module& module_;
  uint32_t time_ = 0;
  std::vector<Call> calls_;
  IntegerMap<uint32_t> runningCounts_;
  std::vector<Loan> loans_;
  uint32_t forgottenLoans_ = 0;
  std::vector<Stretch> stretches_;
};

}  // namespace passlens::interpreter
