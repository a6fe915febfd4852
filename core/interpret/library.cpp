// The C library's output, memory and string functions.
#include <algorithm>

#include "core/interpret/machine.h"

namespace passlens::interpreter {
namespace {

struct Call {
  Machine& machine;
  Data arguments;

  uint64_t operator[](size_t index) const {
    if (index >= arguments.size() || arguments[index].count != 1) {
      failUndefined("a function of the C library lacks an argument");
    }
    return arguments[index].number();
  }
  std::string text(size_t index, uint64_t limit = UINT64_MAX) const {
    return machine.readString((*this)[index], limit);
  }
  std::string format(size_t index) const { return formatText(machine, text(index), arguments.subspan(index + 1)); }
  uint64_t allocate(uint64_t bytes, uint64_t alignment = 16) const {
    machine.spend(std::min<uint64_t>(bytes, UINT32_MAX) / 256);
    return machine.memory.allocate(bytes, std::bit_ceil(std::min<uint64_t>(alignment, 1U << 16)), Storage::Heap);
  }
};

uint64_t print(const Call& call, const std::string& text) {
  call.machine.memory.charge(text.size());
  call.machine.execution.output += text;
  return text.size();
}

uint64_t printLetter(const Call& call) {
  print(call, std::string(1, static_cast<char>(call[0])));
  return call[0] & 0xff;
}

uint64_t putString(const Call& call, uint64_t address, const std::string& text) {
  call.machine.writeBytes(address, {text.c_str(), text.size() + 1});
  return address;
}

std::string bytesAt(const Call& call, uint64_t address, uint64_t count) {
  const std::span<const uint16_t> cells = call.machine.memory.access(address, count, false);
  call.machine.spend(count / 16);
  return {cells.begin(), cells.end()};
}

uint64_t order(const std::string& left, const std::string& right) {
  return left < right ? UINT64_MAX : left == right ? 0 : 1;
}

uint64_t compareBytes(const Call& call) {
  const std::string left = bytesAt(call, call[0], call[2]);
  return order(left, bytesAt(call, call[1], call[2]));
}

uint64_t compareStrings(const Call& call, uint64_t limit) {
  const std::string left = call.text(0, limit);
  return order(left, call.text(1, limit));
}

uint64_t found(uint64_t start, size_t position) {
  return position == std::string::npos ? 0 : start + position;
}

uint64_t move(const Call& call) {
  call.machine.copy(call[0], call[1], call[2]);
  return call[0];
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

// All streams go to the one output.
constexpr Entry kLibrary[] = {
    {"memcpy",
     [](const Call& call) {
       if (call[0] != call[1] && std::min(call[0] - call[1], call[1] - call[0]) < call[2]) {
         failUndefined("memcpy's source and destination overlap");
       }
       return move(call);
     }},
    {"memmove", move},
    {"memset",
     [](const Call& call) {
       const std::span<uint16_t> cells = call.machine.memory.access(call[0], call[2], true);
       call.machine.spend(cells.size() / 64);
       std::fill(cells.begin(), cells.end(),
                 call.arguments[1].count == 1 && call.arguments[1][0].isPoison ? kPoisonByte : call[1] & 0xff);
       return call[0];
     }},
    {"memcmp", compareBytes},
    {"bcmp", compareBytes},
    {"memchr",
     [](const Call& call) {
       for (uint64_t index = 0; index < call[2]; ++index) {
         call.machine.spend(1);
         if (call.machine.readNumber(call[0] + index, kI8) == (call[1] & 0xff)) {
           return call[0] + index;
         }
       }
       return uint64_t{0};
     }},
    {"printf", [](const Call& call) { return print(call, call.format(0)); }},
    {"fprintf", [](const Call& call) { return print(call, call.format(1)); }},
    {"sprintf",
     [](const Call& call) -> uint64_t {
       const std::string text = call.format(1);
       putString(call, call[0], text);
       return text.size();
     }},
    {"snprintf",
     [](const Call& call) -> uint64_t {
       const std::string text = call.format(2);
       if (call[1] != 0) {
         putString(call, call[0], text.substr(0, static_cast<size_t>(std::min<uint64_t>(call[1] - 1, text.size()))));
       }
       return text.size();
     }},
    {"puts", [](const Call& call) { return print(call, call.text(0) + "\n"); }},
    {"fputs", [](const Call& call) { return print(call, call.text(0)); }},
    {"putchar", printLetter},
    {"putc", printLetter},
    {"fputc", printLetter},
    {"fwrite",
     [](const Call& call) { return print(call, bytesAt(call, call[0], call[1] * call[2])) == 0 ? 0 : call[2]; }},
    {"fflush", [](const Call& /*call*/) { return uint64_t{0}; }},
    {"malloc", allocate},
    {"calloc",
     [](const Call& call) {
       return call.allocate(std::min<uint64_t>(call[0], UINT32_MAX) * std::min<uint64_t>(call[1], UINT32_MAX));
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
    {"strcmp", [](const Call& call) { return compareStrings(call, UINT64_MAX); }},
    {"strncmp", [](const Call& call) { return compareStrings(call, call[2]); }},
    {"strcpy", [](const Call& call) { return putString(call, call[0], call.text(1)); }},
    {"strncpy",
     [](const Call& call) {
       std::string text = call.text(1, call[2]);
       text.resize(bytesAt(call, call[0], call[2]).size());
       call.machine.writeBytes(call[0], text);
       return call[0];
     }},
    {"strcat",
     [](const Call& call) {
       const uint64_t end = call[0] + call.text(0).size();
       putString(call, end, call.text(1));
       return call[0];
     }},
    {"strdup",
     [](const Call& call) {
       const std::string text = call.text(0);
       return putString(call, call.allocate(text.size() + 1), text);
     }},
    {"strchr", [](const Call& call) { return found(call[0], (call.text(0) + '\0').find(static_cast<char>(call[1]))); }},
    {"strrchr",
     [](const Call& call) { return found(call[0], (call.text(0) + '\0').rfind(static_cast<char>(call[1]))); }},
    {"strstr", [](const Call& call) { return found(call[0], call.text(0).find(call.text(1))); }},
    {"atoi", [](const Call& call) { return static_cast<uint64_t>(std::strtoll(call.text(0).c_str(), nullptr, 10)); }},
    {"abs", [](const Call& call) { return call[0] == 0 ? 0 : call.arguments[0][0].bits.abs().low64(); }},
    {"exit", [](const Call& call) -> uint64_t { throw Stop{Ending::Exited, std::to_string(signExtend(call[0], 32))}; }},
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
       const std::string held = bytesAt(call, call[1], call[0]);
       const bool isSame = held == bytesAt(call, call[2], call[0]);
       call.machine.copy(call[isSame ? 1 : 2], call[isSame ? 3 : 1], call[0]);
       return isSame ? 1 : 0;
     }},
};

// Other names for the same work, among them C++'s `new` and `delete`.
constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
    {"_Znwm", "malloc"}, {"_Znam", "malloc"}, {"_Znwj", "malloc"}, {"_Znaj", "malloc"}, {"_ZdlPv", "free"},
    {"_ZdaPv", "free"},  {"_ZdlPvm", "free"}, {"_ZdaPvm", "free"}, {"_ZdlPvj", "free"}, {"_ZdaPvj", "free"},
    {"labs", "abs"},     {"llabs", "abs"},    {"atol", "atoi"},    {"_exit", "exit"}};

}  // namespace

bool Machine::callLibrary(std::string_view name, TypeId result, Data arguments, Scalars& out) {
  for (const auto& [alias, meaning] : kAliases) {
    name = name == alias ? meaning : name;
  }
  for (const Entry& entry : kLibrary) {
    if (entry.name == name && (result == kVoid || types.isInteger(result) || types.isPointer(result))) {
      const uint64_t value = entry.run({*this, arguments});
      if (result != kVoid) {
        out.push_back(number(result, value));
      }
      return true;
    }
  }
  return false;
}

}  // namespace passlens::interpreter
