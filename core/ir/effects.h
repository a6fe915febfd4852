// What an instruction may do besides computing its result.
#pragma once

#include "core/ir/function.h"

namespace passlens {

// The kReads... and kWrites... bits that hold for a call.
uint32_t callMemoryEffects(const Function& function, ValueId call);
// Threads meet at it, so the set of those that reach it must not change. NVVM's barriers, shuffles and votes are so
// whether or not their declarations say it.
bool isConvergent(const Function& function, ValueId call);
bool mayReadMemory(const Function& function, ValueId instruction);
// Volatile and ordered accesses count as writes.
bool mayWriteMemory(const Function& function, ValueId instruction);
// It may unwind, or never return.
bool mayNotReachNext(const Function& function, ValueId instruction);
// It must stay even if nothing uses its result.
bool hasSideEffects(const Function& function, ValueId instruction);
// A `musttail` call, or one in tail position between two `tailcc` functions. It may not keep its caller's frame.
bool isGuaranteedTailCall(const Function& function, ValueId instruction);
// As `setjmp` does, whether or not its declaration says so.
bool mayReturnTwice(const Function& function, ValueId call);
// An alloca of the entry block with a constant count, which has a fixed place in the frame.
bool isStaticAlloca(const Function& function, ValueId value);

}  // namespace passlens
