#include "targets/aarch64/c_abi.h"

#include <algorithm>

#include "core/support/bits.h"
#include "targets/arm/c_abi.h"

namespace passlens::arm::aarch64 {
namespace {

using c::Passing;
using c::Type;
using c::Value;

constexpr c::DataModel kModel{
    .triple = kTriple,
    .dataLayout = kDataLayout,
    .macros =
        "#define __aarch64__ 1\n#define __AARCH64EL__ 1\n#define __ARM_64BIT_STATE 1\n#define __ARM_ARCH 8\n"
        "#define __ARM_ARCH_ISA_A64 1\n#define __ARM_PCS_AAPCS64 1\n#define __ARM_FP 14\n#define "
        "__GCC_ASM_FLAG_OUTPUTS__ 1\n",
    .isCharSigned = false,
    .isWideCharSigned = false,
    .longDouble = FloatFormat::Quad,
    .mostBitIntegerAlignment = 16,
    .hasArmBitFields = true};

bool isPlain(const Type* type) {
  return type->isVoid() || type->isReal() || type->isPointer() ||
         (isShortVector(type) && std::has_single_bit(type->count));
}

Passing classifyValue(c::IrTypes& ir, const Type* type, bool isResult) {
  const uint64_t size = type->size();
  const bool isWide = naturalAlignment(type) >= 16;
  if (isPlain(type)) {
    return {};
  }
  if (const Homogeneous members = isShortVector(type) ? Homogeneous{type, 1} : findHomogeneous(type)) {
    Passing passing = passHomogeneous(ir, members, isResult);
    passing.attribute = isResult ? "" : isWide ? " alignstack(16)" : " alignstack(8)";
    return passing;
  }
  if (size == 0 || size > 16) {
    return {.kind = size == 0 ? Passing::Kind::Ignored : Passing::Kind::ByAddress};
  }
  if (size <= 8) {
    return isResult ? Passing::coerced(ir.arena.fill("i{}", {size * 8}), size) : Passing::coerced("i64", 8);
  }
  return Passing::coerced(isWide ? "i128" : "[2 x i64]", 16);
}

class Aapcs64 final : public c::Abi {
 public:
  const c::DataModel& model() const override { return kModel; }

  const Type* makeListType(c::Types& types, c::Arena& arena) const override {
    const Type* pointer = types.voidPointer();
    return makeOpaqueStruct(types, arena, "__va_list", {pointer, pointer, pointer, types.integer(), types.integer()});
  }

  c::Signature classify(c::IrTypes& ir, const Type* result, std::span<const Type* const> arguments,
                        bool /*isVariadic*/) const override {
    c::Signature signature{.result = classifyValue(ir, result, true)};
    for (const Type* type : arguments) {
      signature.arguments.push_back(classifyValue(ir, type, false));
    }
    return signature;
  }

  // Each bank of saved registers is counted by a negative offset from its end.
  Value fetchArgument(c::Writer& writer, c::IrTypes& ir, const Value& list, const Type* type) const override {
    if (classifyValue(ir, type, false).isIndirect()) {
      return c::pointerValue(writer.compute("vaarg", "ptr", "va_arg {}, ptr", {list}).text, type->alignment());
    }
    const Homogeneous floats = type->isFloat() || isShortVector(type) ? Homogeneous{type, 1} : findHomogeneous(type);
    const uint32_t alignment = std::clamp(naturalAlignment(type), 8U, 16U);
    c::Block* mayFit = writer.newBlock("vaarg.maybe_reg");
    c::Block* inRegisters = writer.newBlock("vaarg.in_reg");
    c::Block* onStack = writer.newBlock("vaarg.on_stack");
    c::Block* end = writer.newBlock("vaarg.end");
    const Value counter = writer.offset("offs_p", list, floats ? 28 : 24);
    Value offset = writer.load("offs", "i32", counter);
    writer.branch(writer.compute({}, "i1", "icmp slt {}, 0", {offset}), mayFit, onStack);
    writer.place(mayFit);
    if (!floats && alignment == 16) {
      offset =
          writer.compute("aligned_offs", "i32", "and {}, -16", {writer.compute({}, "i32", "add {}, 15", {offset})});
    }
    const Value next = writer.compute("new_offs", "i32", "add {}, {}",
                                      {offset, floats ? floats.count * 16 : alignUp(type->size(), 8)});
    writer.store(next, counter);
    writer.branch(writer.compute("inreg", "i1", "icmp sle {}, 0", {next}), inRegisters, onStack);
    writer.place(inRegisters);
    const Value top = writer.load("reg_top", "ptr", writer.offset({}, list, floats ? 16 : 8));
    Value address = c::pointerValue(writer.compute({}, "ptr", "getelementptr i8, {}, {}", {top, offset}).text, 8);
    if (floats.count > 1) {
      SmallVector<Passing::Piece, 4> pieces;
      SmallVector<Value, 4> sources;
      for (uint32_t index = 0; index < floats.count; ++index) {
        pieces.push_back({ir.inMemory(floats.element), index * static_cast<uint32_t>(floats.element->size())});
        sources.push_back(writer.offset({}, address, uint64_t{index} * 16));
      }
      address = gatherPieces(writer, ir, type, pieces, sources);
    }
    c::Incoming incoming[2] = {writer.handOn(address)};
    writer.jump(end);
    writer.place(onStack);
    incoming[1] = writer.handOn(fetchFromStack(writer, ir, list, type->size(), alignment, 8));
    writer.place(end);
    return c::pointerValue(writer.merge("vaarg.addr", "ptr", incoming).text, 8);
  }

  std::string takeConstraint(std::string_view& /*text*/) const override { return {}; }
};

}  // namespace

const c::Abi& cAbi() {
  static constexpr Aapcs64 kAbi{};
  return kAbi;
}

}  // namespace passlens::arm::aarch64
