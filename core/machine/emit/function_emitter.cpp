#include "core/machine/emit/function_emitter.h"

#include <algorithm>

#include "core/machine/emit/data_emitter.h"
#include "core/support/bit_set.h"

namespace passlens {

namespace {

class FunctionEmitter {
 public:
  FunctionEmitter(MachineFunction& code, InstructionPrinter& printer, Symbols& symbols, Sections& sections,
                  AssemblyText& out)
      : code_(code),
        function_(code.function()),
        module_(function_.module()),
        dialect_(code.target().dialect),
        printer_(printer),
        symbols_(symbols),
        sections_(sections),
        out_(out),
        number_(function_.id().index) {}

  void run() {
    printer_.startFunction(code_, symbols_, out_, false);
    findLabels();
    writeOpening();
    for (size_t position = 0; position < code_.layout.size(); ++position) {
      writeBlock(code_.layout[position], following(position));
    }
    writeClosing();
  }

 private:
  BlockId following(size_t position) const {
    return position + 1 < code_.layout.size() ? code_.layout[position + 1] : BlockId();
  }
  bool isInvoke(BlockId block) const {
    return code_.target().hasFlag(code_[block].instructions.back(), kIsCall) && !code_.edges(block).empty();
  }

  // The edge that is a plain jump, which needs no code if it leads to the next block.
  const Operand* lastResort(BlockId block) const {
    const MachineInstruction& last = code_[block].instructions.back();
    if (last.opcode == kJump || isInvoke(block)) {
      return code_.edges(block).data();
    }
    return code_.target().hasFlag(last, kIsBranch) ? &code_.edges(block)[1] : nullptr;
  }

  // Turns each branch so that it falls through where it can, or else so that its hotter edge takes one jump.
  void findLabels() {
    for (size_t position = 0; position < code_.layout.size(); ++position) {
      const BlockId block = code_.layout[position];
      MachineInstruction& last = code_[block].instructions.back();
      const std::span<Operand> edges = code_.edges(block);
      if (code_.target().hasFlag(last, kIsBranch) && edges[1].asBlock() != following(position) &&
          (edges[0].asBlock() == following(position) || edges[0].frequency() < edges[1].frequency())) {
        std::swap(edges[0], edges[1]);
        last.condition ^= 1;
      }
      for (const Operand& edge : edges) {
        if (&edge != lastResort(block) || edge.asBlock() != following(position)) {
          labelled_.insert(edge.asBlock());
        }
      }
      if (isInvoke(block)) {
        invokes_.push_back(block);
      }
    }
  }

  void writeOpening() {
    const Global& global = function_.global();
    if (!invokes_.empty() && !module_.asGlobal(global.personality)) {
      failUnsupported("the personality must be a function's plain address", global.line);
    }
    out_.inputLine = global.line;
    sections_.enterFunction(out_, function_.id());
    symbols_.writeLinkage(out_, function_.id(), "function");
    const uint32_t alignmentLog2 = std::max(dialect_.functionAlignmentLog2, floorLog2(global.alignment | 1));
    out_.line("\t.p2align\t", alignmentLog2);
    if (global.prefixData) {
      writePrefix(global.prefixData, alignmentLog2);
    }
    symbols_.writeLabels(out_, function_.id());
    out_.line(dialect_.usesEhabi ? "\t.fnstart" : "\t.cfi_startproc");
    if (!invokes_.empty() || symbols_.isQuoted(function_.id())) {
      out_.line(".Lbegin", number_, ':');
    }
    if (!invokes_.empty() && !dialect_.usesEhabi) {
      // The encodings: a 4-byte distance to a pointer, and a 4-byte distance.
      out_ << "\t.cfi_personality 0x9b, ";
      symbols_.writeIndirection(out_, global.personality);
      out_.endLine();
      out_.line("\t.cfi_lsda 0x1b, .Lexceptions", number_);
    }
    if (global.prologueData) {
      emitConstant(module_, code_.target(), symbols_, out_, global.prologueData);
      out_.line("\t.p2align\t2");
    }
  }

  // The data ends where the function starts, so any padding goes before it.
  void writePrefix(ValueId data, uint32_t alignmentLog2) {
    const TypeId type = function_.type(data);
    const uint64_t size = module_.layout.hasFixedSize(type) ? module_.layout.allocationSize(type) : 0;
    out_.line("\t.zero\t", static_cast<int64_t>((0 - size) & lowMask(alignmentLog2)));
    emitConstant(module_, code_.target(), symbols_, out_, data);
  }

