// An integer of several words, computed a word at a time.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

// Past this, what would take more than a few instructions for each word goes through memory.
constexpr uint32_t kMostWordsInline = 16;

// Each of the three is a low and a high word.
Values addPairs(Opcode opcode, const Values& left, const Values& right) {
  Rewriter& rewriter = left[0].rewriter();
  const bool adds = opcode == Opcode::Add;
  const bool isCarryKnown =
      right[0].isZero() || (adds && left[0].isZero()) || (left[0].isConstant() && right[0].isConstant());
  if (rewriter.machine.hasCarryFlag && !isCarryKnown) {
    const TypeId pair = rewriter.types.structure(SmallVector<TypeId>{rewriter.word, rewriter.word});
    const Node node =
        Node::call(adds ? Intrinsic::AddPairs : Intrinsic::SubtractPairs, pair, {left[0], left[1], right[0], right[1]});
    return rewriter.pieces(split(rewriter.emit(node)));
  }
  const Value low = left[0].binary(opcode, right[0]);
  const Value high = left[1].binary(opcode, right[1]);
  if (right[0].isZero() || (adds && left[0].isZero())) {
    return {low, high};
  }
  const Value carries = adds ? low.compare(Predicate::Ult, left[0]) : left[0].compare(Predicate::Ult, right[0]);
  return {low, high.binary(opcode, carries.resize(rewriter.word))};
}

// A borrow is a carry of -1, which has its own sign as its high word.
Values addWords(Opcode opcode, Values left, const Values& right) {
  const Value zero = left[0].constant(0);
  Value carry = zero;
  for (uint32_t index = 0; index + 1 < left.size(); ++index) {
    const bool isLast = index + 2 == left.size();
    Values sum =
        addPairs(opcode, {left[index], isLast ? left.back() : zero}, {right[index], isLast ? right.back() : zero});
    sum = addPairs(Opcode::Add, sum, {carry, opcode == Opcode::Add ? zero : carry});
    left[index] = sum[0];
    carry = sum[1];
  }
  left.back() = carry;
  return left;
}

// The low and high words.
Values fullProduct(Value left, Value right, bool isSigned) {
  Rewriter& rewriter = left.rewriter();
  const TypeId wide = left.integerType(rewriter.wordBits * 2);
  if (left.isConstant()) {
    std::swap(left, right);
  }
  const std::optional<WideInteger> known = right.knownBits();
  if (known && (left.isConstant() || known->isZero() || (known->isPowerOfTwo() && !known->isNegative()))) {
    return wordsOf(left.resize(wide, isSigned).mul(right.resize(wide, isSigned)));
  }
  const auto extend = [&](Value word) {
    return word.isConstant() ? word.resize(wide, isSigned)
                             : rewriter.emit(isSigned ? Opcode::SExt : Opcode::ZExt, wide, {word});
  };
  return wordsOf(split(rewriter.emit(Opcode::Mul, wide, {extend(left), extend(right)})));
}

bool isSignExtended(const Values& words) {
  const Function& function = words[0].rewriter().function;
  if (words[0].isConstant()) {
    return words[1] == words[0].signMask();
  }
  return function.opcode(words[1].id()) == Opcode::AShr && function.operand(words[1].id(), 0) == words[0].id() &&
         function.operand(words[1].id(), 1) == words[0].constant(words[0].bits() - 1).id();
}

void storeWords(const Values& words, const Access& place) {
  for (uint32_t index = 0; index < words.size(); ++index) {
    store(words[index], place.at(uint64_t{index} * (words[0].bits() / 8)));
  }
}

Values loadWords(uint32_t count, const Access& place) {
  const Rewriter& rewriter = place.pointer.rewriter();
  Values words;
  for (uint32_t index = 0; index < count; ++index) {
    words.push_back(load(rewriter.word, place.at(uint64_t{index} * (rewriter.wordBits / 8))));
  }
  return words;
}

Values multiplyInMemory(const Values& left, const Values& right) {
  Rewriter& rewriter = left[0].rewriter();
  const uint32_t bytes = left.size() * (rewriter.wordBits / 8);
  const Access buffers{rewriter.scratchSlot(uint64_t{bytes} * 3), rewriter.wordBits / 8};
  storeWords(left, buffers);
  storeWords(right, buffers.at(bytes));
  rewriter.callHelper("__passlens_multiply", kVoid, {buffers.pointer, rewriter.integer(kI32, bytes / 4)});
  return loadWords(left.size(), buffers.at(uint64_t{bytes} * 2));
}

// It needs no more than two rows of a long multiplication.
bool isSparse(const Values& words) {
  return std::count_if(words.begin(), words.end(), [](Value word) { return !word.isZero(); }) <= 2;
}

