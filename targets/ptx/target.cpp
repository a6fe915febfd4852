#include "targets/ptx/target.h"

#include "core/machine/select/call_layout.h"
#include "targets/ptx/instructions.h"

namespace passlens::ptx {

namespace {

#define PASSLENS_ROW(name, flags, help) {"", "", flags, help},
constexpr OpcodeInfo kOpcodes[] = {
    // clang-format off
    PASSLENS_PTX_OPCODES(PASSLENS_ROW)
    // No instruction has these for its opcode. They are the help for the mnemonics that spellings start with.
    {"ld", "", 0, "Loads a value, or with .v2 or .v4 several. Without a state space, the address is generic."},
    {"ld.param", "", 0, "Reads a parameter, or a call's result."},
    {"ld.global.nc", "", 0, "Loads from global memory through the cache for data that the kernel does not change."},
    {"st", "", 0, "Stores a value, or with .v2 or .v4 several. Without a state space, the address is generic."},
    {"st.param", "", 0, "Passes an argument or a result."},
    {"cvta", "", 0, "Makes an address in a state space generic."},
    {"cvta.to", "", 0, "Makes a generic address one in a state space."},
    {"cvt", "", 0, "Converts to its first type from its second."},
    {"add", "", 0, "Adds."},
    {"sub", "", 0, "Subtracts."},
    {"mul", "", 0, "Multiplies. With .lo or .hi it keeps half of the product, and with .wide all of it."},
    {"mad", "", 0, "Multiplies integers, and adds."},
    {"fma", "", 0, "Multiplies and adds, and rounds only once."},
    {"div", "", 0, "Divides."},
    {"rem", "", 0, "Gives the remainder of a division."},
    {"neg", "", 0, "Negates."},
    {"abs", "", 0, "Gives the magnitude."},
    {"min", "", 0, "Gives the lesser."},
    {"max", "", 0, "Gives the greater."},
    {"sqrt", "", 0, "Gives the square root."},
    {"and", "", 0, "Ands bits or predicates."},
    {"or", "", 0, "Ors bits or predicates."},
    {"xor", "", 0, "Gives the bits, or the predicate, in which its operands differ."},
    {"not", "", 0, "Inverts bits or a predicate."},
    {"shl", "", 0, "Shifts left."},
    {"shr", "", 0, "Shifts right, with the sign if its type is signed."},
    {"shf", "", 0, "Shifts a pair of words, and keeps one."},
    {"bfe", "", 0, "Extracts a field of bits, and extends it."},
    {"prmt", "", 0, "Picks four of the eight bytes of two words."},
    {"popc", "", 0, "Counts the bits that are set."},
    {"clz", "", 0, "Counts the leading zeros."},
    {"brev", "", 0, "Reverses the bits."},
    {"setp", "", 0, "Sets a predicate by comparing two values."},
    {"selp", "", 0, "Chooses its first source if the predicate holds, and else its second."},
    {"bra", "", 0, "Goes to a label. Under a guard, such as @%p, the threads of a warp may part."},
    {"brx", "", 0, "Goes to the label that an index picks from a list."},
    {"call", "", 0, "Calls a device function."},
    {"exit", "", 0, "Ends the thread."},
    {"trap", "", 0, "Stops the kernel with an error."},
    {"bar", "", 0, "Waits until the block's threads have all arrived."},
    {"shfl", "", 0, "Takes a value from another thread of the warp."},
    {"vote", "", 0, "Combines a predicate over the threads of the warp."},
    {"atom", "", 0, "Changes memory in one indivisible step, and gives what was there."},
    {"fence", "", 0, "Orders this thread's memory accesses, as the threads in its scope see them."},
    // clang-format on
};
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
