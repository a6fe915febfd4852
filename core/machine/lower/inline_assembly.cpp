// An empty template only hides values from the optimizer. Each output is the input that is tied to it, and the call
// stays, bare, as a barrier to memory operations.
#include "core/ir/assembly_constraints.h"
#include "core/ir/builder.h"
#include "core/ir/treatments.h"
#include "core/machine/lower/lowering.h"

namespace passlens {

namespace {

// The same register's low bits as another type.
ValueId asType(Builder& builder, ValueId value, TypeId type, uint32_t line) {
  Module& module = builder.function().module();
  const TypeId from = builder.function().type(value);
  if (from == type) {
    return value;
  }
  if (module.types.isAggregate(from) || module.types.isAggregate(type) ||
      (module.types.isVector(from) && module.types.isPointer(module.types.element(from))) ||
      (module.types.isVector(type) && module.types.isPointer(module.types.element(type)))) {
    failUnsupported("inline assembly ties an output to an input of another type", line);
  }
  const auto bitsOf = [&](TypeId other) {
    return module.types.integer(static_cast<uint32_t>(module.layout.sizeInBits(other)));
  };
  value = builder.cast(module.types.isPointer(from) ? Opcode::PtrToInt : Opcode::Bitcast, value, bitsOf(from));
  value = builder.resize(value, bitsOf(type), false);
  return builder.cast(module.types.isPointer(type) ? Opcode::IntToPtr : Opcode::Bitcast, value, type);
}

// No id where the output is unspecified.
ValueId valueOfOutput(Builder& builder, const AssemblyConstraint& output, const Target& target, uint32_t line) {
  // Register 13 is the stack pointer only on 32-bit ARM.
  const bool isGeneral = output.namedRegister == "r13" && target.stackPointer != Register(13) && !output.tiedInput;
  const std::string_view kind = isGeneral ? "named register output" : output.kindName();
  if (const Treatment* treatment = findTreatment(Subject::Constraint, kind); treatment->verdict == Verdict::Refused) {
    failUnsupported(
        "the constraint '" + std::string(output.text) + "' is not compiled: " + std::string(treatment->reason), line);
  }
  return kind == "stack pointer output" ? builder.intrinsic(Intrinsic::StackSave, kPointer, {}) : output.tiedInput;
}

}  // namespace

void lowerInlineAssembly(Function& function, ValueId call, const Target& target) {
  Module& module = function.module();
  const uint32_t line = function[call].line;
  if (!hasEmptyTemplate(function, call)) {
    if ((module.constants.contents(function.callee(call)).flags & kAssemblyUnwind) != 0) {
      failUnsupported("inline assembly that may 'unwind' is not compiled", line);
    }
    if (module.foreignOrigin.hasOtherCpu && !target.selectsOpaqueCalls) {
      failUnsupported("this inline assembly was written for another processor", line);
    }
    return;
  }
  const TypeId type = function.type(call);
  if (type == kVoid && function.callArgumentCount(call) == 0) {
    return;
  }
  Builder builder(function, call);
  ValueId result = type == kVoid ? ValueId() : module.constants.zero(type);
  uint32_t pointers = 0;
  for (const AssemblyConstraint& output : readConstraints(function, call)) {
    if (output.kind != AssemblyConstraint::Kind::Output) {
      continue;
    }
    const ValueId value = valueOfOutput(builder, output, target, line);
    if (output.argument) {
      const AttributeEntry* stored = function.callArgumentAttribute(call, pointers++, Attribute::ElementType);
      if (value) {
        builder.store(stored != nullptr ? asType(builder, value, stored->type, line) : value, output.argument, 1);
      }
    } else if (value && module.types.isStruct(type)) {
      const ValueId part = asType(builder, value, module.types.part(type, output.result), line);
      result = builder.insertValue(result, part, output.result);
    } else if (value) {
      result = asType(builder, value, type, line);
    }
  }
  CompositeConstant assembly = module.constants.contents(function.callee(call));
  assembly.constraints = module.strings.intern("~{memory}");
  assembly.flags |= kAssemblySideEffect;
  const ValueId barrier = module.constants.composite(ConstantKind::InlineAssembly, kPointer, std::move(assembly));
  builder.emit(
      {.opcode = Opcode::Call, .detail = module.internCallInfo({.functionType = module.types.function(kVoid, {})})},
      {barrier});
  function.replaceAndErase(call, result);
}

}  // namespace passlens
