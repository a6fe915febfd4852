#include "core/legalize/lane_operations.h"

#include <algorithm>

namespace passlens {
namespace {

using enum Intrinsic;

class Speller {
 public:
  Speller(Builder& builder, Intrinsic intrinsic)
      : builder_(builder),
        function_(builder.function()),
        types_(function_.types()),
        constants_(function_.constants()),
        intrinsic_(intrinsic),
        isSigned_(readsLanesAsSigned(intrinsic)),
        type_(function_.resultType()) {}

  ValueId run() {
    if (isAmong(UAverage, SAverage, UHalvingAdd, SHalvingAdd, UMulHigh, SMulHigh)) {
      return upperPart();
    }
    if (isAmong(UAddNeighbours, SAddNeighbours, MulAddNeighbours, UDot, SDot, SumDifferences)) {
      return sumNeighbours();
    }
    if (isAmong(ZExtLow, SExtLow, ZExtHigh, SExtHigh, UMulWideLow, SMulWideLow, UMulWideHigh, SMulWideHigh, ConvertLow,
                ConvertHigh, FromHalves)) {
      return widen();
    }
    if (isAmong(ShlAll, LShrAll, AShrAll)) {
      return shiftAll();
    }
    if (isAmong(PackSigned, PackUnsigned, PackSignedToUnsigned)) {
      return pack();
    }
    if (isAmong(ConvertNarrow, ToHalves)) {
      return convertNarrow();
    }
    if (isAmong(UDifference, SDifference)) {
      return difference();
    }
    if (isAmong(UMulHalves, SMulHalves)) {
      const ValueId left = lowHalves(kFirst);
      return builder_.binary(Opcode::Mul, left, lowHalves(kSecond));
    }
    if (isAmong(FloatLesser, FloatGreater)) {
      const Predicate order = intrinsic_ == FloatLesser ? Predicate::FOlt : Predicate::FOgt;
      return builder_.select(builder_.compare(order, kFirst, kSecond), kFirst, kSecond);
    }
    return useSigns();
  }

 private:
  static constexpr ValueId kFirst{0};
  static constexpr ValueId kSecond{1};
  static constexpr ValueId kThird{2};

  template <typename... Candidates>
  bool isAmong(Candidates... candidates) const {
    return ((intrinsic_ == candidates) || ...);
  }
  uint32_t lanesOf(ValueId vector) const { return types_.lanes(function_.type(vector)); }
  uint32_t resultBits() const { return types_.bits(types_.element(type_)); }
  TypeId shaped(ValueId vector, TypeId element) { return types_.withElement(function_.type(vector), element); }
  ValueId resize(ValueId vector, uint32_t bits) {
    return builder_.resize(vector, shaped(vector, types_.integer(bits)), isSigned_);
  }
  ValueId isNegative(ValueId vector) { return builder_.compare(Predicate::Slt, vector, int64_t{0}); }

  ValueId pick(ValueId first, ValueId second, uint32_t count, uint32_t start, uint32_t stride) {
    SmallVector<int32_t, 32> lanes;
    for (uint32_t lane = 0; lane < count; ++lane) {
      lanes.push_back(static_cast<int32_t>(std::min(start + (lane * stride), (lanesOf(first) * 2) - 1)));
    }
    return builder_.shuffle(first, second, lanes);
  }

  ValueId combine(Opcode opcode, ValueId left, ValueId right, uint32_t bits) {
    const ValueId wider = resize(left, bits);
    return builder_.binary(opcode, wider, resize(right, bits));
  }

  ValueId upperPart() {
    const bool multiplies = isAmong(UMulHigh, SMulHigh);
    ValueId whole = combine(multiplies ? Opcode::Mul : Opcode::Add, kFirst, kSecond, resultBits() * 2);
    whole = isAmong(UAverage, SAverage) ? builder_.binary(Opcode::Add, whole, 1) : whole;
    return resize(builder_.binary(Opcode::LShr, whole, multiplies ? resultBits() : 1), resultBits());
  }

  ValueId difference() {
    const TypeId type = function_.type(kFirst);
    const ValueId greater = builder_.intrinsic(isSigned_ ? SMax : UMax, type, {kFirst, kSecond});
    return builder_.binary(Opcode::Sub, greater, builder_.intrinsic(isSigned_ ? SMin : UMin, type, {kFirst, kSecond}));
  }

  ValueId lowHalves(ValueId vector) { return resize(resize(vector, resultBits() / 2), resultBits()); }

  ValueId sumNeighbours() {
    const ValueId terms = intrinsic_ == SumDifferences     ? resize(difference(), resultBits())
                          : function_.argumentCount() == 1 ? resize(kFirst, resultBits())
                                                           : combine(Opcode::Mul, kFirst, kSecond, resultBits());
    const uint32_t stride = lanesOf(terms) / types_.lanes(type_);
    ValueId sum = pick(terms, terms, types_.lanes(type_), 0, stride);
    for (uint32_t start = 1; start < stride; ++start) {
      sum = builder_.binary(Opcode::Add, sum, pick(terms, terms, types_.lanes(type_), start, stride));
    }
    return sum;
  }

