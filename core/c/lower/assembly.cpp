// GNU's `asm` statements, in IR's notation for templates and constraints.
#include <algorithm>

#include "core/c/lower/function_lowering.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

// By its number, or by its name in brackets.
std::optional<uint32_t> takeOperand(std::string_view& text, const Assembly& assembly) {
  if (dropPrefix(text, "[")) {
    const std::string_view name = takeUntil(text, ']');
    const auto found = std::ranges::find(assembly.operands, name, &AssemblyOperand::name);
    return found != assembly.operands.end() ? std::optional(static_cast<uint32_t>(found - assembly.operands.begin()))
                                            : std::nullopt;
  }
  const std::optional<uint32_t> number = leadingNumber(text);
  text.remove_prefix(std::min(text.find_first_not_of("0123456789"), text.size()));
  return number;
}

bool isOnlyMemory(std::string_view constraint) {
  return constraint.find_first_of("mQoVU") != std::string_view::npos && constraint.find('r') == std::string_view::npos;
}

}  // namespace

std::string FunctionLowering::translateTemplate(const Statement& statement) {
  const Assembly& assembly = *statement.assembly;
  const bool hasDialects = !module_.abi.impliedClobbers.empty() && !assembly.isBasic;
  std::string translated;
  for (std::string_view text = assembly.text; !text.empty();) {
    const char byte = text[0];
    text.remove_prefix(1);
    if (byte == '$' || (hasDialects && (byte == '{' || byte == '|' || byte == '}'))) {
      translated.append({'$', byte == '{' ? '(' : byte == '}' ? ')' : byte});
    } else if (byte != '%' || assembly.isBasic || text.empty()) {
      translated += byte;
    } else if (std::string_view("%{|}=").find(text[0]) != std::string_view::npos) {
      translated += text[0] == '=' ? "${:uid}" : text.substr(0, 1);
      text.remove_prefix(1);
    } else {
      const std::string_view modifier = text.substr(0, (text[0] | 0x20) >= 'a' && (text[0] | 0x20) <= 'z' ? 1 : 0);
      text.remove_prefix(modifier.size());
      const std::optional<uint32_t> number = takeOperand(text, assembly);
      if (!number || *number >= assembly.operands.size()) {
        program_.error(statement.range, "a '%' in this template names no operand; '%%' is a percent sign");
        return {};
      }
      appendFilled(translated, "${{}{}{}}", {*number, modifier.empty() ? "" : ":", modifier});
    }
  }
  return translated;
}

std::string FunctionLowering::translateConstraint(const Assembly& assembly, const AssemblyOperand& operand) {
  const Expression* object = operand.value->is(ExpressionKind::Read) ? operand.value->left : operand.value;
  std::string translated = operand.constraint.find('&') != std::string_view::npos ? "&" : "";
  if (object->is(ExpressionKind::Name) && object->symbol->isRegister && !object->symbol->linkName.empty()) {
    std::string_view name = object->symbol->linkName;
    dropPrefix(name, "%");
    return filled("{}{{}}", {translated, name});
  }
  for (std::string_view text = operand.constraint; !text.empty();) {
    if (text[0] == '[') {
      appendFilled(translated, "{}", {takeOperand(text, assembly).value_or(99)});
    } else if (const std::string own = module_.abi.takeConstraint(text); !own.empty()) {
      translated += own;
    } else if (text.starts_with("@cc")) {
      appendFilled(translated, "{{}}", {std::exchange(text, {})});
    } else {
      const bool isDropped = std::string_view("=+&*?!% ").find(text[0]) != std::string_view::npos;
      translated += isDropped ? "" : text[0] == ',' ? "|" : text[0] == 'g' ? "imr" : text.substr(0, 1);
      text.remove_prefix(1);
    }
  }
  return translated;
}

