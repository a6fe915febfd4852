// Finds a function of the library by any name that a system's headers leave for it.
#include "core/interpret/library/call.h"

#include "core/interpret/machine/watcher.h"
#include "core/ir/library_table.h"
#include "core/support/text.h"

namespace passlens::interpreter {
namespace {

class EntryIndex {
 public:
  EntryIndex() {
    for (const std::span<const Entry> table :
         {memoryFunctions(), stringFunctions(), characterFunctions(), numberFunctions(), complexFunctions(),
          streamFunctions(), wideFunctions(), processFunctions(), clockFunctions(), calendarFunctions(),
          cppFunctions()}) {
      for (const Entry& entry : table) {
        for (std::string_view names = entry.names; !names.empty();) {
          entries_.grownTo(names_.intern(takeUntil(names, ','))) = &entry;
        }
      }
    }
  }

  const Entry* find(std::string_view name) const { return entries_.lookup(names_.find(name)); }

 private:
  StringPool names_;
  IdVector<StringId, const Entry*> entries_;
};

const Entry* findEntry(std::string_view name) {
  static const EntryIndex index;
  if (const Entry* entry = index.find(name)) {
    return entry;
  }
  // Apple's headers give labels such as "\01_fputs$UNIX2003".
  dropPrefix(name, "\001_");
  name = takeUntil(name, '$');
  if (name.ends_with("_unlocked")) {
    name = name.substr(0, name.rfind('_'));
  }
  if (const LibraryEntry* known = findLibraryEntry(name)) {
    name = known->plainName();
  } else if (!dropPrefix(name, "__isoc99_") && !dropPrefix(name, "__isoc23_")) {
    dropPrefix(name, "_IO_");
  }
  return index.find(name);
}

// What `_FORTIFY_SOURCE` calls: a plain function with more arguments, from `firstAdded` on. The last that is added is
// the room at the destination, if there is one.
struct Fortified {
  std::string_view name;
  uint8_t firstAdded;
  uint8_t addedCount;
  // The argument that says how much is written, or one of the two below.
  uint8_t length;
};

// The string that the destination then holds.
constexpr uint8_t kWholeString = 0;
// There is no destination, or the bounds of its object are check enough.
constexpr uint8_t kUnchecked = 255;

constexpr Fortified kFortified[] = {{"memcpy", 3, 1, 2},
                                    {"memmove", 3, 1, 2},
                                    {"mempcpy", 3, 1, 2},
                                    {"memset", 3, 1, 2},
                                    {"strncpy", 3, 1, 2},
                                    {"stpncpy", 3, 1, 2},
                                    {"strcpy", 2, 1, kWholeString},
                                    {"stpcpy", 2, 1, kWholeString},
                                    {"strcat", 2, 1, kWholeString},
                                    {"strncat", 3, 1, kWholeString},
                                    {"sprintf", 1, 2, kWholeString},
                                    {"vsprintf", 1, 2, kWholeString},
                                    {"snprintf", 2, 2, 1},
                                    {"vsnprintf", 2, 2, 1},
                                    {"printf", 0, 1, kUnchecked},
                                    {"vprintf", 0, 1, kUnchecked},
                                    {"fprintf", 1, 1, kUnchecked},
                                    {"vfprintf", 1, 1, kUnchecked},
                                    {"fgets", 1, 1, kUnchecked},
                                    {"fread", 1, 1, kUnchecked},
                                    {"read", 3, 1, 2}};

void callFortified(const Call& call, const Fortified& function) {
  const size_t end = function.firstAdded + function.addedCount;
  const uint64_t room = call[end - 1];
  const auto check = [&](uint64_t length) {
    if (length > room) {
      throw Stop{Ending::Trapped, "the program aborts, since " + std::string(function.name) + " overflows its buffer"};
    }
  };
  if (function.length != kWholeString && function.length != kUnchecked) {
    check(call[function.length]);
  }
  std::vector<Datum> plain(call.arguments.begin(), call.arguments.begin() + function.firstAdded);
  plain.insert(plain.end(), call.arguments.begin() + static_cast<ptrdiff_t>(end), call.arguments.end());
  call.machine.callLibrary(function.name, call.result, plain, call.out);
  if (function.length == kWholeString) {
    check(call.text(0).size() + 1);
  }
}

}  // namespace

const Scalar& Call::scalar(size_t index) const {
  if (index >= arguments.size() || arguments[index].count != 1) {
    failUndefined("a function of the C library lacks an argument");
  }
  return arguments[index][0];
}

double Call::real(size_t index) const {
  const uint64_t bits = (*this)[index];
  const TypeId type = arguments[index].type;
  if (type != kFloat && type != kDouble) {
    failUndefined("a function of the C library is given another type in the place of a float");
  }
  return floatToDouble(formatOf(type), {machine.bitsOf(type), bits});
}

std::string Call::bytes(uint64_t address, uint64_t count, Need need) const {
  std::string text(machine.memory.access(address, count, false).size(), '\0');
  machine.spend(text.size() / 16);
  for (size_t index = 0; index < text.size(); ++index) {
    text[index] = machine.readByte(address + index, need);
  }
  return text;
}

FloatFormat Call::resultFormat() const {
  if (!TypeStore::isFloat(result)) {
    failUndefined("a function of the C library gives a float, and its call takes another type");
  }
  return formatOf(result);
}

uint64_t Call::giveFloat(const WideInteger& bits) const {
  out.push_back({bits});
  return 0;
}

uint64_t Call::givePair(TypeId type, const WideInteger& first, const WideInteger& second) const {
  const size_t depth = machine.memory.stackDepth();
  const uint64_t bytes = machine.layout.allocationSize(type);
  const uint64_t place = result == kVoid
                             ? (*this)[0]
                             : machine.memory.allocate(std::max(2 * bytes, machine.layout.allocationSize(result)), 16,
                                                       Storage::Stack, kNoSite);
  const Scalar parts[] = {{first}, {second}};
  machine.write(place, {type, &parts[0], 1});
  machine.write(place + bytes, {type, &parts[1], 1});
  if (result != kVoid) {
    machine.read(place, result, out);
  }
  machine.memory.popStack(depth);
  return 0;
}

uint64_t Call::fill(uint64_t address, uint64_t bytes, Cell cell) const {
  const std::span<Cell> cells = machine.memory.access(address, bytes, true);
  machine.spend(cells.size() / 64);
  std::fill(cells.begin(), cells.end(), cell);
  return address;
}

uint64_t Call::putString(uint64_t address, const std::string& text) const {
  machine.writeBytes(address, {text.c_str(), text.size() + 1});
  return address;
}

void Call::noteEffect() const {
  if (machine.watcher != nullptr) {
    machine.watcher->noteOutput();
  }
}

// Its site is no global's, so that it shifts no other object.
uint64_t Machine::libraryObject(LibraryObject which, uint64_t bytes) {
  uint64_t& address = process.objects[static_cast<size_t>(which)];
  if (address == 0) {
    address = memory.allocate(bytes, 16, Storage::Variable, kNoSite - 1 - static_cast<uint32_t>(which));
  }
  return address;
}

void Machine::setErrno(uint32_t error) {
  // No attribute is taken to rule out `errno`.
  if (watcher != nullptr) {
    watcher->pause();
  }
  writeNumber(libraryObject(LibraryObject::Errno, 4), kI32, error);
}

bool Machine::callLibrary(std::string_view name, TypeId result, Data arguments, Scalars& out) {
  const bool isPlain = result == kVoid || types.isInteger(result) || types.isPointer(result);
  const Call call{*this, arguments, result, out};
  if (const Entry* entry = findEntry(name); entry != nullptr && (isPlain || entry->givesOther)) {
    const uint64_t value = entry->run(call);
    if (isPlain && result != kVoid && out.empty()) {
      out.push_back(pack(PartlyDefined::masked({bitsOf(result), value}, {bitsOf(result), call.undefinedResult})));
    }
    return true;
  }
  for (const Fortified& function : kFortified) {
    if (isPlain && name.starts_with("__") && name.ends_with("_chk") &&
        name.substr(2, name.size() - 6) == function.name) {
      callFortified(call, function);
      return true;
    }
  }
  return false;
}

}  // namespace passlens::interpreter
