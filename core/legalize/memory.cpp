// Loads and stores of any type, which touch only the bytes that the type has, and the intrinsics that are not
// arithmetic.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

// The longest single access that fits.
uint32_t stepOf(uint64_t remaining, uint32_t widest) {
  return static_cast<uint32_t>(std::bit_floor(std::min<uint64_t>(remaining, widest)));
}

bool isDirect(Rewriter& rewriter, TypeId type, const Access& access) {
  return (rewriter.isLegal(type) || type == kI8 || type == kI16) && rewriter.isAligned(type, access.alignment);
}

// Aggregates, and vectors whose lanes are whole bytes and stay apart.
bool goesByParts(Rewriter& rewriter, TypeId type) {
  return rewriter.types.isAggregate(type) || type == kPpcFp128 ||
         (rewriter.actionOf(type) == TypeAction::ScalarizeVector &&
          rewriter.types.bits(rewriter.types.element(type)) % 8 == 0);
}

// A legal type does so where it is misaligned.
bool goesAsInteger(Rewriter& rewriter, TypeId type) {
  return rewriter.isLegal(type) || (!goesByParts(rewriter, type) && !rewriter.isInRegisters(type));
}

uint64_t offsetOfPart(Rewriter& rewriter, TypeId type, TypeId part, uint32_t index) {
  const DataLayout& layout = rewriter.function.layout();
  return rewriter.types.isAggregate(type) ? layout.partOffset(type, index) : index * layout.storeSize(part);
}

Value loadInteger(TypeId type, const Access& access) {
  Rewriter& rewriter = access.pointer.rewriter();
  const uint32_t wordBytes = rewriter.wordBits / 8;
  const uint32_t bytes = (rewriter.types.bits(type) + 7) / 8;
  // Small parts are gathered in the narrower registers, which spares widening each.
  if (wordBytes == 8 && bytes == 8 && rewriter.widestAccess(access.alignment) < 4) {
    const Value low = load(kI32, access).resize(kI64);
    const Value high = load(kI32, access.at(4)).resize(kI64);
    return fromWords(type, Values{low.bitOr(high.shl(32))});
  }
  const TypeId wordType = bytes <= 4 ? kI32 : rewriter.word;
  Values words((bytes + wordBytes - 1) / wordBytes, rewriter.zero(wordType));
  for (uint32_t offset = 0; offset < bytes;) {
    const uint32_t step = stepOf(bytes - offset, rewriter.widestAccess(access.alignment));
    const Value part = load(rewriter.types.integer(step * 8), access.at(offset));
    words[offset / wordBytes] = words[offset / wordBytes].bitOr(part.resize(wordType).shl(offset % wordBytes * 8));
    offset += step;
  }
  return fromWords(type, words);
}

void storeInteger(Value value, const Access& access) {
  const uint32_t wordBytes = value.rewriter().wordBits / 8;
  const uint32_t bytes = (value.bits() + 7) / 8;
  const Values words = bytes <= 4 ? Values{value.resize(bytes * 8)} : wordsOf(value.resize(bytes * 8));
  for (uint32_t offset = 0; offset < bytes;) {
    const uint32_t step = stepOf(bytes - offset, value.rewriter().widestAccess(access.alignment));
    store(words[offset / wordBytes].lshr(offset % wordBytes * 8).resize(step * 8), access.at(offset));
    offset += step;
  }
}

// The lane in which so many bytes of a short vector move.
TypeId carrierOf(uint32_t bytes) {
  return bytes == 8 ? kDouble : bytes == 4 ? kFloat : bytes == 2 ? kI16 : kI8;
}

