// The walk: blocks in reverse postorder, so that operands come before their users. A phi's pieces are made when it is
// met and filled at the end. An instruction that is legal already stays as it is, at the cost of one look.
#include "core/legalize/legalizer.h"

#include <algorithm>

#include "core/legalize/lowering.h"
#include "core/legalize/vector_idioms.h"
#include "core/text/print/printer.h"

namespace passlens::legalize {
namespace {

constexpr uint32_t kWidestInteger = 16384;
constexpr uint64_t kMostParts = 65536;
constexpr std::string_view kActionNames[] = {"",
                                             "expand operation",
                                             "promote integer",
                                             "expand integer",
                                             "soften float",
                                             "expand float",
                                             "promote float",
                                             "scalarize vector",
                                             "split vector",
                                             "widen vector",
                                             "split aggregate"};

// Types nest only as deep as the reader allows.
uint64_t countParts(Rewriter& rewriter, TypeId type) {
  if (const uint32_t known = rewriter.partCounts.lookup(type); known != 0) {
    return known;
  }
  const TypeStore& types = rewriter.types;
  uint64_t count = 1;
  if (types.isStruct(type)) {
    for (uint32_t index = 0; index < types.partCount(type) && count <= kMostParts * 2; ++index) {
      count += countParts(rewriter, types.part(type, index));
    }
  } else if (types.isAggregate(type) || types.isVector(type)) {
    count = std::min(types.partCount(type), kMostParts + 1) * countParts(rewriter, types.element(type));
  } else if (types.bits(type) > kWidestInteger) {
    rewriter.refuse("integers wider than " + std::to_string(kWidestInteger) + " bits are not compiled");
  }
  if (count > kMostParts) {
    rewriter.refuse("a value of more than " + std::to_string(kMostParts) + " elements is not compiled");
  }
  return rewriter.partCounts.grownTo(type) = std::max(static_cast<uint32_t>(count), 1U);
}

void startRewriting(Rewriter& rewriter, ValueId instruction) {
  rewriter.builder.placeBefore(instruction);
  rewriter.line = rewriter.function[instruction].line;
  countParts(rewriter, rewriter.function.type(instruction));
  for (const ValueId operand : rewriter.function.operands(instruction)) {
    if (isConstant(operand)) {
      countParts(rewriter, rewriter.constants.type(operand));
    }
  }
}

bool hasLegalOperands(Rewriter& rewriter, ValueId instruction) {
  const Function& function = rewriter.function;
  for (uint32_t index = 0; index < function.operandCount(instruction); ++index) {
    if (!rewriter.isLegal(function.type(function.operand(instruction, index)))) {
      return false;
    }
  }
  return true;
}

bool isLegalAlready(Rewriter& rewriter, ValueId instruction) {
  const Function& function = rewriter.function;
  const Opcode opcode = function.opcode(instruction);
  const TypeId type = function.type(instruction);
  if (opcode == Opcode::Jump) {
    return true;
  }
  if (opcode == Opcode::Phi || opcode == Opcode::Load) {
    return (rewriter.isLegal(type) || (opcode == Opcode::Load && (type == kI8 || type == kI16))) &&
           function[instruction].ordering == Ordering::NotAtomic &&
           (opcode == Opcode::Phi || rewriter.isAligned(type, function[instruction].alignment()));
  }
  if (function.operandCount(instruction) == 0) {
    return rewriter.isLegal(type);
  }
  const ValueId first = function.operand(instruction, 0);
  const TypeId source = function.type(first);
  const bool isScalar = !rewriter.types.isVector(source);
  const auto isGlue = [&] { return isLocal(first) && !rewriter.isReplaced(first); };
  const auto isTaken = [&] { return rewriter.isSelectable(instruction); };
  if (rewriter.isPredicate(type) && (opcode == Opcode::And || opcode == Opcode::Or || opcode == Opcode::Select)) {
    const auto operands = function.copyOperands(instruction);
    return std::all_of(operands.begin(), operands.end(),
                       [&](ValueId operand) { return isLocal(operand) && !rewriter.isReplaced(operand); });
  }
  switch (opcode) {
    case Opcode::Branch:
      return !rewriter.isReplaced(first);
    case Opcode::ICmp:
    case Opcode::FCmp:
      return isScalar && rewriter.isLegal(source) && (opcode == Opcode::ICmp || isTaken());
    case Opcode::Select:
      return isScalar && isGlue() && rewriter.isLegal(type) &&
             (rewriter.types.isInteger(type) || type == kPointer || isTaken());
    case Opcode::ZExt:
    case Opcode::SExt:
      return isScalar && rewriter.isLegal(type) && isGlue() &&
             (source == kI32 ||
              (function.hasOneUse(first) && function.blockOf(first) == function.blockOf(instruction)));
    case Opcode::Store:
      return function[instruction].ordering == Ordering::NotAtomic &&
             rewriter.isAligned(source, function[instruction].alignment()) &&
             (rewriter.isLegal(source) || ((source == kI8 || source == kI16) && !rewriter.isReplaced(first)));
    case Opcode::PtrToInt:
      return type == rewriter.word;
    case Opcode::IntToPtr:
      return source == rewriter.word;
    case Opcode::PtrToAddr:
    case Opcode::ExtractElement:
    case Opcode::InsertElement:
    case Opcode::CompareExchange:
    case Opcode::AtomicUpdate:
      return false;
    default:
      break;
  }
  if (!isLeftToSelection(function.intrinsic(instruction)) || !rewriter.isLegal(type) ||
      !hasLegalOperands(rewriter, instruction)) {
    return false;
  }
  if (isDivision(opcode) && isConstant(function.operand(instruction, 1))) {
    return false;
  }
  const bool isAsked = (isIntegerBinary(opcode) && !isBitwise(opcode) && (isDivision(opcode) || !isScalar)) ||
                       isFloatArithmetic(opcode) || isFloatCast(opcode) || opcode == Opcode::ShuffleVector ||
                       (opcode == Opcode::Trunc && !isScalar);
  return !isAsked || isTaken();
}

// The instruction keeps its types: its operands are joined before it, and its result is split after it.
void keepAtBoundary(Rewriter& rewriter, ValueId instruction) {
  Function& function = rewriter.function;
  const Opcode opcode = function.opcode(instruction);
  for (uint32_t index = 0; opcode != Opcode::LandingPad && index < function.operandCount(instruction); ++index) {
    const ValueId operand = function.operand(instruction, index);
    if (!rewriter.isLegal(function.type(operand))) {
      const Value value = rewriter.current(operand);
      function.setOperand(instruction, index, (opcode == Opcode::Branch ? conditionOf(value) : join(value)).id());
    }
  }
  if (rewriter.isLegal(function.type(instruction)) || rewriter.isNarrow(function.type(instruction))) {
    return;
  }
  rewriter.builder.setPosition(isTerminator(opcode) ? function.firstInsertionPoint(function.successor(instruction, 0))
                                                    : function.after(instruction));
  rewriter.record(instruction, split(rewriter.wrap(instruction)));
}

Value replacePart(Value aggregate, Value part, std::span<const uint32_t> indices) {
  if (indices.empty()) {
    return part;
  }
  Rewriter& rewriter = aggregate.rewriter();
  const Value whole = aggregate.isCompound() ? aggregate : rewriter.makeCompound(aggregate.type(), partsOf(aggregate));
  return rewriter.withPiece(whole, indices[0],
                            replacePart(rewriter.piece(whole, indices[0]), part, indices.subspan(1)));
}

Value rewrite(Rewriter& rewriter, ValueId instruction) {
  const Instruction header = rewriter.function[instruction];
  Node node{header.opcode, header.type, {}, header.variant, header.flags};
  const bool isIntrinsic = isCall(header.opcode);
  const uint32_t end = isIntrinsic ? rewriter.function.callArgumentCount(instruction) + 1 : header.operandCount;
  for (uint32_t index = isIntrinsic ? 1 : 0; index < end; ++index) {
    node.operands.push_back(rewriter.current(rewriter.function.operand(instruction, index)));
  }
  if (header.ordering != Ordering::NotAtomic) {
    return lowerAtomic(node, instruction);
  }
  switch (header.opcode) {
    case Opcode::Load:
      return load(header.type, {node[0], header.alignment(), header.flags & kVolatile});
    case Opcode::Store:
      store(node[0], {node[1], header.alignment(), header.flags & kVolatile});
      return {};
    case Opcode::ExtractValue: {
      Value part = node[0];
      for (const uint32_t index : rewriter.function.module().indices(header.detail)) {
        part =
            part.isConstant() ? rewriter.wrap(rewriter.constants.part(part.id(), index)) : rewriter.piece(part, index);
      }
      return part;
    }
    case Opcode::InsertValue:
      return replacePart(node[0], node[1], rewriter.function.module().indices(header.detail));
    default:
      return isIntrinsic && !isArithmeticIntrinsic(node.intrinsic()) && !isOwnIntrinsic(node.intrinsic())
                 ? lowerMemoryIntrinsic(node, instruction)
                 : lower(node);
  }
}

// Lanes would be put into registers by each user, which may be in a loop.
Value settleInRegisters(Rewriter& rewriter, ValueId instruction, Value value) {
  if (!value || !value.isVector()) {
    return value;
  }
  const bool isPromoted = value.isCompound() && rewriter.actionOf(value.type()) == TypeAction::PromoteInteger;
  const Value held = isPromoted ? rewriter.piece(value, 0) : value;
  if (!isHeldAsLanes(held) || !rewriter.isInRegisters(held.type())) {
    return value;
  }
  const Function& function = rewriter.function;
  for (const ValueId user : function.users(instruction)) {
    if (function.blockOf(user) != function.blockOf(instruction) && function.opcode(user) != Opcode::InsertElement) {
      const Value settled = fromRegisters(held.type(), registersOf(held));
      return isPromoted ? narrow(value.type(), settled, rewriter.compound(value).upper) : settled;
    }
  }
  return value;
}

// One instruction's rewriting. What it made is named only at the end, since the sweep removes what nothing uses.
struct Action {
  uint32_t line;
  std::string subject;
  ValueId instruction;
  bool isKept;
  uint32_t firstMade;
  uint32_t endOfMade;
};

std::string spellOperation(const Function& function, ValueId value, TypeId type) {
  const Intrinsic intrinsic = function.intrinsic(value);
  const std::string name(isModelled(intrinsic) ? intrinsicInfo(intrinsic).name : opcodeName(function.opcode(value)));
  return type == kVoid ? name : name + " " + printType(function.module(), type);
}

// The first new value is `firstMade`.
Action recordAction(Rewriter& rewriter, ValueId instruction, uint32_t firstMade) {
  const Function& function = rewriter.function;
  TypeId type = function.type(instruction);
  for (const ValueId operand : function.operands(instruction)) {
    type = (rewriter.isLegal(type) || type == kI1) && !rewriter.isLegal(function.type(operand)) ? function.type(operand)
                                                                                                : type;
  }
  // Whether an intrinsic is legal shows only once it is rewritten, as itself.
  const bool isKept = function.valueLimit() == firstMade + 1 && rewriter.isLegal(type) &&
                      isModelled(function.intrinsic(instruction)) &&
                      function.intrinsic(ValueId(firstMade)) == function.intrinsic(instruction);
  std::string subject(isKept ? "keep" : kActionNames[static_cast<uint8_t>(rewriter.actionOf(type))]);
  subject += ": " + spellOperation(function, instruction, type);
  if (function[instruction].name) {
    subject.append(" %").append(function.module().strings[function[instruction].name]);
  }
  return {function[instruction].line, std::move(subject), instruction, isKept, firstMade, function.valueLimit()};
}

std::string describeAction(const Function& function, const Action& action) {
  constexpr uint32_t kMostNamed = 8;
  if (action.isKept) {
    return action.subject + " is legal on this target";
  }
  std::string made;
  uint32_t count = 0;
  for (ValueId value(action.firstMade); value.index < action.endOfMade; ++value.index) {
    if (function.isInstruction(value) && ++count <= kMostNamed) {
      made += (count == 1 ? "" : ", ") + spellOperation(function, value, function.type(value));
    }
  }
  if (count == 0) {
    return action.subject + " needs no new instruction";
  }
  return action.subject + (function.isInstruction(action.instruction) ? " stays, and gains " : " becomes ") + made +
         (count > kMostNamed ? " and " + std::to_string(count - kMostNamed) + " more" : "");
}

// Logs the pieces that now stand for the instruction. Derivations of instructions from themselves then mark what the
// action made, and its end, which ties its remark to it.
void traceAction(Rewriter& rewriter, ValueId instruction, uint32_t firstMade) {
  const Function& function = rewriter.function;
  const uint32_t serial = function[instruction].serial;
  // Into a long value, an insertion stands for its own part alone, or a chain of them would log the square of its
  // length.
  constexpr uint32_t kMostLogged = 16;
  const Opcode opcode = function.opcode(instruction);
  const bool isLongInsertion = (opcode == Opcode::InsertValue || opcode == Opcode::InsertElement) &&
                               rewriter.partCounts.lookup(function.type(instruction)) > kMostLogged;
  std::vector<Value> pending{rewriter.current(isLongInsertion ? function.operand(instruction, 1) : instruction)};
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (value.isCompound()) {
      for (const Value piece : rewriter.pieces(value)) {
        pending.push_back(piece);
      }
    } else if (isLocal(value.id()) && value.id() != instruction) {
      function.noteDerivation(DerivationKind::Merged, serial, function[value.id()].serial);
    }
  }
  for (ValueId made(firstMade); made.index < function.valueLimit(); ++made.index) {
    function.noteDerivation(DerivationKind::Cloned, function[made].serial, function[made].serial);
  }
  function.noteDerivation(DerivationKind::Rewritten, serial, serial);
}

// Appends the new phis to `leaves`, in the order in which `fillPhis` meets them.
Value makePhis(Rewriter& rewriter, TypeId type, std::vector<ValueId>& leaves) {
  if (rewriter.isLegal(type) || rewriter.isPredicate(type)) {
    leaves.push_back(rewriter.builder.emit({.opcode = Opcode::Phi, .type = type}, {}));
    return rewriter.wrap(leaves.back());
  }
  Values parts = partsOf(rewriter.zero(type));
  for (Value& part : parts) {
    part = makePhis(rewriter, part.type(), leaves);
  }
  return fromParts(rewriter, type, parts);
}

void fillPhis(Value incoming, BlockId predecessor, const ValueId*& leaf) {
  Rewriter& rewriter = incoming.rewriter();
  if (rewriter.isLegal(incoming.type()) || rewriter.isPredicate(incoming.type())) {
    rewriter.function.addIncoming(*leaf++, conditionOf(incoming).id(), predecessor);
    return;
  }
  for (const Value part : partsOf(incoming)) {
    fillPhis(part, predecessor, leaf);
  }
}

// A narrow phi keeps its upper bits as its users want them, so that a value which has them so needs no extension.
Upper wantedUpper(const Function& function, ValueId phi) {
  for (const ValueId user : function.users(phi)) {
    const Opcode opcode = function.opcode(user);
    const Intrinsic intrinsic = function.intrinsic(user);
    if (opcode == Opcode::SExt || (opcode == Opcode::ICmp && isSigned(function[user].predicate())) ||
        intrinsic == Intrinsic::SMax || intrinsic == Intrinsic::SMin) {
      return Upper::Sign;
    }
    if (opcode == Opcode::ZExt || opcode == Opcode::ICmp || opcode == Opcode::LShr || intrinsic == Intrinsic::UMax ||
        intrinsic == Intrinsic::UMin) {
      return Upper::Zeros;
    }
  }
  return Upper::Garbage;
}

class Walk {
 public:
  explicit Walk(Rewriter& rewriter) : rewriter_(rewriter), function_(rewriter.function) {}

