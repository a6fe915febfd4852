// Integer and float arithmetic, comparisons, choices and conversions.
#include "targets/ptx/selector.h"

namespace passlens::ptx {

namespace {

// The bits of IntrinsicRow::types.
constexpr uint8_t kOn16 = 2;
constexpr uint8_t kOn32 = 4;
constexpr uint8_t kOn64 = 8;

struct IntrinsicRow {
  Intrinsic intrinsic;
  // The sizes that it takes, in bytes.
  uint8_t types;
  // `?` is the width in bits.
  std::string_view spelling;
};

constexpr IntrinsicRow kIntrinsics[] = {
    {Intrinsic::Abs, kOn32 | kOn64, "abs.s? $0, $1"},
    {Intrinsic::SMax, kOn32 | kOn64, "max.s?"},
    {Intrinsic::SMin, kOn32 | kOn64, "min.s?"},
    {Intrinsic::UMax, kOn32 | kOn64, "max.u?"},
    {Intrinsic::UMin, kOn32 | kOn64, "min.u?"},
    {Intrinsic::CountOnes, kOn32 | kOn64, "popc.b?"},
    {Intrinsic::CountLeadingZeros, kOn32 | kOn64, "clz.b? $0, $1"},
    {Intrinsic::ByteSwap, kOn32, "prmt.b32 $0, $1, 0, 0x0123"},
    {Intrinsic::BitReverse, kOn32 | kOn64, "brev.b?"},
    {Intrinsic::FunnelLeft, kOn32, "shf.l.wrap.b32 $0, $2, $1, $3"},
    {Intrinsic::FunnelRight, kOn32, "shf.r.wrap.b32 $0, $2, $1, $3"},
    {Intrinsic::FAbs, kOn32 | kOn64, "abs.f?"},
    {Intrinsic::CopySign, kOn32 | kOn64, "copysign.f? $0, $2, $1"},
    {Intrinsic::Sqrt, kOn32 | kOn64, "sqrt.rn.f?"},
    {Intrinsic::Fma, kOn16 | kOn32 | kOn64, "fma.rn.f?"},
    {Intrinsic::FMulAdd, kOn16 | kOn32 | kOn64, "fma.rn.f?"},
    {Intrinsic::MinNum, kOn32 | kOn64, "min.f?"},
    {Intrinsic::MaxNum, kOn32 | kOn64, "max.f?"},
    {Intrinsic::MinimumNum, kOn32 | kOn64, "min.f?"},
    {Intrinsic::MaximumNum, kOn32 | kOn64, "max.f?"},
    {Intrinsic::Floor, kOn16 | kOn32 | kOn64, "cvt.rmi.f?.f?"},
    {Intrinsic::Ceil, kOn16 | kOn32 | kOn64, "cvt.rpi.f?.f?"},
    {Intrinsic::Trunc, kOn16 | kOn32 | kOn64, "cvt.rzi.f?.f?"},
    {Intrinsic::Rint, kOn16 | kOn32 | kOn64, "cvt.rni.f?.f?"},
    {Intrinsic::NearbyInt, kOn16 | kOn32 | kOn64, "cvt.rni.f?.f?"},
    {Intrinsic::RoundEven, kOn16 | kOn32 | kOn64, "cvt.rni.f?.f?"},
};

}  // namespace

std::string_view intrinsicSpelling(Intrinsic intrinsic, TypeId type) {
  const uint8_t size = type == kHalf ? kOn16 : type == kI32 || type == kFloat ? kOn32 : kOn64;
  for (const IntrinsicRow& row : kIntrinsics) {
    if (row.intrinsic == intrinsic && (row.types & size) != 0) {
      return row.spelling;
    }
  }
  return {};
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
  // In the order of the opcodes, each with its type's letter last.
  constexpr std::string_view kNames[] = {"adds", "subs", "mul.los", "divu", "divs", "remu", "rems",
                                         "shlb", "shru", "shrs",    "andb", "orb",  "xorb"};
  const Opcode opcode = function_.opcode(current_);
  const RegisterClassId kind = kindOf(function_.type(current_));
  const std::string_view name = kNames[static_cast<int>(opcode) - static_cast<int>(Opcode::Add)];
  const std::string_view type = typeName(name.back(), kKinds[kind].bits);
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
    return compute({"not", type}, kind, {input(0)});
  }
  if (opcode == Opcode::Sub && constants_.isZero(function_.operand(current_, 0))) {
    return compute({"neg", type}, kind, {input(1)});
  }
  // A shift's amount is always 32 bits wide.
  if (isShift(opcode) && function_.opcode(right) == Opcode::ZExt &&
      function_.type(function_.operand(right, 0)) == kI32) {
    right = function_.operand(right, 0);
  }
  return compute({name.substr(0, name.size() - 1), type}, kind,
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
  const char letter = predicate < Predicate::Eq ? 'f' : isUnsigned(predicate) ? 'u' : 's';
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
  if (opcode <= Opcode::SExt) {
    // A narrow load has made the extension that its only user wants, or else one with zeros.
    const bool isLoaded = function_.opcode(source) == Opcode::Load && bits < 32;
    if (isLoaded && (opcode == Opcode::ZExt || function_.hasOneUse(source))) {
      return convert(input(0), kind);
    }
    return extend(input(0), bits, kind, opcode == Opcode::SExt);
  }
  // From FpTrunc on: the rounding, then the letters of the result's type and the operand's.
  constexpr std::string_view kForms[] = {".rnff", "ff", ".rziuf", ".rzisf", ".rnfu", ".rnfs"};
  const std::string_view form = kForms[static_cast<int>(opcode) - static_cast<int>(Opcode::FpTrunc)];
  const size_t letters = form.size() - 2;
  return compute(
      {"cvt", form.substr(0, letters), typeName(form[letters], kKinds[kind].bits), typeName(form.back(), bits)}, kind,
      {input(0)});
}

Operand Selector::selectComputedIntrinsic() {
  const Intrinsic intrinsic = function_.intrinsic(current_);
  const RegisterClassId kind = kindOf(function_.type(current_));
  std::string spelling(intrinsicSpelling(intrinsic, function_.type(current_)));
  PASSLENS_CHECK(!spelling.empty());
  for (size_t place = spelling.find('?'); place != std::string::npos; place = spelling.find('?')) {
    spelling.replace(place, 1, typeName('b', kKinds[kind].bits).substr(2));
  }
  const bool counts = intrinsic == Intrinsic::CountOnes || intrinsic == Intrinsic::CountLeadingZeros;
  Operands operands{temporary(counts ? RegisterClassId{kWord} : kind)};
  for (uint32_t index = 0; index < function_.callArgumentCount(current_); ++index) {
    if (function_.type(function_.callArgument(current_, index)) != kI1) {
      operands.push_back(input(index + 1));
    }
  }
  emit(kCompute, {spelling}, operands);
  return convert(operands[0].asRegister(), kind);
}

}  // namespace passlens::ptx
