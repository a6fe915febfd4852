// What a fuzzer gives the shared mutator.
#pragma once

#include <span>
#include <string_view>

// Words that can stand in for each other, with '|' between them. Any number belongs to the family that has "0".
std::span<const std::string_view> wordFamilies();
