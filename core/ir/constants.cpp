#include "core/ir/constants.h"

#include <algorithm>
#include <string>

namespace passlens {

namespace {

bool isComposite(ConstantKind kind) {
  return kind == ConstantKind::Aggregate || kind == ConstantKind::Splat || kind == ConstantKind::Expression ||
         (kind > ConstantKind::BlockAddress && kind < ConstantKind::Metadata);
}

uint64_t hashHeader(ConstantKind kind, TypeId type) {
  return mixHash(0, pairKey(static_cast<uint32_t>(kind), type.index));
}

ValueId constantAt(uint32_t position) {
  return ValueId(position | kConstantValueTag);
}

}  // namespace

void ConstantStore::rebind(TypeStore& types, StringPool& strings) {
  types_ = &types;
  strings_ = &strings;
}

ValueId ConstantStore::add(ConstantKind kind, TypeId type, uint64_t payload, uint64_t hash) {
  const uint32_t position = size();
  constants_.push_back({payload, type, types_->bits(type), kind});
  index_.insert(hash, position);
  return constantAt(position);
}

ValueId ConstantStore::intern(ConstantKind kind, TypeId type, uint64_t payload) {
  const uint64_t hash = mixHash(hashHeader(kind, type), payload);
  const uint32_t known = index_.find(hash, [&](uint32_t entry) {
    const Constant& constant = constants_[entry];
    return constant.payload == payload && constant.type == type && constant.kind == kind;
  });
  return known == HashIndex::kAbsent ? add(kind, type, payload, hash) : constantAt(known);
}

void ConstantStore::bindBlockAddress(ValueId address, uint32_t blockSerial) {
  Constant& constant = constants_[constantIndex(address)];
  constant.payload = pairKey(blockSerial, lowWord(address));
  index_.insert(mixHash(hashHeader(constant.kind, constant.type), constant.payload), constantIndex(address));
}

ValueId ConstantStore::integer(TypeId type, uint64_t value) {
  if (types_->isInteger(type) && types_->bits(type) <= 64) {
    return intern(ConstantKind::Integer, type, value & lowMask(types_->bits(type)));
  }
  return fromBits(type, WideInteger(types_->bits(types_->scalar(type)), value));
}

ValueId ConstantStore::signedInteger(TypeId type, int64_t value) {
  const uint32_t width = types_->bits(types_->scalar(type));
  return width <= 64 ? integer(type, static_cast<uint64_t>(value))
                     : fromBits(type, WideInteger::fromSigned(width, value));
}

ValueId ConstantStore::fromBits(TypeId type, const WideInteger& bits) {
  if (types_->isAnyVector(type)) {
    return splat(type, fromBits(types_->element(type), bits));
  }
  const ConstantKind kind = TypeStore::isFloat(type) ? ConstantKind::Float : ConstantKind::Integer;
  if (bits.width() <= 64) {
    return intern(kind, type, bits.low64());
  }
  uint64_t hash = hashHeader(kind, type);
  for (const uint64_t word : bits.words()) {
    hash = mixHash(hash, word);
  }
  const uint32_t known = index_.find(hash, [&](uint32_t entry) {
    const Constant& constant = constants_[entry];
    return constant.type == type && constant.kind == kind && wide_[static_cast<size_t>(constant.payload)] == bits;
  });
  if (known != HashIndex::kAbsent) {
    return constantAt(known);
  }
  wide_.push_back(bits);
  return add(kind, type, wide_.size() - 1, hash);
}

ValueId ConstantStore::zero(TypeId type) {
  return types_->bits(type) != 0 ? integer(type, 0) : intern(ConstantKind::Zero, type, 0);
}

ValueId ConstantStore::aggregate(TypeId type, std::span<const ValueId> parts) {
  const auto all = [&](auto holds) { return std::all_of(parts.begin(), parts.end(), holds); };
  if (all([&](ValueId part) { return isZero(part); })) {
    return zero(type);
  }
  for (const ConstantKind uniform : {ConstantKind::Poison, ConstantKind::Undef}) {
    if (all([&](ValueId part) { return kind(part) == uniform; })) {
      return intern(uniform, type, 0);
    }
  }
  if (types_->kind(type) == TypeKind::Array && types_->element(type) == kI8 &&
      all([&](ValueId part) { return kind(part) == ConstantKind::Integer; })) {
    std::string text;
    for (const ValueId part : parts) {
      text.push_back(static_cast<char>(unsignedValue(part)));
    }
    return bytes(text);
  }
  return composite(ConstantKind::Aggregate, type, {.operands = {parts.begin(), parts.end()}});
}

ValueId ConstantStore::splat(TypeId type, ValueId scalar) {
  if (!types_->isAnyVector(type)) {
    return scalar;
  }
  if (isZero(scalar)) {
    return zero(type);
  }
  if (isUndefOrPoison(scalar)) {
    return intern(kind(scalar), type, 0);
  }
  if (!types_->isVector(type)) {
    return composite(ConstantKind::Splat, type, {.operands = {scalar}});
  }
  return composite(ConstantKind::Aggregate, type, {.operands = std::vector<ValueId>(types_->lanes(type), scalar)});
}

ValueId ConstantStore::bytes(std::string_view bytes) {
  const TypeId type = types_->array(kI8, bytes.size());
  if (bytes.find_first_not_of('\0') == std::string_view::npos) {
    return zero(type);
  }
  return intern(ConstantKind::Bytes, type, strings_->intern(bytes).index);
}

ValueId ConstantStore::composite(ConstantKind kind, TypeId type, CompositeConstant contents) {
  uint64_t hash = mixHash(hashHeader(kind, type), pairKey(contents.text.index, contents.sourceType.index));
  for (const ValueId operand : contents.operands) {
    hash = mixHash(hash, operand.index);
  }
  const uint32_t known = index_.find(hash, [&](uint32_t entry) {
    const Constant& constant = constants_[entry];
    return constant.type == type && constant.kind == kind &&
           composites_[static_cast<size_t>(constant.payload)] == contents;
  });
  if (known != HashIndex::kAbsent) {
    return constantAt(known);
  }
  composites_.push_back(std::move(contents));
  return add(kind, type, composites_.size() - 1, hash);
}

bool ConstantStore::isZero(ValueId value) const {
  if (!isConstant(value)) {
    return false;
  }
  const Constant& constant = at(value);
  if (!isNumberKind(constant.kind)) {
    return constant.kind == ConstantKind::Zero;
  }
  return constant.bits <= 64 ? constant.payload == 0 : wide_[lowWord(value)].isZero();
}

// The operand that fills a vector, or else the value itself.
ValueId ConstantStore::uniformOperand(ValueId value) const {
  if ((!is(value, ConstantKind::Aggregate) && !is(value, ConstantKind::Splat)) || !types_->isAnyVector(type(value))) {
    return value;
  }
  const std::span<const ValueId> lanes = operands(value);
  return std::equal(lanes.begin() + 1, lanes.end(), lanes.begin()) ? lanes[0] : value;
}

bool ConstantStore::isOne(ValueId value) const {
  const ValueId scalar = uniformOperand(value);
  return is(scalar, ConstantKind::Integer) && bits(scalar).isOne();
}

bool ConstantStore::isAllOnes(ValueId value) const {
  const ValueId scalar = uniformOperand(value);
  return is(scalar, ConstantKind::Integer) && bits(scalar).isAllOnes();
}

WideInteger ConstantStore::bits(ValueId constant) const {
  const uint32_t width = at(constant).bits;
  return width <= 64 ? WideInteger(width, at(constant).payload) : wide_[lowWord(constant)];
}

std::span<const ValueId> ConstantStore::operands(ValueId constant) const {
  return isComposite(kind(constant)) ? std::span<const ValueId>(contents(constant).operands)
                                     : std::span<const ValueId>();
}

ValueId ConstantStore::part(ValueId constant, uint64_t index) {
  switch (kind(constant)) {
    case ConstantKind::Zero:
      return zero(types_->part(type(constant), index));
    case ConstantKind::Undef:
    case ConstantKind::Poison:
      return intern(kind(constant), types_->part(type(constant), index), 0);
    case ConstantKind::Aggregate:
      return operands(constant)[static_cast<size_t>(index)];
    case ConstantKind::Splat:
      return operands(constant)[0];
    case ConstantKind::Bytes:
      return integer(kI8, static_cast<uint8_t>(bytesOf(constant)[static_cast<size_t>(index)]));
    default:
      return {};
  }
}

ValueId ConstantStore::splatValue(ValueId value) {
  if (!isConstant(value)) {
    return {};
  }
  if (!types_->isAnyVector(type(value))) {
    return value;
  }
  if (kind(value) == ConstantKind::Zero || isUndefOrPoison(value)) {
    return part(value, 0);
  }
  const ValueId scalar = uniformOperand(value);
  return scalar == value ? ValueId() : scalar;
}

}  // namespace passlens
