// What a run is given, and what it leaves.
#pragma once

#include <string>
#include <vector>

#include "core/interpret/machine/choices.h"
#include "core/interpret/machine/undefined_bits.h"
#include "core/ir/module.h"
#include "core/support/diagnostics.h"

namespace passlens {

struct IntrinsicTable;
// Those of every processor whose intrinsics a run may call.
using IntrinsicTables = std::span<const IntrinsicTable* const>;

struct RunLimits {
  uint32_t steps = 100'000'000;
  uint32_t memoryBytes = 256U << 20;
};

// A number is its text; a vector or an aggregate is its numbers with commas between; a pointer is `null`, a buffer, or
// else a string to point to. A `main` that takes `argc` and `argv` gets the texts as a command line.
struct RunArgument {
  std::string_view text;
  // For a buffer: a name such as "i32", and its contents.
  std::string_view elementType;
  std::string_view bytes;
  // Why a text that looks like a buffer is none.
  std::string_view problem;
};

struct Execution;

// It is told of a run every so often. A run that is made again starts from no output.
class RunListener {
 public:
  virtual void noteProgress(const Execution& execution) = 0;

 protected:
  ~RunListener() = default;
};

// What a program can learn of the world.
struct Surroundings {
  std::string_view input;
  // A program that reads past the input then stops as `Waiting`, and does not meet its end.
  bool hasMoreInput = false;
  // If not, it advances only as it is read, so that no pass can change the time.
  bool clockFollowsSteps = true;
  RunListener* listener = nullptr;
};

enum class Ending : uint8_t {
  Returned,
  Exited,
  Trapped,
  UndefinedBehaviour,
  Limit,
  Unsupported,
  Waiting,
  BadArguments
};

struct BlockCount {
  GlobalId function;
  BlockId block;
  uint32_t count;
};

struct ResultNumber {
  TypeId type;
  interpreter::PartlyDefined value;
  bool isPoison = false;
};

// An argument's buffer, as the run left it. Bits that are undefined or poison are zero in `bytes`.
struct ResultBuffer {
  uint32_t position;
  TypeId elementType;
  std::string bytes;
  // Empty if there are none.
  std::string undefinedBits;
};

struct Execution {
  Ending ending = Ending::Returned;
  // For the endings that are faults.
  std::string message;
  uint32_t line = 0;
  // The numbers in the result, or the exit status.
  std::vector<ResultNumber> value;
  std::vector<ResultBuffer> buffers;
  // Of both streams. It starts as standard output, and changes to the other at each of these places.
  std::string output;
  std::vector<uint32_t> streamChanges;
  bool readsInput = false;
  std::vector<Diagnostic> warnings;
  uint32_t steps = 0;
  // Every block of each function that ran.
  std::vector<BlockCount> blocks;
  // In a run that is varied, the kinds of choice that it met.
  interpreter::ChoiceKinds choices = 0;
  // Poison ended it, or is in its result or a buffer.
  bool showsPoison = false;

  bool isFinished() const { return ending <= Ending::Exited; }
};

// Real programs break promises such as `noalias`, which does no harm until a pass relies on them. Each level adds to
// the one before.
enum class Strictness : uint8_t {
  Plain,
  // Poison is followed from its cause.
  Causes,
  Promises,
  // `noundef` also holds for uninitialized values, which sound programs pass around most of all.
  Initialization,
};

}  // namespace passlens
