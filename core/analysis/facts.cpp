#include "core/analysis/facts.h"

#include <algorithm>

namespace passlens {

Facts Facts::unknown(uint32_t width) {
  if (width == 0 || width > 64) {
    return {};
  }
  const auto most = static_cast<int64_t>(lowMask(width - 1));
  return {width, 0, 0, 0, lowMask(width), ~most, most};
}

Facts Facts::exactly(uint32_t width, uint64_t number) {
  number &= lowMask(width);
  const int64_t withSign = signExtend(number, width);
  return {width, ~number & lowMask(width), number, number, number, withSign, withSign};
}

Facts Facts::between(uint32_t width, uint64_t first, uint64_t last) {
  Facts facts = unknown(width);
  first &= lowMask(width);
  last &= lowMask(width);
  if (first <= last) {
    facts.least = first;
    facts.greatest = last;
  }
  if (width != 0 && signExtend(first, width) <= signExtend(last, width)) {
    facts.signedLeast = signExtend(first, width);
    facts.signedGreatest = signExtend(last, width);
  }
  return facts.tightened();
}

bool Facts::allows(uint64_t number) const {
  return width == 0 || ((number & zeros) == 0 && (number & ones) == ones && number >= least && number <= greatest &&
                        signExtend(number, width) >= signedLeast && signExtend(number, width) <= signedGreatest);
}

uint32_t Facts::signBits() const {
  const auto magnitude = static_cast<uint64_t>(std::max(signedGreatest, ~signedLeast));
  return width == 0 ? 1 : width - static_cast<uint32_t>(std::bit_width(magnitude));
}

Facts Facts::either(const Facts& other) const {
  if (width != other.width) {
    return {};
  }
  return {width,
          zeros & other.zeros,
          ones & other.ones,
          std::min(least, other.least),
          std::max(greatest, other.greatest),
          std::min(signedLeast, other.signedLeast),
          std::max(signedGreatest, other.signedGreatest)};
}

Facts Facts::both(const Facts& other) const {
  return Facts{width,
               zeros | other.zeros,
               ones | other.ones,
               std::max(least, other.least),
               std::min(greatest, other.greatest),
               std::max(signedLeast, other.signedLeast),
               std::min(signedGreatest, other.signedGreatest)}
      .tightened();
}

Facts Facts::tightened() const {
  if (width == 0) {
    return {};
  }
  const uint64_t mask = lowMask(width);
  const uint64_t sign = uint64_t{1} << (width - 1);
  Facts facts = *this;
  facts.zeros &= mask;
  facts.ones &= mask;
  const uint64_t possible = ~facts.zeros & mask;
  facts.least = std::max(least, facts.ones);
  facts.greatest = std::min(greatest, possible);
  facts.signedLeast = std::max(signedLeast, signExtend(facts.ones | (possible & sign), width));
  facts.signedGreatest = std::min(signedGreatest, signExtend((possible & ~sign) | (facts.ones & sign), width));
  // Within one half of the numbers, the two orders agree.
  if (((facts.least ^ facts.greatest) & sign) == 0) {
    facts.signedLeast = std::max(facts.signedLeast, signExtend(facts.least, width));
    facts.signedGreatest = std::min(facts.signedGreatest, signExtend(facts.greatest, width));
  }
  if ((facts.signedLeast < 0) == (facts.signedGreatest < 0)) {
    facts.least = std::max(facts.least, static_cast<uint64_t>(facts.signedLeast) & mask);
    facts.greatest = std::min(facts.greatest, static_cast<uint64_t>(facts.signedGreatest) & mask);
  }
  const uint64_t shared = ~lowMask(static_cast<uint32_t>(std::bit_width(facts.least ^ facts.greatest))) & mask;
  facts.zeros |= ~facts.least & shared;
  facts.ones |= facts.least & shared;
  if (facts.least > facts.greatest || facts.signedLeast > facts.signedGreatest || (facts.zeros & facts.ones) != 0) {
    return unknown(width);
  }
  return facts.least == facts.greatest ? exactly(width, facts.least) : facts;
}

Facts Facts::given(Predicate predicate, const Facts& other) const {
  if (width == 0 || compareFacts(predicate, *this, other)) {
    return *this;
  }
  // Since the comparison is open, no bound below steps past the end of the numbers.
  Facts facts = *this;
  const int strict = toUnsigned(predicate) == Predicate::Ult || toUnsigned(predicate) == Predicate::Ugt ? 1 : 0;
  switch (predicate) {
    case Predicate::Eq:
      return both(other);
    case Predicate::Ne:
      if (other.isExact()) {
        facts.least += least == other.least ? 1 : 0;
        facts.greatest -= greatest == other.least ? 1 : 0;
        facts.signedLeast += signedLeast == other.signedLeast && signedLeast < signedGreatest ? 1 : 0;
        facts.signedGreatest -= signedGreatest == other.signedLeast && signedLeast < signedGreatest ? 1 : 0;
      }
      break;
    case Predicate::Ult:
    case Predicate::Ule:
      facts.greatest = std::min(greatest, other.greatest - strict);
      break;
    case Predicate::Ugt:
    case Predicate::Uge:
      facts.least = std::max(least, other.least + strict);
      break;
    case Predicate::Slt:
    case Predicate::Sle:
      facts.signedGreatest = std::min(signedGreatest, other.signedGreatest - strict);
      break;
    default:
      facts.signedLeast = std::max(signedLeast, other.signedLeast + strict);
  }
  return facts.tightened();
}

std::string Facts::describeRange() const {
  const Facts nothing = unknown(width);
  if (isExact()) {
    return "always " + (width == 1 ? std::string(least != 0 ? "true" : "false") : std::to_string(signedLeast));
  }
  if (greatest - least < static_cast<uint64_t>(signedGreatest) - static_cast<uint64_t>(signedLeast)) {
    return "from " + std::to_string(least) + " to " + std::to_string(greatest) + ", unsigned";
  }
  const bool isBounded = signedLeast != nothing.signedLeast || signedGreatest != nothing.signedGreatest;
  return isBounded ? "from " + std::to_string(signedLeast) + " to " + std::to_string(signedGreatest) : "";
}

std::string Facts::describeBits() const {
  std::string text;
  for (uint32_t bit = (zeros | ones) != 0 ? width : 0; bit-- > 0;) {
    text += ((zeros >> bit) & 1) != 0 ? '0' : ((ones >> bit) & 1) != 0 ? '1' : '?';
  }
  return text;
}

std::optional<bool> compareFacts(Predicate predicate, const Facts& left, const Facts& right) {
  if (left.width == 0) {
    return std::nullopt;
  }
  if (isEquality(predicate)) {
    const bool differ = ((left.zeros & right.ones) | (left.ones & right.zeros)) != 0 || left.least > right.greatest ||
                        left.greatest < right.least || left.signedLeast > right.signedGreatest ||
                        left.signedGreatest < right.signedLeast;
    const bool isDecided = differ || (left.isExact() && right.isExact());
    return isDecided ? std::optional(differ == (predicate == Predicate::Ne)) : std::nullopt;
  }
  // Each order is "less" or its opposite, one way round or the other.
  const Predicate order = toUnsigned(predicate);
  const bool isTurned = order == Predicate::Ugt || order == Predicate::Ule;
  const bool isOpposite = order == Predicate::Uge || order == Predicate::Ule;
  const Facts& low = isTurned ? right : left;
  const Facts& high = isTurned ? left : right;
  if (isSigned(predicate) ? low.signedGreatest < high.signedLeast : low.greatest < high.least) {
    return !isOpposite;
  }
  if (isSigned(predicate) ? low.signedLeast >= high.signedGreatest : low.least >= high.greatest) {
    return isOpposite;
  }
  return std::nullopt;
}

}  // namespace passlens
