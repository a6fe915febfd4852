// The machine IR that all targets share.
//
// A block is a vector of instructions and ends in exactly one terminator, whose block operands are its successors;
// only printing turns that into conditional jumps and fall-through. A physical register is live
// only from a copy to the call or instruction that needs it, or from there or a block's start to a copy.
#pragma once

#include <bit>
#include <string>
#include <vector>

#include "core/ir/function.h"
#include "core/machine/ir/code_rules.h"

namespace passlens {

class Target;

using Register = Id<struct RegisterTag>;
using FrameObjectId = Id<struct FrameObjectTag>;
using RegisterClassId = uint8_t;

constexpr uint32_t kFirstVirtualRegister = 128;
// Integers and pointers, on every target.
constexpr RegisterClassId kGeneralClass = 0;

constexpr bool isPhysical(Register name) {
  return name.index < kFirstVirtualRegister;
}

enum class OperandKind : uint8_t {
  None,
  Register,
  // A spilled value's frame object, standing where a register would.
  Slot,
  Immediate,
  Block,
  // A frame object's address.
  Frame,
  // The address of a global or a block, named by its constant.
  Symbol,
  // The address of a constant in the module's pool.
  Pool,
  // One of the function's `texts`.
  Text,
};

// A written register is Early if it is written before all the others are read.
enum class Role : uint8_t { Use, Define, Update, Early };

// The bits of Operand::flags.
// It is the base of an address, and `offset` its displacement.
constexpr uint8_t kAddressBase = 1;
// It is the index of the address before it, and does not count as an operand of its own.
constexpr uint8_t kAddressIndex = 2;
// The instruction can take a Slot here.
constexpr uint8_t kMayBeSlot = 4;

struct Operand {
  OperandKind kind = OperandKind::None;
  Role role = Role::Use;
  // The target's own: a shift, an extension or a relocation.
  uint8_t modifier = 0;
  uint8_t flags = 0;
  uint32_t id = 0;
  int32_t offset = 0;
  // The virtual register that selection put here, which the allocation checker holds the allocator to.
  Register original;

  Operand() = default;
  Operand(OperandKind operandKind, uint32_t name, int32_t displacement = 0)
      : kind(operandKind), id(name), offset(displacement) {}
  Operand(Register name, Role operandRole = Role::Use)  // NOLINT(google-explicit-constructor): the common operand.
      : kind(OperandKind::Register),
        role(operandRole),
        id(name.index),
        original(isPhysical(name) ? Register() : name) {}

  static Operand immediate(int64_t value) {
    return {OperandKind::Immediate, static_cast<uint32_t>(value), static_cast<int32_t>(value >> 32)};
  }
  static Operand block(BlockId target, float frequency = 0) {
    return {OperandKind::Block, target.index, std::bit_cast<int32_t>(frequency)};
  }
  static Operand frame(FrameObjectId object, int32_t offset = 0) { return {OperandKind::Frame, object.index, offset}; }
  static Operand slot(FrameObjectId object) { return {OperandKind::Slot, object.index}; }
  static Operand symbol(ValueId address, int32_t offset = 0) { return {OperandKind::Symbol, address.index, offset}; }

  // The memory at this address plus `displacement`.
  Operand at(int64_t displacement = 0) const {
    Operand address = *this;
    address.flags |= kAddressBase;
    address.offset += static_cast<int32_t>(displacement);
    return address;
  }
  Operand with(uint8_t newModifier) const {
    Operand changed = *this;
    changed.modifier = newModifier;
    return changed;
  }
  Operand asIndex(uint8_t scale) const {
    Operand index = with(scale);
    index.flags |= kAddressIndex;
    return index;
  }

