#include <algorithm>

#include "core/machine/allocate/allocation.h"

namespace passlens {
namespace {

api::RegisterRole roleOf(const Target& target, Register physical) {
  const RegisterUnits units = target.unitsOf(physical);
  if ((units & target.argumentUnits) != 0) {
    return api::RegisterRole::Arguments;
  }
  const bool isKept = (units & ~target.calleeSaved) == 0 &&
                      !target.classes[target.registers[physical.index].registerClass].clobberedByCalls;
  return isKept ? api::RegisterRole::Preserved : api::RegisterRole::Scratch;
}

}  // namespace

std::vector<api::Interval> viewAllocation(const MachineFunction& code, const Allocation& allocation) {
  std::vector<api::Interval> intervals;
  for (const Register name : allocation.registers.ids()) {
    const RegisterFacts& facts = allocation.registers[name];
    if (!facts.firstPiece) {
      continue;
    }
    api::Interval interval{code.nameOf(name), code.lineOf(name)};
    for (PieceId id = facts.firstPiece; id; id = allocation.pieces[id].sibling) {
      const Piece& piece = allocation.pieces[id];
      if (piece.state == PieceState::Replaced) {
        continue;
      }
      api::IntervalPiece view{facts.recipe ? "recomputed" : "stack"};
      if (piece.state == PieceState::InRegister) {
        view.location = code.target().nameOf(piece.assigned);
        view.role = roleOf(code.target(), piece.assigned);
      }
      for (const Segment& segment : piece.segments) {
        view.ranges.push_back({allocation.serials[segment.start / 2], allocation.serials[(segment.end - 1) / 2]});
      }
      interval.pieces.push_back(std::move(view));
    }
    std::reverse(interval.pieces.begin(), interval.pieces.end());
    intervals.push_back(std::move(interval));
  }
  return intervals;
}

AllocatorWork allocatorWorkOf(const MachineFunction& code, const MachineInstruction& instruction) {
  AllocatorWork work{.isCopy = instruction.opcode == kCopy};
  for (const Operand& operand : code.operands(instruction)) {
    if (operand.kind == OperandKind::Slot) {
      ++(operand.writes() ? work.spills : work.reloads);
    }
  }
  return work;
}

}  // namespace passlens
