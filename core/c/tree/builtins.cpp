#include "core/c/tree/builtins.h"

#include "core/support/small_vector.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

using enum BuiltinKind;

struct Row {
  // Separated by commas. One that has `=` in it is followed by its detail; else it is its own.
  const char* names;
  const char* signature;
  BuiltinKind kind = Library;
  const char* header = "";
};

// `real` makes a family with the endings f, l, f16 and f128, and `word` one with l and ll.
// clang-format off
constexpr Row kRows[] = {
    {"memcpy,memmove", "void*,void*,const void*,size_t", CopyMemory, "string.h"},
    {"memset", "void*,void*,int,size_t", SetMemory, "string.h"},
    {"mempcpy", "void*,void*,const void*,size_t", Library, "string.h"},
    {"memcmp,bcmp", "int,const void*,const void*,size_t", Library, "string.h"},
    {"memchr", "void*,const void*,int,size_t", Library, "string.h"},
    {"bzero", "void,void*,size_t", Library, "strings.h"},
    {"bcopy", "void,const void*,void*,size_t", Library, "strings.h"},
    {"strlen", "size_t,const char*", Library, "string.h"},
    {"strnlen", "size_t,const char*,size_t", Library, "string.h"},
    {"strcpy,stpcpy,strcat", "char*,char*,const char*", Library, "string.h"},
    {"strncpy,stpncpy,strncat", "char*,char*,const char*,size_t", Library, "string.h"},
    {"strcmp,strcasecmp", "int,const char*,const char*", Library, "string.h"},
    {"strncmp,strncasecmp", "int,const char*,const char*,size_t", Library, "string.h"},
    {"strchr,strrchr,index,rindex", "char*,const char*,int", Library, "string.h"},
    {"strstr,strpbrk", "char*,const char*,const char*", Library, "string.h"},
    {"strspn,strcspn", "size_t,const char*,const char*", Library, "string.h"},
    {"strdup", "char*,const char*", Library, "string.h"},
    {"strndup", "char*,const char*,size_t", Library, "string.h"},
    {"malloc", "void*,size_t", Library, "stdlib.h"},
    {"calloc,aligned_alloc", "void*,size_t,size_t", Library, "stdlib.h"},
    {"realloc", "void*,void*,size_t", Library, "stdlib.h"},
    {"free", "void,void*", Library, "stdlib.h"},
    {"abort=noreturn", "void", Library, "stdlib.h"},
    {"exit=noreturn,_exit=noreturn,_Exit=noreturn", "void,int", Library, "stdlib.h"},
    {"atoi", "int,const char*", Library, "stdlib.h"},
    {"atof", "double,const char*", Library, "stdlib.h"},
    {"rand", "int", Library, "stdlib.h"},
    {"abs", "int,int", IntrinsicWithPoison, "stdlib.h"},
    {"labs=abs", "long,long", IntrinsicWithPoison, "stdlib.h"},
    {"llabs=abs", "long long,long long", IntrinsicWithPoison, "stdlib.h"},
    {"alloca", "void*,size_t", Allocate, "alloca.h"},
    {"printf=printf,scanf=scanf", "int,const char*,...", Library, "stdio.h"},
    {"sprintf=printf", "int,char*,const char*,...", Library, "stdio.h"},
    {"snprintf=printf", "int,char*,size_t,const char*,...", Library, "stdio.h"},
    {"fprintf=printf,fscanf=scanf", "int,void*,const char*,...", Library, "stdio.h"},
    {"sscanf=scanf", "int,const char*,const char*,...", Library, "stdio.h"},
    {"puts", "int,const char*", Library, "stdio.h"},
    {"putchar", "int,int", Library, "stdio.h"},
    {"getchar", "int", Library, "stdio.h"},
    {"isalpha,isalnum,isdigit,islower,isupper,isspace,isprint,isxdigit,tolower,toupper", "int,int", Library, "ctype.h"},
    {"fabs,floor,ceil,trunc,rint,nearbyint,round,roundeven", "real,real", Intrinsic, "math.h"},
    {"copysign,fmin=minnum,fmax=maxnum", "real,real,real", Intrinsic, "math.h"},
    {"fma", "real,real,real,real", Intrinsic, "math.h"},
    {"sqrt,exp,exp2,exp10,log,log2,log10,sin,cos,tan,asin,acos,atan,sinh,cosh,tanh", "real,real", IntrinsicUnlessErrno,
     "math.h"},
    {"pow,atan2,fmod", "real,real,real", IntrinsicUnlessErrno, "math.h"},
    {"ldexp,scalbn=ldexp", "real,real,int", IntrinsicUnlessErrno, "math.h"},
    {"cbrt,expm1,log1p,logb,asinh,acosh,atanh,erf,erfc,tgamma,lgamma", "real,real", Library, "math.h"},
    {"hypot,fdim,remainder,nextafter", "real,real,real", Library, "math.h"},
    {"frexp", "real,real,int*", Library, "math.h"},
    {"modf", "real,real,real*", Library, "math.h"},
    {"lrint,lround", "long,real", Library, "math.h"},
    {"llrint,llround", "long long,real", Library, "math.h"},
    {"ilogb", "int,real", Library, "math.h"},
    {"creal", "real,complex", RealPart, "complex.h"},
    {"cimag", "real,complex", ImaginaryPart, "complex.h"},
    {"conj", "complex,complex", Conjugate, "complex.h"},
    {"cabs,carg", "real,complex", Library, "complex.h"},
    {"csqrt,cexp,clog,cproj,csin,ccos", "complex,complex", Library, "complex.h"},
    {"powi", "real,real,int", Intrinsic},
    {"inf,huge_val", "real", Infinity},
    {"nan", "real,const char*", QuietNan},
    {"nans", "real,const char*", SignalingNan},
    {"isnan", "", IsNan},
    {"isinf=516,isfinite=504,isnormal=264,issubnormal=144,iszero=96,issignaling=1", "", IsInClass},
    {"isinf_sign", "", InfinitySign},
    {"signbit,signbitf,signbitl", "", SignBit},
    {"fpclassify", "", Classify},
    {"isgreater=ogt,isgreaterequal=oge,isless=olt,islessequal=ole,islessgreater=one,isunordered=uno", "", CompareQuietly},
    {"complex", "", MakeComplex},
    {"clz=ctlz,ctz=cttz", "int,word", IntrinsicWithPoison},
    {"popcount=ctpop", "int,word", Intrinsic},
    {"clzg=ctlz,ctzg=cttz,popcountg=ctpop", "", CountWithFallback},
    {"ffs", "int,word", FirstSet},
    {"parity", "int,word", Parity},
    {"clrsb", "int,word", SignBits},
    {"bitreverse8=bitreverse", "uint8_t,uint8_t", Intrinsic},
    {"bswap16=bswap,bitreverse16=bitreverse", "uint16_t,uint16_t", Intrinsic},
    {"bswap32=bswap,bitreverse32=bitreverse", "uint32_t,uint32_t", Intrinsic},
    {"bswap64=bswap,bitreverse64=bitreverse", "uint64_t,uint64_t", Intrinsic},
    {"rotateleft8=fshl,rotateright8=fshr", "uint8_t,uint8_t,uint8_t", Rotate},
    {"rotateleft16=fshl,rotateright16=fshr", "uint16_t,uint16_t,uint16_t", Rotate},
    {"rotateleft32=fshl,rotateright32=fshr", "uint32_t,uint32_t,uint32_t", Rotate},
    {"rotateleft64=fshl,rotateright64=fshr", "uint64_t,uint64_t,uint64_t", Rotate},
    {"add_overflow=add,sub_overflow=sub,mul_overflow=mul", "", Overflow},
    {"add_overflow_p=add,sub_overflow_p=sub,mul_overflow_p=mul", "", WouldOverflow},
    {"sadd_overflow=add,ssub_overflow=sub,smul_overflow=mul", "bool,int,int,int*", Overflow},
    {"saddl_overflow=add,ssubl_overflow=sub,smull_overflow=mul", "bool,long,long,long*", Overflow},
    {"saddll_overflow=add,ssubll_overflow=sub,smulll_overflow=mul", "bool,long long,long long,long long*", Overflow},
    {"uadd_overflow=add,usub_overflow=sub,umul_overflow=mul", "bool,uint32_t,uint32_t,uint32_t*", Overflow},
    {"uaddl_overflow=add,usubl_overflow=sub,umull_overflow=mul", "bool,unsigned long,unsigned long,unsigned long*",
     Overflow},
    {"uaddll_overflow=add,usubll_overflow=sub,umulll_overflow=mul",
     "bool,unsigned long long,unsigned long long,unsigned long long*", Overflow},
    {"constant_p", "", IsConstant},
    {"classify_type", "", ClassifyType},
    {"expect", "long,long,long", Expect},
    {"expect_with_probability", "long,long,long,double", Expect},
    {"unpredictable", "long,long", Identity},
    {"extract_return_addr", "void*,void*", Identity},
    {"assume", "void,bool", Assume},
    {"assume_aligned", "void*,const void*,size_t,...", AssumeAligned},
    {"unreachable", "void", Unreachable},
    {"trap,debugtrap", "void", Trap},
    {"prefetch", "void,const void*,...", Prefetch},
    {"alloca_with_align", "void*,size_t,size_t", Allocate},
    {"frame_address=frameaddress.p0,return_address=returnaddress", "void*,uint32_t", FrameAddress},
    {"object_size=false,dynamic_object_size=true", "size_t,const void*,int", ObjectSize},
    {"va_start,c23_va_start", "", ListStart},
    {"va_end", "", ListEnd},
    {"va_copy", "", ListCopy},
    {"va_arg", "", ListArgument},
    {"shufflevector", "", Shuffle},
    {"shuffle", "", ShuffleByMask},
    {"convertvector", "", ConvertVector},
    {"bit_cast", "", BitCast},
    {"invariant_load", "", InvariantLoad},
    {"__atomic_load_n,__atomic_load,__c11_atomic_load", "", AtomicLoad},
    {"__atomic_store_n,__atomic_store,__atomic_clear,__c11_atomic_store,__c11_atomic_init,__sync_lock_release", "",
     AtomicStore},
    {"__atomic_exchange_n=xchg,__atomic_exchange=xchg,__atomic_test_and_set=xchg,__atomic_fetch_add=add,"
     "__atomic_fetch_sub=sub,__atomic_fetch_and=and,__atomic_fetch_or=or,__atomic_fetch_xor=xor,"
     "__atomic_fetch_nand=nand,__atomic_fetch_min=min,__atomic_fetch_max=max,__c11_atomic_exchange=xchg,"
     "__c11_atomic_fetch_add=add,__c11_atomic_fetch_sub=sub,__c11_atomic_fetch_and=and,__c11_atomic_fetch_or=or,"
     "__c11_atomic_fetch_xor=xor,__sync_fetch_and_add=add,__sync_fetch_and_sub=sub,__sync_fetch_and_and=and,"
     "__sync_fetch_and_or=or,__sync_fetch_and_xor=xor,__sync_fetch_and_nand=nand,__sync_lock_test_and_set=xchg,"
     "uinc_wrap,udec_wrap", "", AtomicFetchThenApply},
    {"__atomic_add_fetch=add,__atomic_sub_fetch=sub,__atomic_and_fetch=and,__atomic_or_fetch=or,__atomic_xor_fetch=xor,"
     "__atomic_nand_fetch=nand,__sync_add_and_fetch=add,__sync_sub_and_fetch=sub,__sync_and_and_fetch=and,"
     "__sync_or_and_fetch=or,__sync_xor_and_fetch=xor,__sync_nand_and_fetch=nand", "", AtomicApplyThenFetch},
    {"__atomic_compare_exchange_n,__atomic_compare_exchange,__c11_atomic_compare_exchange_strong,"
     "__c11_atomic_compare_exchange_weak", "", AtomicCompareExchange},
    {"__sync_bool_compare_and_swap,__sync_val_compare_and_swap", "", AtomicSwapIfEqual},
    {"__atomic_thread_fence=,__c11_atomic_thread_fence=,__atomic_signal_fence=singlethread,"
     "__c11_atomic_signal_fence=singlethread", "void,int", AtomicFence},
    {"__sync_synchronize=", "void", AtomicFence},
    {"__atomic_is_lock_free,__atomic_always_lock_free,__c11_atomic_is_lock_free", "", AtomicIsLockFree},
    {"setjmp,longjmp,apply,apply_args,return,va_arg_pack,va_arg_pack_len,cpu_supports,cpu_is,cpu_init", "", Refused},
};
// clang-format on

