// A load of what the trip before has stored takes that value from a phi, and so need not wait for memory. Only the
// first trip's load is left, in front of the loop.
#include <algorithm>

#include "core/analysis/dependence.h"
#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class LoopLoadEliminator : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  static constexpr uint32_t kMostWriters = 8;

  std::string_view refusal() const override { return "no load is forwarded"; }

  // Each trip that goes on to another runs it.
  bool isSureStore(ValueId writer) const {
    return is(writer, Opcode::Store) && (blockOf(writer) == header_ || blockOf(writer) == latch_);
  }

  // The store whose value the load reads a trip later, with no other write to it in between; or no id.
  ValueId findSource(Dependences& dependences, ValueId load, std::span<const ValueId> writers) {
    const auto mayFeed = [&](ValueId writer) {
      return isSureStore(writer) && typeOf(leftOf(writer)) == typeOf(load) &&
             alias_.keptLocationOf(writer).object == alias_.locationOf(load).object;
    };
    const std::optional<Sweep> read = std::ranges::any_of(writers, mayFeed) ? dependences.sweepOf(load) : std::nullopt;
    if (!read || std::abs(read->stride) < read->size) {
      return {};
    }
    const auto source = std::ranges::find_if(writers, [&](ValueId writer) {
      const std::optional<Sweep> written = mayFeed(writer) ? dependences.sweepOf(writer) : std::nullopt;
      return written && written->stride == read->stride &&
             (written->first - read->first).smallConstant(32) == read->stride;
    });
    for (const ValueId writer : source != writers.end() ? writers : std::span<const ValueId>()) {
      const Dependence other =
          writer != *source ? dependences.between(load, writer) : Dependence{Dependence::Kind::Never};
      const bool isFar = other.kind == Dependence::Kind::AtDistance && (other.least > 0 || other.most < -1);
      if (other.kind != Dependence::Kind::Never && !isFar) {
        refuseWith([&] { return accessInWords(function_, load) + " " + dependences.inWords(other, writer); });
        return {};
      }
    }
    return source != writers.end() ? *source : ValueId();
  }

  bool visitLoop() override {
    if (!isInnermost() || hint("llvm.loop.isvectorized")) {
      return false;
    }
    SmallVector<ValueId, kMostWriters> writers;
    for (const BlockId block : blocks_) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (!isPure(opcode(instruction)) && mayWriteMemory(function_, instruction)) {
          writers.push_back(instruction);
        }
      }
    }
    if (writers.size() > kMostWriters ||
        std::ranges::none_of(writers, [&](ValueId writer) { return isSureStore(writer); })) {
      return false;
    }
    std::optional<Dependences> dependences;
    bool changed = false;
    for (const ValueId load : function_.instructions(header_)) {
      if (!isPure(opcode(load)) && mayNotReachNext(function_, load)) {
        break;
      }
      if (!is(load, Opcode::Load)) {
        continue;
      }
      if (!dependences) {
        dependences.emplace(function_, *recurrences_, alias_);
      }
      if (const ValueId store = findSource(*dependences, load, writers)) {
        forward(load, store, emit(dependences->sweepOf(load)->first, kPointer));
        changed = true;
      }
    }
    return changed;
  }

  void forward(ValueId load, ValueId store, ValueId firstAddress) {
    context_.remarks().applied(lineOf(load), [&] {
      return accessInWords(function_, load) + " takes its value from " + accessInWords(function_, store) +
             " of the trip before";
    });
    Builder builder(function_, load);
    const ValueId phi = builder.phi(header_, typeOf(load));
    builder.setPosition(function_.before(terminator(preheader_)));
    function_[phi].name = function_[load].name;
    function_.addIncoming(phi, builder.load(typeOf(load), firstAddress, function_[load].alignment()), preheader_);
    function_.addIncoming(phi, leftOf(store), latch_);
    function_.replaceAndErase(load, phi);
  }

  AliasAnalysis alias_{function_};
};

}  // namespace

bool forwardStoresAcrossTrips(Function& function, PassContext& context) {
  return LoopLoadEliminator(function, context).run();
}

}  // namespace passlens
