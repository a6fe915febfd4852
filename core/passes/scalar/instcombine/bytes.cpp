// Finds byte swaps, and loads of several neighbouring bytes.
#include <algorithm>
#include <array>

#include "core/analysis/addresses.h"
#include "core/ir/constant_folding.h"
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

ValueId Combiner::combineBytes(ValueId value) {
  const auto isJoin = [&](ValueId part) { return is(part, Opcode::Or) || is(part, Opcode::Add); };
  const bool hasShift = is(leftOf(value), Opcode::Shl) || is(rightOf(value), Opcode::Shl) ||
                        (is(value, Opcode::Or) && isJoin(leftOf(value)));
  if (!isSmallInteger(typeOf(value)) || widthOf(value) % 16 != 0 || !hasShift) {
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

ValueId Combiner::undoSwap(ValueId call) {
  const bool isTwice =
      function_.intrinsic(call) == Intrinsic::ByteSwap && function_.intrinsic(operand(call, 1)) == Intrinsic::ByteSwap;
  return isTwice ? operand(operand(call, 1), 1) : ValueId();
}

ValueId Combiner::compareSwapped(ValueId value) {
  const ValueId left = leftOf(value);
  const ValueId right = rightOf(value);
  if (!isEquality(predicateOf(value)) || function_.intrinsic(left) != Intrinsic::ByteSwap) {
    return {};
  }
  const ValueId swapping[] = {leftOf(left), right};
  const ValueId other = function_.intrinsic(right) == Intrinsic::ByteSwap ? operand(right, 1)
                        : isConstant(right) ? foldConstant(function_, function_[left], swapping)
                                            : ValueId();
  return other ? builder_.compare(predicateOf(value), operand(left, 1), other) : ValueId();
}

}  // namespace passlens
