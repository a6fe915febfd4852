#include "core/machine/unique_definitions.h"

#include <algorithm>
#include <numeric>

#include "core/analysis/frontiers.h"
#include "core/machine/ir/code_edits.h"
#include "core/support/sort.h"

namespace passlens {

namespace {

// In postorder, so that a constant rises through a whole tree of branches. Each block is scanned once, for its only
// predecessor.
class ConstantMerger {
 public:
  ConstantMerger(MachineFunction& code, const FlowGraph& graph, Remarks& remarks)
      : code_(code), graph_(graph), remarks_(remarks), tallies_(registerLimit(code)) {}

  bool run() {
    for (size_t position = graph_.reversePostorder().size(); position-- > 0;) {
      mergeInto(graph_.reversePostorder()[position]);
    }
    return removeElided(code_);
  }

 private:
  struct Tally {
    // The successor that last mentioned it, and the branching block that the rest is about.
    BlockId mentionedIn;
    BlockId branch;
    Operand constant;
    uint32_t agreeing = 0;
    const char* obstacle = nullptr;
    uint32_t keptSerial = 0;
  };

  void mergeInto(BlockId block) {
    std::vector<BlockId> successors(graph_.successors(block).begin(), graph_.successors(block).end());
    sortStably(successors);
    successors.erase(std::unique(successors.begin(), successors.end()), successors.end());
    const auto isEnteredOnlyHere = [&](BlockId successor) {
      const std::span<const BlockId> sources = graph_.predecessors(successor);
      return std::all_of(sources.begin(), sources.end(), [&](BlockId source) { return source == block; });
    };
    if (successors.size() < 2 || !std::all_of(successors.begin(), successors.end(), isEnteredOnlyHere)) {
      return;
    }
    candidates_.clear();
    for (const Operand& operand : code_.operands(code_[block].instructions.back())) {
      if (operand.isRegister()) {
        tallyOf(operand, block).obstacle = "the branch reads it";
      }
    }
    for (const BlockId successor : successors) {
      scan(successor, block);
    }
    for (MachineInstruction* candidate : candidates_) {
      settle(*candidate, block, successors.size());
    }
  }

  Tally& tallyOf(const Operand& operand, BlockId branch) {
    Tally& tally = tallies_[operand.asRegister()];
    if (tally.branch != branch) {
      tally = {.branch = branch};
    }
    return tally;
  }

  // A successor's candidate for a register is the first instruction that writes it, if that sets it to a constant.
  void scan(BlockId successor, BlockId branch) {
    for (MachineInstruction& instruction : code_[successor].instructions) {
      const std::span<const Operand> operands = code_.operands(instruction);
      for (const Operand& operand : operands) {
        if (!operand.isRegister() || tallyOf(operand, branch).mentionedIn == successor) {
          continue;
        }
        Tally& tally = tallies_[operand.asRegister()];
        tally.obstacle = operand.reads() ? "a successor reads it first" : tally.obstacle;
        tally.mentionedIn = operand.writes() ? successor : BlockId();
        if (instruction.opcode == kCopy && operands[1].isImmediate() &&
            (tally.agreeing == 0 || tally.constant.sameAs(operands[1]))) {
          tally.constant = operands[1];
          ++tally.agreeing;
          candidates_.push_back(&instruction);
        }
      }
    }
  }

  // The first of a register's candidates moves up, and stands for the others.
  void settle(MachineInstruction& candidate, BlockId block, size_t successorCount) {
    const Register name = code_.operands(candidate)[0].asRegister();
    Tally& tally = tallies_[name];
    if (tally.agreeing != successorCount) {
      return;
    }
    const bool isFirst = std::exchange(tally.constant, Operand()).isImmediate();
    const auto subject = [&] {
      return "the " + std::to_string(successorCount) + " equal definitions of " + code_.nameOf(name);
    };
    if (tally.obstacle != nullptr) {
      if (isFirst) {
        remarks_.declined(lineOf(code_, candidate),
                          [&] { return "did not merge " + subject() + ": " + tally.obstacle; });
      }
      return;
    }
    if (isFirst) {
      code_[block].instructions.insert(code_[block].instructions.end() - 1, candidate);
      tally.keptSerial = candidate.serial;
      remarks_.applied(lineOf(code_, candidate),
                       [&] { return "merged " + subject() + " into one in " + code_.nameOf(block); });
    } else {
      code_.function().noteDerivation(DerivationKind::Merged, candidate.serial, tally.keptSerial);
    }
    candidate.elided = true;
  }

