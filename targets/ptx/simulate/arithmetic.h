// What one thread computes from the bits of its operands.
#pragma once

#include <array>

#include "targets/ptx/simulate/program.h"

namespace passlens::ptx::simulator {

using Inputs = std::array<uint64_t, 4>;

// The low bits, with the sign above them if the type has one.
uint64_t extendFrom(ValueType type, uint64_t bits);
// `carry` is the thread's flag.
uint64_t computeInteger(const Statement& statement, const Inputs& inputs, bool& carry);
// What `atom`, `red` or `redux` makes of two values.
uint64_t combine(const Statement& statement, uint64_t old, uint64_t operand);
bool compare(const Statement& statement, uint64_t left, uint64_t right);

// floats.cpp
// Under `.ftz` a subnormal is zero.
double readFloat(const Statement& statement, ValueType type, uint64_t bits);
uint64_t computeFloat(const Statement& statement, Operation operation, const Inputs& inputs);
// The second input is for a pair's lower half.
uint64_t convert(const Statement& statement, const Inputs& inputs);

}  // namespace passlens::ptx::simulator
