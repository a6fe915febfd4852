// Strings of `wchar_t`, in the C locale.
#include "core/interpret/library/call.h"

namespace passlens::interpreter {
namespace {

TypeId wideType(const Call& call) {
  return call.machine.types.integer(call.machine.module.platform.wideCharacterBits);
}

uint64_t placeOfLetter(const Call& call, size_t index) {
  return call[0] + (index * call.machine.layout.storeSize(wideType(call)));
}

// With its closing zero.
std::u32string wideText(const Call& call, size_t argument) {
  std::u32string text;
  for (uint64_t place = call[argument]; !text.ends_with(U'\0');
       place += call.machine.layout.storeSize(wideType(call))) {
    call.machine.spend(1);
    text += static_cast<char32_t>(call.machine.readNumber(place, wideType(call), Need::Library));
  }
  return text;
}

uint64_t putWideText(const Call& call, size_t start, const std::u32string& text) {
  for (size_t index = 0; index < text.size(); ++index) {
    call.machine.writeNumber(placeOfLetter(call, start + index), wideType(call), text[index]);
  }
  return call[0];
}

uint64_t compareWide(const Call& call) {
  return std::clamp(wideText(call, 0).compare(wideText(call, 1)), -1, 1);
}

uint64_t findWideLetter(const Call& call) {
  const size_t index = wideText(call, 0).find(static_cast<char32_t>(call[1]));
  return index == std::u32string::npos ? 0 : placeOfLetter(call, index);
}

uint64_t widen(const Call& call) {
  const std::string text = call.text(1) + '\0';
  if (std::ranges::any_of(text, [](char letter) { return static_cast<uint8_t>(letter) >= 0x80; })) {
    throw Stop{Ending::Unsupported, "the interpreter's mbstowcs takes only ASCII"};
  }
  const auto count = static_cast<size_t>(call[0] == 0 ? 0 : std::min<uint64_t>(call[2], text.size()));
  putWideText(call, 0, std::u32string(text.begin(), text.begin() + static_cast<ptrdiff_t>(count)));
  return call[0] == 0 ? text.size() - 1 : std::min(count, text.size() - 1);
}

constexpr Entry kWideFunctions[] = {
    {"wcslen", [](const Call& call) -> uint64_t { return wideText(call, 0).size() - 1; }},
    {"wcscpy", [](const Call& call) { return putWideText(call, 0, wideText(call, 1)); }},
    {"wcscat", [](const Call& call) { return putWideText(call, wideText(call, 0).size() - 1, wideText(call, 1)); }},
    {"wcscmp", compareWide},
    {"wcschr", findWideLetter},
    {"mbstowcs", widen},
};

}  // namespace

std::span<const Entry> wideFunctions() {
  return kWideFunctions;
}

}  // namespace passlens::interpreter
