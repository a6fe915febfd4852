// Finds two accesses to one place, one of them a write, of which neither happens before the other.
#pragma once

#include "targets/ptx/simulate/ordering.h"
#include "targets/ptx/simulate/shadow.h"

namespace passlens::ptx::simulator {

class RaceFinder {
 public:
  struct Access {
    // Within the block.
    uint32_t thread;
    uint32_t statement;
    uint32_t time;
    Touch touch;
    bool isShared;
    uint64_t address;
    uint32_t size;
    // For a write, the bytes before and after it.
    const uint8_t* before;
    const uint8_t* after;
  };

  // Each visit has no lanes unless it was found, and then only those that are in no order with the access.
  struct Verdict {
    Visit race;
    // Both are strong, so it is no race.
    Visit unordered;
    bool wasWritten = false;
    // There was no room to keep it.
    bool isUnchecked = false;
  };

  void startBlock(uint32_t firstWarp, uint32_t threadCount);
  Ordering& ordering() { return ordering_; }
  Verdict check(const Access& access);

 private:
  void checkPiece(const Access& access, Shadow& shadow, Shadow::Node& first, bool changesNothing, Verdict& verdict);
  bool hasWrittenToo(const Access& access, const Visit& write) const;

  Ordering ordering_;
  Shadow global_;
  Shadow shared_;
  // By a statement that writes and a warp of the block: the lanes that have run it.
  IntegerMap<Lanes> writers_;
};

inline bool writes(Touch touch) {
  return touch != Touch::Read && touch != Touch::StrongRead;
}

}  // namespace passlens::ptx::simulator
