// The constraints, register names and modifiers of AArch64's inline assembly.
#include "core/machine/ir/assembly_syntax.h"

#include "core/support/text.h"
#include "targets/aarch64/target.h"

namespace passlens::arm::aarch64 {

namespace {

// One `mov` sets it: all but one of its 16-bit fields are zeros, or ones.
bool isMoveImmediate(uint64_t value, uint32_t bits) {
  for (uint32_t shift = 0; shift < bits; shift += 16) {
    const uint64_t others = lowMask(bits) & ~(uint64_t{0xffff} << shift);
    if ((value & others) == 0 || (value & others) == others) {
      return true;
    }
  }
  return false;
}

class Syntax final : public AssemblySyntax {
 public:
  Syntax() {
    setOpcode = kSet;
    floatingCode = "w";
    scratch = RegisterUnits{1} << 16;
    link = RegisterUnits{1} << kLink.index;
  }

  std::optional<RegisterChoice> registersFor(std::string_view code, uint32_t bytes) const override {
    RegisterChoice choice{code == "r" ? kGeneralClass : bytes > 8 ? kVectorClass : kDoubleClass};
    if (code == "x" || code == "y") {
      choice.units = lowMask(code == "x" ? 16 : 8) << kFirstDouble;
    }
    return isListed("r,w,x,y", code) ? std::optional(choice) : std::nullopt;
  }

  bool isMemory(std::string_view code) const override { return code == "Q" || code == "o"; }

  bool fitsImmediate(const Target& target, char code, int64_t value) const override {
    const auto& machine = static_cast<const ArmTarget&>(target);
    const auto bits = static_cast<uint64_t>(value);
    switch (code) {
      case 'I':
      case 'J':
        return machine.isArithmeticImmediate(code == 'I' ? bits : 0 - bits);
      case 'K':
      case 'M':
        return bits >> 32 == 0 && (machine.isLogicalImmediate(bits, 4) || (code == 'M' && isMoveImmediate(bits, 32)));
      case 'L':
      case 'N':
        return machine.isLogicalImmediate(bits, 8) || (code == 'N' && isMoveImmediate(bits, 64));
      default:
        return (code == 'z' || code == 'Z') && value == 0;
    }
  }

  std::optional<RegisterUnits> unitsNamed(const Target& /*target*/, std::string_view name) const override {
    name = name == "fp" ? "x29" : name == "lr" ? "x30" : name;
    for (const char stem : std::string_view("xwrvqdshbz")) {
      const bool isGeneral = stem == 'x' || stem == 'w' || stem == 'r';
      if (const std::optional<uint32_t> number = registerNumber(name, {&stem, 1}, isGeneral ? 31 : 32)) {
        return RegisterUnits{1} << (*number + (isGeneral ? 0 : kFirstDouble));
      }
    }
    return isListed("nzcv,fpcr,ffr", name) || registerNumber(name, "p", 16) ? std::optional<RegisterUnits>(0)
                                                                            : std::nullopt;
  }

  std::optional<uint8_t> conditionNamed(std::string_view name) const override { return findCondition(name); }

  std::optional<std::string> spell(const SpelledOperand& operand, char modifier, bool /*isIntel*/) const override {
    const auto isAmong = [&](std::string_view letters) {
      return modifier == 0 || letters.find(modifier) != std::string_view::npos;
    };
    std::string text;
    if (!operand.physical) {
      if (operand.symbol.empty() && operand.number == 0 && (modifier == 'w' || modifier == 'x')) {
        return modifier + std::string("zr");
      }
      text = !operand.symbol.empty()
                 ? operand.symbol
                 : std::to_string(modifier == 'n' ? wrappingNegate(operand.number) : operand.number);
      return isAmong(operand.symbol.empty() ? "wxcna" : "ca") ? std::optional(text) : std::nullopt;
    }
    text = std::to_string(operand.physical.index % 32);
    if (operand.physical.index >= kFirstDouble) {
      return isAmong("bhsdq") ? std::optional((modifier == 0 ? 'v' : modifier) + text) : std::nullopt;
    }
    if (operand.isMemory || modifier == 'a') {
      return isAmong("a") ? std::optional("[x" + text + "]") : std::nullopt;
    }
    return isAmong("wx") ? std::optional((modifier == 'w' ? "w" : "x") + text) : std::nullopt;
  }
};

}  // namespace

const AssemblySyntax& inlineAssemblySyntax() {
  static const Syntax syntax;
  return syntax;
}

}  // namespace passlens::arm::aarch64
