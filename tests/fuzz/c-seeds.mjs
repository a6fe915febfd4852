// What the fuzzer of C starts from, and what it is held to afterwards.
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findGccTests } from "../../build-scripts/toolchain.mjs";
import { cases } from "../preprocess/cases.mjs";
import { findFiles, root, runTool } from "../support/tools.mjs";

/** Our own C and CUDA, and a share of gcc's tests, which stay out of the repository. */
export function cSeeds(longest) {
  const read = (path) => readFileSync(path, "utf8");
  const own = findFiles(["tests", "web/examples"], /\.cu?$/).map((path) => read(join(root, path)));
  const kernels = own.flatMap((text) => text.match(/^KERNEL [\s\S]*?^}/gm) ?? []);
  const outside = ["gcc.c-torture/execute", "gcc.dg", "gcc.dg/cpp"].flatMap((folder) =>
    readdirSync(join(findGccTests(), folder))
      .filter((name, index) => name.endsWith(".c") && index % 3 === 0)
      .map((name) => read(join(findGccTests(), folder, name)).replace(/\/\*[\s\S]*?\*\//g, "")),
  );
  const all = [...own, ...kernels.map((text) => text.replace("KERNEL", "__global__ void")), ...Object.values(cases)];
  return [...all.filter((text) => text.length <= longest), ...outside.filter((text) => text.length <= longest / 4)];
}

/** For libFuzzer's own mutations, since ours leave punctuation alone. */
export const cDictionary =
  "( ) [ ] { } , ; : ? . -> ... = += <<= == < && || << ++ * & ~ ! / % [0] [*] [] () (...) (void) (int) ={0} .a= [1]= l: :3 ##"
    .split(" ")
    .map((token) => `"${token}"\n`)
    .join("");

/** Whether the compiler takes all the IR that the fuzzer's corpus gives. It stays in `c-ir`, beside its sources. */
export async function verifyCorpus(fuzzFolder) {
  const { compile, describeDiagnostics } = await import("../support/compiler.mjs");
  const folder = join(fuzzFolder, "c-ir");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const env = { ...process.env, PASSLENS_FUZZ_IR: folder };
  runTool(join(fuzzFolder, "c-fuzzer"), ["-runs=0", join(fuzzFolder, "c-corpus")], { env });
  const paths = readdirSync(folder).flatMap((name) => (name.endsWith(".ll") ? [join(folder, name)] : []));
  const faults = paths.flatMap((path) => {
    const result = compile(readFileSync(path), { optLevel: 0, emit: "ir" });
    return ["ok", "unsupported"].includes(result.status) ? [] : [`${path}: ${describeDiagnostics(result)}`];
  });
  console.log([...faults, `${paths.length - faults.length} of ${paths.length} modules are valid`].join("\n"));
  return paths.length > 0 && faults.length === 0;
}
