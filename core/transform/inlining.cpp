#include "core/transform/inlining.h"

#include <algorithm>

#include "core/description/machine_description.h"
#include "core/ir/treatments.h"
#include "core/support/text.h"
#include "core/transform/editor.h"
#include "core/transform/inlined_scopes.h"

namespace passlens {
namespace {

CpuRequest processorOf(const Function& function) {
  return {function.attributeText("target-cpu").value_or(""), function.attributeText("target-features").value_or("")};
}

// Which registers such a call uses depends on the features of the function that makes it.
bool passesWideVectors(const Function& function) {
  const auto isWide = [&](ValueId value) {
    const TypeId type = function.type(value);
    return function.types().isVector(type) && function.layout().sizeInBits(type) > kNarrowVectorBits;
  };
  for (ValueId call(function.argumentCount()); call.index < function.valueLimit(); ++call.index) {
    if (isCall(function.opcode(call)) && function.intrinsic(call) == Intrinsic::None &&
        (isWide(call) || std::ranges::any_of(function.copyOperands(call), isWide))) {
      return true;
    }
  }
  return false;
}

// Whether every processor feature that the callee may use is one that the caller has.
bool hasFeaturesOf(const Function& caller, const Function& callee, const MachineDescription& machine) {
  const CpuRequest outer = processorOf(caller);
  const CpuRequest inner = processorOf(callee);
  if (inner.name == outer.name && inner.features == outer.features) {
    return true;
  }
  if (machine.featuresOf != nullptr) {
    const uint64_t ofCaller = machine.featuresOf(outer);
    const uint64_t ofCallee = machine.featuresOf(inner);
    if ((ofCallee & ~ofCaller) != 0 || (ofCallee != ofCaller && passesWideVectors(callee))) {
      return false;
    }
  }
  const std::string_view available = outer.features;
  // To turn one feature off may turn off others that rest on it.
  const bool keepsBaseline =
      machine.featuresOf != nullptr || (!available.starts_with('-') && available.find(",-") == std::string_view::npos);
  for (std::string_view needed = inner.features; !needed.empty();) {
    const std::string_view feature = takeUntil(needed, ',');
    const bool isImplied = keepsBaseline && isListed(machine.baselineFeatures, feature);
    if (feature.starts_with('+') && !isImplied && !isListed(available, feature)) {
      return false;
    }
  }
  return true;
}

// From 0 for none to 3 for `sspreq`.
uint32_t protectionOf(const Function& function) {
  return function.hasAttribute("sspreq") ? 3 : function.hasAttribute("sspstrong") ? 2 : function.hasAttribute("ssp");
}

// The callee's attributes that its caller lacks. Most functions of a module have the same named ones.
SmallVector<AttributeEntry> attributesBeyond(const Function& caller, const Function& callee) {
  const AttributeStore& store = caller.module().attributes;
  const AttributeSetId own = store.ofFunction(caller.global().attributes);
  SmallVector<AttributeEntry> beyond;
  for (const AttributeEntry& entry : store.entries(store.ofFunction(callee.global().attributes))) {
    const AttributeEntry* twin = entry.name ? store.findNamed(own, entry.name) : nullptr;
    if (entry.name && (twin == nullptr || *twin != entry)) {
      beyond.push_back(entry);
    }
  }
  return beyond;
}

// A restriction on the callee's code goes where that code does.
void inheritRestrictions(Function& caller, const Function& callee) {
  Module& module = caller.module();
  // The callee's loops may be meant to run for ever.
  if (caller.hasAttribute(Attribute::MustProgress) && !callee.hasAttribute(Attribute::MustProgress) &&
      !callee.hasAttribute(Attribute::WillReturn)) {
    AttributeList list = module.attributes.list(caller.global().attributes);
    list.function = module.attributes.without(list.function, Attribute::MustProgress);
    caller.global().attributes = module.attributes.internList(list);
  }
  for (const AttributeEntry& entry : attributesBeyond(caller, callee)) {
    const std::string_view name = module.strings[entry.name];
    const bool strengthens =
        name.starts_with("ssp") && protectionOf(caller) != 0 && protectionOf(caller) < protectionOf(callee);
    const bool restricts = name.starts_with("no-builtin") || name == "no-jump-tables" || name == "noimplicitfloat" ||
                           name == "probe-stack";
    if (strengthens || (restricts && module.strings[entry.argument] != "false")) {
      AttributeList list = module.attributes.list(caller.global().attributes);
      list.function = module.attributes.with(list.function, entry);
      caller.global().attributes = module.attributes.internList(list);
    }
  }
}

// Inlining would lose what the callee asks for, without the refusal.
bool asksForMore(const Function& caller, const Function& callee) {
  const Module& module = caller.module();
  const SmallVector<AttributeEntry> beyond = attributesBeyond(caller, callee);
  return callee.global().foreignLine != 0 ||
         std::any_of(beyond.begin(), beyond.end(), [&](const AttributeEntry& entry) {
           return isRefused(module, findTreatment(module, Subject::FunctionAttribute, entry));
         });
}

bool dependsOnItsFrame(const Function& callee, ValueId instruction) {
  const Opcode opcode = callee.opcode(instruction);
  if (opcode == Opcode::Alloca) {
    return !isStaticAlloca(callee, instruction);
  }
  if (!isCall(opcode)) {
    return opcode == Opcode::IndirectBranch || (isExceptionPad(opcode) && opcode != Opcode::LandingPad);
  }
  const Intrinsic intrinsic = callee.intrinsic(instruction);
  if (intrinsic == Intrinsic::Unknown) {
    const std::string_view name = callee.module().name(callee.module().asGlobal(callee.callee(instruction)));
    for (const char* prefix : {"llvm.local", "llvm.coro.", "llvm.experimental.", "llvm.icall.", "llvm.eh.", "llvm.gc",
                               "llvm.addressof", "llvm.sponentry", "llvm.stackprotector"}) {
      if (name.starts_with(prefix)) {
        return true;
      }
    }
  }
  return opcode == Opcode::CallBranch || isGuaranteedTailCall(callee, instruction) || intrinsic == Intrinsic::VaStart ||
         intrinsic == Intrinsic::FrameAddress || intrinsic == Intrinsic::ReturnAddress ||
         !callee.callInfo(instruction).bundles.empty() || mayReturnTwice(callee, instruction) ||
         callee.callAttribute(instruction, Attribute::NoDuplicate) != nullptr;
}

// `witness` is the instruction that showed so before, if any did, which spares a search at each of many calls.
bool needsItsOwnFrame(const Function& callee, ValueId& witness) {
  const auto shows = [&](ValueId instruction) {
    return callee[callee.blockOf(instruction)].addressTaken || dependsOnItsFrame(callee, instruction);
  };
  if (witness.index < callee.valueLimit() && callee.isInstruction(witness) && shows(witness)) {
    return true;
  }
  for (const BlockId block : callee.blocks()) {
    for (const ValueId instruction : callee.instructions(block)) {
      if (shows(instruction)) {
        witness = instruction;
        return true;
      }
    }
  }
  return false;
}

class CallInliner : Editor {
 public:
  CallInliner(Function& caller, PassContext& context, ValueId call, const Function& callee)
      : Editor(caller, context),
        call_(call),
        callee_(callee),
        builder_(caller, call),
        scopes_(caller, *module_.body(callee.id())),
        values_(callee.valueLimit()),
        blocks_(callee.blockLimit()) {}

