// Checks `--cpu` and `--features` against the names that a target knows.
#pragma once

#include <span>

#include "core/description/cpu.h"

namespace passlens::arm {

// Each item of the two lists has names with commas between.
void checkProcessorNames(const CpuRequest& request, std::string_view target,
                         std::span<const std::string_view> processors, std::span<const std::string_view> features);

}  // namespace passlens::arm
