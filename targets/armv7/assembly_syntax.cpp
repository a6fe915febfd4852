// The constraints, register names and modifiers of ARMv7's inline assembly.
#include "core/machine/ir/assembly_syntax.h"

#include "core/support/text.h"
#include "targets/armv7/target.h"

namespace passlens::arm::armv7 {

namespace {

std::optional<std::string> generalName(const SpelledOperand& operand, char modifier) {
  const bool isUpper = modifier == 'R' || modifier == 'H';
  const std::string name = "r" + std::to_string(operand.physical.index + (isUpper ? 1 : 0));
  if (operand.isMemory ? modifier == 0 || modifier == 'A' : modifier == 'a') {
    return "[" + name + "]";
  }
  const bool applies =
      operand.isMemory ? modifier == 'm' : modifier == 0 || ((isUpper || modifier == 'Q') && operand.bytes == 8);
  return applies ? std::optional(name) : std::nullopt;
}

std::optional<std::string> floatingName(uint32_t index, char modifier) {
  if (index >= kFirstVector && (modifier == 'e' || modifier == 'f')) {
    return "d" + std::to_string(((index - kFirstVector) * 2) + (modifier == 'f' ? 1 : 0));
  }
  if (index < kFirstDouble && modifier == 'y') {
    return "d" + std::to_string((index - kFirstSingle) / 2) + (index % 2 == 0 ? "[0]" : "[1]");
  }
  if (modifier != 0 && modifier != 'P' && modifier != 'q') {
    return std::nullopt;
  }
  return index >= kFirstVector   ? "q" + std::to_string(index - kFirstVector)
         : index >= kFirstDouble ? "d" + std::to_string(index - kFirstDouble)
                                 : "s" + std::to_string(index - kFirstSingle);
}

class Syntax final : public AssemblySyntax {
 public:
  Syntax() {
    setOpcode = kSet;
    floatingCode = "w";
    hasRegisterPairs = true;
    link = RegisterUnits{1} << kLink.index;
    scratch = link;
  }

  std::optional<RegisterChoice> registersFor(std::string_view code, uint32_t bytes) const override {
    if (code == "r" || code == "l") {
      return RegisterChoice();
    }
    RegisterChoice choice{bytes > 8 ? kVectorClass : bytes > 4 ? kDoubleClass : kSingleClass};
    if (code == "x" || (code == "t" && bytes > 4)) {
      choice.units = lowMask(code == "x" ? 16 : 32) << kFirstSingle;
    }
    return isListed("w,t,x", code) ? std::optional(choice) : std::nullopt;
  }

  bool isMemory(std::string_view code) const override { return isListed("Q,o,Um,Un,Uq,Us,Ut,Uv,Uy", code); }

  bool fitsImmediate(const Target& target, char code, int64_t value) const override {
    const auto bits = static_cast<uint32_t>(value);
    if (code == 'I' || code == 'K' || code == 'L') {
      return static_cast<const ArmTarget&>(target).isArithmeticImmediate(code == 'I'   ? bits
                                                                         : code == 'K' ? ~bits
                                                                                       : 0 - bits);
    }
    return (code == 'J' && value > -4096 && value < 4096) || (code == 'j' && bits <= 0xffff) ||
           (code == 'M' && (bits <= 32 || std::has_single_bit(bits)));
  }

  std::optional<RegisterUnits> unitsNamed(const Target& target, std::string_view name) const override {
    constexpr std::string_view kAliases[] = {"sb", "sl", "fp", "ip", "sp", "lr"};
    for (uint32_t index = 0; index < std::size(kAliases); ++index) {
      if (name == kAliases[index]) {
        return target.unitsOf(Register(9 + index));
      }
    }
    if (const std::optional<uint32_t> number = registerNumber(name, "r", 16)) {
      return name != "r15" ? std::optional(target.unitsOf(Register(*number))) : std::nullopt;
    }
    for (const RegisterInfo& info : target.registers) {
      if (registerNumber(name, info.stem, 32) == static_cast<uint32_t>(info.number)) {
        return info.units;
      }
    }
    return isListed("cpsr,apsr,fpscr,vfpcc", name) ? std::optional<RegisterUnits>(0) : std::nullopt;
  }

  std::optional<uint8_t> conditionNamed(std::string_view name) const override { return findCondition(name); }

  std::optional<std::string> spell(const SpelledOperand& operand, char modifier, bool /*isIntel*/) const override {
    if (operand.physical) {
      return operand.physical.index < kFirstSingle ? generalName(operand, modifier)
                                                   : floatingName(operand.physical.index, modifier);
    }
    if (!operand.symbol.empty()) {
      return modifier == 0 || modifier == 'c' || modifier == 'a' ? std::optional(operand.symbol) : std::nullopt;
    }
    switch (modifier) {
      case 0:
        return "#" + std::to_string(operand.number);
      case 'c':
        return std::to_string(operand.number);
      case 'n':
        return std::to_string(wrappingNegate(operand.number));
      case 'B':
        return std::to_string(~operand.number);
      case 'L':
        return std::to_string(operand.number & 0xffff);
      default:
        return std::nullopt;
    }
  }
};

}  // namespace

const AssemblySyntax& inlineAssemblySyntax() {
  static const Syntax syntax;
  return syntax;
}

}  // namespace passlens::arm::armv7
