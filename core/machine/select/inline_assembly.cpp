// Inline assembly is one instruction: its template, an operand for each that the template can name, and then the other
// registers that it reads or changes. A register's modifier is the size of its value.
#include <algorithm>

#include "core/machine/ir/frame.h"
#include "core/machine/select/assembly_plan.h"
#include "core/machine/select/selector.h"

namespace passlens {

using Place = PlannedOperand::Place;

// The registers in which an operand of this class has the value, which may be of another kind.
SmallVector<Register> Selector::useInClass(ValueId value, RegisterClassId registerClass) {
  const uint32_t wordBytes = code().target().wordBytes;
  SmallVector<Register> pieces;
  for (uint32_t piece = 0; piece < factsOf(typeOf(value)).pieceCount; ++piece) {
    pieces.push_back(use(value, piece));
  }
  if (isGeneral(value) == (registerClass == kGeneralClass)) {
    return pieces;
  }
  SmallVector<Register> moved;
  if (isGeneral(value)) {
    moved.push_back(temporary(registerClass, std::max(std::bit_ceil(bytesOf(typeOf(value))), 4U)));
    packWords(moved[0], pieces);
  } else {
    for (uint32_t offset = 0; offset < sizeOf(value); offset += wordBytes) {
      moved.push_back(temporary(kGeneralClass, std::clamp(sizeOf(value), 4U, wordBytes)));
    }
    unpackWords(moved, pieces[0]);
  }
  return moved;
}

Operand Selector::assemblyAddress(const PlannedOperand& operand) {
  const ValueId pointer = operand.constraint.argument;
  const bool folds = operand.place == Place::Symbol || code().target().assemblySyntax->foldsAddresses;
  const AddressParts parts = folds ? matchAddress(pointer, false) : AddressParts{.base = pointer};
  if (operand.place == Place::Symbol) {
    return Operand::symbol(parts.base, static_cast<int32_t>(parts.offset));
  }
  if (const FrameObjectId object = folds ? frameObjectOf(parts.base) : FrameObjectId()) {
    return Operand::frame(object).at(parts.offset);
  }
  if (folds && function_->module().asGlobal(parts.base) && isNearby(parts.base)) {
    return Operand::symbol(parts.base).at(parts.offset);
  }
  return Operand(use(parts.base)).at(parts.offset);
}

// Fixed registers are filled last and emptied first, so that nothing else needs a register while they are taken.
void Selector::selectInlineAssembly(ValueId call) {
  const Target& target = code().target();
  const AssemblyPlan plan = planAssembly(code(), call);
  const CompositeConstant assembly = constants().contents(function_->callee(call));
  code().texts.emplace_back(function_->module().strings[assembly.text]);
  Operands operands{Operand(OperandKind::Text, static_cast<uint32_t>(code().texts.size() - 1))};
  Operands implicit;
  std::vector<std::pair<Register, Register>> fixedInputs;
  const auto fill = [&](const PlannedOperand& planned, Operand& place, ValueId value) {
    const SmallVector<Register> pieces = useInClass(value, planned.choice.registerClass);
    if (!planned.physical && !place.isRegister()) {
      place = pieces[0];
    } else if (!planned.physical) {
      copy(place.asRegister(), pieces[0]);
    }
    for (uint32_t piece = 0; planned.physical && piece < pieces.size(); ++piece) {
      fixedInputs.emplace_back(Register(planned.physical.index + piece), pieces[piece]);
      if (piece > 0) {
        implicit.push_back(fixedInputs.back().first);
      }
    }
  };
  for (const PlannedOperand& planned : plan.operands) {
    const ValueId value = planned.constraint.argument;
    Operand place = Operand::immediate(planned.number);
    if (planned.place == Place::Memory || planned.place == Place::Symbol) {
      place = assemblyAddress(planned);
      if (planned.physical && place.isRegister()) {
        fixedInputs.emplace_back(planned.physical, place.asRegister());
        place = Operand(planned.physical).at(place.offset);
      }
    } else if (planned.place == Place::Tied) {
      const PlannedOperand& output = plan.operands[static_cast<size_t>(planned.number)];
      Operand& shared = operands[static_cast<uint32_t>(planned.number) + 1];
      if (output.place == Place::Memory) {
        store(use(value), assemblyAddress(output), planned.bytes);
      } else {
        fill(output, shared, value);
        shared.role = Role::Update;
      }
      place = shared;
      place.role = Role::Use;
    } else if (planned.place == Place::Register) {
      if (planned.isOutput()) {
        const uint32_t bytes = std::max<uint32_t>(
            std::bit_ceil(planned.bytes), planned.choice.registerClass == kGeneralClass && planned.constraint.tiedInput
                                              ? sizeOf(planned.constraint.tiedInput)
                                              : 4);
        // An input that names the same register is still there when the statement starts.
        const bool isEarly = planned.isEarly && !planned.constraint.tiedInput;
        place = {planned.physical ? planned.physical : temporary(planned.choice.registerClass, bytes),
                 isEarly ? Role::Early : Role::Define};
        if (planned.isPair) {
          implicit.push_back({Register(planned.physical.index + 1), place.role});
        }
      } else {
        place = planned.physical ? Operand(planned.physical) : Operand();
        fill(planned, place, value);
      }
      place.modifier = static_cast<uint8_t>(planned.bytes);
    }
    operands.push_back(place);
  }
  RegisterUnits named = 0;
  for (const auto& [physical, source] : fixedInputs) {
    emit(kCopy, code()[source].bytes, {physical, source});
    named |= target.unitsOf(physical);
  }
  RegisterUnits left = plan.clobbered;
  for (uint32_t number = 0; number < target.registers.size(); ++number) {
    const RegisterUnits units = target.registers[number].units;
    if (units != 0 && (units & ~left) == 0 && ((target.barredClasses >> code().classOf(Register(number))) & 1) == 0) {
      implicit.push_back({Register(number), (units & named) != 0 ? Role::Define : Role::Early});
      left &= ~units;
    }
  }
  operands.append(implicit);
  for (const Operand& operand : operands) {
    code().frame.hasCalls |= operand.isRegister() && !operand.isVirtual() && !code().rules().isNaked &&
                             (target.unitsOf(operand.asRegister()) & target.assemblySyntax->link) != 0;
  }
  code().frame.hasCalls |= (assembly.flags & kAssemblyAlignStack) != 0 && !code().rules().isNaked;
  // Its size is that of its widest register.
  uint32_t size = 0;
  for (const PlannedOperand& planned : plan.operands) {
    size = std::max(size, planned.place == Place::Register ? planned.bytes : 0);
  }
  emit(kInlineAssembly, size, operands).condition = (assembly.flags & kAssemblyIntelDialect) != 0 ? 1 : 0;
  takeAssemblyResults(call, plan, std::span<const Operand>(operands).subspan(1));
}

void Selector::takeAssemblyResults(ValueId call, const AssemblyPlan& plan, std::span<const Operand> places) {
  const uint32_t wordBytes = code().target().wordBytes;
  const bool isStruct = types().isStruct(typeOf(call));
  std::vector<SmallVector<Register>> held(plan.operands.size());
  for (size_t index = 0; index < held.size(); ++index) {
    const PlannedOperand& planned = plan.operands[index];
    if (!planned.isOutput() || planned.place != Place::Register) {
      continue;
    }
    const uint32_t bytes = planned.isPair ? wordBytes : std::max(std::bit_ceil(planned.bytes), 4U);
    for (uint32_t piece = 0; piece < (planned.isPair ? 2U : 1U); ++piece) {
      held[index].push_back(planned.physical ? temporary(planned.choice.registerClass, bytes)
                                             : places[index].asRegister());
      if (planned.physical) {
        emit(kCopy, bytes, {held[index].back(), Register(planned.physical.index + piece)});
      }
    }
  }
  for (size_t index = 0; index < held.size(); ++index) {
    const PlannedOperand& planned = plan.operands[index];
    if (!planned.isOutput() || planned.place == Place::Memory) {
      continue;
    }
    const uint32_t first = isStruct ? firstPieceAt(typeOf(call), {&planned.constraint.result, 1}) : 0;
    const TypeFacts facts = factsOf(isStruct ? types().part(typeOf(call), planned.constraint.result) : typeOf(call));
    SmallVector<Register> results;
    for (uint32_t piece = 0; piece < facts.pieceCount; ++piece) {
      results.push_back(result(call, first + piece));
    }
    if (planned.place == Place::Flag) {
      emit(code().target().assemblySyntax->setOpcode, 4, {results[0]}).condition = static_cast<uint8_t>(planned.number);
    } else if ((facts.registerClass == kGeneralClass) == (planned.choice.registerClass == kGeneralClass)) {
      for (uint32_t piece = 0; piece < results.size(); ++piece) {
        copy(results[piece], held[index][piece]);
      }
    } else if (facts.registerClass == kGeneralClass) {
      unpackWords(results, held[index][0]);
    } else {
      packWords(results[0], held[index]);
    }
  }
}

void Selector::refuseAssemblyInFrameRegisters() const {
  const RegisterUnits reserved = reservedUnits(code());
  for (const BlockId block : code().layout) {
    for (const MachineInstruction& instruction : code()[block].instructions) {
      const auto isReserved = [&](const Operand& operand) {
        return operand.isRegister() && !operand.isVirtual() &&
               (code().target().unitsOf(operand.asRegister()) & reserved) != 0;
      };
      if (instruction.opcode == kInlineAssembly && std::ranges::any_of(code().operands(instruction), isReserved)) {
        failUnsupported("inline assembly needs a register that this function keeps for its frame",
                        function()[instruction.source].line);
      }
    }
  }
}

}  // namespace passlens
