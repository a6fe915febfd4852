#include "core/machine/emit/source_files.h"

#include <algorithm>

#include "core/text/lexer.h"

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
  const auto field = [&](MetadataId node, std::string_view name) {
    const MetadataField* found = node ? module_.metadata.field(node, module_.strings.find(name)) : nullptr;
    return found != nullptr ? *found : MetadataField();
  };
  const auto number = [&](std::string_view name) {
    const std::optional<WideInteger> value = WideInteger::fromDecimal(31, module_.strings[field(location, name).text]);
    return value ? static_cast<uint32_t>(value->low64()) : 0;
  };
  if (const MetadataId file = field(field(location, "scope").node, "file").node) {
    out.line("\t.loc\t", fileNumber(file), ' ', number("line"), ' ', number("column"));
  }
}

void SourceFiles::writeFiles(AssemblyText& out, bool readsEscapes) {
  for (const MetadataId file : files_) {
    const MetadataField* field = module_.metadata.field(file, module_.strings.find("filename"));
    const std::string_view quoted = field != nullptr ? module_.strings[field->text] : "";
    std::string name = quoted.size() > 2 ? decodeEscapes(quoted.substr(1, quoted.size() - 2)) : "unknown";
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
