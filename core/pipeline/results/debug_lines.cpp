#include "core/pipeline/results/debug_lines.h"

#include "core/ir/function.h"
#include "core/text/read/parser.h"
#include "core/text/source_locations.h"

namespace passlens {

DebugLines::DebugLines(std::string_view ir, std::string_view path) : ownName_(lastPartOf(path)) {
  try {
    std::vector<Diagnostic> unheard;
    module_ = parseModule(ir, {}, unheard);
  } catch (const CompileError&) {
    return;
  }
  for (const GlobalId id : module_->globals.ids()) {
    if (const Function* function = module_->body(id)) {
      note(function->global().line, subprogramOf(*function));
      for (const BlockId block : function->blocks()) {
        for (const ValueId value : function->instructions(block)) {
          note((*function)[block].line, (*function)[value].debugLocation);
          note((*function)[value].line, (*function)[value].debugLocation);
        }
      }
    }
  }
}

void DebugLines::note(uint32_t irLine, MetadataId location) {
  locations_.resize(std::max<size_t>(locations_.size(), irLine + 1));
  locations_[irLine] = locations_[irLine] ? locations_[irLine] : location;
}

MappedPlace DebugLines::locate(uint32_t irLine) {
  if (irLine >= locations_.size()) {
    return {};
  }
  MappedPlace elsewhere;
  for (const MetadataId node : {locations_[irLine], outermostCallOf(*module_, locations_[irLine])}) {
    const auto [file, line, column] = passlens::locate(*module_, node);
    std::string name = fileNameOf(*module_, file);
    // Front ends each have their own way to split a path into a folder and a name.
    if (lastPartOf(name) == ownName_) {
      return {line, {line, column, line, column}};
    }
    if (line != 0) {
      elsewhere.span = {line, column, line, column, std::move(name)};
    }
  }
  return elsewhere;
}

}  // namespace passlens
