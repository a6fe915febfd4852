#include "core/legalize/idiom_finder.h"

#include "core/analysis/value_facts.h"
#include "core/ir/constant_folding.h"

namespace passlens::legalize {

std::optional<int64_t> IdiomFinder::uniformNumber(ValueId vector) const {
  const ValueId scalar = isConstant(vector) ? constants_.splatValue(vector) : ValueId();
  return isNumber(scalar) ? std::optional(signedNumber(scalar)) : std::nullopt;
}

ValueId IdiomFinder::splatScalar(ValueId vector) const {
  if (!is(vector, Opcode::ShuffleVector) || !constants_.isZero(operand(vector, 2))) {
    return {};
  }
  const ValueId source = leftOf(vector);
  return is(source, Opcode::InsertElement) && constants_.isZero(operand(source, 2)) ? rightOf(source) : ValueId();
}

Facts IdiomFinder::factsOfLanes(ValueId vector) const {
  const ValueId scalar = splatScalar(vector);
  return factsOf(function_, scalar ? scalar : vector);
}

bool IdiomFinder::fits(ValueId vector, uint32_t bits, bool isSigned) const {
  const Facts facts = factsOfLanes(vector);
  return facts.width != 0 && (isSigned ? facts.width - facts.signBits() < bits : facts.greatest <= lowMask(bits));
}

Narrowing IdiomFinder::narrowingOf(ValueId left, ValueId right) const {
  if (!isExtension(left) && !isExtension(right)) {
    return {};
  }
  for (uint32_t bits = 8; bits < laneBits(left); bits *= 2) {
    const auto comesFree = [&](ValueId value) {
      return isExtension(value) ? laneBits(leftOf(value)) <= bits && isInRegisters(typeOf(leftOf(value)))
                                : isConstant(value) || splatScalar(value);
    };
    for (const bool isSigned : {false, true}) {
      if (comesFree(left) && comesFree(right) && fits(left, bits, isSigned) && fits(right, bits, isSigned)) {
        return {bits, isSigned};
      }
    }
  }
  return {};
}

// A splat is made anew where the old one is, which may be outside the loop.
ValueId IdiomFinder::narrowed(ValueId vector, uint32_t bits) {
  const TypeId type = shaped(vector, bits);
  if (isExtension(vector)) {
    return builder_.resize(leftOf(vector), type, is(vector, Opcode::SExt));
  }
  if (isConstant(vector)) {
    return foldConstant(function_, {.opcode = Opcode::Trunc, .type = type}, {&vector, 1});
  }
  Builder there(function_, vector);
  const ValueId scalar = there.resize(splatScalar(vector), types_.element(type), false);
  const ValueId first = there.insertElement(constants_.poison(type), scalar, 0);
  return there.shuffle(first, constants_.poison(type), SmallVector<int32_t, 16>(lanesOf(vector), 0));
}

ValueId IdiomFinder::callOnNarrowed(Intrinsic intrinsic, TypeId type, ValueId left, ValueId right, uint32_t bits) {
  return builder_.intrinsic(intrinsic, type, {narrowed(left, bits), narrowed(right, bits)});
}

void IdiomFinder::replace(ValueId root, ValueId replacement, std::string_view idiom) {
  context_.remarks().applied(lineOf(root),
                             [&] { return "recognize idiom: " + describe(root) + " is " + std::string(idiom); });
  function_.replaceAllUses(root, replacement);
  for (SmallVector<ValueId, 8> pending{root}; !pending.empty();) {
    const ValueId value = pending.back();
    pending.pop_back();
    if (isDead(value) && !is(value, Opcode::Phi)) {
      if (isLocal(replacement)) {
        function_.noteDerivation(DerivationKind::Merged, function_[value].serial, function_[replacement].serial);
      }
      pending.append(function_.copyOperands(value));
      function_.erase(value);
    }
  }
  changed_ = true;
}

}  // namespace passlens::legalize
