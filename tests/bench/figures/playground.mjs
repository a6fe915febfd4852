import { readFileSync } from "node:fs";
import { join } from "node:path";
import { manyBlocks, swelling } from "../../browser/large-inputs.mjs";
import { chooseView, linkTo, openExample, openFile, openLink, press, settled, startSite } from "../../browser/site.mjs";
import { root } from "../../support/tools.mjs";
import { milliseconds } from "../measure.mjs";
import { cpuClock, installMeters, largeModule, median, showTargets, timeKeys } from "../page-meters.mjs";

export const title = `The playground in Chromium, without a GPU. An edit is timed from its key to the frame after the last
view is drawn; compiling is the time that the worker was busy. Each example counts with its median of 5 edits, with all
panes open, first for one target and then for three. A stall is the longest task of the main thread, while an input is opened and stepped through.`;

const examples = JSON.parse(readFileSync(join(root, "web/examples/examples.json"), "utf8"));

/** A new first line moves every instruction's line, so all is compiled and linked anew. */
async function timeEdits(page, clock, count) {
  await page.locator("#editor").click({ position: { x: 100, y: 4 } });
  await page.keyboard.press("ControlOrMeta+Home");
  return timeKeys(page, clock, "Enter", count);
}

/** Opens something, goes through its first changes in the graph and its last in the listing, and tries the other views. */
async function longestStall(page, open) {
  await openExample(page, "sum");
  await page.evaluate(() => Object.assign(meters, { stall: 0 }));
  await open();
  for (const [view, key, from] of [
    ["Graph", "ArrowDown", page.locator(".step:visible button").first()],
    ["Changes", "ArrowUp", page.locator(".step:visible button").last()],
  ]) {
    await chooseView(page, view);
    await from.click();
    for (let step = 0; step < 6; step++) {
      await settled(page);
      await page.keyboard.press(key);
    }
  }
  await chooseView(page, "Registers");
  const stall = await page.evaluate(() => meters.stall);
  return stall > 0 ? milliseconds(stall) : "under 50 ms";
}

/** The package's own layout, in the page. */
async function timeLayout(page) {
  await page.route("**/render/*.js", (route) =>
    route.fulfill({ path: join(root, "dist/render", route.request().url().split("/").at(-1)) }),
  );
  return page.evaluate(async () => {
    const { layOutGraph } = await import(new URL("render/index.js", location.href));
    const sizes = Array.from({ length: 1000 }, (_, node) => ({
      width: 120 + ((node * 37) % 200),
      height: 50 + ((node * 53) % 120),
    }));
    const targets = (node) => [
      node + 1,
      node % 7 === 6 ? node - 3 : node % 50 === 49 ? node - 49 : node + 2 + (node % 11),
    ];
    const edges = sizes.flatMap((_, from) => targets(from).map((to) => ({ from, to: Math.min(to, 999) })));
    const start = performance.now();
    layOutGraph(sizes, edges);
    return performance.now() - start;
  });
}

export async function measure() {
  const site = await startSite();
  try {
    const { page } = await site.open({ prepare: installMeters, reducedMotion: "no-preference" });
    page.setDefaultTimeout(60_000);
    const clock = await cpuClock(page);
    const [oneTarget, threeTargets] = [[], []];
    for (const { id } of examples) {
      await openExample(page, id);
      await press(page, "Overview");
      oneTarget.push({ id, ...(await timeEdits(page, clock, 5)) });
      await showTargets(page, ["x86-64", "aarch64", "ptx"]);
      threeTargets.push({ id, ...(await timeEdits(page, clock, 5)) });
      await showTargets(page, []);
    }
    const editRow = (figure, edits, key, aim) => {
      const [worst] = edits.toSorted((left, right) => right[key] - left[key]);
      return {
        figure,
        time: milliseconds(median(edits.map((edit) => edit[key]))),
        worst: `${milliseconds(worst[key])} (${worst.id})`,
        aim,
      };
    };
    const rows = [
      editRow("edit to painted result", oneTarget, "painted", "33 ms"),
      editRow("of which compiling", oneTarget, "compiling", "16 ms"),
      editRow("the main thread's CPU time for it", oneTarget, "drawing"),
      editRow("edit to painted result, with three targets", threeTargets, "painted"),
      editRow("the main thread's CPU time for that", threeTargets, "drawing"),
      { figure: "layout of 1,000 blocks, cold", time: milliseconds(await timeLayout(page)), aim: "100 ms" },
    ];

    const module = largeModule();
    const lineCount = module.split("\n").length.toLocaleString("en");
    const stallRow = async (figure, open) =>
      rows.push({ figure: `stall: ${figure}`, time: await longestStall(page, open), aim: "100 ms" });
    await stallRow(`a module of ${lineCount} lines`, () => openFile(page, "module.ll", module));
    rows.push({
      figure: "a new first line to painted result in that module",
      time: milliseconds((await timeEdits(page, clock, 3)).painted),
    });
    await stallRow("one function of 50,000 lines", () => openFile(page, "function.ll", manyBlocks(10_000)));
    await stallRow("25 lines whose steps come to 100 MB", () => openLink(page, linkTo(swelling)));
    return rows;
  } finally {
    await site.close();
  }
}
