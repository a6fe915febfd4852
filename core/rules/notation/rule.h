// A rule as data: a pattern, a condition and a result, in one array of nodes. docs/rules.md has the notation.
#pragma once

#include <span>
#include <string_view>

#include "core/ir/intrinsics.h"
#include "core/ir/opcodes.h"

namespace passlens::rules {

constexpr uint32_t kMostNodes = 64;
constexpr uint32_t kMostTypes = 5;

enum class NodeKind : uint8_t {
  // The first mention of a name in the pattern: `%x`, `C` or `P`.
  Value,
  Constant,
  Predicate,
  // What the pattern's node `operands[0]` has matched.
  Matched,
  // An integer, or a predicate's code.
  Number,
  // `number` has the bits of a double.
  Float,
  // A comparison whose predicate is not fixed has it as a third operand. A call is of the intrinsic in `variant`.
  Instruction,
  // An operator on constants, by `opcode`. It is done at compile time.
  Calculation,
  Function,
};

// clang-format off
enum class Builtin : uint8_t {
  Width, WidthOf, SignedMinimum, SignedMaximum, Log2, LeadingZeros, TrailingZeros, CountOnes, SignBits, Abs,
  SMin, SMax, UMin, UMax, IsPowerOfTwo, IsMask, IsDefined, IsVariable, FitsSigned, FitsUnsigned,
  Inverse, Swapped, AsSigned, AsUnsigned, IsEquality, IsSigned, IsUnsigned, Holds,
};
// clang-format on

struct Node {
  NodeKind kind = NodeKind::Value;
  Opcode opcode = Opcode::Erased;
  // A Predicate, an Intrinsic or a Builtin.
  uint8_t variant = 0;
  // Its place in the rule's types.
  uint8_t type = 0;
  uint8_t operandCount = 0;
  uint8_t operands[3] = {};
  uint16_t flags = 0;
  // Those written with `?`. The result has one if all that the pattern marks so have it.
  uint16_t optionalFlags = 0;
  // An instruction that must have no other use.
  bool isUsedOnce = false;
  // A pattern's instruction that the result uses again.
  bool isKept = false;
  // A part of the condition that speaks of a value which is no constant.
  bool asksOfValue = false;
  int64_t number = 0;

  Builtin builtin() const { return static_cast<Builtin>(variant); }
  Intrinsic intrinsic() const { return opcode == Opcode::Call ? static_cast<Intrinsic>(variant) : Intrinsic::None; }
};

// Of an instruction: its first two operands may trade places. A comparison's predicate then turns round.
inline bool commutes(const Node& node) {
  return isCommutative(node.opcode) || isComparison(node.opcode) || node.intrinsic() == Intrinsic::UAddSaturate ||
         familyOf(node.intrinsic()) == IntrinsicFamily::Extreme;
}

// From the loosest to the strictest. `Compared` is an integer or a pointer.
enum class TypeSort : uint8_t { Any, Compared, Integer, Float, Predicate };

// The type of a scalar, or of a vector's lanes.
struct TypeVariable {
  TypeSort sort = TypeSort::Any;
  // A bit for each of the rule's types that this one must be wider than.
  uint8_t widerThan = 0;
  // That in which all its literals fit as signed numbers.
  uint8_t leastWidth = 1;
  // 0 for any.
  uint16_t width = 0;
};

struct Rule {
  std::string_view name;
  std::string_view text;
  std::string_view reason;
  // The pattern comes first, each node before its operands. In the rest, operands come first.
  std::span<const Node> nodes;
  uint8_t patternSize = 0;
  // 0 for none.
  uint8_t condition = 0;
  uint8_t typeCount = 0;
  TypeVariable types[kMostTypes] = {};
  // The instructions of the pattern, and those that the result makes.
  uint8_t matchedCount = 0;
  uint8_t madeCount = 0;
  // The result has no cast or comparison, so a scalar condition may stand beside vectors.
  bool mixesShapes = false;
  uint32_t line = 0;

  const Node& result() const { return nodes.back(); }
  bool needsFacts() const { return condition != 0 && nodes[condition].asksOfValue; }
};

// The build makes these from the files of core/rules/identities.
std::span<const Rule> builtInRules();

}  // namespace passlens::rules
