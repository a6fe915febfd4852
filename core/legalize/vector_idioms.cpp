// C computes in `int`, so an average or a clamp of bytes arrives as wide arithmetic between extensions and a
// truncation. Users are visited before their operands, so that the largest idiom wins.
#include "core/legalize/vector_idioms.h"

#include "core/legalize/idiom_finder.h"

namespace passlens::legalize {
namespace {

using enum Intrinsic;

class Recognizer : IdiomFinder {
 public:
  using IdiomFinder::IdiomFinder;

  bool run() {
    std::vector<ValueId> reductions;
    for (ValueId value(function_.argumentCount()); value.index < function_.valueLimit(); ++value.index) {
      if (function_.intrinsic(value) == ReduceAdd) {
        reductions.push_back(value);
      }
    }
    changed_ = regroupTotals(function_, machine_, context_, reductions);
    visitBackward(&Recognizer::recognize);
    visitBackward(&Recognizer::splitWidenedLoad);
    return changed_;
  }

 private:
  void visitBackward(void (Recognizer::*visit)(ValueId)) {
    std::vector<ValueId> vectors;
    for (const BlockId block : context_.graph().reversePostorder()) {
      for (const ValueId value : function_.instructions(block)) {
        if (types_.isVector(typeOf(value))) {
          vectors.push_back(value);
        }
      }
    }
    for (size_t index = vectors.size(); index-- > 0;) {
      if (function_.isInstruction(vectors[index]) && function_.hasUses(vectors[index])) {
        builder_.placeBefore(vectors[index]);
        (this->*visit)(vectors[index]);
      }
    }
  }

  void recognize(ValueId value) {
    if (is(value, Opcode::FpExt) || is(value, Opcode::FpTrunc)) {
      convertHalves(value);
    } else if (!isInRegisters(typeOf(value))) {
      return;
    } else if (is(value, Opcode::Trunc) && isInRegisters(typeOf(leftOf(value)))) {
      recognizeTruncation(value);
    } else if (isShift(opcode(value))) {
      recognizeShift(value);
    } else if (is(value, Opcode::Mul)) {
      recognizeProduct(value);
    } else if (is(value, Opcode::Add) || is(value, Opcode::Sub)) {
      recognizeSum(value);
    } else if (function_.intrinsic(value) == Abs) {
      recognizeDifference(value);
    } else if (is(value, Opcode::Select) && types_.isVector(typeOf(leftOf(value)))) {
      TypeStore::isFloat(types_.element(typeOf(value))) ? recognizeFloatExtreme(value) : recognizeMaskedStep(value);
    } else if (is(value, Opcode::FAdd) || is(value, Opcode::FSub)) {
      recognizeContraction(value);
    }
  }

  // A user that truncates the root takes the narrow value itself.
  void replaceByExtension(ValueId root, ValueId narrow, bool isSigned, std::string_view idiom) {
    const ValueId extended = builder_.resize(narrow, typeOf(root), isSigned);
    const ValueId user = function_.hasOneUse(root) ? function_.firstUser(root) : ValueId();
    if (is(user, Opcode::Trunc)) {
      replace(user, builder_.resize(narrow, typeOf(user), isSigned), idiom);
      eraseIfDead(extended);
    } else {
      replace(root, extended, idiom);
    }
  }

  // The value that is clamped to this range before it is truncated; a bound that it keeps anyway need not be there.
  ValueId clampedTo(ValueId value, int64_t least, int64_t most) const {
    bool hasLeast = false;
    bool hasMost = false;
    for (uint32_t step = 0; step < 2 && familyOf(function_.intrinsic(value)) == IntrinsicFamily::Extreme; ++step) {
      const Intrinsic intrinsic = function_.intrinsic(value);
      const std::optional<int64_t> bound = uniformNumber(operand(value, 2));
      if (intrinsic == SMax && bound == least) {
        hasLeast = true;
      } else if (bound == most &&
                 (intrinsic == SMin || (intrinsic == UMin && factsOfLanes(rightOf(value)).isNonNegative()))) {
        hasMost = true;
      } else {
        break;
      }
      value = rightOf(value);
    }
    const Facts facts = factsOfLanes(value);
    const bool isClamped =
        (hasLeast || hasMost) && (hasLeast || facts.signedLeast >= least) && (hasMost || facts.signedGreatest <= most);
    return isClamped ? value : ValueId();
  }

