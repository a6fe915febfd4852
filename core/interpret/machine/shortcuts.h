// The plain case of the commonest instructions, in a form that runs several times as fast. An instruction gets one when
// it comes a second time. Whatever is unusual, such as an undefined operand, a broken flag or a bad address, is left to
// the machine's own step, so a shortcut never has to say what is wrong.
#pragma once

#include "core/ir/function.h"

namespace passlens::interpreter {

// A number of at most 64 bits.
struct QuickOperand {
  static constexpr uint32_t kConstant = UINT32_MAX;

  uint32_t slot = kConstant;
  uint32_t width = 64;
  uint64_t constant = 0;
};

struct QuickMove {
  QuickOperand from;
  uint32_t to;
};

// Each starts as `New`.
enum class Acquaintance : uint8_t { New, Met, Planned, Refused };

struct QuickEdge {
  Acquaintance state = Acquaintance::New;
  BlockId block;
  ValueId next;
  // For the phis.
  uint32_t firstMove = 0;
  uint32_t moveCount = 0;
};

struct Shortcut {
  const Instruction* header = nullptr;
  uint32_t slot = 0;
  // Of the result, or of what is stored.
  uint32_t width = 0;
  // An address has a base and up to two indices that are not constant.
  QuickOperand operands[3];
  uint64_t strides[2] = {};
  uint64_t offset = 0;
  QuickEdge edges[2];
};

struct Shortcuts {
  struct Place {
    Acquaintance state = Acquaintance::New;
    uint32_t index = 0;
  };

  // By the instruction's id.
  std::vector<Place> places;
  std::vector<Shortcut> planned;
  std::vector<QuickMove> moves;
};

}  // namespace passlens::interpreter
