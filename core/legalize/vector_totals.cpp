// A chain of additions that ends in `vector.reduce.add` may take its terms in any lanes. So a term that is widened from
// narrow lanes can be summed on the way, by instructions that add neighbours, and then fills fewer registers.
#include <algorithm>

#include "core/legalize/idiom_finder.h"
#include "core/support/bit_set.h"

namespace passlens::legalize {
namespace {

using enum Intrinsic;

class Regrouper : IdiomFinder {
 public:
  using IdiomFinder::IdiomFinder;

  bool run(std::span<const ValueId> reductions) {
    for (const ValueId reduction : reductions) {
      if (isInRegisters(typeOf(rightOf(reduction))) && lanesOf(rightOf(reduction)) % 2 == 0) {
        for (const ValueId term : findTerms(rightOf(reduction))) {
          regroup(term);
        }
      }
    }
    return changed_;
  }

 private:
  // None if anything looks at the lanes of a sum on the way. Each sum is visited once in the whole function.
  std::vector<ValueId> findTerms(ValueId total) {
    std::vector<ValueId> sums;
    std::vector<ValueId> terms;
    for (std::vector<ValueId> pending{total}; !pending.empty();) {
      const ValueId value = pending.back();
      pending.pop_back();
      if (!is(value, Opcode::Add) && !is(value, Opcode::Phi)) {
        if (function_.isInstruction(value) && function_.hasOneUse(value)) {
          terms.push_back(value);
        }
      } else if (!visited_.contains(value)) {
        visited_.insert(value);
        sums.push_back(value);
        for (const ValueId source : function_.operands(value)) {
          pending.push_back(source);
        }
      }
    }
    std::sort(sums.begin(), sums.end());
    for (const ValueId sum : sums) {
      for (const ValueId user : function_.users(sum)) {
        if (!std::binary_search(sums.begin(), sums.end(), user) && function_.intrinsic(user) != ReduceAdd) {
          return {};
        }
      }
    }
    sums_ = std::move(sums);
    return terms;
  }

  // With so many lanes: zeros are added, or lanes that are zero dropped.
  ValueId withLanes(ValueId vector, uint32_t count) {
    SmallVector<int32_t, 16> picks;
    for (uint32_t lane = 0; lane < count; ++lane) {
      picks.push_back(static_cast<int32_t>(std::min(lane, lanesOf(vector))));
    }
    return count == lanesOf(vector) ? vector : builder_.shuffle(vector, constants_.zero(typeOf(vector)), picks);
  }

  // The narrow lanes of a value, filled up to whole registers.
  ValueId filled(ValueId vector, uint32_t bits) {
    const auto count = static_cast<uint32_t>(alignUp(lanesOf(vector), kNarrowVectorBits / bits));
    if (isExtension(vector)) {
      const ValueId source = withLanes(leftOf(vector), count);
      return builder_.resize(source, shaped(source, bits), is(vector, Opcode::SExt));
    }
    return withLanes(laneBits(vector) == bits ? vector : narrowed(vector, bits), count);
  }

  // `right` may be no id, or the number for every lane.
  ValueId sumUp(Intrinsic intrinsic, uint32_t bits, ValueId left, ValueId right) {
    const TypeId type = types_.vector(types_.integer(bits), lanesOf(left) * laneBits(left) / bits);
    if (isNumber(right)) {
      right = numberLike(left, number(right));
    }
    return right ? builder_.intrinsic(intrinsic, type, {left, right}) : builder_.intrinsic(intrinsic, type, {left});
  }

  ValueId sumByteDifferences(ValueId term, ValueId left, ValueId right) {
    const ValueId sums = sumUp(SumDifferences, 64, left, right);
    return builder_.cast(Opcode::Bitcast, sums,
                         types_.vector(types_.element(typeOf(term)), lanesOf(sums) * 64 / laneBits(term)));
  }

  // The subtraction of unsigned bytes whose magnitude a term is, perhaps extended.
  ValueId byteDifferenceIn(ValueId term) const {
    term = isExtension(term) && isLocal(leftOf(term)) && function_.hasOneUse(leftOf(term)) ? leftOf(term) : term;
    if (function_.intrinsic(term) != Abs || !is(rightOf(term), Opcode::Sub)) {
      return {};
    }
    const Narrowing narrowing = narrowingOf(leftOf(rightOf(term)), rightOf(rightOf(term)));
    return narrowing.bits == 8 && !narrowing.isSigned ? rightOf(term) : ValueId();
  }

