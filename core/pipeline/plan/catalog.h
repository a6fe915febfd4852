// The passes and the targets, for a host's menus and help.
#pragma once

#include "core/machine/ir/target_info.h"
#include "schema_results.h"

namespace passlens {

api::Catalog makeCatalog(const TargetSet& targets);

}  // namespace passlens
