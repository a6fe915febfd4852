#include "targets/x86_64/target.h"

#include <algorithm>
#include <array>

#include "core/support/text.h"
#include "targets/systems/platforms.h"
#include "targets/x86_64/assembly_syntax.h"
#include "targets/x86_64/c_abi.h"
#include "targets/x86_64/intrinsics.h"

namespace passlens::x86 {

namespace {

constexpr auto kRegisters = [] {
  std::array<RegisterInfo, kFirstX87 + 2> registers{};
  for (uint32_t number = 0; number < registers.size(); ++number) {
    registers[number] = {RegisterUnits{1} << number, number < kFirstXmm   ? kGeneralClass
                                                     : number < kFirstX87 ? kXmmClass
                                                                          : kX87Class};
  }
  constexpr const char* kNames[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"};
  for (int32_t number = 0; number < static_cast<int32_t>(kFirstX87); ++number) {
    registers[number].stem = number < 8 ? kNames[number] : number < 16 ? "r" : "xmm";
    registers[number].number = number < 8 ? -1 : number % 16;
  }
  return registers;
}();

constexpr uint8_t kGeneralOrder[] = {0, 1, 2, 6, 7, 8, 9, 10, 11, 3, 14, 15, 12, 13, 5};
constexpr uint8_t kXmmOrder[] = {16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
constexpr RegisterClass kClasses[] = {{kGeneralOrder, 8}, {kXmmOrder, 16}, {{}, 16}};

#define PASSLENS_ROW(name, format, roles, flags, help) {format, roles, flags, help},
#define PASSLENS_B(name, mnemonic, help) {mnemonic " {0}, {1}", "xU", 0, help},
#define PASSLENS_U(name, mnemonic, help) {mnemonic " {0}, {1}", "dU", 0, help},
#define PASSLENS_I(name, mnemonic, help) {mnemonic " {0}, {1}, {2}", "xUu", 0, help},
#define PASSLENS_J(name, mnemonic, help) {mnemonic " {0}, {1}, {2}", "dUu", 0, help},
#define PASSLENS_V(name, format, roles, vexFormat, vexRoles, flags, help) \
  {sizeof(format) > 1 ? (format) : (vexFormat), roles, flags, help},
#define PASSLENS_VEX_B(name, mnemonic, help) {"v" mnemonic " {0}, {1}, {2}", "duU", 0, help},
#define PASSLENS_VEX_U(name, mnemonic, help) {"v" mnemonic " {0}, {1}", "dU", 0, help},
#define PASSLENS_VEX_I(name, mnemonic, help) {"v" mnemonic " {0}, {1}, {2}, {3}", "duUu", 0, help},
#define PASSLENS_VEX_J(name, mnemonic, help) {"v" mnemonic " {0}, {1}, {2}", "dUu", 0, help},
#define PASSLENS_VEX_V(name, format, roles, vexFormat, vexRoles, flags, help) {vexFormat, vexRoles, flags, help},
// clang-format off
constexpr OpcodeInfo kOpcodes[] = {
    PASSLENS_X86_OPCODES(PASSLENS_ROW)
    PASSLENS_X86_VECTOR_OPCODES(PASSLENS_B, PASSLENS_U, PASSLENS_I, PASSLENS_J, PASSLENS_V)};
constexpr OpcodeInfo kVexOpcodes[] = {
    PASSLENS_X86_OPCODES(PASSLENS_ROW)
    PASSLENS_X86_VECTOR_OPCODES(PASSLENS_VEX_B, PASSLENS_VEX_U, PASSLENS_VEX_I, PASSLENS_VEX_J, PASSLENS_VEX_V)};
// clang-format on

// Those of gs, fs and ss.
constexpr uint32_t kSegmentSpaces[] = {256, 257, 258};

}  // namespace

X86Target::X86Target(const Cpu& processor) {
  cpu = processor;
  description = describe(cpu);
  barredClasses = (cpu.has(kSse2) ? 0 : 1U << kXmmClass) | (cpu.has(kX87) ? 0 : 1U << kX87Class);
  wideVectorFeature = cpu.has(kAvx512) ? "+avx512f" : "";
  assemblySyntax = &inlineAssemblySyntax();
  intrinsics = &kIntrinsics;
  guardOffset = 40;
  segmentSpaces = kSegmentSpaces;
  basePointer = kRbx;
  registers = kRegisters;
  classes = kClasses;
  opcodes = cpu.has(kAvx) ? kVexOpcodes : kOpcodes;
  // rbx, rbp and r12 to r15.
  calleeSaved = 0xf028;
  // rax, rcx, rdx, rsi, rdi, r8, r9, and xmm0 to xmm7.
  argumentUnits = 0xff03c7;
  stackPointer = kRsp;
  framePointer = kRbp;
  exceptionRegisters[0] = kRax;
  exceptionRegisters[1] = kRdx;
  dialect = {.comment = "#", .functionAlignmentLog2 = 4, .loopAlignment = "\t.p2align\t4"};
}

Cpu X86Target::readCpu(const CpuRequest& request) const {
  Cpu named{.features = featuresOf(request)};
  named.volunteersVectors = named.has(kSse2);
  named.reserved = request.reservedRegisters("r", 0xf700);
  return named;
}

std::optional<RegisterClassId> X86Target::floatingClass(const TypeStore& types, TypeId type) const {
  if (type == kX86Fp80) {
    return kX87Class;
  }
  const bool isHalfRegister = types.isVector(type) && types.lanes(type) > 1 &&
                              (description.legalVectorElements & typeBit(types.element(type))) != 0 &&
                              types.bits(types.element(type)) * types.lanes(type) == 64;
  return isHalfRegister || description.isLegalFloatOrVector(types, type) ? std::optional(kXmmClass) : std::nullopt;
}

namespace {

void checkOptions(const CompileOptions& options) {
  constexpr std::string_view kSyntaxes[] = {"intel", "att"};
  if (!options.syntax.empty() &&
      std::find(std::begin(kSyntaxes), std::end(kSyntaxes), options.syntax) == std::end(kSyntaxes)) {
    failUnknown("syntax", options.syntax, kSyntaxes);
  }
}

constexpr CpuChoice kCpus[] = {{"x86-64", "Any x86-64: SSE2"},
                               {"x86-64-v2", "SSE4.2 and popcnt, from about 2009"},
                               {"x86-64-v3", "AVX2, FMA and BMI, from about 2013"}};

}  // namespace

TargetInfo describeTarget() {
  return {.name = "x86-64",
          .help = "x86-64 on the System V ABI",
          .triple = kTriple,
          .dataLayout = kDataLayout,
          .matchesTriple =
              [](std::string_view triple) { return triple.starts_with("x86_64") || triple.starts_with("amd64"); },
          .minimumRegisters = 6,
          .target = []() -> const Target& {
            static const X86Target target({.features = kSse2 | kX87});
            return target;
          },
          .sharesVariadicList =
              [](std::string_view triple) { return !isWindowsTriple(triple) && !triple.ends_with("x32"); },
          .cpus = kCpus,
          .checkCpu = checkCpu,
          .checkOptions = checkOptions};
}

}  // namespace passlens::x86
