// How the module's globals are spelled in assembly, and the tables that its functions refer to.
//
// A name is never trusted to be one token. A local global with an awkward name gets a plain one. An external one is
// quoted in directives, and code refers to it through an alias, since no quoting hides a name like `rax` from an
// assembler that reads Intel syntax.
#pragma once

#include "core/machine/emit/assembly_text.h"
#include "core/machine/emit/source_files.h"
#include "core/machine/target.h"
#include "core/support/bit_set.h"

namespace passlens {

class InstructionPrinter;

class Symbols {
 public:
  Symbols(Module& module, const Target& target, const InstructionPrinter& printer)
      : sourceFiles(module), module_(module), target_(target), printer_(printer) {}

  // For labels and directives.
  const std::string& definitionOf(GlobalId global) { return spell(global).definition; }
  // Such a name cannot stand in an expression, and its alias cannot name a common symbol.
  bool isQuoted(GlobalId global) { return !spell(global).alias.empty(); }
  // For operands and data: a global's or a block's address.
  void writeReference(AssemblyText& out, ValueId address);
  void writePoolLabel(AssemblyText& out, ValueId constant);
  // A word that holds a global's address, for tables that must not be relocated themselves.
  void writeIndirection(AssemblyText& out, ValueId address);

  // Switches to a global's section: its own, or `standard`, with the global's comdat group.
  void writeSection(AssemblyText& out, GlobalId global, std::string_view standard, std::string_view flags,
                    std::string_view type = "progbits");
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
  };

  const Spelling& spell(GlobalId global);

  Module& module_;
  const Target& target_;
  const InstructionPrinter& printer_;
  IdVector<GlobalId, Spelling> spellings_;
  std::vector<ValueId> pool_;
  IntegerMap<uint32_t> poolNumbers_;
  std::vector<ValueId> indirections_;
  BitSet hasIndirection_;
};

}  // namespace passlens
