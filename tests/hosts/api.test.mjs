import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { branching, refused, triple, undefinedValue } from "./programs.mjs";

const compiler = await load();
const instructionsOf = (snapshot) => snapshot.blocks.flatMap(({ instructions }) => instructions);
const optimize = (source, options) => compiler.compile(source, { emit: "ir", ...options });

test("the default is optimized x86-64 assembly", () => {
  const { status, target, output, diagnostics, functions } = compiler.compile(triple);
  assert.deepEqual({ status, target, diagnostics }, { status: "ok", target: "x86-64", diagnostics: [] });
  assert.deepEqual(functions, [{ name: "triple", line: 1 }]);
  assert.match(output, /imul.*12345/);
  assert.doesNotMatch(output, /[re][sb]p/);
});

test("each line of assembly names its input line", () => {
  const { output, outputLines } = compiler.compile(triple, { mapLines: true });
  assert.equal(outputLines[output.split("\n").findIndex((line) => line.includes("12345"))], 6);
});

test("invalid IR is a value with a place", () => {
  const { status, badOptions, output, diagnostics } = compiler.compile(undefinedValue);
  assert.deepEqual({ status, badOptions, output }, { status: "invalid", badOptions: false, output: "" });
  assert.deepEqual([diagnostics[0].severity, diagnostics[0].line, diagnostics[0].column], ["error", 2, 11]);
  assert.match(diagnostics[0].message, /%missing/);
});

test("a refused function does not stop the others", () => {
  const { status, output, diagnostics } = compiler.compile(refused + triple);
  assert.equal(status, "unsupported");
  assert.equal(diagnostics[0].line, 2);
  assert.match(diagnostics[0].message, /inline assembly/);
  assert.match(output, /^triple:/m);
  assert.doesNotMatch(output, /^refused:/m);
});

test("bad options are named, and never throw", () => {
  for (const [options, message] of [
    [{ target: "x86-46" }, /unknown target 'x86-46'; did you mean 'x86-64'/],
    [{ passes: "gnv" }, /did you mean 'gvn'/],
    [{ passes: "mem2rag" }, /did you mean 'mem2reg'/],
    [{ passes: "function(dce" }, /expected '\)'/],
    [{ passes: "dce,,dce" }, /expected a pass/],
    [{ passes: "dce<count=1>" }, /'dce' has no parameter/],
    [{ disable: ["nothing"] }, /unknown pass.* 'nothing'/],
    [{ optLevel: 3, optimizeSize: true }, /-Os is a level of its own/],
    [{ enable: ["dce"], disable: ["dce"] }, /both enabled and disabled/],
    [{ printAfter: "nothing" }, /unknown pass 'nothing'/],
    [{ function: "tripel" }, /did you mean 'triple'/],
    [{ emit: "object" }, /'object'; choose from 'asm', 'ir', 'legal-ir', 'mir', 'dot', 'svg', 'json'$/],
    [{ syntax: "masm" }, /'masm'/],
    [{ registers: 0 }, /registers/],
    [{ optLevel: 7 }, /0, 1, 2 or 3/],
    [{ optLevel: "2" }, /must be a number/],
    [{ optlevel: 2 }, /unknown option 'optlevel'/],
    [null, /must be an object/],
  ]) {
    const { status, badOptions, diagnostics } = compiler.compile(triple, options);
    assert.deepEqual({ status, badOptions }, { status: "invalid", badOptions: true }, JSON.stringify(options));
    assert.match(diagnostics[0].message, message);
  }
  assert.equal(compiler.compile(undefined).status, "invalid");
});

test("passes can be listed, added and left out", () => {
  assert.match(optimize(triple, { optLevel: 0 }).output, /alloca/);
  assert.match(optimize(triple, { passes: "" }).output, /alloca/);
  assert.match(optimize(triple, { passes: "mem2reg", disable: ["mem2reg"] }).output, /alloca/);
  const promoted = optimize(triple, { passes: "mem2reg" }).output;
  assert.match(promoted, /mul i32 %x, 12345/);
  assert.equal(optimize(triple, { optLevel: 0, enable: ["mem2reg"] }).output, promoted);
  assert.equal(optimize(triple, { passes: "module(function( mem2reg , verify))" }).output, promoted);
  assert.equal(optimize(branching, { passes: "default<O2>" }).output, optimize(branching).output);
});

