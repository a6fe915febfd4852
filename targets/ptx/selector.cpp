// The walk, the operands of values, and control flow.
#include "targets/ptx/selector.h"

#include <algorithm>

#include "core/machine/select/folds.h"
#include "core/support/text.h"
#include "targets/ptx/passes.h"
#include "targets/ptx/symbols.h"

namespace passlens::ptx {

namespace {

constexpr OperandKind kList = OperandKind::Pool;

uint32_t lengthOf(const Operand& list) {
  return static_cast<uint32_t>(list.offset);
}

bool flushesFloats(const Function& function) {
  const std::string_view general = function.attributeText("denormal-fp-math").value_or("");
  return function.attributeText("denormal-fp-math-f32").value_or(general).starts_with("preserve-sign");
}

// Where `.ftz` goes in the spelling of arithmetic on floats, which is before its types; else nowhere.
size_t placeOfFlush(std::string_view spelling) {
  std::string_view mnemonic = spelling.substr(0, spelling.find(' '));
  if (mnemonic.find(".f32") == std::string_view::npos ||
      !isListed("add,sub,mul,fma,div,sqrt,min,max,setp,cvt", takeUntil(mnemonic, '.'))) {
    return std::string_view::npos;
  }
  return spelling.rfind('.', spelling.find_first_of("0123456789"));
}

}  // namespace

std::string_view typeName(char letter, uint32_t bits) {
  constexpr std::string_view kNames = ".s8 .s16.s32.s64.u8 .u16.u32.u64.b8 .b16.b32.b64    .f16.f32.f64";
  if (bits == 1) {
    return ".pred";
  }
  return kNames.substr((std::string_view("subf").find(letter) * 16) + (size_t{floorLog2(bits / 8)} * 4),
                       bits == 8 ? 3 : 4);
}

Selector::Selector(MachineFunction& code, PassContext& context, const Kernels& kernels, uint32_t gpu)
    : code_(code),
      function_(code.function()),
      module_(function_.module()),
      types_(function_.types()),
      constants_(function_.constants()),
      context_(context),
      kernels_(kernels),
      alias_(function_),
      isKernel_(kernels.isKernel(function_.id())),
      gpu_(gpu),
      flushesFloats_(flushesFloats(function_)),
      values_(function_.valueLimit()) {}

void Selector::run() {
  const std::span<const BlockId> order = context_.loops().order();
  code_.layout.assign(order.begin(), order.end());
  for (const BlockId block : order) {
    code_[block].frequency = context_.frequency().ofBlock(block);
    for (const ValueId phi : function_.phis(block)) {
      values_[phi].merge =
          code_.createRegister({.registerClass = kindOf(function_.type(phi)), .isMerge = true, .value = phi});
    }
  }
  block_ = function_.entry();
  selectArguments();
  for (const BlockId block : context_.graph().reversePostorder()) {
    block_ = block;
    for (const ValueId instruction : function_.instructions(block)) {
      current_ = instruction;
      select();
    }
  }
  // Only now has every input of a phi its operand.
  std::vector<MachineInstruction> terminators;
  for (const BlockId block : order) {
    terminators.push_back(code_[block].instructions.back());
    code_[block].instructions.pop_back();
  }
  for (const BlockId block : order) {
    copyPhiInputs(block);
  }
  for (size_t position = 0; position < order.size(); ++position) {
    code_[order[position]].instructions.push_back(terminators[position]);
  }
  removeDeadCode(code_);
  noteFolds(code_, [&](ValueId value, SmallVector<Operand>& places) { listRegisters(values_[value].operand, places); });
}

// Lists nest only as deep as types do.
void Selector::listRegisters(const Operand& operand, SmallVector<Operand>& registers) {
  if (operand.isRegister()) {
    registers.push_back(operand);
  }
  for (uint32_t index = 0; operand.kind == kList && index < lengthOf(operand); ++index) {
    listRegisters(item(operand, index), registers);
  }
}

void Selector::copyPhiInputs(BlockId block) {
  for (const ValueId phi : function_.phis(block)) {
    current_ = phi;
    for (uint32_t index = 0; index < function_.incomingCount(phi); ++index) {
      block_ = function_.incomingBlock(phi, index);
      if (const ValueId value = function_.incomingValue(phi, index); constants_.isUndefOrPoison(value)) {
        emitPlain(kUndefined, {values_[phi].merge});
      } else {
        emitPlain(kCopy, {values_[phi].merge, valueOf(value)});
      }
    }
  }
}

void Selector::select() {
  const Opcode opcode = function_.opcode(current_);
  Operand result;
  switch (opcode) {
    case Opcode::Phi:
      result = copy(values_[current_].merge, kindOf(function_.type(current_)));
      break;
    case Opcode::Call:
      result = selectCall();
      break;
    case Opcode::ICmp:
    case Opcode::FCmp:
      result = selectComparison();
      break;
    case Opcode::Select:
      result = selectChoice();
      break;
    case Opcode::GetElementPtr:
      result = selectAddress();
      break;
    case Opcode::Alloca:
      result = selectAlloca();
      break;
    case Opcode::Load:
      result = selectLoad();
      break;
    case Opcode::Store:
      selectStore();
      break;
    case Opcode::Fence:
      selectFence();
      break;
    case Opcode::CompareExchange:
    case Opcode::AtomicUpdate:
      result = selectAtomic();
      break;
    default:
      if (isTerminator(opcode)) {
        selectTerminator();
      } else if (isIntegerBinary(opcode) || opcode == Opcode::ZExt || opcode == Opcode::SExt) {
        result = isWide(function_.type(current_)) ? selectWide()
                 : isCast(opcode)                 ? selectConversion()
                                                  : selectInteger();
      } else if (isFloatArithmetic(opcode)) {
        result = selectFloat();
      } else {
        result = isFloatCast(opcode) ? selectConversion() : selectGlue();
      }
  }
  values_[current_].operand = result;
}

void Selector::selectTerminator() {
  Operands operands;
  for (const BlockId successor : function_.successors(block_)) {
    operands.push_back(Operand::block(successor));
  }
  switch (function_.opcode(current_)) {
    case Opcode::Jump:
      emitPlain(kJump, {operands[0]});
      break;
    case Opcode::Branch:
      emit(kBranch, {"@$0 bra $1"}, {input(0), operands[0], operands[1]});
      break;
    case Opcode::Switch: {
      // The default is never taken, but it stays an edge, as the last entry.
      operands.push_back(operands[0]);
      operands[0] = inRegister(convert(input(0), kWord));
      emit(kJumpTable, {"brx.idx"}, operands);
      break;
    }
    case Opcode::Return:
      if (prototype_.result) {
        pass(function_.operand(current_, 0), *prototype_.result, "func_retval0",
             module_.attributes.ofResult(function_.global().attributes));
      }
      emit(kLeave, {"ret"}, {});
      break;
    default:
      // To `ptxas` a trap falls through, which would give the flow graph a false edge.
      emit(kEffect, {"trap"}, {});
      emit(kLeave, {"exit"}, {});
  }
}

Operand Selector::selectGlue() {
  const Instruction header = function_[current_];
  const ValueId source = function_.operand(current_, 0);
  Operand value = valueOf(source);
  switch (header.opcode) {
    case Opcode::ExtractValue:
      for (const uint32_t index : module_.indices(header.detail)) {
        value = item(value, index);
      }
      return value;
    case Opcode::InsertValue: {
      // The legalizer fills a fresh aggregate, one part after another.
      PASSLENS_CHECK(module_.indices(header.detail).size() == 1 && (isConstant(source) || function_.hasOneUse(source)));
      const Operand part = input(1);
      item(value, module_.indices(header.detail)[0]) = part;
      return value;
    }
    case Opcode::AddressSpaceCast:
      return castSpace(value, spaceOf(types_, function_.type(source), line()), spaceOf(types_, header.type, line()));
    default:
      return isWide(header.type) ? value : convert(value.kind == kList ? item(value, 0) : value, kindOf(header.type));
  }
}

Operand Selector::selectWide() {
  const Opcode opcode = function_.opcode(current_);
  const Operand first = input(0);
  Operands words((types_.bits(function_.type(current_)) + 63) / 64, immediate(kLong, 0));
  if (isCast(opcode)) {
    words[0] = first;
    return makeList(words);
  }
  const Operand second = input(1);
  if (opcode == Opcode::Mul) {
    const bool isSigned = function_.opcode(function_.operand(current_, 0)) == Opcode::SExt ||
                          function_.opcode(function_.operand(current_, 1)) == Opcode::SExt;
    words[0] = compute({"mul.lo.s64"}, kLong, {item(first, 0), item(second, 0)});
    words[1] = compute({isSigned ? "mul.hi.s64" : "mul.hi.u64"}, kLong, {item(first, 0), item(second, 0)});
    return makeList(words);
  }
  for (uint32_t index = 0; index < lengthOf(first); ++index) {
    if (opcode == Opcode::Or) {
      words[index] = item(item(first, index).sameAs(immediate(kLong, 0)) ? second : first, index);
      continue;
    }
    const auto shift = static_cast<uint32_t>(item(second, 0).value() / 64);
    if (const uint32_t from = opcode == Opcode::Shl ? index - shift : index + shift; from < lengthOf(first)) {
      words[index] = item(first, from);
    }
  }
  return makeList(words);
}

Operand Selector::valueOf(ValueId value) {
  return isLocal(value) ? values_[value].operand : constantOf(value);
}

// It recurses on the type, which nests only as deep as the reader allows. An undefined value is zero.
Operand Selector::constantOf(ValueId constant) {
  const TypeId type = constants_.type(constant);
  Operands parts;
  if (types_.isAggregate(type)) {
    for (uint64_t index = 0; index < types_.partCount(type); ++index) {
      parts.push_back(constantOf(constants_.part(constant, index)));
    }
    return makeList(parts);
  }
  if (GlobalId global = module_.asGlobal(constant)) {
    global = resolveGlobal(module_, global, line());
    const Operand symbol = Operand::symbol(module_.globals[global].address);
    if (module_.globals[global].kind == GlobalKind::Function) {
      return copy(symbol, kLong);
    }
    return addressOf({symbol, homeOf(module_, global)}, spaceOf(types_, type, line()));
  }
  if (!isPartlessKind(constants_.kind(constant))) {
    refuse("PTX cannot take the address of a block");
  }
  const auto width = static_cast<uint32_t>(alignUp(module_.layout.sizeInBits(type), 64));
  const WideInteger bits =
      isNumberKind(constants_.kind(constant)) ? constants_.bits(constant).zeroExtend(width) : WideInteger(width, 0);
  if (!isWide(type)) {
    return immediate(kindOf(type), bits.low64());
  }
  for (uint32_t bit = 0; bit < width; bit += 64) {
    parts.push_back(immediate(kLong, bits.extract(bit, 64).low64()));
  }
  return makeList(parts);
}

Operand Selector::makeList(std::span<const Operand> items) {
  items_.insert(items_.end(), items.begin(), items.end());
  return {kList, static_cast<uint32_t>(items_.size() - items.size()), static_cast<int32_t>(items.size())};
}

RegisterClassId Selector::kindOf(TypeId type) const {
  return type == kI1                                             ? kPredicate
         : type == kHalf                                         ? kShort
         : type == kFloat                                        ? kSingle
         : type == kDouble                                       ? kDoubleFloat
         : type == kI32 || module_.layout.sizeInBits(type) <= 32 ? kWord
                                                                 : kLong;
}

RegisterClassId Selector::kindOf(const Operand& operand) const {
  return operand.isImmediate() ? operand.modifier : code_[operand.asRegister()].registerClass;
}

bool Selector::isWide(TypeId type) const {
  return module_.layout.sizeInBits(type) > 64;
}

Operand Selector::convert(Operand value, RegisterClassId kind) {
  const RegisterClassId from = kindOf(value);
  if (from == kind) {
    return value;
  }
  if (value.isImmediate()) {
    return immediate(kind, static_cast<uint64_t>(value.value()));
  }
  const uint32_t bits = kKinds[kind].bits;
  const uint32_t fromBits = kKinds[from].bits;
  if (bits == fromBits) {
    return compute({"mov", typeName('b', bits)}, kind, {value});
  }
  if (from >= kSingle || kind >= kSingle) {
    return convert(convert(value, std::max(from, kind) == kSingle ? kWord : kLong), kind);
  }
  if (kind == kPredicate) {
    const Operand low = compute({"and", typeName('b', fromBits)}, from, {value, immediate(from, 1)});
    return compute({"setp.ne", typeName('b', fromBits)}, kind, {low, immediate(from, 0)});
  }
  if (from == kPredicate) {
    return compute({"selp", typeName('u', bits)}, kind, {immediate(kind, 1), immediate(kind, 0), value});
  }
  return compute({"cvt", typeName('u', bits), typeName('u', fromBits)}, kind, {value});
}

Operand Selector::extend(Operand value, uint32_t bits, RegisterClassId kind, bool isSigned) {
  const char letter = isSigned ? 's' : 'u';
  if (value.isImmediate()) {
    const auto known = static_cast<uint64_t>(value.value());
    return immediate(kind, isSigned ? static_cast<uint64_t>(signExtend(known, bits)) : known & lowMask(bits));
  }
  if (bits == 1 && isSigned) {
    return compute({"selp", typeName('s', kKinds[kind].bits)}, kind,
                   {immediate(kind, ~uint64_t{0}), immediate(kind, 0), value});
  }
  if (bits == 1 || bits == kKinds[kind].bits) {
    return convert(value, kind);
  }
  if (bits >= 8 && std::has_single_bit(bits)) {
    return compute({"cvt", typeName(letter, kKinds[kind].bits), typeName(letter, bits)}, kind, {value});
  }
  return compute({"bfe", typeName(letter, kKinds[kind].bits)}, kind,
                 {convert(value, kind), immediate(kWord, 0), immediate(kWord, bits)});
}

Operand Selector::inRegister(Operand value) {
  return (value.isImmediate() ? copy(value, value.modifier) : value).with(kRegisterOnly);
}

Operand Selector::copy(Operand value, RegisterClassId kind) {
  const Register result = createRegister(code_, kind, current_);
  emitPlain(kCopy, {result, value});
  return result;
}

Operand Selector::joinSpelling(Spelling spelling) {
  SmallVector<char, 64> joined;
  for (const std::string_view part : spelling) {
    joined.append(part);
  }
  // A builtin or inline assembly says for itself whether it flushes.
  const bool isOwnWords = function_.opcode(current_) != Opcode::Call || isModelled(function_.intrinsic(current_));
  const size_t place =
      flushesFloats_ && isOwnWords ? placeOfFlush({joined.data(), joined.size()}) : std::string_view::npos;
  if (place != std::string_view::npos) {
    joined.replace(joined.begin() + place, joined.begin() + place, std::string_view(".ftz"));
  }
  return text(module_, {joined.data(), joined.size()});
}

// Predicates and halves have no immediates.
MachineInstruction& Selector::emit(uint16_t opcode, Spelling spelling, const Operands& operands, Space space) {
  Operands all{joinSpelling(spelling)};
  for (const Operand& operand : operands) {
    const bool isValue = operand.isImmediate() || operand.isPlainRegister();
    const bool needsRegister = isValue && (kindOf(operand) == kPredicate || kindOf(operand) == kShort);
    all.push_back(needsRegister ? inRegister(operand) : operand);
  }
  MachineInstruction& instruction = code_[block_].instructions.emplace_back(code_.make(opcode, 0, all, current_));
  instruction.condition = space;
  return instruction;
}

void Selector::emitPlain(uint16_t opcode, std::initializer_list<Operand> operands) {
  code_[block_].instructions.push_back(code_.make(opcode, 0, operands, current_));
}

// What the block has computed already is used again.
Operand Selector::compute(Spelling spelling, RegisterClassId kind, std::initializer_list<Operand> sources,
                          uint16_t opcode) {
  uint64_t hash = mixHash(0, block_.index);
  for (const Operand& source : sources) {
    hash = mixHash(hash, static_cast<uint64_t>(source.value()));
  }
  const Operand words = joinSpelling(spelling);
  std::vector<MachineInstruction>& instructions = code_[block_].instructions;
  const auto matches = [&](uint32_t position) {
    const std::span<const Operand> made =
        position < instructions.size() ? code_.operands(instructions[position]) : std::span<Operand>();
    return made.size() == sources.size() + 2 && made[0].sameAs(words) && kindOf(made[1]) == kind &&
           std::equal(sources.begin(), sources.end(), made.begin() + 2,
                      [](const Operand& left, const Operand& right) { return left.sameAs(right); });
  };
  const uint32_t position = computed_.intern(mixHash(hash, words.id), matches, [&] {
    Operands operands{temporary(kind)};
    operands.append(sources);
    emit(opcode, spelling, operands);
    return static_cast<uint32_t>(instructions.size() - 1);
  });
  if (instructions[position].source != current_) {
    function_.noteDerivation(DerivationKind::Merged, function_[current_].serial, instructions[position].serial);
  }
  return code_.operands(instructions[position])[1].asRegister();
}

}  // namespace passlens::ptx