void FunctionLowering::lowerAssembly(const Statement& statement) {
  const Assembly& assembly = *statement.assembly;
  // Each entry of these has a comma before it. What a `+` reads comes after all inputs.
  std::string constraints;
  std::string arguments;
  std::string lateConstraints;
  std::string lateArguments;
  std::string results;
  List<Place> outputs;
  const auto carrierOf = [&](const Type* type) {
    const Type* integer =
        type->isRecord() || type->isComplex() || type->isBool() ? types_.integerOfSize(type->size(), false) : type;
    if (integer == nullptr || type->isArray() || !type->isComplete()) {
      program_.error(statement.range, "{} fits in no register", {types_.quote(type)});
      throw Abandoned();
    }
    return integer;
  };
  const auto asCarrier = [&](const Value& held, const Type* type) {
    return carrierOf(type) == type ? held : reinterpret(held, type, carrierOf(type));
  };
  for (uint32_t index = 0; index < assembly.operands.size(); ++index) {
    const AssemblyOperand& operand = assembly.operands[index];
    const Type* type = operand.value->type;
    const bool isOutput = index < assembly.outputCount;
    const bool isAlsoRead = operand.constraint.starts_with('+');
    std::string constraint = translateConstraint(assembly, operand);
    if (isOnlyMemory(constraint) && constraint.find('{') == std::string::npos) {
      const Value address = operand.value->isLvalue || type->isRecord() ? place(operand.value).address
                                                                        : spill(value(operand.value), type, 0);
      const std::string argument =
          filled(", ptr elementtype({}) {}", {type->isComplete() ? ir_.inMemory(type) : "i8", address.text});
      std::erase(constraint, '&');
      appendFilled(constraints, ",{}*{}", {isOutput ? "=" : "", constraint});
      arguments += argument;
      lateConstraints += isAlsoRead ? ",*" + constraint : "";
      lateArguments += isAlsoRead ? argument : "";
    } else if (isOutput) {
      outputs.push_back(place(operand.value));
      appendFilled(constraints, ",={}", {constraint});
      appendFilled(results, ", {}", {ir_.ofValue(carrierOf(type))});
      if (isAlsoRead) {
        appendFilled(lateConstraints, ",{}", {index});
        appendFilled(lateArguments, ", {}", {asCarrier(load(outputs.back()), type)});
      }
    } else {
      Value given = asCarrier(value(operand.value), type);
      const uint32_t tied = wholeNumber(constraint).value_or(UINT32_MAX);
      if (const Type* other = tied < assembly.outputCount ? assembly.operands[tied].value->type : type;
          (type->isInteger() || type->isPointer()) && (other->isInteger() || other->isPointer()) && !type->isBool() &&
          !other->isBool()) {
        given = convert(given, type, other);
      }
      appendFilled(constraints, ",{}", {constraint});
      appendFilled(arguments, ", {}", {given});
    }
  }
  constraints += lateConstraints;
  arguments += lateArguments;
  for (std::string_view clobber : assembly.clobbers) {
    dropPrefix(clobber, "%");
    appendFilled(constraints, ",~{{}}", {clobber});
  }
  constraints += module_.abi.impliedClobbers;
  const auto tail = [](std::string_view list, size_t count) { return list.substr(std::min(count, list.size())); };
  const std::string_view type =
      outputs.empty() ? "void" : arena_.fill(outputs.size() == 1 ? "{}" : "{ {} }", {tail(results, 2)});
  const std::string call = filled("call {} asm {}\"{}\", \"{}\"({}){}",
                                  {type, assembly.isVolatile || assembly.outputCount == 0 ? "sideeffect " : "",
                                   escapeBytes(translateTemplate(statement)), escapeBytes(tail(constraints, 1)),
                                   tail(arguments, 2), module_.abi.isGpu ? " convergent" : ""});
  if (outputs.empty()) {
    writer_.emit("{}", {call});
    return;
  }
  const Value whole = writer_.compute("asm", type, "{}", {call});
  for (uint32_t index = 0; index < outputs.size(); ++index) {
    const Type* own = outputs[index].type;
    const Type* carrier = carrierOf(own);
    const Value result =
        outputs.size() == 1 ? whole
                            : writer_.compute("asmresult", ir_.ofValue(carrier), "extractvalue {}, {}", {whole, index});
    store(carrier == own ? result : reinterpret(result, carrier, own), outputs[index]);
  }
}

}  // namespace passlens::c
