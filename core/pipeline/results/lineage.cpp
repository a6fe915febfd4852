#include "core/pipeline/results/lineage.h"

#include <algorithm>

#include "core/machine/back_end.h"
#include "core/machine/ir/target.h"
#include "core/text/source_locations.h"

namespace passlens {
namespace {

// In the order of `Omission`. Each goes on from "It needs no code:".
constexpr const char* kOmissionReasons[] = {
    "nothing reads its result",
    "its value is in a register already",
    "its value is a constant, which is part of its users' code",
    "its template is empty",
    "both sides of the copy have one register",
    "any value will do for an undefined one",
    "it is never reached",
    "what jumped to its block now jumps straight to its target",
    "a copy of the block that it jumped to stands in its place",
    "the block that it jumps to comes next",
};

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  return lines;
}

// A label starts at the margin.
bool isStatement(std::string_view line) {
  return line.starts_with('\t');
}

// For an instruction that carries its own spelling: the row that names the most of its mnemonic's qualifiers.
std::string_view helpForSpelling(const Target& target, std::string_view line) {
  // A guard stands before the mnemonic.
  const size_t start = line.starts_with("\t@") ? line.find(' ') + 1 : 1;
  std::string_view mnemonic = line.substr(start, line.find_first_of(" \t;", start) - start);
  while (!mnemonic.empty()) {
    for (const OpcodeInfo& row : target.opcodes) {
      if (mnemonic == row.format) {
        return row.help;
      }
    }
    const size_t dot = mnemonic.rfind('.');
    mnemonic = mnemonic.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
  return {};
}

std::string helpFor(const Target& target, uint16_t opcode, std::string_view line, bool isInSequence) {
  const OpcodeInfo& info = target.opcode(opcode);
  if (opcode == kDirective || !isStatement(line)) {
    return "";
  }
  if (opcode == kInlineAssembly) {
    return info.help;
  }
  if (info.format.empty() || opcode < kFirstTargetOpcode) {
    const std::string_view help = helpForSpelling(target, line);
    if (info.format.empty() || !help.empty()) {
      return std::string(help);
    }
  }
  return std::string(isInSequence ? "One step of a sequence, which as a whole: " : "") + info.help;
}

}  // namespace

LineageRecorder::LineageRecorder(const Function& function, api::Lineage& lineage)
    : lineage_(lineage),
      firstLine_(function.global().line),
      lastLine_(firstLine_),
      knownSerials_(function.serialLimit()) {
  const Module& module = function.module();
  lineage_.help = {""};
  addOrigin(module, firstLine_, subprogramOf(function));
  for (const BlockId block : function.blocks()) {
    for (const ValueId value : function.instructions(block)) {
      addSource(function, value);
      lastLine_ = std::max(lastLine_, function[value].line);
    }
  }
}

void LineageRecorder::addSource(const Function& function, ValueId instruction) {
  const Instruction& header = function[instruction];
  lineage_.sources.push_back({header.serial, header.line});
  addOrigin(function.module(), header.line, header.debugLocation);
}

void LineageRecorder::addOrigin(const Module& module, uint32_t line, MetadataId location) {
  if (const SourceLocation source = locate(module, location); source.line != 0) {
    lineage_.origins.push_back({line, fileNameOf(module, source.file), source.line, source.column});
    if (const SourceLocation call = locate(module, outermostCallOf(module, location)); call.line != 0) {
      lineage_.origins.back().inlinedAt = {fileNameOf(module, call.file), call.line, call.column};
    }
  }
}

void LineageRecorder::noteArrivals(const Function& function) {
  for (const BlockId block : function.blocks()) {
    for (const ValueId value : function.instructions(block)) {
      const Instruction& instruction = function[value];
      if (instruction.serial >= knownSerials_ && instruction.line != 0 &&
          (instruction.line < firstLine_ || instruction.line > lastLine_)) {
        addSource(function, value);
      }
    }
  }
  knownSerials_ = function.serialLimit();
}

void LineageRecorder::noteStep(const Derivations& derivations) {
  lineage_.steps.push_back({static_cast<uint32_t>(lineage_.steps.size() + 1)});
  std::copy_if(derivations.begin(), derivations.end(), std::back_inserter(lineage_.steps.back().derivations),
               [](const Derivation& derivation) { return derivation.from != derivation.to; });
}

// There are a few hundred texts at most.
uint32_t LineageRecorder::placeOfHelp(const std::string& text) {
  std::vector<std::string>& help = lineage_.help;
  const auto place = static_cast<uint32_t>(std::find(help.begin(), help.end(), text) - help.begin());
  if (place == help.size()) {
    help.push_back(text);
  }
  return place;
}

void LineageRecorder::noteAssembly(const Assembly& assembly, const Target& target,
                                   std::span<const OmittedInstruction> omissions) {
  for (const auto& [serial, reason] : omissions) {
    lineage_.omissions.push_back({serial, kOmissionReasons[static_cast<int>(reason)]});
  }
  const std::vector<std::string_view> lines = splitLines(assembly.text);
  lineage_.outputSerials.assign(lines.size(), 0);
  lineage_.outputHelp.assign(lines.size(), 0);
  for (const auto& [firstLine, lineCount, serial, opcode] : assembly.instructions) {
    const auto own = std::span(lines).subspan(firstLine, lineCount);
    const bool isSequence = std::count_if(own.begin(), own.end(), isStatement) > 1;
    for (uint32_t line = firstLine; line < firstLine + lineCount; ++line) {
      lineage_.outputSerials[line] = serial;
      lineage_.outputHelp[line] = placeOfHelp(helpFor(target, opcode, lines[line], isSequence));
    }
  }
}

}  // namespace passlens
