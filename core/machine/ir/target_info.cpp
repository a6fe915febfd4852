#include "core/machine/ir/target_info.h"

namespace passlens {

const TargetInfo* TargetSet::findForModule(const Module& module) const {
  if (!module.triple.empty()) {
    return findByTriple(module.triple);
  }
  for (const TargetInfo& target : targets) {
    if (target.findKernels != nullptr && !target.findKernels(module).empty()) {
      return &target;
    }
    for (const GlobalId id : module.globals.ids()) {
      if (!target.intrinsicPrefix.empty() && !module.globals[id].erased &&
          module.name(id).starts_with(target.intrinsicPrefix)) {
        return &target;
      }
    }
  }
  return nullptr;
}

}  // namespace passlens
