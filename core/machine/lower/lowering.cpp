#include "core/machine/lower/lowering.h"

#include <algorithm>

#include "core/ir/builder.h"
#include "core/ir/effects.h"
#include "core/legalize/legal_ir.h"
#include "core/transform/constant_intrinsics.h"

namespace passlens {

namespace {

class Lowering {
 public:
  Lowering(Function& function, const Target& target, const CodeRules& rules, PassContext& context)
      : function_(function),
        module_(function.module()),
        constants_(function.constants()),
        types_(function.types()),
        target_(target),
        rules_(rules),
        context_(context),
        builder_(function),
        word_(module_.pointerSizedInteger()) {}

  void run() {
    for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
      refuseUnsupported(function_, Function::argument(index), target_);
    }
    removeUnreachableBlocks();
    lowerWholeFunction();
    std::vector<ValueId> switches;
    for (const BlockId block : function_.blocks()) {
      const ValueId terminator = function_.terminator(block);
      if (function_.opcode(terminator) == Opcode::Switch) {
        switches.push_back(terminator);
      } else if (function_.opcode(terminator) == Opcode::Invoke) {
        lowerInvoke(terminator);
      }
    }
    // What expanding a constant adds may itself need lowering, and has a higher id.
    for (ValueId instruction(function_.argumentCount()); instruction.index < function_.valueLimit();
         ++instruction.index) {
      if (function_.isInstruction(instruction)) {
        lower(instruction);
      }
    }
    if (hasInlineCopies_) {
      expandLongInlineCopies(function_, context_);
    }
    for (const ValueId instruction : switches) {
      lowerSwitch(function_, instruction, word_);
    }
    removeUnreachableBlocks();
  }

 private:
  void removeUnreachableBlocks();
  void lowerWholeFunction();
  void alignByValueArgument(ValueId argument);
  void lowerInvoke(ValueId invoke);
  bool lowerOldIntrinsic(ValueId call);
  void lower(ValueId instruction);
  bool needsCode(ValueId constant) const;
  ValueId expand(ValueId constant);
  void expandOperands(ValueId instruction);
  ValueId broadcast(ValueId value, TypeId shape);
  ValueId toIndex(ValueId index, TypeId shape);
  void lowerAddress(ValueId instruction);
  void lowerAlloca(ValueId instruction);
  void lowerCall(ValueId call);
  void lowerIntrinsic(ValueId call);
  void lowerResume(ValueId instruction);

  Function& function_;
  Module& module_;
  ConstantStore& constants_;
  TypeStore& types_;
  const Target& target_;
  const CodeRules& rules_;
  PassContext& context_;
  Builder builder_;
  TypeId word_;
  bool hasInlineCopies_ = false;
  // Found at the first dynamic alloca.
  uint32_t dynamicAlignment_ = 0;
};

// A block whose address is taken stays, empty, for its label.
void Lowering::removeUnreachableBlocks() {
  const FlowGraph& graph = context_.graph();
  if (graph.reversePostorder().size() == function_.blockCount()) {
    return;
  }
  for (const BlockId block : function_.blocks()) {
    if (graph.isReachable(block)) {
      for (const ValueId phi : function_.phis(block)) {
        for (uint32_t index = function_.incomingCount(phi); index-- > 0;) {
          if (!graph.isReachable(function_.incomingBlock(phi, index))) {
            function_.removeIncoming(phi, index);
          }
        }
      }
    } else if (!function_[block].addressTaken) {
      function_.eraseBlock(block);
    } else {
      builder_.setOrigin(function_.terminator(block));
      for (const ValueId instruction : function_.instructions(block)) {
        function_.replaceAndErase(instruction, constants_.poison(function_.type(instruction)));
      }
      builder_.setPosition(Function::atEnd(block));
      builder_.unreachable();
    }
  }
}

// Each of these walks the function, and few functions need any.
void Lowering::lowerWholeFunction() {
  bool asksQuestions = false;
  bool hasLists = false;
  bool hasMarkers = false;
  for (ValueId value(function_.argumentCount()); value.index < function_.valueLimit(); ++value.index) {
    const Intrinsic intrinsic = function_.intrinsic(value);
    asksQuestions |= intrinsic == Intrinsic::IsConstant || intrinsic == Intrinsic::ObjectSize;
    hasLists |=
        intrinsic == Intrinsic::VaStart || intrinsic == Intrinsic::VaCopy || function_.opcode(value) == Opcode::VaArg;
    hasMarkers |= intrinsic == Intrinsic::LifetimeStart;
  }
  if (asksQuestions) {
    answerConstantIntrinsics(function_, context_);
  }
  if (hasLists) {
    fitVariadicLists(function_, target_);
  }
  if (hasMarkers) {
    shareStackSlots(function_, context_);
  }
  for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
    alignByValueArgument(Function::argument(index));
  }
}

