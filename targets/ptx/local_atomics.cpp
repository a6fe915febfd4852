// No other thread can see a thread's local memory, so an atomic there is a load and a store.
#include "core/analysis/alias.h"
#include "core/ir/atomic_step.h"
#include "core/transform/editor.h"
#include "targets/ptx/passes.h"

namespace passlens::ptx {

namespace {

class AtomicLowering : Editor {
 public:
  AtomicLowering(Function& function, PassContext& context) : Editor(function, context), alias_(function) {}

  bool run(bool mayPointLocally) {
    bool changed = false;
    const uint32_t limit = function_.valueLimit();
    for (ValueId atomic(0); atomic.index < limit; ++atomic.index) {
      if (!is(atomic, Opcode::AtomicUpdate) && !is(atomic, Opcode::CompareExchange)) {
        continue;
      }
      const std::optional<bool> isInLocal = isInLocalMemory(leftOf(atomic));
      if (isInLocal == true) {
        Builder builder(function_, atomic);
        changed = applied(lineOf(atomic), "{} is on a local variable, so it need not be atomic", atomic);
        function_.replaceAndErase(atomic, buildPlain(builder, atomic));
      } else if (!isInLocal && mayPointLocally) {
        changed = applied(lineOf(atomic), "{} may be on a local variable, so its address is tested", atomic);
        chooseAtRunTime(atomic);
      }
    }
    return changed;
  }

 private:
  std::optional<bool> isInLocalMemory(ValueId pointer) const {
    while (pointer && types_[typeOf(pointer)].addressSpace == kGeneric) {
      const ValueId object = alias_.locationAt(pointer).object;
      const bool isKernel = function_.global().callingConvention == kPtxKernelConvention;
      if (is(object, Opcode::Alloca) ||
          (is(object, Opcode::Argument) && parameterAttribute(object, Attribute::ByVal) != nullptr)) {
        return true;
      }
      if (isConstant(object) || (isKernel && is(object, Opcode::Argument))) {
        return false;
      }
      pointer = is(object, Opcode::AddressSpaceCast) ? leftOf(object) : ValueId();
    }
    return pointer ? std::optional(types_[typeOf(pointer)].addressSpace == kLocal) : std::nullopt;
  }

  ValueId buildPlain(Builder& builder, ValueId atomic) {
    const Instruction header = function_[atomic];
    const ValueId pointer = leftOf(atomic);
    const ValueId old = builder.load(typeOf(rightOf(atomic)), pointer, header.alignment());
    if (header.opcode == Opcode::AtomicUpdate) {
      builder.store(buildUpdatedValue(builder, header.atomicOperation(), old, rightOf(atomic)), pointer,
                    header.alignment());
      return old;
    }
    const ValueId matches = builder.compare(Predicate::Eq, old, rightOf(atomic));
    builder.store(builder.select(matches, operand(atomic, 2), old), pointer, header.alignment());
    return builder.insertValue(builder.insertValue(poisonLike(atomic), old, 0), matches, 1);
  }

  void chooseAtRunTime(ValueId atomic) {
    const BlockId block = blockOf(atomic);
    const BlockId rest = splitBlockBefore(function_[atomic].next, ".updated");
    const BlockId shared = splitBlockBefore(atomic, ".atomic");
    const BlockId local = function_.createBlock(derivedName(function_[block].name, ".local"), shared);
    Builder builder(function_, atomic);
    const ValueId merged = builder.phi(rest, typeOf(atomic));
    function_.replaceAllUses(atomic, merged);
    function_.addIncoming(merged, atomic, shared);
    builder.setPosition(Function::atEnd(local));
    function_.addIncoming(merged, buildPlain(builder, atomic), local);
    builder.jump(rest);

    function_.erase(terminator(block));
    builder.setPosition(Function::atEnd(block));
    const ValueId pointer = leftOf(atomic);
    const GlobalId test = module_.declareFunction("llvm.nvvm.isspacep.local", types_.function(kI1, {&kPointer, 1}));
    builder.branch(builder.call(test, {&pointer, 1}), local, shared);
  }

  AliasAnalysis alias_;
};

}  // namespace

bool lowerLocalAtomics(Function& function, PassContext& context, bool mayPointLocally) {
  return AtomicLowering(function, context).run(mayPointLocally);
}

// `vprintf` only reads the arguments that it is handed.
bool letsLocalAddressesOut(Module& module) {
  const GlobalId printer = module.findGlobal("vprintf");
  for (const GlobalId id : module.globals.ids()) {
    const Function* function = module.body(id);
    std::vector<ValueId> pending;
    for (ValueId value(0); function != nullptr && value.index < function->valueLimit(); ++value.index) {
      if (function->opcode(value) == Opcode::Alloca) {
        pending.push_back(value);
      }
    }
    while (!pending.empty()) {
      const ValueId pointer = pending.back();
      pending.pop_back();
      for (const ValueId user : function->users(pointer)) {
        const Opcode opcode = function->opcode(user);
        const bool isHarmlessCall = opcode == Opcode::Call && (isModelled(function->intrinsic(user)) ||
                                                               (printer && function->calledFunction(user) == printer));
        if (opcode == Opcode::GetElementPtr) {
          pending.push_back(user);
        } else if (!isHarmlessCall && opcode != Opcode::Load && opcode != Opcode::AtomicUpdate &&
                   opcode != Opcode::CompareExchange &&
                   (opcode != Opcode::Store || function->operand(user, 0) == pointer)) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace passlens::ptx
