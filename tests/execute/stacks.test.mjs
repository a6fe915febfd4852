// Programs whose right result depends on how frames are laid out, shared, aligned and left.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertRefused,
  buildWithClang,
  compile,
  compileAndRun,
  compileOrThrow,
  cpuTargets,
  irFromC,
  irFromCpp,
  link,
  machines,
  objectFromC,
  runExecutable,
  runTool,
  scratchFile,
  tryExecutable,
} from "../support/index.mjs";

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const levels = [{ optLevel: 0 }, { optLevel: 2 }, { registers: 6 }];

/** Our build at each level must print what clang's does. */
function assertAsClang(source, target, { flags = [], extension = "c", inputs = [] } = {}) {
  const path = scratchFile(`program.${extension}`, source);
  const expected = runExecutable(buildWithClang(path, target, { flags: ["-O2", ...flags], inputs }), target);
  const ir = (extension === "c" ? irFromC : irFromCpp)(source, target, { flags });
  for (const options of levels) {
    assert.equal(compileAndRun(ir, { target, inputs, ...options }), expected, JSON.stringify(options));
  }
}

const afterLongjmp = `#include <setjmp.h>
#include <stdio.h>
sigjmp_buf place;
volatile double sink;
int left = 4;
__attribute__((noinline)) int fetch(int n) { sink = n; return n * 7; }
__attribute__((noinline)) void use(double n) { sink = n; if (n < 0 && --left == 0) siglongjmp(place, 1); }
int main(void) {
  ${repeat(20, (n) => `const int i${n} = fetch(${n}); const double d${n} = fetch(${n}) + 0.5;`).join("\n")}
  char kept[32] = "kept";
  if (sigsetjmp(place, 0)) {
    ${repeat(20, (n) => `printf("%d %g ", i${n}, d${n});`).join("\n")}
    return puts(kept) < 0;
  }
  ${repeat(20, (n) => `int j${n} = i${n}; double e${n} = d${n};`).join("\n")}
  for (;;) { ${repeat(20, (n) => `j${n} += 3; e${n} += j${n}; use(e${n}); use(j${n});`).join("\n")} use(-1); }
}`;

const overAligned = `#include <alloca.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
typedef struct { _Alignas(64) long part[3]; } Wide;
__attribute__((noinline)) long listed(int count, ...) {
  va_list list; va_start(list, count);
  Wide wide = va_arg(list, Wide);
  long last = va_arg(list, long);
  va_end(list);
  return wide.part[2] * 10 + last;
}
__attribute__((noinline)) long named(long a, long b, long c, long d, long e, long f, long g, Wide wide) {
  void* volatile address = &wide;
  return (uintptr_t)address % 64 * 1000 + wide.part[1] + g;
}
__attribute__((noinline)) long moving(int bytes, long a, long b, long c, long d, long e, long f, long g, long h) {
  _Alignas(16) volatile char local[16] = {5};
  volatile char* room = alloca(bytes);
  room[0] = room[bytes - 1] = 1;
  Wide wide = {{1, 2, 3}};
  return listed(1, wide, h) + named(0, 0, 0, 0, 0, 0, g, wide) + room[0] + room[bytes - 1] + local[0];
}
int main(void) { for (int bytes = 8; bytes < 90; bytes += 16) printf("%ld ", moving(bytes, 1, 2, 3, 4, 5, 6, 7, 8)); }`;

/** Functions with ever more stack arguments that tail-call each other, round and round. */
function tailCalls(onlyEven) {
  const counts = [1, 14, 3, 23, 9];
  const parameters = (count) => ["i32 %left", ...repeat(count, (n) => `i32 %a${n}`)].join(", ");
  const functions = counts.map((count, index) => {
    const next = (index + 1) % counts.length;
    const values = repeat(counts[next], (n) => `i32 ${n === 0 ? "%sum" : `%a${(n * 5) % count}`}`);
    if (onlyEven !== undefined && (index % 2 === 0) !== onlyEven) {
      return `declare tailcc i32 @f${index}(${parameters(count)})`;
    }
    return `define tailcc i32 @f${index}(${parameters(count)}) noinline uwtable {
      %mixed = mul i32 %a${count - 1}, 31
      %sum = add i32 %mixed, %left
      %fewer = sub i32 %left, 1
      %done = icmp eq i32 %left, 0
      br i1 %done, label %end, label %again
    again:
      %result = tail call tailcc i32 @f${next}(i32 %fewer, ${values})
      ret i32 %result
    end:
      %all = xor i32 %sum, %a0
      ret i32 %all
    }`;
  });
  const main = `@format = private constant [4 x i8] c"%d \\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {
      ${repeat(5, (n) => `%r${n} = call tailcc i32 @f0(i32 ${3_000_000 + n}, i32 7)\n call i32 (ptr, ...) @printf(ptr @format, i32 %r${n})`).join("\n")}
      ret i32 0
    }`;
  return `${functions.join("\n")}\n${onlyEven === false ? "" : main}`;
}

