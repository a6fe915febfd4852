// What stands between pasted text and IR: a terminal's prompts, a pass's banner, and names that a viewer has demangled.
// Only text that did not read as it is comes here, so valid IR is never taken for any of these.
#pragma once

#include <string>
#include <vector>

#include "core/support/diagnostics.h"

namespace passlens {

// Each says whether it changed the text, and if so warns. Lines keep their numbers.
bool dropTranscript(std::string& text, std::vector<Diagnostic>& warnings);
bool quoteDemangledNames(std::string& text, std::vector<Diagnostic>& warnings);

}  // namespace passlens
