import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compileAndRun, compileOrThrow, cpuTargets, runTool } from "../support/index.mjs";
import { checkAllocations } from "./campaign.mjs";

const crowd = [0, 1, 2, 3, 4, 5];
const lines = (make) => crowd.map(make).join("\n");

/** Uses each %busy four times, on the way from %NAME0 to %NAME6. */
const churn = (name) =>
  lines(
    (n) => `  %${name}.a${n} = xor i32 %${name}${n}, %busy${n}
  %${name}.b${n} = mul i32 %${name}.a${n}, %busy${n}
  %${name}.c${n} = sub i32 %${name}.b${n}, %busy${n}
  %${name}${n + 1} = add i32 %${name}.c${n}, %busy${n}`,
  );

// The values %busy0 to %busy5 fill the registers in a first loop, which %key only lives through. A second loop, which
// starts at %inner and is given by each shape, uses %key, and the others only live through that.
function program(shape) {
  return `
@cells = global [8 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6]
@format = constant [4 x i8] c"%d\\0A\\00"
declare i32 @printf(ptr, ...)
define i32 @work(i32 %limit) noinline {
entry:
  %key = load volatile i32, ptr @cells
${lines((n) => `  %busy${n} = load volatile i32, ptr getelementptr (i32, ptr @cells, i32 ${n + 1})`)}
  br label %first
first:
  %mix0 = phi i32 [ 0, %entry ], [ %mix6, %first ]
${churn("mix")}
  %more = icmp ult i32 %mix6, 77
  br i1 %more, label %first, label %before
${shape}
after:
${lines((n) => `  %sum${n + 1} = add i32 %sum${n}, %busy${n}`)}
  ret i32 %sum6
}
define i32 @main() {
  %result = call i32 @work(i32 1000)
  call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  ret i32 0
}`
    .replace("after:", "after:\n  %sum0 = phi i32 PHI")
    .replace("PHI", /; result (.*)/.exec(shape)[1]);
}

const step = "%grown = add i32 %value, %key\n  %again = icmp ult i32 %grown, 5000";
const shapes = {
  "several exits, with a call on one and the value live on only that": `
before:
  br label %inner
inner:
  %value = phi i32 [ 1, %before ], [ %grown, %inner.latch ]
  ${step}
  br i1 %again, label %inner.latch, label %called
inner.latch:
  %hit = icmp eq i32 %grown, 77
  br i1 %hit, label %plain, label %inner
called:
  call i32 (ptr, ...) @printf(ptr @format, i32 %grown)
  br label %after
plain:
  br label %after ; result [ %key, %called ], [ %grown, %plain ]`,
  "a critical exit": `
before:
  %skip = icmp eq i32 %limit, 0
  br i1 %skip, label %join, label %inner
inner:
  %value = phi i32 [ 1, %before ], [ %grown, %inner ]
  ${step}
  br i1 %again, label %inner, label %join
join:
  br label %after ; result [ %key, %join ]`,
  "nested loops": `
before:
  br label %outer
outer:
  %round = phi i32 [ 0, %before ], [ %next, %latch ]
  br label %inner
inner:
  %value = phi i32 [ %round, %outer ], [ %grown, %inner ]
  ${step}
  br i1 %again, label %inner, label %latch
latch:
  %once0 = add i32 %grown, 1
${churn("once")}
  %twice0 = add i32 %once6, 1
${churn("twice")}
  %next = add i32 %round, 1
  %repeat = icmp ult i32 %next, 3
  br i1 %repeat, label %outer, label %after ; result [ %twice6, %latch ]`,
};

/** The instructions of the blocks named inner... that name a stack slot, once registers are allocated. */
function stackAccessesInLoop(ir, options) {
  const listing = compileOrThrow(ir, { ...options, emit: "mir", function: "work" });
  const blocks = listing.split(/^(?=\S)/m).filter((block) => block.startsWith("inner"));
  assert.ok(blocks.length > 0, listing);
  return blocks
    .join("")
    .split("\n")
    .filter((line) => /slot\.\d/.test(line));
}

for (const [name, shape] of Object.entries(shapes)) {
  test(`splitting keeps a loop off the stack, with ${name}`, () => {
    const ir = program(shape);
    const expected = runTool("lli-22", ["-jit-kind=mcjit", "-O0"], { input: ir });
    for (const target of cpuTargets()) {
      const options = { target, registers: 6, passes: "dce" };
      assert.deepEqual(stackAccessesInLoop(ir, options), [], target);
      assert.notDeepEqual(stackAccessesInLoop(ir, { ...options, disable: ["split-loops"] }), [], target);
      assert.equal(compileAndRun(ir, options), expected);
    }
    const { remarks } = compile(ir, { registers: 6, passes: "dce", remarks: true });
    assert.ok(remarks.some(({ message }) => /^split %\S+ around \S+: \d+ uses? inside, \d+ outside$/.test(message)));
  });
}

test("a value that alternates between two argument registers down thousands of calls is allocated", () => {
  const calls = Array.from(
    { length: 4000 },
    (_, n) => `  call void @add(${n % 2 ? `i32 %value, i32 ${n}` : `i32 ${n}, i32 %value`})`,
  );
  const ir = `
@total = global i32 0
@format = constant [4 x i8] c"%d\\0A\\00"
declare i32 @printf(ptr, ...)
define void @add(i32 %first, i32 %second) noinline {
  %old = load i32, ptr @total
  %difference = sub i32 %first, %second
  %new = add i32 %old, %difference
  store i32 %new, ptr @total
  ret void
}
define i32 @main(i32 %value) {
${calls.join("\n")}
  %total = load i32, ptr @total
  call i32 (ptr, ...) @printf(ptr @format, i32 %total)
  ret i32 0
}`;
  for (const target of cpuTargets()) {
    assert.equal(compileAndRun(ir, { target, registers: 6, passes: "dce" }), "-2000\n");
  }
});

test("a budget below the minimum is a clear error", () => {
  const { status, diagnostics } = compile("define void @f() {\n  ret void\n}\n", { registers: 5 });
  assert.equal(status, "invalid");
  assert.match(diagnostics[0].message, /\b6\b/);
});

test("tangled programs pass the checker and run, on every target and under several budgets", () => {
  for (let seed = 0; seed < 12; seed += 1) {
    assert.doesNotThrow(() => checkAllocations(seed));
  }
});

test("a trace shows a split interval's pieces and where each lives", async () => {
  const compiler = await (await import("passlens")).load();
  const ir = program(shapes["a critical exit"]);
  const options = { registers: 6, passes: "dce", function: "work" };
  const step = compiler.trace(ir, options).steps.find(({ name }) => name === "split-loops");
  const { intervals, blocks } = compiler.snapshot(ir, options, step.index);
  const { pieces } = intervals.find(({ name }) => name.startsWith("%key"));
  const serialsOf = (name) => blocks.find((block) => block.name === name).instructions.map(({ serial }) => serial);
  const inLoop = pieces.find(({ ranges }) => ranges.some(({ last }) => serialsOf("inner").includes(last)));
  assert.match(inLoop.location, /^r\w+$/);
  assert.ok(pieces.some(({ location }) => location === "stack"));
});
