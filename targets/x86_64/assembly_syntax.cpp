// The constraints, register names and modifiers of x86-64's inline assembly.
#include "targets/x86_64/assembly_syntax.h"

#include "core/support/text.h"
#include "targets/x86_64/instructions.h"

namespace passlens::x86 {

namespace {

constexpr uint32_t kGeneralCount = 16;
constexpr uint32_t kVectorCount = 16;

std::optional<std::string> registerName(const SpelledOperand& operand, char modifier) {
  const uint32_t number = operand.physical.index;
  if (number >= kGeneralCount) {
    const size_t width = modifier == 0 ? (operand.bytes > 16 ? 1 : 0) : std::string_view("xtg").find(modifier);
    return width > 2 ? std::nullopt : std::optional("xyz"[width] + ("mm" + std::to_string(number % kVectorCount)));
  }
  if (modifier == 'h') {
    return number < 4 ? std::optional(std::string(generalName(number, 1).substr(0, 1)) + "h") : std::nullopt;
  }
  const size_t width = std::string_view("bwkq").find(modifier);
  if (modifier != 0 && width > 3) {
    return std::nullopt;
  }
  return std::string(generalName(number, modifier == 0 ? operand.bytes : 1U << width));
}

std::string address(const SpelledOperand& operand, int64_t further, bool isIntel) {
  const int64_t number = (operand.isMemory ? operand.number : 0) + further;
  const std::string base(operand.physical ? generalName(operand.physical.index, 8) : "rip");
  std::string distance = operand.symbol + (number > 0 && !operand.symbol.empty() ? "+" : "");
  distance += number != 0 ? std::to_string(number) : "";
  return isIntel ? "[" + base + (distance.empty() ? "" : " + ") + distance + "]" : distance + "(%" + base + ")";
}

class Syntax final : public AssemblySyntax {
 public:
  Syntax() {
    setOpcode = kSet;
    floatingCode = "x";
    foldsAddresses = true;
  }

  std::optional<RegisterChoice> registersFor(std::string_view code, uint32_t /*bytes*/) const override {
    if (const size_t number = std::string_view("acdb  SD").find(code); code.size() == 1 && code != " " && number < 8) {
      return RegisterChoice{kGeneralClass, RegisterUnits{1} << number};
    }
    if (isListed("r,q,l,Q,R", code)) {
      return code == "Q"   ? RegisterChoice{kGeneralClass, 0xf}
             : code == "R" ? RegisterChoice{kGeneralClass, 0xff}
                           : RegisterChoice();
    }
    if (code == "Yz") {
      return RegisterChoice{kXmmClass, RegisterUnits{1} << kFirstXmm};
    }
    return isListed("x,v,Yi,Yt,Y2", code) ? std::optional(RegisterChoice{kXmmClass}) : std::nullopt;
  }

  bool isMemory(std::string_view code) const override { return code == "o" || code == "V"; }

  bool fitsImmediate(const Target& /*target*/, char code, int64_t value) const override {
    constexpr int64_t kLargest[] = {31, 63, 3, 255, 127, 0xffffffff};
    if (const size_t index = std::string_view("IJMNOZ").find(code); index < std::size(kLargest)) {
      return value >= 0 && value <= kLargest[index];
    }
    return (code == 'K' && fitsSigned(value, 8)) || (code == 'e' && fitsSigned(value, 32)) ||
           (code == 'L' && (value == 0xff || value == 0xffff || value == 0xffffffff));
  }

  // An x87 value waits in a stack slot, so that register file is always empty.
  std::optional<RegisterUnits> unitsNamed(const Target& /*target*/, std::string_view name) const override {
    for (uint32_t number = 0; number < kGeneralCount; ++number) {
      for (const uint32_t bytes : {1, 2, 4, 8}) {
        if (name == generalName(number, bytes)) {
          return RegisterUnits{1} << number;
        }
      }
    }
    for (const std::string_view stem : {"xmm", "ymm", "zmm"}) {
      if (const std::optional<uint32_t> number = registerNumber(name, stem, 32)) {
        return *number < kVectorCount ? RegisterUnits{1} << (kFirstXmm + *number) : 0;
      }
    }
    const bool isUnused = isListed("st,eflags,fpcr,fpsw,mxcsr", name) || name.starts_with("st(") ||
                          registerNumber(name, "mm", 8) || registerNumber(name, "k", 8) ||
                          registerNumber(name, "tmm", 8);
    return isUnused ? std::optional<RegisterUnits>(0) : std::nullopt;
  }

  std::optional<uint8_t> conditionNamed(std::string_view name) const override {
    constexpr std::string_view kNames[] = {"o", "", "b,c", "ae", "e,z", "",   "be", "a",
                                           "s", "", "p",   "",   "l",   "ge", "le", "g"};
    const uint8_t negation = dropPrefix(name, "n") ? 1 : 0;
    for (uint8_t condition = kO; condition <= kG; ++condition) {
      if (isListed(kNames[condition], name)) {
        return condition ^ negation;
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> spell(const SpelledOperand& operand, char modifier, bool isIntel) const override {
    const bool isSize = modifier == 0 || std::string_view("bhwkq").find(modifier) != std::string_view::npos;
    if (operand.isMemory) {
      return isSize || modifier == 'H' || modifier == 'P'
                 ? std::optional(address(operand, modifier == 'H' ? 8 : 0, isIntel))
                 : std::nullopt;
    }
    if (modifier == 'a' && (operand.physical ? operand.physical.index < kGeneralCount : !operand.symbol.empty())) {
      return address(operand, 0, isIntel);
    }
    if (operand.physical) {
      const std::optional<std::string> name =
          registerName(operand, modifier == 'V' || modifier == 'A' ? '\0' : modifier);
      const char* prefix = isIntel || modifier == 'V' ? "" : modifier == 'A' ? "*%" : "%";
      return name ? std::optional(prefix + *name) : std::nullopt;
    }
    if (modifier == 'n' && operand.symbol.empty()) {
      return std::to_string(wrappingNegate(operand.number));
    }
    const std::string bare = operand.symbol.empty() ? std::to_string(operand.number) : operand.symbol;
    if (isSize) {
      return (!isIntel ? "$" : operand.symbol.empty() ? "" : "offset ") + bare;
    }
    return std::string_view("acpP").find(modifier) != std::string_view::npos ? std::optional(bare) : std::nullopt;
  }
};

}  // namespace

const AssemblySyntax& inlineAssemblySyntax() {
  static const Syntax syntax;
  return syntax;
}

}  // namespace passlens::x86
