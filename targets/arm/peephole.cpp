// Improvements within a block of allocated code. Each looks a short way from an instruction, and marks what it drops.
#include <algorithm>

#include "core/ir/effects.h"
#include "targets/arm/target.h"

namespace passlens::arm {

namespace {

constexpr size_t kFarthest = 24;

bool isSingleLoad(uint16_t opcode) {
  return opcode == kLoad || opcode == kLoadSigned || opcode == kFLoad || opcode == kVLoad;
}

bool isSingleStore(uint16_t opcode) {
  return opcode == kStore || opcode == kFStore || opcode == kVStore;
}

bool isPair(uint16_t opcode) {
  return opcode == kLoadPair || opcode == kStorePair;
}

class Peephole {
 public:
  Peephole(MachineFunction& code, const ArmTarget& target, std::vector<MachineInstruction>& instructions)
      : code_(code), target_(target), instructions_(instructions) {}

  void run() {
    for (size_t index = 0; index < instructions_.size(); ++index) {
      const uint16_t opcode = instructions_[index].elided ? uint16_t{kUndefined} : instructions_[index].opcode;
      if (opcode == kCmp || opcode == kCmn) {
        mergeComparison(index);
      } else if (opcode == kMoveLow) {
        dropIdleMove(instructions_[index]);
      } else if (opcode == kCopy) {
        dropCopyBack(index);
      } else if (isSingleLoad(opcode) || isSingleStore(opcode)) {
        mergePair(index);
      }
    }
    for (size_t index = 0; index < instructions_.size(); ++index) {
      if (instructions_[index].opcode == kAdd || instructions_[index].opcode == kSub) {
        mergeStep(index);
      }
    }
  }

 private:
  std::span<Operand> operandsAt(size_t index) { return code_.operands(instructions_[index]); }
  bool has(size_t index, uint8_t flags) const {
    return !instructions_[index].elided && target_.hasFlag(instructions_[index], flags);
  }
  RegisterUnits unitsOf(const Operand& operand) const {
    return operand.isRegister() ? target_.unitsOf(operand.asRegister()) : 0;
  }

  RegisterUnits touchedAt(size_t index, bool isWritten) {
    RegisterUnits units = has(index, kIsCall) ? ~RegisterUnits{0} : 0;
    for (const Operand& operand : operandsAt(index)) {
      units |= !instructions_[index].elided && (!isWritten || operand.writes()) ? unitsOf(operand) : 0;
    }
    return units;
  }

  void drop(size_t index, size_t heir) {
    code_.noteMerged(instructions_[index], instructions_[heir]);
    instructions_[index].elided = true;
  }

  // Nothing needs the zeros that it leaves above.
  void dropIdleMove(MachineInstruction& move) {
    const std::span<const Operand> operands = code_.operands(move);
    if (std::countr_zero(unitsOf(operands[0])) == std::countr_zero(unitsOf(operands[1]))) {
      code_.noteOmission(move, Omission::SameRegister);
      move.elided = true;
    }
  }

  // A copy's two registers hold the same until either is written.
  void dropCopyBack(size_t position) {
    const Operand to = operandsAt(position)[0];
    const Operand from = operandsAt(position)[1];
    for (size_t index = position + 1;
         to.isRegister() && from.isRegister() && index < std::min(instructions_.size(), position + kFarthest);
         ++index) {
      MachineInstruction& other = instructions_[index];
      if (other.opcode == kCopy && other.size <= instructions_[position].size && operandsAt(index)[0].sameAs(from) &&
          operandsAt(index)[1].sameAs(to)) {
        code_.noteOmission(other, Omission::SameRegister);
        other.elided = true;
      }
      if ((touchedAt(index, true) & (unitsOf(to) | unitsOf(from))) != 0) {
        return;
      }
    }
  }

  // After a comparison with zero, "less" is "negative", which arithmetic also finds. No flags live between blocks.
  bool askOnlyForSignAndZero(size_t comparison) {
    size_t end = comparison + 1;
    for (; end < instructions_.size() && (has(end, kReadsFlags) || !has(end, kWritesFlags)); ++end) {
      const uint8_t condition = instructions_[end].condition | 1;
      const bool takesCarry = instructions_[end].opcode == kAddCarry || instructions_[end].opcode == kSubBorrow;
      if (end - comparison > kFarthest * 4 ||
          (has(end, kReadsFlags) && (has(end, kWritesFlags) || takesCarry || (condition != kNe && condition != kLt)))) {
        return false;
      }
    }
    for (size_t index = comparison + 1; index < end; ++index) {
      uint8_t& condition = instructions_[index].condition;
      condition = !has(index, kReadsFlags) || condition <= kNe ? condition : uint8_t{condition == kLt ? kMi : kPl};
    }
    return true;
  }

