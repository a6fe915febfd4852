// What is known of the platforms that triples name, ours and others.
#pragma once

#include <string_view>

#include "core/ir/platform.h"

namespace passlens {

bool isAppleTriple(std::string_view triple);
bool isWindowsTriple(std::string_view triple);
// Without a triple, the width of a pointer picks a likely platform.
Platform describePlatform(std::string_view triple, uint32_t pointerBits);

}  // namespace passlens