  bool packDown(ValueId truncation, ValueId value, Intrinsic earlier, Intrinsic last) {
    const uint32_t target = laneBits(truncation);
    for (uint32_t bits = target; value && bits < laneBits(value); bits *= 2) {
      value = takes(bits == target ? last : earlier, bits) ? value : ValueId();
    }
    if (!value) {
      return false;
    }
    for (uint32_t bits = laneBits(value) / 2; bits >= target; bits /= 2) {
      value = builder_.intrinsic(bits == target ? last : earlier, shaped(value, bits), {value});
    }
    replace(truncation, value, "a saturating truncation");
    return true;
  }

  // `sum` is what is clamped to the truncation's range.
  bool saturateSum(ValueId truncation, ValueId sum, bool isSigned) {
    if (!is(sum, Opcode::Add) && !is(sum, Opcode::Sub)) {
      return false;
    }
    const uint32_t bits = laneBits(truncation);
    const bool adds = is(sum, Opcode::Add);
    const Intrinsic saturating = isSigned ? (adds ? SAddSaturate : SSubSaturate) : (adds ? UAddSaturate : USubSaturate);
    const Narrowing narrowing = narrowingOf(leftOf(sum), rightOf(sum));
    if (!narrowing || narrowing.bits > bits || !takes(saturating, bits) || !fits(leftOf(sum), bits, isSigned) ||
        !fits(rightOf(sum), bits, isSigned)) {
      return false;
    }
    replace(truncation, callOnNarrowed(saturating, typeOf(truncation), leftOf(sum), rightOf(sum), bits),
            "a saturating sum or difference");
    return true;
  }

  void recognizeTruncation(ValueId truncation) {
    const ValueId source = leftOf(truncation);
    const uint32_t bits = laneBits(truncation);
    const auto most = static_cast<int64_t>(lowMask(bits));
    const bool isCapped = function_.intrinsic(source) == UMin && uniformNumber(operand(source, 2)) == most;
    const ValueId asSigned = clampedTo(source, ~(most / 2), most / 2);
    const ValueId asUnsigned = clampedTo(source, 0, most);
    if (saturateSum(truncation, asSigned, true) || saturateSum(truncation, asUnsigned, false) ||
        packDown(truncation, asSigned, PackSigned, PackSigned) ||
        packDown(truncation, asUnsigned, PackSigned, PackSignedToUnsigned) ||
        (isCapped && packDown(truncation, rightOf(source), PackUnsigned, PackUnsigned))) {
      return;
    }
    function_[truncation].flags |=
        (fits(source, bits, false) ? kNoUnsignedWrap : 0) | (fits(source, bits, true) ? kNoSignedWrap : 0);
  }

  // The other kind of shift differs only in the bits that come in, which a truncation may drop.
  bool shiftsAs(ValueId shift, bool isSigned, uint32_t amount) const {
    const ValueId user = function_.hasOneUse(shift) ? function_.firstUser(shift) : ValueId();
    return is(shift, Opcode::AShr) == isSigned ||
           (is(user, Opcode::Trunc) && laneBits(user) + amount <= laneBits(shift));
  }

  void recognizeAverage(ValueId shift) {
    SmallVector<ValueId> terms{leftOf(leftOf(shift)), rightOf(leftOf(shift))};
    for (uint32_t index = 0; index < 2 && terms.size() == 2; ++index) {
      if (const ValueId inner = terms[index]; isSoleUse(inner, Opcode::Add)) {
        terms[index] = leftOf(inner);
        terms.push_back(rightOf(inner));
      }
    }
    const bool rounds = terms.size() == 3;
    if (const uint32_t one = terms.find(numberLike(shift, 1)); rounds && one < 3) {
      terms.erase(one);
    }
    const Narrowing narrowing = terms.size() == 2 ? narrowingOf(terms[0], terms[1]) : Narrowing();
    const Intrinsic average =
        narrowing.isSigned ? (rounds ? SAverage : SHalvingAdd) : (rounds ? UAverage : UHalvingAdd);
    if (narrowing && shiftsAs(shift, narrowing.isSigned, 1) && (!rounds || takes(average, narrowing.bits))) {
      const ValueId narrow = callOnNarrowed(average, shaped(shift, narrowing.bits), terms[0], terms[1], narrowing.bits);
      replaceByExtension(shift, narrow, narrowing.isSigned, "an average of narrower lanes");
    }
  }

