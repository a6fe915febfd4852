// Rules for masks and conditions, and the idioms for rotations, byte swaps and loads of several bytes.
#include <algorithm>
#include <array>

#include "core/analysis/addresses.h"
#include "core/analysis/conditions.h"
#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {
namespace {

// Says where each byte of a value comes from, through shifts, masks and the joining of parts.
class ByteTracer : FunctionView {
 public:
  using FunctionView::FunctionView;

  // With no source, the byte is zero.
  struct Byte {
    ValueId source;
    uint32_t position = 0;
  };
  using Bytes = std::array<Byte, 8>;

  Bytes trace(ValueId value, uint32_t depth) const {
    const uint32_t count = widthOf(value) / 8;
    Bytes bytes;
    if (depth == 0 || (depth != kDepth && isLocal(value) && !function_.hasOneUse(value)) ||
        !traceOperation(value, count, depth - 1, bytes)) {
      for (uint32_t index = 0; index < count; ++index) {
        bytes[index] = {value, index};
      }
    }
    return bytes;
  }

  static constexpr uint32_t kDepth = 11;

 private:
  bool traceOperation(ValueId value, uint32_t count, uint32_t depth, Bytes& bytes) const {
    if (is(value, Opcode::ZExt) && widthOf(leftOf(value)) % 8 == 0) {
      bytes = trace(leftOf(value), depth);
      return true;
    }
    if (is(value, Opcode::Or) || is(value, Opcode::Add)) {
      bytes = trace(leftOf(value), depth);
      if (std::all_of(bytes.begin(), bytes.begin() + count, [](Byte byte) { return static_cast<bool>(byte.source); })) {
        return false;
      }
      const Bytes other = trace(rightOf(value), depth);
      for (uint32_t index = 0; index < count; ++index) {
        if (bytes[index].source && other[index].source) {
          return false;
        }
        bytes[index] = other[index].source ? other[index] : bytes[index];
      }
      return true;
    }
    const bool isMask = isWithNumber(value, Opcode::And);
    if (!isMask &&
        !((isWithNumber(value, Opcode::Shl) || isWithNumber(value, Opcode::LShr)) && number(rightOf(value)) % 8 == 0)) {
      return false;
    }
    const Bytes source = trace(leftOf(value), depth);
    const uint64_t amount = number(rightOf(value));
    for (uint32_t index = 0; index < count; ++index) {
      const uint64_t kept = isMask ? (amount >> (index * 8)) & 0xff : 0xff;
      const uint64_t from = isMask ? index : is(value, Opcode::Shl) ? index - (amount / 8) : index + (amount / 8);
      if (kept != 0 && kept != 0xff) {
        return false;
      }
      bytes[index] = kept != 0 && from < count ? source[static_cast<size_t>(from)] : Byte();
    }
    return true;
  }
};

}  // namespace

ValueId Combiner::withSameBits(ValueId value, uint64_t mask) {
  const Opcode kind = opcode(value);
  if (!isBitwise(kind) && kind != Opcode::Add) {
    return {};
  }
  // A carry reaches every bit above.
  mask = kind == Opcode::Add ? lowMask(static_cast<uint32_t>(std::bit_width(mask))) : mask;
  for (uint32_t side = 0; side < (kind == Opcode::And ? 1U : 2U); ++side) {
    const KnownBits other = known(operand(value, 1 - side));
    if (((kind == Opcode::And ? other.ones : other.zeros) & mask) == mask) {
      return operand(value, side);
    }
  }
  return {};
}

ValueId Combiner::combineMask(ValueId value, ValueId left, uint64_t mask) {
  const KnownBits source = known(left);
  if (((source.zeros | source.ones) & mask) == mask) {
    return numberLike(value, source.ones & mask);
  }
  if ((source.maximum() & ~mask) == 0) {
    return left;
  }
  if (const ValueId same = withSameBits(left, mask)) {
    return withOperand(value, 0, same);
  }
  if (isSoleUse(left, Opcode::SExt) && mask <= lowMask(widthOf(leftOf(left)))) {
    return withOperand(value, 0, builder_.cast(Opcode::ZExt, leftOf(left), typeOf(value)));
  }
  if (isSoleUse(left, Opcode::AShr) && isNumber(rightOf(left)) && number(rightOf(left)) < source.width &&
      mask <= lowMask(source.width) >> number(rightOf(left))) {
    return withOperand(value, 0, emit(Opcode::LShr, leftOf(left), rightOf(left)));
  }
  return {};
}

