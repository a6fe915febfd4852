#include "targets/ptx/target.h"

#include "core/machine/select/call_layout.h"
#include "targets/ptx/instructions.h"

namespace passlens::ptx {

namespace {

#define PASSLENS_ROW(name, flags, help) {"", "", flags, help},
constexpr OpcodeInfo kOpcodes[] = {PASSLENS_PTX_OPCODES(PASSLENS_ROW)};
#undef PASSLENS_ROW

class PtxTarget final : public Target {
 public:
  PtxTarget() {
    opcodes = kOpcodes;
    selectsOpaqueCalls = true;
  }

  const LegalityTable& legality() const override { return legalityTable(); }

  // A `va_list` is a pointer into a buffer in which each argument has its own alignment.
  ValueId nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const override {
    const DataLayout& layout = builder.function().layout();
    const ValueId address = alignPointerUp(builder, builder.load(kPointer, list, 8), layout.alignment(type));
    builder.store(builder.offsetPointer(address, static_cast<int64_t>(layout.allocationSize(type))), list, 8);
    return address;
  }
};

}  // namespace

TargetInfo describeTarget() {
  return {.name = "ptx",
          .help = "NVIDIA PTX with 64-bit addresses, for sm_80 unless another GPU is named",
          .triple = "nvptx64-nvidia-cuda",
          .dataLayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
          .matchesTriple = [](std::string_view triple) { return triple.starts_with("nvptx"); },
          .minimumRegisters = 0,
          .target = []() -> const Target& {
            static const PtxTarget target;
            return target;
          },
          .backEnd = &kBackEnd};
}

std::string_view versionFor(uint32_t gpu) {
  constexpr std::pair<uint32_t, std::string_view> kVersions[] = {
      {70, "7.8"}, {72, "7.8"}, {75, "7.8"},  {80, "7.8"},  {86, "7.8"},  {87, "7.8"},  {88, "9.0"},
      {89, "7.8"}, {90, "7.8"}, {100, "8.6"}, {103, "8.8"}, {110, "9.0"}, {120, "8.7"}, {121, "8.8"}};
  for (const auto& [known, version] : kVersions) {
    if (known == gpu) {
      return version;
    }
  }
  return {};
}

}  // namespace passlens::ptx
