// How the files of the legalizer call one another. A function that may decline returns an empty Value.
#pragma once

#include "core/ir/constant_folding.h"
#include "core/legalize/rewriter.h"

namespace passlens::legalize {

// legalizer.cpp, rewriter.cpp and invariants.cpp
void legalizeInstruction(Rewriter& rewriter, ValueId instruction);
// A call that selection takes as it is.
bool isLeftToSelection(Intrinsic intrinsic);
void addRuntimeCallee(Function& function, ValueId call);
void checkLegalIr(Rewriter& rewriter);

// pieces.cpp
// One round of an illegal type's action, always in the same form, and its reverse.
Values partsOf(Value value);
Value fromParts(Rewriter& rewriter, TypeId type, const Values& parts);
// The glue between a value that keeps its type and its pieces.
Value split(Value whole);
Value join(Value value);
Value lowerBitcast(Value value, TypeId type);

// fold.cpp: a scalar integer operation that needs no instruction.
Value fold(const Node& node);

// promote_integer.cpp
// The value in `container`, or else in the type that it has been promoted to, with these upper bits.
Value widen(Value value, Upper upper, TypeId container = {});
Value narrow(TypeId type, Value wide, Upper upper);
// An `i1` that a branch or a select can take.
Value conditionOf(Value value);
Value promoteInteger(const Node& node);
Value promoteResize(const Node& node);

// expand_integer.cpp
// The words of an integer of any width; the last may have garbage in its upper bits.
Values wordsOf(Value value);
Value fromWords(TypeId type, const Values& words);
Value expandInteger(const Node& node);
Value expandResize(const Node& node);

// integer_operations.cpp and division.cpp
Value expandIntegerOperation(const Node& node);
Value expandDivision(const Node& node);

// float_operations.cpp, float_conversions.cpp and double_double.cpp
FloatFormat formatOf(Value value);
Value lowerFloat(const Node& node);
// In terms of other operations on the same shape, so that it serves vectors too.
Value expandFloatOperation(const Node& node);
Value expandFloatConversion(const Node& node);
Value expandDoubleDouble(const Node& node);
// The rounded sum of two doubles, and what the rounding lost.
Values exactSum(Value left, Value right);
// Such a sum as the neighbouring double whose last bit is set, unless it is exact; rounding that again does no harm.
Value roundToOdd(const Values& sum);

// vector_lanes.cpp and vector_operations.cpp
Value laneOf(Value vector, uint32_t lane);
Values lanesOf(Value vector);
Value fromLanes(TypeId type, const Values& lanes);
Value splat(TypeId type, Value scalar);
Values registersOf(Value vector);
Value fromRegisters(TypeId type, const Values& registers);
Value shuffle(Value first, Value second, std::span<const int32_t> lanes);
// The lanes of a comparison's mask at another width.
Value resizeMask(Value mask, TypeId type);
Value lowerLaneAccess(const Node& node);
Value lowerVector(const Node& node);
Value lowerReduction(const Node& node);

// memory.cpp
struct Access {
  Value pointer;
  uint64_t alignment = 1;
  uint32_t flags = 0;

  Access at(uint64_t offset) const;
};
Value load(TypeId type, const Access& access);
void store(Value value, const Access& access);
// An intrinsic that is no function of its operands alone. Returns its result, if it has one.
Value lowerMemoryIntrinsic(const Node& node, ValueId call);

// atomics.cpp
// Turns the updates that the target lacks into loops, before the walk.
void expandAtomicUpdates(Rewriter& rewriter);
bool isNativeAtomic(Rewriter& rewriter, ValueId instruction);
Value lowerAtomic(const Node& node, ValueId instruction);

}  // namespace passlens::legalize
