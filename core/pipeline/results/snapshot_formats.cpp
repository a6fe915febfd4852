// Snapshots as JSON, plain text and Graphviz's DOT.
#include "core/pipeline/results/snapshot.h"

namespace passlens {
namespace {

// In a DOT label a backslash and an ampersand start escapes, and `\l` ends a line that is flush left.
void appendDotText(std::string& out, std::string_view text) {
  for (const char character : text) {
    if (character == '\n') {
      out += "\\l";
    } else if (character == '&') {
      out += "&amp;";
    } else if (character == '"' || character == '\\') {
      out += {'\\', character};
    } else {
      out += static_cast<uint8_t>(character) < ' ' ? ' ' : character;
    }
  }
}

void appendBlock(std::string& out, const api::SnapshotBlock& block) {
  out += block.name + ":\n";
  for (const api::SnapshotInstruction& instruction : block.instructions) {
    out += "  " + instruction.text + "\n";
  }
}

}  // namespace

std::string snapshotAsText(const api::Snapshot& snapshot) {
  std::string text;
  for (const api::SnapshotBlock& block : snapshot.blocks) {
    appendBlock(text, block);
  }
  return text;
}

std::string snapshotsAsJson(std::span<const api::Snapshot> snapshots, SourceMap* map) {
  JsonWriter json(map);
  json.object().array("functions");
  for (const api::Snapshot& snapshot : snapshots) {
    api::write(json, {}, snapshot);
  }
  return json.end().end().take() + "\n";
}

std::string snapshotsAsDot(std::span<const api::Snapshot> snapshots) {
  std::string out = "digraph {\n  node [shape=box, fontname=\"monospace\"];\n";
  for (size_t function = 0; function < snapshots.size(); ++function) {
    const api::Snapshot& snapshot = snapshots[function];
    const auto node = [&](size_t block) { return "f" + std::to_string(function) + "b" + std::to_string(block); };
    const auto appendLabel = [&](const char* before, std::string_view text, const char* after) {
      out.append(before).append("label=\"");
      appendDotText(out, text);
      out.append("\"").append(after);
    };
    out += "  subgraph cluster" + std::to_string(function) + " {\n";
    appendLabel("    ", "@" + snapshot.function, ";\n");
    for (size_t block = 0; block < snapshot.blocks.size(); ++block) {
      std::string text;
      appendBlock(text, snapshot.blocks[block]);
      out += "    " + node(block);
      appendLabel(" [", text, "];\n");
      for (const api::SnapshotEdge& edge : snapshot.blocks[block].edges) {
        out += "    " + node(block) + " -> " + node(edge.to);
        appendLabel(" [", edge.label, "];\n");
      }
    }
    out += "  }\n";
  }
  return out + "}\n";
}

}  // namespace passlens
