// Assumes that every value is constant and every block unreachable until shown otherwise, so it finds constants that
// go round loops and those that depend on branches never taken.
#include "core/analysis/addresses.h"
#include "core/ir/constant_folding.h"
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/transform/editor.h"
#include "core/transform/events.h"

namespace passlens {
namespace {

class ConstantPropagator : Editor {
 public:
  using Editor::Editor;

  bool run() {
    states_.assign(function_.valueLimit());
    reach(function_.entry());
    while (!pending_.empty()) {
      const ValueId instruction = pending_.back();
      pending_.pop_back();
      queued_.erase(instruction);
      visit(instruction);
    }
    bool changed = false;
    for (const ValueId value : states_.ids()) {
      if (isConstant(states_[value])) {
        context_.remarks().applied(lineOf(value), [&] {
          return describe(value) + " is " + spellName(function_, states_[value]) + " on every path that can run";
        });
        function_.replaceAllUses(value, states_[value]);
        if (isDead(value)) {
          function_.erase(value);
        }
        changed = true;
      }
    }
    return ((changed || skipsEdges_) && tidyFlow()) || changed;
  }

 private:
  // No id until the value is computed; then a constant; and the value itself once it is known to vary.
  ValueId stateOf(ValueId value) const { return function_.isInstruction(value) ? states_[value] : value; }

  void enqueue(ValueId instruction) {
    if (states_[instruction] != instruction && queued_.insert(instruction)) {
      pending_.push_back(instruction);
    }
  }

  void reach(BlockId block) {
    if (reached_.insert(block)) {
      noteEvent(context_, EventKind::Lattice, asValue(block), {}, [] { return std::string("can run"); });
      for (ValueId instruction = terminator(block); instruction; instruction = function_[instruction].previous) {
        enqueue(instruction);
      }
    }
  }

  void take(BlockId from, BlockId to) {
    if (is(function_[to].first, Opcode::Phi) && !std::exchange(takenEdges_[pairKey(from.index, to.index)], true)) {
      for (const ValueId phi : function_.phis(to)) {
        enqueue(phi);
      }
    }
    reach(to);
  }

  void visit(ValueId instruction) {
    ValueId state = instruction;
    if (isTerminator(opcode(instruction))) {
      const bool chooses = is(instruction, Opcode::Branch) || is(instruction, Opcode::Switch);
      const ValueId condition = chooses ? stateOf(leftOf(instruction)) : instruction;
      if (!condition) {
        return;
      }
      if (const BlockId target = targetFor(instruction, condition)) {
        skipsEdges_ |= chooses;
        take(blockOf(instruction), target);
        return;
      }
      for (const BlockId successor : function_.successors(blockOf(instruction))) {
        take(blockOf(instruction), successor);
      }
    } else {
      state = evaluate(instruction);
    }
    if (state && state != states_[instruction]) {
      states_[instruction] = states_[instruction] ? instruction : state;
      if (typeOf(instruction) != kVoid) {
        noteEvent(context_, EventKind::Lattice, instruction, {}, [&] {
          return isConstant(states_[instruction]) ? "is " + spellName(function_, state) + " so far" : "varies";
        });
      }
      for (const ValueId user : function_.users(instruction)) {
        if (reached_.contains(blockOf(user))) {
          enqueue(user);
        }
      }
    }
  }

  ValueId evaluate(ValueId instruction) {
    constexpr uint32_t kWidestPhi = 64;
    if (is(instruction, Opcode::Phi)) {
      if (function_.incomingCount(instruction) > kWidestPhi) {
        return instruction;
      }
      ValueId common;
      for (uint32_t index = 0; index < function_.incomingCount(instruction); ++index) {
        const ValueId state = stateOf(function_.incomingValue(instruction, index));
        if (!state || state == common ||
            !takenEdges_.lookup(
                pairKey(function_.incomingBlock(instruction, index).index, blockOf(instruction).index))) {
          continue;
        }
        if (common || !isConstant(state)) {
          return instruction;
        }
        common = state;
      }
      return common;
    }
    const bool isLoad = is(instruction, Opcode::Load) && isSimpleAccess(instruction);
    if (!isPure(opcode(instruction)) && !isLoad && function_.intrinsic(instruction) == Intrinsic::None) {
      return instruction;
    }
    // Most instructions have a first operand that varies.
    if (const ValueId first = stateOf(leftOf(instruction)); !isConstant(first)) {
      return first ? instruction : first;
    }
    SmallVector<ValueId, 8> operands = function_.copyOperands(instruction);
    if (is(instruction, Opcode::Select) && isNumber(stateOf(operands[0]))) {
      const ValueId chosen = stateOf(operands[number(stateOf(operands[0])) != 0 ? 1 : 2]);
      return isLocal(chosen) ? instruction : chosen;
    }
    for (ValueId& source : operands) {
      source = stateOf(source);
      if (!isConstant(source)) {
        return source ? instruction : source;
      }
    }
    const ValueId result = isLoad ? loadFromConstant(function_, operands[0], typeOf(instruction))
                                  : foldConstant(function_, function_[instruction], operands);
    return result ? result : instruction;
  }

  IdVector<ValueId, ValueId> states_;
  BitSet reached_;
  BitSet queued_;
  // Only those that lead to phis.
  IntegerMap<bool> takenEdges_;
  std::vector<ValueId> pending_;
  bool skipsEdges_ = false;
};

}  // namespace

bool propagateConstants(Function& function, PassContext& context) {
  return ConstantPropagator(function, context).run();
}

}  // namespace passlens
