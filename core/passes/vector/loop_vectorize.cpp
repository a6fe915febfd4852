// Puts a loop that runs several trips at once in front of an innermost loop, which stays for the trips that are left
// over, and for when a check finds that the arrays overlap. Each number of lanes is built as a trial, and the one that
// costs least for each scalar trip is taken.
#include <algorithm>

#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/passes/vector/loop_planner.h"
#include "core/passes/vector/loop_skeleton.h"

namespace passlens {
namespace vectorize {
namespace {

class LoopVectorizer : public LoopSkeleton {
 public:
  using LoopSkeleton::LoopSkeleton;

 private:
  static constexpr uint32_t kMostLanes = 64;
  static constexpr uint32_t kMostParts = 8;
  static constexpr uint32_t kMostChecks = 12;
  // What a loop's test and branch cost, in halves.
  static constexpr uint32_t kLoopHalves = 4;
  // A load waits for the stores whose parts it reads.
  static constexpr uint32_t kForwardingCost = 12;

  struct Trial {
    uint32_t lanes = 0;
    uint32_t cost = 0;
    ValueId dearest;

    bool beats(const Trial& other) const { return other.lanes == 0 || cost * other.lanes < other.cost * lanes; }
  };

  std::string_view refusal() const override { return "not vectorized"; }
  const MachineDescription& machine() const { return *context_.machine; }

  // From the pass's parameter or the loop's hint, as a power of two; or 0.
  uint32_t requested(std::string_view parameter, std::string_view hintName, uint32_t most) const {
    const std::optional<uint32_t> given = context_.parameter(parameter);
    return std::bit_floor(static_cast<uint32_t>(std::min<uint64_t>(given ? *given : hint(hintName).value_or(0), most)));
  }

  // In halves, since a block that may be skipped counts half.
  uint32_t scalarHalves() const {
    uint32_t halves = 0;
    for (const BlockId block : plan_.blocks) {
      for (const ValueId instruction : function_.instructions(block)) {
        halves += scalarCost(function_, instruction) * (plan_.isConditional.lookup(block.index) ? 1 : 2);
      }
    }
    return halves;
  }

  Trial attempt(uint32_t lanes) {
    Widener widener(function_, machine(), plan_, {lanes});
    std::vector<ValueId> values = startValues();
    widener.run(values);
    const auto stalls = [&](uint32_t distance) { return distance % lanes != 0 && distance < 8 * lanes; };
    const bool waits = std::ranges::any_of(plan_.forwardedDistances, stalls);
    return {lanes, widener.cost() + (waits ? kForwardingCost : 0), widener.dearest()};
  }

  // More trips at once than the loop has would never run.
  uint64_t mostTrips() const {
    const uint64_t available = plan_.constantStays ? *plan_.constantStays + 1 : kMostStays;
    const uint64_t counted = lowMask(std::min(plan_.exits[0].first.width(), 32U));
    return std::min({plan_.mostTrips, available - std::min<uint64_t>(available, plan_.sparedTrips), counted});
  }

  // From the lanes that fill a register with the widest elements to those that do so with the narrowest.
  Trial chooseLanes() {
    uint32_t narrowest = 64;
    uint32_t widest = 8;
    for (const Node& node : plan_.nodes) {
      if (!isBlockValue(node.value) && (isAccess(node.value) || plan_.carriedOf(node.value) != nullptr)) {
        const uint32_t bits = std::max(widthOf(accessedValue(node.value)), 8U);
        narrowest = std::min(narrowest, bits);
        widest = std::max(widest, bits);
      }
    }
    const auto most =
        static_cast<uint32_t>(std::bit_floor(std::min<uint64_t>(machine().vectorBits / narrowest, mostTrips())));
    Trial best;
    for (uint32_t lanes = std::max(std::min(machine().vectorBits / widest, most), 2U); lanes <= most; lanes *= 2) {
      const Trial trial = attempt(lanes);
      best = trial.beats(best) ? trial : best;
    }
    for (const uint32_t distance : plan_.forwardedDistances) {
      const uint32_t lanes = 1U << std::countr_zero(distance);
      const Trial trial = lanes >= 2 && lanes < most ? attempt(lanes) : best;
      best = trial.beats(best) ? trial : best;
    }
    return best;
  }

