// Moves what the predecessors of a join all do last into it, where it is written once. One operand may differ, and is
// then chosen by a phi. A store need not be last, if what follows it misses its place. Where only some of them end in
// the same store or call, those get a join of their own.
#include <algorithm>

#include "core/analysis/alias.h"
#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/passes/scalar/common_code/twins.h"
#include "core/support/sort.h"

namespace passlens {
namespace {

class CommonCodeSinker : TwinEditor {
 public:
  using TwinEditor::TwinEditor;

  bool run() {
    changed_ = removeUnreachableBlocks();
    const FlowGraph& graph = context_.graph();
    // At a loop's header, code would sink into the loop.
    std::vector<BlockId> joins;
    for (const BlockId block : graph.reversePostorder()) {
      const std::span<const BlockId> sources = graph.predecessors(block);
      if (sources.size() > 1 && std::all_of(sources.begin(), sources.end(), [&](BlockId source) {
            return graph.reversePostorderIndex(source) < graph.reversePostorderIndex(block);
          })) {
        joins.push_back(block);
      }
    }
    for (const BlockId join : joins) {
      visit(join);
    }
    return changed_;
  }

 private:
  using Row = SmallVector<ValueId>;

  static constexpr uint32_t kMostPredecessors = 64;
  static constexpr uint32_t kMostPhis = 32;
  // The pure instructions that may follow one that sinks. None may be a division, which a call may keep from trapping.
  static constexpr uint32_t kMostSkipped = 6;

  void visit(BlockId join) {
    if (function_[join].predecessorCount > kMostPredecessors) {
      return;
    }
    sources_.clear();
    for (const BlockId source : function_.predecessors(join)) {
      if (is(terminator(source), Opcode::Jump)) {
        sources_.push_back(source);
      }
    }
    if (sources_.size() < 2) {
      return;
    }
    sortStably(sources_);
    if (sources_.size() == function_[join].predecessorCount) {
      sinkAll(join);
    }
    // The groups of those that end alike, though the others do not.
    SmallVector<BlockId> rest = sources_;
    while (rest.size() > 1) {
      const ValueId model = lastEffect(rest[0]);
      SmallVector<BlockId> others;
      sources_ = {rest[0]};
      for (uint32_t index = 1; index < rest.size(); ++index) {
        const bool isAlike =
            model && !is(model, Opcode::Load) && !isMarker(model) && isAlikeEnough(model, lastEffect(rest[index]));
        (isAlike ? sources_ : others).push_back(rest[index]);
      }
      rest = others;
      if (sources_.size() > 1 && sources_.size() < function_[join].predecessorCount && canSink(lastEffects(), join)) {
        sinkAll(splitPredecessors(join, sources_, ".common"));
        changed_ = true;
      }
    }
  }

  ValueId lastEffect(BlockId block) const {
    ValueId value = function_[terminator(block)].previous;
    for (uint32_t count = 0; value && isPure(opcode(value)) && !isDivision(opcode(value)) && count < kMostSkipped;
         ++count) {
      value = function_[value].previous;
    }
    return value && !isPure(opcode(value)) && mayMerge(value) ? value : ValueId();
  }

  Row lastEffects() const {
    Row row;
    for (const BlockId source : sources_) {
      row.push_back(lastEffect(source));
    }
    return row;
  }

  // The plain stores near a block's end that could as well be its last effect.
  Row movableStores(BlockId block) {
    constexpr uint32_t kFarthest = 24;
    Row stores;
    Row passed;
    ValueId value = function_[terminator(block)].previous;
    for (uint32_t count = 0; value && count < kFarthest && !mayNotReachNext(function_, value);
         ++count, value = function_[value].previous) {
      if (is(value, Opcode::Store) && isSimpleAccess(value)) {
        const Location location = alias_.locationOf(value);
        if (std::none_of(passed.begin(), passed.end(), [&](ValueId later) {
              return alias_.mayRead(later, location) || alias_.mayWrite(later, location) ||
                     function_.intrinsic(later) == Intrinsic::NoAliasScope;
            })) {
          stores.push_back(value);
        }
      }
      if (!isPure(opcode(value))) {
        passed.push_back(value);
      }
    }
    return stores;
  }

