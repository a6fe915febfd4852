// Buffers as the arguments of a function.
import assert from "node:assert/strict";
import { test } from "node:test";
import { interpret } from "../support/index.mjs";

/** Makes each element the sum of those up to it, and gives the last. */
const scan = `define i32 @scan(ptr %values, i32 %count) {
  entry: br label %loop
  loop:
    %i = phi i32 [0, %entry], [%next, %loop]
    %before = phi i32 [0, %entry], [%sum, %loop]
    %at = getelementptr i32, ptr %values, i32 %i
    %value = load i32, ptr %at
    %sum = add i32 %before, %value
    store i32 %sum, ptr %at
    %next = add i32 %i, 1
    %more = icmp slt i32 %next, %count
    br i1 %more, label %loop, label %done
  done: ret i32 %sum
  }`;
const length =
  "declare i64 @strlen(ptr)  define i64 @length(ptr %text) { %r = call i64 @strlen(ptr %text)  ret i64 %r }";

test("a buffer is a text or a typed array, and comes back as the run left it", () => {
  const given = Int32Array.of(9, 1, 2, 3).subarray(1);
  for (const buffer of ["i32[]=1,2,3", " i32[3] = 1, 2, 3 ", given]) {
    const { diagnostics, value, buffers } = interpret(scan, { arguments: [buffer, " 3 "], checkEach: true });
    assert.deepEqual([diagnostics, value, buffers], [[], "6", [Int32Array.of(1, 3, 6), undefined]]);
  }
  assert.deepEqual(given, Int32Array.of(1, 2, 3));
  assert.deepEqual(interpret(scan, { arguments: ["u32[4]=iota", 4] }).buffers[0], Uint32Array.of(0, 1, 3, 6));
  assert.equal(interpret(scan, { arguments: ["{i32=5,i32=6}", 2] }).value, "11");
});

test("a buffer has its bounds, and is shown after a fault too", () => {
  const { diagnostics, buffers } = interpret(scan, { arguments: ["i32[2]=5", 3] });
  assert.match(diagnostics[0].message, /offset 8 is out of bounds of an object of 8 bytes/);
  assert.deepEqual(buffers[0], Int32Array.of(5, 10));
});

test("buffers and output do not mix, and undefined bits are owned up to", () => {
  const source = `declare i32 @putchar(i32)
    define void @f(ptr %a, ptr %b) { call i32 @putchar(i32 65)  store float 1.5, ptr %a
    %at = getelementptr i16, ptr %b, i32 1  store i16 undef, ptr %at  ret void }`;
  const { status, output, buffers, diagnostics } = interpret(source, { arguments: ["f32[2]", "i16[3]=7"] });
  assert.deepEqual([status, output, buffers], ["ok", "A", [Float32Array.of(1.5, 0), Int16Array.of(7, 0, 7)]]);
  assert.match(diagnostics[0].message, /argument 2 has bits that are uninitialized .* element 1/);
});

test("a parameter's attributes hold for its buffer", () => {
  const writing = (attribute) => `define void @f(ptr ${attribute} %p) { store i32 1, ptr %p  ret void }`;
  const copied = interpret(writing("byval(i32)"), { arguments: ["i32[1]"], checkEach: true });
  assert.deepEqual([copied.status, copied.buffers], ["ok", [Int32Array.of(0)]]);
  assert.match(
    interpret(writing("dereferenceable(8)"), { arguments: ["i32[1]"] }).diagnostics[0].message,
    /8 bytes or more/,
  );
});

test("a text that looks like a buffer is never silently a string", () => {
  for (const text of [
    "int[3]",
    "i32[]",
    "i32[2]=1,2,3",
    "i32[]=one",
    "i32 [3]",
    "I32[3]",
    "f32[4",
    "i32[n]=1",
    "i32[]:1,2",
    "i32=1,2",
    "'i32[3]'",
  ]) {
    const { badOptions, diagnostics } = interpret(length, { arguments: [text] });
    assert.equal(badOptions, true, text);
    assert.match(diagnostics[0].message, /^argument 1 looks like a buffer, but is none: .*'string:'/);
    assert.equal(interpret(length, { arguments: [`string:${text}`] }).value, String(text.length));
  }
  for (const text of ["1,2,3", "[1, 2]", "{1,2}"]) {
    assert.match(interpret(length, { arguments: [text] }).diagnostics[0].message, /passed as a string/);
  }
  for (const text of ["42", "x = a[1] + 2", "{}"]) {
    assert.deepEqual(interpret(length, { arguments: [text] }).diagnostics, []);
  }
  assert.match(
    interpret(scan, { arguments: ["i32[1]", "i32[1]"] }).diagnostics[0].message,
    /is a buffer, but its parameter/,
  );
  assert.equal(
    interpret("define void @f({ i32, ptr } %pair) { ret void }", { arguments: ["1,i32[2]"] }).badOptions,
    true,
  );
  const main = interpret("define i32 @main(i32 %count, ptr %words) { ret i32 %count }", { arguments: ["i32[2]"] });
  assert.deepEqual([main.value, main.buffers], ["2", []]);
  assert.match(main.diagnostics[0].message, /is a string, since @main takes a command line/);
});
