// Pointers as a base plus scaled indices plus a constant, and what follows from that about an access.
#pragma once

#include <optional>

#include "core/analysis/function_view.h"

namespace passlens {

struct ScaledIndex {
  ValueId index;
  TypeId element;
  // The step stays within its object, so the product does not wrap.
  bool isInBounds = false;

  bool operator==(const ScaledIndex& other) const { return index == other.index && element == other.element; }
};

struct Address {
  ValueId base;
  int64_t offset = 0;
  SmallVector<ScaledIndex, 2> indices;
};

// One getelementptr, as an instruction or a constant. Nothing for another value, or for vectors.
std::optional<Address> splitElementPointer(Function& function, ValueId pointer);
// A chain of them.
Address splitAddress(Function& function, ValueId pointer);
// A chain of those that add only constants, so that there are no indices.
Address stripOffsets(Function& function, ValueId pointer);
// A constant pointer plus a number of bytes.
ValueId offsetConstant(Function& function, ValueId base, int64_t offset);

// The bytes of an alloca or a global variable; nothing for another value.
std::optional<uint64_t> objectSize(Function& function, ValueId object);
// Whether the load or store would touch valid, aligned memory wherever it stood.
bool isAlwaysAccessible(Function& function, ValueId access);
// Whether running the instruction where the program would not have can do no harm.
bool isSafeToSpeculate(Function& function, ValueId instruction);
// What a load of this type gives from a constant global, or no id.
ValueId loadFromConstant(Function& function, ValueId pointer, TypeId type);

}  // namespace passlens
