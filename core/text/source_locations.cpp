#include "core/text/source_locations.h"

#include "core/ir/function.h"
#include "core/text/lexer.h"

namespace passlens {
namespace {

MetadataField fieldOf(const Module& module, MetadataId node, std::string_view name) {
  const MetadataField* found = node ? module.metadata.field(node, module.strings.find(name)) : nullptr;
  return found != nullptr ? *found : MetadataField();
}

std::string textOf(const Module& module, MetadataId node, std::string_view name) {
  const std::string_view quoted = module.strings[fieldOf(module, node, name).text];
  return quoted.size() > 2 ? decodeEscapes(quoted.substr(1, quoted.size() - 2)) : "";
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

MetadataId outermostCallOf(const Module& module, MetadataId location) {
  // Nothing verifies that the calls form no cycle.
  constexpr int kMostCalls = 256;
  MetadataId call;
  for (int count = 0; count < kMostCalls && (location = fieldOf(module, location, "inlinedAt").node); ++count) {
    call = location;
  }
  return call;
}

MetadataId subprogramOf(const Function& function) {
  const Module& module = function.module();
  return module.metadata.attached(function.global().attachments, module.strings.find("dbg"));
}

std::string fileNameOf(const Module& module, MetadataId file) {
  return textOf(module, file, "filename");
}

std::string embeddedSourceOf(const Module& module, MetadataId file) {
  return textOf(module, file, "source");
}

}  // namespace passlens
