// Two's complement integers of any width. Widths up to 64 bits take inline paths, and up to 128 bits do not allocate.
// The operands of a binary operation have equal widths, and results wrap.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace passlens {

class WideInteger {
 public:
  WideInteger() = default;
  // Keeps the low `width` bits of the value.
  WideInteger(uint32_t width, uint64_t value) : width_(width), inline_{value & maskOf(width), 0} {
    if (isAllocated()) {
      allocate();
    }
  }
  WideInteger(const WideInteger& other) : width_(other.width_), inline_{other.inline_[0], other.inline_[1]} {
    if (isAllocated()) {
      copyAllocation(other);
    }
  }
  WideInteger(WideInteger&& other) noexcept { takeFrom(other); }
  WideInteger& operator=(const WideInteger& other) {
    if (this != &other) {
      *this = WideInteger(other);
    }
    return *this;
  }
  WideInteger& operator=(WideInteger&& other) noexcept {
    if (this != &other) {
      release();
      takeFrom(other);
    }
    return *this;
  }
  ~WideInteger() { release(); }

  static WideInteger fromSigned(uint32_t width, int64_t value);
  // Missing words are zero, and bits past the width are dropped.
  static WideInteger fromWords(uint32_t width, std::span<const uint64_t> words);
  static WideInteger allOnes(uint32_t width) { return fromSigned(width, -1); }
  static WideInteger signedMinimum(uint32_t width) { return oneBit(width, width - 1); }
  static WideInteger signedMaximum(uint32_t width) { return lowBits(width, width - 1); }
  static WideInteger lowBits(uint32_t width, uint32_t count);
  static WideInteger oneBit(uint32_t width, uint32_t position) { return WideInteger(width, 1).shl(position); }
  // Digits with an optional leading minus, wrapped to the width. Empty when the text is not a number.
  static std::optional<WideInteger> fromDecimal(uint32_t width, std::string_view text);
  static std::optional<WideInteger> fromHexadecimal(uint32_t width, std::string_view digits);

  uint32_t width() const { return width_; }
  // Least significant first; the bits past the width are zero.
  std::span<const uint64_t> words() const { return {isAllocated() ? allocation_ : inline_, wordCount()}; }
  uint64_t low64() const { return words()[0]; }
  int64_t signedLow64() const {
    const uint32_t spare = width_ < 64 ? 64 - width_ : 0;
    return static_cast<int64_t>(low64() << spare) >> spare;
  }
  // The unsigned value, or the limit if that is less.
  uint64_t limitedTo(uint64_t limit) const { return fitsUnsigned(64) && low64() < limit ? low64() : limit; }

  bool bit(uint32_t position) const { return ((words()[position / 64] >> (position % 64)) & 1) != 0; }
  void setBit(uint32_t position) { mutableWords()[position / 64] |= uint64_t{1} << (position % 64); }
  bool isZero() const { return isNarrow() ? inline_[0] == 0 : activeBits() == 0; }
  bool isOne() const { return isNarrow() ? inline_[0] == 1 : activeBits() == 1; }
  bool isAllOnes() const { return isNarrow() ? inline_[0] == maskOf(width_) : countOnes() == width_; }
  bool isNegative() const { return bit(width_ - 1); }
  bool isPowerOfTwo() const { return countOnes() == 1; }
  bool isSignedMinimum() const { return countTrailingZeros() == width_ - 1; }
  bool isSignedMaximum() const { return !isNegative() && countOnes() == width_ - 1; }
  bool fitsUnsigned(uint32_t bits) const { return width_ <= bits || activeBits() <= bits; }
  bool fitsSigned(uint32_t bits) const { return width_ <= bits || width_ - countSignBits() < bits; }

  uint32_t countLeadingZeros() const { return width_ - activeBits(); }
  uint32_t countTrailingZeros() const;
  uint32_t countLeadingOnes() const { return (~*this).countLeadingZeros(); }
  uint32_t countSignBits() const { return isNegative() ? countLeadingOnes() : countLeadingZeros(); }
  uint32_t countOnes() const;
  // The bits that the unsigned value needs.
  uint32_t activeBits() const;

