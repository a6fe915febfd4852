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

  void writeGlobal(GlobalId id);
  void writeConstant(ValueId constant, uint64_t size);

 private:
  void writeVariable(GlobalId id);
  void writeConstructors(ValueId list, std::string_view section);
  bool hasAddresses(ValueId constant) const;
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

void DataEmitter::writeGlobal(GlobalId id) {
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
    writeVariable(id);
  } else if (global.kind != GlobalKind::Function) {
    const bool isCode = types_.kind(global.valueType) == TypeKind::Function;
    const bool isThreadLocal = global.threadLocal != ThreadLocalModel::None;
    symbols_.writeLinkage(out_, id,
                          global.kind == GlobalKind::IFunc ? "gnu_indirect_function"
                          : isCode                         ? "function"
                          : isThreadLocal                  ? "tls_object"
                                                           : "object");
    out_ << "\t.set\t" << symbols_.definitionOf(id) << ", ";
    writeRelocatable(evaluate(global.initializer));
  }
}

void DataEmitter::writeVariable(GlobalId id) {
  const Global global = module_.globals[id];
  const std::string_view name = module_.name(id);
  if (name == "llvm.global_ctors" || name == "llvm.global_dtors") {
    writeConstructors(global.initializer, name == "llvm.global_ctors" ? ".init_array" : ".fini_array");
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
  const bool isZero =
      !global.section && (constants_.isZero(global.initializer) || constants_.isUndefOrPoison(global.initializer));
  const std::string symbol = symbols_.definitionOf(id);
  if (global.threadLocal != ThreadLocalModel::None) {
    symbols_.writeSection(out_, id, isZero ? ".tbss" : ".tdata", "awT", isZero ? "nobits" : "progbits");
  } else if (global.linkage == Linkage::Common && !symbols_.isQuoted(id)) {
    symbols_.writeLinkage(out_, id, "object");
    out_.line("\t.comm\t", symbol, ',', static_cast<int64_t>(size), ',', static_cast<int64_t>(alignment));
    return;
  } else if (global.section) {
    // The assembler holds every use of a section to the flags of the first.
    const auto needsWriting = [&](const Global& other) {
      return other.section == global.section && other.initializer &&
             (!other.isConstant || hasAddresses(other.initializer));
    };
    symbols_.writeSection(out_, id, "",
                          std::any_of(module_.globals.begin(), module_.globals.end(), needsWriting) ? "aw" : "a");
  } else if (global.isConstant) {
    const bool isRelocated = hasAddresses(global.initializer);
    symbols_.writeSection(out_, id, isRelocated ? ".data.rel.ro" : ".rodata", isRelocated ? "aw" : "a");
  } else {
    symbols_.writeSection(out_, id, isZero ? ".bss" : ".data", "aw", isZero ? "nobits" : "progbits");
  }
  symbols_.writeLinkage(out_, id, "object");
  if (alignment > 1) {
    out_.line("\t.p2align\t", floorLog2(alignment));
  }
  out_.line(symbol, ':');
  writeConstant(global.initializer, size);
  if (global.linkage != Linkage::Private) {
    out_.line("\t.size\t", symbol, ", ", static_cast<int64_t>(size));
  }
}

void DataEmitter::writeConstructors(ValueId list, std::string_view section) {
  constexpr uint64_t kDefaultPriority = 65535;
  for (const ValueId entry : constants_.operands(list)) {
    if (constants_.operands(entry).size() < 2 || constants_.isZero(constants_.part(entry, 1))) {
      continue;
    }
    const auto priority = static_cast<uint64_t>(evaluate(constants_.part(entry, 0)).offset);
    out_ << "\t.section\t" << section;
    if (priority < kDefaultPriority) {
      out_ << '.' << std::to_string(priority + 100000).substr(1);
    }
    out_.line(",\"aw\"");
    out_.line("\t.p2align\t", floorLog2(target_.wordBytes));
    writeConstant(constants_.part(entry, 1), target_.wordBytes);
  }
}

bool DataEmitter::hasAddresses(ValueId constant) const {
  const std::span<const ValueId> operands = constants_.operands(constant);
  return constants_.kind(constant) == ConstantKind::Global || constants_.kind(constant) == ConstantKind::BlockAddress ||
         std::any_of(operands.begin(), operands.end(), [&](ValueId operand) { return hasAddresses(operand); });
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
    if (constants_.kind(part) <= ConstantKind::Float) {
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

void emitGlobals(Module& module, const Target& target, Symbols& symbols, AssemblyText& out) {
  DataEmitter emitter(module, target, symbols, out);
  for (const GlobalId id : module.globals.ids()) {
    emitter.writeGlobal(id);
  }
}

void emitConstant(Module& module, const Target& target, Symbols& symbols, AssemblyText& out, ValueId constant) {
  const TypeId type = module.constants.type(constant);
  if (!module.layout.hasFixedSize(type)) {
    refuseInitializer(out.inputLine);
  }
  DataEmitter(module, target, symbols, out).writeConstant(constant, module.layout.allocationSize(type));
}

void emitPools(Module& module, const Target& target, Symbols& symbols, AssemblyText& out) {
  DataEmitter emitter(module, target, symbols, out);
  out.inputLine = 0;
  if (!symbols.pool().empty()) {
    out.line("\t.section\t.rodata,\"a\",", target.dialect.typePrefix, "progbits");
  }
  for (const ValueId constant : symbols.pool()) {
    const uint64_t size = module.layout.allocationSize(module.constants.type(constant));
    out.line("\t.p2align\t", floorLog2(size));
    symbols.writePoolLabel(out, constant);
    out.line(':');
    emitter.writeConstant(constant, size);
  }
  if (!symbols.indirections().empty()) {
    out.line("\t.section\t.data.rel.ro,\"aw\",", target.dialect.typePrefix, "progbits");
    out.line("\t.p2align\t3");
  }
  for (const ValueId address : symbols.indirections()) {
    symbols.writeIndirection(out, address);
    out.line(':');
    emitter.writeConstant(address, target.wordBytes);
  }
}

}  // namespace passlens