  ValueId widen() {
    const uint32_t count = types_.lanes(type_);
    const uint32_t start = isAmong(ZExtHigh, SExtHigh, UMulWideHigh, SMulWideHigh, ConvertHigh) ? count : 0;
    ValueId part = pick(kFirst, kFirst, count, start, 1);
    if (function_.argumentCount() == 2) {
      return combine(Opcode::Mul, part, pick(kSecond, kSecond, count, start, 1), resultBits());
    }
    if (!TypeStore::isFloat(types_.element(type_))) {
      return resize(part, resultBits());
    }
    part = intrinsic_ == FromHalves ? builder_.cast(Opcode::Bitcast, part, shaped(part, kHalf)) : part;
    return builder_.cast(types_.isInteger(types_.element(function_.type(part))) ? Opcode::SiToFp : Opcode::FpExt, part,
                         type_);
  }

  ValueId convertNarrow() {
    const TypeId element = intrinsic_ == ToHalves ? kHalf : types_.element(type_);
    const ValueId converted =
        builder_.cast(types_.isInteger(element) ? Opcode::FpToSi : Opcode::FpTrunc, kFirst, shaped(kFirst, element));
    const ValueId narrow = builder_.cast(Opcode::Bitcast, converted, shaped(kFirst, types_.element(type_)));
    return pick(narrow, constants_.zero(function_.type(narrow)), types_.lanes(type_), 0, 1);
  }

  ValueId shiftAll() {
    const ValueId count = builder_.extractElement(kSecond, 0);
    const ValueId fits = builder_.compare(Predicate::Ult, count, int64_t{resultBits()});
    const ValueId limited = builder_.select(fits, count, constants_.integer(kI64, resultBits() - 1));
    const ValueId first =
        builder_.insertElement(constants_.zero(type_), builder_.resize(limited, types_.element(type_), false), 0);
    const ValueId amounts = pick(first, first, types_.lanes(type_), 0, 0);
    if (intrinsic_ == AShrAll) {
      return builder_.binary(Opcode::AShr, kFirst, amounts);
    }
    return builder_.select(fits, builder_.binary(intrinsic_ == ShlAll ? Opcode::Shl : Opcode::LShr, kFirst, amounts),
                           constants_.zero(type_));
  }

  ValueId pack() {
    ValueId all = function_.argumentCount() == 1 ? kFirst : pick(kFirst, kSecond, types_.lanes(type_), 0, 1);
    const TypeId type = function_.type(all);
    const auto most = static_cast<int64_t>(lowMask(resultBits() - (intrinsic_ == PackSigned ? 1 : 0)));
    if (isSigned_) {
      all = builder_.intrinsic(SMax, type, {all, constants_.signedInteger(type, intrinsic_ == PackSigned ? ~most : 0)});
    }
    return resize(builder_.intrinsic(isSigned_ ? SMin : UMin, type, {all, constants_.signedInteger(type, most)}),
                  resultBits());
  }

  ValueId useSigns() {
    if (intrinsic_ == Blend) {
      return builder_.select(isNegative(kFirst), kSecond, kThird);
    }
    if (intrinsic_ == LoadWhere) {
      return builder_.intrinsic(MaskedLoad, type_, {kFirst, isNegative(kSecond), constants_.zero(type_)});
    }
    if (intrinsic_ == StoreWhere) {
      builder_.intrinsic(MaskedStore, kVoid, {kThird, kFirst, isNegative(kSecond)});
      return {};
    }
    // A spare lane may be poison.
    const ValueId signs = isNegative(builder_.unary(Opcode::Freeze, kFirst));
    return builder_.resize(builder_.cast(Opcode::Bitcast, signs, types_.integer(lanesOf(signs))), kI32, false);
  }

  Builder& builder_;
  Function& function_;
  TypeStore& types_;
  ConstantStore& constants_;
  Intrinsic intrinsic_;
  bool isSigned_;
  TypeId type_;
};

}  // namespace

bool readsLanesAsSigned(Intrinsic intrinsic) {
  const std::initializer_list<Intrinsic> signedOnes = {
      SAverage, SHalvingAdd, SDifference, SMulHigh,     SMulHalves, SAddNeighbours,       SDot,
      SExtLow,  SExtHigh,    SMulWideLow, SMulWideHigh, PackSigned, PackSignedToUnsigned, MulAddNeighbours};
  return std::find(signedOnes.begin(), signedOnes.end(), intrinsic) != signedOnes.end();
}

ValueId spellOutLaneOperation(Builder& builder, Intrinsic intrinsic) {
  return Speller(builder, intrinsic).run();
}

}  // namespace passlens
