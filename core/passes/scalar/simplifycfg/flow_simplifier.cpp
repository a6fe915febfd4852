#include "core/passes/scalar/simplifycfg/flow_simplifier.h"

#include "core/analysis/conditions.h"
#include "core/passes/passes.h"

namespace passlens {

bool FlowSimplifier::run() {
  constexpr uint32_t kMostRounds = 8;
  bool changed = false;
  for (uint32_t round = 0;; ++round) {
    changed |= removeUnreachableBlocks();
    if (round == kMostRounds) {
      break;
    }
    const FlowGraph& graph = context_.graph();
    loopHeaders_.reset(function_.blockLimit());
    for (const BlockId block : graph.reversePostorder()) {
      for (const BlockId successor : graph.successors(block)) {
        if (graph.reversePostorderIndex(successor) <= graph.reversePostorderIndex(block)) {
          loopHeaders_.insert(successor);
        }
      }
    }
    // Inner branches come first, so that a nest of them collapses in one round; but straight lines are merged from
    // the top, so that no instruction moves twice.
    const std::span<const BlockId> order = graph.reversePostorder();
    movesLeft_ = 10000 + (int64_t{2} * function_.instructionCount());
    bool progressed = false;
    for (const BlockId block : order) {
      progressed |= merge(block);
    }
    for (size_t index = order.size(); index-- > 0;) {
      const BlockId block = order[index];
      progressed |= round == 0 && !function_[block].erased && simplifyCalls(block);
      while (!function_[block].erased && simplify(block)) {
        progressed = true;
      }
    }
    if (!progressed) {
      break;
    }
    changed = true;
  }
  return changed;
}

bool FlowSimplifier::simplify(BlockId block) {
  if (function_[block].predecessorCount == 0 && block != function_.entry()) {
    return false;
  }
  if (const uint32_t line = lineOf(terminator(block)); foldTerminator(block)) {
    return applied(line, "the branch at the end of {} has only one way to go", asValue(block));
  }
  const ValueId last = terminator(block);
  switch (opcode(last)) {
    case Opcode::Jump:
      return mergeUpward(function_.successor(last, 0)) || skipEmptyBlock(block);
    case Opcode::Branch:
      return simplifyBranch(last) || hoistCommonStart(last) || mergeStores(last) || makeSelects(last) ||
             joinReturns(last) || gatherCases(last) || switchOnChain(last) || joinConditions(last);
    case Opcode::Switch:
      return branchOnOrder(last) || branchOnSelect(last) || simplifySwitch(last) || gatherCases(last) ||
             makeTable(last);
    default:
      return false;
  }
}

// A ladder that folds from the bottom would move its last block once for each rung. Past the allowance, merging is left
// to the next round, which starts at the top.
bool FlowSimplifier::mergeUpward(BlockId block) {
  if (!canMergeIntoPredecessor(block) || movesLeft_ < 0) {
    return false;
  }
  for (const ValueId instruction : function_.instructions(block)) {
    movesLeft_ -= 1 + (function_.operandCount(instruction) / 4);
  }
  return merge(block);
}

bool FlowSimplifier::merge(BlockId block) {
  return canMergeIntoPredecessor(block) &&
         applied(lineOf(block), "merged {} into its only predecessor", asValue(block)) && mergeIntoPredecessor(block);
}

// The exception is not caught, and nothing is done on its way out but to end the lives of slots.
bool FlowSimplifier::onlyResumes(BlockId pad) const {
  constexpr uint32_t kMostSteps = 32;
  ValueId exception = function_.firstNonPhi(pad);
  if (!is(exception, Opcode::LandingPad) || function_.operandCount(exception) != 0) {
    return false;
  }
  ValueId next = function_[exception].next;
  for (uint32_t step = 0; step < kMostSteps && (isMarker(next) || is(next, Opcode::Jump)); ++step) {
    if (isMarker(next)) {
      next = function_[next].next;
      continue;
    }
    const BlockId source = blockOf(next);
    const ValueId arriving = exception;
    next = function_[function_.successor(next, 0)].first;
    for (; is(next, Opcode::Phi) && ++step < kMostSteps; next = function_[next].next) {
      exception = function_.incomingValueFor(next, source) == arriving ? next : exception;
    }
  }
  return is(next, Opcode::Resume) && leftOf(next) == exception;
}

bool FlowSimplifier::simplifyCalls(BlockId block) {
  const ValueId last = terminator(block);
  if (is(last, Opcode::Invoke) &&
      (function_.callAttribute(last, Attribute::NoUnwind) != nullptr || onlyResumes(function_.successor(last, 1)))) {
    applied(lineOf(last), "the invoke of {} is now a call, since nothing is left to do if it unwinds", leftOf(last));
    SmallVector<ValueId, 8> operands = function_.copyOperands(last);
    operands.resize(operands.size() - 2);
    Instruction header = function_[last];
    header.opcode = Opcode::Call;
    header.attachments = {};
    function_.replaceAllUses(last, Builder(function_, last).emit(header, operands));
    replaceWithJump(last, function_.successor(last, 0));
    return true;
  }
  for (const ValueId instruction : function_.instructions(block)) {
    if (is(instruction, Opcode::Call) && !isGuaranteedTailCall(function_, instruction) &&
        !is(function_[instruction].next, Opcode::Unreachable) &&
        function_.callAttribute(instruction, Attribute::NoReturn) != nullptr) {
      cutOffAt(function_[instruction].next);
      return true;
    }
  }
  return false;
}

// Sends the predecessors of a block that only jumps straight to its target.
bool FlowSimplifier::skipEmptyBlock(BlockId block) {
  const ValueId jump = terminator(block);
  const BlockId target = function_.successor(jump, 0);
  if (function_.firstNonPhi(block) != jump || target == block || block == function_.entry() ||
      function_[block].addressTaken) {
    return false;
  }
  // A loop keeps its one entrance and its one latch, and two loops do not come to share a header.
  if (loopHeaders_.contains(block) || (loopHeaders_.contains(target) && function_[block].predecessorCount > 1)) {
    return false;
  }
  for (const ValueId phi : function_.phis(block)) {
    for (const UseId use : function_.uses(phi)) {
      if (!is(function_[use].user, Opcode::Phi) || blockOf(function_[use].user) != target ||
          function_.blockOfUse(use) != block) {
        return false;
      }
    }
  }
  const bool hasPhis = is(function_[target].first, Opcode::Phi);
  const auto through = [&](ValueId value, BlockId source) {
    return blockOf(value) == block ? function_.incomingValueFor(value, source) : value;
  };
  // Down a long line of joins, the same entries would move again and again.
  constexpr uint32_t kWidestJoin = 512;
  if (hasPhis && function_[target].predecessorCount + function_[block].predecessorCount > kWidestJoin) {
    return false;
  }
  for (const BlockId source : function_.predecessors(block)) {
    if (!isPlainJump(opcode(terminator(source))) &&
        ((hasPhis && loopHeaders_.contains(target)) || !is(terminator(source), Opcode::Invoke))) {
      return false;
    }
    for (const ValueId phi : function_.phis(target)) {
      const uint32_t entry = function_.findIncoming(phi, source);
      if (entry == function_.incomingCount(phi)) {
        break;
      }
      if (function_.incomingValue(phi, entry) != through(function_.incomingValueFor(phi, block), source)) {
        return false;
      }
    }
  }
  for (const ValueId phi : function_.phis(target)) {
    const uint32_t entry = function_.findIncoming(phi, block);
    const ValueId value = function_.incomingValue(phi, entry);
    function_.removeIncoming(phi, entry);
    for (const BlockId source : function_.predecessors(block)) {
      function_.addIncoming(phi, through(value, source), source);
    }
  }
  applied(lineOf(block), "removed {}, which only jumps", asValue(block));
  const StringId loopHint = knownName("llvm.loop");
  for (const UseId edge : function_.uses(asValue(block))) {
    if (const MetadataId hint = module_.metadata.attached(function_[jump].attachments, loopHint)) {
      AttachmentsId& attachments = function_[function_[edge].user].attachments;
      attachments = module_.metadata.withAttachment(attachments, loopHint, hint);
    }
    function_.setUse(edge, asValue(target));
  }
  function_.eraseBlock(block);
  return true;
}

bool FlowSimplifier::simplifyBranch(ValueId branch) {
  const BlockId block = blockOf(branch);
  const ValueId condition = leftOf(branch);
  const BlockId targets[] = {function_.successor(branch, 0), function_.successor(branch, 1)};
  if (isDeadEnd(targets[0]) || isDeadEnd(targets[1])) {
    replaceWithJump(branch, targets[isDeadEnd(targets[0]) ? 1 : 0]);
    return true;
  }
  if (isNot(condition) && leftOf(condition) != condition && !isNot(leftOf(condition))) {
    invertBranch(branch);
    return true;
  }
  // A hint about the condition becomes the weights of the edges.
  const bool isTest = isWithNumber(condition, Opcode::ICmp) && isEquality(predicateOf(condition));
  if (const ValueId hint = isTest ? leftOf(condition) : condition;
      function_.intrinsic(hint) == Intrinsic::Expect && isNumber(operand(hint, 2))) {
    const bool isLikely = isTest ? (operand(hint, 2) == rightOf(condition)) == (predicateOf(condition) == Predicate::Eq)
                                 : number(operand(hint, 2)) != 0;
    const auto weight = [&](bool high) {
      return module_.metadata.add(
          {.kind = MetadataKind::Constant, .constant = constants_.integer(kI32, high ? 2000 : 1)});
    };
    const MetadataId ofTrue = weight(isLikely);
    setWeights(branch, ofTrue, weight(!isLikely));
    function_.replaceAndErase(hint, operand(hint, 1));
    return true;
  }
  constexpr uint32_t kFarthest = 3;
  BlockId below = block;
  for (uint32_t step = 0; step < kFarthest; ++step) {
    const BlockId above = function_.singlePredecessor(below);
    if (!above || above == block) {
      break;
    }
    if (const ValueId earlier = terminator(above); is(earlier, Opcode::Branch)) {
      if (const std::optional<bool> truth =
              impliedTruth(function_, leftOf(earlier), function_.successor(earlier, 0) == below, condition)) {
        applied(lineOf(branch), "the branch of line # has decided {}", condition, lineOf(earlier));
        replaceWithJump(branch, targets[*truth ? 0 : 1]);
        return true;
      }
    }
    below = above;
  }
  return false;
}

bool simplifyFlow(Function& function, PassContext& context) {
  return FlowSimplifier(function, context).run();
}

}  // namespace passlens
