// A value as its pieces, and the glue forms that split and join one where it keeps its type.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

TypeId integerOfSize(Rewriter& rewriter, TypeId type) {
  return rewriter.types.integer(static_cast<uint32_t>(rewriter.function.layout().sizeInBits(type)));
}

// Glue takes a vector apart as one integer, with a constant of that width for each word, so its cost is quadratic.
TypeId glueInteger(Rewriter& rewriter, TypeId type) {
  constexpr uint64_t kWidestGlue = 65536;
  if (rewriter.function.layout().sizeInBits(type) > kWidestGlue) {
    rewriter.refuse("a vector of more than " + std::to_string(kWidestGlue) + " bits is not passed or returned");
  }
  return integerOfSize(rewriter, type);
}

// Booleans cross edges in the form that comparisons give them.
Upper usualUpper(Rewriter& rewriter, TypeId type) {
  if (rewriter.types.scalar(type) != kI1) {
    return Upper::Garbage;
  }
  return type == kI1 ? Upper::Zeros : Upper::Sign;
}

// For a vector of pointers, the vector of words; otherwise the type itself.
TypeId withoutPointers(Rewriter& rewriter, TypeId type) {
  return rewriter.types.isPointer(rewriter.types.scalar(type)) ? rewriter.types.withElement(type, rewriter.word) : type;
}

// Half a register moves as a `double`, and a quarter as a `float`, so that it stays among the vector registers.
bool movesAs(Rewriter& rewriter, TypeId vector, TypeId carrier) {
  return rewriter.isInRegisters(vector) && TypeStore::isFloat(carrier) && rewriter.isLegalElement(carrier) &&
         rewriter.sizeOf(vector) == rewriter.types.bits(carrier);
}

Value castGlue(Opcode opcode, Value value, TypeId type) {
  return value.type() == type ? value : value.rewriter().emit(opcode, type, {value});
}

Value vectorToInteger(Value vector) {
  Rewriter& rewriter = vector.rewriter();
  const TypeId type = integerOfSize(rewriter, vector.type());
  const uint32_t wordCount = (rewriter.types.bits(type) + rewriter.wordBits - 1) / rewriter.wordBits;
  Values words;
  // One poison lane must not spoil the others in its word.
  if (!vector.isConstant() && rewriter.isInRegisters(vector.type()) && rewriter.isLegalElement(rewriter.word)) {
    for (const Value part : registersOf(vector, kNarrowVectorBits)) {
      words.append(lanesOf(part.freeze().bitcast(rewriter.registerOf(rewriter.word))));
    }
    words.resize(wordCount);
    return fromWords(type, words);
  }
  words.resize(wordCount, rewriter.zero(rewriter.word));
  for (uint32_t lane = 0; lane < vector.lanes(); ++lane) {
    const uint32_t start = lane * vector.bits();
    const uint32_t shift = start % rewriter.wordBits;
    const auto width = static_cast<uint32_t>(alignUp(shift + vector.bits(), rewriter.wordBits));
    uint32_t index = start / rewriter.wordBits;
    for (const Value word : wordsOf(laneOf(vector, lane).asInteger().freeze().resize(width).shl(shift))) {
      words[index] = words[index].bitOr(word);
      ++index;
    }
  }
  return fromWords(type, words);
}

Value integerToVector(Value integer, TypeId type) {
  Rewriter& rewriter = integer.rewriter();
  const TypeId element = rewriter.types.element(type);
  Values words = wordsOf(integer);
  Values parts;
  if (!integer.isConstant() && rewriter.isInRegisters(type) && rewriter.isLegalElement(rewriter.word)) {
    for (const Value part : registersOf(fromLanes(
             rewriter.types.vector(rewriter.word, std::max(words.size(), 2U)),
             words.size() == 1 ? Values{words[0], rewriter.wrap(rewriter.constants.undef(rewriter.word))} : words))) {
      parts.push_back(part.asLanesOf(element));
    }
    return fromRegisters(type, parts);
  }
  const uint32_t bits = rewriter.types.bits(element);
  for (uint32_t lane = 0; lane < rewriter.types.lanes(type); ++lane) {
    const uint32_t shift = lane * bits % rewriter.wordBits;
    const uint32_t count = (shift + bits + rewriter.wordBits - 1) / rewriter.wordBits;
    const Values covering(std::span<const Value>(words).subspan(lane * bits / rewriter.wordBits, count));
    parts.push_back(fromWords(rewriter.types.integer(count * rewriter.wordBits), covering)
                        .lshr(shift)
                        .resize(bits)
                        .bitcast(element));
  }
  return fromLanes(type, parts);
}

