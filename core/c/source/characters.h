// What C makes of characters outside ASCII, most of which reach a source by being pasted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace passlens::c {

bool isUnicodeSpace(uint32_t code);
bool isUnicodeNamePart(uint32_t code);

// The error for a `Stray` token with this text.
std::string describeStray(std::string_view text);

}  // namespace passlens::c
