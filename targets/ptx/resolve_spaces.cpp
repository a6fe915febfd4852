// Finds the state space that each generic address points into, and names it in the accesses.
//
// The proof is about registers, so it holds only if every definition agrees; that is why splitting a register's webs
// helps. A register that an access then needs is changed to hold the address within its space, together with all that
// it is computed from, and `cvta` makes the generic address again for whatever else reads it.
#include <algorithm>

#include "core/machine/ir/code_edits.h"
#include "core/support/bit_set.h"
#include "targets/ptx/passes.h"

namespace passlens::ptx {

namespace {

// The operands that an instruction takes an address from, unchanged but for an offset. Its result comes before them.
std::span<Operand> sourcesOf(MachineFunction& code, const MachineInstruction& instruction) {
  const size_t count = instruction.opcode == kSelect                                  ? 2
                       : instruction.opcode == kCopy || instruction.opcode == kOffset ? 1
                                                                                      : 0;
  const std::span<Operand> sources = code.operands(instruction)
                                         .subspan(count == 0                    ? 0
                                                  : instruction.opcode == kCopy ? 1
                                                                                : 2,
                                                  count);
  const bool areAddresses = std::all_of(sources.begin(), sources.end(), [&](const Operand& source) {
    return source.isRegister() && code[source.asRegister()].registerClass == kLong;
  });
  return areAddresses ? sources : std::span<Operand>();
}

// Lists of registers, by register.
class Links {
 public:
  explicit Links(const MachineFunction& code) : heads_(registerLimit(code)), links_(1) {}

  void add(Register from, Register to) {
    links_.push_back({to, heads_[from]});
    heads_[from] = static_cast<uint32_t>(links_.size() - 1);
  }

  // Empties `pending`, and goes on from each register for which `visit` returns true.
  template <typename Visit>
  void spread(std::vector<Register>& pending, Visit visit) const {
    while (!pending.empty()) {
      const Register from = pending.back();
      pending.pop_back();
      for (uint32_t link = heads_[from]; link != 0; link = links_[link].second) {
        if (visit(from, links_[link].first)) {
          pending.push_back(links_[link].first);
        }
      }
    }
  }

 private:
  IdVector<Register, uint32_t> heads_;
  std::vector<std::pair<Register, uint32_t>> links_;
};

class SpaceResolver {
 public:
  SpaceResolver(MachineFunction& code, Remarks& remarks)
      : code_(code), remarks_(remarks), genericTwins_(registerLimit(code)) {}

  bool run() {
    inferSpaces(code_);
    if (!chooseRegisters()) {
      return false;
    }
    // Twins are made first, since a use can stand before its definition in the layout.
    rewriteBlocks(&SpaceResolver::convertDefinition);
    rewriteBlocks(&SpaceResolver::convertUses);
    converted_.forEach([&](uint32_t index) { code_[Register(index)].facts = kGeneric; });
    removeDeadCode(code_);
    return true;
  }

 private:
  Space spaceOf(const Operand& operand) const {
    return operand.isRegister() ? static_cast<Space>(code_[operand.asRegister()].facts) : kGeneric;
  }
  bool isConverted(const Operand& operand) const { return operand.isRegister() && converted_.contains(operand.id); }

  static bool canName(const MachineInstruction& access, Space space) {
    return space == kGlobal || space == kShared || (space == kLocal && access.opcode != kOrderedAccess) ||
           (space == kConstant && isLoad(access));
  }

  // Its sources, if they all point into the space that its result does.
  std::span<Operand> agreeingSources(const MachineInstruction& instruction) {
    const std::span<Operand> sources = sourcesOf(code_, instruction);
    const bool agree = std::all_of(sources.begin(), sources.end(), [&](const Operand& source) {
      return spaceOf(source) == spaceOf(*(sources.data() - 1));
    });
    return agree ? sources : std::span<Operand>();
  }

  // Two addresses of one space compare within it as they do outside.
  bool comparesInOneSpace(const MachineInstruction& instruction) const {
    const std::span<const Operand> operands = code_.operands(instruction);
    return instruction.opcode == kCompare && spaceOf(operands[2]) != kGeneric &&
           spaceOf(operands[2]) == spaceOf(operands[3]);
  }

  bool chooseRegisters() {
    Links needs(code_);
    std::vector<Register> pending;
    forEachInstruction(code_, [&](const MachineInstruction& instruction) {
      const std::span<Operand> operands = code_.operands(instruction);
      const std::span<Operand> sources = agreeingSources(instruction);
      for (const Operand& source : sources) {
        needs.add((sources.data() - 1)->asRegister(), source.asRegister());
      }
      if (comparesInOneSpace(instruction)) {
        needs.add(operands[2].asRegister(), operands[3].asRegister());
        needs.add(operands[3].asRegister(), operands[2].asRegister());
      }
      for (const Operand& operand : operands) {
        if (operand.isMemory() && instruction.condition == kGeneric && explain(instruction, operand) &&
            converted_.insert(operand.id)) {
          pending.push_back(operand.asRegister());
        }
      }
    });
    const bool foundAny = !pending.empty();
    needs.spread(pending, [&](Register /*from*/, Register to) { return converted_.insert(to); });
    return foundAny;
  }

