// Loads and stores as vectors.
#include <algorithm>

#include "core/passes/vector/widener.h"

namespace passlens::vectorize {

ValueId Widener::baseOf(uint32_t stream) {
  if (!bases_.lookup(stream)) {
    const ValueId base = emit(plan_.streams[stream].base, kPointer);
    bases_[stream] = base;
  }
  return bases_.lookup(stream);
}

// So many bytes from where the access's stream is in the body's first trip.
ValueId Widener::pointerAt(const Access& access, int64_t offset) {
  if (site_ == nullptr) {
    return constants_.undef(kPointer);
  }
  if (!pointers_.lookup(access.stream)) {
    const Stream& stream = plan_.streams[access.stream];
    ValueId index = body_.resize(site_->trip, layout_.indexBits(), false);
    TypeId element = kI8;
    if (!stream.stride) {
      index = body_.binary(Opcode::Mul, index, emit(stream.step, typeOf(index)));
    } else {
      const auto bytes = static_cast<uint64_t>(std::abs(*stream.stride));
      element =
          std::cmp_equal(bytes, access.size) ? typeOf(accessedValue(access.instruction)) : types_.array(kI8, bytes);
      index = *stream.stride > 0 ? index : body_.binary(Opcode::Sub, numberLike(index, 0), index);
    }
    const ValueId operands[] = {baseOf(access.stream), index};
    const ValueId pointer =
        body_.address({.opcode = Opcode::GetElementPtr, .type = kPointer, .detail = element.index}, operands);
    pointers_[access.stream] = pointer;
  }
  return body_.offset(pointers_.lookup(access.stream), offset);
}

ValueId Widener::laneOf(ValueId value, uint32_t trip) {
  if (!blockOf(value) || std::ranges::find(plan_.blocks, blockOf(value)) == plan_.blocks.end()) {
    return value;
  }
  if (const ValueId known = scalars_.lookup(pairKey(value.index, trip))) {
    return known;
  }
  ValueId scalar;
  if (isAddressStep(opcode(value))) {
    SmallVector<ValueId, 8> operands = function_.copyOperands(value);
    for (ValueId& source : operands) {
      source = laneOf(source, trip);
    }
    scalar = body_.address(Instruction(function_[value]), operands);
  } else {
    scalar = body_.extract(vectorOf(value)[trip / shape_.lanes], trip % shape_.lanes);
  }
  return scalars_[pairKey(value.index, trip)] = scalar;
}

ValueId Widener::laneAddress(const Access& access, uint32_t trip) {
  if (access.stream == Access::kNoStream) {
    return laneOf(pointerOf(access.instruction), trip);
  }
  const Stream& stream = plan_.streams[access.stream];
  if (stream.stride || trip == 0) {
    return pointerAt(access, access.offset + (stream.stride.value_or(0) * trip));
  }
  const Polynomial distance = stream.step * Polynomial::number(stream.step.width(), trip);
  const ValueId operands[] = {pointerAt(access, access.offset), emit(distance, types_.integer(distance.width()))};
  return body_.address({.opcode = Opcode::GetElementPtr, .type = kPointer, .detail = kI8.index}, operands);
}

// Of a wide access that starts so many bytes into its stream. What an access says of its own address holds only where
// it runs, but a variable's alignment always does.
uint64_t Widener::alignmentOf(const Access& access, int64_t offset) const {
  const Stream& stream = plan_.streams[access.stream];
  uint64_t alignment = access.isSpeculated ? 1 : function_[access.instruction].alignment();
  alignment = alignmentAtOffset(alignmentAtOffset(alignment, offset - access.offset), stream.stride.value_or(1));
  if (stream.base.terms().size() == 1) {
    const ValueId object = stream.base.terms()[0].factors[0].value;
    const GlobalId global = module_.asGlobal(object);
    const uint64_t own = global                       ? module_.globals[global].alignment
                         : is(object, Opcode::Alloca) ? function_[object].alignment()
                                                      : 0;
    const int64_t travel = stream.stride.value_or(1) * shape_.lanes;
    alignment = std::max(alignment, alignmentAtOffset(alignmentAtOffset(std::max<uint64_t>(own, 1), offset), travel));
  }
  return alignment;
}

// From the order of the trips, or back to it.
ValueId Widener::inMemoryOrder(ValueId vector, const Access& access) {
  const auto last = static_cast<int32_t>(shape_.lanes) - 1;
  return vector && *plan_.streams[access.stream].stride < 0
             ? body_.shuffle(vector, {}, laneSequence(last, -1, shape_.lanes))
             : vector;
}

// Where a group's wide access for one part starts.
int64_t Widener::offsetOf(const Access& access, uint32_t part) const {
  const int64_t stride = *plan_.streams[access.stream].stride;
  return plan_.groups[access.group].offset + (stride * ((part * shape_.lanes) + (stride < 0 ? shape_.lanes - 1 : 0)));
}

Widener::Parts Widener::widenLoad(const Access& access) {
  const TypeId element = typeOf(access.instruction);
  const uint64_t laneAlignment = access.isSpeculated ? 1 : function_[access.instruction].alignment();
  if (access.form == Access::Form::Fixed) {
    const ValueId pointer = before_.offset(baseOf(access.stream), access.offset);
    return repeated(before_.splat(before_.load(element, pointer, laneAlignment), shape_.lanes));
  }
  Parts parts;
  if (access.form == Access::Form::Scattered) {
    parts = repeated(constants_.poison(types_.vector(element, shape_.lanes)));
    for (uint32_t trip = 0; trip < shape_.trips(); ++trip) {
      ValueId& vector = parts[trip / shape_.lanes];
      vector = body_.insert(vector, body_.load(element, laneAddress(access, trip), laneAlignment), trip % shape_.lanes);
    }
    return parts;
  }
  const Group& group = plan_.groups[access.group];
  const uint32_t factor = group.members.size();
  if (wideLoads_.find(access.group) == nullptr) {
    body_.setOrigins(group.members);
    for (uint32_t part = 0; part < shape_.parts; ++part) {
      const ValueId mask =
          access.isMasked ? inMemoryOrder(maskOf(blockOf(access.instruction))[part], access) : ValueId();
      const int64_t offset = offsetOf(access, part);
      parts.push_back(body_.load(types_.vector(element, shape_.lanes * factor), pointerAt(access, offset),
                                 alignmentOf(access, offset), mask));
    }
    wideLoads_[access.group] = parts;
    body_.setOrigin(access.instruction);
  }
  parts = wideLoads_.lookup(access.group);
  for (ValueId& part : parts) {
    part = inMemoryOrder(factor > 1 ? body_.deinterleave(part, group.members.find(access.instruction), factor) : part,
                         access);
  }
  return parts;
}

void Widener::widenStore(const Access& access) {
  const uint64_t laneAlignment = function_[access.instruction].alignment();
  if (access.form != Access::Form::Grouped) {
    const ValueId value = leftOf(access.instruction);
    const bool isFixed = access.form == Access::Form::Fixed;
    for (uint32_t trip = isFixed ? shape_.trips() - 1 : 0; trip < shape_.trips(); ++trip) {
      const ValueId lane = plan_.nodePlaces.lookup(value.index) == 0
                               ? value
                               : body_.extract(vectorOf(value)[trip / shape_.lanes], trip % shape_.lanes);
      body_.store(lane, isFixed ? before_.offset(baseOf(access.stream), access.offset) : laneAddress(access, trip),
                  laneAlignment);
    }
    return;
  }
  const Group& group = plan_.groups[access.group];
  body_.setOrigins(group.members);
  Parts wide;
  for (uint32_t part = 0; part < shape_.parts; ++part) {
    SmallVector<ValueId, 8> members;
    for (const ValueId member : group.members) {
      members.push_back(inMemoryOrder(vectorOf(leftOf(member))[part], access));
    }
    wide.push_back(members.size() > 1 ? body_.interleave(members) : members[0]);
  }
  for (uint32_t part = 0; part < shape_.parts; ++part) {
    const ValueId mask = access.isMasked ? inMemoryOrder(maskOf(blockOf(access.instruction))[part], access) : ValueId();
    const int64_t offset = offsetOf(access, part);
    body_.store(wide[part], pointerAt(access, offset), alignmentOf(access, offset), mask);
  }
}

}  // namespace passlens::vectorize
