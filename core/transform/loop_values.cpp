// Makes code, in front of a loop, of its polynomials, its trip count and the values with which it ends.
#include <algorithm>

#include "core/analysis/value_words.h"
#include "core/transform/loop_editor.h"
#include "core/transform/simplify.h"

namespace passlens {

ValueId LoopEditor::folded(ValueId fresh) {
  const ValueId simpler = function_.isInstruction(fresh) && !function_.hasUses(fresh)
                              ? simplifyInstruction(function_, context_, fresh)
                              : ValueId();
  if (simpler) {
    function_.erase(fresh);
  }
  return simpler ? simpler : fresh;
}

// Without the coefficient.
ValueId LoopEditor::emitProduct(const Term& term, TypeId type) {
  ValueId product;
  for (const Factor factor : term.factors) {
    ValueId value = factor.value;
    if (typeOf(value) != type) {
      value = folded(typeOf(value) == kPointer ? inPreheader().cast(Opcode::PtrToInt, value, type)
                                               : inPreheader().resize(value, type, factor.detail != 0));
    }
    product = product ? folded(inPreheader().binary(Opcode::Mul, product, value)) : value;
  }
  return product;
}

ValueId LoopEditor::emit(const Polynomial& invariant, TypeId type) {
  const TypeId integer = types_.integer(invariant.width());
  const auto scaled = [&](const Term& term, const WideInteger& scale) {
    const ValueId product = emitProduct(term, integer);
    if (scale.isOne()) {
      return product;
    }
    return folded(scale.isPowerOfTwo()
                      ? inPreheader().binary(Opcode::Shl, product, scale.countTrailingZeros())
                      : inPreheader().binary(Opcode::Mul, product, constants_.fromBits(integer, scale)));
  };
  // The pointer comes first, then what is added, then what is taken away, and last the constant.
  const auto rank = [&](const Term* term) {
    if (term->factors.empty()) {
      return 3;
    }
    if (type == kPointer && term->factors.size() == 1 && typeOf(term->factors[0].value) == kPointer &&
        term->coefficient.isOne()) {
      return 0;
    }
    return term->coefficient.isNegative() ? 2 : 1;
  };
  SmallVector<const Term*, 8> terms;
  for (int turn = 0; turn <= 3; ++turn) {
    for (const Term& term : invariant.terms()) {
      if (rank(&term) == turn) {
        terms.push_back(&term);
      }
    }
  }
  ValueId sum;
  for (const Term* term : terms) {
    const WideInteger& scale = term->coefficient;
    if (type == kPointer && !sum) {
      sum = term->factors[0].value;
    } else if (term->factors.empty()) {
      const ValueId offset = constants_.fromBits(integer, scale);
      sum = !sum ? offset
                 : folded(type == kPointer ? inPreheader().elementPointer(kI8, sum, offset)
                                           : inPreheader().binary(Opcode::Add, sum, offset));
    } else if (type == kPointer) {
      const bool isElement = !scale.isOne() && scale.fitsUnsigned(16) && !scale.isNegative();
      const ValueId index = isElement ? emitProduct(*term, integer) : scaled(*term, scale);
      sum = folded(inPreheader().elementPointer(isElement ? types_.array(kI8, scale.low64()) : kI8, sum, index));
    } else if (!sum && !scale.isNegative()) {
      sum = scaled(*term, scale);
    } else {
      const ValueId part = scaled(*term, scale.abs());
      sum = folded(inPreheader().binary(scale.isNegative() ? Opcode::Sub : Opcode::Add,
                                        sum ? sum : constants_.zero(integer), part));
    }
  }
  return sum ? sum : constants_.zero(type);
}

StayCount LoopEditor::emitStayCount(const ExitTest& test) {
  if (std::optional<StayCount> plain = recurrences_->stayCount(test)) {
    return *std::move(plain);
  }
  const Polynomial bound = *recurrences_->of(test.bound);
  const auto apply = [&](Opcode kind, ValueId left, int64_t right) {
    return folded(inPreheader().binary(kind, left, right));
  };
  const int64_t stride = std::abs(test.step);
  const Polynomial distance = test.step > 0 ? bound - test.first : test.first - bound;
  ValueId count;
  if (test.predicate == Predicate::Ne) {
    count = apply(Opcode::UDiv, emitInteger(distance), stride);
  } else if (test.isUnit() && test.isStrict() && typeOf(test.bound) != kPointer) {
    // The value ends on the bound, unless it starts beyond it.
    const Intrinsic farther = isSigned(test.predicate) ? (test.step > 0 ? Intrinsic::SMax : Intrinsic::SMin)
                                                       : (test.step > 0 ? Intrinsic::UMax : Intrinsic::UMin);
    const ValueId first = emit(test.first, typeOf(test.bound));
    const Polynomial last =
        *recurrences_->of(folded(inPreheader().intrinsic(farther, typeOf(first), {test.bound, first})));
    return {test.step > 0 ? last - test.first : test.first - last};
  } else {
    const Polynomial passed = distance - Polynomial::number(bound.width(), test.isStrict() ? 1 : 0);
    count = test.isUnit() && test.isStrict() ? emitInteger(distance)
                                             : apply(Opcode::Add, apply(Opcode::UDiv, emitInteger(passed), stride), 1);
    const ValueId first = emit(test.first, typeOf(test.bound));
    const ValueId staysOnce = folded(inPreheader().compare(test.predicate, first, test.bound));
    count = folded(inPreheader().select(staysOnce, count, constants_.zero(typeOf(count))));
  }
  return {*recurrences_->of(count)};
}

// Of two neighbours one is even, so it is halved before the product can wrap; and to divide by 3, where that leaves
// nothing over, is to multiply by its inverse.
ValueId LoopEditor::emitBinomial(ValueId count, uint32_t degree, TypeId type) {
  const auto apply = [&](Opcode kind, ValueId left, auto right) {
    return folded(inPreheader().binary(kind, left, right));
  };
  const auto resized = [&](ValueId value, TypeId to) {
    return typeOf(value) == to ? value : folded(inPreheader().resize(value, to, false));
  };
  // The fourth degree is halved once more, and so needs a bit to spare.
  const uint32_t needed = std::max({widthOf(count), types_.bits(type) * (degree == 4 ? 2 : 1), 2U});
  const TypeId wide = types_.integer(needed);
  const auto pairs = [&](ValueId number) {
    const ValueId half = apply(Opcode::LShr, number, 1);
    return apply(Opcode::Mul, half, apply(Opcode::Or, apply(Opcode::Add, number, -1), 1));
  };
  if (degree == 1) {
    return resized(count, type);
  }
  count = resized(count, wide);
  ValueId result = pairs(count);
  if (degree >= 3) {
    const ValueId fewer = apply(Opcode::Add, count, -2);
    result = degree == 3 ? apply(Opcode::Mul, result, fewer)
                         : apply(Opcode::LShr, apply(Opcode::Mul, result, pairs(fewer)), 1);
    const uint32_t oddWidth = needed | 1;
    const WideInteger third =
        (WideInteger::oneBit(oddWidth + 1, oddWidth) + WideInteger(oddWidth + 1, 1)).udiv(WideInteger(oddWidth + 1, 3));
    result = apply(Opcode::Mul, result, constants_.fromBits(wide, third.truncate(needed)));
  }
  return resized(result, type);
}

Polynomial LoopEditor::emitLast(const Polynomial& varying, const StayCount& count) {
  // A sum over n trips is shorter in terms of n than of n - 1.
  Polynomial number = count.stays + Polynomial::number(count.stays.width(), count.tripsFit ? 1 : 0);
  // A distance between pointers is a mere number, and must not give a result another pointer to start from.
  if (std::any_of(number.terms().begin(), number.terms().end(), [&](const Term& term) {
        return !term.factors.empty() && typeOf(term.factors[0].value) == kPointer;
      })) {
    number = Polynomial(number.width(), {emitInteger(number)});
  }
  const Polynomial rebased = count.tripsFit ? varying.delayed(header_) : varying;
  const Polynomial atFirst = varying.coefficient(header_, 0);
  const TypeId type = types_.integer(varying.width());
  // A step that the first trip has not used may be poison, though the loop's result is not.
  const auto mayBeUnused = [&](const Term& term) {
    return std::any_of(term.factors.begin(), term.factors.end(), [&](Factor factor) {
      return !atFirst.mentions(factor.value) && !isNeverPoison(function_, factor.value);
    });
  };
  Polynomial last(varying.width());
  ValueId emitted;
  for (uint32_t degree = 0; degree <= rebased.degree(header_); ++degree) {
    Polynomial scale = rebased.coefficient(header_, degree);
    if (degree != 0 && std::any_of(scale.terms().begin(), scale.terms().end(), mayBeUnused)) {
      // Without a rebase, the step is not in the first value at all.
      if (count.tripsFit) {
        return emitLast(varying, {count.stays});
      }
      const ValueId step = emitInteger(scale);
      scale = Polynomial(varying.width(), {inPreheader().unary(Opcode::Freeze, step)});
    }
    if (degree == 0) {
      last = scale;
    } else if (degree == 1 && number.width() == varying.width()) {
      last = last + (scale * number);
    } else if (!scale.terms().empty()) {
      emitted = emitted ? emitted : emitInteger(number);
      last = last + (scale * *recurrences_->of(emitBinomial(emitted, degree, type)));
    }
  }
  return last;
}

std::vector<ValueId> LoopEditor::findResults() const {
  std::vector<ValueId> results;
  for (const BlockId block : blocks_) {
    for (const ValueId instruction : function_.instructions(block)) {
      for (const ValueId user : function_.users(instruction)) {
        if (isInvariant(user)) {
          results.push_back(instruction);
          break;
        }
      }
    }
  }
  return results;
}

void LoopEditor::replaceOutside(ValueId result, ValueId replacement) {
  for (const UseId use : function_.uses(result)) {
    if (isInvariant(function_[use].user)) {
      function_.setUse(use, replacement);
    }
  }
}

void LoopEditor::replaceLoop(std::span<const ValueId> results, const StayCount& count, Edge exit) {
  for (const ValueId result : results) {
    const Polynomial varying = *recurrences_->of(result);
    context_.remarks().applied(lineOf(result), [&] {
      return nameInWords(function_, result) + " is " + varying.inWords(function_, {&header_, 1}) +
             ", so its last value is computed without the loop";
    });
    replaceOutside(result, emit(emitLast(varying, count), typeOf(result)));
  }
  bypass(exit);
}

// A value that cannot wrap must meet its bound if nothing else ends the loop, so the count is certain.
bool LoopEditor::removeIdleLoop(const ExitTest& test) {
  if (!innerLoopsEnd() || findEffect()) {
    return false;
  }
  const std::vector<Edge> exits = findExits();
  if (exits.size() != 1) {
    return false;
  }
  const std::vector<ValueId> results = findResults();
  for (const ValueId result : results) {
    if (!recurrences_->of(result)) {
      context_.remarks().declined(lineOf(header_), [&] {
        const ValueId obstacle = recurrences_->obstacle();
        return "the loop stays: " + nameInWords(function_, result) + " is no polynomial in its trip number" +
               (obstacle == result ? "" : ", because of " + nameInWords(function_, obstacle));
      });
      return false;
    }
  }
  context_.remarks().applied(lineOf(header_), [&] {
    return "removed the loop at " + nameInWords(function_, asValue(header_)) + ", which only counts its " +
           recurrences_->tripsInWords(test);
  });
  replaceLoop(results, results.empty() ? StayCount() : emitStayCount(test), exits[0]);
  return true;
}

}  // namespace passlens
