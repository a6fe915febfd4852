// A slice of `npm run fuzz -- log`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { tryLog } from "./logs.mjs";

test("a damaged log opens, and each step has code that can be drawn or is text", () => {
  const counts = Array.from({ length: 32 }, (_, seed) => tryLog(seed));
  assert.ok(counts.some(({ code }) => code > 0) && counts.some(({ text }) => text > 0));
});

test("a log that is huge in one way opens", async () => {
  const compiler = await load();
  const many = (make, count = 4000) => Array.from({ length: count }, (_, index) => make(index)).join("");
  const dump = (body, on = "f") => `*** IR Dump After Pass on ${on} ***\n${body}`;
  const define = (body, name = "f") => `define void @${name}(ptr %p) {\n${body}  ret void\n}\n`;
  const stores = many(() => "  store i8 0, ptr %p\n");
  const chain = (start) => many((index) => `  br label %${start + index}\n${start + index}:\n`);
  const shapes = {
    "alike instructions": dump(define(stores)) + dump(define(`  fence seq_cst\n${stores}`)),
    "alike blocks": dump(define(chain(1))) + dump(define(`  %1 = alloca i8\n${chain(2)}`)),
    functions: many(
      (index) => dump(define("", `f${index}`), `f${index}`) + dump("", "[module] omitted because no change"),
    ),
    "a long line": dump(define("")) + dump(define(`  call void ${many(() => '"%*** (@', 200_000)}\n`)),
    "a long banner":
      dump(define("")) +
      dump(
        define(""),
        many(() => " (loop: on (a", 100_000),
      ),
    "unknown loops": many(
      (index) => dump(define("", `f${index}`), `f${index}`) + dump("1: ; preds\n  br label %1\n", "x"),
    ),
  };
  for (const [name, log] of Object.entries(shapes)) {
    assert.ok(compiler.trace(log).steps.length > 0, name);
  }
});
