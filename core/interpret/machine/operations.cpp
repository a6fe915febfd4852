// The instructions that compute a value. One lane of arithmetic is the constant folder's work.
#include <algorithm>
#include <cmath>

#include "core/interpret/machine/machine.h"
#include "core/interpret/machine/watcher.h"
#include "core/ir/atomic_step.h"

namespace passlens::interpreter {
namespace {

Scalar poison(uint32_t bits) {
  return {WideInteger(bits, 0), true};
}

[[noreturn]] void failUnknown(const Instruction& header) {
  const std::string name = isCall(header.opcode)
                               ? "llvm." + std::string(intrinsicInfo(static_cast<Intrinsic>(header.variant)).name)
                               : std::string(opcodeName(header.opcode));
  throw Stop{Ending::Unsupported, "'" + name + "' on this type cannot be interpreted"};
}

// These have no one right answer, so the host's is as good as any.
std::optional<double> approximate(Intrinsic intrinsic, double first, double second) {
  switch (intrinsic) {
    case Intrinsic::Sin:
      return std::sin(first);
    case Intrinsic::Cos:
      return std::cos(first);
    case Intrinsic::Tan:
      return std::tan(first);
    case Intrinsic::Asin:
      return std::asin(first);
    case Intrinsic::Acos:
      return std::acos(first);
    case Intrinsic::Atan:
      return std::atan(first);
    case Intrinsic::Atan2:
      return std::atan2(first, second);
    case Intrinsic::Sinh:
      return std::sinh(first);
    case Intrinsic::Cosh:
      return std::cosh(first);
    case Intrinsic::Tanh:
      return std::tanh(first);
    case Intrinsic::Pow:
    case Intrinsic::PowI:
      return std::pow(first, second);
    case Intrinsic::Exp:
      return std::exp(first);
    case Intrinsic::Exp2:
      return std::pow(2.0, first);
    case Intrinsic::Exp10:
      return std::pow(10.0, first);
    case Intrinsic::Log:
      return std::log(first);
    case Intrinsic::Log2:
      return std::log2(first);
    case Intrinsic::Log10:
      return std::log10(first);
    default:
      return std::nullopt;
  }
}

// One lane, and the second result of an intrinsic that has two.
using Lane = std::pair<Scalar, Scalar>;

struct LaneTypes {
  TypeId operand;
  TypeId result;
  uint32_t width;
  uint32_t secondWidth;
};

Lane computeDefined(Machine& machine, const Instruction& header, const LaneTypes& types,
                    std::span<const WideInteger> bits) {
  const auto [type, result, width, secondWidth] = types;
  const auto intrinsic = isCall(header.opcode) ? static_cast<Intrinsic>(header.variant) : Intrinsic::None;
  if (isReinterpretation(header.opcode)) {
    return {{bits[0].zeroExtend(width)}, {}};
  }
  if (intrinsic == Intrinsic::PointerMask) {
    return {{bits[0] & bits[1].signExtend(width)}, {}};
  }
  if (familyOf(intrinsic) == IntrinsicFamily::Transcendental || intrinsic == Intrinsic::Frexp ||
      intrinsic == Intrinsic::Modf) {
    if (width > 64) {
      failUnknown(header);
    }
    const FloatFormat format = formatOf(type);
    const double first = floatToDouble(format, bits[0]);
    const auto scalar = [&](double value) { return Scalar{floatFromDouble(format, value)}; };
    if (intrinsic == Intrinsic::Frexp) {
      int power = 0;
      const double fraction = std::frexp(first, &power);
      return {scalar(fraction), {WideInteger::fromSigned(secondWidth, std::isfinite(first) ? power : 0)}};
    }
    if (intrinsic == Intrinsic::Modf) {
      return {scalar(std::copysign(std::isinf(first) ? 0 : first - std::trunc(first), first)),
              scalar(std::trunc(first))};
    }
    if (intrinsic == Intrinsic::SinCos) {
      return {scalar(std::sin(first)), scalar(std::cos(first))};
    }
    const double other =
        intrinsic == Intrinsic::PowI ? static_cast<double>(bits[1].signedLow64()) : floatToDouble(format, bits.back());
    return {scalar(*approximate(intrinsic, first, other)), {}};
  }
  FoldedScalar folded = foldScalar(machine.types, header, type, result, bits);
  if (folded.kind == FoldedScalar::Kind::UndefinedBehaviour) {
    failUndefined("a signed division overflows");
  }
  if (folded.kind == FoldedScalar::Kind::Unknown) {
    failUnknown(header);
  }
  if (folded.kind == FoldedScalar::Kind::Poison) {
    return {poison(width), poison(secondWidth)};
  }
  return {{std::move(folded.bits)}, {WideInteger(1, folded.overflow ? 1 : 0)}};
}

Lane computeVaried(Machine& machine, Instruction header, const LaneTypes& types, Data operands,
                   std::span<WideInteger> bits) {
  size_t floatCount = 1;
  while (floatCount < bits.size() && operands[floatCount].type == operands[0].type) {
    ++floatCount;
  }
  machine.choices.varyOperands(header, formatOf(types.operand), bits.first(floatCount));
  Lane lane = computeDefined(machine, header, types, bits);
  if (TypeStore::isFloat(types.result) && !lane.first.isPoison) {
    machine.choices.varyResult(header, formatOf(types.result), bits.first(isCast(header.opcode) ? 0 : floatCount),
                               lane.first.bits);
  }
  return lane;
}

Lane computeUndefined(Machine& machine, const Instruction& header, const LaneTypes& types, Data operands,
                      uint32_t lane) {
  PartlyDefined parts[4];
  const size_t count = std::min(operands.size(), std::size(parts));
  bool isPoison = false;
  for (size_t index = 0; index < count; ++index) {
    parts[index] = machine.unpack(operands[index][lane]);
    isPoison = isPoison || operands[index][lane].isPoison;
  }
  // A product has a row for each bit.
  machine.spend(header.opcode == Opcode::Mul ? uint64_t{types.width} * types.width / 512 : 0);
  const std::optional<PartlyDefined> result =
      isPoison ? std::nullopt
               : foldPartly(machine.types, header, types.operand, types.result, types.width, std::span(parts, count));
  if (!result) {
    return {poison(types.width), poison(types.secondWidth)};
  }
  return {machine.pack(*result), machine.pack(PartlyDefined::unknown(types.secondWidth))};
}

Lane computeLane(Machine& machine, const Instruction& header, const LaneTypes& types, Data operands, uint32_t lane) {
  WideInteger bits[4];
  const size_t count = std::min(operands.size(), std::size(bits));
  bool isDefined = true;
  for (size_t index = 0; index < count; ++index) {
    bits[index] = operands[index][lane].bits;
    isDefined = isDefined && operands[index][lane].isDefined();
  }
  if (isDivision(header.opcode) && (operands[1][lane].isPoison || bits[1].isZero())) {
    machine.require(operands[1][lane], Need::Divisor, bits[1].width());
    failUndefined("division by zero");
  }
  if (!isDefined) {
    return computeUndefined(machine, header, types, operands, lane);
  }
  if (machine.choices.isVaried() && TypeStore::isFloat(types.operand)) {
    return computeVaried(machine, header, types, operands, std::span(bits, count));
  }
  return computeDefined(machine, header, types, std::span(bits, count));
}

Scalar select(Machine& machine, const Instruction& header, const Scalar& condition, const Scalar& first,
              const Scalar& second) {
  if (condition.isPoison || (condition.undefined && (first.isPoison || second.isPoison))) {
    return poison(first.bits.width());
  }
  if (condition.undefined) {
    return machine.pack(either(machine.unpack(first), machine.unpack(second)));
  }
  Scalar chosen = condition.bits.isZero() ? second : first;
  if (const TypeId type = machine.types.scalar(header.type);
      header.has(kNoSignedZeros) && machine.choices.isVaried() && TypeStore::isFloat(type) && chosen.isDefined()) {
    machine.choices.varyResult(header, formatOf(type), {}, chosen.bits);
  }
  return chosen;
}

Scalar freeze(Machine& machine, const Scalar& scalar) {
  if (scalar.isDefined()) {
    return scalar;
  }
  const PartlyDefined value = machine.unpack(scalar);
  const WideInteger filling = machine.choices.pickBits(Choice::Freeze, value.bits.width());
  return machine.choices.defersFreezing() ? machine.pack(value) : Scalar{value.bits | (filling & value.undefined)};
}

Scalar elementPointer(Machine& machine, const Instruction& header, Data operands, uint32_t lane) {
  Scalar address = operands[0][lane];
  TypeId type = header.sourceType();
  for (uint32_t position = 1; position < operands.size(); ++position) {
    const Scalar& index = operands[position][lane];
    const auto [count, stride] = machine.stepInto(type, position, index);
    const WideInteger offset(address.bits.width(), static_cast<uint64_t>(count) * stride);
    if (address.isDefined() && index.isDefined()) {
      address.bits = address.bits + offset;
    } else if (address.isPoison || index.isPoison) {
      address.isPoison = true;
    } else {
      const bool isKnown = !index.undefined || stride == 0;
      address = machine.pack(add(machine.unpack(address),
                                 isKnown ? PartlyDefined::exactly(offset) : PartlyDefined::unknown(offset.width())));
    }
  }
  return address;
}

// A lane of the result is poison if any of its bits comes from one that is.
void reinterpret(Machine& machine, const Datum& source, uint32_t width, uint32_t lanes, Scalars& out) {
  const uint32_t from = source[0].bits.width();
  PartlyDefined whole = PartlyDefined::exactly({from * source.count, 0});
  for (uint32_t lane = 0; lane < source.count; ++lane) {
    const PartlyDefined part = machine.unpack(source[lane]);
    whole.bits.insert(lane * from, part.bits);
    whole.undefined.insert(lane * from, part.undefined);
  }
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    out.push_back(
        machine.pack({whole.bits.extract(lane * width, width), whole.undefined.extract(lane * width, width)}));
    for (uint32_t covered = lane * width / from; covered * from < (lane + 1) * width; ++covered) {
      out.back().isPoison = out.back().isPoison || source[covered].isPoison;
    }
  }
}

uint32_t firstScalarAt(Machine& machine, TypeId type, std::span<const uint32_t> indices) {
  uint32_t first = 0;
  for (const uint32_t index : indices) {
    for (uint32_t earlier = 0; machine.types.isStruct(type) && earlier < index; ++earlier) {
      first += machine.countOf(machine.types.part(type, earlier));
    }
    first += machine.types.isStruct(type) ? 0 : index * machine.countOf(machine.types.element(type));
    type = machine.types.part(type, index);
  }
  return first;
}

void moveLanes(Machine& machine, const Instruction& header, Data operands, Scalars& out) {
  const Datum& vector = operands[0];
  const uint32_t width = vector[0].bits.width();
  for (const Scalar& index : operands.back().all()) {
    const Scalar missing =
        index.undefined && !index.isPoison ? machine.pack(PartlyDefined::unknown(width)) : poison(width);
    const uint32_t limit = header.opcode == Opcode::ShuffleVector ? vector.count * 2 : vector.count;
    const auto lane = static_cast<uint32_t>(!index.isDefined() ? limit : index.bits.limitedTo(limit));
    if (header.opcode != Opcode::InsertElement) {
      out.push_back(lane == limit ? missing : operands[lane / vector.count][lane % vector.count]);
    }
    for (uint32_t other = 0; header.opcode == Opcode::InsertElement && other < vector.count; ++other) {
      out.push_back(lane == limit ? missing : other == lane ? operands[1][0] : vector[other]);
    }
  }
}

}  // namespace

