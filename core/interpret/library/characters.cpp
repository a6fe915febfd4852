// <ctype.h> in the C locale, with the tables that glibc's and Apple's headers read in place.
#include "core/interpret/library/call.h"

namespace passlens::interpreter {
namespace {

enum class LetterClass : uint8_t {
  Upper,
  Lower,
  Alphabetic,
  Digit,
  Hexadecimal,
  Space,
  Printable,
  Graphic,
  Blank,
  Control,
  Punctuation,
  Alphanumeric
};

// A bit for each class.
uint32_t classesOf(int letter) {
  const bool isUpper = letter >= 'A' && letter <= 'Z';
  const bool isLower = letter >= 'a' && letter <= 'z';
  const bool isDigit = letter >= '0' && letter <= '9';
  const bool isGraphic = letter > ' ' && letter < 0x7f;
  const bool isAlphanumeric = isUpper || isLower || isDigit;
  uint32_t classes = 0;
  uint32_t bit = 1;
  for (const bool holds :
       {isUpper, isLower, isUpper || isLower, isDigit, isAlphanumeric && digitOf(letter) < 16, isSpaceLetter(letter),
        isGraphic || letter == ' ', isGraphic, letter == ' ' || letter == '\t',
        (letter >= 0 && letter < ' ') || letter == 0x7f, isGraphic && !isAlphanumeric, isAlphanumeric}) {
    classes |= holds ? bit : 0;
    bit *= 2;
  }
  return classes;
}

// glibc has the two bytes in the other order.
uint32_t asGlibcMask(uint32_t classes) {
  return ((classes & 0xff) << 8) | (classes >> 8);
}

uint32_t appleMaskOf(int letter) {
  constexpr uint32_t kBits[] = {0x8000, 0x1000, 0x100, 0x400, 0x10000, 0x4000, 0x40000, 0x800, 0x20000, 0x200, 0x2000};
  uint32_t mask = 0;
  for (size_t index = 0; index < std::size(kBits); ++index) {
    mask |= (classesOf(letter) >> index & 1) * kBits[index];
  }
  return mask;
}

uint32_t lowered(int letter) {
  return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter < -1 && letter >= -128 ? letter + 256 : letter;
}

uint32_t raised(int letter) {
  return letter >= 'a' && letter <= 'z' ? letter - 32 : letter < -1 && letter >= -128 ? letter + 256 : letter;
}

void setCells(std::vector<Cell>& cells, uint64_t offset, uint32_t bytes, uint64_t value) {
  for (uint32_t index = 0; index < bytes; ++index) {
    cells[static_cast<size_t>(offset) + index] = (value >> (8 * index)) & 0xff;
  }
}

// The address of a pointer to the entry for 0, in a table from -128 to 255 that lies behind it.
uint64_t letterTable(Machine& machine, LibraryObject which, uint32_t entryBytes, uint32_t (*entryOf)(int)) {
  const bool isMade = machine.process.objects[static_cast<size_t>(which)] != 0;
  const uint64_t zero = 8 + (uint64_t{128} * entryBytes);
  const uint64_t address = machine.libraryObject(which, zero + (uint64_t{256} * entryBytes));
  if (!isMade) {
    Object& object = *machine.memory.find(address);
    object.storage = Storage::Constant;
    setCells(object.cells, 0, 8, address + zero);
    for (int letter = -128; letter < 256; ++letter) {
      setCells(object.cells, zero + (int64_t{letter} * entryBytes), entryBytes, entryOf(letter));
    }
  }
  return address;
}

template <LetterClass Class>
uint64_t isOfClass(const Call& call) {
  const uint32_t mask = asGlibcMask(classesOf(call.integer(0)) & (1U << static_cast<uint32_t>(Class)));
  // A pass may make this one a comparison, which gives 1.
  return Class == LetterClass::Digit && call.machine.choices.pick(Choice::Order, 2) == 1 ? std::min(mask, 1U) : mask;
}

constexpr Entry kCharacterFunctions[] = {
    {"isupper", isOfClass<LetterClass::Upper>},
    {"islower", isOfClass<LetterClass::Lower>},
    {"isalpha", isOfClass<LetterClass::Alphabetic>},
    {"isdigit", isOfClass<LetterClass::Digit>},
    {"isxdigit", isOfClass<LetterClass::Hexadecimal>},
    {"isspace", isOfClass<LetterClass::Space>},
    {"isprint", isOfClass<LetterClass::Printable>},
    {"isgraph", isOfClass<LetterClass::Graphic>},
    {"isblank", isOfClass<LetterClass::Blank>},
    {"iscntrl", isOfClass<LetterClass::Control>},
    {"ispunct", isOfClass<LetterClass::Punctuation>},
    {"isalnum", isOfClass<LetterClass::Alphanumeric>},
    {"isascii", [](const Call& call) -> uint64_t { return call[0] < 0x80 ? 1 : 0; }},
    {"toascii", [](const Call& call) { return call[0] & 0x7f; }},
    {"tolower,__tolower", [](const Call& call) -> uint64_t { return lowered(call.integer(0)); }},
    {"toupper,__toupper", [](const Call& call) -> uint64_t { return raised(call.integer(0)); }},
    {"__ctype_b_loc",
     [](const Call& call) {
       return letterTable(call.machine, LibraryObject::Classes, 2,
                          [](int letter) { return asGlibcMask(classesOf(letter)); });
     }},
    {"__ctype_tolower_loc",
     [](const Call& call) { return letterTable(call.machine, LibraryObject::LowerCase, 4, lowered); }},
    {"__ctype_toupper_loc",
     [](const Call& call) { return letterTable(call.machine, LibraryObject::UpperCase, 4, raised); }},
    {"__maskrune", [](const Call& call) { return appleMaskOf(call.integer(0)) & call[1]; }},
};

}  // namespace

std::span<const Entry> characterFunctions() {
  return kCharacterFunctions;
}

uint64_t Machine::placeLibraryVariable(GlobalId global) {
  const uint32_t pointerBytes = layout.pointerBits() / 8;
  if (const uint64_t stream = streamOfVariable(module.name(global))) {
    const uint64_t address = memory.allocate(pointerBytes, pointerBytes, Storage::Variable, global.index);
    setCells(memory.find(address)->cells, 0, pointerBytes, stream);
    return address;
  }
  if (module.name(global) != "_DefaultRuneLocale") {
    return 0;
  }
  // The classes follow two names of 40 bytes in all, two pointers and a character.
  const uint64_t first = 40 + (uint64_t{2} * pointerBytes) + 4;
  const uint64_t address = memory.allocate(first + (uint64_t{256} * 4), pointerBytes, Storage::Constant, global.index);
  for (int letter = 0; letter < 256; ++letter) {
    setCells(memory.find(address)->cells, first + (uint64_t{4} * letter), 4, appleMaskOf(letter));
  }
  return address;
}

}  // namespace passlens::interpreter
