// C's grammar, by recursive descent to a stated depth. What each construct means is the checker's business.
#pragma once

#include "core/c/check/checker.h"
#include "core/c/parse/keywords.h"

namespace passlens::c {

class InitializerBuilder;

// Fills the program's unit. `listType` is the target's `va_list`.
void parse(Program& program, const Type* listType);
// CUDA programs spell the C library's names with `std::` and `::` too.
void dropStandardNamespace(TokenList& tokens);

class Parser {
 public:
  Parser(Program& program, const Type* listType);
  void parseUnit();

 private:
  // One level of the parser's recursion.
  class Nested {
   public:
    explicit Nested(Parser& parser);
    ~Nested() { --depth_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    uint32_t& depth_;
  };

  // What is put back after a syntax error.
  struct Checkpoint {
    uint32_t position;
    uint32_t scopeDepth;
    uint32_t lengthCount;
    uint32_t unevaluatedDepth;
    const Extent* extent;
    Targets targets;
  };

  struct Specifiers {
    // Its type is null if the initializer is to give it.
    Declaration declaration;
    uint8_t qualifiers = 0;
    bool isImplicitInt = false;
  };

  // One pointer, array or function of a declarator.
  struct Derivation {
    TypeKind kind = TypeKind::Pointer;
    uint32_t token = 0;
    uint8_t qualifiers = 0;
    bool isReference = false;
    bool isVariadic = false;
    bool hasPrototype = false;
    // An array's; or what a function must compute for the types of its parameters.
    Expression* length = nullptr;
    // Without a prototype, only their names are known.
    std::span<Symbol*> parameters;
    std::span<Expression*> defaults;
  };
  // From the specifiers' type outwards.
  using Derivations = SmallVector<Derivation, 2>;
  enum class Naming : uint8_t { Required, Optional, Forbidden };

  struct StatementList {
    void append(Statement* statements);

    Statement* first = nullptr;
    Statement* last = nullptr;
  };

  struct DeferredBody {
    Symbol* function;
    Derivation signature;
    uint32_t position;
  };

