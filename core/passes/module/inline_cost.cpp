// Walks the blocks that the arguments leave reachable, and charges for what would not fold away.
#include "core/passes/module/inline_cost.h"

#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/ir/constant_folding.h"
#include "core/support/bit_set.h"

namespace passlens {
namespace {

// Besides one for each argument: the jump there and back, and the registers that it spoils.
constexpr int32_t kCallCost = 5;

class CostEstimator : FunctionView {
 public:
  CostEstimator(Function& callee, int32_t limit) : FunctionView(callee), limit_(limit) {}

  int32_t run(const Function& caller, ValueId call) {
    cost_ = -kCallCost - static_cast<int32_t>(function_.argumentCount());
    for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
      ValueId passed = caller.callArgument(call, index);
      passed = caller.opcode(passed) == Opcode::GetElementPtr ? caller.operand(passed, 0) : passed;
      const bool isCopied = parameterAttribute(Function::argument(index), Attribute::ByVal) != nullptr;
      if (caller.opcode(passed) == Opcode::Alloca) {
        savings_.push_back(0);
        facts_[index].slot = savings_.size();
      } else if (isConstant(caller.callArgument(call, index)) && !isCopied) {
        facts_[index].constant = passed;
      }
    }
    reach(function_.entry());
    for (uint32_t next = 0; next < blocks_.size(); ++next) {
      for (const ValueId instruction : function_.instructions(blocks_[next])) {
        visit(instruction);
        if (cost_ > limit_ || steps_ > kMostSteps) {
          return limit_ + 1;
        }
      }
    }
    return cost_;
  }

 private:
  static constexpr uint32_t kMostSteps = 2000;
  static constexpr int32_t kEscaped = -1;

  struct Facts {
    ValueId constant;
    // From 1, the slot of the caller into which it points at a constant offset.
    uint32_t slot = 0;
  };

  Facts factsOf(ValueId value) const { return isLocal(value) ? facts_.lookup(value.index) : Facts{value}; }

  void reach(BlockId block) {
    ++steps_;
    if (reached_.insert(block)) {
      blocks_.push_back(block);
    }
  }

  ValueId fold(ValueId instruction) const {
    const bool isLoad = is(instruction, Opcode::Load) && isSimpleAccess(instruction);
    if (!isLoad && !isPure(opcode(instruction)) && function_.intrinsic(instruction) == Intrinsic::None) {
      return {};
    }
    SmallVector<ValueId, 8> operands;
    for (const ValueId source : function_.operands(instruction)) {
      operands.push_back(factsOf(source).constant);
      if (!operands.back()) {
        return {};
      }
    }
    return isLoad ? loadFromConstant(function_, operands[0], typeOf(instruction))
                  : foldConstant(function_, function_[instruction], operands);
  }

  bool hasConstantIndices(ValueId pointer) const {
    for (uint32_t index = 1; index < function_.operandCount(pointer); ++index) {
      if (!factsOf(operand(pointer, index)).constant) {
        return false;
      }
    }
    return true;
  }

  // An access of a caller's slot costs nothing, unless some other use keeps the slot in memory.
  bool staysInRegisters(ValueId instruction) {
    if (is(instruction, Opcode::GetElementPtr) && hasConstantIndices(instruction)) {
      if (const uint32_t slot = factsOf(leftOf(instruction)).slot) {
        facts_[instruction.index].slot = slot;
      }
      return true;
    }
    bool isSaved = false;
    for (const ValueId source : function_.operands(instruction)) {
      const uint32_t slot = factsOf(source).slot;
      if (slot == 0 || savings_[slot - 1] == kEscaped || is(instruction, Opcode::ICmp)) {
        continue;
      }
      if ((isSimpleAccess(instruction) && accessedValue(instruction) != source) || isBulkAccess(instruction)) {
        ++savings_[slot - 1];
        isSaved = true;
      } else {
        cost_ += std::exchange(savings_[slot - 1], kEscaped);
      }
    }
    return isSaved;
  }

  int32_t costOfCall(ValueId call) const {
    const Intrinsic intrinsic = function_.intrinsic(call);
    if (intrinsic != Intrinsic::None && !isBulkIntrinsic(intrinsic)) {
      return familyOf(intrinsic) == IntrinsicFamily::Advice ? 0 : 1;
    }
    // A copy of a recursion only puts the same call one level down.
    if (function_.calledFunction(call) == function_.id()) {
      return limit_ + 1 - std::min(cost_, 0);
    }
    // A call that becomes direct may be inlined in its turn.
    const bool becomesDirect = isLocal(leftOf(call)) && factsOf(leftOf(call)).constant;
    return becomesDirect ? -kCallCost : kCallCost + static_cast<int32_t>(function_.callArgumentCount(call));
  }

  int32_t costOf(ValueId instruction) const {
    switch (opcode(instruction)) {
      case Opcode::Phi:
      case Opcode::Jump:
      case Opcode::Return:
      case Opcode::Unreachable:
      case Opcode::Alloca:
      case Opcode::Trunc:
      case Opcode::ZExt:
      case Opcode::Bitcast:
      case Opcode::PtrToInt:
      case Opcode::IntToPtr:
      case Opcode::Freeze:
      case Opcode::ExtractValue:
      case Opcode::InsertValue:
        return 0;
      case Opcode::Switch:
        return 2 + static_cast<int32_t>(function_.caseCount(instruction));
      case Opcode::Select:
        return factsOf(leftOf(instruction)).constant ? 0 : 1;
      default:
        return isCall(opcode(instruction)) ? costOfCall(instruction) : 1;
    }
  }

  bool followDecidedBranch(ValueId branch) {
    const bool chooses = is(branch, Opcode::Branch) || is(branch, Opcode::Switch);
    const ValueId condition = chooses ? factsOf(leftOf(branch)).constant : ValueId();
    if (!constants_.is(condition, ConstantKind::Integer)) {
      return false;
    }
    uint32_t taken = is(branch, Opcode::Branch) && constants_.isZero(condition) ? 1 : 0;
    for (uint32_t index = 0; is(branch, Opcode::Switch) && index < function_.caseCount(branch); ++index) {
      taken = function_.caseValue(branch, index) == condition ? index + 1 : taken;
    }
    reach(function_.successor(branch, taken));
    return true;
  }

  void visit(ValueId instruction) {
    steps_ += 1 + (function_.operandCount(instruction) / 8);
    if (steps_ > kMostSteps || followDecidedBranch(instruction)) {
      return;
    }
    if (isTerminator(opcode(instruction))) {
      for (const BlockId successor : function_.successors(blockOf(instruction))) {
        reach(successor);
      }
    } else if (const ValueId constant = fold(instruction)) {
      facts_[instruction.index].constant = constant;
      return;
    }
    if (!staysInRegisters(instruction)) {
      cost_ += costOf(instruction);
    }
  }

  int32_t limit_;
  int32_t cost_ = 0;
  uint32_t steps_ = 0;
  IntegerMap<Facts> facts_;
  SmallVector<int32_t> savings_;
  BitSet reached_;
  SmallVector<BlockId, 16> blocks_;
};

}  // namespace

int32_t estimateInliningCost(const Function& caller, ValueId call, Function& callee, int32_t limit) {
  return CostEstimator(callee, limit).run(caller, call);
}

}  // namespace passlens
