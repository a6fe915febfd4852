#include "targets/ptx/simulate/transactions.h"

#include <algorithm>

#include "core/support/bits.h"
#include "core/support/sort.h"

namespace passlens::ptx::simulator {
namespace {

constexpr uint32_t kSectorBytes = 32;
constexpr uint32_t kBankCount = 32;
constexpr uint32_t kBankBytes = 4;

// Whether each lane has the address of the one whose number differs in this bit, where both take part.
bool isPairedBy(const Request& request, uint32_t bit) {
  bool isPaired = true;
  forEachLane(request.lanes, [&](uint32_t lane) {
    const uint32_t partner = lane ^ bit;
    isPaired &= ((request.lanes >> partner) & 1) == 0 || request.addresses[lane] == request.addresses[partner];
  });
  return isPaired;
}

// Wide accesses are aligned, so two meet in all their banks if they meet in the first.
uint32_t countRoundsOfGroup(const Request& request, Lanes group, bool isAtomic) {
  // For each bank, a lane for each round that it needs.
  std::array<Lanes, kBankCount> rounds = {};
  uint32_t most = 0;
  forEachLane(group, [&](uint32_t lane) {
    const uint64_t word = request.addresses[lane] / kBankBytes;
    Lanes& known = rounds[word % kBankCount];
    bool isServed = false;
    forEachLane(isAtomic ? 0 : known,
                [&](uint32_t other) { isServed |= request.addresses[other] / kBankBytes == word; });
    known |= isServed ? 0 : 1U << lane;
    most = std::max(most, static_cast<uint32_t>(std::popcount(known)));
  });
  return most;
}

}  // namespace

Cost countSectors(const Request& request, uint32_t bytes) {
  std::array<uint64_t, kWarpSize> sorted;
  uint32_t count = 0;
  forEachLane(request.lanes, [&](uint32_t lane) { sorted[count++] = request.addresses[lane]; });
  sortStably(std::span(sorted).first(count));
  uint32_t sectors = 0;
  uint32_t elements = 0;
  for (uint32_t index = 0; index < count; ++index) {
    elements += index == 0 || sorted[index] != sorted[index - 1] ? 1 : 0;
    sectors += index == 0 || sorted[index] / kSectorBytes != sorted[index - 1] / kSectorBytes ? 1 : 0;
  }
  return {sectors * std::max(bytes / kSectorBytes, 1U), ((elements * bytes) + kSectorBytes - 1) / kSectorBytes};
}

// A round delivers 128 bytes, so lanes with wider accesses go in groups. Twice as many fit if they ask in pairs.
Cost countRounds(const Request& request, uint32_t bytes, bool isAtomic) {
  uint32_t groupSize = std::min(kBankCount * kBankBytes / bytes, kWarpSize);
  if (groupSize < kWarpSize && !isAtomic && (isPairedBy(request, 1) || isPairedBy(request, 2))) {
    groupSize *= 2;
  }
  Cost cost;
  for (uint32_t first = 0; first < kWarpSize; first += groupSize) {
    if (const Lanes group = request.lanes & static_cast<Lanes>(lowMask(groupSize) << first); group != 0) {
      cost.transactions += countRoundsOfGroup(request, group, isAtomic);
      ++cost.least;
    }
  }
  return cost;
}

}  // namespace passlens::ptx::simulator
