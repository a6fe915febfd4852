// The views that explain: analyses and events, frames, cycles, and the ranking of passes.
import assert from "node:assert/strict";
import { load } from "passlens";
import { pageTests } from "./page-tests.mjs";
import { act, assembly, press } from "./site.mjs";

const { stateTest } = await pageTests();
const compiler = await load();
const source = `long total(const short *items, int count, int a, int b) {
  char name[40];
  void fill(char *);
  fill(name);
  long sum = (a | b) - (a & b);
  int one = 1;
  for (int i = 0; i < count; i++) {
    one *= one;
    sum = sum * sum + (items[i] & 255);
  }
  return sum + one + name[3];
}
`;
const state = { source, language: "c" };
const passes = (...names) => ({ passes: names.map((name) => ({ name })) });
const view = (page) => page.locator(".reasoning-view");
const block = (page, name) => view(page).locator(".block", { has: page.locator(`.name:text-is("${name}")`) });
const chooseTopic = (page, label) => act(page, page.getByLabel("What to show").selectOption({ label }));
const caption = (page) => view(page).locator(".caption").textContent();

async function stepUntil(page, pattern) {
  while (!pattern.test(await caption(page))) {
    assert.doesNotMatch(await view(page).locator("output").textContent(), /^(\d+) of \1 /, `no event is ${pattern}`);
    await page.getByRole("button", { name: "Next event" }).dispatchEvent("click");
  }
}

stateTest(
  "analyses are drawn on the graph and the listing",
  { ...state, view: "reasoning", step: "sroa" },
  async (page) => {
    assert.match(await block(page, "for.body").textContent(), /live in: [^;]*%sum/);
    await chooseTopic(page, "Dominance frontiers");
    await block(page, "for.body").locator(".head").dispatchEvent("pointerover");
    assert.deepEqual(await view(page).locator(".head.found .name").allTextContents(), ["for.cond"]);
    await press(page, "Listing", view(page));
    for (const [topic, expected] of [
      ["Ranges", /255; from 0 to 255/],
      ["Known bits", /; .*0000/],
      ["Recurrences", /; .*trip/],
      ["What a load depends on", /load i16.*; .*@fill/],
    ]) {
      await chooseTopic(page, topic);
      assert.match((await view(page).locator(".listing").textContent()).replace(/ +;/g, ";"), expected);
    }
  },
);

const stepped = { ...state, view: "reasoning", settings: passes("mem2reg", "sccp", "instcombine") };
stateTest("phis, the lattice and rules go one event at a time", stepped, async (page) => {
  await chooseTopic(page, "Placing phis");
  await stepUntil(page, /%sum: gets a phi/);
  assert.match(await block(page, "for.cond").textContent(), /%sum gets a phi/);

  await chooseTopic(page, "sccp's lattice");
  assert.equal(await view(page).locator(".outside").count(), await view(page).locator(".block").count());
  await stepUntil(page, /%mul: is 1 so far/);
  assert.equal(await block(page, "for.body").locator(".outside").count(), 0);

  await chooseTopic(page, "instcombine's rules");
  assert.doesNotMatch(await block(page, "entry").textContent(), /xor/);
  await stepUntil(page, /or-minus-and/);
  assert.match(await block(page, "entry").locator(".changed").textContent(), /xor i32 %a, %b/);
  await page.getByRole("button", { name: "Previous event" }).dispatchEvent("click");
  assert.doesNotMatch(await block(page, "entry").textContent(), /xor/);
});

stateTest(
  "each target's frame names its slots and its arguments' places",
  { ...state, view: "frame" },
  async (page) => {
    const frames = page.getByRole("group", { name: "Stack frames" }).locator("section");
    assert.equal(await frames.count(), 4);
    assert.match(await frames.nth(0).textContent(), /%itemsrdi.*the resultrax.*the return address.*rbx.*%name40 bytes/);
    assert.match(await frames.nth(1).textContent(), /%itemsx0.*from x30/);
    await frames.nth(0).locator(".local").hover();
    assert.ok((await frames.nth(1).locator(".local.lit").count()) > 0);
  },
);

stateTest(
  "a loop's estimate shows its chain, which lights the assembly",
  { ...state, view: "cycles" },
  async (page) => {
    const [{ cycles }] = compiler.compile(source, { language: "c", cycles: true }).loops;
    const sheet = page.getByRole("group", { name: "The estimate" });
    assert.match(await sheet.textContent(), RegExp(`An estimate: ${cycles} cycles a trip`));
    const product = sheet.locator("tr", { has: page.locator(".carried"), hasText: "imul" });
    await product.hover();
    assert.match((await assembly(page).locator(".lit").allTextContents()).join(), /imul/);
  },
);

stateTest("passes are ranked by what turning each off costs", { ...state, view: "blame" }, async (page) => {
  const count = (disable) => compiler.compile(source, { language: "c", disable }).output.match(/^\t[a-z]/gm).length;
  const rows = page.getByRole("group", { name: "The passes, ranked" }).locator("tr");
  const ranked = await rows.evaluateAll((all) =>
    all.map(({ cells }) => [cells[0].textContent, Number(cells[1].textContent.replace("−", "-"))]),
  );
  assert.ok(ranked.length >= 3);
  assert.deepEqual(
    ranked,
    ranked.map(([name]) => [name, count(name) - count()]).sort((left, right) => right[1] - left[1]),
  );
  await press(page, `Turn off ${ranked[0][0]}`);
  assert.match(await page.locator(".ranking b").textContent(), RegExp(`^${count(ranked[0][0])} `));
});

stateTest("lanes are grouped by their role in the ABI", { ...state, view: "registers" }, async (page) => {
  const groups = await page
    .locator(".lane-names > div")
    .evaluateAll((all) => all.map((group) => [...group.querySelectorAll("b, span")].map((part) => part.textContent)));
  assert.deepEqual(
    groups.map(([name]) => name),
    ["arguments", "kept by calls"],
  );
  assert.ok(groups[1].slice(1).every((name) => /^(rbx|rbp|r1[2-5])$/.test(name)));
});

const endless = '#include <stdio.h>\nint main(void) { puts("early"); for (volatile int i = 0;; i = 1) {} }';
stateTest(
  "output shows as it is printed, and stays when the run is stopped",
  { source: endless, language: "c", view: "run" },
  async (page) => {
    await page.locator(".run-view").getByRole("button", { name: "Run", exact: true }).click();
    await page.waitForFunction(() => {
      const isPrinting = /Running….*early/s.test(document.querySelector(".run-outcome").textContent);
      return (
        isPrinting &&
        ![...document.querySelectorAll(".run-view button")].find((each) => each.textContent === "Stop").click()
      );
    });
    await page.locator(".run-outcome", { hasText: /Stopped\.\s*early/ }).waitFor();
  },
);
