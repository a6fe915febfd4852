#include "core/machine/lower/stack_guard.h"

#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/machine/lower/lowering.h"
#include "core/transform/editor.h"

namespace passlens {

namespace {

// Whether the type has an array in it that `counts` accepts.
template <typename Counts>
bool hasArray(const TypeStore& types, TypeId root, Counts counts) {
  IntegerMap<bool> isSeen;
  for (SmallVector<TypeId, 16> pending{root}; !pending.empty();) {
    const TypeId type = pending.back();
    pending.pop_back();
    if (!types.isAggregate(type) || std::exchange(isSeen[type.index], true)) {
      continue;
    }
    if (types.isStruct(type)) {
      pending.append(types.members(type));
    } else if (counts(type)) {
      return true;
    } else {
      pending.push_back(types.element(type));
    }
  }
  return false;
}

class GuardInserter : Editor {
 public:
  GuardInserter(Function& function, const Target& target, const CodeRules& rules, PassContext& context)
      : Editor(function, context), target_(target), rules_(rules), builder_(function) {}

  ValueId run() {
    ValueId cause;
    std::vector<ValueId> exits;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        cause = !cause && is(instruction, Opcode::Alloca) && callsForGuard(instruction) ? instruction : cause;
      }
      if (const ValueId exit = exitOf(block)) {
        exits.push_back(exit);
      }
    }
    if (exits.empty() || (!cause && rules_.protection != Protection::Always)) {
      return {};
    }
    applied(cause ? lineOf(cause) : function_.global().line,
            cause ? "added a stack guard, since {} may overflow" : "added a stack guard, as sspreq asks", cause);
    builder_.placeBefore(function_[function_.entry()].first);
    builder_.setOrigin(cause ? cause : exits[0]);
    const TypeId word = module_.pointerSizedInteger();
    const ValueId slot = builder_.stackSlot(word, target_.wordBytes);
    builder_.store(loadGuard(), slot, target_.wordBytes, kVolatile);

    const BlockId failure = function_.createBlock(module_.strings.intern("smashed"));
    builder_.setPosition(Function::atEnd(failure));
    callLibrary(builder_, "__stack_chk_fail", {});
    builder_.unreachable();
    for (const ValueId exit : exits) {
      const BlockId block = blockOf(exit);
      const BlockId rest = splitBlockBefore(exit, ".intact");
      function_.erase(terminator(block));
      builder_.setOrigin(exit);
      builder_.setPosition(Function::atEnd(block));
      const ValueId secret = loadGuard();
      const ValueId kept = builder_.load(word, slot, target_.wordBytes, kVolatile);
      builder_.branch(builder_.compare(Predicate::Ne, secret, kept), failure, rest);
    }
    return slot;
  }

 private:
  // Where the check goes: before a return, the tail call in front of it, or a call that leaves by throwing.
  ValueId exitOf(BlockId block) const {
    const ValueId last = terminator(block);
    const ValueId call = function_[last].previous;
    const bool followsCall = is(call, Opcode::Call) && function_.intrinsic(call) == Intrinsic::None;
    if (is(last, Opcode::Return)) {
      return followsCall && has(call, kTail | kMustTail) ? call : last;
    }
    const bool throws =
        is(last, Opcode::Unreachable) && followsCall && function_.callAttribute(call, Attribute::NoUnwind) == nullptr;
    return throws ? call : ValueId();
  }

  bool callsForGuard(ValueId alloca) {
    if (!isStaticAlloca(function_, alloca)) {
      return true;
    }
    if (rules_.protection != Protection::Buffers) {
      return holdsArray(function_, alloca) || isAddressTaken(alloca);
    }
    const auto isBuffer = [&](TypeId array) {
      return types_.element(array) == kI8 && types_.partCount(array) >= rules_.smallestBuffer;
    };
    return (number(leftOf(alloca)) > 1 && objectSize(function_, alloca) >= rules_.smallestBuffer) ||
           hasArray(types_, function_[alloca].sourceType(), isBuffer);
  }

  // It has a use besides loads and stores that stay inside it.
  bool isAddressTaken(ValueId alloca) {
    for (SmallVector<ValueId> pending{alloca}; !pending.empty();) {
      const ValueId pointer = pending.back();
      pending.pop_back();
      for (const ValueId user : function_.users(pointer)) {
        if (isWithNumber(user, Opcode::GetElementPtr)) {
          pending.push_back(user);
        } else if (!isAccess(user) || accessedValue(user) == pointer || !isAlwaysAccessible(function_, user)) {
          return true;
        }
      }
    }
    return false;
  }

  // It is read afresh each time, so that no copy lies in the frame.
  ValueId loadGuard() {
    const TypeId word = module_.pointerSizedInteger();
    if (target_.guardOffset && rules_.guardName.empty()) {
      const ValueId thread = builder_.intrinsic(Intrinsic::ThreadPointer, kPointer, {});
      return builder_.load(word, builder_.offsetPointer(thread, *target_.guardOffset), target_.wordBytes, kVolatile);
    }
    const std::string_view name = rules_.guardName.empty() ? std::string_view("__stack_chk_guard") : rules_.guardName;
    GlobalId guard = module_.findGlobal(name);
    guard = guard ? guard : module_.addGlobal({.name = module_.strings.intern(name), .valueType = word});
    return builder_.load(word, module_.globals[guard].address, target_.wordBytes, kVolatile);
  }

  const Target& target_;
  const CodeRules& rules_;
  Builder builder_;
};

}  // namespace

ValueId insertStackGuard(Function& function, const Target& target, const CodeRules& rules, PassContext& context) {
  return rules.protection == Protection::None ? ValueId() : GuardInserter(function, target, rules, context).run();
}

bool holdsArray(const Function& function, ValueId alloca) {
  return !function.constants().isOne(function.operand(alloca, 0)) ||
         hasArray(function.types(), function[alloca].sourceType(), [](TypeId /*array*/) { return true; });
}

}  // namespace passlens
