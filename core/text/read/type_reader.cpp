#include "core/text/read/type_reader.h"

#include <algorithm>

#include "core/support/small_vector.h"
#include "core/text/print/printer.h"

namespace passlens {
namespace {

constexpr uint64_t kWidestInteger = uint64_t{1} << 23;
constexpr uint64_t kLastAddressSpace = (uint64_t{1} << 24) - 1;
constexpr uint64_t kMostLanes = 65536;

bool canBePart(const TypeStore& types, TypeId type) {
  return type.index > kToken.index && types.kind(type) != TypeKind::Function;
}

}  // namespace

TypeReader::TypeReader(const ReaderInput& input) : TokenReader(input), types_(input.module.types) {
  for (uint32_t index = 0; index < types_.size(); ++index) {
    const Type& type = types_[TypeId(index)];
    if (type.identified && type.name) {
      namedTypes_.push_back({TypeId(index), {}, true});
      namedTypeIndex_[type.name.index] = static_cast<uint32_t>(namedTypes_.size());
    }
  }
}

std::string TypeReader::spell(TypeId type) const {
  return printType(module_, type);
}

bool TypeReader::atType() const {
  return at(TokenKind::IntegerType) || at(TokenKind::LocalName) || at(TokenKind::LocalNumber) || at('[') || at('<') ||
         at('{') || at("ptr") || at("target") || words_.simpleTypes.find(word()) != WordTable::kAbsent;
}

TypeId TypeReader::readTypeOrVoid() {
  const SourcePlace place = here();
  const bool isOpaquePointer = at("ptr");
  TypeId type = readBaseType();
  pointee_ = {};
  return atTypeSuffix() ? readTypeSuffixes(place, type, isOpaquePointer) : type;
}

TypeId TypeReader::readTypeSuffixes(SourcePlace place, TypeId type, bool isOpaquePointer) {
  while (atTypeSuffix()) {
    if (at('(')) {
      type = readFunctionType(place, type);
      pointee_ = {};
      continue;
    }
    if (isOpaquePointer && types_.isPointer(type) && !pointee_) {
      fail(here(), "'ptr' is a pointer already, and takes no more after its address space");
    }
    if (type.index <= kX86Amx.index) {
      fail(here(), "there is no pointer to " + spell(type) + "; write 'ptr'");
    }
    pointee_ = type;
    type = types_.pointer(readAddressSpace(0));
    expect('*');
  }
  return type;
}

TypeId TypeReader::readBaseType() {
  TypeId type;
  switch (token().kind) {
    case TokenKind::IntegerType:
      if (token().value == 0 || token().value > kWidestInteger) {
        fail(here(), "an integer type has from 1 to 8388608 bits");
      }
      type = types_.integer(static_cast<uint32_t>(token().value));
      advance();
      return type;
    case TokenKind::LocalName:
    case TokenKind::LocalNumber: {
      const uint32_t position = findNamedType();
      NamedType& named = namedTypes_[position];
      if (allTypesAreKnown_ && !named.defined) {
        refuseUndefinedType();
      }
      if (!named.type) {
        named.type = types_.identifiedStruct(at(TokenKind::LocalName) ? internText() : StringId());
      }
      advance();
      return named.type;
    }
    case TokenKind::LeftBrace:
      return types_.structure(readFields(false));
    case TokenKind::LeftBracket:
      advance();
      return readSequenceType(false);
    case TokenKind::Less:
      advance();
      return at('{') ? types_.structure(readFields(true), true) : readSequenceType(true);
    default:
      break;
  }
  if (accept("ptr")) {
    return at("addrspace") ? types_.pointer(readAddressSpace(0)) : kPointer;
  }
  if (accept(words_.simpleTypes, type)) {
    return type;
  }
  if (accept("x86_mmx")) {
    return types_.vector(kI64, 1);
  }
  if (!accept("target")) {
    failExpected("a type");
  }
  return readTargetType();
}

// Only a typed pointer, or a function's type behind one, can do without the definition.
void TypeReader::refuseUndefinedType() {
  const Token next = peek();
  if (next.kind == TokenKind::Star || (next.kind == TokenKind::Word && next.value == "addrspace"_word)) {
    return;
  }
  if (atKnownValue()) {
    fail(here(), "expected a type before the value " + quoteAt(here()) + ", as in 'i32 " + quoteAt(here()).substr(1));
  }
  fail(here(), quoteAt(here()) + " is not a defined type, and its layout is needed here; " + kCureForMissingType);
}

uint32_t TypeReader::findNamedType() {
  uint32_t& position = namedTypeIndex_[symbolKey(at(TokenKind::LocalNumber))];
  if (position == 0) {
    namedTypes_.push_back({{}, here(), false});
    position = static_cast<uint32_t>(namedTypes_.size());
  }
  return position - 1;
}

TypeId TypeReader::readSequenceType(bool isVector) {
  const Nesting nesting(*this);
  const bool scalable = isVector && accept("vscale");
  if (scalable) {
    expect("x");
  }
  const SourcePlace lengthPlace = here();
  const uint64_t length = readUnsigned(isVector ? 0xffffffffU : ~uint64_t{0}, "a number of elements");
  expect("x");
  const SourcePlace place = here();
  const TypeId element = readType();
  expect(isVector ? '>' : ']');
  if (!isVector) {
    if (!canBePart(types_, element) || element == kX86Amx) {
      fail(place, "an array cannot hold " + spell(element));
    }
    return types_.array(element, length);
  }
  if (types_.bits(element) == 0 && !types_.isPointer(element) && types_.kind(element) != TypeKind::TargetExtension) {
    fail(place, "a vector holds integers, floats or pointers, not " + spell(element));
  }
  if (length == 0) {
    fail(lengthPlace, "a vector has at least one lane");
  }
  if (length > kMostLanes) {
    failLimit(lengthPlace, "a vector may have at most 65536 lanes");
  }
  return types_.vector(element, static_cast<uint32_t>(length), scalable);
}

std::vector<TypeId> TypeReader::readFields(bool packed) {
  const Nesting nesting(*this);
  std::vector<TypeId> fields;
  expect('{');
  for (bool first = true; continuesList(first, '}');) {
    const SourcePlace place = here();
    fields.push_back(readType());
    if (!canBePart(types_, fields.back())) {
      fail(place, "a struct cannot hold " + spell(fields.back()));
    }
  }
  if (packed) {
    expect('>');
  }
  return fields;
}

void TypeReader::checkResultType(SourcePlace place, TypeId type) const {
  if (type == kLabel || type == kMetadata || types_.kind(type) == TypeKind::Function) {
    fail(place, "a function cannot return " + spell(type));
  }
}

TypeId TypeReader::readParameterType() {
  const SourcePlace place = here();
  const TypeId type = readType();
  if (type == kLabel || types_.kind(type) == TypeKind::Function) {
    fail(place, "a parameter cannot have the type " + spell(type));
  }
  return type;
}

TypeId TypeReader::readFunctionType(SourcePlace place, TypeId result) {
  const Nesting nesting(*this);
  checkResultType(place, result);
  return readParameterList(result, [] {});
}

TypeId TypeReader::readTargetType() {
  const Nesting nesting(*this);
  expect('(');
  const StringId name = readString();
  std::vector<TypeId> members;
  std::vector<uint32_t> numbers;
  for (bool first = false; continuesList(first, ')');) {
    if (at(TokenKind::Integer) || !numbers.empty()) {
      numbers.push_back(readUnsigned32("an integer parameter"));
    } else {
      members.push_back(readTypeOrVoid());
    }
  }
  return types_.targetExtension(name, members, numbers);
}

uint32_t TypeReader::readAddressSpace(uint32_t otherwise) {
  if (!accept("addrspace")) {
    return otherwise;
  }
  expect('(');
  uint32_t space = 0;
  const std::string_view symbol = at(TokenKind::String) ? token().text : std::string_view();
  if (symbol == "A") {
    space = module_.layout.allocaAddressSpace();
  } else if (symbol == "G" || symbol == "P") {
    space = symbol == "G" ? module_.layout.globalAddressSpace() : module_.layout.programAddressSpace();
  } else {
    space = static_cast<uint32_t>(readUnsigned(kLastAddressSpace, "an address space"));
    expect(')');
    return space;
  }
  advance();
  expect(')');
  return space;
}

void TypeReader::readTypeDefinition() {
  const SourcePlace place = here();
  const StringId name = at(TokenKind::LocalName) ? internText() : StringId();
  const uint32_t position = findNamedType();
  const NamedType before = namedTypes_[position];
  advance();
  expect('=');
  if (!accept("type")) {
    const bool isInstruction = words_.opcodes.find(word()) != WordTable::kAbsent;
    failExpected(isInstruction ? "'type' (an instruction belongs inside 'define ... { }')" : "'type'");
  }
  if (before.defined && before.place) {
    failAbout(place, "is defined twice");
  }
  const bool packed = at('<') && peek().kind == TokenKind::LeftBrace;
  if (!packed && !at('{') && !at("opaque")) {
    const TypeId meaning = readType();
    if (namedTypes_[position].type && !before.defined) {
      failAbout(place, "is used before this line, which only a struct type may be");
    }
    namedTypes_[position] = {meaning, place, true};
    return;
  }
  const TypeId type = before.type ? before.type : types_.identifiedStruct(name);
  namedTypes_[position] = {type, place, true};
  if (!accept("opaque")) {
    accept('<');
    const std::vector<TypeId> fields = readFields(packed);
    if (!before.defined) {
      types_.setBody(type, fields, packed);
    }
  }
}

void TypeReader::checkStructNesting() {
  constexpr uint32_t kOpen = 0xffffffffU;
  struct Visit {
    TypeId type;
    uint32_t nextPart;
    uint32_t height;
  };
  IdVector<TypeId, uint32_t> heights(types_.size());
  std::vector<Visit> path;
  for (const NamedType& named : namedTypes_) {
    if (named.place && named.type) {
      path.push_back({named.type, 0, 0});
    }
    while (!path.empty()) {
      Visit& visit = path.back();
      const Type& type = types_[visit.type];
      heights[visit.type] = kOpen;
      if (visit.nextPart == type.members.size() + (type.element ? 1 : 0)) {
        heights[visit.type] = visit.height + 1;
        if (visit.height > kNestingLimit) {
          failLimit(named.place, "types may nest at most 200 deep");
        }
        path.pop_back();
        continue;
      }
      const TypeId part = visit.nextPart < type.members.size() ? type.members[visit.nextPart] : type.element;
      if (heights[part] == kOpen) {
        failAbout(named.place, "has a struct that contains itself");
      }
      if (heights[part] == 0) {
        path.push_back({part, 0, 0});
      } else {
        visit.height = std::max(visit.height, heights[part]);
        ++visit.nextPart;
      }
    }
  }
}

}  // namespace passlens
