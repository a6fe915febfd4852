// Finds the register that holds a piece of a value, looking through the glue forms.
#include <algorithm>

#include "core/ir/effects.h"
#include "core/machine/select/selector.h"

namespace passlens {

namespace {
constexpr uint64_t kMostPieces = 1U << 16;
}

// Types nest only as deep as the reader allows.
const Selector::TypeFacts& Selector::factsOf(TypeId type) {
  if (typeFacts_.grownTo(type).registerBytes != 0) {
    return typeFacts_[type];
  }
  const uint32_t wordBytes = code().target().wordBytes;
  TypeFacts facts{.registerBytes = static_cast<uint8_t>(wordBytes)};
  uint64_t count = 0;
  if (types().isStruct(type)) {
    for (const TypeId member : types().members(type)) {
      factsOf(member);
    }
    facts.firstStart = static_cast<uint32_t>(memberStarts_.size());
    for (const TypeId member : types().members(type)) {
      memberStarts_.push_back(static_cast<uint32_t>(count));
      count += factsOf(member).pieceCount;
    }
  } else if (types().isAggregate(type)) {
    count = std::min(types()[type].length, kMostPieces + 1) * factsOf(types().element(type)).pieceCount;
  } else if (const std::optional<RegisterClassId> floating = asCpu(code().target()).floatingClass(types(), type)) {
    count = 1;
    facts.registerClass = *floating;
    facts.registerBytes = static_cast<uint8_t>(std::bit_ceil(bytesOf(type)));
  } else if (type != kVoid) {
    count = (bytesOf(type) + wordBytes - 1) / wordBytes;
    facts.registerBytes = static_cast<uint8_t>(bytesOf(type) <= 4 ? 4 : wordBytes);
  }
  if (count > kMostPieces) {
    failUnsupported("a value passed or returned here needs more than " + std::to_string(kMostPieces) + " registers",
                    current_ ? function()[current_].line : function_->global().line);
  }
  facts.pieceCount = static_cast<uint32_t>(count);
  return typeFacts_[type] = facts;
}

void Selector::appendLeaves(TypeId type, AbiValue prototype, SmallVector<AbiValue, 8>& leaves) {
  if (factsOf(type).pieceCount == 0) {
    return;
  }
  if (!types().isAggregate(type)) {
    prototype.type = type;
    prototype.pieceCount = factsOf(type).pieceCount;
    leaves.push_back(prototype);
    return;
  }
  const uint32_t start = prototype.offset;
  for (uint32_t index = 0; index < types().partCount(type); ++index) {
    prototype.offset = start + static_cast<uint32_t>(function_->layout().partOffset(type, index));
    appendLeaves(types().part(type, index), prototype, leaves);
    prototype.firstPiece += factsOf(types().part(type, index)).pieceCount;
  }
}

uint32_t Selector::firstPieceAt(TypeId aggregate, std::span<const uint32_t> indices) {
  uint32_t first = 0;
  for (const uint32_t index : indices) {
    if (types().isStruct(aggregate)) {
      const uint32_t firstStart = factsOf(aggregate).firstStart;
      first += memberStarts_[firstStart + index];
    } else {
      first += index * factsOf(types().element(aggregate)).pieceCount;
    }
    aggregate = types().part(aggregate, index);
  }
  return first;
}

// What a chain of insertions put in a place, or else what it began with. One walk answers for all the pieces.
Selector::Piece Selector::insertedPiece(Piece piece) {
  std::vector<Piece>& pieces = insertedPieces_[piece.value.index];
  if (!pieces.empty()) {
    return pieces[piece.index];
  }
  pieces.resize(factsOf(typeOf(piece.value)).pieceCount);
  const auto fill = [&](uint32_t first, ValueId part) {
    for (uint32_t index = 0; index < factsOf(typeOf(part)).pieceCount; ++index) {
      pieces[first + index] = pieces[first + index].value ? pieces[first + index] : Piece{part, index};
    }
  };
  ValueId whole = piece.value;
  for (; opcode(whole) == Opcode::InsertValue; whole = operand(whole, 0)) {
    fill(firstPieceAt(typeOf(whole), function_->module().indices(function()[whole].detail)), operand(whole, 1));
  }
  fill(0, whole);
  return pieces[piece.index];
}

// The lowest lane or the low half of a vector, where that needs no other register.
bool Selector::isLowPart(ValueId value) {
  const ValueId whole = operand(value, 0);
  if (sizeOf(value) >= sizeOf(whole) || isGeneral(value) ||
      factsOf(typeOf(value)).registerClass != factsOf(typeOf(whole)).registerClass) {
    return false;
  }
  return opcode(value) == Opcode::ExtractElement ? laneOf(value) == 0 : shuffleMask(*function_, value)[0] == 0;
}

Selector::Piece Selector::resolve(Piece piece) {
  const uint32_t wordBits = code().target().wordBytes * 8;
  const auto isWide = [&](ValueId value) { return types().bits(typeOf(value)) > wordBits; };
  const auto wordsShifted = [&](ValueId shift) {
    return static_cast<uint32_t>(constants().bits(operand(shift, 1)).low64()) / wordBits;
  };
  while (true) {
    const ValueId value = piece.value;
    switch (opcode(value)) {
      case Opcode::Bitcast:
      case Opcode::PtrToInt:
      case Opcode::IntToPtr:
        if (factsOf(typeOf(value)).registerClass != factsOf(typeOf(operand(value, 0))).registerClass) {
          return piece;
        }
        break;
      case Opcode::Trunc:
        if (!isGeneral(operand(value, 0))) {
          return piece;
        }
        break;
      case Opcode::ExtractElement:
      case Opcode::ShuffleVector:
        if (!isLowPart(value)) {
          return piece;
        }
        break;
      case Opcode::AddressSpaceCast:
      case Opcode::Freeze:
        break;
      case Opcode::ZExt:
        if (!isWide(value)) {
          return piece;
        }
        PASSLENS_CHECK(piece.index == 0);
        break;
      case Opcode::LShr:
      case Opcode::Shl:
        if (!isWide(value)) {
          return piece;
        }
        piece.index += opcode(value) == Opcode::LShr ? wordsShifted(value) : -wordsShifted(value);
        break;
      case Opcode::Or:
        if (!isWide(value)) {
          return piece;
        }
        // A folded upper word is a constant, which has its zeros below.
        if (const ValueId upper = operand(value, 1);
            piece.index >=
            (isConstant(upper) ? constants().bits(upper).countTrailingZeros() / wordBits : wordsShifted(upper))) {
          piece.value = upper;
          continue;
        }
        break;
      case Opcode::ExtractValue:
        piece.index += firstPieceAt(typeOf(operand(value, 0)), function_->module().indices(function()[value].detail));
        break;
      case Opcode::InsertValue:
        piece = insertedPiece(piece);
        continue;
      case Opcode::Constant:
        return {constantPiece(value, piece.index), 0};
      default:
        return piece;
    }
    piece.value = operand(value, 0);
  }
}

// A constant of a legal type. An undefined one is zero, so that `freeze` needs no code.
ValueId Selector::constantPiece(ValueId constant, uint32_t index) {
  while (types().isAggregate(typeOf(constant))) {
    const TypeId type = typeOf(constant);
    uint32_t part = 0;
    if (types().isStruct(type)) {
      const uint32_t firstStart = factsOf(type).firstStart;
      const auto starts = std::span(memberStarts_).subspan(firstStart, types().members(type).size());
      part = static_cast<uint32_t>(std::upper_bound(starts.begin(), starts.end(), index) - starts.begin()) - 1;
    } else {
      part = index / factsOf(types().element(type)).pieceCount;
    }
    index -= firstPieceAt(type, {&part, 1});
    constant = constants().part(constant, part);
  }
  const TypeId type = typeOf(constant);
  const TypeFacts facts = factsOf(type);
  const bool isZero = constants().isUndefOrPoison(constant) || constants().isZero(constant);
  if (facts.registerClass != kGeneralClass) {
    return isZero ? constants().zero(type) : constant;
  }
  const TypeId wordType = facts.registerBytes == 4 ? kI32 : kI64;
  if (isZero) {
    return constants().zero(wordType);
  }
  if (type == wordType || types().isPointer(type)) {
    return constant;
  }
  const uint32_t wordBits = facts.registerBytes * 8U;
  return constants().fromBits(
      wordType, constants().bits(constant).zeroExtend(facts.pieceCount * wordBits).extract(index * wordBits, wordBits));
}

// Constants and fixed distances from a frame object or a nearby symbol are made where they are needed.
bool Selector::isMadeOnDemand(ValueId value) {
  if (opcode(value) == Opcode::GetElementPtr) {
    return isStaticAlloca(*function_, matchAddress(value, false).base);
  }
  return isConstant(value) || isStaticAlloca(*function_, value);
}

void Selector::makeOnDemand(Register to, ValueId value) {
  if (isConstant(value)) {
    materialize(to, value);
    return;
  }
  const AddressParts parts = matchAddress(value, false);
  takeAddress(to, Operand::frame(frameObjectOf(parts.base)).at(parts.offset));
}

// In a loop it is made once, before the nest; the allocator moves it back in if registers are short.
Register Selector::useOnDemand(ValueId value) {
  const BlockId place = blockWork_[block_].hoistingPlace;
  if (!place || code()[place].frequency >= code()[block_].frequency) {
    const Register made = temporary(typeOf(value));
    makeOnDemand(made, value);
    return made;
  }
  Register& known = hoistedByPlace_[pairKey(place.index, value.index)];
  if (!known) {
    known = temporary(typeOf(value));
    hoisted_.push_back({known, value, current_, blockWork_[place].firstHoisted});
    blockWork_[place].firstHoisted = static_cast<uint32_t>(hoisted_.size() - 1);
  }
  return known;
}

Register Selector::use(ValueId value, uint32_t piece) {
  const Piece found = resolve({value, piece});
  if (isMadeOnDemand(found.value)) {
    return useOnDemand(found.value);
  }
  const Register name = result(found.value, found.index);
  wanted_.insert(name);
  return name;
}

Register Selector::result(ValueId instruction, uint32_t piece) {
  if (!values_[instruction].first) {
    const TypeId type = typeOf(instruction);
    values_[instruction].first = Register(kFirstVirtualRegister + code().virtualRegisterCount());
    if (factsOf(type).pieceCount == 1 && !types().isAggregate(type)) {
      code()[temporary(type)].value = instruction;
    } else {
      SmallVector<AbiValue, 8> leaves;
      appendLeaves(type, {}, leaves);
      for (const AbiValue& leaf : leaves) {
        for (uint32_t index = 0; index < leaf.pieceCount; ++index) {
          code()[temporary(leaf.type)].value = instruction;
        }
      }
    }
  }
  return Register(values_[instruction].first.index + piece);
}

bool Selector::isWanted(ValueId instruction, uint32_t piece) const {
  return values_[instruction].first && wanted_.contains(values_[instruction].first.index + piece);
}

void Selector::copyValue(Register to, ValueId value, uint32_t piece) {
  const Piece found = resolve({value, piece});
  if (isMadeOnDemand(found.value) && code().classOf(to) == kGeneralClass &&
      !constants().is(found.value, ConstantKind::Global)) {
    makeOnDemand(to, found.value);
  } else {
    copy(to, use(found.value, found.index));
  }
}

// Only a cast between a general register and another kind has code.
void Selector::selectBitcast(ValueId instruction) {
  const ValueId source = operand(instruction, 0);
  SmallVector<Register> words;
  if (isGeneral(source)) {
    for (uint32_t piece = 0; piece < factsOf(typeOf(source)).pieceCount; ++piece) {
      words.push_back(use(source, piece));
    }
    packWords(result(instruction), words);
    return;
  }
  if (!isGeneral(instruction)) {
    selectOperation(instruction);
    return;
  }
  for (uint32_t piece = 0; piece < factsOf(typeOf(instruction)).pieceCount; ++piece) {
    words.push_back(result(instruction, piece));
  }
  unpackWords(words, use(source));
}

}  // namespace passlens
