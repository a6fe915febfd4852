#include "core/machine/emit/data_emitter.h"

#include <algorithm>

#include "core/machine/emit/relocatable.h"

namespace passlens {

namespace {

// Its methods recurse on constants, which nest only as deep as the reader allows.
class DataEmitter {
 public:
  DataEmitter(Module& module, const Target& target, Symbols& symbols, AssemblyText& out)
      : module_(module),
        constants_(module.constants),
        types_(module.types),
        layout_(module.layout),
        target_(target),
        symbols_(symbols),
        out_(out) {}

  void writeGlobal(GlobalId id, Sections& sections);
  void writeConstant(ValueId constant, uint64_t size);

 private:
  void writeAlias(GlobalId id);
  void writeVariable(GlobalId id, Sections& sections);
  void writeCallList(ValueId list, std::string_view section, Sections& sections);
  Relocatable evaluate(ValueId constant) { return evaluateRelocatable(module_, constant, out_.inputLine); }
  void writeRelocatable(const Relocatable& value);
  void writeBits(const WideInteger& bits, bool inHex);
  void writePackedVector(ValueId constant);
  void writeZeros(uint64_t count);
  [[noreturn]] void refuse() const { refuseInitializer(out_.inputLine); }

  Module& module_;
  ConstantStore& constants_;
  TypeStore& types_;
  const DataLayout& layout_;
  const Target& target_;
  Symbols& symbols_;
  AssemblyText& out_;
};

std::string_view directiveFor(uint64_t bytes) {
  return bytes == 1 ? "\t.byte\t" : bytes == 2 ? "\t.short\t" : bytes == 4 ? "\t.long\t" : "\t.quad\t";
}

void DataEmitter::writeGlobal(GlobalId id, Sections& sections) {
  const Global global = module_.globals[id];
  out_.inputLine = global.line;
  if (global.erased || global.intrinsic != Intrinsic::None || global.linkage == Linkage::AvailableExternally) {
    return;
  }
  if (module_.isDeclaration(id)) {
    if (global.linkage == Linkage::ExternalWeak || global.visibility != Visibility::Default) {
      symbols_.writeLinkage(out_, id, "");
    }
  } else if (global.kind == GlobalKind::Variable) {
    writeVariable(id, sections);
  } else if (global.kind != GlobalKind::Function) {
    writeAlias(id);
  }
}

void DataEmitter::writeAlias(GlobalId id) {
  const Global global = module_.globals[id];
  const bool isCode = types_.kind(global.valueType) == TypeKind::Function;
  const bool isThreadLocal = global.threadLocal != ThreadLocalModel::None;
  symbols_.writeLinkage(out_, id,
                        global.kind == GlobalKind::IFunc ? "gnu_indirect_function"
                        : isCode                         ? "function"
                        : isThreadLocal                  ? "tls_object"
                                                         : "object");
  for (const std::string& label : {symbols_.definitionOf(id), symbols_.localLabelOf(id)}) {
    if (!label.empty()) {
      out_ << "\t.set\t" << label << ", ";
      writeRelocatable(evaluate(global.initializer));
    }
  }
  // An executable that uses a library's variable copies this many bytes of it.
  if (!global.hasLocalLinkage() && layout_.hasFixedSize(global.valueType)) {
    out_.line("\t.size\t", symbols_.definitionOf(id), ", ",
              static_cast<int64_t>(layout_.allocationSize(global.valueType)));
  }
}

void DataEmitter::writeVariable(GlobalId id, Sections& sections) {
  const Global global = module_.globals[id];
  const std::string_view name = module_.name(id);
  if (name == "llvm.global_ctors" || name == "llvm.global_dtors") {
    writeCallList(global.initializer, name == "llvm.global_ctors" ? ".init_array" : ".fini_array", sections);
    return;
  }
  if (name == "llvm.used" || name == "llvm.compiler.used" || module_.strings[global.section] == "llvm.metadata") {
    return;
  }
  if (!layout_.hasFixedSize(global.valueType)) {
    failUnsupported("a variable whose type has no fixed size is not compiled", global.line);
  }
  const uint64_t size = std::max<uint64_t>(layout_.allocationSize(global.valueType), global.section ? 0 : 1);
  const uint64_t alignment = global.alignment != 0 ? global.alignment : layout_.preferredAlignment(global.valueType);
  const std::string symbol = symbols_.definitionOf(id);
  if (global.linkage == Linkage::Common && global.threadLocal == ThreadLocalModel::None && !symbols_.isQuoted(id)) {
    symbols_.writeLinkage(out_, id, "object");
    out_.line("\t.comm\t", symbol, ',', static_cast<int64_t>(size), ',', static_cast<int64_t>(alignment));
    return;
  }
  sections.enterVariable(out_, id);
  symbols_.writeLinkage(out_, id, "object");
  if (alignment > 1) {
    out_.line("\t.p2align\t", floorLog2(alignment));
  }
  symbols_.writeLabels(out_, id);
  writeConstant(global.initializer, size);
  if (global.linkage != Linkage::Private) {
    out_.line("\t.size\t", symbol, ", ", static_cast<int64_t>(size));
  }
}

// An entry has a priority, a function, and perhaps the variable that it is for. Whoever defines that runs it.
void DataEmitter::writeCallList(ValueId list, std::string_view section, Sections& sections) {
  for (const ValueId entry : constants_.operands(list)) {
    if (constants_.operands(entry).size() < 2 || constants_.isZero(constants_.part(entry, 1))) {
      continue;
    }
    const GlobalId key = constants_.operands(entry).size() > 2
                             ? module_.asGlobal(evaluate(constants_.part(entry, 2)).added)
                             : GlobalId();
    if (key && (module_.isDeclaration(key) || module_.globals[key].linkage == Linkage::AvailableExternally)) {
      continue;
    }
    sections.enterCallList(out_, section, static_cast<uint64_t>(evaluate(constants_.part(entry, 0)).offset), key);
    out_.line("\t.p2align\t", floorLog2(target_.wordBytes));
    writeConstant(constants_.part(entry, 1), target_.wordBytes);
  }
}

void DataEmitter::writeRelocatable(const Relocatable& value) {
  if (!value.added) {
    if (value.subtracted) {
      refuse();
    }
    out_.line(value.offset);
    return;
  }
  symbols_.writeReference(out_, value.added);
  if (value.subtracted) {
    out_ << '-';
    symbols_.writeReference(out_, value.subtracted);
  }
  out_.writeAddend(value.offset);
  out_.endLine();
}

void DataEmitter::writeZeros(uint64_t count) {
  if (count != 0) {
    out_.line("\t.zero\t", static_cast<int64_t>(count));
  }
}

void DataEmitter::writeBits(const WideInteger& bits, bool inHex) {
  const uint32_t size = (bits.width() + 7) / 8;
  const WideInteger padded = bits.zeroExtend(size * 8);
  for (uint32_t offset = 0; offset < size;) {
    const uint32_t step = std::bit_floor(std::min(size - offset, 8U));
    const WideInteger part = padded.extract(offset * 8, step * 8);
    out_ << directiveFor(step);
    if (inHex) {
      out_.writeHex(part.low64());
    } else {
      out_ << part.signedLow64();
    }
    out_.endLine();
    offset += step;
  }
}

// A vector's lanes have no padding between them, whatever their size.
void DataEmitter::writePackedVector(ValueId constant) {
  const TypeId type = constants_.type(constant);
  const uint32_t laneBits = types_.bits(types_.element(type));
  WideInteger bits(laneBits * types_.lanes(type), 0);
  for (uint32_t lane = 0; lane < types_.lanes(type); ++lane) {
    const ValueId part = constants_.part(constant, lane);
    if (isNumberKind(constants_.kind(part))) {
      bits.insert(lane * laneBits, constants_.bits(part));
    } else if (!constants_.isUndefOrPoison(part)) {
      refuse();
    }
  }
  writeBits(bits, true);
}

// Padded with zeros to `size` bytes.
void DataEmitter::writeConstant(ValueId constant, uint64_t size) {
  const TypeId type = constants_.type(constant);
  uint64_t written = layout_.storeSize(type);
  switch (constants_.kind(constant)) {
    case ConstantKind::Zero:
    case ConstantKind::Undef:
    case ConstantKind::Poison:
      written = 0;
      break;
    case ConstantKind::Integer:
    case ConstantKind::Float:
      writeBits(constants_.bits(constant), TypeStore::isFloat(type));
      break;
    case ConstantKind::Bytes: {
      const std::string_view bytes = constants_.bytesOf(constant);
      const bool isTerminated = bytes.back() == '\0';
      out_ << (isTerminated ? "\t.asciz\t" : "\t.ascii\t");
      out_.writeString(bytes.substr(0, bytes.size() - (isTerminated ? 1 : 0)));
      out_.endLine();
      break;
    }
    case ConstantKind::Aggregate: {
      if (types_.isVector(type) &&
          layout_.sizeInBits(types_.element(type)) != layout_.allocationSize(types_.element(type)) * 8) {
        writePackedVector(constant);
        break;
      }
      const std::span<const ValueId> parts = constants_.operands(constant);
      for (size_t index = 0; index < parts.size(); ++index) {
        const uint64_t end = index + 1 < parts.size() ? layout_.partOffset(type, index + 1) : written;
        writeConstant(parts[index], end - layout_.partOffset(type, index));
      }
      break;
    }
    default:
      written = std::min<uint64_t>(written, target_.wordBytes);
      if (!std::has_single_bit(written)) {
        refuse();
      }
      out_ << directiveFor(written);
      writeRelocatable(evaluate(constant));
  }
  writeZeros(size - written);
}

}  // namespace

void emitGlobals(Module& module, const Target& target, Symbols& symbols, Sections& sections, AssemblyText& out) {
  DataEmitter emitter(module, target, symbols, out);
  for (const GlobalId id : module.globals.ids()) {
    emitter.writeGlobal(id, sections);
  }
}

void emitConstant(Module& module, const Target& target, Symbols& symbols, AssemblyText& out, ValueId constant) {
  const TypeId type = module.constants.type(constant);
  if (!module.layout.hasFixedSize(type)) {
    refuseInitializer(out.inputLine);
  }
  DataEmitter(module, target, symbols, out).writeConstant(constant, module.layout.allocationSize(type));
}

void emitPools(Module& module, const Target& target, Symbols& symbols, Sections& sections, AssemblyText& out) {
  DataEmitter emitter(module, target, symbols, out);
  out.inputLine = 0;
  if (!symbols.pool().empty()) {
    out.line("\t.section\t.rodata,\"a\",", target.dialect.typePrefix, "progbits");
  }
  for (const ValueId constant : symbols.pool()) {
    const uint64_t size = module.abiLayout.allocationSize(module.constants.type(constant));
    out.line("\t.p2align\t", floorLog2(size));
    symbols.writePoolLabel(out, constant);
    out.line(':');
    emitter.writeConstant(constant, size);
  }
  for (const ValueId address : symbols.indirections()) {
    sections.enterIndirection(out, module.constants.globalOf(address));
    symbols.writeIndirection(out, address);
    out.line(':');
    emitter.writeConstant(address, target.wordBytes);
  }
}

}  // namespace passlens
