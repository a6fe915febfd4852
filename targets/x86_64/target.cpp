#include "targets/x86_64/target.h"

#include <algorithm>
#include <array>

#include "core/support/text.h"
#include "targets/systems/platforms.h"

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
constexpr OpcodeInfo kOpcodes[] = {PASSLENS_X86_OPCODES(PASSLENS_ROW)};
#undef PASSLENS_ROW

// Any name that is not here is of a later processor.
constexpr std::string_view kCpusBeforeAvx =
    "generic,x86-64,x86-64-v2,nocona,core2,penryn,nehalem,corei7,westmere,bonnell,atom,silvermont,slm,goldmont,"
    "goldmont-plus,tremont,k8,athlon64,athlon-fx,opteron,k8-sse3,athlon64-sse3,opteron-sse3,amdfam10,barcelona,btver1,"
    "i386,i486,i586,i686,pentium4,yonah";

// Those of gs, fs and ss.
constexpr uint32_t kSegmentSpaces[] = {256, 257, 258};

bool hasAvx(const CpuRequest& request) {
  bool isOn = !request.name.empty() && !isListed(kCpusBeforeAvx, request.name);
  for (std::string_view rest = request.features; !rest.empty();) {
    const std::string_view feature = takeUntil(rest, ',');
    const bool impliesIt = feature.starts_with("+avx") || isListed("+fma,+fma4,+f16c,+xop,+vaes,+vpclmulqdq", feature);
    isOn = (isOn || impliesIt) && !isListed("-avx,-sse4.2,-sse4.1,-ssse3,-sse3,-sse2,-sse", feature);
  }
  return isOn;
}

}  // namespace

X86Target::X86Target(const Cpu& processor) {
  cpu = processor;
  description = describe(cpu);
  barredClasses = (cpu.has(kSse2) ? 0 : 1U << kXmmClass) | (cpu.has(kX87) ? 0 : 1U << kX87Class);
  wideVectorFeature = cpu.has(kAvx) ? "+avx" : "";
  guardOffset = 40;
  segmentSpaces = kSegmentSpaces;
  basePointer = kRbx;
  registers = kRegisters;
  classes = kClasses;
  opcodes = kOpcodes;
  // rbx, rbp and r12 to r15.
  calleeSaved = 0xf028;
  stackPointer = kRsp;
  framePointer = kRbp;
  exceptionRegisters[0] = kRax;
  exceptionRegisters[1] = kRdx;
  dialect = {.comment = "#", .functionAlignmentLog2 = 4, .loopAlignment = "\t.p2align\t4"};
}

Cpu X86Target::readCpu(const CpuRequest& request) const {
  const bool isSoft = request.says("soft-float").value_or(false);
  Cpu named = cpu;
  named.set(kSse2, !isSoft && request.says("sse2").value_or(true) && request.says("sse").value_or(true));
  named.set(kX87, !isSoft && request.says("x87").value_or(true));
  named.set(kAvx, hasAvx(request));
  named.volunteersVectors = named.has(kSse2);
  named.reserved = request.reservedRegisters("r", 0xf700);
  return named;
}

std::optional<RegisterClassId> X86Target::floatingClass(const TypeStore& types, TypeId type) const {
  if (type == kX86Fp80) {
    return kX87Class;
  }
  return description.isLegalFloatOrVector(types, type) ? std::optional(kXmmClass) : std::nullopt;
}

namespace {

void checkOptions(const CompileOptions& options) {
  constexpr std::string_view kSyntaxes[] = {"intel", "att"};
  if (!options.syntax.empty() &&
      std::find(std::begin(kSyntaxes), std::end(kSyntaxes), options.syntax) == std::end(kSyntaxes)) {
    failUnknown("syntax", options.syntax, kSyntaxes);
  }
}

}  // namespace

TargetInfo describeTarget() {
  return {.name = "x86-64",
          .help = "x86-64 on the System V ABI",
          .triple = "x86_64-unknown-linux-gnu",
          .dataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
          .matchesTriple =
              [](std::string_view triple) { return triple.starts_with("x86_64") || triple.starts_with("amd64"); },
          .minimumRegisters = 6,
          .target = []() -> const Target& {
            static const X86Target target({.features = kSse2 | kX87});
            return target;
          },
          .sharesVariadicList =
              [](std::string_view triple) { return !isWindowsTriple(triple) && !triple.ends_with("x32"); },
          .checkOptions = checkOptions};
}

}  // namespace passlens::x86
