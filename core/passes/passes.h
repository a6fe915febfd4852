// The optimizer's passes. Each says whether it changed anything; the pass table gives their names.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

bool promoteMemory(Function& function, PassContext& context);
bool splitAggregates(Function& function, PassContext& context);
bool demoteRegisters(Function& function, PassContext& context);
bool combineInstructions(Function& function, PassContext& context);
bool simplifyInstructions(Function& function, PassContext& context);
bool reassociate(Function& function, PassContext& context);
bool eliminateCommonExpressions(Function& function, PassContext& context);
bool propagateCorrelations(Function& function, PassContext& context);
bool eliminateDeadBranches(Function& function, PassContext& context);
bool eliminateDeadBits(Function& function, PassContext& context);
bool simplifyFlow(Function& function, PassContext& context);
bool propagateConstants(Function& function, PassContext& context);
bool numberValues(Function& function, PassContext& context);
bool eliminateDeadStores(Function& function, PassContext& context);
bool eliminateDeadCode(Function& function, PassContext& context);
bool dropAssumptions(Function& function, PassContext& context);
bool inlineCalls(Function& function, PassContext& context);
bool inferAttributes(Function& function, PassContext& context);
bool inferLibraryAttributes(Module& module, PassContext& context);
bool propagateAcrossCalls(Module& module, PassContext& context);
bool optimizeGlobals(Module& module, PassContext& context);
bool eliminateDeadArguments(Module& module, PassContext& context);
bool promoteArguments(Module& module, PassContext& context);
bool lowerConstantIntrinsics(Module& module, PassContext& context);
bool eliminateTailCalls(Function& function, PassContext& context);
bool eliminateDeadGlobals(Module& module, PassContext& context);
bool threadJumps(Function& function, PassContext& context);
bool duplicateTails(Function& function, PassContext& context);
bool simplifyLoops(Function& function, PassContext& context);
bool closeLoops(Function& function, PassContext& context);
bool rotateLoops(Function& function, PassContext& context);
bool hoistInvariants(Function& function, PassContext& context);
bool peelLoops(Function& function, PassContext& context);
bool unrollLoops(Function& function, PassContext& context);
bool unswitchLoops(Function& function, PassContext& context);
bool versionLoops(Function& function, PassContext& context);
bool recognizeIdioms(Function& function, PassContext& context);
bool simplifyCounters(Function& function, PassContext& context);
bool reduceStrength(Function& function, PassContext& context);
bool deleteLoops(Function& function, PassContext& context);
bool hoistCommonCode(Function& function, PassContext& context);
bool sinkCommonCode(Function& function, PassContext& context);
bool optimizeCopies(Function& function, PassContext& context);
bool forwardStoresAcrossTrips(Function& function, PassContext& context);
bool vectorizeLoops(Function& function, PassContext& context);
bool vectorizeStraightCode(Function& function, PassContext& context);

}  // namespace passlens
