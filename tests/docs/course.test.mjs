// Each lesson's examples show what it says, and each question has the answer that it gives.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { processors } from "../markdown/processors.mjs";
import { findFiles, root } from "../support/tools.mjs";

/** Each gives the text of the example's picture but for its source, after edits, which are pairs of old and new text. */
function examplesOf(page) {
  const fences = readFileSync(join(root, page), "utf8").match(/^```\w+ passlens.*?^```$/gms);
  return fences.map((fence) => (...edits) => {
    let edited = fence.replace("source ", "");
    for (const [old, next] of edits) {
      assert.ok(edited.includes(old), `${page} has no '${old}'`);
      edited = edited.replaceAll(old, next);
    }
    const html = processors["markdown-it"](edited).replace(/<[^>]*>/g, "");
    return html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
  });
}

const off = (pass) => [" passlens ", ` passlens off=${pass} `];
const count = (text, pattern) => text.match(RegExp(pattern, "g"))?.length ?? 0;
const has = assert.match;
const lacks = assert.doesNotMatch;

const lessons = {
  ssa([distance, sum]) {
    has(distance(), /%d = phi/);
    has(distance(["step=mem2reg", "step=input"]), /alloca.*store.*load/s);
    assert.equal(count(sum(), "= phi"), 2);
    const escaped = distance(["int distance", "void show(int *);\nint distance"], ["  if", "  show(&d);\n  if"]);
    has(escaped, /%d stays in memory: its address is used for more than/);
    lacks(escaped, /= phi/);
  },
  dataflow([steady, lookup, twice]) {
    has(steady(), /mov +eax, 1\s+ret/);
    has(steady(off("sccp")), /cmov/);
    has(lookup(), /16 became false/);
    assert.deepEqual(
      [[], [["int *p", "int *restrict p"]], [["int *q", "float *q"]]].map((edits) =>
        /− +\S+ = load/.test(twice(...edits)),
      ),
      [false, true, true],
    );
  },
  loops([fill, combine, triangle]) {
    const isHoisted = (text) => text.indexOf("= mul") < text.indexOf("= phi");
    const pointer = (type) => [
      ["int a", `${type}a`],
      ["= a *", "= *a *"],
    ];
    assert.deepEqual(
      [[], [off("licm")], pointer("int *"), pointer("int *restrict ")].map((edits) => isHoisted(fill(...edits))),
      [true, false, false, true],
    );
    const loopsIn = (text) => count(text, /(\.LBB\w+):(?=.*\1\n)/.source.replace(".*", "[^]*"));
    assert.deepEqual([loopsIn(combine()), loopsIn(combine(off("loop-unswitch")))], [2, 1]);
    assert.deepEqual([loopsIn(triangle()), loopsIn(triangle(off("indvars")))], [0, 1]);
  },
  vectorization([add, total, spread]) {
    has(add(), /addps.*add +rax, 4/s);
    lacks(add(off("loop-vectorize")), /addps/);
    has(add([" passlens ", " passlens cpu=x86-64-v3 "]), /vaddps ymm/);
    has(add(["restrict", ""]), /addps.*addss|addss.*addps/s);
    has(total(), /not vectorized: lanes would round/);
    has(total(["float", "int"]), /paddd/);
    assert.deepEqual(
      [1, 2, 3, 4].map((distance) => /4 trips at once/.test(spread(["i - 1]", `i - ${distance}]`]))),
      [false, false, false, true],
    );
  },
  legalization([average, mix, soft]) {
    has(average(), /add i32.*and i32 \S+ 127.*lshr i32/s);
    lacks(average(["lshr", "shl"]), /and i32/);
    has(mix(), /armv7.*adds.*adc.*eor.*eor/s);
    has(soft(), /vmul|vnmul.*armv7-soft/s);
    has(soft(), /__aeabi_fmul.*eor/s);
  },
  calls([ends, next, input, sum]) {
    has(input(), /x19, \[sp.*add +x0, sp|x19, \[sp.*add +x0, x29/s);
    has(ends(), /x86-64.*\[rsp.*aarch64.*w6.*armv7.*\[sp/s);
    has(next(), /push +rbx.*x30.*x19.*r4, lr/s);
    lacks(sum(), /\[(?:rsp|x0)/);
    has(sum(["x, y;", "x, y, z;"]), /x86-64.*\[rsp.*aarch64.*\[x0/s);
  },
  registers([blend, churn]) {
    lacks(blend(), /slot/);
    has(churn(), /slot.*loop:[^[]*done:.*slot.*around loop/s);
    assert.deepEqual(
      [7, 8].map((budget) => /\[slot/.test(churn(["registers=6", `registers=${budget}`]))),
      [true, false],
    );
  },
  "gpu-memory"([scatter, transpose]) {
    has(scatter(), /load, 4 B: 4 sectors.*store, 4 B: 32 sectors/s);
    has(transpose(), /shared load, 4 B: 32 rounds/);
    assert.equal(count(transpose(), "global \\w+, 4 B: 4 sectors"), 2);
    has(transpose(["  __syncthreads();\n", ""]), /data race/);
    has(transpose(["[32][32]", "[32][33]"]), /shared load, 4 B: 1 round/);
  },
};

for (const page of findFiles(["docs"], /^docs\/course-[^/]+\.md$/)) {
  test(`${page} shows what it says`, () => lessons[/course-(.*)\.md/.exec(page)[1]](examplesOf(page)));
}
