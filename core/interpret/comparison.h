// Tells whether a pass changed what a program does, from runs before it and after. Each side has its plain run first,
// and may have variations. A part of the outcome has changed only if the two sides keep apart in it. Where no side
// varies, that is plain inequality; a part that follows addresses or roundings must differ by far more than it varies.
#pragma once

#include <optional>

#include "core/interpret/interpreter.h"

namespace passlens {

// Such as "changed the result from 3 to 1", of the plain runs. The plain run before must have finished. What was
// undefined or poison may become anything, and one NaN is as good as another.
std::optional<std::string> findChange(const Module& module, std::span<const Execution> before,
                                      std::span<const Execution> after);

}  // namespace passlens
