// The state of one run. A value is the list of the numbers in it, and calls are frames on a stack of our own.
#pragma once

#include "core/interpret/memory.h"
#include "core/ir/constant_folding.h"
#include "core/ir/function.h"

namespace passlens::interpreter {

// An integer, a float or an address. What is `undef`, or was never written, is zero.
struct Scalar {
  WideInteger bits;
  bool isPoison = false;
};

using Scalars = std::vector<Scalar>;

struct Datum {
  TypeId type;
  const Scalar* first;
  uint32_t count;

  // A scalar stands for itself in every lane.
  const Scalar& operator[](uint32_t lane) const { return first[count == 1 ? 0 : lane]; }
  std::span<const Scalar> all() const { return {first, count}; }
  // For a use that poison makes undefined.
  uint64_t number() const {
    if (first->isPoison) {
      failUndefined("poison is used as an address, a size or an argument of the C library");
    }
    return first->bits.low64();
  }
};

using Data = std::span<const Datum>;

class Machine {
 public:
  Machine(Module& program, const RunLimits& limits, Execution& record);

  // machine.cpp
  void start();
  // Gives the function's result.
  Scalars run(GlobalId function, Data arguments);
  void collectCounts();
  void spend(uint64_t steps);

  // values.cpp
  uint32_t countOf(TypeId type);
  uint32_t bitsOf(TypeId scalar) const { return static_cast<uint32_t>(layout.sizeInBits(scalar)); }
  Scalar number(TypeId type, uint64_t value) const { return {WideInteger(bitsOf(type), value)}; }
  // The type of each number in a value.
  void appendLeafTypes(TypeId type, std::vector<TypeId>& leaves);
  Datum constant(ValueId id);
  uint64_t addressOf(GlobalId global);
  void initialize(uint64_t address, ValueId initializer);
  void read(uint64_t address, TypeId type, Scalars& out);
  void write(uint64_t address, const Datum& value);
  uint64_t readNumber(uint64_t address, TypeId type);
  void writeNumber(uint64_t address, TypeId type, uint64_t value);
  void copy(uint64_t to, uint64_t from, uint64_t bytes);
  std::string readString(uint64_t address, uint64_t limit = UINT64_MAX);
  void writeBytes(uint64_t address, std::string_view bytes);

  // operations.cpp; each appends its result.
  void evaluate(const Instruction& header, Data operands, Scalars& out);
  void updateAtomically(const Instruction& header, Data operands, Scalars& out);

  // intrinsics.cpp, library.cpp and helpers.cpp. The last two return whether they know the name.
  void callIntrinsic(const Instruction& header, Data arguments, Scalars& out);
  void startVariadic(uint64_t list);
  uint64_t nextVariadic(uint64_t list, TypeId type);
  uint64_t placeVariadic(uint64_t cursor, TypeId type) const;
  bool callLibrary(std::string_view name, TypeId result, Data arguments, Scalars& out);
  bool callHelper(std::string_view name, TypeId result, Data arguments, Scalars& out);

  Module& module;
  TypeStore& types;
  const DataLayout& layout;
  Memory memory;
  Execution& execution;

 private:
  struct FunctionState {
    // Where each value's numbers start in a frame.
    std::vector<uint32_t> slots;
    std::vector<uint32_t> blockCounts;
  };

  struct Frame {
    const Function* function;
    const uint32_t* slots;
    Scalars values;
    ValueId next;
    size_t stackDepth;
    uint64_t variadicArea;
  };

  Datum operand(ValueId value);
  void define(ValueId value, std::span<const Scalar> scalars);
  void enter(const Function& function, Data arguments, ValueId call);
  void leave();
  void jump(BlockId from, BlockId to);
  void finish(ValueId instruction);
  void call(ValueId instruction, const Instruction& header);
  void branch(ValueId instruction, const Instruction& header);
  void step();
  void appendConstant(ValueId id, Scalars& out);

  uint32_t stepLimit_;
  std::vector<Frame> frames_;
  IdVector<GlobalId, FunctionState> functions_;
  IdVector<GlobalId, uint64_t> addresses_;
  // Variables that have an address and are yet to get their first value.
  std::vector<GlobalId> uninitialized_;
  IdVector<TypeId, uint32_t> counts_;
  std::vector<Scalars> constants_;
  std::vector<Datum> operands_;
  Scalars result_;
};

// format.cpp: what `printf` prints.
std::string formatText(Machine& machine, std::string_view format, Data arguments);

}  // namespace passlens::interpreter
