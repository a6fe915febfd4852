// Finds the reversal of a number's low bits, however it is spelled in shifts and masks.
#include <algorithm>
#include <array>

#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {
namespace {

// Says which bit of one source each bit of a value is.
class BitTracer : FunctionView {
 public:
  using FunctionView::FunctionView;

  // From 1; 0 stands for a bit that is zero.
  using Bits = std::array<uint8_t, 64>;

  // The allowance of steps also bounds the recursion.
  bool trace(ValueId value, Bits& bits) {
    if (steps_ == 0 || !isSmallInteger(typeOf(value))) {
      return false;
    }
    --steps_;
    bits = {};
    if (is(value, Opcode::Or)) {
      return traceJoin(value, bits);
    }
    const Intrinsic intrinsic = function_.intrinsic(value);
    const bool isTurn = intrinsic == Intrinsic::ByteSwap || intrinsic == Intrinsic::BitReverse;
    if (isTurn || is(value, Opcode::ZExt) || is(value, Opcode::Trunc) || isWithNumber(value, Opcode::And) ||
        isWithNumber(value, Opcode::Shl) || isWithNumber(value, Opcode::LShr)) {
      Bits inner;
      if (!trace(operand(value, isTurn ? 1 : 0), inner)) {
        return false;
      }
      for (uint32_t index = 0; index < widthOf(value); ++index) {
        const uint64_t from = placeBefore(value, index);
        bits[index] = from < inner.size() ? inner[static_cast<size_t>(from)] : 0;
      }
      return true;
    }
    if (source && source != value) {
      return false;
    }
    source = value;
    for (uint32_t index = 0; index < widthOf(value); ++index) {
      bits[index] = static_cast<uint8_t>(index + 1);
    }
    return true;
  }

  ValueId source;

 private:
  static constexpr uint64_t kNowhere = 64;

  bool traceJoin(ValueId value, Bits& bits) {
    Bits other;
    if (!trace(rightOf(value), other) || !trace(leftOf(value), bits)) {
      return false;
    }
    for (size_t index = 0; index < bits.size(); ++index) {
      if (bits[index] != 0 && other[index] != 0) {
        return false;
      }
      bits[index] |= other[index];
    }
    return true;
  }

  // Where a bit of the result lies in the operand.
  uint64_t placeBefore(ValueId value, uint32_t index) const {
    switch (opcode(value)) {
      case Opcode::And:
        return ((number(rightOf(value)) >> index) & 1) != 0 ? index : kNowhere;
      case Opcode::Shl:
        return number(rightOf(value)) <= index ? index - number(rightOf(value)) : kNowhere;
      case Opcode::LShr:
        return index + std::min(number(rightOf(value)), kNowhere);
      case Opcode::Call:
        return function_.intrinsic(value) == Intrinsic::BitReverse ? widthOf(value) - 1 - index
                                                                   : widthOf(value) - 8 - (index & ~7U) + (index & 7U);
      default:
        return index;
    }
  }

  uint32_t steps_ = 256;
};

}  // namespace

ValueId Combiner::findReversal(ValueId value) {
  // Fewer are moved more cheaply one by one.
  constexpr uint32_t kFewestBits = 5;
  // Whole bytes are moved for other ends, and far more often.
  const auto movesBits = [&](ValueId part) {
    part = isWithNumber(part, Opcode::And) ? leftOf(part) : part;
    return isWithNumber(part, Opcode::Shl) && number(rightOf(part)) % 8 != 0;
  };
  const bool isJoin = is(value, Opcode::Or) && (movesBits(leftOf(value)) || movesBits(rightOf(value)));
  if (!isJoin && (function_.intrinsic(value) != Intrinsic::ByteSwap || is(operand(value, 1), Opcode::Load))) {
    return {};
  }
  BitTracer tracer(function_);
  BitTracer::Bits bits;
  if (!tracer.trace(value, bits) || bits[0] < kFewestBits) {
    return {};
  }
  const uint32_t count = bits[0];
  for (uint32_t index = 0; index < bits.size(); ++index) {
    if (bits[index] != (index < count ? count - index : 0)) {
      return {};
    }
  }
  const uint32_t width = std::max(std::bit_ceil(count), 8U);
  const TypeId type = types_.integer(width);
  const ValueId reversed =
      builder_.intrinsic(Intrinsic::BitReverse, type, {builder_.resize(tracer.source, type, false)});
  return builder_.resize(emit(Opcode::LShr, reversed, width - count), typeOf(value), false);
}

}  // namespace passlens
