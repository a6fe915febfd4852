// What a program leaves open: where its objects lie, how fast-math rounds, what `freeze` gives. A plain run makes one
// choice of each. Its variations make others, and so show which results a pass is free to change.
#pragma once

#include <span>
#include <string>

#include "core/ir/instruction.h"
#include "core/support/exact_float.h"

namespace passlens::interpreter {

// Addresses always vary. These are the other kinds, each a bit of ChoiceKinds.
enum class Choice : uint8_t { FastMath, Rounding, Nan, ZeroSign, Freeze, ObjectSize, IsConstant, Order };
using ChoiceKinds = uint8_t;

// Such as "fast-math flags or the addresses of objects".
std::string describeChoices(ChoiceKinds kinds);

// Variations come in pairs that make opposite choices, so that a comparison which is close goes both ways. The first
// pair chooses alike every time and the next three at random. Then one pair rounds coarsely, which makes numbers that
// are close equal, and one leaves a frozen value open until it decides something.
constexpr uint32_t kVariationCount = 12;
// Those before the last pair, which cannot tell a frozen value from one that is undefined, and so forgives both.
constexpr uint32_t kStrictVariationCount = 10;

struct Variation {
  // From 1; 0 is the plain run.
  uint32_t number = 0;
  ChoiceKinds kinds = 0xff;
};

class Choices {
 public:
  explicit Choices(Variation variation) : variation_(variation) {}

  uint32_t variation() const { return variation_.number; }
  bool isVaried() const { return variation_.number != 0; }
  ChoiceKinds met() const { return met_; }

  // One of so many answers; 0 in a plain run.
  uint32_t pick(Choice kind, uint32_t count);
  WideInteger pickBits(Choice kind, uint32_t width);
  bool defersFreezing() const { return pair() == kDeferringPair && allows(Choice::Freeze); }
  // Bits from which to make the address of an object of this site.
  uint64_t placement(uint32_t site);

  // One lane of an operation on floats, before it is computed and after.
  void varyOperands(Instruction& header, FloatFormat format, std::span<WideInteger> operands);
  void varyResult(const Instruction& header, FloatFormat format, std::span<const WideInteger> operands,
                  WideInteger& result);

 private:
  static constexpr uint32_t kCoarsePair = 5;
  static constexpr uint32_t kDeferringPair = 6;

  uint32_t pair() const { return (variation_.number + 1) / 2; }
  bool allows(Choice kind) const { return isVaried() && (variation_.kinds >> static_cast<uint8_t>(kind) & 1) != 0; }
  bool meets(Choice kind);
  uint64_t noise(uint64_t key) const;
  uint64_t opposed(uint64_t bits) const { return variation_.number % 2 == 0 ? ~bits : bits; }
  uint64_t draw() { return opposed(pair() == 1 ? 0 : noise(++draws_)); }
  void nudge(FloatFormat format, WideInteger& value);
  void chooseSign(Choice kind, FloatFormat format, WideInteger& value);

  Variation variation_;
  ChoiceKinds met_ = 0;
  uint64_t draws_ = 0;
};

}  // namespace passlens::interpreter
