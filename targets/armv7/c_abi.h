// C on ARMv7 Linux, by the AAPCS and its variant for hard floats.
#pragma once

#include "core/c/translate.h"

namespace passlens::arm::armv7 {

constexpr std::string_view kHardTriple = "armv7-unknown-linux-gnueabihf";
constexpr std::string_view kSoftTriple = "armv7-unknown-linux-gnueabi";
constexpr std::string_view kDataLayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";

const c::Abi& cAbi(bool hasHardFloats);

}  // namespace passlens::arm::armv7
