// gcc's `gcc.c-torture/execute`, at -O2 and at -O0: from clang's IR, or with `--c` through our own front end.
// Usage: node tests/sweeps/torture.mjs [--c] [TARGETS [PATTERN]]
import { parseArgs } from "node:util";
import { cpuTargets } from "../support/index.mjs";
import { sweepGccPrograms } from "./gcc-programs.mjs";

const { values, positionals } = parseArgs({ options: { c: { type: "boolean" } }, allowPositionals: true });
const [targets = cpuTargets().join(","), pattern = ""] = positionals;
sweepGccPrograms({
  folder: "gcc.c-torture/execute",
  flags: ["-std=gnu89"],
  targets,
  pattern,
  readsC: values.c,
  optionSetsFor: () => [{ optLevel: 2 }, { optLevel: 0 }],
});
