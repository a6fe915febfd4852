// The checked program. Each expression has its type, and each conversion is a node of its own.
#pragma once

#include "core/c/source/request.h"
#include "core/c/source/token.h"
#include "core/c/tree/attributes.h"
#include "core/c/tree/types.h"

namespace passlens::c {

struct Builtin;
struct Expression;
struct FunctionBody;
struct Label;
struct Statement;
struct Value;

// Both ends are part of it.
struct TokenRange {
  uint32_t first = 0;
  uint32_t last = 0;
};

// An object's first value: an expression, or values for some of its parts, with zero for the rest.
struct Initializer {
  struct Part {
    // Of an element, a lane or a member.
    uint64_t index;
    Initializer* value;
  };

  std::span<Part> parts() const { return {firstPart, partCount}; }

  // Where there are both, the parts overwrite it.
  Expression* whole = nullptr;
  // By rising index.
  Part* firstPart = nullptr;
  uint32_t partCount = 0;
  uint32_t capacity = 0;
  // While it is built: its number among those whose parts came out of order, from 1.
  uint32_t disorder = 0;
};

enum class SymbolKind : uint8_t { Variable, Function, Typedef, Enumerator };
enum class Linkage : uint8_t { None, Internal, External };

// All declarations of one thing share one symbol.
struct Symbol {
  bool isFunction() const { return kind == SymbolKind::Function; }
  bool isAutomatic() const { return kind == SymbolKind::Variable && !isStatic; }
  bool has(Attribute attribute) const { return attributes.has(attribute); }

  SymbolKind kind = SymbolKind::Variable;
  Linkage linkage = Linkage::None;
  // It lasts as long as the program or the thread.
  bool isStatic : 1 = false;
  bool isThreadLocal : 1 = false;
  bool isRegister : 1 = false;
  bool isParameter : 1 = false;
  bool wasArrayParameter : 1 = false;
  // Its value is part of constant expressions.
  bool isConstant : 1 = false;
  // A variable that has a definition, if only a tentative one; or a function with a body, if only a deferred one.
  bool isDefined : 1 = false;
  bool isInline : 1 = false;
  // Some declaration of an inline function makes its definition the external one.
  bool isExportedInline : 1 = false;
  bool isImplicit : 1 = false;
  bool isMangled : 1 = false;
  bool isUsed : 1 = false;
  // It has been given a value so far in the text; and it is the target of some assignment or update.
  bool isWritten : 1 = false;
  bool isChanged : 1 = false;
  bool isAddressed : 1 = false;
  // Declared in a loop with no initializer, so each trip finds it without a value.
  bool startsEmptyInLoop : 1 = false;
  // A jump enters its scope without passing its declaration.
  bool isBypassed : 1 = false;
  // An `always_inline` function of our own CUDA header.
  bool isPartOfLanguage : 1 = false;
  // The lowering has met it; and is now writing its body in a caller.
  bool isWanted : 1 = false;
  bool isBeingInlined : 1 = false;
  uint32_t token = 0;
  // Where it was read before anything wrote it, or 0.
  uint32_t earlyRead = 0;
  std::string_view name;
  // From an asm label, or where it differs from `name`.
  std::string_view linkName;
  const Type* type = nullptr;
  Attributes attributes;
  Initializer* initializer = nullptr;
  // An enumerator's or a constant's. It has the error type if the initializer was wrong.
  Expression* value = nullptr;
  Expression* cleanupCall = nullptr;
  FunctionBody* body = nullptr;
  // The function that a static variable is in.
  const Symbol* owner = nullptr;
  Symbol* nextOverload = nullptr;
  // Those of the last parameters.
  std::span<Expression*> defaults;
  const Builtin* builtin = nullptr;
  // What the lowering calls it in IR, and the stack pointer from before an array of varying length.
  std::string_view address;
  std::string_view savedStack;
  // A parameter's argument, where a call is lowered in place.
  const Value* bound = nullptr;
};

// clang-format off
enum class Operator : uint8_t {
  Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight, And, Xor, Or,
  Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual,
};
// clang-format on

constexpr bool isComparison(Operator operation) {
  return operation >= Operator::Less;
}

constexpr bool isShift(Operator operation) {
  return operation == Operator::ShiftLeft || operation == Operator::ShiftRight;
}

enum class ExpressionKind : uint8_t {
  // An integer, a float or a pointer, as `bits`. Operations on numbers become numbers as they are built.
  Number,
  // These designate objects, or parts of values. A compound literal is a `Name` that initializes its `symbol`.
  String,
  Name,
  CompoundLiteral,
  Dereference,
  // `left` is a pointer; for a `Lane`, a vector.
  Index,
  Lane,
  Member,
  RealPart,
  ImaginaryPart,
  // What `left` holds; its address; the address of its first element.
  Read,
  Address,
  Decay,
  // Between vectors, or between a vector and a scalar, it keeps the bits.
  Convert,
  Splat,
  Negate,
  // For a complex number, its conjugate.
  Complement,
  Not,
  // A pointer is always on the left. A chain of one of these four kinds down the left may have any length.
  Binary,
  LogicalAnd,
  LogicalOr,
  Comma,
  // `left ? right : third`.
  Conditional,
  Assign,
  // Stores `right` in `left`. Within it, the `Shared` node `third` is what `left` held.
  Update,
  // A value that was computed earlier. `Bind` computes `left` for the `Shared` node `third`, and then gives `right`.
  Shared,
  Bind,
  Call,
  BuiltinCall,
  // Its value is `left`, after the statements.
  Statements,
  LabelAddress,
  MakeComplex,
};

struct Expression {
  bool is(ExpressionKind other) const { return kind == other; }
  bool isNumber() const { return kind == ExpressionKind::Number; }
  bool isZero() const { return isNumber() && (bits[0] | bits[1]) == 0; }
  WideInteger number() const { return WideInteger::fromWords(type->bits, bits); }
  std::span<Expression*> arguments() const { return {firstArgument, count}; }

