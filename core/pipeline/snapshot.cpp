#include "core/pipeline/snapshot.h"

#include "core/text/printer.h"

namespace passlens {
namespace {

std::string edgeLabel(const Function& function, FunctionPrinter& printer, ValueId terminator, uint32_t index) {
  switch (function.opcode(terminator)) {
    case Opcode::Branch:
      return index == 0 ? "true" : "false";
    case Opcode::Switch:
      return index == 0 ? "default" : printer.valueName(function.caseValue(terminator, index - 1));
    case Opcode::Invoke:
      return index == 0 ? "normal" : "unwind";
    default:
      return "";
  }
}

}  // namespace

Snapshot snapshotOf(const Function& function) {
  IdVector<BlockId, uint32_t> positions(function.blockLimit());
  uint32_t count = 0;
  for (const BlockId block : function.blocks()) {
    positions[block] = count++;
  }
  FunctionPrinter printer(function);
  Snapshot snapshot;
  for (uint32_t index = 0; index < function.argumentCount(); ++index) {
    const ValueId argument = Function::argument(index);
    snapshot.arguments.push_back(
        {function[argument].serial, function.global().line,
         printType(function.module(), function.type(argument)) + " " + printer.valueName(argument)});
  }
  for (const BlockId block : function.blocks()) {
    Snapshot::Block shown{function[block].serial, printer.blockName(block)};
    for (const ValueId value : function.instructions(block)) {
      shown.instructions.push_back({function[value].serial, function[value].line, printer.instruction(value)});
      std::vector<uint32_t>& operands = shown.operands.emplace_back();
      for (const ValueId operand : function.operands(value)) {
        if (isLocal(operand)) {
          operands.push_back(function[operand].serial);
        }
      }
    }
    uint32_t index = 0;
    for (const BlockId successor : function.successors(block)) {
      shown.edges.push_back({positions[successor], edgeLabel(function, printer, function.terminator(block), index++)});
    }
    snapshot.blocks.push_back(std::move(shown));
  }
  return snapshot;
}

Snapshot snapshotOf(const BackEnd& backEnd) {
  Snapshot snapshot;
  snapshot.isMachine = true;
  snapshot.intervals = backEnd.intervals();
  for (MachineBlockView& block : backEnd.view()) {
    Snapshot::Block shown{block.serial, std::move(block.name), std::move(block.instructions)};
    for (const uint32_t successor : block.successors) {
      shown.edges.push_back({successor});
    }
    snapshot.blocks.push_back(std::move(shown));
  }
  // The view of a conditional branch ends with where it goes when it is not taken.
  for (Snapshot::Block& block : snapshot.blocks) {
    if (block.edges.size() == 2 &&
        block.instructions.back().text.ends_with(" else " + snapshot.blocks[block.edges[1].to].name)) {
      block.edges[0].label = "taken";
      block.edges[1].label = "else";
    }
  }
  return snapshot;
}

}  // namespace passlens
