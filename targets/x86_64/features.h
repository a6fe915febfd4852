// The processors that have names, and the features that x86-64 has gained.
#pragma once

#include <span>

#include "core/description/cpu.h"

namespace passlens::x86 {

// The bits of Cpu::features.
constexpr uint64_t kSse2 = 1 << 0;
constexpr uint64_t kX87 = 1 << 1;
constexpr uint64_t kSse3 = 1 << 2;
constexpr uint64_t kSsse3 = 1 << 3;
constexpr uint64_t kSse41 = 1 << 4;
constexpr uint64_t kSse42 = 1 << 5;
constexpr uint64_t kAvx = 1 << 6;
constexpr uint64_t kAvx2 = 1 << 7;
constexpr uint64_t kFma = 1 << 8;
constexpr uint64_t kF16c = 1 << 9;
constexpr uint64_t kPopcnt = 1 << 10;
constexpr uint64_t kLzcnt = 1 << 11;
constexpr uint64_t kBmi = 1 << 12;
constexpr uint64_t kBmi2 = 1 << 13;
constexpr uint64_t kMovbe = 1 << 14;
constexpr uint64_t kCrc32 = 1 << 15;
constexpr uint64_t kPclmul = 1 << 16;
// Nothing is selected for it. It matters because it changes the ABI.
constexpr uint64_t kAvx512 = 1 << 17;

// The names of those bits in "target-features", and of the baseline's other features.
constexpr std::string_view kModelledFeatures =
    "+sse,+sse2,+x87,+sse3,+ssse3,+sse4.1,+sse4.2,+avx,+avx2,+fma,+f16c,+popcnt,+lzcnt,+bmi,+bmi2,+movbe,+crc32,+"
    "pclmul,"
    "+cmov,+cx8,+fxsr,+mmx";

// Those of the processor, and then of each word of the list in turn, with what it implies or takes with it.
uint64_t featuresOf(const CpuRequest& request);
// For the options, where a name that we do not know is likely to be a slip.
void checkCpu(const CpuRequest& request);
// Of the latest feature among these.
std::string_view featureName(uint64_t features);

}  // namespace passlens::x86
