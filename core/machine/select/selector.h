// Instruction selection: what all targets share, and the hooks that each fills in.
//
// It goes backward through the function, so users come before what they use. An instruction without side effects is
// selected only if some user asked for its register; one that every user folded into itself leaves no code. The glue
// forms of legal IR leave none either: asking for a piece of one finds the register that already holds it.
#pragma once

#include "core/legalize/pair_operations.h"
#include "core/machine/ir/target.h"
#include "core/machine/select/call_layout.h"
#include "core/machine/select/patterns.h"
#include "core/support/bit_set.h"

namespace passlens {

struct AssemblyPlan;
struct PlannedOperand;

// `base + (index << shift) + offset`, as far as the IR shows it.
struct AddressParts {
  ValueId base;
  ValueId index;
  uint32_t shift = 0;
  int64_t offset = 0;
};

struct CallSite {
  // The call, or no id for one that only selection makes.
  ValueId instruction;
  ValueId callee;
  bool isTailCall = false;
  bool isVariadic = false;
  uint32_t floatingCount = 0;
};

using Operands = SmallVector<Operand, 12>;

class Selector {
 public:
  Selector() = default;
  Selector(const Selector&) = delete;
  Selector& operator=(const Selector&) = delete;
  virtual ~Selector() = default;

  void run(MachineFunction& code, PassContext& context, ValueId guardSlot);
  // Of the function that it works on, or last did.
  const Signature& entrySignature() const { return entrySignature_; }
  const CallLayout& entryLayout() const { return entryLayout_; }
  FrameObjectId variadicSaveArea() const { return variadicSaveArea_; }

 protected:
  // Hooks. An address operand is a register or a frame object with any displacement.

  // One selector serves many functions.
  virtual void startFunction() {}
  // An operation whose row in the machine's table names its instruction.
  virtual void selectSimple(const Selection& row, ValueId instruction) = 0;
  // One for each family of instructions. The glue forms, phis, plain calls, `ret` and jumps need none.
  virtual void selectBranch(ValueId instruction) = 0;
  // A jump table or an `indirectbr`.
  virtual void selectComputedJump(ValueId instruction) = 0;
  virtual void selectComparison(ValueId instruction) = 0;
  virtual void selectSelect(ValueId instruction) = 0;
  virtual void selectIntrinsic(ValueId call) = 0;
  virtual void selectAccess(ValueId instruction) = 0;
  virtual void selectPointerAdd(ValueId instruction) = 0;
  virtual void selectDynamicAlloca(ValueId instruction) = 0;
  // Fences too.
  virtual void selectAtomic(ValueId instruction) = 0;
  // Arithmetic, conversions and the lanes of vectors.
  virtual void selectOperation(ValueId instruction) = 0;
  // An integer, float or vector constant, or an address, into a register of its class. It leaves the flags alone.
  virtual void materialize(Register to, ValueId constant) = 0;
  virtual void takeAddress(Register to, Operand address) = 0;
  // A narrow load extends with zeros.
  virtual void load(Register to, Operand address, uint32_t bytes) = 0;
  virtual void store(Register from, Operand address, uint32_t bytes) = 0;
  virtual void copyMemory(Operand to, Register from, uint32_t bytes);
  virtual void extend(Register to, Register from, uint32_t bits, bool isSigned) = 0;
  // Between general registers, lowest word first, and a floating or vector register.
  virtual void packWords(Register to, std::span<const Register> words) = 0;
  virtual void unpackWords(std::span<const Register> words, Register from) = 0;
  // Called before the arguments are in their registers; returns the call's first operand.
  virtual Operand callTarget(const CallSite& site) = 0;
  // `operands` has the target, then the implicit registers, then any blocks.
  virtual void emitCall(const CallSite& site, Operands& operands) = 0;
  virtual void emitReturn(const Operands& implicit) = 0;
  // At the entry of a function that calls `va_start`, before any argument register is changed.
  virtual void saveVariadicRegisters() = 0;
  virtual void selectVariadicStart(ValueId call) = 0;
  // Takes any signature off a return address that was read from a frame.
  virtual void stripSignature(Register /*address*/) {}
  // One that resumes is a debugger's breakpoint.
  virtual void emitTrap(bool resumes) = 0;

  // The IR.

