#include "core/interpret/promises/value_promises.h"

#include <algorithm>

#include "core/support/text.h"

namespace passlens::interpreter {
namespace {

// Metadata and the bundles of `llvm.assume` have the names of the attributes that they stand for.
Attribute attributeNamed(std::string_view name) {
  for (const Attribute kind : {Attribute::NonNull, Attribute::Align, Attribute::Range, Attribute::NoFpClass,
                               Attribute::NoUndef, Attribute::Dereferenceable, Attribute::DereferenceableOrNull}) {
    if (attributeName(kind) == name) {
      return kind;
    }
  }
  return Attribute::Other;
}

// To break one of these is undefined behaviour at once.
bool demandsDefined(Attribute kind) {
  return kind == Attribute::NoUndef || kind == Attribute::Dereferenceable || kind == Attribute::DereferenceableOrNull;
}

std::vector<WideInteger> numbersOf(const Module& module, MetadataId node) {
  std::vector<WideInteger> numbers;
  for (const MetadataId operand : module.metadata[node].operands) {
    if (operand && module.constants.is(module.metadata[operand].constant, ConstantKind::Integer)) {
      numbers.push_back(module.constants.bits(module.metadata[operand].constant));
    }
  }
  return numbers;
}

bool isInRange(const Module& module, const Promise& promise, const WideInteger& value) {
  std::vector<WideInteger> bounds;
  if (promise.node) {
    bounds = numbersOf(module, promise.node);
  } else {
    std::string_view text = module.strings[promise.attribute->argument];
    takeUntil(text, ' ');
    for (const std::string_view digits : {text.substr(0, text.find(',')), text.substr(text.rfind(' ') + 1)}) {
      bounds.push_back(WideInteger::fromDecimal(value.width(), digits).value_or(value));
    }
  }
  for (size_t index = 0; index + 1 < bounds.size(); index += 2) {
    const WideInteger least = bounds[index].zeroExtend(value.width());
    if ((value - least).ult(bounds[index + 1].zeroExtend(value.width()) - least)) {
      return true;
    }
  }
  return bounds.size() < 2;
}

// As `llvm.is.fpclass` takes them.
uint64_t excludedClasses(const Module& module, const AttributeEntry& attribute) {
  constexpr std::string_view kClasses[] = {"snan",  "qnan",  "ninf", "nnorm", "nsub",
                                           "nzero", "pzero", "psub", "pnorm", "pinf"};
  std::string_view words = attribute.argument ? module.strings[attribute.argument] : "";
  uint64_t mask = attribute.number | leadingNumber(words).value_or(0);
  while (!words.empty()) {
    const std::string_view word = takeUntil(words, ' ');
    for (size_t bit = 0; bit < std::size(kClasses); ++bit) {
      mask |= word == "all" || word == kClasses[bit] || word == kClasses[bit].substr(1) ? 1U << bit : 0;
    }
  }
  return mask;
}

bool isInClasses(const TypeStore& types, TypeId type, const WideInteger& value, uint64_t mask) {
  const WideInteger operands[] = {value, {32, mask}};
  const Instruction test{.opcode = Opcode::Call, .variant = static_cast<uint8_t>(Intrinsic::IsFpClass)};
  return TypeStore::isFloat(type) && foldScalar(types, test, type, kI1, operands).bits.isOne();
}

bool isDereferenceable(Memory& memory, uint64_t address, uint64_t bytes) {
  const Object* object = memory.find(address);
  return bytes == 0 || (object != nullptr && (object->storage == Storage::External ||
                                              (bytes <= object->cells.size() && object->reaches(address + bytes))));
}

std::string describeUnflaggedPoison(const Instruction& header) {
  if (isCall(header.opcode)) {
    return "gives llvm." + std::string(intrinsicInfo(static_cast<Intrinsic>(header.variant)).name) +
           " an operand that it excludes";
  }
  if (isShift(header.opcode)) {
    return "shifts by the width or more";
  }
  return isCast(header.opcode) ? "converts a number that does not fit" : "names a lane that the vector lacks";
}

}  // namespace

std::string ValuePromises::explain(Origin origin) const {
  return kindOf(origin) == OriginKind::Cause ? causes_[numberOf(origin)] : "";
}

Origin ValuePromises::causeHere(const std::string& deed) {
  const std::string text = ", since line " + std::to_string(machine_.execution.line) + " " + deed;
  const auto matches = [&](uint32_t entry) { return causes_[entry] == text; };
  const auto make = [&] {
    causes_.push_back(text);
    return static_cast<uint32_t>(causes_.size() - 1);
  };
  return originOf(OriginKind::Cause, causeIndex_.intern(hashBytes(text), matches, make));
}

void ValuePromises::spoil(Scalar& scalar, const std::string& deed) {
  scalar = {.bits = WideInteger(scalar.bits.width(), 0), .isPoison = true, .origin = causeHere(deed)};
}

Origin ValuePromises::findCause(const Instruction& header, Data operands, uint32_t lane) {
  const bool isByLane = header.opcode != Opcode::Bitcast && !machine_.types.isAggregate(header.type) &&
                        (isCall(header.opcode) || (isPure(header.opcode) && !isLaneOperation(header.opcode) &&
                                                   !isMemberOperation(header.opcode)));
  for (const Datum& operand : operands) {
    for (const Scalar& scalar : isByLane ? std::span(&operand[lane], 1) : operand.all()) {
      if (scalar.isPoison) {
        return scalar.origin;
      }
    }
  }
  // The flag at fault is the first that makes poison by itself.
  constexpr std::pair<uint32_t, std::string_view> kFlags[] = {{0, ""},
                                                              {kNoUnsignedWrap, "nuw"},
                                                              {kNoSignedWrap, "nsw"},
                                                              {kExact, "exact"},
                                                              {kDisjoint, "disjoint"},
                                                              {kNonNegative, "nneg"},
                                                              {kSameSign, "samesign"},
                                                              {kNoNans, "nnan"},
                                                              {kNoInfinities, "ninf"}};
  for (const auto& [flag, name] : kFlags) {
    if (flag != 0 && !header.has(flag)) {
      continue;
    }
    Instruction trial = header;
    trial.flags = flag;
    Scalars result;
    machine_.compute(trial, operands, result);
    if (result[lane].isPoison) {
      return causeHere(flag == 0 ? describeUnflaggedPoison(header) : "breaks '" + std::string(name) + "'");
    }
  }
  return 0;
}

// Bounds are known only of a live object that the pointer is based on. Each partial sum must keep within them.
void ValuePromises::checkElementPointer(const Instruction& header, Data operands, uint32_t lane, Scalar& result) {
  const uint64_t base = operands[0][lane].bits.low64();
  const uint64_t mask = lowMask(result.bits.width());
  const Object* object = machine_.memory.find(base);
  const bool hasBounds = object != nullptr && object->reaches(base) && object->storage != Storage::Freed &&
                         object->storage < Storage::External;
  const auto fitsSigned = [&](__int128 value) { return value <= mask / 2 && -(value + 1) <= mask / 2; };
  __int128 offset = 0;
  unsigned __int128 unsignedSum = base;
  TypeId type = header.sourceType();
  for (uint32_t position = 1; position < operands.size(); ++position) {
    const auto [count, size] = machine_.stepInto(type, position, operands[position][lane]);
    const __int128 step = static_cast<__int128>(count) * std::min<uint64_t>(size, INT64_MAX);
    offset += step;
    unsignedSum += static_cast<unsigned __int128>(static_cast<uint64_t>(count) & mask) * size;
    const bool wraps = !fitsSigned(step) || !fitsSigned(offset) || base + offset < 0 || base + offset > mask;
    const bool strays = hasBounds ? !object->reaches(static_cast<uint64_t>(base + offset)) : base == 0 && offset != 0;
    if (header.has(kInBounds) && (wraps || strays)) {
      return spoil(result, "breaks 'inbounds'");
    }
    if (header.has(kNoSignedWrap) && wraps) {
      return spoil(result, "breaks 'nusw'");
    }
    if (header.has(kNoUnsignedWrap) && unsignedSum > mask) {
      return spoil(result, "breaks 'nuw'");
    }
    if (wraps || unsignedSum > mask) {
      offset = static_cast<int64_t>(offset);
      unsignedSum &= mask;
    }
  }
}

void ValuePromises::checkFloatFlags(const Instruction& header, std::span<Scalar> result) {
  constexpr uint64_t kNans = 0b11;
  constexpr uint64_t kInfinities = 0b10'0000'0100;
  for (Scalar& scalar : result) {
    const auto isIn = [&](uint64_t mask) {
      return scalar.isDefined() && isInClasses(machine_.types, machine_.types.scalar(header.type), scalar.bits, mask);
    };
    if (header.has(kNoNans) && isIn(kNans)) {
      spoil(scalar, "breaks 'nnan'");
    } else if (header.has(kNoInfinities) && isIn(kInfinities)) {
      spoil(scalar, "breaks 'ninf'");
    }
  }
}

bool ValuePromises::holds(const Promise& promise, TypeId type, const Scalar& scalar) {
  if (!scalar.isDefined()) {
    return !demandsDefined(promise.kind()) || (!scalar.isPoison && strictness_ < Strictness::Initialization);
  }
  const uint64_t address = scalar.bits.low64();
  const uint64_t number = promise.attribute->number;
  switch (promise.kind()) {
    case Attribute::NonNull:
      return address != 0;
    case Attribute::Align:
      return number == 0 || address % number == 0;
    case Attribute::Range:
      return isInRange(machine_.module, promise, scalar.bits);
    case Attribute::NoFpClass:
      return !isInClasses(machine_.types, type, scalar.bits, excludedClasses(machine_.module, *promise.attribute));
    case Attribute::DereferenceableOrNull:
      return address == 0 || isDereferenceable(machine_.memory, address, number);
    case Attribute::Dereferenceable:
      return isDereferenceable(machine_.memory, address, number);
    default:
      return true;
  }
}

// Those that make poison come first, since the others forbid it.
void ValuePromises::checkAttributes(const Promises& promises, TypeId type, std::span<Scalar> value) {
  std::vector<TypeId> leaves;
  if (!promises.empty()) {
    machine_.appendLeafTypes(type, leaves);
  }
  for (const bool isFault : {false, true}) {
    for (const Promise& promise : promises) {
      for (size_t index = 0; index < value.size() && demandsDefined(promise.kind()) == isFault; ++index) {
        Scalar& scalar = value[index];
        if (holds(promise, leaves[index], scalar)) {
          continue;
        }
        if (isFault) {
          const char* subject = scalar.isPoison    ? "poison "
                                : scalar.undefined ? "an uninitialized value "
                                                   : "a pointer ";
          failUndefined(subject + promise.breach(machine_.module) + explain(scalar.origin));
        }
        spoil(scalar, promise.breach(machine_.module));
      }
    }
  }
}

void ValuePromises::checkMetadata(const Instruction& header, std::span<Scalar> result) {
  const Module& module = machine_.module;
  const std::span<const Attachment> attachments = module.metadata.attachments(header.attachments);
  std::vector<AttributeEntry> attributes(attachments.size());
  Promises promises;
  for (size_t index = 0; index < attachments.size(); ++index) {
    const auto [name, node] = attachments[index];
    if (const Attribute kind = attributeNamed(module.strings[name]); kind != Attribute::Other) {
      const std::vector<WideInteger> numbers = numbersOf(module, node);
      attributes[index] = {.kind = kind, .name = name, .number = numbers.empty() ? 0 : numbers[0].low64()};
      promises.push_back({&attributes[index], header.line, node});
    }
  }
  checkAttributes(promises, header.type, result);
}

void ValuePromises::checkAssumption(std::span<const OperandBundle> bundles, Data operands) {
  for (const auto& [tag, count] : bundles) {
    const Data own = operands.first(std::min<size_t>(count, operands.size()));
    operands = operands.subspan(own.size());
    if (own.empty() || own[0].count != 1) {
      continue;
    }
    const auto numberAt = [&](size_t index) {
      return index < own.size() && own[index].count == 1 ? own[index][0].bits.low64() : 0;
    };
    const std::string_view name = machine_.module.strings[tag];
    const AttributeEntry attribute{.kind = attributeNamed(name), .number = numberAt(1)};
    // An alignment may be that of the address less an offset.
    Scalar subject = own[0][0];
    subject.bits = subject.bits - WideInteger(subject.bits.width(), numberAt(2));
    const bool sharesStorage = name == "separate_storage" && machine_.memory.find(numberAt(0)) != nullptr &&
                               machine_.memory.find(numberAt(0)) == machine_.memory.find(numberAt(1));
    if (sharesStorage || (attribute.kind != Attribute::Range && !holds({&attribute}, own[0].type, subject))) {
      failUndefined("the assumption '" + std::string(name) + "' is false");
    }
  }
}

}  // namespace passlens::interpreter
