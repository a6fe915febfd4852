#include "core/text/read/upgrades.h"

#include <algorithm>

#include "core/ir/builder.h"
#include "core/ir/typing.h"

namespace passlens {
namespace {

struct Renaming {
  std::string_view oldPrefix;
  std::string_view newPrefix;
};

constexpr Renaming kRenamings[] = {
    {"llvm.experimental.vector.reduce.v2.", "llvm.vector.reduce."},
    {"llvm.experimental.vector.reduce.", "llvm.vector.reduce."},
    {"llvm.invariant.group.barrier", "llvm.launder.invariant.group"},
    {"llvm.flt.rounds", "llvm.get.rounding"},
    {"llvm.aarch64.thread.pointer", "llvm.thread.pointer"},
    {"llvm.arm.thread.pointer", "llvm.thread.pointer"},
};

// How an old signature differs: it has one parameter too many, or lacks its last few.
struct SignatureChange {
  static constexpr uint32_t kNone = 0xffffffffU;
  uint32_t dropped = kNone;
  // A bit for each remaining parameter that takes the dropped one as its `align`.
  uint32_t aligned = 0;
  uint32_t addedCount = 0;
  TypeId addedType;
  uint32_t addedValue = 0;
};

SignatureChange changeOf(Intrinsic intrinsic, size_t count) {
  const auto dropIf = [count](size_t oldCount, uint32_t dropped, uint32_t aligned) {
    return count == oldCount ? SignatureChange{dropped, aligned} : SignatureChange{};
  };
  const auto fillTo = [count](size_t fewest, size_t present, TypeId type, uint32_t value) {
    const auto missing = static_cast<uint32_t>(count >= fewest && count < present ? present - count : 0);
    return SignatureChange{.addedCount = missing, .addedType = type, .addedValue = value};
  };
  switch (intrinsic) {
    case Intrinsic::LifetimeStart:
    case Intrinsic::LifetimeEnd:
      return dropIf(2, 0, 0);
    case Intrinsic::Memcpy:
    case Intrinsic::Memmove:
      return dropIf(5, 3, 0b11);
    case Intrinsic::Memset:
      return dropIf(5, 3, 0b1);
    case Intrinsic::MaskedLoad:
    case Intrinsic::MaskedGather:
      return dropIf(4, 1, 0b1);
    case Intrinsic::MaskedStore:
    case Intrinsic::MaskedScatter:
      return dropIf(4, 2, 0b10);
    case Intrinsic::CountLeadingZeros:
    case Intrinsic::CountTrailingZeros:
      return fillTo(1, 2, kI1, 0);
    case Intrinsic::ObjectSize:
      return fillTo(2, 4, kI1, 0);
    case Intrinsic::Prefetch:
      return fillTo(3, 4, kI32, 1);
    case Intrinsic::VariableAnnotation:
    case Intrinsic::PointerAnnotation:
      return fillTo(4, 5, kPointer, 0);
    default:
      return {};
  }
}

TypeId presentType(TypeStore& types, Intrinsic intrinsic, TypeId old) {
  const SignatureChange change = changeOf(intrinsic, types.members(old).size());
  SmallVector<TypeId, 8> parameters(types.members(old));
  if (change.dropped != SignatureChange::kNone) {
    parameters.erase(change.dropped);
  }
  parameters.resize(parameters.size() + change.addedCount, change.addedType);
  return types.function(types.result(old), parameters, types[old].variadic);
}

class ExpressionExpander {
 public:
  ExpressionExpander(Function& function, const BitSet& retired)
      : builder_(function), constants_(function.constants()), retired_(retired) {}

  bool isRetired(ValueId value) const { return isConstant(value) && retired_.contains(constantIndex(value)); }

  ValueId expandBefore(ValueId place, ValueId user, ValueId constant) {
    builder_.placeBefore(place);
    builder_.setOrigin(user);
    return expand(constant);
  }

 private:
  ValueId expand(ValueId constant) {
    if (!isRetired(constant)) {
      return constant;
    }
    const CompositeConstant contents = constants_.contents(constant);
    const TypeId type = constants_.type(constant);
    SmallVector<ValueId> operands;
    for (const ValueId operand : contents.operands) {
      operands.push_back(expand(operand));
    }
    if (constants_.kind(constant) == ConstantKind::Expression) {
      return builder_.emit({.opcode = contents.opcode,
                            .variant = static_cast<uint8_t>(contents.flags >> kRetiredPredicateShift),
                            .flags = contents.flags & ((1U << kRetiredPredicateShift) - 1),
                            .type = type,
                            .detail = contents.sourceType.index},
                           operands);
    }
    const bool isVector = builder_.function().types().isAnyVector(type);
    ValueId whole = constants_.poison(type);
    for (uint32_t index = 0; index < operands.size(); ++index) {
      whole = isVector ? builder_.insertElement(whole, operands[index], index)
                       : builder_.insertValue(whole, operands[index], index);
    }
    if (constants_.kind(constant) == ConstantKind::Splat) {
      const ValueId mask = constants_.zero(builder_.function().types().withElement(type, kI32));
      whole = builder_.emit({.opcode = Opcode::ShuffleVector, .type = type}, {whole, whole, mask});
    }
    return whole;
  }