function llc(ir, target) {
  const flags = ["-O2", "-relocation-model=pic", `-mtriple=${machines[target].triple}`, "-filetype=obj"];
  return scratchFile("llc.o", runTool("llc-22", flags, { input: Buffer.from(ir), encoding: "buffer" }));
}

for (const target of cpuTargets()) {
  test(`values that do not change after setjmp survive longjmp on ${target}`, () => {
    assertAsClang(afterLongjmp, target);
  });

  test(`over-aligned arguments arrive whole, wherever the stack pointer is, on ${target}`, () => {
    for (const options of levels) {
      assert.equal(compileAndRun(irFromC(overAligned, target), { target, ...options }), "54 ".repeat(6));
    }
  });

  test(`slots whose lifetimes never meet share memory, and others do not, on ${target}`, () => {
    const scopes = repeat(12, (n) => `{ Big big(${n}); total += big.read(); if (total < 0) throw total; }`);
    const source = `#include <cstdio>
      struct Big {
        char bytes[1 << 20];
        __attribute__((noinline)) Big(int n) { bytes[0] = bytes[sizeof bytes - 1] = n; }
        __attribute__((noinline)) int read() { return bytes[0] + bytes[sizeof bytes - 1]; }
        __attribute__((noinline)) ~Big() { bytes[0] = -1; }
      };
      int main(int count, char**) {
        Big outer(9);
        int total = 0;
        for (int round = 0; round <= count; ++round) { ${scopes.join("\n")} }
        std::printf("%d %d", total, outer.read());
      }`;
    assertAsClang(source, target, { extension: "cpp", inputs: ["-l:libstdc++.so.6"] });
  });

  test(`a leaf's buffer is not inlined into a recursion through two functions on ${target}`, () => {
    const source = `#include <stdio.h>
      static int describe(int n) { char line[4000]; return snprintf(line, sizeof line, "%d", n); }
      int down(int n);
      __attribute__((noinline)) int across(int n) { int below = down(n - 1); return below ^ (below + n); }
      int down(int n) { if (n == 0) return describe(n); int below = across(n); return below ^ (below + 1); }
      int main(void) { printf("%d", down(20000)); }`;
    const expected = runExecutable(link("", target, [objectFromC(source, target)]), target);
    assert.equal(compileAndRun(irFromC(source, target), { target }), expected);
  });

  test(`tailcc never grows the stack, and agrees with llc's code in both directions, on ${target}`, () => {
    const expected = runExecutable(link("", target, [llc(tailCalls(), target)]), target);
    for (const options of levels) {
      assert.equal(compileAndRun(tailCalls(), { target, ...options }), expected);
    }
    for (const ours of [true, false]) {
      assert.equal(compileAndRun(tailCalls(ours), { target, inputs: [llc(tailCalls(!ours), target)] }), expected);
    }
  });

  test(`a variadic thunk hands on all its arguments on ${target}`, () => {
    const source = `#include <cstdarg>
      #include <cstdio>
      struct First { virtual void first() {} long pad = 1; };
      struct Second { virtual int say(const char* format, ...) = 0; };
      struct Both : First, Second { int say(const char* format, ...) override; };
      int Both::say(const char* format, ...) { va_list list; va_start(list, format); return vprintf(format, list); }
      int main() { Second* volatile second = new Both;
        second->say("${"%d %g ".repeat(11)}", ${repeat(11, (n) => `${n}, ${n}.5`)}); }`;
    assertAsClang(source, target, { extension: "cpp", inputs: ["-l:libstdc++.so.6"] });
  });

  test(`a stack guard stops an overflow, at each strength, on ${target}`, () => {
    const source = (element) => `#include <stdio.h>
      #include <stdlib.h>
      __attribute__((noinline)) void fill(char* to, int count) { while (count--) *(volatile char*)to++ = 'x'; }
      __attribute__((noinline)) int victim(int count) {
        volatile int neighbour = 5;
        ${element} buffer[16];
        fill((char*)buffer, sizeof buffer + count);
        printf("%d", neighbour);
        fflush(stdout);
        return count > 99 ? victim(0) : 0;
      }
      int main(int count, char** words) { return victim(atoi(words[1])); }`;
    for (const [flag, element] of [
      ["-fstack-protector", "char"],
      ["-fstack-protector-strong", "int"],
      ["-fstack-protector-all", "int"],
    ]) {
      const ir = irFromC(source(element), target, { flags: [flag] });
      for (const optLevel of [0, 2]) {
        const program = link(compileOrThrow(ir, { target, optLevel }), target);
        assert.equal(runExecutable(program, target, ["0"]), "5");
        const { stdout, stderr } = tryExecutable(program, target, ["8"]);
        assert.deepEqual([stdout, /stack smashing detected/.test(stderr)], ["5", true], `${flag} -O${optLevel}`);
      }
    }
    const unguarded = irFromC(source("int"), target, { flags: ["-fstack-protector"] });
    assert.doesNotMatch(compileOrThrow(unguarded, { target }), /__stack_chk_fail/);
  });

  test(`a function that realigns its frame can be entered with any stack pointer on ${target}`, () => {
    const alignment = target.startsWith("armv7") ? 8 : 16;
    const source = `#include <alloca.h>
      #include <stdint.h>
      __attribute__((noinline)) int offset(void* address) { return (uintptr_t)address % ${alignment}; }
      int entered(int bytes) {
        _Alignas(${alignment}) char local[${alignment}];
        return offset(local) + (bytes ? offset(alloca(bytes)) : 0) + 7;
      }`;
    // AArch64 faults on a misaligned stack pointer, so there realigning can only be seen to do no harm.
    const misalign = {
      "x86-64": "call entered; ret",
      aarch64: "b entered",
    };
    const caller = `int printf(const char*, ...), askew(int);
      __asm__(".text; askew: ${misalign[target] ?? "push {lr}; bl entered; pop {pc}"}");
      int main(void) { printf("%d %d", askew(0), askew(40)); }`;
    const inputs = [objectFromC(caller, target)];
    for (const options of levels) {
      const ir = irFromC(source, target, { flags: ["-mstackrealign"] });
      assert.equal(compileAndRun(ir, { target, inputs, ...options }), "7 7");
    }
    assert.equal(compileAndRun(irFromC(source, target), { target, inputs }) === "7 7", target === "aarch64");
  });
}

