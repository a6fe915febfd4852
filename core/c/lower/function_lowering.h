// Writes one function as IR, much as clang does before it optimizes: each variable has a slot, and each use reads it.
#pragma once

#include "core/c/lower/module_lowering.h"
#include "core/c/tree/builtins.h"

namespace passlens::c {

// An object, with what is known of the way to it.
struct Place {
  Value address;
  const Type* type = nullptr;
  const Member* bitField = nullptr;
  // For a lane: the vector's type, and the lane's number.
  const Type* vector = nullptr;
  Value lane;
  // The outermost struct that it is reached through, and its offset in that.
  const Tag* base = nullptr;
  uint64_t offset = 0;
  // It is in a union, or needs no word on aliasing since no pointer leads to it.
  bool isUntyped = false;
};

class FunctionLowering {
 public:
  FunctionLowering(ModuleLowering& module, Writer& writer, Symbol& function);
  Lines lower();

 private:
  // Lines get this span until it goes out of scope.
  class Spanned {
   public:
    Spanned(FunctionLowering& lowering, TokenRange range) : writer_(lowering.writer_), outer_(writer_.span) {
      writer_.span = lowering.inlinedDepth_ == 0 ? lowering.program_.spanOf(range) : outer_;
    }
    ~Spanned() { writer_.span = outer_; }
    Spanned(const Spanned&) = delete;
    Spanned& operator=(const Spanned&) = delete;

   private:
    Writer& writer_;
    Span outer_;
  };

  using Values = SmallVector<Value, 6>;

  // function_lowering.cpp
  std::string receiveParameters();
  void receive(Symbol& parameter, const Passing& passing, const Type* passed, std::string& list);
  void returnValue(const Value& value);
  void lowerReturn(const Statement& statement);
  void finishBody();

  // statements.cpp
  void lowerStatements(const Statement* first);
  void lowerStatement(const Statement& statement);
  void lowerIf(const Statement& first);
  void lowerLoop(const Statement& loop);
  void lowerSwitch(const Statement& choice);
  Block* blockOf(Label* label);

  // variables.cpp
  Place placeOfVariable(Symbol* variable);
  Value readSpecialField(const Symbol& variable, const Member& member);
  Place temporary(std::string_view hint, const Type* type);
  void declare(Symbol* variable);
  void leave(const Extent* from, const Extent* to, bool endsLifetimes);
  void initialize(const Place& object, const Initializer& initializer, std::string_view name);
  void initializeParts(const Place& object, const Initializer& initializer, bool isZeroed);
  // The first value of an atomic object is stored plainly.
  void initializeScalar(const Value& value, Place object);
  void evaluateInto(const Expression* expression, const Place& object);

  // places.cpp
  Place place(const Expression* expression);
  Place pointee(const Expression* pointer);
  Place placeOfMember(const Place& whole, const Member& member);
  Place placeOfElement(const Place& first, const Value& index, const Type* indexType, uint64_t knownIndex);
  Value advance(std::string_view hint, const Value& pointer, const Type* element, Value index, const Type* indexType,
                bool isBackward);
  Value sizeOf(const Type* type);
  Value read(const Expression* object);
  Value load(const Place& object);
  // Gives what the object then holds, if `isUsed`.
  Value store(const Value& value, const Place& object, bool isUsed = false);
  Value loadWord(std::string_view type, const Place& object);
  void storeWord(const Value& value, const Place& object);
  Value storeBitField(const Value& value, const Place& object, bool isUsed);
  Value extractBitField(Value unit, uint32_t firstBit, const Place& object);
  void copyMemory(const Value& to, const Value& from, const Value& size, bool isVolatile = false,
                  const char* operation = "memcpy");
  void setMemory(const Value& to, const Value& byte, const Value& size, bool isVolatile = false);
  Value word(uint64_t number) { return writer_.number(ir_.word(), static_cast<int64_t>(number)); }

  // values.cpp
  Value value(const Expression* expression, bool isUsed = true);
  Value convert(const Value& value, const Type* from, const Type* to);
  Value splat(const Value& lane, const Type* type);
  Value lowerChain(const Expression* last, bool isUsed);
  Value lowerConditional(const Expression* expression, bool isUsed);
  Value lowerUpdate(const Expression* update, bool isUsed);
  Value lowerStatementExpression(const Expression* expression, bool isUsed);

