// Fuzzes for a time. The C++ fuzzers keep their corpus, and any input that fails, in build/fuzz.
// Usage: run.mjs ir|ptx|c|log|share-link [--minutes N] [--samples FOLDER]
import { copyFileSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildFuzzers } from "../../build-scripts/products.mjs";
import { root, scratchFile, tryTool } from "../support/tools.mjs";

const longestInput = 6000;
const { values, positionals } = parseArgs({
  options: { minutes: { type: "string", default: "30" }, samples: { type: "string" } },
  allowPositionals: true,
});
const seconds = Number(values.minutes) * 60;

function shortIrFiles() {
  const folders = [join(root, "tests"), join(root, "web/examples"), ...(values.samples ? [values.samples] : [])];
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".ll") && statSync(path).size <= longestInput);
}

function runLibFuzzer(name, writeSeeds, ownFlags = []) {
  buildFuzzers([`${name}-fuzzer`]);
  const folder = join(root, "build/fuzz");
  const corpus = join(folder, `${name}-corpus`);
  mkdirSync(corpus, { recursive: true });
  writeSeeds((index) => join(corpus, `seed-${index}`));
  const limits = [`-max_total_time=${seconds}`, `-max_len=${longestInput}`, "-timeout=120", "-rss_limit_mb=4096"];
  const flags = [...limits, ...ownFlags, `-artifact_prefix=${folder}/${name}-`, "-print_final_stats=1", corpus];
  return tryTool(join(folder, `${name}-fuzzer`), flags, { stdio: "inherit", timeout: undefined }).status === 0;
}

const fuzzers = {
  ir: () =>
    runLibFuzzer("ir", (seedPath) => {
      for (const [index, path] of shortIrFiles().entries()) {
        copyFileSync(path, seedPath(index));
      }
    }),

  async ptx() {
    const { ptxSeeds } = await import("./ptx-seeds.mjs");
    return runLibFuzzer("ptx", (seedPath) => {
      for (const [index, text] of ptxSeeds().entries()) {
        writeFileSync(seedPath(index), text);
      }
    });
  },

  async c() {
    const { cDictionary, cSeeds, verifyCorpus } = await import("./c-seeds.mjs");
    const writeSeeds = (seedPath) => {
      for (const [index, text] of cSeeds(longestInput).entries()) {
        writeFileSync(seedPath(index), text);
      }
    };
    const isClean = runLibFuzzer("c", writeSeeds, [`-dict=${scratchFile("dictionary", cDictionary)}`]);
    return isClean && (await verifyCorpus(join(root, "build/fuzz")));
  },

  async log() {
    const { tryLog } = await import("./logs.mjs");
    const counts = { logs: 0, code: 0, text: 0 };
    for (const end = Date.now() + seconds * 1000; Date.now() < end; counts.logs++) {
      try {
        const { code, text } = tryLog(counts.logs);
        counts.code += code;
        counts.text += text;
      } catch (error) {
        console.error(`seed ${counts.logs}:`, error);
        return false;
      }
    }
    console.log(counts);
    return true;
  },

  async "share-link"() {
    const { tryShareLink } = await import("./share-links.mjs");
    const counts = { opened: 0, refused: 0 };
    for (let seed = 0, end = Date.now() + seconds * 1000; Date.now() < end; seed++) {
      counts[(await tryShareLink(seed)) ? "opened" : "refused"] += 1;
    }
    console.log(counts);
    return true;
  },
};

if (!Object.hasOwn(fuzzers, positionals[0])) {
  console.error(`usage: npm run fuzz -- ${Object.keys(fuzzers).join("|")} [--minutes N] [--samples FOLDER]`);
  process.exit(2);
}
process.exitCode = (await fuzzers[positionals[0]]()) ? 0 : 1;
