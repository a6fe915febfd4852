#include "core/passes/vector/loop_skeleton.h"

#include <algorithm>

namespace passlens::vectorize {

std::vector<ValueId> LoopSkeleton::startValues() const {
  std::vector<ValueId> values;
  for (const Carried& carried : plan_.carried) {
    values.push_back(carried.start);
  }
  for (const Result& result : plan_.results) {
    values.push_back(poisonLike(result.value));
  }
  return values;
}

// The trips that vector loops may run. If their number wraps to 0, the scalar loop runs them all.
ValueId LoopSkeleton::emitLimit() {
  uint32_t width = layout_.indexBits();
  for (const ExitTest& test : plan_.exits) {
    width = std::max(width, test.first.width());
  }
  const TypeId type = types_.integer(width);
  ValueId limit;
  for (const ExitTest& test : plan_.exits) {
    const StayCount count = emitStayCount(test);
    const bool addsFirst = plan_.sparedTrips == 0 && (count.tripsFit || count.stays.width() == width);
    ValueId own = emitInteger(count.stays + Polynomial::number(count.stays.width(), addsFirst ? 1 : 0));
    Builder builder = inPreheader();
    // The loop may have left by another exit before it ever looked at this bound.
    own = plan_.exits.size() > 1 ? frozen(builder, own) : own;
    own = folded(builder.resize(own, type, false));
    own = plan_.sparedTrips == 0 && !addsFirst ? folded(builder.binary(Opcode::Add, own, 1)) : own;
    limit = limit ? folded(builder.intrinsic(Intrinsic::UMin, type, {limit, own})) : own;
  }
  if (plan_.sparedTrips > 1) {
    limit = folded(inPreheader().intrinsic(Intrinsic::USubSaturate, type, {limit, numberLike(limit, 1)}));
  }
  return limit;
}

// One check serves all the meetings of two streams.
std::vector<std::vector<Meeting>> LoopSkeleton::meetingsByStreams() const {
  std::vector<std::vector<Meeting>> lists;
  IntegerMap<uint32_t> places;
  for (const Meeting& meeting : plan_.meetings) {
    const auto [low, high] = std::minmax(plan_.accesses[meeting.first].stream, plan_.accesses[meeting.second].stream);
    uint32_t& place = places[pairKey(low, high)];
    if (place == 0) {
      lists.emplace_back();
      place = lists.size();
    }
    lists[place - 1].push_back(meeting);
  }
  return lists;
}

uint32_t LoopSkeleton::countChecks() const {
  return (plan_.wrapAssumptions.empty() ? 0 : 1) + meetingsByStreams().size() +
         std::ranges::count_if(plan_.streams, &Stream::isAssumed);
}

// The streams are in danger while the distance from the one's base to the other's lies in an interval. At one pace,
// that depends only on how many trips run at once; otherwise on all that they sweep.
ValueId LoopSkeleton::emitOverlap(std::span<const Meeting> meetings, uint32_t trips, const Polynomial& lastTrip) {
  const uint32_t origin = plan_.accesses[meetings[0].first].stream;
  const Stream& from = plan_.streams[origin];
  const Stream& to = plan_.streams[plan_.accesses[meetings[0].second].stream];
  const bool isInStep = from.stride == to.stride;
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;
  for (const Meeting& meeting : meetings) {
    const Access& earlier = plan_.accesses[meeting.first];
    const Access& later = plan_.accesses[meeting.second];
    const int64_t stride = isInStep ? *from.stride : 0;
    const bool isSwapped = later.position < earlier.position;
    const int64_t nearest = isSwapped ? 0 : stride;
    const int64_t farthest = (isSwapped ? -stride : stride) * (trips - 1);
    const int64_t least = earlier.offset - later.offset + 1 - later.size + std::min(nearest, farthest);
    const int64_t most = earlier.offset - later.offset + earlier.size - 1 + std::max(nearest, farthest);
    low = std::min(low, earlier.stream == origin ? least : -most);
    high = std::max(high, earlier.stream == origin ? most : -least);
  }
  const auto number = [&](int64_t value) { return Polynomial::number(lastTrip.width(), value); };
  const int64_t below = isInStep ? 0 : std::min<int64_t>(*from.stride, 0) - std::max<int64_t>(*to.stride, 0);
  const int64_t breadth = isInStep ? 0 : std::abs(*from.stride) + std::abs(*to.stride);
  const ValueId distance = emitInteger(to.base - from.base - number(low) - (lastTrip * number(below)));
  const ValueId extent = emitInteger(number(high - low + 1) + (lastTrip * number(breadth)));
  return folded(inPreheader().compare(Predicate::Ult, distance, extent));
}

// It starts outside the numbers, or has less room than its steps take.
ValueId LoopSkeleton::emitWraps(const WrapAssumption& assumption, const Polynomial& lastTrip) {
  const auto greatest = static_cast<int64_t>(lowMask(assumption.width));
  const auto number = [&](int64_t value) { return Polynomial::number(lastTrip.width(), value); };
  const Polynomial first =
      assumption.value.coefficient(header_, 0) + number(assumption.isSigned ? (greatest / 2) + 1 : 0);
  const int64_t step = *assumption.value.coefficient(header_, 1).smallConstant(32);
  const ValueId room = emitInteger(step > 0 ? number(greatest) - first : first);
  const ValueId steps = emitInteger(lastTrip);
  Builder builder = inPreheader();
  const ValueId isOutside = folded(builder.compare(Predicate::Ugt, room, greatest));
  const ValueId mostSteps = folded(builder.binary(Opcode::UDiv, room, std::abs(step)));
  return folded(builder.binary(Opcode::Or, folded(builder.compare(Predicate::Ugt, steps, mostSteps)), isOutside));
}

// Whether the vector loop would be wrong. No id if it never is.
ValueId LoopSkeleton::emitChecks(uint32_t trips, ValueId limit) {
  // An access that is never run may have poison for an address, and may sweep more than all of memory.
  const bool maySkip =
      std::ranges::any_of(plan_.accesses, [](const Access& access) { return access.isMasked || access.isSpeculated; });
  ValueId isUnsafe;
  const auto add = [&](ValueId condition) {
    Builder builder = inPreheader();
    condition = maySkip ? frozen(builder, condition) : condition;
    isUnsafe = isUnsafe ? folded(builder.binary(Opcode::Or, isUnsafe, condition)) : condition;
  };
  const uint32_t width = layout_.indexBits();
  int64_t longestStride = 0;
  for (const Stream& stream : plan_.streams) {
    longestStride = std::max(longestStride, std::abs(stream.stride.value_or(0)));
    if (stream.isAssumed) {
      const ValueId step = emitInteger(stream.step);
      add(inPreheader().compare(Predicate::Ne, step, *stream.stride));
    }
  }
  const Polynomial lastTrip = polynomialOf(limit, width) - Polynomial::number(width, 1);
  for (auto assumption = plan_.wrapAssumptions.begin(); assumption != plan_.wrapAssumptions.end(); ++assumption) {
    const auto isSame = [&](const WrapAssumption& other) {
      return other.width == assumption->width && other.isSigned == assumption->isSigned &&
             (other.value - assumption->value).terms().empty();
    };
    if (std::none_of(plan_.wrapAssumptions.begin(), assumption, isSame)) {
      add(emitWraps(*assumption, lastTrip));
    }
  }
  bool sweeps = false;
  for (const std::vector<Meeting>& meetings : meetingsByStreams()) {
    add(emitOverlap(meetings, trips, lastTrip));
    const auto strideOf = [&](uint32_t access) { return plan_.streams[plan_.accesses[access].stream].stride; };
    sweeps |= strideOf(meetings[0].first) != strideOf(meetings[0].second);
  }
  if (sweeps && maySkip) {
    add(folded(inPreheader().compare(Predicate::Ugt, limit, static_cast<int64_t>(lowMask(width - 2)) / longestStride)));
  }
  return isUnsafe;
}

Polynomial LoopSkeleton::polynomialOf(ValueId count, uint32_t width) const {
  return isNumber(count) ? Polynomial(WideInteger(64, number(count)).zeroExtend(std::max(width, 64U)).truncate(width))
                         : Polynomial(width, {count});
}

BlockId LoopSkeleton::appendBlock(std::string_view name) {
  const BlockId block =
      function_.createBlock(function_[header_].name ? module_.strings.intern(name) : StringId(), preheader_);
  function_[block].line = lineOf(header_);
  function_.setSuccessor(terminator(preheader_), 0, block);
  Builder builder(function_, plan_.exits[0].branch);
  builder.setPosition(Function::atEnd(block));
  builder.jump(scalarEntrance_);
  return preheader_ = block;
}

// Appends a block, which the last one reaches unless the condition holds.
void LoopSkeleton::leaveIf(ValueId condition, BlockId target, std::string_view nextName) {
  const ValueId jump = terminator(preheader_);
  const BlockId next = appendBlock(nextName);
  Builder(function_, jump).branch(condition, target, next);
  function_.erase(jump);
}

// The same, on a way that is taken once for so many times that it is not.
void LoopSkeleton::skipIf(ValueId condition, uint32_t rarity, std::string_view nextName) {
  const BlockId from = preheader_;
  leaveIf(condition, scalarEntrance_, nextName);
  setWeights(terminator(from), numberNode(1), numberNode(rarity));
}

MetadataId LoopSkeleton::numberNode(uint32_t value) {
  return module_.metadata.add({.kind = MetadataKind::Constant, .constant = constants_.integer(kI32, value)});
}

std::vector<ValueId> LoopSkeleton::join(BlockId block, std::span<const Arrival> arrivals) {
  std::vector<ValueId> values = arrivals[0].values;
  Builder builder(function_, terminator(block));
  for (size_t index = values.size(); index-- > 0;) {
    if (std::ranges::any_of(arrivals, [&](const Arrival& other) { return other.values[index] != values[index]; })) {
      values[index] = builder.phi(block, typeOf(values[index]));
      for (const Arrival& arrival : arrivals) {
        function_.addIncoming(values[index], arrival.values[index], arrival.from);
      }
    }
  }
  return values;
}

void LoopSkeleton::markAsVectorized(BlockId latch) {
  MetadataStore& metadata = module_.metadata;
  const auto hintNode = [&](std::string_view name, std::span<const MetadataId> arguments) {
    MetadataNode node{.operands = {metadata.add({.kind = MetadataKind::String, .text = module_.strings.intern(name)})}};
    node.operands.insert(node.operands.end(), arguments.begin(), arguments.end());
    return metadata.add(std::move(node));
  };
  const MetadataId one = numberNode(1);
  const MetadataId hints[] = {hintNode("llvm.loop.isvectorized", {&one, 1}),
                              hintNode("llvm.loop.unroll.runtime.disable", {})};
  const MetadataId list = metadata.add({.distinct = true});
  metadata[list].operands = {list, hints[0], hints[1]};
  AttachmentsId& attachments = function_[terminator(latch)].attachments;
  attachments = metadata.withAttachment(attachments, knownName("llvm.loop"), list);
}

void LoopSkeleton::addVectorLoop(Shape shape, ValueId end, std::vector<ValueId>& values) {
  Site site{.before = preheader_, .firstTrip = values.back()};
  site.body = appendBlock("vector.body");
  Builder builder = inPreheader();
  site.trip = builder.phi(site.body, typeOf(end));
  const ValueId next = builder.binary(Opcode::Add, site.trip, shape.trips(), kNoUnsignedWrap);
  if (function_[header_].name) {
    function_[site.trip].name = module_.strings.intern("index");
    function_[next].name = module_.strings.intern("index.next");
  }
  function_.addIncoming(site.trip, site.firstTrip, site.before);
  function_.addIncoming(site.trip, next, site.body);
  const ValueId goesOn = builder.compare(Predicate::Ne, next, end);
  leaveIf(goesOn, site.body, "vector.end");
  markAsVectorized(site.body);
  site.after = std::exchange(preheader_, site.before);
  site.emit = [this](const Polynomial& invariant, TypeId type) { return emit(invariant, type); };
  Widener(function_, *context_.machine, plan_, shape, &site).run(values);
  if (isNumber(end) && isNumber(site.firstTrip) && number(end) - number(site.firstTrip) == shape.trips()) {
    function_.replaceAndErase(goesOn, constants_.boolean(false));
  }
  preheader_ = site.after;
  values.back() = end;
}

// Where no trip is left, the loop's exit is reached from the last block, with results of its own.
void LoopSkeleton::finishResults(ValueId limit, const std::vector<ValueId>& values) {
  const ExitTest& test = plan_.exits[0];
  const BlockId exiting = blockOf(test.branch);
  const BlockId exit = function_.successor(test.branch, test.staysOn ? 1 : 0);
  IntegerMap<ValueId> lastValues;
  for (uint32_t index = 0; index < plan_.results.size(); ++index) {
    const Result& result = plan_.results[index];
    ValueId last = values[plan_.carried.size() + index];
    if (result.linear) {
      const uint32_t width = result.linear->width();
      const Polynomial lastTrip = polynomialOf(limit, width) - Polynomial::number(width, 1);
      last = emit(result.linear->coefficient(header_, 0) + (result.linear->coefficient(header_, 1) * lastTrip),
                  typeOf(result.value));
    }
    lastValues[result.value.index] = last;
    ValueId closed;
    for (const UseId use : function_.uses(result.value)) {
      const ValueId user = function_[use].user;
      if (isInvariant(user) && function_.blockOfUse(use) != exiting) {
        closed = closed ? closed : Builder(function_, result.value).phi(exit, typeOf(result.value));
        function_.setUse(use, closed);
      }
    }
    if (closed) {
      function_.addIncoming(closed, result.value, exiting);
    }
  }
  for (const ValueId phi : function_.phis(exit)) {
    const ValueId value = function_.incomingValueFor(phi, exiting);
    function_.addIncoming(phi, isInvariant(value) ? value : lastValues.lookup(value.index), preheader_);
  }
  leaveIf(folded(inPreheader().compare(Predicate::Eq, values.back(), limit)), exit, "vector.rest");
}

void LoopSkeleton::build(std::span<const Shape> shapes) {
  constexpr uint32_t kShortRarity = 3;
  constexpr uint32_t kOverlapRarity = 31;
  const ValueId limit = emitLimit();
  scalarEntrance_ = splitEdge(preheader_, header_, ".scalar");
  std::vector<ValueId> values = startValues();
  values.push_back(numberLike(limit, 0));

  // The scalar loop starts with the carried values, and then the counters.
  const auto resumeHere = [&] {
    Arrival arrival{preheader_, {values.begin(), values.begin() + static_cast<ptrdiff_t>(plan_.carried.size())}};
    for (const Induction& induction : plan_.inductions) {
      const Polynomial done = polynomialOf(values.back(), induction.step.width());
      arrival.values.push_back(done.terms().empty()
                                   ? function_.incomingValueFor(induction.phi, scalarEntrance_)
                                   : emit(induction.first + (induction.step * done), typeOf(induction.phi)));
    }
    return arrival;
  };
  std::vector<Arrival> resumptions{resumeHere()};
  const bool hasChecks = countChecks() != 0;
  skipIf(folded(inPreheader().compare(Predicate::Ult, limit, shapes.back().trips())), kShortRarity,
         hasChecks ? "vector.check" : "vector.start");
  if (hasChecks) {
    resumptions.push_back(resumeHere());
    skipIf(emitChecks(shapes[0].trips(), limit), kOverlapRarity, "vector.start");
  }
  for (const Shape shape : shapes) {
    const ValueId end = folded(inPreheader().binary(Opcode::And, limit, -static_cast<int64_t>(shape.trips())));
    if (shapes.size() == 1) {
      addVectorLoop(shape, end, values);
      break;
    }
    const Arrival skipping{preheader_, values};
    skipIf(folded(inPreheader().compare(Predicate::Eq, values.back(), end)), kShortRarity, "vector.enter");
    addVectorLoop(shape, end, values);
    const Arrival arrivals[] = {{skipping.from, skipping.values}, {preheader_, values}};
    function_.setSuccessor(terminator(skipping.from), 0, appendBlock("vector.join"));
    values = join(preheader_, arrivals);
    values.back() = end;
  }
  if (plan_.sparedTrips == 0) {
    finishResults(limit, values);
  }
  resumptions.push_back(resumeHere());
  const std::vector<ValueId> starts = join(scalarEntrance_, resumptions);
  for (uint32_t index = 0; index < starts.size(); ++index) {
    const uint32_t carriedCount = plan_.carried.size();
    const ValueId phi = index < carriedCount ? plan_.carried[index].phi : plan_.inductions[index - carriedCount].phi;
    function_.setIncomingValue(phi, function_.findIncoming(phi, scalarEntrance_), starts[index]);
  }
  markAsVectorized(latch_);
  nest_->touch(blocks_);
}

}  // namespace passlens::vectorize
