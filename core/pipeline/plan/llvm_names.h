// What the words of `opt`'s pass lists mean here, where they are not the names of our own passes.
#pragma once

#include <optional>
#include <string_view>

#include "core/pipeline/plan/pass_list.h"

namespace passlens {

// It manages analyses, which are computed on demand here, or does nothing by design.
bool isIdleInOpt(std::string_view name);
// A parameter of LLVM's pass that asks for what ours does anyway.
bool isOurDefault(std::string_view pass, std::string_view parameter);
// Our name for a pass that an older `opt` spells otherwise, or else the name itself.
std::string_view presentName(std::string_view name);
// For a printing pass, the analysis that it shows; empty for the code itself. Throws OptionError if we lack it.
std::optional<std::string_view> analysisPrintedBy(const PassMention& mention);
// Throws OptionError, with our nearest, if LLVM has such a pass.
void refuseIfLlvms(std::string_view name);

}  // namespace passlens
