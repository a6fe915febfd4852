#pragma once

#include "core/rules/notation/term.h"

namespace passlens::rules {

// Fills in the rule's types, and each term's `node.type`. Throws CompileError where types clash or are left open.
void inferTypes(WrittenRule& written, Rule& rule);

}  // namespace passlens::rules
