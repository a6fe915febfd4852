#include "core/passes/vector/vector_builder.h"

namespace passlens::vectorize {

Lanes laneSequence(int32_t first, int32_t stride, uint32_t count) {
  Lanes lanes;
  for (uint32_t lane = 0; lane < count; ++lane) {
    lanes.push_back(first + (static_cast<int32_t>(lane) * stride));
  }
  return lanes;
}

void VectorBuilder::setOrigins(std::span<const ValueId> scalars) {
  origins_.clear();
  for (const ValueId scalar : scalars) {
    if (scalar && isLocal(scalar) && !origins_.contains(scalar)) {
      origins_.push_back(scalar);
    }
  }
  if (!origins_.empty()) {
    builder_.setOrigin(origins_[0]);
  }
}

ValueId VectorBuilder::derived(ValueId instruction) {
  for (uint32_t index = 1; index < origins_.size(); ++index) {
    function_.noteDerivation(DerivationKind::Rewritten, function_[origins_[index]].serial,
                             function_[instruction].serial);
  }
  return instruction;
}

ValueId VectorBuilder::named(ValueId vector, ValueId scalar) {
  if (function_.isInstruction(vector) && isLocal(scalar) && function_[scalar].name && !function_[vector].name) {
    function_[vector].name = module_.strings.intern(std::string(module_.strings[function_[scalar].name]) + ".vec");
  }
  return vector;
}

Spread VectorBuilder::spreadOf(ValueId operand) const {
  if (constants_.is(operand, ConstantKind::Poison)) {
    return Spread::Uniform;
  }
  return !constants_.is(operand, ConstantKind::Undef) && constants_.splatValue(operand) ? Spread::Constant
                                                                                        : Spread::Varying;
}

ValueId VectorBuilder::apply(const Instruction& header, std::span<const ValueId> operands) {
  const Opcode kind = header.opcode;
  const TypeId given = typeOf(operands[kind == Opcode::Select ? 1 : 0]);
  const TypeId type = isCast(kind)         ? types_.withElement(given, header.type)
                      : isComparison(kind) ? types_.withElement(given, kI1)
                                           : given;
  uint32_t price = 1;
  if (types_.isVector(given)) {
    price =
        isCast(kind) ? costs.ofCast(kind, given, type) : costs.ofOperation(header, given, spreadOf(operands.back()));
  }
  if (isComparison(kind)) {
    costs.maskBits = std::max(costs.maskBits, types_.bits(types_.scalar(given)));
  }
  const uint32_t flags = header.flags & (kPoisonFlags | kFastMathFlags);
  return make(type, price, [&] {
    return kind == Opcode::Call
               ? builder_.intrinsic(static_cast<Intrinsic>(header.variant), type, operands, flags)
               : builder_.emit({.opcode = kind, .variant = header.variant, .flags = flags, .type = type}, operands);
  });
}

ValueId VectorBuilder::compare(Predicate predicate, ValueId left, ValueId right) {
  return apply({.opcode = Opcode::ICmp, .variant = static_cast<uint8_t>(predicate)}, {left, right});
}

ValueId VectorBuilder::select(ValueId mask, ValueId whenSet, ValueId otherwise) {
  return apply({.opcode = Opcode::Select}, {mask, whenSet, otherwise});
}

ValueId VectorBuilder::invert(ValueId mask) {
  return make(typeOf(mask), 0, [&] { return builder_.bitwiseNot(mask); });
}

ValueId VectorBuilder::resize(ValueId value, uint32_t bits, bool isSigned) {
  const uint32_t own = types_.bits(types_.scalar(typeOf(value)));
  if (own == bits) {
    return value;
  }
  const TypeId element = types_.integer(bits);
  if (isNumber(value)) {
    return constants_.integer(element, isSigned ? signedNumber(value) : number(value));
  }
  return apply({.opcode = bits < own ? Opcode::Trunc
                          : isSigned ? Opcode::SExt
                                     : Opcode::ZExt,
                .type = element},
               {value});
}

ValueId VectorBuilder::splat(ValueId scalar, uint32_t lanes) {
  const TypeId type = types_.vector(typeOf(scalar), lanes);
  if (isConstant(scalar) && isNumberKind(constants_.kind(scalar))) {
    return constants_.splat(type, scalar);
  }
  const ValueId first = insert(constants_.poison(type), scalar, 0);
  cost += 1;
  return isTrial_ ? constants_.poison(type)
                  : derived(builder_.shuffle(first, constants_.poison(type), laneSequence(0, 0, lanes)));
}

ValueId VectorBuilder::extract(ValueId vector, uint32_t lane) {
  return make(types_.element(typeOf(vector)), costs.ofLaneMove(typeOf(vector), lane, false),
              [&] { return builder_.extractElement(vector, lane); });
}

ValueId VectorBuilder::insert(ValueId vector, ValueId scalar, uint32_t lane) {
  return make(typeOf(vector), costs.ofLaneMove(typeOf(vector), lane, true),
              [&] { return builder_.insertElement(vector, scalar, lane); });
}

ValueId VectorBuilder::shuffle(ValueId first, ValueId second, std::span<const int32_t> lanes) {
  const TypeId type = types_.vector(types_.element(typeOf(first)), lanes.size());
  return make(type, costs.ofShuffle(typeOf(first), lanes),
              [&] { return builder_.shuffle(first, second ? second : poisonLike(first), lanes); });
}

ValueId VectorBuilder::deinterleave(ValueId all, uint32_t member, uint32_t factor) {
  const uint32_t before = cost;
  const ValueId result = shuffle(
      all, {},
      laneSequence(static_cast<int32_t>(member), static_cast<int32_t>(factor), types_.lanes(typeOf(all)) / factor));
  cost = costs.interleavesItself(typeOf(result), factor) ? before : cost;
  return result;
}

ValueId VectorBuilder::interleave(std::span<const ValueId> members) {
  const uint32_t before = cost;
  const TypeId type = typeOf(members[0]);
  const uint32_t count = types_.lanes(type);
  SmallVector<ValueId, 8> joined(members);
  while (joined.size() > 2) {
    SmallVector<ValueId, 8> pairs;
    for (uint32_t index = 0; index < joined.size(); index += 2) {
      pairs.push_back(shuffle(joined[index], index + 1 < joined.size() ? joined[index + 1] : ValueId(),
                              laneSequence(0, 1, 2 * types_.lanes(typeOf(joined[index])))));
    }
    joined = pairs;
  }
  Lanes lanes;
  for (uint32_t lane = 0; lane < count; ++lane) {
    lanes.append(laneSequence(static_cast<int32_t>(lane), static_cast<int32_t>(count), members.size()));
  }
  const ValueId result = shuffle(joined[0], joined[1], lanes);
  cost = costs.interleavesItself(type, members.size()) ? before : cost;
  return result;
}

Instruction VectorBuilder::stepOf(Intrinsic reduction, uint32_t flags) {
  for (const ReductionKind& kind : kReductionKinds) {
    if (kind.reduction == reduction) {
      return {.opcode = kind.opcode, .variant = static_cast<uint8_t>(kind.intrinsic), .flags = flags};
    }
  }
  failInternal("a reduction has no step");
}

ValueId VectorBuilder::identityOf(Intrinsic reduction, TypeId type, uint32_t flags) const {
  const uint32_t width = types_.bits(type);
  const auto withBits = [&](uint64_t bits) { return constants_.fromBits(type, WideInteger(width, bits)); };
  switch (reduction) {
    case Intrinsic::ReduceAdd:
    case Intrinsic::ReduceXor:
      return withBits(0);
    case Intrinsic::ReduceMul:
      return withBits(1);
    case Intrinsic::ReduceFAdd:
      return withBits((flags & kNoSignedZeros) != 0 ? 0 : uint64_t{1} << (width - 1));
    case Intrinsic::ReduceFMul: {
      // One has every bit of its exponent set but the highest.
      const uint32_t exponentBits = type == kDouble ? 11 : type == kHalf ? 5 : 8;
      return withBits(lowMask(exponentBits - 1) << (width - 1 - exponentBits));
    }
    default:
      return {};
  }
}

ValueId VectorBuilder::reduce(Intrinsic reduction, ValueId vector, uint32_t flags) {
  const TypeId element = types_.element(typeOf(vector));
  const ValueId start = TypeStore::isFloat(element) ? identityOf(reduction, element, flags) : ValueId();
  return make(element, costs.ofReduction(stepOf(reduction, flags), typeOf(vector)), [&] {
    return start ? builder_.intrinsic(reduction, element, {start, vector}, flags)
                 : builder_.intrinsic(reduction, element, {vector}, flags);
  });
}

ValueId VectorBuilder::phi(BlockId block, TypeId type) {
  return make(type, 0, [&] { return builder_.phi(block, type); });
}

ValueId VectorBuilder::address(const Instruction& header, std::span<const ValueId> operands) {
  return make(header.type, 0, [&] {
    return builder_.emit({.opcode = header.opcode, .type = header.type, .detail = header.detail}, operands);
  });
}

ValueId VectorBuilder::offset(ValueId pointer, int64_t bytes) {
  return bytes == 0 ? pointer : make(kPointer, 0, [&] { return builder_.offsetPointer(pointer, bytes); });
}

ValueId VectorBuilder::load(TypeId type, ValueId pointer, uint64_t alignment, ValueId mask) {
  if (mask) {
    return make(type, costs.ofMaskedAccess(Intrinsic::LoadWhere, type), [&] {
      return builder_.intrinsic(Intrinsic::MaskedLoad, type, {pointer, mask, constants_.poison(type)});
    });
  }
  return make(type, types_.isVector(type) ? costs.ofAccess(type) : 1,
              [&] { return builder_.load(type, pointer, alignment); });
}

void VectorBuilder::store(ValueId value, ValueId pointer, uint64_t alignment, ValueId mask) {
  const TypeId type = typeOf(value);
  if (mask) {
    make(type, costs.ofMaskedAccess(Intrinsic::StoreWhere, type),
         [&] { return builder_.intrinsic(Intrinsic::MaskedStore, kVoid, {value, pointer, mask}); });
  } else {
    make(type, types_.isVector(type) ? costs.ofAccess(type) : 1,
         [&] { return builder_.store(value, pointer, alignment); });
  }
}

}  // namespace passlens::vectorize
