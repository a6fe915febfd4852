// Reads the place in a front end's source out of debug information, whose fields are kept as they were written.
#pragma once

#include "core/ir/module.h"

namespace passlens {

struct SourceLocation {
  MetadataId file;
  // 0 where it is not known.
  uint32_t line = 0;
  uint32_t column = 0;
};

// Of a `DILocation`, or of a node that names its own file, such as a `DISubprogram`. Any other has none.
SourceLocation locate(const Module& module, MetadataId node);
// Empty if the node names none.
std::string fileNameOf(const Module& module, MetadataId file);

}  // namespace passlens
