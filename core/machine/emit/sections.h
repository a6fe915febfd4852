// Which ELF section each global goes in, and with what flags, type and group.
#pragma once

#include "core/machine/emit/symbols.h"

namespace passlens {

class Sections {
 public:
  Sections(const Module& module, const Target& target, Symbols& symbols, const CompileOptions& options);

  void enterFunction(AssemblyText& out, GlobalId function);
  void enterVariable(AssemblyText& out, GlobalId variable);
  // For a list of constructors or destructors. The entry is dropped whenever `key`, if there is one, is.
  void enterCallList(AssemblyText& out, std::string_view list, uint64_t priority, GlobalId key);
  // For a table of the current function's, in that function's group. `.popsection` ends it.
  void pushTable(AssemblyText& out, std::string_view standard, GlobalId function);
  // For a word that holds an address; it must not keep any other alive.
  void enterIndirection(AssemblyText& out, GlobalId target);

 private:
  struct Section {
    std::string name;
    std::string flags;
    std::string_view type = "progbits";
    // The assembler would otherwise join it with others of its name.
    bool isUnique = false;
  };

  bool hasAddresses(ValueId constant) const;
  bool isWritten(const Global& variable) const { return !variable.isConstant || hasAddresses(variable.initializer); }
  std::string_view statedName(GlobalId global, std::string_view attribute) const;
  Section namedSection(std::string_view name, GlobalId variable);
  GlobalId associateOf(GlobalId global) const;
  bool standsAlone(GlobalId global) const;
  std::string ownName(std::string_view standard, GlobalId global) const;
  void enter(AssemblyText& out, GlobalId global, Section section, bool isNamed);
  void write(AssemblyText& out, const Section& section, ComdatId comdat, GlobalId associate = {});

  const Module& module_;
  const Target& target_;
  Symbols& symbols_;
  const CompileOptions& options_;
  // The members of `llvm.used`, which even the linker must keep.
  BitSet retained_;
  // The names of sections that hold a variable which is written; found when a named one is first met.
  std::optional<BitSet> writtenSections_;
  std::string currentIndirections_;
};

}  // namespace passlens
