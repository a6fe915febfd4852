// Gives every phi, and every value that is used outside its block, a stack slot.
//
// A phi's slot is written at the end of each predecessor and read once, where the phi was. So the phis of a block are
// all read before any is written, and no critical edge needs splitting: a later use takes what that one load gave.
#include "core/ir/typing.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class Demoter : Editor {
 public:
  Demoter(Function& function, PassContext& context) : Editor(function, context), builder_(function) {}

  bool run() {
    for (const BlockId block : function_.blocks()) {
      const ValueId last = terminator(block);
      if (is(last, Opcode::CatchSwitch) || (is(last, Opcode::CallBranch) && function_.hasUses(last))) {
        return declined(lineOf(last), "nothing is demoted: {} leaves no place for a store", last);
      }
    }
    const uint32_t blocksBefore = function_.blockCount();
    // The result of an invoke exists only on its normal edge, so that is where it is stored.
    for (const BlockId block : function_.blocks()) {
      const ValueId last = terminator(block);
      if (!is(last, Opcode::Invoke) || !function_.hasUses(last)) {
        continue;
      }
      const BlockId next = function_.successor(last, 0);
      if (!function_.singlePredecessor(next) || is(function_[next].first, Opcode::Phi)) {
        splitEdge(block, next, ".result");
      }
    }
    for (const BlockId block : function_.blocks()) {
      ValueId first;
      for (const ValueId phi : function_.phis(block)) {
        first = demotePhi(phi, first);
      }
    }
    for (const BlockId block : function_.blocks()) {
      for (const ValueId value : function_.instructions(block)) {
        demoteValue(value);
      }
    }
    return changed_ || function_.blockCount() != blocksBefore;
  }

 private:
  ValueId makeSlot(ValueId value) {
    builder_.setOrigin(value);
    builder_.setPosition(function_.atStart(function_.entry()));
    const ValueId slot = builder_.stackSlot(typeOf(value), layout_.alignment(typeOf(value)));
    function_[slot].name = derivedName(function_[value].name, ".slot");
    changed_ = applied(lineOf(value), "{} now lives in a stack slot", value);
    return slot;
  }

  ValueId loadAt(Position position, ValueId slot) {
    builder_.setPosition(position);
    return builder_.load(function_[slot].sourceType(), slot, function_[slot].alignment());
  }

  void storeAt(Position position, ValueId value, ValueId slot) {
    builder_.setPosition(position);
    builder_.store(value, slot, function_[slot].alignment());
  }

  ValueId demotePhi(ValueId phi, ValueId firstLoad) {
    const ValueId slot = makeSlot(phi);
    for (uint32_t index = 0; index < function_.incomingCount(phi); ++index) {
      storeAt(function_.before(terminator(function_.incomingBlock(phi, index))), function_.incomingValue(phi, index),
              slot);
    }
    const ValueId load =
        loadAt(firstLoad ? function_.before(firstLoad) : function_.firstInsertionPoint(blockOf(phi)), slot);
    function_[load].name = function_[phi].name;
    function_.replaceAndErase(phi, load);
    return load;
  }

  void demoteValue(ValueId value) {
    const bool isSlot =
        is(value, Opcode::Alloca) && (blockOf(value) == function_.entry() || has(value, kSwiftError | kInAlloca));
    if (isSlot || !function_.hasUses(value) || !isSized(module_, typeOf(value))) {
      return;
    }
    const Position definition =
        is(value, Opcode::Invoke) ? function_.atStart(function_.successor(value, 0)) : function_.after(value);
    SmallVector<UseId, 8> distant;
    for (const UseId use : function_.uses(value)) {
      if (const ValueId user = function_[use].user;
          blockOf(user) != definition.block && !isMarker(user) && !isExceptionPad(opcode(user))) {
        distant.push_back(use);
      }
    }
    if (distant.empty()) {
      return;
    }
    const ValueId slot = makeSlot(value);
    storeAt(definition, value, slot);
    for (const UseId use : distant) {
      function_.setUse(use, loadAt(function_.before(function_[use].user), slot));
    }
  }

  Builder builder_;
  bool changed_ = false;
};

}  // namespace

bool demoteRegisters(Function& function, PassContext& context) {
  return Demoter(function, context).run();
}

}  // namespace passlens
