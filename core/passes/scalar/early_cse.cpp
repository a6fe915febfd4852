// Removes repeated computations in one walk of the dominator tree, and repeated loads where nothing at all is written
// in between. It asks no question about aliases, and so is quick enough to shrink the code before other passes see it.
#include <algorithm>

#include "core/passes/passes.h"
#include "core/transform/editor.h"
#include "core/transform/expressions.h"
#include "core/transform/simplify.h"

namespace passlens {
namespace {

class CommonExpressionEliminator : Editor {
 public:
  CommonExpressionEliminator(Function& function, PassContext& context)
      : Editor(function, context), dominators_(context.dominators()), lastEras_(function.blockLimit()) {}

  bool run() {
    expressions_.reserve(function_.instructionCount() / 2);
    accesses_.reserve(function_.instructionCount() / 4);
    for (const BlockId block : dominators_.preorder()) {
      const BlockId source = function_.singlePredecessor(block);
      era_ = source ? lastEras_[source] : ++eraCount_;
      for (const ValueId instruction : function_.instructions(block)) {
        visit(instruction);
      }
      lastEras_[block] = era_;
    }
    return changed_;
  }

 private:
  // The newest instruction with some hash. One that does not dominate this block dominates none that is still to come.
  struct Entry {
    ValueId instruction;
    uint32_t era = 0;
  };

  uint64_t hashOf(ValueId value) const {
    const Instruction& header = function_[value];
    uint64_t hash = mixHash(pairKey(header.variant, static_cast<uint8_t>(header.opcode)),
                            pairKey(header.type.index, header.detail));
    if (isCommutative(header.opcode)) {
      return mixHash(
          hash, pairKey(std::min(leftOf(value), rightOf(value)).index, std::max(leftOf(value), rightOf(value)).index));
    }
    for (const ValueId source : function_.operands(value)) {
      hash = mixHash(hash, source.index);
    }
    return hash;
  }

  bool isAtHand(ValueId earlier, ValueId value) const {
    return function_.isInstruction(earlier) && dominators_.dominates(blockOf(earlier), blockOf(value));
  }

  // An addressing mode takes it in wherever it is used, so it costs nothing to compute it early.
  bool isFreeAddress(ValueId value) const {
    constexpr uint32_t kMostUses = 8;
    if (!is(value, Opcode::GetElementPtr) || function_.operandCount(value) != 2 || !isNumber(rightOf(value)) ||
        isTerminator(opcode(leftOf(value))) ||
        (is(leftOf(value), Opcode::Phi) && !function_.firstInsertionPoint(blockOf(leftOf(value))).before)) {
      return false;
    }
    uint32_t count = 0;
    for (const ValueId user : function_.users(value)) {
      if (!isAccess(user) || accessedValue(user) == value) {
        return false;
      }
      if (++count == kMostUses) {
        break;
      }
    }
    return true;
  }

  // Right after its base, it dominates all that could be equal to it.
  void moveUp(ValueId address) {
    const ValueId base = leftOf(address);
    const Position position = is(base, Opcode::Phi)           ? function_.firstInsertionPoint(blockOf(base))
                              : function_.isInstruction(base) ? function_.after(base)
                                                              : function_.before(terminator(function_.entry()));
    function_.move(address, position);
  }

  void replace(ValueId value, ValueId earlier) {
    context_.remarks().applied(lineOf(value), [&] {
      return "`" + spellExpression(function_, value) + "` is at hand from line " + std::to_string(lineOf(earlier));
    });
    if (is(earlier, Opcode::Store)) {
      function_.replaceAndErase(value, leftOf(earlier));
    } else {
      mergeDuplicate(value, earlier);
    }
    changed_ = true;
  }

  void visitAccess(ValueId access) {
    Entry& entry = accesses_[pairKey(pointerOf(access).index, typeOf(accessedValue(access)).index)];
    if (is(access, Opcode::Load) && entry.era == era_ && isAtHand(entry.instruction, access)) {
      replace(access, entry.instruction);
    } else {
      era_ = is(access, Opcode::Store) ? ++eraCount_ : era_;
      entry = {access, era_};
    }
  }

  void visit(ValueId value) {
    if (const ValueId simpler = simplifyInstruction(function_, context_, value)) {
      function_.replaceAndErase(value, simpler);
      changed_ = true;
    } else if (isSimpleAccess(value)) {
      visitAccess(value);
    } else if (isPure(opcode(value))) {
      ValueId& earlier = expressions_[hashOf(value)];
      if (isAtHand(earlier, value) && isSameOperation(function_, earlier, value)) {
        replace(value, earlier);
      } else if (function_.isInstruction(earlier) && isFreeAddress(value) && isFreeAddress(earlier) &&
                 isSameOperation(function_, earlier, value)) {
        moveUp(earlier);
        replace(value, earlier);
      } else {
        earlier = value;
      }
    } else if (mayWriteMemory(function_, value)) {
      era_ = ++eraCount_;
    }
  }

  const DominatorTree& dominators_;
  IntegerMap<ValueId> expressions_;
  IntegerMap<Entry> accesses_;
  // Memory is the same throughout an era. Each write, and each join, starts a new one.
  IdVector<BlockId, uint32_t> lastEras_;
  uint32_t era_ = 0;
  uint32_t eraCount_ = 0;
  bool changed_ = false;
};

}  // namespace

bool eliminateCommonExpressions(Function& function, PassContext& context) {
  return CommonExpressionEliminator(function, context).run();
}

}  // namespace passlens
