// The functions that the CUDA driver gives a kernel.
#include "core/support/bits.h"
#include "core/support/print_format.h"
#include "targets/ptx/simulate/gpu.h"
#include "targets/ptx/simulate/tokens.h"

namespace passlens::ptx::simulator {

namespace {

// The arguments of `vprintf` lie in a buffer, each aligned to its size.
class PackedArguments final : public FormatSource {
 public:
  PackedArguments(Gpu& gpu, uint64_t address) : gpu_(gpu), next_(address) {}

  uint64_t take(uint32_t size) {
    next_ = alignUp(next_, size) + size;
    ++count;
    return gpu_.load(next_ - size, size);
  }

  uint64_t takeInteger(uint32_t& bits) override { return take(bits <= 32 ? 4 : 8); }
  double takeFloat() override { return std::bit_cast<double>(take(8)); }
  std::string readString(uint64_t address, uint64_t most) override { return gpu_.readString(address, most); }
  void spend(uint64_t size) override { gpu_.spendOnOutput(printed_ += size); }
  void fail(FormatFailure /*failure*/, const std::string& message) override {
    throw Fault{FaultKind::Unsupported, message};
  }

  uint64_t count = 0;

 private:
  Gpu& gpu_;
  uint64_t next_;
  uint64_t printed_ = 0;
};

}  // namespace

std::string Gpu::readString(uint64_t address, uint64_t most) {
  std::string text;
  while (text.size() < most && load(address + text.size(), 1) != 0) {
    text += static_cast<char>(load(address + text.size(), 1));
  }
  budget_.spendSteps(text.size() / kWarpSize);
  return text;
}

void Gpu::spendOnOutput(uint64_t size) {
  budget_.claim(outcome_.printed.size() + size, chargedOutput_);
}

// Freed memory is not used again.
uint64_t Gpu::callLibrary(std::string_view name, const Inputs& arguments) {
  if (name == "vprintf") {
    PackedArguments packed(*this, arguments[1]);
    const std::string text = formatText(readString(arguments[0], UINT64_MAX), packed);
    spendOnOutput(text.size());
    outcome_.printed += text;
    return packed.count;
  }
  if (name == "malloc") {
    return global_.allocate(arguments[0], 16, "a block from malloc", budget_);
  }
  if (name == "__assertfail") {
    throw Fault{FaultKind::Trap, "the assertion " + mention(readString(arguments[0], 200)) + " failed"};
  }
  if (name != "free") {
    throw Fault{FaultKind::Unsupported, "the kernel calls " + mention(name) + ", which is only declared"};
  }
  return 0;
}

}  // namespace passlens::ptx::simulator