ValueId Combiner::combineBitwise(ValueId value, ValueId left, ValueId right) {
  const Opcode kind = opcode(value);
  if (isNot(value)) {
    if (isSoleUse(left, Opcode::ICmp) || isSoleUse(left, Opcode::FCmp)) {
      return builder_.compare(inverse(predicateOf(left)), leftOf(left), rightOf(left), flagsOf(left));
    }
    if (isWithNumber(left, Opcode::Add)) {
      return emit(Opcode::Sub, numberLike(value, ~number(rightOf(left))), leftOf(left));
    }
  }
  if (isNumber(right)) {
    if (isSoleUse(left, Opcode::ZExt) && typeOf(leftOf(left)) == kI1 && number(right) == 1) {
      return builder_.cast(Opcode::ZExt, emit(kind, leftOf(left), 1), typeOf(value));
    }
    if (kind == Opcode::And) {
      return combineMask(value, left, number(right));
    }
    return kind == Opcode::Or && (known(left).ones & number(right)) == number(right) ? left : ValueId();
  }
  if (kind != Opcode::Xor && typeOf(value) == kI1) {
    if (const ValueId joined = combineConditions(kind == Opcode::And, left, right)) {
      return joined;
    }
  }
  if (is(left, opcode(right)) && function_.isInstruction(left) && function_.hasOneUse(left) &&
      function_.hasOneUse(right)) {
    if (isExtension(left) && typeOf(leftOf(left)) == typeOf(leftOf(right))) {
      return builder_.cast(opcode(left), emit(kind, leftOf(left), leftOf(right)), typeOf(value));
    }
    if (kind != Opcode::Xor && isNot(left) && isNot(right)) {
      return builder_.bitwiseNot(emit(kind == Opcode::And ? Opcode::Or : Opcode::And, leftOf(left), leftOf(right)));
    }
    if (isShift(opcode(left)) && rightOf(left) == rightOf(right)) {
      return emit(opcode(left), emit(kind, leftOf(left), leftOf(right)), rightOf(left));
    }
    if (kind != Opcode::And && is(left, Opcode::And) && leftOf(left) == leftOf(right)) {
      return emit(Opcode::And, leftOf(left), emit(kind, rightOf(left), rightOf(right)));
    }
  }
  if (kind == Opcode::And) {
    return {};
  }
  const ValueId funnel = combineFunnelShift(left, right);
  if (funnel || kind != Opcode::Or) {
    return funnel;
  }
  if (is(left, Opcode::LShr)) {
    std::swap(left, right);
  }
  // A rotation by a variable count: the other shift is by the width minus that count, or both counts are masked.
  if (is(left, Opcode::Shl) && is(right, Opcode::LShr) && leftOf(left) == leftOf(right) &&
      std::has_single_bit(widthOf(value))) {
    const uint32_t width = widthOf(value);
    const auto bare = [&](ValueId count) {
      count = is(count, Opcode::ZExt) && widthOf(leftOf(count)) >= 8 ? leftOf(count) : count;
      return isWithNumber(count, Opcode::And) && number(rightOf(count)) == width - 1 ? leftOf(count) : count;
    };
    for (const auto& [shift, other] : {std::pair(left, right), std::pair(right, left)}) {
      const ValueId rest = bare(rightOf(other));
      if (is(rest, Opcode::Sub) && isNumber(leftOf(rest)) && number(leftOf(rest)) % width == 0 &&
          bare(rightOf(rest)) == bare(rightOf(shift))) {
        return builder_.intrinsic(shift == left ? Intrinsic::FunnelLeft : Intrinsic::FunnelRight, typeOf(value),
                                  {leftOf(left), leftOf(left), rightOf(shift)});
      }
    }
  }
  return combineBytes(value);
}

ValueId Combiner::combineFunnelShift(ValueId up, ValueId down) {
  if (is(up, Opcode::LShr)) {
    std::swap(up, down);
  }
  if (!isWithNumber(up, Opcode::Shl) || !isWithNumber(down, Opcode::LShr) || leftOf(up) != leftOf(down)) {
    return {};
  }
  const uint64_t count = number(rightOf(up));
  if (count == 0 || count >= widthOf(up) || count + number(rightOf(down)) != widthOf(up)) {
    return {};
  }
  return builder_.intrinsic(Intrinsic::FunnelLeft, typeOf(up), {leftOf(up), leftOf(down), rightOf(up)});
}

