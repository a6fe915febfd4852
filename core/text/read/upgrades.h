// Turns the forms of older LLVM versions into those of LLVM 22, which are all that the rest of the compiler sees.
#pragma once

#include <optional>
#include <string>

#include "core/ir/function.h"
#include "core/support/bit_set.h"

namespace passlens {

// An expression that LLVM 22 no longer has keeps a comparison's predicate in these bits of its flags.
constexpr uint32_t kRetiredPredicateShift = 24;

struct IntrinsicForm {
  std::string name;
  TypeId type;
};

// The name and type that a declared intrinsic has today; nothing if it never had the declared type.
std::optional<IntrinsicForm> presentFormOf(Module& module, GlobalId declaration);

// Rewrites a call's type, arguments and attributes for the present form. False if it is no call of an old one.
// `operands` is the callee and the arguments.
bool upgradeIntrinsicCall(Module& module, const Global& present, CallInfo& info, std::vector<ValueId>& operands,
                          AttributeList& attributes);

// A lifetime marker now takes an alloca itself. One that marks anything else is dropped, which is always safe.
void pointLifetimeMarkersAtSlots(Function& function);

// Computes each of the retired constants with instructions, where it is used.
void expandRetiredExpressions(Function& function, const BitSet& retired);

}  // namespace passlens
