#include "core/ir/opcodes.h"

namespace passlens {

std::string_view opcodeName(Opcode opcode) {
#define PASSLENS_NAME(name, text, traits) text,
  static constexpr std::string_view kNames[] = {PASSLENS_OPCODES(PASSLENS_NAME)};
#undef PASSLENS_NAME
  return kNames[static_cast<uint8_t>(opcode)];
}

std::string_view predicateName(Predicate predicate) {
  static constexpr std::string_view kNames[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one",  "ord", "uno",
                                                "ueq",   "ugt", "uge", "ult", "ule", "une", "true", "eq",  "ne",
                                                "ugt",   "uge", "ult", "ule", "sgt", "sge", "slt",  "sle"};
  return kNames[static_cast<uint8_t>(predicate)];
}

Predicate inverse(Predicate predicate) {
  using enum Predicate;
  static constexpr Predicate kIntegers[] = {Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt};
  const auto code = static_cast<uint8_t>(predicate);
  return isFloatPredicate(predicate) ? static_cast<Predicate>(code ^ 15) : kIntegers[code - static_cast<uint8_t>(Eq)];
}

Predicate swapped(Predicate predicate) {
  using enum Predicate;
  static constexpr Predicate kIntegers[] = {Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge};
  const auto code = static_cast<uint8_t>(predicate);
  if (isFloatPredicate(predicate)) {
    return static_cast<Predicate>((code & 9) | ((code & 2) << 1) | ((code & 4) >> 1));
  }
  return kIntegers[code - static_cast<uint8_t>(Eq)];
}

}  // namespace passlens
