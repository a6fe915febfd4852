// The base of the passes that work on one loop at a time: it finds the loop's parts, and makes code of its recurrences.
#pragma once

#include "core/analysis/recurrences.h"
#include "core/support/bit_set.h"
#include "core/transform/cloner.h"
#include "core/transform/loop_form.h"

namespace passlens {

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
  // For a message that names more than one thing, as a callable that gives its text.
  template <typename Describe>
  bool refuseWith(Describe describe) const {
    context_.remarks().declined(lineOf(header_), [&] { return std::string(refusal()) + ": " + describe(); });
    return false;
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
  // What follows a hint's name.
  std::span<const MetadataId> hintOperands(std::string_view name) const;
  // Makes a block's jump to the header a branch that, if the condition holds, goes by way of a new block.
  BlockId addDetour(BlockId source, ValueId condition, std::string_view suffix);

  // The edges that leave the loop.
  std::vector<Edge> findExits() const;
  // An instruction that keeps the loop from being skipped, or no id.
  ValueId findEffect() const;
  // Whether each loop directly within has been noted in `finite_`.
  bool innerLoopsEnd() const;
  // Makes the preheader go straight to where an exit leads. What the loop computes must have no use outside it.
  void bypass(Edge exit);

  // loop_values.cpp. All of these compute in the preheader.
  // A polynomial with no trip number in it, as an integer or a pointer.
  ValueId emit(const Polynomial& invariant, TypeId type);
  // How often the test stays in the loop.
  StayCount emitStayCount(const ExitTest& test);
  ValueId emitInteger(const Polynomial& invariant) { return emit(invariant, types_.integer(invariant.width())); }
  // What a polynomial is in the last trip.
  Polynomial emitLast(const Polynomial& varying, const StayCount& count);
  // The values of the loop that are used outside it.
  std::vector<ValueId> findResults() const;
  void replaceOutside(ValueId result, ValueId replacement);
  // Replaces results that are all polynomials with their last values, and bypasses the loop's one exit.
  void replaceLoop(std::span<const ValueId> results, const StayCount& count, Edge exit);
  // If the loop has no effect and hands on only polynomials, does that.
  bool removeIdleLoop(const ExitTest& test);
  // A new instruction, or what it folds to.
  ValueId folded(ValueId fresh);

  std::optional<Recurrences> recurrences_;
  // The headers of the loops that are known to end.
  BitSet finite_;
  std::optional<LoopNest> nest_;
  std::optional<Cloner> cloner_;
  LoopId loop_;
  BlockId header_;
  BlockId preheader_;
  BlockId latch_;
  std::vector<BlockId> blocks_;

 private:
  bool visit(BlockId header);
  std::span<const MetadataId> findHint(std::string_view name) const;
  ValueId emitProduct(const Term& term, TypeId type);
  ValueId emitBinomial(ValueId count, uint32_t degree, TypeId type);

  uint64_t growth_ = 0;
};

}  // namespace passlens
