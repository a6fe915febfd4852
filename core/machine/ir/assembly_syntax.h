// What a target's inline assembly means by its constraints, register names and operand modifiers.
#pragma once

#include <optional>
#include <string>

#include "core/description/cpu.h"
#include "core/machine/ir/machine_function.h"

namespace passlens {

// The registers that a constraint allows: those of the class that lie within the units.
struct RegisterChoice {
  RegisterClassId registerClass = kGeneralClass;
  RegisterUnits units = ~RegisterUnits{0};
};

// An operand as it is printed. With a register it is that, or the memory at `number` past it.
struct SpelledOperand {
  Register physical;
  bool isMemory = false;
  // Of the value in a register.
  uint32_t bytes = 0;
  int64_t number = 0;
  // With any displacement.
  std::string symbol;
};

class AssemblySyntax {
 public:
  // A code is one letter, or the letters after a '^'. The value has that many bytes.
  virtual std::optional<RegisterChoice> registersFor(std::string_view code, uint32_t bytes) const = 0;
  // Besides "m", and besides "i" and "n".
  virtual bool isMemory(std::string_view code) const = 0;
  virtual bool fitsImmediate(const Target& target, char code, int64_t value) const = 0;
  // No units for a register that never holds a value of ours, and nothing for an unknown name.
  virtual std::optional<RegisterUnits> unitsNamed(const Target& target, std::string_view name) const = 0;
  // What follows "@cc" in a flag output.
  virtual std::optional<uint8_t> conditionNamed(std::string_view name) const = 0;
  // Nothing if the modifier, which is 0 for none, does not apply to the operand.
  virtual std::optional<std::string> spell(const SpelledOperand& operand, char modifier, bool isIntel) const = 0;

  // It gives 1 if its condition holds, else 0.
  uint16_t setOpcode = 0;
  // The constraint for any register that is not a general one.
  std::string_view floatingCode;
  // A memory operand can have a displacement, and be a stack object or a symbol.
  bool foldsAddresses = false;
  // A value of two words goes in an even register and the next.
  bool hasRegisterPairs = false;
  // Any instruction of ours may change the first, so no operand can wait there. The second has the return address.
  RegisterUnits scratch = 0;
  RegisterUnits link = 0;

 protected:
  ~AssemblySyntax() = default;
};

// A stretch of a template: plain text, or else an operand, or else the number that is unique to the statement.
struct TemplatePart {
  std::string_view text;
  std::optional<uint32_t> operand;
  char modifier = 0;
  bool isUniqueNumber = false;
};

// Of the alternatives for each dialect, it keeps the template's own. A malformed template is refused.
std::vector<TemplatePart> readTemplate(std::string_view text, bool isIntel, std::string_view comment, uint32_t line);

// The number in a name such as "x12", if it has that stem and is below the limit.
std::optional<uint32_t> registerNumber(std::string_view name, std::string_view stem, uint32_t limit);

}  // namespace passlens
