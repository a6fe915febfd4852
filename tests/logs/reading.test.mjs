// Logs as the real tools write them, and as people then save, cut and mix them. tests/sweeps/logs.mjs has larger ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { scratchFile, tryTool } from "../support/tools.mjs";
import { checkLog, clangLog, irOf, listingOf, llcLog, olderLlvm, optLog, rustLog, smallC } from "./logs.mjs";

const compiler = await load();
const [ir, olderIr] = [22, olderLlvm].map((version) => irOf(version, smallC));
const passes = "-passes=function(sroa,early-cse),cgscc(inline),function(loop-mssa(licm,loop-rotate),instcombine)";
const afterAll = optLog(22, ir, passes, "-print-after-all");

const stepsOf = (log, name = "sum") => compiler.trace(log, { function: name }).steps;
const snapshotOf = (log, step, name = "sum") => compiler.snapshot(log, { function: name }, step.index);

/** Each change with its pass and the code that it left, without the numbers of metadata and attributes. */
function storyOf(log, name = "sum") {
  const changes = stepsOf(log, name).filter(({ index, changed }) => index > 0 && changed);
  const codeOf = (step) => listingOf(snapshotOf(log, step, name)).map((line) => line.replace(/([!#])\d+/g, "$1"));
  return changes.map((step) => [step.name, codeOf(step)]);
}

const passesOf = (story) => story.map(([name]) => name);

const exceptions = `struct Guard { ~Guard(); }; void work(int);
template <class Count> int attempt(Count n) { Guard guard; try { while (n--) work(n); } catch (int e) { return e; } return 0; }
template int attempt<long>(long);`;
const rust = "#[no_mangle] pub fn total(values: &[u32]) -> u32 { values.iter().fold(1, |a, b| a.wrapping_mul(*b)) }";
const logs = {
  "clang-22": () => clangLog(22, "-g", "-print-after-all", "-filter-print-funcs=sum", smallC),
  "clang-22, before and after": () =>
    clangLog(22, "-print-before-all", "-print-after-all", "-filter-print-funcs=sum", smallC),
  "clang-22 on C++": () => clangLog(22, "-print-changed", scratchFile("code.cpp", exceptions)),
  "an older clang": () => clangLog(olderLlvm, "-print-after-all", smallC),
  rustc: () => rustLog(scratchFile("code.rs", `${rust} fn main() {}`), "-print-changed"),
  "opt-22 with modules": () => optLog(22, ir, passes, "-print-after-all", "-print-module-scope"),
  "opt-22 with a filter": () => optLog(22, ir, "-O2", "-print-changed", "-filter-print-funcs=twins"),
  "the older pass manager": () => optLog(olderLlvm, olderIr, "-enable-new-pm=0", "-O1", "-print-after-all"),
  "the older pass manager with modules": () =>
    optLog(
      olderLlvm,
      olderIr,
      "-enable-new-pm=0",
      "-sroa",
      "-licm",
      "-inline",
      "-print-after-all",
      "-print-module-scope",
    ),
  "llc-22 for AArch64": () => llcLog(22, irOf(22, "--target=aarch64", smallC), "-global-isel", "-print-changed"),
  "llc-22 for ARM": () => llcLog(22, ir.replace(/^attributes.*/gm, ""), "-mtriple=thumbv7", "-print-after-all"),
};
for (const [name, write] of Object.entries(logs)) {
  test(`every dump is a step whose listing is its text: ${name}`, () => {
    assert.ok(checkLog(compiler, write()).listings > 10);
  });
}

test("each way of printing tells the same story", () => {
  const story = storyOf(optLog(22, ir, passes, "-print-changed"));
  const expected = ["SROAPass", "EarlyCSEPass", "InlinerPass", "LCSSAPass", "LICMPass", "LoopRotatePass"];
  assert.deepEqual(passesOf(story), [...expected, "InstCombinePass"]);
  const variants = [
    ["-print-changed=quiet", "-print-before-changed"],
    ["-print-changed", "-filter-print-funcs=sum"],
    ["-print-changed", "-print-after-all"],
    ["-print-before-all", "-print-after-all"],
  ];
  // A dump before a pass shows what the loop's passes did beyond their dumps.
  const isPass = ([name]) => name !== "before InstCombinePass";
  for (const flags of variants) {
    assert.deepEqual(storyOf(optLog(22, ir, passes, ...flags)).filter(isPass), story, flags.join(" "));
  }
  assert.deepEqual(storyOf(afterAll), story.slice(1));
  const whole = storyOf(optLog(22, ir, passes, "-print-changed", "-print-module-scope"));
  assert.deepEqual(passesOf(whole), passesOf(story));
  for (const flag of ["-print-changed=diff", "-print-changed=cdiff-quiet"]) {
    const withoutEntry = (told) => told.map(([name, listing]) => [name, listing.slice(1)]);
    assert.deepEqual(withoutEntry(storyOf(optLog(22, ir, passes, flag))), withoutEntry(whole), flag);
  }
});

test("a dump before a pass is the result of the pass before it", () => {
  const log = optLog(22, ir, "-passes=sroa,early-cse,instcombine", "-print-before-all");
  const after = storyOf(optLog(22, ir, "-passes=sroa,early-cse", "-print-changed"));
  assert.deepEqual(storyOf(log), [...after, ["InstCombinePass", []]]);
  assert.match(stepsOf(log).at(-1).dump.problem, /only as it was before/);
  const alone = optLog(22, ir, "-passes=early-cse,sroa,early-cse", "-print-before=early-cse");
  assert.deepEqual(passesOf(storyOf(alone)), ["before EarlyCSEPass"]);
});

test("a loop whose banner names no function is given to its own", () => {
  const loopsIn = (log, name) => storyOf(log, name).filter(([pass]) => /LICM|Rotate/.test(pass));
  const [named, verbose, quiet] = [
    optLog(olderLlvm, olderIr, passes, "-print-changed", "-filter-print-funcs=twins"),
    optLog(olderLlvm, olderIr, passes, "-print-after-all"),
    optLog(olderLlvm, olderIr, passes, "-print-changed=quiet"),
  ];
  assert.equal(loopsIn(named, "twins").length, 5);
  // LLVM 15 to 17 give the header's name alone.
  const byHeader = verbose.replace(/Loop at depth .*%(\w+)<header>.* \*\*\*/g, "$1 ***");
  for (const log of [verbose, quiet, byHeader]) {
    assert.deepEqual(loopsIn(log, "twins"), loopsIn(named, "twins"));
  }
  const { functions } = compiler.outline(optLog(olderLlvm, olderIr, passes, "-print-after=licm"));
  assert.deepEqual(
    functions.map(({ name }) => name),
    ["(unknown function)"],
  );
});

test("LLVM 12 names what a pass ran on in parentheses", () => {
  const log = optLog(olderLlvm, olderIr, passes, "-print-changed");
  const aside = (subject) =>
    subject === "[module]"
      ? "module"
      : subject.startsWith("Loop at")
        ? "loop: %3"
        : `${subject.startsWith("(") ? "scc" : "function"}: ${subject}`;
  const old = log
    .replace("At Start ***", "At Start: ***")
    .replace(/ on (.*?) (omitted because no change|ignored) \*\*\*/g, (_, on, end) => ` (${aside(on)}) ${end} ***`)
    .replace(/ on (.*) \*\*\*/g, (_, on) => ` *** (${aside(on)})`);
  assert.doesNotMatch(old, /\*\*\* .* on /);
  const summary = (text) => stepsOf(text).map(({ name, changed }) => [name, changed]);
  assert.deepEqual(summary(old), summary(log));
});

test("a log as people save it reads as a clean one", () => {
  const story = storyOf(afterAll);
  const crlf = afterAll.replaceAll("\n", "\r\n");
  const utf16 = Buffer.from(`\ufeffclang.exe : ${crlf}`, "utf16le");
  const warning = "a.c:3:5: warning: unused variable [-Wunused]\n    3 |   int unused;\n      |       ^~~~~~\n";
  const mixed = `$ make\n${afterAll.replace(/^(?=; \*\*\*| {2}%\d+ = mul)/gm, warning)}${ir}`;
  const chatty = optLog(
    22,
    ir,
    passes,
    "-print-after-all",
    "-debug-pass-manager",
    "-opt-bisect-limit=-1",
    "-time-passes",
  );
  for (const log of [crlf, utf16, new TextEncoder().encode(afterAll), mixed, chatty]) {
    assert.deepEqual(storyOf(log), story);
  }
  assert.match(stepsOf(mixed)[1].dump.notes.join(), /Other output is left out: line \d+/);
});

test("a dump that is cut off is text, with the reason", () => {
  const end = afterAll.indexOf("mul nsw", afterAll.indexOf("InstCombinePass on sum"));
  const cut = afterAll.slice(0, end);
  const { steps, diagnostics, status } = compiler.trace(cut, { function: "sum" });
  assert.equal(status, "ok");
  assert.match(diagnostics[0].message, /InstCombinePass is shown only as text: the dump breaks off/);
  const { blocks, text } = snapshotOf(cut, steps.at(-1));
  assert.deepEqual([blocks, text], [[], cut.slice(cut.lastIndexOf("; Function Attrs")).trimEnd()]);
  assert.deepEqual(storyOf(cut).slice(0, -1), storyOf(afterAll).slice(0, -1));
});

test("a module that is cut off has lost no function, and is not complete", () => {
  const log = optLog(22, ir, "-passes=function(sroa),globalopt", "-print-changed", "-print-module-scope");
  const cut = log.slice(0, log.lastIndexOf("; Function Attrs", log.lastIndexOf("define dso_local void @twins")));
  assert.deepEqual(
    [log, cut].map((text) => stepsOf(text).at(-1).dump.isComplete),
    [true, false],
  );
  assert.ok(stepsOf(cut, "twins").every(({ blocks }) => blocks > 0));
});

test("a crash is told, with the pass that had it", () => {
  const flags = ["-passes=sroa,trigger-crash-function", "-print-before-all", "-print-after-all", "-disable-output"];
  const env = { ...process.env, LLVM_DISABLE_SYMBOLIZATION: "1" };
  const { steps, diagnostics } = compiler.trace(tryTool("opt-22", flags, { input: ir, env }).stderr);
  assert.deepEqual(
    steps.map(({ name }) => name),
    ["input", "SROAPass", "TriggerCrashFunctionPass"],
  );
  assert.match(
    diagnostics.at(-1).message,
    /^LLVM crashed here: Running pass "trigger-crash-function" on function "sum"/,
  );
});

test("what a pass deletes is said to be gone", () => {
  const log = optLog(22, ir, "-O2", "-print-changed");
  const gone = stepsOf(optLog(22, ir, "-passes=cgscc(inline),globalopt", "-print-after-all"), "square").at(-1);
  assert.deepEqual([gone.blocks, gone.changed], [0, true]);
  const steps = stepsOf(log, "twins");
  const unrolled = steps.find(({ dump }) => dump.problem);
  assert.equal(unrolled.name, "LoopFullUnrollPass");
  const next = steps.find(({ index, changed, dump }) => index > unrolled.index && changed && dump.scope !== "loop");
  assert.match(next.dump.notes.join(), /may be the work of .*LoopFullUnrollPass/);
});

test("names may be quoted, escaped or mangled, and a string is no banner", () => {
  const define = (name) => `define i32 @${name}(i32 %"a b") {\n  %"x; y" = add i32 %"a b", 0\n  ret i32 %"x; y"\n}\n`;
  const banner = '@text = constant [26 x i8] c"*** IR Dump After Evil ***"\n';
  const module = banner + ['"one, two on (three)"', '"caf\\C3\\A9"', "_ZN5shape4areaEi", "0"].map(define).join("");
  const log = optLog(22, module, "-passes=cgscc(inline),function(instsimplify)", "-print-changed");
  for (const name of ["one, two on (three)", "café", "shape::area", "0"]) {
    assert.deepEqual(storyOf(log, name), [["InstSimplifyPass", ["0:", 'ret i32 %"a b"']]], name);
  }
  assert.match(compiler.trace(log, { function: "absent" }).diagnostics[0].message, /has no function 'absent'/);
  assert.equal(compiler.outline(module + banner.replace("text", "more")).log, undefined);
});

test("one banner before IR is no log, and a log is not compiled", () => {
  const one = "; *** IR Dump After SROAPass on one ***\ndefine i32 @one() {\n  ret i32 1\n}\n";
  assert.equal(compiler.trace(one).steps[0].dump, undefined);
  assert.match(compiler.compile(afterAll).diagnostics[0].message, /^this is a log of LLVM's passes/);
  assert.equal(stepsOf(llcLog(22, ir, "-print-after=greedy", "-filter-print-funcs=sum"))[0].kind, "machine");
  const empty = compiler.trace(optLog(22, ir, passes, "-print-changed", "-filter-print-funcs=absent").replace(ir, ""));
  assert.equal(empty.steps.filter(({ changed }) => changed).length, 1);
});

test("only a step with its module can be compiled, and that module is LLVM's", () => {
  assert.ok(stepsOf(afterAll).every((step) => !step.dump.isComplete && !snapshotOf(afterAll, step).module));
  const log = optLog(
    22,
    ir,
    "-passes=sroa,instcombine",
    "-print-changed",
    "-print-module-scope",
    "-filter-print-funcs=sum",
  );
  const { module } = snapshotOf(log.replace(/^(?=declare)/gm, "make: other output\n"), stepsOf(log).at(-1));
  assert.equal(module, snapshotOf(log, stepsOf(log).at(-1)).module);
  assert.equal(tryTool("opt-22", ["-disable-output"], { input: module }).stderr, "");
  assert.match(compiler.compile(module, { function: "sum" }).output, /3333/);
});

test("a machine function's graph is its successor lists", () => {
  const log = llcLog(22, ir, "-print-after=block-placement", "-filter-print-funcs=sum");
  const { blocks } = snapshotOf(log, { index: 0 });
  const listed = log
    .split(/^bb\./m)
    .slice(1)
    .map((block) => /successors: ([^;]*)/.exec(block)?.[1].match(/bb\.\d+/g) ?? []);
  assert.ok(listed.flat().length > 6);
  assert.deepEqual(
    blocks.map(({ edges }) => edges.map(({ to }) => /^bb\.\d+/.exec(blocks[to].name)[0])),
    listed,
  );
});
