// What the figures of the playground measure in the page, and the large module that they open.
import { manyBlocks } from "../browser/large-inputs.mjs";
import { act, inMenu } from "../browser/site.mjs";
import { programsFor } from "./programs.mjs";

export const median = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];

/** A real program as Clang writes it, and a long function that brings it to 50,000 lines. */
export function largeModule() {
  const { ir } = programsFor("x86-64")[0].frontEnd("x86-64");
  return ir + manyBlocks(Math.max(Math.ceil((50_000 - ir.split("\n").length) / 5), 1));
}

/** As far as the language allows. One target always stays. */
export function showTargets(page, names) {
  return inMenu(page, "Targets and syntax", async (menu) => {
    for (const name of ["x86-64", "aarch64", "armv7", "ptx"]) {
      const box = menu.getByLabel(name, { exact: true });
      if ((await box.isEnabled()) && (await box.isChecked()) !== names.includes(name)) {
        await act(page, box.click());
      }
    }
  });
}

/** Runs in the page, before its own scripts. */
export function installMeters() {
  const meters = { stall: 0 };
  window.meters = meters;
  new PerformanceObserver((list) => {
    meters.stall = Math.max(meters.stall, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  const nextFrameAfter = (selector, options, test = () => true) =>
    new Promise((resolve) => {
      const target = document.querySelector(selector);
      const observer = new MutationObserver(() => {
        if (test(target)) {
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
        }
      });
      observer.observe(target, options);
    });
  meters.nextEdit = async () => {
    const { timeStamp } = await new Promise((resolve) =>
      addEventListener("keydown", resolve, { capture: true, once: true }),
    );
    const changed = nextFrameAfter(".assembly-view .sheet", { childList: true, attributes: true, subtree: true });
    const ended = nextFrameAfter("main", { attributeFilter: ["aria-busy"] }, ({ ariaBusy }) => ariaBusy === "false");
    // An edit may leave the assembly as it is.
    const assembly = await Promise.race([changed, ended]);
    return { assembly: assembly - timeStamp, painted: (await ended) - timeStamp };
  };
}

/** Runs in the compiler's worker. This listener comes after the worker's own, and so after the call. */
function takeBusyTime() {
  if (self.busy === undefined) {
    addEventListener("message", ({ timeStamp }) =>
      Object.assign(self, { busy: self.busy + performance.now() - timeStamp }),
    );
  }
  const { busy } = self;
  self.busy = 0;
  return busy;
}

/** Gives a clock of the main thread's CPU time, in milliseconds, which other work on the machine disturbs less. */
export async function cpuClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
  };
}

/**
 * Presses a key several times. Gives the medians of the times to the first target's assembly and to the whole result,
 * and of those for which the worker and the main thread were busy.
 */
export async function timeKeys(page, clock, key, count) {
  const compiler = page.workers().find((worker) => /worker-/.test(worker.url()));
  const times = [];
  while (times.length < count) {
    await compiler.evaluate(takeBusyTime);
    await page.evaluate(() => void Object.assign(meters, { edit: meters.nextEdit() }));
    const start = await clock();
    await page.keyboard.press(key);
    const edit = await page.evaluate(() => meters.edit);
    times.push({ ...edit, drawing: (await clock()) - start, compiling: await compiler.evaluate(takeBusyTime) });
  }
  return Object.fromEntries(Object.keys(times[0]).map((name) => [name, median(times.map((time) => time[name]))]));
}
