// Builtins and inline assembly: text, with operands in the registers that constraints ask for.
#include <algorithm>

#include "targets/ptx/builtins.h"
#include "targets/ptx/printer.h"
#include "targets/ptx/selector.h"

namespace passlens::ptx {

namespace {

// kKindCount if the letter names none.
RegisterClassId kindOfConstraint(char letter) {
  RegisterClassId kind = 0;
  while (kind < kKindCount && kKinds[kind].constraint != (letter == 'c' ? 'h' : letter)) {
    ++kind;
  }
  return kind;
}

// A function's results: those of a struct, or the one, or none.
SmallVector<TypeId> resultsOf(const TypeStore& types, TypeId type) {
  return types.isStruct(type) ? SmallVector<TypeId>(types.members(type))
                              : SmallVector<TypeId>(type == kVoid ? 0 : 1, type);
}

}  // namespace

// The first operands, in the registers of the call's own types.
Operand Selector::gatherResults(const Operands& operands) {
  Operands results;
  for (const TypeId type : resultsOf(types_, function_.type(current_))) {
    results.push_back(convert(operands[results.size()].asRegister(), kindOf(type)));
  }
  return types_.isStruct(function_.type(current_)) ? makeList(results) : results.empty() ? Operand() : results[0];
}

std::optional<Operand> Selector::selectBuiltin(std::string_view name) {
  const std::optional<Builtin> builtin = findBuiltin(name);
  if (!builtin) {
    return std::nullopt;
  }
  if (const uint32_t first = firstGpuWith(builtin->spelling); first > gpu_) {
    refuse("@" + std::string(name) + " needs sm_" + std::to_string(first) + ", and the GPU is sm_" +
           std::to_string(gpu_));
  }
  const size_t divider = builtin->signature.find_first_of(":=");
  SmallVector<TypeId> types = resultsOf(types_, function_.type(current_));
  const auto require = [&](bool fits) {
    if (!fits) {
      refuse("@" + std::string(name) + " is not declared with the type that it has in NVVM");
    }
  };
  require(types.size() == divider && divider + 1 + function_.callArgumentCount(current_) == builtin->signature.size());
  types.append(types_.members(function_.callInfo(current_).functionType));
  require(types.size() + 1 == builtin->signature.size());
  const bool isBlock = builtin->spelling.starts_with('{');
  uint16_t opcode = isBlock ? kAssembly : builtin->signature[divider] == '=' ? kCompute : kEffect;
  Space space = kGeneric;
  Operands operands;
  for (uint32_t index = 0; index < types.size(); ++index) {
    const bool isResult = index < divider;
    const char letter = builtin->signature[isResult ? index : index + 1];
    const ValueId argument =
        isResult ? ValueId() : function_.callArgument(current_, static_cast<uint32_t>(index - divider));
    const uint64_t bits = module_.layout.sizeInBits(types[index]);
    require(!types_.isAggregate(types[index]) && bits <= 64 && (letter != 'a' || types_.isPointer(types[index])));
    if (letter == 'a') {
      const Place place = placeOf(argument, 1, true);
      operands.push_back(place.address());
      space = place.space;
      opcode = kOrderedAccess;
    } else if (letter != '-') {
      const RegisterClassId kind = letter != 'x' ? kindOfConstraint(letter)
                                   : bits == 16  ? RegisterClassId{kShort}
                                                 : kindOf(types[index]);
      // Some counts were once as wide as what they count.
      require(bits == kKinds[kind].bits || (isResult && kind == kWord && bits == 64));
      const Operand operand = isResult ? temporary(kind) : convert(valueOf(argument), kind);
      // Packed halves, like single ones, have no immediates.
      const bool needsRegister = builtin->spelling.ends_with("x2") || kind == kLong;
      operands.push_back(!isResult && needsRegister ? inRegister(operand) : operand);
    }
  }
  emit(opcode, {builtin->spelling}, operands, space);
  return gatherResults(operands);
}

// A template may write an output before it has read every input, so the two never share a register unless tied.
Operand Selector::selectAssembly() {
  const CompositeConstant assembly = constants_.contents(function_.callee(current_));
  const std::string_view body = module_.strings[assembly.text];
  if (body.find_first_not_of(" \t\n") == std::string_view::npos) {
    return {};
  }
  const SmallVector<TypeId> results = resultsOf(types_, function_.type(current_));
  Operands operands;
  uint32_t argument = 0;
  for (std::string_view rest = module_.strings[assembly.constraints]; !rest.empty();) {
    const std::string_view whole = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(whole.size() + 1, rest.size()));
    if (whole == "~{memory}") {
      continue;
    }
    const bool isOutput = whole.starts_with('=');
    const std::string_view constraint = whole.substr(std::min(whole.find_first_not_of("=&"), whole.size()));
    const RegisterClassId kind = constraint.size() == 1 ? kindOfConstraint(constraint[0]) : RegisterClassId{kKindCount};
    const bool hasValue = isOutput
                              ? operands.size() < results.size()
                              : operands.size() >= results.size() && argument < function_.callArgumentCount(current_);
    const TypeId type = !hasValue  ? TypeId()
                        : isOutput ? results[operands.size()]
                                   : function_.type(function_.callArgument(current_, argument));
    const bool fits = hasValue && !types_.isAggregate(type) && !isWide(type);
    const Operand value = fits && !isOutput ? input(++argument) : Operand();
    const std::optional<WideInteger> tie = WideInteger::fromDecimal(32, constraint);
    if (fits && kind != kKindCount) {
      operands.push_back(isOutput ? Operand(temporary(kind).asRegister(), Role::Early)
                                  : inRegister(convert(value, kind)));
    } else if (value.isImmediate() && (constraint == "n" || constraint == "i") && kindOf(value) != kShort) {
      operands.push_back(types_.isInteger(type) ? extend(value, types_.bits(type), kLong, type != kI1) : value);
    } else if (fits && !isOutput && tie && tie->low64() < results.size()) {
      const auto output = static_cast<uint32_t>(tie->low64());
      emitPlain(kCopy, {operands[output].asRegister(), convert(value, kindOf(operands[output]))});
      operands[output].role = Role::Update;
      operands.push_back(Operand(operands[output].asRegister()).with(kRegisterOnly));
    } else {
      refuse("this inline assembly is not for PTX, or its operand does not fit the constraint '" + std::string(whole) +
             "'");
    }
  }
  for (size_t place = body.find('$'); place != std::string_view::npos; place = body.find('$', place)) {
    const std::optional<uint32_t> field = readField(body, place);
    if (!field || (*field < kLiteralDollar && *field >= operands.size())) {
      refuse("this inline assembly names an operand that it does not have");
    }
  }
  PASSLENS_CHECK(operands.size() >= results.size());
  emit(kAssembly, {body}, operands);
  return gatherResults(operands);
}

}  // namespace passlens::ptx
