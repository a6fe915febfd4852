// Values as numbers and as bytes. Types and constants nest only as deep as the reader allows.
#include <algorithm>

#include "core/interpret/machine/machine.h"
#include "core/interpret/machine/watcher.h"
#include "core/text/print/printer.h"

namespace passlens::interpreter {
namespace {

constexpr uint64_t kMostScalars = 1U << 20;
constexpr uint32_t kWidestInteger = 1U << 16;

// A number from the cells' values, or with a shift of 8 from their masks.
WideInteger gather(std::span<const Cell> cells, uint32_t shift, uint32_t lowBit, uint32_t bits) {
  const auto count = static_cast<uint32_t>(cells.size());
  const auto word = [&](uint32_t first) {
    uint64_t value = 0;
    for (uint32_t index = std::min(count, first + 8); index-- > first;) {
      value = (value << 8) | ((cells[index] >> shift) & 0xffU);
    }
    return value;
  };
  if (count <= 8) {
    return {bits, word(0) >> lowBit};
  }
  SmallVector<uint64_t> words;
  for (uint32_t first = 0; first < count; first += 8) {
    words.push_back(word(first));
  }
  return WideInteger::fromWords(count * 8, words).extract(lowBit, bits);
}

// The reverse, into cells that start as zeros. The step is 8 where the number starts and ends with a byte, or else 1.
void scatter(const WideInteger& number, std::span<Cell> cells, uint32_t shift, uint64_t lowBit, uint32_t step) {
  const std::span<const uint64_t> words = number.words();
  for (uint32_t bit = 0; bit < number.width(); bit += step) {
    const uint64_t part = (words[bit / 64] >> (bit % 64)) & lowMask(step);
    cells[static_cast<size_t>((lowBit + bit) / 8)] |= part << (((lowBit + bit) % 8) + shift);
  }
}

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

PartlyDefined Machine::unpack(const Scalar& scalar) const {
  if (scalar.isPoison) {
    return PartlyDefined::unknown(scalar.bits.width());
  }
  return scalar.undefined ? PartlyDefined{scalar.bits, masks_[scalar.undefined]} : PartlyDefined::exactly(scalar.bits);
}

Scalar Machine::pack(const PartlyDefined& value) {
  if (value.isDefined()) {
    return {value.bits};
  }
  const auto matches = [&](uint32_t entry) { return masks_[MaskId(entry)] == value.undefined; };
  const auto make = [&] {
    memory.charge(64 + (value.undefined.width() / 8));
    return masks_.add(value.undefined).index;
  };
  return {.bits = value.bits, .undefined = MaskId(maskIndex_.intern(value.undefined.hash(), matches, make))};
}

uint64_t Machine::requireUndefined(const Scalar& scalar, Need need, uint32_t bits) {
  constexpr const char* kUses[] = {"a branch on ",
                                   "an address depends on ",
                                   "a size depends on ",
                                   "division by ",
                                   "an assumption depends on ",
                                   "the output depends on ",
                                   "a function of the C library needs ",
                                   "the exit status depends on "};
  const WideInteger undefined = unpack(scalar).undefined.truncate(bits);
  if (undefined.isZero()) {
    return scalar.bits.low64();
  }
  if (scalar.isPoison || !choices.defersFreezing()) {
    execution.showsPoison = scalar.isPoison;
    failUndefined(kUses[static_cast<size_t>(need)] +
                  std::string(scalar.isPoison ? "poison" : "an uninitialized value") +
                  (watcher != nullptr ? watcher->explainPoison(scalar.origin) : ""));
  }
  return scalar.bits.low64() | (choices.variation() % 2 == 0 ? undefined.low64() : 0);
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
    return addresses_[global] = memory.allocate(0, entry.alignment, Storage::Code, global.index);
  }
  if (!entry.initializer) {
    const uint64_t own = placeLibraryVariable(global);
    return addresses_[global] = own != 0 ? own : memory.allocate(0, 256, Storage::External, global.index);
  }
  addresses_[global] = memory.allocate(layout.allocationSize(entry.valueType),
                                       std::max<uint64_t>(entry.alignment, layout.preferredAlignment(entry.valueType)),
                                       Storage::Variable, global.index);
  uninitialized_.push_back(global);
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
      out.back().origin = watcher != nullptr ? watcher->objectOrigin(out.back().bits.low64()) : 0;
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
    out.push_back(constants.kind(id) == ConstantKind::Undef
                      ? pack(PartlyDefined::unknown(bitsOf(leaf)))
                      : Scalar{WideInteger(bitsOf(leaf), 0), constants.kind(id) == ConstantKind::Poison});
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

void Machine::initializeVariables() {
  if (watcher != nullptr) {
    watcher->pause();
  }
  while (!uninitialized_.empty()) {
    const GlobalId variable = uninitialized_.back();
    uninitialized_.pop_back();
    initialize(addresses_[variable], module.globals[variable].initializer);
    memory.find(addresses_[variable])->storage =
        module.globals[variable].isConstant ? Storage::Constant : Storage::Variable;
  }
}

void Machine::initialize(uint64_t address, ValueId initializer) {
  ConstantStore& constants = module.constants;
  const TypeId type = constants.type(initializer);
  if (constants.kind(initializer) == ConstantKind::Bytes) {
    writeBytes(address, constants.bytesOf(initializer));
  } else if (constants.isUndefOrPoison(initializer)) {
    const std::span<Cell> cells = memory.access(address, layout.storeSize(type), true);
    std::fill(cells.begin(), cells.end(),
              constants.is(initializer, ConstantKind::Undef) ? kUndefinedByte : kPoisonByte);
  } else if (types.isAggregate(type)) {
    uint64_t index = 0;
    for (const ValueId part : constants.operands(initializer)) {
      initialize(address + layout.partOffset(type, index++), part);
    }
  } else {
    write(address, constant(initializer));
  }
}

// Optimized code copies several fields as one integer, so a poison byte does not spoil the bytes beside it.
Scalar Machine::readUndefined(std::span<const Cell> cells, uint32_t lowBit, uint32_t bits) {
  if (std::all_of(cells.begin(), cells.end(), [](Cell cell) { return cell == kPoisonByte; })) {
    return {WideInteger(bits, 0), true};
  }
  return pack(PartlyDefined::masked(gather(cells, 0, lowBit, bits), gather(cells, 8, lowBit, bits)));
}

void Machine::read(uint64_t address, TypeId type, Scalars& out) {
  if (types.isAggregate(type)) {
    for (uint64_t index = 0; index < types.partCount(type); ++index) {
      read(address + layout.partOffset(type, index), types.part(type, index), out);
    }
    return;
  }
  const std::span<const Cell> cells = memory.access(address, layout.storeSize(type), false);
  const uint32_t bits = bitsOf(types.scalar(type));
  for (uint64_t start = 0; start < uint64_t{types.lanes(type)} * bits; start += bits) {
    const auto first = static_cast<size_t>(start / 8);
    const std::span<const Cell> lane = cells.subspan(first, static_cast<size_t>(((start + bits + 7) / 8) - first));
    const bool isDefined = std::all_of(lane.begin(), lane.end(), [](Cell cell) { return cell <= 0xff; });
    out.push_back(isDefined ? Scalar{gather(lane, 0, start % 8, bits)} : readUndefined(lane, start % 8, bits));
    if (watcher != nullptr) {
      out.back().origin = watcher->storedOrigin(address + first, lane.size());
    }
  }
}

// Lanes that share a byte cannot be poison apart from one another, so in memory a poison one is only undefined.
void Machine::write(uint64_t address, const Datum& value) {
  if (types.isAggregate(value.type)) {
    Datum part{{}, value.first, 0};
    for (uint64_t index = 0; index < types.partCount(value.type); ++index) {
      part = {types.part(value.type, index), part.first + part.count, countOf(types.part(value.type, index))};
      write(address + layout.partOffset(value.type, index), part);
    }
    return;
  }
  const std::span<Cell> cells = memory.access(address, layout.storeSize(value.type), true);
  std::fill(cells.begin(), cells.end(), 0);
  uint64_t start = 0;
  for (const Scalar& lane : value.all()) {
    const uint32_t bits = lane.bits.width();
    const uint32_t step = value.count == 1 || bits % 8 == 0 ? 8 : 1;
    if (lane.isDefined()) {
      scatter(lane.bits, cells, 0, start, step);
    } else if (lane.isPoison && step == 8) {
      std::fill_n(cells.begin() + static_cast<ptrdiff_t>(start / 8), (bits + 7) / 8, kPoisonByte);
    } else {
      const PartlyDefined partly = unpack(lane);
      scatter(partly.bits, cells, 0, start, step);
      scatter(partly.undefined, cells, 8, start, step);
    }
    if (lane.origin != 0 && step == 8) {
      watcher->storeOrigin(address + (start / 8), (bits + 7) / 8, lane.origin);
    }
    start += bits;
  }
}

uint64_t Machine::readNumber(uint64_t address, TypeId type, Need need) {
  Scalars scalars;
  read(address, type, scalars);
  return require(scalars[0], need);
}

void Machine::writeNumber(uint64_t address, TypeId type, uint64_t value) {
  const Scalar scalar = number(type, value);
  write(address, {type, &scalar, 1});
}

void Machine::copy(uint64_t to, uint64_t from, uint64_t bytes) {
  const std::span<const Cell> source = memory.access(from, bytes, false);
  const std::vector<Origin> origins = watcher != nullptr ? watcher->storedOrigins(from, bytes) : std::vector<Origin>();
  const std::span<Cell> destination = memory.access(to, bytes, true);
  spend(bytes / 64);
  if (bytes != 0) {
    std::memmove(destination.data(), source.data(), source.size_bytes());
  }
  for (size_t offset = 0; offset < origins.size(); ++offset) {
    watcher->storeOrigin(to + offset, 1, origins[offset]);
  }
}

char Machine::readByte(uint64_t address, Need need) {
  const Cell cell = memory.access(address, 1, false)[0];
  return static_cast<char>(cell <= 0xff ? cell : readNumber(address, kI8, need));
}

std::string Machine::readString(uint64_t address, Need need, uint64_t limit) {
  std::string text;
  while (text.size() < limit) {
    const char letter = readByte(address + text.size(), need);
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
