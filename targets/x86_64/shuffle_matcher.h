// The shuffles that are one instruction, which plans are made of.
#pragma once

#include "targets/x86_64/instructions.h"
#include "targets/x86_64/shuffle_plan.h"

namespace passlens::x86 {

constexpr int16_t kAnyByte = -1;
constexpr int16_t kZeroByte = kZeros * 32;

constexpr int16_t byteOf(uint32_t value, uint32_t place) {
  return static_cast<int16_t>((value * 32) + place);
}
constexpr PlanValue sourceOf(int16_t pick) {
  return static_cast<PlanValue>(pick / 32);
}
constexpr uint32_t placeOf(int16_t pick) {
  return static_cast<uint32_t>(pick) % 32;
}
// It is neither zero nor left open.
constexpr bool isTaken(int16_t pick) {
  return pick != kAnyByte && pick != kZeroByte;
}

class ShuffleMatcher {
 public:
  ShuffleMatcher(const ShuffleRequest& request, uint64_t features)
      : size_(request.size), features_(features), isFloat_(request.isFloat) {}

 protected:
  using Found = std::optional<PlanValue>;
  using Sides = std::array<PlanValue, 2>;

  bool has(uint64_t feature) const { return (features_ & feature) != 0; }
  // AVX has only the float instructions at 256 bits.
  bool hasIntegers() const { return size_ == 16 || has(kAvx2); }

  template <typename Pick>
  ByteMask maskOf(Pick pick) const {
    ByteMask mask;
    mask.fill(kAnyByte);
    for (uint32_t place = 0; place < size_; ++place) {
      mask[place] = static_cast<int16_t>(pick(place));
    }
    return mask;
  }
  // The values for which a pattern's sources 0 and 1 must stand, if it is to give the mask.
  static std::optional<Sides> bind(const ByteMask& mask, const ByteMask& pattern);
  // Of a mask that leaves each byte in its place: what a blend of lanes of this width needs.
  std::optional<ShuffleStep> findBlend(const ByteMask& mask) const;

  PlanValue add(const ShuffleStep& step);
  PlanValue constant(const ByteMask& bytes);
  Found single(const ByteMask& mask);

  ShufflePlan plan_;
  uint32_t size_;

 private:
  Found attempt(const ByteMask& mask, const ByteMask& pattern, ShuffleStep step);
  // The lane that a lane of each 128 bits takes, as far as one of its bytes tells.
  uint32_t laneAt(const ByteMask& mask, uint32_t width, uint32_t lane, uint32_t span = 16) const;
  Found spread(const ByteMask& mask);
  Found pickFour(const ByteMask& mask);
  Found interleave(const ByteMask& mask);
  Found shift(const ByteMask& mask);
  Found keepInPlace(const ByteMask& mask);
  Found moveHalves(const ByteMask& mask);
  Found pickByTable(const ByteMask& mask);

  uint64_t features_;
  bool isFloat_;
};

}  // namespace passlens::x86
