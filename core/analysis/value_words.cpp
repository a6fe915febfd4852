#include "core/analysis/value_words.h"

namespace passlens {
namespace {

bool hasName(const Function& function, ValueId value) {
  return isLocal(value) ? static_cast<bool>(function[value].name)
                        : static_cast<bool>(function.module().asGlobal(value));
}

}  // namespace

std::string nameInWords(const Function& function, ValueId value) {
  const Module& module = function.module();
  if (const GlobalId global = module.asGlobal(value)) {
    return "@" + std::string(module.name(global));
  }
  if (isConstant(value)) {
    return module.constants.is(value, ConstantKind::Integer)
               ? module.constants.bits(value).toDecimal(function.type(value) != kI1)
               : (module.constants.isZero(value) ? "zero" : "a constant");
  }
  const bool isBlock = isBlockValue(value);
  if (const StringId name = isBlock ? function[asBlock(value)].name : function[value].name) {
    return "%" + std::string(module.strings[name]);
  }
  if (isBlock) {
    const Block& block = function[asBlock(value)];
    return "the block of line " + std::to_string(block.line != 0 ? block.line : function[block.last].line);
  }
  if (function.opcode(value) == Opcode::Argument) {
    return "argument " + std::to_string(value.index + 1);
  }
  const Opcode opcode = function.opcode(value);
  if (const ValueId source = opcode == Opcode::Load || isIntegerResize(opcode) ? function.operand(value, 0) : ValueId();
      hasName(function, source)) {
    return opcode == Opcode::Load ? "the value at " + nameInWords(function, source)
                                  : std::string(opcodeName(opcode)) + "(" + nameInWords(function, source) + ")";
  }
  return "the " + std::string(opcodeName(opcode)) + " of line " + std::to_string(function[value].line);
}

std::string placedInWords(const Function& function, ValueId value) {
  const bool isNamed = function.isInstruction(value) && function[value].name;
  return nameInWords(function, value) + (isNamed ? " of line " + std::to_string(function[value].line) : "");
}

std::string accessInWords(const Function& function, ValueId instruction) {
  const Opcode opcode = function.opcode(instruction);
  const auto withPointer = [&](std::string_view word, uint32_t index) {
    const ValueId pointer = function.operand(instruction, index);
    return hasName(function, pointer) ? std::string(word) + nameInWords(function, pointer) : "";
  };
  std::string text = "the " + std::string(opcodeName(opcode));
  if (opcode == Opcode::Store) {
    text += withPointer(" to ", 1);
  } else if (opcode == Opcode::Load) {
    text += withPointer(" from ", 0);
  } else if (const Intrinsic intrinsic = function.intrinsic(instruction); isBulkIntrinsic(intrinsic)) {
    text = "the " + std::string(intrinsicInfo(intrinsic).name) + withPointer(" to ", 1);
  } else if (isCall(opcode)) {
    text += withPointer(isLocal(function.callee(instruction)) ? " through " : " of ", 0);
  }
  return text + " on line " + std::to_string(function[instruction].line);
}

}  // namespace passlens
