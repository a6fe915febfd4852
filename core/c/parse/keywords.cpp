#include "core/c/parse/keywords.h"

#include "core/c/tree/builtins.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

// By `Keyword`, between semicolons. A spelling that ends in `?` is soft, and one in `+` is only CUDA's.
constexpr std::string_view kKeywords =
    ";void;_Bool,bool?;char;short;int;long;signed,__signed,__signed__;unsigned;float;double;_Complex,__complex,__"
    "complex__;"
    "__int128;__int128_t;__uint128_t;_BitInt;_Float16;__bf16;__float128;wchar_t+;__builtin_va_list;struct;union;enum;"
    "typeof?,__typeof,__typeof__,decltype+;typeof_unqual?,__typeof_unqual__;__auto_type;"
    "_Decimal32,_Decimal64,_Decimal128,_Imaginary,__fp16;const,__const,__const__;volatile,__volatile,__volatile__;"
    "restrict?,__restrict,__restrict__;_Atomic;__attribute__,__attribute;_Alignas,alignas?;inline,__inline,__inline__;"
    "_Noreturn;_Thread_local,__thread,thread_local?;constexpr?;typedef;extern;static;auto;register;"
    "if;else;while;do;for;switch;case;default;goto;break;continue;return;asm?,__asm,__asm__;__label__;"
    "_Static_assert,static_assert?;sizeof;_Alignof,__alignof,__alignof__,alignof?;_Generic;__extension__;__real,__real_"
    "_;"
    "__imag,__imag__;true?;false?;nullptr?;__func__,__FUNCTION__,__PRETTY_FUNCTION__;__builtin_offsetof;"
    "__builtin_types_compatible_p;__builtin_choose_expr;__builtin_va_arg,__builtin_convertvector;__builtin_bit_cast;"
    "static_cast+,reinterpret_cast+,const_cast+;using+;noexcept+;"
    "template+,class+,namespace+,operator+,typename+,new+,delete+,this+,virtual+,public+,private+,protected+,try+,"
    "throw+";

// By `Attribute`.
constexpr std::string_view kAttributes =
    "alias;aligned;always_inline;cleanup;cold;common;const;constant;constructor;deprecated;destructor;device,managed;"
    "fields_from;format;global;gnu_inline;host;hot;launch_bounds;malloc;may_alias;mode;nodiscard,warn_unused_result;"
    "noinline,noipa;noreturn,_Noreturn;optimize;optnone;overloadable;packed;pure;returns_twice;section;shared;stack_"
    "protect;"
    "target;"
    "tls_model;transparent_union;unused,maybe_unused;used,retain;vector_size;visibility;weak;weakref;"
    // Hints, and requests for warnings.
    "fallthrough,nothrow,leaf,nonnull,returns_nonnull,alloc_size,alloc_align,assume_aligned,access,artificial,sentinel,"
    "format_arg,nonstring,warning,error,unavailable,noclone,no_icf,nocommon,flatten,externally_visible,nodebug,likely,"
    "unlikely,no_instrument_function,no_sanitize,no_sanitize_address,no_sanitize_thread,no_sanitize_undefined,"
    "no_stack_protector,no_reorder,regparm,cdecl,stdcall,fastcall,sysv_abi,gcc_struct,designated_init,simd,"
    "counted_by,unsequenced,reproducible,assume,grid_constant,minsize;"
    "naked,interrupt,ms_abi,ms_struct,scalar_storage_order,ifunc,target_clones,musttail,ext_vector_type,address_space,"
    "neon_vector_type,pcs,vectorcall,regcall,preserve_most,preserve_all,preserve_none,no_caller_saved_registers,"
    "force_align_arg_pointer,copy,symver";

}  // namespace

IdVector<StringId, KeywordEntry> findKeywords(const StringPool& texts, Language language) {
  IdVector<StringId, KeywordEntry> entries(texts.size());
  uint8_t number = 0;
  for (std::string_view groups = kKeywords; !groups.empty(); ++number) {
    for (std::string_view spellings = takeUntil(groups, ';'); !spellings.empty();) {
      const std::string_view spelling = takeUntil(spellings, ',');
      const StringId id = texts.find(spelling.substr(0, spelling.find_first_of("?+")));
      if (id && (!spelling.ends_with('+') || language == Language::Cuda)) {
        entries[id] = {static_cast<Keyword>(number), spelling.ends_with('?') || spelling == "wchar_t+"};
      }
    }
  }
  return entries;
}

std::string_view withoutUnderscores(std::string_view name) {
  return name.size() > 4 && name.starts_with("__") && name.ends_with("__") ? name.substr(2, name.size() - 4) : name;
}

std::optional<Attribute> findAttribute(std::string_view name) {
  name = withoutUnderscores(name);
  uint8_t number = 0;
  for (std::string_view groups = kAttributes; !groups.empty(); ++number) {
    if (isListed(takeUntil(groups, ';'), name)) {
      return static_cast<Attribute>(number);
    }
  }
  return std::nullopt;
}

bool isKnownBuiltin(std::string_view name) {
  const std::optional<Builtin> builtin = findBuiltin(name);
  return builtin ? builtin->kind != BuiltinKind::Refused
                 : isListed("__builtin_offsetof,__builtin_types_compatible_p,__builtin_choose_expr", name);
}

bool isKnownAttribute(std::string_view name) {
  return findAttribute(name).value_or(Attribute::Refused) != Attribute::Refused;
}

}  // namespace passlens::c
