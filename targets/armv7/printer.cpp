#include "targets/arm/printer.h"

#include "targets/armv7/target.h"

namespace passlens::arm::armv7 {

namespace {

class Printer final : public ArmPrinter {
 public:
  explicit Printer(const Armv7Target& target) : ArmPrinter(target), isHardFloat_(target.isHardFloat()) {}

  void writeHeader(AssemblyText& out, const Module& module, const Cpu& cpu) const override {
    out.line("\t.syntax\tunified");
    out.line("\t.arch\tarmv7-a");
    if (cpu.has(kDivide)) {
      out.line("\t.arch_extension\tidiv");
    }
    out.line("\t.arm");
    if (isHardFloat_) {
      out.line("\t.fpu\t", floatUnitOf(cpu));
      // Arguments go in floating-point registers.
      out.line("\t.eabi_attribute\t28, 1");
    }
    // The linker warns of files that disagree on the size of `wchar_t`, or on whether an enumeration is an `int`.
    if (const uint64_t bytes = module.flag("wchar_size").number) {
      out.line("\t.eabi_attribute\t18, ", bytes == 2 ? 2 : 4);
    }
    if (const uint64_t bytes = module.flag("min_enum_size").number) {
      out.line("\t.eabi_attribute\t26, ", bytes == 1 ? 1 : 2);
    }
  }

  bool isReserved(std::string_view /*name*/) const override { return false; }

 private:
  void writeRegister(const Operand& operand, char letter, uint32_t /*size*/) override {
    if (operand.asRegister() == kStack || operand.asRegister() == kLink) {
      out() << (operand.asRegister() == kStack ? "sp" : "lr");
    } else if (letter == 'e' && operand.id >= kFirstSingle && operand.id < kFirstDouble) {
      out() << 'd' << (operand.id - kFirstSingle) / 2 << '[' << operand.id % 2 << ']';
    } else if (operand.id < kFirstVector) {
      const uint32_t first = operand.id < kFirstSingle ? 0 : operand.id < kFirstDouble ? kFirstSingle : kFirstDouble;
      out() << (first == 0 ? 'r' : first == kFirstSingle ? 's' : 'd') << operand.id - first;
    } else if (has(kEachLane)) {
      out() << 's' << ((operand.id - kFirstVector) * 4) + currentLane();
    } else if (letter == 'W' || (letter == '\0' && !has(kHalfWidth))) {
      out() << 'q' << operand.id - kFirstVector;
    } else {
      const uint32_t byte = letter == 'e'                                         ? operand.modifier * laneBytes()
                            : letter == 'h' || (letter == 'N' && has(kUpperHalf)) ? 8
                                                                                  : 0;
      out() << 'd' << ((operand.id - kFirstVector) * 2) + (byte / 8);
      if (letter == 'e' && laneBytes() < 8) {
        out() << '[' << byte % 8 / laneBytes() << ']';
      }
    }
  }

  // The halves that a letter names of each of these registers, up to a count of them.
  void writeHalves(std::span<const Operand> members, std::string_view letters, int64_t count = 4) {
    std::string_view separator = "{";
    for (const Operand& member : members) {
      for (size_t index = 0; index < letters.size() && count-- > 0; ++index) {
        out() << std::exchange(separator, ", ");
        writeAnyRegister(member, letters[index], 16);
      }
    }
    out() << '}';
  }

  void writeGroup(bool /*asTable*/) override { writeHalves(group(), "lh", operand(2).value()); }

  // An instruction moves four halves at most, so several walk along the address, which is then put back if it must
  // stay.
  void writeGroupAccess(std::string_view /*format*/) override {
    const int64_t factor = operand(0).value();
    const bool isByHalves = factor > 2 && !has(kHalfWidth);
    const auto lineCount = static_cast<uint32_t>(factor == 1 ? group().size() : isByHalves ? 2 : 1);
    const bool steps = operand(1).modifier == kPostIndex;
    for (uint32_t line = 0; line < lineCount; ++line) {
      writeFields(instruction().opcode == kLoadGroup ? "\tvld{0n}.{t}\t" : "\tvst{0n}.{t}\t");
      writeHalves(factor == 1 ? group().subspan(line, 1) : group(), isByHalves && line == 1         ? "h"
                                                                    : isByHalves || has(kHalfWidth) ? "l"
                                                                                                    : "lh");
      out() << ", [";
      writeAnyRegister(operand(1), 0, 4);
      out().line(steps || line + 1 < lineCount ? "]!" : "]");
    }
    if (!steps && lineCount > 1) {
      const auto bytes = static_cast<int64_t>(group().size()) * (has(kHalfWidth) ? 8 : 16);
      writeOffset(operand(1), operand(1), -bytes / lineCount * (lineCount - 1));
    }
  }

  void writeLaneImmediate(uint64_t value) override {
    out() << '#';
    if (value < 0x100) {
      out() << static_cast<int64_t>(value);
    } else {
      out().writeHex(value);
    }
  }

  std::string_view copyFormat(RegisterClassId registerClass) const override {
    constexpr std::string_view kFormats[] = {"mov {0}, {1}", "vmov.f64 {0}, {1}", "vmov {0}, {1}", "vmov.f32 {0}, {1}"};
    return kFormats[registerClass];
  }

  void writeConstant() override {
    const auto value = static_cast<uint32_t>(operand(1).value());
    const auto write = [&](std::string_view mnemonic, uint32_t immediate) {
      startLine(mnemonic, {operand(0)}, 4);
      out().line(", #", immediate);
    };
    if (target().isArithmeticImmediate(value)) {
      write("mov", value);
    } else if (target().isArithmeticImmediate(~value)) {
      write("mvn", ~value);
    } else {
      write("movw", value & 0xffff);
      if (value > 0xffff) {
        write("movt", value >> 16);
      }
    }
  }

  // Eight bits at a time.
  void writeOffset(const Operand& to, const Operand& base, int64_t offset) override {
    auto rest = static_cast<uint32_t>(offset < 0 ? -offset : offset);
    const Operand* from = &base;
    do {
      const uint32_t part = rest == 0 ? 0 : rest & (0xffU << (std::countr_zero(rest) & ~1));
      startLine(offset < 0 ? "sub" : "add", {to, *from}, 4);
      out().line(", #", part);
      rest -= part;
      from = &to;
    } while (rest != 0);
  }

  bool isHardFloat_;
};

}  // namespace

std::unique_ptr<InstructionPrinter> Armv7Target::createPrinter(const CompileOptions& /*options*/) const {
  return std::make_unique<Printer>(*this);
}

}  // namespace passlens::arm::armv7
