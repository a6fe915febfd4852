// The words of the notation, and the types that each takes.
#pragma once

#include <optional>

#include "core/rules/notation/rule.h"

namespace passlens::rules {

constexpr TypeVariable kTruth{.sort = TypeSort::Integer, .width = 1};

struct InstructionWord {
  std::string_view name;
  Opcode opcode;
  uint8_t operandCount = 2;
  uint32_t flags = 0;
  Intrinsic intrinsic = Intrinsic::None;
};

struct FlagWord {
  std::string_view name;
  uint16_t flag;
};

struct OperatorWord {
  std::string_view name;
  uint32_t precedence;
  Opcode opcode;
  Predicate predicate = {};
};

struct FunctionWord {
  std::string_view name;
  Builtin builtin;
  Opcode opcode = Opcode::Erased;
};

extern const std::span<const InstructionWord> kInstructionWords;
extern const std::span<const FlagWord> kFlagWords;
extern const std::span<const OperatorWord> kOperatorWords;
extern const std::span<const FunctionWord> kFunctionWords;

template <typename Word>
const Word* findWord(std::span<const Word> words, std::string_view name) {
  for (const Word& word : words) {
    if (word.name == name) {
      return &word;
    }
  }
  return nullptr;
}

std::optional<Predicate> predicateNamed(std::string_view name, bool isFloat);

// A letter for the result's type, and then one for each operand's. Equal letters are equal types.
// 'a' is anything, 'c' an integer or a pointer, 'i' and 'j' integers, 'f' and 'g' floats, 'b' `i1`, 'p' a predicate.
std::string_view signatureOf(const Node& node);

}  // namespace passlens::rules
