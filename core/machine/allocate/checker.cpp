#include "core/machine/allocate/checker.h"

#include <algorithm>

#include "core/support/bit_set.h"

namespace passlens {

namespace {

// A location in the high half and a value in the low. Locations are physical registers, then stack slots, then
// recipes: the repeatable instructions, each of which "holds" the registers that it would recompute. Values are virtual
// registers, and physical ones from where selection wrote them to where it reads them.
using Fact = uint64_t;
// Sorted.
using Facts = std::vector<Fact>;

constexpr uint32_t locationOf(Fact fact) {
  return static_cast<uint32_t>(fact >> 32);
}

constexpr uint32_t valueOf(Fact fact) {
  return static_cast<uint32_t>(fact);
}

class Checker {
 public:
  explicit Checker(MachineFunction& code) : code_(code), target_(code.target()), entering_(code.blockLimit()) {}

  void run() {
    findValuesThatCrossBlocks();
    entering_[code_.layout[0]] = Facts();
    BitSet stale;
    stale.insert(code_.layout[0]);
    for (bool again = true; again;) {
      again = false;
      for (const BlockId block : code_.layout) {
        if (!stale.contains(block)) {
          continue;
        }
        stale.erase(block);
        runBlock(block);
        for (const Operand& edge : code_.edges(block)) {
          if (meet(entering_[edge.asBlock()])) {
            stale.insert(edge.asBlock());
            again = true;
          }
        }
      }
    }
  }

 private:
  void findValuesThatCrossBlocks() {
    IdVector<Register, BlockId> homes(kFirstVirtualRegister + code_.virtualRegisterCount());
    for (const BlockId block : code_.layout) {
      for (const MachineInstruction& instruction : code_[block].instructions) {
        for (const Operand& operand : code_.operands(instruction)) {
          if (operand.original && std::exchange(homes[operand.original], block) != block &&
              (operand.reads() || code_[operand.original].isMerge)) {
            crossing_.insert(operand.original);
          }
        }
      }
    }
    for (const Register name : homes.ids()) {
      if (homes[name] && code_[name].isMerge) {
        crossing_.insert(name);
      }
    }
  }

  // Facts only ever shrink, so an operand that fails on the way fails at the fixed point too.
  bool meet(std::optional<Facts>& known) const {
    if (!known) {
      known = facts_;
      return true;
    }
    return std::erase_if(*known, [&](Fact fact) { return !std::binary_search(facts_.begin(), facts_.end(), fact); }) !=
           0;
  }

  void runBlock(BlockId block) {
    facts_ = entering_[block].value_or(Facts());
    // What a block finds in physical registers, as arguments or a call's results, is there by definition.
    for (uint32_t number = 0; number < target_.registers.size(); ++number) {
      add(number, number);
    }
    for (const MachineInstruction& instruction : code_[block].instructions) {
      if (instruction.opcode == kCopy) {
        runCopy(instruction, block);
      } else {
        runInstruction(instruction, block);
      }
    }
    std::erase_if(facts_, [&](Fact fact) { return !crossing_.contains(valueOf(fact)); });
  }

  static uint32_t location(const Operand& operand) {
    return operand.kind == OperandKind::Slot ? kFirstVirtualRegister + operand.id : operand.id;
  }

  static uint32_t value(const Operand& operand) { return operand.original ? operand.original.index : operand.id; }

  uint32_t recipeLocation(const MachineInstruction& instruction) {
    uint64_t hash = pairKey(instruction.opcode, instruction.size);
    const std::span<const Operand> inputs = code_.operands(instruction).subspan(1);
    for (const Operand& operand : inputs) {
      hash = mixHash(hash, static_cast<uint64_t>(operand.value()));
    }
    const auto matches = [&](uint32_t known) {
      const std::span<const Operand> others = code_.operands(recipes_[known]).subspan(1);
      return recipes_[known].opcode == instruction.opcode && recipes_[known].size == instruction.size &&
             std::equal(inputs.begin(), inputs.end(), others.begin(), others.end(),
                        [](const Operand& left, const Operand& right) { return left.sameAs(right); });
    };
    return kFirstVirtualRegister + code_.frame.objects.size() + recipeIndex_.intern(hash, matches, [&] {
      recipes_.push_back(instruction);
      return static_cast<uint32_t>(recipes_.size() - 1);
    });
  }

  void add(uint32_t location, uint32_t value) {
    const Fact fact = pairKey(location, value);
    const auto position = std::lower_bound(facts_.begin(), facts_.end(), fact);
    if (position == facts_.end() || *position != fact) {
      facts_.insert(position, fact);
    }
  }

