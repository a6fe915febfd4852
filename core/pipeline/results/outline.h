// What a module's text defines, for a host that must not read IR itself.
#pragma once

#include "core/machine/ir/target_info.h"
#include "schema_results.h"

namespace passlens {

// By id; empty for what is not a function. One with no name is known by its number.
IdVector<GlobalId, std::string> nameFunctions(const Module& module);
api::Outline outlineOf(const Module& module, const TargetSet& targets);
// Of the files that define a function.
std::vector<api::EmbeddedSource> findEmbeddedSources(const Module& module);

}  // namespace passlens
