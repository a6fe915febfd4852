// Where a loop loads from a fixed address that its stores might hit, checks in front of it whether they will. If not,
// a copy of the loop runs, from which the loads are hoisted.
#include "core/analysis/alias.h"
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

  // An access whose address moves by `stride` bytes in each iteration, from where it is with `counter` at its start.
  struct Sweep {
    ValueId access;
    Location location;
    std::optional<Counter> counter;
    int64_t stride = 0;
  };

  std::string_view refusal() const override { return "not versioned"; }

  std::optional<Sweep> findSweep(ValueId access, const AliasAnalysis& alias) const {
    if (!isSimpleAccess(access) || typeOf(pointerOf(access)) != kPointer) {
      return std::nullopt;
    }
    Sweep sweep{access, alias.locationOf(access)};
    const Address& address = sweep.location.address;
    if (!isInvariant(address.base)) {
      sweep.counter = findCounter(address.base);
      if (!sweep.counter) {
        return std::nullopt;
      }
      sweep.stride = sweep.counter->step;
    }
    for (const auto& [index, element] : address.indices) {
      if (isInvariant(index)) {
        continue;
      }
      const std::optional<Counter> counter = findCounter(isExtension(index) ? leftOf(index) : index);
      if (!counter || sweep.counter || layout_.allocationSize(element) > INT32_MAX) {
        return std::nullopt;
      }
      const bool staysPositive =
          counter->keepsSigned && counter->step > 0 && isNumber(counter->start) && signedNumber(counter->start) >= 0;
      if (widthOf(counter->phi) < layout_.indexBits() &&
          !(is(index, Opcode::ZExt) ? counter->keepsUnsigned || staysPositive : counter->keepsSigned)) {
        return std::nullopt;
      }
      sweep.counter = counter;
      sweep.stride = counter->step * static_cast<int64_t>(layout_.allocationSize(element));
    }
    return sweep.location.size <= INT16_MAX && fitsSigned(sweep.stride, 24) ? std::optional(sweep) : std::nullopt;
  }

  ValueId firstAddress(Builder& builder, const Sweep& sweep) const {
    const Address& address = sweep.location.address;
    ValueId pointer = isInvariant(address.base) ? address.base : sweep.counter->start;
    for (const auto& [index, element] : address.indices) {
      pointer = builder.elementPointer(
          element, pointer,
          isInvariant(index) ? index : builder.resize(sweep.counter->start, typeOf(index), is(index, Opcode::SExt)));
    }
    return builder.offsetPointer(pointer, address.offset);
  }

  // Distances wrap as addresses do, so this is right wherever the two lie.
  ValueId emitMisses(Builder& builder, const Sweep& store, const Sweep& load, ValueId stays) const {
    const TypeId type = typeOf(stays);
    const ValueId travel = builder.binary(Opcode::Mul, stays, std::abs(store.stride));
    ValueId lowest = builder.cast(Opcode::PtrToInt, firstAddress(builder, store), type);
    lowest = store.stride < 0 ? builder.binary(Opcode::Sub, lowest, travel) : lowest;
    const auto loadSize = static_cast<int64_t>(load.location.size);
    const ValueId lastByte =
        builder.binary(Opcode::Add, builder.cast(Opcode::PtrToInt, firstAddress(builder, load), type), loadSize - 1);
    const ValueId distance = builder.binary(Opcode::Sub, lastByte, lowest);
    return builder.compare(
        Predicate::Uge, distance,
        builder.binary(Opcode::Add, travel, static_cast<int64_t>(store.location.size) + loadSize - 1));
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
    AliasAnalysis alias(function_);
    std::vector<ValueId> writers;
    for (const BlockId block : blocks_) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (mayWriteMemory(function_, instruction)) {
          writers.push_back(instruction);
        }
      }
    }
    std::vector<ValueId> loads;
    std::vector<std::pair<Sweep, Sweep>> checks;
    for (const ValueId instruction : function_.instructions(header_)) {
      if (mayNotReachNext(function_, instruction)) {
        break;
      }
      const std::optional<Sweep> load = is(instruction, Opcode::Load) ? findSweep(instruction, alias) : std::nullopt;
      if (!load || load->counter) {
        continue;
      }
      const size_t before = checks.size();
      bool isPossible = true;
      for (const ValueId writer : writers) {
        if (!isPossible || !alias.mayWrite(writer, load->location)) {
          continue;
        }
        const std::optional<Sweep> store = findSweep(writer, alias);
        isPossible = store && checks.size() < kMostChecks && !store->location.distanceFrom(load->location);
        if (isPossible) {
          checks.emplace_back(*store, *load);
        }
      }
      if (isPossible && checks.size() > before) {
        loads.push_back(instruction);
      } else {
        checks.resize(before);
      }
    }
    if (loads.empty()) {
      return refuse("no overlap check would let a load be hoisted");
    }
    const std::optional<ExitTest> test = findExitTest();
    if (!test || !test->isCertain() || layout_.indexBits() != layout_.pointerBits() || layout_.pointerBits() < 32 ||
        layout_.pointerBits() > 64) {
      return refuse("its trip count is not known");
    }
    if (!mayCopy(blocks_) || !mayGrow(size, forced.has_value())) {
      return false;
    }

    // The loop may never have used its bound or a store's address, so each may be poison.
    ValueId stays = emitStayCount(*test);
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
    stays = builder.resize(stays, module_.pointerSizedInteger(), false);
    for (const auto& [store, load] : checks) {
      isSafe = builder.binary(Opcode::And, isSafe, frozen(builder, emitMisses(builder, store, load, stays)));
    }
    const BlockId entrance = addDetour(preheader_, isSafe, ".fast");
    builder.placeBefore(terminator(entrance));
    SmallVector<ValueId> pointers;
    for (const ValueId load : loads) {
      pointers.push_back(firstAddress(builder, Sweep{load, alias.locationOf(load)}));
    }
    cloner_->clone({.region = blocks_, .entering = {{entrance, header_}}, .suffix = ".fast"});
    for (uint32_t index = 0; index < loads.size(); ++index) {
      const ValueId copy = cloner_->valueIn(1, loads[index]);
      function_.setOperand(copy, 0, pointers[index]);
      function_.move(copy, function_.before(terminator(entrance)));
    }
    return report("made a copy for when the pointers do not overlap; loads hoisted from it: #", {}, loads.size());
  }
};

}  // namespace

bool versionLoops(Function& function, PassContext& context) {
  return LoopVersioner(function, context).run();
}

}  // namespace passlens