  // Arithmetic sets the flags itself, where a comparison repeats it or compares its result with zero.
  void mergeComparison(size_t position) {
    const MachineInstruction comparison = instructions_[position];
    const Operand left = operandsAt(position)[0];
    const Operand right = operandsAt(position)[1];
    const RegisterUnits compared = unitsOf(left) | unitsOf(right);
    for (const bool isEarlier : {true, false}) {
      for (size_t distance = 1; distance <= kFarthest; ++distance) {
        const size_t index = isEarlier ? position - distance : position + distance;
        if (index >= instructions_.size() || has(index, kReadsFlags | kWritesFlags)) {
          break;
        }
        MachineInstruction& other = instructions_[index];
        const std::span<const Operand> operands = operandsAt(index);
        const bool changesOperand = (touchedAt(index, true) & compared) != 0;
        const bool isArithmetic = !other.elided && other.size == comparison.size &&
                                  (other.opcode == kAdd || other.opcode == kSub || other.opcode == kAnd) &&
                                  operands[0].asRegister() != target_.stackPointer;
        const bool repeats = isArithmetic && other.opcode == (comparison.opcode == kCmp ? kSub : kAdd) &&
                             left.sameAs(operands[1]) && right.sameAs(operands[2]) && !(isEarlier && changesOperand);
        if (repeats || (isArithmetic && isEarlier && comparison.opcode == kCmp && left.sameAs(operands[0]) &&
                        right.sameAs(Operand::immediate(0)) && askOnlyForSignAndZero(position))) {
          other.opcode = other.opcode == kAdd ? kAddFlags : other.opcode == kSub ? kSubFlags : kAndFlags;
          drop(position, index);
          return;
        }
        if (changesOperand) {
          break;
        }
      }
    }
  }

  // A load or a store with no index, that is neither volatile nor atomic.
  bool isPlainAccess(size_t index) {
    const MachineInstruction& access = instructions_[index];
    return (isSingleLoad(access.opcode) || isSingleStore(access.opcode)) && access.operandCount == 2 &&
           (!access.source || code_.function()[access.source].isSimpleAccess());
  }

  static bool haveOneBase(const Operand& first, const Operand& second) {
    return first.kind == second.kind && first.id == second.id;
  }

  // Whether an access to the bytes from `low` up to `high` of the address can move past the instruction.
  bool canPass(size_t index, const Operand& address, int64_t low, int64_t high, bool stores) {
    const MachineInstruction& other = instructions_[index];
    const std::span<const Operand> operands = operandsAt(index);
    if (other.elided || other.opcode == kCopy || target_.hasFlag(other, kIsRepeatable) || other.opcode == kOffset) {
      return true;
    }
    const bool isSimple = !other.source || code_.function()[other.source].isSimpleAccess();
    if (isSimple && !stores && (isSingleLoad(other.opcode) || other.opcode == kLoadPair)) {
      return true;
    }
    if (isPlainAccess(index) || isPair(other.opcode)) {
      const Operand& place = operands.back();
      return haveOneBase(place, address) &&
             (place.offset >= high || place.offset + (isPair(other.opcode) ? 2 : 1) * other.size <= low);
    }
    return std::ranges::none_of(operands, &Operand::isMemory) && other.opcode != kInlineAssembly && other.source &&
           !mayReadMemory(code_.function(), other.source) && !mayWriteMemory(code_.function(), other.source);
  }

  // ARMv7 pairs only an even register and the next, at an address that is known to be a word's.
  bool canPair(size_t low, size_t high) {
    const MachineInstruction& access = instructions_[low];
    const Operand& address = operandsAt(low)[1];
    const uint32_t first = operandsAt(low)[0].id;
    if (target_.is64Bit()) {
      return address.kind == OperandKind::Frame ? address.offset % access.size == 0
                                                : target_.fitsPairOffset(access.size, address.offset);
    }
    const Opcode origin = access.source ? code_.function().opcode(access.source) : Opcode::Call;
    return (access.opcode == kLoad || access.opcode == kStore) && first % 2 == 0 && first < 12 &&
           operandsAt(high)[0].id == first + 1 && (origin == Opcode::Load || origin == Opcode::Store) &&
           code_.function()[access.source].alignment() >= 4 && target_.fitsPairOffset(4, address.offset);
  }

