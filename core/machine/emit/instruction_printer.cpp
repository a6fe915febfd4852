#include "core/machine/emit/instruction_printer.h"

#include "core/machine/ir/frame.h"

namespace passlens {

void InstructionPrinter::startFunction(const MachineFunction& code, Symbols& symbols, AssemblyText& out,
                                       bool isListing) {
  code_ = &code;
  symbols_ = &symbols;
  out_ = &out;
  isListing_ = isListing;
}

void InstructionPrinter::print(const MachineInstruction& instruction) {
  instruction_ = &instruction;
  const uint32_t firstLine = out().lineCount();
  if (instruction.opcode == kDirective) {
    out().line('\t', code().texts[operand(0).id]);
  } else if (isListing_ || (instruction.opcode != kUndefined && instruction.opcode != kUnreachable)) {
    writeInstruction(code().target().opcode(instruction.opcode).format);
  }
  if (code().function().provenance != nullptr) [[unlikely]] {
    out().noteInstruction(firstLine, instruction.serial, instruction.opcode);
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
  size_t start = 0;
  for (size_t position = 0; position <= format.size(); ++position) {
    if (position == format.size() || format[position] == ';') {
      const std::string_view line = format.substr(start, position - start);
      if (line.back() == ':') {
        writeFields(line);
        out().endLine();
      } else {
        writeLine(line);
      }
      start = position + 1;
    }
  }
}

void InstructionPrinter::writeLine(std::string_view line) {
  const size_t space = line.find(' ');
  out() << '\t';
  writeFields(line.substr(0, space));
  if (space != std::string_view::npos) {
    out() << '\t';
    writeFields(line.substr(space + 1));
  }
  out().endLine();
}

void InstructionPrinter::writeFields(std::string_view text) {
  for (size_t position = 0; position < text.size(); ++position) {
    if (text[position] != '{' || text[++position] == '{') {
      out() << text[position];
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
  return isListing_ ? operand : resolveFrameAddress(code(), operand);
}

}  // namespace passlens
