#include "core/transform/inlined_scopes.h"

#include <algorithm>

#include "core/support/bit_set.h"

namespace passlens {
namespace {

// A loop, by the order of the text; or a store and two other accesses, one of which may then go.
bool hasAccessesToSave(const Function& function) {
  BitSet passed;
  uint32_t accesses = 0;
  bool hasStore = false;
  for (const BlockId block : function.blocks()) {
    passed.insert(block);
    for (const BlockId successor : function.successors(block)) {
      if (passed.contains(successor)) {
        return true;
      }
    }
    for (const ValueId instruction : function.instructions(block)) {
      hasStore = hasStore || function.opcode(instruction) == Opcode::Store;
      accesses += function.opcode(instruction) == Opcode::Store || function.opcode(instruction) == Opcode::Load ? 1 : 0;
    }
  }
  return hasStore && accesses > 2;
}

}  // namespace

InlinedScopes::InlinedScopes(Function& caller, Function& callee)
    : FunctionView(caller), callee_(callee), calleeAlias_(callee) {
  findParameters();
}

// A declaration is one more instruction for every later pass to step around, so it is made only where it may pay.
void InlinedScopes::findParameters() {
  constexpr uint32_t kMostParameters = 8;
  const AttributeStore& store = module_.attributes;
  for (uint32_t index = 0; index < callee_.argumentCount() && parameters_.size() < kMostParameters; ++index) {
    const AttributeSetId set = store.ofParameter(callee_.global().attributes, index);
    if (store.has(set, Attribute::NoAlias) && callee_.hasUses(Function::argument(index))) {
      parameters_.push_back({Function::argument(index)});
    }
  }
  if (parameters_.empty() || !hasAccessesToSave(callee_)) {
    parameters_.clear();
    return;
  }
  const auto text = [&](const std::string& name) {
    return module_.metadata.add({.kind = MetadataKind::String, .text = module_.strings.intern(name)});
  };
  const std::string name(callee_.name());
  const MetadataId domain = makeNode({}, text(name));
  for (Parameter& parameter : parameters_) {
    parameter.scope = makeNode(domain, text(name + ": argument " + std::to_string(parameter.argument.index)));
  }
}

// A scope, or without a domain a domain.
MetadataId InlinedScopes::makeNode(MetadataId domain, MetadataId name) {
  const MetadataId node = module_.metadata.add({.distinct = true});
  for (const MetadataId part : {node, domain, name}) {
    if (part) {
      module_.metadata[node].operands.push_back(part);
    }
  }
  return node;
}

MetadataId InlinedScopes::copyScope(MetadataId scope) {
  const auto partOf = [&](MetadataId node, size_t index) {
    const std::vector<MetadataId>& parts = module_.metadata[node].operands;
    return index < parts.size() ? parts[index] : MetadataId();
  };
  const MetadataId domain = scope ? partOf(scope, 1) : MetadataId();
  if (!domain) {
    return {};
  }
  if (!copies_.lookup(domain.index)) {
    const MetadataId copy = makeNode({}, partOf(domain, 1));
    copies_[domain.index] = copy;
  }
  if (!copies_.lookup(scope.index)) {
    scopes_.push_back(makeNode(copies_.lookup(domain.index), partOf(scope, 2)));
    copies_[scope.index] = scopes_.back();
  }
  return copies_.lookup(scope.index);
}

// No id for a list that is malformed.
MetadataId InlinedScopes::copyList(MetadataId list) {
  if (!lists_.lookup(list.index)) {
    std::vector<MetadataId> scopes = module_.metadata[list].operands;
    for (MetadataId& scope : scopes) {
      scope = copyScope(scope);
      if (!scope) {
        return {};
      }
    }
    lists_[list.index] = module_.metadata.add({.operands = std::move(scopes)});
  }
  return lists_.lookup(list.index);
}

void InlinedScopes::append(ValueId copy, StringId kind, std::span<const MetadataId> scopes) {
  if (scopes.empty()) {
    return;
  }
  MetadataStore& metadata = module_.metadata;
  const MetadataId old = metadata.attached(function_[copy].attachments, kind);
  // The bits say which parameters' scopes are added.
  uint32_t added = 1U << 31;
  for (uint32_t index = 0; index < parameters_.size(); ++index) {
    added |= std::ranges::find(scopes, parameters_[index].scope) != scopes.end() ? 1U << index : 0;
  }
  MetadataId& list = lists_[pairKey(added, old.index)];
  if (!list) {
    std::vector<MetadataId> all = old ? metadata[old].operands : std::vector<MetadataId>();
    all.insert(all.end(), scopes.begin(), scopes.end());
    list = metadata.add({.operands = std::move(all)});
  }
  function_[copy].attachments = metadata.withAttachment(function_[copy].attachments, kind, list);
}

void InlinedScopes::addParameterScopes(ValueId original, ValueId copy) {
  const ValueId pointer = callee_.operand(original, is(copy, Opcode::Store) ? 1 : 0);
  const ValueId object = calleeAlias_.locationAt(pointer).object;
  if (!object) {
    return;
  }
  const Opcode kind = callee_.opcode(object);
  const bool isNamed = kind == Opcode::Argument || kind == Opcode::Alloca || module_.asGlobal(object);
  if (!isNamed && kind != Opcode::Load) {
    return;
  }
  SmallVector<MetadataId> own;
  SmallVector<MetadataId> others;
  for (const auto& [argument, scope] : parameters_) {
    if (argument == object) {
      own.push_back(scope);
      if (std::ranges::find(scopes_, scope) == scopes_.end()) {
        scopes_.insert(scopes_.begin(), scope);
      }
    } else if (isNamed || !calleeAlias_.isCaptured(argument)) {
      others.push_back(scope);
    }
  }
  append(copy, knownName("alias.scope"), own);
  append(copy, knownName("noalias"), others);
}

void InlinedScopes::adapt(ValueId original, ValueId copy) {
  MetadataStore& metadata = module_.metadata;
  for (const Attachment& attachment : SmallVector<Attachment>(metadata.attachments(function_[copy].attachments))) {
    if (attachment.kind == knownName("alias.scope") || attachment.kind == knownName("noalias")) {
      const MetadataId list = copyList(attachment.node);
      function_[copy].attachments = metadata.withAttachment(function_[copy].attachments, attachment.kind, list);
    }
  }
  if (function_.intrinsic(copy) == Intrinsic::NoAliasScope && constants_.is(rightOf(copy), ConstantKind::Metadata)) {
    if (const MetadataId list = copyList(constants_.metadataOf(rightOf(copy)))) {
      function_.setOperand(copy, 1, constants_.metadata(list));
      for (const MetadataId scope : metadata[list].operands) {
        isDeclared_[scope.index] = true;
      }
    }
  }
  if (!parameters_.empty() && isSimpleAccess(copy)) {
    addParameterScopes(original, copy);
  }
}

void InlinedScopes::declare(Builder& builder) {
  for (const MetadataId scope : scopes_) {
    if (!isDeclared_.lookup(scope.index)) {
      const MetadataId list = module_.metadata.add({.operands = {scope}});
      builder.intrinsic(Intrinsic::NoAliasScope, kVoid, {constants_.metadata(list)});
    }
  }
}

}  // namespace passlens
