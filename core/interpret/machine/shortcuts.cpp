#include <cmath>

#include "core/interpret/machine/machine.h"

namespace passlens::interpreter {
namespace {

constexpr uint32_t kMostQuickMoves = 32;

// Each of these gives false where the case is not the plain one.
[[gnu::always_inline]] inline bool fetch(const Scalar* values, const QuickOperand& operand, uint64_t& bits) {
  if (operand.slot == QuickOperand::kConstant) {
    bits = operand.constant;
    return true;
  }
  bits = values[operand.slot].bits.low64();
  return values[operand.slot].isDefined();
}

// `exact` is the signed result, if that fits in 64 bits.
bool keepsWrapFlags(const Instruction& header, uint32_t width, bool overflows, int64_t exact, bool wraps) {
  return !(header.has(kNoSignedWrap) && (overflows || !fitsSigned(exact, width))) &&
         !(header.has(kNoUnsignedWrap) && wraps);
}

bool computeInteger(const Instruction& header, uint32_t width, uint64_t left, uint64_t right, uint64_t& result) {
  const int64_t signedLeft = signExtend(left, width);
  const int64_t signedRight = signExtend(right, width);
  int64_t exact = 0;
  switch (header.opcode) {
    case Opcode::Add: {
      const bool overflows = __builtin_add_overflow(signedLeft, signedRight, &exact);
      result = left + right;
      return keepsWrapFlags(header, width, overflows, exact, (result & lowMask(width)) < left);
    }
    case Opcode::Sub: {
      const bool overflows = __builtin_sub_overflow(signedLeft, signedRight, &exact);
      result = left - right;
      return keepsWrapFlags(header, width, overflows, exact, left < right);
    }
    case Opcode::Mul: {
      const bool overflows = header.has(kNoSignedWrap) && __builtin_mul_overflow(signedLeft, signedRight, &exact);
      result = left * right;
      return keepsWrapFlags(header, width, overflows, exact,
                            header.has(kNoUnsignedWrap) && left != 0 && right > lowMask(width) / left);
    }
    case Opcode::UDiv:
    case Opcode::URem:
      result = right == 0 ? 0 : header.opcode == Opcode::UDiv ? left / right : left % right;
      return right != 0 && (!header.has(kExact) || result * right == left);
    case Opcode::SDiv:
    case Opcode::SRem:
      if (signedRight == 0 || signedRight == -1) {
        return false;
      }
      result = header.opcode == Opcode::SDiv ? signedLeft / signedRight : signedLeft % signedRight;
      return !header.has(kExact) || signedLeft % signedRight == 0;
    case Opcode::Shl:
      result = (left << (right & 63)) & lowMask(width);
      return right < width && keepsWrapFlags(header, width, signExtend(result, width) >> right != signedLeft, 0,
                                             result >> right != left);
    case Opcode::LShr:
    case Opcode::AShr:
      result = header.opcode == Opcode::LShr ? left >> (right & 63) : signedLeft >> (right & 63);
      return right < width && (!header.has(kExact) || (left & lowMask(right)) == 0);
    case Opcode::And:
      result = left & right;
      return true;
    case Opcode::Or:
      result = left | right;
      return !header.has(kDisjoint) || (left & right) == 0;
    default:
      result = left ^ right;
      return true;
  }
}

bool compareIntegers(const Instruction& header, uint32_t width, uint64_t left, uint64_t right, uint64_t& result) {
  using enum Predicate;
  const auto predicate = static_cast<Predicate>(header.variant);
  const bool isLess = predicate >= Sgt ? signExtend(left, width) < signExtend(right, width) : left < right;
  // A bit for each predicate that holds, from `Eq` on.
  constexpr uint32_t kWhenEqual = 0b1010'1010'01;
  constexpr uint32_t kWhenLess = 0b1100'1100'10;
  constexpr uint32_t kWhenGreater = 0b0011'0011'10;
  result = ((left == right ? kWhenEqual
             : isLess      ? kWhenLess
                           : kWhenGreater) >>
            (header.variant - static_cast<uint8_t>(Eq))) &
           1;
  return !header.has(kSameSign) || ((left ^ right) >> (width - 1)) == 0;
}

// Every host rounds these alike. A float's operation may be done in a double, which has more than twice its bits.
bool computeReal(const Instruction& header, uint32_t width, uint64_t leftBits, uint64_t rightBits, uint64_t& result) {
  const auto valueOf = [&](uint64_t bits) -> double {
    return width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
  };
  const double left = valueOf(leftBits);
  const double right = valueOf(rightBits);
  if (!std::isfinite(left) || !std::isfinite(right)) {
    return false;
  }
  const Opcode opcode = header.opcode;
  if (opcode == Opcode::FCmp) {
    // A predicate's low bits say whether it holds for equal, greater and less.
    result = (header.variant >> (left == right ? 0 : left > right ? 1 : 2)) & 1;
    return true;
  }
  const double value = opcode == Opcode::FAdd   ? left + right
                       : opcode == Opcode::FSub ? left - right
                       : opcode == Opcode::FMul ? left * right
                                                : left / right;
  result = width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<uint64_t>(value);
  return std::isfinite(valueOf(result));
}

bool convertInteger(const Instruction& header, uint32_t from, uint32_t to, uint64_t given, uint64_t& result) {
  const int64_t asSigned = signExtend(given, from);
  result = header.opcode == Opcode::SExt ? asSigned : given;
  return keepsWrapFlags(header, to, false, asSigned, given > lowMask(to)) &&
         !(header.has(kNonNegative) && asSigned < 0);
}

Cell* plainCells(Memory& memory, const Shortcut& shortcut, uint64_t address, bool isWrite) {
  Object* object = memory.find(address);
  const bool isPlain = object != nullptr && (address & (shortcut.header->alignment() - 1)) == 0 &&
                       object->reaches(address) && object->reaches(address + (shortcut.width / 8)) &&
                       !(isWrite && object->storage == Storage::Constant);
  return isPlain ? &object->cells[static_cast<size_t>(address - object->address)] : nullptr;
}

bool loadPlainly(Memory& memory, const Shortcut& shortcut, uint64_t address, uint64_t& result) {
  const Cell* cells = plainCells(memory, shortcut, address, false);
  Cell all = 0;
  for (uint32_t index = cells == nullptr ? 0 : shortcut.width / 8; index-- > 0;) {
    result = (result << 8) | cells[index];
    all |= cells[index];
  }
  return cells != nullptr && all <= 0xff;
}

bool storePlainly(Memory& memory, const Shortcut& shortcut, uint64_t address, uint64_t value) {
  Cell* cells = plainCells(memory, shortcut, address, true);
  for (uint32_t index = 0; cells != nullptr && index < shortcut.width / 8; ++index) {
    cells[index] = (value >> (8 * index)) & 0xff;
  }
  return cells != nullptr;
}

// All but a branch.
[[gnu::always_inline]] inline bool takeShortcut(Memory& memory, const Shortcut& shortcut, Scalar* values) {
  const Instruction& header = *shortcut.header;
  const QuickOperand* operands = shortcut.operands;
  uint64_t first = 0;
  uint64_t second = 0;
  uint64_t third = 0;
  uint64_t result = 0;
  bool isPlain = fetch(values, operands[0], first) && fetch(values, operands[1], second);
  if (!isPlain) {
    return false;
  }
  switch (header.opcode) {
    case Opcode::Store:
      return storePlainly(memory, shortcut, second, first);
    case Opcode::Load:
      isPlain = loadPlainly(memory, shortcut, first, result);
      break;
    case Opcode::GetElementPtr:
      isPlain = fetch(values, operands[2], third);
      result = first + shortcut.offset + (signExtend(second, operands[1].width) * shortcut.strides[0]) +
               (signExtend(third, operands[2].width) * shortcut.strides[1]);
      break;
    case Opcode::Select:
      isPlain = fetch(values, operands[2], third);
      result = first != 0 ? second : third;
      break;
    case Opcode::ICmp:
      isPlain = compareIntegers(header, operands[0].width, first, second, result);
      break;
    case Opcode::FAdd:
    case Opcode::FSub:
    case Opcode::FMul:
    case Opcode::FDiv:
    case Opcode::FCmp:
      isPlain = computeReal(header, operands[0].width, first, second, result);
      break;
    case Opcode::Trunc:
    case Opcode::ZExt:
    case Opcode::SExt:
    case Opcode::PtrToInt:
    case Opcode::IntToPtr:
      isPlain = convertInteger(header, operands[0].width, shortcut.width, first, result);
      break;
    default:
      isPlain = computeInteger(header, shortcut.width, first, second, result);
  }
  if (isPlain) {
    values[shortcut.slot] = {WideInteger(shortcut.width, result)};
  }
  return isPlain;
}

// All of a block's phis read before any of them is written.
bool moveAlongEdge(std::span<const QuickMove> moves, Scalar* values) {
  uint64_t held[kMostQuickMoves];
  for (size_t index = 0; index < moves.size(); ++index) {
    if (!fetch(values, moves[index].from, held[index])) {
      return false;
    }
  }
  for (size_t index = 0; index < moves.size(); ++index) {
    values[moves[index].to] = {WideInteger(moves[index].from.width, held[index])};
  }
  return true;
}

// Whether the time has come to plan it.
bool meetAgain(Acquaintance& state) {
  const bool wasMet = state == Acquaintance::Met;
  state = state == Acquaintance::New ? Acquaintance::Met : state;
  return wasMet;
}

}  // namespace

bool Machine::isQuickType(TypeId type) const {
  return (types.isInteger(type) || types.isPointer(type) || type == kFloat || type == kDouble) && bitsOf(type) <= 64;
}

bool Machine::planOperand(ValueId value, QuickOperand& planned) {
  const Datum datum = operand(value);
  if (!isQuickType(datum.type)) {
    return false;
  }
  planned = {isLocal(value) ? frames_.back().slots[value.index] : QuickOperand::kConstant, bitsOf(datum.type),
             datum[0].bits.low64()};
  return isLocal(value) || datum[0].isDefined();
}

bool Machine::planAddress(ValueId instruction, Shortcut& shortcut) {
  const Function& function = *frames_.back().function;
  TypeId type = shortcut.header->sourceType();
  uint32_t indexCount = 0;
  for (uint32_t position = 1; position < shortcut.header->operandCount; ++position) {
    const ValueId value = function.operand(instruction, position);
    QuickOperand index;
    if (!planOperand(value, index) || (isLocal(value) && indexCount == std::size(shortcut.strides))) {
      return false;
    }
    const auto [count, stride] = stepInto(type, position, operand(value)[0]);
    if (isLocal(value)) {
      shortcut.strides[indexCount] = stride;
      shortcut.operands[++indexCount] = index;
    } else {
      shortcut.offset += static_cast<uint64_t>(count) * stride;
    }
  }
  return planOperand(function.operand(instruction, 0), shortcut.operands[0]);
}

bool Machine::planShortcut(ValueId instruction, Shortcut& shortcut) {
  using enum Opcode;
  const Function& function = *frames_.back().function;
  const Instruction& header = function[instruction];
  const Opcode opcode = header.opcode;
  shortcut = {.header = &header, .slot = frames_.back().slots[instruction.index]};
  if (opcode == Jump || opcode == Branch) {
    return opcode == Jump || planOperand(function.operand(instruction, 0), shortcut.operands[0]);
  }
  const TypeId type = opcode == Store ? function.type(function.operand(instruction, 0)) : header.type;
  if (!isQuickType(type)) {
    return false;
  }
  shortcut.width = bitsOf(type);
  if (opcode == GetElementPtr) {
    // One with more operands takes more than a step.
    return header.operandCount < 16 && planAddress(instruction, shortcut);
  }
  const auto isAmong = [&](std::initializer_list<Opcode> opcodes) {
    return std::ranges::find(opcodes, opcode) != opcodes.end();
  };
  const bool hasShortcut = isIntegerBinary(opcode) || isAmong({ICmp, Trunc, ZExt, SExt, PtrToInt, IntToPtr}) ||
                           (opcode == Select && (header.flags & kFastMathFlags) == 0) ||
                           (isAmong({Load, Store}) && shortcut.width % 8 == 0) ||
                           (isAmong({FAdd, FSub, FMul, FDiv, FCmp}) && !choices.isVaried());
  for (uint32_t index = 0; hasShortcut && index < header.operandCount; ++index) {
    if (!planOperand(function.operand(instruction, index), shortcut.operands[index])) {
      return false;
    }
  }
  return hasShortcut;
}

bool Machine::planEdge(ValueId branch, uint32_t index, QuickEdge& edge, std::vector<QuickMove>& moves) {
  const Function& function = *frames_.back().function;
  edge.block = function.successor(branch, index);
  edge.next = function.firstNonPhi(edge.block);
  edge.firstMove = static_cast<uint32_t>(moves.size());
  for (const ValueId phi : function.phis(edge.block)) {
    QuickMove move = {.to = frames_.back().slots[phi.index]};
    if (++edge.moveCount > kMostQuickMoves ||
        !planOperand(function.incomingValueFor(phi, function.blockOf(branch)), move.from)) {
      return false;
    }
    moves.push_back(move);
  }
  return true;
}

// What is planned has run before, so its constants have their values and its variables their places.
void Machine::takeShortcuts() {
  Frame& frame = frames_.back();
  FunctionState& state = functions_[frame.function->id()];
  Shortcuts& shortcuts = state.shortcuts;
  Scalar* values = frame.values.data();
  while (checkpoint_ - execution.steps > kMostQuickMoves) {
    Shortcuts::Place& place = shortcuts.places[frame.next.index];
    if (place.state != Acquaintance::Planned) [[unlikely]] {
      if (!meetAgain(place.state)) {
        return;
      }
      Shortcut planned;
      place = {planShortcut(frame.next, planned) ? Acquaintance::Planned : Acquaintance::Refused,
               static_cast<uint32_t>(shortcuts.planned.size())};
      if (place.state == Acquaintance::Refused) {
        return;
      }
      shortcuts.planned.push_back(planned);
    }
    Shortcut& shortcut = shortcuts.planned[place.index];
    const Instruction& header = *shortcut.header;
    if (shortcut.width != 0) {
      if (!takeShortcut(memory, shortcut, values)) {
        return;
      }
      frame.next = header.next;
    } else {
      uint64_t condition = 0;
      if (!fetch(values, shortcut.operands[0], condition)) {
        return;
      }
      const uint32_t taken = header.opcode == Opcode::Branch && condition == 0 ? 1 : 0;
      QuickEdge& edge = shortcut.edges[taken];
      if (meetAgain(edge.state)) [[unlikely]] {
        edge.state = planEdge(frame.next, taken, edge, shortcuts.moves) ? Acquaintance::Planned : Acquaintance::Refused;
      }
      if (edge.state != Acquaintance::Planned ||
          !moveAlongEdge({shortcuts.moves.data() + edge.firstMove, edge.moveCount}, values)) {
        return;
      }
      ++state.blockCounts[edge.block.index];
      execution.steps += edge.moveCount;
      frame.next = edge.next;
    }
    ++execution.steps;
    execution.line = header.line != 0 ? header.line : execution.line;
  }
}

}  // namespace passlens::interpreter
