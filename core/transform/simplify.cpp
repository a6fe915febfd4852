#include "core/transform/simplify.h"

#include "core/analysis/addresses.h"
#include "core/analysis/conditions.h"
#include "core/ir/constant_folding.h"

namespace passlens {
namespace {

class Simplifier : FunctionView {
 public:
  using FunctionView::FunctionView;

  ValueId simplify(ValueId value) {
    const Opcode kind = opcode(value);
    if (kind == Opcode::Phi) {
      return simplifyPhi(value);
    }
    if (kind == Opcode::Load) {
      return function_[value].isSimpleAccess() ? loadFromConstant(function_, leftOf(value), typeOf(value)) : ValueId();
    }
    if (!isPure(kind) && (kind != Opcode::Call || function_.intrinsic(value) == Intrinsic::None)) {
      return {};
    }
    bool allConstant = true;
    for (const ValueId source : function_.operands(value)) {
      allConstant = allConstant && isConstant(source);
    }
    if (allConstant) {
      if (const ValueId folded = foldConstant(function_, function_[value], function_.copyOperands(value))) {
        return folded;
      }
    }
    if (isIntegerBinary(kind)) {
      const ValueId result = simplifyInteger(kind, leftOf(value), rightOf(value));
      return result || !isCommutative(kind) ? result : simplifyInteger(kind, rightOf(value), leftOf(value));
    }
    switch (kind) {
      case Opcode::ICmp:
        return simplifyComparison(value);
      case Opcode::Select:
        return simplifySelect(leftOf(value), operand(value, 1), operand(value, 2));
      case Opcode::Freeze:
        return isNeverPoison(leftOf(value), 2) ? leftOf(value) : ValueId();
      case Opcode::FNeg:
        return is(leftOf(value), Opcode::FNeg) ? leftOf(leftOf(value)) : ValueId();
      case Opcode::GetElementPtr: {
        const std::optional<Address> address = splitElementPointer(function_, value);
        if (!address || !address->indices.empty()) {
          return {};
        }
        if (address->offset == 0) {
          return address->base;
        }
        return allConstant ? offsetConstant(function_, address->base, address->offset) : ValueId();
      }
      case Opcode::ExtractValue:
      case Opcode::ExtractElement:
        return findInsertedPart(value);
      case Opcode::Call: {
        const Intrinsic intrinsic = function_.intrinsic(value);
        const bool isExtreme = familyOf(intrinsic) == IntrinsicFamily::Extreme;
        return isExtreme && operand(value, 1) == operand(value, 2) ? operand(value, 1) : ValueId();
      }
      default:
        return isCast(kind) ? simplifyCast(value) : ValueId();
    }
  }

  bool isNeverPoison(ValueId value, uint32_t depth) const {
    if (isConstant(value)) {
      return isNumberOrZeroKind(constants_.kind(value)) || module_.asGlobal(value);
    }
    const Opcode kind = opcode(value);
    if (kind == Opcode::Argument) {
      return parameterAttribute(value, Attribute::NoUndef) != nullptr;
    }
    if (kind == Opcode::Freeze || kind == Opcode::Alloca) {
      return true;
    }
    const bool isTotal = kind == Opcode::ICmp || isBitwise(kind) || isWrappingArithmetic(kind) || isIntegerResize(kind);
    if (!isTotal || depth == 0 || has(value, kPoisonFlags)) {
      return false;
    }
    return isNeverPoison(leftOf(value), depth - 1) && (isCast(kind) || isNeverPoison(rightOf(value), depth - 1));
  }

 private:
  // An undefined entry may take the others' value only if that is available on every path.
  ValueId simplifyPhi(ValueId phi) const {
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
                      (constants_.is(undefined, ConstantKind::Undef) && !isNeverPoison(common, 0)))) {
      return {};
    }
    return blockOf(common) == blockOf(phi) ? ValueId() : common;
  }

