// Prints IR as text that LLVM 22 reads.
#pragma once

#include <memory>
#include <string>

#include "core/ir/function.h"

namespace passlens {

class InstructionWriter;

std::string printModule(const Module& module);
// The definition alone, without the attribute groups and metadata that it names.
std::string printFunction(const Function& function);
std::string printType(const Module& module, TypeId type);
// With its sigil, as in "@main".
std::string printGlobalName(const Module& module, GlobalId global);

// The pieces of one function, which must not change while this lives. Unnamed values get numbers, and a name that
// several values share gets a suffix on all but the first.
class FunctionPrinter {
 public:
  explicit FunctionPrinter(const Function& function);
  FunctionPrinter(const FunctionPrinter&) = delete;
  FunctionPrinter& operator=(const FunctionPrinter&) = delete;
  ~FunctionPrinter();

  // As in the block's label: no sigil and no colon.
  std::string blockName(BlockId block) const;
  // As in an operand, without the type: "%sum", "@main" or "42".
  std::string valueName(ValueId value) const;
  // On one line, without indentation or debug records.
  std::string instruction(ValueId instruction) const;

 private:
  std::unique_ptr<InstructionWriter> writer_;
};

}  // namespace passlens
