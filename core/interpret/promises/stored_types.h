// The type that each byte was last stored as, by the `!tbaa` tags, to catch a program that breaks strict aliasing.
#pragma once

#include "core/ir/instruction.h"
#include "core/ir/module.h"

namespace passlens::interpreter {

class StoredTypes {
 public:
  explicit StoredTypes(const Module& module) : module_(module) {}

  void forget(uint64_t address, uint64_t bytes);
  void noteStore(const Instruction& store, uint64_t address, uint64_t bytes);
  // Ends the run if the load's tag says that it cannot read what was stored there.
  void checkLoad(const Instruction& load, uint64_t address);

 private:
  struct Store {
    MetadataId tag;
    uint32_t line = 0;
  };

  std::vector<MetadataId> partsOf(MetadataId type) const;
  bool areUnrelated(MetadataId first, MetadataId second);

  const Module& module_;
  IntegerMap<Store> stores_;
  IntegerMap<bool> unrelated_;
};

}  // namespace passlens::interpreter