  Builder builder_;
  ConstantStore& constants_;
  const BitSet& retired_;
};

bool keepsAddress(const Function& function, ValueId value) {
  const Opcode opcode = function.opcode(value);
  if (opcode != Opcode::GetElementPtr) {
    return opcode == Opcode::Bitcast || opcode == Opcode::AddressSpaceCast;
  }
  for (uint32_t index = 1; index < function.operandCount(value); ++index) {
    if (!function.constants().isZero(function.operand(value, index))) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<IntrinsicForm> presentFormOf(Module& module, GlobalId declaration) {
  IntrinsicForm form{std::string(module.name(declaration)), module.globals[declaration].valueType};
  std::string renamed = form.name;
  for (const Renaming& renaming : kRenamings) {
    if (renamed.starts_with(renaming.oldPrefix)) {
      renamed.replace(0, renaming.oldPrefix.size(), renaming.newPrefix);
    }
  }
  const Intrinsic intrinsic = findIntrinsic(renamed);
  if (intrinsic == Intrinsic::Unknown) {
    return form;
  }
  form.type = presentType(module.types, intrinsic, form.type);
  if (!fitsIntrinsic(module.types, intrinsic, form.type)) {
    return std::nullopt;
  }
  form.name = module.intrinsicName(intrinsic, form.type);
  return form;
}

bool upgradeIntrinsicCall(Module& module, const Global& present, CallInfo& info, std::vector<ValueId>& operands,
                          AttributeList& attributes) {
  if (presentType(module.types, present.intrinsic, info.functionType) != present.valueType) {
    return false;
  }
  const SignatureChange change = changeOf(present.intrinsic, info.argumentCount);
  if (change.dropped != SignatureChange::kNone) {
    const ValueId dropped = operands[change.dropped + 1];
    operands.erase(operands.begin() + static_cast<std::ptrdiff_t>(change.dropped) + 1);
    attributes.parameters.erase(attributes.parameters.begin() + static_cast<std::ptrdiff_t>(change.dropped));
    uint64_t bytes = module.constants.isSmallInteger(dropped) ? module.constants.unsignedValue(dropped) : 0;
    if (bytes == 0 && (present.intrinsic == Intrinsic::MaskedGather || present.intrinsic == Intrinsic::MaskedScatter)) {
      const TypeId lanes =
          module.types.members(present.valueType)[present.intrinsic == Intrinsic::MaskedGather ? 2 : 0];
      bytes = module.layout.alignment(module.types.scalar(lanes));
    }
    if (isLifetimeMarker(present.intrinsic)) {
      attributes = {};
    }
    for (uint32_t index = 0; (change.aligned >> index) != 0 && std::has_single_bit(bytes); ++index) {
      if (((change.aligned >> index) & 1) != 0) {
        AttributeSetId& set = attributes.parameters[index];
        set = module.attributes.with(set, {.kind = Attribute::Align, .number = bytes});
      }
    }
  }
  for (uint32_t added = 0; added < change.addedCount; ++added) {
    operands.push_back(change.addedValue == 0 ? module.constants.zero(change.addedType)
                                              : module.constants.integer(change.addedType, change.addedValue));
  }
  info.functionType = present.valueType;
  info.argumentCount = static_cast<uint32_t>(operands.size() - 1);
  return true;
}

void pointLifetimeMarkersAtSlots(Function& function) {
  // Casts in unreachable code can form a cycle.
  constexpr uint32_t kMostCasts = 32;
  for (const ValueId marker : IdRange<ValueId>(function.valueLimit())) {
    if (function.opcode(marker) != Opcode::Call || !isLifetimeMarker(function.intrinsic(marker)) ||
        function.callArgumentCount(marker) != 1 || function.hasUses(marker)) {
      continue;
    }
    ValueId pointer = function.callArgument(marker, 0);
    const TypeId type = function.type(pointer);
    for (uint32_t casts = 0; casts < kMostCasts && keepsAddress(function, pointer); ++casts) {
      pointer = function.operand(pointer, 0);
    }
    if (function.opcode(pointer) == Opcode::Alloca && function.type(pointer) == type) {
      function.setOperand(marker, 1, pointer);
    } else {
      function.erase(marker);
    }
  }
}

void expandRetiredExpressions(Function& function, const BitSet& retired) {
  ExpressionExpander expander(function, retired);
  // A phi's entries for one block must agree.
  IntegerMap<ValueId> atBlockEnd;
  for (const ValueId user : IdRange<ValueId>(function.valueLimit())) {
    for (uint32_t index = 0; index < function.operandCount(user); ++index) {
      const ValueId constant = function.operand(user, index);
      if (!expander.isRetired(constant)) {
        continue;
      }
      if (function.opcode(user) != Opcode::Phi) {
        function.setOperand(user, index, expander.expandBefore(user, user, constant));
        continue;
      }
      const BlockId source = function.incomingBlock(user, index / 2);
      ValueId& value = atBlockEnd[pairKey(source.index, constant.index)];
      value = value ? value : expander.expandBefore(function.terminator(source), user, constant);
      function.setOperand(user, index, value);
    }
  }
}

}  // namespace passlens
