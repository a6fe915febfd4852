#include "core/text/print/printer.h"

#include <algorithm>

#include "core/text/print/instruction_writer.h"

namespace passlens {
namespace {

class ModuleWriter : public InstructionWriter {
 public:
  using InstructionWriter::InstructionWriter;

  void writeModule() {
    writeProperty("source_filename = ", module_.sourceFileName);
    writeProperty("target datalayout = ", module_.dataLayoutText);
    writeProperty("target triple = ", module_.triple);
    for (const AssemblyLine& assembly : module_.moduleAssembly) {
      // LLVM adds no line for an empty string.
      writeProperty("module asm ", assembly.text.empty() ? std::string_view("\n") : assembly.text);
    }
    endSection();
    writeTypesAndComdats();
    for (const GlobalId global : globalsInOrder()) {
      if (module_.globals[global].kind != GlobalKind::Function) {
        startLine();
        writeVariable(global);
        continue;
      }
      endSection();
      startLine();
      writeFunction(global, module_.body(global));
    }
    endSection();
    writeGroups();
    endSection();
    writeAllMetadata();
  }

 private:
  void endSection() { needsGap_ = hasText_; }

  void startLine() {
    write(std::exchange(needsGap_, false) ? "\n" : "");
    hasText_ = true;
  }

  void writeProperty(std::string_view start, std::string_view text) {
    if (!text.empty()) {
      startLine();
      write(start);
      writeString(text);
      write("\n");
    }
  }

  void writeTypesAndComdats() {
    for (const TypeId type : IdRange<TypeId>(types_.size())) {
      if (types_[type].identified) {
        startLine();
        writeType(type);
        write(types_[type].opaque ? " = type opaque" : " = type ");
        if (!types_[type].opaque) {
          writeFields(types_[type]);
        }
        write("\n");
      }
    }
    endSection();
    for (const Comdat& comdat : module_.comdats) {
      startLine();
      writeName("$", module_.strings[comdat.name]);
      write(" = comdat ");
      write(words_.comdatSelections[comdat.selection]);
      write("\n");
    }
    endSection();
  }

  void writeVariable(GlobalId id) {
    const Global& global = module_.globals[id];
    writeGlobalName(id);
    write(!global.initializer && global.linkage == Linkage::External ? " = external" : " =");
    writeLinkageAndVisibility(global);
    write(global.threadLocal != ThreadLocalModel::None ? " thread_local" : "");
    if (global.threadLocal > ThreadLocalModel::GeneralDynamic) {
      write("(");
      write(words_.threadLocalModels[global.threadLocal]);
      write(")");
    }
    writeBefore(words_.unnamedAddresses[global.unnamedAddress]);
    if (global.kind == GlobalKind::Variable) {
      writeTypeAndInitializer(global);
    } else {
      write(global.kind == GlobalKind::Alias ? " alias " : " ifunc ");
      writeType(global.valueType);
      write(", ");
      // LLVM reads an expression here without its type.
      if (module_.constants.is(global.initializer, ConstantKind::Expression)) {
        writeConstant(global.initializer);
      } else {
        writeTypedConstant(global.initializer);
      }
    }
    writePlacement(global, ", ");
    write(module_.strings[global.carriedProperties]);
    writeAttachments(global.attachments, ", ");
    writeAttributeGroup(module_.attributes.ofFunction(global.attributes));
    write("\n");
  }

  void writeTypeAndInitializer(const Global& global) {
    if (const uint32_t space = types_[module_.constants.type(global.address)].addressSpace; space != 0) {
      writeAddressSpace(" ", space);
    }
    write(global.externallyInitialized ? " externally_initialized" : "");
    write(global.isConstant ? " constant " : " global ");
    if (global.initializer) {
      writeTypedConstant(global.initializer);
    } else {
      writeType(global.valueType);
    }
  }

  void writeGroups() {
    for (const AttributeSetId set : module_.attributeGroupNumbers.sorted(usedGroups_)) {
      startLine();
      write("attributes");
      writeAttributeGroup(set);
      write(" = {");
      writeAttributes(set, true);
      write(" }\n");
    }
  }

  void writeAllMetadata() {
    for (const NamedMetadata& named : module_.metadata.named) {
      startLine();
      writeMetadataName(named.name);
      write(" = !{");
      bool first = true;
      for (const MetadataId operand : named.operands) {
        separate(first);
        writeMetadata(operand);
      }
      write("}\n");
    }
    endSection();
    // Writing a node finds more nodes, and they come out by number: so the texts are made first.
    std::string text = take();
    IdVector<MetadataId, std::string> contents(module_.metadata.size());
    for (size_t index = 0; index != usedNodes_.size(); ++index) {  // NOLINT(modernize-loop-convert): the list grows.
      const MetadataId node = usedNodes_[index];
      writeMetadata(node);
      write(module_.metadata[node].distinct ? " = distinct " : " = ");
      write(module_.metadata[node].kind == MetadataKind::Tuple ? "!" : "");
      writeNodeContents(node);
      write("\n");
      contents[node] = take();
    }
    write(text);
    for (const MetadataId node : module_.metadataNumbers.sorted(usedNodes_)) {
      startLine();
      write(contents[node]);
    }
  }

  bool hasText_ = false;
  bool needsGap_ = false;
};

}  // namespace

std::string printModule(const Module& module) {
  ModuleWriter writer(module);
  writer.writeModule();
  return writer.take();
}

std::string printFunction(const Function& function) {
  InstructionWriter writer(function.module(), true);
  writer.writeFunction(function.id(), &function);
  return writer.take();
}

std::string printType(const Module& module, TypeId type) {
  TextWriter writer(module);
  writer.writeType(type);
  return writer.take();
}

std::string printGlobalName(const Module& module, GlobalId global) {
  TextWriter writer(module);
  writer.writeGlobalName(global);
  return writer.take();
}

FunctionPrinter::FunctionPrinter(const Function& function)
    : writer_(std::make_unique<InstructionWriter>(function.module(), true)) {
  writer_->enter(function);
}

FunctionPrinter::~FunctionPrinter() = default;

std::string FunctionPrinter::blockName(BlockId block) const {
  writer_->writeLocalName(writer_->function(), asValue(block), "");
  return writer_->take();
}

std::string FunctionPrinter::valueName(ValueId value) const {
  writer_->writeValue(value);
  return writer_->take();
}

std::string FunctionPrinter::instruction(ValueId instruction) const {
  writer_->writeInstruction(instruction, true);
  return writer_->take();
}

}  // namespace passlens
