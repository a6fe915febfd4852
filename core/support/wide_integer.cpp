// The multi-word paths. Products and quotients work on 32-bit digits, whose double width every host has.
#include "core/support/wide_integer.h"

#include <algorithm>
#include <bit>

#include "core/support/diagnostics.h"

namespace passlens {
namespace {

constexpr uint64_t kDigitMask = 0xffffffffU;
constexpr uint32_t kDecimalChunk = 1000000000;
constexpr size_t kDecimalChunkDigits = 9;

uint64_t digitAt(std::span<const uint64_t> words, uint32_t index) {
  return index / 2 < words.size() ? (words[index / 2] >> (index % 2 * 32)) & kDigitMask : 0;
}

void setDigit(std::span<uint64_t> words, uint32_t index, uint64_t digit) {
  const uint32_t shift = index % 2 * 32;
  words[index / 2] = (words[index / 2] & ~(kDigitMask << shift)) | ((digit & kDigitMask) << shift);
}

uint32_t digitCount(const WideInteger& value) {
  return (value.activeBits() + 31) / 32;
}

// Divides in place by one digit, and returns the remainder.
uint64_t divideByDigit(std::span<uint64_t> words, uint64_t divisor) {
  uint64_t remainder = 0;
  for (auto index = static_cast<uint32_t>(words.size() * 2); index-- > 0;) {
    const uint64_t part = (remainder << 32) | digitAt(words, index);
    setDigit(words, index, part / divisor);
    remainder = part % divisor;
  }
  return remainder;
}

// One step of long division: takes the largest multiple of the divisor, whose top bit is set, from the digits of
// `rest` that start at `position`, and returns the multiplier.
uint64_t takeMultiple(std::span<uint64_t> rest, uint32_t position, std::span<const uint64_t> divisor, uint32_t length) {
  const uint64_t top = (digitAt(rest, position + length) << 32) | digitAt(rest, position + length - 1);
  // The estimate is never too small, and at most two too large.
  uint64_t multiplier = std::min(top / digitAt(divisor, length - 1), kDigitMask);
  uint64_t owed = 0;
  for (uint32_t index = 0; index <= length; ++index) {
    owed += multiplier * digitAt(divisor, index);
    const uint64_t digit = digitAt(rest, position + index);
    setDigit(rest, position + index, digit - owed);
    owed = (owed >> 32) + (digit < (owed & kDigitMask) ? 1 : 0);
  }
  while (owed != 0) {
    uint64_t carry = 0;
    for (uint32_t index = 0; index <= length; ++index) {
      carry += digitAt(rest, position + index) + digitAt(divisor, index);
      setDigit(rest, position + index, carry);
      carry >>= 32;
    }
    owed -= carry;
    --multiplier;
  }
  return multiplier;
}

}  // namespace

void WideInteger::allocate() {
  allocation_ = new uint64_t[wordCount()]();
  allocation_[0] = inline_[0];
}

void WideInteger::copyAllocation(const WideInteger& other) {
  allocation_ = new uint64_t[wordCount()];
  std::copy_n(other.allocation_, wordCount(), allocation_);
}

void WideInteger::clearUnusedBits() {
  mutableWords().back() &= maskOf(width_ - ((wordCount() - 1) * 64));
}

WideInteger WideInteger::fromSigned(uint32_t width, int64_t value) {
  WideInteger result(width, static_cast<uint64_t>(value));
  if (width > 64 && value < 0) {
    const std::span<uint64_t> words = result.mutableWords();
    std::fill(words.begin() + 1, words.end(), ~uint64_t{0});
    result.clearUnusedBits();
  }
  return result;
}

WideInteger WideInteger::fromWords(uint32_t width, std::span<const uint64_t> words) {
  WideInteger result(width, 0);
  std::copy_n(words.begin(), std::min<size_t>(words.size(), result.wordCount()), result.mutableWords().begin());
  result.clearUnusedBits();
  return result;
}

WideInteger WideInteger::lowBits(uint32_t width, uint32_t count) {
  return count <= 64 ? WideInteger(width, maskOf(count)) : ~allOnes(width).shl(count);
}

std::optional<WideInteger> WideInteger::fromDecimal(uint32_t width, std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) {
    return std::nullopt;
  }
  WideInteger result(width, 0);
  const std::span<uint64_t> words = result.mutableWords();
  uint32_t length = 0;
  for (size_t start = 0; start < text.size(); start += kDecimalChunkDigits) {
    uint64_t carry = 0;
    uint64_t scale = 1;
    for (const char character : text.substr(start, kDecimalChunkDigits)) {
      carry = (carry * 10) + static_cast<uint64_t>(character - '0');
      scale *= 10;
    }
    length = std::min(length + 1, result.wordCount() * 2);
    for (uint32_t index = 0; index < length; ++index) {
      carry += digitAt(words, index) * scale;
      setDigit(words, index, carry);
      carry >>= 32;
    }
  }
  result.clearUnusedBits();
  return negative ? -result : result;
}

