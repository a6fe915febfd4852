// C on AArch64 Linux, by the AAPCS64.
#pragma once

#include "core/c/translate.h"

namespace passlens::arm::aarch64 {

constexpr std::string_view kTriple = "aarch64-unknown-linux-gnu";
constexpr std::string_view kDataLayout =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32";

const c::Abi& cAbi();

}  // namespace passlens::arm::aarch64
