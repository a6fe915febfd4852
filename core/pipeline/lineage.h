// What ties one function's assembly to the input, instruction by instruction. See `Lineage` in wasm/api/types.ts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/ir/provenance.h"
#include "core/pipeline/json_writer.h"

namespace passlens {

class Function;
class Target;
struct Assembly;

class Lineage {
 public:
  // Takes the function as it was read.
  explicit Lineage(const Function& function);

  // Adds the instructions that have come from other functions since the last call.
  void noteArrivals(const Function& function);
  void noteStep(const Derivations& derivations);
  void noteAssembly(const Assembly& assembly, const Target& target, std::span<const OmittedInstruction> omissions);
  void write(JsonWriter& json) const;

 private:
  struct Source {
    uint32_t serial;
    uint32_t line;
  };

  uint32_t placeOfHelp(const std::string& text);

  // The function's own lines.
  uint32_t firstLine_;
  uint32_t lastLine_;
  uint32_t knownSerials_;
  std::vector<Source> sources_;
  std::vector<Derivations> steps_;
  std::vector<OmittedInstruction> omissions_;
  std::vector<uint32_t> outputSerials_;
  std::vector<uint32_t> outputHelp_;
  std::vector<std::string> help_{""};
};

}  // namespace passlens
