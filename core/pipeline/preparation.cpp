#include "core/pipeline/preparation.h"

#include <algorithm>

#include "core/ir/function.h"
#include "core/ir/typing.h"
#include "targets/target_list.h"

namespace passlens {
namespace {

// An access that states no alignment has the layout's.
void changeLayout(Module& module, std::string_view layout) {
  if (module.dataLayoutText == layout) {
    return;
  }
  PASSLENS_CHECK(module.layout.parse(layout));
  for (const GlobalId id : module.globals.ids()) {
    Function* function = module.body(id);
    if (function == nullptr) {
      continue;
    }
    for (const BlockId block : function->blocks()) {
      for (const ValueId value : function->instructions(block)) {
        Instruction& instruction = (*function)[value];
        if (instruction.has(kImplicitAlignment)) {
          instruction.setAlignment(defaultAlignment(module.layout, instruction.opcode, accessedType(*function, value)));
        }
      }
    }
  }
}

// The output follows Linux's conventions, and these systems have others.
bool namesForeignSystem(std::string_view triple) {
  constexpr std::string_view kSystems[] = {"-apple", "-darwin", "-windows", "-win32", "-mingw", "-cygwin", "-uefi"};
  return std::any_of(std::begin(kSystems), std::end(kSystems),
                     [&](std::string_view system) { return triple.find(system) != std::string_view::npos; });
}

}  // namespace

const TargetInfo* adoptTarget(Module& module, const Plan& plan, CompileResult& result) {
  const TargetInfo* target = plan.target != nullptr ? plan.target : findTargetByTriple(module.triple);
  // IR that is only optimized keeps the lines that it came with.
  const bool isRetargeted = plan.target != nullptr || plan.needsBackEnd();
  if (target == nullptr && isRetargeted) {
    target = &targetList().front();
  }
  if (target == nullptr) {
    return nullptr;
  }
  result.target = target->name;
  const uint32_t ownPointerBits = module.layout.pointerBits(0);
  const bool hasOwnLayout = !module.dataLayoutText.empty();
  if (isRetargeted || !hasOwnLayout) {
    changeLayout(module, target->dataLayout);
  }
  if (!isRetargeted) {
    return target;
  }
  const bool isOwnTriple = target->matchesTriple(module.triple) && !namesForeignSystem(module.triple);
  const bool isForeignLayout =
      hasOwnLayout && (ownPointerBits != module.layout.pointerBits(0) || module.dataLayoutText.starts_with('E'));
  if ((!isOwnTriple && !module.triple.empty()) || isForeignLayout) {
    const std::string origin = isOwnTriple || module.triple.empty() ? "another data layout" : quoted(module.triple);
    result.addWarning("this IR was made for " + origin + ", so the " + result.target +
                      " result is for reading: the front end has already fixed offsets, va_list and the ABI");
  }
  module.dataLayoutText = target->dataLayout;
  if (!isOwnTriple) {
    module.triple = target->triple;
  }
  return target;
}

void warnOfNoDefinitions(CompileResult& result) {
  result.addWarning(
      "the module defines no function. Front ends leave out what nothing uses: in Rust, mark a small function "
      "#[no_mangle] or #[inline(never)]; in C and C++, do not make it static or inline");
}

void noteIgnoredInstrumentation(const Module& module, CompileResult& result) {
  constexpr std::string_view kNames[] = {"ssp",
                                         "sspstrong",
                                         "sspreq",
                                         "safestack",
                                         "shadowcallstack",
                                         "zero-call-used-regs",
                                         "sign-return-address",
                                         "branch-target-enforcement",
                                         "patchable-function-entry",
                                         "instrument-function-entry",
                                         "instrument-function-entry-inlined",
                                         "fentry-call"};
  for (const std::string_view name : kNames) {
    const StringId id = module.strings.find(name);
    if (!id) {
      continue;
    }
    for (const GlobalId function : module.globals.ids()) {
      const Global& global = module.globals[function];
      const auto entries = module.attributes.entries(module.attributes.ofFunction(global.attributes));
      const auto asks = [&](const AttributeEntry& entry) {
        const std::string_view setting = module.strings[entry.argument];
        return entry.name == id && setting != "false" && setting != "none";
      };
      if (module.body(function) != nullptr && std::any_of(entries.begin(), entries.end(), asks)) {
        result.diagnostics.push_back(
            {Severity::Note, "the code that the attribute " + quoted(name) + " asks for is left out", global.line});
        break;
      }
    }
  }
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
