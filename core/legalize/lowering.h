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

// vector_lanes.cpp
bool isHeldAsLanes(Value vector);
Value poisonOf(Rewriter& rewriter, TypeId type);
Value laneOf(Value vector, uint32_t lane);
Values lanesOf(Value vector);
Value insertLane(Value vector, Value element, uint32_t lane);
Value buildRegister(TypeId type, std::span<const Value> lanes);
Value fromLanes(TypeId type, const Values& lanes);
Value splat(TypeId type, Value scalar);
Value lowerLaneAccess(const Node& node);

// vector_registers.cpp
// Those that cover the vector's lanes, and have at most so many bits.
Values registersOf(Value vector, uint32_t bits = UINT32_MAX);
// From registers of either width.
Value fromRegisters(TypeId type, const Values& registers);
bool isWideRegister(Value vector);
// A wide register that was put together from narrow ones.
bool isJoined(Value whole);
Value halfOf(Value whole, uint32_t index);
Value joinHalves(Value low, Value high);

// vector_shuffles.cpp
using LaneList = SmallVector<int32_t, 16>;
// `start`, `start + stride` and so on.
LaneList laneSequence(uint32_t count, uint32_t start = 0, uint32_t stride = 1);
LaneList readLaneList(Value mask);
Value laneListConstant(Rewriter& rewriter, std::span<const int32_t> lanes);
// A shuffle that has one lane of its operands in all of its own.
bool isSplat(Value vector);
Value shuffle(Value first, Value second, std::span<const int32_t> lanes);
Value shuffle(Value vector, std::span<const int32_t> lanes);
// With so many lanes, of which the new ones are zero.
Value padWithZeros(Value vector, uint32_t lanes);
// Each lane of `low` with that of `high` above it, as one of twice the width.
Value interleave(Value low, Value high);

// vector_resizing.cpp
// An integer's extension or truncation, or a lane operation that widens or packs.
Value resizeLanes(const Node& node);
// A cast to or from floats.
Value convertLanes(const Node& node);
Value multiplyWide(Value left, Value right, bool isSigned);
// The lanes of a comparison's mask at another width.
Value resizeMask(Value mask, TypeId type);

// vector_operations.cpp and vector_arithmetic.cpp
// For an operation whose vectors all have one size.
Value registerByRegister(const Node& node);
Value lowerVector(const Node& node);
// In terms of other operations on integer lanes.
Value expandVectorArithmetic(const Node& node);

// vector_order.cpp: on legal IR, so that fewer vectors are alive at once.
bool orderVectorInstructions(Function& function);

// vector_reductions.cpp
Value lowerReduction(const Node& node);
// Between a vector of `i1` and the integer with a bit for each lane.
Value maskToBits(Value mask);
Value bitsToMask(Value bits, TypeId type);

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
