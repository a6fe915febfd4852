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
// The outermost call that a location was inlined at, if it was.
MetadataId outermostCallOf(const Module& module, MetadataId location);
MetadataId subprogramOf(const Function& function);
// Each is empty if the node has none.
std::string fileNameOf(const Module& module, MetadataId file);
std::string embeddedSourceOf(const Module& module, MetadataId file);

}  // namespace passlens
