// What the playground says is so, and its controls act on what they show.
import assert from "node:assert/strict";
import { load } from "passlens";
import { triple } from "../hosts/programs.mjs";
import { example } from "../markdown/samples.mjs";
import { pageTests } from "./page-tests.mjs";
import { act, assembly, chooseStep, editorLine, graph, linkTo, phone, press, setOption, settled } from "./site.mjs";

const { pageTest, stateTest } = await pageTests();
const compiler = await load();
const targets = ["x86-64", "aarch64", "armv7", "ptx"];
const passes = (...names) => ({ passes: names.map((name) => ({ name })) });
const history = (page) => page.getByRole("region", { name: "History" });
const litIn = async (page, target) => (await assembly(page, target).locator(".lit").allTextContents()).join("\n");
const order = (page) => page.getByRole("list", { name: "Optimizer" }).locator(".step-name").allInnerTexts();

async function clickLine(page, text) {
  await editorLine(page, text).click({ position: { x: 30, y: 5 } });
  await act(page, page.keyboard.press("ControlOrMeta+Enter"));
}

const calling = `define internal i32 @scale(i32 %x) {
  %idle = add i32 %x, 1
  %product = mul i32 %x, 12345
  %again = mul i32 %x, 12345
  %mixed = xor i32 %product, %x
  store volatile i32 %again, ptr null
  ret i32 %mixed
}
define i32 @caller(i32 %a) {
  %result = call i32 @scale(i32 %a)
  ret i32 %result
}
define i32 @apart(i32 %y) {
  %less = sub i32 %y, 9
  ret i32 %less
}
`;

stateTest(
  "a line of another function has its history there and after its inlining, or the reason why not",
  { source: calling, function: "caller", targets },
  async (page) => {
    await clickLine(page, "%product = mul");
    assert.match(await history(page).innerText(), /input written.*inline inlined\s+\S+ = mul.*select lowered.*imul/s);
    assert.doesNotMatch(await history(page).innerText(), /xor|= call/);
    for (const target of targets) {
      assert.match(await litIn(page, target), /mul/);
      assert.doesNotMatch(await litIn(page, target), /[xe]or/);
    }
    await assembly(page, "aarch64").getByText("eor").hover();
    assert.match(await litIn(page, "x86-64"), /xor/);
    assert.doesNotMatch(await litIn(page, "x86-64"), /mul/);
    // This one is merged into the line before while it is still in its own function.
    await clickLine(page, "%again = mul");
    assert.match(await history(page).innerText(), /%again = mul.*(gvn|early-cse) merged.*inline inlined.*imul/s);
    assert.match(await litIn(page, "aarch64"), /mul/);
    await clickLine(page, "%idle = add");
    assert.match(
      await history(page).innerText(),
      /inlined into @caller with nothing left of this line.*written.*removed/s,
    );
    await act(page, page.locator(".line-numbers", { hasText: /^14$/ }).click());
    assert.match(await history(page).innerText(), /Line 14 is in @apart, and no code of that is in @caller/);
    await press(page, "Show it");
    assert.equal(await page.locator("#function").inputValue(), "apart");
  },
);

const neighbours = `define void @pair(ptr align 16 %p, ptr %q) {
  %second = getelementptr i32, ptr %p, i64 1
  %a = load i32, ptr %p, align 16
  %b = load i32, ptr %second, align 4
  %product = mul i32 %a, %b
  store i32 %product, ptr %q
  ret void
}`;

stateTest(
  "each target's code is linked by what that target made of a line",
  { source: neighbours, targets },
  async (page) => {
    // PTX alone joins the two loads, under one of their lines.
    for (const load of ["%a = load", "%b = load"]) {
      await clickLine(page, load);
      assert.match(await litIn(page, "ptx"), /ld\.v2/);
      assert.equal((await litIn(page, "armv7")).match(/ldr/g).length, 1);
    }
  },
);

const numbered =
  "define i32 @f(i32 %0) {\n  %2 = add i32 %0, 0\n  %3 = mul i32 %0, %0\n  %4 = add i32 %3, 7\n  ret i32 %4\n}";

