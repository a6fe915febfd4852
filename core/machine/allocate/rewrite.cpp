// Turns an allocation into code. Between two instructions stand, in this order: the stores of what the first wrote,
// the copies between pieces, and the reloads of what the second reads.
#include <algorithm>

#include "core/machine/allocate/allocation.h"
#include "core/support/sort.h"

namespace passlens {

namespace {

enum class Phase : uint8_t { Store, Transfer, Reload, LeaveBlock };
constexpr uint32_t kPhaseCount = 4;

// A place for inserted code: a phase before an instruction or, numbered after those, a block that splits an edge.
using Site = uint32_t;

constexpr Site siteBefore(uint32_t instruction, Phase phase) {
  return (instruction * kPhaseCount) + static_cast<uint32_t>(phase);
}

// A value's passage from one piece to another.
struct Transfer {
  PieceId from;
  PieceId to;
  float frequency;
  // Inside a block, its site; on an edge, the edge's ends.
  Site site = 0;
  BlockId predecessor;
  BlockId successor;
};

// No register stands for the stack.
struct Move {
  Site site;
  Register name;
  Register from;
  Register to;
};

struct SharedSlot {
  FrameObjectId object;
  std::vector<Segment> taken;
};

class Rewriter {
 public:
  Rewriter(MachineFunction& code, const LiveIntervals& intervals, const FlowGraph& graph, Allocation& allocation)
      : code_(code),
        intervals_(intervals),
        graph_(graph),
        registers_(allocation.registers),
        pieces_(allocation.pieces),
        slots_(registers_.size()),
        dirty_(pieces_.size()) {}

  void run() {
    for (const Register name : registers_.ids()) {
      if (registers_[name].moves) {
        connectPieces(name);
      }
    }
    for (const Piece& piece : pieces_) {
      if (piece.state != PieceState::Replaced) {
        rewriteOperands(piece);
      }
    }
    sortStably(moves_, [](const Move& left, const Move& right) { return left.site < right.site; });
    rebuildBlocks();
  }

 private:
  Register locationOf(PieceId piece) const {
    return pieces_[piece].state == PieceState::InRegister ? pieces_[piece].assigned : Register();
  }

  // The register's segments in order, each with its piece as its value.
  std::vector<Segment> segmentsOf(Register name) const {
    std::vector<Segment> all;
    for (PieceId id = registers_[name].firstPiece; id; id = pieces_[id].sibling) {
      if (!pieces_[id].isTemporary && pieces_[id].state != PieceState::Replaced) {
        for (const Segment& segment : pieces_[id].segments) {
          all.push_back({segment.start, segment.end, id.index});
        }
      }
    }
    sortStably(all, [](const Segment& left, const Segment& right) { return left.start < right.start; });
    return all;
  }

  // Once they are in the order of their sources.
  std::span<const Transfer> transfersFrom(PieceId piece) const {
    return std::ranges::equal_range(transfers_, piece.index, {},
                                    [](const Transfer& transfer) { return transfer.from.index; });
  }

  void findTransfers(std::span<const Segment> segments);
  float storeAtDefinitions(PieceId id, bool isDue);
  void markDirtyPieces(std::vector<PieceId> pending);
  bool placeStores(Register name);
  void connectPieces(Register name);
  Site firstEdgeSite() const { return siteBefore(intervals_.instructionCount() + 1, Phase::Store); }
  Site siteOnEdge(BlockId predecessor, BlockId successor);
  Operand slotOf(Register name);
  void rewriteOperands(const Piece& piece);
  MachineInstruction repeatRecipe(Register name, const Operand& destination, const MachineInstruction& neighbour);
  MachineInstruction insertBeside(const MachineInstruction& neighbour, uint16_t opcode, uint32_t size,
                                  std::span<const Operand> operands);
  void emitMove(const Move& move, const MachineInstruction& neighbour, std::vector<MachineInstruction>& output);
  void emitParallelMoves(std::span<Move> moves, const MachineInstruction& neighbour,
                         std::vector<MachineInstruction>& output);
  BlockId splitEdges();
  void rebuildBlocks();

