// Builds generated loops with our vectorizers and with clang's scalar code, and runs the one against the other.
import { readFileSync } from "node:fs";
import { generateLoops } from "../generate/array-loops.mjs";
import {
  compile,
  describeDiagnostics,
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
    ({ name, mayOverlap, arrays }) => `{"${name}", ${name}, reference_${name}, ${mayOverlap ? 1 : 0}, {${arrays.map(shape)}}}`,
  );
  return `void ${loops.map(({ name }) => `${name}()`)};
const struct { const char *name; void *ours, *reference; int mayOverlap; int arrays[3][4]; } cases[] = {${rows}};
const int caseCount = ${loops.length};`;
}

/**
 * Gives { failures, messages } for one seed's loops under each of some options.
 */
export function runLoops({ seed, count, target, optionSets }) {
  const { source, loops } = generateLoops(seed, count);
  if (!driverObjects.has(target)) {
    driverObjects.set(target, objectFromC(driver, target, { flags: ["-O2", "-fno-strict-aliasing"] }));
  }
  const reference = objectFromC(`#define NAMED(name) reference_##name\n${source}${tableOf(loops)}`, target, {
    peer: "clang",
    flags: ["-O0", ...meaning],
  });
  const ir = irFromC(`#define NAMED(name) name\n${source}`, target, { flags: meaning });
  const [failures, messages] = [[], []];
  for (const options of optionSets) {
    const result = compile(ir, { target, remarks: true, verifyEach: true, ...options });
    const run =
      result.status === "ok" && tryExecutable(link(result.output, target, [reference, driverObjects.get(target)]), target);
    if (run?.status !== 0) {
      const words = run ? `${run.stdout}${run.stderr}` : describeDiagnostics(result);
      const culprit = loops.find(({ name }) => new RegExp(`\\b${name}\\b`).test(words));
      failures.push(`seed ${seed}, ${target}, ${JSON.stringify(options)}: ${words}${culprit?.text ?? ""}`);
    }
    messages.push(...(result.remarks ?? []).filter(({ pass }) => /vectorize/.test(pass)).map(({ message }) => message));
  }
  return { failures, messages };
}