ValueId Combiner::combineBytes(ValueId value) {
  const auto isJoin = [&](ValueId part) { return is(part, Opcode::Or) || is(part, Opcode::Add); };
  const bool hasShift = is(leftOf(value), Opcode::Shl) || is(rightOf(value), Opcode::Shl) ||
                        (is(value, Opcode::Or) && isJoin(leftOf(value)));
  if (widthOf(value) % 16 != 0 || !hasShift) {
    return {};
  }
  const ByteTracer::Bytes bytes = ByteTracer(function_).trace(value, ByteTracer::kDepth);
  const auto count = static_cast<uint32_t>(
      std::count_if(bytes.begin(), bytes.end(), [](ByteTracer::Byte byte) { return static_cast<bool>(byte.source); }));
  const auto all = [&](auto holds) {
    for (uint32_t index = 0; index < count; ++index) {
      if (!bytes[index].source || !holds(bytes[index], index)) {
        return false;
      }
    }
    return true;
  };
  if (count < 2 || !std::has_single_bit(count) || bytes[0].source == value) {
    return {};
  }
  const TypeId type = types_.integer(count * 8);
  if (all([&](ByteTracer::Byte byte, uint32_t index) {
        return byte.source == bytes[0].source && byte.position == count - 1 - index;
      })) {
    return builder_.resize(
        builder_.intrinsic(Intrinsic::ByteSwap, type, {builder_.resize(bytes[0].source, type, false)}), typeOf(value),
        false);
  }
  if (layout_.isBigEndian() || !all([&](ByteTracer::Byte byte, uint32_t /*index*/) {
        return isSoleUse(byte.source, Opcode::Load) && isSimpleAccess(byte.source) &&
               blockOf(byte.source) == blockOf(value);
      })) {
    return {};
  }
  // Neighbouring bytes of memory, in either order, are one load if nothing is written meanwhile.
  const Address first = stripOffsets(function_, leftOf(bytes[0].source));
  for (const int64_t direction : {1, -1}) {
    const bool inOrder = all([&](ByteTracer::Byte byte, uint32_t index) {
      const Address address = stripOffsets(function_, leftOf(byte.source));
      return address.base == first.base && wrappingAdd(address.offset, byte.position) ==
                                               wrappingAdd(first.offset, bytes[0].position + (direction * index));
    });
    constexpr uint32_t kFarthest = 64;
    uint32_t found = 0;
    ValueId earlier = value;
    for (uint32_t step = 0; inOrder && step < kFarthest && earlier && !mayWriteMemory(function_, earlier);
         ++step, earlier = function_[earlier].previous) {
      for (const ByteTracer::Byte& byte : bytes) {
        found += byte.source == earlier ? 1 : 0;
      }
    }
    if (found == count) {
      const ByteTracer::Byte lowest = bytes[direction > 0 ? 0 : count - 1];
      const ValueId load = builder_.load(type, builder_.offsetPointer(leftOf(lowest.source), lowest.position),
                                         alignmentAtOffset(function_[lowest.source].alignment(), lowest.position));
      return builder_.resize(direction > 0 ? load : builder_.intrinsic(Intrinsic::ByteSwap, type, {load}),
                             typeOf(value), false);
    }
  }
  return {};
}

// The result is poison only where `left` is, so this also serves the `select` that stands for a short-circuit.
ValueId Combiner::combineConditions(bool isAnd, ValueId left, ValueId right) {
  if (const std::optional<bool> implied = impliedTruth(function_, left, isAnd, right)) {
    return *implied == isAnd ? left : constants_.boolean(*implied);
  }
  if (!isWithNumber(left, Opcode::ICmp) || !isWithNumber(right, Opcode::ICmp)) {
    return {};
  }
  // Two tests of one value are one, if the numbers that pass an `or`, or fail an `and`, form one range.
  ValueId tested[2];
  NumberRange ranges[2];
  const uint32_t width = widthOf(leftOf(left));
  const uint64_t mask = lowMask(width);
  for (uint32_t side = 0; side < 2; ++side) {
    const ValueId test = side == 0 ? left : right;
    const std::optional<NumberRange> range =
        satisfyingRange(isAnd ? inverse(predicateOf(test)) : predicateOf(test), number(rightOf(test)), width);
    if (!range) {
      return {};
    }
    const bool isOffset = isWithNumber(leftOf(test), Opcode::Add);
    tested[side] = isOffset ? leftOf(leftOf(test)) : leftOf(test);
    ranges[side] = {(range->first - (isOffset ? number(rightOf(leftOf(test))) : 0)) & mask, range->span};
  }
  for (uint32_t side = 0; side < 2 && tested[0] == tested[1]; ++side) {
    const NumberRange& low = ranges[side];
    const NumberRange& high = ranges[1 - side];
    const uint64_t lead = (high.first - low.first) & mask;
    if (low.span < mask && lead <= low.span + 1 && high.span < mask - lead) {
      return compare(isAnd ? Predicate::Ugt : Predicate::Ule, emit(Opcode::Add, tested[0], 0 - low.first),
                     std::max(low.span, lead + high.span));
    }
  }
  return {};
}

}  // namespace passlens
