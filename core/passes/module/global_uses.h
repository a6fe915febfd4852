// Where the module's own functions and variables are used, for the passes that look from them to their users.
#pragma once

#include "core/support/bit_set.h"
#include "core/transform/pass_context.h"

namespace passlens {

// An operand that is a global's address, or that plus a constant.
struct UseSite {
  Function* function;
  ValueId user;
  uint32_t operand;

  bool isErased() const { return !function->isInstruction(user); }
};

// The sites stay good until a function is compacted or an instruction is copied.
class GlobalUses {
 public:
  explicit GlobalUses(Module& module);

  // Of a local variable or of a defined function, except those in functions that may not be changed.
  std::span<const UseSite> sites(GlobalId global) const { return sites_[global]; }
  // Nothing but the sites can reach it.
  bool areAllKnown(GlobalId global) const {
    return module_.globals[global].hasLocalLinkage() && !hidden_.contains(global);
  }
  // The site calls the function that it names, with no bundle, and need not stay a tail call.
  static bool isPlainCall(const UseSite& site);
  // A function whose body may be changed, and that has some uses, all of them known and plain calls.
  bool isOnlyCalled(GlobalId function) const;

 private:
  void noteOperand(const UseSite& site, ValueId constant, bool mayChange);
  void hide(ValueId constant);

  Module& module_;
  IdVector<GlobalId, std::vector<UseSite>> sites_;
  BitSet hidden_;
  BitSet seenConstants_;
};

// Not one that the back end is to refuse for depending on another platform, since a fold would hide that.
bool mayChangeBody(const Function& function);
bool hasLocalFunction(const Module& module);
// "%name of @function", or "parameter 2 of @function".
std::string describeParameter(const Function& function, uint32_t index);
// The callee is given a copy or a place that the calling convention fixes, and not the caller's own value.
bool isPassedSpecially(const Function& function, uint32_t index);
// For a function whose pointers now reach it by another way than before: what it did to its arguments' memory or to
// other memory, it and its calls now say of both.
void mergeMemoryKinds(Function& function, std::span<const UseSite> calls);

}  // namespace passlens
