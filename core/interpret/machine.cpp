// Control flow: frames, branches and calls.
#include "core/interpret/machine.h"

#include <algorithm>

#include "core/text/printer.h"

namespace passlens::interpreter {
namespace {

constexpr uint64_t kFrameBytes = 64;
constexpr uint64_t kScalarBytes = 24;

}  // namespace

Machine::Machine(Module& program, const RunLimits& limits, Execution& record)
    : module(program),
      types(program.types),
      layout(program.layout),
      memory(program.layout.pointerBits(), limits.memoryBytes),
      execution(record),
      stepLimit_(limits.steps),
      functions_(program.globals.size()),
      addresses_(program.globals.size()) {}

void Machine::spend(uint64_t steps) {
  if (steps > stepLimit_ - execution.steps) {
    throw Stop{Ending::Limit, "the program is still running at the step limit of " + std::to_string(stepLimit_)};
  }
  execution.steps += static_cast<uint32_t>(steps);
}

// Runs the module's constructors, least priority first.
void Machine::start() {
  if (layout.isBigEndian() || layout.pointerBits() < 32 || layout.pointerBits() > 64) {
    throw Stop{Ending::Unsupported, "only little-endian modules with pointers of 32 to 64 bits can be run"};
  }
  const GlobalId list = module.findGlobal("llvm.global_ctors");
  if (!list || !module.globals[list].initializer) {
    return;
  }
  std::vector<std::pair<uint64_t, GlobalId>> constructors;
  for (const ValueId entry : module.constants.operands(module.globals[list].initializer)) {
    const std::span<const ValueId> fields = module.constants.operands(entry);
    if (fields.size() >= 2 && module.constants.isSmallInteger(fields[0]) &&
        module.body(module.asGlobal(fields[1])) != nullptr) {
      constructors.emplace_back(pairKey(static_cast<uint32_t>(module.constants.unsignedValue(fields[0])),
                                        static_cast<uint32_t>(constructors.size())),
                                module.asGlobal(fields[1]));
    }
  }
  while (!constructors.empty()) {
    const auto first = std::min_element(constructors.begin(), constructors.end());
    run(first->second, {});
    constructors.erase(first);
  }
}

Scalars Machine::run(GlobalId function, Data arguments) {
  enter(*module.body(function), arguments, {});
  while (!frames_.empty()) {
    step();
  }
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

// `call` is the caller's instruction, if there is a caller.
void Machine::enter(const Function& function, Data arguments, ValueId call) {
  FunctionState& state = functions_[function.id()];
  if (state.slots.empty()) {
    state.slots.push_back(0);
    for (uint32_t index = 0; index < function.valueLimit(); ++index) {
      const uint32_t count =
          function.opcode(ValueId(index)) == Opcode::Erased ? 0 : countOf(function.type(ValueId(index)));
      memory.charge(count);
      state.slots.push_back(state.slots.back() + count);
    }
    state.blockCounts.resize(function.blockLimit());
  }
  bool fits = arguments.size() >= function.argumentCount() &&
              (!call || frames_.back().function->type(call) == function.resultType() ||
               frames_.back().function->type(call) == kVoid);
  for (uint32_t index = 0; fits && index < function.argumentCount(); ++index) {
    fits = arguments[index].type == function.type(Function::argument(index));
  }
  if (!fits) {
    failUndefined("a call does not have the type of " + printGlobalName(module, function.id()));
  }
  const auto copiedType = [&](uint32_t index) {
    const AttributeEntry* copied =
        call ? frames_.back().function->callArgumentAttribute(call, index, Attribute::ByVal) : nullptr;
    return copied != nullptr ? copied->type : TypeId();
  };
  memory.charge(kFrameBytes + (state.slots.back() * kScalarBytes));
  spend(state.slots.back() / 64);
  Frame frame{
      &function, state.slots.data(), Scalars(state.slots.back()), function[function.entry()].first, memory.stackDepth(),
      0};
  uint64_t variadicBytes = 0;
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    const TypeId copied = copiedType(index);
    if (index >= function.argumentCount()) {
      const TypeId type = copied ? copied : arguments[index].type;
      variadicBytes =
          placeVariadic(variadicBytes, type) + alignUp(layout.allocationSize(type), layout.pointerBits() / 8);
    } else if (copied) {
      const uint64_t address = memory.allocate(layout.allocationSize(copied), 64, Storage::Stack);
      copy(address, arguments[index].number(), layout.storeSize(copied));
      frame.values[state.slots[index]] = number(arguments[index].type, address);
    } else {
      std::copy_n(arguments[index].first, arguments[index].count, frame.values.begin() + state.slots[index]);
    }
  }
  uint64_t cursor = frame.variadicArea = variadicBytes == 0 ? 0 : memory.allocate(variadicBytes, 16, Storage::Stack);
  for (uint32_t index = function.argumentCount(); index < arguments.size(); ++index) {
    const TypeId type = copiedType(index) ? copiedType(index) : arguments[index].type;
    cursor = placeVariadic(cursor, type);
    if (copiedType(index)) {
      copy(cursor, arguments[index].number(), layout.storeSize(type));
    } else {
      write(cursor, arguments[index]);
    }
    cursor += layout.allocationSize(type);
  }
  ++state.blockCounts[function.entry().index];
  frames_.push_back(std::move(frame));
}

void Machine::leave() {
  memory.popStack(frames_.back().stackDepth);
  memory.refund(kFrameBytes + (frames_.back().values.size() * kScalarBytes));
  frames_.pop_back();
  if (!frames_.empty()) {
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
  std::span<const Scalar> rest = result_;
  for (const ValueId phi : function.phis(to)) {
    define(phi, rest.first(operand(phi).count));
    rest = rest.subspan(operand(phi).count);
  }
  frames_.back().next = function.firstNonPhi(to);
}

// Gives the instruction its result, and goes on.
void Machine::finish(ValueId instruction) {
  const Function& function = *frames_.back().function;
  define(instruction, result_);
  if (isTerminator(function.opcode(instruction))) {
    jump(function.blockOf(instruction), function.successor(instruction, 0));
  } else {
    frames_.back().next = function[instruction].next;
  }
}

void Machine::call(ValueId instruction, const Instruction& header) {
  const Function& function = *frames_.back().function;
  const Data arguments = Data(operands_).subspan(1, function.callArgumentCount(instruction));
  if (function.intrinsic(instruction) > Intrinsic::Unknown) {
    callIntrinsic(header, arguments, result_);
    finish(instruction);
    return;
  }
  if (module.constants.is(function.callee(instruction), ConstantKind::InlineAssembly)) {
    // An empty template is only a barrier to the optimizer, and hands back the operand that its result is tied to.
    const CompositeConstant& assembly = module.constants.contents(function.callee(instruction));
    const bool handsBack = module.strings[assembly.constraints].starts_with("=r,0") && !arguments.empty() &&
                           arguments[0].type == header.type;
    if (!module.strings[assembly.text].empty() || (header.type != kVoid && !handsBack)) {
      throw Stop{Ending::Unsupported, "inline assembly cannot be interpreted"};
    }
    if (handsBack) {
      result_.assign(arguments[0].first, arguments[0].first + arguments[0].count);
    }
    finish(instruction);
    return;
  }
  const Object* target = memory.find(operands_[0].number());
  if (target == nullptr || target->storage != Storage::Code || target->address != operands_[0].number()) {
    failUndefined("a call through a pointer that is not a function's");
  }
  const GlobalId callee = target->global;
  if (const Function* body = module.body(callee)) {
    enter(*body, arguments, instruction);
    return;
  }
  if (!callLibrary(module.name(callee), header.type, arguments, result_) &&
      !callHelper(module.name(callee), header.type, arguments, result_)) {
    throw Stop{Ending::Unsupported,
               "the interpreter's library has no " + printGlobalName(module, callee) + " of this type"};
  }
  finish(instruction);
}

// A block's address is its function's, plus the block's serial number.
void Machine::branch(ValueId instruction, const Instruction& header) {
  const Function& function = *frames_.back().function;
  if (header.opcode != Opcode::Jump && operands_[0][0].isPoison) {
    failUndefined("a branch on poison");
  }
  uint32_t taken = header.opcode == Opcode::Branch && operands_[0][0].bits.isZero() ? 1 : 0;
  for (uint32_t index = 1; header.opcode == Opcode::Switch && index < operands_.size(); ++index) {
    taken = operands_[index][0].bits == operands_[0][0].bits ? index : taken;
  }
  while (
      header.opcode == Opcode::IndirectBranch &&
      (taken == function.successorCount(instruction) ||
       addressOf(function.id()) + function[function.successor(instruction, taken)].serial != operands_[0].number())) {
    if (taken++ == function.successorCount(instruction)) {
      failUndefined("an indirectbr to an address that it does not list");
    }
  }
  jump(header.block, function.successor(instruction, taken));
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
  while (!uninitialized_.empty()) {
    const GlobalId variable = uninitialized_.back();
    uninitialized_.pop_back();
    initialize(addresses_[variable], module.globals[variable].initializer);
    memory.find(addresses_[variable])->storage =
        module.globals[variable].isConstant ? Storage::Constant : Storage::Variable;
  }
  if (header.opcode >= Opcode::Load && header.opcode <= Opcode::AtomicUpdate && header.opcode != Opcode::Fence &&
      operands_[header.opcode == Opcode::Store ? 1 : 0].number() % header.alignment() != 0) {
    failUndefined("an address is not a multiple of its stated alignment, " + std::to_string(header.alignment()));
  }
  switch (header.opcode) {
    case Opcode::Return:
      if (!operands_.empty()) {
        result_.assign(operands_[0].first, operands_[0].first + operands_[0].count);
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
    case Opcode::Unreachable:
      failUndefined("'unreachable' is reached");
    case Opcode::Alloca: {
      const uint64_t bytes = std::min<uint64_t>(layout.allocationSize(header.sourceType()), UINT32_MAX) *
                             std::min<uint64_t>(operands_[0].number(), UINT32_MAX);
      result_.push_back(number(header.type, memory.allocate(bytes, header.alignment(), Storage::Stack)));
      spend(bytes / 256);
      break;
    }
    case Opcode::Load:
      read(operands_[0].number(), header.type, result_);
      break;
    case Opcode::Store:
      write(operands_[1].number(), operands_[0]);
      break;
    case Opcode::Fence:
      break;
    case Opcode::CompareExchange:
    case Opcode::AtomicUpdate:
      updateAtomically(header, operands_, result_);
      break;
    case Opcode::VaArg:
      read(nextVariadic(operands_[0].number(), header.type), header.type, result_);
      break;
    default:
      evaluate(header, operands_, result_);
      break;
  }
  finish(instruction);
}

}  // namespace passlens::interpreter