std::optional<WideInteger> WideInteger::fromHexadecimal(uint32_t width, std::string_view digits) {
  if (digits.empty() || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    return std::nullopt;
  }
  WideInteger result(width, 0);
  for (size_t index = 0; index < digits.size() && index / 16 < result.wordCount(); ++index) {
    const char character = digits[digits.size() - 1 - index];
    const int digit = character <= '9' ? character - '0' : (character | 0x20) - 'a' + 10;
    result.mutableWords()[index / 16] |= static_cast<uint64_t>(digit) << (index % 16 * 4);
  }
  result.clearUnusedBits();
  return result;
}

uint32_t WideInteger::countTrailingZeros() const {
  uint32_t count = 0;
  for (const uint64_t word : words()) {
    if (word != 0) {
      return count + static_cast<uint32_t>(std::countr_zero(word));
    }
    count += 64;
  }
  return width_;
}

uint32_t WideInteger::countOnes() const {
  uint32_t count = 0;
  for (const uint64_t word : words()) {
    count += static_cast<uint32_t>(std::popcount(word));
  }
  return count;
}

uint32_t WideInteger::activeBits() const {
  const std::span<const uint64_t> all = words();
  for (uint32_t index = wordCount(); index-- > 0;) {
    if (all[index] != 0) {
      return (index * 64) + 64 - static_cast<uint32_t>(std::countl_zero(all[index]));
    }
  }
  return 0;
}

WideInteger WideInteger::combine(Operation operation, const WideInteger& right) const {
  PASSLENS_CHECK(width_ == right.width_);
  WideInteger result = *this;
  const uint64_t* next = right.words().data();
  bool carry = operation == Operation::Subtract;
  for (uint64_t& word : result.mutableWords()) {
    const uint64_t other = operation == Operation::Subtract ? ~*next : *next;
    ++next;
    if (operation == Operation::And) {
      word &= other;
    } else if (operation == Operation::Or) {
      word |= other;
    } else if (operation == Operation::Xor) {
      word ^= other;
    } else {
      word += other + (carry ? 1 : 0);
      carry = carry ? word <= other : word < other;
    }
  }
  result.clearUnusedBits();
  return result;
}

WideInteger WideInteger::multiplyWide(const WideInteger& right) const {
  PASSLENS_CHECK(width_ == right.width_);
  WideInteger result(width_, 0);
  const std::span<uint64_t> product = result.mutableWords();
  const uint32_t leftLength = digitCount(*this);
  const uint32_t rightLength = digitCount(right);
  for (uint32_t row = 0; row < leftLength; ++row) {
    const uint64_t factor = digitAt(words(), row);
    uint64_t carry = 0;
    for (uint32_t column = 0; column <= rightLength && row + column < wordCount() * 2; ++column) {
      carry += (factor * digitAt(right.words(), column)) + digitAt(product, row + column);
      setDigit(product, row + column, carry);
      carry >>= 32;
    }
  }
  result.clearUnusedBits();
  return result;
}

void WideInteger::divide(const WideInteger& divisor, WideInteger& quotient, WideInteger& remainder) const {
  PASSLENS_CHECK(width_ == divisor.width_ && !divisor.isZero());
  const uint32_t width = width_;
  if (fitsUnsigned(64) && divisor.fitsUnsigned(64)) {
    const uint64_t left = low64();
    const uint64_t right = divisor.low64();
    quotient = WideInteger(width, left / right);
    remainder = WideInteger(width, left % right);
    return;
  }
  const uint32_t length = digitCount(divisor);
  const uint32_t restLength = std::max(digitCount(*this), length) + 1;
  const uint32_t scale = (length * 32) - divisor.activeBits();
  const WideInteger scaledDivisor = divisor.zeroExtend(length * 32).shl(scale);
  WideInteger rest = zeroExtend(restLength * 32).shl(scale);
  WideInteger result(width, 0);
  for (uint32_t position = restLength - length; position-- > 0;) {
    setDigit(result.mutableWords(), position,
             takeMultiple(rest.mutableWords(), position, scaledDivisor.words(), length));
  }
  quotient = std::move(result);
  remainder = rest.extract(scale, width);
}

