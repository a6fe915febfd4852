#include "core/transform/bulk_accesses.h"

namespace passlens {

ValueId emitBulkAccess(Builder& builder, Intrinsic intrinsic, AlignedPointer destination, AlignedPointer source,
                       ValueId length) {
  Function& function = builder.function();
  AttributeStore& attributes = function.module().attributes;
  const ValueId call = builder.intrinsic(
      intrinsic, kVoid, {destination.pointer, source.pointer, length, function.constants().boolean(false)});
  if (destination.alignment > 1 || source.alignment > 1) {
    AttributeList list;
    for (const uint64_t alignment : {destination.alignment, source.alignment}) {
      list.parameters.push_back(alignment > 1 ? attributes.with({}, {.kind = Attribute::Align, .number = alignment})
                                              : AttributeSetId());
    }
    CallInfo info = function.callInfo(call);
    info.attributes = attributes.internList(list);
    function[call].detail = function.module().internCallInfo(info);
  }
  return call;
}

AlignedPointer alignedArgument(const Function& function, ValueId call, uint32_t index) {
  const AttributeEntry* stated = function.callArgumentAttribute(call, index, Attribute::Align);
  return {function.callArgument(call, index), stated != nullptr ? stated->number : 1};
}

ValueId repeatedByte(Function& function, ValueId value) {
  ConstantStore& constants = function.constants();
  if (function.type(value) == kI8) {
    return value;
  }
  if (constants.isZero(value)) {
    return constants.integer(kI8, 0);
  }
  if (!isConstant(value) || !isNumberKind(constants.kind(value)) || constants.bits(value).width() % 8 != 0) {
    return {};
  }
  // It is the same when shifted by a byte.
  const WideInteger bits = constants.bits(value);
  return bits.extract(8, bits.width() - 8) == bits.truncate(bits.width() - 8) ? constants.integer(kI8, bits.low64())
                                                                              : ValueId();
}

}  // namespace passlens
