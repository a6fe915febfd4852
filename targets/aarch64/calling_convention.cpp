// AAPCS64. A front end passes a small struct as an array, which goes all in registers or all on the stack.
#include "core/machine/select/call_layout.h"
#include "targets/aarch64/target.h"

namespace passlens::arm::aarch64 {

namespace {

constexpr uint32_t kArgumentRegisters = 8;
constexpr Register kResultAddress{8};
constexpr Register kStaticChain{15};

bool goesInSimd(const TypeStore& types, TypeId type) {
  return types.isVector(type) || TypeStore::isFloat(type);
}

// Adds the leaf's placements if `count` leaves like it fit in the registers that are left.
template <typename Placements>
bool placeInRegisters(const Module& module, const AbiValue& leaf, uint32_t value, uint32_t count, CallLayout& counts,
                      Placements& placements) {
  const bool inSimd = goesInSimd(module.types, leaf.type);
  const uint32_t step = inSimd ? std::min(leaf.pieceCount, 2U) : 1;
  uint32_t& used = inSimd ? counts.floatingCount : counts.generalCount;
  used += !inSimd && leaf.pieceCount > 1 ? used % 2 : 0;
  if (used + (uint64_t{count} * ((leaf.pieceCount + step - 1) / step)) > kArgumentRegisters) {
    used = kArgumentRegisters;
    return false;
  }
  const uint32_t first = !inSimd ? 0 : module.layout.storeSize(leaf.type) > 8 ? kFirstVector : kFirstDouble;
  for (uint32_t piece = 0; piece < leaf.pieceCount; piece += step) {
    placements.push_back({value, piece, std::min(step, leaf.pieceCount - piece), Register(first + used++)});
  }
  return true;
}

}  // namespace

void AArch64Target::layOutCall(const Module& module, const Signature& signature, CallLayout& layout) const {
  CallLayout resultCounts;
  for (uint32_t value = 0; value < signature.results.size() && !layout.resultAddress; ++value) {
    if (!placeInRegisters(module, signature.results[value], value, 1, resultCounts, layout.results)) {
      layout.results.clear();
      layout.resultAddress = kResultAddress;
    }
  }
  for (uint32_t value = 0; value < signature.arguments.size(); ++value) {
    const AbiValue& leaf = signature.arguments[value];
    if (leaf.isNest || (leaf.isStructReturn && !layout.resultAddress)) {
      layout.arguments.push_back({.value = value, .physical = leaf.isNest ? kStaticChain : kResultAddress});
    } else if (leaf.isByValue) {
      layout.placeOnStack(value, 1, leaf.byValueSize, std::max(leaf.alignment, 8U));
    } else if (!placeInRegisters(module, leaf, value, std::max(leaf.runLength, 1U), layout, layout.arguments)) {
      const uint32_t alignment = std::clamp(std::max(module.abiLayout.alignment(leaf.type), leaf.alignment), 8U, 16U);
      layout.placeOnStack(value, leaf.pieceCount, static_cast<uint32_t>(module.abiLayout.allocationSize(leaf.type)),
                          leaf.runLength == 0 ? 1 : alignment);
    }
  }
  layout.stackBytes = static_cast<uint32_t>(alignUp(layout.stackBytes, 8));
  layout.poppedBytes =
      signature.popsArguments() ? static_cast<uint32_t>(alignUp(layout.stackBytes, stackAlignment)) : 0;
}

SmallVector<Register> AArch64Target::variadicRegisters(const CallLayout& fixed) const {
  SmallVector<Register> further;
  for (uint32_t number = fixed.generalCount; number < kArgumentRegisters; ++number) {
    further.push_back(Register(number));
  }
  for (uint32_t number = fixed.floatingCount; number < kArgumentRegisters && cpu.volunteersVectors; ++number) {
    further.push_back(Register(kFirstVector + number));
  }
  return further;
}

SmallVector<Register> AArch64Target::furtherPreserved(const MachineFunction& code) const {
  SmallVector<Register> preserved;
  for (uint32_t number = 9; code.function().global().callingConvention == kPreserveMostConvention && number <= 15;
       ++number) {
    preserved.push_back(Register(number));
  }
  return preserved;
}

// A list has a pointer to the stack arguments, the ends of the saved general and SIMD registers, and a negative offset
// from each end.
ValueId AArch64Target::nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const {
  Module& module = builder.function().module();
  const bool inSimd = goesInSimd(module.types, type);
  const bool isWide = module.abiLayout.alignment(type) > 8;
  const auto size = static_cast<int64_t>(alignUp(module.abiLayout.allocationSize(type), 8));
  const ValueId stack = builder.load(kPointer, list, 8);
  const ValueId onStack = alignPointerUp(builder, stack, isWide ? 16 : 1);
  const ValueId pastStack = builder.offsetPointer(onStack, size);
  const ValueId offsetField = builder.offsetPointer(list, inSimd ? 28 : 24);
  ValueId offset = builder.load(kI32, offsetField, 4);
  offset = isWide ? builder.binary(Opcode::And, builder.binary(Opcode::Add, offset, 15), -16) : offset;
  const ValueId pastOffset = builder.binary(
      Opcode::Add, offset, inSimd ? static_cast<int64_t>(alignUp(static_cast<uint64_t>(size), 16)) : size);
  const ValueId fits = builder.compare(Predicate::Sle, pastOffset, 0);
  const ValueId end = builder.load(kPointer, builder.offsetPointer(list, inSimd ? 16 : 8), 8);
  const ValueId inRegisters = builder.elementPointer(kI8, end, builder.cast(Opcode::SExt, offset, kI64));
  builder.store(builder.select(fits, pastOffset, module.constants.zero(kI32)), offsetField, 4);
  builder.store(builder.select(fits, stack, pastStack), list, 8);
  return builder.select(fits, inRegisters, onStack);
}

}  // namespace passlens::arm::aarch64
