// Changes the parameters and the result of a function whose calls are all known.
#pragma once

#include "core/passes/module/global_uses.h"

namespace passlens {

struct NewParameter {
  // The old parameter that it is, or that points to it.
  uint32_t source = 0;
  // The function's value for it: the old argument, or one from `Function::createArgument`.
  ValueId argument;
  // For a new one, how the callers load it.
  int64_t offset = 0;
  uint64_t alignment = 1;
  AttachmentsId attachments;
};

// Whether anything but its calls fixes the places of its parameters or of its result.
bool hasFixedSignature(const Function& function);

class SignatureChanger {
 public:
  // Rewrites the function's type and its calls. The arguments that are left out must have no uses once all changes are
  // made, and neither may the results of the calls if the result is dropped.
  void change(Function& function, std::span<const UseSite> calls, std::span<const NewParameter> parameters,
              bool dropsResult);
  // Renumbers the changed functions' values, after which no site is good. Says whether there were any.
  bool finish(PassContext& context);

 private:
  void changeCall(const UseSite& call, const Function& callee, std::span<const NewParameter> parameters);

  struct Change {
    Function* function;
    std::vector<ValueId> arguments;
  };

  std::vector<Change> changes_;
  // What was passed, or returned, and may now be dead.
  std::vector<std::pair<Function*, ValueId>> leftOver_;
};

}  // namespace passlens
