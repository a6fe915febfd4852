// Gives the C library's string functions the attributes that its standard promises, where a front end left them out.
#include <algorithm>

#include "core/passes/passes.h"

namespace passlens {

bool inferLibraryAttributes(Module& module, PassContext& context) {
  // Each only reads what its arguments point to.
  constexpr std::string_view kReaders[] = {"bcmp",   "memchr", "memcmp",  "strchr",
                                           "strcmp", "strlen", "strncmp", "strrchr"};
  AttributeStore& store = module.attributes;
  bool changed = false;
  for (const std::string_view name : kReaders) {
    const GlobalId id = module.findGlobal(name);
    if (!id || module.globals[id].kind != GlobalKind::Function || !module.isDeclaration(id)) {
      continue;
    }
    Global& global = module.globals[id];
    AttributeList list = store.list(global.attributes);
    if (store.has(list.function, Attribute::NoBuiltin) || store.has(list.function, Attribute::Memory)) {
      continue;
    }
    list.function = store.with(list.function, {.kind = Attribute::Memory, .number = kReadsArguments});
    list.function = store.with(list.function, {.kind = Attribute::NoUnwind});
    list.function = store.with(list.function, {.kind = Attribute::WillReturn});
    // A search hands back a pointer into what it was given.
    const std::span<const TypeId> parameters = module.types.members(global.valueType);
    list.parameters.resize(std::max(list.parameters.size(), parameters.size()));
    for (size_t index = 0; index < parameters.size() && !name.ends_with("chr"); ++index) {
      if (module.types.isPointer(parameters[index])) {
        list.parameters[index] = store.with(list.parameters[index], {.kind = Attribute::Captures});
      }
    }
    global.attributes = store.internList(list);
    context.remarks().applied(global.line, [&] { return "@" + std::string(name) + " only reads its arguments"; });
    changed = true;
  }
  return changed;
}

}  // namespace passlens