  CopiedCalls copiedCalls() {
    CopiedCalls calls;
    for (const auto& [original, copy] : copies_) {
      const GlobalId called = isCall(opcode(copy)) ? function_.calledFunction(copy) : GlobalId();
      if (module_.body(called) == nullptr) {
        continue;
      }
      if (callee_.opcode(callee_.callee(original)) == Opcode::Argument) {
        calls.direct.push_back(copy);
      } else if (context_.inliningFacts.lookup(callee_.id()).postponesCalls &&
                 module_.body(called)->hasAttribute(Attribute::AlwaysInline)) {
        calls.postponed.push_back(copy);
      }
    }
    return calls;
  }

  void run() {
    if (callee_.global().personality) {
      function_.global().personality = callee_.global().personality;
    }
    inheritRestrictions(function_, callee_);
    for (uint32_t index = 0; index < callee_.argumentCount(); ++index) {
      values_[Function::argument(index)] = passArgument(index);
    }
    const BlockId block = blockOf(call_);
    const bool isInvoke = is(call_, Opcode::Invoke);
    if (!isInvoke && callee_.blockCount() == 1 &&
        callee_.opcode(callee_.terminator(callee_.entry())) == Opcode::Return) {
      copyInstructions(callee_.entry(), function_.before(call_));
      copyOperands();
      startLifetimes(firstCopy());
      endLifetimes(copies_.back().second);
      if (typeOf(call_) != kVoid) {
        function_.replaceAllUses(call_, leftOf(copies_.back().second));
      }
      function_.erase(copies_.back().second);
      function_.erase(call_);
      return;
    }
    const BlockId rest = isInvoke ? splitEdge(block, function_.successor(call_, 0), ".cont")
                                  : splitBlockBefore(function_[call_].next, ".cont");
    BlockId last = block;
    for (const BlockId original : callee_.blocks()) {
      last = blocks_[original] = function_.createBlock(derivedName(callee_[original].name, ".i"), last);
      function_[last].line = callee_[original].line;
      copyInstructions(original, Function::atEnd(last));
    }
    copyOperands();
    startLifetimes(call_);
    endLifetimesAtReturns(rest);
    joinReturns(rest);
    if (isInvoke) {
      forwardUnwinding(function_.successor(call_, 1));
    } else {
      function_.erase(terminator(block));
    }
    builder_.setPosition(Function::atEnd(block));
    function_.erase(call_);
    builder_.jump(blocks_[callee_.entry()]);
  }

