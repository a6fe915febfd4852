#include "core/pipeline/names/lookup.h"

#include <algorithm>
#include <vector>

#include "core/pipeline/names/demangle.h"
#include "core/pipeline/options.h"

namespace passlens {
namespace {

constexpr size_t kMostListed = 8;

// In rising order. An ending leaves out scopes.
enum class Fit : uint8_t { None, Ending, SignatureEnding, Whole, Signature };

// Demanglers differ in their spaces.
std::string withoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

Fit findFit(const std::string& word, const SourceName& name) {
  if (word == withoutSpaces(name.signature()) && !name.parameters.empty()) {
    return Fit::Signature;
  }
  const std::string ending = word.starts_with("::") ? word : "::" + word;
  const std::string rest = name.parameters + name.qualifiers;
  Fit fit = name.isCutShort && word.find(withoutSpaces(name.full) + "(") != std::string::npos ? Fit::Ending : Fit::None;
  for (const std::string& start : {name.bare, name.full}) {
    for (const std::string& end : {std::string(), name.parameters, rest}) {
      const std::string form = "::" + withoutSpaces(start + end);
      const bool isSignature = !end.empty() && end == rest;
      if (form == ending) {
        fit = std::max(fit, isSignature ? Fit::Signature : Fit::Whole);
      } else if (form.ends_with(ending)) {
        fit = std::max(fit, isSignature ? Fit::SignatureEnding : Fit::Ending);
      }
    }
  }
  return fit;
}

SourceName sourceNameOf(std::string_view symbol) {
  // A symbol that starts with the byte 1 is exactly as the rest has it, which on Apple's systems has one more
  // underscore.
  symbol.remove_prefix(symbol.starts_with("\1__Z") ? 2 : 0);
  std::optional<SourceName> name = demangleRust(symbol);
  name = name ? name : demangleCpp(symbol);
  return name.value_or(SourceName{std::string(symbol), std::string(symbol)});
}

}  // namespace

size_t findSymbol(std::string_view kind, std::string_view word, std::span<const std::string_view> symbols) {
  const std::string_view plain = word.substr(word.starts_with('@') ? 1 : 0);
  for (const std::string_view exact : {word, plain}) {
    if (const auto found = std::find(symbols.begin(), symbols.end(), exact); found != symbols.end()) {
      return static_cast<size_t>(found - symbols.begin());
    }
  }
  const std::string wanted = withoutSpaces(std::string(plain));
  std::vector<std::string> bareNames;
  std::vector<size_t> best;
  Fit bestFit = Fit::Ending;
  for (size_t index = 0; index < symbols.size(); ++index) {
    SourceName name = sourceNameOf(symbols[index]);
    if (const Fit fit = findFit(wanted, name); fit >= bestFit) {
      best.resize(fit > bestFit ? 0 : best.size());
      best.push_back(index);
      bestFit = fit;
    }
    if (bareNames.empty() || bareNames.back() != name.bare) {
      bareNames.push_back(std::move(name.bare));
    }
  }
  if (best.empty()) {
    // A mistyped word may be near a symbol, a name, or a name without its scopes.
    const bool isSymbol = plain.starts_with("_Z") || plain.starts_with("_R");
    std::vector<std::string_view> known(symbols.begin(),
                                        symbols.begin() + static_cast<ptrdiff_t>(isSymbol ? symbols.size() : 0));
    for (const std::string_view name : std::span(bareNames).first(isSymbol ? 0 : bareNames.size())) {
      known.push_back(plain.find("::") == std::string_view::npos ? name.substr(name.rfind(':') + 1) : name);
    }
    failUnknown(kind, word, known);
  }
  if (best.size() > 1) {
    std::string message = quoted(word) + " names " + std::to_string(best.size()) + " " + std::string(kind) +
                          "s; give the signature or the symbol of one:";
    for (const size_t index : std::span(best).first(std::min(best.size(), kMostListed))) {
      message.append("\n  ").append(sourceNameOf(symbols[index]).signature()).append("  @").append(symbols[index]);
    }
    throw OptionError{
        message + (best.size() > kMostListed ? "\n  and " + std::to_string(best.size() - kMostListed) + " more" : "")};
  }
  return best[0];
}

}  // namespace passlens
