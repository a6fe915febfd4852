#include "core/machine/block_placement.h"

#include <algorithm>

#include "core/support/sort.h"

namespace passlens {

namespace {

struct Link {
  float frequency;
  BlockId from;
  BlockId to;
};

struct Place {
  uint32_t position = 0;
  BlockId previous;
  BlockId next;
  // For a chain's first or last block, its other end.
  BlockId otherEnd;
};

// The target keeps the predecessor that falls into it, so no block is left without one.
bool copyShortTargets(MachineFunction& code, const IdVector<BlockId, Place>& places) {
  constexpr size_t kLongest = 4;
  constexpr float kLeastFrequency = 0.2F;
  bool changed = false;
  for (const BlockId block : code.layout) {
    if (code[block].instructions.back().opcode != kJump || code[block].frequency < kLeastFrequency) {
      continue;
    }
    const BlockId target = code.edges(block)[0].asBlock();
    const MachineInstruction last = code[target].instructions.back();
    if (target == block || places[target].position == places[block].position + 1 || !places[target].previous ||
        code[target].instructions.size() > kLongest || code[target].addressTaken ||
        std::ranges::any_of(code[target].instructions,
                            [&](const MachineInstruction& step) { return code.target().hasFlag(step, kIsUnique); }) ||
        !(last.opcode == kJump || code.target().hasFlag(last, kIsBranch | kIsExit))) {
      continue;
    }
    code.noteOmission(code[block].instructions.back(), Omission::TargetCopied);
    code[block].instructions.pop_back();
    for (const MachineInstruction& model : code[target].instructions) {
      code[block].instructions.push_back(code.clone(model));
    }
    changed = true;
  }
  return changed;
}

// A branch that falls into neither of its targets ends in a jump. If that is to a lone return, the return is as short.
bool returnAfterBranches(MachineFunction& code, const IdVector<BlockId, Place>& places) {
  std::vector<BlockId> layout;
  for (const BlockId block : code.layout) {
    layout.push_back(block);
    if (!code.target().hasFlag(code[block].instructions.back(), kIsBranch)) {
      continue;
    }
    const auto follows = [&](const Operand& edge) {
      return places[edge.asBlock()].position == places[block].position + 1;
    };
    for (uint32_t side = 0; side < 2 && std::ranges::none_of(code.edges(block), follows); ++side) {
      const Operand edge = code.edges(block)[side];
      const MachineInstruction first = code[edge.asBlock()].instructions.front();
      if (code.target().hasFlag(first, kIsExit) && places[edge.asBlock()].previous) {
        layout.push_back(code.createBlock(edge.frequency()));
        code[layout.back()].instructions.push_back(code.clone(first));
        code.edges(block)[side].id = layout.back().index;
        break;
      }
    }
  }
  return std::exchange(code.layout, layout).size() != layout.size();
}

}  // namespace

bool threadJumps(MachineFunction& code) {
  IdVector<BlockId, BlockId> shortcuts(code.blockLimit());
  bool any = false;
  // Each shortcut leads to a block that has none yet, so they form no cycle.
  const auto destination = [&](BlockId block) {
    while (shortcuts[block]) {
      block = shortcuts[block];
    }
    return block;
  };
  for (size_t position = code.layout.size(); position-- > 1;) {
    const BlockId block = code.layout[position];
    if (code[block].instructions.front().opcode == kJump && !code[block].addressTaken) {
      const BlockId target = destination(code.edges(block)[0].asBlock());
      shortcuts[block] = target != block ? target : BlockId();
      if (target != block) {
        code.noteOmission(code[block].instructions.front(), Omission::Bypassed);
        any = true;
      }
    }
  }
  if (!any) {
    return false;
  }
  std::erase_if(code.layout, [&](BlockId block) { return static_cast<bool>(shortcuts[block]); });
  for (const BlockId block : code.layout) {
    for (Operand& edge : code.edges(block)) {
      edge.id = destination(edge.asBlock()).index;
    }
  }
  return true;
}

bool placeBlocks(MachineFunction& code) {
  constexpr float kRare = 1.0F / 128;
  IdVector<BlockId, Place> places(code.blockLimit());
  for (uint32_t position = 0; position < code.layout.size(); ++position) {
    places[code.layout[position]] = {.position = position, .otherEnd = code.layout[position]};
  }
  std::vector<Link> links;
  for (const BlockId block : code.layout) {
    const MachineInstruction& last = code[block].instructions.back();
    std::span<const Operand> edges = code.edges(block);
    if (last.opcode != kJump && !code.target().hasFlag(last, kIsBranch)) {
      edges = edges.first(code.target().hasFlag(last, kIsCall) && !edges.empty() ? 1 : 0);
    }
    for (const Operand& edge : edges) {
      // A loop that tests at its end is best left as it is. Falling through saves a jump its whole cost.
      const bool isBackward = places[edge.asBlock()].position <= places[block].position;
      if (!isBackward || last.opcode == kJump) {
        links.push_back(
            {edge.frequency() * (last.opcode == kJump && !isBackward ? 1.25F : 1.0F), block, edge.asBlock()});
      }
    }
  }
  sortStably(links, [&](const Link& left, const Link& right) {
    const auto order = [&](const Link& link) { return pairKey(places[link.from].position, places[link.to].position); };
    return left.frequency != right.frequency ? left.frequency > right.frequency : order(left) < order(right);
  });
  for (const Link& link : links) {
    Place& from = places[link.from];
    Place& to = places[link.to];
    if (!from.next && !to.previous && from.otherEnd != link.to) {
      const BlockId first = from.otherEnd;
      const BlockId last = to.otherEnd;
      from.next = link.to;
      to.previous = link.from;
      places[first].otherEnd = last;
      places[last].otherEnd = first;
    }
  }
  std::vector<BlockId> layout;
  for (const bool rare : {false, true}) {
    for (const BlockId head : code.layout) {
      if (!places[head].previous && (code[head].frequency < kRare) == rare) {
        for (BlockId block = head; block; block = places[block].next) {
          places[block].position = static_cast<uint32_t>(layout.size());
          layout.push_back(block);
        }
      }
    }
  }
  for (const BlockId block : layout) {
    for (const Operand& edge : code.edges(block)) {
      code[edge.asBlock()].aligned |=
          places[edge.asBlock()].position <= places[block].position && edge.frequency() >= 2;
    }
  }
  const bool isReordered = std::exchange(code.layout, layout) != layout;
  const bool hasCopies = copyShortTargets(code, places);
  // With a frame, each return has an epilogue.
  return (!code.frame.hasCalls && returnAfterBranches(code, places)) || hasCopies || isReordered;
}

}  // namespace passlens
