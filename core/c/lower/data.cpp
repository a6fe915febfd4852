// Initializers as constants of IR.
#include <algorithm>

#include "core/c/lower/module_lowering.h"

namespace passlens::c {
namespace {

constexpr std::string_view kZeros = "zeroinitializer";

bool isZero(const Value& value) {
  return value.text == kZeros || value.text == "0" || value.text == "null" ||
         (value.text.starts_with("0x") && value.text.find_first_not_of("0HRKL", 2) == std::string_view::npos);
}

}  // namespace

// A packed struct of values at given offsets, which can hold whatever the object's own type cannot.
class ModuleLowering::Pieces {
 public:
  explicit Pieces(IrTypes& ir) : ir_(ir) {}

  void add(uint64_t offset, uint64_t size, const Value& value) {
    if (offset > end_) {
      add(end_, offset - end_, {{ir_.bytes(offset - end_), kZeros}});
    }
    appendFilled(types_, "{} {}", {types_.empty() ? "" : ",", value.type});
    appendFilled(values_, "{} {}", {values_.empty() ? "" : ",", value});
    end_ = offset + size;
  }

  Value finish(uint64_t size) {
    if (size > end_) {
      add(end_, size - end_, {{ir_.bytes(size - end_), kZeros}});
    }
    return {{ir_.arena.fill("<{{} }>", {types_}), ir_.arena.fill("<{{} }>", {values_})}};
  }

