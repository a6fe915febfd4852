// gcc's `gcc.c-torture/execute`, at -O2 and at -O0.
// Usage: node tests/sweeps/torture.mjs [TARGETS [PATTERN]]
import { cpuTargets } from "../support/index.mjs";
import { sweepGccPrograms } from "./gcc-programs.mjs";

const [targets = cpuTargets().join(","), pattern = ""] = process.argv.slice(2);
sweepGccPrograms({
  folder: "gcc.c-torture/execute",
  flags: ["-std=gnu89"],
  targets,
  pattern,
  optionSetsFor: () => [{ optLevel: 2 }, { optLevel: 0 }],
});
