// `llvm.memcpy.inline` and `llvm.memset.inline` may call nothing, so a long one becomes loops.
#include "core/legalize/legal_ir.h"
#include "core/machine/lower/lowering.h"
#include "core/transform/editor.h"

namespace passlens {

namespace {

class CopyExpander : Editor {
 public:
  CopyExpander(Function& function, PassContext& context, ValueId call)
      : Editor(function, context), call_(call), builder_(function, call), word_(module_.pointerSizedInteger()) {}

  void run() {
    const ValueId length = builder_.resize(operand(call_, 3), word_, false);
    const ValueId wholeWords = builder_.binary(Opcode::And, length, -static_cast<int64_t>(layout_.storeSize(word_)));
    emitLoop(word_, constants_.zero(word_), wholeWords);
    emitLoop(kI8, wholeWords, length);
    function_.erase(call_);
  }

 private:
  // Before the call, for the offsets from `first` up to `end`.
  void emitLoop(TypeId type, ValueId first, ValueId end) {
    const BlockId before = blockOf(call_);
    const BlockId after = splitBlockBefore(call_, ".copied");
    const BlockId body = function_.createBlock({}, before);
    function_.erase(terminator(before));
    builder_.setPosition(Function::atEnd(before));
    ValueId value;
    if (isFill(call_)) {
      value = builder_.resize(operand(call_, 2), type, false);
      value = type == kI8 ? value : builder_.binary(Opcode::Mul, value, 0x0101010101010101);
    }
    builder_.branch(builder_.compare(Predicate::Ne, first, end), body, after);

    builder_.setPosition(Function::atEnd(body));
    const ValueId offset = builder_.phi(body, word_);
    const uint32_t flags = constants_.isZero(operand(call_, 4)) ? 0 : kVolatile;
    if (!isFill(call_)) {
      value = builder_.load(type, builder_.elementPointer(kI8, operand(call_, 2), offset), 1, flags);
    }
    builder_.store(value, builder_.elementPointer(kI8, operand(call_, 1), offset), 1, flags);
    const ValueId next = builder_.binary(Opcode::Add, offset, static_cast<int64_t>(layout_.storeSize(type)));
    builder_.branch(builder_.compare(Predicate::Ne, next, end), body, after);
    function_.addIncoming(offset, first, before);
    function_.addIncoming(offset, next, body);
  }

  ValueId call_;
  Builder builder_;
  TypeId word_;
};

bool isLongInlineCopy(const Function& function, ValueId value) {
  const Intrinsic intrinsic = function.intrinsic(value);
  if (intrinsic != Intrinsic::MemcpyInline && intrinsic != Intrinsic::MemsetInline) {
    return false;
  }
  const ValueId length = function.callArgument(value, 2);
  return !function.constants().isSmallInteger(length) ||
         function.constants().unsignedValue(length) > kLongestUnrolledCopy;
}

}  // namespace

// From each block's end, so that splitting it moves no instruction again for the next copy.
void expandLongInlineCopies(Function& function, PassContext& context) {
  for (const BlockId block : function.blocks()) {
    for (ValueId earlier = function.terminator(block); earlier;) {
      if (const ValueId value = std::exchange(earlier, function[earlier].previous); isLongInlineCopy(function, value)) {
        CopyExpander(function, context, value).run();
      }
    }
  }
}

}  // namespace passlens
