#include "core/machine/store_merging.h"

#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/support/sort.h"

namespace passlens {

void StoreMerger::takeStore(ValueId store) {
  constexpr uint32_t kLongestRun = 32;
  ValueId source = leftOf(store);
  const uint32_t bits = widthOf(source);
  const bool isNumber = isConstant(source) && isNumberKind(constants_.kind(source));
  if (!(isNumber || is(source, Opcode::Trunc)) || bits < 8 || bits >= machine_.wordBits || !std::has_single_bit(bits) ||
      !function_[store].isSimpleAccess()) {
    endRun();
    return;
  }
  uint32_t firstBit = 0;
  source = isNumber ? source : leftOf(source);
  if ((isWithNumber(source, Opcode::LShr) || isWithNumber(source, Opcode::AShr)) &&
      number(rightOf(source)) < widthOf(source)) {
    firstBit = static_cast<uint32_t>(number(rightOf(source)));
    source = leftOf(source);
  }
  const Address address = stripOffsets(function_, rightOf(store));
  const auto overlaps = [&](const Part& other) {
    return other.offset < address.offset + (bits / 8) && address.offset < other.offset + other.bytes;
  };
  if (address.base != base_ || run_.size() == kLongestRun || !fitsSigned(address.offset, 32) ||
      std::any_of(run_.begin(), run_.end(), overlaps)) {
    endRun();
  }
  base_ = address.base;
  if (fitsSigned(address.offset, 32)) {
    run_.push_back({store, source, firstBit, bits / 8, address.offset, run_.size()});
  }
}

void StoreMerger::mergeRun() {
  sortStably(run_, [](const Part& left, const Part& right) { return left.offset < right.offset; });
  for (uint32_t first = 0; first < run_.size();) {
    uint32_t taken = 1;
    for (uint32_t bytes = machine_.wordBits / 8; bytes > run_[first].bytes && taken == 1; bytes /= 2) {
      uint32_t count = 0;
      uint32_t covered = 0;
      for (;
           first + count < run_.size() && covered < bytes && run_[first + count].offset == run_[first].offset + covered;
           ++count) {
        covered += run_[first + count].bytes;
      }
      const bool isAligned = !machine_.needsAlignment || function_[run_[first].store].alignment() >= bytes;
      taken = covered == bytes && isAligned && merge({run_.data() + first, count}, bytes) ? count : 1;
    }
    first += taken;
  }
}

// No id if the parts do not make up one value that is cheap to have.
ValueId StoreMerger::mergedValue(Builder& builder, std::span<const Part> parts, uint32_t bytes) {
  const TypeId type = types_.integer(bytes * 8);
  const auto placeOf = [&](const Part& part) { return static_cast<uint32_t>(part.offset - parts[0].offset) * 8; };
  if (std::all_of(parts.begin(), parts.end(), [&](const Part& part) {
        return isConstant(part.source) && isNumberKind(constants_.kind(part.source));
      })) {
    uint64_t whole = 0;
    for (const Part& part : parts) {
      whole |= (constants_.bits(part.source).lshr(part.firstBit).low64() & lowMask(part.bytes * 8)) << placeOf(part);
    }
    // A constant of 64 bits takes instructions of its own.
    const bool pays = bytes < 8 || parts.size() > 2 || fitsSigned(static_cast<int64_t>(whole), 32);
    return pays ? constants_.integer(type, whole) : ValueId();
  }
  const bool isReversed = parts[0].firstBit > parts.back().firstBit;
  const uint32_t lowest = std::min(parts[0].firstBit, parts.back().firstBit);
  const auto isInPlace = [&](const Part& part) {
    return part.source == parts[0].source && (!isReversed || part.bytes == 1) &&
           part.firstBit == lowest + (isReversed ? (bytes * 8) - 8 - placeOf(part) : placeOf(part));
  };
  if (!std::all_of(parts.begin(), parts.end(), isInPlace) || lowest + (bytes * 8) > widthOf(parts[0].source) ||
      (isReversed && bytes == 2)) {
    return {};
  }
  const ValueId shifted = lowest == 0 ? parts[0].source : builder.binary(Opcode::LShr, parts[0].source, lowest);
  const ValueId value = builder.resize(shifted, type, false);
  return isReversed ? builder.intrinsic(Intrinsic::ByteSwap, type, {value}) : value;
}

bool StoreMerger::merge(std::span<const Part> parts, uint32_t bytes) {
  const Part& last = *std::max_element(
      parts.begin(), parts.end(), [](const Part& left, const Part& right) { return left.position < right.position; });
  Builder builder(function_, last.store);
  const ValueId value = mergedValue(builder, parts, bytes);
  if (!value) {
    return false;
  }
  const ValueId merged = builder.store(value, rightOf(parts[0].store), function_[parts[0].store].alignment());
  changed = applied(lineOf(merged), "merged # neighbouring stores into one", {}, parts.size());
  for (const Part& part : parts) {
    const SmallVector<ValueId, 8> operands = function_.copyOperands(part.store);
    function_.noteDerivation(DerivationKind::Merged, function_[part.store].serial, function_[merged].serial);
    function_.erase(part.store);
    for (const ValueId source : operands) {
      eraseIfDead(source);
    }
  }
  return true;
}

}  // namespace passlens
