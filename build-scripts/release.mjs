// npm run release-check [-- [--samples FOLDER] [STAGE...]]
// What is too slow for `npm test`: the install from a git URL, site generators, the sweeps, fuzzers and campaigns.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { installDebianPackages, testPackages } from "./debian.mjs";
import { buildAll } from "./products.mjs";
import { main, ScriptError, succeeds } from "./shell.mjs";
import { finish, runNodeTests, stage } from "./stages.mjs";
import { ensureNodeModules } from "./toolchain.mjs";

const sweeps = [
  ..."allocation arm-patterns legalizer linking loops neon preprocessor ptx self-host sessions signatures".split(" "),
  ..."csmith real-c tangled torture vect vectors".split(" "),
];
const fuzzers = ["ir", "ptx", "c", "log", "share-link"];
const sampleSweeps = ["samples-text", "samples-passes", "samples-codegen"];

/** @param {string | undefined} samples A folder of outside IR. */
function listStages(samples) {
  /** @type {Map<string, () => unknown>} */
  const stages = new Map([["git-install", () => runNodeTests(["tests/package/git-install.mjs"])]]);
  stages.set("generators", () => runNodeTests(["tests/package/generators.mjs"]));
  for (const name of sweeps) {
    stages.set(name, () => succeeds(process.execPath, [`tests/sweeps/${name}.mjs`]));
  }
  stages.set("torture-c", () => succeeds(process.execPath, ["tests/sweeps/torture.mjs", "--c"]));
  for (const name of fuzzers) {
    stages.set(`fuzz-${name}`, () => succeeds(process.execPath, ["tests/fuzz/run.mjs", name, "--minutes", "2"]));
  }
  if (samples) {
    const folder = resolve(process.env.INIT_CWD ?? ".", samples);
    for (const name of sampleSweeps) {
      stages.set(name, () => succeeds(process.execPath, [`tests/sweeps/${name}.mjs`, folder]));
    }
  }
  return stages.set("campaigns", () => succeeds(process.execPath, ["tests/campaign/run.mjs"]));
}

await main(async () => {
  const { values, positionals } = parseArgs({ options: { samples: { type: "string" } }, allowPositionals: true });
  const stages = listStages(values.samples);
  const unknown = positionals.find((name) => !stages.has(name));
  if (unknown) {
    throw new ScriptError(`there is no stage '${unknown}'; choose from ${[...stages.keys()].join(", ")}`);
  }
  delete process.env.PASSLENS_NATIVE;
  ensureNodeModules();
  installDebianPackages(testPackages);
  buildAll();
  for (const [name, body] of stages) {
    if (positionals.length === 0 || positionals.includes(name)) {
      await stage(name, body);
    }
  }
  finish();
});
