#include <algorithm>

#include "core/machine/emit/instruction_printer.h"
#include "core/support/text.h"
#include "targets/x86_64/target.h"

namespace passlens::x86 {

namespace {

constexpr std::string_view kConditionNames[] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                                "s", "ns", "p", "np", "l", "ge", "le", "g"};

// Intel syntax's operators and unnumbered registers, and the stems of its numbered ones.
constexpr std::string_view kReservedWords =
    " al ah ax eax rax bl bh bx ebx rbx cl ch cx ecx rcx dl dh dx edx rdx axl bxl cxl dxl si sil esi rsi di dil edi "
    "rdi sp spl esp rsp"
    " bp bpl ebp rbp eip rip eiz riz cs ds es fs gs ss st flat and or xor not mod shl shr eq ne lt le gt ge offset ptr "
    "short near far"
    " byte word dword fword qword mmword tbyte oword xmmword ymmword zmmword bcst ";
constexpr std::string_view kNumberedStems = " r cr dr db tr mm xmm ymm zmm tmm k bnd ";

class Printer final : public InstructionPrinter {
 public:
  explicit Printer(bool isAtt) : isAtt_(isAtt) {}

  void writeFooter(AssemblyText& out, const Module& module) const override {
    constexpr uint32_t kFeaturesOfAllCode = 0xc0000002;
    writePropertyNote(out, module, kFeaturesOfAllCode, {"cf-protection-branch", "cf-protection-return"});
  }

  void writeHeader(AssemblyText& out, const Module& /*module*/, const Cpu& /*cpu*/) const override {
    if (!isAtt_) {
      out.line("\t.intel_syntax noprefix");
    }
  }

  std::pair<std::string_view, std::string_view> dialectDirectives(bool isIntel) const override {
    constexpr std::string_view kDirectives[] = {".att_syntax", ".intel_syntax noprefix"};
    return isIntel == isAtt_ ? std::pair(kDirectives[isIntel], kDirectives[!isIntel]) : std::pair("", "");
  }

  bool isReserved(std::string_view name) const override {
    constexpr size_t kLongest = 7;
    if (isAtt_ || name.size() > kLongest) {
      return false;
    }
    std::string word = " ";
    for (const char character : name) {
      word += character >= 'A' && character <= 'Z' ? static_cast<char>(character | 32) : character;
    }
    const size_t digit = word.find_first_of("0123456789");
    return digit == std::string::npos ? kReservedWords.find(word + ' ') != std::string_view::npos
                                      : kNumberedStems.find(word.substr(0, digit) + ' ') != std::string_view::npos;
  }

 private:
  void writeInstruction(std::string_view format) override;
  std::string_view copyFormat();
  void writeLine(std::string_view line) override;
  void writeOperand(const Operand& operand, std::string_view letters) override;
  uint32_t sizeFor(char letter) const;
  void writeField(std::string_view letters) override;
  void writeRegister(const Operand& operand, uint32_t size);
  void writeSymbol(const Operand& operand);
  void writeMemory(const Operand& operand, uint32_t size);
  void writeEither(std::string_view intel, std::string_view att) { out() << (isAtt_ ? att : intel); }

