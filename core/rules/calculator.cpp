#include "core/rules/calculator.h"

#include "core/ir/constant_folding.h"

namespace passlens::rules {
namespace {

using Result = std::optional<WideInteger>;

WideInteger truth(bool value) {
  return {1, value ? 1U : 0U};
}

// Unlike an instruction's, a shift may be by any count.
Result operate(const Node& node, uint32_t width, const WideInteger& left, const WideInteger& right) {
  const auto count = [&] { return static_cast<uint32_t>(right.limitedTo(width)); };
  if (isDivision(node.opcode) && right.isZero()) {
    return std::nullopt;
  }
  switch (node.opcode) {
    case Opcode::ICmp:
      return truth(compareIntegers(static_cast<Predicate>(node.variant), left, right));
    case Opcode::Add:
      return left + right;
    case Opcode::Sub:
      return left - right;
    case Opcode::Mul:
      return left * right;
    case Opcode::UDiv:
      return left.udiv(right);
    case Opcode::SDiv:
      return left.sdiv(right);
    case Opcode::URem:
      return left.urem(right);
    case Opcode::SRem:
      return left.srem(right);
    case Opcode::Shl:
      return left.shl(count());
    case Opcode::LShr:
      return left.lshr(count());
    case Opcode::AShr:
      return left.ashr(count());
    case Opcode::And:
      return left & right;
    case Opcode::Or:
      return left | right;
    case Opcode::Xor:
      return left ^ right;
    case Opcode::SExt:
      return left.signExtend(width);
    default:
      return left.zeroExtend(width);
  }
}

bool fits(const Node& node, const WideInteger& left, const WideInteger& right) {
  const bool isSigned = node.builtin() == Builtin::FitsSigned;
  const uint32_t width = (left.width() * 2) + 1;
  const auto widened = [&](const WideInteger& value) {
    return isSigned ? value.signExtend(width) : value.zeroExtend(width);
  };
  const WideInteger exact = *operate(node, width, widened(left), widened(right));
  return isSigned ? exact.fitsSigned(left.width()) : exact.fitsUnsigned(left.width());
}

Result ofPredicate(Builtin builtin, Predicate predicate, std::span<const WideInteger> operands) {
  const auto code = [](Predicate result) { return WideInteger(8, static_cast<uint8_t>(result)); };
  switch (builtin) {
    case Builtin::Inverse:
      return code(inverse(predicate));
    case Builtin::Swapped:
      return code(swapped(predicate));
    case Builtin::AsSigned:
      return code(toSigned(predicate));
    case Builtin::AsUnsigned:
      return code(toUnsigned(predicate));
    case Builtin::IsEquality:
      return truth(isEquality(predicate));
    case Builtin::IsSigned:
      return truth(isSigned(predicate));
    case Builtin::IsUnsigned:
      return truth(isUnsigned(predicate));
    default:
      return isFloatPredicate(predicate) ? Result() : truth(compareIntegers(predicate, operands[1], operands[2]));
  }
}

Result apply(const Node& node, uint32_t width, std::span<const WideInteger> operands) {
  const WideInteger& left = operands[0];
  const WideInteger& right = operands[1];
  switch (node.builtin()) {
    case Builtin::Width:
      return WideInteger(width, width);
    case Builtin::SignedMinimum:
      return WideInteger::signedMinimum(width);
    case Builtin::SignedMaximum:
      return WideInteger::signedMaximum(width);
    case Builtin::Log2:
      return left.isZero() ? Result() : WideInteger(width, left.activeBits() - 1);
    case Builtin::LeadingZeros:
      return WideInteger(width, left.countLeadingZeros());
    case Builtin::TrailingZeros:
      return WideInteger(width, left.countTrailingZeros());
    case Builtin::CountOnes:
      return WideInteger(width, left.countOnes());
    case Builtin::SignBits:
      return WideInteger(width, left.countSignBits());
    case Builtin::Abs:
      return left.abs();
    case Builtin::SMin:
    case Builtin::SMax:
      return left.slt(right) == (node.builtin() == Builtin::SMin) ? left : right;
    case Builtin::UMin:
    case Builtin::UMax:
      return left.ult(right) == (node.builtin() == Builtin::UMin) ? left : right;
    case Builtin::IsPowerOfTwo:
      return truth(left.isPowerOfTwo());
    case Builtin::IsMask:
      return truth(!left.isZero() && left.countOnes() == left.activeBits());
    case Builtin::IsDefined:
    case Builtin::IsVariable:
      return truth(node.asksOfValue || node.builtin() == Builtin::IsDefined);
    case Builtin::FitsSigned:
    case Builtin::FitsUnsigned:
      return truth(fits(node, left, right));
    default:
      return ofPredicate(node.builtin(), static_cast<Predicate>(left.low64()), operands);
  }
}

}  // namespace

std::optional<WideInteger> Calculator::calculate(const Node& node) const {
  const uint32_t width = widths[node.type];
  if (node.kind == NodeKind::Matched) {
    return matchedBits(node.operands[0]);
  }
  if (node.kind == NodeKind::Number) {
    return WideInteger::fromSigned(width, node.number);
  }
  if (node.kind == NodeKind::Float) {
    return floatConvertExactly(FloatFormat::Double, formats[node.type], {64, static_cast<uint64_t>(node.number)});
  }
  if (node.kind == NodeKind::Function && node.builtin() == Builtin::WidthOf) {
    const uint32_t asked = widths[operandOf(node, 0).type];
    return width > 32 || asked >> (width - 1) == 0 ? Result(WideInteger(width, asked)) : std::nullopt;
  }
  WideInteger operands[3];
  for (uint32_t index = 0; index < node.operandCount; ++index) {
    Result operand = calculate(operandOf(node, index));
    if (!operand) {
      return std::nullopt;
    }
    operands[index] = std::move(*operand);
  }
  // As in constant folding, the time of a product or a quotient grows with the square of the width.
  constexpr uint32_t kWidestProduct = 16384;
  if (operands[0].width() > kWidestProduct && (node.opcode == Opcode::Mul || isDivision(node.opcode))) {
    return std::nullopt;
  }
  return node.kind == NodeKind::Function ? apply(node, width, operands)
                                         : operate(node, width, operands[0], operands[1]);
}

bool takesWidths(const Rule& rule, const uint32_t* widths) {
  for (uint32_t index = 0; index < rule.typeCount; ++index) {
    const TypeVariable& type = rule.types[index];
    if (type.width != 0 ? widths[index] != type.width : widths[index] < type.leastWidth) {
      return false;
    }
    for (uint32_t other = 0; type.widerThan >> other != 0; ++other) {
      if (((type.widerThan >> other) & 1) != 0 && widths[index] <= widths[other]) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace passlens::rules
