#include "targets/ptx/target.h"

#include "core/machine/select/call_layout.h"
#include "targets/ptx/c_abi.h"
#include "targets/ptx/calling_convention.h"
#include "targets/ptx/instructions.h"

namespace passlens::ptx {

namespace {

#define PASSLENS_ROW(name, flags, help) {"", "", flags, help},
constexpr OpcodeInfo kOpcodes[] = {
    // clang-format off
    PASSLENS_PTX_OPCODES(PASSLENS_ROW)
    // No instruction has these for its opcode. They are the help for the mnemonics that spellings start with.
    {"mov", "", 0, "Copies a register, a constant, an address or a special register; with braces, packs or unpacks."},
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
    {"mul", "", 0, "Multiplies."},
    {"mul.lo", "", 0, "Multiplies integers, and keeps the low half of the product."},
    {"mul.hi", "", 0, "Multiplies integers, and keeps the high half of the product."},
    {"mul.wide", "", 0, "Multiplies integers into a product of twice their width."},
    {"mul24", "", 0, "Multiplies the low 24 bits of two integers."},
    {"mad", "", 0, "Multiplies, and adds."},
    {"mad.lo", "", 0, "Multiplies integers, and adds the last operand to the low half of the product."},
    {"mad.hi", "", 0, "Multiplies integers, and adds the last operand to the high half of the product."},
    {"mad.wide", "", 0, "Multiplies integers into twice their width, and adds the last operand."},
    {"sad", "", 0, "Adds the distance between two integers to a third."},
    {"dp4a", "", 0, "Adds the dot product of two sets of four bytes to the last operand."},
    {"fma", "", 0, "Multiplies and adds, and rounds only once."},
    {"div", "", 0, "Divides."},
    {"rem", "", 0, "Gives the remainder of a division."},
    {"neg", "", 0, "Negates."},
    {"abs", "", 0, "Gives the magnitude."},
    {"min", "", 0, "Gives the lesser."},
    {"max", "", 0, "Gives the greater."},
    {"sqrt", "", 0, "Gives the square root."},
    {"rsqrt", "", 0, "Gives about one over the square root."},
    {"rcp", "", 0, "Gives one over its operand."},
    {"sin", "", 0, "Gives about the sine."},
    {"cos", "", 0, "Gives about the cosine."},
    {"tanh", "", 0, "Gives about the hyperbolic tangent."},
    {"ex2", "", 0, "Gives about two to the power of its operand."},
    {"lg2", "", 0, "Gives about the logarithm to the base two."},
    {"copysign", "", 0, "Gives its second source with the sign of its first."},
    {"testp", "", 0, "Sets a predicate if a float is of the kind that is named."},
    {"and", "", 0, "Ands bits or predicates."},
    {"or", "", 0, "Ors bits or predicates."},
    {"xor", "", 0, "Gives the bits, or the predicate, in which its operands differ."},
    {"not", "", 0, "Inverts bits or a predicate."},
    {"shl", "", 0, "Shifts left."},
    {"shr", "", 0, "Shifts right, with the sign if its type is signed."},
    {"shf", "", 0, "Shifts a pair of words, and keeps one."},
    {"bfe", "", 0, "Extracts a field of bits, and extends it."},
    {"prmt", "", 0, "Picks four of the eight bytes of two words."},
    {"fns", "", 0, "Finds the place of the nth bit that is set."},
    {"popc", "", 0, "Counts the bits that are set."},
    {"clz", "", 0, "Counts the leading zeros."},
    {"brev", "", 0, "Reverses the bits."},
    {"setp", "", 0, "Sets a predicate by comparing two values."},
    {"setp.eq", "", 0, "Sets a predicate if two values are equal."},
    {"setp.ne", "", 0, "Sets a predicate if two values differ, and neither is a NaN."},
    {"setp.lt", "", 0, "Sets a predicate if the first value is less than the second."},
    {"setp.le", "", 0, "Sets a predicate if the first value is less than the second, or equal to it."},
    {"setp.gt", "", 0, "Sets a predicate if the first value is greater than the second."},
    {"setp.ge", "", 0, "Sets a predicate if the first value is greater than the second, or equal to it."},
    {"setp.equ", "", 0, "Sets a predicate if two floats are equal, or either is a NaN."},
    {"setp.neu", "", 0, "Sets a predicate if two floats differ, or either is a NaN."},
    {"setp.ltu", "", 0, "Sets a predicate if the first float is less than the second, or either is a NaN."},
    {"setp.leu", "", 0, "Sets a predicate unless the first float is greater than the second."},
    {"setp.gtu", "", 0, "Sets a predicate if the first float is greater than the second, or either is a NaN."},
    {"setp.geu", "", 0, "Sets a predicate unless the first float is less than the second."},
    {"setp.num", "", 0, "Sets a predicate if neither float is a NaN."},
    {"setp.nan", "", 0, "Sets a predicate if either float is a NaN."},
    {"selp", "", 0, "Chooses its first source if the predicate holds, and else its second."},
    {"bra", "", 0, "Goes to a label. Under a guard, such as @%p, the threads of a warp may part."},
    {"bra.uni", "", 0, "Goes to a label, with all the active threads of the warp together."},
    {"brx", "", 0, "Goes to the label that an index picks from a list."},
    {"call", "", 0, "Calls a device function."},
    {"ret", "", 0, "Returns to the caller, or in a kernel ends the thread."},
    {"exit", "", 0, "Ends the thread."},
    {"trap", "", 0, "Stops the kernel with an error."},
    {"brkpt", "", 0, "Stops in the debugger."},
    {"nanosleep", "", 0, "Lets the thread sleep for about so many nanoseconds."},
    {"bar", "", 0, "Waits until the block's threads have all arrived."},
    {"bar.arrive", "", 0, "Tells a barrier that the thread has arrived, and does not wait."},
    {"bar.red", "", 0, "Waits for the block's threads, and combines a predicate over them."},
    {"bar.warp", "", 0, "Waits until the warp's threads that a mask names have arrived."},
    {"barrier", "", 0, "Waits until the block's threads have all arrived, which they may do by different paths."},
    {"barrier.arrive", "", 0, "Tells a barrier that the thread has arrived, and does not wait."},
    {"barrier.red", "", 0, "Waits for the block's threads, and combines a predicate over them."},
    {"activemask", "", 0, "Gives a bit for each thread of the warp that is active."},
    {"match", "", 0, "Finds the threads of the warp that hold the same value."},
    {"redux", "", 0, "Combines an integer over the threads of the warp."},
    {"shfl", "", 0, "Takes a value from another thread of the warp."},
    {"vote", "", 0, "Combines a predicate over the threads of the warp."},
    {"atom", "", 0, "Changes memory in one indivisible step, and gives what was there."},
    {"red", "", 0, "Changes memory in one indivisible step."},
    {"isspacep", "", 0, "Sets a predicate if a generic address is in the state space that is named."},
    {"alloca", "", 0, "Reserves bytes on the thread's stack, and gives their local address."},
    {"stacksave", "", 0, "Reads the stack pointer."},
    {"stackrestore", "", 0, "Sets the stack pointer back to a value that was saved."},
    {"membar", "", 0, "Orders this thread's memory accesses, as the threads at its level see them."},
    {"fence", "", 0, "Orders this thread's memory accesses, as the threads in its scope see them."},
    // clang-format on
};
#undef PASSLENS_ROW

class PtxTarget final : public Target {
 public:
  PtxTarget() {
    description = describe();
    opcodes = kOpcodes;
    selectsOpaqueCalls = true;
  }

