// The values of constant expressions, and of what else people expect a compiler to work out.
#pragma once

#include <optional>

#include "core/c/tree/tree.h"

namespace passlens::c {

struct Constant {
  // The number; or with a `base`, the offset from its address.
  WideInteger bits;
  WideInteger imaginary;
  // A name, a string, a compound literal or a label's address.
  const Expression* base = nullptr;
  // A label whose address is taken away.
  const Expression* subtracted = nullptr;
};

// Of a scalar. It reads `const` variables whose values it knows.
std::optional<Constant> evaluate(const Expression* expression);
// Nothing where the result is undefined, other than by signed overflow, which wraps. A comparison gives one bit.
std::optional<WideInteger> calculate(Operator operation, const Type* type, const WideInteger& left,
                                     const WideInteger& right);
// Between integers, pointers and floats. A float that is out of range is clamped.
WideInteger convertNumber(const WideInteger& value, const Type* from, const Type* to);
bool isTrue(const WideInteger& value, const Type* type);
// Where an aggregate or a vector comes from a compound literal or a `const` variable, the initializer of that.
const Initializer* findKnownInitializer(const Expression* expression);
// The first part of it that cannot be in the object file, or null.
const Expression* findVaryingPart(const Initializer& initializer, const Type* type);
const Type* typeOfPart(const Type* type, uint64_t index);

}  // namespace passlens::c
