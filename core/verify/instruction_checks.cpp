// The part of FunctionVerifier that knows each opcode's rules.
#include <algorithm>

#include "core/ir/typing.h"
#include "core/support/sort.h"
#include "core/text/print/printer.h"
#include "core/verify/annotation_checks.h"
#include "core/verify/function_verifier.h"

namespace passlens {

void FunctionVerifier::checkInstruction(ValueId instruction) {
  const Function& function = *function_;
  const Instruction& header = function[instruction];
  require(header.type != kLabel && header.type != kMetadata, instruction, "cannot give a label or metadata");
  if (isPure(header.opcode)) {
    checkPure(instruction);
    return;
  }
  switch (header.opcode) {
    case Opcode::Return:
      if (const TypeId given = header.operandCount == 0 ? kVoid : operandType(instruction, 0);
          given != function.resultType()) {
        failRule(instruction, "gives " + printType(module_, given) + ", but the function returns " +
                                  printType(module_, function.resultType()));
      }
      break;
    case Opcode::Branch:
      require(operandType(instruction, 0) == kI1, instruction, "needs an i1 condition");
      break;
    case Opcode::Switch:
      checkSwitch(instruction);
      break;
    case Opcode::IndirectBranch:
      require(types_.isPointer(operandType(instruction, 0)), instruction, "needs a pointer");
      break;
    case Opcode::Invoke:
    case Opcode::CallBranch:
    case Opcode::Call:
      checkCall(instruction);
      break;
    case Opcode::Alloca:
      require(isSized(module_, header.sourceType()) && header.sourceType() != kX86Amx, instruction,
              "needs a type that has a size");
      require(types_.isInteger(operandType(instruction, 0)), instruction, "needs an integer count");
      break;
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::CompareExchange:
    case Opcode::AtomicUpdate:
      checkMemoryAccess(instruction);
      break;
    case Opcode::Fence:
      require(header.ordering >= Ordering::Acquire, instruction, "needs acquire, release, acq_rel or seq_cst");
      break;
    case Opcode::VaArg:
      require(types_.kind(header.type) != TypeKind::Function, instruction, "cannot give a function");
      break;
    case Opcode::Jump:
    case Opcode::Unreachable:
    case Opcode::Phi:
      break;
    default:
      checkExceptionHandling(instruction);
  }
}

void FunctionVerifier::checkPure(ValueId instruction) {
  const Instruction& header = (*function_)[instruction];
  SmallVector<ValueId> operands;
  SmallVector<TypeId> operandTypes;
  for (const ValueId operand : function_->operands(instruction)) {
    operands.push_back(operand);
    operandTypes.push_back(function_->type(operand));
  }
  PureOperation operation{header.opcode, operands, operandTypes, header.type, {}};
  if (header.opcode == Opcode::GetElementPtr) {
    operation.statedType = header.sourceType();
    require(isSized(module_, header.sourceType()), instruction, "cannot index a type that has no size");
  } else if (isMemberOperation(header.opcode)) {
    operation.indices = module_.indices(header.detail);
  }
  const Typing typing = typeOperation(module_, operation);
  if (typing.type != header.type) {
    const char* fault = typing.type ? "has a result whose type does not follow from its operands" : typing.fault;
    failInvalid(describeTypingFault(module_, operation, fault, printType), header.line);
  }
  if (header.opcode == Opcode::ICmp || header.opcode == Opcode::FCmp) {
    require((header.predicate() >= Predicate::Eq) == (header.opcode == Opcode::ICmp), instruction,
            "has the other kind's predicate");
  }
}

void FunctionVerifier::checkSwitch(ValueId instruction) {
  const Function& function = *function_;
  const TypeId type = operandType(instruction, 0);
  require(types_.isInteger(type), instruction, "needs an integer");
  caseValues_.clear();
  for (uint32_t index = 0; index < function.caseCount(instruction); ++index) {
    const ValueId value = function.caseValue(instruction, index);
    require(module_.constants.is(value, ConstantKind::Integer) && function.type(value) == type, instruction,
            "needs cases that are constants of its value's type");
    caseValues_.push_back(value.index);
  }
  sortStably(caseValues_);
  if (const auto twice = std::adjacent_find(caseValues_.begin(), caseValues_.end()); twice != caseValues_.end()) {
    failRule(instruction, "has the case " + quote(ValueId(*twice)) + " twice");
  }
}

void FunctionVerifier::checkMemoryAccess(ValueId instruction) {
  const Instruction& header = (*function_)[instruction];
  const TypeId accessed = accessedType(*function_, instruction);
  require(types_.isPointer(operandType(instruction, header.opcode == Opcode::Store ? 1 : 0)), instruction,
          "needs a pointer");
  require(isSized(module_, accessed), instruction, "needs a type that has a size");
  if (header.ordering != Ordering::NotAtomic || isAlwaysAtomic(header.opcode)) {
    checkAtomic(instruction, accessed);
  }
}

void FunctionVerifier::checkAtomic(ValueId instruction, TypeId accessed) {
  const Instruction& header = (*function_)[instruction];
  const auto releases = [](Ordering ordering) {
    return ordering == Ordering::Release || ordering == Ordering::AcquireRelease;
  };
  const bool isWord = types_.isInteger(accessed) || types_.isPointer(accessed);
  bool suits = !types_.isAggregate(accessed) && module_.layout.hasFixedSize(accessed);
  bool isOrdered = header.ordering >= Ordering::Monotonic;
  if (header.opcode == Opcode::Load) {
    isOrdered = !releases(header.ordering);
  } else if (header.opcode == Opcode::Store) {
    isOrdered = header.ordering != Ordering::Acquire && header.ordering != Ordering::AcquireRelease;
  } else if (header.opcode == Opcode::CompareExchange) {
    isOrdered = isOrdered && header.failureOrdering >= Ordering::Monotonic && !releases(header.failureOrdering);
    suits = isWord && operandType(instruction, 2) == accessed;
  } else if (header.atomicOperation() == AtomicOperation::Exchange) {
    suits = isWord || TypeStore::isFloat(accessed);
  } else if (header.atomicOperation() >= AtomicOperation::FAdd &&
             header.atomicOperation() <= AtomicOperation::FMinimum) {
    suits = suits && TypeStore::isFloat(types_.scalar(accessed));
  } else {
    suits = types_.isInteger(accessed);
  }
  require(isOrdered, instruction, "cannot have this ordering");
  const uint64_t bits = module_.layout.sizeInBits(accessed);
  if (!suits || bits < 8 || !std::has_single_bit(bits)) {
    failRule(instruction, "cannot be atomic on " + printType(module_, accessed));
  }
}

void FunctionVerifier::checkExceptionHandling(ValueId instruction) {
  const Function& function = *function_;
  const Instruction& header = function[instruction];
  if (header.opcode == Opcode::LandingPad || header.opcode == Opcode::Resume) {
    const TypeId type = header.opcode == Opcode::Resume ? operandType(instruction, 0) : header.type;
    require(static_cast<bool>(function.global().personality), instruction, "needs its function to have a personality");
    require(!landingPadType_ || landingPadType_ == type, instruction,
            "needs the type of the function's other landing pads");
    require(header.operandCount != 0 || header.has(kCleanup), instruction, "needs a clause or 'cleanup'");
    landingPadType_ = type;
    return;
  }
  const ValueId parent = function.operand(instruction, 0);
  const Opcode parentOpcode = function.opcode(parent);
  bool suits =
      module_.constants.isZero(parent) || parentOpcode == Opcode::CatchPad || parentOpcode == Opcode::CleanupPad;
  if (header.opcode == Opcode::CatchPad) {
    suits = parentOpcode == Opcode::CatchSwitch;
  } else if (!isExceptionPad(header.opcode)) {
    suits = parentOpcode == (header.opcode == Opcode::CatchReturn ? Opcode::CatchPad : Opcode::CleanupPad);
  }
  require(suits, instruction, "names a token that is not the kind of pad that it belongs to");
}

void FunctionVerifier::checkCall(ValueId call) {
  const Function& function = *function_;
  const Instruction& header = function[call];
  const CallInfo& info = function.callInfo(call);
  const std::span<const TypeId> parameters = types_.members(info.functionType);
  require(types_.isPointer(operandType(call, 0)), call, "needs a pointer to call");
  require(header.type == types_.result(info.functionType) && header.operandCount > info.argumentCount &&
              (types_[info.functionType].variadic ? info.argumentCount >= parameters.size()
                                                  : info.argumentCount == parameters.size()),
          call, "does not match its own function type");
  const GlobalId callee = module_.asGlobal(function.callee(call));
  const Intrinsic intrinsic = callee ? module_.globals[callee].intrinsic : Intrinsic::None;
  require(!callee || !module_.globals[callee].erased, call, "names a function that was erased");
  require(function.intrinsic(call) == intrinsic, call, "is marked as another intrinsic than it calls");
  const bool isAssembly = module_.constants.is(function.callee(call), ConstantKind::InlineAssembly);
  SmallVector<TypeId, 8> argumentTypes;
  for (uint32_t index = 0; index < info.argumentCount; ++index) {
    const bool isWrapped =
        index < parameters.size() && parameters[index] == kMetadata && intrinsic == Intrinsic::Unknown;
    argumentTypes.push_back(isWrapped ? kMetadata : operandType(call, index + 1));
    require(index >= parameters.size() || argumentTypes.back() == parameters[index], call,
            "has an argument of the wrong type");
    require(intrinsic != Intrinsic::None || (argumentTypes.back() != kToken && argumentTypes.back() != kMetadata), call,
            "can pass a token or metadata only to an intrinsic");
    require(isAssembly || intrinsic == Intrinsic::Unknown ||
                !module_.attributes.has(module_.attributes.ofParameter(info.attributes, index), Attribute::ElementType),
            call, "can have 'elementtype' only for inline assembly and a few intrinsics");
  }
  if (info.argumentCount > parameters.size() || checkedCalls_.insert(header.detail)) {
    checkAttributes(module_, info.attributes, header.type, argumentTypes, header.line);
  }
  require(header.type != kToken || intrinsic != Intrinsic::None, call, "can get a token only from an intrinsic");
  if (header.opcode == Opcode::Invoke) {
    require(isExceptionPad(function.opcode(function.firstNonPhi(function.successor(call, 1)))), call,
            "must unwind to a block that starts with a landing pad");
  }
  if (intrinsic != Intrinsic::None) {
    checkIntrinsicCall(call);
  } else if (isAssembly) {
    checkInlineAssembly(call);
  }
  if (header.has(kMustTail)) {
    checkMustTail(call);
  }
}

void FunctionVerifier::checkIntrinsicCall(ValueId call) {
  const Function& function = *function_;
  const Intrinsic intrinsic = function.intrinsic(call);
  require(static_cast<bool>(function.calledFunction(call)), call, "must use an intrinsic's own type");
  require(function.opcode(call) == Opcode::Call || intrinsic == Intrinsic::Unknown || intrinsic == Intrinsic::DoNothing,
          call, "cannot call this intrinsic, which never unwinds");
  for (uint32_t rest = immediateParameters(intrinsic); rest != 0; rest &= rest - 1) {
    const auto index = static_cast<uint32_t>(std::countr_zero(rest));
    const ValueId argument = function.callArgument(call, index);
    if (!isConstant(argument) || !isNumberKind(module_.constants.kind(argument))) {
      failRule(call,
               "needs a constant as argument " + std::to_string(index + 1) + " of " + quote(function.callee(call)));
    }
  }
  if (isLifetimeMarker(intrinsic)) {
    const ValueId slot = function.callArgument(call, 0);
    require(function.opcode(slot) == Opcode::Alloca || module_.constants.is(slot, ConstantKind::Poison), call,
            "can mark the lifetime only of an alloca");
  }
}

void FunctionVerifier::checkInlineAssembly(ValueId call) {
  const Function& function = *function_;
  const CallInfo& info = function.callInfo(call);
  std::string_view rest = module_.strings[module_.constants.contents(function.callee(call)).constraints];
  uint32_t inputs = 0;
  uint32_t outputs = 0;
  while (!rest.empty()) {
    const std::string_view constraint = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(constraint.size() + 1, rest.size()));
    const bool isIndirect = constraint.starts_with('*') || constraint.starts_with("=*");
    if (constraint.starts_with('=') && !isIndirect) {
      ++outputs;
    } else if (!constraint.starts_with('~') && !constraint.starts_with('!')) {
      require(inputs < info.argumentCount, call, "has fewer arguments than its assembly has inputs");
      const bool hasType =
          module_.attributes.has(module_.attributes.ofParameter(info.attributes, inputs++), Attribute::ElementType);
      require(hasType == isIndirect, call, "needs 'elementtype' on its assembly's indirect operands, and on no others");
    }
  }
  const TypeId result = function.type(call);
  const uint64_t results = types_.isStruct(result) ? types_.partCount(result) : uint64_t{result != kVoid};
  require(inputs == info.argumentCount && outputs == results, call, "does not match its assembly's constraints");
}

void FunctionVerifier::checkMustTail(ValueId call) {
  const Function& function = *function_;
  const CallInfo& info = function.callInfo(call);
  ValueId result = call;
  ValueId next = function[call].next;
  if (function.opcode(next) == Opcode::Bitcast && function.operand(next, 0) == call) {
    result = std::exchange(next, function[next].next);
  }
  require(function.opcode(next) == Opcode::Return &&
              (function.operandCount(next) == 0 || function.operand(next, 0) == result ||
               module_.constants.isUndefOrPoison(function.operand(next, 0))),
          call, "is 'musttail', so a 'ret' of its result must follow");
  constexpr uint32_t kSwiftTailConvention = 20;
  const bool mayDiffer = info.callingConvention == kTailConvention || info.callingConvention == kSwiftTailConvention;
  require(info.callingConvention == function.global().callingConvention &&
              (mayDiffer || info.functionType == function.global().valueType),
          call, "is 'musttail', so it needs its caller's type and calling convention");
}

}  // namespace passlens
