// Declarations, and the definitions of functions.
#include <algorithm>

#include "core/c/check/initializer_builder.h"
#include "core/c/parse/parser.h"

namespace passlens::c {

void Parser::parseExternal() {
  while (accept(Keyword::Extension)) {
  }
  if (is(TokenKind::Pragma)) {
    parsePragma();
  } else if (accept(Keyword::Asm)) {
    const uint32_t opening = expect(TokenKind::LeftParenthesis);
    program_.unit.assembly.push_back(parseText());
    expectClosing(opening);
    expectSemicolon("'asm'");
  } else if (!accept(TokenKind::Semicolon)) {
    if (!startsDeclaration() && !(is(TokenKind::Name) && keyword() == Keyword::None) && !is(TokenKind::Star)) {
      failExpected(keyword() >= Keyword::If && keyword() <= Keyword::Return
                       ? "a declaration, since statements belong in a function"
                       : "a declaration");
    }
    parseDeclaration();
  }
}

void Parser::parseStaticAssertion() {
  ++position_;
  const uint32_t opening = expect(TokenKind::LeftParenthesis);
  const Expression* holds = checker_.requireConstant(parseConditional(), "an assertion");
  const std::string_view message = accept(TokenKind::Comma) ? parseText() : "";
  expectClosing(opening);
  expectSemicolon("the assertion");
  if (holds->isZero() && !holds->type->isError()) {
    program_.error(holds->range, "this static assertion fails{}{}", {message.empty() ? "" : ": ", message});
  }
}

void Parser::addLengths(uint32_t count, StatementList& statements) {
  if (Expression* lengths = checker_.afterLengths(count, nullptr)) {
    statements.append(expressionStatement(lengths));
  }
}

void Parser::parseInitialized(Declaration declaration, uint32_t first, StatementList& statements) {
  const bool isBraced = program_.isCuda() && is(TokenKind::LeftBrace);
  const bool isParenthesized = program_.isCuda() && is(TokenKind::LeftParenthesis);
  if (isParenthesized && !declaration.type->isScalar() && !declaration.type->isError()) {
    refuseForClang(position_, "a call of a constructor");
  }
  const bool isInitialized = accept(TokenKind::Equal) || isBraced || isParenthesized;
  declaration.isDefinition = isInitialized && !declaration.type->isFunction();
  Symbol* symbol = checker_.declare(declaration);
  Statement* declared = symbol->isAutomatic() ? checker_.declaration(symbol, at(first)) : nullptr;
  if (isInitialized) {
    const bool isExternal = declaration.storage == Storage::Extern && !checker_.scopes.isAtFile();
    if (symbol->kind != SymbolKind::Variable || isExternal) {
      program_.error(at(declaration.token), "'{}' is {}, which cannot have an initializer",
                     {symbol->name, isExternal             ? "extern in a function"
                                    : symbol->isFunction() ? "a function"
                                                           : "a type"});
      throw SyntaxError();
    }
    const Type* type = symbol->type;
    const uint32_t outerUses = std::exchange(checker_.constantUses, 0);
    Initializer* initializer = parseInitializer(type, symbol->isStatic);
    checker_.initialize(symbol, type, initializer, declaration.isConstexpr);
    checker_.constantUses += outerUses;
  } else if (symbol->isAutomatic() && isDimensions(program_, symbol->type)) {
    InitializerBuilder builder(program_, checker_, symbol->type, false);
    builder.openBrace(declaration.token);
    builder.closeBrace();
    checker_.initialize(symbol, symbol->type, builder.finish(), false);
  } else if (declaration.type->isReference && symbol->kind == SymbolKind::Variable) {
    program_.error(at(declaration.token), "a reference needs an initializer");
  }
  checker_.finishVariable(symbol);
  if (declared != nullptr) {
    declared->range = from(first);
    statements.append(declared);
  }
}

void Parser::parseInferred(const Specifiers& specifiers, Declaration declaration, const Derivations& derivations,
                           StatementList& statements) {
  if (program_.isCuda() && !is(TokenKind::Equal)) {
    refuseForClang(declaration.token, "this use of 'auto'");
  }
  expect(TokenKind::Equal);
  Expression* source = parseAssignment();
  const bool isReference = !derivations.empty() && derivations.back().isReference;
  source = isReference ? source : checker_.value(source);
  const Type* base = source->type;
  for (const Derivation& step : derivations) {
    base = step.isReference    ? base
           : base->isPointer() ? base->base
                               : checker_.fail(source->range, "this must be a pointer")->type;
  }
  declaration.type = derive(types_.qualified(base, specifiers.qualifiers), derivations, declaration);
  declaration.isDefinition = true;
  Symbol* symbol = checker_.declare(declaration);
  if (symbol->isAutomatic()) {
    statements.append(checker_.declaration(symbol, from(declaration.token)));
  }
  auto* initializer =
      program_.arena.make<Initializer>({checker_.convertFor(Purpose::Initializing, source, symbol->type)});
  ++checker_.constantUses;
  checker_.initialize(symbol, symbol->type, initializer, declaration.isConstexpr);
  checker_.finishVariable(symbol);
}

Statement* Parser::parseDeclaration() {
  if (is(Keyword::StaticAssert)) {
    parseStaticAssertion();
    return nullptr;
  }
  const uint32_t start = position_;
  const uint32_t lengthCount = checker_.lengths.size();
  const Specifiers specifiers = parseSpecifiers();
  StatementList statements;
  for (bool isFirst = true; isFirst ? !is(TokenKind::Semicolon) : accept(TokenKind::Comma); isFirst = false) {
    const uint32_t first = isFirst ? start : position_;
    Derivations derivations;
    const Declaration declaration = parseDeclarator(specifiers, Naming::Required, derivations);
    addLengths(lengthCount, statements);
    if (declaration.type == nullptr) {
      parseInferred(specifiers, declaration, derivations, statements);
      continue;
    }
    if (specifiers.isImplicitInt && isFirst) {
      program_.warn(at(declaration.token), "'{}' is given no type, so it gets 'int'",
                    {program_.textOf(declaration.token)});
    }
    const bool isFunction =
        !derivations.empty() && derivations.back().kind == TypeKind::Function && declaration.type->isFunction();
    const bool hasOldParameters =
        isFunction && !derivations.back().hasPrototype && !derivations.back().parameters.empty() && startsDeclaration();
    if (isFunction && isFirst && declaration.storage != Storage::Typedef &&
        (is(TokenKind::LeftBrace) || hasOldParameters)) {
      parseFunctionDefinition(declaration, derivations.back());
      return nullptr;
    }
    parseInitialized(declaration, first, statements);
  }
  addLengths(lengthCount, statements);
  if (program_.isCuda() && is(TokenKind::Colon)) {
    refuseForClang(position_, "a loop over a range");
  }
  expectSemicolon("the declaration");
  return statements.first;
}

// Gives the type that callers pass the arguments by.
const Type* Parser::parseOldParameters(const Symbol& function, std::span<Symbol*> parameters) {
  while (!is(TokenKind::LeftBrace)) {
    if (!startsDeclaration()) {
      failExpected("'{'");
    }
    const Specifiers specifiers = parseSpecifiers();
    do {
      Derivations derivations;
      Declaration declaration = parseDeclarator(specifiers, Naming::Required, derivations);
      declaration.type = declaration.type != nullptr ? declaration.type : types_.integer();
      Symbol* declared = checker_.declareParameter(declaration);
      const auto listed = std::ranges::find(parameters, declared->name, &Symbol::name);
      if (listed == parameters.end()) {
        program_.error(at(declaration.token), "'{}' is not among the parameters", {declared->name});
      } else {
        *listed = declared;
      }
    } while (accept(TokenKind::Comma));
    expectSemicolon("the parameter");
  }
  const Type* known = function.type;
  if (known->hasPrototype && known->parameters.size() == parameters.size()) {
    for (size_t index = 0; index < parameters.size(); ++index) {
      const Type* own = parameters[index]->type;
      if (!areAlike(own, known->parameters[index]) &&
          !(own->isScalar() && own->kind == known->parameters[index]->kind)) {
        program_.error(at(parameters[index]->token), "the prototype gives this parameter the type {}",
                       {types_.quote(known->parameters[index])});
      }
    }
    return known;
  }
  SmallVector<const Type*, 8> passed;
  for (const Symbol* parameter : parameters) {
    passed.push_back(types_.promoted(parameter->type, true));
  }
  return types_.function(known->base, passed, false, true);
}

void Parser::parseFunctionDefinition(const Declaration& declaration, Derivation signature) {
  if (checker_.function != nullptr) {
    program_.refuse(at(declaration.token), "a function cannot be defined inside another; is a '}' missing before it?");
    checker_.declare({.name = declaration.name, .token = declaration.token, .type = types_.error()});
    throw SyntaxError();
  }
  Declaration defined = declaration;
  defined.isDefinition = true;
  Symbol* function = checker_.declare(defined);
  // A kernel calls few of the many functions that CUDA's header has.
  if (program_.isCuda() && function->linkage == Linkage::Internal && program_.isInSystemHeader(position_)) {
    function->isPartOfLanguage = function->has(Attribute::AlwaysInline);
    deferred_.push_back({function, signature, position_});
    skipBracketed();
  } else {
    parseFunctionBody(function, signature);
  }
}

void Parser::parseFunctionBody(Symbol* function, const Derivation& signature) {
  checker_.scopes.enter();
  const Type* type = signature.hasPrototype ? function->type : parseOldParameters(*function, signature.parameters);
  if (type->parameters.size() != signature.parameters.size()) {
    throw SyntaxError();
  }
  StatementList statements;
  statements.append(signature.length != nullptr ? expressionStatement(signature.length) : nullptr);
  addLengths(0, statements);
  const CodeSettings outerSettings = settings_;
  if (function->attributes.optimizeToken != 0) {
    applyOptimizeOptions(function->attributes.optimizeToken);
  }
  checker_.beginFunction(function, type, signature.parameters, settings_);
  Statement* block = parseBlock(false);
  statements.append(block->body);
  block->body = statements.first;
  checker_.finishFunction(block);
  checker_.scopes.leave();
  settings_ = outerSettings;
}

}  // namespace passlens::c
