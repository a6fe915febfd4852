// The base of the passes that work on one loop at a time: it finds the loop's parts, its counters and its trip count.
#pragma once

#include "core/transform/cloner.h"
#include "core/transform/loop_form.h"

namespace passlens {

// A header phi, an integer or a pointer, that moves by a constant in each iteration.
struct Counter {
  ValueId phi;
  ValueId start;
  ValueId next;
  int64_t step = 0;
  bool keepsSigned = false;
  bool keepsUnsigned = false;
};

// A test that every full iteration makes: the loop goes on while `counter predicate bound`.
struct ExitTest {
  ValueId branch;
  // The truth of the branch's condition that stays in the loop.
  bool staysOn = false;
  Counter counter;
  bool testsNext = false;
  Predicate predicate = Predicate::Ne;
  ValueId bound;

  // Otherwise the counter may step over the bound, and the count holds only if this exit is ever taken.
  bool isCertain() const { return predicate != Predicate::Ne || counter.step == 1 || counter.step == -1; }
};

class LoopEditor : protected Editor {
 public:
  LoopEditor(Function& function, PassContext& context) : Editor(function, context) {}
  LoopEditor(const LoopEditor&) = delete;
  virtual ~LoopEditor() = default;

  // Visits the loops that the function has now, inner before outer. Loops of one height are disjoint, so they are a
  // batch, after which the nest is repaired. No edge goes until the end: a visit makes conditions constant instead.
  bool run();

 protected:
  // Returns whether it changed anything.
  virtual bool visitLoop() = 0;
  // How a remark starts that says why the loop is left alone.
  virtual std::string_view refusal() const = 0;

  bool refuse(std::string_view reason, ValueId subject = {}, uint64_t count = 0) const;
  bool report(std::string_view message, ValueId subject = {}, uint64_t count = 0) const {
    return applied(lineOf(header_), message, subject, count);
  }
  bool mayCopy(std::span<const BlockId> blocks, std::span<const BlockId> uniformBlocks = {}) const;
  // Whether the function may grow by so many instructions; if so, they are counted.
  bool mayGrow(uint64_t instructions, bool isForced);

  bool contains(BlockId block) const { return nest_->contains(loop_, block); }
  bool isInvariant(ValueId value) const { return !contains(blockOf(value)); }
  bool isInnermost() const { return (*nest_)[loop_].children.empty(); }
  bool isForSize() const {
    return function_.hasAttribute(Attribute::OptimizeSize) || function_.hasAttribute(Attribute::MinSize);
  }
  Builder inPreheader() const { return {function_, terminator(preheader_)}; }
  // The number that comes with a hint such as "llvm.loop.unroll.count", or 1 if it has none.
  std::optional<uint64_t> hint(std::string_view name) const;
  // Makes a block's jump to the header a branch that, if the condition holds, goes by way of a new block.
  BlockId addDetour(BlockId source, ValueId condition, std::string_view suffix);

  // trip_counts.cpp
  std::optional<Counter> findCounter(ValueId phi) const;
  // One whose count can be computed.
  std::optional<ExitTest> findExitTest() const;
  // How often the test stays in the loop, as an unsigned integer of the counter's width; a constant if it can be.
  ValueId emitStayCount(const ExitTest& test);
  // One more than that, which wraps to 0 for as many trips as the width has numbers.
  ValueId emitTripCount(const ExitTest& test);
  std::optional<uint64_t> constantStayCount(const ExitTest& test);
  // If the loop has no effect and hands on only its counters, computes those and makes it leave at once.
  bool removeIdleLoop(const ExitTest& test);
  // A new instruction, or what it folds to.
  ValueId folded(ValueId fresh);

  // progressions.cpp
  // Whether an address or an integer moves by the same amount in each iteration. The counters
  // and instructions of the loop that it is made of are added to `parts`.
  bool isProgression(ValueId value, SmallVector<ValueId, 16>& parts, uint32_t depth = 0) const;
  // These two compute in the preheader.
  ValueId emitFirst(ValueId progression);
  ValueId emitStep(ValueId progression);

  std::optional<LoopNest> nest_;
  std::optional<Cloner> cloner_;
  LoopId loop_;
  BlockId header_;
  BlockId preheader_;
  BlockId latch_;
  std::vector<BlockId> blocks_;

 private:
  bool visit(BlockId header);
  std::optional<ExitTest> readExitTest(BlockId block) const;

  uint64_t growth_ = 0;
};

}  // namespace passlens
