// The state of one run. A value is the list of the numbers in it, and calls are frames on a stack of our own.
#pragma once

#include "core/interpret/machine/memory.h"
#include "core/interpret/machine/process.h"
#include "core/interpret/machine/shortcuts.h"
#include "core/ir/constant_folding.h"
#include "core/ir/function.h"
#include "core/support/bit_set.h"

namespace passlens::interpreter {

using MaskId = Id<struct MaskTag>;

// An integer, a float or an address.
struct Scalar {
  // Zero where it is undefined.
  WideInteger bits;
  bool isPoison : 1 = false;
  // In a watched run.
  Origin origin : 31 = 0;
  // The bits that are `undef` or were never written, if any are. Few numbers have them, so the machine keeps the masks.
  MaskId undefined;

  bool isDefined() const { return !isPoison && !undefined; }
};

using Scalars = std::vector<Scalar>;

struct Datum {
  TypeId type;
  const Scalar* first;
  uint32_t count;

  // A scalar stands for itself in every lane.
  const Scalar& operator[](uint32_t lane) const { return first[count == 1 ? 0 : lane]; }
  std::span<const Scalar> all() const { return {first, count}; }
};

using Data = std::span<const Datum>;

// What a number is needed for, where it must be defined.
enum class Need : uint8_t { Branch, Address, Size, Divisor, Assumption, Output, Library, ExitStatus };

// Where a call's variadic arguments lie.
struct VariadicArea {
  uint64_t stack = 0;
  // On x86-64, where the registers are saved, and the offsets there of the first that the named arguments left.
  uint64_t registers = 0;
  uint32_t integerOffset = 0;
  uint32_t floatOffset = 0;
};

class Machine {
 public:
  Machine(Module& program, const RunLimits& limits, Variation variation, Execution& record);

  // machine.cpp. Calls a function from outside the program, and gives its result.
  Scalars run(uint64_t function, Data arguments);
  void collectCounts();
  void spend(uint64_t steps) {
    if (steps > checkpoint_ - execution.steps) [[unlikely]] {
      passCheckpoint(steps);
    }
    execution.steps += static_cast<uint32_t>(steps);
  }

  // startup.cpp. The constructors get `main`'s arguments.
  void runConstructors(Data commandLine);
  // It can be called again after a handler has called `exit`.
  void runExitHandlers();
  [[noreturn]] void exit(const Scalar& status, bool runsHandlers);

  // unwinding.cpp. This is for the library, whose call goes on afterwards, unless a jump or an exception leaves it.
  Scalars callBack(uint64_t function, Data arguments, TypeId result);
  void setJump(uint64_t buffer);
  [[noreturn]] void longJump(uint64_t buffer, uint32_t value);
  ThrownObject& thrownAt(uint64_t address);
  [[noreturn]] void raise(uint64_t address, bool isNew);
  uint32_t typeNumberOf(uint64_t type) { return process.typeNumbers.intern(type) + 1; }

  // values.cpp
  uint32_t countOf(TypeId type);
  uint32_t bitsOf(TypeId scalar) const { return static_cast<uint32_t>(layout.sizeInBits(scalar)); }
  Scalar number(TypeId type, uint64_t value) const { return {WideInteger(bitsOf(type), value)}; }
  // Every bit of poison is undefined.
  PartlyDefined unpack(const Scalar& scalar) const;
  Scalar pack(const PartlyDefined& value);
  // The number's low bits. The run ends if they are not defined.
  uint64_t require(const Scalar& scalar, Need need, uint32_t bits = 64) {
    return scalar.isDefined() ? scalar.bits.low64() : requireUndefined(scalar, need, bits);
  }
  uint64_t address(const Datum& pointer) { return require(pointer[0], Need::Address); }
  // The type of each number in a value.
  void appendLeafTypes(TypeId type, std::vector<TypeId>& leaves);
  Datum constant(ValueId id);
  uint64_t addressOf(GlobalId global);
  void initializeVariables();
  void read(uint64_t address, TypeId type, Scalars& out);
  void write(uint64_t address, const Datum& value);
  uint64_t readNumber(uint64_t address, TypeId type, Need need);
  void writeNumber(uint64_t address, TypeId type, uint64_t value);
  void copy(uint64_t to, uint64_t from, uint64_t bytes);
  char readByte(uint64_t address, Need need);
  std::string readString(uint64_t address, Need need, uint64_t limit = UINT64_MAX);
  void writeBytes(uint64_t address, std::string_view bytes);

  // operations.cpp; each appends its result.
  void evaluate(const Instruction& header, Data operands, Scalars& out);
  // The same, unseen by the watcher.
  void compute(const Instruction& header, Data operands, Scalars& out);
  // What an index of a `getelementptr` adds: so many times so many bytes. It moves on to the type that is reached.
  std::pair<int64_t, uint64_t> stepInto(TypeId& type, uint32_t position, const Scalar& index) const;
  void updateAtomically(const Instruction& header, uint64_t address, Data operands, Scalars& out);

  // variadic.cpp
  VariadicArea passVariadic(const Function& callee, Data arguments, const Function& caller, ValueId call);
  void startVariadic(uint64_t list);
  void copyVariadic(uint64_t to, uint64_t from);
  // The address of the list that a function was passed. That may be a new object on the stack.
  uint64_t receiveVariadic(uint64_t argument);
  // The address of the next argument.
  uint64_t nextVariadic(uint64_t list, TypeId type);

