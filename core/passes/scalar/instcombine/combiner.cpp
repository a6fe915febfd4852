// One sweep visits operands before their users; after each change, whatever it touched is visited again.
#include "core/passes/scalar/instcombine/combiner.h"

#include "core/ir/constant_folding.h"
#include "core/passes/passes.h"
#include "core/transform/simplify.h"

namespace passlens {

bool Combiner::run() {
  waiting_.reset(function_.valueLimit());
  for (uint32_t index = 0; index < function_.valueLimit(); ++index) {
    waiting_.insert(index);
  }
  // The rules do not undo each other, but no input may depend on that to end.
  const uint32_t mostChanges = (function_.instructionCount() * 16) + 256;
  std::vector<ValueId> order;
  order.reserve(function_.instructionCount());
  for (const BlockId block : context_.graph().reversePostorder()) {
    for (const ValueId instruction : function_.instructions(block)) {
      order.push_back(instruction);
    }
  }
  for (const ValueId instruction : order) {
    pending_.push_back(instruction);
    while (!pending_.empty()) {
      const ValueId next = pending_.back();
      pending_.pop_back();
      waiting_.erase(next);
      if (function_.isInstruction(next) && count_ < mostChanges) {
        visit(next);
      }
    }
  }
  return summarize("instructions simplified: #", count_);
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

void Combiner::visit(ValueId value) {
  if (typeOf(value) != kVoid && isDead(value)) {
    ++count_;
    discard(value);
    return;
  }
  const uint32_t firstNew = function_.valueLimit();
  const bool isTraced = function_.provenance != nullptr;
  const auto oldOperands = isTraced ? function_.copyOperands(value) : SmallVector<ValueId, 8>();
  ValueId result = simplifyInstruction(function_, context_, value);
  if (!result) {
    builder_.placeBefore(value);
    result = combine(value);
  }
  if (!result) {
    return;
  }
  ++count_;
  for (const ValueId user : function_.users(value)) {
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

ValueId Combiner::withOperandsSwapped(ValueId value, uint32_t first) {
  const ValueId moved = operand(value, first);
  function_.setOperand(value, first, operand(value, first + 1));
  function_.setOperand(value, first + 1, moved);
  return value;
}

ValueId Combiner::combine(ValueId value) {
  const Opcode kind = opcode(value);
  if (isCommutative(kind) && isConstant(leftOf(value)) && !isConstant(rightOf(value))) {
    return withOperandsSwapped(value, 0);
  }
  if (isCast(kind) || ((isBinary(kind) || kind == Opcode::ICmp) && isConstant(rightOf(value)))) {
    if (const ValueId folded = foldIntoChoice(value)) {
      return folded;
    }
  }
  if (isIntegerBinary(kind)) {
    return combineInteger(value);
  }
  if (isBinary(kind)) {
    return combineFloat(value, leftOf(value), rightOf(value));
  }
  if (isCast(kind)) {
    return combineCast(value, leftOf(value), typeOf(value));
  }
  switch (kind) {
    case Opcode::ICmp:
    case Opcode::FCmp:
      return combineComparison(value, leftOf(value), rightOf(value));
    case Opcode::Select:
      return combineSelect(value, leftOf(value), operand(value, 1), operand(value, 2));
    case Opcode::GetElementPtr:
      return combineElementPointer(value);
    case Opcode::Call:
      return combineCall(value);
    case Opcode::Store:
      return isSimpleAccess(value) && constants_.is(leftOf(value), ConstantKind::Poison) ? nothing() : ValueId();
    default:
      return {};
  }
}

// An operation on a choice between constants is a choice between the results.
ValueId Combiner::foldIntoChoice(ValueId value) {
  const ValueId choice = leftOf(value);
  // Each operation of a chain would make the phi afresh.
  constexpr uint32_t kWidestPhi = 256;
  const bool isPhi = isSoleUse(choice, Opcode::Phi) && function_.incomingCount(choice) <= kWidestPhi;
  const bool isTest = is(value, Opcode::ICmp);
  if (!isPhi &&
      !(is(choice, Opcode::Select) && (isTest || function_.hasOneUse(choice)) && typeOf(leftOf(choice)) == kI1)) {
    return {};
  }
  SmallVector<ValueId, 8> results = function_.copyOperands(choice);
  SmallVector<ValueId, 8> sources = function_.copyOperands(value);
  for (uint32_t index = isPhi ? 0 : 1; index < results.size(); index += isPhi ? 2 : 1) {
    sources[0] = results[index];
    // A test of a widened condition is that condition or a constant, so it is as good as folded.
    if (isPhi && isTest && is(sources[0], Opcode::ZExt) && typeOf(leftOf(sources[0])) == kI1 &&
        predicateOf(value) == Predicate::Ne && constants_.isZero(sources[1])) {
      results[index] = leftOf(sources[0]);
      continue;
    }
    results[index] = isConstant(sources[0]) ? foldConstant(function_, function_[value], sources) : ValueId();
    if (!results[index]) {
      return {};
    }
  }
  if (!isPhi) {
    return builder_.select(results[0], results[1], results[2]);
  }
  const ValueId phi = builder_.phi(blockOf(choice), typeOf(value));
  function_.setOperands(phi, results);
  return phi;
}

bool combineInstructions(Function& function, PassContext& context) {
  return Combiner(function, context).run();
}

}  // namespace passlens
