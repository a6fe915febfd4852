// Rewrites the constructs that no target selects into plainer IR, before types are legalized.
#pragma once

#include "core/machine/ir/target.h"

namespace passlens {

// Refuses, by name and line, what the back end does not compile.
bool lowerForSelection(Function& function, const Target& target, const CodeRules& rules, PassContext& context);
// What the stack pointer must be aligned to at the function's calls, and so after a dynamic alloca.
uint32_t stackAlignmentOf(const Function& function, const Target& target, const CodeRules& rules);
// An alias of a number, or a symbol that is marked as one. It is at no fixed distance from the code.
bool isAbsolute(const Module& module, GlobalId global);

// Calls a function that gives no result, whatever the module may declare under that name.
void callLibrary(Builder& builder, std::string_view name, std::span<const ValueId> arguments);

// The steps of `lowerForSelection`.
void refuseUnsupported(const Function& function, ValueId instruction, const Target& target);
// Each invoke gets a normal block and a landing pad that nothing else leads to and that have no phis.
void isolateInvokeEdges(Function& function, ValueId invoke);
void fitVariadicLists(Function& function, const Target& target);
void shareStackSlots(Function& function, PassContext& context);
void lowerInlineAssembly(Function& function, ValueId call, const Target& target);
void expandLongInlineCopies(Function& function, PassContext& context);
void lowerSwitch(Function& function, ValueId instruction, TypeId word);

// Gives the phis' copies a block of their own on each critical edge, but for a loop's back edge, where a further jump
// would cost more than the copies do, and for a constant or two outside loops. Blocks that stay empty go again after
// allocation.
void splitEdgesForCopies(Function& function, PassContext& context);

}  // namespace passlens
