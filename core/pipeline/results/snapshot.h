// A function at one moment, as the hosts draw it: the compiler's own blocks and edges, with their text.
#pragma once

#include <span>

#include "core/ir/function.h"
#include "schema_results.h"

namespace passlens {

// Fills in all but the function's name.
api::Snapshot snapshotOf(const Function& function);

// The blocks one after another, as in a listing.
std::string snapshotAsText(const api::Snapshot& snapshot);
std::string snapshotsAsJson(std::span<const api::Snapshot> snapshots, SourceMap* map);
std::string snapshotsAsDot(std::span<const api::Snapshot> snapshots);

}  // namespace passlens
