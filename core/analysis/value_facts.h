// The facts that hold of a value wherever it is used: from what computes it, and from `!range` and `range`.
#pragma once

#include "core/analysis/facts.h"
#include "core/analysis/function_view.h"

namespace passlens {

// Answers are kept, so each value costs one step. They last while values are replaced by equal ones, but not past the
// dropping of a flag.
class ValueFacts : protected FunctionView {
 public:
  using FunctionView::FunctionView;
  ValueFacts(const ValueFacts&) = delete;
  virtual ~ValueFacts() = default;

  Facts of(ValueId value) { return find(value, kDeepest); }
  // The answer of a comparison of integers or pointers, if it is known.
  virtual std::optional<bool> compare(Predicate predicate, ValueId left, ValueId right);
  // For a value whose operands have changed.
  void forget(ValueId value);

 protected:
  uint32_t laneWidthOf(ValueId value) const;
  Facts compute(ValueId local, uint32_t depth);
  virtual void keep(ValueId local, const Facts& facts);
  // Null if there is no answer yet.
  const Facts* kept(ValueId local) const { return places_.lookup(local) != 0 ? &kept_[places_[local] - 1] : nullptr; }
  // A phi's own step, if it adds or takes the same constant each time round; and the place of its other entry.
  ValueId findStep(ValueId phi, uint32_t& start) const;
  Facts ofCounter(ValueId step, const Facts& start);
  // Whether the value is the phi, plus amounts that are not negative and do not wrap, on every path.
  bool neverFallsBelow(ValueId value, ValueId phi, uint32_t depth) const;

  // How far a question looks for values that have no answer yet.
  static constexpr uint32_t kDeepest = 6;

  Facts find(ValueId value, uint32_t depth);

 private:
  Facts ofConstant(ValueId constant);
  Facts ofPhi(ValueId phi, uint32_t depth);
  Facts ofSelect(ValueId select, uint32_t depth);
  Facts promised(ValueId local) const;

  // From 1, in `kept_`.
  IdVector<ValueId, uint32_t> places_;
  std::vector<Facts> kept_;
};

// For one question: it keeps no table as large as the function, and looks less far.
Facts factsOf(Function& function, ValueId value);
// Whether the value is neither poison nor undef.
bool isNeverPoison(Function& function, ValueId value);

}  // namespace passlens
