import { load } from "passlens";
import { act, assembly, editorLine, openFile, startSite } from "../../browser/site.mjs";
import { milliseconds } from "../measure.mjs";
import { cpuClock, installMeters, largeModule, median, showTargets, timeKeys } from "../page-meters.mjs";

export const title = `An edit to one function of a module of 50,000 lines, in the playground in Chromium, without a GPU. A
digit is added to a constant that the function stores. Every tenth function of the program counts, with its median of 5
edits, each timed from its key to the frame that shows the result.`;

const afterConstant = ", ptr @mark";
const constantOf = (index) => 7001 + 2 * index;

/** Gives each of these functions a store as its first instruction. */
function withStores(module, functions) {
  const lines = module.split("\n");
  for (const [index, { line }] of functions.entries()) {
    const hasLabel = !lines[line].startsWith(" ");
    lines[hasLabel ? line : line - 1] += `\n  store volatile i64 ${constantOf(index)}${afterConstant}`;
  }
  return `${lines.join("\n")}@mark = external global i64\n`;
}

async function timeEditsTo(page, clock, name, constant) {
  await page.locator("#function").fill(name);
  await act(page, page.getByRole("option", { name, exact: true }).click());
  await editorLine(page, `i64 ${constant},`).click({ position: { x: 30, y: 5 } });
  for (const key of ["End", ...Array(afterConstant.length).fill("ArrowLeft")]) {
    await page.keyboard.press(key);
  }
  const times = await timeKeys(page, clock, "1", 5);
  await assembly(page).getByText(`${constant}11111`).first().waitFor();
  return { name, ...times };
}

export async function measure() {
  const module = largeModule();
  // The last function is no part of the program.
  const { functions } = (await load()).outline(module);
  const chosen = functions.slice(0, -1).filter((_, index) => index % 10 === 0);
  const site = await startSite();
  try {
    const { page } = await site.open({ prepare: installMeters, reducedMotion: "no-preference" });
    page.setDefaultTimeout(60_000);
    const clock = await cpuClock(page);
    await openFile(page, "module.ll", withStores(module, chosen));
    await showTargets(page, ["x86-64", "aarch64", "ptx"]);
    const edits = [];
    for (const [index, { name }] of chosen.entries()) {
      edits.push(await timeEditsTo(page, clock, name, constantOf(index)));
    }
    return [
      ["edit to painted assembly", "assembly", "100 ms"],
      ["edit to the graph and all three targets", "painted"],
      ["of which compiling", "compiling"],
      ["the main thread's CPU time for it", "drawing"],
    ].map(([figure, key, aim]) => {
      const [worst] = edits.toSorted((left, right) => right[key] - left[key]);
      const time = milliseconds(median(edits.map((edit) => edit[key])));
      return { figure, time, worst: `${milliseconds(worst[key])} (${worst.name})`, aim };
    });
  } finally {
    await site.close();
  }
}
