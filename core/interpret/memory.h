// The memory of an interpreted program: separate objects with gaps between them, so that an address tells which object
// it belongs to, or has strayed from.
#pragma once

#include <span>

#include "core/interpret/interpreter.h"

namespace passlens::interpreter {

// Thrown to end the run.
struct Stop {
  Ending ending;
  std::string message;
};

[[noreturn]] inline void failUndefined(const std::string& message) {
  throw Stop{Ending::UndefinedBehaviour, "undefined behaviour: " + message};
}

enum class Storage : uint8_t { Stack, Heap, Freed, Variable, Constant, External, Code };

struct Object {
  uint64_t address;
  Storage storage;
  // Of a global, or of the function that a block's address lies in.
  GlobalId global;
  // A byte's value, plus kPoisonByte if it is poison.
  std::vector<uint16_t> cells;
};

constexpr uint16_t kPoisonByte = 0x100;

class Memory {
 public:
  Memory(uint32_t pointerBits, uint64_t limit);

  // The bytes start as zeros.
  uint64_t allocate(uint64_t bytes, uint64_t alignment, Storage storage, GlobalId global = {});
  // The heap object that starts here.
  Object& heapObject(uint64_t address);
  void release(Object& object);
  size_t stackDepth() const { return stack_.objects.size(); }
  void popStack(size_t depth);
  // The last object that starts at or before the address, or null.
  Object* find(uint64_t address);
  std::span<uint16_t> access(uint64_t address, uint64_t bytes, bool isWrite);
  // Counts bytes against the limit.
  void charge(uint64_t bytes);
  void refund(uint64_t bytes) { used_ -= bytes; }

 private:
  struct Region {
    uint64_t start;
    uint64_t next;
    std::vector<Object> objects;
  };

  uint64_t gap_;
  uint64_t regionBytes_;
  uint64_t limit_;
  uint64_t used_ = 0;
  Region heap_;
  Region stack_;
};

}  // namespace passlens::interpreter
