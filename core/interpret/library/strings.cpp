// Strings, and the searching and comparing of bytes.
#include "core/interpret/library/call.h"

namespace passlens::interpreter {
namespace {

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

uint64_t compareIgnoringCase(const Call& call, uint64_t limit) {
  const auto letterAt = [&](uint64_t address) -> int64_t {
    const auto letter = static_cast<uint8_t>(call.machine.readByte(address, Need::Library));
    return letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter;
  };
  for (uint64_t index = 0; index < limit; ++index) {
    call.machine.spend(1);
    const int64_t first = letterAt(call[0] + index);
    if (const int64_t difference = first - letterAt(call[1] + index); difference != 0 || first == 0) {
      return difference;
    }
  }
  return 0;
}

uint64_t found(uint64_t start, size_t position) {
  return position == std::string::npos ? 0 : start + position;
}

uint64_t findByte(const Call& call) {
  for (uint64_t index = 0; index < call[2]; ++index) {
    call.machine.spend(1);
    if (call.machine.readByte(call[0] + index, Need::Library) == call.letter(1)) {
      return call[0] + index;
    }
  }
  return 0;
}

// These two give the end of what they have copied.
uint64_t copyString(const Call& call) {
  const std::string text = call.text(1);
  return call.putString(call[0], text) + text.size();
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
  call.putString(end, call.text(1, limit));
  return call[0];
}

uint64_t duplicate(const Call& call, uint64_t limit) {
  const std::string text = call.text(0, limit);
  return call.putString(call.allocate(text.size() + 1), text);
}

// It gives the token and the place to go on from, and reads no further. For `strsep`, that is 0 at the string's end.
std::pair<uint64_t, uint64_t> cutToken(const Call& call, uint64_t start, bool skipsEmpty) {
  const std::string separators = call.text(1);
  for (uint64_t place = start;; ++place) {
    call.machine.spend(1);
    const char letter = call.machine.readByte(place, Need::Library);
    if (letter == 0) {
      return {skipsEmpty && place == start ? 0 : start, skipsEmpty ? place : 0};
    }
    if (separators.find(letter) != std::string::npos) {
      if (!skipsEmpty || place != start) {
        return {start, call.fill(place, 1, 0) + 1};
      }
      ++start;
    }
  }
}

uint64_t takeToken(const Call& call) {
  uint64_t& rest = call.machine.process.restOfTokens;
  const auto [token, after] = cutToken(call, call[0] != 0 ? call[0] : rest, true);
  rest = after;
  return token;
}

uint64_t takeTokenWithOwnState(const Call& call) {
  const auto [token, after] =
      cutToken(call, call[0] != 0 ? call[0] : call.machine.readNumber(call[2], kPointer, Need::Address), true);
  call.machine.writeNumber(call[2], kPointer, after);
  return token;
}

uint64_t takeField(const Call& call) {
  const uint64_t start = call.machine.readNumber(call[0], kPointer, Need::Address);
  if (start != 0) {
    call.machine.writeNumber(call[0], kPointer, cutToken(call, start, false).second);
  }
  return start;
}

uint64_t copyUntilByte(const Call& call) {
  for (uint64_t index = 0; index < call[3]; ++index) {
    call.machine.spend(1);
    const char letter = call.machine.readByte(call[1] + index, Need::Library);
    call.fill(call[0] + index, 1, static_cast<uint8_t>(letter));
    if (letter == call.letter(2)) {
      return call[0] + index + 1;
    }
  }
  return 0;
}

uint64_t copyIfItFits(const Call& call) {
  const std::string text = call.text(1);
  if (text.size() < call[2]) {
    call.putString(call[0], text);
  }
  return text.size();
}

std::string inLowerCase(std::string text) {
  for (char& letter : text) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
  }
  return text;
}

uint64_t findIgnoringCase(const Call& call) {
  return found(call[0], inLowerCase(call.text(0)).find(inLowerCase(call.text(1))));
}

uint64_t findBytes(const Call& call) {
  return found(call[0], call.bytes(call[0], call[1], Need::Library).find(call.bytes(call[2], call[3], Need::Library)));
}

uint64_t describeError(const Call& call) {
  return call.putString(call.machine.libraryObject(LibraryObject::ErrorText, 64), describeErrorNumber(call.integer(0)));
}

constexpr Entry kStringFunctions[] = {
    {"memcmp", [](const Call& call) { return compare(call, call[2], false); }},
    {"memchr", findByte},
    {"strlen", [](const Call& call) -> uint64_t { return call.text(0).size(); }},
    {"strnlen", [](const Call& call) -> uint64_t { return call.text(0, call[1]).size(); }},
    {"strcmp,strcoll", [](const Call& call) { return compare(call, UINT64_MAX, true); }},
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
    {"strcasestr", findIgnoringCase},
    {"memmem", findBytes},
    {"memrchr",
     [](const Call& call) {
       return found(call[0], call.bytes(call[0], call[2], Need::Library).rfind(call.letter(1)));
     }},
    {"memccpy", copyUntilByte},
    {"strxfrm", copyIfItFits},
    {"strcasecmp", [](const Call& call) { return compareIgnoringCase(call, UINT64_MAX); }},
    {"strncasecmp", [](const Call& call) { return compareIgnoringCase(call, call[2]); }},
    {"strtok", takeToken},
    {"strtok_r", takeTokenWithOwnState},
    {"strsep", takeField},
    {"strerror", describeError},
};

}  // namespace

std::span<const Entry> stringFunctions() {
  return kStringFunctions;
}

}  // namespace passlens::interpreter
