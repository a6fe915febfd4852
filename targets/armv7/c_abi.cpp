#include "targets/armv7/c_abi.h"

#include <algorithm>

#include "core/support/bits.h"
#include "targets/arm/c_abi.h"

namespace passlens::arm::armv7 {
namespace {

using c::Passing;
using c::Type;

#define PASSLENS_ARMV7_MACROS                                                                   \
  "#define __arm__ 1\n#define __ARMEL__ 1\n#define __ARM_32BIT_STATE 1\n#define __ARM_ARCH 7\n" \
  "#define __ARM_ARCH_7A__ 1\n#define __ARM_ARCH_ISA_ARM 1\n#define __ARM_EABI__ 1\n#define __VFP_FP__ 1\n"

constexpr c::DataModel makeModel(bool hasHardFloats) {
  return {.triple = hasHardFloats ? kHardTriple : kSoftTriple,
          .dataLayout = kDataLayout,
          .macros = hasHardFloats ? PASSLENS_ARMV7_MACROS "#define __ARM_PCS_VFP 1\n#define __ARM_FP 12\n"
                                  : PASSLENS_ARMV7_MACROS "#define __ARM_PCS 1\n#define __SOFTFP__ 1\n",
          .pointerBytes = 4,
          .isCharSigned = false,
          .isWideCharSigned = false,
          .hasInt128 = false,
          .biggestAlignment = 8,
          .mostVectorAlignment = 8,
          .hasArmBitFields = true};
}

uint32_t slotAlignment(const Type* type) {
  const auto isWideBitField = [](const c::Member& member) { return member.isBitField && member.type->alignment() > 4; };
  // gcc goes by a bit-field's declared type, even where it is packed.
  if (type->isRecord() && std::ranges::any_of(type->tag->members, isWideBitField)) {
    return 8;
  }
  return std::clamp(naturalAlignment(type), 4U, 8U);
}

Passing classifyValue(c::IrTypes& ir, const Type* type, bool isResult, bool usesFloatRegisters) {
  constexpr uint64_t kMostCoerced = 64;
  const uint64_t size = type->size();
  if (type->isVoid() || type->isPointer() || (type->isReal() && size <= 8) ||
      (isShortVector(type) && std::has_single_bit(type->count))) {
    return Passing::direct(type, true);
  }
  const Homogeneous members = isShortVector(type) ? Homogeneous{type, 1} : findHomogeneous(type);
  if (members && usesFloatRegisters && members.element->size() > 2) {
    Passing passing = passHomogeneous(ir, members, isResult);
    passing.attribute = !isResult && slotAlignment(type) > members.element->plainAlignment ? " alignstack(8)" : "";
    return passing;
  }
  if (size == 0) {
    return {.kind = Passing::Kind::Ignored};
  }
  if (isResult) {
    return size <= 4 ? Passing::coerced(ir.arena.fill("i{}", {size * 8}), size)
                     : Passing{.kind = Passing::Kind::ByAddress};
  }
  const uint32_t unit = slotAlignment(type);
  // An array of doublewords would take a word too many for a packed struct that has an odd number.
  if (size > kMostCoerced || type->isBitInteger() || alignUp(size, unit) != alignUp(size, 4)) {
    return Passing::onStack(unit);
  }
  return Passing::coerced(ir.arena.fill("[{} x i{}]", {alignUp(size, unit) / unit, unit * 8}), alignUp(size, unit));
}

class Aapcs final : public c::Abi {
 public:
  constexpr explicit Aapcs(bool hasHardFloats) : model_(makeModel(hasHardFloats)), hasHardFloats_(hasHardFloats) {}

  const c::DataModel& model() const override { return model_; }

  const Type* makeListType(c::Types& types, c::Arena& arena) const override {
    return makeOpaqueStruct(types, arena, "__va_list", {types.voidPointer()});
  }

  c::Signature classify(c::IrTypes& ir, const Type* result, std::span<const Type* const> arguments,
                        bool isVariadic) const override {
    c::Signature signature{.result = classifyValue(ir, result, true, hasHardFloats_ && !isVariadic)};
    for (const Type* type : arguments) {
      signature.arguments.push_back(classifyValue(ir, type, false, hasHardFloats_ && !isVariadic));
    }
    return signature;
  }

  c::Value fetchArgument(c::Writer& writer, c::IrTypes& ir, const c::Value& list, const Type* type) const override {
    return fetchFromStack(writer, ir, list, type->size(), slotAlignment(type), 4);
  }

  std::string takeConstraint(std::string_view& text) const override {
    if (text.size() < 2 || text[0] != 'U') {
      return {};
    }
    return "^" + std::string(std::exchange(text, text.substr(2)).substr(0, 2));
  }

 private:
  c::DataModel model_;
  bool hasHardFloats_;
};

}  // namespace

const c::Abi& cAbi(bool hasHardFloats) {
  static constexpr Aapcs kHard(true);
  static constexpr Aapcs kSoft(false);
  return hasHardFloats ? kHard : kSoft;
}

}  // namespace passlens::arm::armv7
