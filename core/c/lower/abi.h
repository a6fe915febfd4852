// What a target says of C: the sizes of its types, and how values cross a call.
#pragma once

#include "core/c/lower/ir_types.h"

namespace passlens::c {

// How one argument or result appears in IR, such that the back end puts it where the ABI says.
struct Passing {
  enum class Kind : uint8_t {
    // As its own type.
    Direct,
    Ignored,
    // Its bytes are read as one or two other types.
    Coerced,
    // A `byval` copy.
    OnStack,
    // The address of a copy that the caller makes; for a result, `sret`.
    ByAddress,
  };

  struct Piece {
    std::string_view type;
    uint32_t offset = 0;
    uint32_t bytes = 0;
  };

  static Passing direct(const Type* type, bool extendsIntegers);
  static Passing coerced(std::string_view type, uint64_t bytes);
  static Passing onStack(uint32_t alignment) { return {.kind = Kind::OnStack, .alignment = alignment}; }
  std::span<const Piece> pieces() const { return {storage, pieceCount}; }
  bool isIndirect() const { return kind >= Kind::OnStack; }

  Kind kind = Kind::Direct;
  // With a space before it, such as " signext".
  std::string_view attribute;
  uint32_t alignment = 0;
  uint32_t pieceCount = 0;
  Piece storage[2];
};

struct Signature {
  Passing result;
  SmallVector<Passing, 6> arguments;
};

class Abi {
 public:
  virtual const DataModel& model() const = 0;
  virtual const Type* makeListType(Types& types, Arena& arena) const = 0;
  virtual Signature classify(IrTypes& ir, const Type* result, std::span<const Type* const> arguments,
                             bool isVariadic) const = 0;
  // Steps a `va_list` past an argument, and gives the address of that. Plain words and doubles never come here.
  virtual Value fetchArgument(Writer& writer, IrTypes& ir, const Value& list, const Type* type) const = 0;
  // Takes one constraint from the start of an `asm` operand's, if IR spells it otherwise. Empty if not.
  virtual std::string takeConstraint(std::string_view& text) const = 0;

  // Its callees must hear how many vector registers a call uses, so a call with no prototype is made as a variadic one.
  bool countsVectorArguments = false;
  // Its code is in warps, and has no C library.
  bool isGpu = false;
  // Those that every `asm` has, each with a comma before it.
  std::string_view impliedClobbers;

 protected:
  ~Abi() = default;
};

// A struct that only the target's own code looks into.
const Type* makeOpaqueStruct(Types& types, Arena& arena, std::string_view name,
                             std::initializer_list<const Type*> fields);
// Takes the next argument from memory that `cursor` points into, where each fills whole slots.
Value fetchFromStack(Writer& writer, IrTypes& ir, const Value& cursor, uint64_t bytes, uint32_t alignment,
                     uint32_t slot);
// Copies the pieces of a value from where registers were saved, and gives the address of the whole.
Value gatherPieces(Writer& writer, IrTypes& ir, const Type* type, std::span<const Passing::Piece> pieces,
                   std::span<const Value> sources);

}  // namespace passlens::c
