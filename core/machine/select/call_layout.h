// A call as a calling convention sees it, and where the convention puts each part.
//
// Every value is a list of pieces, each in one virtual register. An aggregate's are those of its leaves in order. A
// leaf with a floating or vector register class is one piece, and any other is its bits, a word at a time.
#pragma once

#include <algorithm>

#include "core/ir/builder.h"
#include "core/machine/ir/machine_function.h"

namespace passlens {

// Builds IR that rounds an address up, for `va_arg`.
inline ValueId alignPointerUp(Builder& builder, ValueId pointer, uint32_t alignment) {
  if (alignment == 1) {
    return pointer;
  }
  Module& module = builder.function().module();
  const ValueId mask = module.constants.signedInteger(module.pointerSizedInteger(), -int64_t{alignment});
  return builder.intrinsic(Intrinsic::PointerMask, kPointer, {builder.offsetPointer(pointer, alignment - 1), mask});
}

enum class Extension : uint8_t { None, Zero, Sign };

// A leaf of an argument or result.
struct AbiValue {
  TypeId type;
  // The argument, and the leaf's first piece within it.
  uint32_t argument = 0;
  uint32_t firstPiece = 0;
  uint32_t pieceCount = 1;
  // Its offset in the aggregate.
  uint32_t offset = 0;
  // On the first leaf of an aggregate whose leaves all have one type, how many there are; 0 on its others; else 1.
  uint32_t runLength = 1;
  bool inRun = false;
  bool isVariadic = false;
  bool isStructReturn = false;
  bool isNest = false;
  bool isByValue = false;
  Extension extension = Extension::None;
  // Of the memory that a `byval` pointer stands for; otherwise what `alignstack` asks, or 0.
  uint32_t alignment = 0;
  uint32_t byValueSize = 0;
};

struct Signature {
  SmallVector<AbiValue, 8> arguments;
  SmallVector<AbiValue, 2> results;
  uint32_t convention = kCConvention;
  bool isVariadic = false;

  // The callee takes its arguments off the stack, so that a tail call may have more of them than its caller.
  bool popsArguments() const { return convention == kTailConvention && !isVariadic; }
};

// Some pieces of a leaf go in a register or, if that is no id, on the stack. Several words go together only in a
// floating or vector register; a floating piece goes in general registers a word at a time.
struct Placement {
  uint32_t value = 0;
  uint32_t firstPiece = 0;
  uint32_t pieceCount = 1;
  Register physical;
  uint32_t stackOffset = 0;
  // For a `byval`: the offset of this register's word, or of the rest that goes on the stack. For a floating piece in
  // general registers: the offset of this register's word.
  uint32_t byteOffset = 0;
};

struct CallLayout {
  SmallVector<Placement, 8> arguments;
  SmallVector<Placement, 2> results;
  // The results do not fit in registers, so the caller passes, in this register, the address to store them at.
  Register resultAddress;
  // The callee gives that address, or an `sret` argument, back in this register.
  Register returnedAddress;
  uint32_t stackBytes = 0;
  // Those, rounded up, where the callee pops them.
  uint32_t poppedBytes = 0;
  // How many argument registers of each kind are used up.
  uint32_t generalCount = 0;
  uint32_t floatingCount = 0;

  // Puts all of a leaf's pieces on the stack.
  void placeOnStack(uint32_t value, uint32_t pieceCount, uint32_t size, uint32_t alignment) {
    stackBytes = static_cast<uint32_t>(alignUp(stackBytes, alignment));
    arguments.push_back({.value = value, .pieceCount = pieceCount, .stackOffset = stackBytes});
    stackBytes += size;
  }
};

}  // namespace passlens
