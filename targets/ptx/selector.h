// Chooses PTX instructions for legal IR, going forward. Every IR value has one operand: a register, an immediate, or a
// list of such for an aggregate's parts or a wide value's words, so the legalizer's glue needs no code. A pattern looks
// through to its operands' operands, and what that leaves unused is swept away afterwards.
//
// A phi has two registers: one that its predecessors all write, and a copy of that at the start of its block.
#pragma once

#include "core/analysis/alias.h"
#include "core/support/bit_set.h"
#include "core/transform/pass_context.h"
#include "targets/ptx/calling_convention.h"

namespace passlens::ptx {

// Empty where PTX has no instruction.

std::string_view atomicSpelling(AtomicOperation operation, TypeId type);

// The pieces of a spelling, to be joined.
using Spelling = std::initializer_list<std::string_view>;
using Operands = SmallVector<Operand, 6>;

class Selector {
 public:
  Selector(MachineFunction& code, PassContext& context, const Kernels& kernels, uint32_t gpu);

  void run();

 private:
  struct Place {
    // A register, a symbol, a frame object or a parameter's name, with a displacement.
    Operand base;
    Space space = kGeneric;
    uint64_t alignment = 1;

    Place at(uint64_t offset) const;
    Operand address() const;
  };

  struct ValueFacts {
    Operand operand;
    // For a phi, the register that its predecessors write.
    Register merge;
    // For a pointer at a constant distance from another, that one and the distance.
    ValueId base;
    int32_t offset = 0;
    // It points into a `byval` parameter that is read in place, and `operand` is an address of that space.
    bool isInParameter = false;
    // It is a `noalias` argument of a kernel that nothing is stored through.
    bool isReadOnly = false;
  };

  // selector.cpp
  void select();
  void selectTerminator();
  void copyPhiInputs(BlockId block);
  Operand selectGlue();
  Operand selectWide();
  Operand valueOf(ValueId value);
  Operand constantOf(ValueId constant);
  Operand input(uint32_t index) { return valueOf(function_.operand(current_, index)); }
  Operand makeList(std::span<const Operand> items);
  void listRegisters(const Operand& operand, SmallVector<Operand>& registers);
  Operand& item(const Operand& list, uint32_t index) { return items_[list.id + index]; }
  RegisterClassId kindOf(TypeId type) const;
  RegisterClassId kindOf(const Operand& operand) const;
  bool isWide(TypeId type) const;
  // The low bits of a value in another kind of register, which has zeros above them if it is wider.
  Operand convert(Operand value, RegisterClassId kind);
  Operand extend(Operand value, uint32_t bits, RegisterClassId kind, bool isSigned);
  Operand inRegister(Operand value);
  Operand copy(Operand value, RegisterClassId kind);
  Operand temporary(RegisterClassId kind) { return {createRegister(code_, kind, current_), Role::Define}; }
  Operand joinSpelling(Spelling spelling);
  MachineInstruction& emit(uint16_t opcode, Spelling spelling, const Operands& operands, Space space = kGeneric);
  void emitPlain(uint16_t opcode, std::initializer_list<Operand> operands);
  Operand compute(Spelling spelling, RegisterClassId kind, std::initializer_list<Operand> sources,
                  uint16_t opcode = kCompute);
  [[noreturn]] void refuse(const std::string& message) const { failUnsupported(message, line()); }
  uint32_t line() const { return current_ ? function_[current_].line : function_.global().line; }

  // select_arithmetic.cpp
  std::string tableSpelling() const;
  Operand selectInteger();
  Operand selectWideningProduct(ValueId product);
  Operand selectFloat();
  Operand selectComparison();
  Operand selectChoice();
  Operand selectConversion();
  Operand selectComputedIntrinsic();
  bool isFoldable(ValueId value, Opcode opcode) const;

  // select_memory.cpp
  Operand selectAddress();
  Operand selectAlloca();
  Operand selectLoad();
  void selectStore();
  Operand selectAtomic();
  void selectFence();
  std::string_view scopeOf(ValueId atomic) const;
  std::string orderingOf(ValueId access);
  Place placeOf(ValueId pointer, uint64_t alignment, bool isOrdered = false);
  Operand castSpace(Operand address, Space from, Space to);
  Place allocateLocal(uint64_t size, uint64_t alignment);
  Operand addressOf(const Place& place, Space space);
  Operand loadScalar(RegisterClassId kind, uint32_t bytes, const Place& place);
  void storeScalar(Operand value, uint32_t bytes, const Place& place);
  // These two recurse on the type, which nests only as deep as the reader allows.
  Operand loadValue(TypeId type, const Place& place);
  void storeValue(Operand value, TypeId type, const Place& place);
  void copyBytes(const Place& to, const Place& from, uint64_t bytes);

  // select_calls.cpp
  void selectArguments();
  Operand receiveByValue(ValueId argument, const Parameter& parameter, const Place& place);
  bool isOnlyLoaded(ValueId argument, bool allowsIndices, bool allowsMerges) const;
  Operand receive(TypeId type, const Parameter& parameter, const Place& place);
  void pass(ValueId value, const Parameter& parameter, std::string_view name, AttributeSetId attributes);
  Place parameterPlace(const Parameter& parameter, std::string_view name) const;
  Operand packVariadicArguments(uint32_t first);
  Operand selectCall();
  Operand selectFunctionCall();

  // select_intrinsics.cpp
  std::optional<Operand> selectBuiltin(std::string_view name);
  Operand selectAssembly();
  Operand gatherResults(const Operands& operands);

  MachineFunction& code_;
  Function& function_;
  Module& module_;
  TypeStore& types_;
  ConstantStore& constants_;
  PassContext& context_;
  const Kernels& kernels_;
  AliasAnalysis alias_;
  const bool isKernel_;
  const uint32_t gpu_;
  // Subnormal floats are to be taken as zeros.
  const bool flushesFloats_;
  Prototype prototype_;
  IdVector<ValueId, ValueFacts> values_;
  std::vector<Operand> items_;
  // Positions in their blocks of the instructions that `compute` made.
  HashIndex computed_;
  // The address of a variadic function's further arguments.
  Operand variadicArguments_;
  BlockId block_;
  ValueId current_;
};

// Such as ".s32", for the letter 's', 'u', 'b' or 'f'.
std::string_view typeName(char letter, uint32_t bits);

}  // namespace passlens::ptx
