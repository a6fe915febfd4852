// How a program ends, jumps, sorts and signals itself.
#include <numeric>

#include "core/interpret/library/call.h"
#include "core/support/text.h"

namespace passlens::interpreter {
namespace {

uint64_t addExitHandler(const Call& call, std::vector<ExitHandler>& handlers, uint64_t function, uint64_t argument) {
  call.machine.memory.charge(sizeof(ExitHandler));
  handlers.push_back({function, argument});
  return 0;
}

int32_t compareThrough(Machine& machine, uint64_t function, uint64_t left, uint64_t right,
                       const Datum* context = nullptr) {
  const Scalar pointers[] = {machine.number(kPointer, left), machine.number(kPointer, right)};
  const Datum arguments[] = {
      {kPointer, &pointers[0], 1}, {kPointer, &pointers[1], 1}, context != nullptr ? *context : Datum{}};
  machine.spend(1);
  const Scalars result = machine.callBack(function, Data(arguments, context != nullptr ? 3 : 2), kI32);
  if (result.size() != 1 || result[0].bits.width() != 32) {
    failUndefined("a function that compares for the C library does not return an int");
  }
  return static_cast<int32_t>(machine.require(result[0], Need::Branch));
}

// A merge sort, as glibc's is: it keeps equal elements in order, and makes the same comparisons.
struct Sorter {
  Machine& machine;
  uint64_t base;
  uint64_t size;
  uint64_t comparison;
  // What `qsort_r` hands on.
  const Datum* context;
  std::vector<uint32_t> firstHalf;

  // It recurses on halves.
  void sort(std::span<uint32_t> order) {
    if (order.size() < 2) {
      return;
    }
    size_t second = order.size() / 2;
    sort(order.first(second));
    sort(order.subspan(second));
    firstHalf.assign(order.begin(), order.begin() + static_cast<ptrdiff_t>(second));
    for (size_t first = 0, place = 0; first < firstHalf.size(); ++place) {
      const bool takesFirst =
          second == order.size() || compareThrough(machine, comparison, base + (firstHalf[first] * size),
                                                   base + (order[second] * size), context) <= 0;
      order[place] = takesFirst ? firstHalf[first++] : order[second++];
    }
  }
};

uint64_t sortArray(const Call& call) {
  Machine& machine = call.machine;
  const uint64_t count = std::min<uint64_t>(call[1], UINT32_MAX);
  Sorter sorter = {machine, call[0], std::min<uint64_t>(call[2], UINT32_MAX), call[3],
                   call.arguments.size() > 4 ? &call.arguments[4] : nullptr};
  const uint64_t bytes = machine.memory.access(sorter.base, count * sorter.size, false).size();
  if (bytes == 0) {
    return 0;
  }
  machine.spend(count * 4);
  std::vector<uint32_t> order(static_cast<size_t>(count));
  std::iota(order.begin(), order.end(), 0);
  sorter.sort(order);
  const size_t depth = machine.memory.stackDepth();
  const uint64_t unsorted = machine.memory.allocate(bytes, 16, Storage::Stack, kNoSite);
  machine.copy(unsorted, sorter.base, bytes);
  for (size_t index = 0; index < order.size(); ++index) {
    machine.copy(sorter.base + (index * sorter.size), unsorted + (order[index] * sorter.size), sorter.size);
  }
  machine.memory.popStack(depth);
  return 0;
}

uint64_t searchArray(const Call& call) {
  const uint64_t key = call[0];
  const uint64_t base = call[1];
  const uint64_t size = call[3];
  const uint64_t comparison = call[4];
  for (uint64_t low = 0, high = call[2]; low < high;) {
    const uint64_t middle = std::midpoint(low, high);
    const int32_t order = compareThrough(call.machine, comparison, key, base + (middle * size));
    if (order == 0) {
      return base + (middle * size);
    }
    (order < 0 ? high : low) = order < 0 ? middle : middle + 1;
  }
  return 0;
}

// Signals come only from `raise`.
uint64_t& handlerOfSignal(const Call& call) {
  auto& handlers = call.machine.process.signalHandlers;
  if (call[0] == 0 || call[0] >= handlers.size()) {
    throw Stop{Ending::Unsupported, "the interpreter has only the signals 1 to 31"};
  }
  call.noteEffect();
  return handlers[static_cast<size_t>(call[0])];
}

uint64_t setSignalHandler(const Call& call) {
  return std::exchange(handlerOfSignal(call), call[1]);
}

uint64_t raiseSignal(const Call& call) {
  constexpr uint64_t kIgnored = 1;
  const uint64_t handler = handlerOfSignal(call);
  if (handler == 0) {
    throw Stop{Ending::Trapped, "the program raises the signal " + std::to_string(call[0]) + ", and has no handler"};
  }
  if (handler != kIgnored) {
    call.machine.callBack(handler, call.arguments.first(1), kVoid);
  }
  return 0;
}

// The environment is empty, so its locale is C too.
uint64_t setLocale(const Call& call) {
  const bool isKnown = call[1] == 0 || isListed(",C,POSIX", call.text(1));
  return isKnown ? call.putString(call.machine.libraryObject(LibraryObject::LocaleName, 2), "C") : 0;
}

template <size_t Index>
uint64_t failAssertion(const Call& call) {
  throw Stop{Ending::Trapped, "an assertion fails: " + call.text(Index)};
}

constexpr Entry kProcessFunctions[] = {
    {"exit", [](const Call& call) -> uint64_t { call.machine.exit(call.scalar(0), true); }},
    {"_exit,_Exit", [](const Call& call) -> uint64_t { call.machine.exit(call.scalar(0), false); }},
    {"atexit", [](const Call& call) { return addExitHandler(call, call.machine.process.exitHandlers, call[0], 0); }},
    {"__cxa_atexit",
     [](const Call& call) { return addExitHandler(call, call.machine.process.exitHandlers, call[0], call[1]); }},
    {"__aeabi_atexit",
     [](const Call& call) { return addExitHandler(call, call.machine.process.exitHandlers, call[1], call[0]); }},
    {"__cxa_thread_atexit",
     [](const Call& call) { return addExitHandler(call, call.machine.process.threadExitHandlers, call[0], call[1]); }},
    {"abort", [](const Call& /*call*/) -> uint64_t { throw Stop{Ending::Trapped, "the program aborts"}; }},
    {"__assert_fail", failAssertion<0>},
    {"__assert_rtn", failAssertion<3>},

    {"setjmp,_setjmp,sigsetjmp,__sigsetjmp",
     [](const Call& call) { return (call.machine.setJump(call[0]), uint64_t{0}); }},
    {"longjmp,_longjmp,siglongjmp,__longjmp_chk",
     [](const Call& call) -> uint64_t { call.machine.longJump(call[0], call.integer(1)); }},
    {"signal,bsd_signal", setSignalHandler},
    {"raise", raiseSignal},
    {"qsort,qsort_r", sortArray},
    {"bsearch", searchArray},

    {"__errno_location,__error", [](const Call& call) { return call.machine.libraryObject(LibraryObject::Errno, 4); }},
    {"setlocale", setLocale},
    {"getenv,__clear_cache", [](const Call& /*call*/) { return uint64_t{0}; }},
};

}  // namespace

std::span<const Entry> processFunctions() {
  return kProcessFunctions;
}

}  // namespace passlens::interpreter
