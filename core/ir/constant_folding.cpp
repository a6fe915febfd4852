// Takes constants apart into lanes for the scalar core, and folds the operations that only move parts around.
// An `undef` operand of arithmetic is taken to be zero, which is one of the values that it may have.
#include "core/ir/constant_folding.h"

#include "core/ir/function.h"

namespace passlens {
namespace {

using Operands = std::span<const ValueId>;

// Larger aggregates are left to run time, so that one instruction cannot ask for gigabytes.
constexpr uint64_t kMostParts = 4096;
constexpr uint64_t kMostVectorBits = 1U << 20;
// Each insertion of a chain copies the whole.
constexpr uint64_t kMostPartsForInsertion = 128;
// A product or a quotient takes time in proportion to the product of the lengths. All that a back end takes is folded.
constexpr uint64_t kMostBitProducts = uint64_t{16384} * 16384;

bool multipliesOrDivides(const Instruction& header) {
  const Intrinsic intrinsic = header.opcode == Opcode::Call ? static_cast<Intrinsic>(header.variant) : Intrinsic::None;
  return header.opcode == Opcode::Mul || isDivision(header.opcode) || intrinsic == Intrinsic::SMulOverflow ||
         intrinsic == Intrinsic::UMulOverflow || isOfFamily(intrinsic, IntrinsicFamily::FixedPoint);
}

class Folder {
 public:
  explicit Folder(Function& function)
      : module_(function.module()), constants_(module_.constants), types_(module_.types) {}

  ValueId fold(const Instruction& header, Operands operands) {
    const TypeId type = header.type;
    const auto isTooLong = [&](TypeId vector) {
      return types_.isVector(vector) &&
             uint64_t{types_.lanes(vector)} * types_.bits(types_.element(vector)) > kMostVectorBits;
    };
    if (types_.kind(type) == TypeKind::ScalableVector || isTooLong(type) ||
        (header.opcode != Opcode::ExtractElement && !operands.empty() &&
         isTooLong(constants_.type(operands[header.opcode == Opcode::Call ? operands.size() - 1 : 0])))) {
      return {};
    }
    switch (header.opcode) {
      case Opcode::Call:
        return foldCall(header, operands.subspan(1));
      case Opcode::Freeze:
        return freeze(operands[0]);
      case Opcode::Bitcast:
        return bitcast(operands[0], type);
      case Opcode::GetElementPtr:
        return {};
      case Opcode::ExtractValue: {
        ValueId value = operands[0];
        for (const uint32_t index : module_.indices(header.detail)) {
          value = value ? constants_.part(value, index) : value;
        }
        return value;
      }
      case Opcode::InsertValue:
        return insert(operands[0], module_.indices(header.detail), operands[1]);
      case Opcode::ExtractElement:
      case Opcode::InsertElement: {
        const TypeId vector = constants_.type(operands[0]);
        if (!constants_.is(operands.back(), ConstantKind::Integer) || !types_.isVector(vector)) {
          return {};
        }
        const auto lane = static_cast<uint32_t>(constants_.bits(operands.back()).limitedTo(types_.lanes(vector)));
        if (lane == types_.lanes(vector)) {
          return constants_.poison(type);
        }
        return header.opcode == Opcode::ExtractElement ? constants_.part(operands[0], lane)
                                                       : insert(operands[0], {&lane, 1}, operands[1]);
      }
      case Opcode::ShuffleVector:
        return build(type, [&](uint32_t lane) {
          const ValueId choice = constants_.part(operands[2], lane);
          if (!constants_.isSmallInteger(choice)) {
            return constants_.poison(types_.element(type));
          }
          const uint32_t lanes = types_.lanes(constants_.type(operands[0]));
          const uint64_t index = constants_.unsignedValue(choice);
          return constants_.part(operands[index < lanes ? 0 : 1], index % lanes);
        });
      default:
        return isPure(header.opcode) ? lanewise(header, type, operands, false) : ValueId();
    }
  }

 private:
  bool isPoison(ValueId value) const { return constants_.is(value, ConstantKind::Poison); }
  bool isNumber(ValueId value) const { return isConstant(value) && isNumberKind(constants_.kind(value)); }

  template <typename MakePart>
  ValueId build(TypeId type, MakePart makePart) {
    if (types_.partCount(type) > kMostParts) {
      return {};
    }
    SmallVector<ValueId, 16> parts;
    for (uint32_t index = 0; index < types_.partCount(type); ++index) {
      parts.push_back(makePart(index));
      if (!parts.back()) {
        return {};
      }
    }
    return constants_.aggregate(type, parts);
  }

