// A line on the terminal that counts the seconds of long work. The compiler never yields, so another thread draws it.
import { printable, stderrIsTerminal } from "./messages.js";
import { printError } from "./streams.js";

/** The states of the word that both threads share. Whoever changes it to `drawing` or `ended` owns the terminal. */
const states = { blank: 0, drawing: 1, shown: 2, ended: 3 };
const eraseLine = "\r\x1b[K";

const painter = `
const { word, label, started } = require("node:worker_threads").workerData;
let state = ${states.blank};
while (Atomics.wait(word, 0, state, 1000) === "timed-out") {
  if (Atomics.compareExchange(word, 0, state, ${states.drawing}) !== state) break;
  try {
    require("node:fs").writeSync(2, ${JSON.stringify(eraseLine)} + label + ": " + Math.round((Date.now() - started) / 1000) + " s");
  } finally {
    state = Atomics.store(word, 0, ${states.shown});
  }
}`;

/** On a terminal, `activity` shows once the work has taken a second. The work must end that before it prints. */
export async function withProgress<Result>(
  activity: string,
  work: (endProgress: () => void) => Result,
): Promise<Result> {
  if (!stderrIsTerminal()) {
    return work(() => {});
  }
  const { Worker } = await import("node:worker_threads");
  const word = new Int32Array(new SharedArrayBuffer(4));
  // A line that wraps could not be erased.
  const label = printable(activity)
    .replace(/\s/g, " ")
    .slice(0, Math.max((process.stderr.columns || 80) - 10, 0));
  const worker = new Worker(painter, { eval: true, workerData: { word, label, started: Date.now() } });
  // The work goes on without its progress line.
  worker.on("error", () => {}).unref();
  const end = () => {
    let state: number;
    do {
      state = Atomics.load(word, 0);
    } while (state === states.drawing || Atomics.compareExchange(word, 0, state, states.ended) !== state);
    Atomics.notify(word, 0);
    if (state === states.shown) {
      printError(eraseLine);
    }
  };
  try {
    return work(end);
  } finally {
    end();
  }
}
