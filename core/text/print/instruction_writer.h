// Writes instructions, debug records and whole functions.
#pragma once

#include "core/text/print/text_writer.h"

namespace passlens {

class InstructionWriter : public TextWriter {
 public:
  using TextWriter::TextWriter;

  void enter(const Function& function) { function_ = &function; }
  const Function& function() const { return *function_; }
  void writeValue(ValueId value);
  // A switch has a line for each case, unless `oneLine`.
  void writeInstruction(ValueId instruction, bool oneLine);
  // `body` is null for a declaration.
  void writeFunction(GlobalId global, const Function* body);

 protected:
  void writeLinkageAndVisibility(const Global& global);
  void writePlacement(const Global& global, std::string_view separator);

 private:
  void writeTypedValue(ValueId value);
  // The operands from `first` up to `last`, with commas between.
  void writeOperands(ValueId instruction, uint32_t first, uint32_t last);
  void writeOrdinary(ValueId instruction);
  void writeAccessTail(ValueId instruction);
  void writeCall(ValueId call);
  void writeSwitch(ValueId instruction, bool oneLine);
  void writePhi(ValueId phi);
  void writeAlloca(ValueId instruction);
  void writeExceptionHandling(ValueId instruction);
  void writeDebugValue(ValueId value);
  void writeDebugRecord(const DebugRecord& record);
  void writeParameters(const Global& global, const Function* body);
  void writeBlocks();

  const Function* function_ = nullptr;
};

}  // namespace passlens