  // The recursion follows the nesting of a type, which the reader limits.
  ValueId insert(ValueId whole, std::span<const uint32_t> path, ValueId part) {
    if (path.empty()) {
      return part;
    }
    if (types_.partCount(constants_.type(whole)) > kMostPartsForInsertion) {
      return {};
    }
    return build(constants_.type(whole), [&](uint32_t index) {
      const ValueId old = constants_.part(whole, index);
      return old && index == path[0] ? insert(old, path.subspan(1), part) : old;
    });
  }

  ValueId freeze(ValueId value) {
    const TypeId type = constants_.type(value);
    if (types_.kind(type) == TypeKind::TargetExtension || type == kX86Amx) {
      return {};
    }
    if (constants_.isUndefOrPoison(value)) {
      return constants_.zero(type);
    }
    if (constants_.is(value, ConstantKind::Aggregate)) {
      return build(type, [&](uint32_t index) { return freeze(constants_.part(value, index)); });
    }
    return constants_.is(value, ConstantKind::Expression) ? ValueId() : value;
  }

  ValueId bitcast(ValueId value, TypeId to) {
    const TypeId from = constants_.type(value);
    const uint32_t fromBits = types_.bits(types_.scalar(from));
    const uint32_t toBits = types_.bits(types_.scalar(to));
    if (fromBits == 0 || toBits == 0 || types_.scalar(from) == kPpcFp128 || types_.scalar(to) == kPpcFp128 ||
        types_.lanes(from) > kMostParts) {
      return {};
    }
    if (constants_.isUndefOrPoison(value)) {
      return isPoison(value) ? constants_.poison(to) : constants_.undef(to);
    }
    const auto place = [&](TypeId type, uint32_t lane) {
      return module_.layout.isBigEndian() ? types_.lanes(type) - 1 - lane : lane;
    };
    WideInteger bits(fromBits * types_.lanes(from), 0);
    for (uint32_t lane = 0; lane < types_.lanes(from); ++lane) {
      const ValueId part = types_.isVector(from) ? constants_.part(value, lane) : value;
      if (!isNumber(part)) {
        return {};
      }
      bits.insert(place(from, lane) * fromBits, constants_.bits(part));
    }
    if (!types_.isVector(to)) {
      return constants_.fromBits(to, bits);
    }
    return build(to, [&](uint32_t lane) {
      return constants_.fromBits(types_.element(to), bits.extract(place(to, lane) * toBits, toBits));
    });
  }

  ValueId foldCall(const Instruction& header, Operands arguments) {
    const auto intrinsic = static_cast<Intrinsic>(header.variant);
    if (intrinsicInfo(intrinsic).effect != IntrinsicEffect::None || arguments.empty() ||
        !(isArithmeticIntrinsic(intrinsic) || intrinsic == Intrinsic::Expect ||
          intrinsic == Intrinsic::ExpectWithProbability)) {
      return {};
    }
    if (const std::optional<Instruction> step = reductionStep(intrinsic)) {
      const TypeId vector = constants_.type(arguments.back());
      if (!types_.isVector(vector)) {
        return {};
      }
      ValueId total = arguments.size() == 2 ? arguments[0] : constants_.part(arguments[0], 0);
      for (uint32_t lane = arguments.size() == 2 ? 0 : 1; total && lane < types_.lanes(vector); ++lane) {
        const ValueId pair[] = {total, constants_.part(arguments.back(), lane)};
        total = pair[1] ? scalar(*step, header.type, pair, false) : ValueId();
      }
      return total;
    }
    if (isOverflowIntrinsic(intrinsic)) {
      return build(header.type, [&](uint32_t field) {
        return lanewise(header, types_.part(header.type, field), arguments, field == 1);
      });
    }
    return types_.bits(types_.scalar(header.type)) == 0 ? ValueId() : lanewise(header, header.type, arguments, false);
  }

  ValueId lanewise(const Instruction& header, TypeId type, Operands operands, bool wantsOverflow) {
    if (!types_.isAnyVector(type)) {
      return scalar(header, type, operands, wantsOverflow);
    }
    if (!types_.isVector(type)) {
      return {};
    }
    return build(type, [&](uint32_t lane) {
      SmallVector<ValueId> parts;
      for (const ValueId operand : operands) {
        parts.push_back(types_.isVector(constants_.type(operand)) ? constants_.part(operand, lane) : operand);
      }
      return parts.contains({}) ? ValueId() : scalar(header, types_.element(type), parts, wantsOverflow);
    });
  }

