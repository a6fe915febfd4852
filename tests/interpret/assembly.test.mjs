// Inline assembly with an empty template means to the interpreter what it means to the back ends.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileAndRun, interpret } from "../support/index.mjs";

test("each output gets the input that is tied to it", () => {
  const cases = [
    ['%r = call i64 asm "", "=r,0"(i64 5)', 5],
    ['%r = call i64 asm " \\09", "=&r,r,0,~{memory}"(i64 1, i64 6)', 6],
    ['%r = call i64 asm "", "={ax},{ax}"(i64 7)', 7],
    ['%r = call i64 asm "", "=r"()', 0],
    ['%r = call i64 asm "", "=r,0"(i8 -1)', 255],
    ['%r = call i64 asm "", "=x,0"(<2 x float> <float 0.0, float 2.0>)', 2n ** 62n],
    ['%n = call i32 asm "", "=r,0"(i64 4294967304)  %r = zext i32 %n to i64', 8],
    ['%p = call ptr asm "", "=r,0"(i64 9)  %r = ptrtoint ptr %p to i64', 9],
    [
      `%both = call { i64, i64 } asm "", "=r,=r,1,0"(i64 3, i64 13)
       %a = extractvalue { i64, i64 } %both, 0  %b = extractvalue { i64, i64 } %both, 1  %r = sub i64 %a, %b`,
      10,
    ],
    ['%p = alloca i64  call void asm "", "=*rm,0"(ptr elementtype(i64) %p, i64 11)  %r = load i64, ptr %p', 11],
  ];
  const source = `@format = constant [5 x i8] c"%ld\\0A\\00"  declare i32 @printf(ptr, ...)
    ${cases.map(([body], index) => `define i64 @f${index}() { ${body}  ret i64 %r }`).join("\n")}
    define i32 @main() {
      ${cases.map((_, index) => `%v${index} = call i64 @f${index}()  call i32 (ptr, ...) @printf(ptr @format, i64 %v${index})`).join("\n")}
      ret i32 0
    }`;
  const expected = cases.map(([, value]) => `${value}\n`).join("");
  assert.equal(compileAndRun(source), expected);
  const { diagnostics, output } = interpret(source, { checkEach: true });
  assert.deepEqual([diagnostics, output], [[], expected]);
});

test("an instruction, or a register that nothing has set, is refused", () => {
  for (const [assembly, message] of [
    ['"nop", "=r"', /^inline assembly cannot/],
    ['"", "={ax}"', /^the constraint '=\{ax\}' cannot/],
    ['"", "={rsp}"', /^the constraint '=\{rsp\}' cannot/],
  ]) {
    const { ending, diagnostics } = interpret(`define i64 @f() { %r = call i64 asm ${assembly}()  ret i64 %r }`);
    assert.equal(ending, "unsupported");
    assert.match(diagnostics[0].message, message);
  }
});
