// Moves arguments and results to and from where the target's calling convention puts them.
#include <algorithm>

#include "core/ir/effects.h"
#include "core/machine/select/selector.h"

namespace passlens {

namespace {

struct RegisterArgument {
  Register physical;
  // One of these two.
  Register prepared;
  ValueId value;
  uint32_t piece;
};

void markRun(std::span<AbiValue> leaves) {
  if (std::all_of(leaves.begin(), leaves.end(), [&](const AbiValue& leaf) { return leaf.type == leaves[0].type; })) {
    for (AbiValue& leaf : leaves) {
      leaf.inRun = true;
      leaf.runLength = &leaf == leaves.data() ? static_cast<uint32_t>(leaves.size()) : 0;
    }
  }
}

}  // namespace

// For a call, or for the function itself if that is no id.
Signature Selector::signatureOf(TypeId functionType, uint32_t convention, ValueId call) {
  const AttributeStore& attributes = function_->module().attributes;
  const DataLayout& layout = function_->layout();
  const uint32_t line = call ? function()[call].line : function_->global().line;
  Signature signature{.convention = convention, .isVariadic = types()[functionType].variadic};
  const AttributeListId own = call ? function_->callInfo(call).attributes : function_->global().attributes;
  const GlobalId called = call ? function_->calledFunction(call) : GlobalId();
  const AttributeListId callees = called ? function_->module().globals[called].attributes : AttributeListId();
  const auto describe = [&](AttributeSetId first, AttributeSetId second) {
    const auto find = [&](Attribute attribute) {
      return attributes.has(first, attribute) ? attributes.find(first, attribute) : attributes.find(second, attribute);
    };
    AbiValue value;
    if (!first && !second) {
      return value;
    }
    value.isStructReturn = find(Attribute::StructReturn) != nullptr;
    value.isNest = find(Attribute::Nest) != nullptr;
    value.extension = find(Attribute::SignExtend) != nullptr   ? Extension::Sign
                      : find(Attribute::ZeroExtend) != nullptr ? Extension::Zero
                                                               : Extension::None;
    if (const AttributeEntry* byValue = find(Attribute::ByVal)) {
      constexpr uint64_t kLargestCopy = 1U << 27;
      if (layout.allocationSize(byValue->type) > kLargestCopy) {
        failUnsupported("a byval argument is larger than the limit of 128 MB", line);
      }
      const AttributeEntry* alignment = find(Attribute::Align);
      value.isByValue = true;
      value.byValueSize = static_cast<uint32_t>(layout.allocationSize(byValue->type));
      value.alignment =
          alignment != nullptr ? static_cast<uint32_t>(alignment->number) : layout.alignment(byValue->type);
    } else if (const AttributeEntry* alignment = find(Attribute::AlignStack)) {
      value.alignment = static_cast<uint32_t>(alignment->number);
    }
    return value;
  };
  const auto fixedCount = static_cast<uint32_t>(types().members(functionType).size());
  for (uint32_t index = 0; index < (call ? function_->callArgumentCount(call) : fixedCount); ++index) {
    AbiValue prototype = describe(attributes.ofParameter(own, index), attributes.ofParameter(callees, index));
    prototype.argument = index;
    prototype.isVariadic = index >= fixedCount;
    const TypeId type = typeOf(call ? argument(call, index) : Function::argument(index));
    const uint32_t first = signature.arguments.size();
    appendLeaves(type, prototype, signature.arguments);
    if (types().isAggregate(type)) {
      markRun(std::span(signature.arguments).subspan(first));
    }
  }
  SmallVector<AbiValue, 8> results;
  appendLeaves(types().result(functionType), describe(attributes.ofResult(own), attributes.ofResult(callees)), results);
  signature.results.append(results);
  return signature;
}

// Visits each piece with its offset and size in memory.
template <typename Visit>
void Selector::forEachStoredPiece(const AbiValue& leaf, Visit visit) {
  const bool isWhole = factsOf(leaf.type).registerClass != kGeneralClass;
  const uint32_t step = isWhole ? bytesOf(leaf.type) : code().target().wordBytes;
  for (uint32_t piece = 0; piece < leaf.pieceCount; ++piece) {
    visit(leaf.firstPiece + piece, piece * step,
          isWhole ? step : std::min(step, std::bit_ceil(bytesOf(leaf.type) - (piece * step))));
  }
}

void Selector::copyMemory(Operand to, Register from, uint32_t bytes) {
  for (uint32_t offset = 0; offset < bytes;) {
    const uint32_t step = std::bit_floor(std::min(bytes - offset, code().target().wordBytes));
    const Register carrier = word();
    load(carrier, Operand(from).at(offset), step);
    store(carrier, to.at(offset), step);
    offset += step;
  }
}

// A register of the placement's class with room for its pieces.
Register Selector::carrierFor(const Placement& placement) {
  const RegisterClassId registerClass = code().classOf(placement.physical);
  const uint32_t bytes = code().target().classes[registerClass].bytes;
  return temporary(registerClass, placement.pieceCount * code().target().wordBytes > bytes ? bytes * 2 : bytes);
}

// The register to copy into a placement's, or no id if the piece itself will do. `words` carries a floating piece's
// words from one placement to the next.
Register Selector::placedValue(const Placement& placement, const AbiValue& leaf, ValueId value,
                               SmallVector<Register>& words) {
  const uint32_t wordBytes = code().target().wordBytes;
  const RegisterClassId wanted = code().classOf(placement.physical);
  const RegisterClassId held = factsOf(leaf.type).registerClass;
  const uint32_t piece = leaf.firstPiece + placement.firstPiece;
  if (leaf.isByValue) {
    const Register loaded = word();
    load(loaded, Operand(use(value)).at(placement.byteOffset), wordBytes);
    return loaded;
  }
  if (held == kGeneralClass && wanted != kGeneralClass) {
    words.clear();
    for (uint32_t index = 0; index < placement.pieceCount; ++index) {
      words.push_back(use(value, piece + index));
    }
    const Register packed = carrierFor(placement);
    packWords(packed, words);
    return packed;
  }
  if (held != kGeneralClass && wanted == kGeneralClass) {
    if (placement.byteOffset == 0) {
      words.clear();
      for (uint32_t offset = 0; offset < bytesOf(leaf.type); offset += wordBytes) {
        words.push_back(word());
      }
      unpackWords(words, use(value, piece));
    }
    return words[placement.byteOffset / wordBytes];
  }
  const uint32_t bits = types().bits(leaf.type);
  if (leaf.extension == Extension::None || !types().isInteger(leaf.type) || bits >= 32) {
    return {};
  }
  const ValueId source = resolve({value, piece}).value;
  // What is known of a value does not hold of its frozen poison.
  const bool isDirect = source == value || (opcode(value) == Opcode::Trunc && source == operand(value, 0));
  if (leaf.extension == Extension::Zero && isDirect && fitsUnsigned(source, bits)) {
    return {};
  }
  const Register extended = temporary(kGeneralClass, 4);
  if (constants().isSmallInteger(source)) {
    const uint64_t low = constants().unsignedValue(source) & lowMask(bits);
    materialize(extended,
                constants().integer(
                    kI32, leaf.extension == Extension::Sign ? static_cast<uint64_t>(signExtend(low, bits)) : low));
  } else {
    extend(extended, use(value, piece), bits, leaf.extension == Extension::Sign);
  }
  return extended;
}

// A `byval` that comes partly in registers is made whole by storing those just below the rest.
void Selector::receiveByValue(const Placement& placement, const AbiValue& leaf, Register incoming) {
  const uint32_t wordBytes = code().target().wordBytes;
  int64_t offset = placement.stackOffset;
  if (incoming) {
    constexpr uint32_t kArgumentRegisters = 4;
    const uint32_t distance = (kArgumentRegisters - placement.physical.index) * wordBytes;
    code().frame.argumentRoom = std::max(code().frame.argumentRoom, distance);
    offset = -static_cast<int64_t>(distance);
  }
  const Operand address = Operand::frame(createFrameObject(FrameArea::Incoming, wordBytes, 1, offset)).at();
  if (incoming) {
    store(incoming, address, wordBytes);
  }
  if (placement.byteOffset == 0 && isWanted(Function::argument(leaf.argument), 0)) {
    takeAddress(result(Function::argument(leaf.argument)), address);
  }
}

// Takes a call's results or, for no call, the function's arguments. All registers are read before any is repacked.
void Selector::receive(std::span<const Placement> placements, std::span<const AbiValue> leaves, ValueId call) {
  const auto valueOf = [&](const AbiValue& leaf) { return call ? call : Function::argument(leaf.argument); };
  SmallVector<Register, 8> incoming;
  for (const Placement& placement : placements) {
    const AbiValue& leaf = leaves[placement.value];
    Register held;
    if (placement.physical) {
      const RegisterClassId given = code().classOf(placement.physical);
      const uint32_t piece = leaf.firstPiece + placement.firstPiece;
      const bool isDirect = given == factsOf(leaf.type).registerClass && !leaf.isByValue;
      // A register of a class that is never allocated is on a stack, and must be popped even if nobody wants it.
      const bool mustTake = code().target().classes[given].order.empty();
      if (!isDirect && (leaf.isByValue || values_[valueOf(leaf)].first)) {
        held = carrierFor(placement);
        copy(held, placement.physical);
      } else if (isDirect && (mustTake || isWanted(valueOf(leaf), piece))) {
        copy(result(valueOf(leaf), piece), placement.physical);
      }
    }
    incoming.push_back(held);
  }
  if (!call && usesVariadicList_) {
    saveVariadicRegisters();
  }
  const uint32_t wordBytes = code().target().wordBytes;
  SmallVector<Register> words;
  for (uint32_t index = 0; index < placements.size(); ++index) {
    const Placement& placement = placements[index];
    const AbiValue& leaf = leaves[placement.value];
    const ValueId value = valueOf(leaf);
    if (leaf.isByValue) {
      receiveByValue(placement, leaf, incoming[index]);
      continue;
    }
    if (!values_[value].first || (placement.physical && !incoming[index])) {
      continue;
    }
    if (placement.byteOffset == 0) {
      words.clear();
    }
    const bool isFloating = factsOf(leaf.type).registerClass != kGeneralClass;
    if (!placement.physical) {
      const Operand address =
          Operand::frame(createFrameObject(FrameArea::Incoming, bytesOf(leaf.type), 1, placement.stackOffset));
      for (uint32_t offset = 0; isFloating && !words.empty() && words.size() * wordBytes < bytesOf(leaf.type);
           offset += wordBytes) {
        words.push_back(word());
        load(words.back(), address.at(offset), wordBytes);
      }
      forEachStoredPiece(leaf, [&](uint32_t piece, uint32_t offset, uint32_t bytes) {
        if (words.empty() && piece - leaf.firstPiece - placement.firstPiece < placement.pieceCount &&
            isWanted(value, piece)) {
          load(result(value, piece), address.at(offset - (placement.firstPiece * wordBytes)), bytes);
        }
      });
    } else if (isFloating) {
      words.push_back(incoming[index]);
    } else {
      SmallVector<Register> pieces;
      for (uint32_t piece = 0; piece < placement.pieceCount; ++piece) {
        pieces.push_back(result(value, leaf.firstPiece + placement.firstPiece + piece));
      }
      unpackWords(pieces, incoming[index]);
    }
    if (isFloating && words.size() * wordBytes >= bytesOf(leaf.type)) {
      packWords(result(value, leaf.firstPiece), words);
    }
  }
}

void Selector::lowerArguments() {
  current_ = {};
  for (const auto* kept : {&preserved_, &forwarded_}) {
    for (const auto& [physical, keeper] : *kept) {
      copy(keeper, physical);
    }
  }
  if (resultAddress_) {
    copy(resultAddress_, entryLayout_.resultAddress);
  }
  receive(entryLayout_.arguments, entrySignature_.arguments, {});
}

// A marked call that the function returns the result of, as it stands, and whose stack arguments fit where its own are.
// Where both pop their arguments, any number fit.
bool Selector::isInTailPosition(ValueId call) {
  const Instruction& header = function()[call];
  const bool isGuaranteed = isGuaranteedTailCall(*function_, call);
  const bool isAllowed =
      optimizes_ && header.has(kTail) && code().rules().allowsTailCalls && !code().frame.returnsTwice;
  if (header.opcode != Opcode::Call || !(isGuaranteed || isAllowed) || !preserved_.empty() ||
      function_->intrinsic(call) != Intrinsic::None ||
      constants().is(function_->callee(call), ConstantKind::InlineAssembly)) {
    return false;
  }
  current_ = call;
  const CallInfo& info = function_->callInfo(call);
  const Signature signature = signatureOf(info.functionType, info.callingConvention, call);
  CallLayout layout;
  asCpu(code().target()).layOutCall(function_->module(), signature, layout);
  const auto isByValue = [](const AbiValue& leaf) { return leaf.isByValue; };
  const auto sameResult = [](const AbiValue& theirs, const AbiValue& ours) {
    return theirs.type == ours.type && (ours.extension == Extension::None || ours.extension == theirs.extension);
  };
  const auto samePlace = [](const Placement& theirs, const Placement& ours) {
    return theirs.physical == ours.physical;
  };
  const ValueId last = header.next;
  const bool returnsIt =
      opcode(last) == Opcode::Return && (function_->operandCount(last) == 0 || operand(last, 0) == call);
  const bool fits = signature.popsArguments() == entrySignature_.popsArguments() &&
                    (signature.popsArguments() || layout.stackBytes <= entryLayout_.stackBytes);
  // A result that nobody wants may be left in a general register.
  const bool dropsResult = entrySignature_.results.empty() &&
                           std::all_of(layout.results.begin(), layout.results.end(), [&](const Placement& result) {
                             return code().classOf(result.physical) == kGeneralClass;
                           });
  const bool usesAddresses = layout.resultAddress || entryLayout_.resultAddress || entryLayout_.returnedAddress;
  return returnsIt && fits && (isGuaranteed || !usesAddresses) && !usesVariadicList_ &&
         std::none_of(signature.arguments.begin(), signature.arguments.end(), isByValue) &&
         (layout.stackBytes == 0 ||
          std::none_of(entrySignature_.arguments.begin(), entrySignature_.arguments.end(), isByValue)) &&
         (dropsResult || (std::equal(signature.results.begin(), signature.results.end(),
                                     entrySignature_.results.begin(), entrySignature_.results.end(), sameResult) &&
                          std::equal(layout.results.begin(), layout.results.end(), entryLayout_.results.begin(),
                                     entryLayout_.results.end(), samePlace)));
}

void Selector::lowerCall(ValueId call) {
  const CallInfo info = function_->callInfo(call);
  const Signature signature = signatureOf(info.functionType, info.callingConvention, call);
  CallLayout layout;
  asCpu(code().target()).layOutCall(function_->module(), signature, layout);
  const bool forwards = signature.isVariadic && function()[call].has(kMustTail);
  const CallSite site{call, function_->callee(call), reversed_.empty() && opcode(call) == Opcode::Call,
                      signature.isVariadic && !forwards, layout.floatingCount};
  if (isGuaranteedTailCall(*function_, call) && !site.isTailCall) {
    failUnsupported(
        std::string(function()[call].has(kMustTail) ? "this musttail call" : "this tail call under tailcc") +
            " cannot be made a jump: its arguments or results need the caller's frame",
        function()[call].line);
  }
  Frame& frame = code().frame;
  if (!site.isTailCall) {
    frame.hasCalls = true;
    frame.outgoingSize = std::max<uint64_t>({frame.outgoingSize, layout.stackBytes, layout.poppedBytes});
  }
  // A tail call's arguments end where the function's own do.
  const int64_t shift = site.isTailCall ? int64_t{entryLayout_.poppedBytes} - layout.poppedBytes : 0;
  frame.argumentRoom = static_cast<uint32_t>(std::max<int64_t>(frame.argumentRoom, -shift));
  if (signature.popsArguments() && !site.isTailCall) {
    copy(savedStackOf(call), code().target().stackPointer);
  }

  const uint32_t wordBytes = code().target().wordBytes;
  SmallVector<RegisterArgument, 8> inRegisters;
  SmallVector<Register> words;
  for (const Placement& placement : layout.arguments) {
    const AbiValue& leaf = signature.arguments[placement.value];
    const ValueId value = argument(call, leaf.argument);
    if (placement.physical) {
      inRegisters.push_back({placement.physical, placedValue(placement, leaf, value, words), value,
                             leaf.firstPiece + placement.firstPiece});
      continue;
    }
    const FrameArea area = site.isTailCall ? FrameArea::Incoming : FrameArea::Outgoing;
    const Operand address = Operand::frame(createFrameObject(area, 0, 1, placement.stackOffset + shift)).at();
    if (leaf.isByValue) {
      const Register source = word();
      takeAddress(source, Operand(use(value)).at(placement.byteOffset));
      copyMemory(address, source, leaf.byValueSize - std::min(placement.byteOffset, leaf.byValueSize));
    } else if (placement.byteOffset != 0) {
      for (uint32_t offset = placement.byteOffset; offset < bytesOf(leaf.type); offset += wordBytes) {
        store(words[offset / wordBytes], address.at(offset - placement.byteOffset), wordBytes);
      }
    } else if (leaf.extension != Extension::None && types().isInteger(leaf.type) && types().bits(leaf.type) < 32) {
      const Register extended = placedValue({.physical = Register(0)}, leaf, value, words);
      store(extended ? extended : use(value, leaf.firstPiece), address, 4);
    } else {
      forEachStoredPiece(leaf, [&](uint32_t piece, uint32_t offset, uint32_t bytes) {
        if (piece - leaf.firstPiece - placement.firstPiece < placement.pieceCount) {
          store(use(value, piece), address.at(offset - (placement.firstPiece * wordBytes)), bytes);
        }
      });
    }
  }

  if (forwards && forwarded_.empty()) {
    for (const Register physical : asCpu(code().target()).variadicRegisters(layout)) {
      forwarded_.emplace_back(physical, keeperFor(physical));
    }
  }
  for (const auto& [physical, keeper] : std::span(forwarded_).first(forwards ? forwarded_.size() : 0)) {
    inRegisters.push_back({physical, keeper});
  }

  Operands operands{callTarget(site)};
  // Whatever needs code of its own gets it before the first argument register is live.
  for (RegisterArgument& entry : inRegisters) {
    if (!entry.prepared && !constants().isSmallInteger(resolve({entry.value, entry.piece}).value)) {
      entry.prepared = use(entry.value, entry.piece);
    }
  }
  for (const RegisterArgument& entry : inRegisters) {
    if (entry.prepared) {
      copy(entry.physical, entry.prepared);
    } else {
      copyValue(entry.physical, entry.value, entry.piece);
    }
    operands.push_back(entry.physical);
  }
  if (layout.resultAddress) {
    site.isTailCall ? copy(layout.resultAddress, resultAddress_)
                    : takeAddress(layout.resultAddress, Operand::frame(resultObjectOf(call)).at());
    operands.push_back(layout.resultAddress);
  }
  if (opcode(call) == Opcode::Invoke) {
    operands.push_back(edge(0));
    operands.push_back(edge(1));
  } else if (!site.isTailCall) {
    for (const Placement& placement : layout.results) {
      operands.push_back({placement.physical, Role::Define});
    }
  } else if (shift != 0) {
    operands.push_back(Operand::immediate(shift));
  }
  emitCall(site, operands);
  if (opcode(call) == Opcode::Call && !site.isTailCall) {
    lowerCallResults(call, signature, layout);
    if (signature.popsArguments()) {
      copy(code().target().stackPointer, savedStackOf(call));
    }
  }
}

Register Selector::keeperFor(Register physical) {
  const RegisterClassId registerClass = code().classOf(physical);
  return temporary(registerClass, code().target().classes[registerClass].bytes);
}

// After the callee's own tail calls the stack pointer may be anywhere, even for an unwinder. So the caller has a frame
// pointer, and puts the stack pointer back itself.
Register Selector::savedStackOf(ValueId call) {
  code().frame.movesStackPointer = true;
  values_[call].savedStack = values_[call].savedStack ? values_[call].savedStack : word();
  return values_[call].savedStack;
}

void Selector::finishInvoke(ValueId invoke, bool hasReturned) {
  current_ = invoke;
  const CallInfo& info = function_->callInfo(invoke);
  const Signature signature = signatureOf(info.functionType, info.callingConvention, invoke);
  if (hasReturned) {
    CallLayout layout;
    asCpu(code().target()).layOutCall(function_->module(), signature, layout);
    lowerCallResults(invoke, signature, layout);
  }
  if (signature.popsArguments()) {
    copy(code().target().stackPointer, savedStackOf(invoke));
  }
}

FrameObjectId Selector::resultObjectOf(ValueId call) {
  if (!values_[call].frameObject) {
    const uint32_t alignment = code().target().stackAlignment;
    const uint64_t size = alignUp(function_->layout().allocationSize(typeOf(call)), alignment);
    values_[call].frameObject = createFrameObject(FrameArea::Local, size, alignment);
    code().frame.objects[values_[call].frameObject].owner = call;
  }
  return values_[call].frameObject;
}

void Selector::lowerCallResults(ValueId call, const Signature& signature, const CallLayout& layout) {
  if (!layout.resultAddress) {
    receive(layout.results, signature.results, call);
    return;
  }
  for (const AbiValue& leaf : signature.results) {
    forEachStoredPiece(leaf, [&](uint32_t piece, uint32_t offset, uint32_t bytes) {
      if (isWanted(call, piece)) {
        load(result(call, piece), Operand::frame(resultObjectOf(call)).at(leaf.offset + offset), bytes);
      }
    });
  }
}

void Selector::lowerReturn(ValueId instruction) {
  const ValueId value = function_->operandCount(instruction) != 0 ? operand(instruction, 0) : ValueId();
  SmallVector<RegisterArgument> inRegisters;
  SmallVector<Register> words;
  for (const Placement& placement : entryLayout_.results) {
    const AbiValue& leaf = entrySignature_.results[placement.value];
    const Register prepared = placedValue(placement, leaf, value, words);
    inRegisters.push_back(
        {placement.physical, prepared ? prepared : use(value, leaf.firstPiece + placement.firstPiece)});
  }
  Register address = resultAddress_;
  for (const AbiValue& leaf : entrySignature_.results) {
    forEachStoredPiece(leaf, [&](uint32_t piece, uint32_t offset, uint32_t bytes) {
      if (resultAddress_) {
        store(use(value, piece), Operand(resultAddress_).at(leaf.offset + offset), bytes);
      }
    });
  }
  if (entryLayout_.returnedAddress) {
    for (const AbiValue& leaf : entrySignature_.arguments) {
      address = leaf.isStructReturn && !address ? use(Function::argument(leaf.argument)) : address;
    }
    inRegisters.push_back({entryLayout_.returnedAddress, address});
  }
  for (const auto& [physical, keeper] : preserved_) {
    inRegisters.push_back({physical, keeper});
  }
  // Last first, which leaves the first on top where the registers are a stack.
  Operands implicit;
  for (uint32_t index = inRegisters.size(); index-- > 0;) {
    copy(inRegisters[index].physical, inRegisters[index].prepared);
    implicit.push_back(inRegisters[index].physical);
  }
  if (entryLayout_.poppedBytes != 0) {
    implicit.push_back(Operand::immediate(entryLayout_.poppedBytes));
  }
  emitReturn(implicit);
}

}  // namespace passlens
