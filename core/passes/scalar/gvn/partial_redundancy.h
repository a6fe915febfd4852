// Removes a computation at a join whose result all paths but one have already, by computing it on that one.
#pragma once

#include "core/passes/scalar/gvn/edge_code.h"
#include "core/passes/scalar/gvn/expressions.h"

namespace passlens {

// The table holds every computation of the function, and none is left that an equal one dominates.
bool removePartialRedundancy(Function& function, PassContext& context, const ExpressionTable& table,
                             EdgeCode& edgeCode);

}  // namespace passlens
