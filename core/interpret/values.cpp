// Values as numbers and as bytes. Types and constants nest only as deep as the reader allows.
#include <algorithm>

#include "core/interpret/machine.h"
#include "core/text/printer.h"

namespace passlens::interpreter {
namespace {

constexpr uint64_t kMostScalars = 1U << 20;
constexpr uint32_t kWidestInteger = 1U << 16;

}  // namespace

uint32_t Machine::countOf(TypeId type) {
  if (counts_.lookup(type) != 0) {
    return counts_[type] - 1;
  }
  uint64_t count = type == kVoid || type == kMetadata || type == kToken ? 0 : 1;
  if (types.isStruct(type)) {
    count = 0;
    for (const TypeId member : types.members(type)) {
      count += countOf(member);
    }
  } else if (types.isAggregate(type) || types.isVector(type)) {
    count = std::min(types.partCount(type), kMostScalars + 1) *
            std::max(countOf(types.element(type)), types.partCount(type) > kMostScalars ? 1U : 0U);
  }
  if (count > kMostScalars || types.bits(type) > kWidestInteger || (count != 0 && !layout.hasFixedSize(type))) {
    throw Stop{Ending::Unsupported, "a value of type " + printType(module, type) + " cannot be interpreted"};
  }
  counts_.grownTo(type) = static_cast<uint32_t>(count) + 1;
  return static_cast<uint32_t>(count);
}

void Machine::appendLeafTypes(TypeId type, std::vector<TypeId>& leaves) {
  if (!types.isAggregate(type) || countOf(type) == 0) {
    leaves.insert(leaves.end(), countOf(type), types.scalar(type));
    return;
  }
  for (uint64_t index = 0; index < types.partCount(type); ++index) {
    appendLeafTypes(types.part(type, index), leaves);
  }
}

// A global gets its place when it is first named, and its first value before the instruction that names it runs.
uint64_t Machine::addressOf(GlobalId global) {
  for (uint32_t hops = 0; module.globals[global].kind == GlobalKind::Alias &&
                          module.asGlobal(module.globals[global].initializer) && hops < addresses_.size();
       ++hops) {
    global = module.asGlobal(module.globals[global].initializer);
  }
  const Global& entry = module.globals[global];
  if (addresses_[global] != 0 || (entry.linkage == Linkage::ExternalWeak && module.isDeclaration(global))) {
    return addresses_[global];
  }
  if (entry.kind == GlobalKind::Alias || entry.kind == GlobalKind::IFunc) {
    throw Stop{Ending::Unsupported,
               printGlobalName(module, global) + " is not an alias of a plain global, so it cannot be interpreted"};
  }
  if (entry.kind == GlobalKind::Function) {
    return addresses_[global] = memory.allocate(0, entry.alignment, Storage::Code, global);
  }
  const bool isStream = !entry.initializer && (module.name(global) == "stdout" || module.name(global) == "stderr");
  if (!entry.initializer && !isStream) {
    return addresses_[global] = memory.allocate(0, 256, Storage::External, global);
  }
  addresses_[global] = memory.allocate(layout.allocationSize(entry.valueType),
                                       std::max<uint64_t>(entry.alignment, layout.preferredAlignment(entry.valueType)),
                                       Storage::Variable, global);
  if (!isStream) {
    uninitialized_.push_back(global);
  }
  return addresses_[global];
}

void Machine::appendConstant(ValueId id, Scalars& out) {
  ConstantStore& constants = module.constants;
  const TypeId type = constants.type(id);
  switch (constants.kind(id)) {
    case ConstantKind::Integer:
    case ConstantKind::Float:
      out.push_back({constants.bits(id)});
      return;
    case ConstantKind::Global:
      out.push_back(number(type, addressOf(constants.globalOf(id))));
      return;
    case ConstantKind::BlockAddress:
      out.push_back(number(type, addressOf(constants.globalOf(id)) + constants.blockSerialOf(id)));
      return;
    case ConstantKind::Aggregate:
    case ConstantKind::Bytes:
      for (uint64_t index = 0; index < types.partCount(type); ++index) {
        appendConstant(constants.part(id, index), out);
      }
      return;
    case ConstantKind::DsoLocalEquivalent:
    case ConstantKind::NoCfi:
    case ConstantKind::PointerAuthentication:
      appendConstant(constants.operands(id)[0], out);
      return;
    case ConstantKind::Expression: {
      SmallVector<Datum> operands;
      for (const ValueId operand : constants.operands(id)) {
        operands.push_back(constant(operand));
      }
      const CompositeConstant& contents = constants.contents(id);
      evaluate({.opcode = contents.opcode, .flags = contents.flags, .type = type, .detail = contents.sourceType.index},
               operands, out);
      return;
    }
    default:
      break;
  }
  std::vector<TypeId> leaves;
  appendLeafTypes(type, leaves);
  for (const TypeId leaf : leaves) {
    out.push_back({WideInteger(bitsOf(leaf), 0), constants.kind(id) == ConstantKind::Poison});
  }
}

Datum Machine::constant(ValueId id) {
  const uint32_t index = constantIndex(id);
  const TypeId type = module.constants.type(id);
  if (index >= constants_.size() || constants_[index].empty()) {
    Scalars scalars;
    memory.charge(uint64_t{countOf(type)} * 24);
    appendConstant(id, scalars);
    constants_.resize(module.constants.size());
    constants_[index] = std::move(scalars);
  }
  return {type, constants_[index].data(), static_cast<uint32_t>(constants_[index].size())};
}

void Machine::initialize(uint64_t address, ValueId initializer) {
  ConstantStore& constants = module.constants;
  const TypeId type = constants.type(initializer);
  if (constants.kind(initializer) == ConstantKind::Bytes) {
    writeBytes(address, constants.bytesOf(initializer));
  } else if (types.isAggregate(type)) {
    uint64_t index = 0;
    for (const ValueId part : constants.operands(initializer)) {
      initialize(address + layout.partOffset(type, index++), part);
    }
  } else {
    write(address, constant(initializer));
  }
}

void Machine::read(uint64_t address, TypeId type, Scalars& out) {
  if (types.isAggregate(type)) {
    for (uint64_t index = 0; index < types.partCount(type); ++index) {
      read(address + layout.partOffset(type, index), types.part(type, index), out);
    }
    return;
  }
  const std::span<const uint16_t> cells = memory.access(address, layout.storeSize(type), false);
  const uint32_t bits = bitsOf(types.scalar(type));
  for (uint64_t start = 0; start < uint64_t{types.lanes(type)} * bits; start += bits) {
    const auto first = static_cast<size_t>(start / 8);
    const auto count = static_cast<uint32_t>(((start + bits + 7) / 8) - first);
    SmallVector<uint64_t> words((count + 7) / 8, 0);
    uint16_t seen = 0;
    for (uint32_t index = 0; index < count; ++index) {
      words[index / 8] |= uint64_t{cells[first + index] & 0xffU} << (index % 8 * 8);
      seen |= cells[first + index];
    }
    out.push_back({start % 8 == 0 ? WideInteger::fromWords(bits, words)
                                  : WideInteger::fromWords(count * 8, words).extract(start % 8, bits),
                   seen >= kPoisonByte});
  }
}

// Lanes that share a byte cannot be poison apart from one another, so in memory none of them is.
void Machine::write(uint64_t address, const Datum& value) {
  if (types.isAggregate(value.type)) {
    Datum part{{}, value.first, 0};
    for (uint64_t index = 0; index < types.partCount(value.type); ++index) {
      part = {types.part(value.type, index), part.first + part.count, countOf(types.part(value.type, index))};
      write(address + layout.partOffset(value.type, index), part);
    }
    return;
  }
  const std::span<uint16_t> cells = memory.access(address, layout.storeSize(value.type), true);
  std::fill(cells.begin(), cells.end(), 0);
  uint64_t start = 0;
  for (const Scalar& lane : value.all()) {
    const uint32_t bits = lane.bits.width();
    const uint32_t step = value.count == 1 || bits % 8 == 0 ? 8 : 1;
    for (uint32_t bit = 0; bit < bits; bit += step) {
      const uint64_t part = (lane.bits.words()[bit / 64] >> (bit % 64)) & lowMask(step);
      cells[static_cast<size_t>((start + bit) / 8)] |=
          (part << ((start + bit) % 8)) | (lane.isPoison && step == 8 ? kPoisonByte : 0);
    }
    start += bits;
  }
}

uint64_t Machine::readNumber(uint64_t address, TypeId type) {
  Scalars scalars;
  read(address, type, scalars);
  return Datum{type, scalars.data(), 1}.number();
}

void Machine::writeNumber(uint64_t address, TypeId type, uint64_t value) {
  const Scalar scalar = number(type, value);
  write(address, {type, &scalar, 1});
}

void Machine::copy(uint64_t to, uint64_t from, uint64_t bytes) {
  const std::span<const uint16_t> source = memory.access(from, bytes, false);
  const std::span<uint16_t> destination = memory.access(to, bytes, true);
  spend(bytes / 64);
  if (bytes != 0) {
    std::memmove(destination.data(), source.data(), source.size_bytes());
  }
}

std::string Machine::readString(uint64_t address, uint64_t limit) {
  std::string text;
  while (text.size() < limit) {
    const auto letter = static_cast<char>(memory.access(address + text.size(), 1, false)[0]);
    if (letter == 0) {
      break;
    }
    text += letter;
  }
  spend(text.size() / 4);
  return text;
}

void Machine::writeBytes(uint64_t address, std::string_view bytes) {
  std::transform(bytes.begin(), bytes.end(), memory.access(address, bytes.size(), true).begin(),
                 [](char byte) { return static_cast<uint8_t>(byte); });
}

}  // namespace passlens::interpreter