  // The number that a pointer is made from, or no id.
  ValueId addressOf(ValueId pointer) {
    const TypeId word = types_.integer(module_.layout.pointerBits());
    if (constants_.type(pointer) != kPointer || constants_.isZero(pointer)) {
      return constants_.type(pointer) == kPointer ? constants_.zero(word) : ValueId();
    }
    const bool isCast =
        constants_.is(pointer, ConstantKind::Expression) && constants_.contents(pointer).opcode == Opcode::IntToPtr;
    const ValueId number = isCast ? constants_.operands(pointer)[0] : ValueId();
    return constants_.is(number, ConstantKind::Integer) && constants_.type(number) == word ? number : ValueId();
  }

  // Nothing defined here is at address zero, and two variables that take room are at different addresses.
  ValueId comparePointers(Predicate predicate, ValueId left, ValueId right) {
    const auto isObject = [&](ValueId value) {
      const GlobalId id = module_.asGlobal(value);
      return id && module_.globals[id].kind <= GlobalKind::Function &&
             module_.globals[id].linkage != Linkage::ExternalWeak && constants_.type(value) == kPointer;
    };
    const auto isDistinct = [&](ValueId value) {
      if (!isObject(value)) {
        return constants_.isZero(value);
      }
      const Global& global = module_.globals[module_.asGlobal(value)];
      return global.initializer && !global.isInterposable() && global.unnamedAddress == UnnamedAddress::None &&
             module_.layout.allocationSize(global.valueType) != 0;
    };
    if (left == right) {
      return constants_.boolean(compareIntegers(predicate, {}, {}));
    }
    if (const ValueId first = addressOf(left), second = addressOf(right); first && second) {
      return constants_.boolean(compareIntegers(predicate, constants_.bits(first), constants_.bits(second)));
    }
    const bool differ = (isObject(left) && constants_.isZero(right)) || (isObject(right) && constants_.isZero(left)) ||
                        (isDistinct(left) && isDistinct(right));
    return differ && isEquality(predicate) ? constants_.boolean(predicate == Predicate::Ne) : ValueId();
  }

  ValueId scalar(const Instruction& header, TypeId type, Operands operands, bool wantsOverflow) {
    if (header.opcode == Opcode::Select && !isPoison(operands[0])) {
      return constants_.is(operands[0], ConstantKind::Expression) ? ValueId()
                                                                  : operands[constants_.isOne(operands[0]) ? 1 : 2];
    }
    for (const ValueId operand : operands) {
      if (isPoison(operand)) {
        return constants_.poison(type);
      }
    }
    const TypeId operandType = constants_.type(operands[0]);
    if (header.opcode == Opcode::ICmp && types_.isPointer(operandType)) {
      return comparePointers(header.predicate(), operands[0], operands[1]);
    }
    if (header.opcode == Opcode::PtrToInt && type == types_.integer(module_.layout.pointerBits())) {
      return addressOf(operands[0]);
    }
    if (header.opcode == Opcode::IntToPtr && type == kPointer && constants_.is(operands[0], ConstantKind::Integer) &&
        !constants_.isZero(operands[0]) && types_.bits(operandType) == module_.layout.pointerBits()) {
      return constants_.composite(ConstantKind::Expression, type, {.operands = {operands[0]}, .opcode = header.opcode});
    }
    if (header.opcode == Opcode::PtrToInt || header.opcode == Opcode::IntToPtr) {
      return constants_.isZero(operands[0]) ? constants_.zero(type) : ValueId();
    }
    WideInteger bits[3];
    for (size_t index = 0; index < operands.size(); ++index) {
      const uint32_t width = types_.bits(constants_.type(operands[index]));
      if (index == 3 || width == 0 || constants_.is(operands[index], ConstantKind::Expression)) {
        return {};
      }
      bits[index] = isNumber(operands[index]) ? constants_.bits(operands[index]) : WideInteger(width, 0);
    }
    if (multipliesOrDivides(header) && uint64_t{bits[0].activeBits()} * bits[1].activeBits() > kMostBitProducts) {
      return {};
    }
    const FoldedScalar result = foldScalar(types_, header, operandType, type, {bits, operands.size()});
    if (result.kind != FoldedScalar::Kind::Value) {
      return result.kind == FoldedScalar::Kind::Unknown ? ValueId() : constants_.poison(type);
    }
    return wantsOverflow ? constants_.boolean(result.overflow) : constants_.fromBits(type, result.bits);
  }

  Module& module_;
  ConstantStore& constants_;
  TypeStore& types_;
};

}  // namespace

ValueId foldConstant(Function& function, const Instruction& header, Operands operands) {
  // Under `strictfp` the rounding mode is not known.
  if (header.opcode == Opcode::Call && TypeStore::isFloat(function.types().scalar(header.type)) &&
      function.hasAttribute(Attribute::StrictFp)) {
    return {};
  }
  return Folder(function).fold(header, operands);
}

}  // namespace passlens
