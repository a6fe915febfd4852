// Alias scopes for one inlined copy of a function. A scope speaks of one run of the code that declares it, so the copy
// gets scopes of its own; and what the callee's `noalias` parameters promised is said again with new ones.
#pragma once

#include "core/analysis/alias.h"
#include "core/ir/builder.h"

namespace passlens {

class InlinedScopes : FunctionView {
 public:
  InlinedScopes(Function& caller, Function& callee);

  // For each instruction, once its copy has operands.
  void adapt(ValueId original, ValueId copy);
  // Declares the scopes that no copied instruction does. The builder stands where the copy starts.
  void declare(Builder& builder);

 private:
  struct Parameter {
    ValueId argument;
    MetadataId scope;
  };

  void findParameters();
  MetadataId makeNode(MetadataId domain, MetadataId name);
  MetadataId copyScope(MetadataId scope);
  MetadataId copyList(MetadataId list);
  void append(ValueId copy, StringId kind, std::span<const MetadataId> scopes);
  void addParameterScopes(ValueId original, ValueId copy);

  Function& callee_;
  AliasAnalysis calleeAlias_;
  SmallVector<Parameter> parameters_;
  // Of scopes, domains and lists.
  IntegerMap<MetadataId> copies_;
  IntegerMap<MetadataId> lists_;
  // Those that some copy is in, the parameters' first.
  std::vector<MetadataId> scopes_;
  IntegerMap<bool> isDeclared_;
};

}  // namespace passlens