 private:
  ValueId passArgument(uint32_t index) {
    const ValueId argument = function_.callArgument(call_, index);
    const AttributeEntry* byValue = function_.callArgumentAttribute(call_, index, Attribute::ByVal);
    if (byValue == nullptr) {
      return argument;
    }
    const TypeId type = byValue->type;
    const AttributeEntry* aligned =
        module_.attributes.find(module_.attributes.ofParameter(callee_.global().attributes, index), Attribute::Align);
    builder_.setPosition(function_.atStart(function_.entry()));
    const ValueId slot = builder_.stackSlot(
        type, std::max<uint64_t>(layout_.preferredAlignment(type), aligned != nullptr ? aligned->number : 1));
    builder_.placeBefore(call_);
    builder_.intrinsic(Intrinsic::LifetimeStart, kVoid, {slot});
    boundedSlots_.push_back(slot);
    builder_.intrinsic(Intrinsic::Memcpy, kVoid,
                       {slot, argument, constants_.integer(module_.pointerSizedInteger(), layout_.storeSize(type)),
                        constants_.boolean(false)});
    return builder_.cast(Opcode::AddressSpaceCast, slot, typeOf(argument));
  }

  // The callee's slots lived only as long as the call. Markers say so, so that those of several calls can share memory.
  // Its alias scopes start in the same place.
  void startLifetimes(ValueId start) {
    builder_.setOrigin(call_);
    builder_.setPosition(function_.before(start));
    scopes_.declare(builder_);
    for (const auto& [original, copy] : copies_) {
      if (is(copy, Opcode::Alloca) && !hasMarker(copy)) {
        builder_.intrinsic(Intrinsic::LifetimeStart, kVoid, {copy});
        boundedSlots_.push_back(copy);
      }
    }
  }

  void endLifetimes(ValueId before) {
    for (const ValueId slot : boundedSlots_) {
      Builder(function_, before).intrinsic(Intrinsic::LifetimeEnd, kVoid, {slot});
    }
  }

