// Integer and float arithmetic, comparisons, choices and conversions.
#include "targets/ptx/selector.h"

namespace passlens::ptx {

// That of the current instruction's row in the machine's table.
std::string Selector::tableSpelling() const {
  const Operation operation(function_, current_);
  const Selection* row = code_.target().description.selections.find(operation);
  PASSLENS_CHECK(row != nullptr);
  std::string spelling;
  for (const char character : row->spelling) {
    if (character == '?' || character == '^') {
      spelling.append(typeName('b', types_.bits(character == '?' ? operation.type : operation.operandType)).substr(2));
    } else {
      spelling.push_back(character);
    }
  }
  return spelling;
}

// Folding it into its user leaves nothing of it behind, and moves no work into a loop.
bool Selector::isFoldable(ValueId value, Opcode opcode) const {
  return function_.opcode(value) == opcode && function_.hasOneUse(value) && function_.blockOf(value) == block_;
}

// A 64-bit product or left shift of what fits in 32 bits. Gives no operand for any other.
Operand Selector::selectWideningProduct(ValueId product) {
  const ValueId left = function_.operand(product, 0);
  const ValueId right = function_.operand(product, 1);
  const Opcode extension = function_.opcode(left);
  const auto isExtendedWord = [&](ValueId value) {
    return function_.opcode(value) == extension && function_.type(function_.operand(value, 0)) == kI32;
  };
  if ((extension != Opcode::SExt && extension != Opcode::ZExt) || !isExtendedWord(left)) {
    return {};
  }
  Operand factor;
  if (constants_.isSmallInteger(right)) {
    uint64_t known = constants_.unsignedValue(right);
    known = function_.opcode(product) == Opcode::Shl ? uint64_t{1} << (known & 63) : known;
    if (extension == Opcode::SExt ? !fitsSigned(static_cast<int64_t>(known), 32) : known > UINT32_MAX) {
      return {};
    }
    factor = immediate(kWord, known);
  } else if (function_.opcode(product) == Opcode::Mul && isExtendedWord(right)) {
    factor = valueOf(function_.operand(right, 0));
  } else {
    return {};
  }
  return compute({extension == Opcode::SExt ? "mul.wide.s32" : "mul.wide.u32"}, kLong,
                 {valueOf(function_.operand(left, 0)), factor});
}

Operand Selector::selectInteger() {
  const Opcode opcode = function_.opcode(current_);
  const RegisterClassId kind = kindOf(function_.type(current_));
  ValueId right = function_.operand(current_, 1);
  if (kind == kLong && (opcode == Opcode::Mul || opcode == Opcode::Shl)) {
    if (const Operand product = selectWideningProduct(current_); product.isRegister()) {
      return product;
    }
  }
  for (uint32_t side = 0; opcode == Opcode::Add && kind == kWord && side < 2; ++side) {
    if (const ValueId product = function_.operand(current_, side); isFoldable(product, Opcode::Mul)) {
      return compute({"mad.lo.s32"}, kind,
                     {valueOf(function_.operand(product, 0)), valueOf(function_.operand(product, 1)), input(1 - side)});
    }
  }
  if (opcode == Opcode::Xor && constants_.isAllOnes(right)) {
    return compute({"not", typeName('b', kKinds[kind].bits)}, kind, {input(0)});
  }
  if (opcode == Opcode::Sub && constants_.isZero(function_.operand(current_, 0))) {
    return compute({"neg", typeName('s', kKinds[kind].bits)}, kind, {input(1)});
  }
  // A shift's amount is always 32 bits wide.
  if (isShift(opcode) && function_.opcode(right) == Opcode::ZExt &&
      function_.type(function_.operand(right, 0)) == kI32) {
    right = function_.operand(right, 0);
  }
  return compute({tableSpelling()}, kind,
                 {input(0), convert(valueOf(right), isShift(opcode) ? RegisterClassId{kWord} : kind)});
}

// An operation that names its rounding is never fused by `ptxas`.
Operand Selector::selectFloat() {
  const Instruction header = function_[current_];
  const RegisterClassId kind = kindOf(header.type);
  const std::string_view type = typeName('f', kKinds[kind].bits);
  if (header.opcode == Opcode::FNeg) {
    return compute({"neg", type}, kind, {input(0)});
  }
  if (header.opcode == Opcode::FDiv) {
    return compute({kind == kSingle && header.has(kApproximate) ? "div.full" : "div.rn", type}, kind,
                   {input(0), input(1)});
  }
  for (uint32_t side = 0; header.opcode == Opcode::FAdd && header.has(kAllowContract) && side < 2; ++side) {
    const ValueId product = function_.operand(current_, side);
    if (isFoldable(product, Opcode::FMul) && function_[product].has(kAllowContract)) {
      return compute({"fma.rn", type}, kind,
                     {valueOf(function_.operand(product, 0)), valueOf(function_.operand(product, 1)), input(1 - side)});
    }
  }
  return compute({opcodeName(header.opcode).substr(1), header.has(kAllowContract) ? "" : ".rn", type}, kind,
                 {input(0), input(1)});
}

Operand Selector::selectComparison() {
  // In the order of the predicates.
  constexpr std::string_view kNames[] = {"",    "eq",  "gt",  "ge",  "lt",  "le",  "ne", "num", "nan",
                                         "equ", "gtu", "geu", "ltu", "leu", "neu", "",   "eq",  "ne",
                                         "gt",  "ge",  "lt",  "le",  "gt",  "ge",  "lt", "le"};
  const Predicate predicate = function_[current_].predicate();
  const std::string_view name = kNames[static_cast<int>(predicate)];
  if (name.empty()) {
    return immediate(kPredicate, predicate == Predicate::FTrue ? 1 : 0);
  }
  const Operand left = input(0);
  const char letter = isFloatPredicate(predicate) ? 'f' : isUnsigned(predicate) ? 'u' : 's';
  return compute({"setp.", name, typeName(letter, kKinds[kindOf(left)].bits)}, kPredicate, {left, input(1)}, kCompare);
}

// No `selp` takes predicates, so one of those is written twice, the second time under a guard.
Operand Selector::selectChoice() {
  const RegisterClassId kind = kindOf(function_.type(current_));
  if (kind != kPredicate) {
    return compute({"selp", kKinds[kind].plainType}, kind, {input(1), input(2), input(0)}, kSelect);
  }
  const Register result = copy(input(2), kind).asRegister();
  emit(kCompute, {"@$2 mov.pred $0, $1"}, {Operand(result, Role::Update), input(1), input(0)});
  return result;
}

Operand Selector::selectConversion() {
  const Opcode opcode = function_.opcode(current_);
  const ValueId source = function_.operand(current_, 0);
  const RegisterClassId kind = kindOf(function_.type(current_));
  const uint32_t bits = types_.bits(function_.type(source));
  if (isIntegerResize(opcode)) {
    // A narrow load has made the extension that its only user wants, or else one with zeros.
    const bool isLoaded = function_.opcode(source) == Opcode::Load && bits < 32;
    if (isLoaded && (opcode == Opcode::ZExt || function_.hasOneUse(source))) {
      return convert(input(0), kind);
    }
    return extend(input(0), bits, kind, opcode == Opcode::SExt);
  }
  return compute({tableSpelling()}, kind, {input(0)});
}

Operand Selector::selectComputedIntrinsic() {
  const Intrinsic intrinsic = function_.intrinsic(current_);
  const RegisterClassId kind = kindOf(function_.type(current_));
  const bool counts = intrinsic == Intrinsic::CountOnes || intrinsic == Intrinsic::CountLeadingZeros;
  Operands operands{temporary(counts ? RegisterClassId{kWord} : kind)};
  for (uint32_t index = 0; index < function_.callArgumentCount(current_); ++index) {
    if (function_.type(function_.callArgument(current_, index)) != kI1) {
      operands.push_back(input(index + 1));
    }
  }
  emit(kCompute, {tableSpelling()}, operands);
  return convert(operands[0].asRegister(), kind);
}

}  // namespace passlens::ptx
