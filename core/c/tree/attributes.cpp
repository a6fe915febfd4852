#include "core/c/tree/attributes.h"

#include <algorithm>

namespace passlens::c {

void Attributes::merge(const Attributes& other) {
  if (other.flags == 0) {
    return;
  }
  flags |= other.flags;
  alignment = std::max(alignment, other.alignment);
  vectorBytes = std::max(vectorBytes, other.vectorBytes);
  optimizeToken = std::max(optimizeToken, other.optimizeToken);
  priority = std::max(priority, other.priority);
  mostThreads = std::max(mostThreads, other.mostThreads);
  leastBlocks = std::max(leastBlocks, other.leastBlocks);
  if (other.format != 0) {
    format = other.format;
    firstFormatted = other.firstFormatted;
    isScanFormat = other.isScanFormat;
  }
  cleanup = other.cleanup != nullptr ? other.cleanup : cleanup;
  for (const auto text : {&Attributes::referent, &Attributes::section, &Attributes::visibility, &Attributes::variant}) {
    this->*text = (other.*text).empty() ? this->*text : other.*text;
  }
}

}  // namespace passlens::c
