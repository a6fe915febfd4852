// The processor's own intrinsics, by the rows of their table.
#include "targets/x86_64/intrinsics.h"
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

namespace {

using enum IntrinsicForm;

// A letter for the result and one for each parameter. V is a vector of the row's size, X one of 128 bits and A either;
// w is a word, = the result's type, s any integer, b a byte, k a constant, p a pointer, c a byte and a word, and -
// nothing.
constexpr std::string_view kSignatures[] = {
    "VV",  "VVV",  "VVV",    "VVV", "VVk", "VVVk", "VVVk", "VV",  "VVV",  "VVVk", "VVVk",
    "wVV", "wVV",  "wV",     "wV",  "XV",  "XVk",  "VVX",  "VVw", "VVVV", "VVVV", "Vp",
    "VpV", "-pVV", "A=pA=k", "w==", "w==", "w=s",  "cbww", "-",   "-p",   "-",    "w"};
static_assert(std::size(kSignatures) == static_cast<size_t>(Counter) + 1);

IntrinsicForm formOf(const ProcessorIntrinsic& row) {
  return static_cast<IntrinsicForm>(row.form & ~kWideIntrinsic);
}

}  // namespace

void X86Selector::checkSignature(const ProcessorIntrinsic& row, ValueId call) {
  const std::string_view letters = kSignatures[static_cast<size_t>(formOf(row))];
  const auto fits = [&](char letter, ValueId value) {
    const TypeId type = typeOf(value);
    const uint32_t bytes =
        types().isVector(type) && code().target().description.isLegalFloatOrVector(types(), type) ? bytesOf(type) : 0;
    switch (letter) {
      case 'V':
        return bytes == ((row.form & kWideIntrinsic) != 0 ? 32 : 16);
      case 'X':
      case 'A':
        return bytes == 16 || (bytes == 32 && letter == 'A');
      case 'w':
      case 's':
        return type == kI32 || type == kI64 || (letter == 's' && (type == kI8 || type == kI16));
      case 'k':
        return constants().isSmallInteger(value);
      case 'c':
        return types().isStruct(type) && types().partCount(type) == 2 &&
               types().part(type, 1) == typeOf(argument(call, 1)) && types().part(type, 1) == typeOf(argument(call, 2));
      default:
        return type == (letter == '=' ? typeOf(call) : letter == 'b' ? kI8 : letter == 'p' ? kPointer : kVoid);
    }
  };
  bool isRight = function().callArgumentCount(call) + 1 == letters.size();
  for (uint32_t index = 0; isRight && index < letters.size(); ++index) {
    isRight = fits(letters[index], index == 0 ? call : argument(call, index - 1));
  }
  if (isRight && letters.back() == 'k') {
    const uint64_t number = constants().unsignedValue(argument(call, function().callArgumentCount(call) - 1));
    isRight = formOf(row) == Gather       ? std::has_single_bit(number) && number <= 8
              : row.instruction == kFMask ? number < (has(kAvx) ? 32 : 8)
                                          : number <= UINT8_MAX;
  }
  if (!isRight) {
    failUnsupported(
        "the intrinsic @llvm.x86." + std::string(row.name) + " is not compiled for these types or constants",
        function()[call].line);
  }
}

// The flags after an intrinsic that gives 0 or 1. Only a comparison of floats for equality takes two conditions.
Condition X86Selector::setFlagsBy(const ProcessorIntrinsic& row, ValueId call) {
  const std::string_view name = row.name;
  const auto asks = [&](std::string_view word) { return name.find(word) != std::string_view::npos; };
  const bool swaps = asks("comil");
  const ValueId first = argument(call, swaps ? 1 : 0);
  const bool isLow = formOf(row) == FloatFlags;
  const VectorForm form{row.instruction, isLow ? laneBytesOf(first) : sizeOf(first),
                        static_cast<uint8_t>(variantOf(first) % (isLow ? 2 : 4))};
  const Source second = vectorSource(argument(call, swaps ? 0 : 1), form.size);
  emitVector(form, use(first), second);
  if (!isLow) {
    return asks("nzc") ? kA : asks("testz") ? kE : kB;
  }
  return asks("neq") ? kNeOrP : asks("eq") ? kEAndNp : asks("t.s") ? kA : kAe;
}

