#pragma once

#include "core/analysis/recurrences.h"
#include "tests/unit/analysis/parsed_function.h"

namespace passlens {

// A function whose second block, %loop, is a loop by itself.
class ParsedLoop : public ParsedFunction {
 public:
  using ParsedFunction::ParsedFunction;

  BlockId header() const { return function()[function().entry()].next; }
  Recurrences recurrences() const {
    return {function(), {header(), function().entry(), header(), [this](BlockId block) { return block == header(); }}};
  }
  std::vector<ValueId> body() const {
    std::vector<ValueId> all;
    for (const ValueId instruction : function().instructions(header())) {
      all.push_back(instruction);
    }
    return all;
  }
};

}  // namespace passlens
