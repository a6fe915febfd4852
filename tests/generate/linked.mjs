// C++ programs of several files that share what the linker and the loader must join: inline variables and functions,
// templates, virtual tables, thread-locals, constructors with priorities, and exceptions that cross files.
import { randomSource } from "./tangled.mjs";

// The C++ library's own headers would take most of the time, and add no kind of symbol.
function generateHeader(random, fileCount) {
  return `#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
int note(const char* what, int value);
${Array.from({ length: fileCount }, (_, file) => `int work${file}(int depth);`).join("\n")}
struct Tracked {
  int value;
  Tracked(const char* name, int value) : value(note(name, value)) {}
  ~Tracked() { note("~", value); }
};
inline int counter = note("counter", ${random.below(100)});
inline Tracked shared("shared", ${random.below(100)});
inline thread_local int perThread = note("perThread", ${random.below(100)});
inline thread_local char threadRoom[${1 + random.below(20000)}];
extern thread_local double threadTotal;
template <int N> struct Box { static int value; static const char name[]; };
template <int N> int Box<N>::value = note("box", N);
template <int N> const char Box<N>::name[] = {'a' + N, 0};
inline int& ticket() { static Tracked next("ticket", ${random.below(100)}); return next.value; }
struct Shape { virtual int area(int scale) const { return scale; } virtual ~Shape() {} };
struct Named { virtual int say(const char* format, ...) const = 0; int letters = 3; };
template <int N> struct Polygon : Shape, Named {
  int area(int scale) const override {
    switch (scale % 7) {
      ${Array.from({ length: 6 }, (_, rest) => `case ${rest}: return note("case", N + ${random.below(50)}) * ${rest};`).join("\n")}
      default: return ++Box<N>::value;
    }
  }
  int say(const char* format, ...) const override {
    char line[${16 + random.below(5000)}];
    va_list list;
    va_start(list, format);
    vsnprintf(line, sizeof line, format, list);
    va_end(list);
    return note(line, N + letters);
  }
};
template <int N> struct Failure { int code; };
template <int N> __attribute__((noinline)) int risky(int value) {
  Tracked guard("guard", value);
  if (value % 3 == 0) throw Failure<N>{value};
  return value + Box<N>::name[0];
}
`;
}

function generateStatement(random, file, fileCount) {
  const n = random.below(3);
  return random.pick([
    "total += ++counter + shared.value++;",
    "total += ++perThread + ++threadRoom[sizeof threadRoom - 1] + (int)(threadTotal += 0.75);",
    `total += Box<${n}>::value++ + ++ticket();`,
    `{ Shape* shape = new Polygon<${n}>; total += shape->area(total & 63); total += dynamic_cast<Named*>(shape)->say("%d %.1f", depth, 1.5); delete shape; }`,
    `try { total += risky<${n}>(total & 255); } catch (const Failure<${n}>& failure) { total -= failure.code; }`,
    `if (depth > 0) { try { total += work${random.below(fileCount)}(depth - 1); } catch (Failure<7>) { total ^= 5; } }`,
    'if (depth == 0 && total % 5 == 0) { Tracked leaving("leaving", total & 7); throw Failure<7>{}; }',
    `{ char text[${8 + random.below(40)}]; strcpy(text, Box<${n}>::name); memcpy(text + 1, "xyz", (total & 1) + 3); text[4] = 0; total += strlen(text); }`,
    `{ jmp_buf place; const int kept = note("kept", total & 15); if (setjmp(place)) note("back", kept); else longjmp(place, 1); }`,
    `{ static void* const labels[] = {&&even#, &&odd#}; goto *labels[total & 1]; even#: total += ${file}; odd#: ++total; }`,
  ]);
}

/** The texts of the files. The first defines `run`, which is the whole program but for `main`. */
export function generateLinkedProgram(seed, fileCount) {
  const random = randomSource(seed);
  const header = generateHeader(random, fileCount);
  return Array.from({ length: fileCount }, (_, file) => {
    const statements = Array.from({ length: 14 }, (_, index) =>
      generateStatement(random, file, fileCount).replaceAll("#", index),
    );
    const runtime = `thread_local double threadTotal = 0.5;
int note(const char* what, int value) { printf("%s %d\\n", what, value); return value; }
extern "C" void* run(void*) {
  ${Array.from({ length: fileCount }, (_, other) => `try { note("work", work${other}(2)); } catch (...) { note("lost", 0); }`).join("\n")}
  return nullptr;
}`;
    return `${header}${file === 0 ? runtime : ""}
static Tracked own("file", ${file});
__attribute__((constructor(${200 + random.below(100) * fileCount + file}))) static void early() { note("early", ${file}); }
__attribute__((destructor)) static void late() { note("late", ${file}); }
int work${file}(int depth) {
  int total = depth + own.value;
  ${statements.join("\n  ")}
  return total & 1023;
}
`;
  });
}