// Where the convention aligns it less than it asks, the function works on a copy.
void Lowering::alignByValueArgument(ValueId argument) {
  const AttributeSetId attributes = module_.attributes.ofParameter(function_.global().attributes, argument.index);
  const AttributeEntry* byValue = module_.attributes.find(attributes, Attribute::ByVal);
  const AttributeEntry* alignment = module_.attributes.find(attributes, Attribute::Align);
  if (byValue == nullptr || alignment == nullptr || alignment->number <= target_.mostArgumentAlignment ||
      function_.type(argument) != kPointer) {
    return;
  }
  const TypeId type = byValue->type;
  builder_.placeBefore(function_[function_.entry()].first);
  builder_.setOrigin(argument);
  const ValueId copy = builder_.stackSlot(type, alignment->number);
  function_.replaceAllUses(argument, copy);
  builder_.intrinsic(
      Intrinsic::Memcpy, kVoid,
      {copy, argument, constants_.integer(word_, module_.layout.allocationSize(type)), constants_.boolean(false)});
}

// Neither an intrinsic nor the assembly that we take can unwind, so it becomes a plain call.
void Lowering::lowerInvoke(ValueId invoke) {
  const BlockId unwind = function_.successor(invoke, 1);
  refuseUnsupported(function_, function_.firstNonPhi(unwind), target_);
  isolateInvokeEdges(function_, invoke);
  if (function_.intrinsic(invoke) == Intrinsic::None &&
      !constants_.is(function_.callee(invoke), ConstantKind::InlineAssembly)) {
    return;
  }
  builder_.placeBefore(invoke);
  Instruction header = function_[invoke];
  header.opcode = Opcode::Call;
  const auto operands = function_.copyOperands(invoke);
  const ValueId call = builder_.emit(header, std::span(operands).first(operands.size() - 2));
  builder_.jump(function_.successor(invoke, 0));
  function_.replaceAndErase(invoke, call);
}

// Intrinsics of older LLVMs that plain instructions have replaced.
bool Lowering::lowerOldIntrinsic(ValueId call) {
  if (function_.intrinsic(call) != Intrinsic::Unknown || function_.callArgumentCount(call) != 1) {
    return false;
  }
  const std::string_view name = module_.name(module_.asGlobal(function_.callee(call)));
  const ValueId input = function_.callArgument(call, 0);
  const TypeId from = function_.type(input);
  const TypeId to = function_.type(call);
  const auto isWiderFloat = [&](TypeId type) { return TypeStore::isFloat(type) && types_.bits(type) > 16; };
  builder_.placeBefore(call);
  ValueId result;
  if (name.starts_with("llvm.convert.from.fp16") && from == kI16 && isWiderFloat(to)) {
    result = builder_.cast(Opcode::FpExt, builder_.cast(Opcode::Bitcast, input, kHalf), to);
  } else if (name.starts_with("llvm.convert.to.fp16") && to == kI16 && isWiderFloat(from)) {
    result = builder_.cast(Opcode::Bitcast, builder_.cast(Opcode::FpTrunc, input, kHalf), to);
  } else if (name.starts_with("llvm.ssa.copy") && from == to) {
    result = builder_.unary(Opcode::Freeze, input);
  }
  if (result) {
    function_.replaceAndErase(call, result);
  }
  return static_cast<bool>(result);
}

