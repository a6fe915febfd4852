// Which instructions do a shuffle. Every 128-bit one has a plan; a 256-bit one without is left to its halves.
#pragma once

#include <array>
#include <optional>

#include "core/description/selection_table.h"

namespace passlens::x86 {

// A plan's values are numbered: the shuffle's two operands, a register of zeros, and then each step's result.
using PlanValue = uint8_t;
constexpr PlanValue kZeros = 2;
constexpr PlanValue kFirstStep = 3;
constexpr PlanValue kNoOperand = 255;

// For each byte of a result, 32 times the value that it comes from plus its place there; or -1 for any.
using ByteMask = std::array<int16_t, 32>;

struct ShuffleStep {
  uint16_t opcode;
  uint8_t variant = 0;
  // An instruction with one source has only the second.
  PlanValue first = kNoOperand;
  PlanValue second = kNoOperand;
  int16_t immediate = -1;
  // The mask of a blend of bytes.
  PlanValue third = kNoOperand;
  // Without operands, the step is this constant.
  std::array<uint8_t, 32> bytes{};
};

struct ShufflePlan {
  SmallVector<ShuffleStep, 4> steps;
  PlanValue result = 0;
};

struct ShuffleRequest {
  ByteMask mask;
  uint32_t size;
  // Float instructions are preferred, since moving between the two kinds of unit takes time.
  bool isFloat;
};

// `lanes` count through both operands, and are negative for any.
ShuffleRequest requestShuffle(const TypeStore& types, TypeId type, std::span<const int32_t> lanes,
                              std::array<bool, 2> isZero = {});
ShuffleRequest requestShuffle(const Function& function, ValueId shuffle);
std::optional<ShufflePlan> planShuffle(const ShuffleRequest& request, uint64_t features);

}  // namespace passlens::x86
