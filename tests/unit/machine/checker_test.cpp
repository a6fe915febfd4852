// The checker must accept what the allocator makes, and catch each way of spoiling it.
#include "core/machine/allocate/checker.h"

#include <catch2/catch_test_macros.hpp>

#include "core/legalize/legalizer.h"
#include "core/machine/allocate/allocation.h"
#include "core/machine/allocate/coalesce.h"
#include "core/machine/lower/lowering.h"
#include "core/machine/select/selector.h"
#include "core/text/read/parser.h"
#include "targets/target_list.h"

namespace passlens {
namespace {

// More values live through the loop and its call than there are registers.
constexpr std::string_view kSource = R"(
declare i32 @step(i32)
define i32 @crowded(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %a, %entry ], [ %right, %loop ]
  %right = phi i32 [ %b, %entry ], [ %next, %loop ]
  %stepped = call i32 @step(i32 %left)
  %scaled = mul i32 %stepped, %c
  %mixed = xor i32 %scaled, %left
  %next = sub i32 %mixed, %d
  %again = icmp ult i32 %next, %e
  br i1 %again, label %loop, label %exit
exit:
  %sum = add i32 %right, %f
  %result = mul i32 %sum, %a
  ret i32 %result
})";

struct Allocated {
  explicit Allocated(const TargetInfo& info) {
    std::vector<Diagnostic> warnings;
    module = parseModule(kSource, {}, warnings);
    module->layout.parse(info.dataLayout);
    Function& function = *module->body(module->findGlobal("crowded"));
    context.setFunction(function);
    lowerForSelection(function, info.target(), rules, context);
    legalizeFunction(function, info.target().description, context);
    splitEdgesForCopies(function, context);
    code.reset(function, info.target(), rules);
    asCpu(info.target()).createSelector()->run(code, context, {});
    LiveIntervals intervals;
    Allocation allocation;
    intervals.build(code, context.graph());
    coalesceCopies(code, intervals);
    assignRegisters(code, intervals, context, {6, true, true}, allocation);
    rewriteWithLocations(code, intervals, context.graph(), allocation);
  }

  // Spoils the first instruction that `spoil` is willing to.
  template <typename Spoil>
  bool spoilFirst(Spoil spoil) {
    for (const BlockId block : code.layout) {
      for (MachineInstruction& instruction : code[block].instructions) {
        if (!instruction.elided && spoil(instruction, code.operands(instruction))) {
          return true;
        }
      }
    }
    return false;
  }

  std::unique_ptr<Module> module;
  CodeRules rules;
  PassContext context;
  MachineFunction code;
};

TEST_CASE("the checker proves a sound allocation and catches a spoiled one") {
  for (const TargetInfo& info : allTargets().targets) {
    if (info.backEnd != &kCpuBackEnd) {
      continue;
    }
    CAPTURE(info.name);
    Allocated sound(info);
    CHECK_NOTHROW(checkAllocation(sound.code));

    Allocated withoutSpill(info);
    REQUIRE(withoutSpill.spoilFirst([](MachineInstruction& instruction, std::span<Operand> operands) {
      const bool isSpill = instruction.opcode == kCopy && operands[0].kind == OperandKind::Slot;
      instruction.elided = isSpill;
      return isSpill;
    }));
    CHECK_THROWS_AS(checkAllocation(withoutSpill.code), CompileError);

    Allocated withWrongSlot(info);
    const FrameObjectId unwritten = withWrongSlot.code.frame.objects.add({});
    REQUIRE(withWrongSlot.spoilFirst([&](MachineInstruction& /*instruction*/, std::span<Operand> operands) {
      const bool isReload = operands.size() == 2 && operands[1].kind == OperandKind::Slot;
      if (isReload) {
        operands[1].id = unwritten.index;
      }
      return isReload;
    }));
    CHECK_THROWS_AS(checkAllocation(withWrongSlot.code), CompileError);

    // Every value in some callee-saved register moves to one that is idle, but that the call changes.
    Allocated clobbered(info);
    const Target& target = info.target();
    const Register idle(info.name == "x86-64" ? 11 : info.name == "aarch64" ? 15 : 14);
    Register victim;
    clobbered.spoilFirst([&](MachineInstruction& /*instruction*/, std::span<Operand> operands) {
      for (Operand& operand : operands) {
        if (operand.isRegister() && !operand.isVirtual() &&
            (target.unitsOf(operand.asRegister()) & target.calleeSaved) != 0) {
          victim = victim ? victim : operand.asRegister();
          operand.id = operand.asRegister() == victim ? idle.index : operand.id;
        }
      }
      return false;
    });
    REQUIRE(victim);
    CHECK_THROWS_AS(checkAllocation(clobbered.code), CompileError);
  }
}

}  // namespace
}  // namespace passlens
