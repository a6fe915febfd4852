// The `.file` and `.loc` lines that debug information gives.
#pragma once

#include "core/ir/module.h"
#include "core/machine/emit/assembly_text.h"

namespace passlens {

class SourceFiles {
 public:
  explicit SourceFiles(const Module& module) : module_(module) {}

  // Of a DILocation.
  void writeLocation(AssemblyText& out, MetadataId location);
  // The files that those lines named. For an assembler that reads no escapes, what would need one becomes '_'.
  void writeFiles(AssemblyText& out, bool readsEscapes = true);

 private:
  uint32_t fileNumber(MetadataId file);

  const Module& module_;
  std::vector<MetadataId> files_;
  IntegerMap<uint32_t> fileNumbers_;
};

}  // namespace passlens