// Where such an intrinsic is compared with zero, its own flags serve.
std::optional<Condition> X86Selector::compareByIntrinsic(ValueId comparison) {
  const ValueId call = operand(comparison, 0);
  if (function().intrinsic(call) != Intrinsic::Unknown || !canAbsorb(call, Opcode::Call) ||
      integerValue(operand(comparison, 1)) != 0 || !isEquality(function()[comparison].predicate())) {
    return std::nullopt;
  }
  const ProcessorIntrinsic& row = *kIntrinsics.find(function(), call);
  if (formOf(row) != TestFlags) {
    return std::nullopt;
  }
  checkSignature(row, call);
  return static_cast<Condition>(setFlagsBy(row, call) ^ (function()[comparison].predicate() == Predicate::Eq ? 1 : 0));
}

// The carry flag still holds the last sum's carry if only plain loads and stores lie between the two.
bool X86Selector::keepsCarry(ValueId call) {
  constexpr uint32_t kFarthest = 16;
  const ValueId carry = argument(call, 0);
  const ValueId source = opcode(carry) == Opcode::ExtractValue ? operand(carry, 0) : ValueId();
  if (function().intrinsic(source) != Intrinsic::Unknown || formOf(*kIntrinsics.find(function(), source)) != Carry) {
    return false;
  }
  const auto leavesFlags = [&](ValueId value) {
    if (opcode(value) == Opcode::GetElementPtr) {
      return function().hasOneUse(value) && fitsSigned(integerValue(operand(value, 1)).value_or(INT64_MAX), 16) &&
             isLoadOrStore(opcode(function().firstUser(value))) && typeOf(function().firstUser(value)) != kPointer &&
             (opcode(function().firstUser(value)) == Opcode::Load ||
              operand(function().firstUser(value), 0) != value) &&
             opcode(operand(value, 0)) != Opcode::GetElementPtr;
    }
    return opcode(value) == Opcode::ExtractValue ||
           (isLoadOrStore(opcode(value)) && function()[value].isSimpleAccess() &&
            (opcode(value) == Opcode::Load || opcode(operand(value, 0)) == Opcode::ExtractValue));
  };
  ValueId between = function()[call].previous;
  for (uint32_t step = 0; step < kFarthest && between && between != source && leavesFlags(between); ++step) {
    between = function()[between].previous;
  }
  return between == source;
}

void X86Selector::selectCarry(const ProcessorIntrinsic& row, ValueId call) {
  const bool adds = row.instruction == kAddCarry;
  const bool hasNoCarry = integerValue(argument(call, 0)) == 0;
  if (!hasNoCarry && keepsCarry(call)) {
    // The earlier sum must be selected, whether or not its own result is used.
    result(operand(argument(call, 0), 0));
  } else if (!hasNoCarry) {
    const Register carry = temporary(kI32);
    copyValue(carry, argument(call, 0));
    emit(kAdd, 1, {carry, Operand::immediate(-1)});
  }
  emitTwoAddress(!hasNoCarry ? row.instruction
                 : adds      ? kAdd
                             : kSub,
                 result(call, 1), argument(call, 1), argument(call, 2), adds);
  if (isWanted(call, 0)) {
    emit(kSet, 4, {result(call, 0)}).condition = kB;
  }
}

// The result, the mask and the indices must be three registers, even where two of them hold the same value.
void X86Selector::selectGather(ValueId call) {
  const Register gathered(kFirstXmm + 14);
  const Register mask(kFirstXmm + 15);
  const ValueId indices = argument(call, 2);
  const Operand base = Operand(use(argument(call, 1))).at();
  const Operand index =
      Operand(use(indices)).asIndex(static_cast<uint8_t>(floorLog2(constants().unsignedValue(argument(call, 4)))));
  const Register sources[] = {use(argument(call, 0)), use(argument(call, 3))};
  copy(gathered, sources[0]);
  copy(mask, sources[1]);
  const bool isFloat = TypeStore::isFloat(types().element(typeOf(call)));
  emit(kGather, sizeOf(call), {gathered, base, index, mask}).condition = static_cast<uint8_t>(
      (laneBytesOf(call) == 8 ? 3 : 2) | (isFloat ? kGathersFloats : 0) |
      (laneBytesOf(indices) == 8 ? kHasLongIndices : 0) | (sizeOf(indices) == 32 ? kHasWideIndices : 0));
  copy(result(call), gathered);
}

