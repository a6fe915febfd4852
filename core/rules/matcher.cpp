#include "core/rules/matcher.h"

#include "core/ir/constant_folding.h"

namespace passlens::rules {

bool Matcher::matches(const Rule& candidate, ValueId instruction, uint32_t orders) {
  rule = &candidate;
  matched_[0] = instruction.index;
  return matchInstruction(0, orders);
}

// The number in every lane of a constant, or no id.
ValueId Matcher::laneOf(ValueId value) const {
  if (!isConstant(value) || isNumberKind(constants_.kind(value))) {
    return isConstant(value) ? value : ValueId();
  }
  const ValueId lane = types_.isAnyVector(typeOf(value)) ? constants_.splatValue(value) : ValueId();
  return lane && isNumberKind(constants_.kind(lane)) ? lane : ValueId();
}

WideInteger Matcher::matchedBits(uint8_t node) const {
  return rule->nodes[node].kind == NodeKind::Predicate ? WideInteger(8, matched_[node])
                                                       : constants_.bits(laneOf(matched(node)));
}

bool Matcher::matchesLiteral(const Node& node, ValueId value) const {
  if (node.kind == NodeKind::Number && node.number == 0) {
    return constants_.isZero(value);
  }
  const ValueId lane = laneOf(value);
  if (!lane || constants_.is(lane, ConstantKind::Float) != (node.kind == NodeKind::Float)) {
    return false;
  }
  if (node.kind == NodeKind::Float) {
    const WideInteger written(64, static_cast<uint64_t>(node.number));
    return floatConvertExactly(FloatFormat::Double, formatOf(typeOf(lane)), written) == constants_.bits(lane);
  }
  return isNumber(lane) ? number(lane) == (static_cast<uint64_t>(node.number) & lowMask(widthOf(lane)))
                        : constants_.bits(lane) == WideInteger::fromSigned(widthOf(lane), node.number);
}

// Each instruction gives its operands their values, and the nodes are then tried in order. So a failure anywhere, the
// condition's too, goes back to the last instruction that has another order to try.
bool Matcher::matchFrom(uint32_t place) {
  for (; place < rule->patternSize; ++place) {
    const Node& node = rule->nodes[place];
    const ValueId value = matched(place);
    if (node.kind == NodeKind::Instruction) {
      return opcode(value) == node.opcode && matchInstruction(place, commutes(node) ? 3 : 1);
    }
    const bool fits =
        node.kind == NodeKind::Matched ? matched_[place] == matched_[node.operands[0]]
        : node.kind == NodeKind::Constant
            ? static_cast<bool>(laneOf(value))
            : node.kind == NodeKind::Value || node.kind == NodeKind::Predicate || matchesLiteral(node, value);
    if (!fits) {
      return false;
    }
  }
  return bindTypes() && (rule->condition == 0 || holds(rule->nodes[rule->condition])) && isWorthIt() &&
         canBuild(rule->result());
}

bool Matcher::matchInstruction(uint32_t place, uint32_t orders) {
  const Node& node = rule->nodes[place];
  const ValueId value = matched(place);
  const Instruction& header = function_[value];
  const bool isIntrinsic = node.opcode == Opcode::Call;
  if ((header.flags & node.flags) != node.flags || (isIntrinsic && header.variant != node.variant) ||
      (node.isUsedOnce && !function_.hasOneUse(value))) {
    return false;
  }
  const bool compares = isComparison(node.opcode);
  const Predicate predicate = header.predicate();
  for (uint32_t turn = (orders & 1) != 0 ? 0 : 1; turn < ((orders & 2) != 0 ? 2U : 1U); ++turn) {
    if (compares) {
      const auto code = static_cast<uint8_t>(turn == 0 ? predicate : swapped(predicate));
      if (node.operandCount == 2 && code != node.variant) {
        continue;
      }
      if (node.operandCount == 3) {
        matched_[node.operands[2]] = code;
      }
    }
    for (uint32_t index = 0; index < (compares ? 2U : node.operandCount); ++index) {
      matched_[node.operands[index]] = operand(value, (isIntrinsic ? 1 : 0) + (index ^ turn)).index;
    }
    if (matchFrom(place + 1)) {
      return true;
    }
  }
  return false;
}

bool Matcher::bindTypes() {
  std::fill_n(bound_, rule->typeCount, TypeId());
  for (uint32_t place = 0; place < rule->patternSize; ++place) {
    const Node& node = rule->nodes[place];
    // Code that cannot be reached may use itself.
    if (rule->types[node.type].sort != TypeSort::Predicate && place != 0 && matched_[place] == matched_[0]) {
      return false;
    }
    const TypeId type = rule->types[node.type].sort == TypeSort::Predicate ? kI8 : typeOf(matched(place));
    if (bound_[node.type] && bound_[node.type] != type) {
      return false;
    }
    bound_[node.type] = type;
  }
  const TypeId whole = typeOf(matched(0));
  const bool isVector = types_.isAnyVector(whole);
  for (uint32_t index = 0; index < rule->typeCount; ++index) {
    const TypeVariable& variable = rule->types[index];
    if (!bound_[index]) {
      const TypeId asFloat = variable.width == 16 ? kHalf : variable.width == 32 ? kFloat : kDouble;
      const TypeId lane = variable.sort == TypeSort::Float ? asFloat : types_.integer(variable.width);
      bound_[index] = isVector ? types_.withElement(whole, lane) : lane;
    }
    const TypeId lane = isVector ? types_.scalar(bound_[index]) : bound_[index];
    if (variable.sort == TypeSort::Float) {
      if (!TypeStore::isFloat(lane) || lane == kPpcFp128 || (lane == kBFloat && variable.width != 0)) {
        return false;
      }
      formats[index] = formatOf(lane);
    } else if (!types_.isInteger(lane) && variable.sort != TypeSort::Any &&
               (variable.sort != TypeSort::Compared || !types_.isPointer(lane))) {
      return false;
    }
    if (isVector && lane == bound_[index] && variable.sort != TypeSort::Predicate && !rule->mixesShapes) {
      return false;
    }
    widths[index] = types_.bits(lane) != 0 ? types_.bits(lane) : 64;
  }
  return takesWidths(*rule, widths);
}

Facts Matcher::factsOfNode(const Node& node) {
  const uint32_t width = widths[node.type];
  if (!node.asksOfValue) {
    const std::optional<WideInteger> bits = width <= 64 ? calculate(node) : std::nullopt;
    return bits ? Facts::exactly(width, bits->low64()) : Facts();
  }
  if (node.kind == NodeKind::Matched) {
    return facts_->of(matched(node.operands[0]));
  }
  const Facts operands[] = {factsOfNode(operandOf(node, 0)),
                            node.operandCount > 1 ? factsOfNode(operandOf(node, 1)) : Facts()};
  if (operands[0].width == 0 || (node.operandCount > 1 && operands[1].width == 0)) {
    return {};
  }
  if (node.kind == NodeKind::Function) {
    return node.builtin() == Builtin::SignBits ? Facts::between(width, operands[0].signBits(), width) : Facts();
  }
  // An instruction's facts leave out the cases in which it is poison or undefined.
  const bool isPartial = isDivision(node.opcode) || (isShift(node.opcode) && operands[1].greatest >= width);
  return isPartial ? Facts() : factsOfOperation({.opcode = node.opcode}, width, operands);
}

bool Matcher::holds(const Node& node) {
  if (node.kind == NodeKind::Calculation && (node.opcode == Opcode::And || node.opcode == Opcode::Or)) {
    const bool isDecidedBy = node.opcode == Opcode::Or;
    return holds(operandOf(node, 0)) == isDecidedBy ? isDecidedBy : holds(operandOf(node, 1));
  }
  if (!node.asksOfValue) {
    const std::optional<WideInteger> bits = calculate(node);
    return bits && !bits->isZero();
  }
  if (facts_ == nullptr || node.kind == NodeKind::Matched) {
    return false;
  }
  const Node& first = operandOf(node, 0);
  const Node& last = operandOf(node, node.operandCount - 1);
  const bool areMatched = first.kind == NodeKind::Matched && last.kind == NodeKind::Matched;
  const bool isFunction = node.kind == NodeKind::Function;
  if (isFunction && (node.builtin() == Builtin::IsDefined || node.builtin() == Builtin::IsVariable)) {
    const ValueId value = areMatched ? matched(first.operands[0]) : ValueId();
    return value && (node.builtin() == Builtin::IsDefined ? isNeverPoison(function_, value) : isLocal(value));
  }
  const auto predicate = static_cast<Predicate>(node.variant);
  if (!isFunction && node.opcode == Opcode::ICmp && areMatched) {
    return facts_->compare(predicate, matched(first.operands[0]), matched(last.operands[0])) == true;
  }
  const Facts left = factsOfNode(first);
  const Facts right = factsOfNode(last);
  if (left.width == 0 || right.width == 0) {
    return false;
  }
  if (isFunction) {
    return isWrappingArithmetic(node.opcode) &&
           cannotWrap(node.opcode, node.builtin() == Builtin::FitsSigned, left, right);
  }
  return node.opcode == Opcode::ICmp && compareFacts(predicate, left, right) == true;
}

bool Matcher::isWorthIt() const {
  if (rule->madeCount <= 1) {
    return true;
  }
  uint32_t dying = 0;
  uint32_t replaceable = 0;
  uint64_t dead = 1;
  uint64_t kept = 0;
  for (uint32_t place = 0; place < rule->patternSize; ++place) {
    const Node& node = rule->nodes[place];
    if (node.kind != NodeKind::Instruction) {
      continue;
    }
    const bool isKept = node.isKept || ((kept >> place) & 1) != 0;
    const bool dies = !isKept && ((dead >> place) & 1) != 0 && (place == 0 || function_.hasOneUse(matched(place)));
    dying += dies ? 1 : 0;
    replaceable += isKept ? 0 : 1;
    for (uint32_t index = 0; index < node.operandCount; ++index) {
      dead |= uint64_t{dies} << node.operands[index];
      kept |= uint64_t{isKept} << node.operands[index];
    }
  }
  return dying >= std::min<uint32_t>(rule->madeCount, replaceable);
}

bool Matcher::canBuild(const Node& node) const {
  if (node.kind != NodeKind::Instruction) {
    return node.kind == NodeKind::Matched || node.kind == NodeKind::Number || calculate(node);
  }
  for (uint32_t index = 0; index < node.operandCount; ++index) {
    if (!canBuild(operandOf(node, index))) {
      return false;
    }
  }
  return true;
}

uint32_t Matcher::flagsFor(const Node& node) const {
  uint32_t optional = node.optionalFlags;
  // Those that only allow other results, and make none poison, hold for the new where they did for all the old.
  uint32_t allowances = isFloatArithmetic(node.opcode) ? kFastMathFlags & ~kPoisonFlags & ~kNoSignedZeros : 0;
  for (uint32_t place = 0; place < rule->patternSize && (optional | allowances) != 0; ++place) {
    const Node& old = rule->nodes[place];
    if (old.kind == NodeKind::Instruction) {
      optional &= flagsOf(matched(place)) | ~old.optionalFlags;
      allowances &= place == 0 || isRoundingArithmetic(old.opcode) ? flagsOf(matched(place)) : ~0U;
    }
  }
  return node.flags | optional | allowances;
}

ValueId Matcher::buildInstruction(const Node& node, Builder& builder) {
  Instruction header{
      .opcode = node.opcode, .variant = node.variant, .flags = flagsFor(node), .type = bound_[node.type]};
  SmallVector<ValueId> operands;
  bool areConstant = true;
  for (uint32_t index = 0; index < node.operandCount; ++index) {
    if (index == 2 && isComparison(node.opcode)) {
      header.variant = static_cast<uint8_t>(calculate(operandOf(node, index))->low64());
      break;
    }
    operands.push_back(build(operandOf(node, index), builder));
    areConstant = areConstant && isConstant(operands.back());
  }
  const Intrinsic intrinsic = node.intrinsic();
  if (intrinsic == Intrinsic::Abs || intrinsic == Intrinsic::CountLeadingZeros ||
      intrinsic == Intrinsic::CountTrailingZeros) {
    operands.push_back(constants_.boolean(false));
  }
  if (intrinsic != Intrinsic::None) {
    return builder.intrinsic(intrinsic, header.type, operands);
  }
  const ValueId folded = areConstant ? foldConstant(function_, header, operands) : ValueId();
  return folded ? folded : builder.emit(header, operands);
}

ValueId Matcher::build(const Node& node, Builder& builder) {
  if (node.kind == NodeKind::Instruction) {
    return buildInstruction(node, builder);
  }
  if (node.kind == NodeKind::Matched) {
    return matched(node.operands[0]);
  }
  const WideInteger bits = *calculate(node);
  return bits.isZero() ? constants_.zero(bound_[node.type]) : constants_.fromBits(bound_[node.type], bits);
}

ValueId Matcher::build() {
  Builder builder(function_, matched(0));
  return build(rule->result(), builder);
}

}  // namespace passlens::rules
