// What people paste in place of a clean IR file: IR inside Markdown, or another language altogether.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/support/diagnostics.h"

namespace passlens {

// The IR in the source, on the lines where it stood. Refuses binary files, naming their kind.
std::string extractIrText(std::string_view source, std::vector<Diagnostic>& warnings);

// For text that did not read as IR: what it seems to be and how to get IR from it, or nothing.
std::string_view describeForeignText(std::string_view text);

}  // namespace passlens
