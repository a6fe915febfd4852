// C computes with bytes and shorts as ints, which would quarter the lanes of a register. An operation can be narrower
// if only its low bits are needed, or if its value fits fewer. It is never narrower than what it is computed from,
// since each source would then need a truncation of its own.
#include <algorithm>

#include "core/analysis/value_facts.h"
#include "core/passes/vector/costs.h"
#include "core/passes/vector/loop_plan.h"

namespace passlens::vectorize {
namespace {

uint32_t laneWidthFor(uint32_t bits) {
  return std::max(std::bit_ceil(bits), 8U);
}

class Narrower : FunctionView {
 public:
  Narrower(Function& function, const MachineDescription& machine, LoopPlan& plan)
      : FunctionView(function), costs_(types_, machine), plan_(plan), facts_(function) {}

  void run() {
    for (const Node& node : plan_.nodes) {
      floors_[node.value.index] = isBlockValue(node.value) ? 0 : floorOf(node);
    }
    for (const Carried& carried : plan_.carried) {
      demand(carried.next, kAllBits);
    }
    for (const Result& result : plan_.results) {
      demand(result.value, result.linear || plan_.sparedTrips != 0 ? 0 : kAllBits);
    }
    for (size_t index = plan_.nodes.size(); index-- > 0;) {
      Node& node = plan_.nodes[index];
      const uint32_t needed = isBlockValue(node.value) ? kAllBits : narrow(node);
      for (const ValueId source : node.sources) {
        const bool isArm = !isBlockValue(node.value) && (!isChoice(node.value) || isArmOf(node.value, source));
        demand(source, isArm ? needed : kAllBits);
      }
    }
  }

 private:
  static constexpr uint32_t kAllBits = 64;

  // The bits that hold some values, as numbers of the one kind and of the other.
  struct Fit {
    uint32_t asUnsigned = 0;
    uint32_t asSigned = 0;
  };

  bool isWhole(ValueId value) const { return types_.isInteger(typeOf(value)) && widthOf(value) >= 8; }
  bool isChoice(ValueId value) const { return is(value, Opcode::Phi) || is(value, Opcode::Select); }
  // A switch's value is a source of a phi too.
  bool isArmOf(ValueId choice, ValueId source) const {
    for (uint32_t index = 0; is(choice, Opcode::Phi) && index < function_.incomingCount(choice); ++index) {
      const ValueId branch = terminator(function_.incomingBlock(choice, index));
      if (is(branch, Opcode::Switch) && leftOf(branch) == source) {
        return false;
      }
    }
    return !isBlockValue(source) && typeOf(source) == typeOf(choice);
  }

  void demand(ValueId value, uint32_t bits) {
    uint32_t& known = demands_[value.index];
    known = std::max(known, bits);
  }

  // 0 for what can be made at any width.
  uint32_t floorOf(const Node& node) const {
    const ValueId value = node.value;
    const bool isSource = isAccess(value) || isFloatCast(opcode(value)) || is(value, Opcode::Bitcast) ||
                          plan_.carriedOf(value) != nullptr;
    uint32_t floor = 0;
    for (const ValueId source : node.sources) {
      floor = std::max(floor, !isBlockValue(source) && isWhole(source) ? floors_.lookup(source.index) : 0);
    }
    return isSource && isWhole(value) ? widthOf(value) : isWhole(value) ? std::min(floor, widthOf(value)) : floor;
  }

  Fit fitOf(std::span<const ValueId> values) {
    Fit fit;
    for (const ValueId value : values) {
      const Facts facts = facts_.of(value);
      fit.asUnsigned = std::max(fit.asUnsigned, static_cast<uint32_t>(std::bit_width(facts.greatest)));
      fit.asSigned = std::max(fit.asSigned, facts.width + 1 - facts.signBits());
    }
    return fit;
  }

  // The least width from `bits` up at which the machine has the operation.
  uint32_t usableWidth(const Node& node, uint32_t bits, uint32_t own) const {
    const ValueId value = node.value;
    const bool isShifted = isShift(opcode(value));
    uint32_t width = laneWidthFor(std::max(
        {bits, floors_.lookup(value.index), isShifted ? static_cast<uint32_t>(number(rightOf(value))) + 1 : 0}));
    if (width == 8 &&
        (isDivision(opcode(value)) || ((isShifted || is(value, Opcode::Mul)) && !costs_.has(opcode(value), kI8)))) {
      width = 16;
    }
    return std::min(width, own);
  }