  void run() {
    const uint32_t limit = function_.valueLimit();
    splitArguments();
    for (const BlockId block : rewriter_.context.graph().reversePostorder()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (instruction.index < limit) {
          visit(instruction);
        }
      }
    }
    for (const auto& [phi, firstLeaf] : phis_) {
      for (uint32_t index = 0; index < function_.incomingCount(phi); ++index) {
        const BlockId predecessor = function_.incomingBlock(phi, index);
        const ValueId* leaf = leaves_.data() + firstLeaf;
        rewriter_.builder.placeBefore(function_.terminator(predecessor));
        rewriter_.builder.setOrigin(phi);
        const Value incoming = rewriter_.current(function_.incomingValue(phi, index));
        if (rewriter_.isPredicate(incoming.type())) {
          function_.setIncomingValue(phi, index, conditionOf(incoming).id());
          continue;
        }
        const bool isNarrow = rewriter_.isNarrow(incoming.type());
        fillPhis(isNarrow ? widen(incoming, rewriter_.compound(rewriter_.current(phi)).upper) : incoming, predecessor,
                 leaf);
      }
    }
  }

  // After the sweep.
  void remarkOnActions() {
    for (const Action& action : actions_) {
      rewriter_.context.remarks().applied(action.line, [&] { return describeAction(function_, action); });
    }
  }