 private:
  IrTypes& ir_;
  std::string types_;
  std::string values_;
  uint64_t end_ = 0;
};

std::string_view ModuleLowering::addressOfConstant(std::string_view name, const Value& value, uint32_t alignment,
                                                   Span span) {
  const std::string_view address = uniqueName(name);
  variables_.add(span, "{} = private unnamed_addr constant {}, align {}", {address, value, alignment});
  return address;
}

std::string_view ModuleLowering::addressOfString(const Expression* string) {
  const uint32_t alignment = string->type->base->alignment();
  const StringId id = strings_.intern(filled("{}{}", {alignment, std::string_view(string->bytes, string->count)}));
  if (stringAddresses_.lookup(id).empty()) {
    stringAddresses_.grownTo(id) =
        addressOfConstant(".str", stringConstant(string, string->type), alignment, program.spanOf(string->range));
  }
  return stringAddresses_[id];
}

Value ModuleLowering::scalarConstant(const Expression* expression, const Type* type) {
  const Constant constant = *evaluate(expression);
  const Type* part = type->element();
  const Type* stored = part->isInteger() ? program.types.integerOfSize(part->size(), part->isSigned) : part;
  const auto spell = [&](const WideInteger& bits) { return ir.number(stored, convertNumber(bits, part, stored)); };
  if (type->isComplex()) {
    return {{ir.inMemory(type), ir.arena.fill("{ {}, {} }", {spell(constant.bits), spell(constant.imaginary)})}};
  }
  if (constant.base == nullptr) {
    return spell(constant.bits);
  }
  const auto addressOfBase = [&](const Expression* base) {
    if (base->is(ExpressionKind::LabelAddress)) {
      return ir.arena.fill("blockaddress({}, {})", {base->label->function->linkName, base->label->block->name});
    }
    return base->is(ExpressionKind::String) ? addressOfString(base) : addressOf(base->symbol);
  };
  std::string_view text = addressOfBase(constant.base);
  const std::string_view word = ir.word();
  if (!constant.bits.isZero()) {
    text = ir.arena.fill("getelementptr (i8, ptr {}, {} {})", {text, word, constant.bits.signedLow64()});
  }
  if (!type->isPointer() || constant.subtracted != nullptr) {
    text = ir.arena.fill("ptrtoint (ptr {} to {})", {text, word});
  }
  if (constant.subtracted != nullptr) {
    text = ir.arena.fill("sub ({} {}, {} ptrtoint (ptr {} to {}))",
                         {word, text, word, addressOfBase(constant.subtracted), word});
    if (ir.inMemory(type) != word) {
      text =
          ir.arena.fill("{} ({} {} to {})", {type->isPointer() ? "inttoptr" : "trunc", word, text, ir.inMemory(type)});
    }
  }
  return {{ir.inMemory(type), text}};
}

Value ModuleLowering::stringConstant(const Expression* string, const Type* type) {
  constexpr uint64_t kLongestTail = 256;
  const Type* element = type->base;
  const uint64_t size = type->isOpenArray() ? string->count : type->size();
  std::string bytes(string->bytes, static_cast<size_t>(std::min<uint64_t>(string->count, size)));
  bytes.resize(size - bytes.size() <= kLongestTail ? static_cast<size_t>(size) : bytes.size());
  const auto unitBytes = static_cast<size_t>(element->size());
  std::string text;
  for (size_t offset = 0; unitBytes > 1 && offset < bytes.size(); offset += unitBytes) {
    uint64_t unit = 0;
    std::memcpy(&unit, bytes.data() + offset, unitBytes);
    appendFilled(text, "{}{}", {offset == 0 ? "" : ", ", ir.number(element, WideInteger(element->bits, unit))});
  }
  const Value value{{ir.arena.fill("[{} x {}]", {bytes.size() / unitBytes, ir.inMemory(element)}),
                     unitBytes > 1 ? ir.arena.fill("[{}]", {text}) : ir.arena.fill("c\"{}\"", {escapeBytes(bytes)})}};
  if (bytes.size() == size) {
    return value;
  }
  Pieces pieces(ir);
  pieces.add(0, bytes.size(), value);
  return pieces.finish(size);
}

// An array with no length takes as many bytes as it was given values.
uint64_t ModuleLowering::sizeWithTail(const Initializer* initializer, const Type* type) {
  if (initializer->whole != nullptr || initializer->partCount == 0) {
    const bool isString = initializer->whole != nullptr && initializer->whole->is(ExpressionKind::String);
    return type->isOpenArray() && isString ? initializer->whole->count : type->size();
  }
  return type->isOpenArray() ? (initializer->parts().back().index + 1) * type->base->size() : type->size();
}

Value ModuleLowering::arrayConstant(const Initializer& initializer, const Type* type) {
  const std::string_view element = ir.inMemory(type->base);
  const uint64_t count = type->isOpenArray() ? initializer.parts().back().index + 1 : type->count;
  List<Value> values;
  bool isNatural = count <= (4 * uint64_t{initializer.partCount}) + 32 || type->isVector();
  for (const Initializer::Part& part : initializer.parts()) {
    values.push_back(constantFor(part.value, type->base));
    isNatural &= values.back().type == element;
  }
  const std::string_view own = type->isOpenArray() ? ir.arena.fill("[{} x {}]", {count, element}) : ir.inMemory(type);
  if (std::ranges::all_of(values, isZero)) {
    return {{own, kZeros}};
  }
  if (!isNatural) {
    Pieces pieces(ir);
    const uint64_t size = type->base->size();
    for (uint32_t index = 0; index < values.size(); ++index) {
      pieces.add(initializer.parts()[index].index * size, size, values[index]);
    }
    return pieces.finish(count * size);
  }
  std::string text;
  for (uint32_t index = 0, given = 0; index < count; ++index) {
    const bool isGiven = given < values.size() && initializer.parts()[given].index == index;
    appendFilled(text, "{}{} {}", {index == 0 ? "" : ", ", element, isGiven ? values[given++].text : kZeros});
  }
  return {{own, ir.arena.fill(type->isVector() ? "<{}>" : "[{}]", {text})}};
}

Value ModuleLowering::recordConstant(const Initializer& initializer, const Type* type) {
  const IrTypes::Struct layout = ir.structOf(*type->tag);
  struct Given {
    const Member* member;
    Value value;
    uint64_t size;
  };
  List<Given> given;
  WideInteger unit;
  for (const Initializer::Part& part : initializer.parts()) {
    const Member& member = type->tag->members[static_cast<size_t>(part.index)];
    if (!member.isBitField) {
      given.push_back({&member, constantFor(part.value, member.type), sizeWithTail(part.value, member.type)});
      continue;
    }
    if (given.empty() || !given.back().member->isBitField || given.back().member->offset != member.offset) {
      given.push_back({&member, {}, member.unitBytes});
      unit = WideInteger(member.unitBytes * 8, 0);
    }
    if (part.value->whole != nullptr) {
      unit.insert(member.firstBit, evaluate(part.value->whole)->bits.truncate(member.width));
    }
    const std::string_view field = type->isUnion() ? "[" : layout.fields[member.field].type;
    std::string bytes(member.unitBytes, '\0');
    std::memcpy(bytes.data(), unit.words().data(), bytes.size());
    given.back().value = field.starts_with('[')
                             ? Value{{ir.bytes(member.unitBytes), ir.arena.fill("c\"{}\"", {escapeBytes(bytes)})}}
                             : Value{{field, ir.arena.keep(unit.toDecimal(true))}};
  }
  const auto isNatural = [&](const Given& one) {
    const IrTypes::Field& field = layout.fields[type->isUnion() ? 0 : one.member->field];
    return field.type == one.value.type && (!type->isUnion() || field.member != nullptr);
  };
  if (!std::ranges::all_of(given, isNatural)) {
    Pieces pieces(ir);
    for (const Given& one : given) {
      pieces.add(one.member->offset, one.size, one.value);
    }
    return pieces.finish(type->size());
  }
  if (std::ranges::all_of(given, isZero, &Given::value)) {
    return {{layout.name, kZeros}};
  }
  std::string text;
  for (uint32_t index = 0, next = 0; index < layout.fields.size(); ++index) {
    const bool isGiven = next < given.size() && (type->isUnion() || given[next].member->field == index);
    appendFilled(text, "{} {} {}",
                 {index == 0 ? "" : ",", layout.fields[index].type, isGiven ? given[next++].value.text : kZeros});
  }
  return {{layout.name, ir.arena.fill(layout.isPacked ? "<{{} }>" : "{{} }", {text})}};
}

Value ModuleLowering::constantFor(const Initializer* initializer, const Type* type) {
  if (initializer == nullptr || (initializer->whole == nullptr && initializer->partCount == 0)) {
    return {{ir.inMemory(type), kZeros}};
  }
  const Expression* whole = initializer->whole;
  if (whole == nullptr) {
    return type->isRecord() ? recordConstant(*initializer, type) : arrayConstant(*initializer, type);
  }
  if (whole->is(ExpressionKind::String)) {
    return stringConstant(whole, type);
  }
  return type->isScalar() ? scalarConstant(whole, type) : constantFor(findKnownInitializer(whole), type);
}

}  // namespace passlens::c
