#include "core/analysis/polynomial.h"

#include <algorithm>

#include "core/analysis/value_words.h"

namespace passlens {
namespace {

constexpr uint32_t kUsualTerms = 3;

uint64_t choose(uint32_t count, uint32_t taken) {
  uint64_t ways = 1;
  for (uint32_t step = 0; step < taken; ++step) {
    ways = ways * (count - step) / (step + 1);
  }
  return ways;
}

// Takes a loop's factor out of a term, and gives its degree.
uint32_t takeTrip(Term& term, ValueId header) {
  for (uint32_t index = 0; index < term.factors.size(); ++index) {
    if (const Factor factor = term.factors[index]; factor.value == header) {
      term.factors.erase(index);
      return factor.detail;
    }
  }
  return 0;
}

Term withFactor(Term term, Factor factor) {
  if (!factor.isTrip() || factor.detail != 0) {
    term.factors.push_back(factor);
    std::rotate(std::upper_bound(term.factors.begin(), term.factors.end() - 1, factor), term.factors.end() - 1,
                term.factors.end());
  }
  return term;
}

}  // namespace

Polynomial::Polynomial(const WideInteger& constant) : width_(constant.width()) {
  add({constant});
}

Polynomial::Polynomial(uint32_t width, Factor factor) : width_(width) {
  terms_.reserve(kUsualTerms);
  terms_.push_back({WideInteger(width, 1), {factor}});
}

void Polynomial::add(Term term) {
  const auto precedes = [](const Term& left, const Term& right) {
    return std::lexicographical_compare(left.factors.begin(), left.factors.end(), right.factors.begin(),
                                        right.factors.end());
  };
  if (terms_.empty() || precedes(terms_.back(), term)) {
    if (!term.coefficient.isZero()) {
      terms_.reserve(kUsualTerms);
      terms_.push_back(std::move(term));
    }
    return;
  }
  const auto place = std::lower_bound(terms_.begin(), terms_.end(), term, precedes);
  if (place != terms_.end() && !precedes(term, *place)) {
    place->coefficient = place->coefficient + term.coefficient;
    if (place->coefficient.isZero()) {
      terms_.erase(place);
    }
  } else if (!term.coefficient.isZero()) {
    terms_.insert(place, std::move(term));
  }
}

std::optional<WideInteger> Polynomial::constant() const {
  if (terms_.empty()) {
    return WideInteger(width_, 0);
  }
  return terms_.back().factors.empty() ? std::optional(terms_.back().coefficient) : std::nullopt;
}

std::optional<int64_t> Polynomial::smallConstant(uint32_t bits) const {
  const std::optional<WideInteger> value = constant();
  return value && value->fitsSigned(bits) ? std::optional(value->signedLow64()) : std::nullopt;
}

uint32_t Polynomial::degree(BlockId header) const {
  uint32_t highest = 0;
  for (const Term& term : terms_) {
    for (const Factor factor : term.factors) {
      highest = factor.value == asValue(header) ? std::max(highest, factor.detail) : highest;
    }
  }
  return highest;
}

Polynomial Polynomial::coefficient(BlockId header, uint32_t degree) const {
  Polynomial result(width_);
  for (Term term : terms_) {
    if (takeTrip(term, asValue(header)) == degree) {
      result.add(std::move(term));
    }
  }
  return result;
}

bool Polynomial::mentions(ValueId value) const {
  return std::any_of(terms_.begin(), terms_.end(), [&](const Term& term) {
    return std::any_of(term.factors.begin(), term.factors.end(), [&](Factor factor) { return factor.value == value; });
  });
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
  for (const Term& term : right.terms_) {
    left.add(term);
  }
  return left;
}

Polynomial operator-(Polynomial left, const Polynomial& right) {
  for (const Term& term : right.terms_) {
    left.add({-term.coefficient, term.factors});
  }
  return left;
}

// C(k, a) C(k, b) counts the pairs of two subsets, which is a sum over the size of their union.
void Polynomial::addProduct(Term product, const Term& other, uint32_t firstFactor) {
  if (firstFactor == other.factors.size()) {
    add(std::move(product));
    return;
  }
  const Factor factor = other.factors[firstFactor];
  const uint32_t own = factor.isTrip() ? takeTrip(product, factor.value) : 0;
  for (uint32_t shared = 0; shared <= std::min(own, factor.detail); ++shared) {
    const uint32_t together = own + factor.detail - shared;
    Term part = withFactor(product, {factor.value, together});
    part.coefficient = part.coefficient * WideInteger(width_, choose(together, own) * choose(own, shared));
    addProduct(std::move(part), other, firstFactor + 1);
  }
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
  Polynomial product(width_);
  for (const Term& left : terms_) {
    for (const Term& right : other.terms_) {
      product.addProduct({left.coefficient * right.coefficient, left.factors}, right, 0);
    }
  }
  return product;
}

Polynomial Polynomial::scaled(const WideInteger& scale) const {
  Polynomial result(width_);
  for (const Term& term : terms_) {
    result.add({term.coefficient * scale, term.factors});
  }
  return result;
}

Polynomial Polynomial::summed(BlockId header) const {
  Polynomial sum(width_);
  for (Term term : terms_) {
    const uint32_t degree = takeTrip(term, asValue(header));
    sum.add(withFactor(std::move(term), {asValue(header), degree + 1}));
  }
  return sum;
}

// C(k - 1, d) = C(k, d) - C(k, d - 1) + C(k, d - 2) - ...
Polynomial Polynomial::delayed(BlockId header) const {
  Polynomial result(width_);
  for (Term term : terms_) {
    for (uint32_t degree = takeTrip(term, asValue(header)) + 1; degree-- > 0; term.coefficient = -term.coefficient) {
      result.add(withFactor(term, {asValue(header), degree}));
    }
  }
  return result;
}

std::string Polynomial::sumInWords(const Function& function) const {
  std::string text;
  // The constant, which is the first term, reads best last.
  const size_t skipped = !terms_.empty() && terms_[0].factors.empty() ? 1 : 0;
  for (size_t index = 0; index < terms_.size(); ++index) {
    const Term& term = terms_[(index + skipped) % terms_.size()];
    const bool isNegative = term.coefficient.isNegative() && width_ > 1;
    text += index == 0 ? (isNegative ? "-" : "") : (isNegative ? " - " : " + ");
    const WideInteger size = term.coefficient.abs();
    std::string product = size.isOne() && !term.factors.empty() ? "" : size.toDecimal(false);
    for (const Factor factor : term.factors) {
      const uint32_t ownWidth = function.types().bits(function.type(factor.value));
      const std::string name = nameInWords(function, factor.value);
      product += product.empty() ? "" : " * ";
      if (ownWidth == 0 || ownWidth == width_) {
        product += name;
      } else {
        product += (ownWidth > width_ ? "trunc(" : (factor.detail != 0 ? "sext(" : "zext(")) + name + ")";
      }
    }
    text += product;
  }
  return text.empty() ? "0" : text;
}

std::string Polynomial::inWords(const Function& function, std::span<const BlockId> headers) const {
  while (!headers.empty() && degree(headers[0]) == 0) {
    headers = headers.subspan(1);
  }
  if (headers.empty()) {
    return sumInWords(function);
  }
  std::string text = "{";
  for (uint32_t order = 0; order <= degree(headers[0]); ++order) {
    text += (order == 0 ? "" : ", +, ") + coefficient(headers[0], order).inWords(function, headers.subspan(1));
  }
  return text + "} in the loop at " + nameInWords(function, asValue(headers[0]));
}

}  // namespace passlens
