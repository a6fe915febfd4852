// The steps that are PTX's own. Each returns whether it changed anything.
#pragma once

#include "core/transform/pass_context.h"
#include "targets/ptx/instructions.h"

namespace passlens::ptx {

// Refuses what PTX cannot express, and turns calls of libm, libdevice and some old intrinsics into plain IR.
bool lowerForGpu(Function& function, uint32_t gpu);

// Makes an address an earlier one plus a constant, where it is that.
bool shareAddresses(Function& function, PassContext& context);

// A GPU has no atomics on local memory, and needs none. `mayPointLocally` says that some function lets a local's
// address out, so that a pointer of unknown origin must be tested.
bool lowerLocalAtomics(Function& function, PassContext& context, bool mayPointLocally);
bool letsLocalAddressesOut(Module& module);

// It needs the code as selection leaves it, in which only the registers of phis are written twice.
bool mergeAccesses(MachineFunction& code, Remarks& remarks);

// Sets the `facts` of each register that, by all of its definitions, points into one state space.
void inferSpaces(MachineFunction& code);
bool resolveSpaces(MachineFunction& code, Remarks& remarks);

bool propagateValues(MachineFunction& code, Remarks& remarks);
bool removeDeadCode(MachineFunction& code);

}  // namespace passlens::ptx
