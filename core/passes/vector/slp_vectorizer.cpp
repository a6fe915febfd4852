// Finds like work in straight code, starting from stores to neighbouring elements and from the terms of a reduction,
// and does it in vectors where that costs less.
#include <algorithm>

#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/passes/vector/slp_tree.h"
#include "core/support/sort.h"
#include "core/transform/editor.h"

namespace passlens {
namespace vectorize {
namespace {

class StraightVectorizer : Editor {
 public:
  StraightVectorizer(Function& function, PassContext& context)
      : Editor(function, context), machine_(*context.machine), costs_(types_, machine_), tree_(function) {}

  bool run() {
    for (const BlockId block : context_.graph().reversePostorder()) {
      SmallVector<ValueId, 16> stores;
      SmallVector<ValueId, 8> sums;
      for (const ValueId instruction : function_.instructions(block)) {
        if (is(instruction, Opcode::Store) && isSimpleAccess(instruction) &&
            costs_.holds(typeOf(leftOf(instruction)))) {
          stores.push_back(instruction);
        } else if (isReductionRoot(instruction)) {
          sums.push_back(instruction);
        }
      }
      if (stores.size() > 1) {
        joinStores(stores);
      }
      for (const ValueId sum : sums) {
        if (function_.isInstruction(sum)) {
          joinTerms(sum);
        }
      }
    }
    return changed_;
  }

 private:
  static constexpr uint32_t kFewestTerms = 4;
  static constexpr uint32_t kMostTerms = 64;

  struct PlacedStore {
    ValueId store;
    // The first store with its key and type.
    uint32_t family;
    int64_t offset;
  };

  VectorBuilder makeBuilder(bool isTrial) const { return {function_, machine_, isTrial}; }
  uint32_t mostLanes(ValueId scalar) const { return machine_.vectorBits / widthOf(scalar); }

  bool pays(uint32_t cost, uint32_t savings, ValueId root, uint32_t count, std::string_view what) const {
    if (cost >= savings) {
      context_.remarks().declined(lineOf(root), [&] {
        return "the " + std::to_string(count) + std::string(what) + " stay scalar: as one vector they would cost " +
               std::to_string(cost) + " instructions, and save " + std::to_string(savings);
      });
    }
    return cost < savings;
  }

  void joinStores(std::span<const ValueId> stores) {
    std::vector<PlacedStore> placed;
    std::vector<Place> places;
    IntegerMap<uint32_t> families;
    for (const ValueId store : stores) {
      places.push_back(tree_.placeOf(store));
      uint64_t hash = typeOf(leftOf(store)).index;
      for (const uint32_t part : places.back().key) {
        hash = mixHash(hash, part);
      }
      uint32_t& family = families[hash];
      const bool isKin = family != 0 && places[family - 1].sharesKey(places.back()) &&
                         typeOf(leftOf(stores[family - 1])) == typeOf(leftOf(store));
      family = isKin ? family : places.size();
      placed.push_back({store, family, places.back().offset});
    }
    const auto rank = [](const PlacedStore& entry) {
      return std::tuple(entry.family, entry.offset, entry.store.index);
    };
    sortStably(placed, [&](const PlacedStore& left, const PlacedStore& right) { return rank(left) < rank(right); });
    for (uint32_t first = 0; first + 1 < placed.size();) {
      const ValueId value = leftOf(placed[first].store);
      Scalars run{placed[first].store};
      while (first + run.size() < placed.size() && run.size() < mostLanes(value) &&
             placed[first + run.size()].family == placed[first].family &&
             placed[first + run.size()].offset == placed[first].offset + (run.size() * widthOf(value) / 8)) {
        run.push_back(placed[first + run.size()].store);
      }
      // Less than a word is better kept in a general register.
      const uint32_t fewest = std::max(64 / widthOf(value), 2U);
      uint32_t count = std::bit_floor(run.size());
      while (count >= fewest && !joinRun({run.data(), count})) {
        count /= 2;
      }
      first += count >= fewest ? count : 1;
    }
  }

  bool joinRun(std::span<const ValueId> stores) {
    tree_.startBlock(blockOf(stores[0]));
    Scalars values;
    for (const ValueId store : stores) {
      values.push_back(leftOf(store));
    }
    if (!tree_.grow(values, stores)) {
      return false;
    }
    const ValueId last = *std::ranges::max_element(stores, {}, [&](ValueId store) { return tree_.positionOf(store); });
    const auto build = [&](VectorBuilder builder) {
      const ValueId vector = tree_.build(builder, last);
      builder.setOrigins(stores);
      builder.store(vector, pointerOf(stores[0]), function_[stores[0]].alignment());
      return builder.cost;
    };
    if (!pays(build(makeBuilder(true)), tree_.countSavings(stores), last, stores.size(), " neighbouring stores")) {
      return false;
    }
    ValueId blocked;
    if (const ValueId obstacle = tree_.findObstacle(last, blocked)) {
      context_.remarks().declined(lineOf(last), [&] {
        return "the " + std::to_string(stores.size()) +
               " neighbouring stores stay scalar: " + accessInWords(function_, blocked) + " cannot wait until after " +
               accessInWords(function_, obstacle) +
               (isAccess(obstacle) ? ", which may touch the same bytes; make the pointers `restrict`" : "");
      });
      return false;
    }
    context_.remarks().applied(lineOf(last), [&] {
      return "the " + std::to_string(stores.size()) + " neighbouring stores that start with " +
             accessInWords(function_, stores[0]) + " are now one, of a vector that is computed as a whole";
    });
    build(makeBuilder(false));
    for (const ValueId store : stores) {
      const SmallVector<ValueId, 8> sources = function_.copyOperands(store);
      function_.erase(store);
      eraseIfDead(sources[0]);
      eraseIfDead(sources[1]);
    }
    return changed_ = true;
  }

