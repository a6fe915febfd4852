#include "core/ir/module.h"

#include <algorithm>

#include "core/ir/function.h"

namespace passlens {

Module::Module() {
  for (const std::string_view name : kKnownNames) {
    strings.intern(name);
  }
}

Module::~Module() = default;

Module::Module(const Module& other) : ModuleContents(other) {
  constants.rebind(types, strings);
  layout.rebind(types);
  abiLayout.rebind(types);
  for (const std::unique_ptr<Function>& function : other.bodies_) {
    bodies_.push_back(function ? std::make_unique<Function>(*function, *this) : nullptr);
  }
}

GlobalId Module::addGlobal(Global global, uint32_t addressSpace) {
  const GlobalId id(globals.size());
  global.address = constants.global(id, types.pointer(addressSpace));
  if (global.name) {
    globalsByName_[global.name.index] = id;
  }
  if (global.kind == GlobalKind::Function) {
    global.intrinsic = findIntrinsic(strings[global.name]);
  }
  return globals.add(global);
}

void Module::eraseGlobal(GlobalId global) {
  dropBody(global);
  globals[global].erased = true;
  globals[global].initializer = {};
  if (globals[global].name) {
    globalsByName_[globals[global].name.index] = {};
  }
}

std::optional<std::string_view> Module::attributeText(AttributeSetId set, std::string_view name) const {
  const AttributeEntry* entry = set ? attributes.findNamed(set, strings.find(name)) : nullptr;
  return entry != nullptr ? std::optional(strings[entry->argument]) : std::nullopt;
}

// Each is a tuple of how it merges, its name and its value.
std::vector<ModuleFlag> Module::flags() const {
  std::vector<ModuleFlag> flags;
  for (const NamedMetadata& named : metadata.named) {
    if (strings[named.name] != "llvm.module.flags") {
      continue;
    }
    for (const MetadataId node : named.operands) {
      const std::vector<MetadataId>& fields = metadata[node].operands;
      if (fields.size() != 3 || !fields[1] || !fields[2]) {
        continue;
      }
      const MetadataNode& value = metadata[fields[2]];
      ModuleFlag flag{strings[metadata[fields[1]].text], std::string(strings[value.text]), 0, metadata[node].line};
      if (constants.isSmallInteger(value.constant)) {
        flag.number = constants.unsignedValue(value.constant);
        flag.text = std::to_string(flag.number);
      }
      flags.push_back(std::move(flag));
    }
  }
  return flags;
}

ModuleFlag Module::flag(std::string_view name) const {
  if (strings.find(name)) {
    for (ModuleFlag& flag : flags()) {
      if (flag.name == name) {
        return std::move(flag);
      }
    }
  }
  return {};
}

GlobalId Module::declareFunction(std::string_view name, TypeId functionType) {
  if (const GlobalId known = findGlobal(name)) {
    return known;
  }
  return addGlobal({.kind = GlobalKind::Function, .name = strings.intern(name), .valueType = functionType},
                   layout.programAddressSpace());
}

GlobalId Module::declareIntrinsic(Intrinsic intrinsic, TypeId functionType) {
  GlobalId& known = intrinsicsBySignature_[pairKey(static_cast<uint32_t>(intrinsic), functionType.index)];
  if (!known || globals[known].erased) {
    std::string name = intrinsicName(intrinsic, functionType);
    // Legal IR that is read back has these as plain functions.
    while (isOwnIntrinsic(intrinsic) && findGlobal(name)) {
      name += '_';
    }
    known = declareFunction(name, functionType);
    globals[known].intrinsic = intrinsic;
  }
  return known;
}

std::string Module::intrinsicName(Intrinsic intrinsic, TypeId functionType) const {
  const IntrinsicInfo& info = intrinsicInfo(intrinsic);
  std::string name = isOwnIntrinsic(intrinsic) ? "__passlens_" : "llvm.";
  name += info.name;
  for (const char overload : info.overloads) {
    TypeId type = types.result(functionType);
    if (overload == 's' || overload == 't') {
      type = types.part(type, overload == 's' ? 0 : 1);
    } else if (overload != 'r') {
      type = types.members(functionType)[static_cast<size_t>(overload - '0')];
    }
    name += '.';
    name += mangleType(type);
  }
  return name;
}

std::string Module::mangleType(TypeId id) const {
  const Type& type = types[id];
  switch (type.kind) {
    case TypeKind::Integer:
      return "i" + std::to_string(type.bits);
    case TypeKind::Pointer:
      return "p" + std::to_string(type.addressSpace);
    case TypeKind::BFloat:
      return "bf16";
    case TypeKind::PpcFp128:
      return "ppcf128";
    case TypeKind::Vector:
      return "v" + std::to_string(type.length) + mangleType(type.element);
    case TypeKind::ScalableVector:
      return "nxv" + std::to_string(type.length) + mangleType(type.element);
    case TypeKind::Array:
      return "a" + std::to_string(type.length) + mangleType(type.element);
    case TypeKind::Struct: {
      if (type.identified) {
        return "s_" + std::string(strings[type.name]) + "s";
      }
      std::string text = "sl_";
      for (const TypeId member : type.members) {
        text += mangleType(member);
      }
      return text + "s";
    }
    default:
      return "f" + std::to_string(type.bits);
  }
}

Function& Module::createBody(GlobalId global) {
  if (bodies_.size() <= global.index) {
    bodies_.resize(global.index + 1);
  }
  bodies_[global.index] = std::make_unique<Function>(*this, global);
  return *bodies_[global.index];
}

std::unique_ptr<Function> Module::exchangeBody(GlobalId global, std::unique_ptr<Function> body) {
  return std::exchange(bodies_[global.index], std::move(body));
}

void Module::shiftLinesAfter(uint32_t line, int32_t distance) {
  const auto shift = [&](uint32_t& place) { place += place > line ? static_cast<uint32_t>(distance) : 0; };
  for (const GlobalId id : globals.ids()) {
    if (Function* function = body(id); function != nullptr && globals[id].line > line) {
      function->shiftLines(distance);
    }
    shift(globals[id].line);
  }
  for (const MetadataId node : IdRange<MetadataId>(metadata.size())) {
    shift(metadata[node].line);
  }
  for (AssemblyLine& assembly : moduleAssembly) {
    shift(assembly.line);
  }
}

void Module::dropBody(GlobalId global) {
  if (global.index < bodies_.size()) {
    bodies_[global.index].reset();
  }
}

uint32_t Module::internCallInfo(const CallInfo& info) {
  const uint64_t hash = mixHash(mixHash(info.argumentCount, pairKey(info.functionType.index, info.attributes.index)),
                                pairKey(info.callingConvention, static_cast<uint32_t>(info.bundles.size())));
  const auto matches = [&](uint32_t known) { return callInfos_[known] == info; };
  return callInfoIndex_.intern(hash, matches, [&] {
    callInfos_.push_back(info);
    return static_cast<uint32_t>(callInfos_.size() - 1);
  });
}

uint32_t Module::internIndices(std::span<const uint32_t> indices) {
  uint64_t hash = indices.size();
  for (const uint32_t index : indices) {
    hash = mixHash(hash, index);
  }
  const auto matches = [&](uint32_t known) {
    return std::equal(indices.begin(), indices.end(), indexLists_[known].begin(), indexLists_[known].end());
  };
  return indexListIndex_.intern(hash, matches, [&] {
    indexLists_.emplace_back(indices.begin(), indices.end());
    return static_cast<uint32_t>(indexLists_.size() - 1);
  });
}

}  // namespace passlens
