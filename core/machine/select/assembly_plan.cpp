// The allocator knows whole classes only, and may be held to a small budget. So an operand gets its register here if it
// cannot take any of its class, or if the statement needs many.
#include "core/machine/select/assembly_plan.h"

#include <algorithm>

#include "core/machine/ir/target.h"
#include "core/support/text.h"

namespace passlens {

namespace {

using Place = PlannedOperand::Place;

constexpr uint32_t kLeastBudget = 6;
constexpr RegisterUnits kAllUnits = ~RegisterUnits{0};

// The codes of one alternative: letters, numbers, and names in braces.
SmallVector<std::string_view> codesOf(std::string_view text, uint32_t alternative) {
  for (; alternative > 0 && text.find('|') != std::string_view::npos; --alternative) {
    takeUntil(text, '|');
  }
  SmallVector<std::string_view> codes;
  for (text = text.substr(0, text.find('|')); !text.empty();) {
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const size_t length = text[0] == '{'   ? std::min(text.find('}'), text.size() - 1) + 1
                          : text[0] == '^' ? 3
                          : text[0] == '@' ? 5
                                           : std::max<size_t>(digits, 1);
    const std::string_view code = text.substr(0, length);
    if (code.find_first_of("=&*%") != 0) {
      codes.push_back(code.substr(code[0] == '^' ? 1 : 0));
    }
    text.remove_prefix(code.size());
  }
  return codes;
}

class Planner {
 public:
  Planner(const MachineFunction& code, ValueId call)
      : function_(code.function()),
        target_(code.target()),
        syntax_(*target_.assemblySyntax),
        call_(call),
        assembly_(function_.constants().contents(function_.callee(call))) {}

  AssemblyPlan run() {
    size_t alternatives = 1;
    for (const AssemblyConstraint& constraint : readConstraints(function_, call_)) {
      if (constraint.kind == AssemblyConstraint::Kind::Clobber) {
        addClobber(constraint);
      } else {
        plan_.operands.push_back({.constraint = constraint});
        alternatives = std::max<size_t>(alternatives, std::ranges::count(constraint.text, '|') + 1);
      }
    }
    for (uint32_t alternative = 0;; ++alternative) {
      const auto misfit = std::ranges::find_if_not(
          plan_.operands, [&](PlannedOperand& operand) { return choosePlace(operand, alternative); });
      if (misfit == plan_.operands.end()) {
        break;
      }
      if (alternative + 1 == alternatives) {
        refuse("the constraint '" + std::string(misfit->constraint.text) +
               "' is not compiled for this target, or its operand does not fit it");
      }
    }
    checkFields();
    fixRegisters();
    return std::move(plan_);
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    failUnsupported("in inline assembly, " + reason, function_[call_].line);
  }

  std::optional<RegisterUnits> unitsNamed(std::string_view name) const {
    std::string lower(name);
    for (char& character : lower) {
      character = character >= 'A' && character <= 'Z' ? static_cast<char>(character | 32) : character;
    }
    return syntax_.unitsNamed(target_, lower);
  }

  // Clang gives x86's three to every statement, and such IR is compiled for other targets too.
  void addClobber(const AssemblyConstraint& clobber) {
    if (isListed("memory,cc,dirflag,fpsr,flags", clobber.namedRegister)) {
      return;
    }
    const std::optional<RegisterUnits> units = unitsNamed(clobber.namedRegister);
    if (!units || (*units & target_.unitsOf(target_.stackPointer)) != 0) {
      refuse("the clobber '" + std::string(clobber.text) + "' is not compiled for this target");
    }
    plan_.clobbered |= *units;
  }

  TypeId typeOf(const AssemblyConstraint& constraint) const {
    const TypeId whole = function_.type(call_);
    return constraint.argument                 ? function_.type(constraint.argument)
           : function_.types().isStruct(whole) ? function_.types().part(whole, constraint.result)
                                               : whole;
  }