std::pair<int64_t, uint64_t> Machine::stepInto(TypeId& type, uint32_t position, const Scalar& index) const {
  const int64_t count = index.bits.signedLow64();
  const TypeId outer = type;
  type = position > 1 ? types.part(outer, count) : outer;
  if (position > 1 && types.isStruct(outer)) {
    return {1, layout.partOffset(outer, count)};
  }
  return {count, layout.allocationSize(type)};
}

void Machine::evaluate(const Instruction& header, Data operands, Scalars& out) {
  if (watcher == nullptr) {
    compute(header, operands, out);
    return;
  }
  const size_t start = out.size();
  compute(header, operands, out);
  watcher->noteResult(header, operands, std::span(out).subspan(start));
}

void Machine::compute(const Instruction& header, Data operands, Scalars& out) {
  const uint32_t count = countOf(header.type);
  const size_t start = out.size();
  switch (header.opcode) {
    case Opcode::Select:
      for (uint32_t lane = 0; lane < count; ++lane) {
        out.push_back(select(*this, header, operands[0][lane], operands[1][lane], operands[2][lane]));
      }
      return;
    case Opcode::Freeze:
      for (const Scalar& scalar : operands[0].all()) {
        out.push_back(freeze(*this, scalar));
      }
      return;
    case Opcode::GetElementPtr:
      for (uint32_t lane = 0; lane < count; ++lane) {
        out.push_back(elementPointer(*this, header, operands, lane));
      }
      return;
    case Opcode::Bitcast:
      reinterpret(*this, operands[0], bitsOf(types.scalar(header.type)), count, out);
      return;
    case Opcode::ExtractElement:
    case Opcode::InsertElement:
    case Opcode::ShuffleVector:
      moveLanes(*this, header, operands, out);
      return;
    case Opcode::ExtractValue: {
      const Scalar* first = operands[0].first + firstScalarAt(*this, operands[0].type, module.indices(header.detail));
      out.insert(out.end(), first, first + count);
      return;
    }
    case Opcode::InsertValue:
      out.insert(out.end(), operands[0].first, operands[0].first + count);
      std::copy_n(operands[1].first, operands[1].count,
                  out.data() + start + firstScalarAt(*this, header.type, module.indices(header.detail)));
      return;
    default:
      break;
  }
  if (!isPure(header.opcode) && !isCall(header.opcode)) {
    failUnknown(header);
  }
  const bool isPair = types.isStruct(header.type);
  const TypeId first = types.scalar(isPair ? types.part(header.type, 0) : header.type);
  const LaneTypes laneTypes{types.scalar(operands[0].type), first, bitsOf(first),
                            isPair ? bitsOf(types.scalar(types.part(header.type, 1))) : 1};
  const uint32_t lanes = isPair ? count / 2 : count;
  const uint64_t words = operands[0][0].bits.width() / 256;
  spend(words * words * lanes);
  out.resize(start + count);
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    auto [value, extra] = computeLane(*this, header, laneTypes, operands, lane);
    out[start + lane] = std::move(value);
    if (isPair) {
      out[start + lanes + lane] = std::move(extra);
    }
  }
}

