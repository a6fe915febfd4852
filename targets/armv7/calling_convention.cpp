// AAPCS. Under its hard-float variant, floats and vectors take the lowest free registers, filling gaps; variadic
// functions always use the base standard, where everything is words in r0 to r3 and then on the stack.
#include "core/machine/select/call_layout.h"
#include "targets/armv7/target.h"

namespace passlens::arm::armv7 {

namespace {

constexpr uint32_t kCoreRegisters = 4;
constexpr uint32_t kSingleRegisters = 16;

class Assigner {
 public:
  Assigner(const Module& module, const ArmTarget& target, bool usesVfp, CallLayout& layout)
      : module_(module), target_(target), usesVfp_(usesVfp), layout_(layout) {}

  void place(const AbiValue& leaf, uint32_t value) {
    const bool isFloating = module_.types.isVector(leaf.type) || (TypeStore::isFloat(leaf.type) && bytesOf(leaf) <= 8);
    if (leaf.isNest) {
      layout_.arguments.push_back({.value = value, .physical = Register(12)});
    } else if (usesVfp_ && isFloating) {
      placeInVfp(leaf, value);
    } else {
      placeInCore(leaf, value);
    }
  }

 private:
  uint32_t bytesOf(const AbiValue& leaf) const {
    return static_cast<uint32_t>(
        alignUp(leaf.isByValue ? leaf.byValueSize : module_.abiLayout.allocationSize(leaf.type), 4));
  }

  // What an attribute asks is of the whole argument, and so of its first leaf alone.
  uint32_t alignmentOf(const AbiValue& leaf) const {
    const uint32_t asked = leaf.firstPiece == 0 ? leaf.alignment : 0;
    return std::clamp(leaf.isByValue ? asked : std::max(asked, module_.abiLayout.alignment(leaf.type)), 4U, 8U);
  }

  // Counted in single registers. Once one argument has gone to the stack, all later ones do.
  void placeInVfp(const AbiValue& leaf, uint32_t value) {
    const uint32_t width = std::min(std::bit_ceil(bytesOf(leaf) / 4), 4U);
    const uint32_t registerCount = (bytesOf(leaf) + 15) / 16;
    if (leaf.runLength != 0) {
      const uint64_t needed = uint64_t{width} * registerCount * leaf.runLength;
      const uint64_t mask = lowMask(static_cast<uint32_t>(std::min<uint64_t>(needed, 32)));
      for (next_ = 0; next_ + needed <= kSingleRegisters && (taken_ & (mask << next_)) != 0;) {
        next_ += width;
      }
      next_ = next_ + needed <= kSingleRegisters ? next_ : kSingleRegisters;
      taken_ |= next_ < kSingleRegisters ? mask << next_ : ~uint64_t{0};
    }
    if (next_ >= kSingleRegisters) {
      layout_.placeOnStack(value, leaf.pieceCount, bytesOf(leaf), alignmentOf(leaf));
      return;
    }
    // Without NEON, a vector's register is reached as two doubles.
    const uint32_t step = target_.cpu.has(kNeon) ? width : std::min(width, 2U);
    const uint32_t first = step == 1 ? kFirstSingle : step == 2 ? kFirstDouble : kFirstVector;
    for (uint32_t piece = 0; piece < leaf.pieceCount; piece += step) {
      layout_.arguments.push_back(
          {value, piece, std::min(step, leaf.pieceCount - piece), Register(first + ((next_ + piece) / step))});
    }
    next_ += width * registerCount;
  }

  // An argument may be split between the last registers and the stack, if nothing is on the stack yet.
  void placeInCore(const AbiValue& leaf, uint32_t value) {
    uint32_t& used = layout_.generalCount;
    const uint32_t words = bytesOf(leaf) / 4;
    const bool isWhole = leaf.isByValue || target_.floatingClass(module_.types, leaf.type);
    if (leaf.runLength != 0) {
      used += alignmentOf(leaf) == 8 ? used % 2 : 0;
      used =
          layout_.stackBytes != 0 && used + (uint64_t{words} * leaf.runLength) > kCoreRegisters ? kCoreRegisters : used;
    }
    uint32_t word = 0;
    for (; word < words && used < kCoreRegisters; ++word, ++used) {
      if (isWhole || word < leaf.pieceCount) {
        layout_.arguments.push_back({value, isWhole ? 0 : word, 1, Register(used), 0, isWhole ? word * 4 : 0});
      }
    }
    if (word < words || words == 0) {
      layout_.placeOnStack(value, isWhole ? 1 : leaf.pieceCount - std::min(word, leaf.pieceCount), (words - word) * 4,
                           alignmentOf(leaf));
      (isWhole ? layout_.arguments.back().byteOffset : layout_.arguments.back().firstPiece) = isWhole ? word * 4 : word;
    }
  }

  const Module& module_;
  const ArmTarget& target_;
  bool usesVfp_;
  CallLayout& layout_;
  uint64_t taken_ = 0;
  uint32_t next_ = 0;
};

}  // namespace

// Results go where the same values would as arguments, unless any would be on the stack.
void Armv7Target::layOutCall(const Module& module, const Signature& signature, CallLayout& layout) const {
  const bool usesVfp = isHardFloat() && !signature.isVariadic && signature.convention != kArmAapcsConvention;
  const auto isFloating = [&](const AbiValue& leaf) {
    return TypeStore::isFloat(leaf.type) || module.types.isVector(leaf.type);
  };
  if (!isHardFloat() && signature.convention == kArmAapcsVfpConvention && module.foreignOrigin.name.empty() &&
      (std::any_of(signature.arguments.begin(), signature.arguments.end(), isFloating) ||
       std::any_of(signature.results.begin(), signature.results.end(), isFloating))) {
    failUnsupported("the calling convention 'arm_aapcs_vfpcc' needs floating-point registers, which this target lacks",
                    0);
  }
  CallLayout asArguments;
  Assigner results(module, *this, usesVfp, asArguments);
  for (uint32_t value = 0; value < signature.results.size(); ++value) {
    results.place(signature.results[value], value);
  }
  if (asArguments.stackBytes == 0) {
    layout.results.append(asArguments.arguments);
  } else {
    layout.resultAddress = Register(layout.generalCount++);
  }
  Assigner arguments(module, *this, usesVfp, layout);
  for (uint32_t value = 0; value < signature.arguments.size(); ++value) {
    arguments.place(signature.arguments[value], value);
  }
  layout.poppedBytes =
      signature.popsArguments() ? static_cast<uint32_t>(alignUp(layout.stackBytes, stackAlignment)) : 0;
}

SmallVector<Register> Armv7Target::variadicRegisters(const CallLayout& fixed) const {
  SmallVector<Register> further;
  for (uint32_t number = fixed.generalCount; number < kCoreRegisters; ++number) {
    further.push_back(Register(number));
  }
  return further;
}

ValueId Armv7Target::nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const {
  const DataLayout& layout = builder.function().module().abiLayout;
  const ValueId address = alignPointerUp(builder, builder.load(kPointer, list, 4), layout.alignment(type) > 4 ? 8 : 1);
  builder.store(builder.offsetPointer(address, static_cast<int64_t>(alignUp(layout.allocationSize(type), 4))), list, 4);
  return address;
}

}  // namespace passlens::arm::armv7
