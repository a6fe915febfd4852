// The command lines that people bring from opt, llc and clang.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cliPath, compile, irFromC, runTool, scratchFile, tryTool } from "../support/index.mjs";

const ir = irFromC(`int search(const int *values, int count, int wanted) {
  for (int i = 0; i < count; i++) for (int j = 0; j < i; j++) if (values[i] + values[j] == wanted) return i;
  return -1;
}`);
const file = scratchFile("search.ll", ir);
const passlens = (...args) => tryTool(process.execPath, [cliPath, ...args]);
const optimized = (passes) => compile(ir, { passes, emit: "ir" });

test("passes may be flags, and dot-cfg gives the graphs", () => {
  assert.equal(passlens(file, "-mem2reg", "--simplifycfg", "-S").stdout, optimized("mem2reg,simplifycfg").output);
  assert.equal(passlens(file, "-O=1", "-reg2mem", "-S").stdout, optimized("default<O1>,reg2mem").output);
  assert.equal(passlens(file, "-dot-cfg").stdout, compile(ir, { passes: "", emit: "dot" }).output);
  const drawn = passlens(file, "-passes=function(sroa,dot-cfg)", "-disable-output");
  assert.equal(drawn.stdout, compile(ir, { passes: "sroa", emit: "dot" }).output);
  const analysed = passlens(file, "-enable-new-pm=0", "-analyze", "-domtree");
  assert.deepEqual([analysed.stdout, analysed.status], ["", 0]);
  assert.match(analysed.stderr, /%for.cond: immediate dominator: %entry/);
});

/** Each block of a tree that opt prints, with its parent. */
function parentsByOpt(printer) {
  const { stderr } = tryTool("opt-22", [`-passes=print<${printer}>`, "-disable-output", file]);
  const path = [];
  return [...stderr.matchAll(/^ +\[(\d+)\] +(%\S+)?/gm)].flatMap(([, depth, block]) => {
    path[depth] = block;
    return block ? [`${block} ${path[depth - 1] ?? "none"}`] : [];
  });
}

test("the printed trees and loops are opt's", () => {
  for (const printer of ["domtree", "postdomtree"]) {
    const { facts } = optimized(`print<${printer}>`).analyses[0];
    const ours = facts.map(({ subject, text }) => `${subject} ${text.split(": ")[1]}`);
    assert.deepEqual(ours.sort(), parentsByOpt(printer).sort());
  }
  const { stderr } = tryTool("opt-22", ["-passes=print<loops>", "-disable-output", file]);
  const members = (text) => [/depth (\d+)/.exec(text)[1], ...text.match(/%[\w.]+/g).sort()];
  assert.deepEqual(
    optimized("print<loops>").analyses[0].facts.map(({ text }) => members(text)),
    stderr.match(/Loop at depth.*/g).map(members),
  );
});

test("a printer shows the code at its own place in the list", () => {
  const { analyses, dumps } = optimized(
    "print<scalar-evolution>,mem2reg,print<scalar-evolution>,print,print<block-freq>",
  );
  assert.deepEqual(
    analyses.map(({ name, pass }) => `${name} ${pass}`),
    ["recurrences input", "recurrences mem2reg", "frequencies mem2reg"],
  );
  assert.match(dumps[0].text, /phi/);
  assert.match(analyses[2].facts[0].text, /1\.00 times a call/);
});

test("the pipelines of LLVM's tutorials run", () => {
  for (const [written, meant] of [
    ["no-op-module,cgscc(no-op-cgscc,function(no-op-function,loop(no-op-loop)))", ""],
    [
      "mem2reg,instcombine<no-verify-fixpoint>,reassociate,gvn,simplifycfg",
      "mem2reg,instcombine,reassociate,gvn,simplifycfg",
    ],
    ["require<globals-aa>,function<eager-inv>(sroa<modify-cfg>,early-cse<memssa>,invalidate<all>)", "sroa,early-cse"],
    ["cgscc(devirt<4>(functionattrs)),loop-mssa(licm<allowspeculation>),verify<domtree>", "function-attrs,licm"],
  ]) {
    assert.deepEqual([optimized(written).status, optimized(written).output], ["ok", optimized(meant).output]);
  }
});

test("what we lack is named, and no suggestion is absurd", () => {
  for (const [flag, message] of [
    ["-passes=newgvn", /'newgvn' is a pass of LLVM's that Passlens lacks; the nearest is 'gvn'$/],
    ["-loop-interchange", /'loop-interchange' is a pass of LLVM's.*none of ours is like it$/],
    ["-passes=print<regions>", /no analysis 'regions'.*dominators/],
    ["-passes=default<Oz>", /nearest is 'Os'$/],
    ["-Oz", /nearest level is -Os$/],
    ["-O4", /highest level is -O3$/],
    ["-v", /unknown option '-v'$/],
    ["--target=mips64", /unknown target 'mips64'; choose from/],
  ]) {
    const { status, stderr } = passlens(file, flag);
    assert.match(stderr.trim(), message);
    assert.equal(status, 2);
  }
});

test("every transformation of opt's own -O2 runs, or is named as LLVM's", () => {
  const pipeline = runTool("opt-22", ["-passes=default<O2>", "-print-pipeline-passes", "-disable-output", file]);
  const names = new Set(pipeline.replace(/<[^>]*>/g, "").match(/[-\w]+(?=[,)\n])/g));
  const unknown = [...names].filter((name) => /^unknown/.test(optimized(name).diagnostics[0]?.message));
  assert.deepEqual(unknown, []);
});

test("-mcpu=native gives this machine's level", () => {
  const cpu = /\bavx2\b/.test(readFileSync("/proc/cpuinfo", "utf8")) ? "x86-64-v3" : "x86-64-v2";
  for (const flag of ["-mcpu=native", "-march=native"]) {
    assert.equal(passlens(file, flag, "-S").stdout, compile(ir, { cpu, emit: "ir" }).output);
  }
});

test("bitcode goes through llvm-dis, or is named where there is none", () => {
  const bitcode = scratchFile("search.bc", runTool("llvm-as-22", [file, "-o", "-"], { encoding: "buffer" }));
  assert.equal(passlens(bitcode).stdout, compile(ir).output);
  const alone = tryTool(process.execPath, [cliPath, bitcode], { env: { PATH: "" } });
  assert.match(alone.stderr, /this is LLVM bitcode.*llvm-dis/);
});