  // One to the same place from each source, or else an empty row.
  Row findStores(BlockId join) {
    std::vector<Row> rows;
    for (const ValueId store : movableStores(sources_[0])) {
      rows.push_back({store});
    }
    for (uint32_t index = 1; index < sources_.size() && !rows.empty(); ++index) {
      const Row stores = movableStores(sources_[index]);
      for (Row& row : rows) {
        const ValueId* twin =
            std::find_if(stores.begin(), stores.end(), [&](ValueId store) { return isAlikeEnough(row[0], store); });
        row.push_back(twin != stores.end() ? *twin : ValueId());
      }
      std::erase_if(rows, [](const Row& row) { return !row.back(); });
    }
    const auto found = std::find_if(rows.begin(), rows.end(), [&](const Row& row) { return canSink(row, join); });
    return found != rows.end() ? *found : Row();
  }

  // The same value, or the same offset from one, which will sink too and then need no phi.
  bool isSameAddress(ValueId left, ValueId right) const {
    const Opcode kind =
        function_.intrinsic(left) == Intrinsic::ThreadLocalAddress ? Opcode::Call : Opcode::GetElementPtr;
    return left == right ||
           (isSoleUse(left, kind) && isSoleUse(right, kind) && isSameKind(left, right) &&
            function_.operandCount(left) == 2 && leftOf(left) == leftOf(right) && rightOf(left) == rightOf(right));
  }

  // The callee of a call and the address of a store are what a group has in common.
  bool isAlikeEnough(ValueId model, ValueId other) const {
    return other && isSameKind(model, other) &&
           (is(model, Opcode::Store) ? isSameAddress(rightOf(model), rightOf(other)) : leftOf(model) == leftOf(other));
  }

  // A phi would hide a slot from `sroa`, an address from its access, or a constant from what is made for it.
  bool mayComeFromPhi(const Row& row, uint32_t index) const {
    const ValueId model = row[0];
    const Opcode kind = opcode(model);
    return std::all_of(row.begin(), row.end(), [&](ValueId value) {
      const ValueId source = operand(value, index);
      if (typeOf(source) != typeOf(operand(model, index)) || typeOf(source) == kToken || typeOf(source) == kMetadata ||
          is(stripOffsets(function_, source).base, Opcode::Alloca)) {
        return false;
      }
      if (kind == Opcode::Call) {
        return index != 0 && (function_.intrinsic(value) == Intrinsic::None || !isConstant(source)) &&
               function_.callArgumentAttribute(value, index - 1, Attribute::SwiftError) == nullptr;
      }
      return kind == Opcode::Store ? index == 0
                                   : kind != Opcode::Load && kind != Opcode::GetElementPtr && !isConstant(source);
    });
  }

  // The join's phi that takes just this row, or no id if none of it is used; nothing if it has other uses.
  std::optional<ValueId> findUser(const Row& row, BlockId join) const {
    const ValueId phi = function_.hasUses(row[0]) ? function_.firstUser(row[0]) : ValueId();
    if (phi && (!is(phi, Opcode::Phi) || blockOf(phi) != join)) {
      return std::nullopt;
    }
    for (const ValueId value : row) {
      if (phi ? !function_.hasOneUse(value) || function_.firstUser(value) != phi : function_.hasUses(value)) {
        return std::nullopt;
      }
    }
    return phi;
  }

  // The row has one instruction of each source, in their order.
  bool canSink(const Row& row, BlockId join) const {
    if (std::any_of(row.begin(), row.end(), [&](ValueId value) { return !value || !isSameKind(row[0], value); }) ||
        !findUser(row, join)) {
      return false;
    }
    uint32_t differences = 0;
    for (uint32_t index = 0; index < function_.operandCount(row[0]); ++index) {
      const ValueId first = operand(row[0], index);
      const auto isSame = [&](ValueId value) { return operand(value, index) == first; };
      const auto followsAlong = [&](ValueId value) {
        return isSameAddress(first, operand(value, index)) && blockOf(operand(value, index)) == blockOf(value);
      };
      if (!std::all_of(row.begin(), row.end(), isSame) && !std::all_of(row.begin(), row.end(), followsAlong) &&
          (++differences > 1 || !mayComeFromPhi(row, index))) {
        return false;
      }
    }
    return true;
  }