  // parser.cpp
  const Token& peek(uint32_t ahead = 0) const { return tokens_[std::min(position_ + ahead, lastToken_)]; }
  bool is(TokenKind kind, uint32_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool is(Keyword word, uint32_t ahead = 0) const { return keyword(ahead) == word; }
  Keyword keyword(uint32_t ahead = 0) const;
  bool isName(uint32_t ahead = 0) const;
  bool isWord(std::string_view word, uint32_t ahead = 0) const;
  bool accept(TokenKind kind);
  bool accept(Keyword word);
  bool acceptWord(std::string_view word);
  uint32_t expect(TokenKind kind);
  void expectClosing(uint32_t opening);
  void expectSemicolon(std::string_view after);
  uint32_t expectName(std::string_view what);
  [[noreturn]] void failExpected(std::string_view what);
  [[noreturn]] void refuseForClang(uint32_t token, std::string_view what);
  TokenRange from(uint32_t first) const { return {first, position_ - 1}; }
  // Passes a bracket of any kind, and all up to its partner.
  void skipBracketed();
  Checkpoint checkpoint() const;
  void restore(const Checkpoint& saved);
  void recover(const Checkpoint& saved);

  // expressions.cpp
  Expression* parseExpression();
  Expression* parseAssignment();
  Expression* parseConditional();
  Expression* parseBinary(uint32_t leastPrecedence);
  Expression* parseUnary();
  Expression* parseCastOrLiteral();
  Expression* parseCompoundLiteral(const Type* type, uint32_t first);
  Expression* parseSizeQuery();
  Expression* parsePostfix(Expression* operand);
  Expression* parseParenthesized();
  Expression* parseString();
  std::string_view parseText();
  uint64_t parseNumber(std::string_view what, uint64_t most);
  void setHeight(Expression* whole, uint16_t outerTallest);

  // primaries.cpp
  Expression* parsePrimary();
  Expression* parseKeywordExpression(Keyword word);
  Expression* parseStatementExpression();
  Expression* parseGeneric();
  Expression* parseOffsetof();
  Expression* parseUnevaluated();

  // specifiers.cpp
  bool startsTypeName(uint32_t ahead = 0) const;
  bool startsDeclaration() const;
  bool isUnknownTypeName() const;
  Specifiers parseSpecifiers();
  bool parseStorageOrQualifier(Specifiers& specifiers);
  const Type* parseNamedType(Keyword word);
  const Type* parseTypeOrExpression(Expression*& operand);

  // tags.cpp
  const Type* parseTag();
  void parseMembers(Tag& tag, Attributes& attributes);
  void parseMember(List<Member>& members);
  void parseEnumerators(Tag& tag, Attributes& attributes, bool isFixed);

  // attributes.cpp
  bool startsAttribute() const;
  void parseAttributes(Attributes& attributes);
  void skipAttributes();
  void parseAttribute(Attributes& attributes);
  void parseAttributeArguments(Attribute attribute, Attributes& attributes);
  void parseAlignment(Attributes& attributes);

  // declarators.cpp
  void parseDerivations(Declaration& declaration, Naming naming, Derivations& derivations);
  uint8_t parsePointerQualifiers(Attributes& attributes);
  bool startsInnerDeclarator(Naming naming);
  Derivation parseArraySuffix();
  Derivation parseFunctionSuffix();
  Symbol* parseParameter();
  Declaration parseDeclarator(const Specifiers& specifiers, Naming naming, Derivations& derivations);
  const Type* derive(const Type* type, const Derivations& derivations, Declaration& declaration);
  const Type* parseTypeName();

  // declarations.cpp
  void parseExternal();
  Statement* parseDeclaration();
  void parseStaticAssertion();
  void parseInitialized(Declaration declaration, uint32_t first, StatementList& statements);
  void parseInferred(const Specifiers& specifiers, Declaration declaration, const Derivations& derivations,
                     StatementList& statements);
  void addLengths(uint32_t count, StatementList& statements);
  void parseFunctionDefinition(const Declaration& declaration, Derivation signature);
  const Type* parseOldParameters(const Symbol& function, std::span<Symbol*> parameters);
  void parseFunctionBody(Symbol* function, const Derivation& signature);

  // initializers.cpp
  Initializer* parseInitializer(const Type*& type, bool isStatic);
  void parseInitialValue(InitializerBuilder& builder);
  void parseDesignated(InitializerBuilder& builder);

  // statements.cpp
  Statement* parseBlock(bool hasOwnScope = true);
  Statement* parseBlockItem();
  Statement* parseSubstatement();
  Statement* parseLabels();
  Statement* parseUnlabelled();
  Expression* parseCondition();
  Statement* parseIf();
  Statement* parseLoop();
  void parseLoopBody(Statement* loop);
  Statement* parseSwitch();
  Statement* parseJump();
  Statement* parseAssembly();
  Statement* expressionStatement(Expression* expression);

  // pragmas.cpp
  void parsePragma();
  void parsePacking();
  void parseLoopPragma();
  // Those of the pragma or the attribute `optimize`, from this token on.
  void applyOptimizeOptions(uint32_t token);

  // cuda.cpp
  void parseCudaExternal();
  bool startsValue(uint32_t ahead) const;
  void reportHostCode();
  void parseAlias();
  Expression* parseNamedCast();
  Expression* parseFunctionalCast();
  Expression* parseBraced(const Type* type, uint32_t first);

  Program& program_;
  Types& types_;
  Checker checker_;
  const Type* listType_;
  const Token* tokens_;
  uint32_t lastToken_;
  IdVector<StringId, KeywordEntry> keywords_;
  // By the ids of their names.
  IntegerMap<std::optional<Attribute>> knownAttributes_;
  uint32_t position_ = 0;
  uint32_t depth_ = 0;
  // How many tokens ranges of designators have had read again.
  uint64_t repeatedCount_ = 0;
  bool isInStatementExpression_ = false;
  bool isInParameters_ = false;
  uint32_t packing_ = 0;
  List<uint32_t> savedPackings_;
  CodeSettings settings_;
  List<CodeSettings> savedSettings_;
  LoopHints* hints_ = nullptr;
  List<StringId> weakNames_;
  // The braces of `extern "C"` that are open.
  uint32_t cLinkageDepth_ = 0;
  List<DeferredBody> deferred_;
  // The names of those that were skipped.
  List<uint32_t> hostFunctions_;
};

}  // namespace passlens::c
