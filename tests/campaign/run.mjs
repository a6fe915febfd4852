// Seeded differential campaigns. Each failing program is kept in build/campaign, beside a copy that llvm-reduce shrank.
// Usage: run.mjs [--csmith N] [--generated N] [--stress N] [--seed FIRST] [--targets LIST] [--no-shrink]
//                [--plant RIGHT,WRONG]
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { flagsFor, root, scratchPath, tryTool } from "../support/index.mjs";
import { campaigns } from "./campaigns.mjs";

const text = { type: "string" };
const { values } = parseArgs({
  options: {
    csmith: text,
    generated: text,
    stress: text,
    seed: text,
    targets: text,
    plant: text,
    "no-shrink": { type: "boolean" },
  },
});
const isChosen = Object.keys(campaigns).some((name) => values[name]);
const counts = isChosen ? values : { csmith: 2000, generated: 20_000, stress: 2000 };
const settings = { targets: values.targets?.split(","), planted: values.plant?.split(",") };

function keep(name, { ir, message, ...rest }) {
  const folder = join(root, "build/campaign");
  const [path, shrunk] = [`${name}.ll`, `${name}.shrunk.ll`].map((file) => join(folder, file));
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, ir);
  const flags = flagsFor({ ...rest.options, planted: undefined }).map((flag) =>
    /[<;]/.test(flag) ? `'${flag}'` : flag,
  );
  console.log(`${path} ${flags.join(" ")}\n  ${message.slice(0, 400)}`);
  if (!values["no-shrink"]) {
    const test = [join(root, "tests/campaign/judge.mjs"), JSON.stringify(rest)].map((word) => `--test-arg=${word}`);
    rmSync(shrunk, { force: true });
    // It writes each improvement as it goes, so running out of time still leaves the best so far.
    const run = tryTool("llvm-reduce-22", [`--test=${process.execPath}`, ...test, path, "-o", shrunk], {
      // qemu dumps the core of each candidate that crashes into its working directory.
      cwd: dirname(scratchPath("")),
      timeout: 900_000,
    });
    console.log(existsSync(shrunk) ? `  shrunk: ${shrunk}` : `  not shrunk: ${run.stderr.trim().split("\n").at(-1)}`);
  }
}

const total = { passed: 0, failed: 0 };
for (const [name, attempt] of Object.entries(campaigns).filter(([each]) => counts[each])) {
  const tally = { programs: 0, faults: 0, "seeds left out": 0 };
  for (let seed = Number(values.seed ?? 1); tally.programs < Number(counts[name]); seed++) {
    const { programs, fault } = attempt(seed, settings);
    tally.programs += programs;
    tally["seeds left out"] += programs === 0 ? 1 : 0;
    total[fault ? "failed" : "passed"] += fault ? 1 : programs;
    if (fault) {
      tally.faults += 1;
      keep(`${name}-${seed}`, fault);
    }
    if (seed % 100 === 0) {
      console.log(`${name} up to seed ${seed}: ${JSON.stringify(tally)}`);
    }
  }
  console.log(`${name}: ${JSON.stringify(tally)}`);
}
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed === 0 ? 0 : 1;
