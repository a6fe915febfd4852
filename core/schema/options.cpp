#include "core/schema/options.h"

#include <algorithm>
#include <vector>

#include "core/support/text.h"

namespace passlens {
namespace {

constexpr size_t kMostListed = 8;
// Comparing takes the product of the lengths, and nobody types a longer name.
constexpr size_t kLongestCompared = 80;

// Swapping two neighbours counts as one edit.
size_t editDistance(std::string_view left, std::string_view right) {
  const size_t width = right.size() + 1;
  std::vector<size_t> distances((left.size() + 1) * width);
  const auto at = [&](size_t row, size_t column) -> size_t& { return distances[(row * width) + column]; };
  for (size_t row = 0; row <= left.size(); ++row) {
    for (size_t column = 0; column < width; ++column) {
      size_t& best = at(row, column);
      best = row + column;
      if (row > 0 && column > 0) {
        const size_t replace = at(row - 1, column - 1) + (left[row - 1] == right[column - 1] ? 0 : 1);
        best = std::min({replace, at(row - 1, column) + 1, at(row, column - 1) + 1});
      }
      if (row > 1 && column > 1 && left[row - 1] == right[column - 2] && left[row - 2] == right[column - 1]) {
        best = std::min(best, at(row - 2, column - 2) + 1);
      }
    }
  }
  return distances.back();
}

class OptionSetter {
 public:
  OptionSetter(std::string_view name, const std::function<std::string_view()>& takeValue, bool& isFound)
      : name_(name), takeValue_(takeValue), isFound_(isFound) {}

  template <typename Field>
  [[gnu::noinline]] void operator()(const OptionSpelling& spelling, Field& field) const {
    if (spelling.name == name_) {
      isFound_ = true;
      set(spelling, field);
    }
  }

 private:
  std::string_view valueFor(const OptionSpelling& spelling) const {
    return spelling.fixedValue != nullptr ? spelling.fixedValue : takeValue_();
  }

  static void set(const OptionSpelling& /*spelling*/, bool& field) { field = true; }

  void set(const OptionSpelling& spelling, std::string& field) const {
    field = spelling.isList && !field.empty() ? field + "," : "";
    field += valueFor(spelling);
  }

  void set(const OptionSpelling& spelling, uint32_t& field) const {
    const std::optional<uint32_t> number = wholeNumber(valueFor(spelling));
    if (!number) {
      throw OptionError{quoted(name_) + " needs a whole number"};
    }
    field = *number;
  }

  template <typename Value>
  void set(const OptionSpelling& spelling, std::optional<Value>& field) const {
    set(spelling, field.emplace());
  }

  std::string_view name_;
  const std::function<std::string_view()>& takeValue_;
  bool& isFound_;
};

}  // namespace

bool setOption(CompileOptions& options, RunSettings& settings, std::string_view name,
               const std::function<std::string_view()>& takeValue) {
  bool isFound = false;
  options.forEachSpelling(OptionSetter(name, takeValue, isFound));
  settings.forEachSpelling(OptionSetter(name, takeValue, isFound));
  return isFound;
}

std::string quoted(std::string_view text) {
  return "'" + std::string(text) + "'";
}

void failUnknown(std::string_view kind, std::string_view word, std::span<const std::string_view> known) {
  std::string advice;
  size_t bestDistance = ((word.size() + 2) / 3) + 1;
  for (const std::string_view candidate : known) {
    const bool isComparable = std::max(word.size(), candidate.size()) <= kLongestCompared;
    const size_t distance = isComparable ? editDistance(word, candidate) : bestDistance;
    if (distance < bestDistance) {
      bestDistance = distance;
      advice = "; did you mean " + quoted(candidate) + "?";
    }
  }
  if (advice.empty() && known.size() <= kMostListed) {
    for (const std::string_view candidate : known) {
      advice += (advice.empty() ? "; choose from " : ", ") + quoted(candidate);
    }
  }
  throw OptionError{"unknown " + std::string(kind) + " " + quoted(word) + advice};
}

size_t findSymbol(std::string_view kind, std::string_view word, std::span<const std::string_view> symbols,
                  NameLookup lookUpName) {
  for (const std::string_view exact : {word, word.substr(word.starts_with('@') ? 1 : 0)}) {
    if (const auto found = std::find(symbols.begin(), symbols.end(), exact); found != symbols.end()) {
      return static_cast<size_t>(found - symbols.begin());
    }
  }
  if (lookUpName == nullptr) {
    failUnknown(kind, word, symbols);
  }
  return lookUpName(kind, word, symbols);
}

}  // namespace passlens