  // A `va_list` is a pointer into a buffer in which each argument has its own alignment.
  ValueId nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const override {
    const DataLayout& layout = builder.function().layout();
    const ValueId address = alignPointerUp(builder, builder.load(kPointer, list, 8), layout.alignment(type));
    builder.store(builder.offsetPointer(address, static_cast<int64_t>(layout.allocationSize(type))), list, 8);
    return address;
  }
};

void checkOptions(const CompileOptions& options) {
  if (!options.gpu.empty()) {
    readGpu(options.gpu);
  }
}

constexpr CpuChoice kGpus[] = {{"sm_80", "Ampere"}, {"sm_70", "Volta"}, {"sm_90", "Hopper"}};

void checkCpu(const CpuRequest& request) {
  if (!request.name.empty()) {
    readGpu(request.name);
  }
}

std::vector<GlobalId> findKernels(const Module& module) {
  const Kernels kernels(module);
  std::vector<GlobalId> found;
  for (const GlobalId id : module.globals.ids()) {
    if (module.body(id) != nullptr && kernels.isKernel(id)) {
      found.push_back(id);
    }
  }
  return found;
}

}  // namespace

TargetInfo describeTarget() {
  return {.name = "ptx",
          .help = "NVIDIA PTX with 64-bit addresses, for sm_80 unless the IR or an option names another GPU",
          .triple = kTriple,
          .dataLayout = kDataLayout,
          .matchesTriple = [](std::string_view triple) { return triple.starts_with("nvptx"); },
          .minimumRegisters = 0,
          .target = []() -> const Target& {
            static const PtxTarget target;
            return target;
          },
          .cpus = kGpus,
          .checkCpu = checkCpu,
          .backEnd = &kBackEnd,
          .checkOptions = checkOptions,
          .findKernels = findKernels,
          .intrinsicPrefix = "llvm.nvvm."};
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
