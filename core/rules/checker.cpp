// The result must refine the pattern: it may be undefined only where that is, and poison only where that is either.
#include "core/rules/checker.h"

#include <algorithm>
#include <cstdio>

#include "core/ir/constant_folding.h"
#include "core/rules/calculator.h"
#include "core/rules/notation/words.h"

namespace passlens::rules {
namespace {

// For one choice of widths.
constexpr uint64_t kMostInputs = 6000;
constexpr uint64_t kSampleCount = 500;

struct Outcome {
  FoldedScalar::Kind kind = FoldedScalar::Kind::Value;
  WideInteger bits;
  // Arithmetic may give any NaN, and so may what passes it on.
  bool isAnyNan = false;

  bool isValue() const { return kind == FoldedScalar::Kind::Value; }
};

class Checker final : Calculator {
 public:
  Checker(const Rule& checked, std::span<const std::string> variables) : variables_(variables) {
    rule = &checked;
    for (uint8_t place = 0; place < rule->patternSize; ++place) {
      const Node& node = rule->nodes[place];
      optionalFlags_ |= node.optionalFlags;
      comparesFloats_ |= node.opcode == Opcode::FCmp;
      if (node.kind <= NodeKind::Predicate || node.isKept) {
        inputs_.push_back(place);
      }
    }
  }

  Verdict run() {
    // Four bits make the clearest counterexamples.
    for (const uint32_t base : {4, 3, 1, 2, 5, 8, 32, 64}) {
      chooseWidths(0, base);
    }
    return verdict_;
  }

 private:
  WideInteger matchedBits(uint8_t node) const override { return outcomes_[node].bits; }
  bool isFloat(const Node& node) const { return rule->types[node.type].sort == TypeSort::Float; }

  // The first open integer type has the base width or its own least, and the others are narrower, as wide, or wider.
  void chooseWidths(uint32_t index, uint32_t base, bool isFirst = true) {
    if (index == rule->typeCount) {
      const std::vector<uint32_t> choice(widths, widths + index);
      if (verdict_.counterexample.empty() && takesWidths(*rule, widths) &&
          std::find(tried_.begin(), tried_.end(), choice) == tried_.end()) {
        tried_.push_back(choice);
        tryWidths();
      }
      return;
    }
    const TypeVariable& type = rule->types[index];
    const bool isOpenInteger = type.width == 0 && type.sort != TypeSort::Float;
    const auto choose = [&](uint32_t width) {
      widths[index] = std::max<uint32_t>(width, type.leastWidth);
      chooseWidths(index + 1, isOpenInteger && isFirst ? widths[index] : base, isFirst && !isOpenInteger);
    };
    if (type.width != 0 || (isOpenInteger && isFirst)) {
      choose(type.width != 0 ? type.width : base);
    } else if (type.sort == TypeSort::Float) {
      choose(16);
      choose(32);
    } else {
      for (const uint32_t width : {base + 1, base - 1, base / 2, base, base * 2}) {
        choose(width);
      }
    }
  }

  uint64_t choiceCount(const Node& node) const {
    if (node.isKept) {
      return 2;
    }
    if (node.kind == NodeKind::Predicate) {
      return comparesFloats_ ? 16 : 10;
    }
    const uint32_t width = widths[node.type];
    return width > 16 ? kMostInputs + 1 : (uint64_t{1} << width) + (node.kind == NodeKind::Value ? 1 : 0);
  }

  void tryWidths() {
    for (uint32_t index = 0; index < rule->typeCount; ++index) {
      const uint32_t width = widths[index];
      const bool isFloatType = rule->types[index].sort == TypeSort::Float;
      typeIds_[index] = !isFloatType ? types_.integer(width) : width == 16 ? kHalf : width == 32 ? kFloat : kDouble;
      formats[index] = isFloatType ? formatOf(typeIds_[index]) : FloatFormat::Half;
    }
    uint64_t count = 1;
    for (const uint8_t place : inputs_) {
      count = std::min(count * choiceCount(rule->nodes[place]), kMostInputs + 1);
    }
    const bool isExhaustive = count <= kMostInputs;
    for (uint64_t turn = 0; turn < (isExhaustive ? count : kSampleCount) && verdict_.counterexample.empty(); ++turn) {
      uint64_t rest = turn;
      for (const uint8_t place : inputs_) {
        const uint64_t choices = choiceCount(rule->nodes[place]);
        setInput(place, isExhaustive ? rest % choices : random() % choices, isExhaustive);
        rest /= choices;
      }
      tryInput();
    }
  }

  uint64_t random() {
    seed_ = (seed_ * 6364136223846793005U) + 1442695040888963407U;
    return (seed_ >> 32) | (seed_ << 32);
  }