  // Two loads or stores of neighbouring words or vectors are one instruction, at the place of either.
  void mergePair(size_t position) {
    const MachineInstruction first = instructions_[position];
    if (!isPlainAccess(position) || first.size < 4 || first.opcode == kLoadSigned) {
      return;
    }
    const bool stores = isSingleStore(first.opcode);
    const Operand address = operandsAt(position)[1];
    const RegisterUnits value = unitsOf(operandsAt(position)[0]);
    RegisterUnits written = stores ? 0 : value;
    // What the instructions between do, that keeps a value from moving past them.
    RegisterUnits crossed = 0;
    for (size_t index = position + 1;
         index < std::min(instructions_.size(), position + kFarthest) && (written & unitsOf(address)) == 0; ++index) {
      const MachineInstruction& second = instructions_[index];
      if (!second.elided && second.opcode == first.opcode && second.size == first.size && isPlainAccess(index) &&
          haveOneBase(operandsAt(index)[1], address) &&
          std::abs(operandsAt(index)[1].offset - address.offset) == first.size) {
        const bool ascends = operandsAt(index)[1].offset > address.offset;
        const RegisterUnits otherValue = unitsOf(operandsAt(index)[0]);
        const bool isEarly = (otherValue & crossed) == 0;
        if ((isEarly || (value & crossed) == 0) && (stores || value != otherValue) &&
            canPair(ascends ? position : index, ascends ? index : position) &&
            canMove(isEarly ? index : position, position, index)) {
          joinAccesses(ascends ? position : index, ascends ? index : position, isEarly ? position : index);
        }
        return;
      }
      written |= touchedAt(index, true);
      crossed |= touchedAt(index, stores);
    }
  }

  bool canMove(size_t access, size_t start, size_t end) {
    const Operand address = operandsAt(access)[1];
    for (size_t index = start + 1; index < end; ++index) {
      if (!canPass(index, address, address.offset, address.offset + instructions_[access].size,
                   isSingleStore(instructions_[access].opcode))) {
        return false;
      }
    }
    return true;
  }

  void joinAccesses(size_t low, size_t high, size_t place) {
    const MachineInstruction kept = instructions_[place];
    instructions_[place] = code_.make(isSingleStore(kept.opcode) ? kStorePair : kLoadPair, kept.size,
                                      {operandsAt(low)[0], operandsAt(high)[0], operandsAt(low)[1]}, kept.source);
    code_.noteMerged(kept, instructions_[place]);
    drop(place == low ? high : low, place);
  }

  // The address of an access that could step it; null if the instruction is none, or has another use for the pointer.
  Operand* addressThrough(size_t index, RegisterUnits pointer) {
    const uint16_t opcode = instructions_[index].opcode;
    const std::span<Operand> operands = operandsAt(index);
    const size_t place = isPair(opcode) ? 2 : 1;
    const bool isAccess = isSingleLoad(opcode) || isSingleStore(opcode) ? operands.size() == 2
                                                                        : isPair(opcode) || isElementAccess(opcode);
    const auto mentions =
        std::ranges::count_if(operands, [&](const Operand& operand) { return unitsOf(operand) == pointer; });
    return isAccess && mentions == 1 && unitsOf(operands[place]) == pointer && operands[place].modifier == kNoWriteback
               ? &operands[place]
               : nullptr;
  }

  // For an access that can step its pointer only past its own bytes, those; otherwise 0.
  int32_t fixedStepOf(const MachineInstruction& access) const {
    if (access.opcode == kLoadGroup || access.opcode == kStoreGroup) {
      return static_cast<int32_t>(access.operandCount - 2) * ((access.condition & kHalfWidth) != 0 ? 8 : 16);
    }
    if (isElementAccess(access.opcode)) {
      return 1 << (access.condition & kLaneSizeMask);
    }
    return !target_.is64Bit() && access.opcode >= kFLoad && access.opcode <= kVStore ? access.size : 0;
  }

