// What code costs, in simple instructions, as the machine's description has it. What its selection table lacks is
// priced as the legalizer builds it: from other vector operations if there is a way, and else lane by lane.
#pragma once

#include "core/description/machine_description.h"

namespace passlens::vectorize {

// What is known of an operation's last operand.
enum class Spread : uint8_t { Varying, Uniform, Constant };

// An operation that does the same to each lane, with a result and operands of one type unless it is a cast or a
// comparison.
bool isLanewise(const Function& function, ValueId instruction);
// Of such an operation; without a callee, or a flag such as that of `abs`.
SmallVector<ValueId, 3> laneOperands(const Function& function, ValueId instruction);
OperationKind kindOf(const Instruction& header);

struct ReductionKind {
  Intrinsic reduction;
  // The operation that it repeats.
  Opcode opcode;
  Intrinsic intrinsic = Intrinsic::None;
  // Without these, the order of the operations shows in the result.
  uint32_t neededFlags = 0;
};

inline constexpr ReductionKind kReductionKinds[] = {
    {Intrinsic::ReduceAdd, Opcode::Add},
    {Intrinsic::ReduceMul, Opcode::Mul},
    {Intrinsic::ReduceAnd, Opcode::And},
    {Intrinsic::ReduceOr, Opcode::Or},
    {Intrinsic::ReduceXor, Opcode::Xor},
    {Intrinsic::ReduceSMax, Opcode::Call, Intrinsic::SMax},
    {Intrinsic::ReduceSMin, Opcode::Call, Intrinsic::SMin},
    {Intrinsic::ReduceUMax, Opcode::Call, Intrinsic::UMax},
    {Intrinsic::ReduceUMin, Opcode::Call, Intrinsic::UMin},
    {Intrinsic::ReduceFAdd, Opcode::FAdd, Intrinsic::None, kAllowReassociate},
    {Intrinsic::ReduceFMul, Opcode::FMul, Intrinsic::None, kAllowReassociate},
    {Intrinsic::ReduceFMax, Opcode::Call, Intrinsic::MaxNum, kNoNans | kNoSignedZeros},
    {Intrinsic::ReduceFMin, Opcode::Call, Intrinsic::MinNum, kNoNans | kNoSignedZeros},
    {Intrinsic::ReduceFMaximum, Opcode::Call, Intrinsic::Maximum},
    {Intrinsic::ReduceFMinimum, Opcode::Call, Intrinsic::Minimum},
};

// The reduction that repeats this operation, or null.
const ReductionKind* reductionOf(Opcode opcode, Intrinsic intrinsic);

// A number that can be a lane, and that fills its bytes in memory if it is no `i1`.
bool isLaneType(const TypeStore& types, TypeId type);

uint32_t scalarCost(const Function& function, ValueId instruction);

class VectorCosts {
 public:
  VectorCosts(const TypeStore& types, const MachineDescription& machine) : types_(types), machine_(machine) {}

  bool holds(TypeId element) const { return (machine_.legalVectorElements & typeBit(element)) != 0; }
  bool has(OperationKind kind, TypeId element) const { return machine_.selections.takes(kind, element); }
  uint32_t registers(TypeId vector) const;

  // The type is that of the operands.
  uint32_t ofOperation(const Instruction& header, TypeId vector, Spread last) const;
  uint32_t ofCast(Opcode opcode, TypeId from, TypeId to) const;
  uint32_t ofShuffle(TypeId source, std::span<const int32_t> lanes) const;
  // Its loads and stores can take so many vectors apart, or put them together, for nothing.
  bool interleavesItself(TypeId member, uint32_t factor) const {
    return factor <= machine_.costs.mostInterleaved && holds(types_.element(member));
  }
  uint32_t ofLaneMove(TypeId vector, uint32_t lane, bool isInsertion) const;
  uint32_t ofAccess(TypeId vector) const { return holds(types_.element(vector)) ? registers(vector) : lanes(vector); }
  uint32_t ofMaskedAccess(Intrinsic kind, TypeId vector) const;
  uint32_t ofReduction(const Instruction& step, TypeId vector) const;

  // Masks are as wide as what was compared.
  uint32_t maskBits = 8;

 private:
  uint32_t lanes(TypeId vector) const { return types_.lanes(vector); }
  uint32_t registersOf(uint32_t bits) const { return (bits + machine_.vectorBits - 1) / machine_.vectorBits; }
  uint32_t ofRegister(const Instruction& header, TypeId element, Spread last) const;
  uint32_t ofResize(uint32_t lanes, uint32_t fromBits, uint32_t toBits) const;

  const TypeStore& types_;
  const MachineDescription& machine_;
};

}  // namespace passlens::vectorize
