// The rewrites that are C++, and so have no proof. Each case must get its remark, and each near twin must not. Under lli,
// all must give after the optimizer what they gave before.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compileOrThrow, runTool } from "../support/index.mjs";

const diamond = (join) => `%c = icmp slt i32 %x, %y
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @note(i32 2)
  %d = icmp eq i32 %y, 5
  br label %join
join:
  ${join}`;
const reversal = (last) =>
  [0, 1, 2, 3, 4, 5]
    .map(
      (bit) => `%s${bit} = lshr i32 %x, ${bit === 5 ? last : bit}
        %b${bit} = and i32 %s${bit}, 1
        %u${bit} = shl i32 ${bit === 0 ? 0 : `%r${bit - 1}`}, 1
        %r${bit} = or i32 %u${bit}, %b${bit}`,
    )
    .join("\n");
const chain = (third) => `%a = icmp eq i32 %x, 1
  %o = add i32 %x, -5
  %b = icmp ult i32 %o, 2
  %c = icmp eq i32 ${third}, 90
  %ab = or i1 %a, %b
  %any = select i1 %ab, i1 true, i1 %c
  br i1 %any, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret i32 0`;
const table = (last) => `switch i32 %x, label %join [i32 -1, label %a i32 0, label %b i32 1, label %c i32 2, label %d]
  a: br label %join
  b: br label %join
  c: br label %join
  d: br label %join
join:
  %r = phi i32 [%y, %0], [-7, %a], [3, %b], [13, %c], [${last}, %d]
  ret i32 %r`;
const copied = (use) => `%slot = alloca [4 x i32], align 4
  call void @llvm.memcpy(ptr %slot, ptr @numbers, i64 16, i1 false)
  ${use}
  %i = and i32 %x, 3
  %p = getelementptr i32, ptr %slot, i32 %i
  %r = load i32, ptr %p
  ret i32 %r`;
const stores = (between) => `store i32 %x, ptr @cell
  ${between}
  %c = icmp ult i32 %y, 6
  br i1 %c, label %again, label %join
again:
  store i32 %y, ptr @cell
  br label %join
join:
  call void @note(i32 0)
  ret i32 0`;
const fills = (length) => `br label %loop
loop:
  %i = phi i64 [0, %0], [%next, %loop]
  %p = getelementptr inbounds [24 x i8], ptr @bytes, i64 %i
  %byte = trunc i32 %x to i8
  call void @llvm.memset(ptr %p, i8 %byte, i64 ${length}, i1 false)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 200
  br i1 %more, label %loop, label %done
done:
  %at = and i32 %y, 4095
  %q = getelementptr i8, ptr @bytes, i32 %at
  %r = load i32, ptr %q, align 1
  ret i32 %r`;
const rising = (step) => `br label %loop
loop:
  %n = phi i32 [2, %0], [%next, %loop]
  call void @note(i32 %n)
  %odd = call i1 @flip()
  %step = select i1 %odd, i32 2, i32 ${step}
  %next = add nsw i32 %n, %step
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %next`;
const rebuilt = (second) => `%pair = call { i32, i32 } @pair(i32 %x, i32 %y)
  %a = extractvalue { i32, i32 } %pair, 0
  %b = extractvalue { i32, i32 } %pair, ${second}
  %half = insertvalue { i32, i32 } poison, i32 %a, 0
  %whole = insertvalue { i32, i32 } %half, i32 %b, 1
  %r = call i32 @difference({ i32, i32 } %whole)
  ret i32 %r`;
const lanes = (offset) => `%slot = alloca <2 x i32>
  store <2 x i32> <i32 3, i32 4>, ptr %slot
  %p = getelementptr i8, ptr %slot, i64 ${offset}
  store i32 %x, ptr %p, align 1
  %v = load <2 x i32>, ptr %slot
  %r = call i32 @lanes(<2 x i32> %v)
  ret i32 %r`;
const floats = (bound) => `%f = sitofp i32 %x to float
  %h = fmul float %f, 0x3FB99999A0000000
  %w = fpext float %h to double
  %c = fcmp ogt double %w, ${bound}
  %r = zext i1 %c to i32
  ret i32 %r`;
const product = (factor) => `%m = call { i32, i1 } @llvm.umul.with.overflow(i32 %x, i32 ${factor})
  %v = extractvalue { i32, i1 } %m, 0
  %o = extractvalue { i32, i1 } %m, 1
  %r = select i1 %o, i32 -1, i32 %v
  ret i32 %r`;
const swapped = (predicate) => `%s = call i32 @llvm.bswap(i32 %x)
  %c = icmp ${predicate} i32 %s, 83886080
  %r = zext i1 %c to i32
  ret i32 %r`;
const returns = (work) => `%c = icmp ult i32 %x, %y
  br i1 %c, label %a, label %b
a:
  %r = ${work}
  ret i32 %r
b:
  ret i32 9`;
const twins = (other) =>
  diamond(`%a = phi i32 [%x, %left], [%y, %right]
  %b = phi i32 [${other}, %right], [%x, %left]
  %r = mul i32 %a, %b
  ret i32 %r`);
const chosen = (first) =>
  diamond(`%t = phi i1 [${first}, %left], [%d, %right]
  %less = add i32 %x, -1
  %r = select i1 %t, i32 %less, i32 %y
  ret i32 %r`);