  // Returns whether the access can name its space.
  bool explain(const MachineInstruction& access, const Operand& address) {
    const Space space = spaceOf(address);
    const auto pointer = [&] { return code_.nameOf(address.asRegister()); };
    if (canName(access, space)) {
      remarks_.applied(lineOf(code_, access), [&] {
        return ("the access through " + pointer() + " is to ").append(kSpaceNames[space]) + " memory";
      });
      return true;
    }
    remarks_.declined(lineOf(code_, access), [&] {
      return "the access through " + pointer() + " stays generic: " +
             (space != kGeneric                              ? "its space has no such instruction"
              : code_[address.asRegister()].hasOneDefinition ? "where it points is not known"
                                                             : "its definitions do not all point into one space");
    });
    return false;
  }

  void rewriteBlocks(void (SpaceResolver::*rewrite)(MachineInstruction)) {
    for (const BlockId block : code_.layout) {
      rewritten_.clear();
      for (const MachineInstruction& instruction : code_[block].instructions) {
        (this->*rewrite)(instruction);
      }
      code_[block].instructions.swap(rewritten_);
    }
  }

  void appendCast(const MachineInstruction& origin, bool toGeneric, Space space, Register to, Register from) {
    const Operand spelling = text(code_.function().module(), toGeneric ? "cvta#.u64" : "cvta.to#.u64");
    rewritten_.push_back(code_.make(toGeneric ? kToGeneric : kCompute, 0,
                                    {spelling, Operand(to, Role::Define), Operand(from).with(kRegisterOnly)},
                                    origin.source));
    rewritten_.back().condition = space;
  }

  void convertDefinition(MachineInstruction instruction) {
    const bool isCast = instruction.opcode == kToGeneric && isConverted(code_.operands(instruction)[1]);
    if (isCast) {
      instruction.opcode = kCopy;
      ++instruction.firstOperand;
      --instruction.operandCount;
      code_.operands(instruction)[1].modifier = 0;
    } else if (!agreeingSources(instruction).empty() && isConverted(*(sourcesOf(code_, instruction).data() - 1))) {
      settled_.insert(instruction.serial);
    }
    rewritten_.push_back(instruction);
    const bool isSettled = isCast || settled_.contains(instruction.serial) || instruction.opcode == kUndefined;
    for (uint32_t index = 0; index < instruction.operandCount && !isSettled; ++index) {
      const Operand operand = code_.operands(instruction)[index];
      if (operand.writes() && isConverted(operand)) {
        const Register name = operand.asRegister();
        const Register twin = createRegister(code_, kLong, code_[name].value);
        code_.operands(instruction)[index].id = twin.index;
        genericTwins_[name] = code_[name].hasOneDefinition ? twin : Register();
        appendCast(instruction, false, spaceOf(operand), name, twin);
      }
    }
  }

  void convertUses(MachineInstruction instruction) {
    const bool isSettled = settled_.contains(instruction.serial) || comparesInOneSpace(instruction);
    const std::span<Operand> sources = sourcesOf(code_, instruction);
    const size_t sourceEnd = instruction.opcode == kOffset && !sources.empty() ? 3 : instruction.operandCount;
    for (uint32_t index = 0; index < instruction.operandCount; ++index) {
      const Operand operand = code_.operands(instruction)[index];
      if (operand.writes() || !isConverted(operand) || (isSettled && index < sourceEnd)) {
        continue;
      }
      if (operand.isMemory() && instruction.condition == kGeneric && canName(instruction, spaceOf(operand))) {
        instruction.condition = spaceOf(operand);
        continue;
      }
      Register generic = genericTwins_[operand.asRegister()];
      if (!generic) {
        generic = createRegister(code_, kLong, code_[operand.asRegister()].value);
        appendCast(instruction, true, spaceOf(operand), generic, operand.asRegister());
      }
      code_.operands(instruction)[index].id = generic.index;
    }
    rewritten_.push_back(instruction);
  }

  MachineFunction& code_;
  Remarks& remarks_;
  BitSet converted_;
  // By serial, the instructions that make one converted address from others.
  BitSet settled_;
  // A register that holds the generic address throughout.
  IdVector<Register, Register> genericTwins_;
  std::vector<MachineInstruction> rewritten_;
};

}  // namespace

// It is optimistic, so that a pointer which steps through a loop keeps its space.
void inferSpaces(MachineFunction& code) {
  constexpr uint8_t kUnseen = 0xff;
  IdVector<Register, uint8_t> spaces(registerLimit(code), kUnseen);
  Links flows(code);
  std::vector<Register> pending;
  const auto meet = [&](Register name, uint8_t space) {
    const uint8_t known = code[name].facts;
    const uint8_t met = known != kGeneric                                  ? known
                        : spaces[name] == kUnseen || spaces[name] == space ? space
                                                                           : uint8_t{kGeneric};
    return std::exchange(spaces[name], met) != met;
  };
  forEachInstruction(code, [&](const MachineInstruction& instruction) {
    const std::span<Operand> sources = sourcesOf(code, instruction);
    for (const Operand& source : sources) {
      flows.add(source.asRegister(), (sources.data() - 1)->asRegister());
    }
    for (const Operand& operand : code.operands(instruction)) {
      if (operand.writes() && sources.empty() && instruction.opcode != kUndefined &&
          meet(operand.asRegister(), kGeneric)) {
        pending.push_back(operand.asRegister());
      }
    }
  });
  flows.spread(pending, [&](Register from, Register to) { return meet(to, spaces[from]); });
  for (Register name(kFirstVirtualRegister); name.index < spaces.size(); ++name.index) {
    code[name].facts = spaces[name] == kUnseen ? code[name].facts : spaces[name];
  }
}

bool resolveSpaces(MachineFunction& code, Remarks& remarks) {
  return SpaceResolver(code, remarks).run();
}

}  // namespace passlens::ptx