  ValueId sumProducts(ValueId term) {
    // A product of bytes may have been taken at 16 bits, where it is exact.
    const ValueId product = isExtension(term) ? leftOf(term) : term;
    const Narrowing narrowing =
        isSoleUse(product, Opcode::Mul) ? narrowingOf(leftOf(product), rightOf(product)) : Narrowing();
    if (!narrowing || laneBits(term) != 32 || (product != term && narrowing.isSigned != is(term, Opcode::SExt))) {
      return {};
    }
    const Intrinsic dot = narrowing.isSigned ? SDot : UDot;
    const bool isDot = narrowing.bits == 8 && takes(dot, 32);
    if (!isDot && (!takes(MulAddNeighbours, 32) || (narrowing.bits == 16 && !narrowing.isSigned))) {
      return {};
    }
    const ValueId left = filled(leftOf(product), isDot ? 8 : 16);
    return sumUp(isDot ? dot : MulAddNeighbours, 32, left, filled(rightOf(product), isDot ? 8 : 16));
  }

  // `source` is extended to the term.
  ValueId sumExtended(ValueId term, ValueId source, bool isSigned) {
    const uint32_t bits = laneBits(term);
    const auto whole = [&] {
      return withLanes(source, static_cast<uint32_t>(alignUp(lanesOf(source), kNarrowVectorBits / laneBits(source))));
    };
    if (laneBits(source) == 8 && !isSigned && takes(SumDifferences, 64)) {
      return sumByteDifferences(term, whole(), constants_.integer(kI32, 0));
    }
    if (const Intrinsic dot = isSigned ? SDot : UDot; laneBits(source) == 8 && bits == 32 && takes(dot, 32)) {
      return sumUp(dot, 32, whole(), constants_.integer(kI32, 1));
    }
    if (laneBits(source) == 16 && isSigned && bits == 32 && takes(MulAddNeighbours, 32)) {
      return sumUp(MulAddNeighbours, 32, whole(), constants_.integer(kI32, 1));
    }
    const Intrinsic pairwise = isSigned ? SAddNeighbours : UAddNeighbours;
    ValueId sums = source;
    while (laneBits(sums) < bits && lanesOf(sums) * bits > kNarrowVectorBits && lanesOf(sums) % 4 == 0 &&
           takes(pairwise, laneBits(sums) * 2)) {
      sums = sumUp(pairwise, laneBits(sums) * 2, sums, {});
    }
    return sums == source ? ValueId() : builder_.resize(sums, shaped(sums, bits), isSigned);
  }

  void regroup(ValueId term) {
    builder_.placeBefore(term);
    ValueId sums;
    if (const ValueId difference = byteDifferenceIn(term); difference && takes(SumDifferences, 64)) {
      const ValueId left = filled(leftOf(difference), 8);
      sums = sumByteDifferences(term, left, filled(rightOf(difference), 8));
    } else if (difference && takes(UDifference, 8) && takes(UAddNeighbours, 16) && lanesOf(term) % 4 == 0 &&
               lanesOf(term) * laneBits(term) > kNarrowVectorBits) {
      sums = sumExtended(term, callOnNarrowed(UDifference, shaped(term, 8), leftOf(difference), rightOf(difference), 8),
                         false);
    } else {
      sums = sumProducts(term);
      if (!sums && isExtension(term) && isInRegisters(typeOf(leftOf(term)))) {
        sums = sumExtended(term, leftOf(term), is(term, Opcode::SExt));
      }
    }
    if (!sums) {
      return;
    }
    // A lane now gets what others got, and may overflow.
    for (const ValueId sum : std::exchange(sums_, {})) {
      function_[sum].flags &= ~kPoisonFlags;
    }
    replace(term, withLanes(sums, lanesOf(term)), "only added up, so its neighbouring lanes are added first");
  }

  BitSet visited_;
  // Those of the chain in hand, until their flags have been dropped.
  std::vector<ValueId> sums_;
};

}  // namespace

bool regroupTotals(Function& function, const MachineDescription& machine, PassContext& context,
                   std::span<const ValueId> reductions) {
  return Regrouper(function, machine, context).run(reductions);
}

}  // namespace passlens::legalize
