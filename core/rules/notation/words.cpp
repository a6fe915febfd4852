#include "core/rules/notation/words.h"

namespace passlens::rules {
namespace {

constexpr uint32_t kWraps = kNoSignedWrap | kNoUnsignedWrap;
constexpr uint32_t kFloatFlags = kNoNans | kNoInfinities | kNoSignedZeros;

constexpr InstructionWord kInstructions[] = {
    {"add", Opcode::Add, 2, kWraps},
    {"sub", Opcode::Sub, 2, kWraps},
    {"mul", Opcode::Mul, 2, kWraps},
    {"shl", Opcode::Shl, 2, kWraps},
    {"udiv", Opcode::UDiv, 2, kExact},
    {"sdiv", Opcode::SDiv, 2, kExact},
    {"lshr", Opcode::LShr, 2, kExact},
    {"ashr", Opcode::AShr, 2, kExact},
    {"urem", Opcode::URem},
    {"srem", Opcode::SRem},
    {"and", Opcode::And},
    {"or", Opcode::Or, 2, kDisjoint},
    {"xor", Opcode::Xor},
    {"not", Opcode::Xor, 1},
    {"neg", Opcode::Sub, 1, kWraps},
    {"trunc", Opcode::Trunc, 1, kWraps},
    {"zext", Opcode::ZExt, 1, kNonNegative},
    {"sext", Opcode::SExt, 1},
    {"icmp", Opcode::ICmp},
    {"select", Opcode::Select, 3},
    {"fadd", Opcode::FAdd, 2, kFloatFlags},
    {"fsub", Opcode::FSub, 2, kFloatFlags},
    {"fmul", Opcode::FMul, 2, kFloatFlags},
    {"fdiv", Opcode::FDiv, 2, kFloatFlags},
    {"fneg", Opcode::FNeg, 1, kFloatFlags},
    {"fcmp", Opcode::FCmp, 2, kNoNans | kNoInfinities},
    {"fpext", Opcode::FpExt, 1},
    {"fptrunc", Opcode::FpTrunc, 1},
    {"sitofp", Opcode::SiToFp, 1},
    {"uitofp", Opcode::UiToFp, 1},
    {"fabs", Opcode::Call, 1, 0, Intrinsic::FAbs},
    {"smin", Opcode::Call, 2, 0, Intrinsic::SMin},
    {"smax", Opcode::Call, 2, 0, Intrinsic::SMax},
    {"umin", Opcode::Call, 2, 0, Intrinsic::UMin},
    {"umax", Opcode::Call, 2, 0, Intrinsic::UMax},
    {"scmp", Opcode::Call, 2, 0, Intrinsic::SCmp},
    {"ucmp", Opcode::Call, 2, 0, Intrinsic::UCmp},
    {"abs", Opcode::Call, 1, 0, Intrinsic::Abs},
    {"ctpop", Opcode::Call, 1, 0, Intrinsic::CountOnes},
    {"ctlz", Opcode::Call, 1, 0, Intrinsic::CountLeadingZeros},
    {"cttz", Opcode::Call, 1, 0, Intrinsic::CountTrailingZeros},
    {"fshl", Opcode::Call, 3, 0, Intrinsic::FunnelLeft},
    {"fshr", Opcode::Call, 3, 0, Intrinsic::FunnelRight},
    {"uadd.sat", Opcode::Call, 2, 0, Intrinsic::UAddSaturate},
    {"usub.sat", Opcode::Call, 2, 0, Intrinsic::USubSaturate},
};

constexpr FlagWord kFlags[] = {{"nuw", kNoUnsignedWrap}, {"nsw", kNoSignedWrap}, {"exact", kExact},
                               {"disjoint", kDisjoint},  {"nneg", kNonNegative}, {"nnan", kNoNans},
                               {"ninf", kNoInfinities},  {"nsz", kNoSignedZeros}};

// Unlike in C, the bitwise operators bind more tightly than comparisons.
constexpr OperatorWord kOperators[] = {
    {"||", 0, Opcode::Or},
    {"&&", 1, Opcode::And},
    {"==", 2, Opcode::ICmp, Predicate::Eq},
    {"!=", 2, Opcode::ICmp, Predicate::Ne},
    {"<", 2, Opcode::ICmp, Predicate::Slt},
    {"<=", 2, Opcode::ICmp, Predicate::Sle},
    {">", 2, Opcode::ICmp, Predicate::Sgt},
    {">=", 2, Opcode::ICmp, Predicate::Sge},
    {"u<", 2, Opcode::ICmp, Predicate::Ult},
    {"u<=", 2, Opcode::ICmp, Predicate::Ule},
    {"u>", 2, Opcode::ICmp, Predicate::Ugt},
    {"u>=", 2, Opcode::ICmp, Predicate::Uge},
    {"|", 3, Opcode::Or},
    {"^", 4, Opcode::Xor},
    {"&", 5, Opcode::And},
    {"<<", 6, Opcode::Shl},
    {">>", 6, Opcode::AShr},
    {"u>>", 6, Opcode::LShr},
    {"+", 7, Opcode::Add},
    {"-", 7, Opcode::Sub},
    {"*", 8, Opcode::Mul},
    {"/", 8, Opcode::SDiv},
    {"%", 8, Opcode::SRem},
    {"u/", 8, Opcode::UDiv},
    {"u%", 8, Opcode::URem},
};

constexpr FunctionWord kFunctions[] = {
    {"width", Builtin::Width},
    {"SMIN", Builtin::SignedMinimum},
    {"SMAX", Builtin::SignedMaximum},
    {"log2", Builtin::Log2},
    {"ctlz", Builtin::LeadingZeros},
    {"cttz", Builtin::TrailingZeros},
    {"ctpop", Builtin::CountOnes},
    {"sign_bits", Builtin::SignBits},
    {"abs", Builtin::Abs},
    {"smin", Builtin::SMin},
    {"smax", Builtin::SMax},
    {"umin", Builtin::UMin},
    {"umax", Builtin::UMax},
    {"is_power_of_2", Builtin::IsPowerOfTwo},
    {"is_mask", Builtin::IsMask},
    {"is_defined", Builtin::IsDefined},
    {"is_variable", Builtin::IsVariable},
    {"sadd_fits", Builtin::FitsSigned, Opcode::Add},
    {"ssub_fits", Builtin::FitsSigned, Opcode::Sub},
    {"smul_fits", Builtin::FitsSigned, Opcode::Mul},
    {"uadd_fits", Builtin::FitsUnsigned, Opcode::Add},
    {"umul_fits", Builtin::FitsUnsigned, Opcode::Mul},
    {"inverse", Builtin::Inverse},
    {"swapped", Builtin::Swapped},
    {"as_signed", Builtin::AsSigned},
    {"as_unsigned", Builtin::AsUnsigned},
    {"is_equality", Builtin::IsEquality},
    {"is_signed", Builtin::IsSigned},
    {"is_unsigned", Builtin::IsUnsigned},
    {"holds", Builtin::Holds},
    {"trunc", {}, Opcode::Trunc},
    {"zext", {}, Opcode::ZExt},
    {"sext", {}, Opcode::SExt},
};

std::string_view signatureOf(Builtin builtin) {
  using enum Builtin;
  // clang-format off
  switch (builtin) {
    case Width: case SignedMinimum: case SignedMaximum: return "i";
    case WidthOf: return "ij";
    case Log2: case LeadingZeros: case TrailingZeros: case CountOnes: case SignBits: case Abs: return "ii";
    case SMin: case SMax: case UMin: case UMax: return "iii";
    case IsPowerOfTwo: case IsMask: return "bi";
    case IsDefined: case IsVariable: return "ba";
    case FitsSigned: case FitsUnsigned: return "bii";
    case Inverse: case Swapped: case AsSigned: case AsUnsigned: return "pp";
    case IsEquality: case IsSigned: case IsUnsigned: return "bp";
    case Holds: break;
  }
  // clang-format on
  return "bpii";
}

std::string_view signatureOf(Intrinsic intrinsic) {
  using enum Intrinsic;
  // clang-format off
  switch (intrinsic) {
    case FAbs: return "ff";
    case SCmp: case UCmp: return "ijj";
    default: return "iiii";
  }
  // clang-format on
}

}  // namespace

constexpr std::span<const InstructionWord> kInstructionWords = kInstructions;
constexpr std::span<const FlagWord> kFlagWords = kFlags;
constexpr std::span<const OperatorWord> kOperatorWords = kOperators;
constexpr std::span<const FunctionWord> kFunctionWords = kFunctions;

std::optional<Predicate> predicateNamed(std::string_view name, bool isFloat) {
  for (uint8_t code = 0; code <= static_cast<uint8_t>(Predicate::Sle); ++code) {
    const auto predicate = static_cast<Predicate>(code);
    if (isFloatPredicate(predicate) == isFloat && predicateName(predicate) == name) {
      return predicate;
    }
  }
  return std::nullopt;
}

std::string_view signatureOf(const Node& node) {
  if (node.kind == NodeKind::Function) {
    return signatureOf(node.builtin());
  }
  if (isIntegerBinary(node.opcode)) {
    return "iii";
  }
  if (isIntegerResize(node.opcode)) {
    return "ij";
  }
  if (isFloatArithmetic(node.opcode)) {
    return "fff";
  }
  switch (node.opcode) {
    case Opcode::ICmp:
      return node.kind == NodeKind::Instruction ? "bccp" : "baa";
    case Opcode::FCmp:
      return "bffp";
    case Opcode::Select:
      return "abaa";
    case Opcode::Call:
      return signatureOf(node.intrinsic());
    default:
      return isFloatResize(node.opcode) ? "fg" : "fi";
  }
}

}  // namespace passlens::rules
