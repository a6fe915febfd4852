// The rules for partly defined numbers, against trying every value of the undefined bits.
#include "core/interpret/machine/undefined_bits.h"

#include <catch2/catch_test_macros.hpp>

#include "core/ir/constant_folding.h"

namespace passlens::interpreter {
namespace {

constexpr uint32_t kWidth = 3;

std::vector<PartlyDefined> allNumbers() {
  std::vector<PartlyDefined> numbers;
  for (uint64_t code = 0; code < 1U << (2 * kWidth); ++code) {
    const PartlyDefined number{{kWidth, code}, {kWidth, code >> kWidth}};
    if ((number.bits & number.undefined).isZero()) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

// Nothing, if some values give poison or undefined behaviour.
std::optional<PartlyDefined> tryAll(const TypeStore& types, const Instruction& header, TypeId type, TypeId result,
                                    const PartlyDefined& left, const PartlyDefined& right) {
  std::optional<PartlyDefined> known;
  for (uint64_t code = 0; code < 1U << (2 * kWidth); ++code) {
    const WideInteger operands[] = {{kWidth, code}, {kWidth, code >> kWidth}};
    if ((operands[0] & ~left.undefined) == left.bits && (operands[1] & ~right.undefined) == right.bits) {
      const FoldedScalar folded = foldScalar(types, header, type, result, operands);
      if (folded.kind != FoldedScalar::Kind::Value) {
        return std::nullopt;
      }
      known = either(known.value_or(PartlyDefined::exactly(folded.bits)), PartlyDefined::exactly(folded.bits));
    }
  }
  return known;
}

// A rule never calls a bit defined that is not. An exact one also finds every bit that is.
void checkRule(const Instruction& header, bool isExact) {
  TypeStore types;
  const TypeId type = types.integer(kWidth);
  const TypeId result = header.opcode == Opcode::ICmp ? kI1 : type;
  uint32_t faults = 0;
  for (const PartlyDefined& left : allNumbers()) {
    for (const PartlyDefined& right : allNumbers()) {
      if (const std::optional<PartlyDefined> truth = tryAll(types, header, type, result, left, right)) {
        const PartlyDefined operands[] = {left, right};
        const PartlyDefined found = *foldPartly(types, header, type, result, types.bits(result), operands);
        const bool isSound =
            (truth->undefined & ~found.undefined).isZero() && (truth->bits & ~found.undefined) == found.bits;
        const bool mustBeExact = isExact && (right.isDefined() || !isShift(header.opcode));
        faults += isSound && (!mustBeExact || found.undefined == truth->undefined) ? 0 : 1;
      }
    }
  }
  CAPTURE(opcodeName(header.opcode), +header.variant);
  CHECK(faults == 0);
}

TEST_CASE("masks, shifts, sums and comparisons know exactly which bits are defined") {
  for (const Opcode opcode :
       {Opcode::Add, Opcode::Sub, Opcode::And, Opcode::Or, Opcode::Xor, Opcode::Shl, Opcode::LShr, Opcode::AShr}) {
    checkRule({.opcode = opcode}, true);
  }
  for (const Predicate predicate :
       {Predicate::Eq, Predicate::Ne, Predicate::Ult, Predicate::Uge, Predicate::Sgt, Predicate::Sle}) {
    checkRule({.opcode = Opcode::ICmp, .variant = static_cast<uint8_t>(predicate)}, true);
  }
}

TEST_CASE("other operations call no bit defined that is not") {
  for (const Opcode opcode : {Opcode::Mul, Opcode::UDiv, Opcode::URem, Opcode::SDiv}) {
    checkRule({.opcode = opcode}, false);
  }
  for (const Intrinsic intrinsic :
       {Intrinsic::SMax, Intrinsic::SMin, Intrinsic::UMax, Intrinsic::UMin, Intrinsic::CountOnes,
        Intrinsic::CountLeadingZeros, Intrinsic::CountTrailingZeros, Intrinsic::USubOverflow}) {
    checkRule({.opcode = Opcode::Call, .variant = static_cast<uint8_t>(intrinsic)}, false);
  }
}

}  // namespace
}  // namespace passlens::interpreter
