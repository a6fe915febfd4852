// Long compiles, crashes and large inputs; and use without a mouse or without colour.
import assert from "node:assert/strict";
import { triple } from "../hosts/programs.mjs";
import { swelling } from "./large-inputs.mjs";
import { pageTests } from "./page-tests.mjs";
import { violations } from "./sight.mjs";
import {
  act,
  assembly,
  chooseStep,
  editorLine,
  graph,
  linkTo,
  openExample,
  openLink,
  pasteSource,
  phone,
  press,
  settled,
} from "./site.mjs";

const { pageTest } = await pageTests();

/** Runs in the page. While `spy.stallsAt` names a step, a worker that reaches it seems to hang for good. */
function spyOnWorkers() {
  const spy = { stallsAt: -1, stalled: undefined, calls: [], snapshotCount: 0 };
  window.spy = spy;
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", (event) => {
        spy.snapshotCount += event.data.value?.blocks ? 1 : 0;
        if (event.data.step?.index === spy.stallsAt) {
          Object.assign(spy, { stalled: this, stallsAt: -1 });
        }
        if (spy.stalled === this) {
          event.stopImmediatePropagation();
        }
      });
    }

    postMessage(message, ...rest) {
      spy.calls.push(`${message.method} ${message.args?.[1]?.target} ${message.args?.[1]?.function}`);
      super.postMessage(message, ...rest);
    }
  };
}

const spied = {
  prepare: spyOnWorkers,
  fragment: linkTo({ source: triple, settings: { passes: ["mem2reg", "dce", "gvn"].map((name) => ({ name })) } }),
};

async function startEndlessCompile(page, constant) {
  await page.evaluate(() => Object.assign(spy, { stallsAt: 3, stalled: undefined }));
  await editorLine(page, "%result = mul").click();
  await page.keyboard.press("End");
  await page.keyboard.type(constant);
  await page.getByText("Compiling: step 2, dce").waitFor();
}

pageTest(
  "a long compile shows progress and never blocks typing; cancelled or crashed, its steps remain",
  spied,
  async (page) => {
    await startEndlessCompile(page, "6");
    await act(page, page.keyboard.type("7"));
    assert.match(await assembly(page).innerText(), /1234567/);
    assert.ok(await page.locator("#progress").isHidden());

    await startEndlessCompile(page, "8");
    await press(page, "Cancel");
    assert.match(await page.locator("#problems").innerText(), /cancelled/);
    assert.match(await graph(page).textContent(), /mul i32 %x, 12345678/);

    await startEndlessCompile(page, "9");
    await act(
      page,
      page.evaluate(() => spy.stalled.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }))),
    );
    assert.match(await page.locator("#problems").innerText(), /compiler stopped.*out of memory/);
    await chooseStep(page, "input");
    assert.match(await graph(page).textContent(), /alloca.*123456789/);
    await chooseStep(page, "gvn");
    assert.equal(await page.locator("#step-summary").innerText(), "not reached");

    await pasteSource(page, triple + triple.replace("@triple", "@other"));
    assert.equal(await page.locator("#problems").innerText(), "");

    // An edit shows the viewed function before any other target is compiled, and no other function is asked for.
    await page.evaluate(() => spy.calls.splice(0));
    await act(page, page.keyboard.type(" "));
    const calls = await page.evaluate(() => spy.calls);
    assert.ok(calls.every((call) => /^outline | triple$/.test(call)));
    assert.match(calls.map((call) => call.split(" ")[0]).join(), /^trace,outline(,snapshot)+(,compile)+$/);
  },
);

