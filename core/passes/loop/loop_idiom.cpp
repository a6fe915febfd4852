// Replaces a loop's one store with a memset or memcpy before it, where it fills or copies consecutive bytes.
#include "core/analysis/alias.h"
#include "core/ir/library.h"
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class IdiomRecognizer : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  std::string_view refusal() const override { return "not replaced with memset or memcpy"; }

  // The loop's only effect, if that is a store which every trip makes and nothing but its own value reads memory.
  ValueId findOnlyStore() const {
    ValueId store;
    ValueId load;
    for (const ValueId instruction : function_.instructions(header_)) {
      if (isPure(opcode(instruction)) || is(instruction, Opcode::Phi) || is(instruction, Opcode::Branch)) {
        continue;
      }
      if (!isSimpleAccess(instruction) || std::exchange(is(instruction, Opcode::Store) ? store : load, instruction)) {
        return {};
      }
    }
    return store && (!load || load == leftOf(store)) ? store : ValueId();
  }

  // The byte that a value repeats, or no id.
  ValueId repeatedByte(ValueId value) const {
    if (typeOf(value) == kI8 && isInvariant(value)) {
      return value;
    }
    const bool isUniform =
        isNumber(value) && widthOf(value) % 8 == 0 &&
        number(value) == (((number(value) & 0xff) * (~uint64_t{0} / 0xff)) & lowMask(widthOf(value)));
    return isUniform || constants_.isZero(value) ? constants_.integer(kI8, isUniform ? number(value) : 0) : ValueId();
  }

  bool isConsecutive(ValueId pointer, uint64_t size) {
    SmallVector<ValueId, 16> parts;
    if (typeOf(pointer) != kPointer || !isProgression(pointer, parts)) {
      return false;
    }
    const ValueId step = emitStep(pointer);
    const bool matches = isNumber(step) && number(step) == size;
    eraseIfDead(step);
    return matches;
  }

  bool visitLoop() override {
    const bool isOneBlock = blocks_.size() == 1 || (blocks_.size() == 2 && is(function_[latch_].first, Opcode::Jump));
    const ValueId store = isOneBlock ? findOnlyStore() : ValueId();
    const std::optional<ExitTest> test = store ? findExitTest() : std::nullopt;
    if (!test || !test->isCertain() || !layout_.hasFixedSize(typeOf(leftOf(store))) ||
        layout_.sizeInBits(typeOf(test->bound)) > layout_.indexBits()) {
      return refuse("it is not one counted store");
    }
    const ValueId value = leftOf(store);
    const uint64_t size = layout_.storeSize(typeOf(value));
    const ValueId byte = repeatedByte(value);
    const bool copies = is(value, Opcode::Load) && !isInvariant(value) && isConsecutive(leftOf(value), size);
    if ((!byte && !copies) || !isConsecutive(rightOf(store), size)) {
      return refuse("it neither fills nor copies consecutive bytes");
    }
    if (!mayIntroduceCall(function_, copies ? "memcpy" : "memset")) {
      return refuse("the program has its own function of that name, or may have none");
    }
    AliasAnalysis alias(function_);
    if (copies && alias.mayAlias(alias.locationAt(leftOf(value)), alias.locationAt(rightOf(store)))) {
      return refuse("what it reads may overlap what it writes");
    }
    const ValueId destination = emitFirst(rightOf(store));
    const ValueId source = copies ? emitFirst(leftOf(value)) : byte;
    const TypeId indexType = types_.integer(layout_.indexBits());
    const bool isNarrow = layout_.sizeInBits(typeOf(test->bound)) < layout_.indexBits();
    ValueId count = isNarrow ? emitStayCount(*test) : emitTripCount(*test);
    Builder builder = inPreheader();
    builder.setOrigin(store);
    if (isNarrow) {
      count = folded(builder.binary(Opcode::Add, folded(builder.resize(count, indexType, false)), 1));
    }
    const ValueId length = folded(builder.binary(Opcode::Mul, count, static_cast<int64_t>(size)));
    builder.intrinsic(copies ? Intrinsic::Memcpy : Intrinsic::Memset, kVoid,
                      {destination, source, length, constants_.boolean(false)});
    const ValueId pointer = rightOf(store);
    function_.erase(store);
    eraseIfDead(pointer);
    eraseIfDead(value);
    report(copies ? "replaced the loop's store with a memcpy" : "replaced the loop's store with a memset");
    removeIdleLoop(*test);
    return true;
  }
};

}  // namespace

bool recognizeIdioms(Function& function, PassContext& context) {
  return IdiomRecognizer(function, context).run();
}

}  // namespace passlens