Value floatToBits(Value value, TypeId type) {
  Rewriter& rewriter = value.rewriter();
  if (const std::optional<WideInteger> bits = value.knownBits()) {
    return rewriter.zero(type).constant(*bits);
  }
  if (rewriter.isLegal(value.type())) {
    return split(rewriter.emit(Opcode::Bitcast, type, {value}));
  }
  const Values parts = rewriter.pieces(value);
  return parts.size() == 1 ? parts[0]
                           : parts[0].asInteger().resize(type).bitOr(parts[1].asInteger().resize(type).shl(64));
}

Value bitsToFloat(Value bits, TypeId type) {
  Rewriter& rewriter = bits.rewriter();
  if (const std::optional<WideInteger> known = bits.knownBits()) {
    return rewriter.zero(type).constant(*known);
  }
  if (rewriter.isLegal(type)) {
    return rewriter.emit(Opcode::Bitcast, type, {join(bits)});
  }
  if (type == kPpcFp128) {
    return rewriter.makePair(type, {bits.resize(kI64).bitcast(kDouble), bits.lshr(64).resize(kI64).bitcast(kDouble)});
  }
  return rewriter.makePair(type, {bits});
}

}  // namespace

Values partsOf(Value value) {
  Rewriter& rewriter = value.rewriter();
  switch (rewriter.actionOf(value.type())) {
    case TypeAction::PromoteInteger:
      return {widen(value, usualUpper(rewriter, value.type()), rewriter.containerOf(value.type()))};
    case TypeAction::ExpandInteger:
      return wordsOf(value);
    case TypeAction::SoftenFloat:
    case TypeAction::PromoteFloat:
      return {value.asInteger()};
    case TypeAction::ExpandFloat:
      return rewriter.pieces(
          value.isCompound()
              ? value
              : rewriter.makePair(kPpcFp128, {value.asInteger().resize(kI64).bitcast(kDouble),
                                              value.asInteger().lshr(64).resize(kI64).bitcast(kDouble)}));
    case TypeAction::ScalarizeVector:
      return lanesOf(value);
    case TypeAction::SplitVector:
    case TypeAction::WidenVector:
      return registersOf(value);
    default:
      break;
  }
  if (value.isCompound()) {
    return rewriter.pieces(value);
  }
  Values parts;
  for (uint64_t index = 0; index < rewriter.types.partCount(value.type()); ++index) {
    parts.push_back(rewriter.wrap(rewriter.constants.part(value.id(), index)));
  }
  return parts;
}

Value fromParts(Rewriter& rewriter, TypeId type, const Values& parts) {
  return rewriter.makeCompound(type, parts, usualUpper(rewriter, type));
}

Value split(Value whole) {
  Rewriter& rewriter = whole.rewriter();
  const TypeId type = whole.type();
  if (rewriter.isLegal(type) || rewriter.isNarrow(type)) {
    return whole;
  }
  Values parts;
  Value result;
  if (rewriter.types.isAggregate(type)) {
    for (uint32_t index = 0; index < rewriter.types.partCount(type); ++index) {
      parts.push_back(split(rewriter.wrap(rewriter.builder.extractValue(whole.id(), index))));
    }
    result = rewriter.makeCompound(type, parts);
  } else if (rewriter.types.isInteger(type)) {
    for (uint32_t bit = 0; bit < whole.bits(); bit += rewriter.wordBits) {
      const Value shifted = bit == 0 ? whole : rewriter.emit(Opcode::LShr, type, {whole, whole.constant(bit)});
      parts.push_back(rewriter.emit(Opcode::Trunc, rewriter.word, {shifted}));
    }
    result = fromWords(type, parts);
  } else if (movesAs(rewriter, type, kDouble)) {
    result = rewriter.emit(Opcode::Bitcast, kDouble, {whole}).bitcast(type);
  } else {
    const TypeId plain = withoutPointers(rewriter, type);
    const Value bits =
        rewriter.emit(Opcode::Bitcast, glueInteger(rewriter, plain), {castGlue(Opcode::PtrToInt, whole, plain)});
    result = split(bits).bitcast(plain).cast(Opcode::IntToPtr, type);
  }
  rewriter.compound(result).whole = whole.id();
  return result;
}

