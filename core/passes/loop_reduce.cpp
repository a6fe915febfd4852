// Gives a product of a counter, or an address that scales one by more than an addressing mode can, a counter of its
// own.
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class StrengthReducer : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  std::string_view refusal() const override { return "no multiplication is replaced"; }

  bool isCostly(ValueId user, ValueId phi) const {
    // In a block that may be skipped, a product can be cheaper than a sum in every iteration.
    if (nest_->loopOf(blockOf(user)) != loop_ || (blockOf(user) != header_ && blockOf(user) != latch_)) {
      return false;
    }
    if (is(user, Opcode::Mul)) {
      return isInvariant(operand(user, leftOf(user) == phi ? 1 : 0));
    }
    if (!is(user, Opcode::GetElementPtr) || function_.operandCount(user) != 2 || typeOf(user) != kPointer ||
        !isInvariant(leftOf(user)) || widthOf(phi) != layout_.indexBits()) {
      return false;
    }
    const TypeId element = function_[user].sourceType();
    return layout_.hasFixedSize(element) &&
           (layout_.allocationSize(element) > 8 || !std::has_single_bit(layout_.allocationSize(element)));
  }

  bool visitLoop() override {
    // Each takes a register throughout the loop.
    constexpr size_t kMostNewCounters = 4;
    std::vector<std::pair<ValueId, Counter>> products;
    for (const ValueId phi : function_.phis(header_)) {
      if (const std::optional<Counter> counter = findCounter(phi)) {
        for (const ValueId user : function_.users(phi)) {
          if (isCostly(user, phi)) {
            products.emplace_back(user, *counter);
          }
        }
      }
    }
    if (products.size() > kMostNewCounters) {
      return refuse("# more counters would take too many registers", {}, products.size());
    }
    for (const auto& [product, counter] : products) {
      applied(lineOf(product), "{} is now a counter of its own", product);
      const auto withCounterAt = [&](ValueId value, Position position) {
        const ValueId copy = function_.clone(product, position);
        function_[copy].flags = 0;
        function_.setOperand(copy, leftOf(product) == counter.phi ? 0 : 1, value);
        return copy;
      };
      const Position before = function_.before(terminator(preheader_));
      const ValueId step = constants_.signedInteger(typeOf(counter.phi), counter.step);
      Builder builder(function_, terminator(latch_));
      const ValueId phi = builder.phi(header_, typeOf(product));
      function_[phi].name = function_[product].name;
      function_.addIncoming(phi, folded(withCounterAt(counter.start, before)), preheader_);
      const auto scale =
          is(product, Opcode::Mul) ? 0 : static_cast<int64_t>(layout_.allocationSize(function_[product].sourceType()));
      function_.addIncoming(phi,
                            is(product, Opcode::Mul)
                                ? builder.binary(Opcode::Add, phi, folded(withCounterAt(step, before)))
                                : builder.offsetPointer(phi, wrappingMultiply(scale, counter.step)),
                            latch_);
      function_.replaceAndErase(product, phi);
    }
    return !products.empty();
  }
};

}  // namespace

bool reduceStrength(Function& function, PassContext& context) {
  return StrengthReducer(function, context).run();
}

}  // namespace passlens
