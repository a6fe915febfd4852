// Makes calls of memcpy, memmove and memset.
#pragma once

#include "core/ir/builder.h"

namespace passlens {

struct AlignedPointer {
  ValueId pointer;
  uint64_t alignment = 1;
};

// For a memset, the source is the byte.
ValueId emitBulkAccess(Builder& builder, Intrinsic intrinsic, AlignedPointer destination, AlignedPointer source,
                       ValueId length);
// A call's argument, with the alignment that the call states.
AlignedPointer alignedArgument(const Function& function, ValueId call, uint32_t index);
// The byte that each of a value's bytes is, or no id.
ValueId repeatedByte(Function& function, ValueId value);

}  // namespace passlens