 private:
  void splitArguments() {
    rewriter_.line = function_.global().line;
    rewriter_.builder = Builder(function_);
    rewriter_.builder.setPosition(function_.atStart(function_.entry()));
    for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
      const ValueId argument = Function::argument(index);
      if (!rewriter_.isLegal(function_.type(argument)) && !rewriter_.isNarrow(function_.type(argument))) {
        countParts(rewriter_, function_.type(argument));
        rewriter_.builder.setOrigin(argument);
        rewriter_.record(argument, split(rewriter_.wrap(argument)));
      }
    }
  }

  void visit(ValueId instruction) {
    const uint32_t firstMade = function_.valueLimit();
    if (function_.opcode(instruction) == Opcode::Phi && rewriter_.isPredicate(function_.type(instruction))) {
      phis_.emplace_back(instruction, leaves_.size());
    } else if (function_.opcode(instruction) == Opcode::Phi && !rewriter_.isLegal(function_.type(instruction))) {
      startRewriting(rewriter_, instruction);
      phis_.emplace_back(instruction, leaves_.size());
      const Value pieces = makePhis(rewriter_, function_.type(instruction), leaves_);
      if (rewriter_.isNarrow(pieces.type()) && pieces.type() != kI1) {
        rewriter_.compound(pieces).upper = wantedUpper(function_, instruction);
      }
      rewriter_.retire(instruction, pieces);
    } else {
      legalizeInstruction(rewriter_, instruction);
    }
    const bool isRemarked = rewriter_.context.remarks().enabled;
    const bool isTraced = function_.provenance != nullptr;
    if ((isRemarked || isTraced) && (function_.valueLimit() > firstMade || rewriter_.isReplaced(instruction))) {
      if (isRemarked) {
        actions_.push_back(recordAction(rewriter_, instruction, firstMade));
      }
      if (isTraced) {
        traceAction(rewriter_, instruction, firstMade);
      }
    }
  }

  Rewriter& rewriter_;
  Function& function_;
  std::vector<std::pair<ValueId, size_t>> phis_;
  std::vector<ValueId> leaves_;
  std::vector<Action> actions_;
};

}  // namespace