  // A short body is repeated to spread the loop's own cost, and a reduction so that it need not wait for itself.
  uint32_t chooseParts(const Trial& trial) const {
    constexpr uint32_t kShortBody = 24;
    constexpr uint32_t kMostAccumulators = 8;
    const VectorCosts costs(types_, machine());
    uint32_t accumulators = 0;
    bool waitsLong = false;
    for (const Carried& carried : plan_.carried) {
      accumulators += costs.registers(types_.vector(typeOf(carried.phi), trial.lanes));
      waitsLong |= carried.kind == Carried::Kind::Reduction &&
                   (TypeStore::isFloat(typeOf(carried.phi)) || carried.reduction == Intrinsic::ReduceMul);
    }
    const auto isScattered = [](const Access& access) { return access.form == Access::Form::Scattered; };
    if (isForSize() || !plan_.forwardedDistances.empty() || std::ranges::any_of(plan_.accesses, isScattered)) {
      return 1;
    }
    uint32_t parts = 1;
    while (parts < (waitsLong ? 4 : machine().costs.interleaving) && 2 * parts * accumulators <= kMostAccumulators &&
           2 * parts * trial.cost <= (waitsLong ? 2 : 1) * kShortBody) {
      parts *= 2;
    }
    return parts;
  }

  // Lanes from several trips would then be taken apart only to be put together again.
  bool isVectorInEachTrip() const {
    const auto isWhole = [&](const Access& access) {
      if (access.form != Access::Form::Grouped) {
        return false;
      }
      const Group& group = plan_.groups[access.group];
      const auto isAlike = [&](ValueId member) {
        return member && opcode(accessedValue(member)) == opcode(accessedValue(access.instruction));
      };
      return std::has_single_bit(group.members.size()) && 8 * access.size * group.members.size() >= kNarrowVectorBits &&
             std::ranges::all_of(group.members, isAlike);
    };
    return plan_.carried.empty() && plan_.blocks.size() == 1 && std::ranges::all_of(plan_.accesses, isWhole);
  }

  bool isWanted(bool isForced) const {
    if (!isInnermost()) {
      return refuse("it holds another loop, and only innermost loops are");
    }
    if (hint("llvm.loop.isvectorized").value_or(0) != 0) {
      return false;
    }
    const std::optional<uint64_t> enabled = hint("llvm.loop.vectorize.enable");
    if (context_.parameter("width")) {
      return *context_.parameter("width") > 1 || refuse("one lane is asked for");
    }
    if (enabled == 0 || hint("llvm.loop.vectorize.width") == 1 || (!isForced && hint("llvm.loop.disable_nonforced"))) {
      return refuse("a hint forbids it");
    }
    if (machine().legalVectorElements == 0) {
      return refuse(module_.triple.empty() ? "the IR names no machine; choose one with --target"
                                           : "the processor has no vector registers");
    }
    return (!machine().needsAlignment && !function_.hasAttribute("noimplicitfloat")) ||
           refuse("the function must keep to aligned accesses, or out of vector registers");
  }