  MachineFunction& code_;
  const FlowGraph& graph_;
  Remarks& remarks_;
  IdVector<Register, Tally> tallies_;
  std::vector<MachineInstruction*> candidates_;
};

// Finds webs as SSA construction would find phis, without making any. A register's sites are the blocks that define it
// and the joins where its definitions meet. What reaches any other point comes from the nearest site that dominates it,
// so the work depends on the register's mentions and joins, and not on how far it is live.
class WebSplitter {
 public:
  WebSplitter(MachineFunction& code, const FlowGraph& graph, Remarks& remarks)
      : code_(code), graph_(graph), remarks_(remarks), siteOf_(code.blockLimit()) {
    dominators_.build(graph);
    hasFrontiers_ = frontiers_.build(graph, dominators_);
  }

  bool run() {
    IdVector<Register, std::vector<Mention>> mentions(registerLimit(code_));
    for (const BlockId block : dominators_.preorder()) {
      for (const MachineInstruction& instruction : code_[block].instructions) {
        // An instruction reads before it writes.
        for (const bool writes : {false, true}) {
          for (Operand& operand : code_.operands(instruction)) {
            if (operand.isVirtual() && operand.writes() == writes && !code_[operand.asRegister()].hasOneDefinition) {
              mentions[operand.asRegister()].push_back({&operand, &instruction, block});
            }
          }
        }
      }
    }
    bool changed = false;
    for (const Register name : mentions.ids()) {
      if (mentions[name].empty()) {
        continue;
      }
      if (allowance_ < 0) {
        remarks_.declined(code_.function().global().line, [] {
          return std::string("the remaining registers keep their definitions: too many meet at too many joins");
        });
        break;
      }
      placeSites(mentions[name]);
      joinWebs(mentions[name]);
      changed = rename(name, mentions[name]) || changed;
    }
    return changed;
  }

 private:
  static constexpr uint32_t kNone = 0xffffffffU;

  struct Mention {
    Operand* operand;
    const MachineInstruction* instruction;
    BlockId block;
  };

  // The nodes of the union-find forest are the mentions, and after them the sites' entries.
  struct Site {
    BlockId block;
    bool isJoin = false;
    bool isNeeded = false;
    uint32_t lastDefinition = kNone;
    // The nearest site that dominates it.
    uint32_t parent = kNone;
  };

  Site& siteAt(BlockId block) {
    if (siteOf_[block] >= sites_.size() || sites_[siteOf_[block]].block != block) {
      siteOf_[block] = static_cast<uint32_t>(sites_.size());
      sites_.push_back({block});
    }
    return sites_[siteOf_[block]];
  }

  void placeSites(std::span<const Mention> mentions) {
    sites_.clear();
    std::vector<BlockId> defining;
    for (uint32_t index = 0; index < mentions.size(); ++index) {
      if (mentions[index].operand->writes()) {
        siteAt(mentions[index].block).lastDefinition = index;
        defining.push_back(mentions[index].block);
      }
    }
    // Where frontiers are too large to keep, taking every join for one is slower but as exact.
    const std::span<const BlockId> joins =
        hasFrontiers_ ? frontiers_.iterated(defining, dominators_, graph_.entry()) : graph_.reversePostorder();
    allowance_ -= static_cast<int64_t>(joins.size());
    for (const BlockId block : joins) {
      if (graph_.predecessors(block).size() > 1) {
        siteAt(block).isJoin = true;
      }
    }
    sortStably(sites_, [&](const Site& left, const Site& right) {
      return dominators_.preorderIndex(left.block) < dominators_.preorderIndex(right.block);
    });
    for (uint32_t index = 1; index < sites_.size(); ++index) {
      sites_[index].parent = climb(index - 1, sites_[index].block);
    }
  }

  uint32_t climb(uint32_t site, BlockId block) {
    --allowance_;
    while (site != kNone && !dominators_.dominates(sites_[site].block, block)) {
      site = sites_[site].parent;
      --allowance_;
    }
    return site;
  }

  // The node that reaches the start of a block, or its end.
  uint32_t reaching(BlockId block, bool atEnd) {
    const auto after = std::partition_point(sites_.begin(), sites_.end(), [&](const Site& site) {
      return dominators_.preorderIndex(site.block) <= dominators_.preorderIndex(block);
    });
    uint32_t site = climb(static_cast<uint32_t>(after - sites_.begin()) - 1, block);
    bool isAtEntry = !atEnd && site != kNone && sites_[site].block == block;
    if (isAtEntry && !sites_[site].isJoin) {
      site = sites_[site].parent;
      isAtEntry = false;
    }
    PASSLENS_CHECK(site != kNone);
    if (!isAtEntry && sites_[site].lastDefinition != kNone) {
      return sites_[site].lastDefinition;
    }
    if (!std::exchange(sites_[site].isNeeded, true)) {
      neededJoins_.push_back(site);
    }
    return firstSiteNode_ + site;
  }

  uint32_t leaderOf(uint32_t node) {
    while (leaders_[node] != node) {
      node = leaders_[node] = leaders_[leaders_[node]];
    }
    return node;
  }