bool isLeftToSelection(Intrinsic intrinsic) {
  using enum IntrinsicFamily;
  return isOfFamily(intrinsic, Opaque, System, CpuHint, PairSum, PairComparison);
}

void legalizeInstruction(Rewriter& rewriter, ValueId instruction) {
  Function& function = rewriter.function;
  const Opcode opcode = function.opcode(instruction);
  if (opcode == Opcode::Call && function[instruction].line == 0) {
    addRuntimeCallee(function, instruction);
  }
  if (isLegalAlready(rewriter, instruction)) {
    return;
  }
  startRewriting(rewriter, instruction);
  const bool isAtomic = function[instruction].ordering != Ordering::NotAtomic;
  const bool isComputed = isPure(opcode) || opcode == Opcode::Load || opcode == Opcode::Store ||
                          (opcode == Opcode::Call && !isLeftToSelection(function.intrinsic(instruction)));
  if (isAtomic ? isNativeAtomic(rewriter, instruction) : !isComputed) {
    keepAtBoundary(rewriter, instruction);
  } else {
    rewriter.retire(instruction, settleInRegisters(rewriter, instruction, rewrite(rewriter, instruction)));
  }
}

}  // namespace passlens::legalize

namespace passlens {

bool legalizeFunction(Function& function, const MachineDescription& machine, PassContext& context) {
  const bool ordersVectors = context.optLevel > 0 && machine.legalVectorElements != 0 && legalize::hasVectors(function);
  legalize::Rewriter rewriter(function, machine, context);
  legalize::expandAtomicUpdates(rewriter);
  legalize::Walk walk(rewriter);
  walk.run();
  const bool changed = rewriter.sweep();
  const bool reorders = ordersVectors && legalize::orderVectorInstructions(function);
  walk.remarkOnActions();
  if (context.verifyEach) {
    legalize::checkLegalIr(rewriter);
  }
  return changed || reorders;
}

}  // namespace passlens