  bool canStep(const MachineInstruction& access, int32_t amount, Writeback when) const {
    if (const int32_t fixed = fixedStepOf(access); fixed != 0) {
      return amount == fixed && when == kPostIndex;
    }
    return isPair(access.opcode) ? target_.fitsPairOffset(access.size, amount) : std::abs(amount) < 256;
  }

  bool fitsOffset(const MachineInstruction& access, int64_t offset) const {
    return isPair(access.opcode)
               ? target_.fitsPairOffset(access.size, offset)
               : !isElementAccess(access.opcode) && target_.fitsOffset(access.opcode, access.size, offset);
  }

  static void step(Operand& address, int32_t amount, Writeback when) {
    address.modifier = when;
    address.offset = amount;
    address.role = Role::Update;
  }

  // The nearest accesses through a pointer, up to anything else that touches it.
  SmallVector<size_t, 8> accessesFrom(size_t position, RegisterUnits pointer, bool isEarlier) {
    SmallVector<size_t, 8> accesses;
    for (size_t distance = 1; distance <= kFarthest * 4; ++distance) {
      const size_t index = isEarlier ? position - distance : position + distance;
      if (index >= instructions_.size()) {
        break;
      }
      if ((touchedAt(index, false) & pointer) != 0) {
        if (addressThrough(index, pointer) == nullptr) {
          break;
        }
        accesses.push_back(index);
      }
    }
    return accesses;
  }

  // The last accesses cover the step's bytes from first to last, so each can move the pointer on to the next.
  bool walk(std::span<const size_t> accesses, RegisterUnits pointer, int32_t amount) {
    size_t count = 0;
    for (int32_t end = amount; end > 0; ++count) {
      const int32_t bytes = count < accesses.size() ? fixedStepOf(instructions_[accesses[count]]) : 0;
      end -= bytes;
      if (bytes == 0 || end < 0 || addressThrough(accesses[count], pointer)->offset != end) {
        return false;
      }
    }
    for (const size_t index : accesses.first(count)) {
      step(*addressThrough(index, pointer), fixedStepOf(instructions_[index]), kPostIndex);
    }
    return count != 0;
  }

  // An addition to a pointer becomes part of an access through it. Those that then come after it make up for that.
  void mergeStep(size_t position) {
    const MachineInstruction& sum = instructions_[position];
    const std::span<const Operand> operands = operandsAt(position);
    if (sum.elided || sum.size != target_.wordBytes || operands[0].id != operands[1].id || !operands[2].isImmediate() ||
        operands[2].value() > 1024) {
      return;
    }
    const auto amount = static_cast<int32_t>(sum.opcode == kAdd ? operands[2].value() : -operands[2].value());
    const RegisterUnits pointer = unitsOf(operands[0]);
    const SmallVector<size_t, 8> earlier = accessesFrom(position, pointer, true);
    if (walk(earlier, pointer, amount)) {
      drop(position, earlier[0]);
      return;
    }
    for (uint32_t count = 0; count < earlier.size(); ++count) {
      Operand& address = *addressThrough(earlier[count], pointer);
      const Writeback when = address.offset == 0 ? kPostIndex : kPreIndex;
      if ((address.offset == 0 || address.offset == amount) && canStep(instructions_[earlier[count]], amount, when)) {
        for (const size_t later : std::span(earlier).first(count)) {
          addressThrough(later, pointer)->offset -= amount;
        }
        step(address, amount, when);
        drop(position, earlier[count]);
        return;
      }
      if (!fitsOffset(instructions_[earlier[count]], address.offset - amount)) {
        break;
      }
    }
    const SmallVector<size_t, 8> later = accessesFrom(position, pointer, false);
    if (!later.empty() && addressThrough(later[0], pointer)->offset == 0 &&
        canStep(instructions_[later[0]], amount, kPreIndex)) {
      step(*addressThrough(later[0], pointer), amount, kPreIndex);
      drop(position, later[0]);
    }
  }

  MachineFunction& code_;
  const ArmTarget& target_;
  std::vector<MachineInstruction>& instructions_;
};

}  // namespace

bool ArmTarget::improve(MachineFunction& code) const {
  bool changed = false;
  for (const BlockId block : code.layout) {
    std::vector<MachineInstruction>& instructions = code[block].instructions;
    Peephole(code, *this, instructions).run();
    changed |=
        std::erase_if(instructions, [](const MachineInstruction& instruction) { return instruction.elided; }) != 0;
  }
  return changed;
}

}  // namespace passlens::arm