  bool visitLoop() override {
    const uint32_t forcedLanes = requested("width", "llvm.loop.vectorize.width", kMostLanes);
    const bool isForced = forcedLanes > 1 || hint("llvm.loop.vectorize.enable").value_or(0) != 0;
    if (!isWanted(isForced)) {
      return false;
    }
    plan_ = {};
    alias_.forgetLocations();
    LoopPlanner planner(function_, *recurrences_, alias_, plan_);
    if (!planner.run(blocks_, hintOperands("llvm.loop.parallel_accesses"))) {
      return refuseWith([&] { return planner.obstacle().inWords(function_); });
    }
    if (plan_.nodes.empty() || mostTrips() < 2) {
      return refuse(plan_.nodes.empty() ? "it stores and gathers nothing" : "it has too few trips");
    }
    const uint32_t checks = countChecks();
    if (checks > kMostChecks && !isForced) {
      return refuse("it would need # checks for overlap; make the pointers `restrict`", {}, checks);
    }
    if (!isForced && checks == 0 && isVectorInEachTrip()) {
      return refuse("each trip does like work on a vector's worth of neighbours, which is left to slp-vectorizer");
    }
    narrowValues(function_, machine(), plan_);
    const Trial best =
        forcedLanes > 1 ? attempt(std::bit_floor(std::min<uint64_t>(forcedLanes, mostTrips()))) : chooseLanes();
    // The loop's own cost is no reason to vectorize it.
    const uint32_t halves = scalarHalves() - std::min(scalarHalves(), kLoopHalves);
    if (!isForced && 2 * best.cost >= halves * best.lanes) {
      return refuseWith([&] {
        return std::to_string(best.lanes) + " trips at once would cost " + std::to_string(best.cost) +
               " instructions, against " + std::to_string(halves * best.lanes / 2) + " now; the most goes to " +
               accessInWords(function_, best.dearest);
      });
    }
    const uint32_t forcedParts = requested("interleave", "llvm.loop.interleave.count", kMostParts);
    Shape main{best.lanes, forcedParts != 0 ? forcedParts : chooseParts(best)};
    const auto leftOver = [&] { return (*plan_.constantStays + 1 - plan_.sparedTrips) % main.trips(); };
    const bool isCounted = plan_.constantStays && plan_.exits.size() == 1;
    while (main.parts > 1 &&
           (main.trips() > mostTrips() || (forcedParts == 0 && isCounted && leftOver() * 8 > *plan_.constantStays))) {
      main.parts /= 2;
    }
    if (isForSize() && !isForced && (checks != 0 || !isCounted || leftOver() != 0 || plan_.sparedTrips != 0)) {
      return refuse("the function is to be small, and the scalar loop would have to stay too");
    }
    SmallVector<Shape, 2> shapes{main};
    // So many trips would be left to the scalar loop that a narrower vector loop goes between.
    constexpr uint32_t kLongStep = 32;
    const uint32_t fewer = std::min(main.lanes, main.trips() / 4);
    if (main.trips() >= kLongStep && !isForSize() && (!isCounted || leftOver() >= fewer) &&
        2 * attempt(fewer).cost < halves * fewer) {
      shapes.push_back({fewer});
    }
    if (!mayGrow(uint64_t{plan_.nodes.size()} * (main.parts + shapes.size()), true)) {
      return false;
    }
    context_.remarks().applied(lineOf(header_), [&] { return describe(shapes, checks); });
    build(shapes);
    return true;
  }

  std::string describe(std::span<const Shape> shapes, uint32_t checks) const {
    const auto counted = [](uint32_t count, std::string_view noun) {
      return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
    };
    std::string text = "vectorized the loop at " + nameInWords(function_, asValue(header_)) + ": " +
                       std::to_string(shapes[0].trips()) + " trips at once, as " + counted(shapes[0].parts, "vector") +
                       " of " + counted(shapes[0].lanes, "lane");
    if (shapes.size() > 1) {
      text += ", and then " + std::to_string(shapes[1].lanes) + " at once";
    }
    for (const Carried& carried : plan_.carried) {
      if (carried.kind != Carried::Kind::Previous) {
        text += "; each lane has its own " + nameInWords(function_, carried.phi) + " until the end";
      }
    }
    if (!plan_.meetings.empty()) {
      const Meeting& meeting = plan_.meetings[0];
      text += "; after " + counted(checks, "check") + " at run time, " + (checks == 1 ? "that " : "such as that ") +
              accessInWords(function_, plan_.accesses[meeting.second].instruction) + " misses " +
              accessInWords(function_, plan_.accesses[meeting.first].instruction);
    }
    return text;
  }

  AliasAnalysis alias_{function_};
};

}  // namespace
}  // namespace vectorize

bool vectorizeLoops(Function& function, PassContext& context) {
  return vectorize::LoopVectorizer(function, context).run();
}

}  // namespace passlens
