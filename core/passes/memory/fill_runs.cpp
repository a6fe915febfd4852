#include "core/passes/memory/fill_runs.h"

#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/description/machine_description.h"
#include "core/ir/library.h"
#include "core/support/sort.h"
#include "core/transform/bulk_accesses.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class FillMerger : Editor {
 public:
  using Editor::Editor;

  bool run() {
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (!isPure(opcode(instruction))) {
          visit(instruction);
        }
      }
    }
    return changed_;
  }

 private:
  struct Piece {
    ValueId write;
    int64_t start;
    int64_t end;
  };

  // A run ends at anything else that is not pure, and so at its block's terminator.
  void visit(ValueId instruction) {
    const bool isStore = is(instruction, Opcode::Store) && isSimpleAccess(instruction) &&
                         isConstant(leftOf(instruction)) && layout_.hasFixedSize(typeOf(leftOf(instruction)));
    const bool isShortFill = function_.intrinsic(instruction) == Intrinsic::Memset && isBulkAccess(instruction) &&
                             isNumber(operand(instruction, 3)) && number(operand(instruction, 3)) <= INT32_MAX;
    const ValueId byte =
        isStore ? repeatedByte(function_, leftOf(instruction)) : (isShortFill ? operand(instruction, 2) : ValueId());
    if (!byte) {
      finishRun();
      return;
    }
    const Address address = stripOffsets(function_, operand(instruction, 1));
    if (address.base != base_ || byte != byte_) {
      finishRun();
    }
    base_ = address.base;
    byte_ = byte;
    const uint64_t size = isStore ? layout_.storeSize(typeOf(leftOf(instruction))) : number(operand(instruction, 3));
    if (fitsSigned(address.offset, 32) && size <= INT32_MAX) {
      pieces_.push_back({instruction, address.offset, address.offset + static_cast<int64_t>(size)});
    }
  }

  // All the pieces write one byte, so their order does not matter.
  void finishRun() {
    if (pieces_.size() > 1) {
      const ValueId following = function_[pieces_.back().write].next;
      sortStably(pieces_, [](const Piece& left, const Piece& right) { return left.start < right.start; });
      for (auto first = pieces_.begin(); first != pieces_.end();) {
        int64_t end = first->end;
        auto last = first + 1;
        for (; last != pieces_.end() && last->start <= end; ++last) {
          end = std::max(end, last->end);
        }
        merge({first, last}, end, following);
        first = last;
      }
    }
    pieces_.clear();
  }

  // It pays if it absorbs a memset, or if the widest stores would do with fewer.
  void merge(std::span<const Piece> pieces, int64_t end, ValueId following) {
    const auto size = static_cast<uint64_t>(end - pieces[0].start);
    const uint64_t word = context_.machine->wordBits / 8;
    const bool hasFill =
        std::any_of(pieces.begin(), pieces.end(), [&](const Piece& piece) { return !is(piece.write, Opcode::Store); });
    const bool pays = hasFill || size >= 2 * word || pieces.size() > (size / word) + std::popcount(size % word);
    if (pieces.size() < 2 || !pays || typeOf(base_) != kPointer || context_.machine->needsAlignment ||
        !mayIntroduceCall(function_, "memset")) {
      return;
    }
    const ValueId lowest = pieces[0].write;
    const AlignedPointer destination = is(lowest, Opcode::Store)
                                           ? AlignedPointer{rightOf(lowest), function_[lowest].alignment()}
                                           : alignedArgument(function_, lowest, 0);
    changed_ = applied(lineOf(lowest), "one memset now fills the # bytes at {}, in place of a run of stores",
                       destination.pointer, size);
    Builder builder(function_, following);
    builder.setOrigin(lowest);
    emitBulkAccess(builder, Intrinsic::Memset, destination, {byte_},
                   constants_.integer(module_.pointerSizedInteger(), size));
    for (const Piece& piece : pieces) {
      const ValueId pointer = operand(piece.write, 1);
      function_.erase(piece.write);
      eraseIfDead(pointer);
    }
  }

  ValueId base_;
  ValueId byte_;
  std::vector<Piece> pieces_;
  bool changed_ = false;
};

}  // namespace

bool mergeFillRuns(Function& function, PassContext& context) {
  return FillMerger(function, context).run();
}

}  // namespace passlens
