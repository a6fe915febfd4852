#include "core/ir/typing.h"

#include <algorithm>

#include "core/ir/function.h"

namespace passlens {
namespace {

Typing require(bool holds, TypeId type, const char* fault) {
  return holds ? Typing{type} : Typing{{}, fault};
}

bool haveSameShape(const TypeStore& types, TypeId first, TypeId second) {
  if (!types.isAnyVector(first) && !types.isAnyVector(second)) {
    return true;
  }
  return types.kind(first) == types.kind(second) && types.lanes(first) == types.lanes(second);
}

uint64_t bitcastWidth(const TypeStore& types, TypeId type) {
  constexpr uint64_t kTileBits = 8192;
  constexpr uint64_t kScalable = uint64_t{1} << 63;
  const uint64_t bits = type == kX86Amx ? kTileBits : uint64_t{types.bits(types.scalar(type))} * types.lanes(type);
  return bits != 0 && types.kind(type) == TypeKind::ScalableVector ? bits | kScalable : bits;
}

Typing typeBitcast(const TypeStore& types, TypeId from, TypeId to) {
  if (types.isPointer(types.scalar(from)) || types.isPointer(types.scalar(to))) {
    return require(types.scalar(from) == types.scalar(to) && types.lanes(from) == types.lanes(to), to,
                   "turns a pointer only into a pointer of the same address space");
  }
  const uint64_t width = bitcastWidth(types, from);
  return require(width != 0 && width == bitcastWidth(types, to), to, "needs two non-aggregate types of the same size");
}

Typing typeCast(const TypeStore& types, Opcode opcode, TypeId fromShape, TypeId result) {
  if (opcode == Opcode::Bitcast) {
    return typeBitcast(types, fromShape, result);
  }
  if (!haveSameShape(types, fromShape, result)) {
    return {{}, "cannot change the number of lanes"};
  }
  const TypeId from = types.scalar(fromShape);
  const TypeId to = types.scalar(result);
  const bool integers = types.isInteger(from) && types.isInteger(to);
  const bool floats = TypeStore::isFloat(from) && TypeStore::isFloat(to);
  switch (opcode) {
    case Opcode::Trunc:
      return require(integers && types.bits(from) > types.bits(to), result, "turns an integer into a narrower one");
    case Opcode::ZExt:
    case Opcode::SExt:
      return require(integers && types.bits(from) < types.bits(to), result, "turns an integer into a wider one");
    case Opcode::FpTrunc:
      return require(floats && types.bits(from) > types.bits(to), result, "turns a float into a narrower one");
    case Opcode::FpExt:
      return require(floats && types.bits(from) < types.bits(to), result, "turns a float into a wider one");
    case Opcode::FpToUi:
    case Opcode::FpToSi:
      return require(TypeStore::isFloat(from) && types.isInteger(to), result, "turns a float into an integer");
    case Opcode::UiToFp:
    case Opcode::SiToFp:
      return require(types.isInteger(from) && TypeStore::isFloat(to), result, "turns an integer into a float");
    case Opcode::PtrToInt:
    case Opcode::PtrToAddr:
      return require(types.isPointer(from) && types.isInteger(to), result, "turns a pointer into an integer");
    case Opcode::IntToPtr:
      return require(types.isInteger(from) && types.isPointer(to), result, "turns an integer into a pointer");
    default:
      return require(types.isPointer(from) && types.isPointer(to) && from != to, result,
                     "turns a pointer into one of another address space");
  }
}

Typing typeElementPointer(Module& module, const PureOperation& operation) {
  TypeStore& types = module.types;
  TypeId result = operation.operandTypes[0];
  if (!types.isPointer(types.scalar(result))) {
    return {{}, "needs a pointer as its base"};
  }
  TypeId reached = operation.statedType;
  for (size_t position = 1; position < operation.operands.size(); ++position) {
    const TypeId indexType = operation.operandTypes[position];
    if (!types.isInteger(types.scalar(indexType))) {
      return {{}, "needs integer indices"};
    }
    if (types.isAnyVector(indexType)) {
      if (types.isAnyVector(result) && !haveSameShape(types, result, indexType)) {
        return {{}, "needs the same number of lanes in all its vectors"};
      }
      result = types.withElement(indexType, types.scalar(result));
    }
    if (position == 1) {
      continue;
    }
    if (types.isStruct(reached)) {
      const ValueId field = module.constants.splatValue(operation.operands[position]);
      if (!module.constants.isSmallInteger(field) || types.scalar(indexType) != kI32) {
        return {{}, "needs a constant i32 to choose a struct's field"};
      }
      if (module.constants.unsignedValue(field) >= types.partCount(reached)) {
        return {{},
                types[reached].opaque ? "chooses a field of a struct that has no definition"
                                      : "chooses a field that the struct does not have"};
      }
      reached = types.part(reached, module.constants.unsignedValue(field));
    } else if (types.isAggregate(reached) || types.isAnyVector(reached)) {
      reached = types.element(reached);
    } else {
      return {{}, "has more indices than its type has levels"};
    }
  }
  return {result};
}

Typing typeShuffle(Module& module, const PureOperation& operation) {
  TypeStore& types = module.types;
  const ConstantStore& constants = module.constants;
  const TypeId input = operation.operandTypes[0];
  const TypeId maskType = operation.operandTypes[2];
  const ValueId mask = operation.operands[2];
  if (!types.isAnyVector(input) || input != operation.operandTypes[1]) {
    return {{}, "needs two vectors of the same type"};
  }
  const bool listsLanes = constants.is(mask, ConstantKind::Aggregate);
  if (types.kind(maskType) != types.kind(input) || types.element(maskType) != kI32 ||
      (!listsLanes && !constants.isZero(mask) && !constants.isUndefOrPoison(mask))) {
    return {{}, "needs a constant vector of i32 as its mask"};
  }
  for (const ValueId lane : constants.operands(mask)) {
    if (!constants.isUndefOrPoison(lane) &&
        (!constants.isSmallInteger(lane) || constants.unsignedValue(lane) >= uint64_t{types.lanes(input)} * 2)) {
      return {{}, "has a mask that names a lane which its inputs do not have"};
    }
  }
  return {types.withElement(maskType, types.element(input))};
}

Typing typeAggregateAccess(const TypeStore& types, const PureOperation& operation) {
  TypeId reached = operation.operandTypes[0];
  for (const uint32_t index : operation.indices) {
    if (!types.isAggregate(reached) || index >= types.partCount(reached)) {
      return {{}, "needs indices that name a part of a struct or an array"};
    }
    reached = types.part(reached, index);
  }
  if (operation.opcode == Opcode::ExtractValue) {
    return require(!operation.indices.empty(), reached, "needs an index");
  }
  return require(!operation.indices.empty() && reached == operation.operandTypes[1], operation.operandTypes[0],
                 "needs a value of the type of the part that it replaces");
}

size_t operandCountOf(Opcode opcode) {
  if (isCast(opcode) || opcode == Opcode::FNeg || opcode == Opcode::Freeze || opcode == Opcode::ExtractValue) {
    return 1;
  }
  return opcode == Opcode::Select || opcode == Opcode::InsertElement || opcode == Opcode::ShuffleVector ? 3 : 2;
}

bool holdsFloats(const TypeStore& types, TypeId type) {
  if (types.isStruct(type)) {
    const std::span<const TypeId> fields = types.members(type);
    if (types[type].identified || fields.empty() || !std::equal(fields.begin() + 1, fields.end(), fields.begin())) {
      return false;
    }
    return TypeStore::isFloat(types.scalar(fields[0]));
  }
  while (types.kind(type) == TypeKind::Array) {
    type = types.element(type);
  }
  return TypeStore::isFloat(types.scalar(type));
}

}  // namespace

Typing typeOperation(Module& module, const PureOperation& operation) {
  TypeStore& types = module.types;
  const Opcode opcode = operation.opcode;
  const std::span<const TypeId> given = operation.operandTypes;
  if (opcode == Opcode::GetElementPtr && !given.empty()) {
    return typeElementPointer(module, operation);
  }
  if (given.size() != operandCountOf(opcode)) {
    return {{}, "has the wrong number of operands"};
  }
  if (isCast(opcode)) {
    return typeCast(types, opcode, given[0], operation.statedType);
  }
  const TypeId first = given[0];
  const TypeId scalar = types.scalar(first);
  const bool alike = first == given.back();
  switch (opcode) {
    case Opcode::ICmp:
      return require(alike && (types.isInteger(scalar) || types.isPointer(scalar)), types.withElement(first, kI1),
                     "needs integers or pointers of one type");
    case Opcode::FCmp:
      return require(alike && TypeStore::isFloat(scalar), types.withElement(first, kI1), "needs floats of one type");
    case Opcode::Select:
      if (scalar != kI1 || (first != kI1 && !haveSameShape(types, first, given[1]))) {
        return {{}, "needs an i1 condition, or a vector of i1 with a lane for each lane of its values"};
      }
      return require(given[1] == given[2] && given[1] != kToken, given[1], "needs two values of one type");
    case Opcode::Freeze:
      return {first};
    case Opcode::ExtractElement:
      return require(types.isAnyVector(first) && types.isInteger(given[1]), scalar, "needs a vector and an integer");
    case Opcode::InsertElement:
      return require(types.isAnyVector(first) && given[1] == scalar && types.isInteger(given[2]), first,
                     "needs a vector, a value of its element type and an integer");
    case Opcode::ShuffleVector:
      return typeShuffle(module, operation);
    case Opcode::ExtractValue:
    case Opcode::InsertValue:
      return typeAggregateAccess(types, operation);
    default:
      return isIntegerBinary(opcode) ? require(alike && types.isInteger(scalar), first, "needs integers of one type")
                                     : require(alike && TypeStore::isFloat(scalar), first, "needs floats of one type");
  }
}

std::string describeTypingFault(const Module& module, const PureOperation& operation, const char* fault,
                                std::string (*spell)(const Module&, TypeId)) {
  std::string message = "'" + std::string(opcodeName(operation.opcode)) + "' " + fault;
  const char* separator = "; here it has ";
  for (const TypeId type : operation.operandTypes) {
    message += std::exchange(separator, ", ") + spell(module, type);
  }
  return isCast(operation.opcode) ? message + " to " + spell(module, operation.statedType) : message;
}

bool isSized(const Module& module, TypeId type) {
  const TypeStore& types = module.types;
  const auto isSizedLeaf = [&](TypeId leaf) {
    while (types.kind(leaf) == TypeKind::Array) {
      leaf = types.element(leaf);
    }
    return module.layout.hasFixedSize(leaf) || types.kind(leaf) == TypeKind::ScalableVector ||
           types.kind(leaf) == TypeKind::TargetExtension || leaf == kX86Amx;
  };
  return module.layout.hasFixedSize(type) || isSizedLeaf(type) ||
         (types.isStruct(type) && !types[type].opaque &&
          std::all_of(types.members(type).begin(), types.members(type).end(), isSizedLeaf));
}

uint32_t flagsAllowedOn(const TypeStore& types, Opcode opcode, TypeId result) {
  switch (opcode) {
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::Mul:
    case Opcode::Shl:
    case Opcode::Trunc:
      return kNoUnsignedWrap | kNoSignedWrap;
    case Opcode::UDiv:
    case Opcode::SDiv:
    case Opcode::LShr:
    case Opcode::AShr:
      return kExact;
    case Opcode::Or:
      return kDisjoint;
    case Opcode::ZExt:
    case Opcode::UiToFp:
      return kNonNegative;
    case Opcode::ICmp:
      return kSameSign;
    case Opcode::GetElementPtr:
      return kInBounds | kNoUnsignedWrap | kNoSignedWrap;
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::AtomicUpdate:
      return kVolatile;
    case Opcode::CompareExchange:
      return kVolatile | kWeak;
    case Opcode::FCmp:
    case Opcode::FpTrunc:
    case Opcode::FpExt:
      return kFastMathFlags;
    case Opcode::Select:
    case Opcode::Phi:
    case Opcode::Call:
      return !result || holdsFloats(types, result) ? kFastMathFlags : 0;
    default:
      return isFloatArithmetic(opcode) ? kFastMathFlags : 0;
  }
}

uint64_t defaultAlignment(const DataLayout& layout, Opcode opcode, TypeId type) {
  if (opcode == Opcode::CompareExchange || opcode == Opcode::AtomicUpdate) {
    return std::bit_ceil(std::min(layout.storeSize(type), uint64_t{1} << 32));
  }
  return opcode == Opcode::Alloca ? layout.preferredAlignment(type) : layout.alignment(type);
}

TypeId accessedType(const Function& function, ValueId instruction) {
  const Instruction& header = function[instruction];
  if (header.opcode == Opcode::Alloca || header.opcode == Opcode::Load) {
    return header.opcode == Opcode::Load ? header.type : header.sourceType();
  }
  return function.type(function.operand(instruction, header.opcode == Opcode::Store ? 0 : 1));
}

}  // namespace passlens
