// The table has a header, the call sites, chains of actions, the caught types in reverse, and the filters' lists.
#include <algorithm>

#include "core/machine/emit/function_emitter.h"

namespace passlens {

namespace {

uint32_t signedLebSize(int32_t value) {
  uint32_t size = 1;
  while (!fitsSigned(value, size * 7)) {
    ++size;
  }
  return size;
}

class ActionTable {
 public:
  explicit ActionTable(MachineFunction& code)
      : code_(code), function_(code.function()), isEhabi_(code.target().dialect.usesEhabi) {}

  // One more than the offset of the pad's first action; 0 for a pad that only cleans up.
  uint32_t actionFor(ValueId pad) {
    std::vector<int32_t> chain;
    for (const ValueId clause : function_.operands(pad)) {
      chain.push_back(function_.types().isAggregate(function_.type(clause)) ? filterValue(clause)
                                                                            : static_cast<int32_t>(typeValue(clause)));
    }
    if (chain.empty()) {
      return 0;
    }
    if (function_[pad].has(kCleanup)) {
      chain.push_back(0);
    }
    uint64_t hash = 0;
    for (const int32_t value : chain) {
      hash = mixHash(hash, static_cast<uint32_t>(value));
    }
    const auto matches = [&](uint32_t known) { return chains_[known] == chain; };
    return offsets_[chainIndex_.intern(hash, matches, [&] {
      offsets_.push_back(offsets_.back());
      for (const int32_t value : chain) {
        offsets_.back() += signedLebSize(value) + 1;
      }
      chains_.push_back(chain);
      return static_cast<uint32_t>(chains_.size() - 1);
    })];
  }

  void write(Symbols& symbols, AssemblyText& out) const {
    for (const std::vector<int32_t>& chain : chains_) {
      for (const int32_t& value : chain) {
        out.line("\t.sleb128\t", value, &value == &chain.back() ? ", 0" : ", 1");
      }
    }
    out.line("\t.p2align\t2");
    for (size_t index = code_.caughtTypes.size(); index-- > 0;) {
      writeType(code_.caughtTypes[index], symbols, out);
    }
    out.line(".Ltypes", function_.id().index, ':');
    for (const uint32_t value : filters_) {
      if (isEhabi_) {
        writeType(value != 0 ? code_.caughtTypes[value - 1] : ValueId(), symbols, out);
      } else {
        out.line("\t.uleb128\t", value);
      }
    }
  }

 private:
  uint32_t typeValue(ValueId type) { return code_.selectorValueOf(type); }

  // Negative, and counted in bytes, or under ARM's tables in entries.
  int32_t filterValue(ValueId list) {
    const int32_t value = -1 - static_cast<int32_t>(filterSize_);
    for (uint64_t index = 0; index <= function_.types().partCount(function_.type(list)); ++index) {
      const bool isEnd = index == function_.types().partCount(function_.type(list));
      filters_.push_back(isEnd ? 0 : typeValue(function_.constants().part(list, index)));
      filterSize_ += isEhabi_ ? 1 : (floorLog2(filters_.back() | 1) / 7) + 1;
    }
    return value;
  }

  void writeType(ValueId type, Symbols& symbols, AssemblyText& out) const {
    out << "\t.long\t";
    if (!type || function_.constants().isZero(type) || function_.constants().isUndefOrPoison(type)) {
      out << '0';
    } else if (!function_.module().asGlobal(type)) {
      failUnsupported("a landing pad can catch only a global's plain address or null", function_.global().line);
    } else if (isEhabi_) {
      symbols.writeReference(out, type);
      out << "(target2)";
    } else {
      symbols.writeIndirection(out, type);
      out << "-.";
    }
    out.endLine();
  }

  MachineFunction& code_;
  Function& function_;
  bool isEhabi_;
  std::vector<std::vector<int32_t>> chains_;
  HashIndex chainIndex_;
  // What `actionFor` gives for each chain, and then for the next new one.
  std::vector<uint32_t> offsets_{1};
  std::vector<uint32_t> filters_;
  uint32_t filterSize_ = 0;
};

}  // namespace

void emitExceptionTable(MachineFunction& code, std::span<const BlockId> invokes, InstructionPrinter& printer,
                        Symbols& symbols, Sections& sections, AssemblyText& out) {
  const Function& function = code.function();
  const AssemblyDialect& dialect = code.target().dialect;
  const std::string number = std::to_string(function.id().index);
  if (dialect.usesEhabi) {
    out << "\t.personality\t";
    symbols.writeReference(out, function.global().personality);
    out.endLine();
    out.line("\t.handlerdata");
  } else {
    sections.pushTable(out, ".gcc_except_table", function.id());
  }
  out.line("\t.p2align\t2");
  out.line(".Lexceptions", number, ':');
  // Landing pads count from the function's start; then the encodings of the types and of the call sites.
  out.line("\t.byte\t0xff, ", dialect.usesEhabi ? "0x90" : "0x9b");
  out.line("\t.uleb128\t.Ltypes", number, "-.Lheader", number);
  out.line(".Lheader", number, ':');
  out.line("\t.byte\t1");
  out.line("\t.uleb128\t.Lactions", number, "-.Lsites", number);
  out.line(".Lsites", number, ':');

  // A call that no site covers would end the program, so the stretches between invokes have sites without pads.
  ActionTable actions(code);
  const std::string begin = ".Lbegin" + number;
  std::string position = begin;
  const auto writeStretchTo = [&](std::string end) {
    out << "\t.uleb128\t" << position << '-' << begin << ", " << end << '-' << position << ", ";
    position = std::move(end);
  };
  for (const BlockId block : invokes) {
    const std::string suffix = number + '_' + std::to_string(block.index);
    writeStretchTo(".Linvoke" + suffix);
    out.line("0, 0");
    writeStretchTo(".Lreturn" + suffix);
    printer.writeLabel(code.edges(block)[1].asBlock());
    const BlockId pad = function.successor(code[block].instructions.back().source, 1);
    out.line('-', begin, ", ", actions.actionFor(function.firstNonPhi(pad)));
  }
  writeStretchTo(".Lend" + number);
  out.line("0, 0");
  out.line(".Lactions", number, ':');
  actions.write(symbols, out);
  out.line("\t.p2align\t2");
  if (!dialect.usesEhabi) {
    out.line("\t.popsection");
  }
}

}  // namespace passlens
