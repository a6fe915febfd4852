#include "core/machine/emit/sections.h"

#include <algorithm>

#include "core/support/text.h"

namespace passlens {

namespace {

// The name itself, or one that goes on after a dot.
bool isOfFamily(std::string_view name, std::string_view family) {
  return dropPrefix(name, family) && (name.empty() || name[0] == '.');
}

bool isBlank(const Module& module, ValueId initializer) {
  return module.constants.isZero(initializer) || module.constants.isUndefOrPoison(initializer);
}

}  // namespace

Sections::Sections(const Module& module, const Target& target, Symbols& symbols, const CompileOptions& options)
    : module_(module), target_(target), symbols_(symbols), options_(options) {
  const GlobalId used = module.findGlobal("llvm.used");
  if (!used || !module.globals[used].initializer) {
    return;
  }
  for (ValueId member : module.constants.operands(module.globals[used].initializer)) {
    // Through casts and aliases, to what has the section.
    while (module.constants.is(member, ConstantKind::Expression) ||
           (module.asGlobal(member) && module.globals[module.asGlobal(member)].kind == GlobalKind::Alias)) {
      member = module.asGlobal(member) ? module.globals[module.asGlobal(member)].initializer
                                       : module.constants.operands(member)[0];
    }
    if (const GlobalId global = module.asGlobal(member)) {
      retained_.insert(global);
    }
  }
}

// Constants nest only as deep as the reader allows.
bool Sections::hasAddresses(ValueId constant) const {
  const ConstantStore& constants = module_.constants;
  const std::span<const ValueId> operands = constants.operands(constant);
  return constants.kind(constant) == ConstantKind::Global || constants.kind(constant) == ConstantKind::BlockAddress ||
         std::any_of(operands.begin(), operands.end(), [&](ValueId operand) { return hasAddresses(operand); });
}

// Its own, or the one that `#pragma clang section` gave its kind.
std::string_view Sections::statedName(GlobalId global, std::string_view attribute) const {
  const StringId own = module_.globals[global].section;
  return own ? module_.strings[own] : module_.attributeText(global, attribute).value_or("");
}

GlobalId Sections::associateOf(GlobalId global) const {
  const MetadataStore& metadata = module_.metadata;
  const MetadataId node = metadata.attached(module_.globals[global].attachments, module_.strings.find("associated"));
  const MetadataId first = node && !metadata[node].operands.empty() ? metadata[node].operands[0] : MetadataId();
  const GlobalId associate = first ? module_.asGlobal(metadata[first].constant) : GlobalId();
  return associate && !module_.isDeclaration(associate) ? associate : GlobalId();
}

// The linker keeps or drops it apart from its neighbours.
bool Sections::standsAlone(GlobalId global) const {
  const bool isFunction = module_.globals[global].kind == GlobalKind::Function;
  return (isFunction ? options_.functionSections : options_.dataSections) || retained_.contains(global) ||
         associateOf(global);
}

std::string Sections::ownName(std::string_view standard, GlobalId global) const {
  const std::string_view name = module_.name(global);
  return std::string(standard) + "." + (name.empty() ? std::to_string(global.index) : std::string(name));
}

void Sections::enterFunction(AssemblyText& out, GlobalId function) {
  const std::string_view stated = statedName(function, "implicit-section-name");
  enter(out, function, {std::string(stated.empty() ? ".text" : stated), "ax"}, !stated.empty());
}

void Sections::enterVariable(AssemblyText& out, GlobalId variable) {
  const Global& global = module_.globals[variable];
  const bool isZero = isBlank(module_, global.initializer);
  Section standard;
  std::string_view attribute;
  if (global.threadLocal != ThreadLocalModel::None) {
    standard = {isZero ? ".tbss" : ".tdata", "awT", isZero ? "nobits" : "progbits"};
  } else if (!global.isConstant) {
    standard = {isZero ? ".bss" : ".data", "aw", isZero ? "nobits" : "progbits"};
    attribute = isZero ? "bss-section" : "data-section";
  } else {
    const bool isRelocated = hasAddresses(global.initializer);
    standard = {isRelocated ? ".data.rel.ro" : ".rodata", isRelocated ? "aw" : "a"};
    attribute = isRelocated ? "relro-section" : "rodata-section";
  }
  const std::string_view stated = statedName(variable, attribute);
  if (global.section) {
    standard = namedSection(stated, variable);
  } else if (!stated.empty()) {
    standard.name = stated;
  }
  enter(out, variable, std::move(standard), !stated.empty());
}

// Some names fix a section's type. The assembler holds every use of a name to the flags of the first.
Sections::Section Sections::namedSection(std::string_view name, GlobalId variable) {
  const Global& global = module_.globals[variable];
  if (!writtenSections_) {
    writtenSections_.emplace();
    for (const Global& other : module_.globals) {
      if (other.section && other.kind == GlobalKind::Variable && other.initializer && isWritten(other)) {
        writtenSections_->insert(other.section);
      }
    }
  }
  Section section{std::string(name), writtenSections_->contains(global.section) ? "aw" : "a"};
  if (isOfFamily(name, ".bss") || isOfFamily(name, ".sbss") || isOfFamily(name, ".tbss")) {
    if (!isBlank(module_, global.initializer)) {
      failUnsupported("the section " + section.name + " can hold only zeros", global.line);
    }
    section = {section.name, "aw", "nobits"};
  }
  for (const std::string_view list : {".init_array", ".fini_array", ".preinit_array"}) {
    section = isOfFamily(name, list) ? Section{section.name, "aw", list.substr(1)} : section;
  }
  section.type = name.starts_with(".note") ? "note" : section.type;
  section.flags = isOfFamily(name, ".data") ? "aw" : isOfFamily(name, ".text") ? "ax" : section.flags;
  section.flags = global.threadLocal != ThreadLocalModel::None ? "awT" : section.flags;
  if (module_.metadata.attached(global.attachments, module_.strings.find("exclude"))) {
    section.flags = "e";
  }
  return section;
}

void Sections::enter(AssemblyText& out, GlobalId global, Section section, bool isNamed) {
  const GlobalId associate = associateOf(global);
  if (!isNamed && standsAlone(global)) {
    section.name = ownName(section.name, global);
  }
  section.isUnique = retained_.contains(global) || associate;
  section.flags += retained_.contains(global) ? "R" : "";
  write(out, section, module_.globals[global].comdat, associate);
  if (section.isUnique) {
    out << ",unique," << global.index + 1;
  }
  out.endLine();
}

// All but the end of the line.
void Sections::write(AssemblyText& out, const Section& section, ComdatId comdat, GlobalId associate) {
  if (!comdat && !section.isUnique && (section.name == ".text" || section.name == ".data" || section.name == ".bss")) {
    out << '\t' << section.name;
    return;
  }
  out << "\t.section\t";
  writeName(out, section.name);
  out << ",\"" << section.flags << (associate ? "o" : "") << (comdat ? "G\"," : "\",") << target_.dialect.typePrefix
      << section.type;
  if (associate) {
    out << ',' << symbols_.definitionOf(associate);
  }
  if (comdat) {
    out << ',';
    writeName(out, module_.strings[module_.comdats[comdat].name]);
    out << (module_.comdats[comdat].selection == ComdatSelection::NoDeduplicate ? "" : ",comdat");
  }
}

void Sections::enterCallList(AssemblyText& out, std::string_view list, uint64_t priority, GlobalId key) {
  constexpr uint64_t kDefaultPriority = 65535;
  Section section{std::string(list), "aw", list.substr(1)};
  if (priority < kDefaultPriority) {
    section.name += '.' + std::to_string(priority + 100000).substr(1);
  }
  write(out, section, key ? module_.globals[key].comdat : ComdatId());
  out.endLine();
}

// The "?" is the group of the section before.
void Sections::pushTable(AssemblyText& out, std::string_view standard, GlobalId function) {
  out << "\t.pushsection\t";
  writeName(out, options_.functionSections ? ownName(standard, function) : std::string(standard));
  out.line(",\"a?\",", target_.dialect.typePrefix, "progbits");
}

void Sections::enterIndirection(AssemblyText& out, GlobalId target) {
  const bool isApart = options_.functionSections || options_.dataSections;
  const std::string name = isApart ? ownName(".data.rel.ro.pointer", target) : ".data.rel.ro";
  if (std::exchange(currentIndirections_, name) != name) {
    write(out, {name, "aw"}, {});
    out.endLine();
    out.line("\t.p2align\t3");
  }
}

}  // namespace passlens