Values multiplyWords(const Values& left, const Values& right) {
  const uint32_t count = left.size();
  if (count > kMostWordsInline && !isSparse(right)) {
    return isSparse(left) ? multiplyWords(right, left) : multiplyInMemory(left, right);
  }
  if (count == 2 && isSignExtended(left) && isSignExtended(right)) {
    return fullProduct(left[0], right[0], true);
  }
  Values result(count, left[0].constant(0));
  for (uint32_t row = 0; row < count; ++row) {
    if (right[row].isZero()) {
      continue;
    }
    Value carry = left[0].constant(0);
    for (uint32_t column = row; column + 1 < count; ++column) {
      Values sum = fullProduct(left[column - row], right[row], false);
      for (const Value addend : {result[column], carry}) {
        sum = addPairs(Opcode::Add, sum, {addend, addend.constant(0)});
      }
      result[column] = sum[0];
      carry = sum[1];
    }
    result.back() = result.back().add(carry).add(left[count - 1 - row].mul(right[row]));
  }
  return result;
}

// Moves whole words, by loading them from among words of `fill`. Any amount stays within the slot.
Values slideInMemory(const Values& words, Value fill, Value amount, bool isLeft) {
  Rewriter& rewriter = fill.rewriter();
  const uint32_t count = words.size();
  const uint32_t wordBytes = rewriter.wordBits / 8;
  const uint64_t bytes = uint64_t{count} * wordBytes;
  const Access slot{rewriter.scratchSlot(bytes * 2), wordBytes};
  storeWords(words, slot.at(isLeft ? bytes : 0));
  storeWords(Values(count, fill), slot.at(isLeft ? 0 : bytes));
  const Value distance = amount.freeze().lshr(floorLog2(rewriter.wordBits));
  const Value steps = distance.apply(Intrinsic::UMin, {distance.constant(count)});
  const Value start = isLeft ? steps.constant(count).sub(steps) : steps;
  return loadWords(count, {rewriter.offset(slot.pointer, start.mul(wordBytes)), wordBytes});
}

// Words stand in the order in which the shift moves bits: from each word to the one before it.
Values shiftWords(Opcode opcode, Values words, Value amount) {
  const uint32_t wordBits = amount.bits();
  const bool isLeft = opcode == Opcode::Shl;
  const Value fill = opcode == Opcode::AShr ? words.back().signMask() : amount.constant(0);
  const Value within = amount.bitAnd(wordBits - 1);
  if (isLeft) {
    std::reverse(words.begin(), words.end());
  }
  for (uint32_t index = 0; index + 1 < words.size() && !within.isZero(); ++index) {
    words[index] = isLeft ? words[index].apply(Intrinsic::FunnelLeft, {words[index + 1], within})
                          : words[index + 1].apply(Intrinsic::FunnelRight, {words[index], within});
  }
  words.back() = words.back().binary(opcode, within);
  const bool usesMemory = words.size() > kMostWordsInline && !amount.isConstant();
  for (uint32_t distance = 1; !usesMemory && distance < words.size(); distance *= 2) {
    const Value moves = amount.bitAnd(int64_t{distance} * wordBits).compare(Predicate::Ne, 0);
    for (uint32_t index = 0; index < words.size(); ++index) {
      words[index] = choose({moves, index + distance < words.size() ? words[index + distance] : fill, words[index]});
    }
  }
  if (isLeft) {
    std::reverse(words.begin(), words.end());
  }
  return usesMemory ? slideInMemory(words, fill, amount, isLeft) : words;
}

// It is the borrow of a subtraction, which says "less" or "not less".
Value comparePairs(Predicate predicate, const Values& left, const Values& right) {
  if (toUnsigned(predicate) == Predicate::Ugt || toUnsigned(predicate) == Predicate::Ule) {
    return comparePairs(swapped(predicate), right, left);
  }
  const Intrinsic less = isSigned(predicate) ? Intrinsic::PairSLess : Intrinsic::PairULess;
  const Intrinsic atLeast = isSigned(predicate) ? Intrinsic::PairSAtLeast : Intrinsic::PairUAtLeast;
  return left[0].rewriter().emit(Node::call(toUnsigned(predicate) == Predicate::Ult ? less : atLeast, kI1,
                                            {left[0], left[1], right[0], right[1]}));
}

Value compareWords(Predicate predicate, const Values& left, const Values& right) {
  if (isEquality(predicate)) {
    Value difference = left[0].constant(0);
    for (uint32_t index = 0; index < left.size(); ++index) {
      difference = difference.bitOr(left[index].bitXor(right[index]));
    }
    return difference.compare(predicate, 0);
  }
  // Low words at the end of their range cannot change the answer.
  const Predicate plain = toUnsigned(predicate);
  const Value neutral = left[0].constant(plain == Predicate::Ult || plain == Predicate::Uge ? 0 : -1);
  uint32_t index = 0;
  while (index + 1 < left.size() && right[index] == neutral) {
    ++index;
  }
  // The highest words that differ decide. Flipping the sign bits makes a signed comparison of low words unsigned.
  Values deciding{left[index], right[index]};
  for (++index; index < left.size(); ++index) {
    const bool isTieKnown = left[index].isConstant() && right[index].isConstant();
    if (index + 1 == left.size() && neutral.rewriter().machine.hasCarryFlag && !isTieKnown) {
      return comparePairs(predicate, {deciding[0], left[index]}, {deciding[1], right[index]});
    }
    const bool flips = index + 1 == left.size() && isSigned(predicate);
    const Value flip = neutral.constant(flips ? INT64_MIN >> (64 - neutral.bits()) : 0);
    const Values low{deciding[0].bitXor(flip), deciding[1].bitXor(flip)};
    const Value ties = left[index].compare(Predicate::Eq, right[index]);
    deciding = {choose({ties, low[0], left[index]}), choose({ties, low[1], right[index]})};
  }
  return deciding[0].compare(predicate, deciding[1]);
}

