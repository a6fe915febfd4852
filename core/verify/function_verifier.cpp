#include "core/verify/function_verifier.h"

#include "core/ir/typing.h"
#include "core/text/print/printer.h"
#include "core/verify/annotation_checks.h"

namespace passlens {

std::string FunctionVerifier::quote(ValueId value) const {
  return "'" + FunctionPrinter(*function_).valueName(value) + "'";
}

void FunctionVerifier::failRule(ValueId instruction, const std::string& rule) const {
  failInvalid("'" + std::string(opcodeName(function_->opcode(instruction))) + "' " + rule,
              (*function_)[instruction].line);
}

void FunctionVerifier::failRule(ValueId instruction, const char* rule) const {
  failRule(instruction, std::string(rule));
}

const DominatorTree& FunctionVerifier::dominators() {
  if (!std::exchange(hasDominators_, true)) {
    graph_.build(*function_);
    dominators_.build(graph_);
  }
  return dominators_;
}

void FunctionVerifier::verify(const Function& function) {
  function_ = &function;
  hasDominators_ = false;
  landingPadType_ = {};
  visited_.reset(function.valueLimit());
  incoming_.assign(function.blockLimit());
  if (!function.entry()) {
    failInvalid("a function's body needs a block", function.global().line);
  }
  for (const BlockId block : function.blocks()) {
    if (!isTerminator(function.opcode(function.terminator(block)))) {
      failInvalid("the block " + quote(asValue(block)) + " does not end with a terminator", function[block].line);
    }
  }
  if (const UseId edge = function[function.entry()].firstUse) {
    failRule(function[edge].user, "cannot lead to the entry block " + quote(asValue(function.entry())));
  }
  if (function[function.entry()].addressTaken) {
    failInvalid("'blockaddress' cannot name the entry block", function[function.entry()].line);
  }
  for (const BlockId block : function.blocks()) {
    checkBlock(block);
  }
}

void FunctionVerifier::checkBlock(BlockId block) {
  const Function& function = *function_;
  const ValueId body = function.firstNonPhi(block);
  bool amongPhis = true;
  for (ValueId instruction = function[block].first; instruction; instruction = function[instruction].next) {
    const Instruction& header = function[instruction];
    amongPhis = amongPhis && instruction != body;
    require(header.opcode != Opcode::Phi || amongPhis, instruction, "must come before its block's other instructions");
    require(!isTerminator(header.opcode) || !header.next, instruction, "must be the last instruction of its block");
    checkOperands(instruction);
    checkInstruction(instruction);
    if (isExceptionPad(header.opcode)) {
      require(instruction == body, instruction, "must be the first instruction of its block, after any phis");
      checkPad(block, instruction);
    }
    if (header.attachments) {
      checkAttachments(function, instruction);
    }
    visited_.insert(instruction);
  }
  if (body != function[block].first) {
    checkPhis(block);
  }
}

void FunctionVerifier::checkPhis(BlockId block) {
  const Function& function = *function_;
  for (const BlockId predecessor : function.predecessors(block)) {
    ++incoming_[predecessor].edgeCount;
  }
  for (const ValueId phi : function.phis(block)) {
    require(function.type(phi) != kToken && function.type(phi) != kLabel, phi, "cannot merge tokens or labels");
    for (uint32_t index = 0; index < function.incomingCount(phi); ++index) {
      const BlockId source = function.incomingBlock(phi, index);
      const ValueId value = function.incomingValue(phi, index);
      Incoming& state = incoming_[source];
      if (state.phi != phi) {
        state = {state.edgeCount, phi, 0, value};
      }
      if (state.value != value) {
        failRule(phi, "has two different values for " + quote(asValue(source)));
      }
      if (++state.entryCount > state.edgeCount) {
        failRule(phi, state.edgeCount == 0
                          ? "has an entry for " + quote(asValue(source)) + ", which does not lead to this block"
                          : "has more entries for " + quote(asValue(source)) + " than there are edges from it");
      }
      require(function.type(value) == function.type(phi), phi, "needs values of its own type");
    }
    if (function.incomingCount(phi) == function[block].predecessorCount) {
      continue;
    }
    for (const BlockId predecessor : function.predecessors(block)) {
      if (incoming_[predecessor].phi != phi || incoming_[predecessor].entryCount < incoming_[predecessor].edgeCount) {
        failRule(phi, "lacks an entry for an edge from " + quote(asValue(predecessor)));
      }
    }
  }
  for (const BlockId predecessor : function.predecessors(block)) {
    incoming_[predecessor].edgeCount = 0;
  }
}

void FunctionVerifier::checkPad(BlockId block, ValueId pad) {
  const Function& function = *function_;
  require(static_cast<bool>(function.global().personality), pad, "needs its function to have a personality");
  require(block != function.entry(), pad, "cannot be in the entry block");
  for (const UseId edge : function.uses(asValue(block))) {
    const ValueId source = function[edge].user;
    const bool isLast = function.operandIndex(edge) + 1 == function.operandCount(source);
    bool unwinds = isLast && function.opcode(source) == Opcode::Invoke;
    if (function.opcode(pad) == Opcode::CatchPad) {
      unwinds = source == function.operand(pad, 0);
    } else if (function.opcode(pad) != Opcode::LandingPad) {
      unwinds = unwinds || (isLast && function[source].has(kHasUnwindBlock));
    }
    if (!unwinds) {
      failRule(source, "cannot lead to " + quote(asValue(block)) + ", which only unwinding may reach");
    }
  }
}

void FunctionVerifier::checkOperands(ValueId instruction) {
  const Function& function = *function_;
  const Instruction& header = function[instruction];
  for (uint32_t index = 0; index < header.operandCount; ++index) {
    const UseId use = function.operandUse(instruction, index);
    const ValueId value = function[use].value;
    if (isLocal(value)) {
      const Instruction& definition = function[value];
      const bool comesFirst =
          definition.block == header.block && header.opcode != Opcode::Phi && visited_.contains(value);
      if (!comesFirst && definition.opcode != Opcode::Argument) {
        checkDominance(value, use);
      }
    } else if (isConstant(value)) {
      if (!isPartlessKind(module_.constants.kind(value)) &&
          (index != 0 || !isCall(header.opcode) || module_.constants.is(value, ConstantKind::Expression))) {
        checkConstant(value, header.line);
      }
    } else {
      require(isBlockValue(value) && !function[asBlock(value)].erased, instruction, "lacks an operand or a block");
      const bool takesBlock = header.opcode == Opcode::Phi
                                  ? index % 2 == 1
                                  : isTerminator(header.opcode) && function.successorCount(instruction) != 0 &&
                                        index >= function.operandIndex(function.successorUse(instruction, 0));
      require(takesBlock, instruction, "cannot take a block as a value");
    }
  }
}

// The result of an invoke or a callbr exists only on the edge to its first successor.
bool FunctionVerifier::reachesThroughEdge(ValueId definition, UseId use) {
  const Function& function = *function_;
  const BlockId source = function.blockOf(definition);
  const BlockId target = function.successor(definition, 0);
  if (function.blockOfUse(use) == source && function.blockOf(function[use].user) == target &&
      function.opcode(function[use].user) == Opcode::Phi) {
    return true;
  }
  for (const BlockId predecessor : function.predecessors(target)) {
    if (predecessor != source && !dominators().dominates(target, predecessor)) {
      return false;
    }
  }
  return dominators().dominates(target, function.blockOfUse(use));
}

void FunctionVerifier::checkDominance(ValueId definition, UseId use) {
  const Function& function = *function_;
  const ValueId user = function[use].user;
  const Instruction& header = function[definition];
  require(header.opcode != Opcode::Erased, user, "uses a value that was erased");
  const BlockId block = function.blockOfUse(use);
  const bool isPhi = function.opcode(user) == Opcode::Phi;
  if (header.opcode == Opcode::Invoke) {
    if (!dominators().contains(block) || reachesThroughEdge(definition, use)) {
      return;
    }
  } else if (header.block == block ? isPhi || !dominators().contains(block)
                                   : header.block == function.entry() || dominators().dominates(header.block, block)) {
    return;
  }
  // A local that is passed as metadata is only named, so it need not be computed yet.
  if (function.intrinsic(user) == Intrinsic::Unknown) {
    const std::span<const TypeId> parameters = types_.members(function.callInfo(user).functionType);
    if (const uint32_t index = function.operandIndex(use) - 1;
        index < parameters.size() && parameters[index] == kMetadata) {
      return;
    }
  }
  const std::string userName = "'" + std::string(opcodeName(function.opcode(user))) + "'" +
                               (function.type(user) != kVoid ? " that defines " + quote(user) : "");
  failInvalid(quote(definition) + " does not dominate this use: the " + userName + " in block " +
                  quote(asValue(function.blockOf(user))) +
                  (isPhi ? " can be reached from " + quote(asValue(block)) : " can run") +
                  " before its definition on line " + std::to_string(header.line) + ", in block " +
                  quote(asValue(header.block)),
              function[user].line);
}

void FunctionVerifier::checkConstant(ValueId constant, uint32_t line) {
  const ConstantStore& constants = module_.constants;
  if (isPartlessKind(constants.kind(constant)) || !checkedConstants_.insert(constantIndex(constant))) {
    return;
  }
  if (const GlobalId id = module_.asGlobal(constant)) {
    const Global& global = module_.globals[id];
    if (global.erased || (global.intrinsic != Intrinsic::None && !module_.name(id).starts_with("llvm.objc."))) {
      failInvalid("'" + printGlobalName(module_, id) +
                      (global.erased ? "' was erased" : "' is an intrinsic, which can only be called"),
                  line);
    }
  }
  const std::span<const ValueId> operands = constants.operands(constant);
  if (constants.is(constant, ConstantKind::Expression) && operands.size() > 1 &&
      constants.contents(constant).opcode == Opcode::GetElementPtr &&
      !isSized(module_, constants.contents(constant).sourceType)) {
    failInvalid("'getelementptr' cannot index a type that has no size", line);
  }
  for (const ValueId operand : operands) {
    checkConstant(operand, line);
  }
}

}  // namespace passlens
