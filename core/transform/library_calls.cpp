// Which fold a call gets, what the folds share, and their remarks.
#include "core/transform/library_calls.h"

#include <cmath>

#include "core/analysis/addresses.h"
#include "core/description/machine_description.h"
#include "core/ir/library.h"
#include "core/support/float_text.h"
#include "core/transform/library_folder.h"

namespace passlens {
namespace {

constexpr char kZeroByte = 0;

std::string spellString(std::string_view text) {
  constexpr size_t kLongest = 40;
  std::string spelled = "\"";
  for (const char letter : text.substr(0, kLongest)) {
    if (letter == '\n' || letter == '\t' || letter == '"' || letter == '\\') {
      spelled += '\\';
      spelled += letter == '\n' ? 'n' : letter == '\t' ? 't' : letter;
    } else {
      spelled += letter >= ' ' && letter <= '~' && letter != '`' ? letter : '?';
    }
  }
  return spelled + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace

std::string_view LibraryFolder::bytesAt(ValueId pointer) const {
  constexpr size_t kMostBytes = 1 << 16;
  const Address address = stripOffsets(function_, pointer);
  const GlobalId id = module_.asGlobal(address.base);
  if (!id) {
    return {};
  }
  const Global& global = module_.globals[id];
  if (global.kind != GlobalKind::Variable || !global.isConstant || global.isInterposable() ||
      global.externallyInitialized) {
    return {};
  }
  auto offset = static_cast<uint64_t>(address.offset);
  ValueId part = global.initializer;
  while (part && offset < layout_.storeSize(typeOf(part))) {
    if (constants_.is(part, ConstantKind::Bytes)) {
      return constants_.bytesOf(part).substr(static_cast<size_t>(offset), kMostBytes);
    }
    if (constants_.isZero(part)) {
      return {&kZeroByte, 1};
    }
    if (!constants_.is(part, ConstantKind::Aggregate) || !types_.isAggregate(typeOf(part))) {
      break;
    }
    const uint64_t index = layout_.partAtOffset(typeOf(part), offset);
    offset -= layout_.partOffset(typeOf(part), index);
    part = constants_.part(part, index);
  }
  return {};
}

LibraryFolder::Text LibraryFolder::stringAt(ValueId pointer) const {
  const std::string_view bytes = bytesAt(pointer);
  const size_t end = bytes.find('\0');
  return end != std::string_view::npos ? Text(bytes.substr(0, end)) : std::nullopt;
}

bool LibraryFolder::isOnlyTestedForZero() const {
  for (const ValueId user : function_.users(call_)) {
    if (!is(user, Opcode::ICmp) || !constants_.isZero(rightOf(user)) ||
        (predicateOf(user) != Predicate::Eq && predicateOf(user) != Predicate::Ne)) {
      return false;
    }
  }
  return function_.hasUses(call_);
}

ValueId LibraryFolder::callOf(std::string_view name, std::initializer_list<ValueId> arguments) {
  const GlobalId callee = context_.machine->library.hasCLibrary ? declareLibraryFunction(function_, name) : GlobalId();
  return callee ? builder_.call(callee, {arguments.begin(), arguments.size()}) : ValueId();
}

ValueId LibraryFolder::copy(ValueId destination, ValueId source, ValueId length) {
  return mayIntroduceCall(function_, "memcpy")
             ? builder_.intrinsic(Intrinsic::Memcpy, kVoid, {destination, source, length, constants_.boolean(false)})
             : ValueId();
}

// As C would have it. Only what the fold has made is spelled out, to a few levels.
std::string LibraryFolder::spell(ValueId value, uint32_t depth) const {
  if (isNumber(value)) {
    return typeOf(value) == kI1 ? std::to_string(number(value)) : std::to_string(signedNumber(value));
  }
  if (const std::optional<double> known = floatOf(value)) {
    constexpr int kDigits = 9;
    const WideInteger bits = floatFromDouble(FloatFormat::Double, *known);
    const std::string sign = std::signbit(*known) ? "-" : "";
    return std::isfinite(*known) ? sign + floatToText(FloatFormat::Double, bits, 'g', kDigits, false)
           : std::isnan(*known)  ? "nan"
                                 : sign + "inf";
  }
  if (const Text text = typeOf(value) == kPointer ? stringAt(value) : std::nullopt) {
    return spellString(*text);
  }
  if (constants_.isZero(value)) {
    return "null";
  }
  const bool isNew = function_.isInstruction(value) && lineOf(value) == lineOf(call_);
  if (!isNew || depth == 0) {
    return isLocal(value) && !function_[value].name ? "..." : describe(value);
  }
  const bool calls = isCall(opcode(value));
  const Intrinsic intrinsic = function_.intrinsic(value);
  std::string text(!calls                         ? opcodeName(opcode(value))
                   : intrinsic != Intrinsic::None ? "llvm." + std::string(intrinsicInfo(intrinsic).name)
                                                  : module_.name(module_.asGlobal(leftOf(value))));
  const uint32_t first = calls ? 1 : 0;
  const uint32_t end = function_.operandCount(value) - (isBulkIntrinsic(intrinsic) ? 1 : 0);
  text += '(';
  for (uint32_t index = first; index < end; ++index) {
    text += (index != first ? ", " : "") + spell(operand(value, index), depth - 1);
  }
  return text + ')';
}

ValueId LibraryFolder::became(Rewrite rule, ValueId result, ValueId shown) const {
  constexpr uint32_t kDeepest = 3;
  if (!book_.allows(rule)) {
    for (uint32_t index = function_.valueLimit(); index-- > firstNew_;) {
      function_.erase(ValueId(index));
    }
    return {};
  }
  context_.remarks().applied(lineOf(call_), [&] {
    return "`" + spell(call_, 1) + "` became `" + spell(shown ? shown : result, kDeepest) + "` (" +
           std::string(nameOf(rule)) + ")";
  });
  return result;
}

ValueId LibraryFolder::becameCall(Rewrite rule, ValueId replacement) const {
  return replacement ? became(rule, poisonLike(call_), replacement) : ValueId();
}

ValueId LibraryFolder::vanished(Rewrite rule) const {
  if (!book_.allows(rule)) {
    return {};
  }
  context_.remarks().applied(
      lineOf(call_), [&] { return "`" + spell(call_, 1) + "` does nothing (" + std::string(nameOf(rule)) + ")"; });
  return constants_.zero(typeOf(call_));
}

ValueId LibraryFolder::fold(const LibraryEntry& entry) {
  using enum LibraryFunction;
  switch (entry.function) {
    case Memcpy:
    case Mempcpy:
    case Memmove:
    case Memset:
    case Bzero:
      return foldBulk(entry.function);
    case Strlen:
      return foldLength();
    case Strnlen:
      return foldBoundedLength();
    case Strcmp:
      return foldComparison(true, constants_.allOnes(kI64));
    case Strncmp:
    case Memcmp:
      return foldComparison(entry.function == Strncmp, argument(2));
    case Memchr:
    case Strchr:
    case Strrchr:
      return foldLetterSearch(entry.function);
    case Strstr:
    case Strspn:
    case Strcspn:
    case Strpbrk:
      return foldTextSearch(entry.function);
    case Strcpy:
    case Stpcpy:
    case Strcat:
      return foldStringCopy(entry.function);
    case Strncpy:
      return foldPaddedCopy();
    case Printf:
      return foldPrint();
    case Puts:
      return !function_.hasUses(call_) && stringAt(argument(0)) == ""
                 ? becameCall(Rewrite::PutsToPutchar, callOf("putchar", {constants_.integer(kI32, '\n')}))
                 : ValueId();
    case Fprintf:
      return foldStreamPrint();
    case Fputs:
      return function_.hasUses(call_) ? ValueId() : foldStreamText(argument(0), argument(1));
    case Fwrite:
      return foldStreamWrite();
    case Sprintf:
      return foldPrintToMemory(1, UINT64_MAX);
    case Snprintf:
      return isNumber(argument(1)) ? foldPrintToMemory(2, number(argument(1))) : ValueId();
    case Realloc: {
      const ValueId fresh = constants_.isZero(argument(0)) ? callOf("malloc", {argument(1)}) : ValueId();
      return fresh ? became(Rewrite::ReallocToMalloc, fresh) : ValueId();
    }
    case Abs:
    case IsDigit:
    case IsAscii:
    case ToAscii:
      return foldInteger(entry.function);
    case Math:
      return foldMath(entry);
    default:
      return {};
  }
}

ValueId foldLibraryCall(Builder& builder, PassContext& context, ValueId call) {
  const Function& function = builder.function();
  if (function.opcode(call) != Opcode::Call) {
    return {};
  }
  if (function.intrinsic(call) == Intrinsic::Pow) {
    return LibraryFolder(builder, context, call).foldPower();
  }
  const LibraryEntry* entry = libraryEntryOfCall(function, call);
  return entry != nullptr ? LibraryFolder(builder, context, call).fold(*entry) : ValueId();
}

}  // namespace passlens
