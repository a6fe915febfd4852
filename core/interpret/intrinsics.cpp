// The intrinsics that do more than compute lane by lane, and variadic arguments.
#include <algorithm>

#include "core/interpret/machine.h"

namespace passlens::interpreter {
namespace {

// Every `va_list` says that the registers are used up, so that the arguments all come from one area in memory.
struct ListShape {
  uint32_t bytes;
  uint32_t cursorOffset;
};

ListShape listShape(const Machine& machine) {
  if (machine.layout.pointerBits() < 64) {
    return {4, 0};
  }
  return machine.module.triple.starts_with("aarch64") || machine.module.triple.starts_with("arm64") ? ListShape{32, 0}
                                                                                                    : ListShape{24, 8};
}

void accessMasked(Machine& machine, Intrinsic intrinsic, bool isLoad, Data arguments, Scalars& out) {
  const Datum& address = arguments[isLoad ? 0 : 1];
  const Datum& values = arguments[isLoad ? 2 : 0];
  const TypeId element = machine.types.scalar(values.type);
  uint32_t packed = 0;
  for (uint32_t lane = 0; lane < values.count; ++lane) {
    if (arguments[isLoad ? 1 : 2][lane].bits.isZero()) {
      out.insert(out.end(), isLoad ? 1 : 0, values[lane]);
      continue;
    }
    const uint64_t place = machine.types.isVector(address.type)       ? 0
                           : intrinsic >= Intrinsic::MaskedExpandLoad ? packed++
                                                                      : lane;
    const uint64_t at = Datum{kPointer, &address[lane], 1}.number() + (place * machine.layout.storeSize(element));
    if (isLoad) {
      machine.read(at, element, out);
    } else {
      machine.write(at, {element, &values[lane], 1});
    }
  }
}

}  // namespace

uint64_t Machine::placeVariadic(uint64_t cursor, TypeId type) const {
  const uint32_t slot = layout.pointerBits() / 8;
  return alignUp(cursor, std::clamp(layout.alignment(type), slot, slot * 2));
}

void Machine::startVariadic(uint64_t list) {
  const ListShape shape = listShape(*this);
  writeBytes(list, std::string(shape.bytes, '\0'));
  if (shape.cursorOffset != 0) {
    writeNumber(list, kI64, pairKey(176, 48));
  }
  writeNumber(list + shape.cursorOffset, kPointer, frames_.back().variadicArea);
}

uint64_t Machine::nextVariadic(uint64_t list, TypeId type) {
  const uint64_t cursor = list + listShape(*this).cursorOffset;
  const uint64_t address = placeVariadic(readNumber(cursor, kPointer), type);
  writeNumber(cursor, kPointer, alignUp(address + layout.allocationSize(type), layout.pointerBits() / 8));
  return address;
}

void Machine::callIntrinsic(const Instruction& header, Data arguments, Scalars& out) {
  const auto intrinsic = static_cast<Intrinsic>(header.variant);
  if (std::optional<Instruction> step = reductionStep(intrinsic)) {
    step->type = header.type;
    out.push_back(arguments[0][0]);
    for (const Scalar& lane : arguments.back().all().subspan(arguments.size() == 1 ? 1 : 0)) {
      const Scalar sofar = out.back();
      const Datum both[] = {{header.type, &sofar, 1}, {header.type, &lane, 1}};
      out.pop_back();
      evaluate(*step, both, out);
    }
    return;
  }
  if (intrinsic < Intrinsic::MaskedLoad || intrinsic == Intrinsic::PointerMask) {
    evaluate(header, arguments, out);
    return;
  }
  if (intrinsic <= Intrinsic::MaskedCompressStore) {
    accessMasked(*this, intrinsic, header.type != kVoid, arguments, out);
    return;
  }
  if (intrinsic <= Intrinsic::MemsetInline) {
    if (arguments[2].number() != 0) {
      callLibrary(intrinsic >= Intrinsic::Memset    ? "memset"
                  : intrinsic == Intrinsic::Memmove ? "memmove"
                                                    : "memcpy",
                  kVoid, arguments, out);
    }
    return;
  }
  switch (intrinsic) {
    case Intrinsic::LoadRelative: {
      const uint64_t distance = readNumber(arguments[0].number() + arguments[1][0].bits.signedLow64(), kI32);
      out.push_back(number(header.type, arguments[0].number() + signExtend(distance, 32)));
      break;
    }
    case Intrinsic::Assume:
      if (arguments[0].number() == 0) {
        failUndefined("an assumption is false");
      }
      break;
    case Intrinsic::Trap:
    case Intrinsic::DebugTrap:
    case Intrinsic::UbsanTrap:
      throw Stop{Ending::Trapped, "the program traps"};
    case Intrinsic::VaStart:
      startVariadic(arguments[0].number());
      break;
    case Intrinsic::VaCopy:
      copy(arguments[0].number(), arguments[1].number(), listShape(*this).bytes);
      break;
    case Intrinsic::StackSave:
      out.push_back(number(header.type, memory.stackDepth()));
      break;
    case Intrinsic::StackRestore:
      memory.popStack(std::max(static_cast<size_t>(arguments[0].number() & UINT32_MAX), frames_.back().stackDepth));
      break;
    case Intrinsic::ObjectSize:
      out.push_back({WideInteger::fromSigned(bitsOf(header.type), arguments[1].number() == 0 ? -1 : 0)});
      break;
    case Intrinsic::GetRounding:
      out.push_back(number(header.type, 1));
      break;
    default:
      // A hint passes its operand on; a question about the machine gets zero.
      if (!arguments.empty() && arguments[0].type == header.type && intrinsic != Intrinsic::IsConstant) {
        out.assign(arguments[0].first, arguments[0].first + arguments[0].count);
      } else if (header.type != kVoid) {
        out.push_back(number(header.type, 0));
      }
      break;
  }
}

}  // namespace passlens::interpreter
