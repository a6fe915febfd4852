#include "core/interpret/promises/promise_watcher.h"

#include <algorithm>

namespace passlens::interpreter {

PromiseWatcher::PromiseWatcher(Machine& machine, Strictness strictness)
    : machine_(machine),
      strictness_(strictness),
      values_(machine, strictness),
      calls_(machine),
      history_(machine.module, calls_),
      storedTypes_(machine.module) {}

void PromiseWatcher::pause() {
  function_ = nullptr;
  pointers_ = {};
}

void PromiseWatcher::startInstruction(const Function& function, ValueId instruction, Data operands) {
  if (!checksPromises()) {
    return;
  }
  const Opcode opcode = function.opcode(instruction);
  function_ = &function;
  instruction_ = instruction;
  pointers_ = isCall(opcode) || operands.empty() ? operands : operands.subspan(opcode == Opcode::Store ? 1 : 0, 1);
  frame_ = calls_.innermost().time;
  firstObject_ = objectCount_;
  if (isModelled(function.intrinsic(instruction))) {
    noteIntrinsic(operands.subspan(1));
  }
}

void PromiseWatcher::noteIntrinsic(Data arguments) {
  const Module& module = machine_.module;
  const Intrinsic intrinsic = function_->intrinsic(instruction_);
  if (intrinsic == Intrinsic::Assume) {
    values_.checkAssumption(function_->callInfo(instruction_).bundles, arguments.subspan(1));
  } else if (intrinsic == Intrinsic::NoAliasScope) {
    history_.declareScopes(module.constants.metadataOf(function_->callArgument(instruction_, 0)));
  } else if (intrinsic == Intrinsic::InvariantStart || intrinsic == Intrinsic::InvariantEnd) {
    const uint64_t address = arguments.back()[0].bits.low64();
    if (const Object* object = machine_.memory.find(address)) {
      history_.setInvariant(*object, address, arguments[arguments.size() - 2][0].bits.low64(),
                            intrinsic == Intrinsic::InvariantStart ? machine_.execution.line : 0);
    }
  }
}

void PromiseWatcher::finishInstruction(const Instruction& header, std::span<Scalar> result) {
  if (!checksPromises()) {
    return;
  }
  if (header.opcode == Opcode::Alloca) {
    result[0].origin = objectOrigin(result[0].bits.low64());
  } else if (header.opcode == Opcode::Store) {
    storedTypes_.noteStore(header, pointers_[0][0].bits.low64(),
                           machine_.layout.storeSize(function_->type(function_->operand(instruction_, 0))));
  } else if (header.opcode == Opcode::Load) {
    storedTypes_.checkLoad(header, pointers_[0][0].bits.low64());
  }
  if (header.has(kNoNans | kNoInfinities)) {
    values_.checkFloatFlags(header, result);
  }
  if (header.attachments && (header.opcode == Opcode::Load || isCall(header.opcode))) {
    values_.checkMetadata(header, result);
  }
}

// An integer that is made from a pointer is based on it for as long as it points into the same object.
Origin PromiseWatcher::combineOrigins(Data operands, uint32_t lane, const Scalar& result) {
  Origin origin = 0;
  for (const Datum& operand : operands) {
    const Origin own = lane < operand.count ? operand[lane].origin : 0;
    origin = own == 0 || own == origin ? origin : origin == 0 ? own : kMixedOrigin;
  }
  if (origin == 0 || (operands.size() == 1 && operands[0][0].bits.width() == result.bits.width())) {
    return origin;
  }
  const Origin object = objectOrigin(result.bits.low64());
  return object != 0 && object == calls_.chainOf(origin).object ? origin : kMixedOrigin;
}

// An instruction that only moves numbers, or steps from a pointer, has moved their origins with them.
void PromiseWatcher::noteResult(const Instruction& header, Data operands, std::span<Scalar> result) {
  const bool combines = isIntegerBinary(header.opcode) ||
                        (isCast(header.opcode) && header.opcode != Opcode::PtrToAddr) ||
                        (isCall(header.opcode) && static_cast<Intrinsic>(header.variant) == Intrinsic::PointerMask);
  for (uint32_t lane = 0; lane < result.size(); ++lane) {
    Scalar& scalar = result[lane];
    if (scalar.isPoison && kindOf(scalar.origin) != OriginKind::Cause) {
      scalar.origin = values_.findCause(header, operands, lane);
    } else if (checksPromises() && scalar.isDefined() && header.opcode == Opcode::GetElementPtr) {
      values_.checkElementPointer(header, operands, lane, scalar);
    } else if (checksPromises() && scalar.isDefined() && combines) {
      scalar.origin = combineOrigins(operands, lane, scalar);
    }
  }
}

Data PromiseWatcher::startCall(GlobalId callee, Data arguments) {
  if (!checksPromises()) {
    return arguments;
  }
  const Module& module = machine_.module;
  const Global& global = module.globals[callee];
  CallPromiseChecker::Call call{callee, {{global.attributes}, {global.line}}, objectCount_};
  call.resultType = machine_.types.result(global.valueType);
  if (function_ != nullptr) {
    const Instruction& header = (*function_)[instruction_];
    call.promises.lists[1] = function_->callInfo(instruction_).attributes;
    call.promises.lines[1] = machine_.execution.line;
    call.firstObject = firstObject_;
    call.isIntrinsic = function_->intrinsic(instruction_) != Intrinsic::None;
    call.isTail = header.has(kTail | kMustTail) && !call.isIntrinsic;
    call.resultType = module.body(callee) != nullptr ? call.resultType : header.type;
    if (function_->callInfo(instruction_).callingConvention != global.callingConvention && !call.isIntrinsic) {
      failUndefined("a call does not have the calling convention of its callee on line " + std::to_string(global.line));
    }
  }
  const CallPromises promises = call.promises;
  calls_.start(std::move(call));
  argumentValues_.resize(arguments.size());
  arguments_.clear();
  for (uint32_t position = 0; position < arguments.size(); ++position) {
    const Datum& argument = arguments[position];
    Scalars& value = argumentValues_[position];
    value.assign(argument.first, argument.first + argument.count);
    if (machine_.types.isPointer(argument.type) &&
        (function_ == nullptr || promises.find(module, position, Attribute::ByVal))) {
      value[0].origin = objectOrigin(value[0].bits.low64());
    }
    const Promises own = promises.all(module, position);
    values_.checkAttributes(own, argument.type, value);
    calls_.lend(position, own, argument.type, value);
    arguments_.push_back({argument.type, value.data(), argument.count});
  }
  pointers_ = function_ != nullptr && !isLifetimeMarker(function_->intrinsic(instruction_)) ? arguments_ : Data();
  return arguments_;
}

// A pointer from the library is new, or else is based on an argument.
void PromiseWatcher::finishCall(std::span<Scalar> result) {
  if (!checksPromises()) {
    return;
  }
  const CallPromiseChecker::Call& call = calls_.innermost();
  if (machine_.module.body(call.callee) == nullptr && machine_.types.isPointer(call.resultType) && !result.empty() &&
      result[0].origin == 0) {
    const uint64_t address = result[0].bits.low64();
    if (const Object* object = machine_.memory.find(address)) {
      result[0].origin =
          object->shadow->serial >= call.firstObject ? objectOrigin(address) : originAt(*object, address);
    }
  }
  if (!result.empty()) {
    values_.checkAttributes(call.promises.all(machine_.module, CallPromises::kResult), call.resultType, result);
  }
  calls_.finish(result);
}

void PromiseWatcher::abandonCalls(size_t keptCount) {
  pause();
  calls_.abandon(keptCount);
}

void PromiseWatcher::noteOutput() {
  calls_.checkOutput();
}

void PromiseWatcher::noteExit() {
  calls_.checkExit();
}

void PromiseWatcher::noteAllocation(Object& object) {
  object.shadow = std::make_unique<Shadow>(Shadow{objectCount_++});
  if (checksPromises()) {
    storedTypes_.forget(object.address, object.cells.size());
  }
}

// The library is given several pointers, and does not say which of them an access is through.
Origin PromiseWatcher::originAt(const Object& object, uint64_t address) const {
  std::optional<Origin> exact;
  std::optional<Origin> within;
  for (const Datum& operand : pointers_) {
    for (const Scalar& pointer : operand.all()) {
      if (machine_.types.isPointer(machine_.types.scalar(operand.type)) && object.reaches(pointer.bits.low64())) {
        std::optional<Origin>& found = pointer.bits.low64() == address ? exact : within;
        found = found.value_or(pointer.origin) == pointer.origin ? pointer.origin : kMixedOrigin;
      }
    }
  }
  return exact.value_or(within.value_or(0));
}

void PromiseWatcher::noteAccess(Object& object, uint64_t address, uint64_t bytes, bool isWrite) {
  if (isWrite) {
    storeOrigin(address, bytes, 0);
  }
  if (isWrite && checksPromises()) {
    storedTypes_.forget(address, bytes);
  }
  if (pointers_.empty()) {
    return;
  }
  const Access access{object, address, bytes, isWrite, originAt(object, address)};
  calls_.checkAccess(access);
  history_.check(access, (*function_)[instruction_], frame_);
  if (isWrite && object.isDead) {
    failUndefined("a write is outside the lifetime markers of the slot of line " + std::to_string(object.site));
  }
  if (isWrite) {
    object.shadow->lastWriteTime = calls_.tick();
  }
}

void PromiseWatcher::noteRelease(Object& object) {
  if (!pointers_.empty()) {
    calls_.checkRelease({object, object.address, 0, true, originAt(object, object.address)});
  }
  object.shadow->origins = {};
}

Origin PromiseWatcher::objectOrigin(uint64_t address) {
  const Object* object = checksPromises() ? machine_.memory.find(address) : nullptr;
  return object != nullptr && object->reaches(address) ? originOf(OriginKind::Object, object->shadow->serial) : 0;
}

std::vector<Origin> PromiseWatcher::storedOrigins(uint64_t address, uint64_t bytes) {
  const Object* object = machine_.memory.find(address);
  if (bytes == 0 || object->shadow->origins.empty()) {
    return {};
  }
  const Origin* first = &object->shadow->origins[static_cast<size_t>(address - object->address)];
  return {first, first + bytes};
}

Origin PromiseWatcher::storedOrigin(uint64_t address, uint64_t bytes) {
  const std::vector<Origin> origins = storedOrigins(address, bytes);
  const bool isUniform =
      std::all_of(origins.begin(), origins.end(), [&](Origin origin) { return origin == origins[0]; });
  return origins.empty() ? 0 : isUniform ? origins[0] : kMixedOrigin;
}

void PromiseWatcher::storeOrigin(uint64_t address, uint64_t bytes, Origin origin) {
  const Object& object = *machine_.memory.find(address);
  if (std::vector<Origin>& origins = object.shadow->origins; origin != 0 || !origins.empty()) {
    origins.resize(object.cells.size());
    std::fill_n(&origins[static_cast<size_t>(address - object.address)], bytes, origin);
  }
}

void PromiseWatcher::spoilByte(uint64_t address, const std::string& deed) {
  if (Object* object = machine_.memory.find(address); object != nullptr && object->reaches(address + 1)) {
    object->cells[static_cast<size_t>(address - object->address)] = kPoisonByte;
    storeOrigin(address, 1, values_.causeHere(deed));
  }
}

}  // namespace passlens::interpreter
