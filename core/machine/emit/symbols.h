// How the module's globals are spelled in assembly, and the tables that its functions refer to.
//
// A name is never trusted to be one token. A local global with an awkward name gets a plain one. An external one is
// quoted in directives, and code refers to it through an alias, since no quoting hides a name like `rax` from an
// assembler that reads Intel syntax.
#pragma once

#include "core/machine/emit/assembly_text.h"
#include "core/machine/emit/source_files.h"
#include "core/machine/ir/target.h"
#include "core/support/bit_set.h"

namespace passlens {

class InstructionPrinter;

// A section's or a group's name, in quotes if it needs them.
void writeName(AssemblyText& out, std::string_view name);

class Symbols {
 public:
  Symbols(Module& module, const Target& target, const InstructionPrinter& printer);

  // For labels and directives.
  const std::string& definitionOf(GlobalId global) { return spell(global).definition; }
  // Such a name cannot stand in an expression, and its alias cannot name a common symbol.
  bool isQuoted(GlobalId global) { return !spell(global).alias.empty(); }
  // A label that the loader cannot bind to another object's definition; empty where the name itself will do.
  const std::string& localLabelOf(GlobalId global) { return spell(global).localLabel; }
  void writeLabels(AssemblyText& out, GlobalId global);
  // For operands: a global's or a block's address.
  void writeOperand(AssemblyText& out, ValueId address);
  // The same for data.
  void writeReference(AssemblyText& out, ValueId address);
  void writePoolLabel(AssemblyText& out, ValueId constant);
  // A word that holds a global's address, for tables that must not be relocated themselves.
  void writeIndirection(AssemblyText& out, ValueId address);

  // Its binding, its visibility and, if one is given, its type.
  void writeLinkage(AssemblyText& out, GlobalId global, std::string_view type);
  // The aliases and source files, which must stand before all code.
  void writePreamble(AssemblyText& out);

  std::span<const ValueId> pool() const { return pool_; }
  std::span<const ValueId> indirections() const { return indirections_; }

  SourceFiles sourceFiles;

 private:
  struct Spelling {
    std::string definition;
    // Empty where it is the same.
    std::string alias;
    std::string localLabel;
  };

  const Spelling& spell(GlobalId global);

  Module& module_;
  const Target& target_;
  const InstructionPrinter& printer_;
  bool isForSharedLibrary_;
  IdVector<GlobalId, Spelling> spellings_;
  std::vector<ValueId> pool_;
  IntegerMap<uint32_t> poolNumbers_;
  std::vector<ValueId> indirections_;
  BitSet hasIndirection_;
};

}  // namespace passlens