stateTest(
  "Before is the listing as it was, and After selection is machine code with nothing tidied away",
  { source: numbered, settings: passes("dce"), view: "changes", step: "dce", target: "aarch64" },
  async (page) => {
    const lines = () => page.getByRole("group", { name: "Changes" }).locator("code").allTextContents();
    await press(page, "Before");
    assert.deepEqual((await lines()).slice(1), numbered.split("\n").slice(1, -1));
    await chooseStep(page, "select");
    await press(page, "After");
    assert.match((await lines()).join("\n"), /add .*, #7/);
    await press(page, "Both");
  },
);

const foreign = `target triple = "x86_64-pc-linux-gnu"\n${triple}`;

stateTest("each target's column has that target's warnings", { source: foreign, targets }, async (page) => {
  for (const target of targets) {
    const expected = compiler.compile(foreign, { target }).diagnostics.filter(({ severity }) => severity === "warning");
    assert.equal(expected.length, target === "x86-64" ? 0 : 1);
    assert.deepEqual(
      await page
        .getByRole("list", { name: `${target} warnings` })
        .getByRole("listitem")
        .allTextContents(),
      expected.map(({ message }) => `warning ${message}`),
    );
  }
});

stateTest(
  "the module's target is the one that the compiler reads, however the triple is spaced",
  { source: `target triple="aarch64"\n${triple}`, targets: [] },
  async (page) => {
    assert.equal(await page.locator("#traced-target").inputValue(), "aarch64");
    assert.match(await assembly(page, "aarch64").innerText(), /mul\s+w0/);
  },
);

const annotated = `define void @k(ptr %out) {
  store i32 7, ptr %out
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr @k,!"kernel",i32 1}`;

stateTest("a kernel is what the compiler takes for one", { source: annotated, view: "run" }, async (page) => {
  await press(page, "Launch");
  assert.equal(await page.getByRole("region", { name: "%out" }).count(), 1);
});

stateTest(
  "a function that the optimizer would delete is shown to the end",
  { source: calling, function: "scale", targets: [] },
  async (page) => {
    assert.match(await assembly(page).innerText(), /scale:.*12345/s);
    assert.equal(await page.locator("#problems").innerText(), "");
  },
);

const unlabelled = `define i32 @f(i1 %c) {
  br i1 %c, label %"a b", label %done
"a b":
  store volatile i32 77, ptr null
  br label %done
done:
  ret i32 0
}`;

stateTest("a label's line stands for its block", { source: unlabelled, step: "input" }, async (page) => {
  await clickLine(page, '"a b":');
  assert.deepEqual(await graph(page).locator(".head.lit .name").allTextContents(), ['"a b"']);
  assert.match(await litIn(page, "x86-64"), /77/);
});

const careless = `define ptx_kernel void @k(ptr %out) {
  %value = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 5, i32 9, i32 31)
  store i32 %value, ptr %out
  ret void
}
declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32, i32, i32, i32)`;

stateTest(
  "a launch shows the simulator's warnings",
  { source: careless, view: "run", run: { isOn: true, block: "4", arguments: ["i32[1]"] } },
  async (page) => {
    const [{ severity, message, line }] = compiler.launch(careless, { block: 4, arguments: ["i32[1]"] }).diagnostics;
    assert.equal(severity, "warning");
    assert.ok((await page.locator(".run-outcome").innerText()).includes(`warning line ${line}: ${message}`));
  },
);

const multiplyAdd = `define i1 @f(i32 %a, i32 %b, i32 %c) {
  %product = mul i32 %a, %b
  %sum = add i32 %product, %c
  %isMore = icmp ugt i32 %sum, %a
  ret i1 %isMore
}`;

stateTest("a PTX instruction has PTX's meaning", { source: multiplyAdd, target: "ptx", targets: [] }, async (page) => {
  for (const [mnemonic, meaning] of [
    ["mad.lo.s32", /Multiplies integers, and adds/],
    ["setp.gt.u32", /Sets a predicate if the first value is greater/],
  ]) {
    await assembly(page, "ptx").getByText(mnemonic).hover();
    assert.match(await page.locator(".opcode-help:visible").innerText(), meaning);
  }
});

stateTest(
  "the budget's counts are the compiler's; it is in sight, and a preset lifts it",
  "split-loops",
  async (page) => {
    const { stats } = compiler.compile(example("split-loops"), { passes: "", registers: 6, stats: true });
    const [spills, reloads] = ["spills", "reloads"].map((name) => stats.find((other) => other.name === name).value);
    await press(page, "Overview");
    for (const isAtt of [true, false]) {
      await setOption(page, "AT&T syntax", isAtt);
      assert.match(
        await page.locator(".registers-view .tools").innerText(),
        RegExp(`${spills} spills?, ${reloads} reload`),
      );
    }
    await press(page, "-O2");
    assert.equal(await page.locator(".registers-view output").innerText(), "all");
    assert.doesNotMatch(await assembly(page).innerText(), /\[rsp/);
    await act(page, page.getByLabel("Register budget").press("Home"));
    await press(page, "Graph");
    assert.match(await page.locator("#pipeline").innerText(), /Budget: \d registers/);
    assert.equal(await page.locator('#presets [aria-pressed="true"]').count(), 0);
    await press(page, "Use all registers");
    assert.equal(await page.locator('#presets [aria-pressed="true"]').innerText(), "-O2");
  },
);

stateTest(
  "a search marks lines, and counts afresh when the step changes or a loop is folded",
  { source: example("collatz"), settings: passes("sroa"), step: "input" },
  async (page) => {
    const [count, marked] = [page.locator(".graph-view output"), graph(page).locator(".current")];
    const search = page.getByLabel("Find in the graph");
    await search.fill("store");
    await search.press("Enter");
    assert.deepEqual([await count.innerText(), await marked.textContent()], ["2 of 5", "store i32 0, ptr %steps"]);
    assert.equal(await graph(page).locator(".found").count(), 5);
    await chooseStep(page, "sroa");
    assert.deepEqual([await count.innerText(), await marked.count()], ["none", 0]);
    await search.fill("phi");
    await chooseStep(page, "input");
    await chooseStep(page, "sroa");
    assert.equal(await count.innerText(), "1 of 3");
    assert.match(await marked.textContent(), /= phi/);
    for (const hide of [() => setOption(page, "Fold loops", true), () => press(page, "Dominators")]) {
      await hide();
      await search.press("Enter");
      assert.match(await count.innerText(), /[23] of 3/);
      assert.match(await marked.textContent(), /^test|^count/);
    }
    await press(page, "Flow");
    await setOption(page, "Fold loops", false);
    await search.fill("");
  },
);

const fourPasses = { source: triple, settings: passes("sroa", "dce", "gvn", "licm"), step: "gvn" };
const twice = {
  "before the compiler answers": (page, name) =>
    page.evaluate((label) => {
      for (const _ of [1, 2]) {
        document.querySelector(`[aria-label="${label}"]`)?.click();
      }
    }, name),
  "by a double click": (page, name) => page.getByRole("button", { name }).dblclick({ delay: 60 }),
};

for (const [how, clickTwice] of Object.entries(twice)) {
  stateTest(`a pass's buttons act on that pass when pressed twice ${how}`, fourPasses, async (page) => {
    await act(page, clickTwice(page, "Run this pass earlier"));
    assert.deepEqual(await order(page), ["input", "gvn", "sroa", "dce", "licm"]);
    await act(page, clickTwice(page, "Run this pass later"));
    assert.deepEqual(await order(page), ["input", "sroa", "dce", "gvn", "licm"]);
    await act(page, clickTwice(page, "Remove this pass"));
    assert.deepEqual(await order(page), ["input", "sroa", "dce", "licm"]);
  });
}

stateTest("so do keys that come before the compiler answers", fourPasses, async (page) => {
  await page.locator('[data-step="gvn"] button').focus();
  await page.evaluate(() => {
    for (const key of ["ArrowUp", "ArrowUp", " ", " ", " "]) {
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, altKey: key !== " ", bubbles: true }));
    }
  });
  await settled(page);
  assert.deepEqual(await order(page), ["input", "gvn", "sroa", "dce", "licm"]);
  assert.deepEqual(await page.locator(".step.off .step-name").allInnerTexts(), ["gvn"]);
});

