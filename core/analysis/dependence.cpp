// Two sweeps from one pointer stay in its object, which is smaller than half of memory. So their offsets do not wrap,
// and can be compared as whole numbers.
#include "core/analysis/dependence.h"

#include <numeric>

#include "core/analysis/value_words.h"

namespace passlens {
namespace {

// Within these, no arithmetic here overflows.
constexpr uint32_t kStrideBits = 24;
constexpr uint32_t kGapBits = 32;
constexpr int64_t kUnbounded = int64_t{1} << 36;

int64_t divideDown(int64_t dividend, int64_t divisor) {
  return (dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

Dependence never(const char* reason) {
  return {.kind = Dependence::Kind::Never, .reason = reason};
}

}  // namespace

Dependences::Dependences(Function& function, const Recurrences& recurrences, AliasAnalysis& alias)
    : FunctionView(function), recurrences_(recurrences), alias_(alias) {
  const std::optional<ExitTest> test = recurrences.findExitTest();
  const std::optional<WideInteger> stays = test ? recurrences.constantStayCount(*test) : std::nullopt;
  farthest_ = stays ? static_cast<int64_t>(stays->limitedTo(kUnbounded)) : kUnbounded;
}

std::optional<Sweep> Dependences::sweepOf(ValueId access) const {
  if (!isSimpleAccess(access) || !layout_.hasFixedSize(typeOf(accessedValue(access)))) {
    return std::nullopt;
  }
  const uint64_t size = layout_.storeSize(typeOf(accessedValue(access)));
  const std::optional<Polynomial> address = recurrences_.linear(pointerOf(access));
  const BlockId header = recurrences_.loop().header;
  const std::optional<int64_t> stride =
      address ? address->coefficient(header, 1).smallConstant(kStrideBits) : std::nullopt;
  if (!stride || size == 0 || size > INT16_MAX) {
    return std::nullopt;
  }
  return Sweep{access, address->coefficient(header, 0), *stride, static_cast<int64_t>(size)};
}

// In trips i and j they overlap if  low <= second.stride * j - first.stride * i <= high.
Dependence Dependences::betweenSweeps(const Sweep& first, const Sweep& second) const {
  const std::optional<int64_t> gap = (second.first - first.first).smallConstant(kGapBits);
  if (!gap) {
    return {Dependence::Kind::UnlessApart};
  }
  const int64_t low = 1 - second.size - *gap;
  const int64_t high = first.size - 1 - *gap;
  const int64_t unit = std::gcd(first.stride, second.stride);
  if (unit == 0) {
    return low <= 0 && high >= 0 ? Dependence{Dependence::Kind::AtDistance, -farthest_, farthest_}
                                 : never("they are at different offsets");
  }
  const int64_t fewest = -divideDown(-low, unit);
  const int64_t most = divideDown(high, unit);
  if (fewest > most) {
    return never("each steps over the other's bytes");
  }
  const int64_t reaches[] = {second.stride * farthest_, -first.stride * farthest_};
  if (most * unit < std::min<int64_t>(reaches[0], 0) + std::min<int64_t>(reaches[1], 0) ||
      fewest * unit > std::max<int64_t>(reaches[0], 0) + std::max<int64_t>(reaches[1], 0)) {
    return never("the bytes that they sweep are apart");
  }
  if (first.stride != second.stride) {
    return {Dependence::Kind::UnlessApart};
  }
  return {Dependence::Kind::AtDistance, std::max(first.stride > 0 ? fewest : -most, -farthest_),
          std::min(first.stride > 0 ? most : -fewest, farthest_)};
}

bool Dependences::mayMeet(ValueId first, ValueId second) {
  const Location anywhere = alias_.acrossTrips(alias_.locationOf(first), recurrences_.loop().contains);
  return alias_.mayWrite(second, anywhere) || alias_.mayRead(second, anywhere);
}

Dependence Dependences::between(ValueId first, ValueId second) {
  if (!mayMeet(first, second)) {
    return never("they cannot alias");
  }
  const std::optional<Sweep> sweep = sweepOf(first);
  const std::optional<Sweep> other = sweep ? sweepOf(second) : std::nullopt;
  return other ? betweenSweeps(*sweep, *other) : Dependence{.obstacle = sweep ? second : first};
}

std::string Dependences::inWords(const Dependence& dependence, ValueId second) const {
  const std::string other = accessInWords(function_, second);
  switch (dependence.kind) {
    case Dependence::Kind::Never:
      return "never meets " + other + ": " + dependence.reason;
    case Dependence::Kind::UnlessApart:
      return "may meet " + other + ", unless a check at run time finds their bytes apart";
    case Dependence::Kind::Unknown:
      return "may meet " + other + ": " + (dependence.obstacle == second ? "that" : "this") +
             " does not step through memory by a constant";
    case Dependence::Kind::AtDistance:
      break;
  }
  const auto tripsAway = [](int64_t distance) {
    return std::to_string(std::abs(distance)) + (std::abs(distance) == 1 ? " trip " : " trips ") +
           (distance > 0 ? "later" : "earlier");
  };
  if (dependence.least == dependence.most) {
    return "meets " + other +
           (dependence.most == 0 ? " only within a trip" : ", which comes " + tripsAway(dependence.most));
  }
  if (dependence.least == -farthest_ && dependence.most == farthest_) {
    return "meets " + other + " in all trips";
  }
  return "meets " + other + ", which comes from " + tripsAway(dependence.least) + " to " + tripsAway(dependence.most);
}

}  // namespace passlens
