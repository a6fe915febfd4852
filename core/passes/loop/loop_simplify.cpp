// Puts loops in the form that the loop passes establish for themselves, so that it can be seen alone.
#include "core/passes/passes.h"
#include "core/transform/editor.h"
#include "core/transform/loop_form.h"

namespace passlens {

bool simplifyLoops(Function& function, PassContext& context) {
  return canonicalizeLoops(function, context) &&
         Editor(function, context)
             .applied(function.global().line, "gave each loop a preheader, one latch and exits of its own");
}

}  // namespace passlens