  void recognizeHighProduct(ValueId shift, uint32_t amount) {
    const ValueId product = leftOf(shift);
    const auto [bits, isSigned] = narrowingOf(leftOf(product), rightOf(product));
    const Intrinsic high = isSigned ? SMulHigh : UMulHigh;
    if (bits == 0 || amount < bits || amount >= bits * 2 || !shiftsAs(shift, isSigned, amount) ||
        !(takes(high, bits) || (bits == 32 && takes(UMulHalves, 64)))) {
      return;
    }
    ValueId narrow = callOnNarrowed(high, shaped(shift, bits), leftOf(product), rightOf(product), bits);
    if (amount > bits) {
      narrow = builder_.binary(isSigned ? Opcode::AShr : Opcode::LShr, narrow, amount - bits);
    }
    replaceByExtension(shift, narrow, isSigned, "the high half of a product of narrower lanes");
  }

  void recognizeShift(ValueId shift) {
    const Intrinsic all = is(shift, Opcode::Shl) ? ShlAll : is(shift, Opcode::LShr) ? LShrAll : AShrAll;
    const int64_t amount = is(shift, Opcode::Shl) ? 0 : uniformNumber(rightOf(shift)).value_or(0);
    if (const ValueId scalar = splatScalar(rightOf(shift)); scalar && takes(all, laneBits(shift))) {
      Builder there(function_, rightOf(shift));
      const ValueId count =
          there.insertElement(constants_.zero(types_.vector(kI64, 2)), there.resize(scalar, kI64, false), 0);
      replace(shift, builder_.intrinsic(all, typeOf(shift), {leftOf(shift), count}),
              "a shift of all lanes by one amount");
    } else if (amount == 1 && isSoleUse(leftOf(shift), Opcode::Add)) {
      recognizeAverage(shift);
    } else if (amount > 1 && amount < laneBits(shift) && isSoleUse(leftOf(shift), Opcode::Mul)) {
      recognizeHighProduct(shift, static_cast<uint32_t>(amount));
    }
  }

  // Without what only clears or extends over the upper halves of 64-bit lanes.
  ValueId lowHalves(ValueId value) const {
    if (is(value, Opcode::And) && uniformNumber(rightOf(value)) == UINT32_MAX) {
      return leftOf(value);
    }
    const bool isExtended = is(value, Opcode::AShr) && uniformNumber(rightOf(value)) == 32 &&
                            is(leftOf(value), Opcode::Shl) && rightOf(leftOf(value)) == rightOf(value);
    return isExtended ? leftOf(leftOf(value)) : value;
  }

  void recognizeProduct(ValueId product) {
    const ValueId left = leftOf(product);
    const ValueId right = rightOf(product);
    const uint32_t bits = laneBits(product);
    for (const Intrinsic halves : {UMulHalves, SMulHalves}) {
      if (takes(halves, bits) && fits(left, bits / 2, halves == SMulHalves) &&
          fits(right, bits / 2, halves == SMulHalves)) {
        replace(product, builder_.intrinsic(halves, typeOf(product), {lowHalves(left), lowHalves(right)}),
                "a product of the lanes' low halves");
        return;
      }
    }
    // One factor's upper half is zero, so the second product of each pair is too.
    if (takes(MulAddNeighbours, bits) && fits(left, 16, true) && fits(right, 16, true) &&
        (fits(left, 16, false) || fits(right, 16, false))) {
      const TypeId pairs = types_.vector(kI16, lanesOf(product) * 2);
      replace(product,
              builder_.intrinsic(
                  MulAddNeighbours, typeOf(product),
                  {builder_.cast(Opcode::Bitcast, left, pairs), builder_.cast(Opcode::Bitcast, right, pairs)}),
              "a product of 16-bit numbers");
      return;
    }
    const auto [narrowBits, isSigned] = narrowingOf(left, right);
    const Intrinsic wide = isSigned ? SMulWideLow : UMulWideLow;
    if (narrowBits != 0 && (takes(wide, narrowBits * 2) || (bits == 32 && !takes(Opcode::Mul, 32)))) {
      replaceByExtension(product, callOnNarrowed(wide, shaped(product, narrowBits * 2), left, right, narrowBits),
                         isSigned, "a product of narrower lanes");
    }
  }

