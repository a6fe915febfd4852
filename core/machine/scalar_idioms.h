// Arithmetic that has a shorter form on a CPU, which would only hide its meaning from the optimizer.
#pragma once

#include "core/description/machine_description.h"
#include "core/transform/editor.h"

namespace passlens {

// Each returns whether it changed anything.
class ScalarIdioms : Editor {
 public:
  ScalarIdioms(Function& function, PassContext& context, const MachineDescription& machine)
      : Editor(function, context), machine_(machine) {}

  // A remainder by a constant that is only compared with zero needs one multiplication.
  bool testDivisibility(ValueId remainder);
  // Comparisons of one value with several near constants, joined by `and` or `or`, look it up in a word of bits.
  bool testMembership(ValueId root);
  // A remainder comes from the quotient of the same numbers, where one is computed anyway.
  bool shareDivision(ValueId remainder);

 private:
  bool isWord(ValueId value) const {
    return typeOf(value) == kI32 || (typeOf(value) == kI64 && machine_.wordBits == 64);
  }
  bool addMembers(ValueId comparison, bool isInverted, ValueId& subject, SmallVector<uint64_t, 16>& members) const;
  bool comesFirst(ValueId first, ValueId second) const;

  const MachineDescription& machine_;
};

}  // namespace passlens