void Lowering::lower(ValueId instruction) {
  if (lowerOldIntrinsic(instruction)) {
    return;
  }
  refuseUnsupported(function_, instruction, target_);
  expandOperands(instruction);
  builder_.placeBefore(instruction);
  switch (function_.opcode(instruction)) {
    case Opcode::GetElementPtr:
      lowerAddress(instruction);
      break;
    case Opcode::Alloca:
      lowerAlloca(instruction);
      break;
    case Opcode::Call:
    case Opcode::Invoke:
      lowerCall(instruction);
      break;
    case Opcode::Resume:
      lowerResume(instruction);
      break;
    case Opcode::PtrToAddr:
      function_[instruction].opcode = Opcode::PtrToInt;
      break;
    case Opcode::VaArg: {
      const TypeId type = function_.type(instruction);
      const ValueId address = target_.nextVariadicArgument(builder_, function_.operand(instruction, 0), type);
      function_.replaceAndErase(
          instruction, builder_.load(type, address, std::min(module_.layout.alignment(type), target_.wordBytes)));
      break;
    }
    default:
      break;
  }
}

// Constants nest only as deep as the reader allows.
bool Lowering::needsCode(ValueId constant) const {
  switch (constants_.kind(constant)) {
    case ConstantKind::Global: {
      const Global& global = module_.globals[constants_.globalOf(constant)];
      return global.threadLocal != ThreadLocalModel::None ||
             (global.kind == GlobalKind::Alias && !global.isInterposable() &&
              isAbsolute(module_, constants_.globalOf(constant)));
    }
    case ConstantKind::Aggregate:
      return std::any_of(constants_.operands(constant).begin(), constants_.operands(constant).end(), [&](ValueId part) {
        return constants_.kind(part) == ConstantKind::Global || constants_.kind(part) == ConstantKind::BlockAddress ||
               needsCode(part);
      });
    case ConstantKind::Expression:
    case ConstantKind::DsoLocalEquivalent:
    case ConstantKind::NoCfi:
    case ConstantKind::PointerAuthentication:
      return true;
    default:
      return false;
  }
}

// One level of it; the new instructions' operands are expanded in their turn.
ValueId Lowering::expand(ValueId constant) {
  const TypeId type = constants_.type(constant);
  const std::span<const ValueId> operands = constants_.operands(constant);
  switch (constants_.kind(constant)) {
    case ConstantKind::Global: {
      const Global& global = module_.globals[constants_.globalOf(constant)];
      return global.threadLocal != ThreadLocalModel::None
                 ? builder_.intrinsic(Intrinsic::ThreadLocalAddress, type, {constant})
                 : builder_.unary(Opcode::Freeze, global.initializer);
    }
    case ConstantKind::Expression: {
      const CompositeConstant& contents = constants_.contents(constant);
      return builder_.emit(
          {.opcode = contents.opcode, .flags = contents.flags, .type = type, .detail = contents.sourceType.index},
          operands);
    }
    case ConstantKind::Aggregate: {
      ValueId whole = constants_.poison(type);
      for (uint32_t index = 0; index < operands.size(); ++index) {
        whole = types_.isVector(type) ? builder_.insertElement(whole, operands[index], index)
                                      : builder_.insertValue(whole, operands[index], index);
      }
      return whole;
    }
    case ConstantKind::PointerAuthentication:
      failUnsupported("'ptrauth' constants are not compiled", function_[builder_.position().before].line);
    default:
      return operands[0];
  }
}

