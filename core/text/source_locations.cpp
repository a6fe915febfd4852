#include "core/text/source_locations.h"

#include "core/text/lexer.h"

namespace passlens {
namespace {

MetadataField fieldOf(const Module& module, MetadataId node, std::string_view name) {
  const MetadataField* found = node ? module.metadata.field(node, module.strings.find(name)) : nullptr;
  return found != nullptr ? *found : MetadataField();
}

}  // namespace

SourceLocation locate(const Module& module, MetadataId node) {
  if (!node) {
    return {};
  }
  const auto number = [&](std::string_view name) {
    const std::optional<WideInteger> value =
        WideInteger::fromDecimal(31, module.strings[fieldOf(module, node, name).text]);
    return value ? static_cast<uint32_t>(value->low64()) : 0;
  };
  const MetadataId own = fieldOf(module, node, "file").node;
  return {own ? own : fieldOf(module, fieldOf(module, node, "scope").node, "file").node, number("line"),
          number("column")};
}

std::string fileNameOf(const Module& module, MetadataId file) {
  const std::string_view quoted = module.strings[fieldOf(module, file, "filename").text];
  return quoted.size() > 2 ? decodeEscapes(quoted.substr(1, quoted.size() - 2)) : "";
}

}  // namespace passlens
