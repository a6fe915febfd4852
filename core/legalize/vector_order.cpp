// Splitting does each operation to all of a vector's registers before the next operation, and a vectorizer's copies of
// a loop's body are interleaved in the same way. That keeps many registers alive. So vector instructions are put off
// until their results are needed, and each result is finished before the next is begun. No load passes a write.
#include <algorithm>

#include "core/ir/effects.h"
#include "core/legalize/lowering.h"
#include "core/support/bit_set.h"

namespace passlens::legalize {
namespace {

class Orderer {
 public:
  explicit Orderer(Function& function) : function_(function) {}

  bool run(BlockId block) {
    constexpr size_t kFewest = 8;
    std::vector<ValueId> instructions;
    size_t count = 0;
    size_t end = 0;
    for (ValueId value = function_.firstNonPhi(block); value; value = function_[value].next) {
      instructions.push_back(value);
      if (canWait(value)) {
        ++count;
        end = instructions.size();
      }
    }
    for (size_t index = 0; index <= end && count >= kFewest; ++index) {
      const ValueId value = instructions[index];
      if (index < end && canWait(value)) {
        waiting_.push_back(value);
        isWaiting_.insert(value);
        uint32_t height = 0;
        for (const ValueId source : function_.operands(value)) {
          height = isWaiting(source) ? std::max(height, heights_[source] + 1) : height;
        }
        heights_.grownTo(value) = height;
        continue;
      }
      for (const ValueId source : function_.operands(value)) {
        place(source, value);
      }
      if (index == end || hasSideEffects(function_, value)) {
        placeAll(value);
      }
    }
    return std::ranges::adjacent_find(instructions, [&](ValueId first, ValueId second) {
             return function_[first].next != second;
           }) != instructions.end();
  }

 private:
  bool canWait(ValueId value) const {
    const Opcode opcode = function_.opcode(value);
    const bool isVector = function_.types().isVector(function_.type(value));
    if (opcode == Opcode::Load) {
      return function_[value].isSimpleAccess() &&
             (isVector ||
              (function_.hasOneUse(value) && function_.opcode(function_.firstUser(value)) == Opcode::InsertElement));
    }
    return isVector && (isPure(opcode) || (opcode == Opcode::Call &&
                                           intrinsicInfo(function_.intrinsic(value)).effect == IntrinsicEffect::None));
  }

  // Puts a value that waits, after its operands, before the given instruction.
  void place(ValueId root, ValueId before) {
    if (!isWaiting(root)) {
      return;
    }
    for (std::vector<ValueId> path{root}; !path.empty();) {
      const ValueId value = path.back();
      ValueId next;
      for (const ValueId source : function_.operands(value)) {
        // The longest work comes first, since each operand holds a register from when it is done.
        next = isWaiting(source) && (!next || heights_[source] > heights_[next]) ? source : next;
      }
      if (next) {
        path.push_back(next);
      } else {
        function_.move(value, function_.before(before));
        isWaiting_.erase(value);
        path.pop_back();
      }
    }
  }

  void placeAll(ValueId before) {
    for (const ValueId value : waiting_) {
      bool isRoot = isWaiting(value);
      for (const ValueId user : function_.users(value)) {
        isRoot = isRoot && !isWaiting(user);
      }
      if (isRoot) {
        place(value, before);
      }
    }
    waiting_.clear();
  }

  bool isWaiting(ValueId value) const { return isLocal(value) && isWaiting_.contains(value); }

  Function& function_;
  std::vector<ValueId> waiting_;
  BitSet isWaiting_;
  // The longest chain of waiting instructions that leads to each.
  IdVector<ValueId, uint32_t> heights_;
};

}  // namespace

bool orderVectorInstructions(Function& function) {
  Orderer orderer(function);
  bool changed = false;
  for (const BlockId block : function.blocks()) {
    changed |= orderer.run(block);
  }
  return changed;
}

}  // namespace passlens::legalize
