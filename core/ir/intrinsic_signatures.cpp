// The types that each intrinsic can have, as a pattern with a letter for the result and one for each parameter.
#include "core/ir/typing.h"

namespace passlens {
namespace {

// Any type of a class:   I integers, F floats and P pointers, each alone or in a vector; V a vector; ? anything.
// One type:              - void, b i1, c i8, w i32, l i64, d double, p a pointer, i an integer, m metadata.
// From the subject, which is the first of the pattern's types to have a class:
//                        = itself, e its element; B i1, J integers and Q pointers in its shape; j J or i;
//                        o {itself, B}, x {itself, J}, 2 {itself, itself}.
// A '#' says that the parameter before it must be a constant.
std::string_view patternOf(Intrinsic intrinsic) {
  using enum Intrinsic;
  const auto within = [intrinsic](Intrinsic first, Intrinsic last) { return intrinsic >= first && intrinsic <= last; };
  // clang-format off
  switch (intrinsic) {
    case Abs: case CountLeadingZeros: case CountTrailingZeros: return "I=b#";
    case SMax: case SMin: case UMax: case UMin: case Expect: return "I==";
    case SCmp: case UCmp: return "JI=";
    case CountOnes: case ByteSwap: case BitReverse: return "I=";
    case FunnelLeft: case FunnelRight: return "I===";
    case CopySign: case Atan2: case Pow: return "F==";
    case Fma: case FMulAdd: return "F===";
    case FAbs: case Sqrt: case Canonicalize: case ArithmeticFence: return "F=";
    case PowI: return "F=j";
    case Ldexp: return "F=J";
    case Frexp: return "xF";
    case SinCos: case Modf: return "2F";
    case FpToSiSaturate: case FpToUiSaturate: return "JF";
    case IsFpClass: return "BFw#";
    case ReduceFAdd: case ReduceFMul: return "eeF";
    case MaskedLoad: case MaskedExpandLoad: return "VpB=";
    case MaskedStore: case MaskedCompressStore: return "-VpB";
    case MaskedGather: return "VQB=";
    case MaskedScatter: return "-VQB";
    case Memcpy: case MemcpyInline: case Memmove: return "-ppib#";
    case Memset: case MemsetInline: return "-pcib#";
    case LoadRelative: return "ppi";
    case PointerMask: return "P=J";
    case ThreadLocalAddress: case LaunderInvariantGroup: case StripInvariantGroup: return "P=";
    case ThreadPointer: case StackSave: return "p";
    case LifetimeStart: case LifetimeEnd: case VaStart: case VaEnd: case StackRestore: return "-p";
    case InvariantStart: return "pl#p";
    case InvariantEnd: return "-pl#p";
    case Assume: return "-b";
    case NoAliasScope: return "-m";
    case SideEffect: case DoNothing: case FakeUse: case Trap: case DebugTrap: case X86Pause: return "-";
    case PseudoProbe: return "-llwl";
    case VariableAnnotation: return "-pppwp";
    case PointerAnnotation: return "P=ppwp";
    case Annotation: return "I=ppw";
    case ExpectWithProbability: return "I==d#";
    case IsConstant: return "b?";
    case ObjectSize: return "ipb#b#b#";
    case Prefetch: return "-pw#w#w#";
    case ClearCache: case VaCopy: return "-pp";
    case UbsanTrap: return "-c#";
    case FrameAddress: case ReturnAddress: return "pw#";
    case ReadCycleCounter: return "l";
    case GetRounding: return "w";
    case TypeIdFor: return "wp";
    case AArch64Hint: case AArch64Isb: case ArmHint: return "-w";
    default: break;
  }
  // clang-format on
  if (within(SAddOverflow, UMulOverflow)) {
    return "oI=";
  }
  if (within(SAddSaturate, UMulFixedSaturate)) {
    return intrinsic >= SMulFixed ? "I==w#" : "I==";
  }
  if (within(LRound, LLRint)) {
    return "JF";
  }
  if (within(MinNum, Log10)) {
    return intrinsic <= MaximumNum ? "F==" : "F=";
  }
  if (within(ReduceAdd, ReduceFMinimum)) {
    return intrinsic <= ReduceUMin ? "eI" : "eF";
  }
  return {};
}

bool fitsLetter(const TypeStore& types, char letter, TypeId type, TypeId subject) {
  constexpr std::string_view kFixedLetters = "-bcwldm";
  constexpr TypeId kFixedTypes[] = {kVoid, kI1, kI8, kI32, kI64, kDouble, kMetadata};
  if (const size_t fixed = kFixedLetters.find(letter); fixed != std::string_view::npos) {
    return type == kFixedTypes[fixed];
  }
  const TypeId scalar = types.scalar(type);
  const bool shaped =
      types.isAnyVector(type) == types.isAnyVector(subject) && types.lanes(type) == types.lanes(subject);
  switch (letter) {
    case 'I':
    case 'J':
      return types.isInteger(scalar) && shaped;
    case 'F':
      return TypeStore::isFloat(scalar);
    case 'P':
    case 'Q':
      return types.isPointer(scalar) && shaped;
    case 'B':
      return scalar == kI1 && shaped;
    case 'V':
      return types.isAnyVector(type);
    case 'p':
      return types.isPointer(type);
    case 'i':
      return types.isInteger(type);
    case 'j':
      return types.isInteger(scalar) && (shaped || type == scalar);
    case '=':
      return type == subject;
    case 'e':
      return types.isAnyVector(subject) && type == types.element(subject);
    case '?':
      return true;
    default:
      return types.isStruct(type) && types.partCount(type) == 2 && types.part(type, 0) == subject &&
             fitsLetter(types, "BJ="[std::string_view("ox2").find(letter)], types.part(type, 1), subject);
  }
}

}  // namespace

bool fitsIntrinsic(const TypeStore& types, Intrinsic intrinsic, TypeId functionType) {
  std::string letters(patternOf(intrinsic));
  std::erase(letters, '#');
  if (letters.empty()) {
    return true;
  }
  const std::span<const TypeId> parameters = types.members(functionType);
  if (parameters.size() + 1 != letters.size() || types[functionType].variadic != (intrinsic == Intrinsic::FakeUse)) {
    return false;
  }
  const auto typeAt = [&](size_t index) { return index == 0 ? types.result(functionType) : parameters[index - 1]; };
  const size_t subject = letters.find_first_of("IFPV?");
  for (size_t index = 0; index < letters.size(); ++index) {
    if (!fitsLetter(types, letters[index], typeAt(index), typeAt(subject == std::string::npos ? 0 : subject))) {
      return false;
    }
  }
  return intrinsic != Intrinsic::ByteSwap || types.bits(types.scalar(parameters[0])) % 16 == 0;
}

uint32_t immediateParameters(Intrinsic intrinsic) {
  uint32_t parameters = 0;
  uint32_t letters = 0;
  for (const char letter : patternOf(intrinsic)) {
    if (letter == '#') {
      parameters |= (1U << letters) >> 2;
    } else {
      ++letters;
    }
  }
  return parameters;
}

}  // namespace passlens