void Lowering::expandOperands(ValueId instruction) {
  const Opcode opcode = function_.opcode(instruction);
  if (opcode == Opcode::LandingPad || function_.intrinsic(instruction) == Intrinsic::ThreadLocalAddress ||
      function_.intrinsic(instruction) == Intrinsic::TypeIdFor) {
    return;
  }
  for (uint32_t index = 0; index < function_.operandCount(instruction); ++index) {
    const ValueId constant = function_.operand(instruction, index);
    if (!isConstant(constant) || !needsCode(constant)) {
      continue;
    }
    builder_.placeBefore(instruction);
    if (opcode != Opcode::Phi) {
      function_.setOperand(instruction, index, expand(constant));
      continue;
    }
    // The entries for one block must stay equal.
    const BlockId from = function_.incomingBlock(instruction, index / 2);
    builder_.setPosition(function_.before(function_.terminator(from)));
    const ValueId expanded = expand(constant);
    for (const uint32_t entry : function_.findAllIncoming(instruction, {&from, 1})) {
      function_.setIncomingValue(instruction, entry, expanded);
    }
  }
}

ValueId Lowering::broadcast(ValueId value, TypeId shape) {
  if (!types_.isVector(shape) || types_.isVector(function_.type(value))) {
    return value;
  }
  const ValueId none = constants_.poison(types_.withElement(shape, function_.type(value)));
  return builder_.shuffle(builder_.insertElement(none, value, 0), none,
                          SmallVector<int32_t, 16>(types_.lanes(shape), 0));
}

ValueId Lowering::toIndex(ValueId index, TypeId shape) {
  return broadcast(builder_.resize(index, types_.withElement(function_.type(index), word_), true), shape);
}

// The constant part comes last, where an addressing mode can take it.
void Lowering::lowerAddress(ValueId instruction) {
  const TypeId resultType = function_.type(instruction);
  const bool isVector = types_.isVector(resultType);
  TypeId type = function_[instruction].sourceType();
  if (type == kI8 && !isVector && function_.operandCount(instruction) == 2 &&
      function_.type(function_.operand(instruction, 1)) == word_) {
    return;
  }
  ValueId address = function_.operand(instruction, 0);
  if (isVector) {
    address = broadcast(builder_.cast(Opcode::PtrToInt, address, types_.withElement(function_.type(address), word_)),
                        resultType);
  }
  int64_t offset = 0;
  for (uint32_t position = 1; position < function_.operandCount(instruction); ++position) {
    const ValueId index = function_.operand(instruction, position);
    const ValueId uniform = constants_.splatValue(index);
    const bool isKnown = constants_.is(uniform, ConstantKind::Integer);
    const int64_t known = !isKnown                             ? 0
                          : constants_.isSmallInteger(uniform) ? constants_.signedValue(uniform)
                                                               : static_cast<int64_t>(constants_.bits(uniform).low64());
    if (position > 1 && types_.isStruct(type)) {
      offset = wrappingAdd(offset, static_cast<int64_t>(module_.layout.partOffset(type, static_cast<uint64_t>(known))));
      type = types_.part(type, static_cast<uint64_t>(known));
      continue;
    }
    type = position > 1 ? types_.element(type) : type;
    const uint64_t scale = module_.layout.allocationSize(type);
    offset = wrappingAdd(offset, wrappingMultiply(known, static_cast<int64_t>(scale)));
    if (isKnown || scale == 0) {
      continue;
    }
    ValueId step = toIndex(index, resultType);
    if (scale > 1) {
      step = std::has_single_bit(scale) ? builder_.binary(Opcode::Shl, step, floorLog2(scale))
                                        : builder_.binary(Opcode::Mul, step, static_cast<int64_t>(scale));
    }
    address = isVector ? builder_.binary(Opcode::Add, address, step) : builder_.elementPointer(kI8, address, step);
  }
  address = isVector ? builder_.cast(Opcode::IntToPtr, builder_.binary(Opcode::Add, address, offset), resultType)
                     : builder_.offsetPointer(address, offset);
  if (function_.isInstruction(address) && !function_[address].name) {
    function_[address].name = function_[instruction].name;
  }
  function_.replaceAndErase(instruction, address);
}

