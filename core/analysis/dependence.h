// Whether two accesses of a loop touch the same bytes in different trips, and how many trips apart.
#pragma once

#include "core/analysis/alias.h"
#include "core/analysis/recurrences.h"

namespace passlens {

// A plain load or store whose address moves by a constant, which may be 0, in each trip.
struct Sweep {
  ValueId access;
  Polynomial first;
  int64_t stride = 0;
  int64_t size = 0;
};

struct Dependence {
  enum class Kind : uint8_t {
    // In no two trips, nor within one.
    Never,
    // Just where the second access's trip number, less the first's, is from `least` to `most`.
    AtDistance,
    // Never, if a check at run time finds the bytes of the two sweeps apart.
    UnlessApart,
    Unknown,
  };

  Kind kind = Kind::Unknown;
  int64_t least = 0;
  int64_t most = 0;
  // For Never, why; for Unknown, the access that is no sweep.
  const char* reason = "";
  ValueId obstacle;

  // Whether the two may meet in different trips.
  bool isCarried() const { return kind != Kind::Never && (kind != Kind::AtDistance || least != 0 || most != 0); }
};

class Dependences : FunctionView {
 public:
  Dependences(Function& function, const Recurrences& recurrences, AliasAnalysis& alias);

  std::optional<Sweep> sweepOf(ValueId access) const;
  // The first is a load or a store. The second is any instruction of the loop, of which reads and writes both count.
  Dependence between(ValueId first, ValueId second);
  // The two steps of that, for one who has the sweeps.
  bool mayMeet(ValueId first, ValueId second);
  Dependence betweenSweeps(const Sweep& first, const Sweep& second) const;
  // Speaks of the first, as "meets the store to %p on line 7, 2 trips later".
  std::string inWords(const Dependence& dependence, ValueId second) const;

 private:
  const Recurrences& recurrences_;
  AliasAnalysis& alias_;
  // No two trips are further apart.
  int64_t farthest_;
};

}  // namespace passlens
