// Control that leaves the usual order of calls: calls back from the library, `longjmp` and exceptions.
#include "core/interpret/machine/machine.h"
#include "core/interpret/machine/type_info.h"
#include "core/interpret/machine/watcher.h"

namespace passlens::interpreter {
namespace {

// Thrown once the frames are as they should be, to leave the library's functions that are under way.
struct ControlMoved {};

constexpr uint64_t kMovingSteps = 50;
// Each of these takes some of our own stack.
constexpr uint32_t kMostCallsBack = 32;

}  // namespace

void Machine::runDownTo(size_t depth) {
  while (frames_.size() > depth) {
    try {
      while (frames_.size() > depth) {
        if (watcher == nullptr && uninitialized_.empty()) {
          takeShortcuts();
        }
        step();
      }
    } catch (const ControlMoved&) {
      if (frames_.size() <= depth) {
        throw;
      }
    }
  }
}

Scalars Machine::callBack(uint64_t function, Data arguments, TypeId result) {
  if (callsBack_.size() == kMostCallsBack) {
    throw Stop{Ending::Limit, "calls back from the library nest past the limit of " + std::to_string(kMostCallsBack)};
  }
  if (watcher != nullptr) {
    watcher->pause();
  }
  std::vector<Datum> operands = std::exchange(operands_, {});
  Scalars outer = std::exchange(result_, {});
  const uint32_t line = execution.line;
  callsBack_.push_back(frames_.size());
  callAddress(function, arguments, {}, result);
  runDownTo(callsBack_.back());
  callsBack_.pop_back();
  if (watcher != nullptr) {
    watcher->pause();
  }
  execution.line = line;
  operands_ = std::move(operands);
  return std::exchange(result_, std::move(outer));
}

void Machine::unwindTo(size_t frameCount) {
  spend(kMovingSteps);
  while (frames_.size() > frameCount) {
    dropFrame();
  }
  while (!callsBack_.empty() && callsBack_.back() >= frameCount) {
    callsBack_.pop_back();
  }
  if (watcher != nullptr) {
    watcher->abandonCalls(frames_.back().watchedCalls);
  }
}

// The buffer holds four numbers: the frame's depth and serial, the call, and the depth of the stack's objects.
void Machine::setJump(uint64_t buffer) {
  if (frames_.empty()) {
    failUndefined("setjmp has no caller");
  }
  const Frame& frame = frames_.back();
  const uint64_t fields[] = {frames_.size(), frame.serial, frame.next.index, memory.stackDepth()};
  for (size_t index = 0; index < std::size(fields); ++index) {
    writeNumber(buffer + (4 * index), kI32, fields[index]);
  }
}

void Machine::longJump(uint64_t buffer, uint32_t value) {
  const auto field = [&](uint64_t index) {
    return static_cast<uint32_t>(readNumber(buffer + (4 * index), kI32, Need::Library));
  };
  const uint32_t depth = field(0);
  const ValueId call(field(2));
  const uint32_t stackDepth = field(3);
  if (depth == 0) {
    failUndefined("longjmp is given a buffer that setjmp has not filled");
  }
  const Frame* frame = depth <= frames_.size() ? &frames_[depth - 1] : nullptr;
  if (frame == nullptr || frame->serial != field(1) || call.index >= frame->function->valueLimit() ||
      !isCall(frame->function->opcode(call)) || frame->function->type(call) != kI32) {
    failUndefined("longjmp goes to a function that has returned");
  }
  unwindTo(depth);
  memory.popStack(std::max<size_t>(stackDepth, frames_.back().stackDepth));
  result_ = {number(kI32, value == 0 ? 1 : value)};
  finish(call);
  throw ControlMoved();
}

ThrownObject& Machine::thrownAt(uint64_t address) {
  spend(process.exceptions.size() / 16);
  const auto found = std::ranges::find(process.exceptions, address, &ThrownObject::address);
  if (found == process.exceptions.end()) {
    failUndefined("a pointer is taken for that of an exception, and is not");
  }
  return *found;
}

// 0 if no clause takes the exception.
uint32_t Machine::chooseClause(const Function& function, ValueId pad, ThrownObject& thrown) {
  for (const ValueId clause : function.operands(pad)) {
    const Datum listed = constant(clause);
    initializeVariables();
    const bool isTaken = std::ranges::any_of(
        listed.all(), [&](const Scalar& type) { return catches(*this, type.bits.low64(), thrown); });
    // A filter lists what may pass.
    if (const bool isFilter = types.isAggregate(listed.type); isTaken != isFilter) {
      return isFilter ? UINT32_MAX : typeNumberOf(listed[0].bits.low64());
    }
  }
  return 0;
}

// As in the Itanium ABI, nothing is cleaned up for a new exception until a handler is known to wait for it.
void Machine::raise(uint64_t address, bool isNew) {
  size_t landingDepth = 0;
  uint32_t landingClause = 0;
  bool isHandled = false;
  for (size_t depth = frames_.size(); depth > 0 && !isHandled; --depth) {
    spend(1);
    const Function& function = *frames_[depth - 1].function;
    const ValueId call = frames_[depth - 1].next;
    if (function.opcode(call) != Opcode::Invoke) {
      continue;
    }
    const ValueId pad = function.firstNonPhi(function.successor(call, 1));
    if (function.opcode(pad) != Opcode::LandingPad || countOf(function.type(pad)) != 2) {
      throw Stop{Ending::Unsupported, "only the exceptions of the Itanium C++ ABI can be interpreted"};
    }
    const uint32_t clause = chooseClause(function, pad, thrownAt(address));
    if (landingDepth == 0 && (clause != 0 || function[pad].has(kCleanup))) {
      landingDepth = depth;
      landingClause = clause;
    }
    isHandled = clause != 0 || (!isNew && landingDepth != 0);
  }
  if (!isHandled) {
    throw Stop{Ending::Trapped,
               "nothing catches an exception, which has the " + nameOfType(*this, thrownAt(address).type)};
  }
  unwindTo(landingDepth);
  const Function& function = *frames_.back().function;
  const ValueId call = frames_.back().next;
  jump(function.blockOf(call), function.successor(call, 1));
  std::vector<TypeId> leaves;
  appendLeafTypes(function.type(frames_.back().next), leaves);
  result_ = {number(leaves[0], address), number(leaves[1], landingClause)};
  finish(frames_.back().next);
  throw ControlMoved();
}

}  // namespace passlens::interpreter
