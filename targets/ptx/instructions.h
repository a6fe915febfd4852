// PTX as machine IR. Its mnemonics are products of many qualifiers, so an opcode says only what the passes need to
// know, and an instruction's first operand is its spelling. The operands that it writes come next, then those that it
// reads.
//
// A spelling without `$` is a mnemonic, which its operands follow. Otherwise `$N` or `${N}` stands for operand N, as in
// inline assembly. `#` stands for the instruction's state space, which is kept in its `condition`.
// A register's `facts` is the space that the generic address in it is known to point into.
#pragma once

#include "core/machine/ir/target.h"
#include "targets/ptx/spaces.h"

namespace passlens::ptx {

// clang-format off
#define PASSLENS_PTX_OPCODES(X) \
  X(kCompute, 0, "Computes its results from its operands alone.") \
  X(kOffset, 0, "Adds a number of bytes to an address.") \
  X(kSelect, 0, "Chooses one of two values by a predicate.") \
  X(kCompare, 0, "Sets a predicate by comparing two values.") \
  X(kToGeneric, 0, "Makes an address in a state space generic.") \
  X(kLoad, 0, "Loads a value, or a vector of them. Its spelling is their type.") \
  X(kInvariantLoad, 0, "Loads from memory that the kernel never changes.") \
  X(kStore, 0, "Stores a value, or a vector of them. Its spelling is their type.") \
  X(kOrderedAccess, 0, "A volatile or atomic access.") \
  X(kEffect, kIsUnique, "Has an effect that is not modelled, as a barrier has.") \
  X(kAssembly, kIsUnique, "Whole statements, with their own semicolons.") \
  X(kBranch, kIsBranch, "Goes to its first block if a predicate holds, and else to its second.") \
  X(kJumpTable, kHasTable | kIsUnique, "Goes to the block that an index picks.") \
  X(kLeave, kIsExit, "Returns, or ends the thread.")
// clang-format on

enum PtxOpcode : uint16_t {
  kBeforeOpcodes = kFirstTargetOpcode - 1,
#define PASSLENS_ENUMERATOR(name, flags, help) name,
  PASSLENS_PTX_OPCODES(PASSLENS_ENUMERATOR)
#undef PASSLENS_ENUMERATOR
};

constexpr bool isLoad(const MachineInstruction& instruction) {
  return instruction.opcode == kLoad || instruction.opcode == kInvariantLoad;
}

// It may go if nothing reads what it writes.
constexpr bool isRemovable(const MachineInstruction& instruction) {
  return instruction.opcode <= kUndefined || (instruction.opcode >= kCompute && instruction.opcode <= kInvariantLoad);
}

// An integer of under 32 bits lies in a Word, with anything above it. Short is for `half`.
enum RegisterKind : RegisterClassId { kWord, kLong, kPredicate, kShort, kSingle, kDoubleFloat, kKindCount };

struct KindInfo {
  // The letter of an inline assembly constraint.
  char constraint;
  uint8_t bits;
  std::string_view prefix;
  std::string_view declaredType;
  // For moves, loads and stores.
  std::string_view plainType;
};

constexpr KindInfo kKinds[kKindCount] = {
    {'r', 32, "%r", ".b32", ".u32"},  {'l', 64, "%rd", ".b64", ".u64"}, {'b', 1, "%p", ".pred", ".pred"},
    {'h', 16, "%rs", ".b16", ".b16"}, {'f', 32, "%f", ".f32", ".f32"},  {'d', 64, "%fd", ".f64", ".f64"},
};

// An operand's `modifier` is an immediate's kind, the logarithm of an address's alignment, or else this mark, which
// says that no immediate may stand for the register.
constexpr uint8_t kRegisterOnly = 1;

inline Operand immediate(RegisterClassId kind, uint64_t bits) {
  return Operand::immediate(static_cast<int64_t>(bits & lowMask(kKinds[kind].bits))).with(kind);
}

inline Operand text(Module& module, std::string_view words) {
  return {OperandKind::Text, module.strings.intern(words).index};
}

inline Register createRegister(MachineFunction& code, RegisterClassId kind, ValueId value) {
  return code.createRegister({.registerClass = kind, .value = value, .hasOneDefinition = true});
}

}  // namespace passlens::ptx
