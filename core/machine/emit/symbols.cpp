#include "core/machine/emit/symbols.h"

#include <algorithm>

#include "core/machine/emit/instruction_printer.h"

namespace passlens {

namespace {

bool isWordCharacter(char character) {
  return ((character | 32) >= 'a' && (character | 32) <= 'z') || (character >= '0' && character <= '9') ||
         character == '_' || character == '.';
}

bool isPlain(std::string_view name) {
  return !name.empty() && (name[0] < '0' || name[0] > '9') && std::all_of(name.begin(), name.end(), isWordCharacter);
}

}  // namespace

void writeName(AssemblyText& out, std::string_view name) {
  if (isPlain(name)) {
    out << name;
  } else {
    out.writeString(name);
  }
}

Symbols::Symbols(Module& module, const Target& target, const InstructionPrinter& printer)
    : sourceFiles(module),
      module_(module),
      target_(target),
      printer_(printer),
      isForSharedLibrary_(module.flag("PIC Level").number != 0 && module.flag("PIE Level").number == 0) {}

const Symbols::Spelling& Symbols::spell(GlobalId id) {
  Spelling& spelling = spellings_.grownTo(id);
  if (!spelling.definition.empty()) {
    return spelling;
  }
  const Global& global = module_.globals[id];
  std::string_view name = module_.name(id);
  // A leading 1 says that the name is not to be mangled, and on ELF none is.
  name.remove_prefix(name.starts_with('\1') ? 1 : 0);
  const std::string number = std::to_string(id.index);
  if (global.linkage == Linkage::Private) {
    spelling.definition = isPlain(name) ? ".L." + std::string(name) : ".Lunnamed." + number;
  } else if (isPlain(name) && name[0] != '.' && !printer_.isReserved(name)) {
    spelling.definition = name;
  } else if (global.hasLocalLinkage() || name.empty()) {
    std::string plain(name);
    std::replace_if(plain.begin(), plain.end(), [](char character) { return !isWordCharacter(character); }, '_');
    spelling.definition = "__" + plain + ".local." + number;
  } else {
    std::string escaped;
    for (const char character : name) {
      if (static_cast<uint8_t>(character) < ' ') {
        failUnsupported("an external name with a control character cannot be written in assembly", global.line);
      }
      escaped.append(character == '"' || character == '\\' ? "\\" : "") += character;
    }
    spelling = {'"' + escaped + '"', ".Lalias." + number};
  }
  // A linker takes a shared library's exported symbol to be replaceable, whatever the IR says.
  if (isForSharedLibrary_ && global.dsoLocal && global.linkage == Linkage::External && !global.comdat &&
      global.visibility == Visibility::Default && global.threadLocal == ThreadLocalModel::None &&
      global.kind != GlobalKind::IFunc && !module_.isDeclaration(id)) {
    spelling.localLabel = ".Llocal." + (isPlain(name) ? std::string(name) : number);
  }
  return spelling;
}

void Symbols::writeLabels(AssemblyText& out, GlobalId global) {
  out.line(definitionOf(global), ':');
  if (!localLabelOf(global).empty()) {
    out.line(localLabelOf(global), ':');
  }
}

void Symbols::writeOperand(AssemblyText& out, ValueId address) {
  const GlobalId global = module_.asGlobal(address);
  if (global && !localLabelOf(global).empty()) {
    out << localLabelOf(global);
  } else {
    writeReference(out, address);
  }
}

void Symbols::writeReference(AssemblyText& out, ValueId address) {
  const GlobalId global = module_.constants.globalOf(address);
  if (module_.constants.kind(address) == ConstantKind::BlockAddress) {
    out << ".Laddress" << global.index << '_' << module_.constants.blockSerialOf(address);
    return;
  }
  const Spelling& spelling = spell(global);
  out << (spelling.alias.empty() ? spelling.definition : spelling.alias);
}

void Symbols::writePoolLabel(AssemblyText& out, ValueId constant) {
  uint32_t& number = poolNumbers_[constant.index];
  if (number == 0) {
    pool_.push_back(constant);
    number = static_cast<uint32_t>(pool_.size());
  }
  out << ".LC" << number;
}

void Symbols::writeIndirection(AssemblyText& out, ValueId address) {
  if (hasIndirection_.insert(constantIndex(address))) {
    indirections_.push_back(address);
  }
  out << ".Lpointer" << module_.constants.globalOf(address).index;
}

void Symbols::writeLinkage(AssemblyText& out, GlobalId id, std::string_view type) {
  const Global& global = module_.globals[id];
  const std::string& name = definitionOf(id);
  const bool isExternal = global.linkage == Linkage::External || (global.linkage == Linkage::Common && !isQuoted(id)) ||
                          global.linkage == Linkage::Appending;
  if (!global.hasLocalLinkage() && (!isExternal || !type.empty())) {
    out.line(isExternal ? "\t.globl\t" : "\t.weak\t", name);
  }
  if (global.visibility != Visibility::Default) {
    out.line(global.visibility == Visibility::Hidden ? "\t.hidden\t" : "\t.protected\t", name);
  }
  if (!type.empty() && (global.linkage != Linkage::Private || global.kind != GlobalKind::Variable)) {
    out.line("\t.type\t", name, ',', target_.dialect.typePrefix, type);
  }
}

void Symbols::writePreamble(AssemblyText& out) {
  for (GlobalId id{0}; id.index < spellings_.size(); ++id.index) {
    const Spelling& spelling = spellings_[id];
    if (spelling.alias.empty()) {
      continue;
    }
    // `.set` would make a definition's alias a mere place in its section, which no other object can replace, and whose
    // offset AArch64's linker drops from the GOT. `.weakref` would make a declaration weak.
    const bool isDefinedHere =
        !module_.isDeclaration(id) && module_.globals[id].linkage != Linkage::AvailableExternally;
    out.line(isDefinedHere ? "\t.weakref\t" : "\t.set\t", spelling.alias, ", ", spelling.definition);
  }
  sourceFiles.writeFiles(out);
}

}  // namespace passlens