  ValueId simplifyInteger(Opcode kind, ValueId left, ValueId right) const {
    const auto zero = [&] { return constants_.zero(typeOf(left)); };
    const auto isUsedBy = [&](ValueId user, Opcode userKind) {
      return is(user, userKind) && (leftOf(user) == right || rightOf(user) == right);
    };
    const auto otherOperand = [&](ValueId user) { return leftOf(user) == right ? rightOf(user) : leftOf(user); };
    if (constants_.is(left, ConstantKind::Poison)) {
      return left;
    }
    if (constants_.isZero(right)) {
      if (isDivision(kind)) {
        return poisonLike(left);
      }
      return kind == Opcode::Mul || kind == Opcode::And ? right : left;
    }
    if ((isShift(kind) || isDivision(kind)) && constants_.isZero(left)) {
      return left;
    }
    if (isShift(kind) && isNumber(right) && number(right) >= widthOf(left)) {
      return poisonLike(left);
    }
    switch (kind) {
      case Opcode::Add:
        return is(left, Opcode::Sub) && rightOf(left) == right ? leftOf(left) : ValueId();
      case Opcode::Sub:
        if (is(right, Opcode::Sub) && leftOf(right) == left) {
          return rightOf(right);
        }
        [[fallthrough]];
      case Opcode::Xor:
        if (left == right) {
          return zero();
        }
        return isUsedBy(left, kind == Opcode::Sub ? Opcode::Add : kind) ? otherOperand(left) : ValueId();
      case Opcode::Mul:
      case Opcode::UDiv:
      case Opcode::SDiv:
        return constants_.isOne(right) ? left : ValueId();
      case Opcode::URem:
      case Opcode::SRem:
        return constants_.isOne(right) || left == right ? zero() : ValueId();
      case Opcode::And:
      case Opcode::Or:
        if (constants_.isAllOnes(right)) {
          return kind == Opcode::And ? left : right;
        }
        if (left == right || isUsedBy(left, kind)) {
          return left;
        }
        if (isNot(left) && leftOf(left) == right) {
          return kind == Opcode::And ? zero() : constants_.allOnes(typeOf(left));
        }
        return isUsedBy(left, kind == Opcode::And ? Opcode::Or : Opcode::And) ? right : ValueId();
      case Opcode::LShr:
      case Opcode::AShr:
        return is(left, Opcode::Shl) && rightOf(left) == right &&
                       has(left, kind == Opcode::LShr ? kNoUnsignedWrap : kNoSignedWrap)
                   ? leftOf(left)
                   : ValueId();
      default:
        return {};
    }
  }

  ValueId simplifyComparison(ValueId value) const {
    const ValueId left = leftOf(value);
    const ValueId right = rightOf(value);
    const Predicate predicate = predicateOf(value);
    if (left == right) {
      return numberLike(value, outcomesOf(predicate) & 1);
    }
    if (isNumber(right)) {
      if (typeOf(left) == kI1 && predicate == (number(right) != 0 ? Predicate::Eq : Predicate::Ne)) {
        return left;
      }
      const std::optional<bool> answer =
          compareRange({0, lowMask(widthOf(left))}, predicate, number(right), widthOf(left));
      return answer ? constants_.boolean(*answer) : ValueId();
    }
    if (isEquality(predicate) && constants_.isZero(right) && isNeverNull(function_, left)) {
      return constants_.boolean(predicate == Predicate::Ne);
    }
    return {};
  }

  ValueId simplifySelect(ValueId condition, ValueId whenTrue, ValueId whenFalse) const {
    if (constants_.isOne(condition) || whenTrue == whenFalse || constants_.is(whenFalse, ConstantKind::Poison)) {
      return whenTrue;
    }
    if (constants_.isZero(condition) || constants_.isUndefOrPoison(condition) ||
        constants_.is(whenTrue, ConstantKind::Poison)) {
      return whenFalse;
    }
    if (typeOf(condition) == typeOf(whenTrue) && (whenTrue == condition || constants_.isOne(whenTrue)) &&
        (whenFalse == condition || constants_.isZero(whenFalse))) {
      return condition;
    }
    if (is(condition, Opcode::ICmp) && isEquality(predicateOf(condition)) && types_.isInteger(typeOf(whenTrue)) &&
        ((leftOf(condition) == whenTrue && rightOf(condition) == whenFalse) ||
         (leftOf(condition) == whenFalse && rightOf(condition) == whenTrue))) {
      return predicateOf(condition) == Predicate::Eq ? whenFalse : whenTrue;
    }
    return {};
  }

  ValueId simplifyCast(ValueId value) const {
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
    const bool undoes = (is(value, Opcode::Trunc) && isExtension(source)) ||
                        (is(value, Opcode::Bitcast) && is(source, Opcode::Bitcast)) ||
                        (is(value, Opcode::FpTrunc) && is(source, Opcode::FpExt)) ||
                        (keepsAddress && (is(source, Opcode::PtrToInt) || is(source, Opcode::IntToPtr))) ||
                        (isExtension(value) && is(source, Opcode::Trunc) &&
                         has(source, is(value, Opcode::ZExt) ? kNoUnsignedWrap : kNoSignedWrap));
    return undoes ? leftOf(source) : ValueId();
  }

  ValueId findInsertedPart(ValueId value) const {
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
    return {};
  }
};

}  // namespace

ValueId simplifyInstruction(Function& function, PassContext& /*context*/, ValueId instruction) {
  const ValueId result = Simplifier(function).simplify(instruction);
  return result == instruction ? ValueId() : result;
}

bool isNeverPoison(Function& function, ValueId value) {
  return Simplifier(function).isNeverPoison(value, 3);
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
