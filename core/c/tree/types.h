// C's types. They are not interned: `areCompatible` compares them.
#pragma once

#include <array>

#include "core/c/source/data_model.h"
#include "core/c/tree/arena.h"
#include "core/support/string_pool.h"

namespace passlens::c {

struct Symbol;
struct Type;

// `Error` is the type of what has been reported, and earns no more messages. An enumeration is an `Integer` with a tag.
enum class TypeKind : uint8_t { Error, Void, Integer, Float, Complex, Vector, Pointer, Array, Function, Record };

// By rising rank, with each unsigned type behind its signed one.
// clang-format off
enum class Basic : uint8_t {
  Void, Bool, BitInt, UnsignedBitInt, Char, SignedChar, UnsignedChar, Short, UnsignedShort, Int, UnsignedInt,
  Long, UnsignedLong, LongLong, UnsignedLongLong, Int128, UnsignedInt128,
  BFloat, Half, Float, Double, LongDouble, Float128,
};
// clang-format on

enum Qualifier : uint8_t { kConst = 1, kVolatile = 2, kRestrict = 4, kAtomic = 8, kMayAlias = 16 };

struct Member {
  // None for a struct or union whose members count as the outer one's, and for a bit-field that only pads.
  StringId name;
  uint32_t token = 0;
  const Type* type = nullptr;
  uint32_t askedAlignment = 0;
  bool isPacked = false;
  bool isBitField = false;
  uint32_t width = 0;
  // A bit-field is `width` bits from `firstBit` of the integer of `unitBytes` that lies at `offset`.
  uint64_t offset = 0;
  uint32_t firstBit = 0;
  uint32_t unitBytes = 0;
  // Where a volatile access must be as wide as its type, the whole of that is here, and belongs to no plain member.
  bool hasContainer = false;
  // Its place in the struct's type in IR.
  mutable uint32_t field = 0;

  bool isPadding() const { return isBitField && !name; }
};

enum class TagKind : uint8_t { Struct, Union, Enumeration };

struct Tag {
  TagKind kind = TagKind::Struct;
  bool isComplete = false;
  bool hasDefinition = false;
  bool isBeingDefined = false;
  bool hasConstMember = false;
  bool hasVolatileMember = false;
  bool isTransparent = false;
  // For one that has none, that of its first typedef.
  std::string_view name;
  bool hasOwnName = false;
  uint32_t token = 0;
  uint32_t number = 0;
  Type* type = nullptr;
  std::span<Member> members;
  uint64_t size = 0;
  uint32_t alignment = 1;
  // Without what an attribute of the whole asks for. ARM's calling conventions go by this.
  uint32_t naturalAlignment = 1;
  uint32_t depth = 0;
  // How many scalars a walk of it meets, if it enters each array once.
  uint64_t weight = 0;
};

struct Type {
  static constexpr uint64_t kUnknownCount = UINT64_MAX;

  TypeKind kind = TypeKind::Error;
  Basic basic = Basic::Void;
  // An array's are also its element's.
  uint8_t qualifiers = 0;
  bool isSigned = false;
  bool hasPrototype = false;
  bool isVariadic = false;
  // A pointer that CUDA's `&` declared.
  bool isReference = false;
  FloatFormat format = FloatFormat::Double;
  // Of an integer or a float.
  uint16_t bits = 0;
  uint16_t depth = 0;
  uint32_t plainAlignment = 1;
  // From a typedef's attribute, or 0.
  uint32_t askedAlignment = 0;
  uint64_t plainSize = 0;
  // The pointee, the element or the result.
  const Type* base = nullptr;
  uint64_t count = 0;
  // The hidden variable that holds the count of an array whose length varies.
  Symbol* length = nullptr;
  Tag* tag = nullptr;
  std::span<const Type* const> parameters;
  // The typedef that messages call it by.
  std::string_view alias;
  const Type* unqualified = nullptr;
  mutable const Type* pointer = nullptr;
  // Those that differ only in their qualifiers form a list, from the unqualified one.
  mutable Type* nextVariant = nullptr;
  mutable std::string_view inIr;