test("an attribute that asks for code is honoured, or refused by name when code is made", () => {
  const compileWith = (attribute, options) => compiler.compile(`define void @f() ${attribute} { ret void }`, options);
  assert.match(compileWith("sspreq").output, /__stack_chk_fail/);
  const { status, diagnostics } = compileWith("safestack");
  assert.equal(status, "unsupported");
  assert.match(diagnostics[0].message, /safestack/);
  assert.deepEqual(compileWith("safestack", { emit: "ir" }).diagnostics, []);
});

test("optnone is ignored with a message, unless it is to be respected", () => {
  const source = `${triple.replace(") {", ") #0 {")}attributes #0 = { noinline optnone }\n`;
  const ignored = optimize(source);
  assert.doesNotMatch(ignored.output, /alloca/);
  assert.match(ignored.diagnostics[0].message, /optnone/);
  assert.match(optimize(source, { respectOptnone: true }).output, /alloca/);
  assert.match(optimize(source, { optLevel: 0 }).output, /noinline optnone/);
});

test("a module with no definitions, and one for another target, get a warning", () => {
  assert.match(compiler.compile("declare void @f()").diagnostics[0].message, /defines no function/);
  const foreign = `target triple = "aarch64-unknown-linux-gnu"\n${triple}`;
  const { status, diagnostics } = compiler.compile(foreign, { target: "x86-64" });
  assert.deepEqual([status, diagnostics[0].severity], ["ok", "warning"]);
  assert.match(diagnostics[0].message, /aarch64-unknown-linux-gnu.*for reading/);
});

test("a trace's steps have snapshots whose serials last", () => {
  const options = { passes: "dce,mem2reg", function: "triple" };
  const heard = [];
  const { status, steps } = compiler.trace(branching + triple, options, (step) => heard.push(step));
  assert.equal(status, "ok");
  assert.deepEqual(heard, steps);
  assert.deepEqual(
    steps.slice(0, 3).map(({ name, changed, instructions }) => [name, changed, instructions]),
    [
      ["input", true, 5],
      ["dce", false, 5],
      ["mem2reg", true, 2],
    ],
  );
  assert.ok(steps[2].remarks.length > 0);
  const [before, after] = [1, 2].map((step) => instructionsOf(compiler.snapshot(branching + triple, options, step)));
  const [argument] = compiler.snapshot(branching + triple, options, 0).arguments;
  assert.equal(argument.text, "i32 %x");
  assert.deepEqual(before[3].operands, [before[2].serial]);
  assert.deepEqual(after[0], { ...before[3], text: "%result = mul i32 %x, 12345", operands: [argument.serial] });
  assert.equal(after[0].line, 17);
  assert.equal(compiler.snapshot(branching + triple, options, steps.length), undefined);
});

test("replay rebuilds every step as the trace saw it, machine steps too", async () => {
  const { steps } = compiler.trace(branching);
  assert.equal(steps.at(-1).kind, "machine");
  const other = await load();
  for (const { index, instructions, kind } of steps.toReversed()) {
    const snapshot = compiler.snapshot(branching, {}, index);
    assert.deepEqual(other.snapshot(branching, {}, index), snapshot);
    assert.deepEqual([snapshot.kind, instructionsOf(snapshot).length], [kind, instructions]);
  }
});

test("steps past a trace's memory cap are still there", () => {
  const name = "x".repeat(2000);
  const body = Array.from({ length: 3000 }, (_, index) => `  %${name}${index} = load volatile i32, ptr %p\n`).join("");
  const source = `define void @f(ptr %p) {\n  %dead = add i32 1, 2\n  %slot = alloca i32\n  store i32 0, ptr %slot\n${body}${body.replaceAll("%x", "%y")}  ret void\n}`;
  const options = { passes: "dce,mem2reg", emit: "ir" };
  assert.equal(compiler.trace(source, options).steps.length, 3);
  assert.deepEqual(
    [2, 1, 0].map((step) => instructionsOf(compiler.snapshot(source, options, step)).length),
    [6001, 6003, 6004],
  );
});

test("a trace ends with the function's assembly", () => {
  const options = { function: "triple", mapLines: true };
  const [traced, compiled] = ["trace", "compile"].map((method) => compiler[method](branching + triple, options));
  assert.match(traced.output, /12345/);
  assert.deepEqual([traced.output, traced.outputLines], [compiled.output, compiled.outputLines]);
});

