// Snapshots as JSON, plain text and Graphviz's DOT.
#include "core/pipeline/snapshot.h"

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

void writeIntervals(JsonWriter& json, std::span<const IntervalView> intervals) {
  json.array("intervals");
  for (const IntervalView& interval : intervals) {
    json.object().string("name", interval.name).number("line", interval.line).array("pieces");
    for (const PieceView& piece : interval.pieces) {
      json.object().string("location", piece.location).array("ranges");
      for (const auto& [first, last] : piece.ranges) {
        json.object().number("first", first).number("last", last).end();
      }
      json.end().end();
    }
    json.end().end();
  }
  json.end();
}

void openInstruction(JsonWriter& json, const Snapshot::Instruction& instruction) {
  json.object().number("serial", instruction.serial).number("line", instruction.line).string("text", instruction.text);
}

void writeAllocatorWork(JsonWriter& json, const AllocatorWork& work) {
  if (work.spills != 0) {
    json.number("spills", work.spills);
  }
  if (work.reloads != 0) {
    json.number("reloads", work.reloads);
  }
  if (work.isAdded) {
    json.string("added", work.isCopy ? "copy" : "recomputation");
  }
}

void appendBlock(std::string& out, const Snapshot::Block& block) {
  out += block.name + ":\n";
  for (const Snapshot::Instruction& instruction : block.instructions) {
    out += "  " + instruction.text + "\n";
  }
}

}  // namespace

void writeSnapshot(JsonWriter& json, const Snapshot& snapshot) {
  json.object().string("function", snapshot.function).string("kind", snapshot.isMachine ? "machine" : "ir");
  json.array("blocks");
  for (const Snapshot::Block& block : snapshot.blocks) {
    json.object().number("serial", block.serial).string("name", block.name).array("instructions");
    for (size_t index = 0; index < block.instructions.size(); ++index) {
      openInstruction(json, block.instructions[index]);
      if (!snapshot.isMachine) {
        json.array("operands");
        for (const uint32_t operand : block.operands[index]) {
          json.number({}, operand);
        }
        json.end();
      }
      writeAllocatorWork(json, block.instructions[index].work);
      json.end();
    }
    json.end().array("edges");
    for (const Snapshot::Edge& edge : block.edges) {
      json.object().number("to", edge.to).string("label", edge.label).end();
    }
    json.end().end();
  }
  json.end().array("arguments");
  for (const Snapshot::Instruction& argument : snapshot.arguments) {
    openInstruction(json, argument);
    json.end();
  }
  json.end();
  if (!snapshot.intervals.empty()) {
    writeIntervals(json, snapshot.intervals);
  }
  json.end();
}

std::string snapshotAsText(const Snapshot& snapshot) {
  std::string text;
  for (const Snapshot::Block& block : snapshot.blocks) {
    appendBlock(text, block);
  }
  return text;
}

std::string snapshotsAsJson(std::span<const Snapshot> snapshots) {
  JsonWriter json;
  json.object().array("functions");
  for (const Snapshot& snapshot : snapshots) {
    writeSnapshot(json, snapshot);
  }
  return json.end().end().take() + "\n";
}

std::string snapshotsAsDot(std::span<const Snapshot> snapshots) {
  std::string out = "digraph {\n  node [shape=box, fontname=\"monospace\"];\n";
  for (size_t function = 0; function < snapshots.size(); ++function) {
    const Snapshot& snapshot = snapshots[function];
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
      for (const Snapshot::Edge& edge : snapshot.blocks[block].edges) {
        out += "    " + node(block) + " -> " + node(edge.to);
        appendLabel(" [", edge.label, "];\n");
      }
    }
    out += "  }\n";
  }
  return out + "}\n";
}

}  // namespace passlens
