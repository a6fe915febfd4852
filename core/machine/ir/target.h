// What the shared back end needs to know of a target: tables, and a few hooks.
#pragma once

#include <memory>

#include "core/description/machine_description.h"
#include "core/description/pipeline.h"
#include "core/machine/ir/machine_function.h"
#include "core/machine/ir/target_info.h"

namespace passlens {

class AssemblySyntax;
class Builder;
class InstructionPrinter;
class Selector;
struct CallLayout;

struct Signature;

struct RegisterInfo {
  RegisterUnits units = 0;
  RegisterClassId registerClass = kGeneralClass;
  // Its name is the stem, and then the number unless that is negative.
  const char* stem = "";
  int32_t number = -1;
};

struct RegisterClass {
  // The allocatable registers, best first. With none, values of the class stay in stack slots.
  std::span<const uint8_t> order;
  uint8_t bytes;
  // A callee keeps only part of such a register, so none survives a call.
  bool clobberedByCalls = false;
};

// The bits of OpcodeInfo::flags.
// It changes every register that is not callee-saved.
constexpr uint8_t kIsCall = 1;
// It leaves the function, so the epilogue goes before it.
constexpr uint8_t kIsExit = 2;
// It goes to its first block if its condition holds, and else to its second.
constexpr uint8_t kIsBranch = 4;
// It writes its first operand from nothing but constants and leaves the flags alone, so it can be repeated anywhere.
constexpr uint8_t kIsRepeatable = 8;
constexpr uint8_t kReadsFlags = 16;
constexpr uint8_t kWritesFlags = 32;
// Its block operands are a jump table.
constexpr uint8_t kHasTable = 64;
// It must not be copied: threads meet at it, or it defines a label.
constexpr uint8_t kIsUnique = 128;

struct OpcodeInfo {
  // The assembly, with ';' between lines. `{N}` is operand N, and letters after the digit or alone between the braces
  // are the target's own.
  std::string_view format;
  // A letter for each operand: Use, Define, update (X) or Early; a capital where a stack slot can stand.
  const char* roles;
  uint8_t flags;
  const char* help;
};

// How the target's assembler spells things.
struct AssemblyDialect {
  std::string_view comment;
  // Before "function" or "progbits".
  char typePrefix = '@';
  // Unwinding is by ARM's exception tables, and not by DWARF.
  bool usesEhabi = false;
  uint32_t functionAlignmentLog2 = 2;
  std::string_view loopAlignment;
};

class Target {
 public:
  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  virtual Cpu readCpu(const CpuRequest& /*request*/) const { return cpu; }
  // The same target for that processor. Null where processors make no difference.
  virtual std::unique_ptr<Target> withCpu(const Cpu& /*other*/) const { return nullptr; }

  // Builds IR that steps a `va_list` past an argument, and returns the argument's address.
  virtual ValueId nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const = 0;

  const OpcodeInfo& opcode(uint16_t number) const {
    return number < kFirstTargetOpcode ? kGenericOpcodes[number] : opcodes[number - kFirstTargetOpcode];
  }
  bool hasFlag(const MachineInstruction& instruction, uint8_t flag) const {
    return (opcode(instruction.opcode).flags & flag) != 0;
  }
  RegisterUnits unitsOf(Register physical) const { return registers[physical.index].units; }
  std::string nameOf(Register physical) const {
    const RegisterInfo& info = registers[physical.index];
    return info.stem + (info.number >= 0 ? std::to_string(info.number) : "");
  }

  Cpu cpu;
  MachineDescription description;
  std::span<const RegisterInfo> registers;
  std::span<const RegisterClass> classes;
  std::span<const OpcodeInfo> opcodes;
  RegisterUnits calleeSaved = 0;
  // Those that carry arguments or results.
  RegisterUnits argumentUnits = 0;
  // No id where a call pushes the return address.
  Register linkRegister;
  Register stackPointer;
  Register framePointer;
  // Holds a realigned frame's address while the stack pointer moves.
  Register basePointer;
  // A bit for each class of registers that the processor lacks, or may not touch.
  uint32_t barredClasses = 0;
  // The ABI passes vectors wider than our registers in registers of this feature, which we do not have.
  std::string_view wideVectorFeature;
  // An argument on the stack is aligned to this at most.
  uint32_t mostArgumentAlignment = 1U << 31;
  // Where the C library keeps the stack guard, from the thread pointer; otherwise it is a global.
  std::optional<int32_t> guardOffset;
  // Address spaces that are more than a label on a pointer, and that we do not have.
  std::span<const uint32_t> segmentSpaces;
  // Where a landing pad finds the exception and its selector.
  Register exceptionRegisters[2];

  uint32_t wordBytes = 8;
  uint32_t stackAlignment = 16;
  // Selection takes inline assembly, and the intrinsics that the IR does not model.
  bool selectsOpaqueCalls = false;
  AssemblyDialect dialect;
  // The processor's own that selection takes; null for none.
  const IntrinsicTable* intrinsics = nullptr;
  // Null where selection reads inline assembly in its own way.
  const AssemblySyntax* assemblySyntax = nullptr;

 private:
  static constexpr OpcodeInfo kGenericOpcodes[] = {
      {"copy {0}, {1}", "DU", 0, "Copies a value between registers, or to or from its stack slot."},
      {"undefined {0}", "d", kIsRepeatable, "Gives a register no value in particular."},
      {"jump {0}", "u", 0, "Goes to a block."},
      {"unreachable", "", 0, "Control never gets here."},
      {"{0}", "u", 0, "A line for the assembler."},
      {"{0}", "u", kWritesFlags | kIsUnique, "The program's own inline assembly, with its operands filled in."},
  };
};

// A target with physical registers, for `kCpuBackEnd`.
class CpuTarget : public Target {
 public:
  // No class for a type that lives in general registers, a word at a time.
  virtual std::optional<RegisterClassId> floatingClass(const TypeStore& types, TypeId type) const = 0;
  // Decides where the arguments and results go.
  virtual void layOutCall(const Module& module, const Signature& signature, CallLayout& layout) const = 0;
  // Those that may hold further arguments of a variadic function that has these fixed ones.
  virtual SmallVector<Register> variadicRegisters(const CallLayout& fixed) const = 0;
  // Those that the function's convention or attributes make it keep, besides the callee-saved ones.
  virtual SmallVector<Register> furtherPreserved(const MachineFunction& /*code*/) const { return {}; }
  // Rewrites IR that one of its own intrinsics does better, while the types are still whole. Returns whether it did.
  virtual bool useOwnIntrinsics(Function& /*function*/, PassContext& /*context*/) const { return false; }
  virtual std::unique_ptr<Selector> createSelector() const = 0;
  // Improves allocated code within its blocks.
  virtual bool improve(MachineFunction& code) const = 0;
  // It changes a register that the prologue saves, though no operand says so.
  virtual bool needsFrame(const MachineFunction& /*code*/, const MachineInstruction& /*instruction*/) const {
    return false;
  }
  // Lays out the frame, and adds the prologue and the epilogues.
  virtual void buildFrame(MachineFunction& code) const = 0;
  virtual std::unique_ptr<InstructionPrinter> createPrinter(const CompileOptions& options) const = 0;
  // For estimates of a loop's cycles. No choice of code depends on them.
  virtual const Pipeline& pipeline() const = 0;
  virtual InstructionTiming timingOf(const MachineFunction& code, const MachineInstruction& instruction) const = 0;
};

// For the steps of that back end, which run on no other kind of target.
inline const CpuTarget& asCpu(const Target& target) {
  return static_cast<const CpuTarget&>(target);
}

}  // namespace passlens
