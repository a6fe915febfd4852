// Any text may be refused, but none may crash the PTX reader, nor the simulator on the kernels that it finds.
#include <cstdlib>

#include "core/support/diagnostics.h"
#include "targets/ptx/simulate/launch.h"
#include "tests/fuzz/fuzzer.h"

using namespace passlens::ptx::simulator;

std::span<const std::string_view> wordFamilies() {
  static constexpr std::string_view kFamilies[] = {
      "b8|b16|b32|b64|b128|u8|u16|u32|u64|s8|s16|s32|s64|f16|f16x2|bf16|f32|f64|pred",
      "0|1|-1|2|3|4|8|31|32|64|255|4096|2147483647|4294967296|-9223372036854775808|0f3F800000|0d7FF8000000000000",
      "add|sub|mul|div|rem|min|max|and|or|xor|shl|shr|mad|fma|selp|bfe|prmt|mov|cvt|cvta|ld|st|atom|shfl|vote",
      "global|shared|local|const|param",
      "eq|ne|lt|le|gt|ge|ltu|nan|lo|hi|wide|rn|rz|rzi|sat|ftz",
      "v2|v4",
      "ret|exit|trap|bar.sync 0"};
  return kFamilies;
}

namespace {

void runEachKernel(const Program& program) {
  constexpr size_t kBufferBytes = 512;
  const Launch launch{.block = {34, 1, 1}, .sharedBytes = 256, .stepLimit = 300, .memoryLimit = 1U << 20};
  for (const Routine& routine : program.routines) {
    if (!routine.isKernel || !routine.isDefined) {
      continue;
    }
    std::vector<KernelArgument> arguments;
    for (const Variable& parameter : routine.parameters) {
      if (parameter.size > kBufferBytes) {
        return;
      }
      const auto size = static_cast<size_t>(parameter.size);
      arguments.push_back({std::string(size == 8 ? kBufferBytes : size, '\1'), size == 8});
    }
    runKernel(program, routine, launch, arguments);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  try {
    runEachKernel(readProgram(text));
  } catch (const passlens::CompileError& error) {
    if (error.status == passlens::Status::Internal) {
      std::abort();
    }
  }
  return 0;
}
