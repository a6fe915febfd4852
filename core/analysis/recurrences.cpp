// Values as polynomials. The recursion is as deep as the budget of one question, whatever the input.
#include "core/analysis/recurrences.h"

#include <algorithm>

#include "core/analysis/addresses.h"

namespace passlens {
namespace {

constexpr uint32_t kBudget = 48;
constexpr size_t kMostTerms = 12;
constexpr uint32_t kMostFactors = 4;
constexpr uint32_t kHighestDegree = 4;

bool isSmall(const Polynomial& polynomial) {
  const auto isSmallTerm = [](const Term& term) {
    return term.factors.size() <= kMostFactors &&
           std::all_of(term.factors.begin(), term.factors.end(),
                       [](Factor factor) { return factor.detail <= kHighestDegree; });
  };
  return polynomial.terms().size() <= kMostTerms &&
         std::all_of(polynomial.terms().begin(), polynomial.terms().end(), isSmallTerm);
}

}  // namespace

// 0 for what can be no polynomial.
uint32_t Recurrences::naturalWidth(ValueId value) const {
  if (typeOf(value) == kPointer) {
    return layout_.indexBits() == layout_.pointerBits() && layout_.indexBits() <= 64 ? layout_.indexBits() : 0;
  }
  return types_.isInteger(typeOf(value)) ? widthOf(value) : 0;
}

std::optional<Polynomial> Recurrences::start(ValueId value, View view) const {
  budget_ = kBudget;
  obstacle_ = {};
  return evaluate(value, view);
}

std::optional<Polynomial> Recurrences::of(ValueId value) const {
  obstacle_ = value;
  return naturalWidth(value) != 0 ? start(value, {naturalWidth(value), false}) : std::nullopt;
}

std::optional<Polynomial> Recurrences::linear(ValueId value) const {
  std::optional<Polynomial> polynomial = of(value);
  if (polynomial && polynomial->degree(loop_.header) > 1) {
    obstacle_ = value;
    return std::nullopt;
  }
  return polynomial;
}

std::optional<Polynomial> Recurrences::linear(ValueId value, std::vector<WrapAssumption>& assumptions) const {
  const size_t count = assumptions.size();
  assumptions_ = &assumptions;
  std::optional<Polynomial> polynomial = linear(value);
  assumptions_ = nullptr;
  assumptions.resize(polynomial ? assumptions.size() : count);
  return polynomial;
}

Polynomial Recurrences::symbol(ValueId value, View view) const {
  return {view.width, {value, view.isSigned && view.width > naturalWidth(value) ? 1U : 0U}};
}

std::optional<Polynomial> Recurrences::evaluate(ValueId value, View view) const {
  if (constants_.is(value, ConstantKind::Integer)) {
    const WideInteger bits = constants_.bits(value);
    return Polynomial(view.isSigned || view.ignoresWrapping ? bits.signExtend(view.width)
                                                            : bits.zeroExtend(view.width));
  }
  if (isInvariant(value)) {
    return evaluateInvariant(value, view);
  }
  std::optional<Polynomial> result;
  if (budget_ != 0) {
    --budget_;
    result = evaluateInstruction(value, view);
  }
  if (result && isSmall(*result)) {
    return result;
  }
  obstacle_ = obstacle_ ? obstacle_ : value;
  return std::nullopt;
}

// Only constants and resizing are taken apart, which cost next to nothing to compute again.
Polynomial Recurrences::evaluateInvariant(ValueId value, View view) const {
  if (outer_ != nullptr && !outer_->isInvariant(value)) {
    outer_->budget_ = budget_;
    std::optional<Polynomial> varying = outer_->evaluate(value, view);
    budget_ = outer_->budget_;
    if (varying) {
      return *std::move(varying);
    }
  }
  if (typeOf(value) == kPointer) {
    const Address address = stripOffsets(function_, value);
    return symbol(address.base, view) + Polynomial::number(view.width, address.offset);
  }
  const bool isTransparent =
      isExtension(value) ? view.width != widthOf(value) : is(value, Opcode::Add) && isConstant(rightOf(value));
  if (isTransparent && budget_ != 0) {
    --budget_;
    if (std::optional<Polynomial> parts = evaluateInstruction(value, view)) {
      return *std::move(parts);
    }
  }
  return symbol(value, view);
}

std::optional<Polynomial> Recurrences::evaluateInstruction(ValueId value, View view) const {
  const bool isWidened = view.width > naturalWidth(value) && !view.ignoresWrapping;
  switch (opcode(value)) {
    case Opcode::Phi:
      return evaluatePhi(value, view);
    case Opcode::GetElementPtr:
      return evaluateAddress(value, view);
    case Opcode::Trunc:
      return isWidened && !has(value, view.isSigned ? kNoSignedWrap : kNoUnsignedWrap) ? std::nullopt
                                                                                       : evaluate(leftOf(value), view);
    case Opcode::SExt:
      return isWidened && !view.isSigned ? std::nullopt : evaluateExtension(value, view);
    case Opcode::ZExt:
      return evaluateExtension(value, view);
    default:
      return evaluateArithmetic(value, view);
  }
}

std::optional<Polynomial> Recurrences::evaluateExtension(ValueId extension, View view) const {
  const ValueId narrow = leftOf(extension);
  const bool isSigned = is(extension, Opcode::SExt);
  std::optional<Polynomial> result = evaluate(narrow, {view.width, isSigned});
  if (!result && !isSigned && has(extension, kNonNegative)) {
    result = evaluate(narrow, {view.width, true});
  }
  if (result || assumptions_ == nullptr || !open_.empty() || isInvariant(narrow) || 2 * widthOf(narrow) > view.width) {
    return result;
  }
  result = evaluate(narrow, {view.width, isSigned, true});
  if (!result || result->degree(loop_.header) != 1 || !result->coefficient(loop_.header, 1).smallConstant(16)) {
    return std::nullopt;
  }
  assumptions_->push_back({*result, widthOf(narrow), isSigned});
  return result;
}

std::optional<Polynomial> Recurrences::evaluateArithmetic(ValueId value, View view) const {
  const Opcode kind = opcode(value);
  if (isNot(value) && (view.width <= widthOf(value) || view.isSigned || view.ignoresWrapping)) {
    const std::optional<Polynomial> inverted = evaluate(leftOf(value), view);
    return inverted ? std::optional(Polynomial::number(view.width, -1) - *inverted) : std::nullopt;
  }
  const bool isDisjoint = kind == Opcode::Or && has(value, kDisjoint);
  const bool isScaling = isWithNumber(value, Opcode::Shl) && number(rightOf(value)) < widthOf(value);
  if ((!isWrappingArithmetic(kind) && !isDisjoint && !isScaling) ||
      (view.width > widthOf(value) && !isDisjoint && !view.ignoresWrapping &&
       !has(value, view.isSigned ? kNoSignedWrap : kNoUnsignedWrap))) {
    return std::nullopt;
  }
  std::optional<Polynomial> left = evaluate(leftOf(value), view);
  if (left && isScaling) {
    return left->scaled(WideInteger::oneBit(view.width, static_cast<uint32_t>(number(rightOf(value)))));
  }
  const std::optional<Polynomial> right = left ? evaluate(rightOf(value), view) : std::nullopt;
  if (!right) {
    return std::nullopt;
  }
  if (kind == Opcode::Mul) {
    return *left * *right;
  }
  return kind == Opcode::Sub ? *std::move(left) - *right : *std::move(left) + *right;
}

std::optional<Polynomial> Recurrences::evaluateAddress(ValueId pointer, View view) const {
  const std::optional<Address> address = splitElementPointer(function_, pointer);
  std::optional<Polynomial> sum = address ? evaluate(address->base, view) : std::nullopt;
  if (!sum) {
    return std::nullopt;
  }
  for (const ScaledIndex& term : address->indices) {
    const std::optional<Polynomial> steps = evaluate(term.index, {view.width, true});
    if (!steps) {
      return std::nullopt;
    }
    sum = *std::move(sum) + steps->scaled(WideInteger(view.width, layout_.allocationSize(term.element)));
  }
  return *std::move(sum) + Polynomial::number(view.width, address->offset);
}

// A phi whose next value is itself plus something is its start plus the sum of that over the trips so far.
std::optional<Polynomial> Recurrences::evaluatePhi(ValueId phi, View view) const {
  if (blockOf(phi) != loop_.header) {
    const bool isCopy = function_.incomingCount(phi) == 1 ||
                        (function_.incomingCount(phi) == 2 && leftOf(phi) == function_.incomingValue(phi, 1));
    return isCopy ? evaluate(leftOf(phi), view) : std::nullopt;
  }
  if (open_.contains(phi)) {
    return phi == open_.back() ? std::optional(symbol(phi, view)) : std::nullopt;
  }
  // Most are plain counters.
  if (const std::optional<Counter> counter = view.width <= naturalWidth(phi) ? findCounter(phi) : std::nullopt) {
    const Polynomial trip(view.width, {asValue(loop_.header), 1});
    return *evaluate(counter->start, view) + trip.scaled(WideInteger::fromSigned(view.width, counter->step));
  }
  // A rotated loop hands on an extended counter, which the phi then trails by a trip.
  if (const ValueId next = function_.incomingValueFor(phi, loop_.latch);
      assumptions_ != nullptr && open_.empty() && isExtension(next) && view.width == widthOf(phi)) {
    const std::optional<Polynomial> ahead = evaluate(next, view);
    const Polynomial first = *evaluate(function_.incomingValueFor(phi, loop_.preheader), view);
    const bool trails = ahead && (ahead->delayed(loop_.header).coefficient(loop_.header, 0) - first).terms().empty();
    return trails ? std::optional(ahead->delayed(loop_.header)) : std::nullopt;
  }
  open_.push_back(phi);
  const std::optional<Polynomial> next = evaluate(function_.incomingValueFor(phi, loop_.latch), view);
  open_.pop_back();
  if (!next) {
    return std::nullopt;
  }
  const Polynomial step = *next - symbol(phi, view);
  if (step.mentions(phi)) {
    return std::nullopt;
  }
  return *evaluate(function_.incomingValueFor(phi, loop_.preheader), view) + step.summed(loop_.header);
}

std::optional<Counter> Recurrences::findCounter(ValueId phi) const {
  if (!is(phi, Opcode::Phi) || blockOf(phi) != loop_.header) {
    return std::nullopt;
  }
  Counter counter{phi, function_.incomingValueFor(phi, loop_.preheader), function_.incomingValueFor(phi, loop_.latch)};
  if (isWithNumber(counter.next, Opcode::Add) && leftOf(counter.next) == phi) {
    counter.step = signedNumber(rightOf(counter.next));
    counter.keepsSigned = has(counter.next, kNoSignedWrap);
    counter.keepsUnsigned = has(counter.next, kNoUnsignedWrap) && counter.step > 0;
  } else if (const std::optional<Address> address =
                 typeOf(phi) == kPointer && isLocal(counter.next) && naturalWidth(phi) != 0
                     ? splitElementPointer(function_, counter.next)
                     : std::nullopt;
             address && address->base == phi && address->indices.empty()) {
    counter.step = address->offset;
    counter.keepsUnsigned = has(counter.next, kInBounds);
  }
  // Within these limits, no arithmetic on a step overflows.
  return counter.step != 0 && fitsSigned(counter.step, 32) && widthOf(phi) != 1 ? std::optional(counter) : std::nullopt;
}

}  // namespace passlens
