// Checks function bodies. The shape of the flow and SSA form are in function_verifier.cpp, the rules of each opcode in
// instruction_checks.cpp. One verifier serves many functions of a module, and remembers what they share.
#pragma once

#include "core/analysis/dominators.h"
#include "core/ir/function.h"
#include "core/support/bit_set.h"

namespace passlens {

class FunctionVerifier {
 public:
  explicit FunctionVerifier(Module& module) : module_(module), types_(module.types) {}

  void verify(const Function& function);
  // For a constant that is used as a value, not called.
  void checkConstant(ValueId constant, uint32_t line);

 private:
  struct Incoming {
    uint32_t edgeCount = 0;
    // The rest is for the phi being checked.
    ValueId phi;
    uint32_t entryCount = 0;
    ValueId value;
  };

  void checkBlock(BlockId block);
  void checkPhis(BlockId block);
  void checkPad(BlockId block, ValueId pad);
  void checkOperands(ValueId instruction);
  void checkDominance(ValueId definition, UseId use);
  bool reachesThroughEdge(ValueId definition, UseId use);
  const DominatorTree& dominators();

  void checkInstruction(ValueId instruction);
  void checkPure(ValueId instruction);
  void checkSwitch(ValueId instruction);
  void checkMemoryAccess(ValueId instruction);
  void checkAtomic(ValueId instruction, TypeId accessed);
  void checkExceptionHandling(ValueId instruction);
  void checkCall(ValueId call);
  void checkIntrinsicCall(ValueId call);
  void checkInlineAssembly(ValueId call);
  void checkMustTail(ValueId call);

  // The rule is words that follow the opcode's name.
  void require(bool holds, ValueId instruction, const char* rule) const {
    if (!holds) {
      failRule(instruction, rule);
    }
  }
  [[noreturn]] void failRule(ValueId instruction, const std::string& rule) const;
  [[noreturn]] void failRule(ValueId instruction, const char* rule) const;
  std::string quote(ValueId value) const;
  TypeId operandType(ValueId instruction, uint32_t index) const {
    return function_->type(function_->operand(instruction, index));
  }

  Module& module_;
  TypeStore& types_;
  const Function* function_ = nullptr;
  bool hasDominators_ = false;
  FlowGraph graph_;
  DominatorTree dominators_;
  BitSet visited_;
  IdVector<BlockId, Incoming> incoming_;
  TypeId landingPadType_;
  BitSet checkedConstants_;
  BitSet checkedCalls_;
  std::vector<uint32_t> caseValues_;
};

}  // namespace passlens