  void forgetValue(uint32_t value) {
    std::erase_if(facts_, [&](Fact fact) { return valueOf(fact) == value; });
  }

  void overwrite(uint32_t location) {
    const RegisterUnits units = location < kFirstVirtualRegister ? target_.unitsOf(Register(location)) : 0;
    std::erase_if(facts_, [&](Fact fact) {
      const uint32_t other = locationOf(fact);
      return other == location || (other < kFirstVirtualRegister && (target_.unitsOf(Register(other)) & units) != 0);
    });
  }

  void move(uint32_t to, uint32_t from) {
    SmallVector<uint32_t, 8> values;
    for (const Fact fact : facts_) {
      if (locationOf(fact) == from) {
        values.push_back(valueOf(fact));
      }
    }
    overwrite(to);
    for (const uint32_t moved : values) {
      add(to, moved);
    }
  }

  void require(const Operand& operand, const MachineInstruction& instruction, BlockId block) const {
    if (!operand.isVirtual() &&
        std::binary_search(facts_.begin(), facts_.end(), pairKey(location(operand), value(operand)))) {
      return;
    }
    const std::string name = operand.original ? code_.nameOf(operand.original) : "a fixed register's value";
    failInternal("wrong register allocation in " + code_.nameOf(block) + ": \"" +
                     target_.opcode(instruction.opcode).format + "\" does not read " + name + " on every path",
                 instruction.source ? code_.function()[instruction.source].line : 0);
  }

  // After selection's own copy, the destination's value is wherever the source's is.
  void runCopy(const MachineInstruction& instruction, BlockId block) {
    const Operand& to = code_.operands(instruction)[0];
    const Operand& from = code_.operands(instruction)[1];
    if (from.isRegister() && from.asRegister() == target_.stackPointer) {
      add(from.id, from.id);
    }
    if (!instruction.inserted && !instruction.elided) {
      require(from, instruction, block);
    }
    if (!instruction.elided && location(to) != location(from)) {
      move(location(to), location(from));
    }
    if (instruction.inserted || value(to) == value(from)) {
      return;
    }
    forgetValue(value(to));
    SmallVector<uint32_t, 8> locations;
    for (const Fact fact : facts_) {
      if (valueOf(fact) == value(from)) {
        locations.push_back(locationOf(fact));
      }
    }
    for (const uint32_t holder : locations) {
      add(holder, value(to));
    }
  }

  void runInstruction(const MachineInstruction& instruction, BlockId block) {
    const std::span<const Operand> operands = code_.operands(instruction);
    if (instruction.inserted) {
      move(location(operands[0]), recipeLocation(instruction));
      return;
    }
    const auto isValue = [&](const Operand& operand) {
      return operand.kind == OperandKind::Slot ||
             (operand.isRegister() && operand.asRegister() != target_.stackPointer);
    };
    for (const Operand& operand : operands) {
      if (isValue(operand) && operand.role == Role::Early) {
        overwrite(location(operand));
      }
    }
    for (const Operand& operand : operands) {
      if (isValue(operand) && operand.reads()) {
        require(operand, instruction, block);
      }
    }
    if (target_.hasFlag(instruction, kIsCall)) {
      clobberForCall();
    }
    for (const Operand& operand : operands) {
      if (isValue(operand) && operand.writes()) {
        forgetValue(value(operand));
        if (!instruction.elided) {
          overwrite(location(operand));
          add(location(operand), value(operand));
        }
      }
    }
    if (target_.hasFlag(instruction, kIsRepeatable) && operands[0].original) {
      add(recipeLocation(instruction), value(operands[0]));
    }
  }

  void clobberForCall() {
    std::erase_if(facts_, [&](Fact fact) {
      const Register physical(locationOf(fact));
      const Register held(valueOf(fact));
      return isPhysical(physical) && ((target_.unitsOf(physical) & ~target_.calleeSaved) != 0 ||
                                      target_.classes[code_.classOf(held)].clobberedByCalls);
    });
  }

  MachineFunction& code_;
  const Target& target_;
  IdVector<BlockId, std::optional<Facts>> entering_;
  BitSet crossing_;
  Facts facts_;
  std::vector<MachineInstruction> recipes_;
  HashIndex recipeIndex_;
};

}  // namespace

void checkAllocation(MachineFunction& code) {
  Checker(code).run();
}

}  // namespace passlens
