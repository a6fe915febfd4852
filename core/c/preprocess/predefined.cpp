#include "core/c/preprocess/predefined.h"

#include "core/support/text.h"

namespace passlens::c {
namespace {

using Definition = std::optional<std::string>;

// A table is `NAME=VALUE;` again and again, after a first semicolon.
Definition findInTable(std::string_view table, std::string_view name) {
  for (size_t place = table.find(name); place != std::string_view::npos; place = table.find(name, place + 1)) {
    if (place > 0 && table[place - 1] == ';' && table.substr(place + name.size()).starts_with('=')) {
      table.remove_prefix(place + name.size() + 1);
      return std::string(takeUntil(table, ';'));
    }
  }
  return std::nullopt;
}

// These are without the two underscores that they start with.
constexpr std::string_view kEverywhere =
    ";STDC__=1;STDC_HOSTED__=1;STDC_UTF_16__=1;STDC_UTF_32__=1;STDC_EMBED_NOT_FOUND__=0;STDC_EMBED_FOUND__=1"
    ";STDC_EMBED_EMPTY__=2;passlens__=1;VERSION__=\"Passlens\";GNUC__=4;GNUC_MINOR__=2;GNUC_PATCHLEVEL__=1"
    ";GNUC_STDC_INLINE__=1;NO_INLINE__=1;FINITE_MATH_ONLY__=0;ELF__=1;linux__=1;linux=1;gnu_linux__=1;unix__=1;unix=1"
    ";USER_LABEL_PREFIX__=;REGISTER_PREFIX__=;CHAR_BIT__=8;BOOL_WIDTH__=1;BITINT_MAXWIDTH__=128"
    ";FLT_RADIX__=2;FLT_EVAL_METHOD__=0"
    ";DECIMAL_DIG__=__LDBL_DECIMAL_DIG__;ORDER_LITTLE_ENDIAN__=1234;ORDER_BIG_ENDIAN__=4321;ORDER_PDP_ENDIAN__=3412"
    ";BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__;FLOAT_WORD_ORDER__=__ORDER_LITTLE_ENDIAN__;LITTLE_ENDIAN__=1"
    ";ATOMIC_RELAXED=0;ATOMIC_CONSUME=1;ATOMIC_ACQUIRE=2;ATOMIC_RELEASE=3;ATOMIC_ACQ_REL=4;ATOMIC_SEQ_CST=5"
    ";GCC_ATOMIC_TEST_AND_SET_TRUEVAL=1;SIZEOF_FLOAT__=4;SIZEOF_DOUBLE__=8;WINT_UNSIGNED__=1"
    ";DATE__=\"Jan  1 1970\";TIME__=\"00:00:00\";TIMESTAMP__=\"Thu Jan  1 00:00:00 1970\";";

// The limits of IEEE 754's formats and of the x87's, with enough digits to read back exactly.
std::string_view floatTable(FloatFormat format) {
  switch (format) {
    case FloatFormat::Half:
      return ";MANT_DIG=11;DIG=3;DECIMAL_DIG=5;MIN_EXP=(-13);MAX_EXP=16;MIN_10_EXP=(-4);MAX_10_EXP=4;MAX=6.5504e+4"
             ";MIN=6.103515625e-5;EPSILON=9.765625e-4;DENORM_MIN=5.9604644775390625e-8;";
    case FloatFormat::Single:
      return ";MANT_DIG=24;DIG=6;DECIMAL_DIG=9;MIN_EXP=(-125);MAX_EXP=128;MIN_10_EXP=(-37);MAX_10_EXP=38"
             ";MAX=3.40282347e+38;MIN=1.17549435e-38;EPSILON=1.19209290e-7;DENORM_MIN=1.40129846e-45;";
    case FloatFormat::X87:
      return ";MANT_DIG=64;DIG=18;DECIMAL_DIG=21;MIN_EXP=(-16381);MAX_EXP=16384;MIN_10_EXP=(-4931);MAX_10_EXP=4932"
             ";MAX=1.18973149535723176502e+4932;MIN=3.36210314311209350626e-4932;EPSILON=1.08420217248550443401e-19"
             ";DENORM_MIN=3.64519953188247460253e-4951;";
    case FloatFormat::Quad:
      return ";MANT_DIG=113;DIG=33;DECIMAL_DIG=36;MIN_EXP=(-16381);MAX_EXP=16384;MIN_10_EXP=(-4931);MAX_10_EXP=4932"
             ";MAX=1.18973149535723176508575932662800702e+4932;MIN=3.36210314311209350626267781732175260e-4932"
             ";EPSILON=1.92592994438723585305597794258492732e-34"
             ";DENORM_MIN=6.47517511943802511092443895822764655e-4966;";
    default:
      return ";MANT_DIG=53;DIG=15;DECIMAL_DIG=17;MIN_EXP=(-1021);MAX_EXP=1024;MIN_10_EXP=(-307);MAX_10_EXP=308"
             ";MAX=1.7976931348623157e+308;MIN=2.2250738585072014e-308;EPSILON=2.2204460492503131e-16"
             ";DENORM_MIN=4.9406564584124654e-324;";
  }
}

Definition floatFact(FloatFormat format, std::string_view fact, std::string_view suffix) {
  if (isListed("HAS_DENORM,HAS_INFINITY,HAS_QUIET_NAN", fact)) {
    return "1";
  }
  Definition value = findInTable(floatTable(format), fact == "NORM_MAX" ? "MAX" : fact);
  if (value && value->find('.') != std::string::npos) {
    *value += suffix;
  }
  return value;
}

bool dropSuffix(std::string_view& text, std::string_view suffix) {
  const bool hasIt = text.ends_with(suffix);
  text.remove_suffix(hasIt ? suffix.size() : 0);
  return hasIt;
}

// The facts of an integer type that has a name in these macros, such as `UINT_LEAST16`.
class NamedInteger {
 public:
  NamedInteger(std::string_view name, const DataModel& model) : longBytes_(model.pointerBytes) {
    isUnsigned_ = name.starts_with("UINT") || isListed("SIZE,WINT,CHAR16,CHAR32", name) ||
                  (name == "WCHAR" && !model.isWideCharSigned);
    name.remove_prefix(name.starts_with("UINT") ? 1 : 0);
    const Rank widest = longBytes_ == 8 ? Rank::Long : Rank::LongLong;
    const Rank word = longBytes_ == 8 ? Rank::Long : Rank::Int;
    if (isListed("SCHAR,INT8,INT_LEAST8,INT_FAST8", name)) {
      rank_ = Rank::Char;
    } else if (isListed("SHRT,SHORT,INT16,INT_LEAST16,CHAR16", name)) {
      rank_ = Rank::Short;
    } else if (isListed("INT,INT32,INT_LEAST32,CHAR32,WCHAR,WINT,SIG_ATOMIC", name)) {
      rank_ = Rank::Int;
    } else if (name == "LONG") {
      rank_ = Rank::Long;
    } else if (isListed("LONG_LONG,LLONG", name)) {
      rank_ = Rank::LongLong;
    } else if (isListed("INT64,INT_LEAST64,INT_FAST64,INTMAX", name)) {
      rank_ = widest;
    } else if (isListed("SIZE,PTRDIFF,INTPTR,POINTER,INT_FAST16,INT_FAST32", name)) {
      rank_ = word;
    }
  }

