// Control flow: frames, branches and calls.
#include "core/interpret/machine/machine.h"

#include <algorithm>

#include "core/interpret/machine/watcher.h"
#include "core/text/print/printer.h"

namespace passlens::interpreter {
namespace {

constexpr uint64_t kFrameBytes = 64;
constexpr uint64_t kScalarBytes = 24;
constexpr uint64_t kStepsBetweenCheckpoints = 1U << 20;

}  // namespace

Machine::Machine(Module& program, const RunLimits& limits, Variation variation, Execution& record)
    : module(program),
      types(program.types),
      layout(program.layout),
      choices(variation),
      memory(program.layout.pointerBits(), limits.memoryBytes, choices),
      execution(record),
      stepLimit_(limits.steps),
      functions_(program.globals.size()),
      addresses_(program.globals.size()) {}

void Machine::passCheckpoint(uint64_t steps) {
  if (steps > stepLimit_ - execution.steps) {
    throw Stop{Ending::Limit, "the program is still running at the step limit of " + std::to_string(stepLimit_)};
  }
  checkpoint_ =
      static_cast<uint32_t>(std::min<uint64_t>(execution.steps + steps + kStepsBetweenCheckpoints, stepLimit_));
  if (surroundings.listener != nullptr) {
    surroundings.listener->noteProgress(execution);
  }
}

Scalars Machine::run(uint64_t function, Data arguments) {
  initializeVariables();
  result_.clear();
  callAddress(function, arguments, {}, kVoid);
  runDownTo(0);
  return result_;
}

void Machine::collectCounts() {
  for (const GlobalId id : functions_.ids()) {
    if (!functions_[id].blockCounts.empty()) {
      for (const BlockId block : module.body(id)->blocks()) {
        execution.blocks.push_back({id, block, functions_[id].blockCounts[block.index]});
      }
    }
  }
}

Datum Machine::operand(ValueId value) {
  if (!isLocal(value)) {
    return constant(value);
  }
  const Frame& frame = frames_.back();
  const uint32_t slot = frame.slots[value.index];
  return {(*frame.function)[value].type, frame.values.data() + slot, frame.slots[value.index + 1] - slot};
}

void Machine::define(ValueId value, std::span<const Scalar> scalars) {
  Frame& frame = frames_.back();
  PASSLENS_CHECK(scalars.size() == frame.slots[value.index + 1] - frame.slots[value.index]);
  std::copy(scalars.begin(), scalars.end(), frame.values.begin() + frame.slots[value.index]);
}

Machine::FunctionState& Machine::stateOf(const Function& function) {
  FunctionState& state = functions_[function.id()];
  if (state.slots.empty()) {
    state.slots.push_back(0);
    for (uint32_t index = 0; index < function.valueLimit(); ++index) {
      const uint32_t count =
          function.opcode(ValueId(index)) == Opcode::Erased ? 0 : countOf(function.type(ValueId(index)));
      memory.charge(count);
      state.slots.push_back(state.slots.back() + count);
      if (function.intrinsic(ValueId(index)) == Intrinsic::LifetimeStart &&
          isLocal(function.callArgument(ValueId(index), 0))) {
        state.startsDead.insert(function.callArgument(ValueId(index), 0));
      }
    }
    state.shortcuts.places.resize(function.valueLimit());
    state.blockCounts.resize(function.blockLimit());
  }
  return state;
}

void Machine::watchParameters() {
  const Function& function = *frames_.back().function;
  std::vector<Datum> parameters;
  for (uint32_t index = 0; index < function.argumentCount(); ++index) {
    parameters.push_back(operand(Function::argument(index)));
  }
  const Data watched = watcher->startCall(function.id(), parameters);
  frames_.back().watchedCalls = watcher->callCount();
  for (uint32_t index = 0; index < function.argumentCount(); ++index) {
    define(Function::argument(index), Scalars(watched[index].all().begin(), watched[index].all().end()));
  }
}

// `call` is the caller's instruction, if there is a caller.
void Machine::enter(const Function& function, Data arguments, ValueId call) {
  FunctionState& state = stateOf(function);
  bool fits = arguments.size() >= function.argumentCount() &&
              (!call || frames_.back().function->type(call) == function.resultType() ||
               frames_.back().function->type(call) == kVoid);
  for (uint32_t index = 0; fits && index < function.argumentCount(); ++index) {
    fits = arguments[index].type == function.type(Function::argument(index));
  }
  if (!fits) {
    failUndefined("a call does not have the type of " + printGlobalName(module, function.id()));
  }
  const Function& caller = call ? *frames_.back().function : function;
  memory.charge(kFrameBytes + (state.slots.back() * kScalarBytes));
  spend(state.slots.back() / 64);
  Frame frame{&function,           state.slots.data(), Scalars(state.slots.back()), function[function.entry()].first,
              memory.stackDepth(), ++frameSerial_};
  for (uint32_t index = 0; index < function.argumentCount(); ++index) {
    const Datum& argument = arguments[index];
    const AttributeEntry* byValue =
        call ? caller.callArgumentAttribute(call, index, Attribute::ByVal)
             : module.attributes.find(module.attributes.ofParameter(function.global().attributes, index),
                                      Attribute::ByVal);
    if (byValue != nullptr) {
      // The site is the call's, as that of the slot which inlining makes.
      const uint64_t slot = memory.allocate(layout.allocationSize(byValue->type), 256, Storage::Stack, execution.line);
      copy(slot, address(argument), layout.storeSize(byValue->type));
      frame.values[state.slots[index]] = number(argument.type, slot);
    } else {
      std::copy_n(argument.first, argument.count, frame.values.begin() + state.slots[index]);
    }
  }
  if (types[function.global().valueType].variadic) {
    frame.variadicArea = passVariadic(function, arguments, caller, call);
  }
  ++state.blockCounts[function.entry().index];
  frames_.push_back(std::move(frame));
  if (watcher != nullptr) {
    watchParameters();
  }
}

void Machine::dropFrame() {
  memory.popStack(frames_.back().stackDepth);
  memory.refund(kFrameBytes + (frames_.back().values.size() * kScalarBytes));
  frames_.pop_back();
}

void Machine::leave() {
  dropFrame();
  if (frames_.size() > (callsBack_.empty() ? 0 : callsBack_.back())) {
    result_.resize(countOf(frames_.back().function->type(frames_.back().next)));
    finish(frames_.back().next);
  }
}

// All of a block's phis read before any of them is written.
void Machine::jump(BlockId from, BlockId to) {
  const Function& function = *frames_.back().function;
  ++functions_[function.id()].blockCounts[to.index];
  result_.clear();
  for (const ValueId phi : function.phis(to)) {
    const Datum incoming = operand(function.incomingValueFor(phi, from));
    result_.insert(result_.end(), incoming.first, incoming.first + incoming.count);
  }
  spend(result_.size());
  std::span<Scalar> rest = result_;
  for (const ValueId phi : function.phis(to)) {
    if (watcher != nullptr) {
      watcher->finishInstruction(function[phi], rest.first(operand(phi).count));
    }
    define(phi, rest.first(operand(phi).count));
    rest = rest.subspan(operand(phi).count);
  }
  frames_.back().next = function.firstNonPhi(to);
}

// Gives the instruction its result, and goes on.
void Machine::finish(ValueId instruction) {
  const Function& function = *frames_.back().function;
  if (watcher != nullptr) {
    watcher->finishInstruction(function[instruction], result_);
  }
  define(instruction, result_);
  if (isTerminator(function.opcode(instruction))) {
    jump(function.blockOf(instruction), function.successor(instruction, 0));
  } else {
    frames_.back().next = function[instruction].next;
  }
}

// Gives whether the call is over, as one of the library is, with its result in `result_`.
bool Machine::callAddress(uint64_t function, Data arguments, ValueId call, TypeId result) {
  const Object* target = memory.find(function);
  if (target == nullptr || target->storage != Storage::Code || target->address != function) {
    failUndefined("a call through a pointer that is not a function's");
  }
  const GlobalId callee(target->site);
  if (const Function* body = module.body(callee)) {
    enter(*body, arguments, call);
    return false;
  }
  arguments = watcher != nullptr ? watcher->startCall(callee, arguments) : arguments;
  if (!callLibrary(module.name(callee), result, arguments, result_) &&
      !callHelper(module.name(callee), result, arguments, result_)) {
    throw Stop{Ending::Unsupported,
               "the interpreter's library has no " + printGlobalName(module, callee) + " of this type"};
  }
  if (watcher != nullptr) {
    watcher->finishCall(result_);
  }
  return true;
}

void Machine::call(ValueId instruction, const Instruction& header) {
  const Function& function = *frames_.back().function;
  const Data arguments = Data(operands_).subspan(1, function.callArgumentCount(instruction));
  if (isModelled(function.intrinsic(instruction))) {
    if (watcher != nullptr) {
      callIntrinsic(header, watcher->startCall(module.asGlobal(function.callee(instruction)), arguments), result_);
      watcher->finishCall(result_);
    } else {
      callIntrinsic(header, arguments, result_);
    }
    finish(instruction);
    return;
  }
  if (module.constants.is(function.callee(instruction), ConstantKind::InlineAssembly)) {
    callAssembly(instruction, header, arguments);
    finish(instruction);
    return;
  }
  if ((function.intrinsic(instruction) == Intrinsic::Unknown && callProcessorIntrinsic(instruction, arguments)) ||
      callAddress(address(operands_[0]), arguments, instruction, header.type)) {
    finish(instruction);
  }
}

// A switch's successor. Bits that are undefined do not matter where the others rule out every case.
uint32_t Machine::chooseCase() {
  const Scalar& subject = operands_[0][0];
  if (subject.isPoison) {
    require(subject, Need::Branch);
  }
  for (uint32_t index = 1; index < operands_.size(); ++index) {
    const WideInteger& label = operands_[index][0].bits;
    if (!subject.undefined ? label == subject.bits
                           : (label & ~masks_[subject.undefined]) == subject.bits &&
                                 require(pack(PartlyDefined::unknown(1)), Need::Branch) != 0) {
      return index;
    }
  }
  return 0;
}

// A block's address is its function's, plus the block's serial number.
void Machine::branch(ValueId instruction, const Instruction& header) {
  const Function& function = *frames_.back().function;
  uint32_t taken = 0;
  if (header.opcode == Opcode::Branch) {
    taken = require(operands_[0][0], Need::Branch) == 0 ? 1 : 0;
  } else if (header.opcode == Opcode::Switch) {
    taken = chooseCase();
  } else if (header.opcode == Opcode::IndirectBranch) {
    const uint64_t serial = require(operands_[0][0], Need::Branch) - addressOf(function.id());
    const uint32_t count = function.successorCount(instruction);
    while (taken < count && function[function.successor(instruction, taken)].serial != serial) {
      ++taken;
    }
    if (taken == count) {
      failUndefined("an indirectbr to an address that it does not list");
    }
  }
  jump(header.block, function.successor(instruction, taken));
}

uint64_t Machine::accessedAddress(const Instruction& header) {
  const uint64_t accessed = address(operands_[header.opcode == Opcode::Store ? 1 : 0]);
  if (accessed % header.alignment() != 0) {
    failUndefined("an address is not a multiple of its stated alignment, " + std::to_string(header.alignment()));
  }
  return accessed;
}

void Machine::allocateSlot(ValueId instruction, const Instruction& header) {
  const Function& function = *frames_.back().function;
  const uint64_t bytes = std::min<uint64_t>(layout.allocationSize(header.sourceType()), UINT32_MAX) *
                         std::min<uint64_t>(require(operands_[0][0], Need::Size), UINT32_MAX);
  const Slot slot{holderOf(instruction), functions_[function.id()].startsDead.contains(instruction)};
  const bool isFixed = header.block == function.entry() && !isLocal(function.operand(instruction, 0));
  result_.push_back(number(
      header.type, memory.allocate(bytes, header.alignment(), Storage::Stack, header.line, isFixed ? &slot : nullptr)));
  spend(bytes / 256);
}

void Machine::markLifetime(const Scalar& pointer, bool isStart) {
  Object* slot = pointer.isDefined() ? memory.find(pointer.bits.low64()) : nullptr;
  if (slot != nullptr && slot->storage == Storage::Stack && slot->address == pointer.bits.low64()) {
    const Frame& frame = frames_.back();
    spend(slot->cells.size() / 256);
    memory.markLifetime(*slot, holderOf(frame.function->callArgument(frame.next, 0)), isStart);
  }
}

void Machine::step() {
  const Function& function = *frames_.back().function;
  const ValueId instruction = frames_.back().next;
  const Instruction& header = function[instruction];
  execution.line = header.line != 0 ? header.line : execution.line;
  operands_.clear();
  result_.clear();
  uint32_t size = 0;
  for (const ValueId value : function.operands(instruction)) {
    if (!isBlockValue(value)) {
      operands_.push_back(operand(value));
      size += operands_.back().count;
    }
  }
  spend(1 + (size / 16));
  if (!uninitialized_.empty()) {
    initializeVariables();
  }
  if (watcher != nullptr) {
    watcher->startInstruction(function, instruction, operands_);
  }
  switch (header.opcode) {
    case Opcode::Return:
      if (!operands_.empty()) {
        result_.assign(operands_[0].first, operands_[0].first + operands_[0].count);
      }
      if (watcher != nullptr) {
        watcher->finishCall(result_);
      }
      leave();
      return;
    case Opcode::Jump:
    case Opcode::Branch:
    case Opcode::Switch:
    case Opcode::IndirectBranch:
      branch(instruction, header);
      return;
    case Opcode::Call:
    case Opcode::Invoke:
    case Opcode::CallBranch:
      call(instruction, header);
      return;
    case Opcode::Resume:
      if (operands_[0].count == 0) {
        failUndefined("a resume has no exception");
      }
      raise(address(operands_[0]), false);
    case Opcode::Unreachable:
      failUndefined("'unreachable' is reached");
    case Opcode::Alloca:
      allocateSlot(instruction, header);
      break;
    case Opcode::Load:
      read(accessedAddress(header), header.type, result_);
      break;
    case Opcode::Store:
      write(accessedAddress(header), operands_[0]);
      break;
    case Opcode::Fence:
      break;
    case Opcode::CompareExchange:
    case Opcode::AtomicUpdate:
      updateAtomically(header, accessedAddress(header), operands_, result_);
      break;
    case Opcode::VaArg:
      read(nextVariadic(address(operands_[0]), header.type), header.type, result_);
      break;
    default:
      evaluate(header, operands_, result_);
      break;
  }
  finish(instruction);
}

}  // namespace passlens::interpreter