std::optional<Basic> variantFor(std::string_view signature, std::string_view ending) {
  constexpr std::pair<std::string_view, Basic> kReals[] = {{"", Basic::Double},
                                                           {"f", Basic::Float},
                                                           {"l", Basic::LongDouble},
                                                           {"f16", Basic::Half},
                                                           {"f128", Basic::Float128}};
  constexpr std::pair<std::string_view, Basic> kWords[] = {
      {"", Basic::UnsignedInt}, {"l", Basic::UnsignedLong}, {"ll", Basic::UnsignedLongLong}};
  constexpr std::pair<std::string_view, Basic> kPlain[] = {{"", Basic::Void}};
  std::span<const std::pair<std::string_view, Basic>> endings = kPlain;
  if (signature.find("real") != std::string_view::npos || signature.starts_with("complex")) {
    endings = kReals;
  } else if (signature.ends_with("word")) {
    endings = kWords;
  }
  for (const auto& [spelling, basic] : endings) {
    if (spelling == ending) {
      return basic;
    }
  }
  return std::nullopt;
}

const Type* readType(std::string_view words, Basic variant, Types& types) {
  if (words.ends_with('*')) {
    const uint8_t qualifiers = dropPrefix(words, "const ") ? kConst : 0;
    words.remove_suffix(1);
    return types.pointerTo(types.qualified(readType(words, variant, types), qualifiers));
  }
  if (words == "size_t") {
    return types.size();
  }
  if (dropPrefix(words, "uint")) {
    return types.integerOfSize(leadingNumber(words).value_or(0) / 8, false);
  }
  for (auto basic = Basic::Void; basic <= Basic::Double; basic = static_cast<Basic>(static_cast<uint8_t>(basic) + 1)) {
    if (nameOf(basic) == words) {
      return types.of(basic);
    }
  }
  return words == "complex" ? types.complexOf(types.of(variant)) : types.of(variant);
}

}  // namespace

