// Takes a tree of sums, or of one associative operation, as a list of terms. It is built again if terms cancel or
// constants combine, or if terms that a loop does not change can then stand together, for `licm` to hoist.
#include <algorithm>

#include "core/ir/constant_folding.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"
#include "core/transform/expressions.h"

namespace passlens {
namespace {

class Reassociator : Editor {
 public:
  Reassociator(Function& function, PassContext& context) : Editor(function, context), loops_(context.loops()) {}

  bool run() {
    bool changed = false;
    for (const BlockId block : loops_.order()) {
      for (const ValueId value : function_.instructions(block)) {
        if (familyOf(value) != Opcode::Erased && isSmallInteger(typeOf(value)) && !isInner(value)) {
          changed |= visit(value);
        }
      }
    }
    return changed;
  }

 private:
  static constexpr uint32_t kMostNodes = 32;

  // In a sum, the leaf is multiplied by its count.
  struct Term {
    ValueId leaf;
    uint64_t count;
  };

  // `Erased` for what is no node of a tree.
  Opcode familyOf(ValueId value) const {
    const Opcode kind = opcode(value);
    return kind == Opcode::Sub ? Opcode::Add : isBitwise(kind) || isWrappingArithmetic(kind) ? kind : Opcode::Erased;
  }

  bool isInner(ValueId value) const {
    return function_.hasOneUse(value) && familyOf(function_.firstUser(value)) == familyOf(value) &&
           blockOf(function_.firstUser(value)) == blockOf(value);
  }

  void addLeaf(ValueId leaf, uint64_t count) {
    const auto same = std::find_if(terms_.begin(), terms_.end(), [&](const Term& term) { return term.leaf == leaf; });
    if (isNumber(leaf) && family_ == Opcode::Add) {
      constant_ = numberLike(leaf, number(constant_) + (count * number(leaf)));
    } else if (isNumber(leaf)) {
      const ValueId pair[] = {constant_, leaf};
      constant_ = foldConstant(function_, {.opcode = family_, .type = typeOf(leaf)}, pair);
    } else if (same == terms_.end() || family_ == Opcode::Mul) {
      terms_.push_back({leaf, count});
    } else {
      same->count = family_ == Opcode::Add ? same->count + count : family_ == Opcode::Xor ? same->count ^ 1 : 1;
    }
  }

  // The limit on nodes bounds the recursion.
  void collect(ValueId value, uint64_t count) {
    const bool isNode =
        nodes_.empty() || (nodes_.size() < kMostNodes && function_.isInstruction(value) && isInner(value));
    const bool isScaled = family_ == Opcode::Add && function_.isInstruction(value) && function_.hasOneUse(value) &&
                          blockOf(value) == blockOf(nodes_.empty() ? value : nodes_[0]) &&
                          (isWithNumber(value, Opcode::Mul) ||
                           (isWithNumber(value, Opcode::Shl) && number(rightOf(value)) < widthOf(value)));
    if (isScaled) {
      nodes_.push_back(value);
      addLeaf(leftOf(value), is(value, Opcode::Mul) ? count * number(rightOf(value)) : count << number(rightOf(value)));
    } else if (isNode) {
      nodes_.push_back(value);
      collect(leftOf(value), count);
      collect(rightOf(value), is(value, Opcode::Sub) ? 0 - count : count);
    } else {
      addLeaf(value, count);
    }
  }

  bool isInvariant(ValueId leaf, ValueId root) const {
    const LoopId loop = loops_.loopOf(blockOf(root));
    return loop && (!blockOf(leaf) || !loops_.contains(loop, blockOf(leaf)));
  }

  bool isTaken(const Term& term) const {
    return signExtend(term.count, widthOf(term.leaf)) < 0 && family_ == Opcode::Add;
  }

