#include "core/analysis/conditions.h"

#include "core/analysis/function_view.h"

namespace passlens {
namespace {

class ConditionReader : FunctionView {
 public:
  using FunctionView::FunctionView;

  // A true `and` says that both its sides are true, and a false `or` that both are false.
  template <typename Ask>
  std::optional<bool> askEachPart(ValueId known, bool truth, uint32_t depth, Ask ask) const {
    if (const std::optional<bool> answer = ask(known)) {
      return answer;
    }
    const ValueId second = depth != 0 ? secondCondition(function_, known, truth) : ValueId();
    if (!second) {
      return std::nullopt;
    }
    const std::optional<bool> first = askEachPart(leftOf(known), truth, depth - 1, ask);
    return first ? first : askEachPart(second, truth, depth - 1, ask);
  }

  std::optional<bool> implied(ValueId known, bool truth, Comparison asked) const {
    if (!is(known, Opcode::ICmp)) {
      return std::nullopt;
    }
    Comparison fact{truth ? predicateOf(known) : inverse(predicateOf(known)), leftOf(known), rightOf(known)};
    if (isConstant(asked.left)) {
      asked = {swapped(asked.predicate), asked.right, asked.left};
    }
    if (fact.left != asked.left) {
      fact = {swapped(fact.predicate), fact.right, fact.left};
    }
    if (fact.left != asked.left) {
      return std::nullopt;
    }
    if (isNumber(asked.right)) {
      const std::optional<NumberRange> range = rangeOfLeft(fact);
      return range ? compareRange(*range, asked.predicate, number(asked.right), widthOf(asked.left)) : std::nullopt;
    }
    if (fact.right != asked.right || (!isEquality(fact.predicate) && !isEquality(asked.predicate) &&
                                      isSigned(fact.predicate) != isSigned(asked.predicate))) {
      return std::nullopt;
    }
    const uint32_t common = outcomesOf(fact.predicate) & outcomesOf(asked.predicate);
    return common == 0 || common == outcomesOf(fact.predicate) ? std::optional(common != 0) : std::nullopt;
  }

  // `assumed` is a phi that is being asked about, so that a pointer which steps through a loop has an answer.
  bool isNeverNull(ValueId pointer, uint32_t depth, ValueId assumed) const {
    switch (opcode(pointer)) {
      case Opcode::Alloca:
        return true;
      case Opcode::Constant:
        return module_.asGlobal(pointer) &&
               module_.globals[module_.asGlobal(pointer)].linkage != Linkage::ExternalWeak &&
               module_.globals[module_.asGlobal(pointer)].kind <= GlobalKind::Function;
      case Opcode::Argument:
        return parameterAttribute(pointer, Attribute::NonNull) != nullptr ||
               parameterAttribute(pointer, Attribute::Dereferenceable) != nullptr;
      case Opcode::Call:
      case Opcode::Invoke:
        return function_.callResultAttribute(pointer, Attribute::NonNull) != nullptr;
      case Opcode::Load:
        return function_[pointer].attachments &&
               module_.metadata.attached(function_[pointer].attachments, knownName("nonnull"));
      case Opcode::GetElementPtr:
        return has(pointer, kInBounds) && ((function_.operandCount(pointer) == 2 && isNumber(rightOf(pointer)) &&
                                            number(rightOf(pointer)) != 0 && function_[pointer].sourceType() == kI8) ||
                                           (depth != 0 && isNeverNull(leftOf(pointer), depth - 1, assumed)));
      case Opcode::Select:
        return depth != 0 && isNeverNull(operand(pointer, 1), depth - 1, assumed) &&
               isNeverNull(operand(pointer, 2), depth - 1, assumed);
      case Opcode::Phi:
        return pointer == assumed || (depth != 0 && function_.incomingCount(pointer) == 2 &&
                                      isNeverNull(function_.incomingValue(pointer, 0), depth - 1, pointer) &&
                                      isNeverNull(function_.incomingValue(pointer, 1), depth - 1, pointer));
      default:
        return false;
    }
  }

