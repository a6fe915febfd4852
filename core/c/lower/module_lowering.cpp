#include "core/c/lower/module_lowering.h"

#include <algorithm>

#include "core/c/lower/function_lowering.h"
#include "core/support/sort.h"

namespace passlens::c {
namespace {

bool isAlias(const Symbol& symbol) {
  return symbol.has(Attribute::Alias) && !symbol.has(Attribute::WeakReference);
}

uint32_t addressSpaceOf(const Symbol& symbol) {
  if (symbol.isFunction()) {
    return 0;
  }
  return symbol.has(Attribute::Shared)     ? 3
         : symbol.has(Attribute::Constant) ? 4
         : symbol.has(Attribute::Device)   ? 1
                                           : 0;
}

bool isRoot(const Symbol& symbol) {
  const bool isKept = symbol.has(Attribute::Used) || symbol.has(Attribute::Constructor) ||
                      symbol.has(Attribute::Destructor) || symbol.has(Attribute::Global);
  const bool isExported = symbol.linkage == Linkage::External && (!symbol.isInline || symbol.isExportedInline);
  const bool isOfHost = symbol.has(Attribute::Host) && !symbol.isFunction();
  return (symbol.isDefined || isAlias(symbol)) && (isKept || isExported) && !isOfHost &&
         !symbol.has(Attribute::WeakReference);
}

}  // namespace

std::string_view ModuleLowering::linkNameOf(const Symbol& symbol) {
  if (symbol.has(Attribute::WeakReference) && !symbol.attributes.referent.empty()) {
    return symbol.attributes.referent;
  }
  if (!symbol.linkName.empty()) {
    return symbol.linkName;
  }
  if (symbol.isMangled || (symbol.owner != nullptr && program.isCuda())) {
    return program.arena.keep(mangle(symbol));
  }
  return symbol.owner != nullptr ? program.arena.fill("{}.{}", {symbol.owner->name, symbol.name}) : symbol.name;
}

Symbol*& ModuleLowering::ownerOf(std::string_view linkName) {
  return owners_.grownTo(names_.intern(linkName));
}

std::string_view ModuleLowering::uniqueName(std::string_view hint) {
  std::string_view name = hint;
  while (names_.find(name)) {
    name = program.arena.fill("{}.{}", {hint, ++suffixCount_});
  }
  names_.intern(name);
  return spellName(program.arena, '@', name);
}

std::string_view ModuleLowering::addressOf(Symbol* symbol) {
  if (symbol->isWanted) {
    return symbol->address;
  }
  symbol->isWanted = true;
  const std::string_view name = linkNameOf(*symbol);
  // An asm label or a builtin may be another name for what the unit has already.
  if (symbol->linkage != Linkage::None) {
    Symbol*& owner = ownerOf(name);
    if (owner != nullptr && owner != symbol) {
      return symbol->address = addressOf(owner);
    }
    owner = symbol;
  }
  wanted_.push_back(symbol);
  symbol->linkName = symbol->linkage == Linkage::None ? uniqueName(name) : spellName(program.arena, '@', name);
  const uint32_t space = addressSpaceOf(*symbol);
  return symbol->address =
             space == 0 ? symbol->linkName
                        : program.arena.fill("addrspacecast (ptr addrspace({}) {} to ptr)", {space, symbol->linkName});
}

Symbol* ModuleLowering::libraryFunction(std::string_view name, const Type* type) {
  Symbol* known = ownerOf(name);
  return known != nullptr
             ? known
             : program.arena.make<Symbol>(
                   {.kind = SymbolKind::Function, .linkage = Linkage::External, .name = name, .type = type});
}

std::string_view ModuleLowering::declareIntrinsic(std::string_view name, std::string_view result,
                                                  std::span<const Value> arguments) {
  if (!names_.find(name)) {
    names_.intern(name);
    std::string list;
    for (const Value& argument : arguments) {
      appendFilled(list, "{}{}",
                   {list.empty() ? "" : ", ", argument.type.starts_with("ptr align") ? "ptr" : argument.type});
    }
    declarations_.add({}, "declare {} {}({})", {result, spellName(program.arena, '@', name), list});
  }
  return spellName(program.arena, '@', name);
}

uint32_t ModuleLowering::alignmentOf(const Symbol& variable) const {
  const Type* type = variable.type;
  const uint32_t large = program.types.model().largeArrayBytes;
  if (variable.attributes.alignment != 0) {
    return variable.attributes.alignment;
  }
  const bool isLarge = type->isArray() && variable.isDefined && (type->size() >= large || type->hasVariableSize()) &&
                       !variable.has(Attribute::Section);
  return std::max(type->alignment(), isLarge ? large : 0);
}

void ModuleLowering::writeVariable(Symbol& variable) {
  const Type* type = variable.type;
  const bool isDefined = variable.isDefined && !variable.has(Attribute::WeakReference);
  const uint32_t space = addressSpaceOf(variable);
  std::string words = linkageOf(variable);
  if (variable.isThreadLocal) {
    std::string model(variable.attributes.variant);
    std::erase(model, '-');
    words += model.empty() || model == "globaldynamic" ? "thread_local " : filled("thread_local({}) ", {model});
  }
  if (space != 0) {
    // The host may write these before a launch.
    const bool isOpenToHost = space != 3 && isDefined && !type->has(kConst) && variable.linkage != Linkage::None;
    appendFilled(words, "addrspace({}) {}", {space, isOpenToHost ? "externally_initialized " : ""});
  }
  const bool isConstant =
      (type->has(kConst) && !type->has(kVolatile) && !variable.has(Attribute::Common) && space != 3) || space == 4;
  const std::string_view declared = type->isRecord() && !type->isComplete() ? "i8" : ir.inMemory(type);
  Value value = isDefined ? constantFor(variable.initializer, type) : Value{{declared, ""}};
  value.text = space == 3 && isDefined ? "undef" : value.text;
  const std::string_view section = variable.attributes.section;
  variables_.add(program.spanOf(at(variable.token)), "{} = {}{} {}{}, align {}",
                 {variable.linkName, words, isConstant ? "constant" : "global", value,
                  section.empty() ? "" : filled(", section \"{}\"", {escapeBytes(section)}), alignmentOf(variable)});
}

void ModuleLowering::writeAlias(Symbol& alias) {
  Symbol* target = ownerOf(alias.attributes.referent);
  if (target == nullptr || target == &alias || !(target->isDefined || isAlias(*target))) {
    program.error(at(alias.token), "'{}' is an alias of '{}', which this file does not define",
                  {alias.name, alias.attributes.referent});
    return;
  }
  alias.isDefined = true;
  variables_.add(program.spanOf(at(alias.token)), "{} = {}{}alias {}, ptr {}",
                 {alias.linkName, linkageOf(alias), alias.isThreadLocal ? "thread_local " : "",
                  alias.isFunction() ? "void ()" : ir.inMemory(alias.type), addressOf(target)});
}

void ModuleLowering::write(Symbol& symbol, Writer& writer) {
  if (isAlias(symbol)) {
    writeAlias(symbol);
  } else if (!symbol.isFunction()) {
    writeVariable(symbol);
  } else if (symbol.body != nullptr) {
    functions_.push_back({symbol.token, FunctionLowering(*this, writer, symbol).lower()});
  } else {
    // A struct that is never completed cannot be passed, so such a function is only ever pointed at.
    const Type* type = symbol.type;
    if (!std::ranges::all_of(type->parameters, &Type::isComplete) ||
        (!type->base->isVoid() && !type->base->isComplete())) {
      type = program.types.function(program.types.of(Basic::Void), {}, false, false);
    }
    const Signature signature = classify(type);
    declarations_.add(program.spanOf(at(symbol.token)), "declare {}{} {}({}){}",
                      {linkageOf(symbol), resultType(signature, type->base), symbol.linkName,
                       parameterList(signature, type, true), functionAttributes(symbol, signature)});
  }
}

void ModuleLowering::writeSpecialLists() {
  constexpr std::pair<Attribute, const char*> kLists[] = {{Attribute::Constructor, "global_ctors"},
                                                          {Attribute::Destructor, "global_dtors"},
                                                          {Attribute::Used, "compiler.used"}};
  for (const auto& [attribute, name] : kLists) {
    const bool isPlain = attribute == Attribute::Used;
    const char* type = isPlain ? "ptr" : "{ i32, ptr, ptr }";
    std::string entries;
    uint32_t count = 0;
    for (const Symbol* symbol : wanted_) {
      if (symbol->has(attribute) && symbol->isDefined) {
        const uint32_t priority = symbol->attributes.priority != 0 ? symbol->attributes.priority : UINT16_MAX;
        appendFilled(entries, "{}{} {}",
                     {count++ == 0 ? "" : ", ", type,
                      isPlain ? std::string(symbol->address)
                              : filled("{ i32 {}, ptr {}, ptr null }", {priority, symbol->address})});
      }
    }
    if (count != 0) {
      variables_.add({}, "@llvm.{} = appending global [{} x {}] [{}]{}",
                     {name, count, type, entries, isPlain ? ", section \"llvm.metadata\"" : ""});
    }
  }
}

Lines ModuleLowering::lower(std::string_view path) {
  for (Symbol* symbol : program.unit.globals) {
    if ((symbol->isDefined || isAlias(*symbol)) && symbol->linkage != Linkage::None &&
        !symbol->has(Attribute::WeakReference) &&
        (symbol->isUsed || !symbol->isMangled || symbol->linkage == Linkage::External)) {
      Symbol*& owner = ownerOf(linkNameOf(*symbol));
      if (owner != nullptr && isRoot(*owner) && isRoot(*symbol) && !program.isInSystemHeader(owner->token)) {
        program.error(at(symbol->token), "the symbol '{}' is defined twice", {linkNameOf(*symbol)});
      }
      owner = symbol;
    }
  }
  for (Symbol* symbol : program.unit.globals) {
    if (isRoot(*symbol)) {
      addressOf(symbol);
    }
  }
  Writer writer(program.arena);
  // The list grows as it is worked through.
  for (uint32_t next = 0; next != wanted_.size(); ++next) {
    write(*wanted_[next], writer);
  }
  writeSpecialLists();

  const DataModel& model = program.types.model();
  Lines module;
  module.add({}, "source_filename = \"{}\"", {escapeBytes(path)});
  module.add({}, "target datalayout = \"{}\"", {model.dataLayout});
  module.add({}, "target triple = \"{}\"", {model.triple});
  for (const std::string_view text : program.unit.assembly) {
    module.add({}, "module asm \"{}\"", {escapeBytes(text)});
  }
  module.append(ir.definitions);
  module.append(variables_);
  List<uint64_t> order;
  for (const Chunk& chunk : functions_) {
    order.push_back(pairKey(chunk.token, order.size()));
  }
  sortStably(order);
  for (const uint64_t key : order) {
    module.add({}, "");
    module.append(functions_[static_cast<uint32_t>(key)].lines);
  }
  module.append(declarations_);
  if (!abi.isGpu) {
    module.add({}, "!llvm.module.flags = !{!{}, !{}}",
               {metadata.node("i32 8, !\"PIC Level\", i32 2"), metadata.node("i32 7, !\"PIE Level\", i32 2")});
  }
  module.append(metadata.lines);
  return module;
}

}  // namespace passlens::c
