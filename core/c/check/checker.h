// C's rules. The parser hands it each construct as it is read, and gets the typed tree. What breaks a rule is reported,
// and has the error type from then on.
#pragma once

#include "core/c/check/scopes.h"
#include "core/c/tree/builtins.h"
#include "core/c/tree/program.h"

namespace passlens::c {

enum class Storage : uint8_t { None, Typedef, Extern, Static, Auto, Register };

struct Declaration {
  Storage storage = Storage::None;
  bool isThreadLocal = false;
  bool isInline = false;
  bool isConstexpr = false;
  bool hasCLinkage = false;
  // An initializer or a body follows.
  bool isDefinition = false;
  StringId name;
  // The name's, or where it would be.
  uint32_t token = 0;
  const Type* type = nullptr;
  Attributes attributes;
  std::string_view linkName;
  std::span<Expression*> defaults;
};

// How a value comes to be converted as if by assignment.
enum class Purpose : uint8_t { Assigning, Initializing, Passing, Returning };

// Where `break`, `continue` and `case` now belong.
struct Targets {
  Label* exit = nullptr;
  Label* again = nullptr;
  Statement* choice = nullptr;
};

class Checker {
 public:
  // How deep parentheses, blocks, declarators and types may nest.
  static constexpr uint32_t kMostNesting = 256;
  using Arguments = SmallVector<Expression*, 8>;

  Checker(Program& program, const Type* listType)
      : scopes(program.tokens().texts.size()), program_(program), types_(program.types), listType_(listType) {}

  // literals.cpp
  Expression* number(uint32_t token);
  Expression* character(uint32_t token);
  Expression* string(TokenRange range);
  Expression* stringOf(std::string_view bytes, const Type* element, TokenRange range);

  // conversions.cpp
  Expression* make(ExpressionKind kind, const Type* type, TokenRange range, Expression* left = nullptr,
                   Expression* right = nullptr);
  Expression* failure(TokenRange range) { return make(ExpressionKind::Number, types_.error(), range); }
  Expression* fail(TokenRange range, std::string_view pattern, Fillers fillers = {});
  Expression* constant(const Type* type, const WideInteger& value, TokenRange range);
  Expression* integer(const Type* type, uint64_t value, TokenRange range);
  // What an object holds, or the address of an array or a function.
  Expression* value(Expression* expression);
  Expression* promote(Expression* expression, bool isArgument = false);
  Expression* convert(Expression* expression, const Type* type);
  Expression* convertFor(Purpose purpose, Expression* expression, const Type* type);
  Expression* cast(const Type* type, Expression* operand, TokenRange range);
  Expression* condition(Expression* expression);
  Expression* discard(Expression* expression);
  // A number, or else the expression as it was.
  Expression* fold(Expression* expression);
  // An integer, or else a failure. `what` starts the message.
  Expression* requireConstant(Expression* expression, std::string_view what);

  // operands.cpp
  Expression* name(uint32_t token, bool isCalled);
  Expression* refer(Symbol* symbol, TokenRange range);
  void reportUndeclared(uint32_t token, bool wantsType);
  Expression* index(Expression* base, Expression* subscript, TokenRange range);
  Expression* member(Expression* base, bool isArrow, uint32_t token);
  // The indices that lead to a member through unnamed ones. Empty, and reported, if there is none.
  SmallVector<uint32_t, 4> findMember(const Type* record, uint32_t token);
  Expression* addressOf(Expression* operand, TokenRange range);
  Expression* dereference(Expression* operand, TokenRange range);
  Expression* complexPart(ExpressionKind kind, Expression* operand, TokenRange range);
  Expression* sizeOf(const Type* type, Expression* operand, TokenRange range);
  Expression* alignOf(const Type* type, const Expression* operand, TokenRange range);
  Expression* compoundLiteral(const Type* type, Initializer* initializer, TokenRange range);