Value join(Value value) {
  Rewriter& rewriter = value.rewriter();
  const TypeId type = value.type();
  if (!value.isCompound() && (!value.isConstant() || rewriter.isLegal(type) || rewriter.types.isInteger(type) ||
                              value.isZero() || rewriter.constants.isUndefOrPoison(value.id()))) {
    return value;
  }
  if (value.isCompound() && rewriter.compound(value).whole) {
    return rewriter.wrap(rewriter.compound(value).whole);
  }
  if (rewriter.isNarrow(type)) {
    return rewriter.emit(Opcode::Trunc, type, {rewriter.piece(value, 0)});
  }
  if (rewriter.types.isAggregate(type)) {
    ValueId whole = rewriter.constants.poison(type);
    uint32_t index = 0;
    for (const Value part : partsOf(value)) {
      whole = rewriter.builder.insertValue(whole, join(part).id(), index++);
    }
    return rewriter.wrap(whole);
  }
  if (rewriter.types.isInteger(type)) {
    const Values words = wordsOf(value);
    Value whole = rewriter.emit(Opcode::ZExt, type, {words[0]});
    for (uint32_t index = 1; index < words.size(); ++index) {
      const Value extended = rewriter.emit(Opcode::ZExt, type, {words[index]});
      const Value shifted =
          rewriter.emit(Opcode::Shl, type, {extended, value.constant(int64_t{index} * rewriter.wordBits)});
      whole = rewriter.emit(Opcode::Or, type, {whole, shifted});
    }
    return whole;
  }
  if (movesAs(rewriter, type, kDouble)) {
    return rewriter.emit(Opcode::Bitcast, type, {value.bitcast(kDouble)});
  }
  const TypeId plain = withoutPointers(rewriter, type);
  const Value bits = join(value.cast(Opcode::PtrToInt, plain).bitcast(glueInteger(rewriter, plain)));
  return castGlue(Opcode::IntToPtr, rewriter.emit(Opcode::Bitcast, plain, {bits}), type);
}

Value lowerBitcast(Value value, TypeId type) {
  Rewriter& rewriter = value.rewriter();
  const TypeStore& types = rewriter.types;
  if (types.isPointer(types.scalar(type)) || value.type() == type) {
    const Value scalar = value.isVector() && !types.isVector(type) ? laneOf(value, 0) : value;
    return scalar.type() == type ? scalar : fromLanes(type, {scalar});
  }
  if (value.isZero()) {
    return rewriter.zero(type);
  }
  if (rewriter.function.opcode(value.id()) == Opcode::Bitcast && rewriter.isLegal(value.type())) {
    const Value source = rewriter.wrap(rewriter.function.operand(value.id(), 0));
    if (rewriter.isLegal(source.type())) {
      return source.bitcast(type);
    }
  }
  if (!value.isConstant() && rewriter.isLegal(value.type()) && rewriter.isLegal(type) &&
      value.isVector() == types.isVector(type)) {
    return rewriter.emit(Opcode::Bitcast, type, {value});
  }
  if (!value.isConstant() && rewriter.isInRegisters(value.type()) && rewriter.isInRegisters(type)) {
    Values registers = registersOf(value);
    for (Value& part : registers) {
      part = part.asLanesOf(types.element(type));
    }
    return fromRegisters(type, registers);
  }
  if (!value.isConstant() && movesAs(rewriter, value.type(), type)) {
    return laneOf(registersOf(value)[0].freeze().asLanesOf(type), 0);
  }
  if (!value.isConstant() && movesAs(rewriter, type, value.type())) {
    const Value filled = insertLane(rewriter.zero(rewriter.registerOf(value.type())), value, 0);
    return fromRegisters(type, {filled.asLanesOf(types.element(type))});
  }
  const auto isMask = [&](TypeId vector) {
    return types.isVector(vector) && types.element(vector) == kI1 &&
           rewriter.actionOf(vector) == TypeAction::PromoteInteger;
  };
  if (!value.isConstant() && isMask(value.type()) && types.isInteger(type)) {
    return maskToBits(value);
  }
  if (!value.isConstant() && isMask(type) && types.isInteger(value.type()) && value.bits() <= 32) {
    return bitsToMask(value, type);
  }
  if (value.isVector() && types.isVector(type) && value.lanes() == types.lanes(type)) {
    Values lanes = lanesOf(value);
    for (Value& lane : lanes) {
      lane = lane.bitcast(types.element(type));
    }
    return fromLanes(type, lanes);
  }
  Value bits = value;
  if (!types.isInteger(value.type())) {
    bits = value.isVector() ? vectorToInteger(value) : floatToBits(value, integerOfSize(rewriter, type));
  }
  if (types.isInteger(type)) {
    return bits;
  }
  return types.isVector(type) ? integerToVector(bits, type) : bitsToFloat(bits, type);
}

}  // namespace passlens::legalize
