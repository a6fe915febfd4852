#include "core/pipeline/plan/cpu_names.h"

#include "core/description/cpu.h"
#include "core/support/text.h"

namespace passlens {
namespace {

bool hasCpu(const TargetInfo& target, std::string_view name) {
  try {
    target.checkCpu({name});
    return true;
  } catch (const OptionError&) {
    return false;
  }
}

}  // namespace

const TargetInfo* findOwnerOfCpu(const TargetSet& targets, std::string_view name) {
  for (const TargetInfo& target : targets.targets) {
    if (hasCpu(target, name)) {
      return &target;
    }
  }
  return nullptr;
}

void checkCpuNames(const TargetSet& targets, const TargetInfo& target, const CompileOptions& options) {
  for (std::string_view rest = options.features; !rest.empty();) {
    const std::string_view feature = takeUntil(rest, ',');
    if (feature.size() < 2 || (feature[0] != '+' && feature[0] != '-')) {
      throw OptionError{"expected a feature with its sign, such as '+avx2' or '-neon', but found " + quoted(feature)};
    }
  }
  if (options.cpu == "native") {
    throw OptionError{"only the command can look at the machine that it runs on; name a CPU in place of 'native'"};
  }
  if (const TargetInfo* owner = hasCpu(target, options.cpu) ? nullptr : findOwnerOfCpu(targets, options.cpu)) {
    throw OptionError{quoted(options.cpu) + " is a CPU of " + std::string(owner->name) + ", and the target is " +
                      std::string(target.name) + "; give --target " + std::string(owner->name)};
  }
  target.checkCpu({options.cpu, options.features});
}

}  // namespace passlens
