// AArch64's processors and features, by LLVM's names.
#include "core/support/text.h"
#include "targets/aarch64/target.h"
#include "targets/arm/processor_names.h"

namespace passlens::arm::aarch64 {

namespace {

constexpr uint64_t kRdm = kFirstUnusedExtension;
constexpr uint64_t kAes = kFirstUnusedExtension << 1;
constexpr uint64_t kSha2 = kFirstUnusedExtension << 2;
constexpr uint64_t kSha3 = kFirstUnusedExtension << 3;
constexpr uint64_t kMatrix = kFirstUnusedExtension << 4;
constexpr uint64_t kBrainFloat = kFirstUnusedExtension << 5;
constexpr uint64_t kSve = kFirstUnusedExtension << 6;
constexpr uint64_t kSve2 = kFirstUnusedExtension << 7;

constexpr uint64_t kVersion1 = kCrc | kLse | kRdm;
constexpr uint64_t kVersion3 = kVersion1 | kRcpc;
constexpr uint64_t kVersion4 = kVersion3 | kDotProduct;
constexpr uint64_t kBest = kVersion4 | kHalfArithmetic;
constexpr uint64_t kVectors = kFloatUnit | kNeon;

struct Feature {
  std::string_view names;
  // None for a version, which cannot be turned off.
  uint64_t own;
  uint64_t implied = 0;
  // For GNU's assembler, if it is an extension.
  std::string_view extension;
};

constexpr Feature kFeatures[] = {
    {"fp-armv8", kFloatUnit},
    {"neon", kNeon, kFloatUnit},
    {"crc", kCrc, 0, "crc"},
    {"lse", kLse, 0, "lse"},
    {"rcpc", kRcpc, 0, "rcpc"},
    {"rdm", kRdm, kVectors, "rdma"},
    {"dotprod", kDotProduct, kVectors, "dotprod"},
    {"fullfp16", kHalfArithmetic, kFloatUnit, "fp16"},
    {"aes", kAes, kVectors, "aes"},
    {"sha2", kSha2, kVectors, "sha2"},
    {"sha3", kSha3, kVectors | kSha2, "sha3"},
    {"i8mm", kMatrix, kVectors, "i8mm"},
    {"bf16", kBrainFloat, kVectors, "bf16"},
    {"sve", kSve, kFloatUnit | kHalfArithmetic, "sve"},
    {"sve2", kSve2, kFloatUnit | kHalfArithmetic | kSve, "sve2"},
    {"crypto", 0, kVectors | kAes | kSha2},
    {"fp16fml", 0, kVectors | kHalfArithmetic},
    {"lse128", 0, kLse},
    {"rcpc-immo,rcpc3", 0, kRcpc},
    {"v8.1a,v8.2a", 0, kVersion1},
    {"v8.3a", 0, kVersion3},
    {"v8.4a,v8.5a,v8.6a,v8.7a,v8.8a,v8.9a,v9a,v9.1a,v9.2a,v9.3a,v9.4a,v9.5a,v9.6a,v9.7a", 0, kVersion4},
};

// Any other is a later one.
constexpr std::pair<std::string_view, uint64_t> kEarlyProcessors[] = {
    {"generic,cyclone,apple-a7,apple-a8,apple-a9", 0},
    {"cortex-a34,cortex-a35,cortex-a53,cortex-a57,cortex-a72,cortex-a73,exynos-m1,exynos-m2,exynos-m3,kryo,thunderx,"
     "thunderxt81,thunderxt83,thunderxt88",
     kCrc},
    {"apple-a10,falkor", kCrc | kRdm},
    {"thunderx2t99", kVersion1},
    {"a64fx,apple-a11,carmel", kVersion1 | kHalfArithmetic},
    {"cortex-a320,exynos-m4,exynos-m5,tsv110", kVersion1 | kHalfArithmetic | kDotProduct},
    {"saphira,thunderx3t110", kVersion3},
    {"apple-a12,apple-s4,apple-s5", kVersion3 | kHalfArithmetic},
};

constexpr std::string_view kLaterProcessors =
    "cortex-a55,cortex-a65,cortex-a75,cortex-a76,cortex-a77,cortex-a78,cortex-a78c,cortex-a510,cortex-a520,cortex-a710,"
    "cortex-a715,cortex-a720,cortex-a725,cortex-x1,cortex-x2,cortex-x3,cortex-x4,cortex-x925,neoverse-e1,neoverse-n1,"
    "neoverse-n2,neoverse-n3,neoverse-v1,neoverse-v2,neoverse-v3,apple-a13,apple-a14,apple-a15,apple-a16,apple-a17,"
    "apple-a18,apple-m1,apple-m2,apple-m3,apple-m4,apple-m5,ampere1,ampere1a,ampere1b,cobalt-100,grace,oryon-1";
// They change nothing in our code, but for the first.
constexpr std::string_view kOtherFeatures =
    "strict-align,v8a,outline-atomics,fmv,ras,sm4,jsconv,complxnum,pauth,bti,mte,ssbs,sb,flagm,lse2,mops,cssc,sme";

uint64_t featuresOf(std::string_view processor) {
  for (const auto& [names, features] : kEarlyProcessors) {
    if (processor.empty() || isListed(names, processor)) {
      return features;
    }
  }
  return kBest;
}

}  // namespace

// Turning a feature off also turns off those that imply it.
Cpu AArch64Target::readCpu(const CpuRequest& request) const {
  // x1 to x15, x18, and x20 to x28.
  constexpr RegisterUnits kDispensable = 0x1ff4fffe;
  Cpu named = cpu;
  named.features |= featuresOf(request.name);
  for (std::string_view rest = request.features; !rest.empty();) {
    std::string_view name = takeUntil(rest, ',');
    const bool isOn = dropPrefix(name, "+");
    dropPrefix(name, "-");
    for (const Feature& feature : kFeatures) {
      if (isListed(feature.names, name)) {
        named.set(isOn ? feature.own | feature.implied : feature.own, isOn);
      }
    }
    for (const Feature& feature : kFeatures) {
      named.features &= (feature.implied & ~named.features) != 0 ? ~feature.own : ~uint64_t{0};
    }
  }
  named.set(kUnalignedAccess, !request.says("strict-align").value_or(false));
  named.volunteersVectors = named.has(kNeon);
  named.reserved = request.reservedRegisters("x", kDispensable);
  return named;
}

void checkCpu(const CpuRequest& request) {
  std::vector<std::string_view> processors{kLaterProcessors};
  for (const auto& [names, features] : kEarlyProcessors) {
    processors.push_back(names);
  }
  std::vector<std::string_view> features{kOtherFeatures};
  for (const Feature& feature : kFeatures) {
    features.push_back(feature.names);
  }
  checkProcessorNames(request, "aarch64", processors, features);
}

std::string architectureOf(const Cpu& cpu) {
  // The assembler takes these only on top of that version.
  std::string name = cpu.has(kDotProduct | kHalfArithmetic | kSha3 | kMatrix | kBrainFloat) ? "armv8.2-a" : "armv8-a";
  for (const Feature& feature : kFeatures) {
    if (cpu.has(feature.own) && !feature.extension.empty()) {
      name.append("+").append(feature.extension);
    }
  }
  return name;
}

std::string_view nameOfFeature(uint64_t features) {
  return std::ranges::find_if(kFeatures, [&](const Feature& feature) { return (feature.own & features) != 0; })->names;
}

}  // namespace passlens::arm::aarch64
