// Shapes that other compilers' cloning passes got wrong. Each program runs under lli before and after the pass.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compileAndRun, cpuTargets, describeDiagnostics, interpret, runTool } from "../support/index.mjs";

function transform(source, passes) {
  const result = compile(source, { passes, emit: "ir", verifyEach: true, remarks: true });
  assert.equal(result.status, "ok", describeDiagnostics(result));
  return { output: result.output, remarks: result.remarks.map(({ message }) => message).join("\n") };
}

/** Adds a `main` that prints @f of 0 to 6. */
function program(definition) {
  const calls = [0, 1, 2, 3, 4, 5, 6].map(
    (input) => `%r${input} = call i32 @f(i32 ${input})\ncall i32 (ptr, ...) @printf(ptr @format, i32 %r${input})`,
  );
  return `@format = constant [4 x i8] c"%d \\00"
declare i32 @printf(ptr, ...)
${definition}
define i32 @main() {\n${calls.join("\n")}\nret i32 0\n}`;
}

/** The pass must act, as `remark` shows, and the program must print `expected` under lli, interpreted and compiled. */
function assertKeepsResult(definition, passes, remark, expected) {
  const source = program(definition);
  const { output, remarks } = transform(source, passes);
  assert.match(remarks, remark);
  for (const text of [source, output]) {
    assert.equal(runTool("lli-22", [], { input: text }).trim(), expected);
  }
  // Unlike lli, the interpreter stops at a branch on poison.
  assert.equal(interpret(output, { optLevel: 0 }).output.trim(), expected);
  for (const target of cpuTargets()) {
    assert.equal(compileAndRun(source, { target, passes }).trim(), expected, target);
  }
  return output;
}

const neverReached = `define i32 @f(i32 %n) {
entry:
  %bound = add nuw i32 %n, -3
  %flag = icmp eq i32 %bound, -2
  br label %head
head:
  %i = phi i32 [ -8, %entry ], [ %next, %latch ]
  %early = icmp ugt i32 %n, 2
  %now = icmp eq i32 %i, -8
  %leave = and i1 %early, %now
  br i1 %leave, label %exit, label %body
body:
  br i1 %flag, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %bound
  br i1 %more, label %head, label %exit
exit:
  ret i32 %i
}`;

test("unswitching freezes a condition that the loop may never have reached", () => {
  const output = assertKeepsResult(neverReached, "loop-unswitch", /each outcome of %flag/, "-4 -8 -2 -8 -8 -8 -8");
  assert.match(output, /(%\w+) = freeze i1 %flag\n\s+br i1 \1,/);
});

test("unrolling freezes a trip count that the loop may never have reached", () => {
  const output = assertKeepsResult(neverReached, "loop-unroll<count=4>", /odd trips/, "-4 -8 -2 -8 -8 -8 -8");
  assert.match(output, /(%\w+) = freeze i32 %\w+\n\s+%\w+ = urem i32 \1, 4/);
});

const divergentCall = (attribute) => `declare void @barrier() ${attribute}
define void @f(i32 %thread) {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %latch ]
  %mine = icmp ult i32 %thread, %i
  br i1 %mine, label %choose, label %latch
choose:
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %left, label %meet
left:
  br label %meet
meet:
  call void @barrier()
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %head, label %exit
exit:
  ret void
}`;

for (const passes of ["loop-peel<count=1>", "loop-unroll<count=2>", "tail-duplicate<threshold=2>"]) {
  const countCalls = (text) => text.match(/call void @barrier/g).length;
  for (const attribute of ["convergent", "noduplicate"]) {
    test(`${passes} does not copy a ${attribute} call on a path that differs between threads`, () => {
      const { output, remarks } = transform(divergentCall(attribute), passes);
      assert.match(remarks, new RegExp(`it calls @barrier, which is ${attribute}`));
      assert.equal(countCalls(output), 1);
    });
  }
  test(`${passes} copies a plain call in the same place`, () => {
    assert.equal(countCalls(transform(divergentCall(""), passes).output), 2);
  });
}

test("peeling keeps several exits, exit phis and inner loops right, with fewer trips than peels", () => {
  const nest = `define i32 @f(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %go.on ]
  %partial = phi i32 [ %sum, %outer ], [ %sum.next, %go.on ]
  %sum.next = add i32 %partial, 10
  %large = icmp ugt i32 %sum.next, 120
  br i1 %large, label %exit, label %go.on
go.on:
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j, %i
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  br label %outer
exit:
  %result = phi i32 [ %sum, %outer ], [ %j, %inner ]
  %tagged = add i32 %result, %i
  ret i32 %tagged
}`;
  assertKeepsResult(nest, "loop-peel<count=3>", /first 3 trips.*first 3 trips/s, "0 11 32 63 104 6 6");
});

const fibonacci = `define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %old = phi i32 [ 0, %entry ], [ %new, %latch ]
  %new = phi i32 [ 1, %entry ], [ %sum, %latch ]
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %latch
latch:
  %sum = add i32 %old, %new
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %old
}`;

test("after tail duplication, a phi that takes another over the back edge sees the previous iteration's value", () => {
  assertKeepsResult(fibonacci, "tail-duplicate<threshold=10>", /copied %head/, "0 1 1 2 3 5 8");
});

test("tail duplication updates every entry of a phi that lists a switch twice", () => {
  const twice = `define i32 @f(i32 %n) {
entry:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %left, label %right
left:
  br label %tail
right:
  br label %tail
tail:
  %base = phi i32 [ 100, %left ], [ 200, %right ]
  %value = add i32 %base, %n
  switch i32 %n, label %other [ i32 1, label %exit  i32 2, label %exit ]
other:
  br label %exit
exit:
  %result = phi i32 [ %value, %tail ], [ %base, %other ], [ %value, %tail ]
  ret i32 %result
}`;
  assertKeepsResult(twice, "tail-duplicate", /copied %tail/, "200 101 202 100 200 100 200");
});

test("after reg2mem, an exit over a critical edge sees a header phi's value from before the back edge", () => {
  const lostCopy = `define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi i32 [ 100, %entry ], [ %b, %loop ]
  %b = phi i32 [ 200, %entry ], [ %a, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = add i32 %a, %i
  ret i32 %result
}`;
  const expected = "100 201 102 203 104 205 106";
  assert.doesNotMatch(assertKeepsResult(lostCopy, "reg2mem", /now lives in a stack slot/, expected), / phi /);
  assert.doesNotMatch(assertKeepsResult(lostCopy, "reg2mem,mem2reg", /promoted/, expected), /alloca/);
});
