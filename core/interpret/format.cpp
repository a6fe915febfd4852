// A call's arguments, as `printf` takes them.
#include <algorithm>

#include "core/interpret/machine.h"
#include "core/support/print_format.h"

namespace passlens::interpreter {
namespace {

class CallArguments final : public FormatSource {
 public:
  CallArguments(Machine& machine, Data arguments) : machine_(machine), arguments_(arguments) {}

  // An argument that is narrower than its conversion says, as `long` is on a 32-bit target, has no more bits.
  uint64_t takeInteger(uint32_t& bits) override {
    const Datum& argument = takeArgument(false);
    bits = std::min(bits, argument[0].bits.width());
    return argument.number();
  }

  double takeFloat() override {
    const Datum& argument = takeArgument(true);
    return floatToDouble(formatOf(argument.type), argument[0].bits);
  }

  std::string readString(uint64_t address, uint64_t most) override { return machine_.readString(address, most); }
  void spend(uint64_t size) override { machine_.spend(size); }

  void fail(FormatFailure failure, const std::string& message) override {
    if (failure == FormatFailure::Malformed) {
      failUndefined(message);
    }
    throw Stop{failure == FormatFailure::TooWide ? Ending::Limit : Ending::Unsupported, message};
  }

 private:
  const Datum& takeArgument(bool isFloat) {
    if (arguments_.empty() || arguments_[0].count != 1 || TypeStore::isFloat(arguments_[0].type) != isFloat) {
      failUndefined("a format does not match its arguments");
    }
    arguments_[0].number();
    return std::exchange(arguments_, arguments_.subspan(1))[0];
  }

  Machine& machine_;
  Data arguments_;
};

}  // namespace

std::string formatText(Machine& machine, std::string_view format, Data arguments) {
  CallArguments source(machine, arguments);
  return passlens::formatText(format, source);
}

}  // namespace passlens::interpreter
