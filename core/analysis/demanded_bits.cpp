#include "core/analysis/demanded_bits.h"

#include "core/analysis/function_view.h"

namespace passlens {
namespace {

constexpr uint64_t kAll = ~uint64_t{0};

class DemandFinder : FunctionView {
 public:
  using FunctionView::FunctionView;

  // Demand only grows, and has 64 bits to grow by.
  IdVector<ValueId, uint64_t> run() {
    demanded_.assign(function_.valueLimit());
    for (const BlockId block : function_.blocks()) {
      for (const ValueId value : function_.instructions(block)) {
        if (!passesBits(value)) {
          demand(value, kAll);
        }
      }
    }
    while (!pending_.empty()) {
      const ValueId user = pending_.back();
      pending_.pop_back();
      const bool isTransparent = passesBits(user);
      for (uint32_t index = 0; index < function_.operandCount(user); ++index) {
        demand(operand(user, index), isTransparent ? ofOperand(user, index, demanded_[user]) : kAll);
      }
    }
    return std::move(demanded_);
  }

 private:
  bool passesBits(ValueId value) const {
    const Opcode kind = opcode(value);
    return (isWrappingArithmetic(kind) || isBitwise(kind) || isShift(kind) || isIntegerResize(kind) ||
            kind == Opcode::Select || kind == Opcode::Phi) &&
           isSmallInteger(typeOf(value));
  }

  void demand(ValueId value, uint64_t bits) {
    if (!isLocal(value) || demanded_[value] == kAll) {
      return;
    }
    bits = isSmallInteger(typeOf(value)) ? bits & lowMask(widthOf(value)) : kAll;
    if ((bits & ~demanded_[value]) != 0) {
      demanded_[value] |= bits;
      pending_.push_back(value);
    }
  }

  uint64_t ofOperand(ValueId user, uint32_t index, uint64_t bits) const {
    const Opcode kind = opcode(user);
    const uint32_t width = widthOf(user);
    // A carry goes only upward.
    const uint64_t upToHighest = lowMask(static_cast<uint32_t>(std::bit_width(bits)));
    if (isShift(kind)) {
      if (index == 1 || !isNumber(rightOf(user)) || number(rightOf(user)) >= width) {
        return index == 0 && kind == Opcode::Shl ? upToHighest : kAll;
      }
      const uint64_t count = number(rightOf(user));
      const bool needsSign = kind == Opcode::AShr && (bits >> (width - 1 - count)) != 0;
      return kind == Opcode::Shl ? bits >> count : (bits << count) | (uint64_t{needsSign} << (width - 1));
    }
    if ((kind == Opcode::And || kind == Opcode::Or) && isNumber(operand(user, 1 - index))) {
      return bits & (kind == Opcode::And ? number(operand(user, 1 - index)) : ~number(operand(user, 1 - index)));
    }
    if (kind == Opcode::SExt) {
      const uint32_t sign = widthOf(leftOf(user)) - 1;
      return bits | (uint64_t{(bits >> sign) != 0} << sign);
    }
    return isWrappingArithmetic(kind) ? upToHighest : kind == Opcode::Select && index == 0 ? kAll : bits;
  }

  IdVector<ValueId, uint64_t> demanded_;
  std::vector<ValueId> pending_;
};

}  // namespace

IdVector<ValueId, uint64_t> findDemandedBits(Function& function) {
  return DemandFinder(function).run();
}

}  // namespace passlens
