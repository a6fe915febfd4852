// Finding objects, and reading and writing them.
#include "core/c/lower/function_lowering.h"
#include "core/support/bits.h"

namespace passlens::c {
namespace {

constexpr uint64_t kSequential = 5;

Place partOf(const Place& whole, const Value& address) {
  return {.address = address, .type = whole.type, .isUntyped = true};
}

}  // namespace

Value FunctionLowering::sizeOf(const Type* type) {
  if (!type->hasVariableSize()) {
    return word(type->size());
  }
  const Value count = type->length != nullptr ? load(placeOfVariable(type->length)) : word(type->count);
  const Value element = sizeOf(type->base);
  return element.text == "1" ? count : writer_.compute("vla.size", count.type, "mul nuw {}, {}", {count, element.text});
}

Value FunctionLowering::advance(std::string_view hint, const Value& pointer, const Type* element, Value index,
                                const Type* indexType, bool isBackward) {
  index = writer_.resize(hint == "arrayidx" ? "idxprom" : "idx.ext", index, indexType->bits, types_.size()->bits,
                         indexType->isSigned);
  if (isBackward) {
    const bool isPositive = index.text[0] >= '0' && index.text[0] <= '9';
    index = isPositive ? Value{{index.type, arena_.fill("-{}", {index.text})}}
                       : writer_.compute("idx.neg", index.type, "sub {} 0, {}", {index.type, index.text});
  }
  if (element->hasVariableSize()) {
    index = writer_.compute("vla.index", index.type, "mul nsw {}, {}", {index, sizeOf(element).text});
  }
  return writer_.compute(hint, "ptr", "getelementptr {}{}, {}, {}",
                         {body_.settings.wraps || pointer.text == "null" ? "" : "inbounds ",
                          element->hasVariableSize() ? "i8" : ir_.inMemory(element), pointer, index});
}

Place FunctionLowering::placeOfElement(const Place& first, const Value& index, const Type* indexType,
                                       uint64_t knownIndex) {
  const Type* type = first.type;
  const uint64_t stride = type->hasVariableSize() ? type->alignment() : type->size();
  Place element{.address = advance("arrayidx", first.address, type, index, indexType, false),
                .type = type,
                .isUntyped = first.isUntyped};
  element.address.alignment = static_cast<uint32_t>(alignmentAtOffset(first.address.alignment, stride * knownIndex));
  return element;
}

Place FunctionLowering::placeOfMember(const Place& whole, const Member& member) {
  const Tag& tag = *whole.type->tag;
  Place part{.address = whole.address,
             .type = types_.qualified(member.type, whole.type->qualifiers & (kVolatile | kMayAlias)),
             .bitField = member.isBitField ? &member : nullptr,
             .base = whole.base != nullptr ? whole.base : &tag,
             .offset = whole.offset + member.offset,
             .isUntyped = whole.isUntyped || member.isBitField || tag.kind == TagKind::Union};
  if (member.hasContainer && part.type->has(kVolatile)) {
    Member* container = arena_.make(member);
    const uint64_t bit = (member.offset * 8) + member.firstBit;
    container->unitBytes = static_cast<uint32_t>(member.type->size());
    container->firstBit = static_cast<uint32_t>(bit % (member.type->size() * 8));
    part.bitField = container;
    part.address = writer_.offset(program_.tokens().texts[member.name], whole.address, (bit - container->firstBit) / 8);
  } else if (tag.kind != TagKind::Union) {
    const std::string_view type = ir_.inMemory(whole.type);
    part.address =
        writer_.compute(program_.tokens().texts[member.name], "ptr", "getelementptr {}{}, {}, i32 0, i32 {}",
                        {whole.address.text == "null" ? "" : "inbounds nuw ", type, whole.address, member.field});
    part.address.alignment = static_cast<uint32_t>(alignmentAtOffset(whole.address.alignment, member.offset));
  }
  return part;
}

// Where the pointer is plainly some object's address, all that is known of that object holds.
Place FunctionLowering::pointee(const Expression* pointer) {
  const Type* type = pointer->type->base;
  if (pointer->is(ExpressionKind::Address) || pointer->is(ExpressionKind::Decay)) {
    const Place object = place(pointer->left);
    if (object.vector == nullptr) {
      return {.address = object.address, .type = type, .isUntyped = object.isUntyped};
    }
  }
  if (pointer->is(ExpressionKind::Binary) && pointer->left->is(ExpressionKind::Decay) &&
      pointer->operation == Operator::Add) {
    const Place first = pointee(pointer->left);
    return placeOfElement(first, value(pointer->right), pointer->right->type, 1);
  }
  return {.address = pointerValue(value(pointer).text, type->alignment()), .type = type};
}

Place FunctionLowering::place(const Expression* expression) {
  const Spanned spanned(*this, expression->range);
  const Expression* left = expression->left;
  switch (expression->isLvalue || expression->type->isFunction() || expression->is(ExpressionKind::Member)
              ? expression->kind
              : ExpressionKind::Read) {
    case ExpressionKind::Name:
      return placeOfVariable(expression->symbol);
    case ExpressionKind::String:
      return {.address = pointerValue(writer_.isOpen() ? module_.addressOfString(expression) : "poison",
                                      expression->type->alignment()),
              .type = expression->type};
    case ExpressionKind::CompoundLiteral: {
      Symbol* object = expression->symbol;
      Place literal = placeOfVariable(object);
      literal.isUntyped = false;
      if (object->isAutomatic()) {
        initialize(literal, *object->initializer, "literal");
      }
      return literal;
    }
    case ExpressionKind::Dereference:
      return pointee(left);
    case ExpressionKind::Index: {
      const Place first = pointee(left);
      const Expression* index = expression->right;
      return placeOfElement(first, value(index), index->type, index->isNumber() ? index->bits[0] : 1);
    }
    case ExpressionKind::Lane: {
      Place lane = place(left);
      lane.vector = std::exchange(lane.type, expression->type);
      lane.lane = convert(value(expression->right), expression->right->type, types_.size());
      lane.isUntyped = true;
      return lane;
    }
    case ExpressionKind::Member:
      return placeOfMember(place(left), *expression->member);
    case ExpressionKind::RealPart:
    case ExpressionKind::ImaginaryPart: {
      const uint64_t offset = expression->is(ExpressionKind::RealPart) ? 0 : expression->type->size();
      return {
          .address = writer_.offset("imagp", place(left).address, offset), .type = expression->type, .isUntyped = true};
    }
    default:
      return {.address = value(expression), .type = expression->type, .isUntyped = true};
  }
}

Value FunctionLowering::read(const Expression* object) {
  if (object->is(ExpressionKind::Name) && object->symbol->bound != nullptr) {
    return *object->symbol->bound;
  }
  if (object->is(ExpressionKind::Member) && object->left->is(ExpressionKind::Name) &&
      object->left->symbol->has(Attribute::FieldsFrom)) {
    return readSpecialField(*object->left->symbol, *object->member);
  }
  const Place found = place(object);
  return object->type->isVoid() ? Value() : load(found);
}

Value FunctionLowering::loadWord(std::string_view type, const Place& object) {
  const bool isTyped =
      !object.isUntyped && body_.settings.hasStrictAliasing && !object.type->has(kMayAlias) && writer_.isOpen();
  return writer_.compute(
      {}, type, "load {}{}, {}, align {}{}",
      {object.type->has(kVolatile) ? "volatile " : "", type, object.address, object.address.alignment,
       isTyped ? module_.metadata.access(object.type, object.base, object.offset) : ""});
}

void FunctionLowering::storeWord(const Value& value, const Place& object) {
  const bool isTyped =
      !object.isUntyped && body_.settings.hasStrictAliasing && !object.type->has(kMayAlias) && writer_.isOpen();
  writer_.emit("store {}{}, {}, align {}{}",
               {object.type->has(kVolatile) ? "volatile " : "", value, object.address, object.address.alignment,
                isTyped ? module_.metadata.access(object.type, object.base, object.offset) : ""});
}

Value FunctionLowering::extractBitField(Value unit, uint32_t firstBit, const Place& object) {
  const uint32_t unitBits = object.bitField->unitBytes * 8;
  const uint32_t width = object.bitField->width;
  const uint32_t above = unitBits - firstBit - width;
  const bool isSigned = object.type->isSigned;
  if (isSigned && above != 0) {
    unit = writer_.compute("bf.shl", unit.type, "shl {}, {}", {unit, above});
  }
  if (const uint32_t below = isSigned ? unitBits - width : firstBit; below != 0) {
    unit = writer_.compute(isSigned ? "bf.ashr" : "bf.lshr", unit.type, "{} {}, {}",
                           {isSigned ? "ashr" : "lshr", unit, below});
  }
  if (!isSigned && above != 0) {
    unit = writer_.compute("bf.clear", unit.type, "and {}, {}",
                           {unit, WideInteger::lowBits(unitBits, width).toDecimal(true)});
  }
  return writer_.resize("bf.cast", unit, unitBits, object.type->bits, isSigned);
}

Value FunctionLowering::storeBitField(const Value& value, const Place& object, bool isUsed) {
  const Member& field = *object.bitField;
  const uint32_t unitBits = field.unitBytes * 8;
  const WideInteger mask = WideInteger::lowBits(unitBits, field.width);
  Value bits = writer_.resize({}, value, object.type->bits, unitBits, false);
  Value unit = bits;
  if (field.width != unitBits) {
    const Value old = loadWord(bits.type, object);
    unit = bits = writer_.compute("bf.value", bits.type, "and {}, {}", {bits, mask.toDecimal(true)});
    if (field.firstBit != 0) {
      unit = writer_.compute("bf.shl", bits.type, "shl {}, {}", {bits, field.firstBit});
    }
    const Value kept =
        writer_.compute("bf.clear", bits.type, "and {}, {}", {old, (~mask.shl(field.firstBit)).toDecimal(true)});
    unit = writer_.compute("bf.set", bits.type, "or {}, {}", {kept, unit.text});
  }
  storeWord(unit, object);
  return isUsed ? extractBitField(bits, 0, object) : value;
}

Value FunctionLowering::load(const Place& object) {
  const Type* type = object.type;
  if (type->has(kAtomic) && object.bitField == nullptr && object.vector == nullptr) {
    return loadAtomic(object, kSequential);
  }
  if (object.bitField != nullptr) {
    return extractBitField(loadWord(writer_.integerType(uint64_t{object.bitField->unitBytes} * 8), object),
                           object.bitField->firstBit, object);
  }
  if (object.vector != nullptr) {
    const Value vector = loadWord(ir_.ofValue(object.vector), object);
    return writer_.compute("vecext", ir_.ofValue(type), "extractelement {}, {}", {vector, object.lane});
  }
  if (type->isAggregate()) {
    if (!type->has(kVolatile) && !(type->isRecord() && type->tag->hasVolatileMember)) {
      return object.address;
    }
    const Value copy = temporary("tmp", type).address;
    copyMemory(copy, object.address, word(type->size()), true);
    return copy;
  }
  if (type->isComplex()) {
    Value parts = loadWord(ir_.ofValue(type), partOf(object, object.address));
    parts.imaginary =
        loadWord(parts.type, partOf(object, writer_.offset("imagp", object.address, type->base->size()))).text;
    return parts;
  }
  const Value stored = loadWord(ir_.inMemory(type), object);
  return type->isInteger()
             ? writer_.resize("loadedv", stored, static_cast<uint32_t>(type->size() * 8), type->bits, false)
             : stored;
}

Value FunctionLowering::store(const Value& value, const Place& object, bool isUsed) {
  const Type* type = object.type;
  if (object.bitField != nullptr) {
    return storeBitField(value, object, isUsed);
  }
  if (object.vector != nullptr) {
    const Value vector = loadWord(ir_.ofValue(object.vector), object);
    storeWord(writer_.compute("vecins", vector.type, "insertelement {}, {}, {}", {vector, value, object.lane}), object);
  } else if (type->has(kAtomic)) {
    storeAtomic(value, object, kSequential);
  } else if (type->isAggregate()) {
    const bool isVolatile = type->has(kVolatile) || (type->isRecord() && type->tag->hasVolatileMember);
    copyMemory(object.address, value, word(type->size()), isVolatile);
    return isVolatile ? value : object.address;
  } else if (type->isComplex()) {
    storeWord(value, partOf(object, object.address));
    storeWord({{value.type, value.imaginary}},
              partOf(object, writer_.offset("imagp", object.address, type->base->size())));
  } else if (type->isBool() && (value.text == "true" || value.text == "false")) {
    storeWord({{"i8", value.text == "true" ? "1" : "0"}}, object);
  } else {
    storeWord(type->isInteger() ? writer_.resize("storedv", value, type->bits, static_cast<uint32_t>(type->size() * 8),
                                                 type->isSigned)
                                : value,
              object);
  }
  return value;
}

void FunctionLowering::copyMemory(const Value& to, const Value& from, const Value& size, bool isVolatile,
                                  const char* operation) {
  const auto aligned = [&](const Value& address) {
    return Value{{arena_.fill("ptr align {}", {address.alignment}), address.text}};
  };
  if (size.text != "0") {
    intrinsic({}, arena_.fill("llvm.{}.p0.p0.{}", {operation, size.type}), "void",
              {aligned(to), aligned(from), size, {{"i1", isVolatile ? "true" : "false"}}});
  }
}

void FunctionLowering::setMemory(const Value& to, const Value& byte, const Value& size, bool isVolatile) {
  intrinsic(
      {}, arena_.fill("llvm.memset.p0.{}", {size.type}), "void",
      {{{arena_.fill("ptr align {}", {to.alignment}), to.text}}, byte, size, {{"i1", isVolatile ? "true" : "false"}}});
}

}  // namespace passlens::c