  ExpressionKind kind = ExpressionKind::Number;
  // A number that a comparison or an inexact division gave keeps it, for warnings.
  Operator operation = Operator::Add;
  bool isLvalue : 1 = false;
  bool hasEffects : 1 = false;
  bool isParenthesized : 1 = false;
  // An `Update` that is `++` or `--`, and one that gives the old value.
  bool isStep : 1 = false;
  bool isPostfix : 1 = false;
  // A conversion that the program spells out.
  bool isCast : 1 = false;
  // Of the recursion that walks it.
  uint16_t height = 0;
  // Of the arguments, or of a string's bytes.
  uint32_t count = 0;
  TokenRange range;
  const Type* type = nullptr;
  Expression* left = nullptr;
  Expression* right = nullptr;
  union {
    uint64_t bits[2] = {0, 0};
    // As they lie in memory, with the closing zero.
    const char* bytes;
    Symbol* symbol;
    const Member* member;
    Expression* third;
    Statement* statements;
    Label* label;
    // What the lowering has computed for a `Shared` node.
    const Value* bound;
    struct {
      Expression** firstArgument;
      const Builtin* builtin;
    };
  };
};

// The variables whose scope has begun, as a list from the last one declared. A jump ends those that it leaves.
struct Extent {
  const Extent* outer = nullptr;
  // Null for a statement expression, which no jump may enter.
  Symbol* variable = nullptr;
  uint32_t depth = 0;
};

struct Block;

// Also the place that a `break` or a `continue` goes to.
struct Label {
  std::string_view name;
  uint32_t token = 0;
  bool isDefined = false;
  bool isUsed = false;
  bool isAddressed = false;
  const Extent* extent = nullptr;
  const Symbol* function = nullptr;
  // A case's values.
  const Expression* low = nullptr;
  const Expression* high = nullptr;
  // The next of its switch, or of its function.
  Label* next = nullptr;
  // The case just before it, whose block it shares.
  Label* twin = nullptr;
  // For the lowering: its block, and the loop's metadata where a jump to it is a back edge.
  Block* block = nullptr;
  std::string_view hints;
};

struct LoopHints {
  // 0 where nothing is asked, and 1 for "do not".
  uint32_t unrollCount = 0;
  uint32_t vectorWidth = 0;
  uint32_t interleaveCount = 0;
  bool unrolls = false;
  bool unrollsFully = false;
  bool vectorizes = false;
};

struct AssemblyOperand {
  std::string_view name;
  std::string_view constraint;
  Expression* value = nullptr;
};

struct Assembly {
  std::string_view text;
  // The outputs come first.
  std::span<AssemblyOperand> operands;
  uint32_t outputCount = 0;
  std::span<std::string_view> clobbers;
  bool isVolatile = false;
  // It has no colon, so `%` in it is plain text.
  bool isBasic = false;
};

enum class StatementKind : uint8_t {
  // Its `extent` is that at its start, and `innerExtent` that at its end.
  Block,
  Expression,
  Declaration,
  // A chain of `else if` may have any length.
  If,
  // `label` is where a `break` goes, and `again` where a `continue` goes.
  While,
  Do,
  For,
  // `again` is the first of its cases.
  Switch,
  Label,
  // Also `break` and `continue`.
  Goto,
  ComputedGoto,
  Return,
  Assembly,
};

struct Statement {
  StatementKind kind = StatementKind::Block;
  // A loop that a jump from outside may land in.
  bool hasLabel = false;
  TokenRange range;
  // Each statement that a field names is the first of a list.
  Statement* next = nullptr;
  Statement* body = nullptr;
  Expression* value = nullptr;
  const Extent* extent = nullptr;
  Label* label = nullptr;
  Label* again = nullptr;
  const LoopHints* hints = nullptr;
  union {
    Statement* otherwise = nullptr;
    Expression* step;
    Symbol* variable;
    const Extent* innerExtent;
    const Assembly* assembly;
  };
};

// What pragmas have asked of the code.
struct CodeSettings {
  bool wraps = false;
  bool hasStrictAliasing = true;
  bool hasFastMath = false;
  bool contracts = true;
};

struct FunctionBody {
  // As callers pass the arguments. That of an old-style definition differs from the types of its `parameters`.
  const Type* type = nullptr;
  std::span<Symbol*> parameters;
  std::span<Symbol*> locals;
  Statement* block = nullptr;
  Label* labels = nullptr;
  uint32_t returnCount = 0;
  bool hasComputedGoto = false;
  CodeSettings settings;
};

// The Itanium C++ ABI's name for a function, or for a static variable in one.
std::string mangle(const Symbol& symbol);

struct Unit {
  Language language = Language::C;
  // Functions and static variables, by the order of their first declarations.
  List<Symbol*> globals;
  List<std::string_view> assembly;
};

}  // namespace passlens::c
