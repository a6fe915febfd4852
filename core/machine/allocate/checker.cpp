#include "core/machine/allocate/checker.h"

#include <algorithm>

#include "core/support/bit_set.h"
#include "core/support/sort.h"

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

// The facts at one point of a block, indexed both ways, so that an instruction costs no more for many live values.
class Holdings {
 public:
  using List = SmallVector<uint32_t, 2>;

  bool has(uint32_t location, uint32_t value) const {
    return value < locations_.size() && locations_[value].contains(location);
  }
  List locationsOf(uint32_t value) const { return value < locations_.size() ? locations_[value] : List(); }

  List valuesIn(uint32_t location) {
    List values;
    for (const uint32_t value : entry(values_, location)) {
      if (has(location, value)) {
        values.push_back(value);
      }
    }
    return values;
  }

  void add(uint32_t location, uint32_t value) {
    if (has(location, value)) {
      return;
    }
    entry(locations_, value).push_back(location);
    List& values = entry(values_, location);
    if (values.empty()) {
      used_.push_back(location);
    }
    values.push_back(value);
  }

  void remove(uint32_t location, uint32_t value) {
    if (has(location, value)) {
      locations_[value].erase(locations_[value].find(location));
    }
  }

  void forgetValue(uint32_t value) { entry(locations_, value).clear(); }

  void forgetLocation(uint32_t location) {
    for (const uint32_t value : entry(values_, location)) {
      remove(location, value);
    }
    values_[location].clear();
  }

  // Gives the facts about these values, and forgets all.
  Facts take(const BitSet& wanted) {
    Facts facts;
    for (const uint32_t location : used_) {
      for (const uint32_t value : values_[location]) {
        if (wanted.contains(value) && has(location, value)) {
          facts.push_back(pairKey(location, value));
        }
        remove(location, value);
      }
      values_[location].clear();
    }
    used_.clear();
    sortStably(facts);
    return facts;
  }

 private:
  static List& entry(std::vector<List>& lists, uint32_t index) {
    if (index >= lists.size()) {
      lists.resize(index + 1);
    }
    return lists[index];
  }

  // By value, and exact.
  std::vector<List> locations_;
  // By location. A value that has since been forgotten is still listed.
  std::vector<List> values_;
  // Every location that lists a value is among these.
  std::vector<uint32_t> used_;
};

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
        const Facts leaving = runBlock(block);
        for (const Operand& edge : code_.edges(block)) {
          if (meet(entering_[edge.asBlock()], leaving)) {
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
  static bool meet(std::optional<Facts>& known, const Facts& arriving) {
    if (!known) {
      known = arriving;
      return true;
    }
    return std::erase_if(*known,
                         [&](Fact fact) { return !std::binary_search(arriving.begin(), arriving.end(), fact); }) != 0;
  }

  // Gives the facts at its end.
  Facts runBlock(BlockId block) {
    for (const Fact fact : entering_[block].value_or(Facts())) {
      held_.add(locationOf(fact), valueOf(fact));
    }
    // What a block finds in physical registers, as arguments or a call's results, is there by definition.
    for (uint32_t number = 0; number < target_.registers.size(); ++number) {
      held_.add(number, number);
    }
    for (const MachineInstruction& instruction : code_[block].instructions) {
      if (instruction.opcode == kCopy) {
        runCopy(instruction, block);
      } else {
        runInstruction(instruction, block);
      }
    }
    return held_.take(crossing_);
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

  void overwrite(uint32_t location) {
    held_.forgetLocation(location);
    const RegisterUnits units = location < kFirstVirtualRegister ? target_.unitsOf(Register(location)) : 0;
    for (uint32_t other = 0; units != 0 && other < target_.registers.size(); ++other) {
      if ((target_.unitsOf(Register(other)) & units) != 0) {
        held_.forgetLocation(other);
      }
    }
  }

  void move(uint32_t to, uint32_t from) {
    const Holdings::List values = held_.valuesIn(from);
    overwrite(to);
    for (const uint32_t moved : values) {
      held_.add(to, moved);
    }
  }

  void require(const Operand& operand, const MachineInstruction& instruction, BlockId block) const {
    if (!operand.isVirtual() && held_.has(location(operand), value(operand))) {
      return;
    }
    const std::string name = operand.original ? code_.nameOf(operand.original) : "a fixed register's value";
    failInternal("wrong register allocation in " + code_.nameOf(block) + ": \"" +
                     std::string(target_.opcode(instruction.opcode).format) + "\" does not read " + name +
                     " on every path",
                 instruction.source ? code_.function()[instruction.source].line : 0);
  }

  // After selection's own copy, the destination's value is wherever the source's is.
  void runCopy(const MachineInstruction& instruction, BlockId block) {
    const Operand& to = code_.operands(instruction)[0];
    const Operand& from = code_.operands(instruction)[1];
    if (from.isRegister() && from.asRegister() == target_.stackPointer) {
      held_.add(from.id, from.id);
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
    held_.forgetValue(value(to));
    for (const uint32_t holder : held_.locationsOf(value(from))) {
      held_.add(holder, value(to));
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
        held_.forgetValue(value(operand));
        if (!instruction.elided) {
          overwrite(location(operand));
          held_.add(location(operand), value(operand));
        }
      }
    }
    if (target_.hasFlag(instruction, kIsRepeatable) && operands[0].original) {
      held_.add(recipeLocation(instruction), value(operands[0]));
    }
  }

  void clobberForCall() {
    for (uint32_t number = 0; number < target_.registers.size(); ++number) {
      if ((target_.unitsOf(Register(number)) & ~target_.calleeSaved) != 0) {
        held_.forgetLocation(number);
      }
      for (const uint32_t held : held_.valuesIn(number)) {
        if (target_.classes[code_.classOf(Register(held))].clobberedByCalls) {
          held_.remove(number, held);
        }
      }
    }
  }

  MachineFunction& code_;
  const Target& target_;
  IdVector<BlockId, std::optional<Facts>> entering_;
  BitSet crossing_;
  Holdings held_;
  std::vector<MachineInstruction> recipes_;
  HashIndex recipeIndex_;
};

}  // namespace

void checkAllocation(MachineFunction& code) {
  Checker(code).run();
}

}  // namespace passlens
