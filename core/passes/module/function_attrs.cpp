// Writes down what a function's body shows about it, for the optimization of its callers, which come later. A call of
// the function itself is taken to keep every promise that the rest of the body does.
#include <algorithm>

#include "core/analysis/alias.h"
#include "core/analysis/value_facts.h"
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

constexpr uint32_t kArgumentAccess = kReadsArguments | kWritesArguments;

class AttributeInferrer : Editor {
 public:
  AttributeInferrer(Function& function, PassContext& context) : Editor(function, context), alias_(function) {}

  bool run() {
    // Another module's copy of an `odr` function means the same, but may not have lost the same accesses.
    const Global& global = function_.global();
    if ((global.linkage != Linkage::External && !global.hasLocalLinkage()) || global.isInterposable() ||
        function_.hasAttribute(Attribute::Naked)) {
      return false;
    }
    list_ = module_.attributes.list(global.attributes);
    list_.parameters.resize(function_.argumentCount());
    surveyBody();
    inferForFunction();
    for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
      if (types_.isPointer(typeOf(Function::argument(index)))) {
        inferForParameter(Function::argument(index));
      }
    }
    if (function_.resultType() == kPointer && !results_.empty()) {
      inferForResult();
    } else if (isSmallInteger(function_.resultType()) && !results_.empty()) {
      inferRange();
    }
    const AttributeListId inferred = module_.attributes.internList(list_);
    if (std::exchange(function_.global().attributes, inferred) == inferred) {
      return false;
    }
    context_.remarks().applied(global.line, [&] { return describe(global.address) + " gains:" + added_; });
    return true;
  }

 private:
  // `subject` is the parameter that the set is of, or no id for the result.
  void add(AttributeSetId& set, Attribute attribute, ValueId subject = {}) {
    if (module_.attributes.has(set, attribute)) {
      return;
    }
    set = module_.attributes.with(set, {.kind = attribute});
    note([&] {
      const std::string place = !subject                  ? "its result"
                                : function_[subject].name ? describe(subject)
                                                          : "parameter " + std::to_string(subject.index + 1);
      return spell(attribute) + " in " + place;
    });
  }

  template <typename Describe>
  void note(Describe describeFact) {
    if (context_.remarks().enabled) {
      added_ += (added_.empty() ? " " : ", ") + describeFact();
    }
  }

  static std::string spell(Attribute attribute) {
    return "`" + std::string(attributeName(attribute)) + (attribute == Attribute::Captures ? "(none)`" : "`");
  }

  static std::string describeEffects(uint64_t effects) {
    if (effects == 0) {
      return "no access to memory";
    }
    const std::string kind = (effects & kWritesAnything) == 0  ? "only reads"
                             : (effects & kReadsAnything) == 0 ? "only writes"
                                                               : "accesses";
    return kind + ((effects & ~kArgumentAccess) == 0               ? " of its arguments' memory alone"
                   : (effects & (kReadsOther | kWritesOther)) == 0 ? " of no variable but through its arguments"
                                                                   : " of memory");
  }

  bool callsItself(ValueId call) const {
    return function_.calledFunction(call) == function_.id() && function_.callInfo(call).bundles.empty();
  }

  void surveyBody() {
    SmallVector<ValueId> recursions;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isPure(opcode(instruction))) {
          continue;
        }
        if (isCall(opcode(instruction)) && callsItself(instruction)) {
          recursions.push_back(instruction);
          recurses_ = stops_ = true;
          continue;
        }
        noteEffects(instruction);
        noteControl(instruction);
      }
    }
    for (const ValueId call : recursions) {
      noteArguments(call, effects_ & kArgumentAccess);
    }
  }

  void noteControl(ValueId instruction) {
    if (is(instruction, Opcode::Return)) {
      returns_ = true;
      if (function_.operandCount(instruction) != 0) {
        results_.push_back(leftOf(instruction));
      }
    }
    const bool calls = isCall(opcode(instruction));
    const auto says = [&](Attribute attribute) {
      return calls && function_.callAttribute(instruction, attribute) != nullptr;
    };
    if (mayNotReachNext(function_, instruction)) {
      stops_ = stops_ || !says(Attribute::WillReturn);
      unwinds_ = unwinds_ || (calls && !says(Attribute::NoUnwind));
    }
    unwinds_ = unwinds_ || is(instruction, Opcode::Resume) || is(instruction, Opcode::CleanupReturn) ||
               is(instruction, Opcode::CatchSwitch);
    synchronizes_ =
        synchronizes_ || has(instruction, kVolatile) || function_[instruction].ordering > Ordering::Unordered;
    if (!calls) {
      return;
    }
    const bool isPlainIntrinsic = intrinsicInfo(function_.intrinsic(instruction)).effect != IntrinsicEffect::Any;
    const bool isVolatile = isBulkIntrinsic(function_.intrinsic(instruction)) && !isBulkAccess(instruction);
    synchronizes_ = synchronizes_ || isVolatile || (!isPlainIntrinsic && !says(Attribute::NoSync));
    frees_ = frees_ || (!isPlainIntrinsic && !says(Attribute::NoFree) && mayWriteMemory(function_, instruction));
    recurses_ = recurses_ || (!isPlainIntrinsic && !says(Attribute::NoRecurse));
  }

  void inferForFunction() {
    SmallVector<AttributeEntry, 24> entries(module_.attributes.entries(list_.function));
    const AttributeEntry* stated = module_.attributes.find(list_.function, Attribute::Memory);
    const uint64_t allowed = stated != nullptr ? stated->number : kReadsAnything | kWritesAnything;
    // What is written out may tell more kinds of memory apart than its number does.
    if ((allowed & effects_) != allowed && (stated == nullptr || !stated->argument)) {
      if (stated != nullptr) {
        entries.erase(entries.find(*stated));
      }
      entries.push_back({.kind = Attribute::Memory, .number = allowed & effects_});
      note([&] { return describeEffects(allowed & effects_); });
    }
    // One that must make progress, and has no way to show any, cannot run for ever.
    const bool mustEnd =
        function_.hasAttribute(Attribute::MustProgress) && (effects_ & kWritesAnything) == 0 && !synchronizes_;
    const std::pair<bool, Attribute> facts[] = {
        {!unwinds_, Attribute::NoUnwind},
        {returns_ && (mustEnd || (!stops_ && context_.loops().size() == 0)), Attribute::WillReturn},
        {!returns_ && !function_.attributeText("presplitcoroutine"), Attribute::NoReturn},
        {!frees_, Attribute::NoFree},
        {!synchronizes_ && !function_.hasAttribute(Attribute::Convergent), Attribute::NoSync},
        {!recurses_, Attribute::NoRecurse}};
    for (const auto& [holds, attribute] : facts) {
      if (holds && !function_.hasAttribute(attribute)) {
        entries.push_back({.kind = attribute});
        note([&] { return spell(attribute); });
      }
    }
    list_.function = module_.attributes.internSet(entries);
  }

  // What a call does through an operand, or nothing if it may keep the pointer.
  std::optional<uint32_t> accessByCall(ValueId call, uint32_t operandIndex, ValueId argument) const {
    if (operandIndex == 0 || operandIndex > function_.callArgumentCount(call)) {
      return std::nullopt;
    }
    const auto stated = [&](Attribute attribute) {
      return function_.callArgumentAttribute(call, operandIndex - 1, attribute);
    };
    if (isBulkAccess(call)) {
      return operandIndex == 1 ? kWritesArguments : kReadsArguments;
    }
    if (stated(Attribute::ByVal) != nullptr) {
      return kReadsArguments;
    }
    if (callsItself(call) && operandIndex - 1 == argument.index) {
      return 0;
    }
    if (stated(Attribute::Captures) == nullptr || stated(Attribute::Captures)->number != 0) {
      return std::nullopt;
    }
    const uint32_t most = stated(Attribute::ReadNone) != nullptr    ? 0
                          : stated(Attribute::ReadOnly) != nullptr  ? kReadsArguments
                          : stated(Attribute::WriteOnly) != nullptr ? kWritesArguments
                                                                    : kArgumentAccess;
    return most & callMemoryEffects(function_, call);
  }

  // The same for all that the function does with a pointer.
  std::optional<uint32_t> accessThrough(ValueId pointer, bool mayBeReturned) const {
    uint32_t access = 0;
    BitSet seen;
    SmallVector<ValueId, 16> pending{pointer};
    while (!pending.empty()) {
      const ValueId value = pending.back();
      pending.pop_back();
      for (const UseId use : function_.uses(value)) {
        const ValueId user = function_[use].user;
        const uint32_t index = function_.operandIndex(use);
        std::optional<uint32_t> more;
        if (is(user, Opcode::Phi) || is(user, Opcode::Select) || is(user, Opcode::GetElementPtr)) {
          if (seen.insert(user)) {
            pending.push_back(user);
          }
          more = types_.isPointer(typeOf(user)) ? std::optional(0U) : std::nullopt;
        } else if (isAccess(user) && !has(user, kVolatile) && (is(user, Opcode::Load) || index == 1)) {
          more = is(user, Opcode::Load) ? kReadsArguments : kWritesArguments;
        } else if ((is(user, Opcode::ICmp) && constants_.isZero(operand(user, 1 - index))) ||
                   (is(user, Opcode::Return) && mayBeReturned)) {
          more = 0;
        } else if (isCall(opcode(user))) {
          more = accessByCall(user, index, mayBeReturned ? ValueId() : pointer);
        }
        if (!more) {
          return std::nullopt;
        }
        access |= *more;
      }
    }
    return access;
  }

  void inferForParameter(ValueId argument) {
    AttributeSetId& set = list_.parameters[argument.index];
    const std::optional<uint32_t> access = accessThrough(argument, false);
    if (!access) {
      return;
    }
    add(set, Attribute::Captures, argument);
    const auto isStated = [&](Attribute attribute) { return module_.attributes.has(set, attribute); };
    const SmallVector<Attribute, 8> rivals{Attribute::ReadNone, Attribute::ReadOnly,     Attribute::WriteOnly,
                                           Attribute::InAlloca, Attribute::Preallocated, Attribute::SwiftError};
    if (*access != kArgumentAccess && std::none_of(rivals.begin(), rivals.end(), isStated) &&
        !module_.attributeText(set, "writable")) {
      add(set,
          *access == 0                 ? Attribute::ReadNone
          : *access == kReadsArguments ? Attribute::ReadOnly
                                       : Attribute::WriteOnly,
          argument);
    }
  }

  // A wrapper of an allocator gives new memory too.
  void inferForResult() {
    constexpr uint32_t kMostSources = 16;
    bool isFresh = true;
    bool isNonNull = !function_.hasAttribute(Attribute::NullPointerIsValid);
    SmallVector<ValueId, kMostSources> sources = results_;
    for (uint32_t next = 0; next < sources.size(); ++next) {
      const ValueId source = sources[next];
      if (sources.size() > kMostSources) {
        return;
      }
      if (is(source, Opcode::Phi) || is(source, Opcode::Select)) {
        for (const ValueId choice : function_.operands(source)) {
          if (typeOf(choice) == kPointer && sources.size() <= kMostSources && !sources.contains(choice)) {
            sources.push_back(choice);
          }
        }
        continue;
      }
      const auto says = [&](Attribute attribute) {
        return isCall(opcode(source)) && function_.callResultAttribute(source, attribute) != nullptr;
      };
      const GlobalId global = module_.asGlobal(source);
      isFresh = isFresh && (constants_.isZero(source) || (says(Attribute::NoAlias) && accessThrough(source, true)));
      isNonNull =
          isNonNull &&
          (says(Attribute::NonNull) ||
           (is(source, Opcode::Argument) && parameterAttribute(source, Attribute::NonNull) != nullptr) ||
           (global && module_.globals[global].initializer && module_.globals[global].kind == GlobalKind::Variable));
    }
    if (isFresh) {
      add(list_.result, Attribute::NoAlias);
    }
    if (isNonNull) {
      add(list_.result, Attribute::NonNull);
    }
  }

  void inferRange() {
    Facts facts = factsOf(function_, results_[0]);
    for (const ValueId result : std::span<const ValueId>(results_).subspan(1)) {
      facts = facts.either(factsOf(function_, result));
    }
    const Facts nothing = Facts::unknown(facts.width);
    if (facts.signedGreatest == nothing.signedGreatest || facts.width == 1 ||
        module_.attributes.has(list_.result, Attribute::Range)) {
      return;
    }
    const std::string bounds = "i" + std::to_string(facts.width) + " " + std::to_string(facts.signedLeast) + ", " +
                               std::to_string(facts.signedGreatest + 1);
    list_.result = module_.attributes.with(
        list_.result,
        {.kind = Attribute::Range, .argument = module_.strings.intern(bounds), .type = function_.resultType()});
    note([&] { return facts.describeRange() + " in its result"; });
  }

  // `access` holds kReadsArguments, kWritesArguments or both.
  void notePointer(ValueId pointer, uint32_t access) {
    const ValueId object = types_.isPointer(typeOf(pointer)) ? alias_.locationAt(pointer).object : ValueId();
    const GlobalId global = module_.asGlobal(object);
    if (is(object, Opcode::Alloca) || (global && module_.globals[global].isConstant)) {
      return;
    }
    effects_ |= (global ? 0 : access) | (is(object, Opcode::Argument) ? 0 : access * kReadsOther);
  }

  void noteArguments(ValueId call, uint32_t access) {
    for (uint32_t index = 0; index < function_.callArgumentCount(call); ++index) {
      const ValueId argument = function_.callArgument(call, index);
      if (!types_.isPointer(types_.scalar(typeOf(argument)))) {
        continue;
      }
      const auto says = [&](Attribute attribute) {
        return function_.callArgumentAttribute(call, index, attribute) != nullptr;
      };
      notePointer(argument, says(Attribute::ByVal)      ? kReadsArguments
                            : says(Attribute::ReadOnly) ? access & kReadsArguments
                                                        : access);
    }
  }

  void noteEffects(ValueId instruction) {
    if (isSimpleAccess(instruction)) {
      notePointer(pointerOf(instruction), is(instruction, Opcode::Load) ? kReadsArguments : kWritesArguments);
    } else if (isBulkAccess(instruction)) {
      notePointer(operand(instruction, 1), kWritesArguments);
      if (!isFill(instruction)) {
        notePointer(operand(instruction, 2), kReadsArguments);
      }
    } else if (isCall(opcode(instruction))) {
      const bool onlyInforms = function_.intrinsic(instruction) == Intrinsic::NoAliasScope ||
                               function_.intrinsic(instruction) == Intrinsic::Assume;
      const uint32_t effects = onlyInforms ? 0 : callMemoryEffects(function_, instruction);
      // Other memory may be what an argument of this function points to.
      effects_ |= (effects & ~kArgumentAccess) | (effects / kReadsOther);
      noteArguments(instruction, effects & kArgumentAccess);
    } else if (mayReadMemory(function_, instruction) || mayWriteMemory(function_, instruction)) {
      effects_ = kReadsAnything | kWritesAnything;
    }
  }

  AliasAnalysis alias_;
  AttributeList list_;
  // For the remark.
  std::string added_;
  SmallVector<ValueId, 16> results_;
  uint32_t effects_ = 0;
  // Each says that the function may.
  bool returns_ = false;
  bool stops_ = false;
  bool unwinds_ = false;
  bool frees_ = false;
  bool synchronizes_ = false;
  bool recurses_ = false;
};

}  // namespace

bool inferAttributes(Function& function, PassContext& context) {
  return AttributeInferrer(function, context).run();
}

}  // namespace passlens
