import { compileOrThrow, irFromC } from "../../support/index.mjs";
import { linkCopies } from "../copies.mjs";
import { recordGoal } from "../goals.mjs";
import { bestTimes, milliseconds, peakBytes, ratio } from "../measure.mjs";

export const title = `Warm time, best of 30, and peak wasm memory at -O2 for x86-64, on an input and on ten times as much.
The functions are renamed copies of the programs' own. The huge function is generated C: loops, switches and calls.`;

const megabytes = (bytes) => `${(bytes / 1e6).toFixed(0)} MB`;

function hugeFunction(count) {
  const stanza = (index) => `
    for (int step = 0; step < limit; step++) {
      if (cells[step] > a + ${index}) { b += cells[step] * ${index + 3}; } else { cells[step + ${index % 7}] ^= c; }
    }
    switch (b & 7) {
      case 0: a += observe(b, ${index}); break;
      case 1: c = c * 3 + a; break;
      case 2: case 3: if (c < ${index}) return a; break;
      default: a ^= c >> ${1 + (index % 5)};
    }`;
  const body = Array.from({ length: count }, (_, index) => stanza(index)).join("");
  const head =
    "unsigned observe(unsigned, int); unsigned huge(unsigned* cells, int limit) { unsigned a = 1, b = 2, c = 3;";
  return irFromC(`${head}${body} return a + b + c; }`, "x86-64");
}

/** The small input is timed ten compiles at once, so that it meets as many interruptions as the large one. */
function measurePair(make) {
  const inputs = [make(1), make(10)];
  const repeats = [10, 1];
  const jobs = inputs.map((ir, index) => () => {
    for (let count = 0; count < repeats[index]; count++) {
      compileOrThrow(ir, { verifyEach: false });
    }
  });
  const times = bestTimes(jobs, 30);
  return inputs.map((ir, index) => ({
    lines: ir.split("\n").length,
    time: times[index] / repeats[index],
    bytes: peakBytes(ir),
  }));
}

export function measure() {
  const shapes = {
    "many functions": (factor) => linkCopies({ stb_image_write: factor, json: factor, trees: factor }),
    "one huge function": (factor) => hugeFunction(100 * factor),
  };
  const [times, memories, peaks] = [[], [], []];
  const rows = Object.entries(shapes).flatMap(([name, make]) => {
    const [small, large] = measurePair(make);
    times.push({ name, value: large.time / small.time });
    memories.push({ name, value: large.bytes / small.bytes });
    peaks.push({ name, value: large.bytes * Math.max(1, 100_000 / large.lines) });
    const row = ({ lines, time, bytes }) => ({
      input: name,
      lines,
      time: milliseconds(time),
      memory: megabytes(bytes),
    });
    return [
      row(small),
      { ...row(large), "time grew": ratio(times.at(-1).value), "memory grew": ratio(memories.at(-1).value) },
    ];
  });
  recordGoal("Peak memory for 100,000 lines", peaks, { limit: 70e6, worstLimit: 70e6, aim: 50e6, format: megabytes });
  recordGoal("Time for ten times the input", times, { limit: 13, worstLimit: 13, aim: 10 });
  recordGoal("Memory for ten times the input", memories, { limit: 13, worstLimit: 13, aim: 10 });
  return rows;
}
