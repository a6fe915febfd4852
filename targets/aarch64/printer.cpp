#include "targets/arm/printer.h"

#include "targets/aarch64/target.h"

namespace passlens::arm::aarch64 {

namespace {

class Printer final : public ArmPrinter {
 public:
  explicit Printer(const ArmTarget& target) : ArmPrinter(target) {}

  void writeHeader(AssemblyText& out, const Module& /*module*/, const Cpu& cpu) const override {
    out.line("\t.arch\t", architectureOf(cpu));
  }

  void writeFooter(AssemblyText& out, const Module& module) const override {
    constexpr uint32_t kFeaturesOfAllCode = 0xc0000000;
    writePropertyNote(out, module, kFeaturesOfAllCode,
                      {"branch-target-enforcement", "sign-return-address", "guarded-control-stack"});
  }

  // A register's name would be read as one after `adrp` or `bl`.
  bool isReserved(std::string_view name) const override {
    const bool isNumbered =
        name.size() >= 2 && name.size() <= 3 && name.find_first_not_of("0123456789", 1) == std::string_view::npos;
    return (isNumbered && std::string_view("xwbhsdqv").find(name[0]) != std::string_view::npos) || name == "sp" ||
           name == "lr" || name == "fp" || name == "xzr" || name == "wzr" || name == "wsp";
  }

 private:
  // The letter `r` is for an operand of another size than the instruction's: a lane's, or the one in `condition`.
  void writeRegister(const Operand& operand, char letter, uint32_t size) override {
    const bool isVectorOperation = size == 16;
    if (letter == 'r') {
      size = isVectorOperation ? laneBytes() : instruction().condition & ~kUnsignedLanes;
    }
    if (operand.id < kFirstDouble || operand.id >= kFirstVector + 32) {
      const bool isWide = letter == 'x' || (letter != 'w' && size == 8);
      if (operand.asRegister() == kStack) {
        out() << "sp";
      } else if (operand.id >= kFirstVector) {
        out() << (isWide ? "xzr" : "wzr");
      } else {
        out() << (isWide ? 'x' : 'w') << operand.id;
      }
      return;
    }
    const uint32_t number = operand.id % 32;
    if (!isVectorOperation || letter == '\0' || letter == 'S' || letter == 'D') {
      const uint32_t bytes = letter == 'S' ? laneBytes() : letter == 'D' ? laneBytes() * 2 : letter == 'd' ? 8 : size;
      letter == 'B' ? writeLanes(number, 1, 16) : writeScalar(number, bytes);
    } else if (letter == 'e' || letter == 'g') {
      out() << (letter == 'g' ? "{v" : "v") << number << '.' << "bhsd"[floorLog2(laneBytes())]
            << (letter == 'g' ? "}[" : "[") << uint32_t{operand.modifier} << ']';
    } else {
      const uint32_t lane = letter == 'b' || letter == 'B'   ? 1
                            : letter == 'W' || letter == 'L' ? laneBytes() * 2
                                                             : laneBytes();
      const bool isShort = letter == 'N' ? !has(kUpperHalf) : letter != 'W' && letter != 'B' && has(kHalfWidth);
      isShort&& lane == 8 && letter != 'L' ? writeScalar(number, 8) : writeLanes(number, lane, isShort ? 8 : 16);
    }
  }

  void writeScalar(uint32_t number, uint32_t bytes) { out() << "bhsdq"[floorLog2(bytes)] << number; }
  void writeLanes(uint32_t number, uint32_t lane, uint32_t bytes) {
    out() << 'v' << number << '.' << bytes / lane << "bhsd"[floorLog2(lane)];
  }

  void writeGroup(bool asTable) override {
    for (const Operand& member : group()) {
      out() << (&member == group().data() ? "{" : ", ");
      member.isVirtual() ? writeName(member)
                         : writeLanes(member.id % 32, asTable ? 1 : laneBytes(), !asTable && has(kHalfWidth) ? 8 : 16);
    }
    out() << '}';
  }

  // One byte is shifted into place, with zeros or with ones behind it.
  void writeLaneImmediate(uint64_t value) override {
    const uint32_t shift = laneBytes() == 8 ? 0 : floorLog2(value | 1) / 8 * 8;
    out() << '#';
    if (laneBytes() == 8) {
      out().writeHex(value);
    } else {
      out() << static_cast<int64_t>(value >> shift);
    }
    if (shift != 0) {
      out() << ((value & 1) != 0 ? ", msl #" : ", lsl #") << shift;
    }
  }

  std::string_view copyFormat(RegisterClassId registerClass) const override {
    return registerClass == kGeneralClass  ? "mov {0}, {1}"
           : registerClass == kDoubleClass ? "fmov {0}, {1}"
                                           : "mov {0B}, {1B}";
  }

  // The first instruction sets all the 16-bit fields that are zeros, or all that are ones, whichever are more.
  void writeMove(const Operand& to, int64_t signedValue, uint32_t size) {
    const auto value = static_cast<uint64_t>(signedValue);
    const auto field = [&](uint32_t shift) { return (value >> shift) & 0xffff; };
    int balance = 0;
    for (uint32_t shift = 0; shift < size * 8; shift += 16) {
      balance += field(shift) == 0 ? 1 : field(shift) == 0xffff ? -1 : 0;
    }
    const uint64_t filler = balance < 0 ? 0xffff : 0;
    uint32_t first = 0;
    while (first + 16 < size * 8 && field(first) == filler) {
      first += 16;
    }
    const uint64_t fieldMask = uint64_t{0xffff} << first;
    const uint64_t start = target().isLogicalImmediate(value, size) ? value
                           : balance < 0                            ? value | ~fieldMask
                                                                    : value & fieldMask;
    startLine("mov", {to}, size);
    out().line(", #", signExtend(start, size * 8));
    for (uint32_t shift = first + 16; shift < size * 8; shift += 16) {
      if (field(shift) != ((start >> shift) & 0xffff)) {
        startLine("movk", {to}, size);
        out().line(", #", static_cast<uint32_t>(field(shift)), ", lsl #", shift);
      }
    }
  }

  void writeConstant() override { writeMove(operand(0), operand(1).value(), instruction().size); }

  void writeOffset(const Operand& to, const Operand& base, int64_t offset) override {
    const int64_t distance = offset < 0 ? -offset : offset;
    if (distance >= 0x1000000) {
      writeMove(target().scratch, offset, 8);
      startLine("add", {to, base, target().scratch}, 8);
      out().endLine();
      return;
    }
    const std::string_view mnemonic = offset < 0 ? "sub" : "add";
    if (distance >= 0x1000) {
      startLine(mnemonic, {to, base}, 8);
      out().line(", #", distance >> 12, ", lsl #12");
    }
    if (distance % 0x1000 != 0 || distance == 0) {
      startLine(mnemonic, {to, distance >= 0x1000 ? to : base}, 8);
      out().line(", #", distance % 0x1000);
    }
  }
};

}  // namespace

std::unique_ptr<InstructionPrinter> AArch64Target::createPrinter(const CompileOptions& /*options*/) const {
  return std::make_unique<Printer>(*this);
}

}  // namespace passlens::arm::aarch64