WideInteger WideInteger::udiv(const WideInteger& divisor) const {
  WideInteger quotient;
  WideInteger remainder;
  divide(divisor, quotient, remainder);
  return quotient;
}

WideInteger WideInteger::urem(const WideInteger& divisor) const {
  WideInteger quotient;
  WideInteger remainder;
  divide(divisor, quotient, remainder);
  return remainder;
}

WideInteger WideInteger::sdiv(const WideInteger& divisor) const {
  const WideInteger quotient = abs().udiv(divisor.abs());
  return isNegative() == divisor.isNegative() ? quotient : -quotient;
}

WideInteger WideInteger::srem(const WideInteger& divisor) const {
  const WideInteger remainder = abs().urem(divisor.abs());
  return isNegative() ? -remainder : remainder;
}

WideInteger WideInteger::shiftLeftWide(uint32_t count) const {
  WideInteger result(width_, 0);
  if (count < width_) {
    result.insert(count, truncate(width_ - count));
  }
  return result;
}

int WideInteger::compareWide(const WideInteger& right) const {
  PASSLENS_CHECK(width_ == right.width_);
  for (uint32_t index = wordCount(); index-- > 0;) {
    if (words()[index] != right.words()[index]) {
      return words()[index] < right.words()[index] ? -1 : 1;
    }
  }
  return 0;
}

uint64_t WideInteger::wordFromBit(uint64_t position) const {
  if (position >= width_) {
    return 0;
  }
  const auto index = static_cast<uint32_t>(position / 64);
  const uint64_t shift = position % 64;
  const uint64_t above = shift != 0 && index + 1 < wordCount() ? words()[index + 1] << (64 - shift) : 0;
  return (words()[index] >> shift) | above;
}

WideInteger WideInteger::extract(uint32_t lowBit, uint32_t width) const {
  WideInteger result(width, 0);
  uint64_t position = lowBit;
  for (uint64_t& word : result.mutableWords()) {
    word = wordFromBit(position);
    position += 64;
  }
  result.clearUnusedBits();
  return result;
}

void WideInteger::insert(uint32_t lowBit, const WideInteger& part) {
  PASSLENS_CHECK(uint64_t{lowBit} + part.width_ <= width_);
  for (uint32_t done = 0; done < part.width_;) {
    const uint32_t shift = (lowBit + done) % 64;
    const uint32_t count = std::min(64 - shift, part.width_ - done);
    const uint64_t mask = maskOf(count) << shift;
    uint64_t& word = mutableWords()[(lowBit + done) / 64];
    word = (word & ~mask) | ((part.wordFromBit(done) << shift) & mask);
    done += count;
  }
}

WideInteger WideInteger::byteSwap() const {
  WideInteger result(width_, 0);
  for (uint32_t position = 0; position + 8 <= width_; position += 8) {
    result.insert(width_ - 8 - position, WideInteger(8, wordFromBit(position)));
  }
  return result;
}

WideInteger WideInteger::bitReverse() const {
  WideInteger result(width_, 0);
  for (uint32_t position = 0; position < width_; ++position) {
    if (bit(position)) {
      result.setBit(width_ - 1 - position);
    }
  }
  return result;
}

std::string WideInteger::toDecimal(bool isSigned) const {
  const bool negative = isSigned && isNegative();
  WideInteger rest = negative ? -*this : *this;
  std::span<uint64_t> words = rest.mutableWords();
  std::string text;
  while (!words.empty()) {
    if (words.back() == 0) {
      words = words.first(words.size() - 1);
      continue;
    }
    uint64_t chunk = divideByDigit(words, kDecimalChunk);
    for (size_t index = 0; index < kDecimalChunkDigits; ++index) {
      text += static_cast<char>('0' + (chunk % 10));
      chunk /= 10;
    }
  }
  text.resize(text.find_last_not_of('0') + 1);
  if (text.empty() || negative) {
    text += negative ? '-' : '0';
  }
  std::reverse(text.begin(), text.end());
  return text;
}

std::string WideInteger::toHexadecimal() const {
  std::string text;
  for (uint32_t index = (width_ + 3) / 4; index-- > 0;) {
    text += "0123456789ABCDEF"[wordFromBit(uint64_t{index} * 4) & 15];
  }
  return text;
}

uint64_t WideInteger::hash() const {
  uint64_t state = width_;
  for (const uint64_t word : words()) {
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    state ^= state >> 32;
  }
  return state;
}

}  // namespace passlens
