// Declaring names, and holding each declaration of a thing to the earlier ones.
#include <algorithm>

#include "core/c/check/checker.h"
#include "core/c/tree/constants.h"

namespace passlens::c {
namespace {

bool haveSameParameters(const Type* first, const Type* second) {
  return std::ranges::equal(first->parameters, second->parameters, areAlike);
}

bool isOnDevice(const Attributes& attributes) {
  return attributes.has(Attribute::Device) || attributes.has(Attribute::Shared) || attributes.has(Attribute::Constant);
}

}  // namespace

void Checker::reportRedefinition(const Declaration& declaration, const Symbol* previous, std::string_view pattern) {
  program_.error(at(declaration.token), pattern, {previous->name});
  program_.note(previous->token,
                previous->isImplicit ? "it was called here, before any declaration" : "the earlier one is here");
}

void Checker::redeclare(Symbol* symbol, const Declaration& declaration) {
  const Type* type = declaration.type;
  const bool isFunction = type->isFunction();
  // An old-style definition may follow a prototype whose types are not promoted, and a guess gives way to the truth.
  const bool isOldDefinition = isFunction && symbol->isFunction() && !type->hasPrototype && declaration.isDefinition &&
                               areAlike(type->base, symbol->type->base);
  const bool wasGuessed = symbol->isImplicit && isFunction && (type->base->isVoid() || symbol->type->hasPrototype);
  if (wasGuessed) {
    symbol->type = type;
    symbol->builtin = nullptr;
  } else if (areCompatible(symbol->type, type)) {
    symbol->type = types_.composite(symbol->type, type);
  } else if (!isOldDefinition) {
    program_.error(at(declaration.token), "'{}' is declared as {} here, but as {} before",
                   {symbol->name, quote(type), quote(symbol->type)});
    program_.note(symbol->token,
                  symbol->isImplicit ? "it was called here, before any declaration" : "the earlier one is here");
    symbol->type = type;
    symbol->kind = isFunction ? SymbolKind::Function : SymbolKind::Variable;
    return;
  }
  if (declaration.storage == Storage::Static && symbol->linkage == Linkage::External) {
    if (!symbol->isImplicit && !(symbol->isInline && symbol->has(Attribute::GnuInline))) {
      reportRedefinition(declaration, symbol, "'{}' is static here, but was not before");
    }
    symbol->linkage = Linkage::Internal;
  }
  const bool mayReplace = symbol->isInline && symbol->has(Attribute::GnuInline) && !symbol->isExportedInline;
  if (declaration.isDefinition && (isFunction ? symbol->isDefined && !mayReplace : symbol->initializer != nullptr)) {
    reportRedefinition(declaration, symbol, "'{}' is defined twice");
  }
  symbol->isImplicit = false;
}

Symbol* Checker::declareLinked(const Declaration& declaration, Symbol* visible) {
  const Type* type = declaration.type;
  const bool overloads =
      type->isFunction() && (program_.isCuda() || declaration.attributes.has(Attribute::Overloadable));
  Symbol** link = &scopes.linked(declaration.name);
  for (uint32_t count = 0;
       overloads && *link != nullptr && (*link)->isFunction() && !haveSameParameters((*link)->type, type); ++count) {
    link = &(*link)->nextOverload;
    if (count == kMostNesting) {
      program_.stopAtLimit(at(declaration.token), "this function has more than {} overloads", {kMostNesting});
    }
  }
  if (visible != nullptr && visible->linkage == Linkage::None && !visible->type->isError()) {
    reportRedefinition(declaration, visible, "'{}' is already declared here as something else");
  }
  // A program's own version of one of CUDA's functions takes its place.
  const bool replaces = *link != nullptr && program_.isCuda() && declaration.isDefinition &&
                        program_.isInSystemHeader((*link)->token) && !program_.isInSystemHeader(declaration.token);
  if (*link != nullptr && !replaces) {
    redeclare(*link, declaration);
    return *link;
  }
  Symbol* symbol = newSymbol(type->isFunction() ? SymbolKind::Function : SymbolKind::Variable,
                             program_.textOf(declaration.token), type, declaration.token);
  const bool isHidden = program_.isCuda() && type->has(kConst) && declaration.storage != Storage::Extern &&
                        !isOnDevice(declaration.attributes);
  symbol->linkage = declaration.storage == Storage::Static || declaration.isConstexpr || isHidden ? Linkage::Internal
                                                                                                  : Linkage::External;
  symbol->isStatic = !type->isFunction();
  symbol->isMangled = overloads && !declaration.hasCLinkage;
  symbol->nextOverload = replaces && type->isFunction() ? (*link)->nextOverload : nullptr;
  program_.unit.globals.push_back(symbol);
  return *link = symbol;
}

Symbol* Checker::declare(const Declaration& declaration) {
  const Type* type = declaration.type;
  const Storage storage = declaration.storage;
  const TokenRange range = at(declaration.token);
  const bool isAtFile = scopes.isAtFile();
  const bool isTypedef = storage == Storage::Typedef;
  const bool isLinked = !isTypedef && (isAtFile || type->isFunction() || storage == Storage::Extern);
  Symbol* visible = scopes.innermostSymbol(declaration.name);
  if (type->isVariablyModified() && (isAtFile || (storage == Storage::Static && type->hasVariableSize()) || isLinked) &&
      !type->isFunction()) {
    program_.error(range, "the length of an array that is not a local variable must be a constant");
    type = types_.error();
  }
  Symbol* symbol = nullptr;
  if (isLinked && !type->isError()) {
    symbol = declareLinked(declaration, visible);
    symbol->isDefined |=
        type->isFunction() ? declaration.isDefinition : storage != Storage::Extern || declaration.isDefinition;
    if (program_.isCuda() && !type->isFunction() && !isOnDevice(declaration.attributes)) {
      symbol->attributes.set(Attribute::Host);
    }
  } else {
    const bool repeatsTypedef =
        visible != nullptr && isTypedef && visible->kind == SymbolKind::Typedef && areCompatible(visible->type, type);
    if (visible != nullptr && !repeatsTypedef && !visible->type->isError()) {
      reportRedefinition(declaration, visible, "'{}' is declared twice in one scope");
    }
    symbol = newSymbol(isTypedef ? SymbolKind::Typedef : SymbolKind::Variable, program_.textOf(declaration.token), type,
                       declaration.token);
    symbol->isDefined = true;
    symbol->isRegister = storage == Storage::Register;
    symbol->isStatic = !isTypedef && (storage == Storage::Static || declaration.attributes.has(Attribute::Shared) ||
                                      function == nullptr);
    if (symbol->isStatic) {
      symbol->owner = function;
      program_.unit.globals.push_back(symbol);
    }
  }
  symbol->attributes.merge(declaration.attributes);
  symbol->isThreadLocal |= declaration.isThreadLocal;
  symbol->linkName = declaration.linkName.empty() ? symbol->linkName : declaration.linkName;
  symbol->defaults = declaration.defaults.empty() ? symbol->defaults : declaration.defaults;
  if (symbol->isFunction() && isAtFile) {
    symbol->isInline |= declaration.isInline;
    const bool isExtern = storage == Storage::Extern;
    // In GNU's older rules, `extern` means the opposite.
    symbol->isExportedInline |= symbol->has(Attribute::GnuInline)
                                    ? declaration.isDefinition && !(declaration.isInline && isExtern)
                                    : !program_.isCuda() && (!declaration.isInline || isExtern);
  }
  if (isTypedef) {
    if (type->tag != nullptr && type->tag->name.empty()) {
      type->tag->name = symbol->name;
    }
    if (type->isUnion() && declaration.attributes.has(Attribute::TransparentUnion)) {
      type->tag->isTransparent = true;
    }
    const uint32_t alignment =
        std::max(declaration.attributes.alignment, visible != nullptr ? visible->type->askedAlignment : 0);
    symbol->type = type->isError() ? type : types_.aliased(type, symbol->name, alignment);
  } else if (symbol->isAutomatic() && declaration.isThreadLocal) {
    program_.error(range, "a thread-local variable in a function must be static");
  } else if (isAtFile && storage == Storage::Register) {
    program_.refuse(range, "a global register variable is not supported");
  } else if (symbol->has(Attribute::Global) && symbol->isFunction() && !type->base->isVoid()) {
    program_.error(range, "a kernel must return 'void'");
  }
  if (declaration.isDefinition) {
    symbol->token = declaration.token;
  }
  const bool isOverload = isLinked && symbol->isFunction() && scopes.linked(declaration.name) != nullptr;
  scopes.bind(declaration.name, isOverload ? scopes.linked(declaration.name) : symbol);
  return symbol;
}

Symbol* Checker::declareParameter(const Declaration& declaration) {
  const Type* type = declaration.type;
  if (type->isArray() || type->isFunction()) {
    type = types_.pointerTo(type->isArray() ? type->base : type);
  }
  Symbol* parameter = newSymbol(SymbolKind::Variable, declaration.name ? program_.textOf(declaration.token) : "", type,
                                declaration.token);
  parameter->isParameter = true;
  parameter->isWritten = true;
  parameter->wasArrayParameter = declaration.type->isArray() && declaration.type->unqualified->alias.empty();
  parameter->attributes = declaration.attributes;
  if (declaration.name) {
    if (const Symbol* other = scopes.innermostSymbol(declaration.name)) {
      reportRedefinition(declaration, other, "there are two parameters named '{}'");
    }
    scopes.bind(declaration.name, parameter);
  }
  return parameter;
}

void Checker::declareEnumerator(uint32_t token, Expression* value) {
  const Declaration declaration{.name = program_.token(token).text, .token = token};
  if (const Symbol* other = scopes.innermostSymbol(declaration.name)) {
    reportRedefinition(declaration, other, "'{}' is declared twice in one scope");
  }
  Symbol* enumerator = newSymbol(SymbolKind::Enumerator, program_.textOf(token), value->type, token);
  enumerator->value = value;
  scopes.bind(declaration.name, enumerator);
}

void Checker::initialize(Symbol* variable, const Type* type, Initializer* initializer, bool isConstexpr) {
  variable->type = type;
  variable->initializer = initializer;
  variable->isWritten = true;
  const bool mustBeConstant = variable->isStatic || isConstexpr;
  if (!mustBeConstant && (!type->has(kConst) || type->has(kVolatile))) {
    return;
  }
  if (const Expression* varying = findVaryingPart(*initializer, type)) {
    if (mustBeConstant && program_.isCuda() && asWritten(varying)->is(ExpressionKind::Call)) {
      program_.refuse(varying->range, "this constant calls a function, which only clang can do while it compiles");
    } else if (mustBeConstant) {
      program_.error(varying->range, "this is not a constant, which the initializer of {} must be",
                     {isConstexpr ? "a constexpr" : "a static object"});
    }
    return;
  }
  if (variable->has(Attribute::Shared)) {
    program_.error(at(variable->token), "a __shared__ variable cannot have an initializer");
  }
  if (type->isScalar() && initializer->whole != nullptr) {
    initializer->whole = fold(initializer->whole);
  }
  const bool isNumber = initializer->whole != nullptr && initializer->whole->isNumber() && !type->isError();
  const bool isFixed = type->has(kConst) && !type->has(kVolatile) && !variable->has(Attribute::Weak) &&
                       (isConstexpr || !variable->has(Attribute::Constant));
  variable->isConstant = isFixed && (isNumber || constantUses == 0 || variable->has(Attribute::Host));
  if (variable->isConstant && isNumber && (isConstexpr || program_.isCuda())) {
    variable->value = initializer->whole;
  }
}

void Checker::finishVariable(Symbol* variable) {
  const bool mayCompleteLater = variable->linkage != Linkage::None;
  if (variable->kind != SymbolKind::Variable || mayCompleteLater) {
    return;
  }
  if (!requireComplete(variable->type, at(variable->token), filled("the variable '{}'", {variable->name}))) {
    variable->type = types_.error();
  }
  if (function != nullptr) {
    locals_.push_back(variable);
  }
  variable->startsEmptyInLoop = targets.again != nullptr && variable->initializer == nullptr;
}

void Checker::finishUnit() {
  for (Symbol* symbol : program_.unit.globals) {
    if (!symbol->isDefined || symbol->linkage == Linkage::None || symbol->has(Attribute::Host)) {
      continue;
    }
    if (symbol->type->isOpenArray()) {
      program_.warn(at(symbol->token), "the array '{}' has no length, and gets one element", {symbol->name});
      symbol->type = types_.arrayOf(symbol->type->base, 1);
    }
    requireComplete(symbol->type, at(symbol->token), filled("the variable '{}'", {symbol->name}));
    const bool isKept = symbol->has(Attribute::Unused) || symbol->has(Attribute::Used) ||
                        symbol->has(Attribute::Constructor) || symbol->has(Attribute::Destructor);
    if (symbol->isFunction() && !symbol->isUsed && !isKept && program_.isInMainFile(symbol->token) &&
        !program_.hasFailed() &&
        (symbol->linkage == Linkage::Internal || (symbol->isInline && !symbol->isExportedInline))) {
      program_.warn(at(symbol->token), "'{}' is {} and never used, so it gets no code",
                    {symbol->name, symbol->linkage == Linkage::Internal ? "static" : "inline"});
    }
  }
}

}  // namespace passlens::c