// Memory that wants more alignment than the stack has gets spare bytes and a rounded address, which costs no register.
void Lowering::lowerAlloca(ValueId instruction) {
  const Instruction header = function_[instruction];
  const uint64_t stackAlignment = target_.stackAlignment;
  const uint64_t spare = header.alignment() > stackAlignment ? header.alignment() - stackAlignment : 0;
  const uint64_t elementSize = module_.layout.allocationSize(header.sourceType());
  const ValueId count = function_.operand(instruction, 0);
  function_[instruction].flags &= ~kInAlloca;
  if (isStaticAlloca(function_, instruction)) {
    constexpr uint64_t kLargest = uint64_t{1} << 30;
    if (elementSize != 0 && constants_.unsignedValue(count) > kLargest / elementSize) {
      failUnsupported("this alloca is larger than the limit of 1 GB", header.line);
    }
    if (spare == 0) {
      return;
    }
    function_[instruction].detail = types_.array(kI8, (elementSize * constants_.unsignedValue(count)) + spare).index;
    function_.setOperand(instruction, 0, constants_.integer(kI32, 1));
  } else {
    const ValueId bytes =
        builder_.binary(Opcode::Mul, builder_.resize(count, word_, false), static_cast<int64_t>(elementSize));
    dynamicAlignment_ = dynamicAlignment_ != 0 ? dynamicAlignment_ : stackAlignmentOf(function_, target_, rules_);
    const ValueId padded = builder_.binary(Opcode::Add, bytes, static_cast<int64_t>(spare + dynamicAlignment_ - 1));
    function_[instruction].detail = kI8.index;
    function_.setOperand(instruction, 0, builder_.binary(Opcode::And, padded, -int64_t{dynamicAlignment_}));
  }
  function_[instruction].setAlignment(stackAlignment);
  if (spare != 0) {
    builder_.setPosition(function_.after(instruction));
    const ValueId past = builder_.offsetPointer(instruction, static_cast<int64_t>(spare));
    const ValueId mask = constants_.signedInteger(word_, -static_cast<int64_t>(header.alignment()));
    const ValueId aligned = builder_.intrinsic(Intrinsic::PointerMask, header.type, {past, mask});
    for (const UseId use : function_.uses(instruction)) {
      if (function_[use].user != past && !isLifetimeMarker(function_.intrinsic(function_[use].user))) {
        function_.setUse(use, aligned);
      }
    }
  }
}

void Lowering::lowerCall(ValueId call) {
  if (constants_.is(function_.callee(call), ConstantKind::InlineAssembly)) {
    lowerInlineAssembly(function_, call, target_);
    return;
  }
  if (function_.intrinsic(call) != Intrinsic::None) {
    lowerIntrinsic(call);
    return;
  }
  // A call that survives optimization is the fault that these attributes are there to find.
  const auto describe = [&](std::string_view text) {
    const GlobalId callee = module_.asGlobal(function_.callee(call));
    return "a call of @" + std::string(callee ? module_.name(callee) : "") + " remains: " + std::string(text);
  };
  if (const std::optional<std::string_view> text = function_.callAttributeText(call, "dontcall-error")) {
    failUnsupported(describe(*text), function_[call].line);
  }
  if (const std::optional<std::string_view> text = function_.callAttributeText(call, "dontcall-warn")) {
    context_.warnings.push_back({Severity::Warning, describe(*text), function_[call].line});
  }
}

void Lowering::lowerIntrinsic(ValueId call) {
  switch (function_.intrinsic(call)) {
    case Intrinsic::Assume:
      // Its bundles may name values of any type.
      function_.erase(call);
      break;
    case Intrinsic::MemcpyInline:
    case Intrinsic::MemsetInline:
      hasInlineCopies_ = true;
      break;
    case Intrinsic::Trap:
    case Intrinsic::DebugTrap:
    case Intrinsic::UbsanTrap:
      if (const std::string name(function_.callAttributeText(call, "trap-func-name").value_or("")); !name.empty()) {
        SmallVector<ValueId> arguments;
        if (function_.intrinsic(call) == Intrinsic::UbsanTrap) {
          arguments.push_back(builder_.resize(function_.callArgument(call, 0), kI32, false));
        }
        callLibrary(builder_, name, arguments);
        function_.erase(call);
      }
      break;
    default:
      break;
  }
}