  // conditions.cpp
  Value truth(const Expression* expression);
  Value isNonzero(const Value& value, const Type* type);
  Value compare(const Expression* comparison, const Value& left, const Value& right);
  Value lowerLogical(const Expression* last);
  void branch(const Expression* condition, Block* whenTrue, Block* whenFalse);

  // arithmetic.cpp
  Value lowerUnary(const Expression* expression);
  Value negate(const Value& value, const Type* type);
  Value combine(const Expression* binary, const Value& left, const Value& right);
  Value arithmetic(Operator operation, const Type* type, const Value& left, const Value& right);
  bool isFusableProduct(const Expression* product, const Expression* sum) const;
  Value fuse(const Expression* sum, Value first, const Value& second, Value addend, bool isProductFirst);
  Value combineComplex(Operator operation, const Type* type, const Value& left, const Value& right);
  Value callComplexHelper(const char* operation, const Type* type, const Value& left, const Value& right);

  // calls.cpp
  Value lowerCall(const Expression* call, const Place* destination);
  Value emitCall(Symbol* callee, std::string_view address, const Type* type, std::span<const Type* const> argumentTypes,
                 std::span<const Value> arguments, const Place* destination);
  Value callLibrary(std::string_view name, const Type* result, std::span<const Type* const> types,
                    std::span<const Value> arguments);
  Value intrinsic(std::string_view hint, std::string_view name, std::string_view result, const Values& arguments);
  Value callInPlace(Symbol& callee, std::span<const Value> arguments);
  Value printOnGpu(std::span<const Type* const> types, std::span<const Value> arguments);
  Value spill(const Value& value, const Type* type, uint64_t bytes);
  Values takeApart(const Value& value, const Type* type, const Passing& passing);
  void putTogether(std::span<const Value> pieces, const Passing& passing, const Place& object);

  // builtins.cpp
  std::optional<Value> lowerBuiltin(const Builtin& builtin, const Expression* call);
  Value lowerOnBits(const Builtin& builtin, const Expression* call, const Values& arguments);
  Value lowerOnFloat(const Builtin& builtin, const Expression* call, const Values& arguments);
  Value lowerOnMemory(const Builtin& builtin, const Expression* call, const Values& arguments);
  Value lowerOverflow(const Builtin& builtin, const Expression* call, const Values& arguments);
  Value lowerOnVectors(const Builtin& builtin, const Expression* call, const Values& arguments);
  Value fetchArgument(const Value& list, const Type* type);
  Value reinterpret(const Value& value, const Type* from, const Type* to);

  // atomics.cpp
  Value toAtomicWord(const Value& value, const Type* type);
  Value fromAtomicWord(const Value& bits, const Type* type);
  Value loadAtomic(const Place& object, uint64_t order);
  void storeAtomic(const Value& value, const Place& object, uint64_t order);
  Value modifyAtomic(std::string_view operation, const Place& object, const Value& operand, uint64_t order);
  // `expected` is an object, which gets what was found if that differs.
  Value exchangeIfEqual(const Place& object, const Place& expected, const Value& desired, uint64_t order,
                        uint64_t failureOrder);
  Value callAtomicLibrary(std::string_view name, const Place& object, const Values& addresses,
                          std::initializer_list<uint64_t> orders);
  Value updateAtomic(const Expression* update, const Place& object, bool isUsed);
  Value lowerAtomicBuiltin(const Builtin& builtin, const Expression* call, const Values& arguments);

  // assembly.cpp
  void lowerAssembly(const Statement& statement);
  std::string translateTemplate(const Statement& statement);
  std::string translateConstraint(const Assembly& assembly, const AssemblyOperand& operand);

  ModuleLowering& module_;
  Program& program_;
  Types& types_;
  Arena& arena_;
  IrTypes& ir_;
  Writer& writer_;
  Symbol& function_;
  const FunctionBody& body_;
  const Signature signature_;
  // With a space after each.
  const std::string_view floatFlags_;
  // Where the result waits for `returnBlock_`. With only one `return`, at the end, there is no such block.
  Place result_;
  Block* returnBlock_ = nullptr;
  Block* dispatchBlock_ = nullptr;
  List<Incoming> computedJumps_;
  uint32_t inlinedDepth_ = 0;
};

}  // namespace passlens::c
