// `llvm.is.constant` and `llvm.objectsize`, which ask what the compiler knows. Inlining may still teach it more, so
// until that is over they are answered only where the answer is final.
#pragma once

#include "core/ir/builder.h"
#include "core/transform/pass_context.h"

namespace passlens {

// A constant that names no address.
bool isManifestConstant(const Function& function, ValueId value);
// The answer to a call of `llvm.objectsize`, or no id while it may yet improve.
ValueId exactObjectSize(Function& function, ValueId call);
// Where a fortified copy or fill has a check that cannot fail, builds the plain one and returns what the call gives.
ValueId buildUncheckedCopy(Builder& builder, ValueId call);
// Answers every such call with what is known now, and removes the code that the answers make dead.
bool answerConstantIntrinsics(Function& function, PassContext& context);

}  // namespace passlens
