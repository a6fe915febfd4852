#include "core/text/print/text_writer.h"

namespace passlens {

LocalNames::LocalNames(const Function& function) : values_(function.valueLimit()), blocks_(function.blockLimit()) {
  const StringPool& strings = function.module().strings;
  // For each name that is taken, one more than the last suffix given to it.
  IntegerMap<uint32_t> suffixes;
  std::vector<std::pair<StringId, uint32_t*>> duplicates;
  uint32_t nextNumber = 0;
  const auto visit = [&](StringId name, uint32_t& number) {
    if (strings[name].empty()) {
      number = nextNumber++;
    } else if (std::exchange(suffixes[name.index], 1) != 0) {
      duplicates.emplace_back(name, &number);
    }
  };
  for (const ValueId argument : IdRange<ValueId>(function.argumentCount())) {
    visit(function[argument].name, values_[argument]);
  }
  for (const BlockId block : function.blocks()) {
    visit(function[block].name, blocks_[block]);
    if (function[block].addressTaken) {
      addressedBlocks_[function[block].serial] = block;
    }
    for (const ValueId instruction : function.instructions(block)) {
      if (function[instruction].type != kVoid) {
        visit(function[instruction].name, values_[instruction]);
      }
    }
  }
  for (const auto& [name, number] : duplicates) {
    StringId candidate;
    do {
      *number = suffixes[name.index]++;
      candidate = strings.find(std::string(strings[name]) + "." + std::to_string(*number));
    } while (candidate && suffixes.lookup(candidate.index) != 0);
  }
}

}  // namespace passlens
