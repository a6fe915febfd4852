#include "core/ir/intrinsics.h"

#include <iterator>

namespace passlens {

namespace {

#define PASSLENS_ROW(name, text, overloads, effect, family) {text, overloads, IntrinsicEffect::effect},
constexpr IntrinsicInfo kIntrinsics[] = {
    {"", "", IntrinsicEffect::Any}, {"", "", IntrinsicEffect::Any}, PASSLENS_INTRINSICS(PASSLENS_ROW)};
#undef PASSLENS_ROW

// Tells the "i32" of "abs.i32" from the "sat" of "smul.fix.sat.i32".
bool startsWithMangledType(std::string_view text) {
  for (const std::string_view prefix : {"i", "f", "v", "p", "a", "nxv", "bf", "ppcf"}) {
    if (text.size() > prefix.size() && text.starts_with(prefix) && text[prefix.size()] >= '0' &&
        text[prefix.size()] <= '9') {
      return true;
    }
  }
  return text.starts_with("s_") || text.starts_with("sl_");
}

}  // namespace

const IntrinsicInfo& intrinsicInfo(Intrinsic intrinsic) {
  return kIntrinsics[static_cast<uint8_t>(intrinsic)];
}

CheckedArithmetic checkedArithmeticOf(Intrinsic intrinsic) {
  using enum Intrinsic;
  const auto isAmong = [&](auto... candidates) { return ((intrinsic == candidates) || ...); };
  CheckedArithmetic arithmetic{Opcode::Mul};
  if (isAmong(SAddOverflow, UAddOverflow, SAddSaturate, UAddSaturate)) {
    arithmetic.opcode = Opcode::Add;
  } else if (isAmong(SSubOverflow, USubOverflow, SSubSaturate, USubSaturate)) {
    arithmetic.opcode = Opcode::Sub;
  } else if (isAmong(SShlSaturate, UShlSaturate)) {
    arithmetic.opcode = Opcode::Shl;
  }
  arithmetic.isSigned = isAmong(SAddOverflow, SSubOverflow, SMulOverflow, SAddSaturate, SSubSaturate, SShlSaturate,
                                SMulFixed, SMulFixedSaturate);
  arithmetic.saturates =
      familyOf(intrinsic) == IntrinsicFamily::Saturating || isAmong(SMulFixedSaturate, UMulFixedSaturate);
  return arithmetic;
}

Predicate predicateOfExtreme(Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::SMax:
      return Predicate::Sgt;
    case Intrinsic::SMin:
      return Predicate::Slt;
    case Intrinsic::UMax:
      return Predicate::Ugt;
    default:
      return Predicate::Ult;
  }
}

Intrinsic findIntrinsic(std::string_view functionName) {
  constexpr std::string_view kPrefix = "llvm.";
  if (!functionName.starts_with(kPrefix)) {
    return Intrinsic::None;
  }
  functionName.remove_prefix(kPrefix.size());
  for (size_t index = 2; index < std::size(kIntrinsics); ++index) {
    if (!functionName.starts_with(kIntrinsics[index].name) || isOwnIntrinsic(static_cast<Intrinsic>(index))) {
      continue;
    }
    const std::string_view rest = functionName.substr(kIntrinsics[index].name.size());
    if (rest.empty() || (rest[0] == '.' && startsWithMangledType(rest.substr(1)))) {
      return static_cast<Intrinsic>(index);
    }
  }
  return Intrinsic::Unknown;
}

}  // namespace passlens
