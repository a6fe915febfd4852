// Rewrites of addresses and calls.
#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/passes/scalar/instcombine/combiner.h"
#include "core/transform/allocations.h"
#include "core/transform/constant_intrinsics.h"
#include "core/transform/library_calls.h"

namespace passlens {

ValueId Combiner::subtractAddresses(ValueId value) {
  const ValueId left = leftOf(value);
  const ValueId right = rightOf(value);
  if (!is(left, Opcode::PtrToInt) || !is(right, Opcode::PtrToInt) || !isSmallInteger(typeOf(value)) ||
      widthOf(value) != indexWidth(leftOf(left))) {
    return {};
  }
  const Address end = stripOffsets(function_, leftOf(left));
  const Address start = stripOffsets(function_, leftOf(right));
  const uint64_t distance = static_cast<uint64_t>(end.offset) - static_cast<uint64_t>(start.offset);
  if (end.base == start.base) {
    return numberLike(value, distance);
  }
  const std::optional<Address> step = splitElementPointer(function_, end.base);
  if (!step || step->base != start.base || step->offset != 0 || step->indices.size() != 1 ||
      typeOf(step->indices[0].index) != typeOf(value)) {
    return {};
  }
  const uint32_t flags =
      is(end.base, Opcode::GetElementPtr) ? flagsOf(end.base) & (kNoSignedWrap | kNoUnsignedWrap) : 0;
  const ValueId bytes =
      emit(Opcode::Mul, step->indices[0].index, layout_.allocationSize(step->indices[0].element), flags);
  return emit(Opcode::Add, bytes, distance);
}

ValueId Combiner::combineElementPointer(ValueId value) {
  const std::optional<Address> address = splitElementPointer(function_, value);
  if (!address) {
    return {};
  }
  const ValueId base = address->base;
  if (function_.operandCount(value) == 2 && !address->indices.empty()) {
    return combineIndex(value, base, rightOf(value), function_[value].sourceType());
  }
  if (address->indices.empty()) {
    const std::optional<Address> inner =
        is(base, Opcode::GetElementPtr) ? splitElementPointer(function_, base) : std::nullopt;
    if (inner && inner->indices.empty()) {
      return builder_.offsetPointer(inner->base, wrappingAdd(inner->offset, address->offset),
                                    has(value, kInBounds) && has(base, kInBounds) ? kInBounds | kNoSignedWrap : 0);
    }
    if (function_.operandCount(value) == 2 && function_[value].sourceType() == kI8 &&
        widthOf(rightOf(value)) == indexWidth(value)) {
      return {};
    }
  }
  // Once the terms are reordered, the steps between may leave the object.
  const uint32_t flags = address->offset == 0 || address->indices.empty()
                             ? flagsOf(value) & (address->indices.size() > 1 ? 0 : kInBounds | kNoSignedWrap)
                             : 0;
  ValueId pointer = base;
  for (const ScaledIndex& term : address->indices) {
    pointer = builder_.elementPointer(term.element, pointer, term.index, flags);
  }
  return builder_.offsetPointer(pointer, address->offset, flags);
}

// Constants move to the end of the chain, where an addressing mode takes them, and what is left can be shared.
ValueId Combiner::combineIndex(ValueId value, ValueId base, ValueId index, TypeId element) {
  const TypeId indexType = types_.integer(indexWidth(value));
  const auto scale = static_cast<int64_t>(layout_.allocationSize(element));
  if (scale == 0) {
    return base;
  }
  if (typeOf(index) != indexType) {
    return withOperand(value, 1, builder_.resize(index, indexType, true));
  }
  const bool isShiftedDown = (isWithNumber(index, Opcode::AShr) || isWithNumber(index, Opcode::LShr)) &&
                             number(rightOf(index)) < 63 && scale == int64_t{1} << number(rightOf(index));
  const bool isDivided = isWithNumber(index, Opcode::SDiv) && scale == signedNumber(rightOf(index));
  if ((isShiftedDown || isDivided) && has(index, kExact) && scale > 1) {
    return builder_.elementPointer(kI8, base, leftOf(index), is(index, Opcode::LShr) ? 0 : flagsOf(value));
  }
  if (is(base, Opcode::GetElementPtr)) {
    const std::optional<Address> inner = splitElementPointer(function_, base);
    if (inner && inner->indices.empty()) {
      return builder_.offsetPointer(builder_.elementPointer(element, inner->base, index), inner->offset);
    }
  }
  const bool isSigned = is(index, Opcode::SExt) || (is(index, Opcode::ZExt) && has(index, kNonNegative));
  const ValueId sum = isExtension(index) ? leftOf(index) : index;
  const bool isDisjoint = isWithNumber(sum, Opcode::Or) && has(sum, kDisjoint);
  if (!isDisjoint && !isWithNumber(sum, Opcode::Add)) {
    return {};
  }
  if (sum != index && !isDisjoint && !has(sum, isSigned ? kNoSignedWrap : kNoUnsignedWrap)) {
    return {};
  }
  // A sum that a phi takes is computed anyway, and using its operand instead would keep both alive.
  constexpr uint32_t kMostUsers = 8;
  uint32_t seen = 0;
  for (const ValueId user : function_.users(sum)) {
    if (is(user, Opcode::Phi) || ++seen > kMostUsers) {
      return {};
    }
  }
  const int64_t step =
      isSigned || sum == index ? signedNumber(rightOf(sum)) : static_cast<int64_t>(number(rightOf(sum)));
  return builder_.offsetPointer(
      builder_.elementPointer(element, base, builder_.resize(leftOf(sum), indexType, isSigned)),
      wrappingMultiply(step, scale));
}

ValueId Combiner::dropIfIdle(ValueId value) {
  bool isIdle = false;
  if (is(value, Opcode::Store)) {
    isIdle = isSimpleAccess(value) && constants_.is(leftOf(value), ConstantKind::Poison);
  } else if (isBulkAccess(value)) {
    isIdle = constants_.isZero(operand(value, 3)) || operand(value, 1) == operand(value, 2);
  } else if (function_.intrinsic(value) == Intrinsic::Assume) {
    isIdle = constants_.isOne(operand(value, 1)) && function_.callInfo(value).bundles.empty();
  } else if (isMarker(value)) {
    isIdle = isConstant(operand(value, 1));
  }
  return isIdle ? nothing() : ValueId();
}

ValueId Combiner::answerIntrinsic(ValueId value) {
  if (function_.intrinsic(value) == Intrinsic::IsConstant) {
    return isManifestConstant(function_, operand(value, 1)) ? constants_.boolean(true) : ValueId();
  }
  return function_.intrinsic(value) == Intrinsic::ObjectSize ? exactObjectSize(function_, value) : ValueId();
}

ValueId Combiner::combineBulkAccess(ValueId value) {
  if (!isBulkAccess(value)) {
    return {};
  }
  const ValueId destination = operand(value, 1);
  const ValueId source = operand(value, 2);
  const ValueId length = operand(value, 3);
  if (!isNumber(length) || number(length) * 8 > layout_.pointerBits() || number(length) > 8 ||
      !std::has_single_bit(number(length))) {
    return {};
  }
  const TypeId type = types_.integer(static_cast<uint32_t>(number(length)) * 8);
  const auto alignment = [&](uint32_t argument) {
    const AttributeEntry* stated = function_.callArgumentAttribute(value, argument, Attribute::Align);
    return stated != nullptr ? stated->number : 1;
  };
  const ValueId bits = isFill(value) ? emit(Opcode::Mul, builder_.resize(source, type, false), ~uint64_t{0} / 0xff)
                                     : builder_.load(type, source, alignment(1));
  builder_.store(bits, destination, alignment(0));
  return nothing();
}

ValueId Combiner::combineCall(ValueId value) {
  SmallVector<ValueId> touched;
  if (const ValueId result = foldAllocation(builder_, context_, value, touched)) {
    for (const ValueId instruction : touched) {
      enqueue(instruction);
    }
    return result;
  }
  const ValueId unchecked = typeOf(value) == kPointer ? buildUncheckedCopy(builder_, value) : ValueId();
  return unchecked ? unchecked : foldLibraryCall(builder_, context_, value);
}

}  // namespace passlens
