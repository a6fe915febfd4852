// The System V ABI, from the point where the front end has already classified structs.
#include "core/ir/builder.h"
#include "core/machine/select/call_layout.h"
#include "targets/x86_64/target.h"

namespace passlens::x86 {

namespace {

constexpr Register kIntegerResults[] = {kRax, kRdx, kRcx};
constexpr uint32_t kXmmResultCount = 4;

bool goesInXmm(const TypeStore& types, TypeId type) {
  return types.isVector(type) || (TypeStore::isFloat(type) && type != kX86Fp80);
}

// The pieces that one SSE register takes.
uint32_t piecesPerXmm(const AbiValue& leaf, const Cpu& cpu) {
  return leaf.type == kPpcFp128 ? 1 : std::min(leaf.pieceCount, cpu.has(kAvx) ? 4U : 2U);
}

bool layOutResults(const TypeStore& types, const Signature& signature, const Cpu& cpu, CallLayout& layout) {
  uint32_t integers = 0;
  uint32_t vectors = 0;
  uint32_t longDoubles = 0;
  for (uint32_t value = 0; value < signature.results.size(); ++value) {
    const AbiValue& leaf = signature.results[value];
    const bool inXmm = goesInXmm(types, leaf.type);
    const uint32_t step = inXmm ? piecesPerXmm(leaf, cpu) : 1;
    for (uint32_t piece = 0; piece < leaf.pieceCount; piece += step) {
      uint32_t& used = inXmm ? vectors : leaf.type == kX86Fp80 ? longDoubles : integers;
      if (used == (inXmm ? kXmmResultCount : leaf.type == kX86Fp80 ? 2 : std::size(kIntegerResults))) {
        return false;
      }
      const Register physical = inXmm                   ? Register(kFirstXmm + used)
                                : leaf.type == kX86Fp80 ? Register(kFirstX87 + used)
                                                        : kIntegerResults[used];
      layout.results.push_back({value, piece, std::min(step, leaf.pieceCount - piece), physical});
      ++used;
    }
  }
  return true;
}

}  // namespace

void X86Target::layOutCall(const Module& module, const Signature& signature, CallLayout& layout) const {
  if (!layOutResults(module.types, signature, cpu, layout)) {
    layout.results.clear();
    layout.resultAddress = kIntegerArguments[layout.generalCount++];
    layout.returnedAddress = kRax;
  }
  for (uint32_t value = 0; value < signature.arguments.size(); ++value) {
    const AbiValue& leaf = signature.arguments[value];
    const bool inXmm = goesInXmm(module.types, leaf.type);
    const uint32_t step = inXmm ? piecesPerXmm(leaf, cpu) : 1;
    uint32_t& used = inXmm ? layout.floatingCount : layout.generalCount;
    const bool fits =
        used + ((leaf.pieceCount + step - 1) / step) <= (inXmm ? kXmmArgumentCount : std::size(kIntegerArguments));
    if (leaf.isStructReturn && signature.results.empty()) {
      layout.returnedAddress = kRax;
    }
    if (leaf.isNest) {
      layout.arguments.push_back({.value = value, .physical = kR10});
    } else if (leaf.isByValue) {
      layout.placeOnStack(value, 1, static_cast<uint32_t>(alignUp(leaf.byValueSize, 8)), std::max(leaf.alignment, 8U));
    } else if (const bool isWide = cpu.has(kAvx) && inXmm && module.abiLayout.allocationSize(leaf.type) >= 32;
               !fits || leaf.type == kX86Fp80 || (isWide && signature.isVariadic)) {
      const auto size = static_cast<uint32_t>(alignUp(module.abiLayout.allocationSize(leaf.type), 8));
      layout.placeOnStack(value, leaf.pieceCount, size,
                          std::clamp(module.abiLayout.alignment(leaf.type), 8U, isWide ? 32U : 16U));
    } else {
      for (uint32_t piece = 0; piece < leaf.pieceCount; piece += step) {
        const Register physical = inXmm ? Register(kFirstXmm + used) : kIntegerArguments[used];
        layout.arguments.push_back({value, piece, std::min(step, leaf.pieceCount - piece), physical});
        ++used;
      }
    }
  }
  // With the return address, they keep the stack aligned.
  layout.poppedBytes = signature.popsArguments() ? static_cast<uint32_t>(alignUp(layout.stackBytes + 8, 16)) - 8 : 0;
}

// rax says how many SSE registers are used.
SmallVector<Register> X86Target::variadicRegisters(const CallLayout& fixed) const {
  SmallVector<Register> further{kRax};
  further.append(std::span(kIntegerArguments).subspan(fixed.generalCount));
  for (uint32_t index = fixed.floatingCount; index < kXmmArgumentCount && cpu.volunteersVectors; ++index) {
    further.push_back(Register(kFirstXmm + index));
  }
  return further;
}

// Our own calls take every callee to be a C function, so a local one that is only cold need keep no more.
SmallVector<Register> X86Target::furtherPreserved(const MachineFunction& code) const {
  const Global& global = code.function().global();
  const bool isCold = global.callingConvention == kColdConvention && !global.hasLocalLinkage();
  const bool keepsVectors = (isCold || code.rules().keepsAllRegisters) && cpu.has(kSse2);
  SmallVector<Register> preserved;
  if (isCold || code.rules().keepsAllRegisters || global.callingConvention == kPreserveMostConvention) {
    preserved = {kRax, kRcx, kRdx, kRsi, kRdi, kR8, kR9, kR10};
  }
  if (isCold || code.rules().keepsAllRegisters) {
    preserved.push_back(kR11);
  }
  for (uint32_t number = kFirstXmm; keepsVectors && number < kFirstX87; ++number) {
    preserved.push_back(Register(number));
  }
  return preserved;
}

// A list has an offset into the saved general registers, one into the saved SSE registers, a pointer to the stack
// arguments and one to the saved registers.
ValueId X86Target::nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const {
  Module& module = builder.function().module();
  const auto size = static_cast<int64_t>(alignUp(module.abiLayout.allocationSize(type), 8));
  const ValueId stackField = builder.offsetPointer(list, 8);
  const ValueId stack = builder.load(kPointer, stackField, 8);
  const uint32_t alignment = size >= 32 && cpu.has(kAvx) && module.types.isVector(type) ? 32 : 16;
  const ValueId onStack = alignPointerUp(builder, stack, module.abiLayout.alignment(type) > 8 ? alignment : 1);
  const ValueId pastStack = builder.offsetPointer(onStack, size);
  if (size > 16 || type == kX86Fp80 || module.types.isAggregate(type)) {
    builder.store(pastStack, stackField, 8);
    return onStack;
  }
  const bool inXmm = goesInXmm(module.types, type);
  const ValueId offsetField = builder.offsetPointer(list, inXmm ? 4 : 0);
  const ValueId offset = builder.load(kI32, offsetField, 4);
  const ValueId pastOffset = builder.binary(Opcode::Add, offset, inXmm ? 16 : size);
  const ValueId fits = builder.compare(Predicate::Ule, pastOffset, inXmm ? 176 : 48);
  const ValueId saved = builder.load(kPointer, builder.offsetPointer(list, 16), 8);
  const ValueId inRegisters = builder.elementPointer(kI8, saved, builder.cast(Opcode::ZExt, offset, kI64));
  builder.store(builder.select(fits, pastOffset, offset), offsetField, 4);
  builder.store(builder.select(fits, stack, pastStack), stackField, 8);
  return builder.select(fits, inRegisters, onStack);
}

}  // namespace passlens::x86