/** What shows the rewrite in the remarks or the result, a case, and its twin. */
const cases = [
  [/reverse-bits/, `${reversal(5)}\nret i32 %r5`, `${reversal(6).replace("%x, 4", "%x, 7")}\nret i32 %r5`],
  [/tests of %x became one switch/, chain("%x"), chain("%y")],
  [/mul.* i32 %\d+, 10\b|mul.* i32 %x, 10\b/, table(23), table(24)],
  [/only ever holds a copy/, copied(""), copied("store i32 %y, ptr %slot")],
  [/store to @cell and that of line \d+ became one/, stores(""), stores("call void @note(i32 3)")],
  [/memset of each trip became one/, fills(24), fills(20)],
  [/became `2`.*known-value/, rising(0), rising(-1)],
  [/rebuilt-aggregate/, rebuilt(1), rebuilt(0)],
  [/insertelement/, lanes(4), lanes(2)],
  [/narrow-float/, floats("0.5"), floats("0.1")],
  [/bound-product/, product(715827883), product("%y")],
  [/swap-twice/, swapped("eq"), swapped("ult")],
  [/two returns with one return/, returns("xor i32 %x, %y"), returns("udiv i32 1000, %y")],
  [/twin-phi/, twins("%y"), twins("7")],
  [/fold-into-choice/, chosen("true"), chosen("%e").replace("br i1", "%e = icmp ugt i32 %x, 3\nbr i1")],
];

const declarations = `@numbers = constant [4 x i32] [i32 5, i32 -6, i32 7, i32 8], align 4
@cell = global i32 0
@sum = global i32 0
@flips = global i32 0
@bytes = global [4800 x i8] zeroinitializer
declare void @note(i32)
declare i1 @flip()
declare { i32, i32 } @pair(i32, i32)
declare i32 @difference({ i32, i32 })
declare i32 @lanes(<2 x i32>)`;
const functionOf = (body, name) => `define i32 @${name}(i32 %x, i32 %y) {\n${body}\n}`;

for (const [sign, body, twin] of cases) {
  test(`${sign.source} shows in its case, and not in the twin`, () => {
    const [shown, hidden] = [body, twin].map((text) => {
      const { output, remarks } = compile(`${declarations}\n${functionOf(text, "f")}`, { emit: "ir", remarks: true });
      return [output, ...remarks.map(({ message }) => message)].join("\n");
    });
    assert.match(shown, sign);
    assert.doesNotMatch(hidden, sign);
  });
}

test("the cases and their twins compute what they did", () => {
  const bodies = cases.flatMap(([, ...pair]) => pair);
  const numbers = [0, 1, 2, 5, 6, 7, 22, 45, 90, -1, -2, 2 ** 31 - 1, -(2 ** 31)];
  const calls = bodies.flatMap((_, index) =>
    numbers.flatMap((x) => numbers.map((y) => `call void @show(ptr @f${index}, i32 ${x}, i32 ${y})`)),
  );
  const driver = `@format = constant [7 x i8] c"%d %d\\0A\\00"
    declare i32 @printf(ptr, ...)
    define void @note(i32 %n) {
      %old = load i32, ptr @sum
      %cell = load i32, ptr @cell
      %scaled = mul i32 %old, 31
      %mixed = xor i32 %scaled, %cell
      %new = add i32 %mixed, %n
      store i32 %new, ptr @sum
      ret void
    }
    define i1 @flip() {
      %old = load i32, ptr @flips
      %new = add i32 %old, 1
      store i32 %new, ptr @flips
      %r = trunc i32 %old to i1
      ret i1 %r
    }
    define { i32, i32 } @pair(i32 %x, i32 %y) {
      %half = insertvalue { i32, i32 } poison, i32 %x, 0
      %r = insertvalue { i32, i32 } %half, i32 %y, 1
      ret { i32, i32 } %r
    }
    define i32 @difference({ i32, i32 } %pair) {
      %a = extractvalue { i32, i32 } %pair, 0
      %b = extractvalue { i32, i32 } %pair, 1
      %r = sub i32 %a, %b
      ret i32 %r
    }
    define i32 @lanes(<2 x i32> %v) {
      %scaled = mul <2 x i32> %v, <i32 3, i32 5>
      %r = call i32 @llvm.vector.reduce.add(<2 x i32> %scaled)
      ret i32 %r
    }
    define void @show(ptr %f, i32 %x, i32 %y) {
      %r = call i32 %f(i32 %x, i32 %y)
      %sum = load i32, ptr @sum
      call i32 (ptr, ...) @printf(ptr @format, i32 %r, i32 %sum)
      ret void
    }
    define i32 @main() {\n${calls.join("\n")}\nret i32 0\n}`;
  const ir = `${declarations}\n${bodies.map((body, index) => functionOf(body, `f${index}`)).join("\n")}`;
  const run = (text) => {
    const whole = `${text.replace(/^declare .*@(note|flip|pair|difference|lanes)\(.*/gm, "")}\n${driver}`;
    return runTool("lli-22", ["-O0"], { input: whole });
  };
  assert.equal(run(compileOrThrow(ir, { emit: "ir" })), run(ir));
});