  // Takes the width at which the values are exact, if it is less than the node's. Then all its bits are needed.
  bool takeExact(Node& node, Fit fit, uint32_t own) const {
    // With no source of its own width, it comes from a counter, which has no need to be narrow.
    const uint32_t least = floors_.lookup(node.value.index) == 0 || isFloatCast(opcode(node.value)) ? 32 : 0;
    const uint32_t asSigned = usableWidth(node, std::max(fit.asSigned, least), own);
    const uint32_t asUnsigned = usableWidth(node, std::max(fit.asUnsigned, least), own);
    if (std::min(asSigned, asUnsigned) >= node.width) {
      return false;
    }
    const bool comparesSigned = asSigned == asUnsigned && is(node.value, Opcode::ICmp);
    node.width = std::min(asSigned, asUnsigned);
    node.upper = asSigned < asUnsigned || comparesSigned ? Node::Upper::Sign : Node::Upper::Zeros;
    return true;
  }

  // These give the bits that they need of the sources.
  uint32_t narrow(Node& node) {
    const ValueId value = node.value;
    const bool readsWhole = is(value, Opcode::ICmp) || is(value, Opcode::SiToFp) || is(value, Opcode::UiToFp);
    const ValueId sized = readsWhole ? leftOf(value) : value;
    node.width = widthOf(sized);
    if (isAccess(value) || !isWhole(sized) || plan_.carriedOf(value) != nullptr) {
      return kAllBits;
    }
    const uint32_t own = node.width;
    const uint32_t wanted = readsWhole ? own : std::min(demands_.lookup(value.index), own);
    const uint32_t needed = narrowInteger(node, wanted);
    node.keepsFlags = node.keepsFlags && node.width == own && needed >= own;
    return needed;
  }

  uint32_t narrowInteger(Node& node, uint32_t wanted) {
    const ValueId value = node.value;
    const Opcode kind = opcode(value);
    const uint32_t own = node.width;
    if (isIntegerResize(kind)) {
      node.width = widthOf(leftOf(value)) == 1 ? laneWidthFor(wanted) : own;
      return wanted;
    }
    const bool isShiftedBy = isShift(kind) && isNumber(rightOf(value)) && number(rightOf(value)) < own;
    if (isWrappingArithmetic(kind) || isBitwise(kind) || isChoice(value) || (isShiftedBy && kind == Opcode::Shl)) {
      node.width = usableWidth(node, wanted, own);
      const bool isCounter = plan_.inductionOf(value) != nullptr;
      const uint32_t bits = !isCounter && takeExact(node, fitOf({&value, 1}), own) ? node.width : wanted;
      return isWithNumber(value, Opcode::And) ? std::min<uint32_t>(bits, std::bit_width(number(rightOf(value)))) : bits;
    }
    if (isShiftedBy) {
      const uint32_t reach = std::min(wanted + static_cast<uint32_t>(number(rightOf(value))), own);
      node.width = usableWidth(node, reach, own);
      const Fit fit = fitOf({node.sources.data(), 1});
      // A number that is not negative is shifted as unsigned either way.
      return takeExact(node, {fit.asUnsigned, kind == Opcode::AShr ? fit.asSigned : own}, own) ? node.width : reach;
    }
    const Intrinsic intrinsic = function_.intrinsic(value);
    const bool isUnsignedDivision = (kind == Opcode::UDiv || kind == Opcode::URem) && isNumber(rightOf(value));
    if (kind == Opcode::ICmp || familyOf(intrinsic) == IntrinsicFamily::Extreme || intrinsic == Intrinsic::Abs ||
        isUnsignedDivision || kind == Opcode::SiToFp || kind == Opcode::UiToFp) {
      Fit fit = fitOf(laneOperands(function_, value));
      if (isUnsignedDivision) {
        fit.asSigned = own;
      } else if (intrinsic == Intrinsic::Abs || kind == Opcode::SiToFp) {
        fit.asUnsigned = own;
      } else if (kind == Opcode::UiToFp) {
        fit = {own, fit.asUnsigned + 1};
      }
      takeExact(node, fit, own);
      return node.width;
    }
    return kAllBits;
  }

  VectorCosts costs_;
  LoopPlan& plan_;
  ValueFacts facts_;
  IntegerMap<uint32_t> floors_;
  IntegerMap<uint32_t> demands_;
};

}  // namespace

void narrowValues(Function& function, const MachineDescription& machine, LoopPlan& plan) {
  Narrower(function, machine, plan).run();
}

}  // namespace passlens::vectorize
