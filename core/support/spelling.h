// Guessing what a misspelled word was meant to be.
#pragma once

#include <span>
#include <string_view>

namespace passlens {

// The first of the nearest, or nothing if more than a third of the word would have to change.
std::string_view nearestWord(std::string_view word, std::span<const std::string_view> known);

}  // namespace passlens
