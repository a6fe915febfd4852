// What compiled C++ calls by itself, under the Itanium ABI: for exceptions, casts and static objects.
#include "core/interpret/library/call.h"
#include "core/interpret/machine/type_info.h"

namespace passlens::interpreter {
namespace {

uint64_t allocateException(const Call& call) {
  call.machine.process.exceptions.push_back({call.allocate(call[0])});
  return call.machine.process.exceptions.back().address;
}

uint64_t freeException(const Call& call, uint64_t address) {
  std::vector<ThrownObject>& exceptions = call.machine.process.exceptions;
  exceptions.erase(exceptions.begin() + (&call.machine.thrownAt(address) - exceptions.data()));
  call.release(address);
  return 0;
}

uint64_t throwException(const Call& call) {
  call.machine.thrownAt(call[0]) = {.address = call[0], .type = call[1], .destructor = call[2], .isInFlight = true};
  call.machine.raise(call[0], true);
}

uint64_t throwAgain(const Call& call) {
  if (call.machine.process.caught.empty()) {
    throw Stop{Ending::Trapped, "the program throws again, with no exception in hand"};
  }
  const uint64_t address = call.machine.process.caught.back();
  call.machine.thrownAt(address).isInFlight = true;
  call.machine.raise(address, true);
}

uint64_t beginCatch(const Call& call) {
  ThrownObject& thrown = call.machine.thrownAt(call[0]);
  ++thrown.handlerCount;
  thrown.isInFlight = false;
  call.machine.memory.charge(sizeof(uint64_t));
  call.machine.process.caught.push_back(thrown.address);
  return thrown.adjusted;
}

uint64_t endCatch(const Call& call) {
  Machine& machine = call.machine;
  if (machine.process.caught.empty()) {
    failUndefined("a handler ends that has not begun");
  }
  ThrownObject& thrown = machine.thrownAt(machine.process.caught.back());
  machine.process.caught.pop_back();
  machine.memory.refund(sizeof(uint64_t));
  if (--thrown.handlerCount != 0 || thrown.isInFlight) {
    return 0;
  }
  const Scalar object = machine.number(kPointer, thrown.address);
  if (thrown.destructor != 0) {
    const Datum arguments[] = {{kPointer, &object, 1}};
    machine.callBack(thrown.destructor, arguments, kVoid);
  }
  return freeException(call, object.bits.low64());
}

constexpr Entry kCppFunctions[] = {
    {"__cxa_allocate_exception", allocateException},
    {"__cxa_free_exception", [](const Call& call) { return freeException(call, call[0]); }},
    {"__cxa_throw", throwException},
    {"__cxa_rethrow", throwAgain},
    {"__cxa_get_exception_ptr", [](const Call& call) { return call.machine.thrownAt(call[0]).adjusted; }},
    {"__cxa_begin_catch", beginCatch},
    {"__cxa_end_catch", endCatch},
    {"_ZSt19uncaught_exceptionsv",
     [](const Call& call) -> uint64_t {
       return std::ranges::count(call.machine.process.exceptions, true, &ThrownObject::isInFlight);
     }},
    {"_ZSt9terminatev,__cxa_call_unexpected,__cxa_call_terminate",
     [](const Call& /*call*/) -> uint64_t { throw Stop{Ending::Trapped, "the program calls std::terminate"}; }},
    // The destructor of `std::exception`, which a program's own exceptions often derive from. ARM's returns its object.
    {"_ZNSt9exceptionD1Ev,_ZNSt9exceptionD2Ev", [](const Call& call) { return call[0]; }},

    {"__dynamic_cast", [](const Call& call) { return castDynamically(call.machine, call[0], call[1], call[2]); }},
    {"__cxa_pure_virtual",
     [](const Call& /*call*/) -> uint64_t { failUndefined("a pure virtual function is called"); }},

    {"__cxa_guard_acquire",
     [](const Call& call) -> uint64_t { return call.machine.readByte(call[0], Need::Library) == 0 ? 1 : 0; }},
    {"__cxa_guard_release", [](const Call& call) { return call.fill(call[0], 1, 1); }},
    {"__cxa_guard_abort", [](const Call& /*call*/) { return uint64_t{0}; }},
};

}  // namespace

std::span<const Entry> cppFunctions() {
  return kCppFunctions;
}

}  // namespace passlens::interpreter
