#include "targets/armv7/target.h"

#include <array>

#include "core/support/text.h"
#include "targets/armv7/c_abi.h"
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
  registers[kStack.index].stem = "sp";
  registers[kLink.index].stem = "lr";
  registers[kStack.index].number = registers[kLink.index].number = -1;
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
  static const Armv7Target target(Which, {.features = kBaselineFeatures});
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
  // r0 to r3, and d0 to d7.
  argumentUnits = isHardFloat() ? 0xffff000f : 0xf;
  linkRegister = kLink;
  stackPointer = kStack;
  framePointer = kFrame;
  scratch = kLink;
  tailCallTarget = Register(12);
  exceptionRegisters[0] = Register(0);
  exceptionRegisters[1] = Register(1);
  wordBytes = 4;
  stackAlignment = 8;
  dialect = {.comment = "@", .typePrefix = '%', .usesEhabi = true};
  intrinsics = isHardFloat() ? &kIntrinsics : nullptr;
  assemblySyntax = &inlineAssemblySyntax();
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
  static constexpr CpuChoice kCpus[] = {{"generic", "VFPv3 and NEON"},
                                        {"cortex-a15", "With division and fused multiply-add"}};
  return {.name = "armv7",
          .help = "32-bit ARM with VFPv3 and NEON, floats passed in their registers",
          .triple = kHardTriple,
          .dataLayout = kDataLayout,
          .matchesTriple = [](std::string_view triple) { return isArm32(triple) && triple.ends_with("hf"); },
          .minimumRegisters = 6,
          .target = instance<Abi::HardFloat>,
          .runsOn = runsOn,
          .sharesVariadicList = sharesVariadicList,
          .cpus = kCpus,
          .checkCpu = checkCpu,
          .intrinsicPrefix = "llvm.arm."};
}

TargetInfo describeSoftFloatTarget() {
  static constexpr CpuChoice kCpus[] = {{"generic", "ARMv7-A"}, {"cortex-a15", "With division"}};
  return {.name = "armv7-soft",
          .help = "32-bit ARM with no floating-point unit",
          .triple = kSoftTriple,
          .dataLayout = kDataLayout,
          .matchesTriple = [](std::string_view triple) { return isArm32(triple) && !triple.ends_with("hf"); },
          .minimumRegisters = 6,
          .target = instance<Abi::SoftFloat>,
          .runsOn = runsOn,
          .sharesVariadicList = sharesVariadicList,
          .cpus = kCpus,
          .checkCpu = checkCpu};
}

}  // namespace passlens::arm::armv7
