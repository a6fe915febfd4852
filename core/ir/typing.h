// The typing rules of the pure operations, which instructions and constant expressions share.
#pragma once

#include <span>

#include "core/ir/module.h"

namespace passlens {

struct PureOperation {
  Opcode opcode;
  std::span<const ValueId> operands;
  std::span<const TypeId> operandTypes;
  // A cast's result, or the type that a getelementptr indexes.
  TypeId statedType;
  // Of an extractvalue or insertvalue.
  std::span<const uint32_t> indices;
};

// The result's type, or else the rule that is broken, as words that follow the opcode's name.
struct Typing {
  TypeId type;
  const char* fault = nullptr;
};

// Asks for no type's size, so it can run before every struct has its body.
Typing typeOperation(Module& module, const PureOperation& operation);
// The fault as a sentence that names the operands' types; `spell` prints one.
std::string describeTypingFault(const Module& module, const PureOperation& operation, const char* fault,
                                std::string (*spell)(const Module&, TypeId));

// Whether values of the type can be in memory, though the size of a scalable one is known only when the code runs.
bool isSized(const Module& module, TypeId type);
// The flags that may be written after the opcode, when the result has this type. No id stands for any type.
uint32_t flagsAllowedOn(const TypeStore& types, Opcode opcode, TypeId result);
// The alignment of an alloca or a memory access that states none. `type` is what it holds or moves.
uint64_t defaultAlignment(const DataLayout& layout, Opcode opcode, TypeId type);
// The type whose size and alignment matter to an alloca or a memory access.
TypeId accessedType(const Function& function, ValueId instruction);
// Whether a function of this type can be the intrinsic. Any can be an `Unknown` one.
bool fitsIntrinsic(const TypeStore& types, Intrinsic intrinsic, TypeId functionType);
// A bit for each parameter that must be a constant.
uint32_t immediateParameters(Intrinsic intrinsic);

}  // namespace passlens