  // The lower node leads, so a web is led by its first mention.
  void unite(uint32_t left, uint32_t right) {
    left = leaderOf(left);
    right = leaderOf(right);
    leaders_[std::max(left, right)] = std::min(left, right);
  }

  // A join that no use depends on ties nothing together.
  void joinWebs(std::span<const Mention> mentions) {
    firstSiteNode_ = static_cast<uint32_t>(mentions.size());
    leaders_.resize(mentions.size() + sites_.size());
    std::iota(leaders_.begin(), leaders_.end(), 0);
    uint32_t latest = kNone;
    for (uint32_t index = 0; index < mentions.size(); ++index) {
      const Mention& mention = mentions[index];
      if (mention.operand->reads()) {
        unite(index,
              latest != kNone && mentions[latest].block == mention.block ? latest : reaching(mention.block, false));
      }
      latest = mention.operand->writes() ? index : latest;
    }
    while (!neededJoins_.empty()) {
      const uint32_t site = neededJoins_.back();
      neededJoins_.pop_back();
      for (const BlockId predecessor : graph_.predecessors(sites_[site].block)) {
        unite(firstSiteNode_ + site, reaching(predecessor, true));
      }
    }
  }

  // A new register has the old one's class, name and facts.
  bool rename(Register name, std::span<const Mention> mentions) {
    std::vector<uint32_t> definitions(mentions.size());
    std::vector<uint32_t> webs;
    for (uint32_t index = 0; index < mentions.size(); ++index) {
      const uint32_t leader = leaderOf(index);
      Operand& operand = *mentions[index].operand;
      if (leader == index) {
        operand.id = index == 0 ? name.index : code_.createRegister(VirtualRegister(code_[name])).index;
        webs.push_back(index);
      }
      operand.id = mentions[leader].operand->id;
      definitions[leader] += operand.writes() ? 1 : 0;
    }
    for (const uint32_t web : webs) {
      const Register own = mentions[web].operand->asRegister();
      const uint32_t line = lineOf(code_, *mentions[web].instruction);
      if (own != name) {
        remarks_.applied(line, [&] {
          return "renamed " + code_.nameOf(name) + " to " + code_.nameOf(own) + " in " +
                 code_.nameOf(mentions[web].block) + ": no use there is reached by its other definitions";
        });
      }
      if (definitions[web] > 1) {
        remarks_.declined(line, [&] {
          return code_.nameOf(own) + " keeps " + std::to_string(definitions[web]) +
                 " definitions: they reach a common use";
        });
      }
    }
    return webs.size() > 1;
  }

  MachineFunction& code_;
  const FlowGraph& graph_;
  Remarks& remarks_;
  DominatorTree dominators_;
  DominanceFrontiers frontiers_;
  bool hasFrontiers_ = false;
  std::vector<Site> sites_;
  IdVector<BlockId, uint32_t> siteOf_;
  std::vector<uint32_t> neededJoins_;
  std::vector<uint32_t> leaders_;
  uint32_t firstSiteNode_ = 0;
  // Many registers that each meet at many joins would take quadratic time.
  int64_t allowance_ = 200000 + (int64_t{8} * (graph_.edgeCount() + code_.function().instructionCount()));
};

}  // namespace

bool makeDefinitionsUnique(MachineFunction& code, Remarks& remarks) {
  const FlowGraph graph = graphOf(code);
  const bool merged = ConstantMerger(code, graph, remarks).run();
  const bool renamed = WebSplitter(code, graph, remarks).run();
  markSingleDefinitions(code);
  return merged || renamed;
}

void markSingleDefinitions(MachineFunction& code) {
  IdVector<Register, uint8_t> isDefined(registerLimit(code));
  forEachInstruction(code, [&](const MachineInstruction& instruction) {
    for (const Operand& operand : code.operands(instruction)) {
      if (operand.isVirtual() && operand.writes()) {
        code[operand.asRegister()].hasOneDefinition = std::exchange(isDefined[operand.asRegister()], 1) == 0;
      }
    }
  });
}

void checkDefinitions(MachineFunction& code) {
  DominatorTree dominators;
  dominators.build(graphOf(code));
  IdVector<Register, BlockId> homes(registerLimit(code));
  for (const BlockId block : dominators.preorder()) {
    for (const MachineInstruction& instruction : code[block].instructions) {
      for (const Operand& operand : code.operands(instruction)) {
        if (!operand.isVirtual() || !code[operand.asRegister()].hasOneDefinition) {
          continue;
        }
        BlockId& home = homes[operand.asRegister()];
        if (operand.writes() ? static_cast<bool>(home) : !home || !dominators.dominates(home, block)) {
          failInternal(
              code.nameOf(operand.asRegister()) + " is marked as having one definition before its uses, but has not",
              lineOf(code, instruction));
        }
        home = operand.writes() ? block : home;
      }
    }
  }
}

}  // namespace passlens