  WideInteger sample(const Node& node) {
    const uint32_t width = widths[node.type];
    const WideInteger bit = WideInteger::oneBit(width, static_cast<uint32_t>(random() % width));
    const Node& other = rule->nodes[random() % rule->nodes.size()];
    if (isFloat(node) && random() % 4 != 0) {
      constexpr double kSpecial[] = {0, 1, 2, 0.1, 65504, 1e300, __builtin_nan("")};
      const uint64_t choice = random() % (std::size(kSpecial) + 1);
      const WideInteger value = choice == 0 ? bit : floatFromDouble(formats[node.type], kSpecial[choice - 1]);
      return random() % 2 == 0 ? value : floatNegate(formats[node.type], value);
    }
    const uint64_t words[] = {random(), random()};
    const WideInteger nudge = WideInteger::fromSigned(width, static_cast<int64_t>(random() % 3) - 1);
    const WideInteger samples[] = {nudge,
                                   bit + nudge,
                                   -bit + nudge,
                                   WideInteger::signedMinimum(width) + nudge,
                                   WideInteger::fromSigned(width, other.number) + nudge,
                                   {width, random() % (width + 1)},
                                   WideInteger::fromWords(width, words)};
    return samples[random() % std::size(samples)];
  }

  void setInput(uint8_t place, uint64_t choice, bool isExhaustive) {
    const Node& node = rule->nodes[place];
    const uint32_t width = widths[node.type];
    if (node.isKept) {
      hasOtherFlags_[place] = choice != 0;
    } else if (node.kind == NodeKind::Predicate) {
      outcomes_[place] = {.bits = {8, choice + (comparesFloats_ ? 0 : static_cast<uint8_t>(Predicate::Eq))}};
    } else {
      const bool isPoison = node.kind == NodeKind::Value && (isExhaustive ? choice >> width != 0 : random() % 16 == 0);
      outcomes_[place] = {isPoison ? FoldedScalar::Kind::Poison : FoldedScalar::Kind::Value,
                          isExhaustive ? WideInteger(width, choice) : sample(node)};
    }
  }

  bool mentionsPoison(const Node& node) const {
    if (node.kind == NodeKind::Matched) {
      return !outcomes_[node.operands[0]].isValue();
    }
    return node.asksOfValue && std::any_of(node.operands, node.operands + node.operandCount,
                                           [&](uint8_t operand) { return mentionsPoison(rule->nodes[operand]); });
  }

  // What is known of a value says nothing where that is poison.
  bool holds(const Node& node) const {
    if (node.kind == NodeKind::Calculation && (node.opcode == Opcode::And || node.opcode == Opcode::Or)) {
      const bool isDecidedBy = node.opcode == Opcode::Or;
      return holds(operandOf(node, 0)) == isDecidedBy ? isDecidedBy : holds(operandOf(node, 1));
    }
    if (mentionsPoison(node)) {
      return node.kind != NodeKind::Function || node.builtin() != Builtin::IsDefined;
    }
    const std::optional<WideInteger> bits = calculate(node);
    return bits && !bits->isZero();
  }

  Outcome execute(const Node& node, std::span<const Outcome> operands) const {
    using Kind = FoldedScalar::Kind;
    const auto has = [&](Kind kind) {
      return std::any_of(operands.begin(), operands.end(),
                         [&](const Outcome& operand) { return operand.kind == kind; });
    };
    const bool isSignedDivision = node.opcode == Opcode::SDiv || node.opcode == Opcode::SRem;
    const bool mayTrap =
        isDivision(node.opcode) && (!operands[1].isValue() || operands[1].bits.isZero() ||
                                    (isSignedDivision && operands[1].bits.isAllOnes() && !operands[0].isValue()));
    if (has(Kind::Unknown) || has(Kind::UndefinedBehaviour) || mayTrap) {
      return {has(Kind::Unknown) ? Kind::Unknown : Kind::UndefinedBehaviour};
    }
    if (node.opcode == Opcode::Select && operands[0].isValue()) {
      return operands[operands[0].bits.isZero() ? 2 : 1];
    }
    if (has(Kind::Poison)) {
      return {Kind::Poison};
    }
    const Instruction header{.opcode = node.opcode,
                             .variant = isComparison(node.opcode) && node.operandCount == 3
                                            ? static_cast<uint8_t>(operands[2].bits.low64())
                                            : node.variant,
                             .flags = static_cast<uint32_t>(node.flags | (node.optionalFlags & givenFlags_))};
    if (isComparison(node.opcode) && isFloatPredicate(header.predicate()) != (node.opcode == Opcode::FCmp)) {
      return {Kind::UndefinedBehaviour};
    }
    const WideInteger bits[] = {operands[0].bits, operands.size() > 1 ? operands[1].bits : WideInteger(),
                                operands.back().bits};
    const bool takesFlag = node.opcode == Opcode::Call && node.operandCount == 1 && !isFloat(node);
    const size_t count = isComparison(node.opcode) || takesFlag ? 2 : operands.size();
    const FoldedScalar result =
        foldScalar(types_, header, typeIds_[operandOf(node, 0).type], typeIds_[node.type], {bits, count});
    const bool keepsPayload = node.opcode == Opcode::FNeg || node.opcode == Opcode::Call;
    return {result.kind, result.bits, isFloat(node) && (!keepsPayload || operands[0].isAnyNan)};
  }