  // Before each return, where they leave the join free to be threaded; but many slots end once, after the join.
  void endLifetimesAtReturns(BlockId rest) {
    constexpr uint32_t kMostAtEachReturn = 16;
    if (boundedSlots_.size() > kMostAtEachReturn) {
      endLifetimes(function_[rest].first);
      return;
    }
    for (const auto& [original, copy] : copies_) {
      if (is(copy, Opcode::Return)) {
        endLifetimes(copy);
      }
    }
  }

  // Slots have gone to the entry block, and the return is still there.
  ValueId firstCopy() const {
    const auto staysInPlace = [&](const auto& pair) { return !is(pair.second, Opcode::Alloca); };
    return std::find_if(copies_.begin(), copies_.end(), staysInPlace)->second;
  }

  bool hasMarker(ValueId slot) const {
    for (const ValueId user : function_.users(slot)) {
      if (isMarker(user)) {
        return true;
      }
    }
    return false;
  }

  ValueId mapped(ValueId value) const {
    if (isBlockValue(value)) {
      return asValue(blocks_[asBlock(value)]);
    }
    return isLocal(value) ? values_[value] : value;
  }

  // The same place in the source, seen as reached through this call.
  MetadataId inlinedLocation(MetadataId location) {
    MetadataStore& metadata = module_.metadata;
    if (!location || !callee_.global().attachments || !function_[call_].debugLocation) {
      return function_[call_].debugLocation;
    }
    const StringId inlinedAt = module_.strings.intern("inlinedAt");
    if (!site_) {
      site_ = metadata.add(metadata[function_[call_].debugLocation]);
      metadata[site_].distinct = true;
    }
    SmallVector<MetadataId> chain;
    for (; location && !locations_.lookup(location.index) && !chain.contains(location);) {
      chain.push_back(location);
      const MetadataField* outer = metadata.field(location, inlinedAt);
      location = outer != nullptr ? outer->node : MetadataId();
    }
    MetadataId outer = location && locations_.lookup(location.index) ? locations_.lookup(location.index) : site_;
    for (uint32_t index = chain.size(); index-- > 0;) {
      MetadataNode node = metadata[chain[index]];
      std::erase_if(node.fields, [&](const MetadataField& field) { return field.name == inlinedAt; });
      node.fields.push_back({inlinedAt, {}, outer});
      outer = locations_[chain[index].index] = metadata.add(std::move(node));
    }
    return outer;
  }

  void copyInstructions(BlockId original, Position position) {
    for (const ValueId instruction : callee_.instructions(original)) {
      Instruction header = callee_[instruction];
      header.flags &= ~kTail;
      header.debugLocation = header.opcode == Opcode::Alloca ? MetadataId() : inlinedLocation(header.debugLocation);
      const SmallVector<ValueId, 8> unset(header.operandCount, ValueId());
      const ValueId copy = function_.insert(
          header.opcode == Opcode::Alloca ? function_.atStart(function_.entry()) : position, header, unset);
      function_.noteDerivation(DerivationKind::Rewritten, function_[call_].serial, function_[copy].serial);
      adaptAttachments(copy);
      values_[instruction] = copy;
      copies_.emplace_back(instruction, copy);
    }
  }

  // A loop's hints hold its place in the source, and an assignment's mark belongs to records that are not copied.
  void adaptAttachments(ValueId copy) {
    MetadataStore& metadata = module_.metadata;
    AttachmentsId& attachments = function_[copy].attachments;
    if (attachments && callee_.hasDebugRecords()) {
      attachments = metadata.withAttachment(attachments, module_.strings.intern("DIAssignID"), {});
    }
    const StringId kind = knownName("llvm.loop");
    const MetadataId hints =
        attachments && isTerminator(opcode(copy)) ? metadata.attached(attachments, kind) : MetadataId();
    if (!hints) {
      return;
    }
    if (!locations_.lookup(hints.index)) {
      const MetadataId own = metadata.add({.distinct = true});
      locations_[hints.index] = own;
      for (const MetadataId part : std::vector(metadata[hints].operands)) {
        const bool isLocation = part && metadata[part].kind == MetadataKind::Specialized;
        if (const MetadataId adapted = part == hints ? own : isLocation ? inlinedLocation(part) : part) {
          metadata[own].operands.push_back(adapted);
        }
      }
    }
    attachments = metadata.withAttachment(attachments, kind, locations_[hints.index]);
  }

