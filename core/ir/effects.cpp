#include "core/ir/effects.h"

#include <algorithm>

#include "core/support/text.h"

namespace passlens {

namespace {

// What follows "llvm.nvvm." in the name of the intrinsic that a value calls, or nothing.
std::string_view nvvmName(const Function& function, ValueId call) {
  constexpr std::string_view kPrefix = "llvm.nvvm.";
  const std::string_view name = function.intrinsic(call) == Intrinsic::Unknown
                                    ? function.module().name(function.module().asGlobal(function.callee(call)))
                                    : "";
  return name.starts_with(kPrefix) ? name.substr(kPrefix.size()) : "";
}

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return !name.empty() && std::any_of(prefixes.begin(), prefixes.end(),
                                      [&](std::string_view prefix) { return name.starts_with(prefix); });
}

// A special register that never changes for a thread, whatever its declaration says.
bool readsThreadConstant(const Function& function, ValueId call) {
  constexpr std::string_view kPrefix = "read.ptx.sreg.";
  const std::string_view name = nvvmName(function, call);
  return name.starts_with(kPrefix) &&
         startsWithAny(name.substr(kPrefix.size()), {"tid", "ntid", "ctaid", "nctaid", "lane", "warpsize"});
}

}  // namespace

bool isConvergent(const Function& function, ValueId call) {
  return function.callAttribute(call, Attribute::Convergent) != nullptr ||
         startsWithAny(nvvmName(function, call), {"bar", "shfl", "vote", "match", "redux", "activemask"});
}

uint32_t callMemoryEffects(const Function& function, ValueId call) {
  constexpr uint32_t kAnything = kReadsAnything | kWritesAnything;
  const Intrinsic intrinsic = function.intrinsic(call);
  switch (intrinsicInfo(intrinsic).effect) {
    case IntrinsicEffect::None:
      return 0;
    case IntrinsicEffect::ReadsArguments:
      return kReadsArguments;
    case IntrinsicEffect::WritesArguments: {
      const bool canBeVolatile = isBulkIntrinsic(intrinsic);
      const bool isVolatile = canBeVolatile && !function.constants().isZero(function.callArgument(call, 3));
      return isVolatile ? kAnything : kReadsArguments | kWritesArguments;
    }
    case IntrinsicEffect::Hint:
      return kWritesInaccessible;
    case IntrinsicEffect::Any:
      break;
  }
  if (readsThreadConstant(function, call)) {
    return 0;
  }
  const ValueId callee = function.callee(call);
  const bool isVolatileAssembly = function.constants().is(callee, ConstantKind::InlineAssembly) &&
                                  (function.constants().contents(callee).flags & kAssemblySideEffect) != 0;
  const AttributeEntry* memory = function.callAttribute(call, Attribute::Memory);
  if (memory == nullptr || isVolatileAssembly || !function.callInfo(call).bundles.empty()) {
    return kAnything;
  }
  // The copy of a `byval` argument is read on the caller's side, whatever the callee does.
  for (uint32_t index = 0; index < function.callArgumentCount(call); ++index) {
    if (function.callArgumentAttribute(call, index, Attribute::ByVal) != nullptr) {
      return static_cast<uint32_t>(memory->number) | kReadsArguments;
    }
  }
  return static_cast<uint32_t>(memory->number);
}

namespace {

bool mayAccess(const Function& function, ValueId instruction, Opcode plainAccess, uint32_t callEffects) {
  const Instruction& header = function[instruction];
  switch (header.opcode) {
    case Opcode::Load:
    case Opcode::Store:
      return header.opcode == plainAccess || header.has(kVolatile) || header.ordering > Ordering::Unordered;
    case Opcode::Fence:
    case Opcode::CompareExchange:
    case Opcode::AtomicUpdate:
    case Opcode::VaArg:
    case Opcode::CatchPad:
    case Opcode::CatchReturn:
      return true;
    default:
      return isCall(header.opcode) && (callMemoryEffects(function, instruction) & callEffects) != 0;
  }
}

}  // namespace

bool mayReadMemory(const Function& function, ValueId instruction) {
  return mayAccess(function, instruction, Opcode::Load, kReadsAnything);
}

bool mayWriteMemory(const Function& function, ValueId instruction) {
  return mayAccess(function, instruction, Opcode::Store, kWritesAnything);
}

bool mayNotReachNext(const Function& function, ValueId instruction) {
  const Instruction& header = function[instruction];
  if (!isCall(header.opcode)) {
    return header.opcode == Opcode::Store && header.has(kVolatile);
  }
  if (intrinsicInfo(function.intrinsic(instruction)).effect != IntrinsicEffect::Any ||
      readsThreadConstant(function, instruction)) {
    return false;
  }
  return function.callAttribute(instruction, Attribute::NoUnwind) == nullptr ||
         function.callAttribute(instruction, Attribute::WillReturn) == nullptr;
}

bool hasSideEffects(const Function& function, ValueId instruction) {
  const Opcode opcode = function.opcode(instruction);
  if (isPure(opcode) || opcode == Opcode::Phi) {
    return false;
  }
  return isTerminator(opcode) || isExceptionPad(opcode) || mayWriteMemory(function, instruction) ||
         mayNotReachNext(function, instruction);
}

bool isGuaranteedTailCall(const Function& function, ValueId instruction) {
  const Instruction& header = function[instruction];
  if (header.opcode != Opcode::Call || !header.has(kTail)) {
    return header.has(kMustTail);
  }
  return function.global().callingConvention == kTailConvention &&
         function.callInfo(instruction).callingConvention == kTailConvention &&
         function.opcode(header.next) == Opcode::Return &&
         (function.operandCount(header.next) == 0 || function.operand(header.next, 0) == instruction);
}

bool mayReturnTwice(const Function& function, ValueId call) {
  const GlobalId callee = function.module().asGlobal(function.callee(call));
  const std::string_view name = callee ? function.module().name(callee) : "";
  return function.callAttribute(call, Attribute::ReturnsTwice) != nullptr || name == "vfork" || name == "getcontext" ||
         (name.ends_with("setjmp") && isListed("setjmp,_setjmp,sigsetjmp,__sigsetjmp", name));
}

bool isStaticAlloca(const Function& function, ValueId value) {
  return function.opcode(value) == Opcode::Alloca && function.blockOf(value) == function.entry() &&
         function.constants().isSmallInteger(function.operand(value, 0)) && !function[value].has(kInAlloca);
}

}  // namespace passlens