  bool isRegister() const { return kind == OperandKind::Register; }
  // A register that is the operand itself, and not part of an address.
  bool isPlainRegister() const { return isRegister() && (flags & (kAddressBase | kAddressIndex)) == 0; }
  bool isVirtual() const { return isRegister() && id >= kFirstVirtualRegister; }
  bool isImmediate() const { return kind == OperandKind::Immediate; }
  bool isMemory() const { return kind == OperandKind::Slot || (flags & kAddressBase) != 0; }
  bool reads() const { return role == Role::Use || role == Role::Update; }
  bool writes() const { return role != Role::Use; }
  Register asRegister() const { return Register(id); }
  BlockId asBlock() const { return BlockId(id); }
  int64_t value() const { return static_cast<int64_t>(pairKey(static_cast<uint32_t>(offset), id)); }
  // How often a Block operand's edge runs.
  float frequency() const { return std::bit_cast<float>(offset); }
  bool sameAs(const Operand& other) const {
    return kind == other.kind && id == other.id && offset == other.offset && modifier == other.modifier &&
           (flags | kMayBeSlot) == (other.flags | kMayBeSlot);
  }
};

// The opcodes of every target, which numbers its own from kFirstTargetOpcode.
enum GenericOpcode : uint16_t {
  // Either side may be a Slot, which makes it a spill or a reload.
  kCopy,
  kUndefined,
  kJump,
  kUnreachable,
  kDirective,
  // Its `condition` is 1 for Intel's dialect. See core/machine/select/inline_assembly.cpp.
  kInlineAssembly,
  kFirstTargetOpcode,
};

struct MachineInstruction {
  uint16_t opcode = kCopy;
  // The bytes that it works on.
  uint8_t size = 0;
  // The target's code for a condition. Codes that differ in the lowest bit are opposites.
  uint8_t condition = 0;
  // The allocator made it.
  bool inserted = false;
  // The allocator has no need of it; it stays until the checker has seen it.
  bool elided = false;
  uint32_t firstOperand = 0;
  uint32_t operandCount = 0;
  uint32_t serial = 0;
  // The IR instruction that it does the work of, if any.
  ValueId source;
};

struct MachineBlock {
  std::vector<MachineInstruction> instructions;
  StringId name;
  uint32_t serial = 0;
  float frequency = 0;
  bool addressTaken = false;
  // It starts a hot loop.
  bool aligned = false;
  // It runs before the prologue, or without one.
  bool isFrameless = false;
};

struct VirtualRegister {
  RegisterClassId registerClass = kGeneralClass;
  // How many of its bytes matter.
  uint8_t bytes = 0;
  // It carries a phi's inputs: each predecessor defines it. Any other register is defined in one block.
  bool isMerge = false;
  // The IR value that it holds, for its name.
  ValueId value;
  // What the target knows to be true of every value that it holds. Registers that differ in this are never joined.
  uint8_t facts = 0;
  // One instruction writes it, and so comes before its every use. See core/machine/unique_definitions.h.
  bool hasOneDefinition = false;
};

enum class FrameArea : uint8_t {
  Local,
  Spill,
  // `offset` is from the stack pointer as the caller had it.
  Incoming,
  // `offset` is from the stack pointer.
  Outgoing,
  // Just above the outgoing arguments, where a dynamic alloca's memory starts.
  Dynamic,
};

// Under a stack guard, later kinds lie higher, so that an array's overflow meets the guard before anything else.
enum class FrameRank : uint8_t { Plain, Array, Guard };

struct FrameObject {
  FrameArea area = FrameArea::Local;
  uint32_t alignment = 1;
  uint64_t size = 0;
  // Once the frame is laid out, every offset is from the stack pointer as the prologue leaves it.
  int64_t offset = 0;
  FrameRank rank = FrameRank::Plain;
  // Of a local: its `alloca`, or the call whose result it takes.
  ValueId owner;
};

struct SavedRegister {
  // No id for a return address that the call itself has pushed.
  Register name;
  // How far below the caller's stack pointer it starts.
  int64_t depth = 0;
};

struct Frame {
  IdVector<FrameObjectId, FrameObject> objects;
  // These two are only for showing.
  std::vector<std::pair<FrameObjectId, Register>> spilled;
  SmallVector<SavedRegister, 8> saved;
  uint64_t outgoingSize = 0;
  // Room just below the incoming arguments: for argument registers that must adjoin them, or for a tail call that has
  // more arguments than the function.
  uint32_t argumentRoom = 0;
  // What the prologue rounds the stack pointer down to; 0 where it need not.
  uint32_t realignment = 0;
  bool hasCalls = false;
  bool movesStackPointer = false;
  // The stack pointer moves, or the program asks for the frame's address.
  bool needsFramePointer = false;
  // It keeps registers that the C convention would let it change.
  bool preservesMore = false;
  // It calls `setjmp` or the like, so a slot's old value may be read again.
  bool returnsTwice = false;
  // The block that starts with the prologue, if that is not the entry.
  BlockId prologueBlock;
  // From the stack pointer to the frame pointer, once the frame is laid out.
  int64_t framePointerOffset = 0;
  uint64_t size = 0;

