// A chain of additions that ends in `vector.reduce.add` may take its terms in any lanes. So a term that is widened from
// narrow lanes can be summed on the way, by instructions that add neighbours, and then fills fewer registers.
#include <algorithm>
#include <functional>

#include "core/legalize/idiom_finder.h"
#include "core/support/bit_set.h"
#include "core/support/sort.h"

namespace passlens::legalize {
namespace {

using enum Intrinsic;

class Regrouper : IdiomFinder {
 public:
  using IdiomFinder::IdiomFinder;

  bool run(std::span<const ValueId> reductions) {
    for (const ValueId reduction : reductions) {
      if (isInRegisters(typeOf(rightOf(reduction))) && lanesOf(rightOf(reduction)) % 2 == 0) {
        regroupChain(reduction);
      }
    }
    return changed_;
  }

 private:
  // Additions and phis, sorted, and the uses by which they and the first reduction take anything else.
  struct Chain {
    std::vector<ValueId> sums;
    std::vector<UseId> terms;
    std::vector<ValueId> reductions;
  };

  // Empty if anything looks at the lanes of a sum on the way. Each sum is visited once in the whole function.
  Chain findChain(ValueId reduction) {
    Chain chain;
    std::vector<UseId> links;
    for (std::vector<UseId> pending{function_.operandUse(reduction, 1)}; !pending.empty();) {
      const UseId use = pending.back();
      const ValueId value = function_[use].value;
      pending.pop_back();
      if (!is(value, Opcode::Add) && !is(value, Opcode::Phi)) {
        chain.terms.push_back(use);
      } else if (visited_.contains(value)) {
        links.push_back(use);
      } else {
        visited_.insert(value);
        chain.sums.push_back(value);
        for (uint32_t index = 0; index < function_.operandCount(value); index += is(value, Opcode::Phi) ? 2 : 1) {
          pending.push_back(function_.operandUse(value, index));
        }
      }
    }
    sortStably(chain.sums);
    const auto isOwn = [&](ValueId value) { return std::binary_search(chain.sums.begin(), chain.sums.end(), value); };
    std::copy_if(links.begin(), links.end(), std::back_inserter(chain.terms),
                 [&](UseId use) { return !isOwn(function_[use].value); });
    chain.reductions = {reduction};
    for (const ValueId sum : chain.sums) {
      for (const ValueId user : function_.users(sum)) {
        if (!isOwn(user) && function_.intrinsic(user) != ReduceAdd) {
          return {};
        }
        if (!isOwn(user) && user != reduction) {
          chain.reductions.push_back(user);
        }
      }
    }
    return chain;
  }

  // A loop's first sum has a scalar's start in its first lane.
  bool isStart(ValueId term) const {
    bool isZeroElsewhere =
        is(term, Opcode::InsertElement) && isConstant(leftOf(term)) && constants_.isZero(operand(term, 2));
    for (uint32_t lane = 1; isZeroElsewhere && lane < lanesOf(term); ++lane) {
      isZeroElsewhere = constants_.isZero(constants_.part(leftOf(term), lane));
    }
    return isZeroElsewhere;
  }

  // If only zeros are left in the upper lanes of every term, the chain loses those lanes.
  void regroupChain(ValueId reduction) {
    const Chain chain = findChain(reduction);
    const ValueId total = rightOf(reduction);
    const uint32_t whole = lanesOf(total);
    uint32_t count = kNarrowVectorBits / laneBits(total);
    std::vector<ValueId> regrouped;
    for (const UseId use : chain.terms) {
      const ValueId term = function_[use].value;
      regrouped.push_back(function_.isInstruction(term) && function_.hasOneUse(term) ? regroup(term) : ValueId());
      count = std::max(count, regrouped.back()                           ? lanesOf(regrouped.back())
                              : constants_.isZero(term) || isStart(term) ? 0
                                                                         : whole);
    }
    if (std::all_of(regrouped.begin(), regrouped.end(), std::logical_not())) {
      return;
    }
    const TypeId type = types_.vector(types_.element(typeOf(total)), std::min(count, whole));
    for (size_t index = 0; index < regrouped.size(); ++index) {
      const ValueId term = function_[chain.terms[index]].value;
      if (regrouped[index]) {
        builder_.placeBefore(term);
        replace(term, withLanes(regrouped[index], types_.lanes(type)),
                "only added up, so its neighbouring lanes are added first");
      } else if (count < whole) {
        const ValueId zero = constants_.zero(type);
        function_.setUse(chain.terms[index],
                         isStart(term) ? Builder(function_, term).insertElement(zero, rightOf(term), 0) : zero);
        eraseIfDead(term);
      }
    }
    // A lane now gets what others got, and may overflow.
    for (const ValueId sum : chain.sums) {
      function_[sum].flags &= ~kPoisonFlags;
      function_[sum].type = type;
    }
    const TypeId signature = types_.function(typeOf(reduction), {&type, 1});
    for (const ValueId call : chain.reductions) {
      function_.setOperand(call, 0, module_.globals[module_.declareIntrinsic(ReduceAdd, signature)].address);
      function_[call].detail = module_.internCallInfo({.functionType = signature, .argumentCount = 1});
    }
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
    if (takes(ZExtLow, bits) && lanesOf(term) * bits <= machine_.vectorBits) {
      return {};
    }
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

  // Fewer lanes with the same total, or no id.
  ValueId regroup(ValueId term) {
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
    return sums;
  }

  BitSet visited_;
};

}  // namespace

bool regroupTotals(Function& function, const MachineDescription& machine, PassContext& context,
                   std::span<const ValueId> reductions) {
  return Regrouper(function, machine, context).run(reductions);
}

}  // namespace passlens::legalize
