#include "targets/aarch64/target.h"

#include <array>

#include "targets/aarch64/c_abi.h"
#include "targets/systems/platforms.h"

namespace passlens::arm::aarch64 {

namespace {

// The last is the zero register.
constexpr auto kRegisters = [] {
  std::array<RegisterInfo, kFirstVector + 33> registers{};
  for (int32_t number = 0; number < 32; ++number) {
    registers[number] = {RegisterUnits{1} << number, kGeneralClass, "x", number};
    registers[kFirstDouble + number] = {RegisterUnits{1} << (32 + number), kDoubleClass, "d", number};
    registers[kFirstVector + number] = {RegisterUnits{1} << (32 + number), kVectorClass, "q", number};
  }
  registers[kStack.index].stem = "sp";
  registers[kStack.index].number = -1;
  return registers;
}();

// x16 and x17 are scratch, and x18 belongs to the platform.
constexpr uint8_t kGeneralOrder[] = {8, 9, 10, 11, 12, 13, 14, 15, 0,  1,  2,  3,  4, 5,
                                     6, 7, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29};

constexpr auto simdOrder(uint32_t first) {
  std::array<uint8_t, 32> order{};
  for (uint32_t number = 0; number < 32; ++number) {
    order[number] = static_cast<uint8_t>(first + number);
  }
  return order;
}

constexpr auto kDoubleOrder = simdOrder(kFirstDouble);
constexpr auto kVectorOrder = simdOrder(kFirstVector);
constexpr RegisterClass kClasses[] = {{kGeneralOrder, 8}, {kDoubleOrder, 8}, {kVectorOrder, 16, true}};

constexpr CpuChoice kCpus[] = {{"generic", "ARMv8.0 with NEON"},
                               {"cortex-a76", "ARMv8.2, with atomic instructions, dot products and half arithmetic"}};

#define PASSLENS_ROW(name, wide, narrow, roles, flags, help) {wide, roles, flags, help},
constexpr OpcodeInfo kOpcodes[] = {PASSLENS_ARM_OPCODES(PASSLENS_ROW)};
#undef PASSLENS_ROW

}  // namespace

AArch64Target::AArch64Target(const Cpu& processor) : ArmTarget(Abi::Aapcs64, processor) {
  barredClasses = cpu.has(kFloatUnit) ? 0 : (1U << kDoubleClass) | (1U << kVectorClass);
  barredClasses |= cpu.has(kNeon) ? 0 : 1U << kVectorClass;
  basePointer = Register(19);
  registers = kRegisters;
  classes = kClasses;
  opcodes = kOpcodes;
  // x19 to x29, and v8 to v15.
  calleeSaved = 0x0000ff003ff80000;
  // x0 to x7, and v0 to v7.
  argumentUnits = 0x000000ff000000ff;
  linkRegister = kLink;
  stackPointer = kStack;
  framePointer = kFrame;
  scratch = Register(16);
  tailCallTarget = Register(17);
  exceptionRegisters[0] = Register(0);
  exceptionRegisters[1] = Register(1);
  dialect = {.comment = "//", .loopAlignment = "\t.p2align\t4,,8"};
  intrinsics = &kIntrinsics;
  assemblySyntax = &inlineAssemblySyntax();
}

bool AArch64Target::isArithmeticImmediate(uint64_t value) const {
  return value < 0x1000 || (value < 0x1000000 && value % 0x1000 == 0);
}

// A rotated run of ones, repeated to fill the register.
bool AArch64Target::isLogicalImmediate(uint64_t value, uint32_t size) const {
  value = size == 4 ? (value & lowMask(32)) * 0x100000001 : value;
  int period = 64;
  while (period > 2 && std::rotl(value, period / 2) == value) {
    period /= 2;
  }
  return std::popcount(value ^ std::rotl(value, 1)) == 2 * (64 / period);
}

bool AArch64Target::fitsOffset(uint16_t /*opcode*/, uint32_t size, int64_t offset) const {
  return fitsSigned(offset, 9) || (offset > 0 && offset % size == 0 && offset / size < 0x1000);
}

bool AArch64Target::fitsIndex(uint16_t /*opcode*/, uint32_t size, uint32_t shift) const {
  return shift == 0 || 1U << shift == size;
}

TargetInfo describeTarget() {
  return {
      .name = "aarch64",
      .help = "64-bit ARM on AAPCS64",
      .triple = kTriple,
      .dataLayout = kDataLayout,
      .matchesTriple =
          [](std::string_view triple) { return triple.starts_with("aarch64") || triple.starts_with("arm64"); },
      .minimumRegisters = 6,
      .target = []() -> const Target& {
        static const AArch64Target target({.features = kBaselineFeatures | kDivide | kFusedMultiply | kHalfConversion});
        return target;
      },
      .sharesVariadicList =
          [](std::string_view triple) {
            return !isAppleTriple(triple) && !isWindowsTriple(triple) && !triple.ends_with("ilp32");
          },
      .cpus = kCpus,
      .checkCpu = checkCpu,
      .intrinsicPrefix = "llvm.aarch64."};
}

}  // namespace passlens::arm::aarch64
