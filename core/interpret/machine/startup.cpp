// What runs before the function and after it, in the order that glibc and the linker give.
#include <algorithm>
#include <cstdlib>

#include "core/interpret/machine/machine.h"
#include "core/interpret/machine/watcher.h"
#include "core/support/sort.h"

namespace passlens::interpreter {
namespace {

constexpr uint64_t kDefaultPriority = 65535;

// The functions of a list such as `llvm.global_ctors`, and those that variables put in its section, least priority
// first.
std::vector<uint64_t> listedFunctions(Machine& machine, std::string_view listName, std::string_view section) {
  const Module& module = machine.module;
  std::vector<std::pair<uint64_t, uint64_t>> entries;
  for (const GlobalId id : module.globals.ids()) {
    const Global& variable = module.globals[id];
    if (!variable.erased && variable.initializer && module.strings[variable.section].starts_with(section)) {
      const std::string suffix(module.strings[variable.section].substr(section.size()));
      const uint64_t priority = suffix.empty() ? kDefaultPriority : std::strtoll(suffix.c_str() + 1, nullptr, 10);
      for (const Scalar& function : machine.constant(variable.initializer).all()) {
        entries.emplace_back(priority, function.bits.low64());
      }
    }
  }
  if (const GlobalId list = module.findGlobal(listName); list && module.globals[list].initializer) {
    for (const ValueId entry : module.constants.operands(module.globals[list].initializer)) {
      if (const std::span<const ValueId> fields = module.constants.operands(entry); fields.size() >= 2) {
        const uint64_t priority = machine.constant(fields[0])[0].bits.low64();
        entries.emplace_back(priority, machine.constant(fields[1])[0].bits.low64());
      }
    }
  }
  std::vector<uint64_t> order;
  for (uint32_t index = 0; index < entries.size(); ++index) {
    if (entries[index].second != 0) {
      order.push_back(pairKey(static_cast<uint32_t>(entries[index].first), index));
    }
  }
  sortStably(order);
  for (uint64_t& entry : order) {
    entry = entries[static_cast<uint32_t>(entry)].second;
  }
  return order;
}

}  // namespace

// The destructors are registered before all else, so they run last.
void Machine::runConstructors(Data commandLine) {
  for (const uint64_t destructor : listedFunctions(*this, "llvm.global_dtors", ".fini_array")) {
    process.exitHandlers.push_back({destructor, 0});
  }
  for (const uint64_t constructor : listedFunctions(*this, "llvm.global_ctors", ".init_array")) {
    run(constructor, commandLine);
  }
}

void Machine::runExitHandlers() {
  while (!process.threadExitHandlers.empty() || !process.exitHandlers.empty()) {
    std::vector<ExitHandler>& handlers =
        process.threadExitHandlers.empty() ? process.exitHandlers : process.threadExitHandlers;
    const ExitHandler handler = handlers.back();
    handlers.pop_back();
    const Scalar argument = number(kPointer, handler.argument);
    const Datum arguments[] = {{kPointer, &argument, 1}};
    spend(1);
    run(handler.function, arguments);
  }
}

// The callers' stack objects stay, since a handler may use them.
void Machine::exit(const Scalar& status, bool runsHandlers) {
  execution.value = {{kI32, PartlyDefined::exactly({32, require(status, Need::ExitStatus)})}};
  if (watcher != nullptr) {
    watcher->noteExit();
  }
  frames_.clear();
  callsBack_.clear();
  if (!runsHandlers) {
    process.exitHandlers.clear();
    process.threadExitHandlers.clear();
  }
  throw Stop{Ending::Exited, {}};
}

}  // namespace passlens::interpreter