void X86Selector::selectScalarIntrinsic(const ProcessorIntrinsic& row, ValueId call) {
  const IntrinsicForm kind = formOf(row);
  if (kind == Carry) {
    selectCarry(row, call);
  } else if (kind == Counter) {
    selectCycleCounter(call);
  } else if (kind == Checksum) {
    const Source data = registerOrMemory(argument(call, 1));
    copyValue(result(call), argument(call, 0));
    emit(kChecksum, bytesOf(typeOf(argument(call, 1))), {result(call), data.first, data.index});
  } else if (kind == Words) {
    const Source first = registerOrMemory(argument(call, 0));
    emit(row.instruction, sizeOf(call), {result(call), first.first, first.index, use(argument(call, 1))});
  } else if (kind == WordsMaskLast) {
    const Source mask = registerOrMemory(argument(call, 1));
    emit(row.instruction, sizeOf(call), {result(call), use(argument(call, 0)), mask.first, mask.index});
  } else {
    const Source address = kind == OnAddress ? addressOf(argument(call, 0)) : Source();
    Operands operands{address.first, address.index};
    for (uint32_t number = kFirstXmm; kind == ClearsVectors && number < kFirstX87; ++number) {
      operands.push_back({Register(number), Role::Define});
    }
    emit(row.instruction, 0, operands);
  }
}

void X86Selector::selectMemoryIntrinsic(const ProcessorIntrinsic& row, ValueId call) {
  const Source address = addressOf(argument(call, 0));
  if (formOf(row) == Load) {
    emitVector({row.instruction, sizeOf(call)}, result(call), address);
    return;
  }
  const ValueId mask = argument(call, 1);
  const VectorForm form{row.instruction, sizeOf(mask), static_cast<uint8_t>(laneBytesOf(mask) == 8 ? 3 : 2)};
  if (formOf(row) == MaskedLoad) {
    emitVector(form, result(call), use(mask), address);
  } else {
    finishVector(form,
                 emit(row.instruction, form.size, {address.first, address.index, use(mask), use(argument(call, 2))}));
  }
}

void X86Selector::selectProcessorIntrinsic(ValueId call) {
  const ProcessorIntrinsic& row = *kIntrinsics.find(function(), call);
  checkSignature(row, call);
  const IntrinsicForm kind = formOf(row);
  if (kind >= Load) {
    kind >= Words    ? selectScalarIntrinsic(row, call)
    : kind == Gather ? selectGather(call)
                     : selectMemoryIntrinsic(row, call);
    return;
  }
  const Register to = result(call);
  const ValueId first = argument(call, 0);
  const ValueId last = argument(call, function().callArgumentCount(call) - 1);
  const uint64_t number = constants().isSmallInteger(last) ? constants().unsignedValue(last) : 0;
  const Operand immediate = constants().isSmallInteger(last)
                                ? Operand::immediate(static_cast<int64_t>(std::min<uint64_t>(number, UINT8_MAX)))
                                : Operand();
  VectorForm form{row.instruction, sizeOf(first), variantOf(types().isVector(typeOf(call)) ? call : first)};
  if (kind >= LowSingle && kind <= LowComparison) {
    form.variant %= 2;
    form.size = laneBytesOf(kind == LowSingle ? first : argument(call, 1));
  }
  switch (kind) {
    case Single:
    case SingleAndNumber:
    case Narrowing:
      emitVector(form, to, vectorSource(first, form.size), immediate);
      break;
    case NarrowingAndNumber:
    case SignsToWord:
      emitVector(form, to, {use(first)}, immediate);
      break;
    case LowSingle:
      emitVector(form, to, use(first), {});
      break;
    case LowToWord:
      emitVector({row.instruction, sizeOf(call), static_cast<uint8_t>(form.variant % 2)}, to, {use(first)});
      break;
    case CrossedPair:
      emitVectorPair(form, to, last, first, false);
      break;
    case Comparison:
    case LowComparison:
      form.variant = static_cast<uint8_t>(form.variant | (number << 2));
      emitVectorPair(form, to, first, argument(call, 1), false);
      break;
    case FloatFlags:
    case TestFlags: {
      const Condition holds = asOneCondition(setFlagsBy(row, call));
      emit(kSet, 4, {to}).condition = holds;
      break;
    }
    case ShiftByVector:
    case ShiftByWord: {
      const Operand count = immediate.isImmediate() ? immediate : kind == ShiftByWord ? inLowestLane(last) : use(last);
      emitVector(form, to, use(first), {count});
      break;
    }
    case Blend:
      emitBlend(form, to, first, argument(call, 1), last);
      break;
    case Fused:
      selectFused(call, first, argument(call, 1), last, 0, row.instruction);
      break;
    default:
      // From memory, `insertps` would take the first float whichever its constant names.
      if (row.instruction == kInsertFloat) {
        const Register second = use(argument(call, 1));
        emitVector(form, to, use(first), {second}, immediate);
      } else {
        emitVectorPair(form, to, first, argument(call, 1), kind == CommutingPair, immediate);
      }
  }
}

}  // namespace passlens::x86
