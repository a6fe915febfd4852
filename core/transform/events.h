// The events of an algorithm that `--analysis` follows one at a time.
#pragma once

#include "core/transform/expressions.h"
#include "core/transform/pass_context.h"

namespace passlens {

// The subject is a value or a block. `describe` gives the text, and is called only if somebody listens.
template <typename Describe>
void noteEvent(PassContext& context, EventKind kind, ValueId subject, std::initializer_list<ValueId> related,
               Describe describe) {
  if (!context.remarks().wantsEvents) [[likely]] {
    return;
  }
  Function& function = context.function();
  const auto serialOf = [&](ValueId value) {
    return isBlockValue(value) ? function[asBlock(value)].serial : function[value].serial;
  };
  PassEvent event{kind, spellName(function, subject), serialOf(subject),
                  isBlockValue(subject) ? function[asBlock(subject)].line : function[subject].line, describe()};
  for (const ValueId value : related) {
    if (value && !isConstant(value)) {
      event.related.push_back(serialOf(value));
    }
  }
  context.remarks().events.push_back(std::move(event));
}

}  // namespace passlens
