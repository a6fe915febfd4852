#pragma once

#include <string>

namespace passlens {

// The passes that a user can turn on and off, and the targets, for the hosts' lists, help and toggles.
std::string catalogAsJson();

}  // namespace passlens
