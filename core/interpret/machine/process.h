// What the C and C++ libraries remember between calls.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/support/hash_index.h"

namespace passlens::interpreter {

// The library's own objects in the program's memory.
enum class LibraryObject : uint8_t {
  Errno,
  Input,
  Output,
  Error,
  Classes,
  LowerCase,
  UpperCase,
  ErrorText,
  Date,
  DateText,
  ZoneNames,
  LocaleName
};

// As on Linux.
enum ErrorNumber : uint8_t { kInvalidArgument = 22, kOutOfDomain = 33, kOutOfRange = 34 };

struct ExitHandler {
  uint64_t function;
  uint64_t argument;
};

struct ThrownObject {
  uint64_t address;
  uint64_t type = 0;
  uint64_t destructor = 0;
  // As the handler that was last found takes it.
  uint64_t adjusted = 0;
  uint32_t handlerCount = 0;
  bool isInFlight = false;
};

struct Process {
  // Each is 0 until the program needs it.
  std::array<uint64_t, static_cast<size_t>(LibraryObject::LocaleName) + 1> objects = {};
  // Each list runs from its end, and the thread's runs first.
  std::vector<ExitHandler> exitHandlers;
  std::vector<ExitHandler> threadExitHandlers;

  std::array<uint64_t, 32> signalHandlers = {};

  size_t inputPosition = 0;
  // The last is read first.
  std::string pushedBack;

  uint64_t restOfTokens = 0;
  // Empty until they are seeded.
  std::vector<uint32_t> randomWords;
  uint32_t randomPosition = 0;
  uint64_t random48 = 0;
  uint64_t nanosecondsAsleep = 0;
  uint64_t clockReadings = 0;

  std::vector<ThrownObject> exceptions;
  // The addresses of those that are being handled, the innermost last.
  std::vector<uint64_t> caught;
  KeyIndex typeNumbers;
};

}  // namespace passlens::interpreter
