#include "core/interpret/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/ir/constant_folding.h"

namespace passlens {
namespace {

using interpreter::PartlyDefined;
using Runs = std::span<const Execution>;

// One part of the outcome, in each run that has it.
template <typename Part>
struct Sides {
  std::vector<Part> before;
  std::vector<Part> after;

  template <typename Convert>
  auto map(Convert convert) const {
    Sides<decltype(convert(before[0]))> converted;
    for (const Part& part : before) {
      converted.before.push_back(convert(part));
    }
    for (const Part& part : after) {
      converted.after.push_back(convert(part));
    }
    return converted;
  }

  bool meet() const {
    return std::find_first_of(before.begin(), before.end(), after.begin(), after.end()) != before.end();
  }
  bool wasFixed() const { return isUniform(before); }
  static bool isUniform(const std::vector<Part>& parts) {
    return std::all_of(parts.begin(), parts.end(), [&](const Part& part) { return part == parts[0]; });
  }
};

// For numbers that varied before. NaN stands for what is no number.
bool areFarApart(const Sides<double>& numbers) {
  constexpr double kMargin = 4;
  const auto rangeOf = [](const std::vector<double>& values) {
    std::pair<double, double> range(HUGE_VAL, -HUGE_VAL);
    for (const double value : values) {
      range = std::isfinite(value) ? std::pair(std::min(range.first, value), std::max(range.second, value)) : range;
    }
    return range;
  };
  if (!std::all_of(numbers.before.begin(), numbers.before.end(), [](double value) { return std::isfinite(value); })) {
    return false;
  }
  const auto [leastBefore, mostBefore] = rangeOf(numbers.before);
  const auto [leastAfter, mostAfter] = rangeOf(numbers.after);
  const double spread = (mostBefore - leastBefore) + (mostAfter - leastAfter);
  return leastAfter > mostAfter || std::max(leastAfter - mostBefore, leastBefore - mostAfter) > kMargin * spread;
}

using Pieces = std::vector<std::string_view>;
enum class Unit : uint8_t { Output, Line, Word };

// An output's lines, or a line's words and signs.
Pieces split(std::string_view text, Unit unit) {
  constexpr std::string_view kWordLetters = "0123456789.+-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  Pieces pieces;
  while (!text.empty()) {
    const size_t length = unit == Unit::Output
                              ? std::min(text.find('\n'), text.size() - 1) + 1
                              : std::clamp<size_t>(text.find_first_not_of(kWordLetters), 1, text.size());
    if (text[0] != ' ' || unit == Unit::Output) {
      pieces.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return pieces;
}

const char* findChangedText(const Sides<std::string_view>& texts, Unit unit);

// Where the number of pieces varies, they line up only from the start or from the end, as far as they keep their shape:
// a line its number of words, and a word its text.
const char* findChangedEnd(const Sides<Pieces>& pieces, Unit unit, bool isFromEnd) {
  for (size_t index = 0;; ++index) {
    const Sides<std::string_view> texts = pieces.map([&](const Pieces& all) {
      return index >= all.size() ? std::string_view() : all[isFromEnd ? all.size() - 1 - index : index];
    });
    const auto shapeOf = [](std::string_view line) { return line.empty() ? 0 : split(line, Unit::Line).size(); };
    if (texts.before[0].empty() || !(texts.wasFixed() || (unit == Unit::Line && texts.map(shapeOf).wasFixed()))) {
      return nullptr;
    }
    if (const char* place = findChangedText(texts, unit)) {
      return place;
    }
  }
}

// The place in the first text at which the sides keep apart, or null. It recurses from output to line to word.
const char* findChangedText(const Sides<std::string_view>& texts, Unit unit) {
  const std::string_view first = texts.before[0];
  if (texts.meet()) {
    return nullptr;
  }
  if (texts.wasFixed()) {
    return first.data() +
           (std::mismatch(first.begin(), first.end(), texts.after[0].begin(), texts.after[0].end()).first -
            first.begin());
  }
  if (unit == Unit::Word) {
    const auto valueOf = [](std::string_view word) {
      const std::optional<WideInteger> bits =
          word.size() < 400 ? floatFromDecimal(FloatFormat::Double, word) : std::nullopt;
      return bits ? floatToDouble(FloatFormat::Double, *bits) : std::nan("");
    };
    return areFarApart(texts.map(valueOf)) ? first.data() : nullptr;
  }
  const Sides<Pieces> pieces = texts.map([&](std::string_view text) { return split(text, unit); });
  const Sides<size_t> counts = pieces.map([](const Pieces& all) { return all.size(); });
  if (counts.wasFixed() && !counts.meet()) {
    return first.data();
  }
  const Unit smaller = unit == Unit::Output ? Unit::Line : Unit::Word;
  if (!counts.wasFixed() || !Sides<size_t>::isUniform(counts.after)) {
    const char* start = findChangedEnd(pieces, smaller, false);
    return start != nullptr ? start : findChangedEnd(pieces, smaller, true);
  }
  for (size_t index = 0; index < counts.before[0]; ++index) {
    if (const char* place = findChangedText(pieces.map([&](const Pieces& all) { return all[index]; }), smaller)) {
      return place;
    }
  }
  return nullptr;
}

std::string describeOutput(const std::string& before, const std::string& after, size_t position) {
  const auto number = static_cast<size_t>(std::count(before.data(), before.data() + position, '\n'));
  const auto lineOf = [&](const std::string& output) {
    const Pieces lines = split(output, Unit::Output);
    const std::string_view line = number < lines.size() ? lines[number] : "";
    return "'" + std::string(line.substr(0, std::min<size_t>(line.find('\n'), 200))) + "'";
  };
  return "changed the output from " + lineOf(before) + " to " + lineOf(after);
}

bool hasNumberChanged(const Module& module, const Sides<ResultNumber>& numbers) {
  const TypeId type = numbers.before[0].type;
  WideInteger open = numbers.before[0].value.undefined;
  for (const ResultNumber& number : numbers.before) {
    open = open | number.value.undefined;
  }
  // No bits stand for a number that lacks some of those that matter.
  const Sides<std::optional<WideInteger>> bits =
      numbers.map([&](const ResultNumber& number) -> std::optional<WideInteger> {
        const WideInteger kept = number.value.bits & ~open;
        if (!(number.value.undefined & ~open).isZero()) {
          return std::nullopt;
        }
        if (module.types.isPointer(type)) {
          return WideInteger(1, kept.isZero() ? 0 : 1);
        }
        return TypeStore::isFloat(type) && floatIsNan(formatOf(type), kept) ? floatQuietNan(formatOf(type)) : kept;
      });
  const auto valueOf = [&](const std::optional<WideInteger>& number) {
    if (!number) {
      return std::nan("");
    }
    return TypeStore::isFloat(type)
               ? floatToDouble(formatOf(type), *number)
               : floatToDouble(FloatFormat::Double, floatFromInteger(FloatFormat::Double, *number, true));
  };
  return !bits.meet() && (bits.wasFixed() || areFarApart(bits.map(valueOf)));
}

ResultNumber elementOf(const ResultBuffer& buffer, size_t index, uint32_t size) {
  const auto read = [&](const std::string& bytes) {
    uint64_t value = 0;
    if (!bytes.empty()) {
      std::memcpy(&value, bytes.data() + (index * size), size);
    }
    return WideInteger(size * 8, value);
  };
  return {buffer.elementType, {read(buffer.bytes), read(buffer.undefinedBits)}};
}

// Of runs that all ended in the same way.
std::optional<std::string> findChangedNumber(const Module& module, const Sides<const Execution*>& runs) {
  const auto describe = [&](const std::string& what, const Sides<ResultNumber>& numbers) {
    return "changed " + what + " from " + spell(module, numbers.before[0]) + " to " + spell(module, numbers.after[0]);
  };
  const Execution& first = *runs.before[0];
  for (size_t index = 0; index < first.value.size(); ++index) {
    const Sides<ResultNumber> numbers = runs.map([&](const Execution* run) { return run->value[index]; });
    if (hasNumberChanged(module, numbers)) {
      return describe("the result", numbers);
    }
  }
  for (size_t which = 0; which < first.buffers.size(); ++which) {
    const ResultBuffer& before = first.buffers[which];
    const ResultBuffer& after = runs.after[0]->buffers[which];
    const uint32_t size = module.types.bits(before.elementType) / 8;
    for (size_t index = 0; index < before.bytes.size() / size; ++index) {
      const PartlyDefined found = elementOf(after, index, size).value;
      if (found.isDefined() && found.bits == elementOf(before, index, size).value.bits) {
        continue;
      }
      const Sides<ResultNumber> numbers =
          runs.map([&](const Execution* run) { return elementOf(run->buffers[which], index, size); });
      if (hasNumberChanged(module, numbers)) {
        return describe("element " + std::to_string(index) + " of argument " + std::to_string(before.position + 1),
                        numbers);
      }
    }
  }
  return std::nullopt;
}

// Where even the ending is open, only the output that comes before all choices is fixed.
std::optional<std::string> findChangedStart(Runs before, Runs after) {
  std::string_view agreed = before[0].output;
  for (const Execution& run : before) {
    agreed = agreed.substr(
        0, std::mismatch(agreed.begin(), agreed.end(), run.output.begin(), run.output.end()).first - agreed.begin());
  }
  if (std::any_of(after.begin(), after.end(), [&](const Execution& run) { return run.output.starts_with(agreed); })) {
    return std::nullopt;
  }
  const std::string& found = after[0].output;
  const auto position = std::mismatch(agreed.begin(), agreed.end(), found.begin(), found.end()).first - agreed.begin();
  return describeOutput(before[0].output, found, static_cast<size_t>(position));
}

}  // namespace

std::optional<std::string> findChange(const Module& module, Runs before, Runs after) {
  Sides<const Execution*> runs;
  for (const Execution& run : before) {
    if (run.ending != before[0].ending) {
      return findChangedStart(before, after);
    }
    runs.before.push_back(&run);
  }
  for (const Execution& run : after) {
    if (run.ending == before[0].ending) {
      runs.after.push_back(&run);
    }
  }
  if (runs.after.empty()) {
    return "changed how the program ends" + (after[0].message.empty() ? "" : ": " + after[0].message);
  }
  const std::string& output = before[0].output;
  if (const char* place =
          findChangedText(runs.map([](const Execution* run) { return std::string_view(run->output); }), Unit::Output)) {
    return describeOutput(output, runs.after[0]->output, static_cast<size_t>(place - output.data()));
  }
  return findChangedNumber(module, runs);
}

}  // namespace passlens
