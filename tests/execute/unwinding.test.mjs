// Under `uwtable`, libgcc's unwinder must find the caller and its registers from any instruction. A breakpoint is put
// before each of ours, and its handler unwinds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compileOrThrow, irFromC, link, objectFromC, runExecutable } from "../support/index.mjs";

const subjects = `#include <alloca.h>
typedef struct { _Alignas(32) long part[4]; } Wide;
long helper(long, ...);
long viaTailCalls(long);
__attribute__((noinline)) long leaf(long n) { return n * 3; }
__attribute__((noinline)) long exits(long n) {
  long a = helper(n), b = helper(a);
  if (b & 1) return helper(a + b + n);
  double c = helper(b) * 0.5;
  return helper(a) * a + b * n + c;
}
__attribute__((noinline)) long large(long n) { char bytes[70000]; bytes[n] = 1; return helper(n, bytes) + n; }
__attribute__((noinline)) long moving(long n) { return helper(n, alloca(n + 5000)) + n; }
__attribute__((noinline)) long aligned(long n) { Wide wide = {{n}}; return helper(n, wide, alloca(n)) + n; }
__attribute__((noinline)) long early(long n, long m) {
  if (n > 1000) return m;
  if (m == 0) return helper(n);
  return helper(helper(n) + m) + n;
}
long subject(long n) { return early(n, 1) + early(n, 0) + early(n + 2000, 1) + leaf(n) + exits(n) + exits(n + 1) + large(n) + moving(n) + aligned(n) + viaTailCalls(n); }`;

const tailCalls = (attributes) => `
declare i64 @helper(i64, ...)
define i64 @viaTailCalls(i64 %n) ${attributes} {
  %result = call tailcc i64 @few(i64 %n)
  %sum = add i64 %result, %n
  ret i64 %sum
}
define tailcc i64 @few(i64 %n) noinline ${attributes} {
  %m = call i64 (i64, ...) @helper(i64 %n)
  %result = tail call tailcc i64 @many(${"i64 %n, ".repeat(12)}i64 %m)
  ret i64 %result
}
define tailcc i64 @many(${"i64, ".repeat(12)}i64 %last) noinline ${attributes} {
  %m = call i64 (i64, ...) @helper(i64 %last)
  %result = tail call tailcc i64 @final(i64 %m, i64 %last)
  ret i64 %result
}
define tailcc i64 @final(i64 %m, i64 %n) noinline ${attributes} {
  ret i64 %m
}`;

// `enter` gives each callee-saved register its own DWARF number as its value.
const watcher = `#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>
#include <unwind.h>
#ifdef __x86_64__
static const int saved[] = {3, 6, 12, 13, 14, 15};
__asm__(".text; enter: .cfi_startproc; push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rax;"
        "mov $3, %ebx; mov $6, %ebp; mov $12, %r12d; mov $13, %r13d; mov $14, %r14d; mov $15, %r15d; call subject;"
        "returned: pop %rcx; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret; .cfi_endproc");
#else
static const int saved[] = {19, 20, 21, 29};
__asm__(".text; enter: .cfi_startproc; stp x29, x30, [sp, -48]!; stp x19, x20, [sp, 16]; str x21, [sp, 32];"
        "mov x19, 19; mov x20, 20; mov x21, 21; mov x29, 29; bl subject;"
        "returned: ldr x21, [sp, 32]; ldp x19, x20, [sp, 16]; ldp x29, x30, [sp], 48; ret; .cfi_endproc");
#endif
extern char returned[] __attribute__((visibility("hidden")));
long enter(long);
long helper(long n, ...) { return n + 1; }
static int stops, misses;
static _Unwind_Reason_Code visit(struct _Unwind_Context* context, void* found) {
  if (_Unwind_GetIP(context) != (_Unwind_Ptr)returned) return _URC_NO_REASON;
  *(int*)found = 1;
  for (unsigned index = 0; index < sizeof saved / sizeof *saved; ++index)
    *(int*)found &= _Unwind_GetGR(context, saved[index]) == saved[index];
  return _URC_END_OF_STACK;
}
static void onTrap(int number, siginfo_t* info, void* state) {
  int found = 0;
  _Unwind_Backtrace(visit, &found);
  ++stops;
  misses += !found;
#ifndef __x86_64__
  ((ucontext_t*)state)->uc_mcontext.pc += 4;
#endif
}
int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = onTrap, .sa_flags = SA_SIGINFO}, 0);
  enter(2);
  printf("%d %d", misses, stops > 150);
}`;

for (const [target, breakpoint, defences] of [
  ["x86-64", "int3", "-fcf-protection"],
  ["aarch64", "brk #0", "-mbranch-protection=pac-ret+leaf"],
]) {
  test(`unwinding is exact at every instruction on ${target}`, () => {
    const inputs = [objectFromC(watcher, target)];
    for (const flags of [["-fomit-frame-pointer"], ["-fno-omit-frame-pointer", "-fstack-protector-all", defences]]) {
      const ir = irFromC(subjects, target, { flags: [...flags, "-fstack-clash-protection"] });
      const signing = flags.includes(defences) ? '"sign-return-address"="all"' : "";
      for (const optLevel of [0, 2]) {
        const assembly = [ir, tailCalls(`uwtable ${signing}`)]
          .map((source) => compileOrThrow(source, { target, optLevel }))
          .map((text) => text.replace(/^\t[a-z].*$/gm, `\t${breakpoint}\n$&`));
        const others = [...inputs, assemble(assembly[1], target)];
        assert.equal(runExecutable(link(assembly[0], target, others), target), "0 1", `${flags} -O${optLevel}`);
      }
    }
  });
}