void Machine::updateAtomically(const Instruction& header, uint64_t address, Data operands, Scalars& out) {
  const Datum& given = operands[1];
  read(address, given.type, out);
  if (header.opcode == Opcode::CompareExchange) {
    // It compares whole words, with padding and neighbours in them. So what is undefined there is taken for zero.
    out[0].undefined = {};
    out.push_back(number(kI1, out[0].bits == given[0].bits ? 1 : 0));
    if (out.back().bits.isOne()) {
      write(address, operands[2]);
    }
    return;
  }
  const AtomicOperation operation = header.atomicOperation();
  Scalars updated(given.first, given.first + given.count);
  const Datum both[] = {{given.type, out.data(), given.count}, given};
  const WideInteger& old = out[0].bits;
  const WideInteger one(old.width(), 1);
  if (const std::optional<Instruction> step = atomicStep(operation)) {
    updated.clear();
    evaluate({.opcode = step->opcode, .variant = step->variant, .type = given.type}, both, updated);
    if (operation == AtomicOperation::Nand) {
      updated[0].bits = ~unpack(updated[0]).greatest();
    }
  } else if (operation != AtomicOperation::Exchange && (!out[0].isDefined() || !given[0].isDefined())) {
    updated[0] = pack(PartlyDefined::unknown(old.width()));
  } else if (operation == AtomicOperation::UIncrementWrap) {
    updated[0].bits = old.ult(given[0].bits) ? old + one : WideInteger(old.width(), 0);
  } else if (operation == AtomicOperation::UDecrementWrap) {
    updated[0].bits = (old - one).ult(given[0].bits) ? old - one : given[0].bits;
  } else if (operation == AtomicOperation::USubConditional) {
    updated[0].bits = old.ult(given[0].bits) ? old : old - given[0].bits;
  }
  write(address, {given.type, updated.data(), given.count});
}

}  // namespace passlens::interpreter
