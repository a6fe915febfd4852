// The base of passes: edits that keep phis, hints and debug records right.
#pragma once

#include "core/analysis/function_view.h"
#include "core/ir/builder.h"
#include "core/transform/pass_context.h"

namespace passlens {

class Editor : public FunctionView {
 public:
  Editor(Function& function, PassContext& context) : FunctionView(function), context_(context) {}

  // Edges and blocks.

  // Takes the entries for one edge, which is going away, out of a block's phis.
  void removePhiEntries(BlockId from, BlockId to);
  void renamePredecessor(BlockId block, BlockId from, BlockId to);
  // The one block to which a terminator can lead if its first operand has this value, or no id.
  BlockId targetFor(ValueId branch, ValueId condition) const;
  // Keeps only one edge, which leads to `target`.
  void replaceWithJump(ValueId branch, BlockId target);
  void setWeights(ValueId branch, MetadataId ofTrue, MetadataId ofFalse);
  // A branch on a `not` becomes one on its operand.
  void invertBranch(ValueId branch);
  // Makes a jump of a terminator that has only one way to go.
  bool foldTerminator(BlockId block);
  // Ends the block with `unreachable` in place of this instruction and all after it.
  void cutOffAt(ValueId instruction);
  bool removeUnreachableBlocks();
  // The block has one predecessor, which jumps to it.
  bool canMergeIntoPredecessor(BlockId block) const;
  bool mergeIntoPredecessor(BlockId block);
  // Moves the instruction and all after it to a new block, to which the old one jumps.
  BlockId splitBlockBefore(ValueId instruction, std::string_view suffix);
  bool canSplitEdge(BlockId from, BlockId to) const;
  // A new block through which all the edges from the sources to `block` now pass.
  BlockId splitPredecessors(BlockId block, std::span<const BlockId> sources, std::string_view suffix);
  BlockId splitEdge(BlockId from, BlockId to, std::string_view suffix) {
    return splitPredecessors(to, {&from, 1}, suffix);
  }
  // Each once, in order of id.
  std::vector<BlockId> distinctPredecessors(BlockId block) const;
  // Folds terminators, drops what is then unreachable, and merges straight lines of blocks.
  bool tidyFlow();

  // Values.

  bool isDead(ValueId value) const {
    return function_.isInstruction(value) && !function_.hasUses(value) && !hasSideEffects(function_, value);
  }
  // Erases the value if it is dead, and then the operands that die with it.
  void eraseIfDead(ValueId value);
  // Replaces instructions that equal a simpler value, and erases dead ones.
  void simplifyBlock(BlockId block);
  // Moves an instruction to where it may not have run, without the hints that held only where it was.
  void speculate(ValueId instruction, Position position);
  // Replaces `duplicate` by an equal instruction, which keeps only the flags and hints that both have.
  void mergeDuplicate(ValueId duplicate, ValueId kept);
  void keepCommonHints(ValueId kept, ValueId duplicate);
  // Scopes speak of one run of the code that declares them, so they do not hold between it and a copy.
  void dropAliasScopes(ValueId copy);
  // The value, behind a `freeze` unless it cannot be poison.
  ValueId frozen(Builder& builder, ValueId value) const;
  // The same bits as another type of that size; `canReinterpret` says when.
  bool canReinterpret(TypeId from, TypeId to) const;
  ValueId reinterpret(Builder& builder, ValueId value, TypeId type) const;
  uint32_t countInstructions(std::span<const BlockId> blocks) const;

  // Names and remarks.

  // No name where the original has none.
  StringId derivedName(StringId name, std::string_view suffix) const;
  // "%name" or "@name"; for an unnamed value, what it is.
  std::string describe(ValueId value) const;
  uint32_t lineOf(BlockId block) const {
    return function_[block].line != 0 ? function_[block].line : lineOf(terminator(block));
  }
  using FunctionView::lineOf;
  // In these messages, "{}" stands for the subject and "#" for the count. They return whether something was done.
  bool applied(uint32_t line, std::string_view message, ValueId subject = {}, uint64_t count = 0) const {
    if (context_.remarks().enabled) [[unlikely]] {
      remark(RemarkKind::Applied, line, message, subject, count);
    }
    return true;
  }
  bool declined(uint32_t line, std::string_view message, ValueId subject = {}, uint64_t count = 0) const {
    if (context_.remarks().enabled) [[unlikely]] {
      remark(RemarkKind::Declined, line, message, subject, count);
    }
    return false;
  }

 protected:
  std::string fillIn(std::string_view message, ValueId subject, uint64_t count) const;

  PassContext& context_;

 private:
  [[gnu::cold]] void remark(RemarkKind kind, uint32_t line, std::string_view message, ValueId subject,
                            uint64_t count) const;
};

}  // namespace passlens
