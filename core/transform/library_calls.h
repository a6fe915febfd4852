// Replaces calls of the C library with their results, with intrinsics, or with calls that do less.
#pragma once

#include "core/ir/builder.h"
#include "core/transform/pass_context.h"

namespace passlens {

// The builder stands before the call, which may also be of `llvm.pow`. Gives what replaces the call, which is poison
// if nothing uses its result, or else no id and changes nothing. The caller erases the call. Each fold is a remark.
ValueId foldLibraryCall(Builder& builder, PassContext& context, ValueId call);

}  // namespace passlens
