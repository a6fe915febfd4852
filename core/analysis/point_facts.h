// The facts that hold at one point: those of the values, narrowed by the branches that dominate it, by `llvm.assume`
// and by loop counters; and the orders between values that these give.
#pragma once

#include "core/analysis/conditions.h"
#include "core/analysis/dominators.h"
#include "core/analysis/value_facts.h"

namespace passlens {

// The point moves through the blocks in the dominators' preorder: `enter`, `pass` for each instruction, `leave`. No
// edge may change meanwhile.
class PointFacts final : public ValueFacts {
 public:
  // `subject predicate other` holds.
  struct Relation {
    Comparison comparison;
    // Of the branch, the assumption or the access that shows it.
    uint32_t line = 0;
    uint32_t earlier = 0;
  };

  PointFacts(Function& function, const DominatorTree& dominators) : ValueFacts(function), dominators_(dominators) {}

  void enter(BlockId block);
  void pass(ValueId instruction);
  void leave(BlockId block);

  std::optional<bool> compare(Predicate predicate, ValueId left, ValueId right) override;
  // The newest about a value, or null.
  const Relation* relationOf(ValueId value) const;
  // Those that the current block has added.
  std::span<const Relation> newRelations() const { return std::span(relations_).subspan(scopes_.back().relationCount); }

 private:
  struct Scope {
    size_t changeCount;
    size_t relationCount;
  };
  struct Change {
    ValueId value;
    // With no width where there was no answer.
    Facts earlier;
  };
  // What the edges so far bring to a phi.
  struct Arrival {
    uint32_t count = 0;
    Facts facts;
    // It holds on the way into a loop, and again on each way round.
    Relation invariant{};
  };

  void keep(ValueId local, const Facts& facts) override;
  void openScope() { scopes_.push_back({changes_.size(), relations_.size()}); }
  void closeScope();

  void learnFromEdge(BlockId from, BlockId to);
  void learn(ValueId condition, bool truth, uint32_t line, uint32_t depth);
  void learn(const Comparison& comparison, uint32_t line);
  void narrow(ValueId value, const Facts& facts, uint32_t depth);
  std::optional<Relation> findLatchTest(ValueId phi, uint32_t entry) const;
  void arrive(ValueId phi, uint32_t entry);

  Facts ofHeaderPhi(ValueId phi, const Arrival& arrival);
  Facts current(ValueId value);
  bool isAtMost(ValueId low, ValueId high, bool isSigned, bool isStrict);
  bool followsByRelation(ValueId low, ValueId high, bool isSigned, bool isStrict);
  bool followsByForm(ValueId low, ValueId high, bool isSigned, bool isStrict);

  const DominatorTree& dominators_;
  std::vector<Scope> scopes_;
  std::vector<Change> changes_;
  // The relations of a value form a list, which place 0 ends.
  std::vector<Relation> relations_{1};
  IdVector<ValueId, uint32_t> newest_;
  IntegerMap<Arrival> arrivals_;
  // What is left for the question in hand.
  uint32_t steps_ = 0;
};

}  // namespace passlens