  // The pattern's outcomes are kept, since the result may use them again.
  Outcome evaluate(uint8_t place) {
    const Node& node = rule->nodes[place];
    if (node.kind <= NodeKind::Matched) {
      return outcomes_[node.kind == NodeKind::Matched ? node.operands[0] : place];
    }
    if (node.kind != NodeKind::Instruction) {
      const std::optional<WideInteger> bits = calculate(node);
      return bits ? Outcome{.bits = *bits} : Outcome{FoldedScalar::Kind::Unknown};
    }
    Outcome operands[3];
    for (uint32_t index = 0; index < node.operandCount; ++index) {
      operands[index] = evaluate(node.operands[index]);
    }
    Outcome& outcome = outcomes_[place] = execute(node, {operands, node.operandCount});
    outcome.kind =
        node.isKept && hasOtherFlags_[place] && outcome.isValue() ? FoldedScalar::Kind::Poison : outcome.kind;
    return outcome;
  }

  bool isSame(const Outcome& before, const Outcome& after) const {
    const Node& root = rule->nodes[0];
    if (!isFloat(root)) {
      return before.bits == after.bits;
    }
    const FloatFormat format = formats[root.type];
    if (floatIsNan(format, before.bits)) {
      return floatIsNan(format, after.bits) && (before.isAnyNan || (!after.isAnyNan && before.bits == after.bits));
    }
    const bool ignoresSign = ((root.flags | (root.optionalFlags & givenFlags_)) & kNoSignedZeros) != 0;
    return before.bits == after.bits ||
           (ignoresSign && floatCompare(format, before.bits, after.bits) == FloatOrder::Equal);
  }

  void tryInput() {
    if (rule->condition != 0 && !holds(rule->nodes[rule->condition])) {
      return;
    }
    // Each subset of the flags with `?`.
    givenFlags_ = 0;
    do {
      const Outcome before = evaluate(0);
      const Outcome after = evaluate(static_cast<uint8_t>(rule->nodes.size() - 1));
      if (before.kind == FoldedScalar::Kind::Unknown || after.kind == FoldedScalar::Kind::Unknown) {
        return;
      }
      verdict_.everApplies |= before.kind != FoldedScalar::Kind::UndefinedBehaviour;
      const bool refines = before.kind == FoldedScalar::Kind::UndefinedBehaviour ||
                           (before.isValue() ? after.isValue() && isSame(before, after)
                                             : after.kind != FoldedScalar::Kind::UndefinedBehaviour);
      if (!refines) {
        verdict_.counterexample =
            describeInput() + "the pattern " + describe(before) + ", but the result " + describe(after);
        return;
      }
      givenFlags_ = (givenFlags_ - optionalFlags_) & optionalFlags_;
    } while (givenFlags_ != 0);
  }

  std::string spell(const Node& node, const Outcome& outcome) const {
    const uint32_t width = widths[node.type];
    if (node.kind == NodeKind::Predicate) {
      return std::string(predicateName(static_cast<Predicate>(outcome.bits.low64())));
    }
    if (!outcome.isValue()) {
      return "poison";
    }
    if (isFloat(node)) {
      char text[40];
      std::snprintf(text, sizeof text, "%g", floatToDouble(formats[node.type], outcome.bits));
      return std::string(width == 16 ? "half " : width == 32 ? "float " : "double ") + text;
    }
    return width == 1 ? (outcome.bits.isZero() ? "false" : "true")
                      : "i" + std::to_string(width) + " " + outcome.bits.toDecimal(true);
  }

  std::string describe(const Outcome& outcome) const {
    return outcome.kind == FoldedScalar::Kind::UndefinedBehaviour ? "has undefined behaviour"
                                                                  : "gives " + spell(rule->nodes[0], outcome);
  }

  std::string describeInput() const {
    std::string text;
    const auto add = [&](const std::string& part) { text += (text.empty() ? "with " : "") + part + ", "; };
    for (const uint8_t place : inputs_) {
      const Node& node = rule->nodes[place];
      const std::string name = variables_.empty() ? "%" + std::to_string(place) : variables_[place];
      if (node.isKept && hasOtherFlags_[place]) {
        add("the inner " + std::string(opcodeName(node.opcode)) + " made poison by a flag that the rule does not name");
      } else if (!node.isKept && !name.starts_with('#')) {
        add(name + " = " + spell(node, outcomes_[place]));
      }
    }
    for (const FlagWord& word : kFlagWords) {
      if ((word.flag & givenFlags_) != 0) {
        add(std::string(word.name));
      }
    }
    return text;
  }

  std::span<const std::string> variables_;
  // The nodes that have choices: variables, and the instructions that the result keeps with whatever flags they have.
  std::vector<uint8_t> inputs_;
  std::vector<std::vector<uint32_t>> tried_;
  TypeStore types_;
  TypeId typeIds_[kMostTypes];
  Outcome outcomes_[kMostNodes];
  bool hasOtherFlags_[kMostNodes] = {};
  bool comparesFloats_ = false;
  uint32_t optionalFlags_ = 0;
  uint32_t givenFlags_ = 0;
  uint64_t seed_ = 1;
  Verdict verdict_;
};

}  // namespace

Verdict checkRule(const Rule& rule, std::span<const std::string> variables) {
  return Checker(rule, variables).run();
}

}  // namespace passlens::rules
