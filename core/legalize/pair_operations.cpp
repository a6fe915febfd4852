#include "core/legalize/pair_operations.h"

#include "core/legalize/lane_operations.h"
#include "core/support/bit_set.h"

namespace passlens {
namespace {

ValueId buildResult(Builder& builder, Intrinsic intrinsic, TypeId type) {
  const ValueId leftLow = Function::argument(0);
  const ValueId leftHigh = Function::argument(1);
  const ValueId rightLow = Function::argument(2);
  const ValueId rightHigh = Function::argument(3);
  if (isPairComparison(intrinsic)) {
    const ValueId ties = builder.compare(Predicate::Eq, leftHigh, rightHigh);
    const ValueId byLow = builder.compare(toUnsigned(predicateOfPair(intrinsic)), leftLow, rightLow);
    return builder.select(ties, byLow, builder.compare(predicateOfPair(intrinsic), leftHigh, rightHigh));
  }
  const bool adds = intrinsic == Intrinsic::AddPairs;
  const Opcode opcode = adds ? Opcode::Add : Opcode::Sub;
  const ValueId low = builder.binary(opcode, leftLow, rightLow);
  const ValueId carries = builder.compare(Predicate::Ult, adds ? low : leftLow, rightLow);
  const ValueId carry = builder.cast(Opcode::ZExt, carries, builder.function().type(low));
  const ValueId high = builder.binary(opcode, builder.binary(opcode, leftHigh, rightHigh), carry);
  return builder.insertValue(builder.insertValue(builder.function().constants().poison(type), low, 0), high, 1);
}

BitSet findCallees(const Module& module) {
  BitSet callees;
  for (const GlobalId id : module.globals.ids()) {
    const Function* body = module.body(id);
    for (ValueId value(0); body != nullptr && value.index < body->valueLimit(); ++value.index) {
      if (isOwnIntrinsic(body->intrinsic(value))) {
        callees.insert(body->calledFunction(value));
      }
    }
  }
  return callees;
}

}  // namespace

Predicate predicateOfPair(Intrinsic comparison) {
  switch (comparison) {
    case Intrinsic::PairULess:
      return Predicate::Ult;
    case Intrinsic::PairUAtLeast:
      return Predicate::Uge;
    case Intrinsic::PairSLess:
      return Predicate::Slt;
    default:
      return Predicate::Sge;
  }
}

void defineOwnIntrinsics(Module& module) {
  const BitSet callees = findCallees(module);
  for (const GlobalId id : module.globals.ids()) {
    const Intrinsic intrinsic = module.globals[id].intrinsic;
    if (isOwnIntrinsic(intrinsic) && !callees.contains(id)) {
      module.eraseGlobal(id);
    } else if (isOwnIntrinsic(intrinsic)) {
      module.globals[id].linkage = Linkage::Internal;
      module.globals[id].dsoLocal = true;
      Function& body = module.createBody(id);
      Builder builder(body);
      builder.setPosition(Function::atEnd(body.createBlock()));
      const ValueId result = isPairOperation(intrinsic) ? buildResult(builder, intrinsic, body.resultType())
                                                        : spellOutLaneOperation(builder, intrinsic);
      builder.emit({.opcode = Opcode::Return, .type = kVoid}, std::span(&result, result ? 1 : 0));
    }
  }
}

}  // namespace passlens