  Function& function() const { return *function_; }
  ConstantStore& constants() const { return function_->constants(); }
  TypeStore& types() const { return function_->types(); }
  Opcode opcode(ValueId value) const { return function_->opcode(value); }
  ValueId operand(ValueId instruction, uint32_t index) const { return function_->operand(instruction, index); }
  ValueId argument(ValueId call, uint32_t index) const { return function_->callArgument(call, index); }
  TypeId typeOf(ValueId value) const { return function_->type(value); }
  uint32_t bytesOf(TypeId type) const { return static_cast<uint32_t>(function_->layout().storeSize(type)); }
  // The bytes of the register that holds it, which is 4 for a narrower integer.
  uint32_t sizeOf(ValueId value) { return factsOf(typeOf(value)).registerBytes; }
  bool isGeneral(ValueId value) { return factsOf(typeOf(value)).registerClass == kGeneralClass; }
  // Sign-extended. Null and undefined values count as 0.
  std::optional<int64_t> integerValue(ValueId value) const;
  // An operand, or an intrinsic's argument.
  ValueId input(ValueId instruction, uint32_t index) const {
    return operand(instruction, isCall(opcode(instruction)) ? index + 1 : index);
  }
  // Emits an instruction that writes the result and reads as many inputs as it has further operands.
  MachineInstruction& emitPlain(uint16_t machineOpcode, ValueId instruction);
  // The value is this operation, and folding it into the current instruction repeats no work.
  bool canAbsorb(ValueId value, Opcode expected) const;
  // A plain load that can be done at the current instruction instead.
  bool canFoldLoad(ValueId value) const;
  // The value's last use is likely to be the current instruction.
  bool diesHere(ValueId value) const;
  // With no index unless `withIndex`, and from at most `depth` steps.
  AddressParts matchAddress(ValueId pointer, bool withIndex, uint32_t depth = 8) const;
  // No id unless the value is a static alloca.
  FrameObjectId frameObjectOf(ValueId value);
  // It is in this linked object for certain, so its address is a constant distance from the code.
  bool isNearby(ValueId symbol) const;
  // A call of it loads the address that the loader filled in, and does not go by way of a stub.
  bool bindsEagerly(ValueId callee) const;
  // The cheapest way to reach a thread-local that is right wherever the module may be linked.
  ThreadLocalModel threadLocalModelOf(ValueId symbol) const;
  // The overflow intrinsic whose flag this condition is, if it can be computed right here. The caller must do so.
  ValueId takeOverflow(ValueId condition);
  // The unsigned "less" whose result this value extends, as in `count += a < b`: it is the carry flag.
  ValueId carryOf(ValueId value) const;
  // The word that an operand of a full product extends.
  ValueId factorOf(ValueId value);
  bool isSignedProduct(ValueId product) const;
  // A shift's amount without any mask that the machine applies anyway.
  ValueId unmasked(ValueId amount, uint32_t bits) const;
  // Its register has zeros above it: a load, or 32-bit arithmetic, which on a 64-bit machine clears the upper half.
  bool isZeroExtended(ValueId value) const;
  // The low 32 bits of its register have only zeros above so many bits.
  bool fitsUnsigned(ValueId value, uint32_t bits) const;
  // Of a commutative instruction's operands, `first` is the better one to overwrite with the result.
  bool prefersToOverwrite(ValueId first, ValueId second) const;
  bool isInLoop() const { return static_cast<bool>(loops_->loopOf(block_)); }
  // Of an `extractelement` or `insertelement`.
  uint32_t laneOf(ValueId instruction) const;
  [[noreturn]] void refuse(ValueId instruction) const;

  // Registers and code.

  MachineFunction& code() const { return *code_; }
  Register use(ValueId value, uint32_t piece = 0);
  // Where the instruction's own result goes.
  Register result(ValueId instruction, uint32_t piece = 0);
  bool isWanted(ValueId instruction, uint32_t piece) const;
  Register temporary(RegisterClassId registerClass, uint32_t bytes);
  Register temporary(TypeId type);
  Register word() { return temporary(kGeneralClass, code_->target().wordBytes); }
  // A constant is made in place.
  void copyValue(Register to, ValueId value, uint32_t piece = 0);
  void copy(Register to, Register from);
  MachineInstruction& emit(uint16_t opcode, uint32_t size, std::span<const Operand> operands);
  MachineInstruction& emit(uint16_t opcode, uint32_t size, std::initializer_list<Operand> operands) {
    return emit(opcode, size, std::span<const Operand>(operands.begin(), operands.size()));
  }
  // The current terminator's edge.
  Operand edge(uint32_t successor) const;
  // The block operands of a jump table, one for each index.
  void appendJumpTable(ValueId instruction, Operands& operands) const;
  // All the current terminator's edges.
  void appendEdges(Operands& operands) const;
  // Made the first time that it is asked for.
  FrameObjectId variadicSaveArea(uint32_t size, uint32_t alignment);
  void storeFrameAddress(FrameObjectId object, int32_t offset, Operand destination);
  FrameObjectId createFrameObject(FrameArea area, uint64_t size, uint32_t alignment, int64_t offset = 0);
  Operand pool(ValueId constant) const { return {OperandKind::Pool, constant.index}; }

 private:
  struct TypeFacts {
    // 0 until computed, and for a type without pieces.
    uint32_t pieceCount = 0;
    RegisterClassId registerClass = kGeneralClass;
    uint8_t registerBytes = 0;
    // For a struct, where `memberStarts_` lists the first piece of each member.
    uint32_t firstStart = 0;
  };

