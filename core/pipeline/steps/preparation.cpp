#include "core/pipeline/steps/preparation.h"

#include "core/pipeline/steps/retargeting.h"

namespace passlens {

namespace {

bool adoptLayoutToRun(Module& module, const Plan& plan, CompileResult& result) {
  if (module.dataLayoutText.empty() && platformOf(module, plan).isBigEndian) {
    module.dataLayoutText = "E";
    PASSLENS_CHECK(module.layout.parse(module.dataLayoutText));
  }
  if (plan.target == nullptr || (module.triple.empty() && module.dataLayoutText.empty())) {
    adoptTarget(module, plan, result);
    return true;
  }
  Plan untargeted = plan;
  untargeted.target = nullptr;
  adoptTarget(module, untargeted, result);
  result.target = plan.target->name;
  const DataLayout& own = module.layout;
  DataLayout asked(module.types);
  PASSLENS_CHECK(asked.parse(plan.target->dataLayout));
  bool isAlike = !own.isBigEndian();
  for (const TypeId type : IdRange<TypeId>(module.types.size())) {
    isAlike = isAlike && own.allocationSize(type) == asked.allocationSize(type) &&
              own.alignment(type) == asked.alignment(type);
  }
  if (!isAlike) {
    result.diagnostics.push_back(
        {Severity::Note, "this IR runs with its own data layout, and not with that of " + result.target});
    return false;
  }
  // No code is made, so nothing is to be said of its ABI.
  CompileResult unheard;
  const std::string triple = module.triple;
  adoptTarget(module, plan, unheard);
  module.triple = triple.empty() ? module.triple : triple;
  return true;
}

}  // namespace

bool adoptPlatformToRun(Module& module, const Plan& plan, CompileResult& result) {
  const bool isAsCompiled = adoptLayoutToRun(module, plan, result);
  module.platform = platformOf(module, plan);
  return isAsCompiled;
}

void markForSize(Module& module) {
  AttributeStore& store = module.attributes;
  for (const GlobalId id : module.globals.ids()) {
    const Function* function = module.body(id);
    if (function != nullptr && !function->hasAttribute(Attribute::OptimizeSize) &&
        !function->hasAttribute(Attribute::OptimizeNone)) {
      AttributeList list = store.list(function->global().attributes);
      list.function = store.with(list.function, {.kind = Attribute::OptimizeSize});
      function->global().attributes = store.internList(list);
    }
  }
}

void warnOfNoDefinitions(CompileResult& result, bool isFromC) {
  if (isFromC) {
    result.addWarning("the source defines no function, or only static and inline ones that nothing uses");
    return;
  }
  result.addWarning(
      "the module defines no function. Front ends leave out what nothing uses: in Rust, mark a small function "
      "#[no_mangle] or #[inline(never)]; in C and C++, do not make it static or inline");
}

void dropOptnone(Module& module, CompileResult& result) {
  AttributeStore& store = module.attributes;
  bool isAnnounced = false;
  for (Global& global : module.globals) {
    if (global.erased || !store.has(store.ofFunction(global.attributes), Attribute::OptimizeNone)) {
      continue;
    }
    AttributeList list = store.list(global.attributes);
    list.function = store.without(store.without(list.function, Attribute::OptimizeNone), Attribute::NoInline);
    global.attributes = store.internList(list);
    if (!std::exchange(isAnnounced, true)) {
      result.diagnostics.push_back({Severity::Note,
                                    "optnone, and the noinline beside it, are ignored; --respect-optnone keeps them",
                                    global.line});
    }
  }
}

}  // namespace passlens
