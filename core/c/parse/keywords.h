// The words that the parser knows. The preprocessor treats them as any other name.
#pragma once

#include "core/c/source/request.h"
#include "core/c/tree/attributes.h"
#include "core/support/string_pool.h"

namespace passlens::c {

// clang-format off
enum class Keyword : uint8_t {
  None,
  // From here to `Register`, they may start a declaration. Up to `Alignas`, also a type's name.
  Void, Bool, Char, Short, Int, Long, Signed, Unsigned, Float, Double, Complex, Int128, Int128Type, UnsignedInt128Type,
  BitInt, Half, BFloat, Float128, WideChar, VariadicList, Struct, Union, Enum, Typeof, TypeofUnqualified, AutoType,
  UnsupportedType, Const, Volatile, Restrict, Atomic, Attribute, Alignas,
  Inline, NoReturn, ThreadLocal, Constexpr, Typedef, Extern, Static, Auto, Register,
  If, Else, While, Do, For, Switch, Case, Default, Goto, Break, Continue, Return, Asm, LocalLabel, StaticAssert,
  Sizeof, Alignof, Generic, Extension, Real, Imaginary, True, False, Nullptr, FunctionName, Offsetof, TypesCompatible,
  Choose, BuiltinWithType, BitCast,
  NamedCast, Using, Noexcept, OnlyForClang,
};
// clang-format on

struct KeywordEntry {
  Keyword keyword = Keyword::None;
  // It is new in C23, so an older program may have it as a name.
  bool isSoft = false;
};

IdVector<StringId, KeywordEntry> findKeywords(const StringPool& texts, Language language);
// With or without underscores round it.
std::optional<Attribute> findAttribute(std::string_view name);
std::string_view withoutUnderscores(std::string_view name);
bool isKnownBuiltin(std::string_view name);
bool isKnownAttribute(std::string_view name);

}  // namespace passlens::c