  void writeAddressLabel(BlockId block) {
    symbols_.writeReference(out_, module_.constants.blockAddress(function_.id(), code_[block].serial, kPointer));
    out_.line(':');
    addressed_.insert(block);
  }

  void writeBlock(BlockId block, BlockId next) {
    out_.inputLine = block.index < function_.blockLimit() ? function_[block].line : 0;
    if (code_[block].aligned && !dialect_.loopAlignment.empty()) {
      out_.line(dialect_.loopAlignment);
    }
    if (code_[block].addressTaken) {
      writeAddressLabel(block);
    }
    if (labelled_.contains(block)) {
      printer_.writeLabel(block);
      out_ << ':';
      if (code_[block].name) {
        out_ << "\t\t\t\t" << dialect_.comment << ' ' << code_.nameOf(block);
      }
      out_.endLine();
    }
    for (const MachineInstruction& instruction : code_[block].instructions) {
      out_.inputLine = instruction.source ? function_[instruction.source].line : function_.global().line;
      if (instruction.opcode == kJump) {
        break;
      }
      if (instruction.source && function_[instruction.source].debugLocation) {
        writeLocation(function_[instruction.source].debugLocation);
      }
      const bool isProtected = &instruction == &code_[block].instructions.back() && isInvoke(block);
      if (isProtected) {
        out_.line(".Linvoke", number_, '_', block.index, ':');
      }
      printer_.print(instruction);
      if (isProtected) {
        out_.line(".Lreturn", number_, '_', block.index, ':');
      }
    }
    if (const Operand* edge = lastResort(block); edge != nullptr && edge->asBlock() != next) {
      MachineInstruction jump = code_.make(kJump, 0, {*edge});
      jump.serial = code_[block].instructions.back().serial;
      printer_.print(jump);
    }
  }

  void writeLocation(MetadataId location) {
    if (std::exchange(location_, location) != location) {
      symbols_.sourceFiles.writeLocation(out_, location);
    }
  }

  void writeClosing() {
    out_.inputLine = function_.global().line;
    for (const BlockId block : function_.blocks()) {
      if (function_[block].addressTaken && !addressed_.contains(block)) {
        writeAddressLabel(block);
      }
    }
    if (!invokes_.empty()) {
      out_.line(".Lend", number_, ':');
    }
    const std::string& name = symbols_.definitionOf(function_.id());
    out_.line("\t.size\t", name, ", .-",
              symbols_.isQuoted(function_.id()) ? ".Lbegin" + std::to_string(number_) : name);
    if (!invokes_.empty()) {
      emitExceptionTable(code_, invokes_, printer_, symbols_, sections_, out_);
    } else if (dialect_.usesEhabi && function_.hasAttribute(Attribute::NoUnwind) &&
               !function_.hasAttribute(Attribute::UnwindTable)) {
      out_.line("\t.cantunwind");
    }
    out_.line(dialect_.usesEhabi ? "\t.fnend" : "\t.cfi_endproc");
    for (const BlockId block : code_.layout) {
      if (code_.target().hasFlag(code_[block].instructions.back(), kHasTable)) {
        writeJumpTable(block);
      }
    }
  }

  void writeJumpTable(BlockId block) {
    const MachineInstruction& jump = code_[block].instructions.back();
    out_.inputLine = function_[jump.source].line;
    sections_.pushTable(out_, ".rodata", function_.id());
    out_.line("\t.p2align\t2");
    printer_.writeTableLabel(jump);
    out_.line(':');
    for (const Operand& edge : code_.edges(block)) {
      out_ << "\t.long\t";
      printer_.writeLabel(edge.asBlock());
      out_ << '-';
      printer_.writeTableLabel(jump);
      out_.endLine();
    }
    out_.line("\t.popsection");
  }

  MachineFunction& code_;
  Function& function_;
  Module& module_;
  const AssemblyDialect& dialect_;
  InstructionPrinter& printer_;
  Symbols& symbols_;
  Sections& sections_;
  AssemblyText& out_;
  uint32_t number_;
  BitSet labelled_;
  BitSet addressed_;
  std::vector<BlockId> invokes_;
  MetadataId location_;
};

}  // namespace

void emitFunction(MachineFunction& code, InstructionPrinter& printer, Symbols& symbols, Sections& sections,
                  AssemblyText& out) {
  FunctionEmitter(code, printer, symbols, sections, out).run();
}

}  // namespace passlens
