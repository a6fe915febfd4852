// The functions that are single PTX instructions: NVVM's intrinsics, in their old spellings too, and some of libdevice.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace passlens::ptx {

struct Builtin {
  // The results, then ':' if it has effects or '=' if it has none, then the arguments. Each is an inline assembly
  // constraint, or `a` for an address, or `x` for the register that its type gives, or `-` for one that is left out.
  std::string_view signature;
  std::string spelling;
};

std::optional<Builtin> findBuiltin(std::string_view name);

// The NN of the first sm_NN that has the instruction, or 0 if all that we write for do.
uint32_t firstGpuWith(std::string_view spelling);

}  // namespace passlens::ptx