 private:
  // Whatever a number is less than, it is not the greatest.
  std::optional<NumberRange> rangeOfLeft(const Comparison& fact) const {
    const uint32_t width = widthOf(fact.left);
    if (isNumber(fact.right)) {
      return satisfyingRange(fact.predicate, number(fact.right), width);
    }
    const Predicate order = toUnsigned(fact.predicate);
    if (order != Predicate::Ult && order != Predicate::Ugt) {
      return std::nullopt;
    }
    const uint64_t least = isSigned(fact.predicate) ? uint64_t{1} << (width - 1) : 0;
    return satisfyingRange(fact.predicate, (order == Predicate::Ugt ? least : least - 1) & lowMask(width), width);
  }
};

constexpr uint32_t kDeepestPart = 2;

}  // namespace

ValueId secondCondition(const Function& function, ValueId condition, bool isAnd) {
  if (function.opcode(condition) == (isAnd ? Opcode::And : Opcode::Or)) {
    return function.operand(condition, 1);
  }
  const bool isShortCircuit = function.opcode(condition) == Opcode::Select &&
                              function.operand(condition, isAnd ? 2 : 1) == function.constants().boolean(!isAnd);
  return isShortCircuit ? function.operand(condition, isAnd ? 1 : 2) : ValueId();
}

std::optional<bool> impliedTruth(Function& function, ValueId known, bool truth, const Comparison& asked) {
  const ConditionReader reader(function);
  return reader.askEachPart(known, truth, kDeepestPart,
                            [&](ValueId part) { return reader.implied(part, truth, asked); });
}

std::optional<bool> impliedTruth(Function& function, ValueId known, bool truth, ValueId asked) {
  const auto isAsked = [&](ValueId part) { return part == asked ? std::optional(truth) : std::nullopt; };
  const std::optional<bool> itself = ConditionReader(function).askEachPart(known, truth, kDeepestPart, isAsked);
  if (itself || function.opcode(asked) != Opcode::ICmp) {
    return itself;
  }
  return impliedTruth(function, known, truth,
                      {function[asked].predicate(), function.operand(asked, 0), function.operand(asked, 1)});
}

std::optional<bool> truthOnEdge(Function& function, BlockId from, BlockId to, const Comparison& asked) {
  constexpr uint32_t kFarthest = 3;
  const ConstantStore& constants = function.constants();
  if (constants.isSmallInteger(asked.left) && constants.isSmallInteger(asked.right)) {
    return compareRange({constants.unsignedValue(asked.left), 0}, asked.predicate, constants.unsignedValue(asked.right),
                        function.types().bits(function.type(asked.left)));
  }
  for (uint32_t step = 0; step < kFarthest && from; ++step) {
    const ValueId branch = function.terminator(from);
    if (function.opcode(branch) == Opcode::Branch && function.successor(branch, 0) != function.successor(branch, 1)) {
      const bool truth = function.successor(branch, 0) == to;
      if (const std::optional<bool> answer = impliedTruth(function, function.operand(branch, 0), truth, asked)) {
        return answer;
      }
    }
    // Above the block that computes an operand, a branch speaks of that operand's earlier value.
    if (function.blockOf(asked.left) == from || function.blockOf(asked.right) == from) {
      break;
    }
    to = std::exchange(from, function.singlePredecessor(from));
  }
  return std::nullopt;
}

bool isNeverNull(Function& function, ValueId pointer) {
  constexpr uint32_t kDepth = 4;
  return function.type(pointer) == kPointer && !function.hasAttribute(Attribute::NullPointerIsValid) &&
         ConditionReader(function).isNeverNull(pointer, kDepth, {});
}

uint32_t outcomesOf(Predicate predicate) {
  constexpr uint8_t kOutcomes[] = {1, 6, 2, 3, 4, 5};
  return kOutcomes[static_cast<uint32_t>(toUnsigned(predicate)) - static_cast<uint32_t>(Predicate::Eq)];
}

std::optional<NumberRange> satisfyingRange(Predicate predicate, uint64_t bound, uint32_t width) {
  const uint64_t mask = lowMask(width);
  const uint64_t least = isSigned(predicate) ? uint64_t{1} << (width - 1) : 0;
  const uint64_t below = (bound - least) & mask;
  switch (toUnsigned(predicate)) {
    case Predicate::Eq:
      return NumberRange{bound, 0};
    case Predicate::Ne:
      return NumberRange{(bound + 1) & mask, mask - 1};
    case Predicate::Ule:
      return NumberRange{least, below};
    case Predicate::Uge:
      return NumberRange{bound, mask - below};
    case Predicate::Ult:
      return below == 0 ? std::nullopt : std::optional(NumberRange{least, below - 1});
    default:
      return below == mask ? std::nullopt : std::optional(NumberRange{(bound + 1) & mask, mask - below - 1});
  }
}

std::optional<bool> compareRange(NumberRange range, Predicate predicate, uint64_t bound, uint32_t width) {
  for (const bool answer : {true, false}) {
    const std::optional<NumberRange> outer = satisfyingRange(answer ? predicate : inverse(predicate), bound, width);
    if (!outer) {
      return !answer;
    }
    const uint64_t lead = (range.first - outer->first) & lowMask(width);
    if (lead <= outer->span && range.span <= outer->span - lead) {
      return answer;
    }
  }
  return std::nullopt;
}

}  // namespace passlens