  bool isError() const { return kind == TypeKind::Error; }
  bool isVoid() const { return kind == TypeKind::Void; }
  bool isInteger() const { return kind == TypeKind::Integer; }
  bool isBool() const { return basic == Basic::Bool; }
  bool isBitInteger() const { return basic == Basic::BitInt || basic == Basic::UnsignedBitInt; }
  bool isFloat() const { return kind == TypeKind::Float; }
  bool isComplex() const { return kind == TypeKind::Complex; }
  bool isVector() const { return kind == TypeKind::Vector; }
  bool isPointer() const { return kind == TypeKind::Pointer; }
  bool isArray() const { return kind == TypeKind::Array; }
  bool isFunction() const { return kind == TypeKind::Function; }
  bool isRecord() const { return kind == TypeKind::Record; }
  bool isUnion() const { return isRecord() && tag->kind == TagKind::Union; }
  bool isReal() const { return isInteger() || isFloat(); }
  bool isArithmetic() const { return isReal() || isComplex(); }
  bool isScalar() const { return isArithmetic() || isPointer(); }
  bool isAggregate() const { return isArray() || isRecord(); }
  bool isOpenArray() const { return isArray() && count == kUnknownCount && length == nullptr; }
  bool has(uint8_t qualifier) const { return (qualifiers & qualifier) != 0; }
  // A vector's or a complex number's element, or else itself.
  const Type* element() const { return isVector() || isComplex() ? base : this; }

  bool isComplete() const;
  bool hasVariableSize() const;
  // Also through pointers and results.
  bool isVariablyModified() const;
  // 1 for `void` and functions, as GNU C has it.
  uint64_t size() const { return isRecord() ? tag->size : plainSize; }
  uint32_t alignment() const;
  uint32_t nesting() const { return isRecord() ? tag->depth : depth; }
};

class Types {
 public:
  Types(Arena& arena, const DataModel& model);

  const DataModel& model() const { return model_; }
  const Type* error() const { return error_; }
  const Type* of(Basic basic) const { return basics_[static_cast<size_t>(basic)]; }
  const Type* integer() const { return of(Basic::Int); }
  const Type* size() const { return of(model_.pointerBytes == 8 ? Basic::UnsignedLong : Basic::UnsignedInt); }
  const Type* difference() const { return of(model_.pointerBytes == 8 ? Basic::Long : Basic::Int); }
  const Type* wideCharacter() const { return of(model_.isWideCharSigned ? Basic::Int : Basic::UnsignedInt); }
  const Type* voidPointer() { return pointerTo(of(Basic::Void)); }
  // Null if no standard type has that size.
  const Type* integerOfSize(uint64_t bytes, bool isSigned) const;
  const Type* bitInteger(uint32_t bits, bool isSigned);
  const Type* unsignedOf(const Type* type);

  const Type* pointerTo(const Type* pointee);
  const Type* referenceTo(const Type* referent);
  const Type* arrayOf(const Type* element, uint64_t count, Symbol* length = nullptr);
  const Type* complexOf(const Type* element);
  const Type* vectorOf(const Type* element, uint64_t count);
  const Type* function(const Type* result, std::span<const Type* const> parameters, bool isVariadic, bool hasPrototype);
  Tag* newTag(TagKind kind, std::string_view name, uint32_t token);
  // An enumeration takes all that is not its own from this type.
  static void setUnderlying(Tag& tag, const Type* underlying);

  // With these qualifiers besides its own.
  const Type* qualified(const Type* type, uint8_t qualifiers);
  // What a typedef names.
  const Type* aliased(const Type* type, std::string_view name, uint32_t alignment);
  // What two compatible declarations say together.
  const Type* composite(const Type* first, const Type* second);
  // The integer promotions, and with `isArgument` that of `float` too.
  const Type* promoted(const Type* type, bool isArgument = false) const;

  // With quotes, and with what a typedef stands for.
  std::string_view quote(const Type* type);

 private:
  Type* add(const Type& type);
  void addBasic(Basic basic, uint32_t bits, bool isSigned);
  void addFloat(Basic basic, FloatFormat format);

  Arena& arena_;
  const DataModel& model_;
  const Type* error_;
  std::array<const Type*, static_cast<size_t>(Basic::Float128) + 1> basics_{};
  uint32_t tagCount_ = 0;
};

bool areCompatible(const Type* first, const Type* second);
// Whatever their own qualifiers.
bool areAlike(const Type* first, const Type* second);
std::string_view nameOf(Basic basic);

// Gives the members their places, and the tag its size. `packing` is that of `#pragma pack`, or 0.
void layOut(Tag& tag, const DataModel& model, uint32_t packing, uint32_t askedAlignment);

}  // namespace passlens::c
