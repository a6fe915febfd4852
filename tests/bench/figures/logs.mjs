import { readFileSync } from "node:fs";
import { load, sourceText } from "passlens";
import { act, startSite } from "../../browser/site.mjs";
import { clangLog } from "../../logs/logs.mjs";
import { scratchFile } from "../../support/tools.mjs";
import { milliseconds } from "../measure.mjs";
import { installMeters } from "../page-meters.mjs";
import { programsFor } from "../programs.mjs";

export const title = `A log of 200 MB: what clang -O2 -mllvm -print-after-all writes for the programs in C and C++, the held-out ones
first, cut off at that size. The peer is Node, which reads the same file and splits it into lines.`;

const size = 200e6;
const mostStepsInPage = 40;

function writeLog() {
  const programs = programsFor("x86-64").filter(({ clangArguments }) => clangArguments);
  let log = "";
  for (const { clangArguments } of programs.toReversed()) {
    log += log.length < size ? clangLog(22, "-print-after-all", ...clangArguments) : "";
  }
  return scratchFile("large.log", log.slice(0, size));
}

function timeOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

async function measureApi(path) {
  const compiler = await load();
  const peer = timeOf(() => sourceText(readFileSync(path)).split("\n"));
  let log;
  const opening = timeOf(() => {
    log = readFileSync(path);
    compiler.trace(log);
    compiler.snapshot(log, {}, 0);
  });
  const traceTime = ({ name }) => ({ name, time: timeOf(() => compiler.trace(log, { function: name })) });
  const [slowest] = compiler
    .outline(log)
    .functions.map(traceTime)
    .sort((left, right) => right.time - left.time);
  const options = { function: slowest.name };
  const { steps } = compiler.trace(log, options);
  const stepping = steps.toReversed().map(({ index }) => timeOf(() => compiler.snapshot(log, options, index)));
  return { peer, opening, slowest, stepping: Math.max(...stepping) };
}

async function measurePage(path, name) {
  const site = await startSite();
  try {
    const { page } = await site.open({ prepare: installMeters });
    await page.evaluate(() => Object.assign(meters, { stall: 0 }) && undefined);
    const start = performance.now();
    await act(page, page.locator("#file").setInputFiles(path));
    const opening = performance.now() - start;
    await page.locator("#function").fill(name);
    await act(page, page.keyboard.press("Enter"));
    for (let count = 0; count < mostStepsInPage; count++) {
      await act(page, page.locator("#next-step").click());
    }
    return { opening, stall: await page.evaluate(() => meters.stall) };
  } finally {
    await site.close();
  }
}

export async function measure() {
  const path = writeLog();
  const { peer, opening, slowest, stepping } = await measureApi(path);
  const page = await measurePage(path, slowest.name);
  return [
    ["API: from the file to the first snapshot", opening, "3 s"],
    [`API: the slowest function's trace (${slowest.name.slice(0, 30)})`, slowest.time],
    ["API: its slowest snapshot, stepping backwards", stepping],
    ["page: from the file to the first graph", page.opening, "3 s"],
    [`page: the longest stall, over ${mostStepsInPage} changes of that function`, page.stall, "200 ms"],
    ["the peer", peer],
  ].map(([figure, time, aim]) => ({ figure, time: milliseconds(time), "of the peer": (time / peer).toFixed(2), aim }));
}
