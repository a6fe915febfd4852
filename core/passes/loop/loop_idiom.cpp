// Finds what a loop does that one operation can do before it: filling or copying consecutive bytes, counting bits, and
// looking for the end of a string.
#include <algorithm>

#include "core/analysis/conditions.h"
#include "core/analysis/dependence.h"
#include "core/analysis/value_words.h"
#include "core/description/machine_description.h"
#include "core/ir/library.h"
#include "core/passes/passes.h"
#include "core/transform/bulk_accesses.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class IdiomRecognizer : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  std::string_view refusal() const override { return "not replaced with memset or memcpy"; }

  bool visitLoop() override {
    const std::vector<Edge> exits = isInnermost() ? findExits() : std::vector<Edge>();
    if (exits.size() != 1) {
      return false;
    }
    alias_.forgetLocations();
    return findEffect() ? replaceStores(exits[0]) : replaceSearch(exits[0]);
  }

  // Filling and copying.

  bool replaceStores(Edge exit) {
    constexpr size_t kMostAccesses = 24;
    accesses_.clear();
    SmallVector<ValueId> stores;
    for (const BlockId block : blocks_) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isPure(opcode(instruction))) {
          continue;
        }
        if (mayNotReachNext(function_, instruction) || accesses_.size() == kMostAccesses) {
          return false;
        }
        if (mayReadMemory(function_, instruction) || mayWriteMemory(function_, instruction)) {
          accesses_.push_back(instruction);
        }
        // These two blocks run in every trip, the last too.
        if (is(instruction, Opcode::Store) && (block == header_ || block == exit.from) &&
            (isInvariant(leftOf(instruction)) || is(leftOf(instruction), Opcode::Load))) {
          stores.push_back(instruction);
        }
      }
    }
    const bool onlyFills = accesses_.size() == 1 && isBulkAccess(accesses_[0]) && isFill(accesses_[0]) &&
                           (blockOf(accesses_[0]) == header_ || blockOf(accesses_[0]) == exit.from);
    if (stores.empty() && !onlyFills) {
      return false;
    }
    const std::optional<ExitTest> test = recurrences_->findExitTest();
    if (!test || test->first.width() > layout_.indexBits()) {
      return refuse("its trip count is not known");
    }
    bool changed = onlyFills && joinFills(accesses_[0], *test);
    for (const ValueId store : stores) {
      changed |= replaceStore(store, *test);
    }
    if (changed) {
      removeIdleLoop(*test);
    }
    return changed;
  }

  // A memset of one element in each trip.
  bool joinFills(ValueId fill, const ExitTest& test) {
    const ValueId pointer = operand(fill, 1);
    const std::optional<Polynomial> address =
        typeOf(pointer) == kPointer ? recurrences_->linear(pointer) : std::nullopt;
    const int64_t stride = address ? address->coefficient(header_, 1).smallConstant(32).value_or(0) : 0;
    if (stride <= 0 || !isNumber(operand(fill, 3)) || signedNumber(operand(fill, 3)) != stride ||
        !isInvariant(operand(fill, 2)) || function_.intrinsic(fill) != Intrinsic::Memset) {
      return refuseWith([&] { return accessInWords(function_, fill) + " is not to consecutive bytes"; });
    }
    report("the memset of each trip became one before the loop");
    const uint32_t width = layout_.indexBits();
    const Polynomial stays = emitLast(Polynomial(width, {asValue(header_), 1}), emitStayCount(test));
    const AlignedPointer start{emit(address->coefficient(header_, 0), kPointer),
                               alignedArgument(function_, fill, 0).alignment};
    const ValueId length = emitInteger((stays + Polynomial::number(width, 1)) * Polynomial::number(width, stride));
    Builder builder = inPreheader();
    builder.setOrigin(fill);
    emitBulkAccess(builder, Intrinsic::Memset, start, {operand(fill, 2)}, length);
    function_.erase(fill);
    eraseIfDead(pointer);
    return true;
  }

  // Another access of the loop that would see the bulk access come early; no id if there is none.
  ValueId findConflict(Dependences& dependences, ValueId store, ValueId load) const {
    for (const ValueId other : accesses_) {
      if (other == store || other == load || is(other, Opcode::Erased)) {
        continue;
      }
      if (dependences.between(store, other).kind != Dependence::Kind::Never ||
          (load && mayWriteMemory(function_, other) &&
           dependences.between(load, other).kind != Dependence::Kind::Never)) {
        return other;
      }
    }
    return {};
  }

  bool replaceStore(ValueId store, const ExitTest& test) {
    Dependences dependences(function_, *recurrences_, alias_);
    const ValueId value = leftOf(store);
    const std::optional<Sweep> written = dependences.sweepOf(store);
    if (!written || std::abs(written->stride) != written->size) {
      return refuseWith([&] { return accessInWords(function_, store) + " is not to consecutive bytes"; });
    }
    const ValueId load = isInvariant(value) ? ValueId() : value;
    const ValueId byte = load ? ValueId() : repeatedByte(function_, value);
    const std::optional<Sweep> read = load ? dependences.sweepOf(load) : std::nullopt;
    if (!byte && !(read && read->stride == written->stride && function_.hasOneUse(load) &&
                   layout_.sizeInBits(typeOf(load)) % 8 == 0)) {
      return refuse("{} is neither one byte repeated nor a copy of consecutive bytes", value);
    }
    if (const ValueId other = findConflict(dependences, store, load)) {
      return refuseWith([&] { return accessInWords(function_, other) + " may touch the same bytes"; });
    }
    Intrinsic intrinsic = load ? Intrinsic::Memcpy : Intrinsic::Memset;
    if (const Dependence overlap = load ? dependences.between(load, store) : Dependence();
        load && overlap.kind != Dependence::Kind::Never) {
      if (overlap.kind != Dependence::Kind::AtDistance || overlap.least < 0) {
        return refuseWith([&] { return accessInWords(function_, load) + " " + dependences.inWords(overlap, store); });
      }
      intrinsic = Intrinsic::Memmove;
    }
    const std::string_view name = intrinsicInfo(intrinsic).name;
    if (!mayIntroduceCall(function_, name)) {
      return refuse("the program has its own function of that name, or may have none");
    }
    context_.remarks().applied(lineOf(header_), [&] {
      return "replaced " + accessInWords(function_, store) + " with a " + std::string(name) + " before the loop";
    });
    const uint32_t width = layout_.indexBits();
    const Polynomial stays = emitLast(Polynomial(width, {asValue(header_), 1}), emitStayCount(test));
    const auto lowest = [&](const Sweep& sweep) {
      const Polynomial travel = stays * Polynomial::number(width, std::min<int64_t>(sweep.stride, 0));
      return AlignedPointer{emit(sweep.first + travel, kPointer), function_[sweep.access].alignment()};
    };
    const AlignedPointer destination = lowest(*written);
    const AlignedPointer source = load ? lowest(*read) : AlignedPointer{byte};
    const ValueId length =
        emitInteger((stays + Polynomial::number(width, 1)) * Polynomial::number(width, written->size));
    Builder builder = inPreheader();
    builder.setOrigin(store);
    emitBulkAccess(builder, intrinsic, destination, source, length);
    const ValueId pointer = rightOf(store);
    function_.erase(store);
    eraseIfDead(pointer);
    eraseIfDead(value);
    return true;
  }

  // Loops that go on until a value is zero. Once their count is known, what they count with it has a closed form.

  enum class Search : uint8_t { SetBits, HighestBit, StringEnd };

  // What the loop looks for, if `next` is made from `phi` by clearing its lowest set bit or by halving it.
  std::optional<Search> findBitSearch(ValueId phi, ValueId next) const {
    if (!is(phi, Opcode::Phi) || blockOf(phi) != header_ || function_.incomingValueFor(phi, latch_) != next ||
        widthOf(phi) < 2) {
      return std::nullopt;
    }
    if (is(next, Opcode::LShr) && leftOf(next) == phi && constants_.isOne(rightOf(next))) {
      return Search::HighestBit;
    }
    for (uint32_t side = 0; side < 2 && is(next, Opcode::And); ++side) {
      const ValueId less = operand(next, 1 - side);
      const bool isOneLess = (is(less, Opcode::Add) && constants_.isAllOnes(rightOf(less))) ||
                             (is(less, Opcode::Sub) && constants_.isOne(rightOf(less)));
      if (operand(next, side) == phi && isOneLess && leftOf(less) == phi) {
        return Search::SetBits;
      }
    }
    return std::nullopt;
  }

  // The header's phi that a tested value is, or is the next value of.
  ValueId phiBehind(ValueId tested) const {
    for (const ValueId phi : function_.phis(header_)) {
      if (phi == tested || function_.incomingValueFor(phi, latch_) == tested) {
        return phi;
      }
    }
    return {};
  }

  StayCount countBits(Search search, ValueId phi, bool testsNext) {
    const ValueId start = function_.incomingValueFor(phi, preheader_);
    const TypeId type = typeOf(phi);
    const uint32_t width = widthOf(phi);
    Builder builder = inPreheader();
    ValueId count =
        search == Search::SetBits
            ? builder.intrinsic(Intrinsic::CountOnes, type, {start})
            : builder.binary(Opcode::Sub, constants_.integer(type, width),
                             builder.intrinsic(Intrinsic::CountLeadingZeros, type, {start, constants_.boolean(false)}));
    // A loop that tests at its bottom makes one trip even from zero.
    if (testsNext &&
        truthOnEdge(function_, preheader_, header_, {Predicate::Ne, start, constants_.zero(type)}) != true) {
      count = builder.intrinsic(Intrinsic::UMax, type, {count, constants_.integer(type, 1)});
    }
    return {Polynomial(width, {count}) - Polynomial::number(width, testsNext ? 1 : 0), testsNext};
  }

  // The declaration may be the program's own, with another type.
  bool mayCallStrlen(TypeId signature) const {
    const GlobalId known = module_.findGlobal("strlen");
    return context_.machine->library.hasCLibrary && mayIntroduceCall(function_, "strlen") &&
           (!known || module_.globals[known].valueType == signature);
  }

  bool replaceSearch(Edge exit) {
    const ValueId branch = terminator(exit.from);
    const ValueId condition = is(branch, Opcode::Branch) ? leftOf(branch) : ValueId();
    const bool isInEveryTrip =
        exit.from == header_ || exit.from == latch_ || exit.from == function_.singlePredecessor(latch_);
    if (!isInEveryTrip || !is(condition, Opcode::ICmp) || !constants_.isZero(rightOf(condition)) ||
        predicateOf(condition) != (function_.successor(branch, 0) == exit.to ? Predicate::Eq : Predicate::Ne) ||
        isInvariant(leftOf(condition))) {
      return false;
    }
    const ValueId tested = leftOf(condition);
    const ValueId phi = phiBehind(tested);
    std::optional<Search> search = phi ? findBitSearch(phi, function_.incomingValueFor(phi, latch_)) : std::nullopt;
    const TypeId signature = types_.function(module_.pointerSizedInteger(), {&kPointer, 1});
    std::optional<Sweep> letters;
    if (is(tested, Opcode::Load) && typeOf(tested) == kI8 && mayCallStrlen(signature)) {
      letters = Dependences(function_, *recurrences_, alias_).sweepOf(tested);
      search = letters && letters->stride == 1 ? std::optional(Search::StringEnd) : std::nullopt;
    }
    if (!search) {
      return false;
    }
    std::vector<ValueId> results = findResults();
    std::erase(results, tested);
    for (const ValueId result : results) {
      if (!recurrences_->of(result)) {
        return declined(lineOf(header_), "the loop stays, though its count is known: it also computes {}", result);
      }
    }
    StayCount count;
    if (search == Search::StringEnd) {
      report("the loop looks for the zero byte that {} loads, so strlen gives its count", tested);
      const ValueId start = emit(letters->first, kPointer);
      count = {*recurrences_->of(emitStrlen(signature, start))};
    } else {
      report(search == Search::SetBits ? "each trip clears one bit of {}, so ctpop gives the loop's count"
                                       : "each trip halves {}, so ctlz gives the loop's count",
             phi);
      count = countBits(*search, phi, tested != phi);
    }
    replaceOutside(tested, constants_.zero(typeOf(tested)));
    replaceLoop(results, count, exit);
    return true;
  }

  // The call says what it does, so that it blocks no more than the loop did.
  ValueId emitStrlen(TypeId signature, ValueId start) {
    const ValueId call = inPreheader().call(module_.declareFunction("strlen", signature), {&start, 1});
    const AttributeEntry effects[] = {{.kind = Attribute::NoUnwind},
                                      {.kind = Attribute::WillReturn},
                                      {.kind = Attribute::Memory, .number = kReadsArguments}};
    CallInfo info = function_.callInfo(call);
    info.attributes = module_.attributes.internList({.function = module_.attributes.internSet(effects)});
    function_[call].detail = module_.internCallInfo(info);
    return call;
  }

  AliasAnalysis alias_{function_};
  std::vector<ValueId> accesses_;
};

}  // namespace

bool recognizeIdioms(Function& function, PassContext& context) {
  return IdiomRecognizer(function, context).run();
}

}  // namespace passlens
