#include "core/interpret/promises/call_promises.h"

#include <algorithm>

#include "core/interpret/promises/promise_watcher.h"
#include "core/support/text.h"

namespace passlens::interpreter {
namespace {

// These bound the memory of a long run, and the cost of an access in a deep one. What lies beyond goes unchecked.
constexpr size_t kMostLoans = 1U << 20;
constexpr size_t kLongestChain = 256;
constexpr size_t kMostCallsChecked = 32;
constexpr uint64_t kLongestStretch = 4096;

constexpr uint32_t kFunction = CallPromises::kFunction;

bool restrictsPointer(const Module& module, const Promise& promise) {
  return isListed("noalias,readonly,readnone,writeonly,captures,nofree,initializes,dead_on_return",
                  promise.name(module));
}

// What `captures` lets a copy of the pointer do after the call.
bool allowsLaterAccess(const Module& module, const Promise& captures, bool isWrite, bool isResult) {
  std::string_view text = captures.attribute->argument ? module.strings[captures.attribute->argument] : "";
  text = isResult ? text : text.substr(0, text.find("ret"));
  for (size_t at = text.find("provenance"); at != std::string_view::npos; at = text.find("provenance", at + 1)) {
    if (!isWrite || !text.substr(0, at).ends_with("read_")) {
      return true;
    }
  }
  return false;
}

bool isOfKind(const Loan& loan, Attribute kind) {
  return loan.promise && loan.promise.kind() == kind;
}

}  // namespace

void CallPromiseChecker::fail(const std::string& subject, const Promise& promise) const {
  failUndefined(subject + promise.breach(module_));
}

bool CallPromiseChecker::isRunning(Origin origin) const {
  return isKept(origin) && (*this)[origin].depth < calls_.size() &&
         calls_[(*this)[origin].depth].time == (*this)[origin].callTime;
}

Chain CallPromiseChecker::chainOf(Origin origin) const {
  Chain chain;
  for (; isKept(origin) && chain.loans.size() < kLongestChain; origin = (*this)[origin].parent) {
    chain.loans.push_back(origin);
  }
  chain.object = kindOf(origin) == OriginKind::Object ? origin : 0;
  return chain;
}

void CallPromiseChecker::start(Call call) {
  const Promise noRecursion = call.promises.find(module_, kFunction, Attribute::NoRecurse);
  if (runningCounts_[call.callee.index]++ != 0 && noRecursion) {
    fail("a call ", noRecursion);
  }
  call.time = tick();
  call.memory = call.isIntrinsic ? Promise() : call.promises.find(module_, kFunction, Attribute::Memory);
  if (!calls_.empty()) {
    call.hasNoAlias = calls_.back().hasNoAlias;
    call.restrictedDepth = calls_.back().restrictedDepth;
  }
  if (call.memory || call.isTail) {
    call.restrictedDepth = static_cast<uint32_t>(calls_.size()) + 1;
  }
  calls_.push_back(std::move(call));
}

// A loan whose call is over no longer counts, unless it says that the pointer should not have outlived that.
Origin CallPromiseChecker::addLoan(Origin parent, Promise promise) {
  while (isKept(parent) && !isRunning(parent) && !isOfKind((*this)[parent], Attribute::Captures)) {
    parent = (*this)[parent].parent;
  }
  if (loans_.size() == kMostLoans) {
    forgottenLoans_ += kMostLoans;
    loans_.clear();
  }
  loans_.push_back({parent, static_cast<uint32_t>(calls_.size()) - 1, calls_.back().time, tick(), promise});
  calls_.back().hasNoAlias |= isOfKind(loans_.back(), Attribute::NoAlias);
  return originOf(OriginKind::Loan, forgottenLoans_ + static_cast<uint32_t>(loans_.size()) - 1);
}

// An intrinsic's attributes are looser than they read: `llvm.memcpy` may copy its `noalias` argument onto itself.
void CallPromiseChecker::lend(uint32_t position, const Promises& promises, TypeId type, std::span<Scalar> argument) {
  Call& call = calls_.back();
  if (call.isIntrinsic) {
    return;
  }
  if (const Promise returned = call.promises.find(module_, position, Attribute::Returned)) {
    call.returned = returned;
    call.returnedValue.assign(argument.begin(), argument.end());
  }
  for (Scalar& pointer : machine_.types.isPointer(machine_.types.scalar(type)) ? argument : argument.first(0)) {
    const Object* object = pointer.isDefined() ? machine_.memory.find(pointer.bits.low64()) : nullptr;
    if (object == nullptr || kindOf(pointer.origin) == OriginKind::Unknown) {
      continue;
    }
    if (call.memory) {
      pointer.origin = addLoan(pointer.origin, {});
    }
    for (const Promise& promise : promises) {
      if (restrictsPointer(module_, promise)) {
        pointer.origin = addLoan(pointer.origin, promise);
        addStretches(pointer.origin, promise, pointer.bits.low64());
      } else if (object->storage == Storage::Constant && promise.name(module_) == "writable" &&
                 call.promises.find(module_, position, Attribute::Dereferenceable)) {
        fail("a constant ", promise);
      }
    }
  }
}

void CallPromiseChecker::addStretches(Origin loan, const Promise& promise, uint64_t address) {
  if (promise.name(module_) == "dead_on_return") {
    stretches_.push_back({loan, promise, calls_.size(), address, std::vector<bool>(kLongestStretch)});
  }
  // The text is as "(0, 4), (8, 12)".
  std::string_view text = promise.name(module_) == "initializes" ? module_.strings[promise.attribute->argument] : "";
  const auto takeNumber = [&](char before) {
    takeUntil(text, before);
    return WideInteger::fromDecimal(64, text.substr(0, text.find_first_of(",)"))).value_or(WideInteger(64, 0)).low64();
  };
  while (text.find('(') != std::string_view::npos) {
    const uint64_t start = takeNumber('(');
    const auto bytes = static_cast<size_t>(std::min(takeNumber(' ') - start, kLongestStretch));
    stretches_.push_back({loan, promise, calls_.size(), address + start, std::vector<bool>(bytes)});
  }
}

void CallPromiseChecker::finishStretches() {
  for (; !stretches_.empty() && stretches_.back().depth == calls_.size(); stretches_.pop_back()) {
    const auto& [loan, promise, depth, start, isWritten] = stretches_.back();
    const bool mustBeWritten = promise.name(module_) == "initializes";
    for (size_t offset = 0; offset < isWritten.size(); ++offset) {
      if (mustBeWritten && !isWritten[offset]) {
        fail("a return ", promise);
      }
      if (!mustBeWritten && isWritten[offset]) {
        machine_.watcher->spoilByte(start + offset,
                                    "ends what 'dead_on_return' on line " + std::to_string(promise.line) + " names");
      }
    }
  }
}

// What the result may capture is no longer the call's loan.
void CallPromiseChecker::finishPointer(Scalar& pointer) {
  for (const Origin origin : chainOf(pointer.origin).loans) {
    const Loan& loan = (*this)[origin];
    if (loan.callTime == calls_.back().time && isOfKind(loan, Attribute::Captures) &&
        allowsLaterAccess(module_, loan.promise, false, true)) {
      pointer.origin = loan.parent;
    }
  }
}

void CallPromiseChecker::finish(std::span<Scalar> result) {
  const Call& call = calls_.back();
  if (const Promise noReturn = call.promises.find(module_, kFunction, Attribute::NoReturn)) {
    fail("a return ", noReturn);
  }
  for (size_t index = 0; index < result.size(); ++index) {
    if (call.returnedValue.size() == result.size() && call.returnedValue[index].isDefined() &&
        result[index].isDefined() && call.returnedValue[index].bits != result[index].bits) {
      fail("the result ", call.returned);
    }
    finishPointer(result[index]);
  }
  finishStretches();
  const bool isPointer = machine_.types.isPointer(call.resultType) && result.size() == 1 && result[0].isDefined();
  const Object* object = isPointer ? machine_.memory.find(result[0].bits.low64()) : nullptr;
  const bool isFresh =
      object != nullptr && object->storage == Storage::Heap && object->shadow->serial >= call.firstObject;
  if (isFresh && call.memory && (call.memory.attribute->number & (kWritesInaccessible | kWritesOther)) == 0) {
    fail("an allocation ", call.memory);
  }
  const Promise noAlias = call.promises.find(module_, CallPromises::kResult, Attribute::NoAlias);
  --runningCounts_[call.callee.index];
  calls_.pop_back();
  // A result that says so and is not new is a loan to the caller.
  if (noAlias && object != nullptr && !isFresh && !calls_.empty()) {
    result[0].origin = addLoan(result[0].origin, noAlias);
  }
}

void CallPromiseChecker::abandon(size_t keptCount) {
  for (; calls_.size() > keptCount; calls_.pop_back()) {
    --runningCounts_[calls_.back().callee.index];
  }
  while (!stretches_.empty() && stretches_.back().depth > keptCount) {
    stretches_.pop_back();
  }
}

// What may only be written may still be read back.
void CallPromiseChecker::checkLoans(const Access& access, const Chain& chain) {
  for (const Origin origin : chain.loans) {
    const Loan& loan = (*this)[origin];
    if (!isRunning(origin)) {
      if (isOfKind(loan, Attribute::Captures) && !allowsLaterAccess(module_, loan.promise, access.isWrite, false)) {
        fail(access.subject() + "after the call ", loan.promise);
      }
    } else if (isOfKind(loan, Attribute::ReadNone) ||
               (access.isWrite
                    ? isOfKind(loan, Attribute::ReadOnly)
                    : isOfKind(loan, Attribute::WriteOnly) && access.object.shadow->lastWriteTime < loan.time)) {
      fail(access.subject(), loan.promise);
    }
  }
}

// No effect is had on constants, nor on what the call itself has allocated.
void CallPromiseChecker::checkEffects(const Access& access, const Chain& chain) {
  const Shadow& shadow = *access.object.shadow;
  uint32_t depth = access.object.storage == Storage::Constant ? 0 : calls_.back().restrictedDepth;
  for (size_t count = 0; depth != 0 && count < kMostCallsChecked; ++count) {
    const Call& call = calls_[depth - 1];
    const Call* caller = depth > 1 ? &calls_[depth - 2] : nullptr;
    depth = caller != nullptr ? caller->restrictedDepth : 0;
    // A global gets its serial only when it is first named.
    if (access.object.storage <= Storage::Heap && shadow.serial >= call.firstObject) {
      continue;
    }
    if (call.isTail && caller != nullptr && access.object.storage == Storage::Stack &&
        shadow.serial >= caller->firstObject) {
      failUndefined(access.subject() + "of the caller's frame " + describeBreach("tail", call.promises.lines[1]));
    }
    const bool isArgument = std::any_of(chain.loans.begin(), chain.loans.end(), [&](Origin origin) {
      return (*this)[origin].callTime == call.time && !(*this)[origin].promise;
    });
    // Variadic arguments are not lent.
    const bool isKnown = chain.object != 0 && !machine_.types[module_.globals[call.callee].valueType].variadic;
    const uint32_t reads = isArgument ? kReadsArguments : isKnown ? kReadsOther : kReadsArguments | kReadsOther;
    const uint32_t writes = reads * kWritesArguments;
    const uint32_t enough = access.isWrite ? writes : shadow.lastWriteTime > call.time ? reads | writes : reads;
    if (call.memory && (call.memory.attribute->number & enough) == 0) {
      fail(access.subject(), call.memory);
    }
  }
}

void CallPromiseChecker::checkStretches(const Access& access, const Chain& chain) {
  machine_.spend(stretches_.size() / 16);
  for (Stretch& stretch : stretches_) {
    const bool isThroughIt = chain.loans.contains(stretch.loan);
    const uint64_t end = std::min(access.address + access.bytes, stretch.start + stretch.isWritten.size());
    for (uint64_t address = std::max(access.address, stretch.start); address < end; ++address) {
      const auto offset = static_cast<size_t>(address - stretch.start);
      const bool mustBeWritten = stretch.promise.name(module_) == "initializes";
      if (access.isWrite && (isThroughIt || mustBeWritten)) {
        stretch.isWritten[offset] = true;
      } else if (isThroughIt && mustBeWritten && !stretch.isWritten[offset]) {
        fail(access.subject(), stretch.promise);
      }
    }
  }
}

void CallPromiseChecker::checkAccess(const Access& access) {
  const Chain chain = chainOf(access.origin);
  if (chain.object != 0 && numberOf(chain.object) != access.object.shadow->serial) {
    failUndefined(access.subject() + "uses a pointer that is based on another object, or on one that is gone");
  }
  checkLoans(access, chain);
  checkEffects(access, chain);
  checkStretches(access, chain);
}

void CallPromiseChecker::checkRelease(const Access& access) {
  for (const Origin origin : chainOf(access.origin).loans) {
    if (isRunning(origin) && isOfKind((*this)[origin], Attribute::NoFree)) {
      fail("freeing ", (*this)[origin].promise);
    }
  }
  for (const Call& call : std::span(calls_).last(std::min(calls_.size(), kMostCallsChecked))) {
    const Promise noFree = call.promises.find(module_, kFunction, Attribute::NoFree);
    if (noFree && access.object.shadow->serial < call.firstObject) {
      fail("freeing ", noFree);
    }
  }
  checkAccess(access);
}

void CallPromiseChecker::checkOutput() {
  for (const Call& call : std::span(calls_).last(std::min(calls_.size(), kMostCallsChecked))) {
    if (call.memory && (call.memory.attribute->number & (kWritesInaccessible | kWritesOther)) == 0) {
      fail("output ", call.memory);
    }
  }
}

void CallPromiseChecker::checkExit() {
  for (; !calls_.empty(); calls_.pop_back()) {
    if (const Promise willReturn = calls_.back().promises.find(module_, kFunction, Attribute::WillReturn)) {
      fail("an exit ", willReturn);
    }
  }
  runningCounts_.clear();
  stretches_.clear();
}

}  // namespace passlens::interpreter
