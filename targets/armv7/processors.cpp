// ARMv7's processors and features, by LLVM's names.
#include "core/support/text.h"
#include "targets/arm/processor_names.h"
#include "targets/armv7/target.h"

namespace passlens::arm::armv7 {

namespace {

constexpr uint64_t kBest = kDivide | kFusedMultiply | kHalfConversion;

// Any other is a later one, unless it is of the families from before ARMv7.
constexpr std::pair<std::string_view, uint64_t> kEarlyProcessors[] = {
    {"generic,cortex-a8,cortex-r4,cortex-r4f,mpcore,mpcorenovfp,xscale,iwmmxt,ep9312", 0},
    {"cortex-a9", kHalfConversion},
    {"cortex-a5", kHalfConversion | kFusedMultiply},
    {"cortex-r5", kDivide},
    {"cortex-r7,cortex-r8", kDivide | kHalfConversion},
};

uint64_t featuresOf(std::string_view processor) {
  for (const auto& [names, features] : kEarlyProcessors) {
    if (processor.empty() || processor.starts_with("arm") || processor.starts_with("strongarm") ||
        isListed(names, processor)) {
      return features;
    }
  }
  return kBest;
}

// Whether the list turns on, or off, any feature whose name starts so.
bool mentions(std::string_view list, std::initializer_list<std::string_view> starts) {
  while (!list.empty()) {
    const std::string_view item = takeUntil(list, ',');
    if (std::ranges::any_of(starts, [&](std::string_view start) { return item.starts_with(start); })) {
      return true;
    }
  }
  return false;
}

}  // namespace

// A list that names a lesser floating-point unit has only what it names. Our code cannot run on a microcontroller
// anyway, as a warning says, so the lack of doubles there is no further reason to refuse it.
Cpu Armv7Target::readCpu(const CpuRequest& request) const {
  // r7 to r10.
  constexpr RegisterUnits kDispensable = 0x780;
  constexpr std::string_view kCpusWithoutNeon =
      "cortex-r4,cortex-r4f,cortex-r5,cortex-r7,cortex-r8,arm1136jf-s,arm1176jzf-s,arm1156t2f-s,mpcore";
  const auto isOn = [&](std::string_view feature) { return request.says(feature).value_or(false); };
  const bool isWhole = !mentions(request.features, {"+vfp2", "+vfp3", "+vfp4d16", "+vfp4sp"}) &&
                       !isListed(kCpusWithoutNeon, request.name);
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

  const Cpu usual{.features = isMicrocontroller ? 0 : featuresOf(request.name)};
  const bool namesFused = isOn("vfp4") || isOn("vfp4d16") || isOn("fp-armv8") || isOn("fp-armv8d16");
  const bool keepsFused = usual.has(kFusedMultiply) && isWhole && !mentions(request.features, {"-vfp"});
  const bool hasUnit = isHardFloat() && named.has(kDoublePrecision) && named.has(kVfp3);
  named.set(kHalfConversion,
            hasUnit && request.says("fp16").value_or(namesFused || (usual.has(kHalfConversion) && isWhole)));
  named.set(kFusedMultiply,
            named.has(kHalfConversion) && request.says("vfp4d16sp").value_or(true) && (namesFused || keepsFused));
  named.set(kDivide,
            request.says("hwdiv-arm").value_or(usual.has(kDivide) || isOn("virtualization") || isOn("armv7ve")));
  named.set(kUnalignedAccess, !isOn("strict-align"));
  named.reserved = request.reservedRegisters("r", kDispensable);
  return named;
}

void checkCpu(const CpuRequest& request) {
  constexpr std::string_view kProcessors =
      "generic,cortex-a5,cortex-a7,cortex-a8,cortex-a9,cortex-a12,cortex-a15,cortex-a17,krait,swift,cortex-r4,cortex-"
      "r4f,"
      "cortex-r5,cortex-r7,cortex-r8,cortex-r52,cortex-a32,cortex-a35,cortex-a53,cortex-a55,cortex-a57,cortex-a72,"
      "cortex-a73,cortex-a75,cortex-a76,cortex-a77,cortex-a78";
  constexpr std::string_view kFeatures =
      "neon,d16,d32,fp16,fp64,fpregs,vfp2,vfp2sp,vfp3,vfp3d16,vfp3d16sp,vfp3sp,vfp4,vfp4d16,vfp4d16sp,vfp4sp,fp-armv8,"
      "fp-armv8d16,hwdiv,hwdiv-arm,virtualization,armv7-a,armv7ve,v7,dsp,thumb2,soft-float,strict-align";
  checkProcessorNames(request, "armv7", {&kProcessors, 1}, {&kFeatures, 1});
}

std::string_view floatUnitOf(const Cpu& cpu) {
  constexpr std::string_view kUnits[][3] = {{"vfpv3-d16", "vfpv3-d16-fp16", "vfpv4-d16"},
                                            {"vfpv3", "vfpv3-fp16", "vfpv4"},
                                            {"neon", "neon-fp16", "neon-vfpv4"}};
  const uint32_t size = cpu.has(kNeon) ? 2 : cpu.has(kUpperDoubles) ? 1 : 0;
  return size == 0 && !cpu.has(kVfp3) ? "vfpv2"
                                      : kUnits[size][cpu.has(kFusedMultiply)    ? 2
                                                     : cpu.has(kHalfConversion) ? 1
                                                                                : 0];
}

std::string_view nameOfFeature(uint64_t features) {
  return (features & kNeon) != 0 ? "neon" : "fp16";
}

}  // namespace passlens::arm::armv7
