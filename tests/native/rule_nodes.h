#pragma once

#include <string>

namespace passlens {

// The rules of a text, or else the built-in ones, as the matcher has them. The prover reads this.
std::string ruleNodesAsJson(std::string_view text);

}  // namespace passlens
