#include "core/machine/select/selector.h"

#include <algorithm>

#include "core/ir/assembly_constraints.h"
#include "core/ir/effects.h"
#include "core/machine/lower/lowering.h"
#include "core/machine/lower/stack_guard.h"
#include "core/machine/select/folds.h"

namespace passlens {

void Selector::run(MachineFunction& code, PassContext& context, ValueId guardSlot) {
  code_ = &code;
  guardSlot_ = guardSlot;
  function_ = &code.function();
  graph_ = &context.graph();
  loops_ = &context.loops();
  frequency_ = &context.frequency();
  optimizes_ = context.optLevel > 0;
  code.layout.assign(loops_->order().begin(), loops_->order().end());
  survey();
  startFunction();
  if (optimizes_) {
    findHoistingPlaces(context.dominators());
  }
  current_ = {};
  entrySignature_ = signatureOf(function_->global().valueType, function_->global().callingConvention, {});
  entryLayout_ = {};
  asCpu(code.target()).layOutCall(function_->module(), entrySignature_, entryLayout_);
  resultAddress_ = entryLayout_.resultAddress ? word() : Register();
  preserved_.clear();
  forwarded_.clear();
  for (const Register physical : asCpu(code.target()).furtherPreserved(code)) {
    const auto holdsResult = [&](const Placement& placement) {
      return (code.target().unitsOf(placement.physical) & code.target().unitsOf(physical)) != 0;
    };
    if (physical != entryLayout_.returnedAddress &&
        std::none_of(entryLayout_.results.begin(), entryLayout_.results.end(), holdsResult)) {
      preserved_.emplace_back(physical, keeperFor(physical));
    }
  }
  // In reverse postorder a dominator always comes first, which the layout does not promise for irreducible loops.
  const std::span<const BlockId> order = graph_->reversePostorder();
  for (size_t index = order.size(); index-- > 0;) {
    selectBlock(order[index]);
  }
  planFrame();
  refuseBarredRegisters();
  if (!code.texts.empty()) {
    refuseAssemblyInFrameRegisters();
  }
  noteFolds(code, [&](ValueId value, SmallVector<Operand>& places) {
    const ValueFacts& facts = values_[value];
    if (facts.frameObject) {
      places.push_back(Operand::frame(facts.frameObject));
    }
    for (uint32_t piece = 0; facts.first && piece < factsOf(typeOf(value)).pieceCount; ++piece) {
      places.push_back(Register(facts.first.index + piece));
    }
  });
}

// What the allocator must know of the frame.
void Selector::planFrame() {
  Frame& frame = code().frame;
  const CodeRules& rules = code().rules();
  const uint32_t alignment =
      frame.outgoingSize != 0 || rules.distrustsStack ? stackAlignmentOf(*function_, code().target(), rules) : 0;
  frame.realignment = rules.distrustsStack || alignment > code().target().stackAlignment ? alignment : 0;
  frame.preservesMore = !preserved_.empty();
  frame.needsFramePointer |= frame.movesStackPointer || frame.realignment != 0 || rules.framePointer == Reach::All ||
                             (rules.framePointer == Reach::NonLeaf && frame.hasCalls);
}

void Selector::refuseBarredRegisters() const {
  const Target& target = code().target();
  // A helper uses floats only for a caller that does.
  const uint32_t barred = isRuntimeHelper(*function_) ? 0 : target.barredClasses;
  if (barred == 0 && target.cpu.reserved == 0) {
    return;
  }
  for (const BlockId block : code().layout) {
    for (const MachineInstruction& instruction : code()[block].instructions) {
      for (const Operand& operand : code().operands(instruction)) {
        const Register name = operand.asRegister();
        if (operand.isRegister() && (((barred >> code().classOf(name)) & 1) != 0 ||
                                     (isPhysical(name) && (target.unitsOf(name) & target.cpu.reserved) != 0))) {
          failUnsupported("this needs a register that the function's \"target-features\" take away",
                          instruction.source ? function()[instruction.source].line : function_->global().line);
        }
      }
    }
  }
}

void Selector::survey() {
  values_.assign(function_->valueLimit());
  blockWork_.assign(function_->blockLimit());
  wanted_.reset(0);
  hoisted_.resize(1);
  phiInputs_.resize(1);
  hoistedByPlace_.clear();
  insertedPieces_.clear();
  sequence_.clear();
  reversed_.clear();
  usesVariadicList_ = false;
  variadicSaveArea_ = {};
  uint32_t epoch = 0;
  for (const BlockId block : code().layout) {
    code()[block].frequency = frequency_->ofBlock(block);
    ++epoch;
    for (const ValueId instruction : function_->instructions(block)) {
      const Opcode kind = opcode(instruction);
      values_[instruction].epoch = epoch;
      epoch += !isPure(kind) && mayWriteMemory(*function_, instruction) ? 1 : 0;
      if (isCall(kind) && function_->intrinsic(instruction) == Intrinsic::None) {
        blockWork_[block].hasCall |= !constants().is(function_->callee(instruction), ConstantKind::InlineAssembly);
        code().frame.returnsTwice |= mayReturnTwice(*function_, instruction);
      }
      usesVariadicList_ |= function_->intrinsic(instruction) == Intrinsic::VaStart;
      if (kind != Opcode::Phi || !function_->hasUses(instruction)) {
        continue;
      }
      const Register merge = temporary(typeOf(instruction));
      code()[merge].isMerge = true;
      code()[merge].value = instruction;
      values_[instruction].merge = merge;
      for (uint32_t index = 0; index < function_->incomingCount(instruction); ++index) {
        uint32_t& first = blockWork_[function_->incomingBlock(instruction, index)].firstPhiInput;
        if (first == 0 || phiInputs_[first].phi != instruction) {
          phiInputs_.push_back({instruction, function_->incomingValue(instruction, index), first});
          first = static_cast<uint32_t>(phiInputs_.size() - 1);
        }
      }
    }
  }
}

// A loop's constants are made before the outermost loop around it, but inside any whose calls would clobber them.
void Selector::findHoistingPlaces(const DominatorTree& dominators) {
  BitSet calling;
  for (const BlockId block : code().layout) {
    const LoopId loop = loops_->loopOf(block);
    if (loop && blockWork_[block].hasCall && code()[block].frequency * 16 > code()[(*loops_)[loop].header].frequency) {
      calling.insert(loop);
    }
  }
  for (const LoopId loop : loops_->innermostFirst()) {
    if (calling.contains(loop) && (*loops_)[loop].parent) {
      calling.insert((*loops_)[loop].parent);
    }
  }
  for (const BlockId block : code().layout) {
    if (const LoopId loop = loops_->loopOf(block)) {
      const BlockId dominator = dominators.parent(block);
      const LoopId above = loops_->loopOf(dominator);
      const bool goesOn = above && (calling.contains(loop) || !calling.contains(above));
      blockWork_[block].hoistingPlace = goesOn ? blockWork_[dominator].hoistingPlace : dominator;
    }
  }
}

void Selector::finishSequence() {
  reversed_.insert(reversed_.end(), sequence_.rbegin(), sequence_.rend());
  sequence_.clear();
}

void Selector::selectBlock(BlockId block) {
  block_ = block;
  ValueId instruction = function_->terminator(block);
  const ValueId beforeLast = function()[instruction].previous;
  if (beforeLast && isInTailPosition(beforeLast)) {
    instruction = beforeLast;
  }
  selectTerminator(instruction);
  for (instruction = function()[instruction].previous; instruction && opcode(instruction) != Opcode::Phi;
       instruction = function()[instruction].previous) {
    const ValueFacts& facts = values_[instruction];
    if (!facts.done && (facts.first || hasSideEffects(*function_, instruction))) {
      current_ = instruction;
      selectInstruction(instruction);
      finishSequence();
    }
  }
  selectBlockStart(block);
  finishSequence();
  code()[block].instructions.assign(reversed_.rbegin(), reversed_.rend());
  reversed_.clear();
}

// The phis' inputs are copied just before the jump, after any comparison, since no copy changes the flags.
void Selector::selectTerminator(ValueId terminator) {
  for (uint32_t link = blockWork_[block_].firstHoisted; link != 0; link = hoisted_[link].next) {
    current_ = hoisted_[link].user;
    makeOnDemand(hoisted_[link].to, hoisted_[link].value);
  }
  current_ = terminator;
  switch (opcode(terminator)) {
    case Opcode::Jump:
      emit(kJump, 0, {edge(0)});
      break;
    case Opcode::Unreachable:
      emit(kUnreachable, 0, {});
      break;
    case Opcode::Return:
      lowerReturn(terminator);
      break;
    case Opcode::Invoke:
    case Opcode::Call:
      lowerCall(terminator);
      break;
    case Opcode::Branch:
      selectBranch(terminator);
      break;
    default:
      selectComputedJump(terminator);
  }
  const MachineInstruction last = sequence_.back();
  sequence_.pop_back();
  for (uint32_t link = blockWork_[block_].firstPhiInput; link != 0; link = phiInputs_[link].next) {
    const PhiInput input = phiInputs_[link];
    current_ = input.phi;
    if (constants().isUndefOrPoison(input.value)) {
      emit(kUndefined, 0, {values_[input.phi].merge});
    } else {
      copyValue(values_[input.phi].merge, input.value);
    }
  }
  sequence_.push_back(last);
  finishSequence();
}

void Selector::selectBlockStart(BlockId block) {
  if (block == function_->entry()) {
    lowerArguments();
  }
  const BlockId predecessor = function_->singlePredecessor(block);
  if (const ValueId before = predecessor ? function_->terminator(predecessor) : ValueId();
      opcode(before) == Opcode::Invoke) {
    finishInvoke(before, function_->successor(before, 0) == block);
  }
  for (const ValueId phi : function_->phis(block)) {
    if (values_[phi].merge) {
      current_ = phi;
      copy(result(phi), values_[phi].merge);
    }
  }
}

void Selector::selectInstruction(ValueId instruction) {
  switch (opcode(instruction)) {
    case Opcode::Call:
      if (constants().is(function_->callee(instruction), ConstantKind::InlineAssembly)) {
        // Lowering has taken an empty template's operands away.
        if (!hasEmptyTemplate(*function_, instruction)) {
          selectInlineAssembly(instruction);
        }
        return;
      }
      if (function_->intrinsic(instruction) == Intrinsic::None) {
        lowerCall(instruction);
      } else if (isComparison(*function_, instruction)) {
        selectComparison(instruction);
      } else if (!selectGenericIntrinsic(instruction) && !selectFromTable(instruction)) {
        selectIntrinsic(instruction);
      }
      return;
    case Opcode::LandingPad:
      for (const ValueId clause : function_->operands(instruction)) {
        if (types().isPointer(typeOf(clause))) {
          code().selectorValueOf(clause);
        }
      }
      for (uint32_t piece = 0; piece < std::min(factsOf(typeOf(instruction)).pieceCount, 2U); ++piece) {
        if (isWanted(instruction, piece)) {
          copy(result(instruction, piece), code().target().exceptionRegisters[piece]);
        }
      }
      return;
    case Opcode::Bitcast:
    case Opcode::PtrToInt:
    case Opcode::IntToPtr:
      selectBitcast(instruction);
      return;
    case Opcode::ICmp:
    case Opcode::FCmp:
      selectComparison(instruction);
      return;
    case Opcode::Select:
      selectSelect(instruction);
      return;
    case Opcode::Load:
    case Opcode::Store:
      selectAccess(instruction);
      return;
    case Opcode::GetElementPtr:
      selectPointerAdd(instruction);
      return;
    case Opcode::Alloca:
      selectDynamicAlloca(instruction);
      return;
    case Opcode::Fence:
    case Opcode::CompareExchange:
    case Opcode::AtomicUpdate:
      selectAtomic(instruction);
      return;
    default:
      if (!selectFromTable(instruction)) {
        selectOperation(instruction);
      }
  }
}

bool Selector::selectFromTable(ValueId instruction) {
  const Selection* row = code().target().description.selections.find({*function_, instruction});
  if (row == nullptr || row->instruction == Selection::kByHand) {
    return false;
  }
  selectSimple(*row, instruction);
  return true;
}

MachineInstruction& Selector::emitPlain(uint16_t machineOpcode, ValueId instruction) {
  const size_t operandCount = std::string_view(code().target().opcode(machineOpcode).roles).size();
  Operands operands{result(instruction)};
  for (uint32_t index = 0; index + 1 < operandCount; ++index) {
    operands.push_back(use(input(instruction, index)));
  }
  return emit(machineOpcode, sizeOf(instruction), operands);
}

// On every target, the frame pointer points at the caller's, with the return address after it.
void Selector::selectFrameWalk(ValueId call) {
  constexpr int64_t kDeepest = 1024;
  const Target& target = code().target();
  code().frame.needsFramePointer = true;
  Register record = word();
  takeAddress(record, Operand(target.framePointer).at());
  for (int64_t depth = std::min(integerValue(argument(call, 0)).value_or(0), kDeepest); depth > 0; --depth) {
    const Register callers = word();
    load(callers, Operand(record).at(), target.wordBytes);
    record = callers;
  }
  if (function_->intrinsic(call) == Intrinsic::FrameAddress) {
    copy(result(call), record);
  } else {
    load(result(call), Operand(record).at(target.wordBytes), target.wordBytes);
    stripSignature(result(call));
  }
}

bool Selector::selectGenericIntrinsic(ValueId call) {
  switch (function_->intrinsic(call)) {
    case Intrinsic::TypeIdFor:
      materialize(result(call), constants().integer(kI32, code().selectorValueOf(argument(call, 0))));
      return true;
    case Intrinsic::FrameAddress:
    case Intrinsic::ReturnAddress:
      selectFrameWalk(call);
      return true;
    case Intrinsic::ThreadLocalAddress:
      if (!function_->module().asGlobal(argument(call, 0))) {
        failUnsupported("llvm.threadlocal.address takes a global's plain address", function()[call].line);
      }
      return false;
    case Intrinsic::VaStart:
      selectVariadicStart(call);
      return true;
    case Intrinsic::Trap:
    case Intrinsic::UbsanTrap:
    case Intrinsic::DebugTrap:
      emitTrap(function_->intrinsic(call) == Intrinsic::DebugTrap);
      return true;
    case Intrinsic::StackSave:
      copy(result(call), code().target().stackPointer);
      return true;
    case Intrinsic::StackRestore:
      code().frame.movesStackPointer = true;
      copy(code().target().stackPointer, use(argument(call, 0)));
      return true;
    default:
      return false;
  }
}

FrameObjectId Selector::createFrameObject(FrameArea area, uint64_t size, uint32_t alignment, int64_t offset) {
  return code().frame.objects.add({area, alignment, size, offset});
}

FrameObjectId Selector::frameObjectOf(ValueId value) {
  if (!isStaticAlloca(*function_, value)) {
    return {};
  }
  if (!values_[value].frameObject) {
    const Instruction& alloca = function()[value];
    const uint64_t size =
        function_->layout().allocationSize(alloca.sourceType()) * constants().unsignedValue(operand(value, 0));
    values_[value].frameObject =
        createFrameObject(FrameArea::Local, std::max<uint64_t>(size, 1), static_cast<uint32_t>(alloca.alignment()));
    code().frame.objects[values_[value].frameObject].owner = value;
    if (guardSlot_) {
      code().frame.objects[values_[value].frameObject].rank = value == guardSlot_             ? FrameRank::Guard
                                                              : holdsArray(*function_, value) ? FrameRank::Array
                                                                                              : FrameRank::Plain;
    }
  }
  return values_[value].frameObject;
}

void Selector::refuse(ValueId instruction) const {
  const uint32_t line = function()[instruction].line;
  if (function_->intrinsic(instruction) != Intrinsic::None) {
    const std::string_view name =
        function_->module().name(function_->module().asGlobal(function_->callee(instruction)));
    failUnsupported("this target cannot compile a call to @" + std::string(name), line);
  }
  failInternal("no instruction was selected for '" + std::string(opcodeName(opcode(instruction))) + "'", line);
}

Register Selector::temporary(RegisterClassId registerClass, uint32_t bytes) {
  return code().createRegister({.registerClass = registerClass, .bytes = static_cast<uint8_t>(bytes)});
}

Register Selector::temporary(TypeId type) {
  const TypeFacts& facts = factsOf(type);
  return temporary(facts.registerClass, facts.registerBytes);
}

MachineInstruction& Selector::emit(uint16_t opcode, uint32_t size, std::span<const Operand> operands) {
  sequence_.push_back(code().make(opcode, size, operands, current_));
  return sequence_.back();
}

void Selector::copy(Register to, Register from) {
  // A physical register holds any virtual one of its class, even one that is wider than the class's usual size.
  const auto bytes = [&](Register name, Register other) {
    if (!isPhysical(name)) {
      return code()[name].bytes;
    }
    const bool isFilled = !isPhysical(other) && code().classOf(other) == code().classOf(name);
    return isFilled ? code()[other].bytes : code().target().classes[code().classOf(name)].bytes;
  };
  emit(kCopy, std::min(bytes(to, from), bytes(from, to)), {to, from});
}

Operand Selector::edge(uint32_t successor) const {
  return Operand::block(graph_->successors(block_)[successor],
                        frequency_->ofEdge(graph_->firstEdge(block_) + successor));
}

void Selector::appendJumpTable(ValueId instruction, Operands& operands) const {
  // The first case is also the default, which is never taken.
  for (uint32_t index = 0; index < function_->caseCount(instruction); ++index) {
    operands.push_back(edge(index + 1));
  }
}

void Selector::appendEdges(Operands& operands) const {
  for (uint32_t index = 0; index < graph_->successors(block_).size(); ++index) {
    operands.push_back(edge(index));
  }
}

FrameObjectId Selector::variadicSaveArea(uint32_t size, uint32_t alignment) {
  if (!variadicSaveArea_) {
    variadicSaveArea_ = createFrameObject(FrameArea::Local, size, alignment);
  }
  return variadicSaveArea_;
}

void Selector::storeFrameAddress(FrameObjectId object, int32_t offset, Operand destination) {
  const Register address = word();
  takeAddress(address, Operand::frame(object, offset).at());
  store(address, destination, code().target().wordBytes);
}

}  // namespace passlens
