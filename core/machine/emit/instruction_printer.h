// Prints an instruction from its opcode's format. A target says how operands look and what its own fields mean.
#pragma once

#include "core/machine/emit/symbols.h"

namespace passlens {

class InstructionPrinter {
 public:
  InstructionPrinter() = default;
  InstructionPrinter(const InstructionPrinter&) = delete;
  InstructionPrinter& operator=(const InstructionPrinter&) = delete;
  virtual ~InstructionPrinter() = default;

  // As a listing, the code need not be finished: blocks, frame objects and virtual registers show by name.
  void startFunction(const MachineFunction& code, Symbols& symbols, AssemblyText& out, bool isListing);
  // Has a listing of finished code give its addresses as the assembly does.
  void resolveAddresses() { namesSlots_ = false; }
  void print(const MachineInstruction& instruction);
  void writeLabel(BlockId block);
  void writeTableLabel(const MachineInstruction& instruction);

  // The directives that open a file whose code needs at most this processor, and those that close it.
  virtual void writeHeader(AssemblyText& out, const Module& module, const Cpu& cpu) const = 0;
  virtual void writeFooter(AssemblyText& /*out*/, const Module& /*module*/) const {}
  // The assembler would not read this name as a symbol.
  virtual bool isReserved(std::string_view name) const = 0;

  // Those that go before and after inline assembly, if its dialect is not the file's.
  virtual std::pair<std::string_view, std::string_view> dialectDirectives(bool /*isIntel*/) const { return {}; }

 protected:
  // Prints the instruction, usually by `writeLines` on a format.
  virtual void writeInstruction(std::string_view format) = 0;
  virtual void writeOperand(const Operand& operand, std::string_view letters) = 0;
  virtual void writeField(std::string_view letters) = 0;
  // One line of a format: a mnemonic, a space, and operands.
  virtual void writeLine(std::string_view line);

  // Tells the linker which defences all of the file's code has. Each module flag that is set gives a bit, lowest first.
  static void writePropertyNote(AssemblyText& out, const Module& module, uint32_t property,
                                std::initializer_list<std::string_view> flags);
  void writeLines(std::string_view format);
  // Text with fields in braces; "{{" is a brace.
  void writeFields(std::string_view text, char firstSpace = ' ');
  // What looks the same on every target: a virtual register, a block, a symbol or a frame object in a listing.
  void writeName(const Operand& operand);
  void writeIndirection(const Operand& symbol) { symbols_->writeIndirection(out(), ValueId(symbol.id)); }
  // An address's index does not count.
  const Operand& operand(uint32_t number) const;
  // Null if the address has none.
  const Operand* indexOf(const Operand& base) const;
  // A frame operand as a register and displacement; in a listing, as it is.
  Operand resolve(const Operand& operand) const;

  const MachineFunction& code() const { return *code_; }
  const MachineInstruction& instruction() const { return *instruction_; }
  AssemblyText& out() const { return *out_; }
  // Addresses are written as they were selected, whether or not an instruction can reach so far.
  bool namesSlots() const { return namesSlots_; }

 private:
  void writeInlineAssembly();
  void writeAssemblyOperand(const Operand& operand, char modifier);

  const MachineFunction* code_ = nullptr;
  const MachineInstruction* instruction_ = nullptr;
  Symbols* symbols_ = nullptr;
  AssemblyText* out_ = nullptr;
  bool isListing_ = false;
  bool namesSlots_ = false;
};

}  // namespace passlens
