// Gives the C library's string functions the attributes that its standard promises, where a front end left them out.
#include <algorithm>

#include "core/ir/library.h"
#include "core/passes/passes.h"
#include "core/support/bit_set.h"

namespace passlens {
namespace {

// A declaration's attributes hold for all its calls, so one call that may reach the program's own function bars them.
BitSet findOwnFunctions(const Module& module) {
  const auto isNoBuiltin = [&](const CallInfo& info) {
    return module.attributes.has(module.attributes.ofFunction(info.attributes), Attribute::NoBuiltin);
  };
  const bool hasMarkedCalls = std::any_of(module.callInfos().begin(), module.callInfos().end(), isNoBuiltin);
  BitSet own;
  for (const GlobalId id : module.globals.ids()) {
    const Function* function = module.body(id);
    if (function == nullptr || (!hasMarkedCalls && !function->hasAttribute("no-builtins"))) {
      continue;
    }
    for (const BlockId block : function->blocks()) {
      for (const ValueId instruction : function->instructions(block)) {
        const GlobalId callee =
            isCall(function->opcode(instruction)) ? function->calledFunction(instruction) : GlobalId();
        if (callee && libraryCallee(*function, instruction).empty()) {
          own.insert(callee);
        }
      }
    }
  }
  return own;
}

}  // namespace

bool inferLibraryAttributes(Module& module, PassContext& context) {
  // Each only reads what its arguments point to.
  constexpr std::string_view kReaders[] = {"bcmp",   "memchr", "memcmp",  "strchr",
                                           "strcmp", "strlen", "strncmp", "strrchr"};
  AttributeStore& store = module.attributes;
  const BitSet own = findOwnFunctions(module);
  bool changed = false;
  for (const std::string_view name : kReaders) {
    const GlobalId id = module.findGlobal(name);
    if (!id || module.globals[id].kind != GlobalKind::Function || !module.isDeclaration(id)) {
      continue;
    }
    Global& global = module.globals[id];
    AttributeList list = store.list(global.attributes);
    if (store.has(list.function, Attribute::Memory)) {
      continue;
    }
    if (own.contains(id) || store.has(list.function, Attribute::NoBuiltin) ||
        forbidsBuiltin(module, list.function, name)) {
      context.remarks().declined(global.line,
                                 [&] { return "@" + std::string(name) + " may be the program's own function"; });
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
