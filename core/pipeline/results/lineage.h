// Gathers what ties one function's assembly to the input, instruction by instruction.
#pragma once

#include "core/ir/function.h"
#include "schema_results.h"

namespace passlens {

class Target;
struct Assembly;

class LineageRecorder {
 public:
  // Takes the function as it was read.
  LineageRecorder(const Function& function, api::Lineage& lineage);

  // Adds the instructions that have come from other functions since the last call.
  void noteArrivals(const Function& function);
  void noteStep(const Derivations& derivations);
  void noteAssembly(const Assembly& assembly, const Target& target, std::span<const OmittedInstruction> omissions);

 private:
  void addSource(const Function& function, ValueId instruction);
  void addOrigin(const Module& module, uint32_t line, MetadataId location);
  uint32_t placeOfHelp(const std::string& text);

  api::Lineage& lineage_;
  // The function's own lines.
  uint32_t firstLine_;
  uint32_t lastLine_;
  uint32_t knownSerials_;
};

}  // namespace passlens
