#include "core/legalize/rewriter.h"

#include <algorithm>

#include "core/legalize/lowering.h"
#include "core/legalize/pair_operations.h"
#include "core/text/print/printer.h"
#include "core/text/read/parser.h"
#include "runtime_sources.h"

namespace passlens::legalize {
namespace {

constexpr uint32_t kMostNewValues = 2'000'000;
constexpr std::string_view kRuntimePrefix = "__passlens_";

bool isRemovable(const Function& function, ValueId value) {
  const Opcode opcode = function.opcode(value);
  if (opcode == Opcode::Call) {
    return intrinsicInfo(function.intrinsic(value)).effect == IntrinsicEffect::None ||
           function.intrinsic(value) == Intrinsic::LoadWhere;
  }
  return isPure(opcode) || opcode == Opcode::Phi || (opcode == Opcode::Load && function[value].isSimpleAccess());
}

bool hasRuntimeHelper(std::string_view name) {
  return std::any_of(kRuntimeSources.begin(), kRuntimeSources.end(),
                     [&](const auto& source) { return source.name == name; });
}

// Each helper has a file of its own name. One that it calls is added when the caller is legalized.
void addRuntimeHelper(Module& module, std::string_view name) {
  const GlobalId known = module.findGlobal(name);
  if (known && module.body(known) != nullptr) {
    return;
  }
  for (const auto& source : kRuntimeSources) {
    if (source.name == name.substr(kRuntimePrefix.size())) {
      parseIntoModule(module, source.text);
      module.globals[module.findGlobal(name)].linkage = Linkage::Internal;
      module.globals[module.findGlobal(name)].dsoLocal = true;
    }
  }
}

}  // namespace

void addRuntimeCallee(Function& function, ValueId call) {
  const GlobalId callee = function.calledFunction(call);
  if (callee && function.module().name(callee).starts_with(kRuntimePrefix)) {
    addRuntimeHelper(function.module(), std::string(function.module().name(callee)));
  }
}

Rewriter::Rewriter(Function& subject, const MachineDescription& description, PassContext& passContext)
    : function(subject),
      types(subject.types()),
      constants(subject.constants()),
      machine(description),
      context(passContext),
      wordBits(machine.wordBits),
      word(wordBits == 64 ? kI64 : kI32),
      firstNew(subject.valueLimit()),
      builder(subject) {
  actions_.assign(64);
}

TypeAction Rewriter::classify(TypeId type) {
  TypeAction action = TypeAction::Legal;
  if (types.isInteger(type) && type != kI32 && type != word) {
    action = types.bits(type) % wordBits == 0 ? TypeAction::ExpandInteger : TypeAction::PromoteInteger;
  } else if (TypeStore::isFloat(type) && (machine.legalFloats & typeBit(type)) == 0) {
    action = type == kPpcFp128        ? TypeAction::ExpandFloat
             : types.bits(type) == 16 ? TypeAction::PromoteFloat
                                      : TypeAction::SoftenFloat;
  } else if (types.isAggregate(type)) {
    action = TypeAction::SplitAggregate;
  } else if (isInRegisters(type)) {
    const uint64_t bits = function.layout().sizeInBits(type);
    action = machine.isLegalFloatOrVector(types, type) ? TypeAction::Legal
             : bits > machine.vectorBits               ? TypeAction::SplitVector
                                                       : TypeAction::WidenVector;
  } else if (types.isVector(type)) {
    const bool promotes = types.lanes(type) > 1 && types.isInteger(types.element(type)) && containerOf(type);
    action = promotes ? TypeAction::PromoteInteger : TypeAction::ScalarizeVector;
  }
  return actions_.grownTo(type) = action;
}

TypeId Rewriter::containerOf(TypeId type) {
  uint32_t bits = types.bits(types.scalar(type));
  if (!types.isVector(type)) {
    return bits <= 32 ? kI32 : types.integer(static_cast<uint32_t>(alignUp(bits, wordBits)));
  }
  if (bits == 1) {
    bits = std::clamp(kNarrowVectorBits / types.lanes(type), 1U, 32U);
  }
  for (const TypeId element : {kI8, kI16, kI32, kI64}) {
    if (types.bits(element) >= bits && isLegalElement(element)) {
      return types.withElement(type, element);
    }
  }
  return {};
}

Value Rewriter::addCompound(TypeId type, PieceList pieces, Upper upper) {
  if (function.valueLimit() - firstNew > kMostNewValues || pieces_.size() > kMostNewValues * 16) {
    refuse("making this function's types legal takes more than " + std::to_string(kMostNewValues) + " instructions");
  }
  compounds_.push_back({type, pieces, upper, {}});
  return wrap(ValueId(static_cast<uint32_t>(compounds_.size() - 1) | (3U << kValueKindShift)));
}

Value Rewriter::makeCompound(TypeId type, std::span<const Value> pieces, Upper upper) {
  for (const Value piece : pieces) {
    pieces_.push(piece.id());
  }
  return addCompound(type, pieces_.close(static_cast<uint32_t>(pieces.size())), upper);
}

Value Rewriter::withPiece(Value value, uint32_t index, Value piece) {
  return addCompound(value.type(), pieces_.replaced(compound(value).pieces, index, piece.id()), Upper::Garbage);
}

Values Rewriter::pieces(Value value) {
  Values result;
  for (uint32_t index = 0; index < compound(value).pieces.count; ++index) {
    result.push_back(piece(value, index));
  }
  return result;
}

void Rewriter::record(ValueId original, Value replacement) {
  PASSLENS_CHECK(!isReplaced(original) && replacement.type() == function.type(original));
  replacements_.grownTo(original) = replacement.id();
}

void Rewriter::retire(ValueId original, Value replacement) {
  if (replacement) {
    record(original, replacement);
    if (isLegal(replacement.type())) {
      function.replaceAllUses(original, replacement.id());
    }
  }
  retired_.push_back(original);
}

bool Rewriter::sweep() {
  std::vector<ValueId> suspects;
  const auto suspectOperands = [&](ValueId instruction) {
    for (const ValueId operand : function.operands(instruction)) {
      if (isLocal(operand)) {
        suspects.push_back(operand);
      }
    }
  };
  for (const ValueId instruction : retired_) {
    suspectOperands(instruction);
    function.truncateOperands(instruction, 0);
  }
  for (const ValueId instruction : retired_) {
    PASSLENS_CHECK(!function.hasUses(instruction));
    function.erase(instruction);
  }
  for (uint32_t index = firstNew; index < function.valueLimit(); ++index) {
    suspects.emplace_back(index);
  }
  while (!suspects.empty()) {
    const ValueId value = suspects.back();
    suspects.pop_back();
    if (!function.hasUses(value) && isRemovable(function, value)) {
      suspectOperands(value);
      function.erase(value);
    }
  }
  return !retired_.empty() || function.valueLimit() > firstNew;
}

// Within a block the walk only moves forward, so whatever was made there earlier dominates the position.
Value Rewriter::emit(const Instruction& header, std::span<const Value> operands) {
  SmallVector<ValueId> ids;
  const BlockId block = builder.position().block;
  uint64_t hash =
      mixHash(pairKey(block.index, header.type.index), pairKey(header.variant, static_cast<uint8_t>(header.opcode)));
  for (const Value operand : operands) {
    PASSLENS_CHECK(!operand.isCompound());
    ids.push_back(operand.id());
    hash = mixHash(hash, operand.id().index);
  }
  const auto make = [&] {
    if (header.opcode == Opcode::Call) {
      return builder.intrinsic(static_cast<Intrinsic>(header.variant), header.type, ids).index;
    }
    return builder.emit(header, ids).index;
  };
  const bool isCall = header.opcode == Opcode::Call;
  const auto matches = [&](uint32_t entry) {
    const Instruction& other = function[ValueId(entry)];
    bool isSame = other.opcode == header.opcode && other.block == block && other.type == header.type &&
                  other.variant == header.variant && (isCall || other.detail == header.detail) &&
                  !isReplaced(ValueId(entry));
    for (uint32_t index = 0; isSame && index < ids.size(); ++index) {
      isSame = function.operand(ValueId(entry), isCall ? index + 1 : index) == ids[index];
    }
    return isSame;
  };
  const bool isShared =
      isPure(header.opcode) || (isCall && types.isVector(header.type) &&
                                intrinsicInfo(static_cast<Intrinsic>(header.variant)).effect == IntrinsicEffect::None);
  return wrap(ValueId(isShared ? shared_.intern(mixHash(hash, header.detail), matches, make) : make()));
}

// The extension of a load or a comparison stands right after it, where selection can fold the two.
Value Rewriter::extendNarrow(Value narrow, TypeId type, bool isSigned) {
  const Opcode extension = isSigned ? Opcode::SExt : Opcode::ZExt;
  const Opcode source = function.opcode(narrow.id());
  if (source != Opcode::Load && !isComparison(function, narrow.id()) && source != Opcode::ExtractElement) {
    return emit(extension, type, {narrow});
  }
  ValueId& known = extensions_[pairKey(narrow.id().index, (type.index * 2) + (isSigned ? 1 : 0))];
  if (!known) {
    Builder after = builder;
    after.setPosition(function.after(narrow.id()));
    known = after.cast(extension, narrow.id(), type);
  }
  return wrap(known);
}

Value Rewriter::loadHalf(Value whole, uint32_t index) {
  ValueId& known = loadedHalves_[pairKey(whole.id().index, index)];
  if (!known) {
    Builder there(function, whole.id());
    const uint32_t bytes = index * kNarrowVectorBits / 8;
    const ValueId address = there.offsetPointer(whole.operand(0).id(), bytes);
    known =
        there.load(registerOf(whole.element()), address, alignmentAtOffset(function[whole.id()].alignment(), bytes));
  }
  return wrap(known);
}

Value Rewriter::offset(Value pointer, Term bytes) {
  const Value index = bytes.value ? bytes.value : integer(word, bytes.number);
  if (index.isZero()) {
    return pointer;
  }
  return emit({.opcode = Opcode::GetElementPtr, .type = pointer.type(), .detail = kI8.index}, Values{pointer, index});
}

Value Rewriter::stackSlot(uint64_t bytes) {
  Builder entry = builder;
  entry.setPosition(function.atStart(function.entry()));
  return wrap(entry.stackSlot(types.array(kI8, bytes), wordBits / 4));
}

Value Rewriter::scratchSlot(uint64_t bytes) {
  ValueId& slot = scratchSlots_[bytes];
  if (!slot) {
    slot = stackSlot(bytes).id();
  }
  return wrap(slot);
}

Value Rewriter::offer(const Node& node) {
  const uint32_t limit = function.valueLimit();
  const Value made = emit(node);
  if (made.id().index >= limit && !isSelectable(made.id())) {
    function.erase(made.id());
    return {};
  }
  const bool givesMask = node.isComparison() && made.isVector();
  return givesMask ? emit(Opcode::SExt, node[0].integerType(node[0].bits()), {made}) : split(made);
}

Value Rewriter::callHelperFor(const Node& node) {
  const Helper helper = findHelper({node.opcode, node.type, node[0].type(), node.variant});
  if (!helper) {
    return {};
  }
  const Value result =
      callHelper(helper.name, node.isComparison() ? kI32 : node.type, node.operands, helper.callingConvention);
  return node.isComparison() ? result.compare(helper.answer, 0) : result;
}

Value Rewriter::callHelper(std::string_view name, TypeId result, const Values& arguments, uint32_t convention) {
  if (!machine.library.hasCLibrary && !name.starts_with(kRuntimePrefix)) {
    return callRuntimeInstead(name, result, arguments);
  }
  Module& module = function.module();
  SmallVector<TypeId> parameters;
  SmallVector<ValueId> operands{ValueId()};
  for (const Value argument : arguments) {
    parameters.push_back(argument.type());
    operands.push_back(join(argument).id());
  }
  if (name.starts_with(kRuntimePrefix)) {
    addRuntimeHelper(module, name);
  }
  const CallInfo info{.functionType = types.function(result, parameters),
                      .callingConvention = convention,
                      .argumentCount = arguments.size()};
  const bool isNew = !module.findGlobal(name);
  Global& callee = module.globals[module.declareFunction(name, info.functionType)];
  if (isNew) {
    callee.callingConvention = info.callingConvention;
  }
  operands[0] = callee.address;
  const Value call =
      wrap(builder.emit({.opcode = Opcode::Call, .type = result, .detail = module.internCallInfo(info)}, operands));
  // Without an address it cannot reach the frame. Under `tailcc` the mark would be a demand.
  const bool mayJump =
      machine.library.hasCLibrary && function.global().callingConvention != kTailConvention &&
      std::none_of(parameters.begin(), parameters.end(), [&](TypeId type) { return types.isPointer(type); });
  function[call.id()].flags |= mayJump && context.optLevel > 0 ? kTail : 0;
  return split(call);
}

// The runtime stands in for the C library. Where it has no `float` function, the `double` one serves.
Value Rewriter::callRuntimeInstead(std::string_view name, TypeId result, Values arguments) {
  const bool widens = result == kFloat && !hasRuntimeHelper(name);
  const std::string_view stem = name.substr(0, name.size() - (widens ? 1 : 0));
  if (!hasRuntimeHelper(stem)) {
    refuse("this needs the library function " + std::string(name) + ", which a GPU does not have");
  }
  for (Value& argument : arguments) {
    if (types.isPointer(argument.type())) {
      argument = argument.cast(Opcode::AddressSpaceCast, kPointer);
    } else if (widens && argument.type() == kFloat) {
      argument = argument.convertFloat(kDouble);
    }
  }
  const Value returned = callHelper(std::string(kRuntimePrefix).append(stem), widens ? kDouble : result, arguments);
  return widens ? returned.convertFloat(kFloat) : returned;
}

void Rewriter::refuse(const Node& node) const {
  const std::string name = node.opcode == Opcode::Call ? "llvm." + std::string(intrinsicInfo(node.intrinsic()).name)
                                                       : std::string(opcodeName(node.opcode));
  refuse("this target has no instruction or helper for '" + name + "' on " +
         printType(function.module(), node[0].type()));
}

}  // namespace passlens::legalize
