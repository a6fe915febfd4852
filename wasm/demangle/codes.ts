// The Itanium C++ ABI's codes, with what they stand for.

export function table(entries: string): Map<string, string> {
  return new Map(entries.split(/;\s*/).map((entry) => entry.split(/ (.*)/s, 2) as [string, string]));
}

export const builtinTypes = table(`v void; w wchar_t; b bool; c char; a signed char; h unsigned char; s short;
  t unsigned short; i int; j unsigned int; l long; m unsigned long; x long long; y unsigned long long; n __int128;
  o unsigned __int128; f float; d double; e long double; g __float128; z ...; Dd decimal64; De decimal128; Df decimal32;
  Dh half; Di char32_t; Ds char16_t; Du char8_t; Da auto; Dc decltype(auto); Dn decltype(nullptr); DF16b std::bfloat16_t`);

export const literalSuffixes = new Map([["i", ""], ...table("j u; l l; m ul; x ll; y ull")]);

export const standardNames = table(`Sa allocator; Sb basic_string;
  Ss basic_string<char, std::char_traits<char>, std::allocator<char> >; Si basic_istream<char, std::char_traits<char> >;
  So basic_ostream<char, std::char_traits<char> >; Sd basic_iostream<char, std::char_traits<char> >`);

export const unaryOperators = table("ps +; ng -; ad &; de *; co ~; nt !; aw co_await");

export const binaryOperators = table(`pl +; mi -; ml *; dv /; rm %; an &; or |; eo ^; aS =; pL +=; mI -=; mL *=; dV /=;
  rM %=; aN &=; oR |=; eO ^=; ls <<; rs >>; lS <<=; rS >>=; eq ==; ne !=; lt <; gt >; le <=; ge >=; ss <=>; aa &&; oo ||;
  cm ,; pm ->*; ds .*`);

export const operators = new Map([
  ...unaryOperators,
  ...binaryOperators,
  ...table("nw new; na new[]; dl delete; da delete[]; pp ++; mm --; pt ->; cl (); ix []; qu ?"),
]);

export const casts = table("dc dynamic_cast; sc static_cast; cc const_cast; rc reinterpret_cast");

/** Symbols that the compiler makes for a type, a name or a function. */
export const forType = table("TV vtable for; TT VTT for; TI typeinfo for; TS typeinfo name for");
export const forName = table("GV guard variable for; TH TLS init function for; TW TLS wrapper function for");
export const forFunction = table("GTt transaction clone for; GTn non-transaction clone for; GA hidden alias for");