  // operators.cpp
  Expression* unary(ExpressionKind kind, Expression* operand, TokenRange range);
  Expression* binary(Operator operation, Expression* left, Expression* right);
  Expression* logical(ExpressionKind kind, Expression* left, Expression* right);
  Expression* comma(Expression* left, Expression* right);
  // With no `whenTrue`, GNU's `a ?: b`.
  Expression* conditional(Expression* test, Expression* whenTrue, Expression* whenFalse);
  Expression* assign(Expression* target, Expression* source);
  Expression* update(Operator operation, Expression* target, Expression* operand, TokenRange range);
  Expression* step(Operator operation, Expression* target, bool isPostfix, TokenRange range);

  // calls.cpp, builtin_calls.cpp, atomic_calls.cpp
  Expression* call(Expression* callee, Arguments& arguments, TokenRange range);
  // One of those that take a type.
  Expression* callWithType(std::string_view builtinName, Expression* operand, const Type* type, TokenRange range);

  // declarations.cpp
  Symbol* declare(const Declaration& declaration);
  Symbol* declareParameter(const Declaration& declaration);
  void declareEnumerator(uint32_t token, Expression* value);
  // `type` is the variable's, with any count that the initializer gave.
  void initialize(Symbol* variable, const Type* type, Initializer* initializer, bool isConstexpr);
  void finishVariable(Symbol* variable);
  void finishUnit();

  // derived_types.cpp
  const Type* limitNesting(const Type* type, uint32_t token);
  // With no length, an open one.
  const Type* arrayOf(const Type* element, Expression* length, uint32_t token);
  const Type* functionReturning(const Type* result, std::span<const Type* const> parameters, bool isVariadic,
                                bool hasPrototype, uint32_t token);
  // What `mode`, `vector_size` and `may_alias` make of a type. It takes them out of the attributes.
  const Type* applyAttributes(const Type* type, Attributes& attributes, uint32_t token);
  Tag* findTag(TagKind kind, uint32_t token, bool isNamed, bool isDeclaration, bool isDefinition);
  bool checkMember(Member& member, Expression* width);
  void defineRecord(Tag& tag, std::span<const Member> members, const Attributes& attributes, uint32_t packing);
  void defineEnumeration(Tag& tag, std::span<const uint32_t> enumerators, bool isFixed, bool isPacked);
  // Puts the lengths of varying arrays that were read since there were `count` before an expression, which may be null.
  Expression* afterLengths(uint32_t count, Expression* expression);

  // statements.cpp
  void beginFunction(Symbol* function, const Type* type, std::span<Symbol*> parameters, CodeSettings settings);
  void finishFunction(Statement* block);
  void abandonFunction();
  Statement* statement(StatementKind kind, TokenRange range);
  Statement* declaration(Symbol* variable, TokenRange range);
  void enterExtent(Symbol* variable);
  Label* newLabel(uint32_t token);
  Label* findLabel(uint32_t token);
  Statement* defineLabel(uint32_t token);
  Statement* defineCase(Expression* low, Expression* high, TokenRange range);
  void finishSwitch(Statement* choice);
  Statement* jump(Label* label, TokenRange range);
  Statement* computedJump(Expression* address, TokenRange range);
  Statement* returnFrom(Expression* result, TokenRange range);
  Expression* labelAddress(uint32_t token);
  Expression* statementExpression(Statement* block, TokenRange range);
  Expression* assemblyOperand(const AssemblyOperand& operand, bool isOutput);

  // slips.cpp
  void checkTest(const Expression* test);
  void checkUnusedValue(const Expression* expression);

  // The names of CUDA's host code, each with the words that say why it cannot be used.
  struct Skipped {
    StringId name;
    const char* reason;
    bool needsClang;
  };

  Scopes scopes;
  Symbol* function = nullptr;
  Targets targets;
  const Extent* extent = nullptr;
  // Assignments to the hidden variables of arrays, which no statement or expression has taken yet.
  List<Expression*> lengths;
  List<Skipped> skipped;
  uint32_t unevaluatedDepth = 0;
  uint32_t labelCount = 0;
  // Of the values with side effects in initializers.
  uint32_t effectCount = 0;
  // The greatest height so far. The parser resets it, to learn that of a construct that holds many expressions.
  uint16_t tallest = 0;
  // Of the uses of `const` variables. One that is made from another is not followed, unless it folds.
  uint32_t constantUses = 0;

