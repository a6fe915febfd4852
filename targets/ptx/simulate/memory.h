// A state space as a stack of objects. Gaps lie between their addresses, so an access that strays from one meets no
// other.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "targets/ptx/simulate/launch.h"

namespace passlens::ptx::simulator {

// Thrown to stop a launch.
struct Fault {
  FaultKind kind;
  std::string message;
};

// What a launch may still use.
class Budget {
 public:
  Budget(uint64_t steps, uint64_t bytes) : stepLimit_(steps), byteLimit_(bytes) {}

  void spendSteps(uint64_t count) {
    if ((steps_ += count) > stepLimit_) {
      throw Fault{FaultKind::Limit, "the kernel did not finish within " + std::to_string(stepLimit_) + " steps"};
    }
  }
  // The limit has 32 bits.
  uint32_t steps() const { return static_cast<uint32_t>(steps_); }
  // Before a buffer gets this size. Memory is never given back, so only its growth past `charged` counts.
  void claim(uint64_t size, uint64_t& charged);

 private:
  uint64_t stepLimit_;
  uint64_t byteLimit_;
  uint64_t steps_ = 0;
  uint64_t bytes_ = 0;
};

class Memory {
 public:
  // Each space starts at an address of its own, so that taking one for another is caught.
  explicit Memory(Space space) : space_(space) {}

  uint64_t allocate(uint64_t size, uint64_t alignment, std::string_view name, Budget& budget);
  uint32_t objectCount() const { return static_cast<uint32_t>(objects_.size()); }
  void releaseAbove(uint32_t count);
  // Throws unless one object holds all the bytes. The pointer lasts until the next allocation.
  uint8_t* find(uint64_t address, uint64_t size, std::string_view action);
  // As in "offset 8 of 'tile' in shared memory". An object holds the address.
  std::string describe(uint64_t address) const;

 private:
  struct Object {
    uint64_t address;
    uint64_t size;
    size_t offset;
    std::string_view name;
  };

  uint64_t gap() const;
  std::vector<Object>::const_iterator objectAfter(uint64_t address) const;

  Space space_;
  std::vector<Object> objects_;
  std::vector<uint8_t> bytes_;
  uint64_t charged_ = 0;
};

}  // namespace passlens::ptx::simulator
