// Variadic arguments. A front end turns `va_arg` into loads from its platform's `va_list`, so that list, and the memory
// behind it, must be laid out as on the platform that the module names.
#include <algorithm>

#include "core/interpret/machine/machine.h"

namespace passlens::interpreter {
namespace {

const VariadicLayout& requireLayout(const Module& module, uint32_t convention) {
  const VariadicLayout* platform = module.platform.variadicLayoutOf(convention);
  if (platform == nullptr) {
    throw Stop{Ending::Unsupported, "the va_list of '" + module.triple + "' cannot be interpreted"};
  }
  return *platform;
}

// Moves the cursor past an argument in memory, and gives its place.
uint64_t place(const VariadicLayout& platform, uint64_t& cursor, uint64_t bytes, uint64_t alignment) {
  const bool isApart = bytes > platform.widestArgument;
  const uint64_t start = alignUp(cursor, isApart || alignment < platform.leastAlignment
                                             ? platform.slot
                                             : std::clamp<uint64_t>(alignment, platform.slot, platform.mostAlignment));
  cursor = start + (isApart ? platform.slot : alignUp(bytes, platform.slot));
  return start;
}

constexpr uint32_t kSavedIntegerBytes = 48;
constexpr uint32_t kSavedBytes = 176;

// Takes x86-64's next registers for a value, and gives its offset among those saved; nothing if it goes on the stack.
std::optional<uint32_t> takeRegisters(const Machine& machine, TypeId type, bool isNamed, VariadicArea& area) {
  const uint64_t size = machine.layout.storeSize(type);
  const bool isInteger = machine.types.isInteger(type) || machine.types.isPointer(type);
  const bool isVector = machine.types.isVector(type);
  if (machine.types.isAggregate(type) || type == kX86Fp80 || (size > 16 && !(isVector && isNamed))) {
    return std::nullopt;
  }
  uint32_t& offset = isInteger ? area.integerOffset : area.floatOffset;
  const uint32_t end = offset + (isInteger && size <= 8 ? 8 : 16);
  return end <= (isInteger ? kSavedIntegerBytes : kSavedBytes) ? std::optional(std::exchange(offset, end))
                                                               : std::nullopt;
}

}  // namespace

// A function whose platform we do not know may still run, as long as it leaves its list alone.
VariadicArea Machine::passVariadic(const Function& callee, Data arguments, const Function& caller, ValueId call) {
  const VariadicLayout* platform = module.platform.variadicLayoutOf(callee.global().callingConvention);
  if (platform == nullptr) {
    return {};
  }
  struct Placed {
    uint32_t index;
    bool isInRegisters;
    uint64_t offset;
    uint64_t bytes;
    bool isByValue;
  };
  std::vector<Placed> placed;
  VariadicArea area{.floatOffset = kSavedIntegerBytes};
  VariadicArea taken = area;
  uint64_t end = 0;
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    const auto attribute = [&](Attribute kind) {
      return call ? caller.callArgumentAttribute(call, index, kind) : nullptr;
    };
    const AttributeEntry* byValue = !platform->holdsByValue ? nullptr : attribute(Attribute::ByVal);
    const TypeId type = byValue != nullptr ? byValue->type : arguments[index].type;
    const bool isNamed = index < callee.argumentCount();
    const std::optional<uint32_t> saved = platform->list == ListKind::OffsetsThenPointers && byValue == nullptr
                                              ? takeRegisters(*this, type, isNamed, taken)
                                              : std::nullopt;
    if (isNamed) {
      area = taken;
    } else if (saved) {
      placed.push_back({index, true, *saved, 0, false});
    } else {
      const AttributeEntry* stated = attribute(byValue != nullptr ? Attribute::Align : Attribute::AlignStack);
      const uint64_t bytes = layout.allocationSize(type);
      const uint64_t offset = place(*platform, end, bytes, stated != nullptr ? stated->number : layout.alignment(type));
      placed.push_back({index, false, offset, bytes, byValue != nullptr});
    }
  }
  area.stack = memory.allocate(end, VariadicLayout::kAnyAlignment, Storage::Stack, callee.global().line);
  if (platform->list == ListKind::OffsetsThenPointers) {
    area.registers = memory.allocate(kSavedBytes, 16, Storage::Stack, callee.global().line);
  }
  for (const auto& [index, isInRegisters, offset, bytes, isByValue] : placed) {
    uint64_t at = (isInRegisters ? area.registers : area.stack) + offset;
    if (bytes > platform->widestArgument) {
      const uint64_t apart =
          memory.allocate(bytes, VariadicLayout::kAnyAlignment, Storage::Stack, callee.global().line);
      writeNumber(at, kPointer, apart);
      at = apart;
    }
    if (isByValue) {
      copy(at, address(arguments[index]), bytes);
    } else {
      write(at, arguments[index]);
    }
  }
  return area;
}

void Machine::startVariadic(uint64_t list) {
  const Frame& frame = frames_.back();
  const VariadicArea& area = frame.variadicArea;
  const ListKind kind = requireLayout(module, frame.function->global().callingConvention).list;
  if (kind == ListKind::PointerThenZeros) {
    writeBytes(list, std::string(32, '\0'));
  }
  if (kind == ListKind::OffsetsThenPointers) {
    writeNumber(list, kI64, pairKey(area.floatOffset, area.integerOffset));
    writeNumber(list + 8 + layout.storeSize(kPointer), kPointer, area.registers);
  }
  writeNumber(list + (kind == ListKind::OffsetsThenPointers ? 8 : 0), kPointer, area.stack);
}

void Machine::copyVariadic(uint64_t to, uint64_t from) {
  const ListKind kind = requireLayout(module, frames_.back().function->global().callingConvention).list;
  const uint64_t pointer = layout.storeSize(kPointer);
  copy(to, from, kind == ListKind::Pointer ? pointer : kind == ListKind::PointerThenZeros ? 32 : 8 + (2 * pointer));
}

// A list that is one pointer is passed as that, and any other by its address.
uint64_t Machine::receiveVariadic(uint64_t argument) {
  if (frames_.empty()) {
    failUndefined("a function that takes a va_list has no caller");
  }
  if (requireLayout(module, frames_.back().function->global().callingConvention).list != ListKind::Pointer) {
    return argument;
  }
  const uint64_t list = memory.allocate(layout.storeSize(kPointer), 8, Storage::Stack, kNoSite);
  writeNumber(list, kPointer, argument);
  return list;
}

uint64_t Machine::nextVariadic(uint64_t list, TypeId type) {
  const VariadicLayout& platform = requireLayout(module, frames_.back().function->global().callingConvention);
  uint64_t cursor = list;
  if (platform.list == ListKind::OffsetsThenPointers) {
    const uint64_t offsets = readNumber(list, kI64, Need::Address);
    VariadicArea area{.integerOffset = static_cast<uint32_t>(offsets),
                      .floatOffset = static_cast<uint32_t>(offsets >> 32)};
    cursor += 8;
    if (const std::optional<uint32_t> saved = takeRegisters(*this, type, false, area)) {
      writeNumber(list, kI64, pairKey(area.floatOffset, area.integerOffset));
      return readNumber(cursor + layout.storeSize(kPointer), kPointer, Need::Address) + *saved;
    }
  }
  uint64_t next = readNumber(cursor, kPointer, Need::Address);
  const uint64_t at = place(platform, next, layout.allocationSize(type), layout.alignment(type));
  writeNumber(cursor, kPointer, next);
  return layout.allocationSize(type) > platform.widestArgument ? readNumber(at, kPointer, Need::Address) : at;
}

}  // namespace passlens::interpreter
