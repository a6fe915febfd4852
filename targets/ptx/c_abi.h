// C on NVIDIA's GPUs, whose types are those of an x86-64 host.
#pragma once

#include "core/c/translate.h"

namespace passlens::ptx {

constexpr std::string_view kTriple = "nvptx64-nvidia-cuda";
constexpr std::string_view kDataLayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

const c::Abi& cAbi();

}  // namespace passlens::ptx
