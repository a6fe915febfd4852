// The map to the source that IR's own debug locations give.
#pragma once

#include <vector>

#include "core/ir/module.h"
#include "core/schema/source_map.h"

namespace passlens {

class DebugLines final : public SourceMap {
 public:
  // `path` is the source itself, and any other file counts as included. Invalid IR has no places.
  DebugLines(std::string_view ir, std::string_view path);

  MappedPlace locate(uint32_t irLine) override;

 private:
  void note(uint32_t irLine, MetadataId location);

  std::string ownName_;
  std::unique_ptr<Module> module_;
  // By the line of the IR.
  std::vector<MetadataId> locations_;
};

}  // namespace passlens
