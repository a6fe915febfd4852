#include "core/transform/expressions.h"

#include "core/analysis/function_view.h"
#include "core/ir/constant_folding.h"
#include "core/rules/notation/words.h"
#include "core/text/print/printer.h"

namespace passlens {
namespace {

class Speller : FunctionView {
 public:
  Speller(Function& function, const ExpressionShape& shape) : FunctionView(function), shape_(shape) {}

  std::string name(ValueId value) const {
    if (isConstant(value)) {
      return constant(value);
    }
    const bool isBlock = isBlockValue(value);
    if (const StringId text = isBlock ? function_[asBlock(value)].name : function_[value].name) {
      return "%" + std::string(module_.strings[text]);
    }
    if (isBlock) {
      return "<block of line " + std::to_string(function_[asBlock(value)].line) + ">";
    }
    return is(value, Opcode::Argument)
               ? "<argument " + std::to_string(value.index + 1) + ">"
               : "<" + std::string(opcodeName(opcode(value))) + " of line " + std::to_string(lineOf(value)) + ">";
  }

  std::string spell(ValueId value, uint32_t depth) const {
    constexpr uint32_t kDeepest = 6;
    const std::optional<uint32_t> shown =
        function_.isInstruction(value) && depth < kDeepest ? shape_(value) : std::nullopt;
    if (!shown) {
      return name(value);
    }
    const auto part = [&](uint32_t index) { return spell(operand(value, index), depth + 1); };
    const auto enclosed = [&](const std::string& text) { return depth == 0 ? text : "(" + text + ")"; };
    std::string flags;
    for (const rules::FlagWord& word : rules::kFlagWords) {
      flags += (word.flag & *shown) != 0 ? " " + std::string(word.name) : "";
    }
    if (flags.empty() && (isNot(value) || isNegation(value) || is(value, Opcode::FNeg))) {
      return isNot(value) ? (widthOf(value) == 1 ? "!" : "~") + part(0) : "-" + part(isNegation(value) ? 1 : 0);
    }
    if (const std::string symbol = symbolOf(value); !symbol.empty()) {
      return enclosed(part(0) + " " + symbol + flags + " " + part(1));
    }
    if (is(value, Opcode::Select)) {
      return enclosed(part(0) + " ? " + part(1) + " : " + part(2));
    }
    return asCall(value, flags, depth);
  }

 private:
  std::string constant(ValueId value) const {
    constexpr uint32_t kWidest = 128;
    if (const GlobalId global = module_.asGlobal(value)) {
      return "@" + std::string(module_.name(global));
    }
    const ValueId lane = types_.isAnyVector(typeOf(value)) ? constants_.splatValue(value) : value;
    if (!lane || !isPartlessKind(constants_.kind(lane)) || widthOf(lane) > kWidest) {
      return "<constant>";
    }
    if (constants_.is(lane, ConstantKind::Float)) {
      char text[40];
      std::snprintf(text, sizeof text, "%#g", floatToDouble(formatOf(typeOf(lane)), constants_.bits(lane)));
      std::string digits = text;
      while (digits.find('e') == std::string::npos && digits.ends_with('0') && !digits.ends_with(".0")) {
        digits.pop_back();
      }
      return digits;
    }
    if (constants_.is(lane, ConstantKind::Integer)) {
      return typeOf(lane) == kI1 ? (number(lane) != 0 ? "true" : "false") : constants_.bits(lane).toDecimal(true);
    }
    return constants_.is(lane, ConstantKind::Poison)  ? "poison"
           : constants_.is(lane, ConstantKind::Undef) ? "undef"
           : types_.isPointer(typeOf(lane))           ? "null"
                                                      : "zeroinitializer";
  }

  // As in the conditions of rules. Empty for what has none.
  std::string symbolOf(ValueId value) const {
    constexpr std::pair<Opcode, Opcode> kTwins[] = {{Opcode::FAdd, Opcode::Add},
                                                    {Opcode::FSub, Opcode::Sub},
                                                    {Opcode::FMul, Opcode::Mul},
                                                    {Opcode::FDiv, Opcode::SDiv}};
    Opcode kind = opcode(value);
    if (kind == Opcode::FCmp) {
      return std::string(predicateName(predicateOf(value)));
    }
    for (const auto& [ofFloats, ofIntegers] : kTwins) {
      kind = kind == ofFloats ? ofIntegers : kind;
    }
    std::string_view symbol;
    for (const rules::OperatorWord& word : rules::kOperatorWords) {
      symbol =
          word.opcode == kind && (kind != Opcode::ICmp || word.predicate == predicateOf(value)) ? word.name : symbol;
    }
    return std::string(symbol);
  }

  std::string asCall(ValueId value, const std::string& flags, uint32_t depth) const {
    constexpr uint32_t kMostShown = 4;
    const bool calls = isCall(opcode(value));
    const bool isPhi = is(value, Opcode::Phi);
    std::string text = !calls ? std::string(opcodeName(opcode(value)))
                       : isModelled(function_.intrinsic(value))
                           ? std::string(intrinsicInfo(function_.intrinsic(value)).name)
                           : name(function_.callee(value));
    text += flags + "(";
    const uint32_t count = calls ? function_.callArgumentCount(value) : function_.operandCount(value) / (isPhi ? 2 : 1);
    for (uint32_t index = 0; index < std::min(count, kMostShown); ++index) {
      const ValueId part = operand(value, calls ? index + 1 : isPhi ? index * 2 : index);
      const std::string spelled = isPhi ? name(part) : spell(part, depth + 1);
      const bool isEnclosed = spelled.starts_with('(');
      text += (index != 0 ? ", " : "") + (isEnclosed ? spelled.substr(1, spelled.size() - 2) : spelled);
    }
    if (isMemberOperation(opcode(value))) {
      text += ", " + std::to_string(module_.indices(function_[value].detail)[0]);
    }
    const bool showsType = isCast(opcode(value)) && !types_.isAggregate(typeOf(value));
    return text + (count > kMostShown ? ", ..." : "") + (showsType ? " to " + printType(module_, typeOf(value)) : "") +
           ")";
  }

  const ExpressionShape& shape_;
};

}  // namespace

std::string spellExpression(Function& function, ValueId value, const ExpressionShape& flagsToShow) {
  return Speller(function, flagsToShow).spell(value, 0);
}

std::string spellExpression(Function& function, ValueId value) {
  return spellExpression(function, value, [&](ValueId part) {
    const bool isOwn = part == value || (function.hasOneUse(part) && function.firstUser(part) == value &&
                                         (isPure(function.opcode(part)) || function.opcode(part) == Opcode::Phi));
    return isOwn ? std::optional(0U) : std::nullopt;
  });
}

std::string_view symbolOf(Predicate predicate) {
  std::string_view symbol;
  for (const rules::OperatorWord& word : rules::kOperatorWords) {
    symbol = word.opcode == Opcode::ICmp && word.predicate == predicate ? word.name : symbol;
  }
  return symbol;
}

std::string spellComparison(Function& function, Predicate predicate, ValueId left, ValueId right) {
  return spellName(function, left) + " " + std::string(symbolOf(predicate)) + " " + spellName(function, right);
}

std::string spellName(Function& function, ValueId value) {
  return Speller(function, {}).name(value);
}

}  // namespace passlens