  // What chooses between the row's operands.
  ValueId joinOperands(const Row& row, uint32_t index, BlockId join) {
    const ValueId first = operand(row[0], index);
    if (std::all_of(row.begin(), row.end(), [&](ValueId value) { return operand(value, index) == first; })) {
      return first;
    }
    uint32_t count = 0;
    for (const ValueId phi : function_.phis(join)) {
      if (++count > kMostPhis) {
        break;
      }
      if (std::all_of(row.begin(), row.end(), [&](ValueId value) {
            return function_.incomingValueFor(phi, blockOf(value)) == operand(value, index);
          })) {
        pending_.push_back(phi);
        return phi;
      }
    }
    const ValueId phi = Builder(function_, row[0]).phi(join, typeOf(first));
    function_[phi].name = isLocal(first) ? derivedName(function_[first].name, ".sink") : StringId();
    for (const ValueId value : row) {
      function_.addIncoming(phi, operand(value, index), blockOf(value));
    }
    pending_.push_back(phi);
    return phi;
  }

  void sink(const Row& row, BlockId join) {
    const ValueId kept = row[0];
    const ValueId user = *findUser(row, join);
    context_.remarks().applied(lineOf(kept), [&] {
      return "sank " + (typeOf(kept) == kVoid ? accessInWords(function_, kept) : nameInWords(function_, kept)) +
             " into " + nameInWords(function_, asValue(join)) + ", since every way there has its like";
    });
    SmallVector<ValueId> operands;
    for (uint32_t index = 0; index < function_.operandCount(kept); ++index) {
      operands.push_back(joinOperands(row, index, join));
    }
    function_.setOperands(kept, operands);
    function_.move(kept, function_.firstInsertionPoint(join));
    if (user) {
      function_.replaceAndErase(user, kept);
    }
    for (uint32_t index = 1; index < row.size(); ++index) {
      absorb(kept, row[index]);
      function_.erase(row[index]);
    }
    changed_ = true;
  }

  // A computation that only a phi uses can sink from anywhere in its block.
  void sinkBehindPhis(BlockId join) {
    while (!pending_.empty()) {
      const ValueId phi = pending_.back();
      pending_.pop_back();
      Row row;
      for (uint32_t index = 0; index < sources_.size() && is(phi, Opcode::Phi); ++index) {
        const ValueId value = function_.incomingValueFor(phi, sources_[index]);
        const bool isOwn = blockOf(value) == sources_[index] && mayMerge(value) &&
                           (isPure(opcode(value)) || function_.intrinsic(value) == Intrinsic::ThreadLocalAddress);
        row.push_back(isOwn ? value : ValueId());
      }
      if (!row.empty() && canSink(row, join)) {
        sink(row, join);
      }
    }
  }

  void sinkAll(BlockId join) {
    for (const ValueId phi : function_.phis(join)) {
      if (pending_.size() < kMostPhis) {
        pending_.push_back(phi);
      }
    }
    sinkBehindPhis(join);
    // Each phi takes a register at the join.
    for (uint32_t count = 0; count < kMostPhis; ++count) {
      Row row = lastEffects();
      row = canSink(row, join) ? row : findStores(join);
      if (row.empty()) {
        break;
      }
      sink(row, join);
      sinkBehindPhis(join);
    }
  }

  AliasAnalysis alias_{function_};
  SmallVector<BlockId> sources_;
  std::vector<ValueId> pending_;
  bool changed_ = false;
};

}  // namespace

bool sinkCommonCode(Function& function, PassContext& context) {
  return CommonCodeSinker(function, context).run();
}

}  // namespace passlens
