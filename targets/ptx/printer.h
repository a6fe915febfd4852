// Writes PTX: instructions and functions in printer.cpp, and the module's declarations and data in data_printer.cpp.
#pragma once

#include "core/machine/emit/source_files.h"
#include "core/support/bit_set.h"
#include "targets/ptx/calling_convention.h"

namespace passlens::ptx {

// What `readField` gives for `$$`, and for `${:uid}`.
constexpr uint32_t kLiteralDollar = 1U << 30;
constexpr uint32_t kUniqueNumber = kLiteralDollar + 1;

// Steps past the field whose `$` is at `place`, and gives its operand's number. Nothing, if it is malformed.
std::optional<uint32_t> readField(std::string_view spelling, size_t& place);

class Printer {
 public:
  Printer(Module& module, const Kernels& kernels) : module_(module), kernels_(kernels), sourceFiles_(module) {}

  // Registers and blocks show by name, and nothing is noted for the module's text.
  void list(const MachineFunction& code, const MachineInstruction& instruction, AssemblyText& out);
  void writeFunction(MachineFunction& code, AssemblyText& out);
  // All that must stand before the functions, and after them.
  void writeSurroundings(uint32_t gpu, bool withData, AssemblyText& opening, AssemblyText& closing);

 private:
  void writeHeading(GlobalId function, bool isDefinition);
  void declareRegisters();
  void writeBlock(MachineFunction& code, BlockId block, BlockId next);
  void writeBranch(const MachineInstruction& instruction, std::span<const Operand> edges, BlockId next);
  void writeInstruction(const MachineInstruction& instruction);
  void writeSpelling(const MachineInstruction& instruction);
  void writeAccess(const MachineInstruction& instruction);
  void writeOperands(std::span<const Operand> operands);
  void writeOperand(const Operand& operand);
  void writeImmediate(const Operand& operand);
  void writeSymbol(GlobalId global);
  void endStatement();

  void writeLinkage(GlobalId global, bool isDefined);
  void writeVariables(bool withData);
  void writeVariable(GlobalId variable);
  void writeAliases(AssemblyText& closing);

  Module& module_;
  const Kernels& kernels_;
  SourceFiles sourceFiles_;
  AssemblyText* out_ = nullptr;
  const MachineFunction* code_ = nullptr;
  bool isListing_ = false;
  MetadataId location_;
  // Each register's number within its kind.
  IdVector<Register, uint32_t> numbers_;
  BitSet labelled_;
  BitSet referenced_;
  BitSet defined_;
};

}  // namespace passlens::ptx
