#pragma once

#include "core/machine/ir/assembly_syntax.h"

namespace passlens::x86 {

const AssemblySyntax& inlineAssemblySyntax();

}  // namespace passlens::x86
