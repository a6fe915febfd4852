#include "targets/x86_64/features.h"

#include <vector>

#include "core/schema/options.h"
#include "core/support/text.h"

namespace passlens::x86 {

namespace {

constexpr uint64_t kLevel1 = kSse2 | kX87;
constexpr uint64_t kUpToSse3 = kSse2 | kSse3;
constexpr uint64_t kUpToSsse3 = kUpToSse3 | kSsse3;
constexpr uint64_t kUpToSse41 = kUpToSsse3 | kSse41;
constexpr uint64_t kUpToSse42 = kUpToSse41 | kSse42;
constexpr uint64_t kUpToAvx = kUpToSse42 | kAvx;
constexpr uint64_t kUpToAvx2 = kUpToAvx | kAvx2;
constexpr uint64_t kUpToAvx512 = kUpToAvx2 | kFma | kF16c | kAvx512;
constexpr uint64_t kLevel2 = kLevel1 | kUpToSse42 | kPopcnt | kCrc32;
constexpr uint64_t kLevel3 = kLevel2 | kUpToAvx2 | kFma | kF16c | kLzcnt | kBmi | kBmi2 | kMovbe;

struct Feature {
  std::string_view name;
  // 0 for one that matters only for what it implies.
  uint64_t bit;
  uint64_t implied;
};

constexpr Feature kFeatures[] = {
    {"x87", kX87, 0},
    {"sse2", kSse2, 0},
    {"sse3", kSse3, kSse2},
    {"ssse3", kSsse3, kUpToSse3},
    {"sse4.1", kSse41, kUpToSsse3},
    {"sse4.2", kSse42, kUpToSse41},
    {"popcnt", kPopcnt, 0},
    {"lzcnt", kLzcnt, 0},
    {"bmi", kBmi, 0},
    {"bmi2", kBmi2, 0},
    {"movbe", kMovbe, 0},
    {"crc32", kCrc32, 0},
    {"pclmul", kPclmul, kSse2},
    {"avx", kAvx, kUpToSse42},
    {"f16c", kF16c, kUpToAvx},
    {"fma", kFma, kUpToAvx},
    {"avx2", kAvx2, kUpToAvx},
    {"avx512f", kAvx512, kUpToAvx512},
    {"sse4a", 0, kUpToSse3},
    {"fma4", 0, kUpToAvx},
    {"xop", 0, kUpToAvx},
    {"vpclmulqdq", 0, kUpToAvx | kPclmul},
    {"vaes", 0, kUpToAvx2},
    {"avxvnni", 0, kUpToAvx2},
    {"avxifma", 0, kUpToAvx2},
};

// No code that we make depends on these, but for the first.
constexpr std::string_view kOtherFeatures =
    "sse,soft-float,64bit,adx,aes,clflushopt,clwb,cmov,cx16,cx8,fsgsbase,fxsr,gfni,invpcid,mmx,prfchw,rdpid,rdrnd,"
    "rdseed,"
    "rtm,sahf,sha,tbm,xsave,xsavec,xsaveopt,xsaves";

struct Processors {
  std::string_view names;
  uint64_t features;
};

constexpr Processors kProcessors[] = {
    {"generic,x86-64,k8,athlon64,athlon-fx,opteron", kLevel1},
    {"nocona,k8-sse3,athlon64-sse3,opteron-sse3", kLevel1 | kSse3},
    {"amdfam10,barcelona", kLevel1 | kSse3 | kPopcnt | kLzcnt},
    {"core2", kLevel1 | kUpToSsse3},
    {"bonnell,atom", kLevel1 | kUpToSsse3 | kMovbe},
    {"btver1", kLevel1 | kUpToSsse3 | kPopcnt | kLzcnt},
    {"penryn", kLevel1 | kUpToSse41},
    {"x86-64-v2,nehalem,corei7", kLevel2},
    {"westmere", kLevel2 | kPclmul},
    {"silvermont,slm,goldmont,goldmont-plus,tremont", kLevel2 | kPclmul | kMovbe},
    {"sandybridge,corei7-avx", kLevel2 | kPclmul | kAvx},
    {"ivybridge,core-avx-i", kLevel2 | kPclmul | kAvx | kF16c},
    {"bdver1", kLevel2 | kPclmul | kAvx | kLzcnt},
    {"bdver2,bdver3", kLevel2 | kPclmul | kAvx | kLzcnt | kF16c | kFma | kBmi},
    {"btver2", kLevel2 | kPclmul | kAvx | kLzcnt | kF16c | kBmi | kMovbe},
    {"x86-64-v3", kLevel3},
    {"haswell,core-avx2,broadwell,skylake,alderlake,raptorlake,meteorlake,arrowlake,arrowlake-s,lunarlake,pantherlake,"
     "wildcatlake,gracemont,sierraforest,grandridge,clearwaterforest,bdver4,znver1,znver2,znver3",
     kLevel3 | kPclmul},
    {"x86-64-v4", kLevel3 | kAvx512},
    {"knl,knm,skylake-avx512,skx,cascadelake,cooperlake,cannonlake,icelake-client,icelake-server,rocketlake,tigerlake,"
     "sapphirerapids,emeraldrapids,graniterapids,graniterapids-d,diamondrapids,novalake,znver4,znver5",
     kLevel3 | kPclmul | kAvx512},
};

const Processors* findProcessor(std::string_view name) {
  for (const Processors& processors : kProcessors) {
    if (isListed(processors.names, name)) {
      return &processors;
    }
  }
  return nullptr;
}

uint64_t withFeature(uint64_t features, std::string_view name) {
  if (name.starts_with("avx512") || name.starts_with("avx10")) {
    return features | kUpToAvx512;
  }
  for (const Feature& feature : kFeatures) {
    features |= feature.name == name ? feature.bit | feature.implied : 0;
  }
  return features;
}

uint64_t withoutFeature(uint64_t features, std::string_view name) {
  uint64_t removed = name == "sse" ? kSse2 : 0;
  for (const Feature& feature : kFeatures) {
    removed |= feature.name == name ? feature.bit : 0;
  }
  for (const Feature& feature : kFeatures) {
    features &= ((feature.bit | feature.implied) & removed) != 0 ? ~feature.bit : ~uint64_t{0};
  }
  return features;
}

}  // namespace

// Of a processor that we do not know, only the baseline is certain. Front ends list its features anyway.
uint64_t featuresOf(const CpuRequest& request) {
  const Processors* named = findProcessor(request.name);
  uint64_t features = named != nullptr ? named->features : kLevel1;
  for (std::string_view rest = request.features; !rest.empty();) {
    if (const std::string_view item = takeUntil(rest, ','); !item.empty()) {
      features = item[0] == '+' ? withFeature(features, item.substr(1)) : withoutFeature(features, item.substr(1));
    }
  }
  // It came with SSE4.2, and is a feature of its own only so that kernels can use it without SSE.
  features |= (features & kSse42) != 0 && request.says("crc32").value_or(true) ? kCrc32 : 0;
  const bool isSoft = request.says("soft-float").value_or(false);
  return isSoft ? withoutFeature(withoutFeature(features, "sse2"), "x87") : features;
}

void checkCpu(const CpuRequest& request) {
  std::vector<std::string_view> known;
  const auto addAll = [&](std::string_view list) {
    while (!list.empty()) {
      known.push_back(takeUntil(list, ','));
    }
  };
  if (!request.name.empty() && findProcessor(request.name) == nullptr) {
    for (const Processors& processors : kProcessors) {
      addAll(processors.names);
    }
    failUnknown("CPU for x86-64", request.name, known);
  }
  for (const Feature& feature : kFeatures) {
    known.push_back(feature.name);
  }
  addAll(kOtherFeatures);
  for (std::string_view rest = request.features; !rest.empty();) {
    const std::string_view name = takeUntil(rest, ',').substr(1);
    const bool isOfFamily = name.starts_with("avx512") || name.starts_with("avx10") || name.starts_with("reserve-");
    if (!isOfFamily && std::find(known.begin(), known.end(), name) == known.end()) {
      failUnknown("feature for x86-64", name, known);
    }
  }
}

std::string_view featureName(uint64_t features) {
  std::string_view name;
  for (const Feature& feature : kFeatures) {
    name = (feature.bit & features) != 0 ? feature.name : name;
  }
  return name;
}

}  // namespace passlens::x86
