// Where a loop loads from a fixed address that its stores might hit, checks in front of it whether they will. If not,
// a copy of the loop runs, from which the loads are hoisted.
#include "core/analysis/dependence.h"
#include "core/analysis/value_words.h"
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class LoopVersioner : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

  bool run() {
    // Only a loop that tests at its bottom is sure to run its loads.
    const bool rotated = rotateLoops(function_, context_);
    return LoopEditor::run() || rotated;
  }

 private:
  static constexpr uint32_t kThreshold = 100;
  static constexpr size_t kMostChecks = 12;

  std::string_view refusal() const override { return "not versioned"; }

  // Distances wrap as addresses do, so this is right wherever the two lie.
  ValueId emitMisses(const Sweep& store, const Sweep& load, const Polynomial& stays) {
    const auto number = [&](int64_t value) { return Polynomial::number(stays.width(), value); };
    const Polynomial travel = stays * number(std::abs(store.stride));
    const Polynomial lowest = store.stride < 0 ? store.first - travel : store.first;
    const ValueId distance = emitInteger(load.first + number(load.size - 1) - lowest);
    const ValueId extent = emitInteger(travel + number(store.size + load.size - 1));
    return inPreheader().compare(Predicate::Uge, distance, extent);
  }

  bool visitLoop() override {
    const std::optional<uint32_t> forced = context_.parameter("threshold");
    const uint32_t size = countInstructions(blocks_);
    if (!forced && (hint("llvm.loop.licm_versioning.disable") || hint("llvm.loop.disable_nonforced"))) {
      return refuse("a hint forbids it");
    }
    if (size > forced.value_or(kThreshold)) {
      return refuse("it has # instructions", {}, size);
    }
    alias_.forgetLocations();
    Dependences dependences(function_, *recurrences_, alias_);
    std::vector<ValueId> writers;
    for (const BlockId block : blocks_) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (mayWriteMemory(function_, instruction)) {
          writers.push_back(instruction);
        }
      }
    }
    std::vector<Sweep> loads;
    std::vector<std::pair<Sweep, Sweep>> checks;
    for (const ValueId instruction : function_.instructions(header_)) {
      if (mayNotReachNext(function_, instruction)) {
        break;
      }
      const std::optional<Sweep> load = is(instruction, Opcode::Load) ? dependences.sweepOf(instruction) : std::nullopt;
      if (!load || load->stride != 0) {
        continue;
      }
      const size_t before = checks.size();
      bool isPossible = true;
      for (const ValueId writer : writers) {
        const Dependence::Kind kind =
            isPossible ? dependences.between(instruction, writer).kind : Dependence::Kind::Never;
        if (kind == Dependence::Kind::Never) {
          continue;
        }
        isPossible = kind == Dependence::Kind::UnlessApart && checks.size() < kMostChecks;
        if (isPossible) {
          checks.emplace_back(*dependences.sweepOf(writer), *load);
        }
      }
      if (isPossible && checks.size() > before) {
        loads.push_back(*load);
      } else {
        checks.resize(before);
      }
    }
    if (loads.empty()) {
      return refuse("no overlap check would let a load be hoisted");
    }
    const std::optional<ExitTest> test = recurrences_->findExitTest();
    if (!test || !test->isCertain() || layout_.indexBits() != layout_.pointerBits() || layout_.pointerBits() < 32 ||
        layout_.pointerBits() > 64) {
      return refuse("its trip count is not known");
    }
    if (!mayCopy(blocks_) || !mayGrow(size, forced.has_value())) {
      return false;
    }

    // The loop may never have used its bound or a store's address, so each may be poison.
    ValueId stays = emitInteger(emitStayCount(*test).stays);
    Builder builder = inPreheader();
    stays = frozen(builder, stays);
    int64_t longestStride = 1;
    for (const auto& [store, load] : checks) {
      longestStride = std::max(longestStride, std::abs(store.stride));
    }
    // A count so great that the lengths would overflow takes the slow copy.
    const uint64_t mostStays =
        std::min(lowMask(layout_.pointerBits() - 1) / static_cast<uint64_t>(longestStride), lowMask(widthOf(stays)));
    ValueId isSafe = builder.compare(Predicate::Ule, stays, numberLike(stays, mostStays));
    for (const auto& [store, load] : checks) {
      const ValueId misses = emitMisses(store, load, Polynomial(layout_.pointerBits(), {stays}));
      isSafe = builder.binary(Opcode::And, isSafe, frozen(builder, misses));
      context_.remarks().applied(lineOf(header_), [&, store = store.access, load = load.access] {
        return "made a copy of the loop for when " + accessInWords(function_, store) + " misses " +
               accessInWords(function_, load) + ", which is hoisted from it";
      });
    }
    SmallVector<ValueId> pointers;
    for (const Sweep& load : loads) {
      pointers.push_back(emit(load.first, kPointer));
    }
    const BlockId entrance = addDetour(preheader_, isSafe, ".fast");
    cloner_->clone({.region = blocks_, .entering = {{entrance, header_}}, .suffix = ".fast"});
    for (uint32_t index = 0; index < loads.size(); ++index) {
      const ValueId copy = cloner_->valueIn(1, loads[index].access);
      function_.setOperand(copy, 0, pointers[index]);
      function_.move(copy, function_.before(terminator(entrance)));
    }
    return true;
  }

  AliasAnalysis alias_{function_};
};

}  // namespace

bool versionLoops(Function& function, PassContext& context) {
  return LoopVersioner(function, context).run();
}

}  // namespace passlens
