// The C library's output, memory and string functions, and those that end a program.
#include <algorithm>

#include "core/interpret/machine/machine.h"
#include "core/interpret/machine/watcher.h"
#include "core/ir/library_table.h"

namespace passlens::interpreter {
namespace {

struct Call {
  Machine& machine;
  Data arguments;
  uint32_t resultBits;
  // The bits of the result that depend on what is undefined.
  mutable uint64_t undefinedResult = 0;

  const Scalar& scalar(size_t index) const {
    if (index >= arguments.size() || arguments[index].count != 1) {
      failUndefined("a function of the C library lacks an argument");
    }
    return arguments[index][0];
  }
  uint64_t operator[](size_t index) const {
    const Scalar& given = scalar(index);
    return machine.require(given, arguments[index].type == kPointer ? Need::Address : Need::Library);
  }
  char letter(size_t index, Need need = Need::Library) const {
    return static_cast<char>(machine.require(scalar(index), need, 8));
  }
  std::string text(size_t index, uint64_t limit = UINT64_MAX) const {
    return machine.readString((*this)[index], Need::Library, limit);
  }
  std::string shownText(size_t index) const { return machine.readString((*this)[index], Need::Output); }
  Formatted format(size_t index) const {
    const std::string pattern = shownText(index);
    return formatText(machine, pattern, arguments.subspan(index + 1));
  }
  uint64_t allocate(uint64_t bytes, uint64_t alignment = 16) const {
    machine.spend(std::min<uint64_t>(bytes, UINT32_MAX) / 256);
    return machine.memory.allocate(bytes, std::bit_ceil(std::min<uint64_t>(alignment, 1U << 16)), Storage::Heap,
                                   machine.execution.line);
  }
  uint64_t fill(uint64_t address, uint64_t bytes, Cell cell) const {
    const std::span<Cell> cells = machine.memory.access(address, bytes, true);
    machine.spend(cells.size() / 64);
    std::fill(cells.begin(), cells.end(), cell);
    return address;
  }
};

uint64_t print(const Call& call, const std::string& text) {
  if (call.machine.watcher != nullptr) {
    call.machine.watcher->noteOutput();
  }
  call.machine.memory.charge(text.size());
  call.machine.execution.output += text;
  return text.size();
}

uint64_t printLetter(const Call& call) {
  const char letter = call.letter(0, Need::Output);
  print(call, std::string(1, letter));
  return static_cast<uint8_t>(letter);
}

uint64_t printFormatted(const Call& call, size_t index) {
  const Formatted formatted = call.format(index);
  print(call, formatted.text);
  return formatted.result;
}

uint64_t putString(const Call& call, uint64_t address, const std::string& text) {
  call.machine.writeBytes(address, {text.c_str(), text.size() + 1});
  return address;
}

// Programs compare structs with their padding. The order is then undefined, though other bits may show that they
// differ.
uint64_t compare(const Call& call, uint64_t limit, bool isString) {
  const uint64_t left = call[0];
  const uint64_t right = call[1];
  if (!isString) {
    call.machine.memory.access(left, limit, false);
    call.machine.memory.access(right, limit, false);
  }
  const auto cellAt = [&](uint64_t address) -> Cell {
    return isString ? static_cast<uint8_t>(call.machine.readByte(address, Need::Library))
                    : call.machine.memory.access(address, 1, false)[0];
  };
  for (uint64_t index = 0; index < limit; ++index) {
    call.machine.spend(index % 8 == 7 ? 1 : 0);
    const Cell first = cellAt(left + index);
    const Cell second = cellAt(right + index);
    const uint32_t undefined = (first | second) >> 8;
    call.undefinedResult |= undefined != 0 ? UINT64_MAX : 0;
    if (((first ^ second) & ~undefined & 0xff) != 0) {
      call.undefinedResult &= ~uint64_t{1};
      const uint64_t size = call.undefinedResult != 0 ? 1 : 1 + call.machine.choices.pick(Choice::Order, 255);
      return first < second ? 0 - size : size;
    }
    if (isString && first == 0) {
      break;
    }
  }
  return 0;
}

uint64_t addExitHandler(const Call& call, std::vector<ExitHandler>& handlers, uint64_t function, uint64_t argument) {
  call.machine.memory.charge(sizeof(ExitHandler));
  handlers.push_back({function, argument});
  return 0;
}

uint64_t found(uint64_t start, size_t position) {
  return position == std::string::npos ? 0 : start + position;
}

uint64_t move(const Call& call) {
  call.machine.copy(call[0], call[1], call[2]);
  return call[0];
}

uint64_t copyApart(const Call& call) {
  if (call[0] != call[1] && std::min(call[0] - call[1], call[1] - call[0]) < call[2]) {
    failUndefined("memcpy's source and destination overlap");
  }
  return move(call);
}

// These two give the end of what they have copied.
uint64_t copyString(const Call& call) {
  const std::string text = call.text(1);
  return putString(call, call[0], text) + text.size();
}

uint64_t copyPadded(const Call& call) {
  const std::string text = call.text(1, call[2]);
  call.machine.writeBytes(call.fill(call[0], call[2], 0), text);
  return call[0] + text.size();
}

template <uint64_t (*Copy)(const Call&)>
uint64_t givingDestination(const Call& call) {
  Copy(call);
  return call[0];
}

uint64_t append(const Call& call, uint64_t limit) {
  const uint64_t end = call[0] + call.text(0).size();
  putString(call, end, call.text(1, limit));
  return call[0];
}

uint64_t duplicate(const Call& call, uint64_t limit) {
  const std::string text = call.text(0, limit);
  return putString(call, call.allocate(text.size() + 1), text);
}

// Its site is no global's, so that it shifts no other object.
uint64_t errnoAddress(const Call& call) {
  constexpr uint32_t kSite = kNoSite - 1;
  Machine& machine = call.machine;
  if (machine.errnoAddress == 0) {
    machine.errnoAddress = machine.memory.allocate(4, 4, Storage::Variable, kSite);
  }
  return machine.errnoAddress;
}

template <bool IsSigned, bool HasBinaryPrefix>
uint64_t convertText(const Call& call) {
  const auto [value, end, error] =
      parseInteger(call.machine, call[0], {static_cast<uint32_t>(call[2]), call.resultBits, IsSigned, HasBinaryPrefix});
  if (call[1] != 0 && end != 0) {
    call.machine.writeNumber(call[1], kPointer, end);
  }
  if (error != 0) {
    // No attribute is taken to rule out `errno`.
    if (call.machine.watcher != nullptr) {
      call.machine.watcher->pause();
    }
    call.machine.writeNumber(errnoAddress(call), kI32, error);
  }
  return value;
}

// `atoi` keeps the low bits of a `long`.
uint64_t convertDecimal(const Call& call) {
  const uint32_t bits = std::max(call.resultBits, call.machine.layout.pointerBits());
  return parseInteger(call.machine, call[0], {10, bits, true, false}).value;
}

uint64_t release(const Call& call) {
  if (call[0] != 0) {
    call.machine.memory.release(call.machine.memory.heapObject(call[0]));
  }
  return 0;
}

uint64_t allocate(const Call& call) {
  return call.allocate(call[0]);
}

struct Entry {
  std::string_view name;
  uint64_t (*run)(const Call& call);
};

// Each is under the first of the names that the library's table has for it. All streams go to the one output.
constexpr Entry kLibrary[] = {
    {"memcpy", copyApart},
    {"mempcpy", [](const Call& call) { return copyApart(call) + call[2]; }},
    {"memmove", move},
    {"memset",
     [](const Call& call) {
       const PartlyDefined byte = call.machine.unpack(call.scalar(1)).resize(8);
       const auto cell = static_cast<Cell>(byte.bits.low64() | (byte.undefined.low64() << 8));
       return call.fill(call[0], call[2], call.scalar(1).isPoison ? kPoisonByte : cell);
     }},
    {"memcmp", [](const Call& call) { return compare(call, call[2], false); }},
    {"memchr",
     [](const Call& call) {
       for (uint64_t index = 0; index < call[2]; ++index) {
         call.machine.spend(1);
         if (call.machine.readByte(call[0] + index, Need::Library) == call.letter(1)) {
           return call[0] + index;
         }
       }
       return uint64_t{0};
     }},
    {"printf", [](const Call& call) { return printFormatted(call, 0); }},
    {"fprintf", [](const Call& call) { return printFormatted(call, 1); }},
    {"sprintf",
     [](const Call& call) -> uint64_t {
       const auto [text, result] = call.format(1);
       putString(call, call[0], text);
       return result;
     }},
    {"snprintf",
     [](const Call& call) -> uint64_t {
       const auto [text, result] = call.format(2);
       if (call[1] != 0) {
         putString(call, call[0], text.substr(0, static_cast<size_t>(std::min<uint64_t>(call[1] - 1, text.size()))));
       }
       return result;
     }},
    {"puts", [](const Call& call) { return print(call, call.shownText(0) + "\n"); }},
    {"fputs", [](const Call& call) { return print(call, call.shownText(0)); }},
    {"putchar", printLetter},
    {"fputc", printLetter},
    {"fwrite",
     [](const Call& call) {
       std::string text(call.machine.memory.access(call[0], call[1] * call[2], false).size(), '\0');
       call.machine.spend(text.size() / 16);
       for (size_t index = 0; index < text.size(); ++index) {
         text[index] = call.machine.readByte(call[0] + index, Need::Output);
       }
       return print(call, text) == 0 ? 0 : call[2];
     }},
    {"fflush", [](const Call& /*call*/) { return uint64_t{0}; }},
    {"malloc", allocate},
    {"calloc",
     [](const Call& call) {
       const uint64_t bytes = std::min<uint64_t>(call[0], UINT32_MAX) * std::min<uint64_t>(call[1], UINT32_MAX);
       return call.fill(call.allocate(bytes), bytes, 0);
     }},
    {"aligned_alloc", [](const Call& call) { return call.allocate(call[1], call[0]); }},
    {"realloc",
     [](const Call& call) {
       const uint64_t address = call.allocate(call[1]);
       if (call[0] != 0) {
         call.machine.copy(address, call[0],
                           std::min<uint64_t>(call[1], call.machine.memory.heapObject(call[0]).cells.size()));
       }
       release(call);
       return address;
     }},
    {"free", release},
    {"strlen", [](const Call& call) -> uint64_t { return call.text(0).size(); }},
    {"strnlen", [](const Call& call) -> uint64_t { return call.text(0, call[1]).size(); }},
    {"strcmp", [](const Call& call) { return compare(call, UINT64_MAX, true); }},
    {"strncmp", [](const Call& call) { return compare(call, call[2], true); }},
    {"strcpy", givingDestination<copyString>},
    {"stpcpy", copyString},
    {"strncpy", givingDestination<copyPadded>},
    {"stpncpy", copyPadded},
    {"strcat", [](const Call& call) { return append(call, UINT64_MAX); }},
    {"strncat", [](const Call& call) { return append(call, call[2]); }},
    {"strdup", [](const Call& call) { return duplicate(call, UINT64_MAX); }},
    {"strndup", [](const Call& call) { return duplicate(call, call[1]); }},
    {"strspn", [](const Call& call) -> uint64_t { return (call.text(0) + '\0').find_first_not_of(call.text(1)); }},
    {"strcspn", [](const Call& call) -> uint64_t { return (call.text(0) + '\0').find_first_of(call.text(1) + '\0'); }},
    {"strpbrk", [](const Call& call) { return found(call[0], call.text(0).find_first_of(call.text(1))); }},
    {"strchr", [](const Call& call) { return found(call[0], (call.text(0) + '\0').find(call.letter(1))); }},
    {"strrchr", [](const Call& call) { return found(call[0], (call.text(0) + '\0').rfind(call.letter(1))); }},
    {"strstr", [](const Call& call) { return found(call[0], call.text(0).find(call.text(1))); }},
    {"atoi", convertDecimal},
    {"strtol", convertText<true, false>},
    {"strtoul", convertText<false, false>},
    {"__isoc23_strtol", convertText<true, true>},
    {"__isoc23_strtoul", convertText<false, true>},
    {"__errno_location", errnoAddress},
    {"abs", [](const Call& call) { return call[0] == 0 ? 0 : call.arguments[0][0].bits.abs().low64(); }},
    {"exit", [](const Call& call) -> uint64_t { call.machine.exit(call.scalar(0), true); }},
    {"_exit", [](const Call& call) -> uint64_t { call.machine.exit(call.scalar(0), false); }},
    {"atexit", [](const Call& call) { return addExitHandler(call, call.machine.exitHandlers, call[0], 0); }},
    {"__cxa_atexit",
     [](const Call& call) { return addExitHandler(call, call.machine.exitHandlers, call[0], call[1]); }},
    {"__aeabi_atexit",
     [](const Call& call) { return addExitHandler(call, call.machine.exitHandlers, call[1], call[0]); }},
    {"__cxa_thread_atexit",
     [](const Call& call) { return addExitHandler(call, call.machine.threadExitHandlers, call[0], call[1]); }},
    {"__cxa_guard_acquire",
     [](const Call& call) -> uint64_t { return call.machine.readByte(call[0], Need::Library) == 0 ? 1 : 0; }},
    {"__cxa_guard_release", [](const Call& call) { return call.fill(call[0], 1, 1); }},
    {"abort", [](const Call& /*call*/) -> uint64_t { throw Stop{Ending::Trapped, "the program aborts"}; }},
    {"__assert_fail",
     [](const Call& call) -> uint64_t { throw Stop{Ending::Trapped, "an assertion fails: " + call.text(0)}; }},
    {"__clear_cache", [](const Call& /*call*/) { return uint64_t{0}; }},
    {"__atomic_load",
     [](const Call& call) {
       call.machine.copy(call[2], call[1], call[0]);
       return uint64_t{0};
     }},
    {"__atomic_store",
     [](const Call& call) {
       call.machine.copy(call[1], call[2], call[0]);
       return uint64_t{0};
     }},
    {"__atomic_compare_exchange",
     [](const Call& call) -> uint64_t {
       const std::span<const Cell> held = call.machine.memory.access(call[1], call[0], false);
       call.machine.spend(held.size() / 16);
       const bool isSame =
           std::equal(held.begin(), held.end(), call.machine.memory.access(call[2], call[0], false).begin(),
                      [](Cell left, Cell right) { return (left & 0xff) == (right & 0xff); });
       call.machine.copy(call[isSame ? 1 : 2], call[isSame ? 3 : 1], call[0]);
       return isSame ? 1 : 0;
     }},
};

const Entry* findEntry(std::string_view name) {
  if (const LibraryEntry* known = findLibraryEntry(name)) {
    name = known->function == LibraryFunction::New      ? "malloc"
           : known->function == LibraryFunction::Delete ? "free"
                                                        : known->plainName();
  }
  const Entry* found = std::ranges::find(kLibrary, name, &Entry::name);
  return found != std::end(kLibrary) ? found : nullptr;
}

// What `_FORTIFY_SOURCE` calls: a plain function with more arguments, from `firstAdded` on. The last that is added is
// the room at the destination, unless the function prints.
struct Fortified {
  std::string_view name;
  uint8_t firstAdded;
  uint8_t addedCount;
  // The argument that says how much is written; 0 if that is the string which the destination then holds.
  uint8_t length;
};

constexpr Fortified kFortified[] = {
    {"memcpy", 3, 1, 2},  {"memmove", 3, 1, 2}, {"memset", 3, 1, 2},   {"strncpy", 3, 1, 2}, {"strcpy", 2, 1, 0},
    {"strcat", 2, 1, 0},  {"sprintf", 1, 2, 0}, {"snprintf", 2, 2, 1}, {"printf", 0, 1, 0},  {"fprintf", 1, 1, 0},
    {"mempcpy", 3, 1, 2}, {"stpcpy", 2, 1, 0},  {"stpncpy", 3, 1, 2},  {"strncat", 3, 1, 0}};

void callFortified(const Call& call, const Fortified& function, TypeId result, Scalars& out) {
  const size_t end = function.firstAdded + function.addedCount;
  const uint64_t room = call[end - 1];
  const auto check = [&](uint64_t length) {
    if (length > room) {
      throw Stop{Ending::Trapped, "the program aborts, since " + std::string(function.name) + " overflows its buffer"};
    }
  };
  if (function.length != 0) {
    check(call[function.length]);
  }
  std::vector<Datum> plain(call.arguments.begin(), call.arguments.begin() + function.firstAdded);
  plain.insert(plain.end(), call.arguments.begin() + static_cast<ptrdiff_t>(end), call.arguments.end());
  call.machine.callLibrary(function.name, result, plain, out);
  if (function.length == 0 && function.name != "printf" && function.name != "fprintf") {
    check(call.text(0).size() + 1);
  }
}

}  // namespace

bool Machine::callLibrary(std::string_view name, TypeId result, Data arguments, Scalars& out) {
  if (result != kVoid && !types.isInteger(result) && !types.isPointer(result)) {
    return false;
  }
  const Call call{*this, arguments, result == kVoid ? 64 : std::clamp(bitsOf(result), 8U, 64U)};
  if (const Entry* entry = findEntry(name)) {
    const uint64_t value = entry->run(call);
    if (result != kVoid) {
      out.push_back(pack(PartlyDefined::masked({bitsOf(result), value}, {bitsOf(result), call.undefinedResult})));
    }
    return true;
  }
  for (const Fortified& function : kFortified) {
    if (name.starts_with("__") && name.ends_with("_chk") && name.substr(2, name.size() - 6) == function.name) {
      callFortified(call, function, result, out);
      return true;
    }
  }
  return false;
}

}  // namespace passlens::interpreter
