// libFuzzer's own mutations seldom leave text that parses. These work on lines and words, so that many inputs get past
// the reader and reach what lies behind it.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/fuzz/fuzzer.h"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

namespace {

using Pieces = std::vector<std::string_view>;

bool isWordLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("%@_-$#!").find(letter) != std::string_view::npos;
}

// Runs of letters that `belongs` takes, with each other letter as a piece of its own.
template <typename Belongs>
Pieces split(std::string_view text, Belongs belongs) {
  Pieces pieces;
  while (!text.empty()) {
    const auto run = static_cast<size_t>(std::find_if_not(text.begin(), text.end(), belongs) - text.begin());
    pieces.push_back(text.substr(0, std::max<size_t>(run, 1)));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  size_t below(size_t limit) { return random_() % limit; }

  Pieces changeLine(std::string_view text) {
    Pieces lines = split(text, [](char letter) { return letter != '\n'; });
    std::string_view& line = lines[below(lines.size())];
    std::string_view& other = lines[below(lines.size())];
    const size_t kind = below(3);
    if (kind == 0) {
      std::swap(line, other);
    } else {
      line = kind == 1 ? other : "\n";
    }
    return lines;
  }

  // In one place or in all, for another of its family or another that starts alike.
  Pieces changeWord(std::string_view text) {
    constexpr int kTries = 20;
    Pieces words = split(text, isWordLetter);
    for (int attempt = 0; attempt < kTries; ++attempt) {
      std::string_view& word = words[below(words.size())];
      const std::string_view replacement = isWordLetter(word[0]) ? findLike(word, words) : word;
      if (replacement == word) {
        continue;
      }
      const std::string_view old = std::exchange(word, replacement);
      if (below(3) == 0) {
        std::replace(words.begin(), words.end(), old, replacement);
      }
      break;
    }
    return words;
  }

 private:
  std::string_view findLike(std::string_view word, const Pieces& words) {
    const bool isNumber = std::isdigit(static_cast<unsigned char>(word[0])) != 0 || word[0] == '-';
    for (const std::string_view family : wordFamilies()) {
      Pieces members = split(family, [](char letter) { return letter != '|'; });
      std::erase(members, "|");
      if (std::find(members.begin(), members.end(), isNumber ? "0" : word) != members.end()) {
        return members[below(members.size())];
      }
    }
    constexpr int kTries = 30;
    for (int attempt = 0; attempt < kTries && std::isalpha(static_cast<unsigned char>(word[0])) == 0; ++attempt) {
      if (const std::string_view other = words[below(words.size())]; other[0] == word[0]) {
        return other;
      }
    }
    return word;
  }

  std::minstd_rand random_;
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  Mutator mutator(seed);
  const size_t kind = mutator.below(10);
  if (size == 0 || kind < 2) {
    return LLVMFuzzerMutate(data, size, room);
  }
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::string changed;
  for (const std::string_view piece : kind < 4 ? mutator.changeLine(text) : mutator.changeWord(text)) {
    changed += piece;
  }
  changed.resize(std::min(changed.size(), room));
  std::copy(changed.begin(), changed.end(), data);
  return changed.size();
}