  // A constant is best, and memory is used only where the operand is there already.
  bool choosePlace(PlannedOperand& operand, uint32_t alternative) const {
    const AssemblyConstraint& constraint = operand.constraint;
    const TypeId type = typeOf(constraint);
    if (function_.types().isAggregate(type)) {
      return false;
    }
    const std::string_view prefix = constraint.text.substr(0, constraint.text.find_first_not_of("=&*%"));
    operand = {.constraint = constraint,
               .bytes = static_cast<uint32_t>(function_.layout().storeSize(type)),
               .isEarly = prefix.find('&') != std::string_view::npos};
    const SmallVector<std::string_view> codes = codesOf(constraint.text, alternative);
    if (prefix.find('*') != std::string_view::npos) {
      operand.place = Place::Memory;
      return std::ranges::any_of(
          codes, [&](std::string_view code) { return code == "m" || code == "X" || syntax_.isMemory(code); });
    }
    return std::ranges::any_of(codes, [&](std::string_view code) { return takeConstant(operand, code); }) ||
           std::ranges::any_of(codes, [&](std::string_view code) { return takeRegister(operand, code, type); });
  }

  bool takeConstant(PlannedOperand& operand, std::string_view code) const {
    const ValueId value = operand.constraint.argument;
    const ConstantStore& constants = function_.constants();
    if (!value) {
      return false;
    }
    const bool isNull = function_.types().isPointer(function_.type(value)) && constants.isZero(value);
    if (!constants.isSmallInteger(value) && !isNull) {
      const bool isOffset = function_.opcode(value) == Opcode::GetElementPtr &&
                            constants.isSmallInteger(function_.operand(value, 1)) &&
                            fitsSigned(constants.signedValue(function_.operand(value, 1)), 28);
      operand.place = Place::Symbol;
      return isListed("i,s,S,Ws,X", code) &&
             function_.module().asGlobal(isOffset ? function_.operand(value, 0) : value);
    }
    operand.place = Place::Immediate;
    const auto withZeros = static_cast<int64_t>(isNull ? 0 : constants.unsignedValue(value));
    for (const int64_t number :
         {isNull || function_.type(value) == kI1 ? withZeros : constants.signedValue(value), withZeros}) {
      operand.number = number;
      if (isListed("i,n,X", code) || (code.size() == 1 && syntax_.fitsImmediate(target_, code[0], number))) {
        return true;
      }
    }
    return false;
  }

  bool takeRegister(PlannedOperand& operand, std::string_view code, TypeId type) const {
    if (const std::optional<uint32_t> output = wholeNumber(code)) {
      operand.place = Place::Tied;
      operand.number = *output;
      return !operand.isOutput() && *output < plan_.operands.size() && plan_.operands[*output].isOutput() &&
             plan_.operands[*output].place != Place::Flag &&
             operand.bytes <= (plan_.operands[*output].place == Place::Memory ? target_.wordBytes
                                                                              : capacityOf(plan_.operands[*output]));
    }
    operand.place = Place::Register;
    std::optional<RegisterChoice> choice;
    if (dropPrefix(code, "{")) {
      code = takeUntil(code, '}');
      if (dropPrefix(code, "@cc")) {
        const std::optional<uint8_t> condition = syntax_.conditionNamed(code);
        operand.place = Place::Flag;
        operand.number = condition.value_or(0);
        return condition && operand.isOutput() && function_.types().isInteger(type) &&
               operand.bytes <= target_.wordBytes;
      }
      choice = namedChoice(code, operand.bytes);
    } else {
      const bool isFloating = asCpu(target_).floatingClass(function_.types(), type).has_value();
      choice = syntax_.registersFor(code != "X" ? code : isFloating ? syntax_.floatingCode : "r", operand.bytes);
    }
    if (!choice || (choice->registerClass != kGeneralClass && target_.description.legalFloats == 0)) {
      return false;
    }
    operand.choice = *choice;
    operand.isPair =
        choice->registerClass == kGeneralClass && syntax_.hasRegisterPairs && operand.bytes > target_.wordBytes;
    return operand.bytes <= capacityOf(operand);
  }

