// The functions that a platform's libraries have for what its instructions cannot do.
#pragma once

#include <string>

#include "core/ir/module.h"

namespace passlens {

// An operation on scalars. A comparison's result is `i1`.
struct HelperRequest {
  Opcode opcode;
  TypeId result;
  TypeId operand;
  // A comparison's predicate, or a call's intrinsic.
  uint8_t variant = 0;
};

struct Helper {
  // Empty where there is none.
  std::string name;
  uint32_t callingConvention = kCConvention;
  // A comparison's helper gives an `i32`. The comparison holds where that stands so to zero.
  Predicate answer = Predicate::Ne;

  explicit operator bool() const { return !name.empty(); }
};

struct HelperLibrary {
  // For arithmetic, ordered comparisons, conversions, `powi` and `clear_cache`.
  Helper (*find)(const HelperRequest& request) = [](const HelperRequest& /*request*/) { return Helper(); };
  // Without the C library, our runtime stands in for it.
  bool hasCLibrary = true;
  // The type of the C library's functions that end in "l".
  TypeId longDouble = kFp128;
};

}  // namespace passlens
