// The inline half of Function: how its ranges walk the stores.
#pragma once

#include "core/ir/function.h"

namespace passlens {

// What is erased keeps its link to what followed it, so a cursor can step over it.
struct Function::BlockCursor {
  const Function* function;
  BlockId block;
  BlockId next;

  bool done() const { return !block; }
  BlockId current() const { return block; }
  void advance() {
    while (next && function->blocks_[next].erased) {
      next = function->blocks_[next].next;
    }
    block = next;
    next = block ? function->blocks_[block].next : BlockId();
  }
};

struct Function::InstructionCursor {
  const Function* function;
  ValueId instruction;
  ValueId next;

  bool done() const { return !instruction; }
  ValueId current() const { return instruction; }
  void advance() {
    while (next && function->values_[next].opcode == Opcode::Erased) {
      next = function->values_[next].next;
    }
    instruction = next;
    next = instruction ? function->values_[instruction].next : ValueId();
  }
};

struct Function::PhiCursor : InstructionCursor {
  bool done() const { return function->opcode(instruction) != Opcode::Phi; }
};

struct Function::OperandCursor {
  const Function* function;
  uint32_t slot;
  uint32_t limit;

  bool done() const { return slot == limit; }
  ValueId current() const { return function->uses_[UseId(slot)].value; }
  void advance() { ++slot; }
};

struct Function::UseCursor {
  const Function* function;
  UseId use;
  UseId next;

  bool done() const { return !use; }
  UseId current() const { return use; }
  void advance() {
    use = next;
    next = use ? function->uses_[use].next : UseId();
  }
};

struct Function::UserCursor : UseCursor {
  ValueId current() const { return function->uses_[use].user; }
};

struct Function::PredecessorCursor : UseCursor {
  BlockId current() const { return function->values_[function->uses_[use].user].block; }
};

struct Function::SuccessorCursor : OperandCursor {
  uint32_t stride;

  bool done() const { return slot >= limit; }
  BlockId current() const { return asBlock(OperandCursor::current()); }
  void advance() { slot += stride; }
};

inline CursorRange<Function::BlockCursor> Function::blocks() const {
  return {{this, firstBlock_, firstBlock_ ? blocks_[firstBlock_].next : BlockId()}};
}

inline CursorRange<Function::InstructionCursor> Function::instructions(BlockId block) const {
  const ValueId first = blocks_[block].first;
  return {{this, first, first ? values_[first].next : ValueId()}};
}

inline CursorRange<Function::PhiCursor> Function::phis(BlockId block) const {
  return {{instructions(block)}};
}

inline CursorRange<Function::OperandCursor> Function::operands(ValueId instruction) const {
  const Instruction& header = values_[instruction];
  return {{this, header.firstOperand, header.firstOperand + header.operandCount}};
}

inline CursorRange<Function::UseCursor> Function::uses(ValueId value) const {
  const UseId first = isLocal(value) ? values_[value].firstUse : blocks_[asBlock(value)].firstUse;
  return {{this, first, first ? uses_[first].next : UseId()}};
}

inline CursorRange<Function::UserCursor> Function::users(ValueId local) const {
  return {{uses(local)}};
}

inline CursorRange<Function::PredecessorCursor> Function::predecessors(BlockId block) const {
  return {{uses(asValue(block))}};
}

inline uint32_t Function::successorCount(ValueId terminator) const {
  const Instruction& header = values_[terminator];
  switch (header.opcode) {
    case Opcode::Jump:
      return 1;
    case Opcode::Branch:
    case Opcode::Invoke:
      return 2;
    case Opcode::Switch:
      return header.operandCount / 2;
    case Opcode::IndirectBranch:
    case Opcode::CatchSwitch:
    case Opcode::CatchReturn:
    case Opcode::CleanupReturn:
      return header.operandCount - 1;
    case Opcode::CallBranch: {
      uint32_t count = 0;
      while (isBlockValue(operand(terminator, header.operandCount - count - 1))) {
        ++count;
      }
      return count;
    }
    default:
      return 0;
  }
}

inline UseId Function::successorUse(ValueId terminator, uint32_t index) const {
  // A jump has one operand, and a branch three.
  const Instruction& header = values_[terminator];
  if (header.opcode == Opcode::Jump || header.opcode == Opcode::Branch) [[likely]] {
    return UseId(header.firstOperand + (header.operandCount / 2) + index);
  }
  return rareSuccessorUse(terminator, index);
}

inline CursorRange<Function::SuccessorCursor> Function::successors(BlockId block) const {
  const ValueId last = terminator(block);
  const Instruction& header = values_[last];
  const uint32_t end = header.firstOperand + header.operandCount;
  if (header.opcode == Opcode::Jump || header.opcode == Opcode::Branch) [[likely]] {
    return {{{this, header.firstOperand + (header.operandCount / 2), end}, 1}};
  }
  return {{{this, successorUse(last, 0).index, end}, header.opcode == Opcode::Switch ? 2U : 1U}};
}

inline BlockId Function::blockOfUse(UseId use) const {
  const Instruction& user = values_[uses_[use].user];
  return user.opcode == Opcode::Phi ? asBlock(uses_[UseId(use.index + 1)].value) : user.block;
}

inline BlockId Function::singlePredecessor(BlockId block) const {
  return blocks_[block].predecessorCount == 1 ? *predecessors(block) : BlockId();
}

}  // namespace passlens