  bool isProductOfShorts(ValueId value) const {
    if (!isSoleUse(value, Opcode::Mul)) {
      return false;
    }
    const Narrowing narrowing = narrowingOf(leftOf(value), rightOf(value));
    return narrowing.bits == 8 ||
           (narrowing.bits == 16 && fits(leftOf(value), 16, true) && fits(rightOf(value), 16, true));
  }

  // The 16-bit lanes of two factors in turn. Bytes are interleaved before they are extended, and splats where they are.
  ValueId interleaveFactors(ValueId first, ValueId second) {
    SmallVector<int32_t, 16> lanes;
    for (uint32_t lane = 0; lane < lanesOf(first) * 2; ++lane) {
      lanes.push_back(static_cast<int32_t>((lane / 2) + (lane % 2 * lanesOf(first))));
    }
    const bool areAlike =
        isExtension(first) && opcode(first) == opcode(second) && typeOf(leftOf(first)) == typeOf(leftOf(second));
    const ValueId parts[] = {areAlike ? leftOf(first) : narrowed(first, 16),
                             areAlike ? leftOf(second) : narrowed(second, 16)};
    const bool areOutside = splatScalar(first) && splatScalar(second) && blockOf(first) == blockOf(second) &&
                            blockOf(first) != builder_.position().block;
    const ValueId both =
        (areOutside ? Builder(function_, terminator(blockOf(first))) : builder_).shuffle(parts[0], parts[1], lanes);
    return builder_.resize(both, shaped(both, 16), is(first, Opcode::SExt));
  }

  // One instruction takes two products and their sum. In a longer sum, the last two terms are paired.
  bool recognizeSumOfProducts(ValueId sum) {
    const bool isLonger = isSoleUse(leftOf(sum), Opcode::Add);
    const ValueId first = isLonger ? rightOf(leftOf(sum)) : leftOf(sum);
    const ValueId second = rightOf(sum);
    if (!takes(MulAddNeighbours, laneBits(sum)) || !isProductOfShorts(first) || !isProductOfShorts(second)) {
      return false;
    }
    const auto factor = [&](ValueId product, bool isVarying) {
      return operand(product, isExtension(leftOf(product)) == isVarying ? 0 : 1);
    };
    const ValueId paired = builder_.intrinsic(MulAddNeighbours, typeOf(sum),
                                              {interleaveFactors(factor(first, true), factor(second, true)),
                                               interleaveFactors(factor(first, false), factor(second, false))});
    replace(sum, isLonger ? builder_.binary(Opcode::Add, leftOf(leftOf(sum)), paired) : paired,
            "a sum of products of 16-bit numbers");
    return true;
  }

  void recognizeSum(ValueId sum) {
    if (is(sum, Opcode::Add) && recognizeSumOfProducts(sum)) {
      return;
    }
    const ValueId left = leftOf(sum);
    const ValueId right = rightOf(sum);
    const bool adds = is(sum, Opcode::Add);
    const auto isCount = [&](ValueId value) { return isSoleUse(value, Opcode::ZExt) && laneBits(leftOf(value)) == 1; };
    if (isCount(right) || (adds && isCount(left))) {
      const ValueId mask = builder_.cast(Opcode::SExt, leftOf(isCount(right) ? right : left), typeOf(sum));
      replace(sum, builder_.binary(adds ? Opcode::Sub : Opcode::Add, isCount(right) ? left : right, mask),
              "a count of true lanes, each of which is -1");
      return;
    }
    for (const Intrinsic difference : {UDifference, SDifference}) {
      const bool isSigned = difference == SDifference;
      if (!adds && function_.intrinsic(left) == (isSigned ? SMax : UMax) &&
          function_.intrinsic(right) == (isSigned ? SMin : UMin) && rightOf(left) == rightOf(right) &&
          operand(left, 2) == operand(right, 2) && takes(difference, laneBits(sum))) {
        replace(sum, builder_.intrinsic(difference, typeOf(sum), {rightOf(left), operand(left, 2)}),
                "an absolute difference");
        return;
      }
    }
    // Where lanes are extended one doubling at a time, the sum is taken after the first.
    const auto [bits, isSigned] = takes(ZExtHigh, laneBits(sum)) ? narrowingOf(left, right) : Narrowing();
    if (bits != 0 && bits * 2 < laneBits(sum)) {
      const ValueId first = narrowed(left, bits * 2);
      replaceByExtension(sum, builder_.binary(opcode(sum), first, narrowed(right, bits * 2)), isSigned || !adds,
                         "exact in narrower lanes");
    }
  }

