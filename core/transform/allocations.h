// Removes heap allocations whose contents nothing reads, in C, C++ and Rust, and joins `malloc` with its `memset`.
#pragma once

#include "core/ir/builder.h"
#include "core/transform/pass_context.h"

namespace passlens {

// For a call that allocates or frees, before which the builder stands. Gives what replaces the call, which the caller
// erases; or else no id, and changes nothing. It may erase other instructions, but no edge, and adds to `touched` those
// whose operands have changed or have lost a use.
ValueId foldAllocation(Builder& builder, PassContext& context, ValueId call, SmallVector<ValueId>& touched);

}  // namespace passlens