  uint32_t capacityOf(const PlannedOperand& operand) const {
    const uint32_t bytes = target_.classes[operand.choice.registerClass].bytes * (operand.isPair ? 2U : 1U);
    return bytes * 8 == kNarrowVectorBits && operand.choice.registerClass != kGeneralClass
               ? target_.description.vectorBits / 8
               : bytes;
  }

  // The class comes from the value's size, since several names may stand for one register.
  std::optional<RegisterChoice> namedChoice(std::string_view name, uint32_t bytes) const {
    const RegisterUnits units = unitsNamed(name).value_or(0);
    if ((units & (syntax_.scratch | target_.unitsOf(target_.stackPointer))) != 0) {
      return std::nullopt;
    }
    for (const std::string_view code : {std::string_view("r"), syntax_.floatingCode}) {
      const std::optional<RegisterChoice> choice = syntax_.registersFor(code, bytes);
      for (const RegisterInfo& info : target_.registers) {
        if (choice && units != 0 && info.registerClass == choice->registerClass && info.units == units) {
          return RegisterChoice{info.registerClass, units};
        }
      }
    }
    return std::nullopt;
  }

  SmallVector<Register, 32> candidatesFor(const PlannedOperand& operand) const {
    SmallVector<Register, 32> candidates;
    const auto offer = [&](uint32_t number) {
      const RegisterInfo& info = target_.registers[number];
      if (info.registerClass == operand.choice.registerClass && info.units != 0 &&
          (info.units & ~operand.choice.units) == 0 && (!operand.isPair || number % 2 == 0)) {
        candidates.push_back(Register(number));
      }
    };
    for (const uint8_t number : target_.classes[operand.choice.registerClass].order) {
      offer(number);
    }
    // A name may be of a register that is never allocated.
    for (uint32_t number = 0; candidates.empty() && number < target_.registers.size(); ++number) {
      offer(number);
    }
    return candidates;
  }

  // A modifier that only some registers have narrows the choice.
  void checkFields() {
    const bool isIntel = (assembly_.flags & kAssemblyIntelDialect) != 0;
    for (const TemplatePart& part :
         readTemplate(function_.module().strings[assembly_.text], isIntel, "", function_[call_].line)) {
      if (!part.operand) {
        continue;
      }
      if (*part.operand >= plan_.operands.size()) {
        refuse("the template names operand " + std::to_string(*part.operand) + ", which the statement does not have");
      }
      PlannedOperand* operand = &plan_.operands[*part.operand];
      operand = operand->place == Place::Tied ? &plan_.operands[static_cast<size_t>(operand->number)] : operand;
      SpelledOperand sample{.physical = operand->place == Place::Memory ? Register(0) : Register(),
                            .isMemory = operand->place == Place::Memory,
                            .bytes = operand->bytes,
                            .number = operand->number,
                            .symbol = operand->place == Place::Symbol ? "symbol" : ""};
      bool applies = operand->place != Place::Flag && operand->place != Place::Register &&
                     syntax_.spell(sample, part.modifier, isIntel);
      if (operand->place == Place::Register) {
        for (const Register candidate : candidatesFor(*operand)) {
          sample.physical = candidate;
          const bool isSpelled = syntax_.spell(sample, part.modifier, isIntel).has_value();
          operand->choice.units &= isSpelled ? kAllUnits : ~target_.unitsOf(candidate);
          applies |= isSpelled;
        }
      }
      if (!applies) {
        refuse("operand " + std::to_string(*part.operand) + ", of the constraint '" +
               std::string(operand->constraint.text) + "', cannot be printed" +
               (part.modifier != 0 ? std::string(" with the modifier '") + part.modifier + "'" : ""));
      }
    }
  }

  RegisterUnits unitsOf(const PlannedOperand& operand, Register first) const {
    return target_.unitsOf(first) | (operand.isPair ? target_.unitsOf(Register(first.index + 1)) : 0);
  }

  bool isTied(const PlannedOperand& output) const {
    return std::ranges::any_of(plan_.operands, [&](const PlannedOperand& input) {
      return input.place == Place::Tied && input.number == &output - plan_.operands.data();
    });
  }

