// The memory of an interpreted program: separate objects with gaps between them, so that an address tells which object
// it belongs to, or has strayed from.
//
// An object's address follows from its site: the input line that allocates it, or its number among the globals. Each
// site has a stretch of addresses as its home, so passes can add, move and remove the objects of other sites freely.
// Only what does not fit at home, or has no site, lies in a common region in the order of allocation.
//
// A function that is inlined twice leaves two slots of one site in a frame, where each call had had the same address.
// So a slot takes the place of its site's last one if that is outside its lifetime. Should the two then be alive at
// once after all, the run starts again without such sharing.
#pragma once

#include <memory>
#include <span>

#include "core/interpret/machine/execution.h"
#include "core/interpret/machine/origin.h"

namespace passlens::interpreter {

// Thrown to end the run.
struct Stop {
  Ending ending;
  std::string message;
};

// Thrown where two slots that share a place are alive at once.
struct SlotsCollide {};

[[noreturn]] inline void failUndefined(const std::string& message) {
  throw Stop{Ending::UndefinedBehaviour, "undefined behaviour: " + message};
}

// A byte's value, and above it a mask of the bits that are undefined. Those are zero in the value, unless it is poison.
using Cell = uint16_t;
constexpr Cell kUndefinedByte = 0xff00;
constexpr Cell kPoisonByte = 0xffff;

enum class Storage : uint8_t { Stack, Heap, Freed, Variable, Constant, External, Code };

constexpr uint32_t kNoSite = UINT32_MAX;

struct Object {
  uint64_t address;
  Storage storage;
  uint32_t site;
  std::vector<Cell> cells;
  // A slot that is outside its lifetime.
  bool isDead = false;
  // How many more slots share its place, and which of them is alive.
  uint32_t sharerCount = 0;
  uint64_t holder = 0;
  // In a watched run.
  std::unique_ptr<Shadow> shadow;

  // The address is that of one of its bytes, or of its end.
  bool reaches(uint64_t other) const { return other - address <= cells.size(); }
};

// An `alloca` that lasts as long as its frame.
struct Slot {
  // Tells it from the others on the stack.
  uint64_t holder;
  bool startsDead;
};

class Watcher;

class Memory {
 public:
  Memory(uint32_t pointerBits, uint64_t limit, Choices& choices);

  // The bytes of the stack and the heap start undefined, and others as zeros.
  uint64_t allocate(uint64_t bytes, uint64_t alignment, Storage storage, uint32_t site, const Slot* slot = nullptr);
  // Outside its lifetime a slot holds nothing.
  void markLifetime(Object& slot, uint64_t holder, bool isStart);
  // The heap object that starts here.
  Object& heapObject(uint64_t address);
  void release(Object& object);
  size_t stackDepth() const { return stack_.size(); }
  void popStack(size_t depth);
  // The last object of the address's region that starts at or before it, or null.
  Object* find(uint64_t address);
  std::span<Cell> access(uint64_t address, uint64_t bytes, bool isWrite);
  // Gives a value to what is undefined among these bytes, as far as the object goes, and says how far that is.
  uint64_t define(uint64_t address, uint64_t bytes);
  // Counts bytes against the limit.
  void charge(uint64_t bytes);
  void refund(uint64_t bytes) { used_ -= bytes; }

  Watcher* watcher = nullptr;
  bool sharesSlots = false;

 private:
  struct Region {
    std::vector<Object> objects;
    // Where the last object ends. Addresses on the heap are not used again, so that a dangling pointer is caught.
    uint64_t end = 0;
    uint32_t freedCount = 0;
  };

  Region* regionOf(uint64_t address);
  bool share(Region& home, uint64_t bytes, uint64_t alignment, uint32_t site, const Slot& slot);
  uint64_t fit(const Region& region, uint64_t start, uint64_t size, uint64_t bytes, uint64_t alignment,
               uint64_t noise) const;
  [[noreturn]] void failAccess(uint64_t address, uint64_t bytes, bool isWrite);

  Choices& choices_;
  uint32_t partShift_;
  uint32_t homeShift_;
  uint64_t gap_;
  uint64_t limit_;
  uint64_t used_ = 0;
  IntegerMap<Region> homes_;
  Region commonHeap_;
  Region commonStack_;
  // The addresses of the live stack objects, oldest first.
  std::vector<uint64_t> stack_;
};

}  // namespace passlens::interpreter
