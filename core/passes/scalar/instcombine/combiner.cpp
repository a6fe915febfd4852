// One sweep visits operands before their users; after each change, whatever it touched is visited again. What an
// earlier run has settled is passed over, unless something near it has changed.
#include "core/passes/scalar/instcombine/combiner.h"

#include "core/passes/passes.h"
#include "core/transform/expressions.h"
#include "core/transform/simplify.h"

namespace passlens {

bool Combiner::run() {
  waiting_.fill(function_.valueLimit());
  // The built-in rules do not undo each other, but a user's may.
  const uint32_t mostChanges = (function_.instructionCount() * 16) + 256;
  reaches_.assign(function_.valueLimit());
  std::vector<ValueId> order;
  order.reserve(function_.instructionCount());
  for (const BlockId block : context_.graph().reversePostorder()) {
    for (const ValueId instruction : function_.instructions(block)) {
      order.push_back(instruction);
    }
  }
  for (const ValueId instruction : order) {
    if (!needsVisit(instruction)) {
      waiting_.erase(instruction);
      continue;
    }
    pending_.push_back(instruction);
    while (!pending_.empty()) {
      const ValueId next = pending_.back();
      pending_.pop_back();
      waiting_.erase(next);
      if (function_.isInstruction(next) && count_ < mostChanges) {
        context_.remarks().wantsEvents ? visitAloud(next) : visit(next);
      }
    }
  }
  if (count_ >= mostChanges && lastRule_ != nullptr) {
    context_.warnings.push_back(
        {Severity::Warning,
         "the rules undo each other, so rewriting was stopped; the last was '" + std::string(lastRule_->name) + "'",
         function_.global().line});
  }
  return count_ != 0;
}

bool Combiner::needsVisit(ValueId value) {
  // As deep as the patterns go.
  constexpr uint8_t kReach = 3;
  if (!function_[value].isSettled) {
    reaches_[value] = kReach;
    return true;
  }
  uint8_t reach = 0;
  for (const ValueId source : function_.operands(value)) {
    if (function_.isInstruction(source)) {
      reach = std::max(reach, reaches_.contains(source) && function_[source].isSettled ? reaches_[source] : kReach);
    }
  }
  reaches_[value] = reach != 0 ? reach - 1 : 0;
  // Whether an allocation is needed depends on all its users.
  return reach != 0 || (is(value, Opcode::Call) && function_.intrinsic(value) == Intrinsic::None);
}

void Combiner::enqueue(ValueId value) {
  if (isLocal(value) && waiting_.insert(value)) {
    pending_.push_back(value);
  }
}

void Combiner::discard(ValueId value) {
  const SmallVector<ValueId, 8> sources = function_.copyOperands(value);
  function_.erase(value);
  for (const ValueId source : sources) {
    if (!function_.isInstruction(source)) {
      continue;
    }
    if (!function_.hasUses(source)) {
      enqueue(source);
    } else if (function_.hasOneUse(source)) {
      enqueue(function_.firstUser(source));
    }
  }
}

// What only the old instruction used, and the new one does without, has been folded into the new one.
void Combiner::noteAbsorbed(std::span<const ValueId> oldOperands, ValueId heir) const {
  SmallVector<ValueId, 8> absorbed;
  for (const ValueId source : oldOperands) {
    if (isDead(source) && std::find(absorbed.begin(), absorbed.end(), source) == absorbed.end()) {
      absorbed.push_back(source);
    }
  }
  for (uint32_t next = 0; next < absorbed.size(); ++next) {
    function_.noteDerivation(DerivationKind::Folded, function_[absorbed[next]].serial, function_[heir].serial);
    for (const ValueId source : function_.operands(absorbed[next])) {
      if (function_.isInstruction(source) && function_.hasOneUse(source) && isPure(function_.opcode(source))) {
        absorbed.push_back(source);
      }
    }
  }
}

// The event has the words of the remarks that the visit leaves, and is related to what it made or changed.
void Combiner::visitAloud(ValueId value) {
  Remarks& remarks = context_.remarks();
  const size_t firstRemark = remarks.list.size();
  const uint32_t firstNew = function_.valueLimit();
  const uint32_t countBefore = count_;
  const bool wasDead = typeOf(value) != kVoid && isDead(value);
  PassEvent event{EventKind::Rewrite, spellName(function_, value), function_[value].serial, lineOf(value)};
  visit(value);
  if (count_ == countBefore) {
    return;
  }
  for (const Remark& remark : std::span(remarks.list).subspan(firstRemark)) {
    event.text.append(event.text.empty() ? "" : "; ").append(remark.message);
  }
  if (event.text.empty()) {
    event.text = wasDead ? "is removed, since nothing uses it" : "is simplified";
  }
  if (function_.isInstruction(value)) {
    event.related.push_back(event.serial);
  }
  for (uint32_t index = firstNew; index < function_.valueLimit(); ++index) {
    if (function_.isInstruction(ValueId(index))) {
      event.related.push_back(function_[ValueId(index)].serial);
    }
  }
  remarks.events.push_back(std::move(event));
  if (remarks.onRewrite) {
    remarks.onRewrite();
  }
}

void Combiner::visit(ValueId value) {
  if (typeOf(value) != kVoid && isDead(value)) {
    ++count_;
    discard(value);
    return;
  }
  const uint32_t firstNew = function_.valueLimit();
  const bool isTraced = function_.provenance != nullptr;
  const auto oldOperands = isTraced ? function_.copyOperands(value) : SmallVector<ValueId, 8>();
  const ValueId result = rewrite(value);
  if (!result) {
    function_[value].isSettled = 1;
    return;
  }
  ++count_;
  for (const ValueId user : function_.users(value)) {
    facts_.forget(user);
    enqueue(user);
  }
  if (result == value) {
    enqueue(value);
  } else {
    if (isLocal(result) && result.index >= firstNew) {
      function_[result].name = function_[value].name;
    }
    function_.replaceAllUses(value, result);
    discard(value);
  }
  if (isTraced && (result == value || (isLocal(result) && result.index >= firstNew))) {
    noteAbsorbed(oldOperands, result);
  }
  for (uint32_t index = function_.valueLimit(); index-- > firstNew;) {
    enqueue(ValueId(index));
  }
}

ValueId Combiner::withOperand(ValueId value, uint32_t index, ValueId replacement) {
  enqueue(operand(value, index));
  function_.setOperand(value, index, replacement);
  return value;
}

ValueId Combiner::moveConstantRight(ValueId value) {
  const bool isExtreme = familyOf(function_.intrinsic(value)) == IntrinsicFamily::Extreme;
  const uint32_t first = isExtreme ? 1 : 0;
  const ValueId moved = operand(value, first);
  if (!isConstant(moved) || isConstant(operand(value, first + 1)) ||
      (isExtreme && function_.callInfo(value).attributes)) {
    return {};
  }
  if (isComparison(opcode(value))) {
    function_[value].setPredicate(swapped(predicateOf(value)));
  }
  function_.setOperand(value, first, operand(value, first + 1));
  function_.setOperand(value, first + 1, moved);
  return value;
}

ValueId Combiner::firstOf(ValueId value, std::initializer_list<Attempt> attempts) {
  for (const Attempt& next : attempts) {
    if (const ValueId result = attempt(next.rewrite, value, [&] { return (this->*next.method)(value); })) {
      return result;
    }
  }
  return {};
}

ValueId Combiner::rewrite(ValueId value) {
  const Opcode kind = opcode(value);
  if (isTerminator(kind) && !isCall(kind)) {
    return {};
  }
  // No rule starts from an access or an address.
  if (kind == Opcode::Load || kind == Opcode::Store || kind == Opcode::GetElementPtr) {
    const ValueId simpler = maySimplify(function_, value) ? simplifyByHand(value) : ValueId();
    if ((simpler && simpler != value) || kind == Opcode::Load) {
      return simpler;
    }
    keepText(value);
    builder_.placeBefore(value);
    return combine(value);
  }
  if (book_.hasOwnRules()) {
    const uint32_t firstNew = function_.valueLimit();
    const ValueId result = applyRules(value, rules::Selection::Own, &facts_);
    for (uint32_t index = firstNew; index < function_.valueLimit(); ++index) {
      pinned_.insert(index);
    }
    if (result) {
      return result;
    }
  }
  ValueId result = simplifyByHand(value);
  if ((result && result != value) || pinned_.contains(value)) {
    return result;
  }
  keepText(value);
  const bool isSymmetric =
      isCommutative(kind) || isComparison(kind) || familyOf(function_.intrinsic(value)) == IntrinsicFamily::Extreme;
  result = isSymmetric ? firstOf(value, {{Rewrite::ConstantToTheRight, &Combiner::moveConstantRight}}) : ValueId();
  result = result ? result : applyRules(value, rules::Selection::All, &facts_);
  // These are constant only if their operands are.
  const bool keepsInformation = kind == Opcode::Add || kind == Opcode::Sub || kind == Opcode::Xor || isExtension(value);
  result = result || keepsInformation ? result : foldByFacts(value, facts_);
  builder_.placeBefore(value);
  return result ? result : combine(value);
}

ValueId Combiner::combine(ValueId value) {
  using enum Rewrite;
  const Opcode kind = opcode(value);
  const bool hasConstant =
      (isBinary(kind) || isComparison(kind)) && (isConstant(rightOf(value)) || isConstant(leftOf(value)));
  if (isCast(kind) || hasConstant) {
    if (const ValueId folded = firstOf(value, {{FoldIntoChoice, &Combiner::foldIntoChoice}})) {
      return folded;
    }
  }
  if (isCommutative(kind) && hasConstant && types_.isVector(typeOf(value))) {
    return firstOf(value, {{CombineLanes, &Combiner::combineLanes}});
  }
  if (typeOf(value) == kI1 && (kind == Opcode::And || kind == Opcode::Or || kind == Opcode::Select)) {
    return firstOf(value, {{ImpliedCondition, &Combiner::useImplication}, {JoinRanges, &Combiner::joinRanges}});
  }
  switch (kind) {
    case Opcode::Add:
    case Opcode::Or:
      return firstOf(value, {{TraceBytes, &Combiner::combineBytes}, {ReverseBits, &Combiner::findReversal}});
    case Opcode::Sub:
      return firstOf(value, {{PointerDifference, &Combiner::subtractAddresses}});
    case Opcode::Select:
      return firstOf(value, {{FoldIntoChoice, &Combiner::chooseOnEdges}});
    case Opcode::FDiv:
      return firstOf(value, {{Reciprocal, &Combiner::multiplyByReciprocal}});
    case Opcode::Trunc:
    case Opcode::ZExt:
    case Opcode::SExt:
      return firstOf(value, {{Resize, &Combiner::computeInType}});
    case Opcode::Bitcast:
      return firstOf(value, {{LoadAsType, &Combiner::loadAsType}, {UndoneCast, &Combiner::chainBitcasts}});
    case Opcode::FpTrunc:
      return firstOf(value, {{NarrowFloat, &Combiner::narrowFloat}});
    case Opcode::FCmp:
      return firstOf(value, {{NarrowFloat, &Combiner::compareAsFloats}});
    case Opcode::FpToSi:
    case Opcode::FpToUi:
      return firstOf(value, {{NarrowFloat, &Combiner::narrowExactOperation}});
    case Opcode::ICmp:
      return firstOf(value, {{CompareAddresses, &Combiner::compareAddresses}, {SwapTwice, &Combiner::compareSwapped}});
    case Opcode::Phi:
      return firstOf(value, {{TwinPhi, &Combiner::findTwinPhi}, {SinkThroughPhi, &Combiner::sinkThroughPhi}});
    case Opcode::InsertElement:
      return firstOf(value, {{RebuiltAggregate, &Combiner::rebuildVector}});
    case Opcode::InsertValue:
      return firstOf(value, {{RebuiltAggregate, &Combiner::rebuildAggregate}});
    case Opcode::ExtractValue: {
      const ValueId unchecked = dropOverflowCheck(value, facts_);
      return unchecked ? unchecked
                       : firstOf(value, {{SplitAggregate, &Combiner::splitAggregate},
                                         {BoundProduct, &Combiner::boundProduct}});
    }
    case Opcode::GetElementPtr:
      return firstOf(value, {{SplitAddress, &Combiner::combineElementPointer}});
    case Opcode::Store:
      return firstOf(value, {{NoEffect, &Combiner::dropIfIdle}});
    case Opcode::Call:
      return function_.intrinsic(value) == Intrinsic::None || function_.intrinsic(value) == Intrinsic::Pow
                 ? combineCall(value)
                 : firstOf(value, {{NoEffect, &Combiner::dropIfIdle},
                                   {SmallCopy, &Combiner::combineBulkAccess},
                                   {AnswerIntrinsic, &Combiner::answerIntrinsic},
                                   {NarrowFloat, &Combiner::narrowExactOperation},
                                   {SwapTwice, &Combiner::undoSwap},
                                   {ReverseBits, &Combiner::findReversal}});
    default:
      return {};
  }
}

bool combineInstructions(Function& function, PassContext& context) {
  return Combiner(function, context).run();
}

}  // namespace passlens
