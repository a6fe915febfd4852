// Finds a constant or an existing value that an instruction equals. It makes no instruction, so any pass may ask.
#pragma once

#include <optional>

#include "core/ir/function.h"

namespace passlens {

// No id if there is none, and never the instruction itself.
ValueId simplifyInstruction(Function& function, ValueId instruction);
// Whether the value is neither poison nor undef.
bool isNeverPoison(Function& function, ValueId value);
// What `condition` must be where `known` has the given truth.
std::optional<bool> impliedTruth(Function& function, ValueId known, bool truth, ValueId condition);
// Whether two instructions do the same to the same operands, whatever their flags.
bool isSameOperation(const Function& function, ValueId left, ValueId right);

// The numbers from `first` to `first + span`, which may wrap around.
struct NumberRange {
  uint64_t first;
  uint64_t span;
};

// The numbers of this width that satisfy a comparison with `bound`; nothing if none does.
std::optional<NumberRange> satisfyingRange(Predicate predicate, uint64_t bound, uint32_t width);
// The comparison's answer, if it is the same for every number of the range.
std::optional<bool> compareRange(NumberRange range, Predicate predicate, uint64_t bound, uint32_t width);

}  // namespace passlens
