// What the analyses find in a function, as `--analysis` shows it.
#pragma once

#include <span>

#include "core/ir/function.h"
#include "core/transform/remarks.h"
#include "schema_results.h"

namespace passlens {

// The first three are the events of `EventKind`, in its order.
inline constexpr std::string_view kAnalysisNames[] = {
    "phi-placement", "lattice",  "rewrites", "dominators", "post-dominators", "frontiers", "loops",
    "frequencies",   "liveness", "ranges",   "known-bits", "recurrences",     "memory",    "dependences"};

inline bool isOfEvents(std::string_view analysis) {
  return analysis == kAnalysisNames[0] || analysis == kAnalysisNames[1] || analysis == kAnalysisNames[2];
}

// Of the function as it is; or those of the events that the name stands for, with the code after the first rewrites.
std::vector<api::AnalysisFact> findFacts(std::string_view analysis, Function& function,
                                         std::span<const PassEvent> events = {},
                                         std::span<const api::Snapshot> codes = {});

}  // namespace passlens