pageTest(
  "a small input whose steps come to 100 MB costs the page only what is in sight",
  { prepare: spyOnWorkers },
  async (page) => {
    page.setDefaultTimeout(120_000);
    await page.evaluate(() => Object.assign(spy, { snapshotCount: 0 }));
    await openLink(page, linkTo({ ...swelling, targets: [] }));
    const stepCount = await page.locator(".step.changed").count();
    const [, size] = /([\d,]+) instructions/.exec(await page.locator("#step-summary").innerText());
    assert.ok(stepCount * Number(size.replaceAll(",", "")) * 130 > 100e6);
    await press(page, "Changes");
    await page.getByRole("group", { name: "Changes" }).press("End");
    assert.match(await page.locator(".changes-view .cursor").innerText(), /ret void|br /);
    await press(page, "Graph");
    await press(page, "Fit the whole graph");
    assert.equal(await graph(page).locator(".outline").count(), 1);
    assert.ok((await page.evaluate(() => spy.snapshotCount)) <= 4);
    assert.ok((await page.locator("*").count()) < 10_000);
  },
);

const scenes = {
  async rules(page) {
    await press(page, "Rules");
    await act(page, page.getByLabel("Your rules").fill("zero: add %x, 0 => %x\none: add %x, 1 => %x"));
  },
  async "built-in rules"(page) {
    await act(page, page.getByLabel("Your rules").fill(""));
    await press(page, "Built in");
    await page.getByLabel("Find a rule").fill("power");
  },
  "a graph with a history": async (page) => {
    await openExample(page, "unswitch");
    await act(page, graph(page).locator(".row").first().click());
  },
  "changes and the function list": async (page) => {
    await openExample(page, "clang");
    await page.locator("#function").click();
  },
  legalizer: (page) => openExample(page, "split-vector"),
  registers: (page) => openExample(page, "split-loops"),
  run: (page) => openExample(page, "fibonacci"),
  launch: (page) => openExample(page, "cuda"),
  "a stale comparison": async (page) => {
    await openLink(page, linkTo({ source: triple, view: "compare", settings: { passes: [] }, pinned: {} }));
    await pasteSource(page, "int main() {}");
  },
  async "a presentation of all targets, with a menu"(page) {
    await openExample(page, "gcd");
    await press(page, "All targets");
    await press(page, "Present");
    await page.getByTitle("Targets and syntax").click();
  },
  async gallery(page) {
    await press(page, "Stop presenting");
    await press(page, "Examples");
    await page.getByLabel("Find an example").fill("tail");
  },
  async help(page) {
    await press(page, "Close", page.getByRole("dialog"));
    await press(page, "Help");
  },
  sharing: async (page) => {
    await page.keyboard.press("Escape");
    await press(page, "Share");
  },
};

for (const colorScheme of ["light", "dark"]) {
  pageTest(`axe finds no violation in the ${colorScheme} theme`, { colorScheme }, async (page) => {
    assert.equal(await page.locator("html").getAttribute("data-theme"), colorScheme);
    const found = [];
    for (const [name, enter] of Object.entries(scenes)) {
      await enter(page);
      found.push(...(await violations(page)).map((violation) => `${name}: ${violation}`));
    }
    assert.deepEqual(found, []);
  });
}

pageTest("axe finds no violation on a phone", phone, async (page) => {
  for (const pane of ["View", "IR"]) {
    await press(page, pane);
    assert.deepEqual(await violations(page), []);
  }
});

pageTest("Tab reaches every pane, and sizes and the theme are kept", {}, async (page) => {
  const reached = new Set();
  for (let presses = 0; presses < 70; presses++) {
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => document.activeElement.closest(".pane")?.id));
  }
  assert.deepEqual([...reached].filter(Boolean), ["source", "pipeline", "inspector", "remarks", "output"]);

  const size = async (id) => await page.locator(`#${id}`).boundingBox();
  const [source, remarks] = [await size("source"), await size("remarks")];
  await page.mouse.move(source.width, 400);
  await page.mouse.down();
  await page.mouse.move(420, 400);
  await page.mouse.up();
  await page.getByRole("separator", { name: "Height of Remarks" }).press("ArrowUp");
  await press(page, "Dark theme");
  await page.reload();
  await settled(page);
  assert.ok(Math.abs((await size("source")).width - 420) < 2);
  assert.ok((await size("remarks")).height > remarks.height);
  await page.locator(".monaco-editor.vs-dark").waitFor();
});
