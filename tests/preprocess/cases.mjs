// Sources whose tokens must be clang's, by what each tries.
export const cases = {
  "rescanning and painted names": `
    #define self self + other
    #define other self
    #define call(f) f(call)
    #define id(x) x
    #define open id(
    #define late(x) x * next
    #define next(x) late(x)
    #define half id(half
    self call(call) call(id) id(id)(1) open 2) late(2)(9) half) id(id(id(self))) id
    (3) id`,
  "names that only start like predefined ones": "__LDBL___ __FLT___ __DBL_ __ ____",
  "deferred recursion": `
    #define NOTHING()
    #define DEFER(f) f NOTHING()
    #define AGAIN(...) __VA_ARGS__
    #define THRICE(...) AGAIN(AGAIN(AGAIN(__VA_ARGS__)))
    #define EACH(f, first, ...) f(first) __VA_OPT__(DEFER(EACH_LATER)()(f, __VA_ARGS__))
    #define EACH_LATER() EACH
    THRICE(EACH(use, a, b, c, d, e, f, g))`,
  stringizing: String.raw`
    #define S(...) #__VA_ARGS__
    #define X(...) S(__VA_ARGS__)
    #define EMPTY
    #define TAIL(x) a x
    #define PAIR(x, y) x y+y
    S(  a  +  "b\n\"" '\'' '"' /* c */ d
      e) S() S(,) S(<: %:%:) S(\n) X(a EMPTY+b) X(TAIL()b) X(PAIR(,)z) X(-PAIR(1, 2)) X((EMPTY a EMPTY))`,
  pasting: `
    #define P(a, b) a ## b
    #define Q(a, b, c) [a ## b ## c]
    #define ONE 1
    #define HASHES # ## #
    #define WIDE(x) L ## #x
    #define XP(a, b) P(a, b)
    P(O, NE) P(ONE, ONE) XP(ONE, ONE) P(<<, =) P(1e, +) P(., 5) P(u8, "s") P(a b, c d) P(,) P(%:, %:)
    Q(,,) Q(1,,) Q(,2,) Q(,,3) Q(1,,3) HASHES WIDE(w)`,
  "variadic macros": `
    #define G(f, ...) g(f, ## __VA_ARGS__)
    #define ONLY(...) only(0, ##__VA_ARGS__)
    #define NAMED(f, rest...) named(f, ## rest) #rest
    #define BOTH(x, ...) x##,##__VA_ARGS__
    #define EMPTY
    #define O(a, ...) o(a __VA_OPT__(, (__VA_ARGS__)))
    #define OP(a, ...) a ## __VA_OPT__(b a) ## c #__VA_OPT__(a a ## a  __VA_ARGS__)
    #define OE(a, ...) __VA_OPT__(x a ## a) ## y __VA_OPT__() z
    G(1) G(1,) G(1, 2, 3) G(1, EMPTY) ONLY() ONLY(1) NAMED(1) NAMED(1, 2,3) BOTH(1)
    O(1) O(1, EMPTY) O(1, 2) OP(p) OP(p, q) OE(, 1) OE(w)`,
  "directives among arguments": `
    #define F(x) [x]
    F(1
    #ifdef F
      2
    #else
      3
    #endif
    #undef F
    #define F(x) {x}
    ) F(4) F
    #define G
    (5)`,
  conditions: [
    ..."-1 < 0u; -1 < 0; (1 ? -1 : 0u) > 0; 0 && 1 / 0; 1 || 1 % 0; -7 / 2 == -3; -7 % 2 == -1; -1 >> 63 == -1".split(
      ";",
    ),
    ..."1 << 63 < 0; 0xffffffffffffffff > 0; 010 + 0b11 + 0XaUL == 21; 1 ? 0 : 1 ? 1 : 1; ~0u / 2 > 0; !!3 - 1".split(
      ";",
    ),
    ...String.raw`'a' == 97; '\377' < 0; 'ab' == 0x6162; L'\xffffffff' < 0; u'é' == 233; '\n' + '\e' == 37`.split(";"),
    ..."defined __LINE__ && !defined(none); none; IS_DEFINED; 2 >= 2 == 1 & 3 ^ 1 | 0; 1 - 2 - 3 == -4; (1, 0)".split(
      ";",
    ),
  ]
    .map((test, index) => `#define IS_DEFINED defined(IS_DEFINED)\n#if ${test}\nyes${index}\n#else\nno\n#endif\n`)
    .join(""),
  "skipped groups": String.raw`
    #if 0
      don't /* mind
      #unknown
      "#endif" /*
      #endif */ #endif
      // #endif \
      #endif
      #if garbage (
      #else
      #endif
    #elifdef __FILE__
      first
    #elif 1 / 0
    #else
    #endif
    #ifndef __FILE__
    /* c */ %: /* d */ elifndef none
      second
    # endif
    #
    x # define y`,
  "lines and counters": `
    #define L __LINE__
    #define F(x, y) y x __LINE__ x
    L F(__COUNTER__,
        __COUNTER__ __LINE__
       ) __INCLUDE_LEVEL__ __FILE__ __BASE_FILE__ __FILE_NAME__
    #line 100
    L
    #define NAME "a/b.c"
    #line 7 NAME
    L __FILE__ __FILE_NAME__
    # 20 "marked.c" 3
    L __FILE__`,
  "pushed macros": String.raw`
    #define A 1
    #pragma push_macro("A")
    #pragma push_macro("B")
    #undef A
    #define A 2
    #define B 3
    A B _Pragma("push_macro(\"A\")") _Pragma("pop_macro(\"B\")") B
    #undef A
    #pragma pop_macro("A")
    A
    #pragma pop_macro("A")
    A`,
  "splices and line ends":
    '\ufeff#def\\\nine A\\\r\nB 1 \\  \n + 2\rAB /\\\n* c *\\\n/ "a\\\nb" +\\\n= __LINE__\r\n1\\\n2 __LINE__',
  "unusual tokens": `a$b größe 名 0x1p-3 1..e+x 0xe+1 a+++++b .. ... <::> <% %> u8"a" U'b' LL"c" 1é`,
  "including itself": `
    #if __INCLUDE_LEVEL__ < 3
    #include __FILE__
    #endif
    #define HEADER <iso646.h>
    #include HEADER
    #if __has_include(HEADER) && __has_include("stdio.h") && !__has_include(<none/at.all>)
    and __INCLUDE_LEVEL__
    #endif`,
};
