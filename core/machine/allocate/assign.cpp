// The priority-based allocator. Pieces leave a queue, long ones first and those inside one block last, in order. Each
// takes a free register, or evicts pieces of less weight, or is split, or goes to the stack.
#include <algorithm>
#include <limits>

#include "core/machine/allocate/occupancy.h"
#include "core/machine/allocate/split.h"
#include "core/machine/ir/frame.h"

namespace passlens {

namespace {

constexpr float kUnspillable = std::numeric_limits<float>::infinity();
// Saving and restoring a callee-saved register, for one run of the function.
constexpr float kSaveCost = 2;
constexpr float kLeastPrologueFrequency = 0.375F;

using RegisterList = SmallVector<uint8_t, 32>;

// A budget is filled half with registers that survive calls, as far as the class has them.
RegisterList allocatableRegisters(const MachineFunction& code, const RegisterClass& registerClass, uint32_t budget) {
  const Target& target = code.target();
  RegisterList scratch;
  RegisterList saved;
  const RegisterUnits reserved = reservedUnits(code);
  for (const uint8_t number : registerClass.order) {
    if ((target.unitsOf(Register(number)) & reserved) == 0) {
      ((target.unitsOf(Register(number)) & target.calleeSaved) != 0 ? saved : scratch).push_back(number);
    }
  }
  if (budget != 0 && budget < scratch.size() + saved.size()) {
    scratch.resize(std::min(scratch.size(), budget - std::min(saved.size(), budget / 2)));
    saved.resize(budget - scratch.size());
  }
  scratch.append(saved);
  return scratch;
}

class Assigner final : RegisterSupply {
 public:
  Assigner(MachineFunction& code, LiveIntervals& intervals, PassContext& context, const AllocationOptions& options,
           Allocation& allocation)
      : code_(code),
        target_(code.target()),
        intervals_(intervals),
        context_(context),
        options_(options),
        allocation_(allocation),
        pieces_(allocation.pieces),
        planner_(code, intervals, context, *this) {}

  void run() {
    prepare();
    if (intervals_.roughCount() != 0) {
      context_.remarks().declined(code_.function().global().line, [&] {
        return "too many values live across too many blocks, so these are neither split nor coalesced: " +
               std::to_string(intervals_.roughCount());
      });
    }
    while (const PieceId piece = dequeue()) {
      place(piece);
    }
  }

  bool hasFreeRegister(const Piece& piece, std::span<const Segment> segments) const override {
    const RegisterUnits taken = withCallClobbers(piece, fixed_.taken(segments)) | assigned_.taken(segments);
    return static_cast<bool>(firstFree(piece, taken));
  }

 private:
  // A link in a chunk's list of the pieces that were assigned there.
  struct Tenant {
    PieceId piece;
    uint32_t next;
  };

  struct Hint {
    Register physical;
    float frequency;
  };

  struct Result {
    PieceId piece;
    Register wanted;
  };

  static constexpr uint32_t kNoTenant = 0xffffffffU;

  void prepare();
  void pinValuesOnIndirectEdges();
  PieceId addPiece(Piece piece);
  void enqueue(PieceId id);
  PieceId dequeue();
  void place(PieceId id);
  RegisterUnits withCallClobbers(const Piece& piece, RegisterUnits fixed) const;
  Register firstFree(const Piece& piece, RegisterUnits taken) const;
  Register bestHint(const Piece& piece, RegisterUnits taken) const;
  void findResults();
  RegisterUnits keptForResults(const Piece& piece) const;
  void assign(PieceId id, Register physical);
  bool evictFor(PieceId id);
  bool split(PieceId id);
  SplitPlan planSplit(const Piece& piece, Stage stage);
  void applySplit(PieceId id, const SplitPlan& plan);
  void spill(PieceId id);
  bool foldIntoInstruction(const Piece& piece, const Occurrence& occurrence);

  const RegisterList& orderOf(const Piece& piece) const { return orders_[code_[piece.name].registerClass]; }
  bool isLocal(const Piece& piece) const {
    return piece.segments.size() == 1 && intervals_.blockAt(piece.start()) == intervals_.blockAt(piece.end() - 1);
  }

