// What is found of a loop that can run several trips at once, whatever their number.
#pragma once

#include "core/analysis/recurrences.h"
#include "core/description/machine_description.h"

namespace passlens::vectorize {

// Why a loop stays scalar. In the text, `{1}` and `{2}` name the subjects as values, `[1]` and `[2]` as accesses or
// calls with their lines, and `#` is the count.
struct Obstacle {
  const char* text = nullptr;
  ValueId first;
  ValueId second;
  uint64_t count = 0;

  std::string inWords(const Function& function) const;
};

// A header phi that gains the same in every trip.
struct Induction {
  ValueId phi;
  Polynomial first;
  Polynomial step;
};

// Any other header phi.
struct Carried {
  enum class Kind : uint8_t {
    // Each lane gathers its own part, and the parts are joined after the loop.
    Reduction,
    // It is set to one invariant value, if ever.
    Flag,
    // It is set to a rising value now and then, so the last is the greatest.
    LastIndex,
    // It is what some value was in the trip before.
    Previous,
  };

  Kind kind = Kind::Previous;
  ValueId phi;
  ValueId start;
  ValueId next;
  Intrinsic reduction = Intrinsic::None;
  uint32_t flags = 0;
  // Of a Flag or a LastIndex.
  ValueId setTo;
  // It keeps `next` at a fixed address, and is run once, after the vector loop.
  ValueId store;
};

// The accesses whose addresses differ by constants, and move alike.
struct Stream {
  Polynomial base;
  Polynomial step;
  // The step, where it is a constant or is checked to be one.
  std::optional<int64_t> stride;
  bool isAssumed = false;
};

struct Access {
  enum class Form : uint8_t {
    // At one address in all trips.
    Fixed,
    // With the others of its group, it is one wide access.
    Grouped,
    // A scalar access for each lane.
    Scattered,
  };

  static constexpr uint32_t kNoStream = ~0U;

  ValueId instruction;
  Form form = Form::Scattered;
  // It runs only in the lanes of its block's mask.
  bool isMasked = false;
  // It also runs in the lanes that skip its block.
  bool isSpeculated = false;
  uint32_t stream = kNoStream;
  int64_t offset = 0;
  int64_t size = 0;
  uint32_t group = 0;
  // Its place among the vector loop's accesses.
  uint32_t position = 0;
};

// The elements that a stream passes in one trip, from the lowest address up. A group of loads may have gaps.
struct Group {
  SmallVector<ValueId, 4> members;
  // The load that comes first, or the store that comes last.
  ValueId leader;
  int64_t offset = 0;
};

// Two accesses, in the loop's order, that only a check at run time can keep apart.
struct Meeting {
  uint32_t first;
  uint32_t second;
};

// A value that is needed as a vector, an access, or a block, whose value is the mask of the lanes that run it.
struct Node {
  // What lies above the `width` bits that are computed.
  enum class Upper : uint8_t { Unneeded, Zeros, Sign };

  ValueId value;
  SmallVector<ValueId, 3> sources;
  // For a comparison or a conversion to floats, that of the operands.
  uint32_t width = 0;
  Upper upper = Upper::Unneeded;
  bool keepsFlags = true;
};

// A value that is used after the loop.
struct Result {
  ValueId value;
  // Otherwise it is a carried value's `next`, or the last lane of its vector.
  std::optional<Polynomial> linear;
};

// A constant count is cut off here, so that no distance overflows.
constexpr uint64_t kMostStays = uint64_t{1} << 32;

// The parts of an uneven address that are computed for each lane apart.
constexpr bool isAddressStep(Opcode opcode) {
  return opcode == Opcode::GetElementPtr || isIntegerResize(opcode);
}

struct LoopPlan {
  BlockId header;
  // Each comes after its predecessors.
  std::vector<BlockId> blocks;
  IntegerMap<bool> isConditional;
  std::vector<ExitTest> exits;
  // The trips that are always left to the scalar loop. With none, the vector loop may be the last to run.
  uint32_t sparedTrips = 0;
  // The least of the exits' constant counts.
  std::optional<uint64_t> constantStays;

  std::vector<Induction> inductions;
  std::vector<Carried> carried;
  std::vector<Result> results;

  std::vector<Stream> streams;
  std::vector<Access> accesses;
  std::vector<Group> groups;
  std::vector<Meeting> meetings;
  std::vector<WrapAssumption> wrapAssumptions;
  // No more trips than these may run at once.
  uint64_t mostTrips = ~uint64_t{0};
  // How many trips after a store a load reads it.
  SmallVector<uint32_t> forwardedDistances;

  // Each comes after its sources.
  std::vector<Node> nodes;

  // Positions in `nodes` and in `accesses`, plus one.
  IntegerMap<uint32_t> nodePlaces;
  IntegerMap<uint32_t> accessPlaces;

  const Access& accessOf(ValueId instruction) const { return accesses[accessPlaces.lookup(instruction.index) - 1]; }
  const Induction* inductionOf(ValueId phi) const;
  const Carried* carriedOf(ValueId phi) const;
};

// Gives each integer the least width that computes the bits which are needed of it.
void narrowValues(Function& function, const MachineDescription& machine, LoopPlan& plan);

}  // namespace passlens::vectorize
