#include "core/machine/emit/instruction_printer.h"

#include <algorithm>

#include "core/machine/ir/assembly_syntax.h"
#include "core/machine/ir/frame.h"

namespace passlens {

void InstructionPrinter::startFunction(const MachineFunction& code, Symbols& symbols, AssemblyText& out,
                                       bool isListing) {
  code_ = &code;
  symbols_ = &symbols;
  out_ = &out;
  isListing_ = namesSlots_ = isListing;
}

void InstructionPrinter::print(const MachineInstruction& instruction) {
  instruction_ = &instruction;
  const uint32_t firstLine = out().lineCount();
  if (instruction.opcode == kDirective) {
    out().line('\t', code().texts[operand(0).id]);
  } else if (instruction.opcode == kInlineAssembly) {
    writeInlineAssembly();
  } else if (isListing_ || (instruction.opcode != kUndefined && instruction.opcode != kUnreachable)) {
    writeInstruction(code().target().opcode(instruction.opcode).format);
  }
  if (code().function().provenance != nullptr) [[unlikely]] {
    out().noteInstruction(firstLine, instruction.serial, instruction.opcode);
  }
}

void InstructionPrinter::writeAssemblyOperand(const Operand& operand, char modifier) {
  const Operand place = resolve(operand);
  if (place.isVirtual() || place.kind == OperandKind::Frame) {
    out() << (place.isMemory() ? "[" : "");
    writeName(place);
    out().writeAddend(place.offset);
    out() << (place.isMemory() ? "]" : "");
    return;
  }
  SpelledOperand spelled{.isMemory = place.isMemory(), .bytes = place.modifier};
  if (place.kind == OperandKind::Symbol) {
    AssemblyText name;
    symbols_->writeOperand(name, ValueId(place.id));
    name.writeAddend(place.offset);
    spelled.symbol = name.text();
  } else {
    spelled.physical = place.isRegister() ? place.asRegister() : Register();
    spelled.number = place.isImmediate() ? place.value() : place.offset;
  }
  const std::optional<std::string> text =
      code().target().assemblySyntax->spell(spelled, modifier, instruction().condition != 0);
  PASSLENS_CHECK(text.has_value());
  out() << *text;
}

// Each line is indented as ours are, and empty ones are left out.
void InstructionPrinter::writeInlineAssembly() {
  const bool isIntel = instruction().condition != 0;
  const auto [opening, closing] = dialectDirectives(isIntel);
  if (!opening.empty()) {
    out().line('\t', opening);
  }
  bool isInLine = false;
  const auto write = [&](char character) {
    if (character == '\n' && std::exchange(isInLine, false)) {
      out().endLine();
    } else if (isInLine || std::string_view(" \t\r\n").find(character) == std::string_view::npos) {
      out() << (std::exchange(isInLine, true) ? "" : "\t") << character;
    }
  };
  for (const TemplatePart& part :
       readTemplate(code().texts[operand(0).id], isIntel, code().target().dialect.comment, 0)) {
    for (const char character : part.text) {
      write(character);
    }
    if (part.operand || part.isUniqueNumber) {
      out() << (std::exchange(isInLine, true) ? "" : "\t");
    }
    if (part.operand) {
      writeAssemblyOperand(operand(*part.operand + 1), part.modifier);
    } else if (part.isUniqueNumber) {
      // The pairs of a function and a statement are counted by diagonals, from above the labels that people write.
      const int64_t diagonal = int64_t{code().function().id().index} + operand(0).id;
      out() << 1000 + (diagonal * (diagonal + 1) / 2) + operand(0).id;
    }
  }
  write('\n');
  if (!closing.empty()) {
    out().line('\t', closing);
  }
}

void InstructionPrinter::writeLabel(BlockId block) {
  if (isListing_) {
    out() << code().nameOf(block);
  } else {
    out() << ".LBB" << code().function().id().index << '_' << block.index;
  }
}

void InstructionPrinter::writeTableLabel(const MachineInstruction& instruction) {
  out() << ".LJT" << code().function().id().index << '_' << code().function().blockOf(instruction.source).index;
}

void InstructionPrinter::writePropertyNote(AssemblyText& out, const Module& module, uint32_t property,
                                           std::initializer_list<std::string_view> flags) {
  uint32_t bits = 0;
  uint32_t bit = 1;
  for (const std::string_view name : flags) {
    bits |= module.flag(name).number != 0 ? bit : 0;
    bit *= 2;
  }
  if (bits == 0) {
    return;
  }
  out.line("\t.section\t.note.gnu.property,\"a\",@note");
  out.line("\t.p2align\t3");
  // The sizes of the owner's name and of the contents, and the type of a note of properties.
  out.line("\t.long\t4, 16, 5");
  out.line("\t.asciz\t\"GNU\"");
  out << "\t.long\t";
  out.writeHex(property);
  out.line(", 4, ", bits, ", 0");
}

void InstructionPrinter::writeLines(std::string_view format) {
  for (size_t start = 0, end = 0; start < format.size(); start = end + 1) {
    end = std::min(format.find(';', start), format.size());
    const std::string_view line = format.substr(start, end - start);
    if (line.back() == ':') {
      writeFields(line);
      out().endLine();
    } else {
      writeLine(line);
    }
  }
}

void InstructionPrinter::writeLine(std::string_view line) {
  out() << '\t';
  writeFields(line, '\t');
  out().endLine();
}

void InstructionPrinter::writeFields(std::string_view text, char firstSpace) {
  for (size_t position = 0; position < text.size(); ++position) {
    if (text[position] != '{' || text[++position] == '{') {
      const bool isSpace = text[position] == ' ';
      out() << (isSpace ? firstSpace : text[position]);
      firstSpace = isSpace ? ' ' : firstSpace;
      continue;
    }
    const size_t start = position;
    while (text[position] != '}') {
      ++position;
    }
    if (text[start] >= '0' && text[start] <= '9') {
      writeOperand(operand(static_cast<uint32_t>(text[start] - '0')), text.substr(start + 1, position - start - 1));
    } else {
      writeField(text.substr(start, position - start));
    }
  }
}

void InstructionPrinter::writeName(const Operand& operand) {
  switch (operand.kind) {
    case OperandKind::Register:
      out() << code().nameOf(operand.asRegister());
      break;
    case OperandKind::Block:
      writeLabel(operand.asBlock());
      break;
    case OperandKind::Symbol:
      symbols_->writeOperand(out(), ValueId(operand.id));
      break;
    case OperandKind::Pool:
      symbols_->writePoolLabel(out(), ValueId(operand.id));
      break;
    case OperandKind::Text:
      out() << code().texts[operand.id];
      break;
    default:
      out() << (operand.kind == OperandKind::Slot ? "slot." : "frame.") << operand.id;
  }
}

const Operand& InstructionPrinter::operand(uint32_t number) const {
  for (const Operand& candidate : code().operands(instruction())) {
    if ((candidate.flags & kAddressIndex) == 0 && number-- == 0) {
      return candidate;
    }
  }
  PASSLENS_UNREACHABLE();
}

const Operand* InstructionPrinter::indexOf(const Operand& base) const {
  const Operand* next = &base + 1;
  return &base != &code().operands(instruction()).back() && (next->flags & kAddressIndex) != 0 ? next : nullptr;
}

Operand InstructionPrinter::resolve(const Operand& operand) const {
  return namesSlots_ ? operand : resolveFrameAddress(code(), operand);
}

}  // namespace passlens