  const ReductionKind* reductionAt(ValueId value) const {
    const ReductionKind* kind = reductionOf(opcode(value), function_.intrinsic(value));
    return kind != nullptr && (flagsOf(value) & kind->neededFlags) == kind->neededFlags ? kind : nullptr;
  }

  // Whether the value is only a step on the way to its user.
  bool continuesInto(ValueId value, ValueId user) const {
    return opcode(value) == opcode(user) && blockOf(value) == blockOf(user) && function_.hasOneUse(value) &&
           reductionAt(value) != nullptr && reductionAt(value) == reductionAt(user);
  }

  bool isReductionRoot(ValueId value) const {
    const bool isExtreme =
        isOfFamily(function_.intrinsic(value), IntrinsicFamily::Extreme, IntrinsicFamily::FloatExtreme);
    if (!isCommutative(opcode(value)) && !isExtreme) {
      return false;
    }
    const uint32_t first = isExtreme ? 1 : 0;
    return (continuesInto(operand(value, first), value) || continuesInto(operand(value, first + 1), value)) &&
           costs_.holds(typeOf(value)) &&
           (!function_.hasUses(value) || !continuesInto(value, function_.firstUser(value)));
  }

  void joinTerms(ValueId root) {
    Scalars steps{root};
    Scalars terms;
    uint32_t flags = kFastMathFlags;
    for (uint32_t next = 0; next < steps.size(); ++next) {
      flags &= flagsOf(steps[next]);
      for (const ValueId source : laneOperands(function_, steps[next])) {
        (steps.size() < kMostTerms && continuesInto(source, steps[next]) ? steps : terms).push_back(source);
      }
    }
    // The terms of the commonest kind go into the vector.
    const auto countLike = [&](ValueId term) {
      return std::ranges::count_if(terms, [&](ValueId other) { return opcode(other) == opcode(term); });
    };
    if (terms.size() < kFewestTerms) {
      return;
    }
    const Opcode commonest = opcode(*std::ranges::max_element(terms, {}, countLike));
    std::vector<std::pair<int64_t, uint32_t>> order;
    for (uint32_t index = 0; index < terms.size(); ++index) {
      if (opcode(terms[index]) == commonest) {
        order.emplace_back(tree_.rankOf(terms[index]), index);
      }
    }
    sortStably(order);
    for (size_t count = std::bit_floor(order.size()); count >= kFewestTerms; count /= 2) {
      Scalars lanes;
      Scalars others = terms;
      for (const auto& [rank, index] : std::span(order).first(count)) {
        lanes.push_back(terms[index]);
        others.erase(others.find(terms[index]));
      }
      if (joinLanes(steps, lanes, others, flags)) {
        return;
      }
    }
  }

  bool joinLanes(const Scalars& steps, const Scalars& lanes, const Scalars& others, uint32_t flags) {
    const ValueId root = steps[0];
    tree_.startBlock(blockOf(root));
    if (!tree_.grow(lanes, {})) {
      return false;
    }
    const Intrinsic reduction = reductionAt(root)->reduction;
    ValueId result;
    const auto build = [&](VectorBuilder builder) {
      const ValueId vector = tree_.build(builder, root);
      builder.setOrigins(steps);
      result = builder.reduce(reduction, vector, flags);
      for (const ValueId other : others) {
        result = builder.apply(VectorBuilder::stepOf(reduction, flags), {result, other});
      }
      return builder.cost;
    };
    if (!pays(build(makeBuilder(true)), tree_.countSavings(steps), root, lanes.size(), " terms")) {
      return false;
    }
    applied(lineOf(root), "# terms of {} are now computed as one vector, whose lanes are then joined", root,
            lanes.size());
    build(makeBuilder(false));
    function_[result].name = function_[root].name;
    function_.replaceAllUses(root, result);
    eraseIfDead(root);
    return changed_ = true;
  }

  const MachineDescription& machine_;
  VectorCosts costs_;
  ScalarTree tree_;
  bool changed_ = false;
};

}  // namespace
}  // namespace vectorize

bool vectorizeStraightCode(Function& function, PassContext& context) {
  const MachineDescription& machine = *context.machine;
  return machine.legalVectorElements != 0 && machine.copiesWithVectors &&
         vectorize::StraightVectorizer(function, context).run();
}

}  // namespace passlens