test("a function that must keep every register does", () => {
  const registers = ["rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11"];
  const caller = `#include <stdio.h>
    void keeps(long* cell);
    int main(void) {
      long cell = 5, seen[8];
      __asm__ volatile("add $-128, %%rsp; ${registers.map((name, index) => `mov $${index}, %%${name}`).join(";")};"
        "call keeps; sub $-128, %%rsp; ${registers.map((name, index) => `mov %%${name}, ${index * 8}(%%rbx)`).join(";")}"
        : : "D"(&cell), "b"(seen) : "memory", ${registers.map((name) => `"${name}"`)});
      for (int index = 0; index < 8; ++index) printf("%ld", seen[index]);
      printf(" %ld", cell);
    }`;
  for (const [attribute, expected] of [
    ['no_caller_saved_registers, target("general-regs-only")', /^01234567 16$/],
    ["preserve_most", /^0123456-?\d+ 16$/],
  ]) {
    const callee = `int sprintf(char*, const char*, ...);
      __attribute__((${attribute}, force_align_arg_pointer)) void keeps(long* cell) {
        char text[32]; *cell = *cell * 3 + sprintf(text, "%ld", *cell); }`;
    for (const options of levels) {
      assert.match(compileAndRun(irFromC(callee), { inputs: [objectFromC(caller, "x86-64")], ...options }), expected);
    }
  }
});

test("a guaranteed tail call that cannot be a jump is refused", () => {
  const ir = `declare tailcc void @take(ptr byval([4 x i64]))
    define tailcc void @give(ptr %p) {\n tail call tailcc void @take(ptr byval([4 x i64]) %p)\n ret void\n}`;
  assertRefused(ir, /tail call under tailcc cannot be made a jump/);
  assert.equal(compile(ir.replace("tail call", "call")).status, "ok");
});