Value loadRegisters(TypeId type, const Access& access) {
  Rewriter& rewriter = access.pointer.rewriter();
  const TypeId element = rewriter.types.element(type);
  const uint32_t bytes = rewriter.sizeOf(type) / 8;
  const uint32_t width = rewriter.sizeOf(rewriter.registerFor(type)) / 8;
  Values parts;
  for (uint32_t start = 0; start < bytes; start += width) {
    if (bytes - start >= width) {
      parts.push_back(load(rewriter.registerFor(type), access.at(start)));
      continue;
    }
    Values halves(width * 8 / kNarrowVectorBits, rewriter.zero(rewriter.registerOf(element)));
    for (uint32_t offset = 0; start + offset < bytes;) {
      const uint32_t step = stepOf(bytes - start - offset, kNarrowVectorBits / 8);
      Value& half = halves[offset * 8 / kNarrowVectorBits];
      if (step * 8 == kNarrowVectorBits) {
        half = load(half.type(), access.at(start + offset));
      } else {
        const Value lane = load(carrierOf(step), access.at(start + offset));
        half =
            insertLane(half.asLanesOf(lane.type()), lane, offset % (kNarrowVectorBits / 8) / step).asLanesOf(element);
      }
      offset += step;
    }
    parts.push_back(halves.size() == 1 ? halves[0] : joinHalves(halves[0], halves[1]));
  }
  return fromRegisters(type, parts);
}

// Halves that were joined only for the store are stored apart.
void storeRegister(Value value, uint32_t bytes, const Access& access) {
  const uint32_t narrowBytes = kNarrowVectorBits / 8;
  const bool isWhole = bytes * 8 == value.bits() * value.lanes();
  if (isWideRegister(value) && (!isWhole || (isJoined(value) && access.flags == 0))) {
    for (uint32_t start = 0; start < bytes; start += narrowBytes) {
      storeRegister(halfOf(value, start / narrowBytes), std::min(bytes - start, narrowBytes), access.at(start));
    }
    return;
  }
  if (isWhole) {
    store(value, access);
    return;
  }
  for (uint32_t offset = 0; offset < bytes;) {
    const uint32_t step = stepOf(bytes - offset, narrowBytes);
    store(laneOf(value.freeze().asLanesOf(carrierOf(step)), offset / step), access.at(offset));
    offset += step;
  }
}

Access accessOf(const Node& node, ValueId call, uint32_t index) {
  const AttributeEntry* alignment = node.rewriter().function.callArgumentAttribute(call, index, Attribute::Align);
  return {node[index], alignment != nullptr ? alignment->number : 1};
}

// `source` is empty for a fill with `byte`. With `loadsFirst`, the two may overlap.
void copyInline(const Access& destination, const Access& source, Value byte, uint64_t bytes, bool loadsFirst) {
  Rewriter& rewriter = destination.pointer.rewriter();
  const bool usesVectors = rewriter.machine.copiesWithVectors;
  const uint32_t vectorBytes = kNarrowVectorBits / 8;
  const uint32_t widest = rewriter.widestAccess(std::min(destination.alignment, source.pointer ? source.alignment : 8));
  std::vector<std::pair<Value, uint64_t>> pending;
  for (uint64_t offset = 0; offset < bytes;) {
    const uint32_t step =
        stepOf(bytes - offset, usesVectors && bytes - offset >= vectorBytes ? rewriter.machine.vectorBits / 8 : widest);
    const TypeId type = step >= vectorBytes ? rewriter.registerOf(kI32, step * 8) : rewriter.types.integer(step * 8);
    if (source.pointer) {
      pending.emplace_back(load(type, source.at(offset)), offset);
    } else {
      const Value pattern = byte.resize(step == 8 ? kI64 : kI32).mul(0x0101010101010101);
      pending.emplace_back(step >= vectorBytes ? splat(type, pattern) : pattern.resize(type), offset);
    }
    offset += step;
    if (!loadsFirst || offset == bytes) {
      for (const auto& [value, place] : pending) {
        store(value, destination.at(place));
      }
      pending.clear();
    }
  }
}