const broken = triple.replace("12345", "%missing");

pageTest(
  "on a phone, going to an error's line selects nothing",
  { ...phone, fragment: linkTo({ source: broken }) },
  async (page) => {
    await press(page, "IR");
    await page.locator("#problems button").tap();
    await page.keyboard.type(";");
    assert.equal(await page.locator("#editor textarea").inputValue(), broken.replace("  %result =", ";$&"));
  },
);

const folding = `define i32 @larger(ptr %items, i32 %floor) {
entry:
  %second = getelementptr i32, ptr %items, i64 1
  %item = load i32, ptr %second
  %above = icmp sgt i32 %item, %floor
  %most = select i1 %above, i32 %item, i32 %floor
  %rare = icmp eq i32 %most, 77
  br i1 %rare, label %clear, label %done
clear:
  store i32 0, ptr %items
  br label %done
done:
  ret i32 %most
}
`;

stateTest(
  "a folded instruction lights its code on each target, and one that needs none says why",
  { source: folding, targets, ...passes("instcombine") },
  async (page) => {
    for (const [line, code, verb] of [
      ["%rare = icmp", /cmp|setp/, /select folded/],
      ["%second = getelementptr", /[+#] ?4\]/, /select folded/],
      ["%above = icmp", /cmp|max/, /instcombine folded\s.*smax/],
    ]) {
      await clickLine(page, line);
      assert.match(await history(page).innerText(), verb);
      for (const target of targets) {
        assert.match(await litIn(page, target), code, `${line} on ${target}`);
      }
    }
    await clickLine(page, "br label %done");
    assert.match(await history(page).innerText(), /needs no code: .*the block that it jump/);
  },
);
