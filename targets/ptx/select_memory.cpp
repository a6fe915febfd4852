// Addresses, loads, stores and atomics. An access takes the space of its pointer's type; `resolve-spaces` does better.
#include <algorithm>

#include "core/ir/effects.h"
#include "targets/ptx/selector.h"
#include "targets/ptx/symbols.h"

namespace passlens::ptx {

namespace {

std::string_view accessType(RegisterClassId kind, uint32_t bytes, bool isSigned = false) {
  return kKinds[kind].bits == bytes * 8 ? kKinds[kind].plainType : typeName(isSigned ? 's' : 'u', bytes * 8);
}

uint32_t widestStep(uint64_t bytes, uint64_t alignment) {
  return static_cast<uint32_t>(std::bit_floor(std::min({bytes, alignment, uint64_t{8}})));
}

}  // namespace

std::string_view atomicSpelling(AtomicOperation operation, TypeId type) {
  // In the order of the operations, each with its type's letter last.
  constexpr std::string_view kNames[] = {"exchb", "addu", "addu", "andb", "",    "orb",
                                         "xorb",  "maxs", "mins", "maxu", "minu"};
  if (operation == AtomicOperation::FAdd) {
    return type == kHalf ? "add.noftzf" : "addf";
  }
  if (type == kI32 && (operation == AtomicOperation::UIncrementWrap || operation == AtomicOperation::UDecrementWrap)) {
    return operation == AtomicOperation::UIncrementWrap ? "incu" : "decu";
  }
  const bool isNarrow = type == kI8 || type == kI16 || type == kHalf;
  return operation < AtomicOperation::FAdd && !isNarrow ? kNames[static_cast<int>(operation)] : "";
}

Selector::Place Selector::Place::at(uint64_t offset) const {
  return {base.at(static_cast<int64_t>(offset)), space, alignmentAtOffset(alignment, offset)};
}

Operand Selector::Place::address() const {
  return base.at().with(static_cast<uint8_t>(floorLog2(alignment)));
}

Operand Selector::selectAddress() {
  const ValueId pointer = function_.operand(current_, 0);
  const Operand bytes = input(1);
  const ValueFacts from = isLocal(pointer) ? values_[pointer] : ValueFacts();
  ValueFacts& facts = values_[current_];
  facts.isInParameter = from.isInParameter;
  // Half the range is left for the distances within one value.
  if (bytes.isImmediate() && fitsSigned(wrappingAdd(bytes.value(), from.offset), 31)) {
    facts.base = from.base ? from.base : pointer;
    facts.offset = static_cast<int32_t>(bytes.value() + from.offset);
  }
  Operand base = input(0);
  if (base.kind == OperandKind::Text) {
    base = copy(base, kLong);
  }
  return compute({"add.s64"}, kLong, {base, bytes}, kOffset);
}

// Only global and shared memory take volatile and atomic accesses by name.
Selector::Place Selector::placeOf(ValueId pointer, uint64_t alignment, bool isOrdered) {
  const ValueFacts facts = isLocal(pointer) ? values_[pointer] : ValueFacts();
  const Space space = facts.isInParameter ? kParameter : spaceOf(types_, function_.type(pointer), line());
  if (isOrdered && space > kShared) {
    return {inRegister(castSpace(valueOf(pointer), space, kGeneric)), kGeneric, alignment};
  }
  const Operand base = valueOf(facts.base ? facts.base : pointer);
  return {(base.isImmediate() ? copy(base, kLong) : base).at(facts.offset), space, alignment};
}

Operand Selector::castSpace(Operand address, Space from, Space to) {
  if (from == to) {
    return address;
  }
  if (from != kGeneric) {
    const Operand generic = temporary(kLong);
    emit(kToGeneric, {"cvta#.u64"}, {generic, inRegister(address)}, from);
    code_[generic.asRegister()].facts = from;
    address = generic.asRegister();
  }
  return to == kGeneric ? address : compute({"cvta.to", kSpaceNames[to], ".u64"}, kLong, {inRegister(address)});
}

Selector::Place Selector::allocateLocal(uint64_t size, uint64_t alignment) {
  return {Operand::frame(code_.frame.objects.add({.alignment = static_cast<uint32_t>(alignment), .size = size})),
          kLocal, alignment};
}

Operand Selector::addressOf(const Place& place, Space space) {
  return castSpace(copy(place.base, kLong), place.space, space);
}

Operand Selector::selectAlloca() {
  const Instruction header = function_[current_];
  const Space space = spaceOf(types_, header.type, line());
  if (isStaticAlloca(function_, current_)) {
    const uint64_t count = constants_.unsignedValue(function_.operand(current_, 0));
    return addressOf(allocateLocal(module_.layout.allocationSize(header.sourceType()) * count, header.alignment()),
                     space);
  }
  const Operand address = temporary(kLong);
  emit(kEffect, {"alloca.u64"}, {address, inRegister(input(0)), immediate(kWord, header.alignment())});
  return castSpace(address.asRegister(), kLocal, space);
}

std::string_view Selector::scopeOf(ValueId atomic) const {
  const std::string_view scope = module_.strings[StringId(function_[atomic].detail)];
  return scope == "singlethread" || scope == "block" ? ".cta"
         : scope == "device" || scope == "cluster"   ? ".gpu"
                                                     : ".sys";
}

// The qualifiers of a volatile or atomic access. One that is sequentially consistent gets a fence before it.
std::string Selector::orderingOf(ValueId access) {
  const Instruction header = function_[access];
  if (header.ordering == Ordering::NotAtomic) {
    return ".volatile";
  }
  const auto holds = [&](Ordering side) {
    return header.ordering == side || header.ordering >= Ordering::AcquireRelease;
  };
  if (header.ordering == Ordering::Sequential || header.failureOrdering == Ordering::Sequential) {
    emit(kEffect, {"fence.sc", scopeOf(access)}, {});
  }
  const bool acquires =
      header.opcode != Opcode::Store && (holds(Ordering::Acquire) || header.failureOrdering >= Ordering::Acquire);
  const bool releases = header.opcode != Opcode::Load && holds(Ordering::Release);
  return std::string(acquires && releases ? ".acq_rel"
                     : acquires           ? ".acquire"
                     : releases           ? ".release"
                                          : ".relaxed")
      .append(scopeOf(access));
}

void Selector::selectFence() {
  emit(kEffect,
       {function_[current_].ordering == Ordering::Sequential ? "fence.sc" : "fence.acq_rel", scopeOf(current_)}, {});
}

Operand Selector::selectLoad() {
  const Instruction header = function_[current_];
  const auto bytes = static_cast<uint32_t>(module_.layout.storeSize(header.type));
  const Place place = placeOf(function_.operand(current_, 0), header.alignment(), !header.isSimpleAccess());
  const ValueId user = function_.hasOneUse(current_) ? function_.firstUser(current_) : ValueId();
  const bool isSigned = bytes < 4 && user && function_.opcode(user) == Opcode::SExt;
  const Operand result = temporary(kindOf(isSigned ? function_.type(user) : header.type));
  const std::string_view type = accessType(kindOf(result), bytes, isSigned);
  if (!header.isSimpleAccess()) {
    emit(kOrderedAccess, {"ld", orderingOf(current_), "#", type}, {result, place.address()}, place.space);
    return result.asRegister();
  }
  const ValueId object = isKernel_ ? alias_.locationOf(current_).object : ValueId();
  const bool isInvariant = (isLocal(object) && values_[object].isReadOnly) ||
                           module_.metadata.attached(header.attachments, knownName("invariant.load"));
  emit(isInvariant ? kInvariantLoad : kLoad, {type}, {result, place.address()}, place.space).size =
      static_cast<uint8_t>(bytes);
  // The host can only have put a global address in a kernel's parameter.
  if (isKernel_ && place.space == kParameter && header.type == kPointer) {
    code_[result.asRegister()].facts = kGlobal;
  }
  return result.asRegister();
}

void Selector::selectStore() {
  const Instruction header = function_[current_];
  const auto bytes = static_cast<uint32_t>(module_.layout.storeSize(function_.type(function_.operand(current_, 0))));
  const ValueId pointer = function_.operand(current_, 1);
  if (types_[function_.type(pointer)].addressSpace == kConstant) {
    refuse("constant memory cannot be written");
  }
  const Operand value = input(0);
  const Place place = placeOf(pointer, header.alignment(), !header.isSimpleAccess());
  if (header.isSimpleAccess()) {
    storeScalar(value, bytes, place);
  } else {
    emit(kOrderedAccess, {"st", orderingOf(current_), "#", accessType(kindOf(value), bytes)}, {place.address(), value},
         place.space);
  }
}

Operand Selector::selectAtomic() {
  const Instruction header = function_[current_];
  const TypeId type = function_.type(function_.operand(current_, 1));
  const RegisterClassId kind = type == kI16 ? RegisterClassId{kShort} : kindOf(type);
  const uint32_t bits = kKinds[kind].bits;
  const Place place = placeOf(function_.operand(current_, 0), header.alignment(), true);
  Operands operands{temporary(kind), place.address(), convert(input(1), kind)};
  std::string_view name = "casb";
  if (header.opcode == Opcode::CompareExchange) {
    operands.push_back(convert(input(2), kind));
  } else {
    name = atomicSpelling(header.atomicOperation(), type);
    if (header.atomicOperation() == AtomicOperation::Sub) {
      operands[2] = compute({"neg", typeName('s', bits)}, kind, {operands[2]});
    }
  }
  emit(kOrderedAccess,
       {"atom", orderingOf(current_), "#.", name.substr(0, name.size() - 1), typeName(name.back(), bits)}, operands,
       place.space);
  const Operand old = operands[0].asRegister();
  if (header.opcode == Opcode::AtomicUpdate) {
    return old;
  }
  return makeList(
      Operands{convert(old, kindOf(type)), compute({"setp.eq", typeName('b', bits)}, kPredicate, {old, operands[2]})});
}

// What is of an odd size, or not aligned, goes in several steps.
Operand Selector::loadScalar(RegisterClassId kind, uint32_t bytes, const Place& place) {
  if (kind != kPredicate && widestStep(bytes, place.alignment) == bytes) {
    const Operand result = temporary(kind);
    emit(kLoad, {accessType(kind, bytes)}, {result, place.address()}, place.space).size = static_cast<uint8_t>(bytes);
    return result.asRegister();
  }
  const RegisterClassId carrier = bytes <= 4 ? kWord : kLong;
  const std::string_view type = kKinds[carrier].declaredType;
  Operand whole;
  for (uint32_t offset = 0, step = 0; offset < bytes; offset += step) {
    step = widestStep(bytes - offset, place.alignment);
    const Operand part = loadScalar(carrier, step, place.at(offset));
    whole = offset == 0
                ? part
                : compute({"or", type}, carrier,
                          {whole, compute({"shl", type}, carrier, {part, immediate(kWord, uint64_t{offset} * 8)})});
  }
  return convert(whole, kind);
}

void Selector::storeScalar(Operand value, uint32_t bytes, const Place& place) {
  if (kindOf(value) != kPredicate && widestStep(bytes, place.alignment) == bytes) {
    emit(kStore, {accessType(kindOf(value), bytes)}, {place.address(), value}, place.space).size =
        static_cast<uint8_t>(bytes);
    return;
  }
  const RegisterClassId carrier = bytes <= 4 ? kWord : kLong;
  const Operand whole = convert(value, carrier);
  for (uint32_t offset = 0, step = 0; offset < bytes; offset += step) {
    step = widestStep(bytes - offset, place.alignment);
    storeScalar(offset == 0 ? whole
                            : compute({"shr", kKinds[carrier].plainType}, carrier,
                                      {whole, immediate(kWord, uint64_t{offset} * 8)}),
                step, place.at(offset));
  }
}

Operand Selector::loadValue(TypeId type, const Place& place) {
  const auto bytes = static_cast<uint32_t>(module_.layout.storeSize(type));
  Operands parts;
  if (types_.isAggregate(type)) {
    for (uint32_t index = 0; index < types_.partCount(type); ++index) {
      parts.push_back(loadValue(types_.part(type, index), place.at(module_.layout.partOffset(type, index))));
    }
  } else if (isWide(type)) {
    for (uint32_t offset = 0; offset < bytes; offset += 8) {
      parts.push_back(loadScalar(kLong, std::min(bytes - offset, 8U), place.at(offset)));
    }
  } else {
    return loadScalar(kindOf(type), bytes, place);
  }
  return makeList(parts);
}

void Selector::storeValue(Operand value, TypeId type, const Place& place) {
  const auto bytes = static_cast<uint32_t>(module_.layout.storeSize(type));
  if (types_.isAggregate(type)) {
    for (uint32_t index = 0; index < types_.partCount(type); ++index) {
      storeValue(item(value, index), types_.part(type, index), place.at(module_.layout.partOffset(type, index)));
    }
  } else if (isWide(type)) {
    for (uint32_t offset = 0; offset < bytes; offset += 8) {
      storeScalar(item(value, offset / 8), std::min(bytes - offset, 8U), place.at(offset));
    }
  } else {
    storeScalar(value, bytes, place);
  }
}

void Selector::copyBytes(const Place& to, const Place& from, uint64_t bytes) {
  for (uint64_t offset = 0; offset < bytes;) {
    const uint32_t step = widestStep(bytes - offset, std::min(to.alignment, from.alignment));
    storeScalar(loadScalar(step == 8 ? kLong : kWord, step, from.at(offset)), step, to.at(offset));
    offset += step;
  }
}

}  // namespace passlens::ptx