void lowerBlockOperation(const Node& node, ValueId call) {
  Rewriter& rewriter = node.rewriter();
  const Intrinsic intrinsic = node.intrinsic();
  const bool isFill = familyOf(intrinsic) == IntrinsicFamily::Fill;
  const bool isForced = intrinsic == Intrinsic::MemcpyInline || intrinsic == Intrinsic::MemsetInline;
  const uint64_t limit = isForced ? kLongestUnrolledCopy : rewriter.machine.inlineCopyBytes;
  const std::optional<WideInteger> length = node[2].knownBits();
  if (length && length->limitedTo(limit + 1) <= limit) {
    Access destination = accessOf(node, call, 0);
    Access source = isFill ? Access() : accessOf(node, call, 1);
    destination.flags = source.flags = node[3].isZero() ? 0 : kVolatile;
    copyInline(destination, source, node[1], length->low64(),
               intrinsic == Intrinsic::Memmove || rewriter.machine.mergesAccesses);
    return;
  }
  // Our runtime has the one function for both kinds of copy.
  const Value result =
      rewriter.callHelper(isFill                                                                     ? "memset"
                          : intrinsic == Intrinsic::Memmove || !rewriter.machine.library.hasCLibrary ? "memmove"
                                                                                                     : "memcpy",
                          kPointer, {node[0], isFill ? node[1].resize(kI32) : node[1], node[2].resize(rewriter.word)});
  rewriter.function[result.id()].flags |= result.is(Opcode::Call) ? node.flags & kTail : 0;
}

bool takesMasks(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const bool isLoad = node.intrinsic() == Intrinsic::MaskedLoad;
  const Value data = node[isLoad ? 2 : 0];
  return (isLoad || node.intrinsic() == Intrinsic::MaskedStore) && rewriter.isInRegisters(data.type()) &&
         rewriter.takes(isLoad ? Intrinsic::LoadWhere : Intrinsic::StoreWhere, data.element());
}

// The spare lanes are off.
Value accessRegistersWhere(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const bool isLoad = node.type != kVoid;
  const Value data = node[isLoad ? 2 : 0];
  const Value condition = node[isLoad ? 1 : 2];
  const Access access{node[isLoad ? 0 : 1]};
  Values parts = registersOf(data);
  const Value mask = condition.resize(data.integerType(data.bits()), true);
  const Values masks = registersOf(padWithZeros(mask, parts.size() * parts[0].lanes()));
  for (uint32_t index = 0; index < parts.size(); ++index) {
    const Value address = access.at(uint64_t{index} * rewriter.sizeOf(parts[index].type()) / 8).pointer;
    parts[index] =
        rewriter.emit(isLoad ? Node::call(Intrinsic::LoadWhere, parts[index].type(), {address, masks[index]})
                             : Node::call(Intrinsic::StoreWhere, kVoid, {address, masks[index], parts[index]}));
  }
  if (!isLoad) {
    return {};
  }
  const Value loaded = fromRegisters(node.type, parts);
  return data.isZero() || rewriter.constants.isUndefOrPoison(data.id()) ? loaded : choose({condition, loaded, data});
}

// A lane that is off reads or writes a spare stack slot instead, so that no branch is needed.
Value lowerMaskedAccess(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Intrinsic intrinsic = node.intrinsic();
  const bool isLoad = node.type != kVoid;
  const Value address = node[isLoad ? 0 : 1];
  const Value mask = node[isLoad ? 1 : 2];
  Values lanes = lanesOf(node[isLoad ? 2 : 0]);
  const uint64_t bytes = rewriter.function.layout().storeSize(lanes[0].type());
  if (!address.isVector() && lanes[0].bits() % 8 != 0) {
    rewriter.refuse("masked accesses to lanes that are not whole bytes are not compiled");
  }
  const Value spare = rewriter.stackSlot(bytes);
  Value next = address;
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    const Value isOn = laneOf(mask, lane);
    const Value place = address.isVector() ? laneOf(address, lane) : next;
    const Access access{choose({isOn, place, spare.cast(Opcode::AddressSpaceCast, place.type())})};
    if (isLoad) {
      lanes[lane] = choose({isOn, load(lanes[lane].type(), access), lanes[lane]});
    } else {
      store(lanes[lane], access);
    }
    if (packsLanes(intrinsic)) {
      next = rewriter.offset(next, isOn.resize(rewriter.word).mul(static_cast<int64_t>(bytes)));
    } else if (!address.isVector()) {
      next = rewriter.offset(address, static_cast<int64_t>(bytes * (lane + 1)));
    }
  }
  return isLoad ? fromLanes(node.type, lanes) : Value();
}

}  // namespace

