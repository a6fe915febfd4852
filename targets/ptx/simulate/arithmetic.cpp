#include "targets/ptx/simulate/arithmetic.h"

#include <algorithm>

#include "core/support/bits.h"

namespace passlens::ptx::simulator {

namespace {

bool isLess(ValueType type, uint64_t left, uint64_t right) {
  return type.isSigned() ? static_cast<int64_t>(left) < static_cast<int64_t>(right) : left < right;
}

bool isNegative(ValueType type, uint64_t value) {
  return isLess(type, value, 0);
}

uint64_t highProduct(ValueType type, uint64_t left, uint64_t right) {
  if (type.bits < 64) {
    return (left * right) >> type.bits;
  }
  const uint64_t low = lowMask(32);
  const uint64_t middle = ((left >> 32) * (right & low)) + (((left & low) * (right & low)) >> 32);
  const uint64_t other = ((left & low) * (right >> 32)) + (middle & low);
  const uint64_t high = ((left >> 32) * (right >> 32)) + (middle >> 32) + (other >> 32);
  return high - (isNegative(type, left) ? right : 0) - (isNegative(type, right) ? left : 0);
}

uint64_t product(const Statement& statement, uint64_t left, uint64_t right) {
  return statement.has(Qualifier::Hi) ? highProduct(statement.type, left, right) : left * right;
}

// A subtraction's carry is its borrow.
uint64_t addWithCarry(const Statement& statement, uint64_t left, uint64_t right, bool subtracts, bool& carry) {
  const bool carriesIn = statement.operation >= Operation::AddCarry && carry;
  const uint64_t sum = subtracts ? left - right - (carriesIn ? 1 : 0) : left + right + (carriesIn ? 1 : 0);
  if (statement.has(Qualifier::Carry)) {
    const uint64_t mask = lowMask(statement.type.bits);
    const uint64_t lesser = (subtracts ? left : sum) & mask;
    const uint64_t greater = (subtracts ? right : left) & mask;
    carry = lesser < greater || (lesser == greater && carriesIn);
  }
  return statement.has(Qualifier::Sat)
             ? static_cast<uint64_t>(std::clamp<int64_t>(static_cast<int64_t>(sum), INT32_MIN, INT32_MAX))
             : sum;
}

// PTX leaves division by zero unspecified. It gives all ones here.
uint64_t divide(ValueType type, uint64_t left, uint64_t right, bool wantsRemainder) {
  if (right == 0) {
    return ~uint64_t{0};
  }
  const auto magnitude = [&](uint64_t value) { return isNegative(type, value) ? 0 - value : value; };
  const uint64_t size = magnitude(left) / magnitude(right);
  const uint64_t quotient = isNegative(type, left) != isNegative(type, right) ? 0 - size : size;
  return wantsRemainder ? left - (quotient * right) : quotient;
}

uint64_t shiftRight(ValueType type, uint64_t value, uint64_t amount) {
  const uint64_t sign = isNegative(type, value) ? ~uint64_t{0} : 0;
  return amount >= 64 ? sign : ((value ^ sign) >> amount) ^ sign;
}

uint64_t shiftLeft(uint64_t value, uint64_t amount) {
  return amount >= 64 ? 0 : value << amount;
}

uint64_t keepLow(ValueType type, uint64_t value, uint32_t length) {
  return length == 0 ? 0 : extendFrom({type.letter, static_cast<uint8_t>(std::min(length, 64U))}, value);
}

uint64_t computeOnBits(const Statement& statement, const Inputs& inputs) {
  const ValueType type = statement.type;
  const uint64_t first = extendFrom(type, inputs[0]);
  const uint64_t pair = (inputs[1] << 32) | (inputs[0] & lowMask(32));
  const auto amount = [&](size_t index) {
    const auto given = static_cast<uint32_t>(inputs[index]);
    return statement.has(Qualifier::Wrap) ? given & 31 : std::min(given, 32U);
  };
  uint64_t result = 0;
  switch (statement.operation) {
    case Operation::Shf:
      return statement.has(Qualifier::Left) ? (pair << amount(2)) >> 32 : pair >> amount(2);
    case Operation::Bfe:
      return keepLow(type, shiftRight(type, first, inputs[1] & 255), inputs[2] & 255);
    case Operation::Bfi:
      result = shiftLeft(lowMask(inputs[3] & 255), inputs[2] & 255);
      return (inputs[1] & ~result) | (shiftLeft(first, inputs[2] & 255) & result);
    case Operation::Bfind:
      result = static_cast<uint64_t>(std::bit_width(isNegative(type, first) ? ~first : first));
      return result == 0 ? UINT32_MAX : statement.has(Qualifier::ShiftAmount) ? type.bits - result : result - 1;
    case Operation::Bmsk:
      return lowMask(amount(1)) << amount(0);
    case Operation::Szext:
      return keepLow(type, first, amount(1));
    case Operation::Popc:
      return static_cast<uint64_t>(std::popcount(first));
    case Operation::Clz:
      return type.bits - static_cast<uint64_t>(std::bit_width(first));
    case Operation::Brev:
      for (uint32_t bit = 0; bit < type.bits; ++bit) {
        result = (result << 1) | ((first >> bit) & 1);
      }
      return result;
    case Operation::Lop3:
      for (uint32_t row = 0; row < 8; ++row) {
        const auto pick = [&](size_t index) { return ((row << index) & 4) != 0 ? inputs[index] : ~inputs[index]; };
        result |= ((inputs[3] >> row) & 1) != 0 ? pick(0) & pick(1) & pick(2) : 0;
      }
      return result;
    case Operation::Prmt:
      for (uint32_t byte = 0; byte < 4; ++byte) {
        const uint64_t pick = inputs[2] >> (byte * 4);
        const uint64_t picked = (pair >> ((pick & 7) * 8)) & 255;
        result |= ((pick & 8) != 0 ? (picked >> 7) * 255 : picked) << (byte * 8);
      }
      return result;
    default:
      for (uint32_t bit = 0; bit < 32; bit += 8) {
        result += keepLow(type, inputs[0] >> bit, 8) * keepLow(statement.sourceType, inputs[1] >> bit, 8);
      }
      return result + inputs[2];
  }
}

uint64_t computeUnmasked(const Statement& statement, const Inputs& inputs, bool& carry) {
  const ValueType type = statement.type;
  const Operation operation = statement.operation;
  const uint64_t left = extendFrom(type, inputs[0]);
  const uint64_t right = extendFrom(type, inputs[1]);
  switch (operation) {
    case Operation::Add:
    case Operation::AddCarry:
      return addWithCarry(statement, left, right, false, carry);
    case Operation::Sub:
    case Operation::SubCarry:
      return addWithCarry(statement, left, right, true, carry);
    case Operation::Mul:
      return product(statement, left, right);
    case Operation::Mad:
    case Operation::MadCarry:
      return addWithCarry(statement, product(statement, left, right), inputs[2], false, carry);
    case Operation::Mul24:
      return (keepLow(type, left, 24) * keepLow(type, right, 24)) >> (statement.has(Qualifier::Hi) ? 16 : 0);
    case Operation::Div:
    case Operation::Rem:
      return divide(type, left, right, operation == Operation::Rem);
    case Operation::Neg:
    case Operation::Abs:
      return operation == Operation::Neg || isNegative(type, left) ? 0 - left : left;
    case Operation::Min:
    case Operation::Max: {
      const uint64_t chosen = isLess(type, left, right) == (operation == Operation::Min) ? left : right;
      return statement.has(Qualifier::Relu) && isNegative(type, chosen) ? 0 : chosen;
    }
    case Operation::Sad:
      return inputs[2] + (isLess(type, left, right) ? right - left : left - right);
    case Operation::And:
      return left & right;
    case Operation::Or:
      return left | right;
    case Operation::Xor:
      return left ^ right;
    case Operation::Not:
      return ~left;
    case Operation::Shl:
      return shiftLeft(left, static_cast<uint32_t>(inputs[1]));
    case Operation::Shr:
      return shiftRight(type, left, static_cast<uint32_t>(inputs[1]));
    default:
      return computeOnBits(statement, inputs);
  }
}

}  // namespace

uint64_t extendFrom(ValueType type, uint64_t bits) {
  return type.isSigned() ? static_cast<uint64_t>(signExtend(bits, type.bits))
                         : bits & lowMask(type.isPair ? 32 : type.bits);
}

uint64_t computeInteger(const Statement& statement, const Inputs& inputs, bool& carry) {
  return computeUnmasked(statement, inputs, carry) &
         lowMask(statement.type.bits * (statement.has(Qualifier::Wide) ? 2U : 1U));
}

uint64_t combine(const Statement& statement, uint64_t old, uint64_t operand) {
  const ValueType type = statement.type;
  if (type.isFloat() && statement.has(Qualifier::Add)) {
    return computeFloat(statement, Operation::Add, {old, operand});
  }
  old = extendFrom(type, old);
  operand = extendFrom(type, operand);
  if (statement.has(Qualifier::Min) || statement.has(Qualifier::Max)) {
    return isLess(type, old, operand) == statement.has(Qualifier::Min) ? old : operand;
  }
  return statement.has(Qualifier::Add)   ? old + operand
         : statement.has(Qualifier::And) ? old & operand
         : statement.has(Qualifier::Or)  ? old | operand
         : statement.has(Qualifier::Xor) ? old ^ operand
         : statement.has(Qualifier::Inc) ? (old >= operand ? 0 : old + 1)
         : statement.has(Qualifier::Dec) ? (old == 0 || old > operand ? operand : old - 1)
                                         : operand;
}

bool compare(const Statement& statement, uint64_t left, uint64_t right) {
  // The outcomes are 1 for equal, 2 for greater, 4 for less and 8 for unordered. The last four are lo, ls, hi and hs.
  constexpr uint8_t kSatisfying[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 4, 5, 2, 3};
  const auto comparison = static_cast<size_t>(std::countr_zero(statement.qualifiers.to_ullong()));
  const ValueType type = statement.type;
  left = extendFrom(type, left);
  right = extendFrom(type, right);
  uint32_t outcome = left == right ? 1 : isLess(type, left, right) ? 4 : 2;
  if (type.isFloat()) {
    const double first = readFloat(statement, type, left);
    const double second = readFloat(statement, type, right);
    outcome = first == second ? 1 : first > second ? 2 : first < second ? 4 : 8;
  }
  return comparison < std::size(kSatisfying) && (kSatisfying[comparison] & outcome) != 0;
}

}  // namespace passlens::ptx::simulator
