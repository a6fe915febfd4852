// Small sources that ask for endless work, each with the words of the limit that stops it.
const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
const doubling = (first, count = 40) =>
  `#define M0 ${first}\n${lines(count, (index) => `#define M${index + 1} M${index} M${index}`)}\n`;
const nested = (name, count, inside = "x") => `${`${name}(`.repeat(count)}${inside}${")".repeat(count)}`;
const twice = (body) => `#if __INCLUDE_LEVEL__ < 40\n#include __FILE__\n#include __FILE__\n#endif\n${body}`;

export const bombs = {
  "doubling tokens": [`${doubling("x x x x")}M40`, "tokens after preprocessing"],
  "doubling nothing": [`${doubling("")}M40`, "uses of macros"],
  "doubling in a condition": [`${doubling("+ 1")}#if M40\n#endif`, "uses of macros"],
  "doubling a long string": [`${doubling(`"${"a".repeat(50000)}"`)}M40`, "bytes after preprocessing"],
  "doubling a counter": [`${doubling("__COUNTER__ __COUNTER__")}M40`, "bytes of text made"],
  "doubling a pragma": [`${doubling(`_Pragma("${"a ".repeat(1000)}")`)}M40`, "bytes of text made"],
  "doubling an argument": [`#define F(x) x x\n${nested("F", 60)}`, "one use of a macro"],
  "doubling an unused argument": [`#define F(x)\n${doubling(`F(${"x ".repeat(1000)})`)}M40`, "tokens copied"],
  "doubling a name": [`#define P(x) x##x\n#define F(x) P(x)\n${nested("F", 60)}`, "bytes of text made"],
  "doubling escapes": [`#define S(x) #x\n#define F(x) S(x)\n${nested("F", 60)}`, "bytes of text made"],
  "leaving many scopes many times": [
    `void end(int *); void f(int x) { ${lines(5000, (n) => `[[gnu::cleanup(end)]] int v${n}; if (x) return;`)} }`,
    "limit of 64 MiB",
  ],
  "nested arguments": [`#define F(x) x\n${nested("F", 1000)}`, "macros nested"],
  "nested questions": [nested("__has_attribute", 100000), "macros nested"],
  "nested conditions": [`#if ${nested("-", 100000)}\n#endif`, "nesting in a condition"],
  "endless inclusion": ["#include __FILE__", "include guard"],
  "doubling inclusion": [twice(""), "searches for a file"],
  "doubling inclusion of text": [twice(`#if 0\n${"/ ".repeat(10000)}\n#endif`), "bytes of source"],
  "doubling inclusion of conditions": [twice(`#if ${"1+".repeat(10000)}1\n#endif`), "tokens copied"],
  "doubling inclusion of definitions": [twice(`#define A ${"+ ".repeat(10000)}`), "macros' definitions"],
};
