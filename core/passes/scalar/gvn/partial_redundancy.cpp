#include "core/passes/scalar/gvn/partial_redundancy.h"

#include "core/analysis/addresses.h"
#include "core/analysis/value_words.h"

namespace passlens {
namespace {

class PartialRedundancyRemover : Editor {
 public:
  PartialRedundancyRemover(Function& function, PassContext& context, const ExpressionTable& table, EdgeCode& edgeCode)
      : Editor(function, context), table_(table), edgeCode_(edgeCode), dominators_(context.dominators()) {}

  bool run() {
    for (const BlockId block : dominators_.preorder()) {
      if (!isPlainJoin(block)) {
        continue;
      }
      for (const ValueId value : function_.instructions(block)) {
        if (isWorthAPhi(value)) {
          visit(value);
        }
      }
    }
    // Until now they have stood for their twins in the table.
    for (const ValueId value : retired_) {
      function_.erase(value);
    }
    return !retired_.empty();
  }

 private:
  static constexpr uint32_t kMostPredecessors = 8;
  static constexpr uint32_t kMostTwins = 12;

  // At a loop's header, the phi would take a register throughout the loop.
  bool isPlainJoin(BlockId block) const {
    if (function_[block].predecessorCount < 2 || function_[block].predecessorCount > kMostPredecessors) {
      return false;
    }
    for (const BlockId source : function_.predecessors(block)) {
      if (dominators_.preorderIndex(source) >= dominators_.preorderIndex(block)) {
        return false;
      }
    }
    return true;
  }

  // A branch takes in its comparison, an access its address, and a narrowing costs nothing.
  bool isWorthAPhi(ValueId value) const {
    const Opcode kind = opcode(value);
    return (isBinary(kind) || isFloatCast(kind) || isExtension(value) || kind == Opcode::Select) &&
           typeOf(value) != kI1 && typeOf(value) != kToken && function_.hasUses(value);
  }

  // Nothing if the block itself computes one.
  std::optional<SmallVector<ValueId, 8>> operandsOnEdge(ValueId value, BlockId source) const {
    SmallVector<ValueId, 8> operands = function_.copyOperands(value);
    for (ValueId& part : operands) {
      if (blockOf(part) == blockOf(value)) {
        if (!is(part, Opcode::Phi)) {
          return std::nullopt;
        }
        part = function_.incomingValueFor(part, source);
      }
    }
    return operands;
  }

  // The flags of what a phi has replaced can no longer be weakened.
  ValueId findTwin(ValueId value, std::span<const ValueId> operands, BlockId source) const {
    ValueId twin = table_.find(value, operands);
    for (uint32_t count = 0; twin && count < kMostTwins; ++count, twin = table_.earlierTwin(twin)) {
      if (dominators_.dominates(blockOf(twin), source)) {
        const ValueId phi = phis_.lookup(twin.index);
        const bool isAlike =
            flagsOf(twin) == flagsOf(value) && function_[twin].attachments == function_[value].attachments;
        return !phi ? twin : (isAlike ? phi : ValueId());
      }
    }
    return {};
  }

  void visit(ValueId value) {
    const BlockId block = blockOf(value);
    SmallVector<ValueId, 2 * kMostPredecessors> entries;
    BlockId lacking;
    SmallVector<ValueId, 8> lackingOperands;
    for (const BlockId source : function_.predecessors(block)) {
      const std::optional<SmallVector<ValueId, 8>> operands = operandsOnEdge(value, source);
      if (!operands) {
        return;
      }
      if (const ValueId twin = findTwin(value, *operands, source)) {
        entries.push_back(twin);
        entries.push_back(asValue(source));
      } else if (lacking || !edgeCode_.canHold({source, block}, dominators_)) {
        return;
      } else {
        lacking = source;
        lackingOperands = *operands;
      }
    }
    if (lacking && !isSafeToSpeculate(function_, value) && !edgeCode_.startsItsBlock(value)) {
      declined(lineOf(value), "{} is computed twice on some paths: it may trap, and a call before it may not return",
               value);
      return;
    }
    context_.remarks().applied(lineOf(value), [&] {
      return nameInWords(function_, value) + " repeats " + placedInWords(function_, entries[0]) +
             (lacking ? " on some paths, so it is now computed only on the way from " +
                            nameInWords(function_, asValue(lacking))
                      : " or its like on every path");
    });
    for (uint32_t index = 0; index < entries.size(); index += 2) {
      if (!is(entries[index], Opcode::Phi)) {
        keepCommonHints(entries[index], value);
      }
    }
    if (lacking) {
      const ValueId copy = edgeCode_.copyOnto({lacking, block}, value);
      function_.setOperands(copy, lackingOperands);
      entries.push_back(copy);
      entries.push_back(asValue(lacking));
    }
    const ValueId phi = Builder(function_, value).phi(block, typeOf(value));
    function_[phi].name = function_[value].name;
    function_.setOperands(phi, entries);
    function_.replaceAllUses(value, phi);
    phis_[value.index] = phi;
    retired_.push_back(value);
  }

  const ExpressionTable& table_;
  EdgeCode& edgeCode_;
  const DominatorTree& dominators_;
  IntegerMap<ValueId> phis_;
  std::vector<ValueId> retired_;
};

}  // namespace

bool removePartialRedundancy(Function& function, PassContext& context, const ExpressionTable& table,
                             EdgeCode& edgeCode) {
  return PartialRedundancyRemover(function, context, table, edgeCode).run();
}

}  // namespace passlens
