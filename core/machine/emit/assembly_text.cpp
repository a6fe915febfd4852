#include "core/machine/emit/assembly_text.h"

#include "core/support/bytes.h"

namespace passlens {

namespace {

// Most of what is written is as short as a register's name.
constexpr size_t kLongestWord = 3;

template <uint32_t kBase>
void writeDigits(AssemblyText& out, uint64_t number) {
  if (number < kBase * kBase) {
    if (number >= kBase) {
      out << "0123456789abcdef"[static_cast<uint32_t>(number) / kBase];
    }
    out << "0123456789abcdef"[static_cast<uint32_t>(number) % kBase];
    return;
  }
  char digits[20];
  size_t first = sizeof(digits);
  do {
    digits[--first] = "0123456789abcdef"[number % kBase];
    number /= kBase;
  } while (number != 0);
  out << std::string_view(digits + first, sizeof(digits) - first);
}

}  // namespace

AssemblyText& AssemblyText::operator<<(std::string_view text) {
  char* place = claim(text.size());
  if (text.size() > kLongestWord) {
    copyBytes(place, text.data(), text.size());
  } else if (!text.empty()) {
    place[0] = text[0];
    place[text.size() / 2] = text[text.size() / 2];
    place[text.size() - 1] = text.back();
  }
  return *this;
}

AssemblyText& AssemblyText::operator<<(int64_t number) {
  if (number < 0) {
    *this << '-';
  }
  writeDigits<10>(*this, number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number));
  return *this;
}

void AssemblyText::writeAddend(int64_t number, std::string_view plus, std::string_view minus) {
  if (number != 0) {
    *this << (number < 0 ? minus : plus);
    writeDigits<10>(*this, number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number));
  }
}

void AssemblyText::writeHex(uint64_t number) {
  *this << "0x";
  writeDigits<16>(*this, number);
}

void AssemblyText::writeString(std::string_view bytes) {
  *this << '"';
  for (const char character : bytes) {
    const auto byte = static_cast<uint8_t>(character);
    if (character == '\n') {
      *this << "\\n";
    } else if (character == '"' || character == '\\') {
      *this << '\\' << character;
    } else if (byte >= ' ' && byte <= '~') {
      *this << character;
    } else {
      *this << '\\' << (byte >> 6) << ((byte >> 3) & 7) << (byte & 7);
    }
  }
  *this << '"';
}

void AssemblyText::clear() {
  size_ = 0;
  lines_.clear();
  instructions_.clear();
}

void AssemblyText::grow(size_t count) {
  buffer_.resize((size_ + count + 256) * 2);
}

}  // namespace passlens
