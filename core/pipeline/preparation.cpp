#include "core/pipeline/preparation.h"

namespace passlens {

void warnOfNoDefinitions(CompileResult& result) {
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