  void copyOperands() {
    for (const auto& [original, copy] : copies_) {
      bool takesArgument = false;
      for (uint32_t index = 0; index < callee_.operandCount(original); ++index) {
        const ValueId source = callee_.operand(original, index);
        takesArgument |= callee_.opcode(source) == Opcode::Argument;
        function_.setOperand(copy, index, mapped(source));
      }
      function_[copy].isSettled = takesArgument ? 0 : callee_[original].isSettled;
      scopes_.adapt(original, copy);
      for (DebugRecordId id = callee_.firstDebugRecord(original); id && function_[call_].debugLocation;
           id = callee_[id].next) {
        DebugRecord record = callee_[id];
        if (record.kind == DebugRecordKind::Assign) {
          record.kind = DebugRecordKind::Value;
          record.address = {};
          record.assignment = record.addressExpression = {};
        }
        for (ValueId& value : record.values) {
          value = mapped(callee_.resolveDebugValue(value));
        }
        record.location = inlinedLocation(record.location);
        function_.addDebugRecord(copy, std::move(record));
      }
    }
  }

  // Each of the copy's terminators of this kind becomes a jump, and gives its operand to a phi.
  void redirect(Opcode kind, BlockId target, ValueId phi) {
    for (const auto& [original, copy] : copies_) {
      if (is(copy, kind)) {
        if (phi) {
          function_.addIncoming(phi, leftOf(copy), blockOf(copy));
        }
        Builder(function_, copy).jump(target);
        function_.erase(copy);
      }
    }
  }

  void joinReturns(BlockId rest) {
    const ValueId result = function_.hasUses(call_) ? builder_.phi(rest, typeOf(call_)) : ValueId();
    redirect(Opcode::Return, rest, result);
    if (!result) {
      return;
    }
    function_[result].name = function_[call_].name;
    function_.replaceAllUses(call_, result);
    if (function_.incomingCount(result) <= 1) {
      function_.replaceAndErase(result, function_.incomingCount(result) == 0 || leftOf(result) == result
                                            ? poisonLike(result)
                                            : leftOf(result));
    }
  }

  // What unwound out of the callee now unwinds to the invoke's pad, or, if the callee caught it first, jumps past that.
  void forwardUnwinding(BlockId padBlock) {
    const BlockId block = blockOf(call_);
    const ValueId pad = function_.firstNonPhi(padBlock);
    SmallVector<BlockId> resumers;
    for (size_t index = copies_.size(); index-- > 0;) {
      const ValueId copy = copies_[index].second;
      if (is(copy, Opcode::LandingPad)) {
        for (const ValueId clause : function_.copyOperands(pad)) {
          function_.appendOperand(copy, clause);
        }
        function_[copy].flags |= flagsOf(pad) & kCleanup;
      } else if (is(copy, Opcode::Call) && function_.intrinsic(copy) == Intrinsic::None &&
                 !constants_.is(leftOf(copy), ConstantKind::InlineAssembly) &&
                 function_.callAttribute(copy, Attribute::NoUnwind) == nullptr) {
        const BlockId source = blockOf(copy);
        const BlockId next = splitBlockBefore(function_[copy].next, ".cont");
        function_.erase(terminator(source));
        function_[copy].opcode = Opcode::Invoke;
        function_[copy].flags &= ~kNoTail;
        function_.appendOperand(copy, asValue(next));
        function_.appendOperand(copy, asValue(padBlock));
        for (const ValueId phi : function_.phis(padBlock)) {
          function_.addIncoming(phi, function_.incomingValueFor(phi, block), source);
        }
      }
    }
    for (const auto& [original, copy] : copies_) {
      if (is(copy, Opcode::Resume)) {
        resumers.push_back(blockOf(copy));
      }
    }
    if (!resumers.empty()) {
      const BlockId body = splitBlockBefore(function_[pad].next, ".body");
      const auto merge = [&](ValueId value) {
        const ValueId phi = builder_.phi(body, typeOf(value));
        function_.replaceAllUses(value, phi);
        function_.addIncoming(phi, value, padBlock);
        return phi;
      };
      for (const ValueId phi : function_.phis(padBlock)) {
        const ValueId merged = merge(phi);
        for (const BlockId resumer : resumers) {
          function_.addIncoming(merged, function_.incomingValueFor(phi, block), resumer);
        }
      }
      redirect(Opcode::Resume, body, merge(pad));
    }
    removePhiEntries(block, padBlock);
  }

