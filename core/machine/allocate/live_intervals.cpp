#include "core/machine/allocate/live_intervals.h"

#include <algorithm>

#include "core/support/sort.h"

namespace passlens {

namespace {

// A value is numbered by the operand that defines it, or by the merge register that brings it in.
constexpr uint32_t kNoValue = 0;

uint32_t definedValue(const MachineFunction& code, const MachineInstruction& instruction, Register name) {
  uint32_t position = 0;
  for (const Operand& operand : code.operands(instruction)) {
    if (operand.isRegister() && operand.asRegister() == name) {
      break;
    }
    ++position;
  }
  return ((instruction.firstOperand + position) * 2) + 2;
}

uint32_t mergedValue(Register name) {
  return (name.index * 2) + 1;
}

}  // namespace

const Segment* segmentFrom(std::span<const Segment> segments, uint32_t position) {
  return std::partition_point(segments.data(), segments.data() + segments.size(),
                              [&](const Segment& segment) { return segment.end <= position; });
}

bool overlap(std::span<const Segment> left, std::span<const Segment> right) {
  if (left.size() > right.size()) {
    std::swap(left, right);
  }
  return std::any_of(left.begin(), left.end(), [&](const Segment& segment) {
    const Segment* other = segmentFrom(right, segment.start);
    return other != right.data() + right.size() && other->start < segment.end;
  });
}

void appendSegment(Segments& segments, Segment segment) {
  if (!segments.empty() && segments.back().end >= segment.start && segments.back().value == segment.value) {
    segments.back().end = std::max(segments.back().end, segment.end);
  } else {
    segments.push_back(segment);
  }
}

void LiveIntervals::build(MachineFunction& code, const FlowGraph& graph) {
  intervals_.clear();
  intervals_.resize(code.virtualRegisterCount());
  currentValues_.assign(code.virtualRegisterCount(), kNoValue);
  blocks_.assign(code.blockLimit());
  instructions_.clear();
  copiedValues_.clear();
  calls_.clear();
  size_t count = 0;
  for (const BlockId block : code.layout) {
    count += code[block].instructions.size();
  }
  instructions_.reserve(count);
  copiedValues_.reserve(count);
  for (const BlockId block : code.layout) {
    scanBlock(code, block);
  }
  fixedUnits_.assign(readPosition(instructionCount()), 0);
  for (const BlockId block : code.layout) {
    markFixed(code, block);
  }
  allowance_ = 500000 + (int64_t{32} * instructionCount());
  rough_.reset(0);
  roughCount_ = 0;
  cycles_.reset();
  for (uint32_t index = 0; index < intervals_.size(); ++index) {
    const Register name(kFirstVirtualRegister + index);
    if (intervals_[index].occurrences.empty()) {
      continue;
    }
    if (findLiveBlocks(name, graph)) {
      buildSegments(code, name, code[name].isMerge ? mergedValue(name) : currentValues_[index]);
    } else {
      buildRoughSegment(name, findCycles(code, graph));
    }
  }
}

void LiveIntervals::scanBlock(MachineFunction& code, BlockId block) {
  blocks_[block].start = readPosition(instructionCount());
  for (MachineInstruction& instruction : code[block].instructions) {
    const uint32_t index = instructionCount();
    instructions_.push_back({&instruction, block, code[block].frequency});
    numberValue(code, index);
    if (code.target().hasFlag(instruction, kIsCall)) {
      calls_.push_back(index);
    }
    for (const Operand& operand : code.operands(instruction)) {
      if (!operand.isVirtual()) {
        continue;
      }
      (*this)[operand.asRegister()].noteOccurrence(index, operand);
      if (operand.writes()) {
        currentValues_[operand.id - kFirstVirtualRegister] =
            copiedValues_[index] != kNoValue ? copiedValues_[index]
                                             : definedValue(code, instruction, operand.asRegister());
      }
    }
  }
  blocks_[block].end = readPosition(instructionCount());
}

// A definition comes before its uses in the layout, so a copy's source has its final number already.
void LiveIntervals::numberValue(const MachineFunction& code, uint32_t index) {
  uint32_t value = kNoValue;
  if (instruction(index).opcode == kCopy) {
    const Operand& source = code.operands(instruction(index))[1];
    const Operand& destination = code.operands(instruction(index))[0];
    // A copy to a narrower register loses bits, and so makes another value.
    if (source.isVirtual() && destination.isVirtual() &&
        code[destination.asRegister()].bytes >= code[source.asRegister()].bytes) {
      value = code[source.asRegister()].isMerge ? mergedValue(source.asRegister())
                                                : currentValues_[source.id - kFirstVirtualRegister];
    }
  }
  copiedValues_.push_back(value);
}

void LiveIntervals::markFixed(const MachineFunction& code, BlockId block) {
  const Target& target = code.target();
  if (target.registers.empty()) {
    return;
  }
  const RegisterUnits callMark = target.unitsOf(target.stackPointer);
  RegisterUnits live = 0;
  for (uint32_t index = endOf(block) / 2; index-- > startOf(block) / 2;) {
    RegisterUnits read = 0;
    RegisterUnits written = 0;
    RegisterUnits early = 0;
    for (const Operand& operand : code.operands(instruction(index))) {
      if (operand.isRegister() && !operand.isVirtual()) {
        const RegisterUnits units = target.unitsOf(operand.asRegister()) & ~callMark;
        read |= operand.reads() ? units : 0;
        written |= operand.writes() ? units : 0;
        early |= operand.role == Role::Early ? units : 0;
      }
    }
    if (target.hasFlag(instruction(index), kIsCall)) {
      written |= ~target.calleeSaved | callMark;
    }
    fixedUnits_[writePosition(index)] = live | written;
    live = (live & ~written) | read;
    fixedUnits_[readPosition(index)] = live | early;
  }
}

// Walks up from each use to the definitions, and lists the blocks that it touches in layout order. It gives up a long
// walk if the allowance is spent.
bool LiveIntervals::findLiveBlocks(Register name, const FlowGraph& graph) {
  liveBlocks_.clear();
  const auto list = [&](BlockId block) {
    if (std::exchange(blocks_[block].listed, name) != name) {
      liveBlocks_.push_back(block);
    }
  };
  const auto markLiveIn = [&](BlockId block) {
    if (blocks_[block].defined != name && std::exchange(blocks_[block].liveIn, name) != name) {
      pending_.push_back(block);
    }
  };
  for (const Occurrence& occurrence : (*this)[name].occurrences) {
    const BlockId block = blockOf(occurrence.instruction);
    list(block);
    if (occurrence.reads) {
      markLiveIn(block);
    }
    if (occurrence.writes) {
      blocks_[block].defined = name;
    }
  }
  if (pending_.empty()) {
    return true;
  }
  int64_t freeSteps = 32 + (int64_t{4} * (*this)[name].occurrences.size());
  while (!pending_.empty()) {
    const BlockId block = pending_.back();
    pending_.pop_back();
    PASSLENS_CHECK(block != graph.entry());
    const auto steps = static_cast<int64_t>(graph.predecessors(block).size());
    freeSteps -= steps;
    allowance_ -= freeSteps < 0 ? steps : 0;
    if (freeSteps < 0 && allowance_ < 0) {
      pending_.clear();
      return false;
    }
    for (const BlockId predecessor : graph.predecessors(block)) {
      blocks_[predecessor].liveOut = name;
      list(predecessor);
      markLiveIn(predecessor);
    }
  }
  const auto earlier = [&](BlockId left, BlockId right) { return startOf(left) < startOf(right); };
  const auto [first, last] = std::minmax_element(liveBlocks_.begin(), liveBlocks_.end(), earlier);
  const uint32_t start = startOf(*first);
  const uint32_t end = endOf(*last);
  // Where the blocks are dense, picking them from the layout is cheaper than sorting.
  constexpr uint32_t kDensePositionsPerBlock = 64;
  if (end - start > liveBlocks_.size() * kDensePositionsPerBlock) {
    sortStably(liveBlocks_, earlier);
    return true;
  }
  liveBlocks_.clear();
  for (uint32_t position = start; position < end; position = endOf(blockAt(position))) {
    if (blocks_[blockAt(position)].listed == name) {
      liveBlocks_.push_back(blockAt(position));
    }
  }
  return true;
}

std::span<const Segment> LiveIntervals::findCycles(const MachineFunction& code, const FlowGraph& graph) {
  if (cycles_) {
    return *cycles_;
  }
  Segments& cycles = cycles_.emplace();
  for (const BlockId block : code.layout) {
    for (const BlockId source : graph.predecessors(block)) {
      if (startOf(source) >= startOf(block)) {
        appendSegment(cycles, {startOf(block), endOf(source)});
      }
    }
  }
  return cycles;
}

// No path from a definition to a use leaves the stretch between the first and the last, but for the cycles around
// those.
void LiveIntervals::buildRoughSegment(Register name, std::span<const Segment> cycles) {
  LiveInterval& interval = (*this)[name];
  Segment whole{readPosition(interval.occurrences.front().instruction),
                writePosition(interval.occurrences.back().instruction) + 1, mergedValue(name)};
  for (const uint32_t position : {whole.start, whole.end - 1}) {
    if (const Segment* cycle = segmentFrom(cycles, position);
        cycle != cycles.data() + cycles.size() && cycle->start <= position) {
      whole = {std::min(whole.start, cycle->start), std::max(whole.end, cycle->end), whole.value};
    }
  }
  interval.segments.push_back(whole);
  rough_.insert(name);
  ++roughCount_;
}

void LiveIntervals::buildSegments(const MachineFunction& code, Register name, uint32_t incomingValue) {
  LiveInterval& interval = (*this)[name];
  const Occurrence* occurrence = interval.occurrences.begin();
  for (const BlockId block : liveBlocks_) {
    const BlockFacts& facts = blocks_[block];
    Segment open{facts.start, facts.start, incomingValue};
    for (; occurrence != interval.occurrences.end() && readPosition(occurrence->instruction) < facts.end;
         ++occurrence) {
      const uint32_t index = occurrence->instruction;
      if (occurrence->reads) {
        open.end = writePosition(index);
      }
      if (occurrence->writes) {
        if (open.end > open.start) {
          appendSegment(interval.segments, open);
        }
        open = {occurrence->early && !occurrence->reads ? readPosition(index) : writePosition(index),
                writePosition(index) + 1,
                copiedValues_[index] != kNoValue ? copiedValues_[index] : definedValue(code, instruction(index), name)};
      }
    }
    if (facts.liveOut == name) {
      open.end = facts.end;
    }
    appendSegment(interval.segments, open);
  }
}

}  // namespace passlens
