// Constants are interned and canonical, so two are equal exactly when their ids are. They have no use lists.
#pragma once

#include <span>
#include <vector>

#include "core/ir/opcodes.h"
#include "core/ir/types.h"
#include "core/support/bits.h"
#include "core/support/wide_integer.h"

namespace passlens {

enum class ConstantKind : uint8_t {
  Integer,
  // Its bits. For `ppc_fp128`, the larger double is the low word.
  Float,
  // `null`, `zeroinitializer` or `none`. A scalar zero is an Integer or a Float.
  Zero,
  Undef,
  Poison,
  // A struct, array or fixed vector that is none of the above.
  Aggregate,
  // An array of `i8` whose elements are all integers, and not all zero.
  Bytes,
  // A scalable vector of one operand.
  Splat,
  Global,
  Expression,
  BlockAddress,
  DsoLocalEquivalent,
  NoCfi,
  PointerAuthentication,
  InlineAssembly,
  // Metadata as the argument of a call.
  Metadata,
};

constexpr bool isNumberKind(ConstantKind kind) {
  return kind == ConstantKind::Integer || kind == ConstantKind::Float;
}
constexpr bool isNumberOrZeroKind(ConstantKind kind) {
  return isNumberKind(kind) || kind == ConstantKind::Zero;
}
// It names no other constant, and no global.
constexpr bool isPartlessKind(ConstantKind kind) {
  return isNumberOrZeroKind(kind) || kind == ConstantKind::Undef || kind == ConstantKind::Poison;
}

// The flags of an InlineAssembly constant.
constexpr uint32_t kAssemblySideEffect = 1;
constexpr uint32_t kAssemblyAlignStack = 2;
constexpr uint32_t kAssemblyIntelDialect = 4;
constexpr uint32_t kAssemblyUnwind = 8;

// What does not fit in a word.
struct CompositeConstant {
  std::vector<ValueId> operands;
  // For an Expression.
  Opcode opcode = Opcode::Constant;
  uint32_t flags = 0;
  TypeId sourceType;
  // Inline assembly's template, or the text of a getelementptr's `inrange`.
  StringId text;
  StringId constraints;

  bool operator==(const CompositeConstant&) const = default;
};

class ConstantStore {
 public:
  ConstantStore(TypeStore& types, StringPool& strings) : types_(&types), strings_(&strings) {}
  // For a copy of the module, which has its own stores.
  void rebind(TypeStore& types, StringPool& strings);

  // Makers. For a vector type, the scalar makers give that value in every lane.

  // The low bits of `value`, or its zero extension.
  ValueId integer(TypeId type, uint64_t value);
  ValueId signedInteger(TypeId type, int64_t value);
  // An integer, or a float with these bits.
  ValueId fromBits(TypeId type, const WideInteger& bits);
  ValueId boolean(bool value) { return integer(kI1, value ? 1 : 0); }
  ValueId allOnes(TypeId type) { return signedInteger(type, -1); }
  ValueId zero(TypeId type);
  ValueId undef(TypeId type) { return intern(ConstantKind::Undef, type, 0); }
  ValueId poison(TypeId type) { return intern(ConstantKind::Poison, type, 0); }
  ValueId aggregate(TypeId type, std::span<const ValueId> parts);
  ValueId splat(TypeId type, ValueId scalar);
  ValueId bytes(std::string_view bytes);
  ValueId global(GlobalId global, TypeId pointerType) {
    return intern(ConstantKind::Global, pointerType, global.index);
  }
  // A block is named by its serial number, which compaction keeps.
  ValueId blockAddress(GlobalId function, uint32_t blockSerial, TypeId pointerType) {
    return intern(ConstantKind::BlockAddress, pointerType, pairKey(blockSerial, function.index));
  }
  // For the reader: the address of a block that it has yet to meet, and the serial once it has.
  ValueId unboundBlockAddress(GlobalId function, TypeId pointerType) {
    return blockAddress(function, ~size(), pointerType);
  }
  void bindBlockAddress(ValueId address, uint32_t blockSerial);
  ValueId metadata(MetadataId node) { return intern(ConstantKind::Metadata, kMetadata, node.index); }
  // An Expression, or a kind after BlockAddress, exactly as given.
  ValueId composite(ConstantKind kind, TypeId type, CompositeConstant contents);

  // Queries. Those that start with "is" take any value, and are false for one that is no constant.

  uint32_t size() const { return static_cast<uint32_t>(constants_.size()); }
  ConstantKind kind(ValueId constant) const { return at(constant).kind; }
  TypeId type(ValueId constant) const { return at(constant).type; }
  bool is(ValueId value, ConstantKind expected) const { return isConstant(value) && kind(value) == expected; }
  // A scalar integer of at most 64 bits.
  bool isSmallInteger(ValueId value) const { return is(value, ConstantKind::Integer) && at(value).bits <= 64; }
  // Every bit is zero.
  bool isZero(ValueId value) const;
  bool isUndefOrPoison(ValueId value) const {
    return is(value, ConstantKind::Undef) || is(value, ConstantKind::Poison);
  }
  // These two see through vectors whose lanes are all equal.
  bool isOne(ValueId value) const;
  bool isAllOnes(ValueId value) const;

  // Of an Integer or Float of at most 64 bits.
  uint64_t unsignedValue(ValueId constant) const { return at(constant).payload; }
  int64_t signedValue(ValueId constant) const { return signExtend(at(constant).payload, at(constant).bits); }
  // Of any Integer or Float.
  WideInteger bits(ValueId constant) const;
  std::string_view bytesOf(ValueId constant) const { return (*strings_)[StringId(lowWord(constant))]; }
  // Of a Global, or the function of a BlockAddress.
  GlobalId globalOf(ValueId constant) const { return GlobalId(lowWord(constant)); }
  uint32_t blockSerialOf(ValueId constant) const { return static_cast<uint32_t>(at(constant).payload >> 32); }
  MetadataId metadataOf(ValueId constant) const { return MetadataId(lowWord(constant)); }
  // The reference lasts until the next constant is made; the span of its operands lasts for good.
  const CompositeConstant& contents(ValueId constant) const { return composites_[lowWord(constant)]; }
  // Empty for a kind that has none.
  std::span<const ValueId> operands(ValueId constant) const;
  // A field, element or lane; no id where the constant is an expression.
  ValueId part(ValueId constant, uint64_t index);
  // The value in every lane of a vector, or a scalar constant itself; otherwise no id.
  ValueId splatValue(ValueId value);

 private:
  struct Constant {
    // The bits of a small number, an id, or a position in `wide_` or `composites_`.
    uint64_t payload;
    TypeId type;
    uint32_t bits : 24;
    ConstantKind kind : 8;
  };

  const Constant& at(ValueId constant) const { return constants_[constantIndex(constant)]; }
  uint32_t lowWord(ValueId constant) const { return static_cast<uint32_t>(at(constant).payload); }
  ValueId add(ConstantKind kind, TypeId type, uint64_t payload, uint64_t hash);
  ValueId intern(ConstantKind kind, TypeId type, uint64_t payload);
  ValueId uniformOperand(ValueId value) const;

  TypeStore* types_;
  StringPool* strings_;
  std::vector<Constant> constants_;
  std::vector<WideInteger> wide_;
  std::vector<CompositeConstant> composites_;
  HashIndex index_;
};

}  // namespace passlens
