// Gives `llvm.is.constant` and `llvm.objectsize` their final answers. It is a pass over the module so that it comes
// after every caller has had the chance to inline the function that asks.
#include <algorithm>

#include "core/passes/passes.h"
#include "core/transform/constant_intrinsics.h"

namespace passlens {

bool lowerConstantIntrinsics(Module& module, PassContext& context) {
  const auto asks = [](const Global& global) {
    return global.intrinsic == Intrinsic::IsConstant || global.intrinsic == Intrinsic::ObjectSize;
  };
  if (std::none_of(module.globals.begin(), module.globals.end(), asks)) {
    return false;
  }
  bool changed = false;
  for (const GlobalId id : module.globals.ids()) {
    Function* function = module.body(id);
    if (function != nullptr && !function->hasAttribute(Attribute::OptimizeNone)) {
      context.setFunction(*function);
      changed |= answerConstantIntrinsics(*function, context);
    }
  }
  return changed;
}

}  // namespace passlens
