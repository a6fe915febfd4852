// Neighbouring narrow stores become one wider store, of a constant or of the value that they took apart.
#pragma once

#include "core/description/machine_description.h"
#include "core/transform/editor.h"

namespace passlens {

// It is shown a block's instructions in order.
class StoreMerger : Editor {
 public:
  StoreMerger(Function& function, PassContext& context, const MachineDescription& machine)
      : Editor(function, context), machine_(machine) {}

  void takeStore(ValueId store);
  // At anything that may read or write memory, and at a block's end.
  void endRun() {
    if (run_.size() > 1) {
      mergeRun();
    }
    run_.clear();
  }

  bool changed = false;

 private:
  // It writes the bits of `source` from `firstBit` up.
  struct Part {
    ValueId store;
    ValueId source;
    uint32_t firstBit;
    uint32_t bytes;
    int64_t offset;
    uint32_t position;
  };

  void mergeRun();
  ValueId mergedValue(Builder& builder, std::span<const Part> parts, uint32_t bytes);
  bool merge(std::span<const Part> parts, uint32_t bytes);

  const MachineDescription& machine_;
  // Stores at fixed distances from one address, of which no two overlap.
  SmallVector<Part, 16> run_;
  ValueId base_;
};

}  // namespace passlens
