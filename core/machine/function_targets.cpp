#include "core/machine/function_targets.h"

namespace passlens {

const FunctionTargets::Choice& FunctionTargets::choose(const Function& function) {
  const Module& module = function.module();
  const bool isHelper = isRuntimeHelper(function);
  const uint64_t key = pairKey(module.attributes.ofFunction(function.global().attributes).index, isHelper ? 1 : 0);
  if (const Choice* known = known_.lookup(key)) {
    return *known;
  }
  const Cpu cpu = isHelper ? cpuOfHelpers(module) : cpuOf(function);
  widest_ = Cpu{.features = cpu.features | widest_.value_or(Cpu()).features};
  choices_.push_back({&targetFor(cpu), readCodeRules(function)});
  known_[key] = &choices_.back();
  return choices_.back();
}

const MachineDescription& FunctionTargets::describe(const Function& function) {
  try {
    return choose(function).target->description;
  } catch (const CompileError&) {
    return baseline_.description;
  }
}

Cpu FunctionTargets::cpuOf(const Function& function) const {
  Cpu cpu = baseline_.cpu;
  if (!function.module().foreignOrigin.hasOtherCpu) {
    cpu = baseline_.readCpu({function.attributeText("target-cpu").value_or(""),
                             function.attributeText("target-features").value_or(""), function.global().line});
  }
  cpu.volunteersVectors = cpu.volunteersVectors && !function.hasAttribute("noimplicitfloat");
  return cpu;
}

// Any function may call a helper, so it keeps to what they all have.
Cpu FunctionTargets::cpuOfHelpers(const Module& module) const {
  Cpu shared = baseline_.cpu;
  IntegerMap<bool> isSeen;
  for (const GlobalId id : module.globals.ids()) {
    const Function* function = module.body(id);
    if (function != nullptr && !isRuntimeHelper(*function) &&
        !std::exchange(isSeen[module.attributes.ofFunction(module.globals[id].attributes).index], true)) {
      shared = shared.sharedWith(cpuOf(*function));
    }
  }
  return shared;
}

const Target& FunctionTargets::targetFor(const Cpu& cpu) {
  for (const std::unique_ptr<Target>& variant : variants_) {
    if (variant->cpu == cpu) {
      return *variant;
    }
  }
  std::unique_ptr<Target> variant = cpu != baseline_.cpu ? baseline_.withCpu(cpu) : nullptr;
  return variant ? *variants_.emplace_back(std::move(variant)) : baseline_;
}

}  // namespace passlens
