#include "core/machine/emit/source_files.h"

#include <algorithm>

#include "core/text/source_locations.h"

namespace passlens {

uint32_t SourceFiles::fileNumber(MetadataId file) {
  uint32_t& number = fileNumbers_[file.index];
  if (number == 0) {
    files_.push_back(file);
    number = static_cast<uint32_t>(files_.size());
  }
  return number;
}

void SourceFiles::writeLocation(AssemblyText& out, MetadataId location) {
  if (const SourceLocation source = locate(module_, location); source.file) {
    out.line("\t.loc\t", fileNumber(source.file), ' ', source.line, ' ', source.column);
  }
}

void SourceFiles::writeFiles(AssemblyText& out, bool readsEscapes) {
  for (const MetadataId file : files_) {
    std::string name = fileNameOf(module_, file);
    name = name.empty() ? "unknown" : name;
    std::erase(name, '\0');
    std::replace_if(
        name.begin(), name.end(),
        [&](char letter) { return !readsEscapes && (letter < ' ' || letter > '~' || letter == '"' || letter == '\\'); },
        '_');
    out << "\t.file\t" << fileNumber(file) << ' ';
    out.writeString(name);
    out.endLine();
  }
}

}  // namespace passlens