  uint32_t countInstructionsNeeded(ValueId neutral) const {
    uint32_t count = terms_.size() + (constant_ != neutral ? 1 : 0);
    for (const Term& term : terms_) {
      count += term.count != 1 && signExtend(term.count, widthOf(term.leaf)) != -1 ? 1 : 0;
    }
    const bool needsNegation = constant_ == neutral && std::all_of(terms_.begin(), terms_.end(),
                                                                   [&](const Term& term) { return isTaken(term); });
    return count - (count == 0 || needsNegation ? 0 : 1);
  }

  ValueId build(ValueId root, ValueId neutral) {
    Builder builder(function_, root);
    ValueId total;
    for (const Term& term : terms_) {
      const uint64_t factor = isTaken(term) ? 0 - term.count : term.count;
      const ValueId part = numberLike(root, factor) == numberLike(root, 1)
                               ? term.leaf
                               : builder.binary(Opcode::Mul, term.leaf, numberLike(root, factor));
      if (!total && isTaken(term)) {
        total = std::exchange(constant_, neutral);
      }
      total = total ? builder.binary(isTaken(term) ? Opcode::Sub : family_, total, part) : part;
    }
    return !total ? constant_ : constant_ != neutral ? builder.binary(family_, total, constant_) : total;
  }

  bool visit(ValueId root) {
    if (familyOf(leftOf(root)) != familyOf(root) && familyOf(rightOf(root)) != familyOf(root)) {
      return false;
    }
    family_ = familyOf(root);
    const ValueId neutral = numberLike(root, family_ == Opcode::And ? ~uint64_t{0} : family_ == Opcode::Mul ? 1 : 0);
    constant_ = neutral;
    nodes_.clear();
    terms_.clear();
    collect(root, 1);
    std::erase_if(terms_, [&](const Term& term) { return (term.count & lowMask(widthOf(root))) == 0; });
    const auto isFixed = [&](const Term& term) { return isInvariant(term.leaf, root); };
    const bool isShorter = countInstructionsNeeded(neutral) < nodes_.size();
    // Counters are widened by their flags, which a new order would lose.
    const auto isFixedNode = [&](ValueId node) {
      return isInvariant(leftOf(node), root) && isInvariant(rightOf(node), root);
    };
    const bool groups = !has(root, kPoisonFlags) && countInstructionsNeeded(neutral) == nodes_.size() &&
                        std::count_if(terms_.begin(), terms_.end(), isFixed) > 1 &&
                        std::none_of(nodes_.begin(), nodes_.end(), isFixedNode);
    if (!isShorter && !groups) {
      return false;
    }
    std::stable_partition(terms_.begin(), terms_.end(), [&](const Term& term) { return !isTaken(term); });
    if (groups) {
      std::stable_partition(terms_.begin(), terms_.end(), isFixed);
    }
    const uint32_t firstNew = function_.valueLimit();
    const ValueId result = build(root, neutral);
    context_.remarks().applied(lineOf(root), [&] {
      const auto shape = [&](ValueId part) {
        return part.index >= firstNew || std::find(nodes_.begin(), nodes_.end(), part) != nodes_.end()
                   ? std::optional(0U)
                   : std::nullopt;
      };
      return "`" + spellExpression(function_, root, shape) + "` became `" + spellExpression(function_, result, shape) +
             (isShorter ? "`" : "`, whose first terms do not change in the loop");
    });
    if (isLocal(result) && result.index >= firstNew) {
      function_[result].name = function_[root].name;
      for (const ValueId node : std::span(nodes_).subspan(1)) {
        function_.noteDerivation(DerivationKind::Folded, function_[node].serial, function_[result].serial);
      }
    }
    function_.replaceAllUses(root, result);
    eraseIfDead(root);
    return true;
  }

  const LoopForest& loops_;
  Opcode family_ = Opcode::Add;
  std::vector<ValueId> nodes_;
  std::vector<Term> terms_;
  ValueId constant_;
};

}  // namespace

bool reassociate(Function& function, PassContext& context) {
  return Reassociator(function, context).run();
}

}  // namespace passlens
