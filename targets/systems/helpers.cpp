#include "targets/systems/helpers.h"

namespace passlens {
namespace {

// The two letters by which libgcc names a type.
std::string modeOf(TypeId type) {
  if (TypeStore::isFloat(type)) {
    return type == kFloat ? "sf" : type == kDouble ? "df" : type == kX86Fp80 ? "xf" : "tf";
  }
  return type == kI32 ? "si" : type == kI64 ? "di" : "ti";
}

bool isSignedOperation(Opcode opcode) {
  return opcode == Opcode::SDiv || opcode == Opcode::SRem || opcode == Opcode::SiToFp || opcode == Opcode::FpToSi;
}

// "add" for `fadd`, and "lt" for `olt`.
std::string stemOf(const HelperRequest& request) {
  const bool compares = request.opcode == Opcode::FCmp;
  return std::string(
      (compares ? predicateName(static_cast<Predicate>(request.variant)) : opcodeName(request.opcode)).substr(1));
}

Helper findIntrinsicHelper(const HelperRequest& request) {
  switch (static_cast<Intrinsic>(request.variant)) {
    case Intrinsic::PowI:
      return {"__powi" + modeOf(request.result) + "2"};
    case Intrinsic::ClearCache:
      return {"__clear_cache"};
    default:
      return {};
  }
}

// They answer as `strcmp` does, and give a NaN the sign that means no.
Helper findQuadComparison(const HelperRequest& request) {
  const std::string name = "__" + stemOf(request) + "tf2";
  switch (static_cast<Predicate>(request.variant)) {
    case Predicate::FOeq:
      return {.name = name, .answer = Predicate::Eq};
    case Predicate::FOgt:
      return {.name = name, .answer = Predicate::Sgt};
    case Predicate::FOge:
      return {.name = name, .answer = Predicate::Sge};
    case Predicate::FOlt:
      return {.name = name, .answer = Predicate::Slt};
    case Predicate::FOle:
      return {.name = name, .answer = Predicate::Sle};
    default:
      return {.name = "__unordtf2", .answer = Predicate::Eq};
  }
}

// "f", "d", "i" or "l".
std::string letterOf(TypeId type) {
  return type == kFloat ? "f" : type == kDouble ? "d" : type == kI32 ? "i" : "l";
}

std::string aeabiStemOf(const HelperRequest& request) {
  const std::string sign = isSignedOperation(request.opcode) ? "" : "u";
  const std::string from = letterOf(request.operand);
  switch (request.opcode) {
    case Opcode::SDiv:
    case Opcode::UDiv:
      return sign + (request.result == kI32 ? "idiv" : "ldivmod");
    case Opcode::FCmp:
      return from + "cmp" + (static_cast<Predicate>(request.variant) == Predicate::FOrd ? "un" : stemOf(request));
    case Opcode::FpExt:
    case Opcode::FpTrunc:
      return from + "2" + letterOf(request.result);
    case Opcode::SiToFp:
    case Opcode::UiToFp:
      return sign + from + "2" + letterOf(request.result);
    case Opcode::FpToSi:
    case Opcode::FpToUi:
      return from + "2" + sign + letterOf(request.result) + "z";
    default:
      return isRoundingArithmetic(request.opcode) ? from + stemOf(request) : "";
  }
}

}  // namespace

Helper findWideHelper(const HelperRequest& request) {
  const auto isWide = [](TypeId type) { return type == kI128 || type == kFp128; };
  if (request.opcode == Opcode::Call) {
    return findIntrinsicHelper(request);
  }
  if (!isWide(request.result) && !isWide(request.operand)) {
    return {};
  }
  const bool isSigned = isSignedOperation(request.opcode);
  const std::string modes = modeOf(request.operand) + modeOf(request.result);
  switch (request.opcode) {
    case Opcode::SDiv:
    case Opcode::UDiv:
      return {isSigned ? "__divti3" : "__udivti3"};
    case Opcode::SRem:
    case Opcode::URem:
      return {isSigned ? "__modti3" : "__umodti3"};
    case Opcode::FCmp:
      return findQuadComparison(request);
    case Opcode::FpExt:
      return {"__extend" + modes + "2"};
    case Opcode::FpTrunc:
      return {"__trunc" + modes + "2"};
    case Opcode::SiToFp:
    case Opcode::UiToFp:
      return {(isSigned ? "__float" : "__floatun") + modes};
    case Opcode::FpToSi:
    case Opcode::FpToUi:
      return {(isSigned ? "__fix" : "__fixuns") + modes};
    default:
      return isRoundingArithmetic(request.opcode) ? Helper{"__" + stemOf(request) + "tf3"} : Helper();
  }
}

// They take floats in integer registers under either ABI. A comparison answers yes or no.
Helper findAeabiHelper(const HelperRequest& request) {
  const auto isTaken = [](TypeId type) {
    return type == kI1 || type == kI32 || type == kI64 || type == kFloat || type == kDouble;
  };
  if (request.opcode == Opcode::Call) {
    return findIntrinsicHelper(request);
  }
  const std::string stem = isTaken(request.result) && isTaken(request.operand) ? aeabiStemOf(request) : "";
  if (stem.empty()) {
    return {};
  }
  return {"__aeabi_" + stem, kArmAapcsConvention, stem.ends_with("cmpun") ? Predicate::Eq : Predicate::Ne};
}

}  // namespace passlens
