// Checks that no illegal type is left outside the glue forms of legal_ir.h. That each illegal value had exactly one
// replacement is checked as the walk goes: `record` takes only one, and `sweep` finds none still in use.
#include "core/legalize/lowering.h"
#include "core/text/print/printer.h"

namespace passlens::legalize {
namespace {

bool isWide(Rewriter& rewriter, TypeId type) {
  return rewriter.types.bits(type) > rewriter.wordBits && rewriter.types.isInteger(type);
}

bool isWordShift(Rewriter& rewriter, ValueId shift) {
  const std::optional<WideInteger> amount = rewriter.wrap(rewriter.function.operand(shift, 1)).knownBits();
  return amount && amount->low64() % rewriter.wordBits == 0;
}

// For an instruction that makes or uses a value of an illegal type.
bool isGlue(Rewriter& rewriter, ValueId instruction) {
  const Function& function = rewriter.function;
  const Opcode opcode = function.opcode(instruction);
  const TypeId type = function.type(instruction);
  if (isTerminator(opcode) || opcode == Opcode::LandingPad || function[instruction].ordering != Ordering::NotAtomic) {
    return true;
  }
  if (rewriter.isPredicate(type) &&
      (isBitwise(opcode) || opcode == Opcode::Select || opcode == Opcode::Freeze || opcode == Opcode::Phi)) {
    return true;
  }
  const ValueId first = function.operand(instruction, 0);
  const TypeId source = function.type(first);
  const auto isMadeBy = [&](uint32_t index, Opcode one, Opcode other) {
    const ValueId operand = function.operand(instruction, index);
    return isConstant(operand) || function.opcode(operand) == one || function.opcode(operand) == other;
  };
  switch (opcode) {
    case Opcode::Call:
      return isLeftToSelection(function.intrinsic(instruction)) ||
             rewriter.isLegal(function.type(function.callArgument(instruction, 0)));
    case Opcode::ExtractValue:
    case Opcode::InsertValue:
    case Opcode::Bitcast:
      return true;
    case Opcode::PtrToInt:
    case Opcode::IntToPtr:
      return rewriter.types.isVector(type);
    case Opcode::Load:
      return type == kI8 || type == kI16;
    case Opcode::Store:
      return source == kI8 || source == kI16;
    case Opcode::Alloca:
      return isConstant(first);
    case Opcode::ICmp:
    case Opcode::FCmp:
    case Opcode::ExtractElement:
    case Opcode::InsertElement:
      return rewriter.isLegal(source);
    case Opcode::ShuffleVector:
      return rewriter.isLegal(source) && rewriter.isLegal(type);
    case Opcode::Select:
      return source == kI1 && rewriter.isLegal(type);
    case Opcode::Trunc:
      return rewriter.isLegal(source) ? rewriter.isNarrow(type) : type == rewriter.word;
    case Opcode::ZExt:
    case Opcode::SExt:
      if (rewriter.types.isVector(type)) {
        return rewriter.isLegal(type) && isMadeBy(0, Opcode::ICmp, Opcode::FCmp);
      }
      return rewriter.isLegal(type) ? rewriter.isNarrow(source) : source == rewriter.word;
    case Opcode::LShr:
    case Opcode::Shl:
      return isWide(rewriter, type) && isWordShift(rewriter, instruction);
    case Opcode::Or:
      return isWide(rewriter, type) && isMadeBy(0, Opcode::ZExt, Opcode::Or) && isMadeBy(1, Opcode::Shl, Opcode::Shl);
    case Opcode::Mul:
      return rewriter.types.bits(type) == rewriter.wordBits * 2 && isMadeBy(0, Opcode::ZExt, Opcode::SExt) &&
             isMadeBy(1, Opcode::ZExt, Opcode::SExt);
    default:
      return false;
  }
}

}  // namespace

void checkLegalIr(Rewriter& rewriter) {
  const Function& function = rewriter.function;
  for (const BlockId block : function.blocks()) {
    for (const ValueId instruction : function.instructions(block)) {
      bool isLegal = rewriter.isLegal(function.type(instruction));
      for (const ValueId operand : function.operands(instruction)) {
        isLegal = isLegal && rewriter.isLegal(function.type(operand));
      }
      if (!isLegal && !isGlue(rewriter, instruction)) {
        failInternal("an illegal type is left in '" + FunctionPrinter(function).instruction(instruction) + "'",
                     function[instruction].line);
      }
    }
  }
}

}  // namespace passlens::legalize
