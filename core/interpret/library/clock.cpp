// Telling the time, and sleeping.
#include "core/interpret/library/call.h"

namespace passlens::interpreter {
namespace {

constexpr uint64_t kBillion = 1'000'000'000;

// In nanoseconds. Every run sees the same times: those of a slow machine, on the first day of 2025.
uint64_t readClock(const Call& call, bool isOfWall) {
  constexpr uint64_t kStepNanoseconds = 100;
  constexpr uint64_t kReadingNanoseconds = 1'000'000;
  constexpr uint64_t kStart = 1'735'689'600 * kBillion;
  Machine& machine = call.machine;
  call.noteEffect();
  const uint64_t worked = machine.surroundings.clockFollowsSteps
                              ? machine.execution.steps * kStepNanoseconds
                              : ++machine.process.clockReadings * kReadingNanoseconds;
  return worked + (isOfWall ? kStart + machine.process.nanosecondsAsleep : 0);
}

// Seconds, and what is left in units of so many nanoseconds. Each is as wide as a pointer.
uint64_t writeTime(const Call& call, uint64_t address, uint64_t nanoseconds, uint64_t unit) {
  call.machine.writeNumber(address, kPointer, nanoseconds / kBillion);
  call.machine.writeNumber(address + call.machine.layout.storeSize(kPointer), kPointer, nanoseconds % kBillion / unit);
  return 0;
}

uint64_t tellSeconds(const Call& call) {
  const uint64_t seconds = readClock(call, true) / kBillion;
  if (call[0] != 0) {
    call.machine.writeNumber(call[0], kPointer, seconds);
  }
  return seconds;
}

uint64_t subtractTimes(const Call& call) {
  const auto seconds = [&](size_t index) {
    return static_cast<double>(signExtend(call[index], std::min(call.scalar(index).bits.width(), 64U)));
  };
  return call.giveReal(seconds(0) - seconds(1));
}

uint64_t sleepFor(const Call& call, uint64_t nanoseconds) {
  call.noteEffect();
  call.machine.process.nanosecondsAsleep += nanoseconds;
  return 0;
}

uint64_t sleepAsAsked(const Call& call) {
  const auto field = [&](uint64_t index) {
    return call.machine.readNumber(call[0] + (index * call.machine.layout.storeSize(kPointer)), kPointer,
                                   Need::Library);
  };
  return sleepFor(call, (field(0) * kBillion) + field(1));
}

constexpr Entry kClockFunctions[] = {
    {"clock", [](const Call& call) { return readClock(call, false) / 1000; }},
    {"time", tellSeconds},
    {"difftime", subtractTimes, true},
    {"gettimeofday", [](const Call& call) { return writeTime(call, call[0], readClock(call, true), 1000); }},
    {"clock_gettime",
     [](const Call& call) { return writeTime(call, call[1], readClock(call, call[0] != 2 && call[0] != 3), 1); }},
    {"timespec_get", [](const Call& call) { return writeTime(call, call[0], readClock(call, true), 1) + call[1]; }},
    {"sleep", [](const Call& call) { return sleepFor(call, call[0] * kBillion); }},
    {"usleep", [](const Call& call) { return sleepFor(call, call[0] * 1000); }},
    {"nanosleep", sleepAsAsked},
};

}  // namespace

std::span<const Entry> clockFunctions() {
  return kClockFunctions;
}

}  // namespace passlens::interpreter
