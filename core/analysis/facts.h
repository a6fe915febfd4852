// What is known of an integer of up to 64 bits, or of every lane of a vector: its fixed bits, and its range as an
// unsigned and as a signed number. Each of the three tightens the others. All hold only where the value is not poison.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/ir/instruction.h"

namespace passlens {

struct Facts {
  // 0 for any other type; nothing is known then.
  uint32_t width = 0;
  uint64_t zeros = 0;
  uint64_t ones = 0;
  uint64_t least = 0;
  uint64_t greatest = 0;
  int64_t signedLeast = 0;
  int64_t signedGreatest = 0;

  static Facts unknown(uint32_t width);
  static Facts exactly(uint32_t width, uint64_t number);
  // From `first` up to `last`, which may wrap around.
  static Facts between(uint32_t width, uint64_t first, uint64_t last);

  bool operator==(const Facts&) const = default;
  bool isExact() const { return width != 0 && least == greatest; }
  bool isNonNegative() const { return width != 0 && signedLeast >= 0; }
  bool allows(uint64_t number) const;
  // How many of the top bits equal the sign bit, which is one of them.
  uint32_t signBits() const;

  // Of a value that satisfies one or the other, or both.
  Facts either(const Facts& other) const;
  Facts both(const Facts& other) const;
  // Where it is also known to stand so to the other.
  Facts given(Predicate predicate, const Facts& other) const;
  // Facts that contradict each other, as in code that cannot run, give way to `unknown`.
  Facts tightened() const;

  // Such as "from 0 to 9", and "0000???0". Empty where nothing is known.
  std::string describeRange() const;
  std::string describeBits() const;
};

// The comparison's answer, if the facts decide it.
std::optional<bool> compareFacts(Predicate predicate, const Facts& left, const Facts& right);
// Whether an `add`, `sub`, `mul` or `shl` is sure not to wrap.
bool cannotWrap(Opcode opcode, bool isSigned, const Facts& left, const Facts& right);
// Of an integer operation, a cast or an intrinsic. A call's operands do not include the callee.
Facts factsOfOperation(const Instruction& header, uint32_t width, std::span<const Facts> operands);

}  // namespace passlens
