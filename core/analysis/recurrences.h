// The values of a loop as polynomials in its trip number, and from its exit test how many trips it makes.
//
// A polynomial equals its value whenever that is not poison. Arithmetic may wrap, so only extensions depend on flags.
// Nothing is kept between questions, so the loop may be edited at any time; each question takes a bounded time.
#pragma once

#include <functional>

#include "core/analysis/function_view.h"
#include "core/analysis/polynomial.h"

namespace passlens {

// A loop with one entrance and one back edge.
struct LoopShape {
  BlockId header;
  // The source of the entrance.
  BlockId preheader;
  BlockId latch;
  std::function<bool(BlockId)> contains;
};

// A header phi, an integer or a pointer, to which one instruction adds a constant in each trip.
struct Counter {
  ValueId phi;
  ValueId start;
  ValueId next;
  int64_t step = 0;
  bool keepsSigned = false;
  bool keepsUnsigned = false;
};

// A test that every full trip makes: the loop goes on while `tested predicate bound`.
struct ExitTest {
  ValueId branch;
  // The truth of the branch's condition that stays in the loop.
  bool staysOn = false;
  ValueId tested;
  Predicate predicate = Predicate::Ne;
  ValueId bound;
  // What `tested` is in the first trip, and what each trip adds.
  Polynomial first;
  int64_t step = 0;
  // Has no phi unless `tested` is a counter or its next value.
  Counter counter;

  bool testsNext() const { return tested == counter.next; }
  bool isUnit() const { return step == 1 || step == -1; }
  bool isStrict() const { return toUnsigned(predicate) == Predicate::Ult || toUnsigned(predicate) == Predicate::Ugt; }
  // Otherwise the value may step over the bound, and the count holds only if this exit is ever taken.
  bool isCertain() const { return predicate != Predicate::Ne || isUnit(); }
};

// How often a test stays in the loop, as an unsigned integer.
struct StayCount {
  Polynomial stays;
  // One more, which is the number of trips, does not wrap to 0.
  bool tripsFit = false;
};

// That a narrow integer, which moves by a constant and is then extended, never wraps: its unwrapped value must lie
// among the numbers of its width in the first trip and in the last.
struct WrapAssumption {
  Polynomial value;
  uint32_t width = 0;
  bool isSigned = false;
};

class Recurrences : FunctionView {
 public:
  // With the analysis of the loop around it, what that loop varies is a polynomial in its trip number too.
  Recurrences(Function& function, LoopShape loop, const Recurrences* outer = nullptr)
      : FunctionView(function), loop_(std::move(loop)), outer_(outer) {}

  const LoopShape& loop() const { return loop_; }
  bool isInvariant(ValueId value) const { return !blockOf(value) || !loop_.contains(blockOf(value)); }

  // Of an integer, or of a pointer, which is then one of the factors. The factors are invariant.
  std::optional<Polynomial> of(ValueId value) const;
  // Only one that moves by the same amount in every trip, or not at all.
  std::optional<Polynomial> linear(ValueId value) const;
  // The same, for one who will check at run time what is added to the list.
  std::optional<Polynomial> linear(ValueId value, std::vector<WrapAssumption>& assumptions) const;
  // What kept the last value from being a polynomial.
  ValueId obstacle() const { return obstacle_; }
  std::optional<Counter> findCounter(ValueId phi) const;

  // One whose count can be computed.
  std::optional<ExitTest> findExitTest() const;
  // The test that ends any block of the loop. Its count is that of the first trip in which it would leave.
  std::optional<ExitTest> readExitTest(BlockId block) const;
  // The same where the tested value may wrap around, so that the loop stays at least as often as the count says.
  std::optional<ExitTest> readLooseExitTest(BlockId block, std::vector<WrapAssumption>& assumptions) const;
  // Where the count needs no division and no check that the first trip stays.
  std::optional<StayCount> stayCount(const ExitTest& test) const;
  std::optional<WideInteger> constantStayCount(const ExitTest& test) const;
  // As "%n trips".
  std::string tripsInWords(const ExitTest& test) const;

 private:
  // A value is wanted at this width, extended by its sign or not.
  struct View {
    uint32_t width;
    bool isSigned;
    // Only the bits of the value's own width need be right.
    bool ignoresWrapping = false;
  };

  uint32_t naturalWidth(ValueId value) const;
  std::optional<Polynomial> start(ValueId value, View view) const;
  std::optional<Polynomial> evaluate(ValueId value, View view) const;
  std::optional<Polynomial> evaluateInstruction(ValueId value, View view) const;
  std::optional<Polynomial> evaluateExtension(ValueId extension, View view) const;
  std::optional<Polynomial> evaluateArithmetic(ValueId value, View view) const;
  std::optional<Polynomial> evaluateAddress(ValueId pointer, View view) const;
  std::optional<Polynomial> evaluatePhi(ValueId phi, View view) const;
  Polynomial evaluateInvariant(ValueId value, View view) const;
  Polynomial symbol(ValueId value, View view) const;
  std::optional<ExitTest> readProgress(BlockId block) const;
  bool findProgress(ExitTest& test) const;
  bool cannotWrap(const ExitTest& test, bool isSigned) const;
  ValueId valueBeforeFirst(const ExitTest& test) const;
  bool isGuarded(const ExitTest& test) const;
  bool startsWithinBound(const ExitTest& test) const;

  LoopShape loop_;
  const Recurrences* outer_;
  // The header phis whose next values are being evaluated, in which they stand for themselves.
  mutable SmallVector<ValueId> open_;
  mutable std::vector<WrapAssumption>* assumptions_ = nullptr;
  mutable uint32_t budget_ = 0;
  mutable ValueId obstacle_;
};

}  // namespace passlens