  MachineFunction& code_;
  const LiveIntervals& intervals_;
  const FlowGraph& graph_;
  IdVector<Register, RegisterFacts>& registers_;
  IdVector<PieceId, Piece>& pieces_;
  IdVector<Register, FrameObjectId> slots_;
  std::vector<SharedSlot> sharedSlots_;
  // The piece may hold a newer value than the stack slot does.
  IdVector<PieceId, uint8_t> dirty_;
  std::vector<Transfer> transfers_;
  std::vector<Move> moves_;
  IntegerMap<Site> edgeSites_;
  std::vector<std::pair<BlockId, BlockId>> splitEdges_;
  IntegerMap<MachineInstruction> recipes_;
};

void Rewriter::findTransfers(std::span<const Segment> segments) {
  transfers_.clear();
  if (std::all_of(segments.begin(), segments.end(),
                  [&](const Segment& one) { return one.value == segments[0].value; })) {
    return;
  }
  for (size_t index = 0; index < segments.size(); ++index) {
    const Segment& segment = segments[index];
    const PieceId piece(segment.value);
    BlockId block = intervals_.blockAt(segment.start);
    if (intervals_.startOf(block) != segment.start) {
      const bool continues =
          index > 0 && segments[index - 1].end == segment.start && segments[index - 1].value != segment.value;
      if (continues) {
        transfers_.push_back({PieceId(segments[index - 1].value), piece, code_[block].frequency,
                              siteBefore(segment.start / 2, Phase::Transfer)});
      }
    }
    for (uint32_t position = segment.start; position < segment.end; position = intervals_.endOf(block)) {
      block = intervals_.blockAt(position);
      if (intervals_.startOf(block) != position) {
        continue;
      }
      for (const BlockId predecessor : graph_.predecessors(block)) {
        const uint32_t last = intervals_.endOf(predecessor) - 1;
        const Segment* from = last >= segment.start && last < segment.end ? &segment : segmentFrom(segments, last);
        // A value that the block's first instruction writes early is not live into the block.
        if (from != segments.data() + segments.size() && from->start <= last && from->value != segment.value) {
          const float frequency = std::min(code_[block].frequency, code_[predecessor].frequency);
          transfers_.push_back({PieceId(from->value), piece, frequency, 0, predecessor, block});
        }
      }
    }
  }
}

// Gives how often those stores run. A definition that another follows before the piece can be left needs none.
float Rewriter::storeAtDefinitions(PieceId id, bool isDue) {
  const Piece& piece = pieces_[id];
  float cost = 0;
  std::optional<uint32_t> later;
  for (size_t position = piece.occurrences.size(); position-- > 0;) {
    const Occurrence& occurrence = piece.occurrences[static_cast<uint32_t>(position)];
    const uint32_t index = occurrence.instruction;
    if (!occurrence.writes) {
      continue;
    }
    const bool isOverwritten = later && !code_.frame.returnsTwice &&
                               intervals_.blockOf(*later) == intervals_.blockOf(index) &&
                               segmentFrom(piece.segments, writePosition(index))->end > readPosition(*later);
    later = index;
    cost += isOverwritten ? 0 : intervals_.frequency(index);
    if (isDue && !isOverwritten) {
      moves_.push_back({siteBefore(index + 1, Phase::Store), piece.name, piece.assigned, {}});
    }
  }
  return cost;
}

void Rewriter::markDirtyPieces(std::vector<PieceId> pending) {
  for (const PieceId id : pending) {
    dirty_[id] = 1;
  }
  while (!pending.empty()) {
    const PieceId from = pending.back();
    pending.pop_back();
    for (const Transfer& transfer : transfersFrom(from)) {
      if (locationOf(transfer.to) && std::exchange(dirty_[transfer.to], 1) == 0) {
        pending.push_back(transfer.to);
      }
    }
  }
}

// The slot is kept good either by a store after each definition, or by one wherever a dirty piece gives way to the
// stack. Each piece chooses for itself, unless the first way is cheaper for all; this returns whether it is.
bool Rewriter::placeStores(Register name) {
  sortStably(transfers_, [](const Transfer& left, const Transfer& right) { return left.from < right.from; });
  const auto leavingCost = [&](PieceId id) {
    float cost = 0;
    for (const Transfer& transfer : transfersFrom(id)) {
      cost += locationOf(transfer.to) ? 0 : transfer.frequency;
    }
    return cost;
  };
  std::vector<PieceId> held;
  std::vector<PieceId> lazy;
  float eagerCost = 0;
  for (PieceId id = registers_[name].firstPiece; id; id = pieces_[id].sibling) {
    if (locationOf(id) && !pieces_[id].isTemporary) {
      const float cost = storeAtDefinitions(id, false);
      held.push_back(id);
      eagerCost += cost;
      if (std::ranges::any_of(pieces_[id].occurrences, &Occurrence::writes) && cost >= leavingCost(id)) {
        lazy.push_back(id);
      }
    }
  }
  markDirtyPieces(std::move(lazy));
  float mixedCost = 0;
  for (const PieceId id : held) {
    mixedCost += dirty_[id] != 0 ? leavingCost(id) : storeAtDefinitions(id, false);
  }
  const bool isEager = mixedCost > 0 && eagerCost <= mixedCost;
  for (const PieceId id : held) {
    storeAtDefinitions(id, isEager || dirty_[id] == 0);
  }
  return isEager;
}

void Rewriter::connectPieces(Register name) {
  if (const std::optional<uint32_t> recipe = registers_[name].recipe) {
    const MachineInstruction original = intervals_.instruction(*recipe);
    const SmallVector<Operand> operands(code_.operands(original));
    recipes_[name.index] = code_.make(original.opcode, original.size, operands);
    recipes_[name.index].serial = original.serial;
    recipes_[name.index].condition = original.condition;
  }
  findTransfers(segmentsOf(name));
  const bool slotIsGood = registers_[name].recipe || placeStores(name);
  for (const Transfer& transfer : transfers_) {
    const Register from = locationOf(transfer.from);
    const Register to = locationOf(transfer.to);
    if (from != to && (to || (!slotIsGood && dirty_[transfer.from] != 0))) {
      moves_.push_back(
          {transfer.successor ? siteOnEdge(transfer.predecessor, transfer.successor) : transfer.site, name, from, to});
    }
  }
}

Site Rewriter::siteOnEdge(BlockId predecessor, BlockId successor) {
  if (graph_.predecessors(successor).size() == 1) {
    return siteBefore(intervals_.startOf(successor) / 2, Phase::Transfer);
  }
  if (code_[predecessor].instructions.back().opcode == kJump) {
    return siteBefore((intervals_.endOf(predecessor) / 2) - 1, Phase::LeaveBlock);
  }
  Site& site = edgeSites_[pairKey(predecessor.index, successor.index)];
  if (site == 0) {
    site = firstEdgeSite() + static_cast<uint32_t>(splitEdges_.size());
    splitEdges_.emplace_back(predecessor, successor);
  }
  return site;
}

// All pieces of a register share one slot, and so do registers that are never live at once.
Operand Rewriter::slotOf(Register name) {
  constexpr size_t kSlotsTried = 32;
  constexpr ptrdiff_t kMostSegmentsMoved = 1024;
  if (slots_[name]) {
    return Operand::slot(slots_[name]);
  }
  const std::vector<Segment> segments = segmentsOf(name);
  const uint32_t bytes = code_[name].bytes;
  const auto first = sharedSlots_.end() -
                     static_cast<ptrdiff_t>(code_.frame.returnsTwice ? 0 : std::min(sharedSlots_.size(), kSlotsTried));
  auto shared = std::find_if(first, sharedSlots_.end(), [&](const SharedSlot& slot) {
    const Segment* end = slot.taken.data() + slot.taken.size();
    return code_.frame.objects[slot.object].size == bytes && !overlap(segments, slot.taken) &&
           (segments.empty() || end - segmentFrom(slot.taken, segments[0].start) <= kMostSegmentsMoved);
  });
  if (shared == sharedSlots_.end()) {
    const FrameObject object{FrameArea::Spill, std::min(bytes, code_.target().stackAlignment), bytes};
    shared = sharedSlots_.insert(shared, {code_.frame.objects.add(object)});
  }
  for (const Segment& segment : segments) {
    shared->taken.insert(shared->taken.begin() + (segmentFrom(shared->taken, segment.start) - shared->taken.data()),
                         segment);
  }
  slots_[name] = shared->object;
  code_.frame.spilled.emplace_back(shared->object, name);
  return Operand::slot(slots_[name]);
}

void Rewriter::rewriteOperands(const Piece& piece) {
  const bool isRepeatable = registers_[piece.name].recipe.has_value();
  for (const Occurrence& occurrence : piece.occurrences) {
    MachineInstruction& instruction = intervals_.instruction(occurrence.instruction);
    if (piece.state == PieceState::OnStack && isRepeatable) {
      // The definition has no use here, and a copy of the value becomes the definition; `rebuildBlocks` sees to that.
      instruction.elided = occurrence.writes;
      continue;
    }
    const Operand location = piece.state == PieceState::InRegister ? Operand(piece.assigned) : slotOf(piece.name);
    for (Operand& operand : code_.operands(instruction)) {
      if (operand.isRegister() && operand.asRegister() == piece.name) {
        operand.kind = location.kind;
        operand.id = location.id;
      }
    }
    if (piece.isTemporary && occurrence.reads) {
      moves_.push_back({siteBefore(occurrence.instruction, Phase::Reload), piece.name, {}, piece.assigned});
    }
    if (piece.isTemporary && occurrence.writes) {
      moves_.push_back({siteBefore(occurrence.instruction + 1, Phase::Store), piece.name, piece.assigned, {}});
    }
  }
}

MachineInstruction Rewriter::repeatRecipe(Register name, const Operand& destination,
                                          const MachineInstruction& neighbour) {
  const MachineInstruction recipe = recipes_.lookup(name.index);
  SmallVector<Operand> operands(code_.operands(recipe));
  operands[0] = Operand(destination.asRegister());
  MachineInstruction repeated = insertBeside(neighbour, recipe.opcode, recipe.size, operands);
  repeated.condition = recipe.condition;
  // A mere constant belongs to each of its users alone.
  const auto isSlotAddress = [](const Operand& operand) { return operand.kind == OperandKind::Frame; };
  if (code_[name].value || std::any_of(operands.begin(), operands.end(), isSlotAddress)) {
    code_.function().noteDerivation(DerivationKind::Cloned, recipe.serial, repeated.serial);
  }
  return repeated;
}

// It takes its neighbour's line, but does part of that one's work only if they share a register.
MachineInstruction Rewriter::insertBeside(const MachineInstruction& neighbour, uint16_t opcode, uint32_t size,
                                          std::span<const Operand> operands) {
  bool servesNeighbour = false;
  for (const Operand& own : code_.function().provenance != nullptr ? operands : operands.first(0)) {
    for (const Operand& other : code_.operands(neighbour)) {
      servesNeighbour |= own.isPlainRegister() && other.isRegister() && own.id == other.id && !neighbour.inserted;
    }
  }
  MachineInstruction made = code_.make(opcode, size, operands, servesNeighbour ? neighbour.source : ValueId());
  made.source = neighbour.source;
  made.inserted = true;
  return made;
}

void Rewriter::emitMove(const Move& move, const MachineInstruction& neighbour,
                        std::vector<MachineInstruction>& output) {
  if (registers_[move.name].recipe && (!move.from || !move.to)) {
    if (move.to) {
      output.push_back(repeatRecipe(move.name, move.to, neighbour));
    }
    return;
  }
  const Operand to = move.to ? Operand(move.to) : slotOf(move.name);
  const Operand from = move.from ? Operand(move.from) : slotOf(move.name);
  const Operand operands[] = {to, from};
  output.push_back(insertBeside(neighbour, kCopy, code_[move.name].bytes, operands));
  const ValueId value = code_[move.name].value;
  if (isLocal(value)) {
    code_.function().noteDerivation(DerivationKind::Spilled, code_.function()[value].serial, output.back().serial);
  }
}

// Every source is read before it is overwritten. A cycle is broken through a value's own slot, so no register is
// needed.
void Rewriter::emitParallelMoves(std::span<Move> moves, const MachineInstruction& neighbour,
                                 std::vector<MachineInstruction>& output) {
  const auto unitsOf = [&](Register physical) { return physical ? code_.target().unitsOf(physical) : 0; };
  SmallVector<Move, 8> pending;
  for (const Move& move : moves) {
    // An edge that a terminator takes twice gives its moves twice, one after the other.
    if (pending.empty() || pending.back().name != move.name) {
      pending.push_back(move);
    }
  }
  while (!pending.empty()) {
    const auto isReady = [&](const Move& move) {
      return std::none_of(pending.begin(), pending.end(), [&](const Move& other) {
        return &other != &move && (unitsOf(other.from) & unitsOf(move.to)) != 0;
      });
    };
    if (Move* ready = std::find_if(pending.begin(), pending.end(), isReady); ready != pending.end()) {
      emitMove(*ready, neighbour, output);
      pending.erase(static_cast<uint32_t>(ready - pending.begin()));
      continue;
    }
    Move& blocker =
        *std::find_if(pending.begin(), pending.end(), [](const Move& move) { return static_cast<bool>(move.from); });
    emitMove({blocker.site, blocker.name, blocker.from, {}}, neighbour, output);
    blocker.from = {};
  }
}

// Makes their blocks in a row, and gives the first. Each terminator is read once, however many of its edges are split.
BlockId Rewriter::splitEdges() {
  const BlockId first(code_.blockLimit());
  for (size_t count = splitEdges_.size(); count != 0; --count) {
    code_.createBlock(0);
  }
  BitSet redirected;
  for (const auto& [predecessor, successor] : splitEdges_) {
    for (Operand& edge : redirected.insert(predecessor) ? code_.edges(predecessor) : std::span<Operand>()) {
      if (const Site site = edgeSites_.lookup(pairKey(predecessor.index, edge.id)); site != 0) {
        edge.id = first.index + (site - firstEdgeSite());
        code_[edge.asBlock()].frequency += edge.frequency();
      }
    }
  }
  return first;
}

void Rewriter::rebuildBlocks() {
  auto next = moves_.begin();
  const auto emitSite = [&](const MachineInstruction& neighbour, std::vector<MachineInstruction>& output) {
    const auto end = std::find_if(next, moves_.end(), [&](const Move& move) { return move.site != next->site; });
    emitParallelMoves({next, end}, neighbour, output);
    next = end;
  };
  std::vector<MachineInstruction> output;
  uint32_t index = 0;
  for (const BlockId block : code_.layout) {
    output.clear();
    output.reserve(code_[block].instructions.size());
    for (MachineInstruction instruction : code_[block].instructions) {
      for (; next != moves_.end() && next->site < siteBefore(index + 1, Phase::Store);) {
        if (next->site % kPhaseCount != static_cast<uint32_t>(Phase::Store)) {
          emitSite(instruction, output);
        } else if (output.empty()) {
          // What a terminator writes is only scratch.
          ++next;
        } else {
          emitSite(MachineInstruction(output.back()), output);
        }
      }
      if (instruction.opcode == kCopy && !instruction.elided && code_.operands(instruction)[1].isVirtual()) {
        const Operand destination = code_.operands(instruction)[0];
        output.push_back(repeatRecipe(code_.operands(instruction)[1].asRegister(), destination, instruction));
        code_.operands(instruction)[1].id = destination.id;
      }
      output.push_back(instruction);
      ++index;
    }
    output.swap(code_[block].instructions);
  }
  next = std::find_if(next, moves_.end(),
                      [&](const Move& move) { return move.site >= siteBefore(index + 1, Phase::Store); });
  BlockId middle = splitEdges();
  for (const auto& [predecessor, successor] : splitEdges_) {
    const MachineInstruction terminator = code_[predecessor].instructions.back();
    emitSite(terminator, code_[middle].instructions);
    code_[middle].instructions.push_back(
        code_.make(kJump, 0, {Operand::block(successor, code_[middle].frequency)}, terminator.source));
    code_.layout.push_back(middle);
    ++middle.index;
  }
}

}  // namespace

void rewriteWithLocations(MachineFunction& code, const LiveIntervals& intervals, const FlowGraph& graph,
                          Allocation& allocation) {
  Rewriter(code, intervals, graph, allocation).run();
}

}  // namespace passlens
