// The intrinsics that do more than compute lane by lane.
#include <algorithm>

#include "core/interpret/machine/machine.h"

namespace passlens::interpreter {
namespace {

void accessMasked(Machine& machine, Intrinsic intrinsic, bool isLoad, Data arguments, Scalars& out) {
  const Datum& address = arguments[isLoad ? 0 : 1];
  const Datum& values = arguments[isLoad ? 2 : 0];
  const TypeId element = machine.types.scalar(values.type);
  uint32_t packed = 0;
  for (uint32_t lane = 0; lane < values.count; ++lane) {
    if (machine.require(arguments[isLoad ? 1 : 2][lane], Need::Address) == 0) {
      out.insert(out.end(), isLoad ? 1 : 0, values[lane]);
      continue;
    }
    const uint64_t place = machine.types.isVector(address.type) ? 0 : packsLanes(intrinsic) ? packed++ : lane;
    const uint64_t at = machine.require(address[lane], Need::Address) + (place * machine.layout.storeSize(element));
    if (isLoad) {
      machine.read(at, element, out);
    } else {
      machine.write(at, {element, &values[lane], 1});
    }
  }
}

// The answer may be "unknown", as in a plain run; the bytes that are left in the object; or a safe bound between.
uint64_t objectSize(Machine& machine, Data arguments) {
  const bool wantsLeast = !arguments[1][0].bits.isZero();
  const uint32_t answer = machine.choices.pick(Choice::ObjectSize, 3);
  if (answer == 0) {
    return wantsLeast ? 0 : UINT64_MAX;
  }
  const uint64_t address = arguments[0][0].bits.low64();
  const Object* object = machine.memory.find(address);
  const uint64_t end = object != nullptr ? object->address + object->cells.size() : 0;
  const uint64_t left = end - std::min(address, end);
  return answer == 1 ? left : wantsLeast ? left / 2 : left + (1U << 30);
}

}  // namespace

void Machine::callIntrinsic(const Instruction& header, Data arguments, Scalars& out) {
  const auto intrinsic = static_cast<Intrinsic>(header.variant);
  if (std::optional<Instruction> step = reductionStep(intrinsic)) {
    step->type = header.type;
    step->flags = header.flags & ~kPoisonFlags;
    out.push_back(arguments[0][0]);
    for (const Scalar& lane : arguments.back().all().subspan(arguments.size() == 1 ? 1 : 0)) {
      const Scalar sofar = out.back();
      const Datum both[] = {{header.type, &sofar, 1}, {header.type, &lane, 1}};
      out.pop_back();
      evaluate(*step, both, out);
    }
    return;
  }
  if (isArithmeticIntrinsic(intrinsic) || intrinsic == Intrinsic::PointerMask) {
    evaluate(header, arguments, out);
    return;
  }
  if (familyOf(intrinsic) == IntrinsicFamily::Masked) {
    accessMasked(*this, intrinsic, header.type != kVoid, arguments, out);
    return;
  }
  if (isBulkIntrinsic(intrinsic)) {
    if (require(arguments[2][0], Need::Size) != 0) {
      callLibrary(familyOf(intrinsic) == IntrinsicFamily::Fill ? "memset"
                  : intrinsic == Intrinsic::Memmove            ? "memmove"
                                                               : "memcpy",
                  kVoid, arguments, out);
    }
    return;
  }
  switch (intrinsic) {
    case Intrinsic::LoadRelative: {
      const uint64_t base = address(arguments[0]);
      const uint64_t offset = signExtend(require(arguments[1][0], Need::Address), arguments[1][0].bits.width());
      out.push_back(number(header.type, base + signExtend(readNumber(base + offset, kI32, Need::Address), 32)));
      break;
    }
    case Intrinsic::LifetimeStart:
    case Intrinsic::LifetimeEnd:
      markLifetime(arguments.back()[0], intrinsic == Intrinsic::LifetimeStart);
      break;
    case Intrinsic::Assume:
      if (require(arguments[0][0], Need::Assumption) == 0) {
        failUndefined("an assumption is false");
      }
      break;
    case Intrinsic::Trap:
    case Intrinsic::DebugTrap:
    case Intrinsic::UbsanTrap:
      throw Stop{Ending::Trapped, "the program traps"};
    case Intrinsic::VaStart:
      startVariadic(address(arguments[0]));
      break;
    case Intrinsic::VaCopy:
      copyVariadic(address(arguments[0]), address(arguments[1]));
      break;
    case Intrinsic::StackSave:
      out.push_back(number(header.type, memory.stackDepth()));
      break;
    case Intrinsic::StackRestore:
      memory.popStack(std::max(static_cast<size_t>(address(arguments[0]) & UINT32_MAX), frames_.back().stackDepth));
      break;
    case Intrinsic::ObjectSize:
      out.push_back(number(header.type, objectSize(*this, arguments)));
      break;
    case Intrinsic::IsConstant:
      out.push_back(number(header.type, choices.pick(Choice::IsConstant, 2)));
      break;
    case Intrinsic::TypeIdFor:
      out.push_back(number(header.type, typeNumberOf(address(arguments[0]))));
      break;
    case Intrinsic::GetRounding:
      out.push_back(number(header.type, 1));
      break;
    default:
      // A hint passes its operand on; a question about the machine gets zero.
      if (!arguments.empty() && arguments[0].type == header.type) {
        out.assign(arguments[0].first, arguments[0].first + arguments[0].count);
      } else if (header.type != kVoid) {
        out.push_back(number(header.type, 0));
      }
      break;
  }
}

}  // namespace passlens::interpreter