Value countBits(Intrinsic intrinsic, Values words) {
  const Value zeroIsPoison = words[0].rewriter().zero(kI1);
  if (intrinsic == Intrinsic::CountTrailingZeros) {
    std::reverse(words.begin(), words.end());
  }
  Value count;
  for (const Value word : words) {
    if (intrinsic == Intrinsic::CountOnes) {
      count = count ? count.add(word.apply(intrinsic)) : word.apply(intrinsic);
    } else if (!count) {
      count = word.apply(intrinsic, {zeroIsPoison});
    } else {
      count = choose(
          {word.compare(Predicate::Eq, 0), count.add(word.bits()), word.apply(intrinsic, {zeroIsPoison.constant(1)})});
    }
  }
  return count;
}

}  // namespace

Values wordsOf(Value value) {
  Rewriter& rewriter = value.rewriter();
  const TypeAction action = rewriter.actionOf(value.type());
  if (value.bits() <= rewriter.wordBits) {
    return {action == TypeAction::Legal ? value.resize(rewriter.word) : widen(value, Upper::Garbage, rewriter.word)};
  }
  if (value.isCompound()) {
    return action == TypeAction::PromoteInteger ? wordsOf(rewriter.piece(value, 0)) : rewriter.pieces(value);
  }
  const std::optional<WideInteger> bits = value.knownBits();
  PASSLENS_CHECK(bits);
  Values words;
  for (uint32_t bit = 0; bit < value.bits(); bit += rewriter.wordBits) {
    words.push_back(rewriter.zero(rewriter.word).constant(bits->extract(bit, rewriter.wordBits)));
  }
  return words;
}

Value fromWords(TypeId type, const Values& words) {
  Rewriter& rewriter = words[0].rewriter();
  if (words.size() == 1) {
    return words[0].resize(type);
  }
  if (rewriter.actionOf(type) == TypeAction::PromoteInteger) {
    return narrow(type, fromWords(rewriter.containerOf(type), words), Upper::Garbage);
  }
  if (!std::all_of(words.begin(), words.end(), [](Value word) { return word.knownBits().has_value(); })) {
    return rewriter.makeCompound(type, words);
  }
  WideInteger bits(rewriter.types.bits(type), 0);
  for (uint32_t index = 0; index < words.size(); ++index) {
    bits.insert(index * rewriter.wordBits, *words[index].knownBits());
  }
  return rewriter.zero(type).constant(bits);
}

Value expandInteger(const Node& node) {
  const Intrinsic intrinsic = node.intrinsic();
  Values words = wordsOf(node[0]);
  if (familyOf(intrinsic) == IntrinsicFamily::BitCount) {
    return countBits(intrinsic, words).resize(node.type);
  }
  if (intrinsic == Intrinsic::ByteSwap || intrinsic == Intrinsic::BitReverse) {
    std::reverse(words.begin(), words.end());
    for (Value& word : words) {
      word = word.apply(intrinsic);
    }
    return fromWords(node.type, words);
  }
  if (node.opcode == Opcode::Call || isDivision(node.opcode)) {
    return {};
  }
  const Values right = wordsOf(node[1]);
  if (node.opcode == Opcode::ICmp) {
    return compareWords(node.predicate(), words, right);
  }
  if (isShift(node.opcode)) {
    return fromWords(node.type, shiftWords(node.opcode, words, right[0]));
  }
  if (!isBitwise(node.opcode)) {
    return fromWords(node.type,
                     node.opcode == Opcode::Mul ? multiplyWords(words, right) : addWords(node.opcode, words, right));
  }
  for (uint32_t index = 0; index < words.size(); ++index) {
    words[index] = words[index].binary(node.opcode, right[index]);
  }
  return fromWords(node.type, words);
}

Value expandResize(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const bool isSigned = node.opcode == Opcode::SExt;
  Values words = rewriter.isLegal(node[0].type()) ? Values{node[0].resize(rewriter.word, isSigned)} : wordsOf(node[0]);
  words.resize(std::max(rewriter.types.bits(node.type) / rewriter.wordBits, 1U),
               isSigned ? words.back().signMask() : words[0].constant(0));
  return fromWords(node.type, words);
}

}  // namespace passlens::legalize