  MachineFunction& code_;
  const Target& target_;
  LiveIntervals& intervals_;
  PassContext& context_;
  const AllocationOptions& options_;
  Allocation& allocation_;
  IdVector<PieceId, Piece>& pieces_;
  SplitPlanner planner_;
  std::vector<RegisterList> orders_;
  Occupancy fixed_;
  Occupancy assigned_;
  RegisterUnits unsaved_ = 0;
  // What the first few returns copy into a register of the ABI, each with that register.
  SmallVector<Result> results_;
  float saveCost_ = kSaveCost;
  // A heap of priorities, each with its piece in the low half.
  std::vector<uint64_t> queue_;
  // The first pieces that lie inside one block, last first; they need no heap.
  std::vector<PieceId> localPieces_;
  std::vector<uint32_t> firstTenants_;
  std::vector<Tenant> tenants_;
  IdVector<PieceId, uint32_t> seenBy_;
  uint32_t searchCount_ = 0;
  // Thousands of long pieces that overlap would evict and split each other in quadratic time and memory. Past the
  // allowance, a piece that is long or finds no register goes straight to the stack.
  uint64_t work_ = 0;
  uint64_t allowance_ = 200000 + (uint64_t{32} * intervals_.instructionCount());
  std::vector<PieceId> rivals_;
  std::vector<bool> hasSlotOperand_;
};

void Assigner::prepare() {
  for (const RegisterClass& registerClass : target_.classes) {
    orders_.push_back(allocatableRegisters(code_, registerClass, options_.budget));
  }
  const uint32_t positionCount = readPosition(intervals_.instructionCount());
  fixed_.reset(intervals_.fixedUnits());
  assigned_.reset(positionCount);
  firstTenants_.assign((positionCount / Occupancy::kChunkSize) + 1, kNoTenant);
  hasSlotOperand_.assign(intervals_.instructionCount(), false);
  unsaved_ = target_.calleeSaved;
  // Where every call lies behind a test, the prologue is likely to go there too.
  float callFrequency = kLeastPrologueFrequency;
  for (const uint32_t call : intervals_.calls()) {
    callFrequency = std::max(callFrequency, intervals_.frequency(call));
  }
  saveCost_ = kSaveCost * std::min(callFrequency, 1.0F);
  pieces_.clear();
  pieces_.reserve(code_.virtualRegisterCount());
  allocation_.registers.assign(kFirstVirtualRegister + code_.virtualRegisterCount());
  allocation_.loopSplitCount = 0;
  allocation_.serials.clear();
  allocation_.serials.reserve(intervals_.instructionCount());

  // Visiting the definitions in order lists the local pieces in order.
  for (uint32_t index = 0; index < intervals_.instructionCount(); ++index) {
    allocation_.serials.push_back(intervals_.instruction(index).serial);
    for (const Operand& operand : code_.operands(intervals_.instruction(index))) {
      if (!operand.isVirtual() || allocation_.registers[operand.asRegister()].firstPiece ||
          intervals_.instruction(index).elided) {
        continue;
      }
      const Register name = operand.asRegister();
      Piece piece{{.occurrences = std::move(intervals_[name].occurrences)}, name};
      for (const Segment& segment : intervals_[name].segments) {
        appendSegment(piece.segments, {segment.start, segment.end});
      }
      if (target_.hasFlag(intervals_.instruction(index), kIsRepeatable) && operand.writes() &&
          std::none_of(piece.occurrences.begin() + 1, piece.occurrences.end(),
                       [](const Occurrence& other) { return other.writes; })) {
        allocation_.registers[name].recipe = index;
      }
      const PieceId id = addPiece(std::move(piece));
      if (isLocal(pieces_[id])) {
        localPieces_.push_back(id);
      } else {
        enqueue(id);
      }
    }
  }
  std::reverse(localPieces_.begin(), localPieces_.end());
  pinValuesOnIndirectEdges();
  findResults();
}

void Assigner::findResults() {
  constexpr uint32_t kMostResults = 4;
  for (const BlockId block : code_.layout) {
    const std::vector<MachineInstruction>& instructions = code_[block].instructions;
    if (instructions.size() < 2 || !target_.hasFlag(instructions.back(), kIsExit) || results_.size() == kMostResults) {
      continue;
    }
    const MachineInstruction& last = instructions[instructions.size() - 2];
    if (const std::span<const Operand> sides = code_.operands(last);
        last.opcode == kCopy && !sides[0].isVirtual() && sides[1].isVirtual()) {
      results_.push_back({allocation_.registers[sides[1].asRegister()].firstPiece, sides[0].asRegister()});
    }
  }
}

// A value with no wish of its own leaves alone the register that a result will want while both are alive.
RegisterUnits Assigner::keptForResults(const Piece& piece) const {
  RegisterUnits kept = 0;
  for (const Result& result : results_) {
    const Piece& wisher = pieces_[result.piece];
    if (!wisher.assigned && wisher.state != PieceState::Replaced && overlap(piece.segments, wisher.segments)) {
      kept |= target_.unitsOf(result.wanted);
    }
  }
  return kept;
}

// An indirect branch jumps straight to a block's address, so its critical edges cannot be split.
void Assigner::pinValuesOnIndirectEdges() {
  Segments entrances;
  for (const BlockId block : code_.layout) {
    if (code_[block].addressTaken && context_.graph().predecessors(block).size() > 1) {
      entrances.push_back({intervals_.startOf(block), intervals_.startOf(block) + 1});
    }
  }
  for (const Piece& piece : pieces_) {
    allocation_.registers[piece.name].pinned = overlap(piece.segments, entrances);
  }
}

PieceId Assigner::addPiece(Piece piece) {
  // Without this, the shortest pieces would outweigh all others whatever their uses.
  constexpr uint32_t kLengthBias = 50;
  RegisterFacts& facts = allocation_.registers[piece.name];
  uint32_t length = kLengthBias;
  for (const Segment& segment : piece.segments) {
    length += segment.end - segment.start;
  }
  for (const Occurrence& occurrence : piece.occurrences) {
    const float frequency = intervals_.frequency(occurrence.instruction);
    piece.cost += (occurrence.reads ? frequency : 0) + (occurrence.writes && !facts.recipe ? frequency : 0);
  }
  piece.weight = piece.isTemporary ? kUnspillable : piece.cost / static_cast<float>(facts.recipe ? length * 2 : length);
  piece.fixedUnits = withCallClobbers(piece, fixed_.taken(piece.segments));
  piece.sibling = std::exchange(facts.firstPiece, PieceId(pieces_.size()));
  return pieces_.add(std::move(piece));
}

RegisterUnits Assigner::withCallClobbers(const Piece& piece, RegisterUnits fixed) const {
  const bool crossesCall = (fixed & target_.unitsOf(target_.stackPointer)) != 0;
  return crossesCall && target_.classes[code_[piece.name].registerClass].clobberedByCalls ? ~RegisterUnits{0} : fixed;
}

// A piece that has failed once waits until all others have had their turn, so that it is split for the real pressure.
constexpr uint32_t kFirstTurn = 1U << 31;

void Assigner::enqueue(PieceId id) {
  const Piece& piece = pieces_[id];
  uint32_t priority = 0;
  for (const Segment& segment : piece.segments) {
    priority += segment.end - segment.start;
  }
  priority |= piece.stage == Stage::New || piece.isTemporary ? kFirstTurn : 0;
  queue_.push_back(pairKey(priority, ~id.index));
  std::push_heap(queue_.begin(), queue_.end());
}

PieceId Assigner::dequeue() {
  PieceId id;
  if (!queue_.empty() && (localPieces_.empty() || (queue_.front() >> 32) >= kFirstTurn)) {
    std::pop_heap(queue_.begin(), queue_.end());
    id = PieceId(~static_cast<uint32_t>(queue_.back()));
    queue_.pop_back();
  } else if (!localPieces_.empty()) {
    id = localPieces_.back();
    localPieces_.pop_back();
  }
  return id;
}

Register Assigner::firstFree(const Piece& piece, RegisterUnits taken) const {
  for (const uint8_t number : orderOf(piece)) {
    if ((target_.unitsOf(Register(number)) & taken) == 0) {
      return Register(number);
    }
  }
  return {};
}

// The free register that removes the most copies. Of two that tie, the later copy's is better: a copy that is left
// before the work, and not after it, may become part of its first instruction.
Register Assigner::bestHint(const Piece& piece, RegisterUnits taken) const {
  SmallVector<Hint, 8> hints;
  const auto offer = [&](Register physical, float frequency) {
    if (!physical || (target_.unitsOf(physical) & taken) != 0 ||
        !orderOf(piece).contains(static_cast<uint8_t>(physical.index))) {
      return;
    }
    for (Hint& hint : hints) {
      if (hint.physical == physical) {
        hint.frequency += frequency;
        return;
      }
    }
    hints.push_back({physical, frequency});
  };
  for (const Occurrence& occurrence : piece.occurrences) {
    const MachineInstruction& instruction = intervals_.instruction(occurrence.instruction);
    if (instruction.opcode == kCopy) {
      const Register other = code_.operands(instruction)[occurrence.writes ? 1 : 0].asRegister();
      offer(isPhysical(other) ? other : allocation_.registers[other].recent,
            intervals_.frequency(occurrence.instruction));
    }
  }
  offer(allocation_.registers[piece.name].recent, piece.isTemporary ? 0 : piece.cost / BlockFrequency::kAssumedTrips);
  Hint best{{}, -1};
  for (const Hint& hint : hints) {
    best = hint.frequency >= best.frequency ? hint : best;
  }
  return best.physical;
}

void Assigner::place(PieceId id) {
  Piece& piece = pieces_[id];
  constexpr uint32_t kLongPiece = 64 * Occupancy::kChunkSize;
  const bool isHurried = work_ > allowance_;
  if (orderOf(piece).empty() || (isHurried && piece.end() - piece.start() > kLongPiece)) {
    spill(id);
    return;
  }
  RegisterUnits taken = piece.fixedUnits | assigned_.taken(piece.segments);
  const bool crossesCall = (piece.fixedUnits & target_.unitsOf(target_.stackPointer)) != 0;
  const bool worthSaving = piece.cost >= saveCost_ || !crossesCall || piece.isTemporary;
  taken |= worthSaving ? 0 : unsaved_;
  Register physical = bestHint(piece, taken);
  physical = physical || results_.empty() ? physical : firstFree(piece, taken | unsaved_ | keptForResults(piece));
  physical = physical ? physical : firstFree(piece, taken | unsaved_);
  physical = physical ? physical : firstFree(piece, taken);
  if (physical) {
    assign(id, physical);
    return;
  }
  if (isHurried && !piece.isTemporary) {
    spill(id);
    return;
  }
  work_ += (piece.end() - piece.start()) / Occupancy::kChunkSize;
  if (evictFor(id)) {
    return;
  }
  PASSLENS_CHECK(!piece.isTemporary);
  if (piece.stage == Stage::New && options_.splitsElsewhere) {
    piece.stage = Stage::SplitLoops;
    enqueue(id);
  } else if (!split(id)) {
    spill(id);
  }
}

void Assigner::assign(PieceId id, Register physical) {
  Piece& piece = pieces_[id];
  piece.assigned = physical;
  piece.state = PieceState::InRegister;
  allocation_.registers[piece.name].recent = physical;
  assigned_.take(piece.segments, target_.unitsOf(physical));
  unsaved_ &= ~target_.unitsOf(physical);
  uint32_t chunk = 0;
  for (const Segment& segment : piece.segments) {
    for (chunk = std::max(chunk, segment.start / Occupancy::kChunkSize); chunk * Occupancy::kChunkSize < segment.end;
         ++chunk) {
      ++work_;
      tenants_.push_back({id, firstTenants_[chunk]});
      firstTenants_[chunk] = static_cast<uint32_t>(tenants_.size() - 1);
    }
  }
}

// Takes the register whose heaviest tenant is lightest, if that is lighter than the piece. Weights strictly fall along
// a chain of evictions, so it ends.
bool Assigner::evictFor(PieceId id) {
  const Piece& piece = pieces_[id];
  RegisterUnits barred = piece.fixedUnits;
  rivals_.clear();
  ++searchCount_;
  seenBy_.grownTo(PieceId(pieces_.size()));
  // What was barred when a register was last seen to be left.
  RegisterUnits bearable = ~barred;
  uint32_t chunk = 0;
  for (const Segment& segment : piece.segments) {
    for (chunk = std::max(chunk, segment.start / Occupancy::kChunkSize); chunk * Occupancy::kChunkSize < segment.end;
         ++chunk) {
      if (std::exchange(bearable, barred) != barred && !firstFree(piece, barred)) {
        return false;
      }
      for (uint32_t* link = &firstTenants_[chunk]; *link != kNoTenant;) {
        const PieceId tenant = tenants_[*link].piece;
        if (seenBy_[tenant] == searchCount_) {
          link = &tenants_[*link].next;
          continue;
        }
        const Piece& rival = pieces_[tenant];
        if (rival.state != PieceState::InRegister) {
          *link = tenants_[*link].next;
          continue;
        }
        link = &tenants_[*link].next;
        seenBy_[tenant] = searchCount_;
        if ((target_.unitsOf(rival.assigned) & ~barred) == 0 || !overlap(piece.segments, rival.segments)) {
          continue;
        }
        rivals_.push_back(tenant);
        barred |= rival.weight >= piece.weight ? target_.unitsOf(rival.assigned) : 0;
      }
    }
  }
  Register best;
  float bestWeight = kUnspillable;
  for (const uint8_t number : orderOf(piece)) {
    const RegisterUnits units = target_.unitsOf(Register(number));
    if ((units & barred) != 0) {
      continue;
    }
    float weight = -1;
    for (const PieceId rival : rivals_) {
      weight =
          (target_.unitsOf(pieces_[rival].assigned) & units) != 0 ? std::max(weight, pieces_[rival].weight) : weight;
    }
    // A register without rivals is one that is not worth saving.
    if (weight >= 0 && weight < bestWeight) {
      best = Register(number);
      bestWeight = weight;
    }
  }
  if (!best) {
    return false;
  }
  for (const PieceId rival : rivals_) {
    Piece& evicted = pieces_[rival];
    if ((target_.unitsOf(evicted.assigned) & target_.unitsOf(best)) != 0) {
      assigned_.release(evicted.segments, target_.unitsOf(evicted.assigned));
      evicted.state = PieceState::Waiting;
      enqueue(rival);
      context_.remarks().applied(code_.lineOf(evicted.name), [&] {
        return "evicted " + code_.nameOf(evicted.name) + " for " + code_.nameOf(piece.name) +
               ", which is used more densely";
      });
    }
  }
  assign(id, best);
  return true;
}

SplitPlan Assigner::planSplit(const Piece& piece, Stage stage) {
  if (stage == Stage::SplitLoops) {
    return options_.splitsLoops && !isLocal(piece) ? planner_.aroundLoops(piece) : SplitPlan();
  }
  if (!options_.splitsElsewhere) {
    return {};
  }
  if (stage == Stage::SplitCalls) {
    return isLocal(piece) ? SplitPlan()
                          : planner_.aroundCalls(piece, allocation_.registers[piece.name].recipe.has_value());
  }
  if (stage == Stage::SplitBlocks) {
    return isLocal(piece) ? SplitPlan() : planner_.byBlocks(piece);
  }
  return intervals_.blockAt(piece.start()) == intervals_.blockAt(piece.end() - 1) ? planner_.insideBlock(piece)
                                                                                  : SplitPlan();
}

bool Assigner::split(PieceId id) {
  const Piece& piece = pieces_[id];
  if (intervals_.isRough(piece.name)) {
    return false;
  }
  if (allocation_.registers[piece.name].pinned) {
    context_.remarks().declined(code_.lineOf(piece.name), [&] {
      return code_.nameOf(piece.name) + " not split: it is live over an indirectbr's edge, where no copy can stand";
    });
    return false;
  }
  for (Stage stage = std::max(piece.stage, Stage::SplitLoops); stage != Stage::Spill;
       stage = static_cast<Stage>(static_cast<uint8_t>(stage) + 1)) {
    const SplitPlan plan = planSplit(piece, stage);
    if (!plan.cuts.empty()) {
      allocation_.loopSplitCount += stage == Stage::SplitLoops ? 1 : 0;
      applySplit(id, plan);
      return true;
    }
  }
  return false;
}

void Assigner::applySplit(PieceId id, const SplitPlan& plan) {
  const Piece whole = std::move(pieces_[id]);
  pieces_[id].state = PieceState::Replaced;
  allocation_.registers[whole.name].moves = true;
  const auto submit = [&](Piece piece, Stage stage, bool toStack) {
    if (piece.segments.empty()) {
      return;
    }
    piece.name = whole.name;
    piece.stage = stage;
    piece.loopSplits = static_cast<uint8_t>(whole.loopSplits + 1);
    const PieceId added = addPiece(std::move(piece));
    const bool isUseless = pieces_[added].cost == 0 || stage == Stage::Spill;
    if (isUseless || (toStack && !split(added))) {
      spill(added);
    } else if (!toStack) {
      enqueue(added);
    }
  };
  const auto takeInto = [&](Piece& piece, Cut cut) {
    piece.segments.append(segmentsWithin(whole, cut));
    piece.occurrences.append(occurrencesWithin(whole, cut));
  };
  Piece remainder;
  uint32_t position = 0;
  for (const Cut& cut : plan.cuts) {
    takeInto(remainder, {position, cut.start});
    position = cut.end;
    Piece part;
    takeInto(part, cut);
    submit(std::move(part), plan.cutStage, false);
  }
  takeInto(remainder, {position, readPosition(intervals_.instructionCount())});
  submit(std::move(remainder),
         plan.spillsRemainder ? std::max(plan.remainderStage, Stage::SplitBlocks) : plan.remainderStage,
         plan.spillsRemainder);
}

// Whether the instruction can work on the stack slot itself. It can have one operand in memory.
bool Assigner::foldIntoInstruction(const Piece& piece, const Occurrence& occurrence) {
  const MachineInstruction& instruction = intervals_.instruction(occurrence.instruction);
  const bool isRepeatable = allocation_.registers[piece.name].recipe.has_value();
  if (orderOf(piece).empty() || (isRepeatable && occurrence.writes)) {
    return true;
  }
  const bool isCopy = instruction.opcode == kCopy;
  // A narrower write would leave the slot's upper bytes stale.
  const bool leavesStaleBytes = occurrence.writes && instruction.size < code_[piece.name].bytes;
  if (hasSlotOperand_[occurrence.instruction] || (!isCopy && (isRepeatable || leavesStaleBytes))) {
    return false;
  }
  uint32_t count = 0;
  for (const Operand& operand : code_.operands(instruction)) {
    const bool isThis = operand.isRegister() && operand.asRegister() == piece.name;
    const bool isStackPointer = operand.isPlainRegister() && operand.asRegister() == target_.stackPointer;
    if (operand.isMemory() || isStackPointer || (isThis && ((operand.flags & kMayBeSlot) == 0 || ++count > 1))) {
      return false;
    }
  }
  hasSlotOperand_[occurrence.instruction] = true;
  return true;
}

// The piece keeps the occurrences that can use its slot; each of the others gets a temporary.
void Assigner::spill(PieceId id) {
  const Register name = pieces_[id].name;
  pieces_[id].state = PieceState::OnStack;
  allocation_.registers[name].moves = true;
  const auto occurrences = std::exchange(pieces_[id].occurrences, {});
  if (!occurrences.empty() && !orderOf(pieces_[id]).empty()) {
    context_.remarks().applied(code_.lineOf(name), [&] {
      const bool isRepeatable = allocation_.registers[name].recipe.has_value();
      return (isRepeatable ? "rematerialized " : "spilled ") + code_.nameOf(name) + " from " +
             code_.nameOf(intervals_.blockAt(pieces_[id].start())) +
             ": each register is changed by a call there, or holds a value that is used more densely";
    });
  }
  for (const Occurrence& occurrence : occurrences) {
    if (foldIntoInstruction(pieces_[id], occurrence)) {
      pieces_[id].occurrences.push_back(occurrence);
      continue;
    }
    const uint32_t index = occurrence.instruction;
    const Segment segment{occurrence.reads || occurrence.early ? readPosition(index) : writePosition(index),
                          writePosition(index) + (occurrence.writes ? 1 : 0)};
    Piece temporary{{{segment}, {occurrence}}, name};
    temporary.isTemporary = true;
    enqueue(addPiece(std::move(temporary)));
  }
}

}  // namespace

void assignRegisters(MachineFunction& code, LiveIntervals& intervals, PassContext& context,
                     const AllocationOptions& options, Allocation& allocation) {
  Assigner(code, intervals, context, options, allocation).run();
}

}  // namespace passlens
