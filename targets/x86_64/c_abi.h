// C on x86-64 Linux, by the System V ABI.
#pragma once

#include "core/c/translate.h"
#include "core/description/cpu.h"

namespace passlens::x86 {

constexpr std::string_view kTriple = "x86_64-unknown-linux-gnu";
constexpr std::string_view kDataLayout =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

// With AVX, wide vectors are passed in registers.
const c::Abi& cAbi(const CpuRequest& cpu);

}  // namespace passlens::x86
