// IR that was made for another platform computes what it says, or is refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, compile, compileAndRun, cpuTargets, runTool } from "../support/index.mjs";

const irFor = (triple, source, level = ["-O2", "-Xclang", "-disable-llvm-passes"]) =>
  runTool("clang-22", [`--target=${triple}`, ...level, "-w", "-S", "-emit-llvm", "-xc", "-", "-o", "-"], {
    input: source,
  });

const printing = "int printf(const char*, ...);";

const variadic = `${printing}
int sum(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  int total = 0;
  while (count--) total += __builtin_va_arg(list, int) + __builtin_va_arg(list, double);
  __builtin_va_end(list);
  return total;
}
int main(void) { printf("%d", sum(3, 1, 2.0, 3, 4.0, 5, 6.0)); }`;

test("a va_list that the IR only steps through works anywhere", () => {
  const ir = irFor("arm64-apple-macosx", variadic);
  for (const target of cpuTargets()) {
    for (const optLevel of [0, 2]) {
      assert.equal(compileAndRun(ir, { target, optLevel }), "21");
    }
  }
});

test("a va_list that the front end has taken apart works where it is the same, and is refused elsewhere", () => {
  for (const [triple, same] of [
    ["x86_64-apple-macosx", ["x86-64"]],
    ["x86_64-pc-windows-msvc", []],
    ["aarch64-linux-gnu", ["aarch64"]],
    ["thumbv7em-none-eabi", ["armv7", "armv7-soft"]],
    ["riscv64-linux-gnu", []],
  ]) {
    const ir = irFor(triple, variadic);
    for (const target of cpuTargets()) {
      if (same.includes(target)) {
        assert.equal(compileAndRun(ir, { target }), "21", `${triple} on ${target}`);
      } else {
        assert.match(assertRefused(ir, /made for '.*', whose va_list/, { target }).output, /^main:/m);
      }
    }
  }
});

const nodes = `${printing}
void* malloc(__SIZE_TYPE__);
typedef struct Node { struct Node* next; char tag; long long value; struct Node* other[2]; } Node;
__attribute__((noinline)) void link(Node* node, Node* next) { node->next = node->other[0] = node->other[1] = next; }
int main(void) {
  static Node nodes[3];
  union { Node* pointer; unsigned long long bits; } volatile both = {.bits = ~0ULL};
  for (int index = 0; index < 2; ++index) { link(&nodes[index], &nodes[index + 1]); nodes[index + 1].value = 5 + index; }
  Node copy = nodes[1];
  both.pointer = nodes[2].next;
  printf("%d %d %d %d", (int)copy.other[1]->value, (int)(&nodes[2] - nodes), *(char*)((char*)&copy + 16), both.bits == 0);
}`;

test("64-bit IR keeps its offsets and sizes on a 32-bit target", () => {
  for (const level of [undefined, ["-O2"]]) {
    const ir = irFor("x86_64-linux-gnu", nodes, level);
    for (const target of cpuTargets()) {
      assert.equal(compileAndRun(ir, { target }), "6 2 5 1", target);
    }
  }
});

test("32-bit IR is refused on a 64-bit target only where it has built in a pointer's size", () => {
  assertRefused(irFor("armv7-linux-gnueabihf", nodes), /depends on pointers of 32 bits/, { target: "x86-64" });
  const typed = `${printing} struct Pair { int* first; int second; } pair;
    int main(void) { int local = 4; pair.first = &local; pair.second = 3; printf("%d", *pair.first + pair.second); }`;
  assert.equal(
    compileAndRun(
      irFor("i386-linux-gnu", typed).replace(
        /getelementptr inbounds nuw \(i8, ptr @pair, i32 4\)/g,
        "getelementptr (%struct.Pair, ptr @pair, i32 0, i32 1)",
      ),
    ),
    "7",
  );
});

test("big-endian IR is refused only where it would see the order of bytes", () => {
  const triple = "powerpc64-linux-gnu";
  for (const look of ["*(char*)&word", "first((char*)&word)", "((union { int whole; short half; }){word}).half"]) {
    const source = `static int first(char* bytes) { return *bytes; } int main(void) { int word = 1; return ${look}; }`;
    assertRefused(irFor(triple, source), /big-endian byte order/, { target: "x86-64" });
  }
  const plain = `${printing} int table[] = {1, 2, 3}; int main(int count) { printf("%d", table[count] + table[2]); }`;
  assert.equal(compileAndRun(irFor(triple, plain)), "5");
});

test("a triple whose processor cannot run our code, or whose ABI is not ours, gets a warning", () => {
  const half = "define double @half(double %x) {\n %y = fdiv double %x, 2.0\n ret double %y\n}";
  const warns = (triple) => compile(`target triple = "${triple}"\n${half}`).diagnostics.map(({ severity }) => severity);
  for (const triple of [
    "armv6-linux-gnueabihf",
    "thumbv7em-none-eabihf",
    "thumbv7-linux-gnueabihf",
    "arm64-apple-macosx",
  ]) {
    assert.deepEqual(warns(triple), ["warning"], triple);
  }
  for (const triple of [
    "armv7-linux-gnueabihf",
    "armv8a-linux-gnueabihf",
    "armv7-linux-gnueabi",
    "x86_64-unknown-freebsd",
  ]) {
    assert.deepEqual(warns(triple), [], triple);
  }
});