  struct ValueFacts {
    Register first;
    // For a phi, the register that its predecessors write.
    Register merge;
    FrameObjectId frameObject;
    // For a call whose callee pops its arguments, the stack pointer before it.
    Register savedStack;
    // Counts the instructions before it that may write memory.
    uint32_t epoch = 0;
    bool done = false;
  };

  struct Piece {
    ValueId value;
    uint32_t index;
  };

  struct Hoisted {
    Register to;
    ValueId value;
    // The instruction that asked for it first, whose code it counts as.
    ValueId user;
    uint32_t next;
  };

  struct PhiInput {
    ValueId phi;
    ValueId value;
    uint32_t next;
  };

  // The lists of what must be made at a block's end; 0 ends a list.
  struct BlockWork {
    uint32_t firstHoisted = 0;
    uint32_t firstPhiInput = 0;
    BlockId hoistingPlace;
    bool hasCall = false;
  };

  // selector.cpp
  void survey();
  void planFrame();
  void refuseBarredRegisters() const;
  void findHoistingPlaces(const DominatorTree& dominators);
  void selectBlock(BlockId block);
  void selectTerminator(ValueId terminator);
  void selectInstruction(ValueId instruction);
  bool selectFromTable(ValueId instruction);
  void selectBlockStart(BlockId block);
  bool selectGenericIntrinsic(ValueId call);
  void selectFrameWalk(ValueId call);
  void finishSequence();

  // pieces.cpp
  const TypeFacts& factsOf(TypeId type);
  void appendLeaves(TypeId type, AbiValue prototype, SmallVector<AbiValue, 8>& leaves);
  uint32_t firstPieceAt(TypeId aggregate, std::span<const uint32_t> indices);
  Piece insertedPiece(Piece piece);
  bool isLowPart(ValueId value);
  Piece resolve(Piece piece);
  ValueId constantPiece(ValueId constant, uint32_t index);
  bool isMadeOnDemand(ValueId value);
  void makeOnDemand(Register to, ValueId value);
  Register useOnDemand(ValueId value);
  void selectBitcast(ValueId instruction);

  // inline_assembly.cpp
  SmallVector<Register> useInClass(ValueId value, RegisterClassId registerClass);
  Operand assemblyAddress(const PlannedOperand& operand);
  void selectInlineAssembly(ValueId call);
  void takeAssemblyResults(ValueId call, const AssemblyPlan& plan, std::span<const Operand> places);
  void refuseAssemblyInFrameRegisters() const;

  // call_lowering.cpp
  Signature signatureOf(TypeId functionType, uint32_t convention, ValueId call);
  Register carrierFor(const Placement& placement);
  Register placedValue(const Placement& placement, const AbiValue& leaf, ValueId value, SmallVector<Register>& words);
  void receive(std::span<const Placement> placements, std::span<const AbiValue> leaves, ValueId call);
  void receiveByValue(const Placement& placement, const AbiValue& leaf, Register incoming);
  template <typename Visit>
  void forEachStoredPiece(const AbiValue& leaf, Visit visit);
  void lowerArguments();
  bool isInTailPosition(ValueId call);
  Register keeperFor(Register physical);
  Register savedStackOf(ValueId call);
  void finishInvoke(ValueId invoke, bool hasReturned);
  FrameObjectId resultObjectOf(ValueId call);
  void lowerCall(ValueId call);
  void lowerCallResults(ValueId call, const Signature& signature, const CallLayout& layout);
  void lowerReturn(ValueId instruction);

  Function* function_ = nullptr;
  MachineFunction* code_ = nullptr;
  const FlowGraph* graph_ = nullptr;
  const LoopForest* loops_ = nullptr;
  const BlockFrequency* frequency_ = nullptr;
  bool optimizes_ = false;
  IdVector<TypeId, TypeFacts> typeFacts_;
  std::vector<uint32_t> memberStarts_;
  // By the last insertion of a chain, what each piece is.
  IntegerMap<std::vector<Piece>> insertedPieces_;
  IdVector<ValueId, ValueFacts> values_;
  IdVector<BlockId, BlockWork> blockWork_;
  BitSet wanted_;
  std::vector<Hoisted> hoisted_;
  std::vector<PhiInput> phiInputs_;
  IntegerMap<Register> hoistedByPlace_;
  BlockId block_;
  ValueId current_;
  // The current instruction's code, and the block's so far in reverse.
  std::vector<MachineInstruction> sequence_;
  std::vector<MachineInstruction> reversed_;
  Signature entrySignature_;
  CallLayout entryLayout_;
  Register resultAddress_;
  // Each further register that the function keeps, and where its value waits.
  std::vector<std::pair<Register, Register>> preserved_;
  // Likewise for the variadic arguments that a `musttail` call hands on.
  std::vector<std::pair<Register, Register>> forwarded_;
  ValueId guardSlot_;
  FrameObjectId variadicSaveArea_;
  bool usesVariadicList_ = false;
};

}  // namespace passlens