std::optional<Builtin> findBuiltin(std::string_view name) {
  const bool hasPrefix = dropPrefix(name, "__builtin_");
  const bool isReserved = name.starts_with("__");
  if (name.empty() || (hasPrefix && isReserved)) {
    return std::nullopt;
  }
  for (const Row& row : kRows) {
    if (!hasPrefix && !isReserved && row.header[0] == '\0') {
      break;
    }
    for (std::string_view names = row.names; !names.empty();) {
      std::string_view detail = takeUntil(names, ',');
      if (detail[0] != name[0]) {
        continue;
      }
      const std::string_view stem = detail.find('=') == std::string_view::npos ? detail : takeUntil(detail, '=');
      if (!name.starts_with(stem)) {
        continue;
      }
      if (const std::optional<Basic> variant = variantFor(row.signature, name.substr(stem.size()))) {
        return Builtin{name, row.signature, row.kind, detail, row.header, *variant};
      }
    }
  }
  return std::nullopt;
}

const Type* typeOfBuiltin(const Builtin& builtin, Types& types) {
  std::string_view words = builtin.signature;
  if (words.empty()) {
    return nullptr;
  }
  const Type* result = readType(takeUntil(words, ','), builtin.variant, types);
  SmallVector<const Type*, 4> parameters;
  while (!words.empty() && words != "...") {
    parameters.push_back(readType(takeUntil(words, ','), builtin.variant, types));
  }
  return types.function(result, parameters, !words.empty(), true);
}

}  // namespace passlens::c
