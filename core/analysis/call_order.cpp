// A postorder walk of the call graph. Any use of a function's address counts as a call, since it may become one.
#include "core/analysis/call_order.h"

#include "core/ir/function.h"

namespace passlens {

std::vector<GlobalId> calleesFirst(const Module& module, IdVector<GlobalId, uint32_t>& referenceCounts) {
  referenceCounts.assign(module.globals.size());
  enum class Progress : uint8_t { Unseen, Open, Done };
  IdVector<GlobalId, Progress> progress(module.globals.size());
  std::vector<GlobalId> order;
  std::vector<GlobalId> stack;
  const auto push = [&](GlobalId global) {
    if (progress[global] == Progress::Unseen && module.body(global) != nullptr) {
      stack.push_back(global);
    }
  };
  for (const GlobalId root : module.globals.ids()) {
    push(root);
    while (!stack.empty()) {
      const GlobalId global = stack.back();
      if (progress[global] != Progress::Unseen) {
        stack.pop_back();
        if (std::exchange(progress[global], Progress::Done) == Progress::Open) {
          order.push_back(global);
        }
        continue;
      }
      progress[global] = Progress::Open;
      const Function& function = *module.body(global);
      for (const BlockId block : function.blocks()) {
        for (const ValueId instruction : function.instructions(block)) {
          for (const ValueId operand : function.operands(instruction)) {
            if (const GlobalId named = module.asGlobal(operand)) {
              ++referenceCounts[named];
              push(named);
            }
          }
        }
      }
    }
  }
  return order;
}

}  // namespace passlens
