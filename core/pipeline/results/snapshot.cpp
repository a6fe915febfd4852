#include "core/pipeline/results/snapshot.h"

#include "core/text/print/printer.h"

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

api::Snapshot snapshotOf(const Function& function) {
  IdVector<BlockId, uint32_t> positions(function.blockLimit());
  uint32_t count = 0;
  for (const BlockId block : function.blocks()) {
    positions[block] = count++;
  }
  FunctionPrinter printer(function);
  api::Snapshot snapshot;
  for (uint32_t index = 0; index < function.argumentCount(); ++index) {
    const ValueId argument = Function::argument(index);
    snapshot.arguments.push_back(
        {function[argument].serial, function.global().line,
         printType(function.module(), function.type(argument)) + " " + printer.valueName(argument)});
  }
  for (const BlockId block : function.blocks()) {
    api::SnapshotBlock shown{function[block].serial, printer.blockName(block), function[block].line};
    for (const ValueId value : function.instructions(block)) {
      shown.instructions.push_back({function[value].serial, function[value].line, printer.instruction(value)});
      std::vector<uint32_t>& operands = shown.instructions.back().operands.emplace();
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

}  // namespace passlens