  // intrinsics.cpp
  void callIntrinsic(const Instruction& header, Data arguments, Scalars& out);

  // helpers.cpp. It returns whether it knows the name.
  bool callHelper(std::string_view name, TypeId result, Data arguments, Scalars& out);
  // It sets `errno` as libm would.
  void noteMathResult(Data arguments, const Datum& result, bool canUnderflow = false);

  // These are in ../library. The first returns whether it knows the name.
  bool callLibrary(std::string_view name, TypeId result, Data arguments, Scalars& out);
  uint64_t libraryObject(LibraryObject which, uint64_t bytes);
  void setErrno(uint32_t error);
  // For a variable that the module only declares. Each is 0 unless the library has it.
  uint64_t placeLibraryVariable(GlobalId global);
  uint64_t streamOfVariable(std::string_view name);

  Module& module;
  TypeStore& types;
  const DataLayout& layout;
  Choices choices;
  Memory memory;
  Execution& execution;
  // Null in a plain run.
  Watcher* watcher = nullptr;
  IntrinsicTables intrinsicTables;
  Surroundings surroundings;
  Process process;

 private:
  struct FunctionState {
    // Where each value's numbers start in a frame.
    std::vector<uint32_t> slots;
    std::vector<uint32_t> blockCounts;
    // The slots whose lifetime starts with a marker.
    BitSet startsDead;
    Shortcuts shortcuts;
  };

  struct Frame {
    const Function* function;
    const uint32_t* slots;
    Scalars values;
    ValueId next;
    size_t stackDepth;
    uint32_t serial;
    VariadicArea variadicArea;
    // How many calls the watcher knows of, with this one.
    size_t watchedCalls = 0;
  };

  void passCheckpoint(uint64_t steps);
  Datum operand(ValueId value);
  void define(ValueId value, std::span<const Scalar> scalars);
  FunctionState& stateOf(const Function& function);
  void enter(const Function& function, Data arguments, ValueId call);
  void leave();
  void dropFrame();
  void jump(BlockId from, BlockId to);
  void finish(ValueId instruction);
  bool callAddress(uint64_t function, Data arguments, ValueId call, TypeId result);
  void call(ValueId instruction, const Instruction& header);
  uint32_t chooseCase();
  void branch(ValueId instruction, const Instruction& header);
  uint64_t accessedAddress(const Instruction& header);
  uint64_t holderOf(ValueId slot) const { return pairKey(static_cast<uint32_t>(frames_.size()), slot.index); }
  void allocateSlot(ValueId instruction, const Instruction& header);
  void markLifetime(const Scalar& pointer, bool isStart);
  void watchParameters();
  void step();
  uint64_t requireUndefined(const Scalar& scalar, Need need, uint32_t bits);
  void appendConstant(ValueId id, Scalars& out);
  void initialize(uint64_t address, ValueId initializer);
  Scalar readUndefined(std::span<const Cell> cells, uint32_t lowBit, uint32_t bits);
  // unwinding.cpp
  void runDownTo(size_t depth);
  void unwindTo(size_t frameCount);
  uint32_t chooseClause(const Function& function, ValueId pad, ThrownObject& thrown);
  // shortcuts.cpp. It runs the innermost frame as far as they go.
  void takeShortcuts();
  bool isQuickType(TypeId type) const;
  bool planOperand(ValueId value, QuickOperand& planned);
  bool planAddress(ValueId instruction, Shortcut& shortcut);
  bool planShortcut(ValueId instruction, Shortcut& shortcut);
  bool planEdge(ValueId branch, uint32_t index, QuickEdge& edge, std::vector<QuickMove>& moves);
  // formulas.cpp. It returns whether it knows the intrinsic.
  bool callProcessorIntrinsic(ValueId call, Data arguments);
  // assembly.cpp
  void callAssembly(ValueId instruction, const Instruction& header, Data arguments);

  uint32_t stepLimit_;
  // The count of steps past which the limit is looked at, and the listener told.
  uint32_t checkpoint_ = 0;
  std::vector<Frame> frames_;
  uint32_t frameSerial_ = 0;
  // For each call back from the library that is under way, how many frames lie beneath it.
  std::vector<size_t> callsBack_;
  IdVector<GlobalId, FunctionState> functions_;
  IdVector<GlobalId, uint64_t> addresses_;
  // Variables that have an address and are yet to get their first value.
  std::vector<GlobalId> uninitialized_;
  IdVector<TypeId, uint32_t> counts_;
  IdVector<MaskId, WideInteger> masks_;
  HashIndex maskIndex_;
  std::vector<Scalars> constants_;
  std::vector<Datum> operands_;
  Scalars result_;
};

// arguments.cpp
struct Arguments {
  std::vector<Scalars> values;
  // `argc`, `argv` and `envp`.
  std::vector<Scalars> commandLine;
  std::vector<uint64_t> bufferAddresses;
};
// It also lists the buffers in the execution, without their bytes.
Arguments readArguments(Machine& machine, const Function& function, std::span<const RunArgument> given);

}  // namespace passlens::interpreter
