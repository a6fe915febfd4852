// Runs a processor's own intrinsic by its formula, as core/description/processor_intrinsics.h defines them. A lane is
// poison, or undefined, if anything that was read for it is.
#include <algorithm>

#include "core/description/processor_intrinsics.h"
#include "core/interpret/machine/machine.h"
#include "core/support/text.h"

namespace passlens::interpreter {
namespace {

// It holds a word that is shifted left by any byte's worth.
constexpr uint32_t kExactBits = 384;

using Number = WideInteger;

Number exactly(int64_t value) {
  return Number::fromSigned(kExactBits, value);
}

Number shifted(const Number& value, const Number& distance) {
  const auto count = static_cast<uint32_t>(distance.abs().limitedTo(256));
  return distance.isNegative() ? value.ashr(count) : value.shl(count);
}

// Loosest first, and a longer sign before its own start.
struct Operator {
  std::string_view sign;
  int level;
};
constexpr Operator kOperators[] = {{"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6},
                                   {"!=", 6}, {"<<", 8}, {">>", 8}, {"<=", 7}, {">=", 7}, {"<", 7},
                                   {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

Number applyOperator(std::string_view sign, const Number& left, const Number& right) {
  if (sign == "<<" || sign == ">>") {
    return shifted(left, sign == "<<" ? right : -right);
  }
  if (sign == "||" || sign == "&&") {
    return exactly(sign == "||" ? !left.isZero() || !right.isZero() : !left.isZero() && !right.isZero());
  }
  switch (sign[0]) {
    case '|':
      return left | right;
    case '^':
      return left ^ right;
    case '&':
      return left & right;
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
    case '%':
      return right.isZero() ? right : sign == "/" ? left.sdiv(right) : left.srem(right);
    default: {
      const char outcome = left == right ? '=' : left.slt(right) ? '<' : '>';
      return exactly(sign == "!=" ? outcome != '=' : sign.find(outcome) != std::string_view::npos);
    }
  }
}

class Evaluator {
 public:
  Evaluator(Machine& machine, const IntrinsicTable& table, Data arguments, TypeId result)
      : machine_(machine), table_(table), arguments_(arguments), floatType_(machine.types.scalar(result)) {
    for (size_t index = arguments.size(); index-- > 0;) {
      const TypeId element = machine.types.scalar(arguments[index].type);
      floatType_ = TypeStore::isFloat(element) ? element : floatType_;
      firstVector_ = machine.types.isVector(arguments[index].type) ? arguments[index].type : firstVector_;
      pointer_ = machine.types.isPointer(arguments[index].type) ? &arguments[index] : pointer_;
    }
  }

  Scalar run(std::string_view formula, TypeId type, uint32_t member, uint32_t lane) {
    rest_ = formula;
    type_ = type;
    member_ = member;
    lane_ = lane;
    return finish(choice());
  }

  [[noreturn]] static void fail() {
    throw Stop{Ending::Unsupported, "this intrinsic is not declared with the types that it has in LLVM"};
  }

 private:
  TypeId element() const { return machine_.types.scalar(type_); }
  uint32_t width() const { return machine_.bitsOf(element()); }

  Scalar finish(const Number& value) {
    const bool isUndefined = std::exchange(isUndefined_, false);
    if (std::exchange(isPoison_, false)) {
      return {WideInteger(width(), 0), true};
    }
    return isUndefined ? machine_.pack(PartlyDefined::unknown(width())) : Scalar{value.truncate(width())};
  }

  bool accept(std::string_view text) {
    while (dropPrefix(rest_, " ")) {
    }
    return dropPrefix(rest_, text);
  }

  // What is passed over reads and writes nothing.
  Number choiceIf(bool isWanted) {
    const bool wasSkipping = std::exchange(isSkipping_, isSkipping_ || !isWanted);
    Number value = choice();
    isSkipping_ = wasSkipping;
    return value;
  }

  Number choice() {
    Number condition = operation(0);
    if (!accept("?")) {
      return condition;
    }
    const Number first = choiceIf(!condition.isZero());
    PASSLENS_CHECK(accept(":"));
    const Number second = choiceIf(condition.isZero());
    return condition.isZero() ? second : first;
  }

  // Takes the operators that bind more tightly than `level`.
  Number operation(int level) {
    Number left = primary();
    while (true) {
      accept("");
      const Operator* next =
          std::ranges::find_if(kOperators, [&](const Operator& known) { return rest_.starts_with(known.sign); });
      if (next == std::end(kOperators) || next->level <= level) {
        return left;
      }
      accept(next->sign);
      left = applyOperator(next->sign, left, operation(next->level));
    }
  }

  Number closedBy(std::string_view sign) {
    Number value = choice();
    PASSLENS_CHECK(accept(sign));
    return value;
  }

  Number primary() {
    if (accept("(")) {
      return closedBy(")");
    }
    if (accept("-")) {
      return -primary();
    }
    if (accept("~")) {
      return ~primary();
    }
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" ()[],?:|&^=!<>+-*/%"));
    PASSLENS_CHECK(!word.empty());
    rest_.remove_prefix(word.size());
    if (word[0] <= '9') {
      const std::optional<Number> number = word.starts_with("0x") ? Number::fromHexadecimal(kExactBits, word.substr(2))
                                                                  : Number::fromDecimal(kExactBits, word);
      return number.value_or(exactly(0));
    }
    if (accept("(")) {
      return word == "sum" || word == "least" ? combineTerms(word == "sum") : call(word);
    }
    const uint32_t counters[] = {lane_,
                                 term_,
                                 member_,
                                 machine_.types.lanes(firstVector_),
                                 machine_.bitsOf(machine_.types.scalar(firstVector_)),
                                 machine_.types.lanes(type_),
                                 width()};
    if (const size_t index = std::string_view("ijklvnw").find(word[0]); index < std::size(counters)) {
      return exactly(counters[index]);
    }
    const std::optional<Number> index = accept("[") ? std::optional(closedBy("]")) : std::nullopt;
    return isSkipping_ ? exactly(0) : read(word[0], index);
  }

  uint64_t addressOf(const Number& index, bool isInBytes = false) {
    if (pointer_ == nullptr) {
      fail();
    }
    return machine_.address(*pointer_) + (index.low64() * (isInBytes ? 1 : machine_.layout.storeSize(element())));
  }

  Number take(const Scalar& scalar, bool isSigned) {
    isPoison_ |= scalar.isPoison;
    isUndefined_ |= static_cast<bool>(scalar.undefined);
    return isSigned ? scalar.bits.signExtend(kExactBits) : scalar.bits.zeroExtend(kExactBits);
  }

  Number read(char letter, const std::optional<Number>& index) {
    if (letter == 'm' || letter == 'p') {
      Scalars loaded;
      machine_.read(addressOf(index.value_or(exactly(0)), letter == 'p'), element(), loaded);
      return take(loaded[0], false);
    }
    auto position = static_cast<size_t>((letter | 32) - 'a');
    uint64_t lane = index                                                             ? index->limitedTo(UINT32_MAX)
                    : position < arguments_.size() && arguments_[position].count == 1 ? 0
                                                                                      : lane_;
    for (; position < arguments_.size(); lane -= arguments_[position++].count) {
      if (lane < arguments_[position].count) {
        return take(arguments_[position].first[lane], letter < 'a');
      }
    }
    fail();
  }

  Number combineTerms(bool adds) {
    constexpr uint64_t kMostTerms = 256;
    const uint64_t count = closedBy(",").limitedTo(kMostTerms);
    const std::string_view text = rest_;
    const uint32_t outer = term_;
    Number total = exactly(0);
    for (term_ = 0; term_ < count; ++term_) {
      const Number term = choice();
      total = adds ? total + term : term_ == 0 || term.slt(total) ? term : total;
      rest_ = text;
    }
    term_ = outer;
    choiceIf(false);
    PASSLENS_CHECK(accept(")"));
    return total;
  }

  Number call(std::string_view name) {
    std::vector<Number> inputs{choice()};
    while (accept(",")) {
      inputs.push_back(choice());
    }
    PASSLENS_CHECK(accept(")"));
    if (isSkipping_) {
      return exactly(0);
    }
    if (name == "store") {
      const Scalar stored = finish(inputs[1]);
      machine_.write(addressOf(inputs[0]), {element(), &stored, 1});
      return exactly(0);
    }
    if (name == "crc") {
      Number remainder =
          inputs[0] ^ (inputs[1] & Number::lowBits(kExactBits, static_cast<uint32_t>(inputs[2].low64())));
      for (uint64_t bit = 0; bit < inputs[2].low64(); ++bit) {
        remainder = remainder.bit(0) ? remainder.lshr(1) ^ inputs[3] : remainder.lshr(1);
      }
      return remainder;
    }
    const std::optional<Number> whole = callOnIntegers(name, inputs[0], inputs.back());
    return whole ? *whole : callOnFloats(name, inputs);
  }

  std::optional<Number> callOnIntegers(std::string_view name, const Number& first, const Number& last) const {
    if (name == "ssat" || name == "usat") {
      const Number most = Number::lowBits(kExactBits, name == "ssat" ? width() - 1 : width());
      const Number least = name == "ssat" ? ~most : exactly(0);
      return first.slt(least) ? least : most.slt(first) ? most : first;
    }
    if (name == "min" || name == "max") {
      return first.slt(last) == (name == "min") ? first : last;
    }
    if (name == "shift" || name == "roundshift") {
      const bool rounds = name == "roundshift" && last.isNegative();
      return shifted(rounds ? first + shifted(exactly(1), ~last) : first, last);
    }
    if (name == "bitlength" || name == "popcount") {
      return exactly(name == "popcount" ? first.countOnes() : first.activeBits());
    }
    if (name == "clmul") {
      Number product = exactly(0);
      for (uint32_t bit = 0; bit < last.activeBits(); ++bit) {
        product = last.bit(bit) ? product ^ first.shl(bit) : product;
      }
      return product;
    }
    if (name == "signed") {
      return first.truncate(static_cast<uint32_t>(last.low64())).signExtend(kExactBits);
    }
    return name == "abs" ? std::optional(first.abs()) : std::nullopt;
  }

  Number callOnFloats(std::string_view name, std::vector<Number>& inputs) const {
    const bool hasFloats = TypeStore::isFloat(floatType_);
    const FloatFormat format = formatOf(hasFloats ? floatType_ : kFloat);
    for (const FormulaFunction& own : table_.functions) {
      if (own.name == name) {
        return own.compute(format, inputs).zeroExtend(kExactBits);
      }
    }
    const Number first = inputs[0];
    const Number last = inputs.back();
    if (name == "convert") {
      const auto ofWidth = [](const Number& bits) {
        return formatOf(bits.low64() == 16 ? kHalf : bits.low64() == 32 ? kFloat : kDouble);
      };
      return floatConvert(ofWidth(inputs[1]), ofWidth(last), first.truncate(floatWidth(ofWidth(inputs[1]))))
          .zeroExtend(kExactBits);
    }
    if (!hasFloats) {
      fail();
    }
    for (Number& input : inputs) {
      input = input.truncate(floatWidth(format));
    }
    Number result = inputs[0];
    if (name == "toint") {
      return floatToIntegerSaturating(format, inputs[0], 128, true).signExtend(kExactBits);
    }
    if (name == "order") {
      return exactly(static_cast<int64_t>(floatCompare(format, inputs[0], inputs[1])));
    }
    if (name == "tofloat") {
      result = floatFromInteger(format, first, true);
    } else if (name == "scale") {
      result = floatScale(format, inputs[0], static_cast<int16_t>(last.low64()));
    } else if (name == "flush") {
      result = floatClassify(format, result) == FloatClass::Subnormal
                   ? floatZero(format, floatIsNegative(format, result))
                   : result;
    } else {
      result = foldFloats(name, inputs);
    }
    return result.zeroExtend(kExactBits);
  }

  Number foldFloats(std::string_view name, std::span<const Number> inputs) const {
    Instruction header{.opcode = Opcode::Call,
                       .variant = static_cast<uint8_t>(findIntrinsic("llvm." + std::string(name)))};
    for (const Opcode opcode : {Opcode::FAdd, Opcode::FSub, Opcode::FMul, Opcode::FDiv}) {
      header = name == opcodeName(opcode) ? Instruction{.opcode = opcode} : header;
    }
    const FoldedScalar folded = foldScalar(machine_.types, header, floatType_, floatType_, inputs);
    if (folded.kind != FoldedScalar::Kind::Value) {
      fail();
    }
    return folded.bits;
  }

  Machine& machine_;
  const IntrinsicTable& table_;
  Data arguments_;
  TypeId floatType_;
  TypeId firstVector_ = kI8;
  const Datum* pointer_ = nullptr;
  std::string_view rest_;
  TypeId type_;
  uint32_t member_ = 0;
  uint32_t lane_ = 0;
  uint32_t term_ = 0;
  bool isSkipping_ = false;
  bool isPoison_ = false;
  bool isUndefined_ = false;
};

}  // namespace

bool Machine::callProcessorIntrinsic(ValueId call, Data arguments) {
  const Function& function = *frames_.back().function;
  for (const IntrinsicTable* table : intrinsicTables) {
    const ProcessorIntrinsic* row = table->find(function, call);
    if (row == nullptr || row->formula == nullptr) {
      continue;
    }
    const TypeId result = function.type(call);
    const TypeId leading = leadingType(function, call);
    Evaluator evaluator(*this, *table, arguments, leading);
    for (uint32_t member = 0; leading != kVoid && member < (types.isStruct(result) ? types.partCount(result) : 1);
         ++member) {
      const TypeId type = types.isStruct(result) ? types.part(result, member) : leading;
      if (types.bits(types.scalar(type)) == 0) {
        Evaluator::fail();
      }
      spend(types.lanes(type));
      for (uint32_t lane = 0; lane < types.lanes(type); ++lane) {
        const Scalar value = evaluator.run(row->formula, type, member, lane);
        result_.insert(result_.end(), result == kVoid ? 0 : 1, value);
      }
    }
    return true;
  }
  return false;
}

}  // namespace passlens::interpreter