test("a checked run counts blocks at each step that changed the function", () => {
  const options = { passes: "dce,mem2reg", function: "triple" };
  const { checks } = compiler.run(triple, { ...options, arguments: [2], checkEach: true });
  const blocks = [{ serial: compiler.snapshot(triple, options, 0).blocks[0].serial, count: 1 }];
  assert.deepEqual(
    checks,
    [0, 2].map((step) => ({ step, function: "triple", blocks })),
  );
});

test("arguments that are too large are refused with the limit, and the next call works", () => {
  const taking = (convention) => `define ${convention} void @f(ptr %p) {\n  ret void\n}`;
  // Pages that nobody touches cost nothing.
  const huge = new Float32Array(120e6);
  for (const [method, source] of [
    ["run", taking("")],
    ["launch", taking("ptx_kernel")],
  ]) {
    for (const [argument, memoryLimit, limit] of [
      [huge, undefined, 2 ** 28],
      [{ bytes: new Uint8Array(huge.buffer) }, undefined, 2 ** 28],
      ["f64[999999999999]", undefined, 2 ** 28],
      [huge, 2 ** 31 - 1, 2 ** 28],
      [new Uint8Array(2000), 1000, 1000],
    ]) {
      const { status, diagnostics } = compiler[method](source, { arguments: [argument], memoryLimit });
      assert.equal(status, "invalid");
      assert.match(diagnostics[0].message, new RegExp(`larger than the memory limit.* ${limit} bytes`));
    }
    const { status, diagnostics, buffers } = compiler[method](source, { arguments: [huge.subarray(0, 60e6)] });
    if (method === "launch") {
      assert.deepEqual([status, buffers[0].length], ["ok", 60e6]);
    } else {
      assert.equal(status, "unsupported");
      assert.match(diagnostics[0].message, /more memory than the limit of 768 MB/);
    }
    assert.deepEqual(compiler[method](source, { arguments: ["u8[]=1,2"] }).buffers, [Uint8Array.of(1, 2)]);
  }
});

test("edges are labelled", () => {
  const { blocks } = compiler.snapshot(branching, {}, 0);
  assert.deepEqual(
    blocks.map(({ name, edges }) => [name, edges]),
    [
      [
        "entry",
        [
          { to: 1, label: "true" },
          { to: 2, label: "false" },
        ],
      ],
      ["yes", [{ to: 2, label: "" }]],
      ["no", []],
    ],
  );
});

test("a listener's exception is the caller's own, and the next call works", () => {
  for (const exception of [new RangeError("enough"), new WebAssembly.RuntimeError("unreachable"), "text", undefined]) {
    let heard = 0;
    const listener = () => {
      if (++heard === 2) {
        throw exception;
      }
    };
    assert.throws(
      () => compiler.trace(triple, {}, listener),
      (thrown) => thrown === exception,
    );
    assert.equal(heard, 2);
    assert.equal(instructionsOf(compiler.snapshot(triple, {}, 0)).length, 5);
    assert.equal(compiler.trace(triple).status, "ok");
  }
  assert.equal(compiler.trace(triple, {}, "listener").badOptions, true);
});

test("a crash keeps the steps before it, and the next call works", (context) => {
  // No input is known to crash the engine, so the trap comes from the decoding of its third snapshot.
  const { decode } = TextDecoder.prototype;
  const trapping = context.mock.method(TextDecoder.prototype, "decode", function (bytes) {
    const text = decode.call(this, bytes);
    if (text.includes('"blocks":[') && !text.includes("alloca")) {
      throw new WebAssembly.RuntimeError("unreachable");
    }
    return text;
  });
  const { status, steps, diagnostics } = compiler.trace(triple, { passes: "dce,mem2reg" });
  trapping.mock.restore();
  assert.deepEqual([status, steps.length], ["internal", 2]);
  assert.match(diagnostics[0].message, /crashed: unreachable/);
  assert.equal(instructionsOf(compiler.snapshot(triple, {}, 0)).length, 5);
  assert.equal(optimize(triple).status, "ok");
});

test("names stay text in every graph format", () => {
  const source = `${String.raw`define void @"<b>\22&"() {`}\n${String.raw`"</text>\5C\22{|}":`}\n  ret void\n}`;
  const emit = (format) => compiler.compile(source, { emit: format }).output;
  assert.equal(JSON.parse(emit("json")).functions[0].function, '<b>"&');
  assert.doesNotMatch(emit("svg"), /<b>|<\/text>\\/);
  assert.match(emit("svg"), /&#60;b&#62;&#34;&#38;/);
  assert.match(emit("dot"), /label="@<b>\\"&amp;"/);
});
