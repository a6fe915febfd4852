// Sends each operation to the action of its type, or to the target if its types are legal.
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

bool isDefined(Value constant) {
  for (uint32_t lane = 0; constant.isVector() && lane < constant.lanes(); ++lane) {
    if (constant.rewriter().constants.isUndefOrPoison(laneOf(constant, lane).id())) {
      return false;
    }
  }
  return true;
}

Value lowerFreeze(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  if (rewriter.constants.isUndefOrPoison(node[0].id())) {
    return rewriter.zero(node.type);
  }
  if (node[0].is(Opcode::Freeze) ||
      (node[0].isConstant() && !rewriter.types.isAggregate(node.type) && isDefined(node[0]))) {
    return node[0];
  }
  if (rewriter.isLegal(node.type) || (rewriter.isPredicate(node.type) && !node[0].isCompound())) {
    return rewriter.emit(node);
  }
  if (rewriter.actionOf(node.type) == TypeAction::PromoteInteger) {
    return narrow(node.type, widen(node[0], Upper::Garbage).freeze(), Upper::Garbage);
  }
  Values parts = partsOf(node[0]);
  for (Value& part : parts) {
    part = part.freeze();
  }
  return fromParts(rewriter, node.type, parts);
}

// The condition is a scalar.
Value lowerSelect(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  if (node[0].isConstant() || node[1] == node[2]) {
    return rewriter.constants.isOne(node[0].id()) ? node[1] : node[2];
  }
  if (rewriter.actionOf(node.type) == TypeAction::PromoteInteger) {
    return promoteInteger(node);
  }
  const Value condition = conditionOf(node[0]);
  if (!rewriter.isLegal(node.type)) {
    Values parts = partsOf(node[1]);
    const Values others = partsOf(node[2]);
    for (uint32_t index = 0; index < parts.size(); ++index) {
      parts[index] = choose({condition, parts[index], others[index]});
    }
    return fromParts(rewriter, node.type, parts);
  }
  const Node legal = node.with(node.type, {condition, node[1], node[2]});
  if (rewriter.types.isInteger(node.type) || rewriter.types.isPointer(node.type)) {
    return rewriter.emit(legal);
  }
  if (const Value taken = rewriter.offer(legal)) {
    return taken;
  }
  if (node[1].isVector()) {
    const TypeId words = rewriter.registerOf(kI32, rewriter.sizeOf(node.type));
    const Value mask =
        narrow(rewriter.types.withElement(words, kI1), splat(words, condition.resize(kI32, true)), Upper::Sign);
    return choose({mask, node[1].freeze().bitcast(words), node[2].freeze().bitcast(words)}).bitcast(node.type);
  }
  return choose({condition, node[1].asInteger(), node[2].asInteger()}).bitcast(node.type);
}

Value lowerResize(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const TypeAction from = rewriter.actionOf(node[0].type());
  const TypeAction to = rewriter.actionOf(node.type);
  if (from == TypeAction::PromoteInteger || to == TypeAction::PromoteInteger) {
    return promoteResize(node);
  }
  return from == TypeAction::Legal && to == TypeAction::Legal ? rewriter.emit(node) : expandResize(node);
}

Value lowerInteger(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  if (const Value folded = fold(node)) {
    return folded;
  }
  if (isCast(node.opcode)) {
    return lowerResize(node);
  }
  const TypeAction action = rewriter.actionOf(node[0].type());
  Value result;
  if (action == TypeAction::PromoteInteger) {
    result = promoteInteger(node);
  } else if (action == TypeAction::ExpandInteger) {
    result = expandInteger(node);
  } else if (node.opcode != Opcode::Call && !isDivision(node.opcode)) {
    result = rewriter.emit(node);
  } else if (isDivision(node.opcode) && node[1].knownBits()) {
    result = expandDivision(node);
  } else if (node.intrinsic() != Intrinsic::SCmp && node.intrinsic() != Intrinsic::UCmp) {
    result = rewriter.offer(node);
  }
  if (!result) {
    result = isDivision(node.opcode) ? expandDivision(node) : expandIntegerOperation(node);
  }
  if (!result) {
    rewriter.refuse(node);
  }
  return result;
}

}  // namespace

Value lower(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  switch (node.opcode) {
    case Opcode::Freeze:
      return lowerFreeze(node);
    case Opcode::Bitcast:
      return lowerBitcast(node[0], node.type);
    case Opcode::ExtractElement:
    case Opcode::InsertElement:
    case Opcode::ShuffleVector:
      return lowerLaneAccess(node);
    default:
      break;
  }
  if (familyOf(node.intrinsic()) == IntrinsicFamily::Reduction) {
    return lowerReduction(node);
  }
  if (node[0].isVector()) {
    return lowerVector(node);
  }
  switch (node.opcode) {
    case Opcode::Select:
      return lowerSelect(node);
    case Opcode::PtrToInt:
    case Opcode::PtrToAddr:
      return rewriter.emit(Opcode::PtrToInt, rewriter.word, {node[0]}).resize(node.type);
    case Opcode::IntToPtr:
      return rewriter.emit(Opcode::IntToPtr, node.type, {node[0].resize(rewriter.word)});
    case Opcode::AddressSpaceCast:
      return rewriter.emit(node);
    case Opcode::GetElementPtr:
      return rewriter.offset(node[0], node[1].resize(rewriter.word, true));
    default:
      return TypeStore::isFloat(node[0].type()) || TypeStore::isFloat(node.type) ? lowerFloat(node)
                                                                                 : lowerInteger(node);
  }
}

}  // namespace passlens::legalize
