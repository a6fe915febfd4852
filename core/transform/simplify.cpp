#include "core/transform/simplify.h"

#include "core/analysis/addresses.h"
#include "core/analysis/conditions.h"
#include "core/ir/constant_folding.h"
#include "core/transform/rule_editor.h"

namespace passlens {

ValueId RuleEditor::simplifyByHand(ValueId value) {
  const Opcode kind = opcode(value);
  if (kind == Opcode::Phi) {
    // Copying a block leaves phis of one entry, which are no news.
    const auto simplify = [&] { return simplifyPhi(value); };
    return function_.incomingCount(value) == 1 ? simplify() : attempt(Rewrite::SameEntries, value, simplify);
  }
  if (kind == Opcode::Load && isConstant(leftOf(value)) && isSimpleAccess(value)) {
    return attempt(Rewrite::ConstantLoad, value,
                   [&] { return loadFromConstant(function_, leftOf(value), typeOf(value)); });
  }
  if (!isPure(kind) && (kind != Opcode::Call || function_.intrinsic(value) == Intrinsic::None)) {
    return {};
  }
  bool areAllConstant = true;
  bool isAnyUndefined = false;
  for (const ValueId source : function_.operands(value)) {
    areAllConstant = areAllConstant && isConstant(source);
    isAnyUndefined = isAnyUndefined || constants_.isUndefOrPoison(source);
  }
  const auto fold = [&] { return foldConstant(function_, function_[value], function_.copyOperands(value)); };
  if (const ValueId folded = areAllConstant ? attempt(Rewrite::FoldConstants, value, fold) : ValueId()) {
    return folded;
  }
  const auto spread = [&] { return spreadPoison(value); };
  if (const ValueId spoiled = isAnyUndefined ? attempt(Rewrite::PoisonOperand, value, spread) : ValueId()) {
    return spoiled;
  }
  if ((isDivision(kind) && constants_.isZero(rightOf(value))) ||
      (isShift(kind) && isNumber(rightOf(value)) && number(rightOf(value)) >= widthOf(value))) {
    return attempt(Rewrite::UndefinedOperation, value, [&] { return poisonLike(value); });
  }
  switch (kind) {
    case Opcode::ICmp:
      return attempt(Rewrite::NeverNull, value, [&] {
        const bool isTest = isEquality(predicateOf(value)) && constants_.isZero(rightOf(value));
        return isTest && isNeverNull(function_, leftOf(value)) ? constants_.boolean(predicateOf(value) == Predicate::Ne)
                                                               : ValueId();
      });
    case Opcode::Freeze:
      return attempt(Rewrite::NeedlessFreeze, value,
                     [&] { return isNeverPoison(function_, leftOf(value)) ? leftOf(value) : ValueId(); });
    case Opcode::GetElementPtr:
      return attempt(Rewrite::FixedAddress, value, [&] {
        const std::optional<Address> address =
            isConstant(operand(value, function_.operandCount(value) - 1)) || function_.operandCount(value) == 1
                ? splitElementPointer(function_, value)
                : std::nullopt;
        if (!address || !address->indices.empty() || (address->offset != 0 && !areAllConstant)) {
          return ValueId();
        }
        return address->offset == 0 ? address->base : offsetConstant(function_, address->base, address->offset);
      });
    case Opcode::ExtractValue:
    case Opcode::ExtractElement:
      return attempt(Rewrite::InsertedPart, value, [&] { return findInsertedPart(value); });
    default:
      return isReinterpretation(kind) ? attempt(Rewrite::UndoneCast, value, [&] { return undoCast(value); })
                                      : ValueId();
  }
}

ValueId RuleEditor::spreadPoison(ValueId value) const {
  const auto isPoison = [&](uint32_t index) { return constants_.is(operand(value, index), ConstantKind::Poison); };
  if (is(value, Opcode::Select)) {
    // An undefined arm may take the other's value, unless that could be poison.
    const auto givesWay = [&](uint32_t arm) {
      return isPoison(arm) ||
             (constants_.isUndefOrPoison(operand(value, arm)) && isNeverPoison(function_, operand(value, 3 - arm)));
    };
    return givesWay(2)                                                ? operand(value, 1)
           : givesWay(1) || constants_.isUndefOrPoison(leftOf(value)) ? operand(value, 2)
                                                                      : ValueId();
  }
  const bool isStrict = isBinary(opcode(value)) || isComparison(opcode(value));
  if (isStrict && (isPoison(0) || isPoison(1))) {
    return poisonLike(value);
  }
  switch (opcode(value)) {
    case Opcode::And:
    case Opcode::Mul:
      return constants_.zero(typeOf(value));
    case Opcode::Or:
      return constants_.allOnes(typeOf(value));
    default:
      return {};
  }
}

// An undefined entry may take the others' value only if that is available on every path.
ValueId RuleEditor::simplifyPhi(ValueId phi) const {
  ValueId common;
  ValueId undefined;
  // A wide phi is asked about again as each input in turn becomes like the first. Read in strides, it soon shows one
  // that differs. A prime stride reaches every entry.
  constexpr uint32_t kMostReadInOrder = 16;
  constexpr uint32_t kPrime = 2654435761U;
  const uint32_t count = function_.incomingCount(phi);
  const uint32_t stride = count > kMostReadInOrder ? kPrime % count : 1;
  for (uint32_t read = 0, index = 0; read < count; ++read, index += stride) {
    index -= index >= count ? count : 0;
    const ValueId incoming = function_.incomingValue(phi, index);
    if (constants_.isUndefOrPoison(incoming)) {
      undefined = constants_.is(undefined, ConstantKind::Undef) ? undefined : incoming;
    } else if (incoming != phi) {
      if (common && common != incoming) {
        return {};
      }
      common = incoming;
    }
  }
  if (!common) {
    return undefined ? undefined : poisonLike(phi);
  }
  if (undefined && (function_.isInstruction(common) ||
                    (constants_.is(undefined, ConstantKind::Undef) && !isNeverPoison(function_, common)))) {
    return {};
  }
  return blockOf(common) == blockOf(phi) ? ValueId() : common;
}

ValueId RuleEditor::undoCast(ValueId value) const {
  const ValueId source = leftOf(value);
  if (is(value, Opcode::Bitcast) && typeOf(source) == typeOf(value)) {
    return source;
  }
  if (!isCast(opcode(source)) || typeOf(leftOf(source)) != typeOf(value)) {
    return {};
  }
  const bool keepsAddress = typeOf(value) == kPointer
                                ? widthOf(source) == layout_.pointerBits()
                                : typeOf(source) == kPointer && widthOf(value) == layout_.pointerBits();
  const bool undoes = (is(value, Opcode::Bitcast) && is(source, Opcode::Bitcast)) ||
                      (keepsAddress && (is(source, Opcode::PtrToInt) || is(source, Opcode::IntToPtr)));
  return undoes ? leftOf(source) : ValueId();
}

ValueId RuleEditor::findInsertedPart(ValueId value) const {
  constexpr uint32_t kLongestChain = 32;
  ValueId whole = leftOf(value);
  for (uint32_t step = 0; step < kLongestChain; ++step, whole = leftOf(whole)) {
    if (is(value, Opcode::ExtractValue) && is(whole, Opcode::InsertValue)) {
      if (function_[whole].detail == function_[value].detail) {
        return rightOf(whole);
      }
      if (module_.indices(function_[whole].detail)[0] != module_.indices(function_[value].detail)[0]) {
        continue;
      }
    } else if (is(whole, Opcode::InsertElement) && isNumber(rightOf(value)) && isNumber(operand(whole, 2))) {
      if (number(rightOf(value)) == number(operand(whole, 2))) {
        return rightOf(whole);
      }
      continue;
    }
    break;
  }
  return is(value, Opcode::ExtractValue) && isConstant(whole) ? foldConstant(function_, function_[value], {&whole, 1})
                                                              : ValueId();
}

namespace {

[[gnu::noinline]] ValueId trySimplifying(Function& function, PassContext& context, ValueId instruction) {
  RuleEditor editor(function, context);
  const ValueId byHand = editor.simplifyByHand(instruction);
  const ValueId result = byHand ? byHand : editor.applyRules(instruction, rules::Selection::MakingNothing, nullptr);
  return result == instruction ? ValueId() : result;
}

}  // namespace

ValueId simplifyInstruction(Function& function, PassContext& context, ValueId instruction) {
  if (!maySimplify(function, instruction)) {
    return {};
  }
  if (function[instruction].isSettled) {
    bool areOperandsSettled = true;
    for (const ValueId source : function.operands(instruction)) {
      areOperandsSettled &= !function.isInstruction(source) || function[source].isSettled;
    }
    if (areOperandsSettled) {
      return {};
    }
  }
  return trySimplifying(function, context, instruction);
}

bool isSameOperation(const Function& function, ValueId left, ValueId right) {
  const Instruction& first = function[left];
  const Instruction& second = function[right];
  if (first.opcode != second.opcode || first.type != second.type || first.variant != second.variant ||
      first.detail != second.detail || first.operandCount != second.operandCount) {
    return false;
  }
  if (isCommutative(first.opcode) && function.operand(left, 0) == function.operand(right, 1) &&
      function.operand(left, 1) == function.operand(right, 0)) {
    return true;
  }
  for (uint32_t index = 0; index < first.operandCount; ++index) {
    if (function.operand(left, index) != function.operand(right, index)) {
      return false;
    }
  }
  return true;
}

}  // namespace passlens
