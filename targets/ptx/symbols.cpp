#include "targets/ptx/symbols.h"

#include <algorithm>

namespace passlens::ptx {

namespace {

bool isLetter(char character) {
  return (character | 32) >= 'a' && (character | 32) <= 'z';
}

bool isAwkward(char character) {
  return !isLetter(character) && (character < '0' || character > '9') && character != '_' && character != '$';
}

bool isReserved(std::string_view name) {
  constexpr std::string_view kWords[] = {"_", "WARP_SZ", "function_name", "inlined_at"};
  constexpr std::string_view kNumbered[] = {"param", "retval", "func_retval", "local"};
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const std::span<const std::string_view> known = stem == name ? kWords : kNumbered;
  return std::find(known.begin(), known.end(), stem) != known.end() || (stem != name && stem.ends_with("_param_"));
}

}  // namespace

std::string spellGlobal(const Module& module, GlobalId global) {
  std::string name(module.name(global));
  const bool startsWell = !name.empty() && (isLetter(name[0]) || name[0] == '_');
  if (startsWell && std::none_of(name.begin(), name.end(), isAwkward) && !isReserved(name)) {
    return name;
  }
  std::replace_if(name.begin(), name.end(), isAwkward, '_');
  name = (startsWell ? "" : "_") + name + "$" + std::to_string(global.index);
  while (module.findGlobal(name)) {
    name += '_';
  }
  return name;
}

Space spaceOf(const TypeStore& types, TypeId pointer, uint32_t line) {
  const uint32_t number = types[pointer].addressSpace;
  if (number == kParameter || number > kLocal) {
    failUnsupported("PTX has no memory of address space " + std::to_string(number), line);
  }
  return static_cast<Space>(number);
}

Space homeOf(const Module& module, GlobalId variable) {
  const Global& global = module.globals[variable];
  const Space space = spaceOf(module.types, module.constants.type(global.address), global.line);
  if (space == kLocal || global.threadLocal != ThreadLocalModel::None) {
    failUnsupported("PTX has no thread-local variables outside functions", global.line);
  }
  return space == kGeneric ? kGlobal : space;
}

// The verifier has seen that aliases form no cycle.
GlobalId resolveGlobal(const Module& module, GlobalId global, uint32_t line) {
  GlobalId resolved = global;
  while (resolved && module.globals[resolved].kind == GlobalKind::Alias) {
    resolved = module.asGlobal(module.globals[resolved].initializer);
  }
  if (!resolved || module.globals[resolved].kind == GlobalKind::IFunc ||
      (resolved != global && module.body(resolved) == nullptr)) {
    failUnsupported("PTX has no ifuncs, and no aliases but of functions", line);
  }
  return resolved;
}

}  // namespace passlens::ptx