 private:
  std::string_view quote(const Type* type) { return types_.quote(type); }
  std::string_view quote(const Expression* expression) { return types_.quote(expression->type); }
  Symbol* newSymbol(SymbolKind kind, std::string_view name, const Type* type, uint32_t token);
  Expression* convertPointerFor(Purpose purpose, Expression* expression, const Type* type);
  Expression* wrapInUnion(Expression* operand, const Type* type, bool convertsPointers);
  Expression* bindReference(Expression* expression, const Type* type);
  bool requireComplete(const Type* type, TokenRange range, std::string_view what);
  bool explainSkipped(StringId name, TokenRange range);

  const Type* truthType() const { return types_.of(program_.isCuda() ? Basic::Bool : Basic::Int); }
  const Type* commonType(const Type* left, const Type* right);
  Expression* pointerBinary(Operator operation, Expression* left, Expression* right);
  Expression* vectorBinary(Operator operation, Expression* left, Expression* right);
  Expression* finishBinary(Operator operation, const Type* type, Expression* left, Expression* right);
  Expression* failOperands(Operator operation, const Expression* left, const Expression* right);
  const Type* conditionalType(Expression*& whenTrue, Expression*& whenFalse);
  Expression* bind(Expression* shared, Expression* source, Expression* use);
  bool requireWritable(Expression* target);

  Symbol* declareImplicitly(uint32_t token, bool isCalled);
  void recognize(Symbol* callee);
  Symbol* chooseOverload(Symbol* first, const Arguments& arguments, TokenRange range);
  bool checkArgumentCount(const Symbol* callee, size_t count, size_t least, size_t most, TokenRange range);
  Expression* makeCall(ExpressionKind kind, const Type* type, Expression* callee, const Arguments& arguments,
                       TokenRange range);
  Expression* callBuiltin(const Symbol* callee, Arguments& arguments, TokenRange range);
  Expression* makeBuiltinCall(const Builtin* builtin, const Type* type, const Arguments& arguments, TokenRange range);
  Expression* foldBuiltin(const Builtin& builtin, const Type* type, const Arguments& arguments, TokenRange range);
  Expression* callOnFloats(const Symbol* callee, Arguments& arguments, TokenRange range);
  Expression* callOnIntegers(const Symbol* callee, Arguments& arguments, TokenRange range);
  Expression* callShuffle(const Symbol* callee, Arguments& arguments, TokenRange range);
  Expression* callAtomic(const Symbol* callee, Arguments& arguments, TokenRange range);
  Expression* listAddress(Expression* list);
  void checkFormat(const Symbol& callee, std::span<Expression* const> arguments);

  Symbol* declareLinked(const Declaration& declaration, Symbol* visible);
  void redeclare(Symbol* symbol, const Declaration& declaration);
  void reportRedefinition(const Declaration& declaration, const Symbol* previous, std::string_view pattern);
  void checkEntry(const Extent* from, const Label* label, TokenRange range);

  void checkOperands(Operator operation, const Expression* left, const Expression* right);
  void checkIndex(const Expression* accessed);
  void checkNarrowing(const Expression* expression, const Type* type);
  void checkReturnedAddress(const Expression* result);
  void checkVariableUse(const Symbol* variable);

  Program& program_;
  Types& types_;
  const Type* listType_;
  // By the number of the tag, and the name.
  IntegerMap<const Member*> members_;
  List<Statement*> jumps_;
  List<Symbol*> locals_;
  uint32_t suggestionCount_ = 0;
};

// The variable that an lvalue is or is part of, if any.
Symbol* variableOf(const Expression* object);
const Member* bitFieldOf(const Expression* expression);
bool isNullConstant(const Expression* expression);
// Before the conversions that the program does not spell out.
const Expression* asWritten(const Expression* expression);
std::string_view spellingOf(Operator operation);

}  // namespace passlens::c