  bool needsBasePointer() const { return realignment != 0 && movesStackPointer; }
};

class MachineFunction {
 public:
  // Starts afresh, with a block for each of the function's, under the same ids. Buffers are kept.
  void reset(Function& function, const Target& target, const CodeRules& rules);

  Function& function() const { return *function_; }
  const Target& target() const { return *target_; }
  const CodeRules& rules() const { return *rules_; }

  MachineBlock& operator[](BlockId block) { return blocks_[block]; }
  const MachineBlock& operator[](BlockId block) const { return blocks_[block]; }
  uint32_t blockLimit() const { return blockLimit_; }
  // It is in no layout yet.
  BlockId createBlock(float frequency);

  Register createRegister(const VirtualRegister& facts);
  VirtualRegister& operator[](Register name) { return registers_[name.index - kFirstVirtualRegister]; }
  const VirtualRegister& operator[](Register name) const { return registers_[name.index - kFirstVirtualRegister]; }
  uint32_t virtualRegisterCount() const { return static_cast<uint32_t>(registers_.size()); }
  RegisterClassId classOf(Register name) const;
  // Such as "%sum".
  std::string nameOf(Register name) const;
  std::string nameOf(BlockId block) const;
  // The input line of the value that a register holds, or else of the function.
  uint32_t lineOf(Register name) const {
    return isLocal((*this)[name].value) ? function()[(*this)[name].value].line : function().global().line;
  }

  // An instruction that is in no block yet. The opcode table gives the operands their roles; those past its list are
  // implicit, and keep their own. Operands of kind None are left out.
  MachineInstruction make(uint16_t opcode, uint32_t size, std::span<const Operand> operands, ValueId source = {});
  MachineInstruction make(uint16_t opcode, uint32_t size, std::initializer_list<Operand> operands,
                          ValueId source = {}) {
    return make(opcode, size, std::span<const Operand>(operands.begin(), operands.size()), source);
  }
  MachineInstruction makeDirective(std::string text);
  // The span lasts until the next instruction is made.
  std::span<Operand> operands(const MachineInstruction& instruction) {
    return {operands_.data() + instruction.firstOperand, instruction.operandCount};
  }
  std::span<const Operand> operands(const MachineInstruction& instruction) const {
    return {operands_.data() + instruction.firstOperand, instruction.operandCount};
  }
  // The block operands of a block's terminator, which come last.
  std::span<Operand> edges(BlockId block);

  // A copy of an instruction, with operands of its own, that is in no block yet.
  MachineInstruction clone(const MachineInstruction& instruction);

  // For provenance: `heir` has taken over the work of `instruction`.
  void noteMerged(const MachineInstruction& instruction, const MachineInstruction& heir) const {
    function_->noteDerivation(DerivationKind::Merged, instruction.serial, heir.serial);
  }
  void noteOmission(const MachineInstruction& instruction, Omission reason) const {
    function_->noteOmission(instruction.serial, reason);
  }

  // A call of `setjmp` or the like.
  bool returnsTwice(const MachineInstruction& instruction) const;

  // What a landing pad's selector is when it catches this type.
  uint32_t selectorValueOf(ValueId caughtType);

  // The blocks in order.
  std::vector<BlockId> layout;
  Frame frame;
  std::vector<std::string> texts;
  // What landing pads catch, in the order of their selector values.
  std::vector<ValueId> caughtTypes;

 private:
  Function* function_ = nullptr;
  const Target* target_ = nullptr;
  const CodeRules* rules_ = nullptr;
  IdVector<BlockId, MachineBlock> blocks_;
  uint32_t blockLimit_ = 0;
  std::vector<VirtualRegister> registers_;
  std::vector<Operand> operands_;
  uint32_t nextSerial_ = 0;
  IntegerMap<uint32_t> selectorValues_;
};

}  // namespace passlens
