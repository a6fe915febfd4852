#include "core/text/read/constant_reader.h"

#include <algorithm>

#include "core/support/exact_float.h"
#include "core/text/print/printer.h"
#include "core/text/read/upgrades.h"

namespace passlens {
namespace {

constexpr size_t kLongestLiteral = 20000;
constexpr uint64_t kConstantBytesLimit = uint64_t{256} << 20;

bool isCurrentExpression(Opcode opcode) {
  return opcode == Opcode::Add || opcode == Opcode::Sub || opcode == Opcode::Xor || opcode == Opcode::Trunc ||
         isReinterpretation(opcode) || opcode == Opcode::GetElementPtr || isLaneOperation(opcode);
}

uint64_t hexadecimalWord(std::string_view digits) {
  return WideInteger::fromHexadecimal(64, digits).value_or(WideInteger()).low64();
}

// The wide formats are written as two numbers: the x87's high part first, the others' low word first.
std::optional<WideInteger> readFloatBits(char letter, std::string_view digits, uint32_t width) {
  if (digits.empty() || digits.size() * 4 > width) {
    return std::nullopt;
  }
  if (width <= 64) {
    return WideInteger::fromHexadecimal(width, digits);
  }
  const size_t wholeWord = digits.size() >= 16 ? 16 : 0;
  const size_t split = letter == 'K' ? std::min<size_t>(digits.size(), 4) : wholeWord;
  const uint64_t first = hexadecimalWord(digits.substr(0, split));
  const uint64_t second = hexadecimalWord(digits.substr(split));
  const uint64_t words[] = {letter == 'K' ? second : first, letter == 'K' ? first : second};
  return WideInteger::fromWords(width, words);
}

}  // namespace

GlobalId ConstantReader::numberedGlobal(uint64_t number) {
  GlobalId& known = numberedGlobals_[number];
  known = known ? known : module_.addGlobal({});
  return known;
}

GlobalId ConstantReader::findOrAddGlobal() {
  if (at(TokenKind::GlobalNumber)) {
    return numberedGlobal(token().value);
  }
  const StringId name = internText();
  const GlobalId known = module_.findGlobal(name);
  return known ? known : module_.addGlobal({.name = name});
}

ValueId ConstantReader::useGlobal(GlobalId global, SourcePlace place, TypeId type) {
  if (symbol(global).replacement) {
    global = symbol(global).replacement;
  }
  GlobalSymbol& state = symbol(global);
  ValueId& address = module_.globals[global].address;
  if (!state.firstUse && !state.defined && !isPreexisting(global) && types_.isPointer(type)) {
    address = constants_.global(global, type);
  }
  state.firstUse = state.firstUse ? state.firstUse : place;
  if (constants_.type(address) != type) {
    fail(place, quoteAt(place) + " has type " + spell(constants_.type(address)) + ", but is used as " + spell(type));
  }
  return address;
}

void ConstantReader::spend(uint64_t bytes) {
  spentBytes_ += bytes;
  if (spentBytes_ > kConstantBytesLimit) {
    failLimit(here(), "wide integers and splats may take at most 256 MB in all");
  }
}

ValueId ConstantReader::readConstant(TypeId type) {
  const SourcePlace place = here();
  if (type.index <= kMetadata.index || types_.kind(type) == TypeKind::Function) {
    fail(place, "there is no constant of type " + spell(type));
  }
  const ValueId value = readUncheckedConstant(type);
  if (constants_.type(value) != type) {
    fail(place, "expected a value of type " + spell(type) + ", found one of type " + spell(constants_.type(value)));
  }
  return value;
}

ValueId ConstantReader::readStaticConstant(TypeId type) {
  const SourcePlace place = here();
  const ValueId value = readConstant(type);
  if (isRetired(value)) {
    fail(place,
         "this holds a constant expression that LLVM no longer has; only in a function can it become instructions");
  }
  return value;
}

ValueId ConstantReader::readUncheckedConstant(TypeId type) {
  switch (token().kind) {
    case TokenKind::Integer:
      return readInteger(type);
    case TokenKind::Float:
      return readFloat(type);
    case TokenKind::GlobalName:
    case TokenKind::GlobalNumber: {
      const ValueId address = useGlobal(findOrAddGlobal(), here(), type);
      advance();
      return address;
    }
    case TokenKind::LeftBrace:
    case TokenKind::LeftBracket:
    case TokenKind::Less:
      return readAggregate(type);
    default:
      return readWordConstant(type);
  }
}

ValueId ConstantReader::readWordConstant(TypeId type) {
  const uint64_t name = word();
  switch (name) {
    case "true"_word:
    case "false"_word:
      advance();
      return constants_.boolean(name == "true"_word);
    case "null"_word:
      advance();
      return constants_.zero(types_.isPointer(type) ? type : kPointer);
    case "none"_word:
      advance();
      return constants_.zero(kToken);
    case "zeroinitializer"_word:
      spend(types_.bits(type) / 64 * 8);
      advance();
      return constants_.zero(type);
    case "undef"_word:
    case "poison"_word:
      advance();
      return name == "undef"_word ? constants_.undef(type) : constants_.poison(type);
    case "c"_word:
      advance();
      if (token().text.find("\ufffd") != std::string_view::npos &&
          types_.partCount(type) < decodeEscapes(token().text).size()) {
        fail(here(),
             "this string had bytes that are not UTF-8; save the file as UTF-8, or write them as \\E9 and the like");
      }
      return constants_.bytes(module_.strings[readString()]);
    case "splat"_word:
      return readSplat(type);
    case "blockaddress"_word:
      return readBlockAddress(type);
    case "ptrauth"_word:
      return readPointerAuthentication();
    case "dso_local_equivalent"_word:
    case "no_cfi"_word:
      advance();
      if (!atGlobal()) {
        failExpected("the name of a function");
      }
      return constants_.composite(name == "no_cfi"_word ? ConstantKind::NoCfi : ConstantKind::DsoLocalEquivalent, type,
                                  {.operands = {readConstant(type)}});
    default:
      if (!atExpression() || peek().kind == TokenKind::IntegerType) {
        failExpected(
            (at(TokenKind::LocalName) || at(TokenKind::LocalNumber) ? "a constant of type " : "a value of type ") +
            spell(type));
      }
      return readExpression();
  }
}

ValueId ConstantReader::readInteger(TypeId type) {
  if (!types_.isInteger(type)) {
    const char* hint = TypeStore::isFloat(type) ? ", which needs a decimal point" : "";
    failExpected("a value of type " + spell(type) + hint);
  }
  const uint32_t width = types_.bits(type);
  const std::string_view text = token().text;
  ValueId value;
  if (token().isSmall && width <= 64) {
    value = constants_.integer(type, text[0] == '-' ? 0 - token().value : token().value);
  } else {
    if (text.size() > kLongestLiteral && text[2] != 'x') {
      failLimit(here(), "a decimal integer may have at most 20000 digits");
    }
    spend(width / 8);
    std::optional<WideInteger> bits = WideInteger::fromDecimal(width, text);
    if (!bits) {
      // The sign of `s0x` is its highest bit that is set.
      const WideInteger digits =
          WideInteger::fromHexadecimal(static_cast<uint32_t>(text.size() * 4), text.substr(3)).value_or(WideInteger());
      const bool isSigned = text[0] == 's' && !digits.isZero();
      bits = isSigned ? digits.truncate(digits.activeBits()).signExtend(width) : digits.zeroExtend(width);
    }
    value = constants_.fromBits(type, *bits);
  }
  advance();
  return value;
}

ValueId ConstantReader::readFloat(TypeId type) {
  if (!TypeStore::isFloat(type)) {
    failExpected("a value of type " + spell(type));
  }
  const auto format = static_cast<FloatFormat>(type.index - kHalf.index);
  const std::string_view text = token().text;
  const bool isHexadecimal = text.starts_with("0x");
  const size_t lettered =
      isHexadecimal && text.size() > 2 ? std::string_view("HR??KLM").find(text[2]) : std::string_view::npos;
  std::optional<WideInteger> bits;
  if (lettered == std::string_view::npos) {
    bits = isHexadecimal ? readFloatBits(0, text.substr(2), 64) : floatFromDecimal(FloatFormat::Double, text);
    bits = bits ? floatConvertExactly(FloatFormat::Double, format, *bits) : std::nullopt;
  } else if (static_cast<FloatFormat>(lettered) == format) {
    bits = readFloatBits(text[2], text.substr(3), types_.bits(type));
  }
  if (!bits) {
    fail(here(), quoteAt(here()) + " is not exactly a value of type " + spell(type));
  }
  advance();
  return constants_.fromBits(type, *bits);
}

ValueId ConstantReader::inheritRetirement(ValueId whole, std::span<const ValueId> parts, bool retired) {
  if (retired ||
      (retiredUses_ != 0 && std::any_of(parts.begin(), parts.end(), [&](ValueId part) { return isRetired(part); }))) {
    retired_.insert(constantIndex(whole));
    ++retiredUses_;
  }
  return whole;
}

ValueId ConstantReader::readAggregate(TypeId type) {
  const Nesting nesting(*this);
  const SourcePlace place = here();
  const bool packed = types_[type].packed;
  const std::string_view marks = types_.isStruct(type) ? "{}" : (types_.isVector(type) ? "<>" : "[]");
  const bool hasParts = (types_.isAggregate(type) && !types_[type].opaque) || types_.isVector(type);
  if (!hasParts || (packed && !accept('<')) || !accept(marks[0])) {
    failExpected("a value of type " + spell(type));
  }
  std::vector<ValueId> parts;
  for (bool first = true; continuesList(first, marks[1]);) {
    const SourcePlace partPlace = here();
    const TypeId partType = readType();
    if (parts.size() < types_.partCount(type) && partType != types_.part(type, parts.size())) {
      fail(partPlace,
           "expected an element of type " + spell(types_.part(type, parts.size())) + ", found " + spell(partType));
    }
    parts.push_back(readConstant(partType));
  }
  if (packed) {
    expect('>');
  }
  if (parts.size() != types_.partCount(type)) {
    fail(place, spell(type) + " has " + std::to_string(types_.partCount(type)) + " elements, but this constant has " +
                    std::to_string(parts.size()));
  }
  // LLVM reads `[]` as poison.
  return parts.empty() && marks[0] == '[' ? constants_.poison(type)
                                          : inheritRetirement(constants_.aggregate(type, parts), parts);
}

ValueId ConstantReader::readSplat(TypeId type) {
  const Nesting nesting(*this);
  const SourcePlace place = here();
  advance();
  expect('(');
  const ValueId scalar = readTypedConstant();
  expect(')');
  if (!types_.isAnyVector(type) || types_.element(type) != constants_.type(scalar)) {
    fail(place, "this splat is not a value of type " + spell(type));
  }
  const uint32_t known = constants_.size();
  const ValueId vector = constants_.splat(type, scalar);
  spend(types_.lanes(type) * uint64_t{constants_.size() == known ? 1U : 4U});
  return inheritRetirement(vector, {&scalar, 1});
}

ValueId ConstantReader::readBlockAddress(TypeId type) {
  advance();
  expect('(');
  if (!atGlobal()) {
    failExpected("the name of a function");
  }
  const GlobalId function = findOrAddGlobal();
  useGlobal(function, here(), type);
  advance();
  expect(',');
  if (!at(TokenKind::LocalName) && !at(TokenKind::LocalNumber)) {
    failExpected("the name of a block");
  }
  ValueId& address = blockAddresses_[blockKey(function, symbolKey(at(TokenKind::LocalNumber)))];
  if (!address) {
    address = constants_.unboundBlockAddress(function, type);
    blockReferences_.push_back({address, here()});
  }
  advance();
  expect(')');
  return address;
}

ValueId ConstantReader::readPointerAuthentication() {
  const Nesting nesting(*this);
  const SourcePlace place = here();
  advance();
  expect('(');
  CompositeConstant contents;
  for (bool first = true; continuesList(first, ')');) {
    contents.operands.push_back(readTypedStaticConstant());
  }
  if (contents.operands.size() < 2 || !types_.isPointer(constants_.type(contents.operands[0])) ||
      constants_.type(contents.operands[1]) != kI32) {
    failAbout(place, "needs a pointer and an i32 key");
  }
  const TypeId type = constants_.type(contents.operands[0]);
  return constants_.composite(ConstantKind::PointerAuthentication, type, std::move(contents));
}

uint32_t ConstantReader::readFlags(Opcode opcode) {
  uint32_t flags = 0;
  while (at(TokenKind::Word)) {
    const uint32_t bit = words_.flags.find(token().value);
    uint32_t flag = bit != WordTable::kAbsent ? 1U << bit : 0;
    if (flag == kInBounds || (at("nusw") && opcode == Opcode::GetElementPtr)) {
      flag |= kNoSignedWrap;
    } else if (at("fast")) {
      flag = kFastMathFlags;
    }
    if (flag == 0) {
      break;
    }
    if ((flag & ~flagsAllowedOn(types_, opcode, {})) != 0) {
      fail(here(), quoteAt(here()) + " is not a flag of '" + std::string(opcodeName(opcode)) + "'");
    }
    flags |= flag;
    advance();
  }
  return flags;
}

Predicate ConstantReader::readPredicate(Opcode opcode) {
  if (opcode == Opcode::FCmp) {
    return static_cast<Predicate>(readWord(words_.floatPredicates, "a float predicate, such as 'oeq' or 'ult'"));
  }
  const uint32_t number = readWord(words_.integerPredicates, "an integer predicate, such as 'eq' or 'slt'");
  return static_cast<Predicate>(number + static_cast<uint32_t>(Predicate::Eq));
}

TypeId ConstantReader::typeOrFail(SourcePlace place, const PureOperation& operation) {
  const Typing typing = typeOperation(module_, operation);
  if (!typing.type) {
    fail(place, describeTypingFault(module_, operation, typing.fault, printType));
  }
  return typing.type;
}

void ConstantReader::readExpressionOperands(CompositeConstant& expression) {
  if (expression.opcode == Opcode::GetElementPtr) {
    const TypeId type = readType();
    if (pointee_ && !at(',')) {
      noteOmittedType("','");
      expression.sourceType = pointee_;
      expression.operands.push_back(readConstant(type));
    } else {
      expression.sourceType = type;
    }
    if (!accept(',')) {
      return;
    }
  }
  do {
    // The old `inrange`, on one index, is a hint that has no present form.
    accept("inrange");
    expression.operands.push_back(readTypedConstant());
  } while (accept(','));
}

ValueId ConstantReader::readExpression() {
  const Nesting nesting(*this);
  const SourcePlace place = here();
  const auto opcode = static_cast<Opcode>(readWord(words_.opcodes, "a constant expression"));
  if (!isPure(opcode) || opcode == Opcode::Freeze || isMemberOperation(opcode)) {
    failAbout(place, "cannot be a constant expression");
  }
  CompositeConstant expression{.opcode = opcode, .flags = readFlags(opcode)};
  if (opcode == Opcode::ICmp || opcode == Opcode::FCmp) {
    expression.flags |= static_cast<uint32_t>(readPredicate(opcode)) << kRetiredPredicateShift;
  }
  if (opcode == Opcode::GetElementPtr && accept("inrange")) {
    std::string range;
    expect('(');
    while (at(TokenKind::Integer) || at(',')) {
      copyToken(range);
    }
    expect(')');
    expression.text = module_.strings.intern(range);
  }
  expect('(');
  readExpressionOperands(expression);
  TypeId statedType = expression.sourceType;
  if (isCast(opcode)) {
    expect("to");
    statedType = readType();
  }
  expect(')');
  const std::vector<ValueId> operands = expression.operands;
  SmallVector<TypeId> operandTypes;
  for (const ValueId operand : operands) {
    operandTypes.push_back(constants_.type(operand));
  }
  const TypeId type = typeOrFail(place, {opcode, operands, operandTypes, statedType, {}});
  // With opaque pointers, these say nothing that their first operand does not.
  const bool staysPut =
      opcode == Opcode::GetElementPtr && !expression.text &&
      std::all_of(operands.begin() + 1, operands.end(), [&](ValueId index) { return constants_.isZero(index); });
  if (type == operandTypes[0] && (opcode == Opcode::Bitcast || staysPut)) {
    return operands[0];
  }
  return inheritRetirement(constants_.composite(ConstantKind::Expression, type, std::move(expression)), operands,
                           !isCurrentExpression(opcode));
}

}  // namespace passlens
