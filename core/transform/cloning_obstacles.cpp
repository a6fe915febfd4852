// The one answer to "may this be copied?".
#include <algorithm>

#include "core/ir/effects.h"
#include "core/transform/cloner.h"

namespace passlens {

CloningObstacle findCloningObstacle(Function& function, std::span<const BlockId> region,
                                    std::span<const BlockId> uniformBlocks) {
  const auto holds = [](std::span<const BlockId> blocks, BlockId block) {
    return std::find(blocks.begin(), blocks.end(), block) != blocks.end();
  };
  for (const BlockId block : region) {
    if (function[block].addressTaken) {
      return {"the address of {} is taken", asValue(block)};
    }
    for (const ValueId instruction : function.instructions(block)) {
      const Opcode opcode = function.opcode(instruction);
      if (isPure(opcode)) {
        continue;
      }
      if (opcode == Opcode::IndirectBranch) {
        return {"{} ends in an indirectbr", asValue(block)};
      }
      if (opcode == Opcode::CallBranch) {
        return {"{} ends in a callbr", asValue(block)};
      }
      if ((isExceptionPad(opcode) && opcode != Opcode::LandingPad) || opcode == Opcode::CatchReturn ||
          opcode == Opcode::CleanupReturn) {
        return {"{} is part of a funclet", asValue(block)};
      }
      if (isCall(opcode)) {
        const ValueId callee = function.callee(instruction);
        if (function.callAttribute(instruction, Attribute::NoDuplicate) != nullptr) {
          return {"it calls {}, which is noduplicate", callee};
        }
        if (isConvergent(function, instruction) &&
            (function.type(instruction) == kToken || !function.callInfo(instruction).bundles.empty() ||
             !holds(uniformBlocks, block))) {
          return {"it calls {}, which is convergent", callee};
        }
      }
      if (function.type(instruction) == kToken || opcode == Opcode::Alloca) {
        for (const ValueId user : function.users(instruction)) {
          if (opcode != Opcode::Alloca && !holds(region, function.blockOf(user))) {
            return {"{} is a token that is used outside it", instruction};
          }
          const bool needsSlot = opcode == Opcode::Alloca && (isLifetimeMarker(function.intrinsic(user)) ||
                                                              function[instruction].has(kSwiftError | kInAlloca));
          if (needsSlot && function.blockOf(user) != block) {
            return {"{} is a stack slot that must not pass through a phi", instruction};
          }
        }
      }
    }
  }
  return {};
}

}  // namespace passlens
