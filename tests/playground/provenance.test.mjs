// Each IR instruction that reaches selection leads to assembly, or to a true reason why it needs none.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { Provenance } from "passlens/render";
import { programsFor } from "../bench/programs.mjs";
import { irFromCpp } from "../support/index.mjs";
import { importFromWeb } from "./modules.mjs";

const compiler = await load();
const { examples } = await importFromWeb("examples/index.ts");
const targets = ["x86-64", "aarch64", "armv7", "ptx"];

const opcodeOf = (text) => /^(?:%\S+ = |%".*" = )?(?:\w*tail )?(\w+)/.exec(text)[1];

/** What became of each instruction that selection was given. Nothing if the function is refused. */
function fatesOf(source, given) {
  const options = { ...given, mapLines: true };
  const { steps, lineage, output, status } = compiler.trace(source, options);
  if (status !== "ok") {
    return [];
  }
  const first = steps.findIndex(({ name }) => name === "select");
  const provenance = new Provenance(steps.slice(first));
  const lines = new Map(lineage.outputSerials.map((serial) => [serial, []]));
  for (const [index, line] of output.trimEnd().split("\n").entries()) {
    lines.get(lineage.outputSerials[index]).push(line.trim().replace("\t", " "));
  }
  const reasons = new Map(lineage.omissions.map(({ serial, reason }) => [serial, reason]));
  const { blocks } = compiler.snapshot(source, options, first - 1);
  return blocks
    .flatMap(({ instructions }) => instructions)
    .map(({ serial, text, operands }) => {
      const family = provenance.descendantsOf([serial]);
      return {
        serial,
        operands,
        text: text.trim(),
        assembly: family.flatMap((member) => lines.get(member) ?? []),
        reasons: family.flatMap((member) => reasons.get(member) ?? []),
      };
    });
}

// What each reason can be true of.
const glue = /^(trunc|[zs]ext|bitcast|ptrtoint|inttoptr|addrspacecast|freeze|(extract|insert)value|shl|lshr|or)$/;
/** x86's shifts read only the low bits of their count, so a mask that keeps those is a copy. */
const masksCount = (text, users) =>
  /= and \w+ \S+ (31|63|255)$/.test(text) && users.every((user) => /^(zext|shl|[al]shr)$/.test(opcodeOf(user.text)));
/** A float is the first lane of its register, and a shuffle may keep all that is read of one operand. */
const movesNoLane = (text) => /= (extract|insert)element .*(float|double|half).*, i\d+ 0$|= shufflevector /.test(text);
const truths = [
  [/in a register already|is a constant/, ({ text }) => glue.test(opcodeOf(text))],
  [/template is empty/, ({ text }) => text.includes('asm sideeffect ""')],
  [/never reached/, ({ text }) => text === "unreachable"],
  [/jump/, ({ text }) => text.startsWith("br label")],
  [
    /one register|undefined/,
    ({ text }, users) =>
      /^(phi|landingpad|call)$/.test(opcodeOf(text)) ||
      glue.test(opcodeOf(text)) ||
      masksCount(text, users) ||
      movesNoLane(text),
  ],
  // Glue may take only a part of what it is given, and a phi's copy may be passed by.
  [
    /nothing reads/,
    ({ text }, users) =>
      opcodeOf(text) === "phi" ||
      glue.test(opcodeOf(text)) ||
      users.every((user) => user.assembly.length === 0 || glue.test(opcodeOf(user.text))),
  ],
];

function checkModule(source, target) {
  // Optimized once, so that each function's trace is of the back end alone.
  const { output: ir } = compiler.compile(source, { target, emit: "ir" });
  let count = 0;
  for (const { name } of compiler.compile(ir, { passes: "", emit: "ir" }).functions) {
    const fates = fatesOf(ir, { target, passes: "", function: name });
    const users = new Map(fates.map(({ serial }) => [serial, []]));
    for (const user of fates) {
      for (const serial of user.operands) {
        users.get(serial)?.push(user);
      }
    }
    for (const fate of fates.filter(({ assembly }) => assembly.length === 0)) {
      assert.notDeepEqual(fate.reasons, [], `@${name}: ${fate.text}`);
      for (const reason of fate.reasons) {
        const [, isTrue] = truths.find(([pattern]) => pattern.test(reason));
        assert.ok(isTrue(fate, users.get(fate.serial)), `@${name}: ${fate.text}: ${reason}`);
      }
    }
    count += fates.length;
  }
  return count;
}

for (const target of targets) {
  test(`every instruction of the examples and the benchmark's programs is accounted for on ${target}`, () => {
    // PTX lays memory out as x86-64 does.
    const frontEnd = target === "ptx" ? "x86-64" : target;
    const programs = programsFor(frontEnd).map((program) => program.frontEnd(frontEnd).ir);
    const counts = [
      ...examples.filter(({ language }) => language === "ir").map(({ source }) => source),
      ...programs,
    ].map((source) => checkModule(source, target));
    assert.ok(counts.reduce((sum, count) => sum + count) > 20_000);
  });
}

const folding = `define i32 @pick(ptr %items, i64 %index, i32 %scale, i32 %start, i32 %limit) {
  %address = getelementptr i32, ptr %items, i64 4
  %item = load i32, ptr %address
  %product = mul i32 %scale, %start
  %sum = add i32 %product, %item
  %small = icmp slt i32 %sum, %limit
  br i1 %small, label %keep, label %leave
keep:
  store i32 %sum, ptr %items
  br label %leave
leave:
  ret i32 %scale
}`;

test("a folded instruction leads to what it was folded into, and to nothing else", () => {
  const expected = {
    "x86-64": { address: ["add"], item: ["add"], product: ["imul"], small: ["cmp", "jge"] },
    aarch64: { address: ["ldr"], item: ["ldr"], product: ["madd"], small: ["b.ge", "cmp"] },
    armv7: { address: ["ldr"], item: ["ldr"], product: ["mla"] },
    ptx: { address: ["ld.u32"], item: ["ld.u32"], product: ["mad.lo.s32"], small: ["setp.lt.s32"] },
  };
  for (const target of targets) {
    const fates = fatesOf(folding, { target, passes: "" });
    for (const [name, mnemonics] of Object.entries(expected[target])) {
      const { assembly } = fates.find(({ text }) => text.startsWith(`%${name} =`));
      assert.deepEqual(assembly.map((line) => line.split(" ")[0]).sort(), mnemonics, `%${name} on ${target}`);
    }
  }
});

test("a call leads to no other call, even one that takes its result", () => {
  const source = "struct Fault { Fault(int); ~Fault(); }; int check(int n) { if (n < 0) throw Fault(n); return n; }";
  for (const target of ["x86-64", "aarch64", "armv7"]) {
    const { assembly } = fatesOf(irFromCpp(source, target), { target }).find(({ text }) => /allocate_exc/.test(text));
    assert.deepEqual(assembly.join("\n").match(/__cxa_\w+/g), ["__cxa_allocate_exception"]);
  }
});
