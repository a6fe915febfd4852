#include "core/transform/allocations.h"

#include "core/description/machine_description.h"
#include "core/ir/library_table.h"
#include "core/transform/rule_editor.h"

namespace passlens {
namespace {

enum class HeapAction : uint8_t { None, Allocate, Reallocate, Release };

// What is freed or reallocated is the first argument.
struct HeapCall {
  HeapAction action = HeapAction::None;
  // Only an allocator's own functions free what it gives.
  std::string_view family;
  LibraryFunction function = LibraryFunction::Other;
};

HeapCall classifyByAttributes(const Function& function, ValueId call) {
  const std::optional<std::string_view> kind = function.callAttributeText(call, "allockind");
  const std::optional<std::string_view> family = kind ? function.callAttributeText(call, "alloc-family") : std::nullopt;
  if (!family || !function.callInfo(call).bundles.empty() || isGuaranteedTailCall(function, call) ||
      (function.callAttribute(call, Attribute::NoBuiltin) != nullptr && !function.callAttributeText(call, "builtin"))) {
    return {};
  }
  const bool releases = kind->find("free") != std::string_view::npos;
  if (function.type(call) != (releases ? kVoid : kPointer)) {
    return {};
  }
  if (!releases && kind->find("realloc") == std::string_view::npos) {
    return {HeapAction::Allocate, *family};
  }
  const Module& module = function.module();
  const GlobalId callee = function.calledFunction(call);
  const bool takesFirst =
      callee && module.attributeText(module.attributes.ofParameter(module.globals[callee].attributes, 0), "allocptr");
  return takesFirst ? HeapCall{releases ? HeapAction::Release : HeapAction::Reallocate, *family} : HeapCall();
}

HeapCall classify(const Function& function, ValueId call) {
  if (!isCall(function.opcode(call)) || function.intrinsic(call) != Intrinsic::None) {
    return {};
  }
  const LibraryEntry* entry = libraryEntryOfCall(function, call);
  if (entry == nullptr) {
    return classifyByAttributes(function, call);
  }
  using enum LibraryFunction;
  switch (entry->function) {
    case Malloc:
    case Calloc:
    case AlignedAlloc:
    case Strdup:
      return {HeapAction::Allocate, "malloc", entry->function};
    case Realloc:
      return {HeapAction::Reallocate, "malloc", Realloc};
    case Free:
      return {HeapAction::Release, "malloc", Free};
    case New:
    case AlignedNew:
    case Delete:
      return function.callAttributeText(call, "builtin")
                 ? HeapCall{entry->function == Delete ? HeapAction::Release : HeapAction::Allocate, "new",
                            entry->function}
                 : HeapCall();
    default:
      return {};
  }
}

class AllocationFolder : RuleEditor {
 public:
  AllocationFolder(Builder& builder, PassContext& context, SmallVector<ValueId>& touched)
      : RuleEditor(builder.function(), context), builder_(builder), touched_(touched) {}

  ValueId foldAllocating(ValueId call, const HeapCall& heap) {
    if (book_.allows(Rewrite::UnusedAllocation) && removeUsers(call, heap)) {
      for (const ValueId user : users_) {
        erase(user);
      }
      return poisonLike(call);
    }
    return heap.function == LibraryFunction::Malloc && book_.allows(Rewrite::MallocToCalloc) ? joinWithFill(call)
                                                                                             : ValueId();
  }

  ValueId foldRelease(ValueId call, const HeapCall& heap) {
    const ValueId pointer = function_.callArgument(call, 0);
    if (heap.function != LibraryFunction::Other && constants_.isZero(pointer) && book_.allows(Rewrite::FreeOfNull)) {
      applied(lineOf(call), "{} does nothing with a null pointer (free-of-null)", leftOf(call));
      return poisonLike(call);
    }
    // An invoke is looked at from here, since the combiner visits only calls.
    const HeapCall source = is(pointer, Opcode::Invoke) ? classify(function_, pointer) : HeapCall();
    if (source.action != HeapAction::Allocate || !book_.allows(Rewrite::UnusedAllocation) ||
        !removeUsers(pointer, source)) {
      return {};
    }
    for (const ValueId user : users_) {
      if (user != call) {
        erase(user);
      }
    }
    emptyInvoke(pointer);
    return poisonLike(call);
  }

 private:
  bool isNullTest(ValueId value, ValueId pointer) const {
    return is(value, Opcode::ICmp) && leftOf(value) == pointer && constants_.isZero(rightOf(value)) &&
           (predicateOf(value) == Predicate::Eq || predicateOf(value) == Predicate::Ne);
  }

  // A request that no allocator can meet is how programs test that they handle a failure.
  bool mayBeTakenToSucceed(ValueId call, const HeapCall& heap) const {
    if (function_.hasAttribute(Attribute::NullPointerIsValid) || heap.function == LibraryFunction::AlignedAlloc) {
      return false;
    }
    uint32_t bits = 0;
    for (uint32_t index = 0; index < function_.callArgumentCount(call); ++index) {
      const ValueId argument = function_.callArgument(call, index);
      bits += isNumber(argument) ? static_cast<uint32_t>(std::bit_width(number(argument))) : 0;
    }
    return bits < layout_.pointerBits();
  }

  bool onlyWritesOrFrees(ValueId user, uint32_t operandIndex, ValueId pointer, const HeapCall& heap) const {
    if (is(user, Opcode::Store)) {
      return operandIndex == 1 && !has(user, kVolatile);
    }
    if (!is(user, Opcode::Call) || operandIndex != 1) {
      return false;
    }
    if (isBulkAccess(user) || isMarker(user)) {
      return true;
    }
    const HeapCall other = classify(function_, user);
    return other.action == HeapAction::Release && other.family == heap.family && !is(pointer, Opcode::GetElementPtr);
  }

