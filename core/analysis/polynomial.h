// Polynomials over the integers of one width, in values and in loops' trip numbers. A trip number k, which is 0 in a
// loop's first trip, appears as the binomial coefficients C(k, 1), C(k, 2) and so on. In that basis a sum over trips
// has whole coefficients, so that it is exact though the arithmetic wraps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/function.h"

namespace passlens {

struct Factor {
  // A value, resized to the polynomial's width; or the header of a loop.
  ValueId value;
  // For a header, the d of C(k, d). For a value, 1 if it is extended by its sign.
  uint32_t detail = 0;

  bool isTrip() const { return isBlockValue(value); }
  bool operator==(const Factor&) const = default;
  bool operator<(const Factor& other) const {
    return pairKey(value.index, detail) < pairKey(other.value.index, other.detail);
  }
};

struct Term {
  WideInteger coefficient;
  // In order, with at most one for each loop.
  SmallVector<Factor, 3> factors;
};

class Polynomial {
 public:
  Polynomial() = default;
  // Zero.
  explicit Polynomial(uint32_t width) : width_(width) {}
  explicit Polynomial(const WideInteger& constant);
  Polynomial(uint32_t width, Factor factor);
  static Polynomial number(uint32_t width, int64_t value) { return Polynomial(WideInteger::fromSigned(width, value)); }

  uint32_t width() const { return width_; }
  // In a canonical order, and none is zero.
  const std::vector<Term>& terms() const { return terms_; }
  std::optional<WideInteger> constant() const;
  // Nothing unless it is a constant that fits so many bits as a signed number.
  std::optional<int64_t> smallConstant(uint32_t bits) const;
  uint32_t degree(BlockId header) const;
  // What multiplies C(k, degree); so 0 gives the value in the first trip, and 1 the step to the second.
  Polynomial coefficient(BlockId header, uint32_t degree) const;
  bool mentions(ValueId value) const;

  // The left side is taken by value, so that a temporary's storage serves the result.
  friend Polynomial operator+(Polynomial left, const Polynomial& right);
  friend Polynomial operator-(Polynomial left, const Polynomial& right);
  Polynomial operator*(const Polynomial& other) const;
  Polynomial scaled(const WideInteger& scale) const;
  // Over the trips before the current one.
  Polynomial summed(BlockId header) const;
  // Its value one trip earlier.
  Polynomial delayed(BlockId header) const;

  // As a chain of differences, "{0, +, 4} in the loop at %for.body", for the loops from the innermost out.
  std::string inWords(const Function& function, std::span<const BlockId> headers = {}) const;

 private:
  void add(Term term);
  void addProduct(Term product, const Term& other, uint32_t firstFactor);
  std::string sumInWords(const Function& function) const;

  uint32_t width_ = 1;
  std::vector<Term> terms_;
};

}  // namespace passlens