  ValueId call_;
  const Function& callee_;
  Builder builder_;
  InlinedScopes scopes_;
  IdVector<ValueId, ValueId> values_;
  IdVector<BlockId, BlockId> blocks_;
  std::vector<std::pair<ValueId, ValueId>> copies_;
  SmallVector<ValueId> boundedSlots_;
  MetadataId site_;
  IntegerMap<MetadataId> locations_;
};

}  // namespace

const char* findInliningObstacle(Function& caller, PassContext& context, ValueId call, const Function& callee) {
  const Global& inner = callee.global();
  const Global& outer = caller.global();
  const auto differ = [&](Attribute attribute) {
    return caller.hasAttribute(attribute) != callee.hasAttribute(attribute);
  };
  if (&caller == &callee) {
    return "{} is not inlined into itself";
  }
  if (inner.isInterposable()) {
    return "{} is not inlined: the linker may choose another definition";
  }
  if (caller.callAttribute(call, Attribute::NoInline) != nullptr || callee.hasAttribute(Attribute::Naked)) {
    return "{} is not inlined: it is marked noinline or naked";
  }
  if (caller.callAttributeText(call, "dontcall-error") || caller.callAttributeText(call, "dontcall-warn")) {
    return "{} is not inlined: a call of it is to be reported";
  }
  if (isGuaranteedTailCall(caller, call) || caller.opcode(call) == Opcode::CallBranch ||
      !caller.callInfo(call).bundles.empty() || caller.callInfo(call).callingConvention != inner.callingConvention ||
      (caller.opcode(call) == Opcode::Invoke &&
       caller.opcode(caller.firstNonPhi(caller.successor(call, 1))) != Opcode::LandingPad)) {
    return "{} is not inlined: the call is no plain one";
  }
  for (uint32_t index = 0; index < callee.argumentCount(); ++index) {
    for (const Attribute attribute : {Attribute::InAlloca, Attribute::Preallocated, Attribute::SwiftError}) {
      if (caller.callArgumentAttribute(call, index, attribute) != nullptr) {
        return "{} is not inlined: an argument is passed in a special place";
      }
    }
  }
  if ((inner.personality && outer.personality && inner.personality != outer.personality) ||
      inner.collector != outer.collector || differ(Attribute::StrictFp) || differ(Attribute::NullPointerIsValid) ||
      !hasFeaturesOf(caller, callee, *context.machine) || asksForMore(caller, callee) ||
      ((protectionOf(caller) == 0) != (protectionOf(callee) == 0) && !callee.hasAttribute(Attribute::AlwaysInline))) {
    return "{} is not inlined: it is compiled under other rules than its caller";
  }
  return needsItsOwnFrame(callee, context.inliningFacts.grownTo(callee.id()).obstacle)
             ? "{} is not inlined: it needs a frame or labels of its own"
             : nullptr;
}

CopiedCalls inlineCall(Function& caller, PassContext& context, ValueId call, const Function& callee) {
  CallInliner inliner(caller, context, call, callee);
  inliner.run();
  return inliner.copiedCalls();
}

}  // namespace passlens
