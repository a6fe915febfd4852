#include "targets/armv7/target.h"

#include <array>

#include "core/support/text.h"
#include "targets/systems/platforms.h"

namespace passlens::arm::armv7 {

namespace {

constexpr auto kRegisters = [] {
  std::array<RegisterInfo, kFirstVector + 16> registers{};
  for (uint32_t number = 0; number < kFirstDouble; ++number) {
    registers[number] = {RegisterUnits{1} << number, number < kFirstSingle ? kGeneralClass : kSingleClass};
  }
  for (uint32_t number = 0; number < 32; ++number) {
    registers[kFirstDouble + number] = {
        number < 16 ? RegisterUnits{3} << (16 + (number * 2)) : RegisterUnits{1} << (32 + number), kDoubleClass};
    registers[kFirstVector + (number / 2)].units |= registers[kFirstDouble + number].units;
    registers[kFirstVector + (number / 2)].registerClass = kVectorClass;
  }
  constexpr const char* kStems[] = {"r", "d", "q", "s"};
  int32_t counts[std::size(kStems)] = {};
  for (RegisterInfo& info : registers) {
    info.stem = kStems[info.registerClass];
    info.number = counts[info.registerClass]++;
  }
  return registers;
}();

// Doubles and vectors start with the upper half of the file, which leaves the lower to the singles.
template <uint32_t Count>
constexpr auto orderFrom(uint32_t first, uint32_t start) {
  std::array<uint8_t, Count> order{};
  for (uint32_t position = 0; position < Count; ++position) {
    order[position] = static_cast<uint8_t>(first + ((start + position) % Count));
  }
  return order;
}

constexpr uint8_t kGeneralOrder[] = {0, 1, 2, 3, 12, 4, 5, 6, 7, 8, 9, 10, 11};
constexpr auto kSingleOrder = orderFrom<32>(kFirstSingle, 0);
constexpr auto kDoubleOrder = orderFrom<32>(kFirstDouble, 16);
constexpr auto kVectorOrder = orderFrom<16>(kFirstVector, 8);
constexpr RegisterClass kClasses[] = {{kGeneralOrder, 4}, {kDoubleOrder, 8}, {kVectorOrder, 16}, {kSingleOrder, 4}};
constexpr auto kLowerDoubleOrder = orderFrom<16>(kFirstDouble, 0);
constexpr RegisterClass kLowerClasses[] = {{kGeneralOrder, 4}, {kLowerDoubleOrder, 8}, {{}, 16}, {kSingleOrder, 4}};

#define PASSLENS_ROW(name, wide, narrow, roles, flags, help) {narrow, roles, flags, help},
constexpr OpcodeInfo kOpcodes[] = {PASSLENS_ARM_OPCODES(PASSLENS_ROW)};
#undef PASSLENS_ROW

constexpr std::string_view kDataLayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";

bool isArm32(std::string_view triple) {
  return (triple.starts_with("arm") && !triple.starts_with("arm64")) || triple.starts_with("thumb");
}

// Earlier processors lack some of our instructions, and the microcontrollers run only Thumb's.
bool runsOn(std::string_view triple) {
  const std::string_view architecture = takeUntil(triple, '-');
  return (architecture == "arm" || architecture.starts_with("armv7") || architecture.starts_with("armv8") ||
          architecture.starts_with("armv9")) &&
         architecture.find('m', 3) == std::string_view::npos;
}

// Apple's aligns no argument to eight bytes.
bool sharesVariadicList(std::string_view triple) {
  return !isAppleTriple(triple);
}

template <Abi Which>
const Target& instance() {
  static const Armv7Target target(Which, {.features = kAllFeatures});
  return target;
}

}  // namespace

Armv7Target::Armv7Target(Abi theAbi, const Cpu& processor) : ArmTarget(theAbi, processor) {
  barredClasses = (cpu.has(kDoublePrecision) ? 0 : 1U << kDoubleClass) | (cpu.has(kFloatUnit) ? 0 : 1U << kSingleClass);
  basePointer = Register(6);
  mostArgumentAlignment = 8;
  registers = kRegisters;
  classes = cpu.has(kUpperDoubles) ? kClasses : kLowerClasses;
  opcodes = kOpcodes;
  // r4 to r11, and d8 to d15.
  calleeSaved = 0x0000ffff00000ff0;
  stackPointer = kStack;
  framePointer = kFrame;
  scratch = kLink;
  tailCallTarget = Register(12);
  exceptionRegisters[0] = Register(0);
  exceptionRegisters[1] = Register(1);
  wordBytes = 4;
  stackAlignment = 8;
  dialect = {.comment = "@", .typePrefix = '%', .usesEhabi = true};
}

// A list that names a floating-point unit has only what it names. Our code cannot run on a microcontroller anyway, as a
// warning says, so the lack of doubles there is no further reason to refuse it.
Cpu Armv7Target::readCpu(const CpuRequest& request) const {
  // r7 to r10.
  constexpr RegisterUnits kDispensable = 0x780;
  constexpr std::string_view kCpusWithoutNeon =
      "cortex-r4,cortex-r4f,cortex-r5,cortex-r7,cortex-r8,arm1136jf-s,arm1176jzf-s,arm1156t2f-s,mpcore";
  const auto isOn = [&](std::string_view feature) { return request.says(feature).value_or(false); };
  const bool isWhole =
      request.features.find("+vfp") == std::string_view::npos && !isListed(kCpusWithoutNeon, request.name);
  const bool isMicrocontroller =
      request.name.starts_with("cortex-m") || request.features.find("-m,") != std::string_view::npos;
  Cpu named = cpu;
  named.set(kFloatUnit, isMicrocontroller || (!isOn("soft-float") && request.says("fpregs").value_or(true)));
  named.set(kDoublePrecision, isMicrocontroller || (named.has(kFloatUnit) && request.says("fp64").value_or(true)));
  named.set(kUpperDoubles,
            request.says("d32").value_or(isWhole || isOn("neon") || isOn("vfp3") || isOn("vfp4")) && !isOn("d16"));
  named.set(kNeon, named.has(kUpperDoubles) && named.has(kFloatUnit) && request.says("neon").value_or(isWhole));
  named.set(kVfp3,
            named.has(kNeon) ||
                request.says("vfp3d16sp").value_or(request.says("vfp3d16").value_or(!isOn("vfp2") || isOn("vfp3"))));
  named.set(kUnalignedAccess, !isOn("strict-align"));
  named.reserved = request.reservedRegisters("r", kDispensable);
  return named;
}

// Eight bits, rotated by an even distance.
bool Armv7Target::isArithmeticImmediate(uint64_t value) const {
  for (int distance = 0; distance < 32; distance += 2) {
    if (std::rotl(static_cast<uint32_t>(value), distance) < 0x100) {
      return true;
    }
  }
  return false;
}

bool Armv7Target::fitsOffset(uint16_t opcode, uint32_t size, int64_t offset) const {
  const int64_t distance = offset < 0 ? -offset : offset;
  if (opcode == kVLoad || opcode == kVStore) {
    return offset == 0;
  }
  if (opcode == kFLoad || opcode == kFStore) {
    return distance < 0x400 && distance % 4 == 0;
  }
  return distance < (size == 2 || opcode == kLoadSigned ? 0x100 : 0x1000);
}

bool Armv7Target::fitsIndex(uint16_t opcode, uint32_t size, uint32_t shift) const {
  return opcode == kLoadSigned ? shift == 0 : (opcode == kLoad || opcode == kStore) && (size != 2 || shift == 0);
}

TargetInfo describeHardFloatTarget() {
  return {"armv7",
          "32-bit ARM with VFPv3 and NEON, floats passed in their registers",
          "armv7-unknown-linux-gnueabihf",
          kDataLayout,
          [](std::string_view triple) { return isArm32(triple) && triple.ends_with("hf"); },
          6,
          instance<Abi::HardFloat>,
          runsOn,
          sharesVariadicList};
}

TargetInfo describeSoftFloatTarget() {
  return {"armv7-soft",
          "32-bit ARM with no floating-point unit",
          "armv7-unknown-linux-gnueabi",
          kDataLayout,
          [](std::string_view triple) { return isArm32(triple) && !triple.ends_with("hf"); },
          6,
          instance<Abi::SoftFloat>,
          runsOn,
          sharesVariadicList};
}

}  // namespace passlens::arm::armv7