  void recognizeDifference(ValueId magnitude) {
    const ValueId difference = rightOf(magnitude);
    if (!isSoleUse(difference, Opcode::Sub)) {
      return;
    }
    const ValueId left = leftOf(difference);
    const ValueId right = rightOf(difference);
    if (const auto [bits, isSigned] = narrowingOf(left, right); bits != 0) {
      replaceByExtension(magnitude,
                         callOnNarrowed(isSigned ? SDifference : UDifference, shaped(left, bits), left, right, bits),
                         false, "an absolute difference of narrower lanes");
    } else if (has(difference, kNoSignedWrap) && takes(SDifference, laneBits(left))) {
      replace(magnitude, builder_.intrinsic(SDifference, typeOf(left), {left, right}), "an absolute difference");
    }
  }

  // Lanes that are to stay as they are can add zero, and a choice between something and zero is an `and`.
  void recognizeMaskedStep(ValueId select) {
    for (uint32_t side = 1; side <= 2; ++side) {
      const ValueId stepped = operand(select, side);
      const ValueId kept = operand(select, 3 - side);
      const Opcode kind = opcode(stepped);
      const bool hasNeutralZero =
          kind == Opcode::Add || kind == Opcode::Sub || kind == Opcode::Or || kind == Opcode::Xor;
      if (!hasNeutralZero || !function_.hasOneUse(stepped) ||
          (leftOf(stepped) != kept && (kind == Opcode::Sub || rightOf(stepped) != kept))) {
        continue;
      }
      const ValueId step = leftOf(stepped) == kept ? rightOf(stepped) : leftOf(stepped);
      const ValueId zero = constants_.zero(typeOf(select));
      const ValueId masked = builder_.select(leftOf(select), side == 1 ? step : zero, side == 1 ? zero : step);
      replace(select, builder_.binary(kind, kept, masked), "a step that is zero in some lanes");
      return;
    }
  }

  // Splitting loses the flags that let selection do this.
  void recognizeContraction(ValueId sum) {
    const bool isSplit = !machine_.isLegalFloatOrVector(types_, typeOf(sum));
    for (uint32_t side = 0; side < 2 && isSplit && machine_.selections.takes(FMulAdd, types_.element(typeOf(sum)));
         ++side) {
      const ValueId product = operand(sum, side);
      if (has(sum, kAllowContract) && isSoleUse(product, Opcode::FMul) && has(product, kAllowContract)) {
        ValueId inputs[] = {leftOf(product), rightOf(product), operand(sum, 1 - side)};
        ValueId& negated = inputs[side == 0 ? 2 : 0];
        negated = is(sum, Opcode::FSub) ? builder_.unary(Opcode::FNeg, negated) : negated;
        replace(sum, builder_.intrinsic(FMulAdd, typeOf(sum), inputs), "a product and a sum that may round once");
        return;
      }
    }
  }

  void recognizeFloatExtreme(ValueId select) {
    const ValueId condition = leftOf(select);
    if (!is(condition, Opcode::FCmp) || !machine_.selections.takes(FloatLesser, types_.element(typeOf(select)))) {
      return;
    }
    const bool isUnordered = predicateOf(condition) == Predicate::FUge || predicateOf(condition) == Predicate::FUle;
    const Predicate order = isUnordered ? inverse(predicateOf(condition)) : predicateOf(condition);
    const ValueId first = operand(select, isUnordered ? 2 : 1);
    const ValueId second = operand(select, isUnordered ? 1 : 2);
    const bool isStraight = leftOf(condition) == first && rightOf(condition) == second;
    const bool isCrossed = leftOf(condition) == second && rightOf(condition) == first;
    if ((order == Predicate::FOlt || order == Predicate::FOgt) && (isStraight || isCrossed)) {
      const Intrinsic extreme = (order == Predicate::FOlt) == isStraight ? FloatLesser : FloatGreater;
      replace(select, builder_.intrinsic(extreme, typeOf(select), {first, second}), "a minimum or maximum of floats");
    }
  }

