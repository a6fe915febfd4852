// The processors' own intrinsics, by the rows of their tables. The allocator gives single registers, so those that
// must follow each other are fixed ones, to which the values are copied; the copies mostly vanish.
#include <algorithm>

#include "targets/arm/intrinsics.h"
#include "targets/arm/selector.h"

namespace passlens::arm {

const ProcessorIntrinsic& ArmSelector::rowOf(ValueId call) const {
  const ProcessorIntrinsic* row = target_.intrinsics->find(function(), call);
  PASSLENS_CHECK(row != nullptr);
  return *row;
}

void ArmSelector::requireTypes(ValueId call, bool areRight) const {
  if (!areRight) {
    const std::string_view name = function().module().name(function().module().asGlobal(function().callee(call)));
    failUnsupported("the intrinsic @" + std::string(name) + " is not compiled for these types or constants",
                    function()[call].line);
  }
}

bool ArmSelector::isVectorOf(TypeId type, uint32_t laneBytes, uint32_t bytes) const {
  return types().isVector(type) && types().bits(types().element(type)) == laneBytes * 8 && bytesOf(type) == bytes &&
         target_.floatingClass(types(), type).has_value();
}

// A shift by a constant has an instruction of its own.
void ArmSelector::takeConstantShift(ValueId call, Computation& computation) {
  const std::optional<int64_t> amount = splatOf(computation.inputs.back(), call);
  const int64_t bits = int64_t{8} << (computation.shape & kLaneSizeMask);
  const bool isLeft = amount && *amount >= 0 && *amount < bits;
  const bool isRight = amount && *amount < 0 && *amount >= -bits;
  const uint16_t plain = computation.opcode;
  requireTypes(call, plain == kVShlToUnsigned ? isLeft : plain != kVShlInsert || isLeft || isRight);
  if (isRight && (plain == kVShift || plain == kVRoundShift || plain == kVShlInsert)) {
    computation.opcode = plain == kVShift ? kVShr : plain == kVRoundShift ? kVRoundShr : kVShrInsert;
  } else if (isLeft && (plain == kVShift || plain == kVRoundShift)) {
    computation.opcode = kVShl;
  } else if (!isLeft || plain == kVRoundShiftSaturate) {
    return;
  }
  computation.immediate = std::abs(amount.value_or(0));
  computation.inputs.pop_back();
}

// No opcode unless it is one instruction from vectors to a vector.
ArmSelector::Computation ArmSelector::describeIntrinsic(ValueId call) {
  const ProcessorIntrinsic& row = rowOf(call);
  const uint8_t form = row.form & kFormMask;
  const TypeId type = typeOf(call);
  if (form > kLastPlainForm || !types().isVector(type)) {
    return {};
  }
  const uint32_t bytes = bytesOf(type);
  const uint32_t laneBytes = bytesOf(types().element(type));
  const std::string_view roles = target_.opcode(row.instruction).roles;
  const uint32_t count = function().callArgumentCount(call);
  requireTypes(call, isVectorOf(type, laneBytes, bytes) && count == roles.size() - (roles[0] == 'x' ? 0 : 1));
  const bool isShort = form == kNarrowing || form == kNarrowingShift;
  const bool hasNarrowInputs = form == kWidening || form == kNeighbours;
  const uint32_t inputLane = form == kDot ? 1 : hasNarrowInputs ? laneBytes / 2 : isShort ? laneBytes * 2 : laneBytes;
  const uint32_t inputBytes = form == kWidening ? 8 : isShort ? 16 : bytes;
  const bool isSingle = types().lanes(type) == 1;
  requireTypes(call, bytes == (form == kWidening                             ? 16
                               : isShort || (form == kPairwise && !is64Bit_) ? 8
                                                                             : bytes) &&
                         (form != kPairwise || !isSingle));
  Computation computation{row.instruction, static_cast<uint8_t>(floorLog2(hasNarrowInputs ? inputLane : laneBytes) |
                                                                (row.form & kUnsignedLanes))};
  computation.shape |= bytes == 8 && !isShort ? kHalfWidth : 0;
  for (uint32_t index = 0; index < count; ++index) {
    const ValueId source = argument(call, index);
    if (index + 1 == count && (form == kWithNumber || form == kNarrowingShift)) {
      // ARMv7's narrowing shifts have their count negated, in every lane.
      const std::optional<int64_t> number =
          types().isVector(typeOf(source)) ? splatOf(source, call) : integerValue(source);
      const int64_t least = row.instruction == kVShlInsert ? 0 : 1;
      computation.immediate =
          types().isVector(typeOf(source)) ? wrappingNegate(number.value_or(0)) : number.value_or(-1);
      requireTypes(call, computation.immediate >= least && computation.immediate < least + (laneBytes * 8));
    } else {
      const bool isAccumulator = index == 0 && roles[0] == 'x';
      requireTypes(
          call, isVectorOf(typeOf(source), isAccumulator ? laneBytes : inputLane, isAccumulator ? bytes : inputBytes));
      computation.inputs.push_back(source);
    }
  }
  if (form == kShifting) {
    takeConstantShift(call, computation);
  }
  const bool saturates = row.instruction == kVNarrowSaturate || row.instruction == kVNarrowToUnsigned;
  return form == kWidening ? withHalves(computation)
         : saturates       ? describeNarrowing(row.instruction, computation.shape, computation.inputs[0])
                           : computation;
}

// Successive groups get different registers, so that the values of several can be live at once.
SmallVector<Register> ArmSelector::registerGroup(uint32_t count) {
  constexpr uint32_t kGroupSize = 4;
  const std::span<const uint8_t> order = target_.classes[kVectorClass].order;
  const uint32_t first = is64Bit_ ? 16 + (groupCount_++ % 4 * kGroupSize) : (++groupCount_ % 2 * kGroupSize);
  SmallVector<Register> group;
  for (uint32_t index = 0; index < count; ++index) {
    group.push_back(count == 1 ? vector() : Register(order[first + index]));
  }
  return group;
}

// The name ends in the number of vectors.
void ArmSelector::selectGroupAccess(ValueId call, const ProcessorIntrinsic& row) {
  const bool stores = row.instruction == kStoreGroup;
  const auto count = static_cast<uint32_t>(std::string_view(row.name).back() - '0');
  const TypeId type = leadingType(function(), call);
  const uint32_t laneBytes = bytesOf(types().scalar(type));
  const uint32_t pointer = stores && is64Bit_ ? count : 0;
  requireTypes(call, isVectorOf(type, laneBytes, bytesOf(type)) &&
                         function().callArgumentCount(call) > (stores ? count : 0) &&
                         types().isPointer(typeOf(argument(call, pointer))) &&
                         typeOf(call) == (stores       ? kVoid
                                          : count == 1 ? type
                                                       : types().structure(SmallVector<TypeId>(count, type))));
  const bool interleaves = (row.form & kFormMask) == kInterleaved && types().lanes(type) > 1;
  requireTypes(call, is64Bit_ || !interleaves || laneBytes < 8);
  SmallVector<Register> values;
  for (uint32_t index = 0; index < count; ++index) {
    const ValueId stored = stores ? argument(call, index + (pointer == 0 ? 1 : 0)) : ValueId();
    requireTypes(call, !stores || typeOf(stored) == type);
    values.push_back(stores ? useVector(stored) : wholeResult(call, index));
  }
  const SmallVector<Register> group = count == 1 ? values : registerGroup(count);
  Operands operands{Operand::immediate(interleaves ? count : 1), Operand(use(argument(call, pointer))).at()};
  for (uint32_t index = 0; index < count; ++index) {
    operands.push_back({group[index], stores ? Role::Use : Role::Define});
    if (stores && count > 1) {
      copy(group[index], values[index]);
    }
  }
  emit(row.instruction, 16, operands).condition =
      static_cast<uint8_t>(floorLog2(laneBytes) | (bytesOf(type) == 8 ? kHalfWidth : 0));
  for (uint32_t index = 0; index < count && !stores && count > 1; ++index) {
    copy(values[index], group[index]);
  }
}

// The table's parts are whole registers on AArch64, and halves on ARMv7.
void ArmSelector::selectTableLookup(ValueId call, const ProcessorIntrinsic& row) {
  const bool keeps = row.instruction == kLookupInto;
  const auto count = static_cast<uint32_t>(std::string_view(row.name).back() - '0');
  const uint32_t first = keeps ? 1 : 0;
  const TypeId type = typeOf(call);
  requireTypes(call, function().callArgumentCount(call) == first + count + 1 &&
                         isVectorOf(type, 1, is64Bit_ ? bytesOf(type) : 8) &&
                         typeOf(argument(call, first + count)) == type &&
                         (!keeps || typeOf(argument(call, 0)) == type));
  SmallVector<Register> parts;
  for (uint32_t index = 0; index < count; ++index) {
    requireTypes(call, isVectorOf(typeOf(argument(call, first + index)), 1, is64Bit_ ? 16 : 8));
    const Register part = useVector(argument(call, first + index));
    if (is64Bit_ || index % 2 == 0) {
      parts.push_back(part);
    } else {
      const Register low = std::exchange(parts.back(), vector());
      emitHalves(parts.back(), low, part);
    }
  }
  const Register indices = useVector(argument(call, first + count));
  const Register to = wholeResult(call, 0);
  if (keeps) {
    copy(to, useVector(argument(call, 0)));
  }
  const SmallVector<Register> table = parts.size() == 1 ? parts : registerGroup(parts.size());
  for (uint32_t index = 0; index < parts.size() && parts.size() > 1; ++index) {
    copy(table[index], parts[index]);
  }
  emitLookup(to, keeps, bytesOf(type) == 8, indices, table, count);
}

// On AArch64, most instructions on floats also have a form for one.
void ArmSelector::selectScalarIntrinsic(ValueId call, const ProcessorIntrinsic& row) {
  const uint32_t count = function().callArgumentCount(call);
  const bool converts = (row.form & kFormMask) == kToInteger;
  const bool isChecksum = (row.form & kFormMask) == kOnWords;
  const uint8_t form = row.form & kFormMask;
  requireTypes(call, is64Bit_ && (converts || isChecksum || (form == kAlike && !isGeneral(call))) &&
                         count + 1 == std::string_view(target_.opcode(row.instruction).roles).size());
  // A checksum's name ends in the size of its data.
  const uint32_t dataBytes = isChecksum ? 1U << std::string_view("bhwx").find(std::string_view(row.name).back()) : 0;
  Operands operands{result(call)};
  for (uint32_t index = 0; index < count; ++index) {
    const TypeId type = typeOf(argument(call, index));
    requireTypes(call, isChecksum ? type == (index == 1 && dataBytes == 8 ? kI64 : kI32)
                       : converts ? type == kFloat || type == kDouble
                                  : type == typeOf(call));
    operands.push_back(use(argument(call, index)));
  }
  emit(row.instruction, isChecksum ? dataBytes : sizeOf(argument(call, 0)), operands).condition =
      static_cast<uint8_t>((converts ? sizeOf(call) : 0) | (row.form & kUnsignedLanes));
}

void ArmSelector::selectProcessorIntrinsic(ValueId call) {
  const ProcessorIntrinsic& row = rowOf(call);
  const uint8_t form = row.form & kFormMask;
  requireTypes(call, row.instruction == kLoadGroup || !types().isAggregate(typeOf(call)));
  if (form == kInterleaved || form == kConsecutive) {
    selectGroupAccess(call, row);
  } else if (form == kTable) {
    selectTableLookup(call, row);
  } else if (form == kAcross) {
    requireTypes(call, function().callArgumentCount(call) == 1);
    const TypeId type = typeOf(argument(call, 0));
    const uint32_t laneBytes = bytesOf(types().scalar(type));
    const uint32_t resultBytes = std::max(row.instruction == kVSumLong ? laneBytes * 2 : laneBytes, 4U);
    requireTypes(call, isVectorOf(type, laneBytes, bytesOf(type)) && types().lanes(type) > 1 &&
                           !types().isVector(typeOf(call)) && bytesOf(typeOf(call)) == resultBytes &&
                           (isGeneral(call) ? laneBytes < 8 || row.instruction == kVSum : laneBytes >= 4));
    emitReduction(call, row.instruction,
                  static_cast<uint8_t>(floorLog2(laneBytes) | (row.form & kUnsignedLanes) |
                                       (bytesOf(type) == 8 ? kHalfWidth : 0)));
  } else if (!types().isVector(typeOf(call))) {
    selectScalarIntrinsic(call, row);
  } else if (const Computation computation = describeIntrinsic(call); computation.opcode == kVBlend) {
    emitBlend(wholeResult(call, 0), computation.shape, computation.inputs[0], computation.inputs[1],
              computation.inputs[2]);
  } else {
    requireTypes(call, computation.opcode != 0);
    emitComputation(wholeResult(call, 0), computation);
  }
  const uint32_t members = types().isStruct(typeOf(call)) ? static_cast<uint32_t>(types().partCount(typeOf(call))) : 1;
  for (uint32_t member = 0; member < members; ++member) {
    if (const Register whole = companions_.lookup(pairKey(call.index, member)); whole && isWanted(call, member)) {
      emit(kMoveLow, 8, {result(call, member), whole});
    }
  }
}

}  // namespace passlens::arm
