// Folds of the functions of <string.h>.
#include "core/description/machine_description.h"
#include "core/ir/library.h"
#include "core/transform/library_folder.h"

namespace passlens {

using enum LibraryFunction;

ValueId LibraryFolder::foldBulk(LibraryFunction which) {
  const bool fills = which == Memset || which == Bzero;
  if (!mayIntroduceCall(function_, fills ? "memset" : which == Memmove ? "memmove" : "memcpy")) {
    return {};
  }
  const ValueId length = argument(which == Bzero ? 1 : 2);
  ValueId source = which == Bzero ? constants_.zero(kI8) : argument(1);
  if (which == Memset) {
    source = isNumber(source) ? constants_.integer(kI8, number(source)) : builder_.cast(Opcode::Trunc, source, kI8);
  }
  const Intrinsic intrinsic = fills ? Intrinsic::Memset : which == Memmove ? Intrinsic::Memmove : Intrinsic::Memcpy;
  const ValueId bulk = builder_.intrinsic(intrinsic, kVoid, {argument(0), source, length, constants_.boolean(false)});
  return became(Rewrite::CallToIntrinsic,
                which == Bzero     ? poisonLike(call_)
                : which == Mempcpy ? builder_.elementPointer(kI8, argument(0), length)
                                   : argument(0),
                bulk);
}

ValueId LibraryFolder::foldLength() {
  const ValueId pointer = argument(0);
  if (const Text text = stringAt(pointer)) {
    return became(Rewrite::StrlenOfConstant, numberLike(call_, text->size()));
  }
  if (is(pointer, Opcode::Select)) {
    const Text first = stringAt(operand(pointer, 1));
    const Text second = stringAt(operand(pointer, 2));
    if (first && second) {
      return became(Rewrite::StrlenOfChoice, builder_.select(leftOf(pointer), numberLike(call_, first->size()),
                                                             numberLike(call_, second->size())));
    }
  }
  return isOnlyTestedForZero() ? became(Rewrite::StrlenTestedForZero,
                                        builder_.resize(builder_.load(kI8, pointer, 1), typeOf(call_), false))
                               : ValueId();
}

ValueId LibraryFolder::foldBoundedLength() {
  const Text text = stringAt(argument(0));
  return text && isNumber(argument(1))
             ? became(Rewrite::StrlenOfConstant,
                      numberLike(call_, std::min<uint64_t>(text->size(), number(argument(1)))))
             : ValueId();
}

ValueId LibraryFolder::foldComparison(bool isString, ValueId limit) {
  const ValueId left = argument(0);
  const ValueId right = argument(1);
  if (left == right || constants_.isZero(limit)) {
    return became(Rewrite::CompareNothing, numberLike(call_, 0));
  }
  if (!isNumber(limit)) {
    return {};
  }
  const uint64_t length = number(limit);
  const std::string_view first = bytesAt(left);
  const std::string_view second = bytesAt(right);
  for (size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
    const int difference = static_cast<uint8_t>(first[index]) - static_cast<uint8_t>(second[index]);
    if (difference != 0 || index + 1 == length || (isString && first[index] == '\0')) {
      return became(Rewrite::CompareConstants, constants_.signedInteger(kI32, difference < 0   ? -1
                                                                              : difference > 0 ? 1
                                                                                               : 0));
    }
  }
  if (length == 1 || (isString && (first.starts_with('\0') || second.starts_with('\0')))) {
    const ValueId leftByte = builder_.resize(builder_.load(kI8, left, 1), kI32, false);
    const ValueId rightByte = builder_.resize(builder_.load(kI8, right, 1), kI32, false);
    return became(Rewrite::CompareOneByte, builder_.binary(Opcode::Sub, leftByte, rightByte, kNoSignedWrap));
  }
  if (isString || !std::has_single_bit(length) || length > context_.machine->wordBits / 8 ||
      context_.machine->needsAlignment || !isOnlyTestedForZero()) {
    return {};
  }
  const TypeId word = types_.integer(static_cast<uint32_t>(length) * 8);
  const ValueId leftWord = builder_.load(word, left, 1);
  const ValueId differs = builder_.compare(Predicate::Ne, leftWord, builder_.load(word, right, 1));
  return became(Rewrite::MemcmpToWords, builder_.resize(differs, kI32, false), differs);
}

ValueId LibraryFolder::foldLetterSearch(LibraryFunction which) {
  if (which == Memchr && constants_.isZero(argument(2))) {
    return became(Rewrite::SearchNothing, constants_.zero(kPointer));
  }
  if (!isNumber(argument(1)) || (which == Memchr && !isNumber(argument(2)))) {
    return {};
  }
  const auto letter = static_cast<char>(number(argument(1)));
  const Text text = stringAt(argument(0));
  if (which != Memchr && !text) {
    const ValueId length = letter == '\0' ? callOf("strlen", {argument(0)}) : ValueId();
    return length ? became(Rewrite::StrchrToStrlen, builder_.elementPointer(kI8, argument(0), length)) : ValueId();
  }
  const uint64_t length = which == Memchr ? number(argument(2)) : text->size() + 1;
  std::string_view bytes = bytesAt(argument(0));
  bytes = bytes.substr(0, static_cast<size_t>(std::min<uint64_t>(length, bytes.size())));
  const size_t place = which == Strrchr ? bytes.rfind(letter) : bytes.find(letter);
  if (place != std::string_view::npos) {
    return became(Rewrite::SearchConstant, builder_.offsetPointer(argument(0), static_cast<int64_t>(place)));
  }
  return bytes.size() == length ? became(Rewrite::SearchConstant, constants_.zero(kPointer)) : ValueId();
}

ValueId LibraryFolder::foldTextSearch(LibraryFunction which) {
  // The searches take the product of the lengths.
  constexpr size_t kLongestSought = 64;
  const Text text = stringAt(argument(0));
  const Text sought = stringAt(argument(1));
  if (!sought || sought->size() > kLongestSought) {
    return {};
  }
  if (which == Strstr && sought->empty()) {
    return became(Rewrite::SearchNothing, argument(0));
  }
  if (!text) {
    const ValueId simpler = (which == Strstr || which == Strpbrk) && sought->size() == 1
                                ? callOf("strchr", {argument(0), numberOfLetter(sought->front())})
                                : ValueId();
    return simpler ? became(Rewrite::SearchOneLetter, simpler) : ValueId();
  }
  const size_t place = which == Strstr   ? text->find(*sought)
                       : which == Strspn ? text->find_first_not_of(*sought)
                                         : text->find_first_of(*sought);
  if (which == Strspn || which == Strcspn) {
    return became(Rewrite::SearchConstant, numberLike(call_, std::min(place, text->size())));
  }
  return became(Rewrite::SearchConstant, place == std::string_view::npos
                                             ? constants_.zero(kPointer)
                                             : builder_.offsetPointer(argument(0), static_cast<int64_t>(place)));
}

ValueId LibraryFolder::foldStringCopy(LibraryFunction which) {
  const Text text = stringAt(argument(1));
  if (!text || !mayIntroduceCall(function_, "memcpy")) {
    return {};
  }
  ValueId destination = argument(0);
  if (which == Strcat) {
    if (text->empty()) {
      return became(Rewrite::AppendNothing, destination);
    }
    const ValueId length = callOf("strlen", {destination});
    if (!length) {
      return {};
    }
    destination = builder_.elementPointer(kI8, destination, length);
  }
  const ValueId bulk = copy(destination, argument(1), sizeConstant(text->size() + 1));
  return became(which == Strcat ? Rewrite::StrcatToMemcpy : Rewrite::StrcpyToMemcpy,
                builder_.offsetPointer(argument(0), which == Stpcpy ? static_cast<int64_t>(text->size()) : 0), bulk);
}

ValueId LibraryFolder::foldPaddedCopy() {
  const Text text = stringAt(argument(1));
  if (!text || !isNumber(argument(2)) || !mayIntroduceCall(function_, "memcpy") ||
      !mayIntroduceCall(function_, "memset")) {
    return {};
  }
  const uint64_t room = number(argument(2));
  const uint64_t copied = std::min<uint64_t>(room, text->size() + 1);
  const ValueId bulk = copy(argument(0), argument(1), sizeConstant(copied));
  if (room > copied) {
    builder_.intrinsic(Intrinsic::Memset, kVoid,
                       {builder_.offsetPointer(argument(0), static_cast<int64_t>(copied)), constants_.zero(kI8),
                        sizeConstant(room - copied), constants_.boolean(false)});
  }
  return became(Rewrite::StrncpyToMemcpy, argument(0), bulk);
}

}  // namespace passlens