  WideInteger operator+(const WideInteger& right) const {
    return isNarrow() ? WideInteger(width_, inline_[0] + right.inline_[0]) : combine(Operation::Add, right);
  }
  WideInteger operator-(const WideInteger& right) const {
    return isNarrow() ? WideInteger(width_, inline_[0] - right.inline_[0]) : combine(Operation::Subtract, right);
  }
  WideInteger operator*(const WideInteger& right) const {
    return isNarrow() ? WideInteger(width_, inline_[0] * right.inline_[0]) : multiplyWide(right);
  }
  WideInteger operator&(const WideInteger& right) const {
    return isNarrow() ? WideInteger(width_, inline_[0] & right.inline_[0]) : combine(Operation::And, right);
  }
  WideInteger operator|(const WideInteger& right) const {
    return isNarrow() ? WideInteger(width_, inline_[0] | right.inline_[0]) : combine(Operation::Or, right);
  }
  WideInteger operator^(const WideInteger& right) const {
    return isNarrow() ? WideInteger(width_, inline_[0] ^ right.inline_[0]) : combine(Operation::Xor, right);
  }
  WideInteger operator~() const {
    return isNarrow() ? WideInteger(width_, ~inline_[0]) : combine(Operation::Xor, allOnes(width_));
  }
  WideInteger operator-() const { return WideInteger(width_, 0) - *this; }
  WideInteger abs() const { return isNegative() ? -*this : *this; }

  // The divisor is not zero. The signed minimum divided by -1 wraps.
  WideInteger udiv(const WideInteger& divisor) const;
  WideInteger urem(const WideInteger& divisor) const;
  WideInteger sdiv(const WideInteger& divisor) const;
  WideInteger srem(const WideInteger& divisor) const;
  void divide(const WideInteger& divisor, WideInteger& quotient, WideInteger& remainder) const;

  // A count of the width or more shifts every bit out.
  WideInteger shl(uint32_t count) const {
    return isNarrow() ? WideInteger(width_, count < 64 ? inline_[0] << count : 0) : shiftLeftWide(count);
  }
  WideInteger lshr(uint32_t count) const {
    return isNarrow() ? WideInteger(width_, count < 64 ? inline_[0] >> count : 0) : extract(count, width_);
  }
  WideInteger ashr(uint32_t count) const { return isNegative() ? ~(~*this).lshr(count) : lshr(count); }

  // Integers of different widths are unequal.
  bool operator==(const WideInteger& right) const {
    return width_ == right.width_ && (isNarrow() ? inline_[0] == right.inline_[0] : compareWide(right) == 0);
  }
  bool ult(const WideInteger& right) const {
    return isNarrow() ? inline_[0] < right.inline_[0] : compareWide(right) < 0;
  }
  bool ule(const WideInteger& right) const { return !right.ult(*this); }
  bool slt(const WideInteger& right) const { return isNegative() == right.isNegative() ? ult(right) : isNegative(); }
  bool sle(const WideInteger& right) const { return !right.slt(*this); }

  // Each of these three accepts any width, and truncates when it is smaller.
  WideInteger zeroExtend(uint32_t width) const {
    return isNarrow() || width <= 64 ? WideInteger(width, low64()) : fromWords(width, words());
  }
  WideInteger signExtend(uint32_t width) const {
    return isNegative() ? ~(~*this).zeroExtend(width) : zeroExtend(width);
  }
  WideInteger truncate(uint32_t width) const { return zeroExtend(width); }
  // Bits past our own width read as zero.
  WideInteger extract(uint32_t lowBit, uint32_t width) const;
  // Overwrites our bits from `lowBit` up, in place. The part fits.
  void insert(uint32_t lowBit, const WideInteger& part);

  WideInteger byteSwap() const;
  WideInteger bitReverse() const;

  std::string toDecimal(bool isSigned) const;
  // Upper case, with a digit for every four bits of the width.
  std::string toHexadecimal() const;
  uint64_t hash() const;

 private:
  enum class Operation : uint8_t { Add, Subtract, And, Or, Xor };

  static constexpr uint64_t maskOf(uint32_t bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }
  bool isNarrow() const { return width_ <= 64; }
  bool isAllocated() const { return width_ > 128; }
  uint32_t wordCount() const { return isNarrow() ? 1 : (width_ + 63) / 64; }
  std::span<uint64_t> mutableWords() { return {isAllocated() ? allocation_ : inline_, wordCount()}; }
  void release() {
    if (allocation_ != nullptr) {
      delete[] allocation_;
    }
  }
  void takeFrom(WideInteger& other) {
    width_ = other.width_;
    inline_[0] = other.inline_[0];
    inline_[1] = other.inline_[1];
    allocation_ = other.allocation_;
    if (allocation_ != nullptr) {
      other.allocation_ = nullptr;
      other.width_ = 128;
    }
  }
  void allocate();
  void copyAllocation(const WideInteger& other);
  void clearUnusedBits();
  uint64_t wordFromBit(uint64_t position) const;
  WideInteger combine(Operation operation, const WideInteger& right) const;
  WideInteger multiplyWide(const WideInteger& right) const;
  WideInteger shiftLeftWide(uint32_t count) const;
  int compareWide(const WideInteger& right) const;

  uint32_t width_ = 1;
  uint64_t* allocation_ = nullptr;
  uint64_t inline_[2] = {0, 0};
};

}  // namespace passlens