  bool isAtt_;
  uint32_t size_ = 0;
};

// A copy to or from a slot has the slot's size.
std::string_view Printer::copyFormat() {
  const Operand& to = operand(0);
  const Operand& from = operand(1);
  const Operand& slot = to.kind == OperandKind::Slot ? to : from;
  const Operand& other = to.kind == OperandKind::Slot ? from : to;
  if (slot.kind == OperandKind::Slot) {
    size_ = static_cast<uint32_t>(code().frame.objects[FrameObjectId(slot.id)].size);
  }
  const RegisterClassId registerClass = other.isRegister() ? code().classOf(other.asRegister()) : kX87Class;
  if (registerClass == kGeneralClass) {
    return "mov{s} {0}, {1}";
  }
  if (registerClass == kXmmClass) {
    const std::string_view format = slot.kind == OperandKind::Slot ? "v{move} {0}, {1}" : "vmovaps {0}, {1}";
    return format.substr(code().target().cpu.has(kAvx) ? 0 : 1);
  }
  const auto isOnTop = [](const Operand& side) { return side.isRegister() && !side.isVirtual(); };
  return isOnTop(to) ? "fld{|t} {1t}" : isOnTop(from) ? "fstp{|t} {0t}" : code().target().opcode(kX87Move).format;
}

void Printer::writeInstruction(std::string_view format) {
  size_ = instruction().size;
  if (instruction().opcode == kCopy) {
    format = copyFormat();
  } else if (instruction().opcode == kJump) {
    format = "jmp {0}";
  } else if (instruction().opcode == kBranch && instruction().condition >= kNeOrP) {
    format = instruction().condition == kNeOrP ? "jne {0};jp {0}" : "jne 2f;jnp {0};2:";
  }
  writeLines(format);
}

void Printer::writeLine(std::string_view line) {
  const size_t space = isAtt_ ? line.find(' ') : std::string_view::npos;
  if (space == std::string_view::npos) {
    InstructionPrinter::writeLine(line);
    return;
  }
  out() << '\t';
  writeFields(line.substr(0, space));
  out() << '\t';
  std::string_view rest = line.substr(space + 1);
  for (size_t comma = rest.rfind(", "); comma != std::string_view::npos; comma = rest.rfind(", ")) {
    writeFields(rest.substr(comma + 2));
    out() << ", ";
    rest = rest.substr(0, comma);
  }
  writeFields(rest);
  out().endLine();
}

void Printer::writeRegister(const Operand& operand, uint32_t size) {
  if (!operand.isRegister() || operand.isVirtual()) {
    writeName(operand);
    return;
  }
  if (isAtt_) {
    out() << '%';
  }
  if (operand.id >= kFirstXmm) {
    out() << (size == 32 ? 'y' : 'x') << "mm" << operand.id - kFirstXmm;
  } else {
    out() << generalName(operand.id, size == 0 ? 8 : size);
  }
}

void Printer::writeSymbol(const Operand& operand) {
  constexpr std::string_view kSuffixes[] = {"", "@GOTPCREL", "@PLT", "@GOTTPOFF", "@TPOFF", "@TLSGD"};
  writeName(operand);
  out() << kSuffixes[operand.modifier];
  out().writeAddend(operand.offset);
}

// A size of 0 is a bare address.
void Printer::writeMemory(const Operand& operand, uint32_t size) {
  const Operand base = resolve(operand);
  const Operand* index = indexOf(operand);
  const bool hasWideIndex = instruction().opcode == kGather && (instruction().condition & kHasWideIndices) != 0;
  const bool isSymbolic = base.kind == OperandKind::Symbol || base.kind == OperandKind::Pool;
  if (isAtt_) {
    if (isSymbolic) {
      writeSymbol(base);
      out() << "(%rip)";
      return;
    }
    out().writeAddend(base.offset, "");
    out() << '(';
    writeRegister(base, 8);
    if (index != nullptr) {
      out() << ',';
      writeRegister(*index, hasWideIndex ? 32 : 8);
      out() << ',' << (1 << index->modifier);
    }
    out() << ')';
    return;
  }
  constexpr std::string_view kSizes[] = {"byte", "word", "dword", "qword", "xmmword", "ymmword"};
  if (size != 0) {
    out() << (size == 10 ? "tbyte" : kSizes[floorLog2(size)]) << " ptr ";
  }
  if (isSymbolic) {
    out() << "[rip + ";
    writeSymbol(base);
  } else {
    out() << '[';
    writeRegister(base, 8);
    if (index != nullptr) {
      out() << " + ";
      if (index->modifier != 0) {
        out() << (1 << index->modifier) << '*';
      }
      writeRegister(*index, hasWideIndex ? 32 : 8);
    }
    out().writeAddend(base.offset, " + ", " - ");
  }
  out() << ']';
}

uint32_t Printer::sizeFor(char letter) const {
  constexpr std::string_view kLetters = "abwdqtojhnlem";
  const uint32_t lane = instruction().condition % 4;
  const uint32_t widenedFrom = instruction().condition / 4 % 4;
  const uint32_t sizes[] = {0,
                            1,
                            2,
                            4,
                            8,
                            10,
                            16,
                            8,
                            size_ / 2,
                            (size_ >> lane) << widenedFrom,
                            1U << lane,
                            4U << (lane % 2),
                            std::max(size_, 4U)};
  return sizes[kLetters.find(letter)];
}

void Printer::writeOperand(const Operand& operand, std::string_view letters) {
  const uint32_t size = letters.empty() ? size_ : sizeFor(letters[0]);
  if (letters == "j" && (operand.isMemory() || operand.isRegister())) {
    writeEither("", "*");
  }
  if (operand.isMemory()) {
    writeMemory(operand, size);
  } else if (operand.isImmediate()) {
    writeEither("", "$");
    out() << operand.value();
  } else if (operand.kind == OperandKind::Symbol) {
    if (operand.modifier == kFixedThreadOffset) {
      writeEither("offset ", "$");
    }
    writeSymbol(operand);
  } else {
    writeRegister(operand, size);
  }
}

void Printer::writeField(std::string_view letters) {
  constexpr std::string_view kShapes[] = {"ss", "sd", "ps", "pd"};
  constexpr std::string_view kPairs[] = {"bw", "wd", "dq", "qdq"};
  const uint8_t variant = instruction().condition;
  if (letters == "s") {
    if (isAtt_) {
      out() << "bwlq"[floorLog2(size_)];
    }
  } else if (letters == "c" || letters == "n") {
    out() << kConditionNames[variant ^ (letters == "n" ? 1 : 0)];
  } else if (const size_t bar = letters.find('|'); bar != std::string_view::npos) {
    writeEither(letters.substr(0, bar), letters.substr(bar + 1));
  } else if (letters[0] == '%' || letters[0] == '$') {
    writeEither(letters.substr(1), letters);
  } else if (letters == "p") {
    out() << kShapes[variant % 4];
  } else if (letters == "l" || letters == "k") {
    out() << "bwdq"[letters == "l" ? variant % 4 : variant / 4];
  } else if (letters == "pair") {
    out() << kPairs[variant];
  } else if (letters == "order") {
    std::string_view names =
        "eq,lt,le,unord,neq,nlt,nle,ord,eq_uq,nge,ngt,false,neq_oq,ge,gt,true,"
        "eq_os,lt_oq,le_oq,unord_s,neq_us,nlt_uq,nle_uq,ord_s,eq_us,nge_uq,ngt_uq,false_os,neq_os,ge_oq,gt_oq,true_us";
    for (uint32_t skipped = 0; skipped < variant / 4U; ++skipped) {
      takeUntil(names, ',');
    }
    out() << takeUntil(names, ',');
  } else if (letters == "xy") {
    writeEither("", size_ == 32 ? "y" : "x");
  } else if (letters == "pack") {
    out() << (variant == 0 ? "wb" : "dw");
  } else if (letters == "half") {
    out() << (variant == 0 ? 'f' : 'i');
  } else if (letters == "fused" || letters == "alternating") {
    constexpr std::string_view kOrders[] = {"132", "213", "231"};
    const bool subtracts = (variant & kNegatesAddend) != 0;
    out() << ((variant & kNegatesProduct) != 0 ? "nm" : "m") << (subtracts ? "sub" : "add")
          << (letters == "fused" ? ""
              : subtracts        ? "add"
                                 : "sub")
          << kOrders[variant / 16];
  } else if (letters == "gather") {
    const bool isFloat = (variant & kGathersFloats) != 0;
    out() << (isFloat ? "gather" : "pgather") << ((variant & kHasLongIndices) != 0 ? 'q' : 'd');
    writeField(isFloat ? "p" : "l");
  } else if (letters == "move") {
    out() << (size_ == 4 ? "movss" : size_ == 8 ? "movsd" : "movups");
  } else if (letters == "transfer") {
    out() << (size_ == 4 ? "movd" : "movq");
  } else if (letters == "x87") {
    writeEither("", size_ == 4 ? "s" : "l");
  } else if (letters == "notrack") {
    out() << (variant == kUntracked ? "notrack " : "");
  } else if (letters == "thread") {
    writeEither(size_ == 4 ? "dword ptr fs:" : "qword ptr fs:", "%fs:");
    out() << operand(1).value();
  } else if (letters == "scaled") {
    writeFields(isAtt_ ? (variant == 2 ? "(,{1q},4)" : "(,{1q},8)") : variant == 2 ? "[4*{1q}]" : "[8*{1q}]");
  } else if (letters == "top") {
    writeEither("qword ptr [rsp]", "(%rsp)");
  } else if (letters == "table") {
    writeEither("[rip + ", "");
    writeTableLabel(instruction());
    writeEither("]", "(%rip)");
  } else {
    writeFields(isAtt_ ? "({0},{2},4)" : "dword ptr [{0} + 4*{2}]");
  }
}

}  // namespace

std::unique_ptr<InstructionPrinter> X86Target::createPrinter(const CompileOptions& options) const {
  return std::make_unique<Printer>(options.syntax == "att");
}

}  // namespace passlens::x86