  explicit operator bool() const { return rank_ != Rank::None; }
  uint32_t bytes() const { return rank_ == Rank::Long ? longBytes_ : 1U << std::min(index(), 3U); }

  std::string type() const {
    constexpr std::string_view kSigned[] = {"signed char", "short", "int", "long int", "long long int"};
    constexpr std::string_view kUnsigned[] = {"unsigned char", "unsigned short", "unsigned int", "long unsigned int",
                                              "long long unsigned int"};
    return std::string(isUnsigned_ ? kUnsigned[index()] : kSigned[index()]);
  }

  std::string suffix() const {
    return rank_ < Rank::Int ? "" : (isUnsigned_ ? "U" : "") + std::string(index() - 2, 'L');
  }

  std::string maximum() const {
    return std::to_string(UINT64_MAX >> (64 - (8 * bytes()) + (isUnsigned_ ? 0 : 1))) + suffix();
  }

  std::string minimum() const { return isUnsigned_ ? "0" + suffix() : "(-" + maximum() + " - 1)"; }

 private:
  enum class Rank : uint8_t { Char, Short, Int, Long, LongLong, None };

  uint32_t index() const { return static_cast<uint32_t>(rank_); }

  uint32_t longBytes_;
  Rank rank_ = Rank::None;
  bool isUnsigned_;
};

Definition integerFact(std::string_view name, const DataModel& model) {
  for (const std::string_view fact : {"_TYPE", "_MAX", "_MIN", "_WIDTH", "_C_SUFFIX"}) {
    if (dropSuffix(name, fact)) {
      const NamedInteger integer(name, model);
      if (!integer) {
        break;
      }
      return fact == "_TYPE"    ? integer.type()
             : fact == "_MAX"   ? integer.maximum()
             : fact == "_MIN"   ? integer.minimum()
             : fact == "_WIDTH" ? std::to_string(8 * integer.bytes())
                                : integer.suffix();
    }
  }
  return std::nullopt;
}

Definition when(bool isDefined, uint32_t value = 1) {
  return isDefined ? Definition(std::to_string(value)) : std::nullopt;
}

Definition sizeFact(std::string_view name, const DataModel& model) {
  if (name == "LONG_DOUBLE") {
    return model.longDouble == FloatFormat::Double ? "8" : "16";
  }
  if (name == "INT128" || name == "FLOAT128") {
    return when(name == "INT128" ? model.hasInt128 : model.hasFloat128, 16);
  }
  dropSuffix(name, "_T");
  const NamedInteger integer(name, model);
  return integer ? when(true, integer.bytes()) : std::nullopt;
}

// For a name without the underscores at both its ends.
Definition modelFact(std::string_view name, const DataModel& model) {
  if (dropPrefix(name, "SIZEOF_")) {
    return sizeFact(name, model);
  }
  if (dropPrefix(name, "FLT16_")) {
    return floatFact(FloatFormat::Half, name, "F16");
  }
  if (dropPrefix(name, "FLT_")) {
    return floatFact(FloatFormat::Single, name, "F");
  }
  if (dropPrefix(name, "DBL_")) {
    return floatFact(FloatFormat::Double, name, "");
  }
  if (dropPrefix(name, "LDBL_")) {
    return floatFact(model.longDouble, name, "L");
  }
  if (name == "LP64" || name == "ILP32") {
    return when(model.pointerBytes == (name == "LP64" ? 8 : 4));
  }
  if (name == "CHAR_UNSIGNED" || name == "WCHAR_UNSIGNED") {
    return when(name == "CHAR_UNSIGNED" ? !model.isCharSigned : !model.isWideCharSigned);
  }
  if (name == "FLOAT128") {
    return when(model.hasFloat128);
  }
  return name == "BIGGEST_ALIGNMENT" ? when(true, model.biggestAlignment) : integerFact(name, model);
}

Definition languageFact(std::string_view name, const Request& request) {
  if (request.language == Language::C) {
    return findInTable(";STDC_VERSION__=201710L;PIC__=2;pic__=2;PIE__=2;pie__=2;", name);
  }
  return name == "CUDA_ARCH__" ? when(true, request.gpu * 10) : findInTable(";CUDACC__=1;cplusplus=201703L;", name);
}

Definition findValue(std::string_view name, const Request& request, const DataModel& model) {
  if (Definition value = findInTable(kEverywhere, name)) {
    return value;
  }
  if (Definition value = languageFact(name, request)) {
    return value;
  }
  if (dropPrefix(name, "GCC_HAVE_SYNC_COMPARE_AND_SWAP_")) {
    return when(isListed("1,2,4,8", name));
  }
  if (dropPrefix(name, "GCC_ATOMIC_")) {
    return when(dropSuffix(name, "_LOCK_FREE") &&
                    isListed("BOOL,CHAR,CHAR16_T,CHAR32_T,WCHAR_T,SHORT,INT,LONG,LLONG,POINTER", name),
                2);
  }
  return dropSuffix(name, "__") ? modelFact(name, model) : std::nullopt;
}

}  // namespace

std::optional<std::string> findPredefined(std::string_view name, const Request& request, const DataModel& model) {
  if (!dropPrefix(name, "__")) {
    return name == "_LP64" && model.pointerBytes == 8 ? Definition(" 1") : std::nullopt;
  }
  // Most names that start so are a header's own, in small letters.
  if (name.empty() || (name[0] >= 'a' && !name.ends_with("__") && !isListed("linux,unix,cplusplus", name))) {
    return std::nullopt;
  }
  if (dropSuffix(name, "_C")) {
    const NamedInteger integer(name, model);
    return integer ? Definition(integer.suffix().empty() ? "(c) c" : "(c) c##" + integer.suffix()) : std::nullopt;
  }
  const Definition value = findValue(name, request, model);
  return value ? Definition(" " + *value) : std::nullopt;
}

}  // namespace passlens::c
