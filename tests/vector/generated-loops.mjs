// Builds generated loops with our vectorizers and with clang's scalar code, and runs the one against the other.
import { readFileSync } from "node:fs";
import { generateLoops } from "../generate/array-loops.mjs";
import { randomSource } from "../generate/tangled.mjs";
import {
  compile,
  describeDiagnostics,
  interpret,
  irFromC,
  link,
  objectFromC,
  tryExecutable,
} from "../support/index.mjs";

const driver = readFileSync(new URL("compare_loops.c", import.meta.url), "utf8");
const meaning = ["-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno"];
const driverObjects = new Map();

function tableOf(loops) {
  const shape = ({ type, stride, reach }) => `{${type.bytes}, ${type.isFloat ? 1 : 0}, ${stride}, ${reach}}`;
  const rows = loops.map(
    ({ name, mayOverlap, arrays }) =>
      `{"${name}", ${name}, reference_${name}, ${mayOverlap ? 1 : 0}, {${arrays.map(shape)}}}`,
  );
  return `void ${loops.map(({ name }) => `${name}()`)};
const struct { const char *name; void *ours, *reference; int mayOverlap; int arrays[3][4]; } cases[] = {${rows}};
const int caseCount = ${loops.length};`;
}

/**
 * Runs each loop in the interpreter before and after every pass. That also sees what a processor lets pass: poison, a
 * false alignment, or a read beyond an array. Gives the failures.
 */
export function interpretLoops({ seed, count, options }) {
  const { source, loops } = generateLoops(seed, count);
  const { below } = randomSource(seed);
  const ir = irFromC(`#define NAMED(name) name\n${source}`, "x86-64", { flags: meaning });
  const surroundings = ir.replace(/^define.*?^\}/gms, "");
  return loops.flatMap(({ name, arrays, text }) => {
    const trips = 30 + below(12);
    const bufferOf = ({ type, stride, reach }) => {
      const length = Math.abs(stride) * (trips - 1) + reach + 1;
      const most = 2 ** Math.min(8 * type.bytes, 32);
      const numbers = Array.from({ length }, () => (type.isFloat ? below(64) - 32 : below(most) - most / 2));
      return `${type.isFloat ? "f" : "i"}${8 * type.bytes}[]=${numbers}`;
    };
    const [definition] = new RegExp(`^define[^\\n]*@${name}\\(.*?^\\}`, "ms").exec(ir);
    const args = [...arrays.map(bufferOf), trips, below(128), "i64[8]"].map(String);
    const result = interpret(surroundings + definition, { ...options, checkEach: true, arguments: args });
    return result.status === "ok"
      ? []
      : [`seed ${seed}, ${JSON.stringify(options)}: ${describeDiagnostics(result)}\n${text}`];
  });
}

/** Gives { failures, messages } for one seed's loops under each of some options. `alter` may edit their IR. */
export function runLoops({ seed, count, target, optionSets, alter = (ir) => ir }) {
  const { source, loops } = generateLoops(seed, count);
  if (!driverObjects.has(target)) {
    driverObjects.set(target, objectFromC(driver, target, { flags: ["-O2", "-fno-strict-aliasing"] }));
  }
  const reference = objectFromC(`#define NAMED(name) reference_##name\n${source}${tableOf(loops)}`, target, {
    peer: "clang",
    flags: ["-O0", ...meaning],
  });
  const ir = alter(irFromC(`#define NAMED(name) name\n${source}`, target, { flags: meaning }));
  const [failures, messages] = [[], []];
  for (const options of optionSets) {
    const result = compile(ir, { target, remarks: true, verifyEach: true, ...options });
    const run =
      result.status === "ok" &&
      tryExecutable(link(result.output, target, [reference, driverObjects.get(target)]), target);
    if (run?.status !== 0) {
      const words = run ? `${run.stdout}${run.stderr}` : describeDiagnostics(result);
      const culprit = loops.find(({ name }) => new RegExp(`\\b${name}\\b`).test(words));
      failures.push(`seed ${seed}, ${target}, ${JSON.stringify(options)}: ${words}${culprit?.text ?? ""}`);
    }
    messages.push(...(result.remarks ?? []).filter(({ pass }) => /vectorize/.test(pass)).map(({ message }) => message));
  }
  return { failures, messages };
}