  // If nothing can read the memory or learn its address, answers the tests for null and lists all that is to go.
  bool removeUsers(ValueId call, const HeapCall& heap) {
    constexpr uint32_t kMostUsers = 1024;
    SmallVector<ValueId> pointers{call};
    while (!pointers.empty()) {
      const ValueId pointer = pointers.back();
      pointers.pop_back();
      for (const UseId use : function_.uses(pointer)) {
        const ValueId user = function_[use].user;
        const uint32_t index = function_.operandIndex(use);
        const HeapCall other = index == 1 && is(user, Opcode::Call) ? classify(function_, user) : HeapCall();
        if (is(user, Opcode::GetElementPtr) ||
            (other.action == HeapAction::Reallocate && other.family == heap.family)) {
          pointers.push_back(user);
        } else if (isNullTest(user, pointer) ? !isCall(opcode(pointer)) || !mayBeTakenToSucceed(pointer, heap)
                                             : !onlyWritesOrFrees(user, index, pointer, heap)) {
          return false;
        }
        users_.push_back(user);
        if (users_.size() > kMostUsers) {
          return false;
        }
      }
    }
    context_.remarks().applied(lineOf(call), [&] { return describeRemoval(call); });
    for (const ValueId user : users_) {
      if (is(user, Opcode::ICmp)) {
        for (const ValueId reader : function_.users(user)) {
          touched_.push_back(reader);
        }
        function_.replaceAllUses(user, constants_.boolean(predicateOf(user) == Predicate::Ne));
      }
    }
    return true;
  }

  std::string describeRemoval(ValueId call) const {
    std::string text = "nothing reads the memory that " + describe(leftOf(call)) + " gives, so the call is removed";
    constexpr uint32_t kMostNamed = 4;
    uint32_t named = 0;
    for (uint32_t index = users_.size(); index-- > 0 && named <= kMostNamed;) {
      const ValueId user = users_[index];
      if (is(user, Opcode::GetElementPtr)) {
        continue;
      }
      text += named == 0 ? ", with " : ", ";
      const std::string what = is(user, Opcode::Store)  ? "the store"
                               : is(user, Opcode::ICmp) ? "the test for null"
                                                        : describe(leftOf(user));
      text += named++ == kMostNamed ? "and more" : what + " on line " + std::to_string(lineOf(user));
    }
    return text + " (unused-allocation)";
  }

  void erase(ValueId instruction) {
    for (const ValueId source : function_.operands(instruction)) {
      if (function_.isInstruction(source)) {
        touched_.push_back(source);
      }
    }
    function_.replaceAndErase(instruction, poisonLike(instruction));
  }

  // Its edges stay, for `simplifycfg` to remove.
  void emptyInvoke(ValueId invoke) {
    const GlobalId nothing = module_.declareIntrinsic(Intrinsic::DoNothing, types_.function(kVoid, {}));
    const AttributeSetId noUnwind = module_.attributes.with({}, {.kind = Attribute::NoUnwind});
    const ValueId operands[] = {module_.globals[nothing].address, asValue(function_.successor(invoke, 0)),
                                asValue(function_.successor(invoke, 1))};
    Builder(function_, invoke)
        .emit({.opcode = Opcode::Invoke,
               .variant = static_cast<uint8_t>(Intrinsic::DoNothing),
               .detail = module_.internCallInfo({.functionType = module_.globals[nothing].valueType,
                                                 .attributes = module_.attributes.internList({.function = noUnwind})})},
              operands);
    erase(invoke);
  }

  // The fill is the next write after the call, on the side of a test for null where there is memory.
  ValueId joinWithFill(ValueId call) {
    constexpr uint32_t kFarthest = 16;
    const ValueId size = function_.callArgument(call, 0);
    ValueId next = function_[call].next;
    for (uint32_t step = 0; step < kFarthest && !mayWriteMemory(function_, next); ++step) {
      if (is(next, Opcode::Branch) && isNullTest(leftOf(next), call)) {
        const BlockId given = function_.successor(next, predicateOf(leftOf(next)) == Predicate::Ne ? 0 : 1);
        if (!function_.singlePredecessor(given)) {
          return {};
        }
        next = function_[given].first;
      } else if (isTerminator(opcode(next))) {
        return {};
      } else {
        next = function_[next].next;
      }
    }
    if (!isBulkAccess(next) || !isFill(next) || operand(next, 1) != call || !constants_.isZero(operand(next, 2)) ||
        operand(next, 3) != size || !context_.machine->library.hasCLibrary) {
      return {};
    }
    const GlobalId cleared = declareLibraryFunction(function_, "calloc");
    if (!cleared) {
      return {};
    }
    applied(lineOf(call), "{} and the `memset` on line # became `calloc` (malloc-to-calloc)", leftOf(call),
            lineOf(next));
    erase(next);
    const ValueId arguments[] = {numberLike(size, 1), size};
    return builder_.call(cleared, arguments);
  }

  Builder& builder_;
  SmallVector<ValueId>& touched_;
  SmallVector<ValueId, 16> users_;
};

}  // namespace

ValueId foldAllocation(Builder& builder, PassContext& context, ValueId call, SmallVector<ValueId>& touched) {
  const Function& function = builder.function();
  const bool mayBeOne =
      function.opcode(call) == Opcode::Call && (function.type(call) == kPointer || function.type(call) == kVoid);
  const HeapCall heap = mayBeOne ? classify(function, call) : HeapCall();
  if (heap.action == HeapAction::Allocate) {
    return AllocationFolder(builder, context, touched).foldAllocating(call, heap);
  }
  return heap.action == HeapAction::Release ? AllocationFolder(builder, context, touched).foldRelease(call, heap)
                                            : ValueId();
}

}  // namespace passlens
