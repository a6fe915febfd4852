// Types are interned, so two are equal exactly when their ids are. Pointers are opaque.
#pragma once

#include <span>
#include <vector>

#include "core/ir/ids.h"
#include "core/support/hash_index.h"

namespace passlens {

enum class TypeKind : uint8_t {
  Void,
  Label,
  Metadata,
  Token,
  X86Amx,
  Half,
  BFloat,
  Float,
  Double,
  X86Fp80,
  Fp128,
  PpcFp128,
  Integer,
  Pointer,
  Vector,
  ScalableVector,
  Array,
  Struct,
  Function,
  TargetExtension,
};

// The common types have the same ids in every module.
constexpr TypeId kVoid{0};
constexpr TypeId kLabel{1};
constexpr TypeId kMetadata{2};
constexpr TypeId kToken{3};
constexpr TypeId kX86Amx{4};
constexpr TypeId kHalf{5};
constexpr TypeId kBFloat{6};
constexpr TypeId kFloat{7};
constexpr TypeId kDouble{8};
constexpr TypeId kX86Fp80{9};
constexpr TypeId kFp128{10};
constexpr TypeId kPpcFp128{11};
constexpr TypeId kI1{12};
constexpr TypeId kI8{13};
constexpr TypeId kI16{14};
constexpr TypeId kI32{15};
constexpr TypeId kI64{16};
constexpr TypeId kI128{17};
constexpr TypeId kPointer{18};

struct Type {
  TypeKind kind = TypeKind::Void;
  bool packed = false;
  bool variadic = false;
  // A struct with an identity of its own; `name` is absent for a numbered one.
  bool identified = false;
  // An identified struct without a body.
  bool opaque = false;
  // The width of an integer or float; 0 for all else.
  uint32_t bits = 0;
  uint32_t addressSpace = 0;
  // The lanes of a vector or the elements of an array.
  uint64_t length = 0;
  // The element of a vector or array, or the result of a function.
  TypeId element;
  StringId name;
  // A struct's fields, a function's parameters or a target extension's types.
  std::vector<TypeId> members;
  // A target extension's integer parameters.
  std::vector<uint32_t> numbers;

  bool operator==(const Type&) const = default;
};

class TypeStore {
 public:
  TypeStore();

  // The reference lasts until the next type is made; spans of `members` last for good.
  const Type& operator[](TypeId type) const { return types_[type]; }
  uint32_t size() const { return types_.size(); }

  TypeId integer(uint32_t bits);
  TypeId pointer(uint32_t addressSpace);
  TypeId vector(TypeId element, uint32_t lanes, bool scalable = false);
  TypeId array(TypeId element, uint64_t length);
  TypeId structure(std::span<const TypeId> fields, bool packed = false);
  TypeId function(TypeId result, std::span<const TypeId> parameters, bool variadic = false);
  TypeId targetExtension(StringId name, std::span<const TypeId> types, std::span<const uint32_t> numbers);
  // A new type each time, opaque until it gets a body.
  TypeId identifiedStruct(StringId name);
  void setBody(TypeId type, std::span<const TypeId> fields, bool packed);
  // `element` in the shape of `shape`: a vector of as many lanes, or itself where `shape` is a scalar.
  TypeId withElement(TypeId shape, TypeId element);

  TypeKind kind(TypeId type) const { return types_[type].kind; }
  bool isInteger(TypeId type) const { return kind(type) == TypeKind::Integer; }
  static bool isFloat(TypeId type) { return type.index >= kHalf.index && type.index <= kPpcFp128.index; }
  bool isPointer(TypeId type) const { return kind(type) == TypeKind::Pointer; }
  // Fixed vectors only.
  bool isVector(TypeId type) const { return kind(type) == TypeKind::Vector; }
  bool isAnyVector(TypeId type) const { return isVector(type) || kind(type) == TypeKind::ScalableVector; }
  bool isStruct(TypeId type) const { return kind(type) == TypeKind::Struct; }
  bool isAggregate(TypeId type) const { return isStruct(type) || kind(type) == TypeKind::Array; }

  uint32_t bits(TypeId type) const { return types_[type].bits; }
  TypeId element(TypeId type) const { return types_[type].element; }
  TypeId result(TypeId function) const { return types_[function].element; }
  std::span<const TypeId> members(TypeId type) const { return types_[type].members; }
  // A vector's element, or else the type itself.
  TypeId scalar(TypeId type) const { return isAnyVector(type) ? element(type) : type; }
  // A vector's lanes, or else 1.
  uint32_t lanes(TypeId type) const { return isAnyVector(type) ? static_cast<uint32_t>(types_[type].length) : 1; }
  // The parts of a struct, array or vector.
  uint64_t partCount(TypeId type) const { return isStruct(type) ? members(type).size() : types_[type].length; }
  TypeId part(TypeId type, uint64_t index) const {
    return isStruct(type) ? members(type)[static_cast<size_t>(index)] : element(type);
  }

 private:
  TypeId intern(const Type& shape, std::span<const TypeId> members = {});

  IdVector<TypeId, Type> types_;
  HashIndex index_;
};

}  // namespace passlens
