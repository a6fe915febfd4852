// The patterns of IR that a target can fold into one instruction.
#include "core/analysis/value_facts.h"
#include "core/machine/lower/lowering.h"
#include "core/machine/select/selector.h"

namespace passlens {

std::optional<int64_t> Selector::integerValue(ValueId value) const {
  if (constants().isSmallInteger(value)) {
    return constants().signedValue(value);
  }
  const bool isZero = constants().is(value, ConstantKind::Zero) || constants().isUndefOrPoison(value);
  return isZero && (types().isPointer(typeOf(value)) || types().isInteger(typeOf(value))) ? std::optional<int64_t>(0)
                                                                                          : std::nullopt;
}

bool Selector::canAbsorb(ValueId value, Opcode expected) const {
  return opcode(value) == expected && function_->hasOneUse(value) &&
         loops_->loopOf(function_->blockOf(value)) == loops_->loopOf(block_);
}

bool Selector::canFoldLoad(ValueId value) const {
  return opcode(value) == Opcode::Load && function_->hasOneUse(value) && function()[value].isSimpleAccess() &&
         values_[value].epoch == values_[current_].epoch && function_->blockOf(value) == block_;
}

// Later instructions are selected first, so a value that none has asked for has no use after this one, unless a loop
// comes round again. A loop's phi dies where its next value is computed.
bool Selector::diesHere(ValueId value) const {
  if (!isLocal(value)) {
    return false;
  }
  const LoopId home = function_->isInstruction(value) ? loops_->loopOf(function_->blockOf(value)) : LoopId();
  return home == loops_->loopOf(block_) && (!values_[value].first || function_->hasOneUse(value));
}

AddressParts Selector::matchAddress(ValueId pointer, bool withIndex, uint32_t depth) const {
  constexpr uint32_t kOffsetBits = 28;
  AddressParts parts{.base = pointer};
  const auto addOffset = [&](std::optional<int64_t> amount, uint32_t shift) {
    const bool fits =
        amount && fitsSigned(*amount, kOffsetBits) && fitsSigned(parts.offset + (*amount * (1 << shift)), kOffsetBits);
    parts.offset += fits ? *amount * (1 << shift) : 0;
    return fits;
  };
  const auto isHere = [&](ValueId value) {
    return loops_->loopOf(function_->blockOf(value)) == loops_->loopOf(block_);
  };
  for (; depth > 0 && opcode(parts.base) == Opcode::GetElementPtr; --depth) {
    const ValueId step = operand(parts.base, 1);
    // A pointer that is in a register anyway is better used as it is than kept alive beside its parts.
    const Opcode origin = opcode(operand(parts.base, 0));
    if (parts.base != current_ && values_[parts.base].first && origin != Opcode::Constant && origin != Opcode::Alloca &&
        (!isConstant(step) || origin == Opcode::Phi)) {
      break;
    }
    if (!addOffset(integerValue(step), 0)) {
      if (!withIndex || parts.index || !isHere(parts.base)) {
        break;
      }
      parts.index = step;
    }
    parts.base = operand(parts.base, 0);
  }
  constexpr int64_t kLargestShift = 4;
  if (opcode(parts.index) == Opcode::Shl) {
    const int64_t amount = integerValue(operand(parts.index, 1)).value_or(0);
    if (amount > 0 && amount < kLargestShift) {
      parts.shift = static_cast<uint32_t>(amount);
      parts.index = operand(parts.index, 0);
    }
  }
  // The copies of an unrolled loop's body number their trips so.
  if (opcode(parts.index) == Opcode::Or && function()[parts.index].has(kDisjoint) && isHere(parts.index) &&
      code().target().description.addsIndexAndOffset && addOffset(integerValue(operand(parts.index, 1)), parts.shift)) {
    parts.index = operand(parts.index, 0);
  }
  return parts;
}

bool Selector::isNearby(ValueId symbol) const {
  if (constants().is(symbol, ConstantKind::BlockAddress)) {
    return true;
  }
  const GlobalId id = function_->module().asGlobal(symbol);
  if (!id) {
    return false;
  }
  const Global& global = function_->module().globals[id];
  return global.linkage != Linkage::ExternalWeak && global.kind != GlobalKind::IFunc && global.isDsoLocal() &&
         !isAbsolute(function_->module(), id);
}

bool Selector::bindsEagerly(ValueId callee) const {
  const Module& module = function_->module();
  const GlobalId id = module.asGlobal(callee);
  return !isNearby(callee) && (module.attributeText(id, "nonlazybind") || isAbsolute(module, id) ||
                               (code().rules().bindsHelpersEagerly && module.globals[id].line == 0));
}

// The local-dynamic model saves nothing unless accesses share their call, so the general one serves for it.
ThreadLocalModel Selector::threadLocalModelOf(ValueId symbol) const {
  using enum ThreadLocalModel;
  const ThreadLocalModel implied = !code().rules().isExecutable ? GeneralDynamic
                                   : isNearby(symbol)           ? LocalExec
                                                                : InitialExec;
  const ThreadLocalModel model =
      std::max(implied, function_->module().globals[constants().globalOf(symbol)].threadLocal);
  return model == LocalDynamic ? GeneralDynamic : model;
}

ValueId Selector::takeOverflow(ValueId condition) {
  if (opcode(condition) != Opcode::ExtractValue || !function_->hasOneUse(condition)) {
    return {};
  }
  const ValueId call = operand(condition, 0);
  if (!isOverflowIntrinsic(function_->intrinsic(call)) || isWanted(call, 1)) {
    return {};
  }
  ValueId between = function()[current_].previous;
  while (opcode(between) == Opcode::ExtractValue) {
    between = function()[between].previous;
  }
  const bool feedsThis = opcode(current_) != Opcode::Branch;
  if (between != call || feedsThis) {
    return {};
  }
  values_[call].done = true;
  return call;
}

ValueId Selector::carryOf(ValueId value) const {
  if (!canAbsorb(value, Opcode::ZExt) || opcode(operand(value, 0)) != Opcode::ICmp) {
    return {};
  }
  return function()[operand(value, 0)].predicate() == Predicate::Ult ? operand(value, 0) : ValueId();
}

ValueId Selector::factorOf(ValueId value) {
  return isConstant(value) ? constantPiece(value, 0) : operand(value, 0);
}

bool Selector::isSignedProduct(ValueId product) const {
  return opcode(operand(product, 0)) == Opcode::SExt || opcode(operand(product, 1)) == Opcode::SExt;
}

ValueId Selector::unmasked(ValueId amount, uint32_t bits) const {
  const bool isMasked =
      opcode(amount) == Opcode::And && (integerValue(operand(amount, 1)).value_or(0) & (bits - 1)) == bits - 1;
  return isMasked ? operand(amount, 0) : amount;
}

bool Selector::isZeroExtended(ValueId value) const {
  const Opcode kind = opcode(value);
  return kind == Opcode::Load || (typeOf(value) == kI32 && (isIntegerBinary(kind) || kind == Opcode::ZExt));
}

// A comparison sets its whole register, and a narrow load extends with zeros.
bool Selector::fitsUnsigned(ValueId value, uint32_t bits) const {
  const uint32_t width = types().bits(typeOf(value));
  if (!isLocal(value) || width < 32) {
    return isComparison(*function_, value) || (opcode(value) == Opcode::Load && width <= bits);
  }
  const Facts facts = passlens::factsOf(*function_, value);
  return facts.width != 0 && facts.greatest <= lowMask(bits);
}

// A phi that the result goes back into is best, since then the loop needs no copy.
bool Selector::prefersToOverwrite(ValueId first, ValueId second) const {
  const auto rank = [&](ValueId value) { return !diesHere(value) ? 0 : opcode(value) == Opcode::Phi ? 2 : 1; };
  return rank(first) > rank(second);
}

uint32_t Selector::laneOf(ValueId instruction) const {
  const ValueId lane = operand(instruction, function_->operandCount(instruction) - 1);
  return static_cast<uint32_t>(integerValue(lane).value_or(0)) % types().lanes(typeOf(operand(instruction, 0)));
}

}  // namespace passlens