  // A vector of `half` has no register, so its bits are what is loaded, stored and converted.
  void convertHalves(ValueId conversion) {
    const ValueId source = leftOf(conversion);
    const TypeId bits = shaped(source, 16);
    const TypeId from = types_.element(typeOf(source));
    const TypeId to = types_.element(typeOf(conversion));
    if (!isInRegisters(bits) || !takes(ToHalves, 16)) {
      return;
    }
    if (from == kHalf && to == kFloat) {
      ValueId packed;
      if (isSoleUse(source, Opcode::Load) && isSimpleAccess(source)) {
        packed = Builder(function_, source).load(bits, leftOf(source), function_[source].alignment());
      } else {
        packed = builder_.cast(Opcode::Bitcast, is(source, Opcode::Bitcast) ? leftOf(source) : source, bits);
      }
      replace(conversion, builder_.intrinsic(FromHalves, typeOf(conversion), {packed}), "a conversion from `half`");
    } else if (from == kFloat && to == kHalf) {
      const ValueId packed = builder_.intrinsic(ToHalves, bits, {source});
      if (const ValueId user = function_.firstUser(conversion); isSimpleAccess(user) || is(user, Opcode::Bitcast)) {
        function_.setOperand(user, 0, packed);
      }
      replace(conversion, builder_.cast(Opcode::Bitcast, packed, typeOf(conversion)), "a conversion to `half`");
    }
  }

  // Where only a register's first lanes can be widened, each register of the result loads its own.
  void splitWidenedLoad(ValueId cast) {
    constexpr uint32_t kMostParts = 16;
    if (!isCast(opcode(cast)) || !isInRegisters(typeOf(cast)) || !isSoleUse(leftOf(cast), Opcode::Load)) {
      return;
    }
    const ValueId load = leftOf(cast);
    const TypeId element = types_.element(typeOf(cast));
    const bool widensIntegers = isExtension(cast) || (isFloatCast(opcode(cast)) && laneBits(load) < 32);
    const Intrinsic low = widensIntegers ? ZExtLow : ConvertLow;
    const TypeId widened = widensIntegers ? types_.integer(laneBits(cast)) : element;
    const uint32_t width =
        (machine_.selections.takesWide(low, widened) ? machine_.vectorBits : kNarrowVectorBits) / laneBits(cast);
    const uint32_t count = lanesOf(cast) / width;
    if (is(cast, Opcode::Bitcast) || !isSimpleAccess(load) || !isInRegisters(typeOf(load)) ||
        laneBits(load) >= laneBits(cast) || count < 2 || count > kMostParts || !std::has_single_bit(lanesOf(cast)) ||
        !machine_.selections.takes(low, widened) || takes(ZExtHigh, 16)) {
      return;
    }
    Builder there(function_, load);
    SmallVector<ValueId, kMostParts> parts;
    for (uint32_t index = 0; index < count; ++index) {
      const uint32_t offset = index * width * laneBits(load) / 8;
      const ValueId part =
          there.load(types_.vector(types_.element(typeOf(load)), width), there.offsetPointer(leftOf(load), offset),
                     alignmentAtOffset(function_[load].alignment(), offset));
      parts.push_back(builder_.cast(opcode(cast), part, types_.vector(element, width), flagsOf(cast)));
    }
    for (; parts.size() > 1; parts.resize(parts.size() / 2)) {
      SmallVector<int32_t, 16> both;
      for (uint32_t lane = 0; lane < lanesOf(parts[0]) * 2; ++lane) {
        both.push_back(static_cast<int32_t>(lane));
      }
      for (uint32_t index = 0; index < parts.size(); index += 2) {
        parts[index / 2] = builder_.shuffle(parts[index], parts[index + 1], both);
      }
    }
    replace(cast, parts[0], "widened as it is loaded, a register at a time");
  }
};

}  // namespace

bool hasVectors(const Function& function) {
  for (ValueId value(function.argumentCount()); value.index < function.valueLimit(); ++value.index) {
    if (function.types().isVector(function.type(value))) {
      return true;
    }
  }
  return false;
}

bool recognizeVectorIdioms(Function& function, const MachineDescription& machine, PassContext& context) {
  return Recognizer(function, machine, context).run();
}

}  // namespace passlens::legalize
