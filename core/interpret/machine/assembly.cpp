// Inline assembly whose template is empty, which means what core/machine/lower/inline_assembly.cpp makes of it.
#include "core/interpret/machine/machine.h"
#include "core/ir/assembly_constraints.h"

namespace passlens::interpreter {
namespace {

[[noreturn]] void failAssembly(const std::string& what) {
  throw Stop{Ending::Unsupported, what + " cannot be interpreted"};
}

// The same register's low bits as another type.
Scalars asType(Machine& machine, const Datum& value, TypeId type) {
  Scalars scalars(value.first, value.first + value.count);
  if (value.type == type) {
    return scalars;
  }
  if (machine.types.isAggregate(value.type) || machine.types.isAggregate(type)) {
    failAssembly("inline assembly that ties an output to an input of another type");
  }
  const TypeId from = machine.types.integer(machine.bitsOf(value.type));
  const TypeId to = machine.types.integer(machine.bitsOf(type));
  const Opcode resizing = machine.bitsOf(type) < machine.bitsOf(from) ? Opcode::Trunc : Opcode::ZExt;
  TypeId last = value.type;
  for (const auto& [opcode, next] : {std::pair(Opcode::Bitcast, from), {resizing, to}, {Opcode::Bitcast, type}}) {
    const Scalars before = std::exchange(scalars, {});
    const Datum operand{std::exchange(last, next), before.data(), static_cast<uint32_t>(before.size())};
    machine.evaluate({.opcode = opcode, .type = next}, {&operand, 1}, scalars);
  }
  return scalars;
}

}  // namespace

// An output gets the input that is tied to it, or else zero. What it is given in memory counts as written.
void Machine::callAssembly(ValueId instruction, const Instruction& header, Data arguments) {
  const Function& function = *frames_.back().function;
  if (!hasEmptyTemplate(function, instruction)) {
    failAssembly("inline assembly");
  }
  uint32_t pointers = 0;
  for (const AssemblyConstraint& output : readConstraints(function, instruction)) {
    if (output.kind != AssemblyConstraint::Kind::Output) {
      continue;
    }
    // A run has no registers, and no stack pointer either.
    if (!output.tiedInput && !output.namedRegister.empty()) {
      failAssembly("the constraint '" + std::string(output.text) + "'");
    }
    if (!output.argument) {
      const TypeId type = types.isStruct(header.type) ? types.part(header.type, output.result) : header.type;
      const Scalars value =
          asType(*this, operand(output.tiedInput ? output.tiedInput : module.constants.zero(type)), type);
      result_.insert(result_.end(), value.begin(), value.end());
      continue;
    }
    const AttributeEntry* stored = function.callArgumentAttribute(instruction, pointers++, Attribute::ElementType);
    if (output.tiedInput) {
      const TypeId type = stored != nullptr ? stored->type : function.type(output.tiedInput);
      const Scalars value = asType(*this, operand(output.tiedInput), type);
      write(address(operand(output.argument)), {type, value.data(), static_cast<uint32_t>(value.size())});
    }
  }
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    if (const AttributeEntry* inMemory = function.callArgumentAttribute(instruction, index, Attribute::ElementType)) {
      spend(memory.define(arguments[index][0].bits.low64(), layout.storeSize(inMemory->type)) / 64);
    }
  }
}

}  // namespace passlens::interpreter
