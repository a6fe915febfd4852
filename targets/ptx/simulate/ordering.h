// Which accesses happen before a thread's next, by barriers, meetings of a warp, and fences with atomics. Time is the
// count of the warps' steps, and warps are numbered through the whole grid.
//
// Where it must be rough, it errs toward order: a race may be missed, but none is made up.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/support/hash_index.h"
#include "targets/ptx/simulate/launch.h"

namespace passlens::ptx::simulator {

// What these lanes of these warps did before a time.
struct Past {
  uint32_t firstWarp;
  uint32_t lastWarp;
  Lanes lanes;
  uint32_t time;
};

// Threads share one for as long as they know the same. It may be null.
using Knowledge = std::shared_ptr<const std::vector<Past>>;

class Ordering {
 public:
  // Threads and `ownWarp` below are numbered within this block.
  void startBlock(uint32_t firstWarp, uint32_t threadCount);
  uint32_t firstWarp() const { return firstWarp_; }

  // Those of the lanes whose access at that time does not happen before the thread's next.
  Lanes findUnordered(uint32_t thread, uint32_t warp, Lanes lanes, uint32_t time) const;

  void meetInWarp(uint32_t ownWarp, Lanes lanes, bool isWhole, uint32_t now);
  // `arrivals` are those that the waiting threads have waited for. If it is whole, that is all the block's living ones.
  void passBarrier(std::span<const Past> arrivals, std::span<const uint32_t> waiting, bool isWhole, uint32_t now);
  // What the thread has done and knows goes with each of its later strong writes.
  void fence(uint32_t thread, bool isInBlock, uint32_t now);
  // These are for strong accesses, at a generic address. Reading needs no fence, as in the kernels of NVIDIA's guide.
  void read(uint32_t thread, uint64_t address);
  void write(uint32_t thread, uint64_t address, bool keepsEarlier);

 private:
  struct Released {
    Knowledge toBlock;
    Knowledge toGrid;
  };

  struct ThreadState {
    Knowledge known;
    Released released;
    // A thread that polls meets the same again and again.
    Released lastRead;
  };

  // Gives each of `learners` all that `members` know and have released, and `news`.
  void share(std::span<const uint32_t> members, std::span<const uint32_t> learners, std::span<const Past> news);

  uint32_t firstWarp_ = 0;
  std::vector<ThreadState> threads_;
  // Before these, all that the block or a warp did is known to all of it.
  uint32_t blockTime_ = 0;
  std::vector<uint32_t> warpTimes_;
  // Whether any thread of the block knows or has released more than those say.
  bool hasKnowledge_ = false;
  IntegerMap<Knowledge> forBlock_;
  IntegerMap<Knowledge> forGrid_;
};

}  // namespace passlens::ptx::simulator
