#include "core/analysis/addresses.h"

#include <algorithm>

namespace passlens {
namespace {

constexpr uint32_t kLongestChain = 12;

// Adds one getelementptr to the address, whose base it is. On failure the address is as it was.
bool absorb(Function& function, Address& address, bool takesIndices) {
  const ValueId pointer = address.base;
  const ConstantStore& constants = function.constants();
  if (isLocal(pointer) && function[pointer].opcode != Opcode::GetElementPtr) {
    return false;
  }
  // Most are a field's offset, in the form that `instcombine` leaves.
  if (isLocal(pointer) && function[pointer].sourceType() == kI8 && function[pointer].type == kPointer &&
      function[pointer].operandCount == 2 && constants.isSmallInteger(function.operand(pointer, 1)) &&
      function.layout().indexBits() == 64) {
    address.base = function.operand(pointer, 0);
    address.offset = wrappingAdd(address.offset, constants.signedValue(function.operand(pointer, 1)));
    return true;
  }
  const bool isExpression = constants.is(pointer, ConstantKind::Expression);
  if ((isExpression ? constants.contents(pointer).opcode : function.opcode(pointer)) != Opcode::GetElementPtr) {
    return false;
  }
  const TypeStore& types = function.types();
  const DataLayout& layout = function.layout();
  const auto operand = [&](uint32_t index) {
    return isExpression ? constants.operands(pointer)[index] : function.operand(pointer, index);
  };
  const size_t count = isExpression ? constants.operands(pointer).size() : function.operandCount(pointer);
  TypeId type = isExpression ? constants.contents(pointer).sourceType : function[pointer].sourceType();
  if (!types.isPointer(function.type(pointer)) || !layout.hasFixedSize(type)) {
    return false;
  }
  const uint32_t width = layout.indexBits(types[function.type(pointer)].addressSpace);
  const uint32_t oldCount = address.indices.size();
  int64_t offset = address.offset;
  for (uint32_t position = 1; position < count; ++position) {
    const ValueId index = operand(position);
    if (width > 64 || (position > 1 && types.isVector(type)) || (!takesIndices && !constants.isSmallInteger(index))) {
      address.indices.resize(oldCount);
      return false;
    }
    if (position > 1 && types.isStruct(type)) {
      offset = wrappingAdd(offset, static_cast<int64_t>(layout.partOffset(type, constants.unsignedValue(index))));
      type = types.part(type, constants.unsignedValue(index));
      continue;
    }
    type = position > 1 ? types.element(type) : type;
    if (constants.isSmallInteger(index)) {
      offset = wrappingAdd(
          offset, wrappingMultiply(constants.signedValue(index), static_cast<int64_t>(layout.allocationSize(type))));
    } else {
      address.indices.push_back({index, type, !isExpression && function[pointer].has(kInBounds)});
    }
  }
  address.base = operand(0);
  address.offset = signExtend(static_cast<uint64_t>(offset), std::min(width, 64U));
  return true;
}

Address absorbChain(Function& function, ValueId pointer, bool takesIndices) {
  Address address{pointer};
  uint32_t length = 0;
  while (length < kLongestChain && absorb(function, address, takesIndices)) {
    ++length;
  }
  return address;
}

// The innermost part of a constant that holds a byte, or else a part of the wanted type that starts there.
ValueId partAt(Function& function, ValueId constant, uint64_t& offset, TypeId wanted) {
  const TypeStore& types = function.types();
  const DataLayout& layout = function.layout();
  while (constant && (offset != 0 || function.type(constant) != wanted) && types.isAggregate(function.type(constant))) {
    const TypeId type = function.type(constant);
    if (offset >= layout.storeSize(type)) {
      return {};
    }
    const uint64_t index = layout.partAtOffset(type, offset);
    offset -= layout.partOffset(type, index);
    constant = function.constants().part(constant, index);
  }
  return constant;
}

}  // namespace

std::optional<Address> splitElementPointer(Function& function, ValueId pointer) {
  Address address{pointer};
  return absorb(function, address, true) ? std::optional(std::move(address)) : std::nullopt;
}

Address splitAddress(Function& function, ValueId pointer) {
  return absorbChain(function, pointer, true);
}

Address stripOffsets(Function& function, ValueId pointer) {
  return absorbChain(function, pointer, false);
}

ValueId offsetConstant(Function& function, ValueId base, int64_t offset) {
  const Address address = stripOffsets(function, base);
  const TypeId type = function.type(base);
  const TypeId indexType = function.types().integer(function.layout().indexBits(function.types()[type].addressSpace));
  ConstantStore& constants = function.constants();
  const ValueId total = constants.signedInteger(indexType, wrappingAdd(address.offset, offset));
  if (constants.isZero(total)) {
    return address.base;
  }
  return constants.composite(ConstantKind::Expression, type,
                             {.operands = {address.base, total}, .opcode = Opcode::GetElementPtr, .sourceType = kI8});
}

std::optional<uint64_t> objectSize(Function& function, ValueId object) {
  const DataLayout& layout = function.layout();
  if (isStaticAlloca(function, object) && layout.hasFixedSize(function[object].sourceType())) {
    return layout.allocationSize(function[object].sourceType()) *
           function.constants().unsignedValue(function.operand(object, 0));
  }
  if (const GlobalId id = function.module().asGlobal(object)) {
    const Global& global = function.module().globals[id];
    if (global.kind == GlobalKind::Variable && global.linkage != Linkage::ExternalWeak &&
        layout.hasFixedSize(global.valueType)) {
      return layout.allocationSize(global.valueType);
    }
  }
  return std::nullopt;
}

bool isAlwaysAccessible(Function& function, ValueId access) {
  const bool isStore = function.opcode(access) == Opcode::Store;
  const TypeId type = function.type(isStore ? function.operand(access, 0) : access);
  const Address address = stripOffsets(function, function.operand(access, isStore ? 1 : 0));
  const Module& module = function.module();
  uint64_t size = objectSize(function, address.base).value_or(0);
  uint64_t alignment = 1;
  if (function.opcode(address.base) == Opcode::Argument) {
    const AttributeSetId set = module.attributes.ofParameter(function.global().attributes, address.base.index);
    const AttributeEntry* bytes = module.attributes.find(set, Attribute::Dereferenceable);
    const AttributeEntry* aligned = module.attributes.find(set, Attribute::Align);
    size = bytes != nullptr ? bytes->number : 0;
    alignment = aligned != nullptr ? aligned->number : 1;
  } else if (size != 0 && isLocal(address.base)) {
    alignment = function[address.base].alignment();
  } else if (size != 0) {
    const Global& global = module.globals[module.asGlobal(address.base)];
    alignment = global.alignment != 0 ? global.alignment : module.layout.alignment(global.valueType);
  }
  const auto offset = static_cast<uint64_t>(address.offset);
  return offset < size && module.layout.hasFixedSize(type) && module.layout.storeSize(type) <= size - offset &&
         alignmentAtOffset(alignment, offset) >= function[access].alignment();
}

bool isSafeToSpeculate(Function& function, ValueId instruction) {
  const Opcode opcode = function.opcode(instruction);
  ConstantStore& constants = function.constants();
  if (isDivision(opcode)) {
    const ValueId divisor = constants.splatValue(function.operand(instruction, 1));
    return constants.is(divisor, ConstantKind::Integer) && !constants.isZero(divisor) &&
           (opcode == Opcode::UDiv || opcode == Opcode::URem || !constants.isAllOnes(divisor));
  }
  if (opcode == Opcode::Load) {
    return function[instruction].isSimpleAccess() && isAlwaysAccessible(function, instruction);
  }
  if (opcode == Opcode::Call) {
    return intrinsicInfo(function.intrinsic(instruction)).effect == IntrinsicEffect::None &&
           function.callInfo(instruction).bundles.empty();
  }
  return isPure(opcode);
}

ValueId loadFromConstant(Function& function, ValueId pointer, TypeId type) {
  if (!isConstant(pointer)) {
    return {};
  }
  const Address address = stripOffsets(function, pointer);
  const GlobalId id = function.module().asGlobal(address.base);
  if (!id) {
    return {};
  }
  const Global& global = function.module().globals[id];
  if (global.kind != GlobalKind::Variable || !global.isConstant || !global.initializer || global.isInterposable() ||
      global.externallyInitialized) {
    return {};
  }
  auto offset = static_cast<uint64_t>(address.offset);
  const ValueId whole = partAt(function, global.initializer, offset, type);
  if (!whole || (offset == 0 && function.type(whole) == type)) {
    return whole;
  }
  // A number that is no single part is put together from bytes, of which undefined ones may as well be zero.
  const bool isPointer = type == kPointer;
  const uint32_t width = isPointer ? function.layout().pointerBits() : function.types().bits(type);
  if (width == 0 || width % 8 != 0 || width > 64 || function.layout().isBigEndian()) {
    return {};
  }
  ConstantStore& constants = function.constants();
  WideInteger bits(width, 0);
  bool isDefined = false;
  for (uint32_t byte = 0; byte < width / 8; ++byte) {
    offset = static_cast<uint64_t>(address.offset) + byte;
    const ValueId part = partAt(function, global.initializer, offset, {});
    if (constants.isUndefOrPoison(part)) {
      continue;
    }
    if (!part || !isNumberKind(constants.kind(part)) || offset >= constants.bits(part).width() / 8) {
      return {};
    }
    isDefined = true;
    bits.insert(byte * 8, constants.bits(part).extract(static_cast<uint32_t>(offset) * 8, 8));
  }
  if (!isDefined) {
    return constants.undef(type);
  }
  return !isPointer ? constants.fromBits(type, bits) : bits.isZero() ? constants.zero(type) : ValueId();
}

}  // namespace passlens
