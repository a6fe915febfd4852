// What PTX has instructions for. Vectors go lane by lane, and their accesses are merged again after selection.
#include "core/legalize/legality.h"

#include "targets/ptx/selector.h"
#include "targets/ptx/target.h"

namespace passlens::ptx {

namespace {

bool isLegal(const Operation& operation) {
  switch (operation.opcode) {
    case Opcode::Call:
      return !intrinsicSpelling(operation.intrinsic, operation.type).empty();
    case Opcode::AtomicUpdate:
      return !atomicSpelling(operation.function[operation.instruction].atomicOperation(), operation.type).empty();
    case Opcode::FDiv:
      return operation.type != kHalf;
    default:
      return operation.opcode != Opcode::FRem;
  }
}

constexpr LegalityTable kTable = {
    .platform = Platform::Gpu,
    .wordBits = 64,
    .legalFloats = typeBit(kHalf) | typeBit(kFloat) | typeBit(kDouble),
    .legalVectorElements = 0,
    .widestAtomicBits = 64,
    .variadicListBytes = 8,
    .inlineCopyBytes = 128,
    .copiesWithVectors = false,
    .hasCarryFlag = false,
    .needsAlignment = true,
    .actionFor =
        [](const Operation& operation) {
          return isLegal(operation) ? OperationAction::Legal : OperationAction::Expand;
        },
    .expandCustom = nullptr,
};

}  // namespace

const LegalityTable& legalityTable() {
  return kTable;
}

}  // namespace passlens::ptx
