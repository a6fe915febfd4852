// Removes the work on bits that nothing looks at: masks that keep all the bits that matter, and copies of the sign.
#include "core/analysis/demanded_bits.h"
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/transform/editor.h"
#include "core/transform/expressions.h"

namespace passlens {
namespace {

class DeadBitEliminator : Editor {
 public:
  DeadBitEliminator(Function& function, PassContext& context)
      : Editor(function, context), demanded_(findDemandedBits(function)) {}

  bool run() {
    bool changed = false;
    for (const BlockId block : context_.graph().reversePostorder()) {
      for (const ValueId value : function_.instructions(block)) {
        if (!isPartlyDemanded(value) || !function_.hasUses(value)) {
          continue;
        }
        const uint32_t firstNew = function_.valueLimit();
        if (const ValueId simpler = simplify(value, demanded_[value])) {
          context_.remarks().applied(lineOf(value), [&] {
            const bool isNew = isLocal(simpler) && simpler.index >= firstNew;
            return "`" + spellExpression(function_, value) + "` became `" +
                   (isNew ? spellExpression(function_, simpler) : spellName(function_, simpler)) + "`, since " +
                   (demanded_[value] == 0
                        ? "none of its bits matter"
                        : "only the bits 0x" + WideInteger(widthOf(value), demanded_[value]).toHexadecimal() +
                              " matter");
          });
          dropFlagsBelow(value);
          function_.replaceAndErase(value, simpler);
          changed = true;
        }
      }
    }
    return changed;
  }

 private:
  bool isPartlyDemanded(ValueId value) const {
    return demanded_.contains(value) && isSmallInteger(typeOf(value)) &&
           (~demanded_[value] & lowMask(widthOf(value))) != 0;
  }

  ValueId simplify(ValueId value, uint64_t bits) {
    const Opcode kind = opcode(value);
    if (bits == 0) {
      return numberLike(value, 0);
    }
    if (kind == Opcode::SExt && (bits >> widthOf(leftOf(value))) == 0) {
      return named(Builder(function_, value).cast(Opcode::ZExt, leftOf(value), typeOf(value)), value);
    }
    if (!isIntegerBinary(kind) || !isNumber(rightOf(value))) {
      return {};
    }
    const uint64_t constant = number(rightOf(value));
    if (kind == Opcode::AShr && constant != 0 && constant < widthOf(value) &&
        (bits >> (widthOf(value) - constant)) == 0) {
      return named(Builder(function_, value).binary(Opcode::LShr, leftOf(value), rightOf(value)), value);
    }
    const uint64_t touched = kind == Opcode::And   ? ~constant
                             : kind == Opcode::Add ? constant | (0 - constant)
                                                   : constant;
    return (isBitwise(kind) || kind == Opcode::Add) && (touched & bits) == 0 ? leftOf(value) : ValueId();
  }

  ValueId named(ValueId fresh, ValueId model) {
    function_[fresh].name = function_[model].name;
    return fresh;
  }

  // The other bits are about to change, as far down as they reach.
  void dropFlagsBelow(ValueId value) {
    std::vector<ValueId> pending{value};
    while (!pending.empty()) {
      const ValueId changed = pending.back();
      pending.pop_back();
      for (const ValueId user : function_.users(changed)) {
        function_[user].flags &= ~kPoisonFlags;
        if (isPartlyDemanded(user) && stripped_.insert(user)) {
          pending.push_back(user);
        }
      }
    }
  }

  IdVector<ValueId, uint64_t> demanded_;
  BitSet stripped_;
};

}  // namespace

bool eliminateDeadBits(Function& function, PassContext& context) {
  return DeadBitEliminator(function, context).run();
}

}  // namespace passlens
