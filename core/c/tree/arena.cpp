#include "core/c/tree/arena.h"

#include <algorithm>
#include <charconv>

#include "core/support/bytes.h"

namespace passlens::c {

namespace {

char* put(char* place, std::string_view text) {
  copyBytes(place, text.data(), text.size());
  return place + text.size();
}

size_t mostFilledBytes(std::string_view pattern, Fillers fillers) {
  size_t bytes = pattern.size();
  for (const Filler& filler : fillers) {
    bytes += filler.mostBytes();
  }
  return bytes;
}

char* putFilled(char* place, std::string_view pattern, Fillers fillers) {
  const char* next = pattern.data();
  for (const Filler& filler : fillers) {
    while (next[0] != '{' || next[1] != '}') {
      *place++ = *next++;
    }
    place = filler.putAt(place);
    next += 2;
  }
  return put(place, pattern.substr(static_cast<size_t>(next - pattern.data())));
}

}  // namespace

char* Filler::putAt(char* place) const {
  if (size_ == kPair) {
    place = put(place, pair_->type);
    *place = ' ';
    return put(place + 1, pair_->text);
  }
  if (size_ != kNumber) {
    return put(place, {text_, size_});
  }
  if (number_ >= 0 && number_ < 10) {
    *place = static_cast<char>('0' + number_);
    return place + 1;
  }
  return std::to_chars(place, place + kMostDigits, number_).ptr;
}

void appendFilled(std::string& output, std::string_view pattern, Fillers fillers) {
  char buffer[256];
  if (const size_t most = mostFilledBytes(pattern, fillers); most > sizeof buffer) {
    output.resize(output.size() + most);
    output.resize(static_cast<size_t>(putFilled(&output[output.size() - most], pattern, fillers) - output.data()));
  } else {
    output.append(buffer, static_cast<size_t>(putFilled(buffer, pattern, fillers) - buffer));
  }
}

std::string filled(std::string_view pattern, Fillers fillers) {
  std::string text;
  appendFilled(text, pattern, fillers);
  return text;
}

std::string_view Arena::fill(std::string_view pattern, Fillers fillers) {
  if (const size_t most = mostFilledBytes(pattern, fillers) + kGrain; most > freeBytes_) {
    addChunk(most);
  }
  const auto size = static_cast<size_t>(putFilled(free_, pattern, fillers) - free_);
  return {static_cast<const char*>(allocate(size)), size};
}

void Arena::addChunk(size_t leastBytes) {
  constexpr size_t kChunkBytes = 64 << 10;
  freeBytes_ = std::max(leastBytes, kChunkBytes);
  free_ = chunks_.emplace_back(new char[freeBytes_]).get();
}

}  // namespace passlens::c