  // The frame's own registers come last, since it is not known yet whether it needs them.
  void fix(PlannedOperand& operand) {
    const bool isWritten = operand.isOutput() && operand.place == Place::Register;
    const SmallVector<Register, 32> candidates = candidatesFor(operand);
    const bool isNamed = candidates.size() == 1;
    const bool isRead = !isWritten || (operand.isEarly && !isNamed) || isTied(operand);
    RegisterUnits taken = (isRead ? read_ : 0) | (isWritten ? written_ : 0);
    if (!isNamed) {
      taken |= plan_.clobbered | target_.cpu.reserved | target_.unitsOf(target_.stackPointer) | (isRead ? early_ : 0);
    }
    for (const RegisterUnits avoided : {target_.unitsOf(target_.framePointer) | target_.unitsOf(target_.basePointer),
                                        target_.unitsOf(target_.framePointer), RegisterUnits{0}}) {
      for (const Register candidate : candidates) {
        const RegisterUnits units = unitsOf(operand, candidate);
        if ((units & (taken | avoided)) == 0) {
          operand.physical = candidate;
          read_ |= isRead ? units : 0;
          written_ |= isWritten ? units : 0;
          early_ |= isWritten && operand.isEarly ? units : 0;
          return;
        }
      }
    }
    refuse("no register is left for the constraint '" + std::string(operand.constraint.text) + "'");
  }

  bool isCrowded(const PlannedOperand& operand) const {
    const RegisterClassId registerClass = operand.choice.registerClass;
    const RegisterUnits busy = plan_.clobbered | read_ | written_;
    uint32_t count = 0;
    for (const uint8_t number : target_.classes[registerClass].order) {
      count += (target_.unitsOf(Register(number)) & busy) != 0 ? 1 : 0;
    }
    for (const PlannedOperand& other : plan_.operands) {
      const RegisterClassId otherClass = other.choice.registerClass;
      if (isOpen(other) && (otherClass == kGeneralClass) == (registerClass == kGeneralClass)) {
        // A register of one class may overlap several of another.
        count += otherClass == registerClass ? 1 : 4;
      }
    }
    return count > kLeastBudget;
  }

  static bool isOpen(const PlannedOperand& operand) {
    return !operand.physical && (operand.place == Place::Register || operand.place == Place::Memory);
  }

  // The narrowest choices go first, and then those that are both read and written.
  void fixRegisters() {
    std::vector<PlannedOperand*> open;
    for (PlannedOperand& operand : plan_.operands) {
      if (isOpen(operand)) {
        open.push_back(&operand);
      }
    }
    constexpr size_t kMostOperands = 256;
    if (plan_.operands.size() > kMostOperands) {
      refuse("there are more than " + std::to_string(kMostOperands) + " operands");
    }
    const auto fixEach = [&](auto isDue) {
      for (PlannedOperand* operand : open) {
        if (!operand->physical && isDue(*operand)) {
          fix(*operand);
        }
      }
    };
    fixEach([&](const PlannedOperand& operand) { return candidatesFor(operand).size() == 1; });
    fixEach([&](const PlannedOperand& operand) { return operand.choice.units != kAllUnits || operand.isPair; });
    fixEach([&](const PlannedOperand& operand) { return operand.isEarly && isTied(operand); });
    fixEach([&](const PlannedOperand& operand) { return (operand.isEarly || isTied(operand)) && isCrowded(operand); });
    fixEach([&](const PlannedOperand& operand) { return isCrowded(operand); });
  }

  const Function& function_;
  const Target& target_;
  const AssemblySyntax& syntax_;
  ValueId call_;
  CompositeConstant assembly_;
  AssemblyPlan plan_;
  // The units that operands have been given: for inputs, for outputs, and for outputs that are written early.
  RegisterUnits read_ = 0;
  RegisterUnits written_ = 0;
  RegisterUnits early_ = 0;
};

}  // namespace

AssemblyPlan planAssembly(const MachineFunction& code, ValueId call) {
  return Planner(code, call).run();
}

}  // namespace passlens