// Under ARM's tables, the C++ runtime begins each cleanup and must be told of its end.
void Lowering::lowerResume(ValueId instruction) {
  const GlobalId personality = module_.asGlobal(function_.global().personality);
  if (target_.dialect.usesEhabi && personality && module_.name(personality) == "__gxx_personality_v0") {
    callLibrary(builder_, "__cxa_end_cleanup", {});
  } else {
    ValueId exception = function_.operand(instruction, 0);
    const TypeId type = function_.type(exception);
    exception =
        types_.isAggregate(type) && types_.partCount(type) != 0 ? builder_.extractValue(exception, 0) : exception;
    callLibrary(builder_, "_Unwind_Resume", {&exception, 1});
  }
  builder_.unreachable();
  function_.erase(instruction);
}

}  // namespace

void callLibrary(Builder& builder, std::string_view name, std::span<const ValueId> arguments) {
  Module& module = builder.function().module();
  SmallVector<TypeId> parameters;
  for (const ValueId argument : arguments) {
    parameters.push_back(builder.function().type(argument));
  }
  const CallInfo info{.functionType = module.types.function(kVoid, parameters), .argumentCount = parameters.size()};
  const GlobalId callee = module.declareFunction(name, info.functionType);
  SmallVector<ValueId> operands{module.globals[callee].address};
  operands.append(arguments);
  builder.emit({.opcode = Opcode::Call, .detail = module.internCallInfo(info)}, operands);
}

uint32_t stackAlignmentOf(const Function& function, const Target& target, const CodeRules& rules) {
  uint64_t alignment = 1;
  for (ValueId call(function.argumentCount()); call.index < function.valueLimit(); ++call.index) {
    if (!isCall(function.opcode(call)) || function.intrinsic(call) != Intrinsic::None) {
      continue;
    }
    for (uint32_t index = 0; index < function.callArgumentCount(call); ++index) {
      const TypeId type = function.type(function.callArgument(call, index));
      if (function.types().isVector(type)) {
        alignment = std::max<uint64_t>(alignment,
                                       std::min(function.layout().alignment(type), target.description.vectorBits / 8));
      }
      const AttributeEntry* byValue =
          type == kPointer ? function.callArgumentAttribute(call, index, Attribute::ByVal) : nullptr;
      if (byValue != nullptr) {
        const AttributeEntry* stated = function.callArgumentAttribute(call, index, Attribute::Align);
        alignment = std::max<uint64_t>(alignment,
                                       stated != nullptr ? stated->number : function.layout().alignment(byValue->type));
      }
    }
  }
  const auto ofArguments = static_cast<uint32_t>(std::min<uint64_t>(alignment, target.mostArgumentAlignment));
  return std::max({ofArguments, target.stackAlignment, rules.stackAlignment});
}

bool isAbsolute(const Module& module, GlobalId global) {
  if (module.globals[global].kind != GlobalKind::Alias) {
    const AttachmentsId attachments = module.globals[global].attachments;
    return attachments && module.metadata.attached(attachments, module.strings.find("absolute_symbol"));
  }
  // The verifier has refused cycles of aliases.
  for (SmallVector<ValueId> pending{module.globals[global].initializer}; !pending.empty();) {
    const ValueId part = pending.back();
    pending.pop_back();
    const GlobalId named = module.asGlobal(part);
    if (named && module.globals[named].kind != GlobalKind::Alias) {
      return false;
    }
    pending.append(named ? std::span(&module.globals[named].initializer, 1) : module.constants.operands(part));
  }
  return true;
}

bool lowerForSelection(Function& function, const Target& target, const CodeRules& rules, PassContext& context) {
  const uint64_t before = pairKey(function.serialLimit(), function.instructionCount());
  Lowering(function, target, rules, context).run();
  return before != pairKey(function.serialLimit(), function.instructionCount());
}

}  // namespace passlens
