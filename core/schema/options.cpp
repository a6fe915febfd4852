#include "core/schema/options.h"

#include <algorithm>

#include "core/support/diagnostics.h"
#include "core/support/spelling.h"
#include "core/support/text.h"

namespace passlens {
namespace {

constexpr size_t kMostListed = 8;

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

  void set(const OptionSpelling& spelling, std::vector<std::string>& field) const {
    field.emplace_back(valueFor(spelling));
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

EncodedOptions::EncodedOptions(std::string_view words) {
  while (!words.empty()) {
    PASSLENS_CHECK(setOption(compile, run, takeUntil(words, '\0'), [&] { return takeUntil(words, '\0'); }));
  }
}

std::string quoted(std::string_view text) {
  return "'" + std::string(text) + "'";
}

void failUnknown(std::string_view kind, std::string_view word, std::span<const std::string_view> known) {
  std::string advice;
  if (const std::string_view nearest = nearestWord(word, known); !nearest.empty()) {
    advice = "; did you mean " + quoted(nearest) + "?";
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
