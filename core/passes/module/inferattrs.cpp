// Gives the C library's functions the attributes that its standard promises, where a front end left them out.
#include <algorithm>

#include "core/ir/library.h"
#include "core/ir/library_table.h"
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

std::string describeEffects(const Module& module, const LibraryEntry& entry) {
  const bool writes = entry.signature.find_first_of("wWuU") != std::string_view::npos;
  const bool reads = entry.signature.find_first_of("rR") != std::string_view::npos;
  if (entry.effect == LibraryEffect::Arguments) {
    return writes  ? "touches only what its arguments point to"
           : reads ? "only reads its arguments"
                   : "touches no memory";
  }
  if (entry.effect == LibraryEffect::Stream) {
    return "does not unwind, and frees nothing";
  }
  if (entry.function != LibraryFunction::Free && namesErrno(module)) {
    return "returns, and does not unwind; it may set `errno`, which this module reads";
  }
  return entry.effect == LibraryEffect::Heap ? "touches only the heap's records and what it is given"
                                             : "touches nothing but `errno`";
}

}  // namespace

bool inferLibraryAttributes(Module& module, PassContext& context) {
  std::optional<BitSet> own;
  bool changed = false;
  for (const GlobalId id : module.globals.ids()) {
    const LibraryEntry* entry = libraryEntryOf(module, id);
    if (entry == nullptr || entry->effect == LibraryEffect::Unknown) {
      continue;
    }
    if (!own) {
      own = findOwnFunctions(module);
    }
    const Global& global = module.globals[id];
    const AttributeSetId stated = module.attributes.ofFunction(global.attributes);
    const auto name = [&] { return "@" + std::string(module.name(id)); };
    if (own->contains(id) || module.attributes.has(stated, Attribute::NoBuiltin) ||
        forbidsBuiltin(module, stated, module.name(id))) {
      context.remarks().declined(global.line, [&] { return name() + " may be the program's own function"; });
    } else if (addLibraryAttributes(module, id, *entry)) {
      context.remarks().applied(global.line, [&] { return name() + " " + describeEffects(module, *entry); });
      changed = true;
    }
  }
  return changed;
}

}  // namespace passlens
