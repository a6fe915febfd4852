#include "core/pipeline/lineage.h"

#include <algorithm>

#include "core/machine/back_end.h"
#include "core/machine/target.h"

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
  if (*info.format == '\0' || opcode < kFirstTargetOpcode) {
    const std::string_view help = helpForSpelling(target, line);
    if (*info.format == '\0' || !help.empty()) {
      return std::string(help);
    }
  }
  return std::string(isInSequence ? "One step of a sequence, which as a whole: " : "") + info.help;
}

void writeNumbers(JsonWriter& json, std::string_view key, std::span<const uint32_t> numbers) {
  json.array(key);
  for (const uint32_t number : numbers) {
    json.number({}, number);
  }
  json.end();
}

}  // namespace

Lineage::Lineage(const Function& function)
    : firstLine_(function.global().line), lastLine_(firstLine_), knownSerials_(function.serialLimit()) {
  for (const BlockId block : function.blocks()) {
    for (const ValueId value : function.instructions(block)) {
      sources_.push_back({function[value].serial, function[value].line});
      lastLine_ = std::max(lastLine_, function[value].line);
    }
  }
}

void Lineage::noteArrivals(const Function& function) {
  for (const BlockId block : function.blocks()) {
    for (const ValueId value : function.instructions(block)) {
      const Instruction& instruction = function[value];
      if (instruction.serial >= knownSerials_ && instruction.line != 0 &&
          (instruction.line < firstLine_ || instruction.line > lastLine_)) {
        sources_.push_back({instruction.serial, instruction.line});
      }
    }
  }
  knownSerials_ = function.serialLimit();
}

void Lineage::noteStep(const Derivations& derivations) {
  steps_.push_back(derivations);
}

// There are a few hundred texts at most.
uint32_t Lineage::placeOfHelp(const std::string& text) {
  const auto place = static_cast<uint32_t>(std::find(help_.begin(), help_.end(), text) - help_.begin());
  if (place == help_.size()) {
    help_.push_back(text);
  }
  return place;
}

void Lineage::noteAssembly(const Assembly& assembly, const Target& target,
                           std::span<const OmittedInstruction> omissions) {
  omissions_.assign(omissions.begin(), omissions.end());
  const std::vector<std::string_view> lines = splitLines(assembly.text);
  outputSerials_.assign(lines.size(), 0);
  outputHelp_.assign(lines.size(), 0);
  for (const auto& [firstLine, lineCount, serial, opcode] : assembly.instructions) {
    const auto own = std::span(lines).subspan(firstLine, lineCount);
    const bool isSequence = std::count_if(own.begin(), own.end(), isStatement) > 1;
    for (uint32_t line = firstLine; line < firstLine + lineCount; ++line) {
      outputSerials_[line] = serial;
      outputHelp_[line] = placeOfHelp(helpFor(target, opcode, lines[line], isSequence));
    }
  }
}

void Lineage::write(JsonWriter& json) const {
  json.object("lineage").array("sources");
  for (const auto& [serial, line] : sources_) {
    json.object().number("serial", serial).number("line", line).end();
  }
  json.end().array("steps");
  for (size_t index = 0; index < steps_.size(); ++index) {
    json.object().number("index", index + 1).array("derivations");
    for (const auto& [derivation, from, to] : steps_[index]) {
      if (from != to) {
        json.object().number("from", from).number("to", to).end();
      }
    }
    json.end().end();
  }
  json.end().array("omissions");
  for (const auto& [serial, reason] : omissions_) {
    json.object().number("serial", serial).string("reason", kOmissionReasons[static_cast<int>(reason)]).end();
  }
  json.end();
  writeNumbers(json, "outputSerials", outputSerials_);
  writeNumbers(json, "outputHelp", outputHelp_);
  json.array("help");
  for (const std::string& text : help_) {
    json.string({}, text);
  }
  json.end().end();
}

}  // namespace passlens