Access Access::at(uint64_t offset) const {
  return {pointer.rewriter().offset(pointer, static_cast<int64_t>(offset)), alignmentAtOffset(alignment, offset),
          flags};
}

Value load(TypeId type, const Access& access) {
  Rewriter& rewriter = access.pointer.rewriter();
  if (isDirect(rewriter, type, access)) {
    return rewriter.wrap(rewriter.builder.load(type, access.pointer.id(), access.alignment, access.flags));
  }
  if (rewriter.types.isInteger(type)) {
    return loadInteger(type, access);
  }
  if (rewriter.types.isPointer(type)) {
    return load(rewriter.word, access).cast(Opcode::IntToPtr, type);
  }
  const uint64_t bits = rewriter.function.layout().sizeInBits(type);
  if (goesAsInteger(rewriter, type)) {
    return load(rewriter.types.integer(static_cast<uint32_t>(bits)), access).bitcast(type);
  }
  if (rewriter.isInRegisters(type)) {
    return loadRegisters(type, access);
  }
  Values parts = partsOf(rewriter.zero(type));
  for (uint32_t index = 0; index < parts.size(); ++index) {
    parts[index] = load(parts[index].type(), access.at(offsetOfPart(rewriter, type, parts[index].type(), index)));
  }
  return fromParts(rewriter, type, parts);
}

void store(Value value, const Access& access) {
  Rewriter& rewriter = value.rewriter();
  const TypeId type = value.type();
  const uint64_t bits = rewriter.function.layout().sizeInBits(type);
  if (isDirect(rewriter, type, access)) {
    rewriter.builder.store(join(value).id(), access.pointer.id(), access.alignment, access.flags);
  } else if (rewriter.types.isInteger(type)) {
    storeInteger(value, access);
  } else if (rewriter.types.isPointer(type)) {
    store(value.cast(Opcode::PtrToInt, rewriter.word), access);
  } else if (goesAsInteger(rewriter, type)) {
    store(value.bitcast(rewriter.types.integer(static_cast<uint32_t>(bits))), access);
  } else {
    uint32_t index = 0;
    for (const Value part : partsOf(value)) {
      const uint64_t offset = offsetOfPart(rewriter, type, part.type(), index++);
      if (rewriter.isInRegisters(type)) {
        storeRegister(part, std::min(rewriter.sizeOf(part.type()) / 8, static_cast<uint32_t>((bits / 8) - offset)),
                      access.at(offset));
      } else {
        store(part, access.at(offset));
      }
    }
  }
}

Value lowerMemoryIntrinsic(const Node& node, ValueId call) {
  const Intrinsic intrinsic = node.intrinsic();
  if (node.operands.empty()) {
    return {};
  }
  Rewriter& rewriter = node.rewriter();
  const uint64_t wordBytes = rewriter.wordBits / 8;
  if (familyOf(intrinsic) == IntrinsicFamily::Masked) {
    return takesMasks(node) ? accessRegistersWhere(node) : lowerMaskedAccess(node);
  }
  if (isBulkIntrinsic(intrinsic)) {
    lowerBlockOperation(node, call);
    return {};
  }
  switch (intrinsic) {
    case Intrinsic::LoadRelative:
      return rewriter.offset(
          node[0],
          load(kI32, {rewriter.offset(node[0], node[1].resize(rewriter.word, true)), 4}).resize(rewriter.word, true));
    case Intrinsic::PointerMask:
      return node[0].cast(Opcode::PtrToInt, node[1].type()).bitAnd(node[1]).cast(Opcode::IntToPtr, node.type);
    case Intrinsic::InvariantStart:
      return rewriter.zero(node.type);
    case Intrinsic::ClearCache:
      rewriter.callHelperFor(node);
      return {};
    case Intrinsic::VaCopy:
      copyInline({node[0], wordBytes}, {node[1], wordBytes}, {}, rewriter.machine.variadicListBytes, false);
      return {};
    default:
      // A hint, which passes its first operand on if it has a result.
      return node.type == kVoid ? Value() : node[0];
  }
}

}  // namespace passlens::legalize
