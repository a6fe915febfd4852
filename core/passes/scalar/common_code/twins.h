// Which instructions of different blocks may become one.
#pragma once

#include "core/transform/editor.h"

namespace passlens {

class TwinEditor : protected Editor {
 public:
  using Editor::Editor;

 protected:
  // Threads must meet at a convergent call as they did, and a declaration of scopes must stay with its accesses.
  bool mayMerge(ValueId value) const {
    if (!is(value, Opcode::Call)) {
      return (isPure(opcode(value)) || isSimpleAccess(value)) && typeOf(value) != kToken;
    }
    return typeOf(value) != kToken && !has(value, kMustTail) && !isConvergent(function_, value) &&
           function_.callAttribute(value, Attribute::NoMerge) == nullptr && function_.callInfo(value).bundles.empty() &&
           !constants_.is(function_.callee(value), ConstantKind::InlineAssembly) &&
           function_.intrinsic(value) != Intrinsic::NoAliasScope && !mayReturnTwice(function_, value);
  }

  // They do the same, perhaps to other operands.
  bool isSameKind(ValueId left, ValueId right) const {
    const Instruction& first = function_[left];
    const Instruction& second = function_[right];
    return first.opcode == second.opcode && first.type == second.type && first.variant == second.variant &&
           first.detail == second.detail && first.operandCount == second.operandCount &&
           first.ordering == second.ordering && ((first.flags ^ second.flags) & (kVolatile | kMustTail | kNoTail)) == 0;
  }

  // What holds of `kept` must then hold of both.
  void absorb(ValueId kept, ValueId twin) {
    keepCommonHints(kept, twin);
    Instruction& header = function_[kept];
    header.flags &= (flagsOf(twin) | ~kTail) & ~kImplicitAlignment;
    header.alignmentLog2 = std::min(header.alignmentLog2, function_[twin].alignmentLog2);
    function_.noteDerivation(DerivationKind::Merged, function_[twin].serial, header.serial);
  }
};

}  // namespace passlens
